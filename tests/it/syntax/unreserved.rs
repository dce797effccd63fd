//! Only the first words of the language are reserved. Every later one is an ordinary name wherever a spec declares it.

use gridspec::{Options, Spec, tooling};

const KEYWORDS: &str = "apart break continue digits distinct each estimate int judge line many peak prose return settle \
                        suppose take wait";
const BUILTINS: &str = "bit box case changed col distance index letter mirror orderings picture pow region regions \
                        reverse row set sign steps subsets table";

const WALK: &str = "state { n = 0 }\nmove add { require n < 9; n += 1 }\n";

/// A spec with `$` for the name and `@` for `WALK`, its input and its answer. Format version 1 gives these answers too.
const CASES: &[(&str, &str, &str)] = &[
    ("let $ = 2\nanswer $ * $ + -$", "", "2"),
    ("let $ = [4, 5]\nanswer \"{$[1]} {$}\"", "", "5 [4, 5]"),
    ("let $ = up\nanswer $.left", "", "left"),
    ("fn $(a) = a + 1\nanswer $($ (1))", "", "3"),
    ("fn $(a, b) = a - b\nfn twice($) = $ * 2\nanswer {\nprint twice(1), [\n$(5, 1),\n$(2, 1)]\n}", "", "2 [4, 1]"),
    ("fn $() = true\nanswer { if $() { print 1 }; if not $() { print 2 }; while not $() {} }", "", "1"),
    ("fn $(a) = a\n@answer min cost until n ==\n$(3) within\t$(5)", "", "3"),
    ("enum $ { a, b }\nanswer b", "", "b"),
    ("enum E {\n$,\nb\n}\nanswer $ < b", "", "true"),
    (
        "input { grid }\nsymbols {\nfloor '.'\n$ '#' blocks\n}\nanswer { print count($), top_left is $ }",
        "#.#",
        "2 true",
    ),
    ("input { grid 1 by 2 of numbers }\nsymbols { $ 1; b 2 }\nanswer find($ | $)", "2 1", "cell(0, 1)"),
    ("input { grid 1 by 2 filled $ }\nsymbols { $ '.' }\nanswer count($)", "", "2"),
    ("input { read $; read xs = $ of (x) }\nanswer xs[$ - 1].x", "2 7 8 9", "8"),
    ("input { read xs = $ of (x) }\nlet $ = 1\nanswer count(xs)", "7 8", "1"),
    ("input { read n, xs = n of ($, ys = $ of (y)) }\nanswer xs", "1 1 5", "[($ = 1, ys = [(y = 5)])]"),
    ("input { read xs = 1 of ($ in 1..=9) }\nanswer xs[0].$", "7", "7"),
    ("input { read $ = 1 of (x),\nk }\nanswer $[0].x + k", "7 1", "8"),
    ("input { read xs = 1 of (x),\n$ }\nanswer $", "7 1", "1"),
    ("input { read $ as word }\nanswer join($)", "abc", "abc"),
    ("input { read $ as cell from 1 }\nanswer $.row", "3 4", "2"),
    ("input { read $, n in 1..=$; grid $ by $ of numbers }\nanswer rows + n", "1 1 5", "2"),
    ("input { read $ = grid 1 by 1 }\nanswer $[cell(0, 0)]", "x", "x"),
    ("input { read $; cases $ { read n; expect $ > 0, \"\" } }\nanswer n * $", "2 3 4", "6\n8"),
    ("input { cases { read $; stop if $ == 0 } }\nanswer $", "3 0", "3"),
    ("state {\na = 0\n$ in 1..=2\n}\nanswer reachable $", "", "{1, 2}"),
    ("state { $ = 0 }\nmove m {\nrequire $ < 4\n$ += 1\ncost $\n}\nanswer min cost until $ == 3", "", "6"),
    ("state { $ = 0 }\nmove m { $ = 1 }\nafter { $ -= 3 }\nanswer reachable $ from $ = 5", "", "{-2, 5}"),
    ("state { a = 0; $ = 0 }\nanswer reachable $ from a = 1,\n$ in [2]", "", "{2}"),
    ("state { $ = 0 }\nmove m { $ = 1 }\nanswer { seek $ == 1 ties by 0,\n$\nprint trail $ }", "", "[0, 1]"),
    ("@move $ { n = 9 }\nanswer min cost using $ until n == 9", "", "1"),
    ("@move $(k in [9]) { n = k }\nanswer min cost until n == 9 using add,\n$", "", "1"),
    ("state { n = 0 }\nmove m($ in 1..=3 if $ > 2) { n = $ }\nanswer reachable n", "", "{0, 3}"),
    ("input { grid }\nstate { here = top_left }\nmove m($ in [right]) { go $ }\nanswer max cost", "...", "2"),
    ("let $ = 3\n@answer { print min cost until n == $ within $, count paths mod $ until n == 1 }", "", "3 1"),
    ("answer { for $ in 1..=2 { print $ } }", "", "1\n2"),
    ("answer { let $ = [1, 2]; for x in $ { print x } }", "", "1\n2"),
    ("answer [$ for $ in 1..=3 if $ != 2]", "", "[1, 3]"),
    ("answer { let $ = true; if $ { print 1 }; if not $ { print 2 }; while $ { $ = false } }", "", "1"),
    ("answer { let $ = 1; if $ in [1] { print 1 }; if $ not in [2] { print 2 } }", "", "1\n2"),
    ("answer { let $ = true; if $ and $ { print 1 }; if not $ or $ { print 2 } }", "", "1\n2"),
    ("answer { let $ = 'a'; if $ is 'a' { print if $ is 'b' { 1 } else { $ } } }", "", "a"),
    ("answer { let $ = 3; if $ -1 == 2 { print $ else 0 }; stop if $ == 3; print 0 }", "", "3"),
    ("answer {\nlet $ = [[1]]\n$[0][0] += 1\n$ [0] = $[0] + [3]\n$ = $ + $\nprint $\n}", "", "[[2, 3], [2, 3]]"),
    (
        "@answer {\nlet $ = min cost until n == 2\n$ += 1\nplay within 1\n$ -= 1\nseek n == 2\n$ = $ * 2\nprint $\n}",
        "",
        "4",
    ),
    (
        "@answer {\nlet $ = [0]\nlet a = max cost\n\n// the most\n$[0] = a\nprint reachable n\n$ = $ + [1]\nprint $\n}",
        "",
        "{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}\n[9, 1]",
    ),
    ("answer {\nlet min = 1\nlet $ = min\n$ += min\nprint min\n$ += 1\nprint\n$ += 1\nprint $\n}", "", "1\n\n4"),
];

#[test]
fn a_later_word_is_a_name_in_every_position() {
    for word in KEYWORDS.split(' ').chain(BUILTINS.split(' ')) {
        for (items, input, answer) in CASES {
            let text = format!("puzzle \"T\"\n{items}\n").replace('@', WALK).replace('$', word);
            let formatted = tooling::format(&text).unwrap_or_else(|errors| panic!("{text}{errors:?}"));
            for text in [text, formatted] {
                let spec = Spec::compile(&text).unwrap_or_else(|errors| panic!("{text}{errors:?}"));
                let solution = spec.solve(input, &Options::new().engine(gridspec::Engine::Reference)).unwrap();
                assert_eq!(solution.output().trim_end(), answer.replace('$', word), "{text}");
            }
        }
    }
}
