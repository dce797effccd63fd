//! The text of a spec: how it was saved, which words are free, and how large it may be.

use gridspec::{Options, Spec};

use crate::support::{Folder, codes, spec_snapshots};

const SPEC: &str = r#"// A comment.
puzzle "Two words"
symbols { floor ' '; wall '#' }
input { grid }
answer "{count(floor)} and {rows}"
"#;

fn answer(spec: &str, input: &str) -> String {
    Spec::compile(spec).unwrap().solve(input, &Options::new()).unwrap().output().to_owned()
}

#[test]
fn a_spec_means_the_same_however_it_was_saved() {
    let clean = SPEC.to_owned() + "example \"\"\"\n  # #\n  # #\n  \"\"\" gives \"2 and 2\"\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        format!("\u{FEFF}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{A0}"),
        clean.replace("\n  ", "\n\t"),
        clean.trim_end().to_owned(),
    ];
    for form in &forms {
        assert_eq!(answer(form, "# #\n"), "1 and 1\n", "{form:?}");
        assert_eq!(Spec::compile(form).unwrap().examples()[0].input(), "# #\n# #\n", "{form:?}");
    }
    let ran = Folder::new().with("a.puzzle", utf16).run_with(&["run", "a.puzzle"], "# #\n");
    assert_eq!(ran.answer(), "1 and 1\n");
}

#[test]
fn every_word_that_is_not_reserved_can_be_a_name() {
    let words = "after answer any as best blocks by cases cell cost count enum example expect filled fn gives grid ignore \
                 input max min move numbers of on once path paths per puzzle ragged read state stop symbols tile trail \
                 value word island format printer größe 格";
    for word in words.split_whitespace() {
        let specs = [
            "input { read W in 1..=9; expect W > 0, \"x\" }\nanswer W + 1",
            "input { read W; grid W by W filled '.' }\nanswer rows + 1",
            "let W = [1, 3]\nanswer W[1]",
            "fn W(x) = x + 1\nanswer W(2)",
            "fn f(W) = W - 1\nanswer f(4)",
            "symbols { W '2' once }\ninput { grid }\nanswer find(W).row + 3",
            "enum E { W }\nanswer if W == W { 3 } else { 0 }",
            "state { W = 0 }\nmove W {\n  W += 1\n  require W < 9\n}\nanswer min cost until W == 3 from W = 0 using W",
            "answer {\n  let W = [0]\n  W[0] = 3\n  for x in W { print \"{x + W[0] - 3}\" }\n}",
            "answer sum(W for W in [1, 2] if W > 0)",
        ];
        for spec in specs.map(|spec| format!("puzzle \"T\"\n{}", spec.replace('W', word))) {
            assert_eq!(answer(&spec, if spec.contains("input") { "2\n" } else { "" }), "3\n", "{spec}");
        }
    }
}

/// Specs that nest `n` deep, each in its own way.
fn nested(n: usize) -> Vec<String> {
    let wrap = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(n), close.repeat(n));
    let answers = [
        wrap("(", "1", ")"),
        wrap("abs(", "1", ")"),
        wrap("-", "1", ""),
        wrap("not ", "true", ""),
        wrap("", "1", "+1"),
        wrap("", "1", " else 1"),
        wrap("", "up", ".left"),
        wrap("if ", "true", "{true}else{true}"),
        wrap("if true{1}else ", "{1}", ""),
        format!("\"{{{}}}\"", wrap("(", "1", ")")),
        format!("[1 for x in [1]{}]", " if true".repeat(n)),
        format!("{{{}}}", wrap("if true{", "print 1", "}")),
        format!("{{{}}}", wrap("if false{}else ", "{print 1}", "")),
        format!("{{{}}}", wrap("suppose{", "print 1", "}")),
        format!("{{{}}}", wrap("settle{", "", "}")),
        format!("{{{}}}", wrap("each x in [1]{", "", "}")),
        wrap("", "[1]", "[0..]"),
    ];
    answers.iter().map(|answer| format!("puzzle \"T\"\nanswer {answer}")).collect()
}

#[test]
fn nesting_is_limited_before_it_can_overflow_a_stack() {
    for spec in nested(250) {
        assert!(Spec::compile(&spec).unwrap().solve("", &Options::new()).is_ok(), "{spec}");
    }
    for spec in nested(257).into_iter().chain(nested(20_000)) {
        assert_eq!(codes(&spec), "too-deep", "{}", &spec[..60]);
    }
}

#[test]
fn patterns_and_lists_of_the_input_are_limited_too() {
    for n in [40, 250, 257, 20_000] {
        let pattern = format!("{}a{}", "(".repeat(n), ", _)".repeat(n));
        for items in [
            format!("answer {{ let {pattern} = 1 }}"),
            format!("answer {{ let a = 1; {pattern} = 1 }}"),
            format!("answer [a for {pattern} in []]"),
            format!("answer {}1{}", "(a = ".repeat(n), ")".repeat(n)),
            format!("input {{ read xs = {}int }}\nanswer xs", "1 of ".repeat(n)),
            format!("input {{ read {}x{} }}\nanswer 1", "x = 1 of (".repeat(n), ")".repeat(n)),
        ] {
            let codes = codes(&format!("puzzle \"T\"\n{items}"));
            let refusals: &[&str] = if n > 256 { &["too-deep"] } else { &["too-complex", "type-mismatch"] };
            assert!(codes.split(' ').any(|code| refusals.contains(&code)), "{codes}: {}", &items[..60]);
        }
    }
}

#[test]
fn a_mistake_deep_inside_brackets_takes_no_exponential_time() {
    for open in [
        "(",
        "(a = ",
        "(1, ",
        "a[",
        "a[..",
        "f(1, ",
        "f(x for x in y, ",
        "[",
        "{1, ",
        "f(",
        "trail(",
        "(min cost until ",
        "[min cost from x = 1, y in ",
        "if true { ",
    ] {
        assert!(!codes(&format!("puzzle \"T\"\nanswer 1 + {}*", open.repeat(100))).is_empty());
    }
}

#[test]
fn many_unclosed_quotes_take_no_quadratic_time() {
    for unit in ["\\\"", "a \"\"\"\n", "'{'\"'}"] {
        assert!(!codes(&format!("puzzle \"T\"\nanswer 1 {}", unit.repeat(20_000))).is_empty());
    }
}

spec_snapshots! {
    too_deep: "too-deep" => nested(300).swap_remove(0);
}

#[test]
fn size_is_limited() {
    let spec = |blanks: usize| format!("puzzle \"T\"\nanswer 1{}", "\n".repeat(blanks));
    assert_eq!(codes(&spec((1 << 20) - 19)), "");
    assert_eq!(codes(&spec((1 << 20) - 18)), "spec-too-large");
}
