//! Each fix gives exactly what was meant.

use gridspec::{Spec, tooling};

use super::{with_items, with_move, with_symbols};

#[track_caller]
fn assert_fixed(spec: fn(&str) -> String, cases: &[(&str, &str)]) {
    for (wrong, right) in cases {
        let mut text = spec(wrong);
        for error in Spec::compile(&text).err().unwrap_or_else(|| panic!("`{wrong}` is accepted")).iter().rev() {
            let (range, replacement) = tooling::fix(error).unwrap_or_else(|| panic!("`{wrong}` has no fix: {error}"));
            text.replace_range(range, replacement);
        }
        assert_eq!(text, spec(right));
        assert!(Spec::compile(&text).is_ok(), "{text}");
    }
}

#[test]
fn in_statements() {
    assert_fixed(
        with_move,
        &[
            ("require n<3&&d!=up", "require n<3 and d!=up"),
            ("require n < 3 || !open(here) && n > 0", "require n < 3 or not open(here) and n > 0"),
            ("require d !in [up]", "require d not in [up]"),
            ("if n = 3 and d = up { go d }", "if n == 3 and d == up { go d }"),
            ("# one\n# two\ngo d # it's {", "// one\n// two\ngo d // it's {"),
            ("/* one\n * two */\ngo d", "// one\n// two\ngo d"),
            ("for i in 1...3 { go d }", "for i in 1..=3 { go d }"),
            ("if n == 0 { go d }\nelif n == 1 { go up }", "if n == 0 { go d }\nelse if n == 1 { go up }"),
            ("require 0 < n + 1 <= 3", "require 0 < n + 1 and n + 1 <= 3"),
            ("require here is \"#\"", "require here is '#'"),
            ("cost sum(a * b for a in 1..3, b in 1..3)", "cost sum(a * b for a in 1..3 for b in 1..3)"),
            ("n++", "n += 1"),
            ("n--", "n -= 1"),
            ("require n < 3 & d != up", "require n < 3 and d != up"),
            ("require open(here) & true", "require open(here) and true"),
            ("let a, b = n, [1, 2]", "let (a, b) = (n, [1, 2])"),
            ("cost sum(a * b for a, b in [(1, 2)])", "cost sum(a * b for (a, b) in [(1, 2)])"),
            ("each (c in cells()) { n += 1 }", "each c in cells() { n += 1 }"),
            ("go orthogonal[:2][n]", "go orthogonal[..2][n]"),
            ("require here is #", "require here is '#'"),
            ("require here is ‘é’", "require here is 'é'"),
            ("if n == 0 {\n  n += 1\ngo d", "if n == 0 {\n  n += 1\n}\ngo d"),
            ("if n == 0\n  n += 1\n}", "if n == 0 {\n  n += 1\n}"),
            ("if n == 0\n{\n  n += 1\n}", "if n == 0 {\n  n += 1\n}"),
            ("if n == 0 { n += 1\ngo d", "if n == 0 { n += 1 }\ngo d"),
            ("go d n += 1", "go d; n += 1"),
            ("reqiure n < 3", "require n < 3"),
        ],
    );
}

#[test]
fn in_symbols_and_items() {
    assert_fixed(
        with_symbols,
        &[
            ("wall \"#\"", "wall '#'"),
            ("wall # blocks", "wall '#' blocks"),
            ("wall '#' | '\\'", "wall '#' | '\\\\'"),
            ("wall 'a..='z'", "wall 'a'..='z'"),
            ("wall '#', 'x'", "wall '#'| 'x'"),
        ],
    );
    assert_fixed(
        with_items,
        &[
            ("answer 1 + min cost until n == 3 else -1", "answer 1 + (min cost until n == 3) else -1"),
            (
                "fn f(a) { if a { 1 } else { return 2 } }\nanswer f(true)",
                "fn f(a) { if a { return 1 } else { return 2 } }\nanswer f(true)",
            ),
            ("fn f(a) { abs(a) }\nanswer f(1)", "fn f(a) { return abs(a) }\nanswer f(1)"),
            ("fn f(a) { return a, 1 }\nanswer f(1)", "fn f(a) { return (a, 1) }\nanswer f(1)"),
            ("answer “no way”", "answer \"no way\""),
            ("answer \"no way", "answer \"no way\""),
            ("limit = 3\nanswer limit", "let limit = 3\nanswer limit"),
            ("answer rows\n  + cols", "answer rows +\n  cols"),
        ],
    );
}
