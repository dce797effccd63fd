//! Lists, choices and measured grids of numbers: as people save them, with slips in them, and generated.

use std::collections::BTreeSet;

use gridspec::tooling::{Generator, Scale};
use gridspec::{Cause, Options, Origin, Spec};

/// An `input` item, what to print of it, and a clean input.
const FORMS: [(&str, &str, &str); 14] = [
    ("read K in 0..=9, xs = K of int in -9..=99", "xs", "3\n4 -5 60\n"),
    ("grid 3 by 3 filled '.'; read ps = many of cell from 1", "ps", "1 2\n3 3\n"),
    ("read N in 1..=5, m = N of 2 of int", "m", "2\n1 2\n3 4\n"),
    ("read m = many of line of int", "m", "1 2 3\n4\n5 6\n"),
    ("read xs = line of int apart \",\", ws = many of word in 'a'..='z' apart \",\"", "xs, ws", "1,2,3\nab,c\n"),
    ("read rs = many of (n in 0..=3, xs = n of tile in 'a'..='c')", "rs", "2 ab\n0\n1 c\n"),
    ("read ways = many of \"n\" | \"ne\" | \"nw\" apart \",\"", "ways", "ne,n,nw\n"),
    (
        "read orders = many of (what as \"turn on\" | \"toggle\", a, \",\", b, \"through\", c)",
        "orders",
        "turn on 1,2 through 3\ntoggle 4,5 through 6\n",
    ),
    ("read paths = many of line of (x, \",\", y) apart \"->\"", "paths", "1,2 -> 3,4\n5,6\n"),
    (
        "read K in 1..=3, gs = K of (R in 1..=3, C in 1..=3, g = grid R by C of numbers)",
        "gs[0].g, gs[K - 1].g",
        "2\n1 2\n5 6\n2 1\n7\n8\n",
    ),
    ("read gs = many of grid of digits", "join(sum(g[c].value for c in cells(g)) for g in gs)", "12\n34\n\n567\n"),
    ("grid of numbers; read ts = many of tile in ['<', '>']", "grid, ts", "1 -2\n30 4\n\n<><\n>>\n"),
    ("read H in 1..=9, W in 1..=9; grid H by W of digits", "grid", "2 3\n012\n345\n"),
    ("ignore \"#\"; cases { read xs = case of int, w as word in 'x'..='z' }", "xs, w", "1 x\n2 3 yz\n"),
];

fn compile(input: &str, shown: &str) -> Spec {
    let text = format!("puzzle \"Lists\"\ninput {{ {input} }}\nanswer {{ print {shown} }}\n");
    Spec::compile(&text).unwrap_or_else(|errors| panic!("{input}: {errors:?}"))
}

fn output(spec: &Spec, text: &str) -> String {
    let solution = spec.solve(text, &Options::new()).unwrap_or_else(|error| panic!("{error}:\n{text}"));
    assert!(solution.warnings().is_empty(), "{text}");
    solution.output().to_owned()
}

#[test]
fn saved_and_pasted_files_read_as_the_clean_one() {
    let ways: [fn(&str) -> String; 9] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}\u{1a}"),
        |text| text.trim_end().to_owned(),
        |text| format!("\n\n{text}\n \n"),
        |text| text.replace('\n', " \t\n"),
        |text| text.replace(' ', "\u{a0}").replace('\n', "\u{200b}\n"),
        |text| format!("  {}", text.replace('\n', "\n  ")),
        |text| text.replace(" -", " −").replace("−>", "->"),
    ];
    for (input, shown, text) in FORMS {
        let spec = compile(input, shown);
        spec.validate(text, &Options::new()).unwrap();
        for way in ways {
            assert_eq!(output(&spec, &way(text)), output(&spec, text), "{:?}", way(text));
        }
    }
}

#[test]
fn a_spreadsheet_may_save_lines_and_grids_of_numbers() {
    let lines = compile("read n, m = n of line of int", "n, m");
    assert_eq!(output(&lines, "2,,\n1,2,3\n,,\n4;5;\n"), "2 [[1, 2, 3], [4, 5]]\n");
    assert_eq!(output(&compile("grid of numbers", "grid"), "1,2,\n\"3\",4,\n"), "1 2\n3 4\n");
    assert_eq!(output(&compile("grid of digits", "grid"), "1,2\n3,4\n"), "1 2\n3 4\n");
}

/// What `validate` accepts, `run` reads, doubting at most its layout or its emptiness. A refusal points into the text.
#[test]
fn slips_are_refused_with_a_place_or_read() {
    const SLIPS: [&str; 22] = [
        " ",
        "\n",
        "\n\n",
        "\r",
        ",",
        ";",
        "-",
        "−",
        "0",
        "7",
        "99999999999",
        "9223372036854775808",
        "\"",
        ".",
        "n",
        "x",
        "->",
        "#",
        "é",
        "\u{a0}",
        "\u{200b}",
        "\u{2028}",
    ];
    let (mut random, options) = (fastrand::Rng::with_seed(1), Options::new());
    let (mut valid, mut codes) = (0, BTreeSet::new());
    for (input, _, clean) in FORMS {
        let spec = compile(input, "0");
        for _ in 0..1500 {
            let mut pieces: Vec<String> = clean.chars().map(String::from).collect();
            for _ in 0..random.usize(1..4) {
                let (place, slip) = (random.usize(..=pieces.len()), SLIPS[random.usize(..SLIPS.len())]);
                match random.u8(..8) {
                    0 => pieces.truncate(place),
                    1..=3 if place < pieces.len() => drop(pieces.remove(place)),
                    _ => pieces.insert(place, slip.to_owned()),
                }
            }
            let text = pieces.concat();
            let (validated, solved) = (spec.validate(&text, &options), spec.solve(&text, &options));
            if validated.is_ok() {
                let warnings =
                    solved.as_ref().unwrap_or_else(|error| panic!("{input} on {text:?}: {error}")).warnings();
                assert!(
                    warnings.iter().all(|warning| matches!(warning.code(), "row-length" | "empty-input")),
                    "{input} on {text:?}"
                );
                valid += 1;
            }
            for error in validated.err().into_iter().chain(solved.err()) {
                let mut places = error.labels().iter().filter(|label| label.origin() == Origin::Input).peekable();
                assert!(error.cause() == Cause::Input && places.peek().is_some(), "{input} on {text:?}: {error}");
                assert!(places.all(|label| text.get(label.range()).is_some()), "{input} on {text:?}: {error}");
                codes.insert(error.code().to_owned());
            }
        }
    }
    assert!(valid > 2000 && codes.len() >= 10, "{valid} were valid, and the others gave {codes:?}");
}

#[test]
fn long_lists_are_read_whole() {
    let numbers: String = (0..100_000).map(|number| format!("{} {}\n", number % 300, number / 400)).collect();
    let cells = compile("grid 300 by 300 filled '.'; read ps = many of cell", "count(ps), ps[99_999]");
    assert_eq!(output(&cells, &numbers), "100000 cell(99, 249)\n");
    let extremes = "9223372036854775807 -9223372036854775808 999999999999999999 -0000000000000000000007";
    assert_eq!(
        output(&compile("read xs = many of int", "xs"), &format!(" {extremes}")),
        "[9223372036854775807, -9223372036854775808, 999999999999999999, -7]\n"
    );
}

#[test]
fn a_huge_count_of_items_that_take_no_text_meets_the_memory_limit() {
    let spec = compile("read N, M, m = N of M of int", "count(m)");
    let error = spec.solve("1000000000000000 0", &Options::new().max_memory(1 << 32)).unwrap_err();
    assert_eq!(error.code(), "memory-limit");
}

#[test]
fn generated_inputs_are_valid_and_differ() {
    for (input, shown, _) in FORMS {
        let spec = compile(input, shown);
        let generator = Generator::new(&spec, &Options::new());
        let scales = (0..12).map(|seed| (seed, Scale::UpTo(6))).chain([(0, Scale::Largest)]);
        let outputs: BTreeSet<String> =
            scales.map(|(seed, scale)| output(&spec, &generator.input(seed, scale).unwrap())).collect();
        assert!(outputs.len() >= 9, "{input}");
    }
}
