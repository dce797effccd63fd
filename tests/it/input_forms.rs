//! Inputs as people paste and save them: ordinary ones give the clean file's answer, the others name their fault.

use crate::support::{Folder, gridspec, repository};

/// Prints the board as it was read.
const ECHO: &str = "answer { for r in 0..rows { print \"[{join([grid[cell(r, c)] for c in 0..cols])}]\" } }";

fn spec(input: &str, symbols: &str) -> String {
    let symbols = if symbols.is_empty() { String::new() } else { format!("symbols {{ {symbols} }}\n") };
    format!("puzzle \"Echo\"\ninput {{\n  {input}\n}}\n{symbols}{ECHO}\n")
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

type Form = (&'static str, fn(&str) -> Vec<u8>);

/// Ways to save a file that never change what it says.
const SAVED: [Form; 10] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)),
    ("big-endian UTF-16", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
    ("UTF-16 with no mark", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-32", |text| format!("\u{feff}{text}").chars().flat_map(|char| u32::from(char).to_le_bytes()).collect()),
    ("no final newline", |text| text.trim_end_matches('\n').into()),
    ("blank lines around", |text| format!("\n\n{text}\n\n").into()),
    ("DOS end mark", |text| format!("{text}\u{1a}").into()),
];

/// Ways to paste one where white space is no tile.
const PASTED: [Form; 6] = [
    ("trailing blanks", |text| text.replace('\n', " \t\n").into()),
    ("no-break spaces", |text| text.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n").into()),
    ("zero-width spaces", |text| text.replace('\n', "\u{200b}\n").into()),
    ("indented", |text| text.lines().flat_map(|line| ["    ", line, "\n"]).collect::<String>().into()),
    ("indented but for the first line", |text| text.replace('\n', "\n\t").into()),
    ("tabs", |text| text.replace(' ', "\t").into()),
];

/// The `input` item, the symbols, a clean input and what is read from it.
const CLEAN: [(&str, &str, &str, &str); 7] = [
    ("read H, W; grid H by W", "a '.' | '#'", "2 3\n#..\n..#\n", "[#..]\n[..#]\n"),
    ("read H, W; grid H by W", "a '█' | '🍎' | '.'", "2 2\n█🍎\n.█\n", "[█🍎]\n[.█]\n"),
    ("read H, W; grid H by W of numbers", "a -9..=99999", "2 2\n-1 20\n300 40000\n", "[-120]\n[30040000]\n"),
    ("read L, H, W; grid L by H by W", "a '.' | '#'", "2 1 2\n#.\n\n.#\n", "[#.]\n"),
    ("read T; cases T { read N; grid N by N }", "a '.' | '#'", "2\n1\n#\n2\n.#\n#.\n", "[#]\n[.#]\n[#.]\n"),
    ("ignore \";\"; cases { grid }", "a '.' | '#'", "; one\n#.\n; inside\n..\n\n; two\n##\n", "[#.]\n[..]\n[##]\n"),
    ("read \"size\", N; grid N by N", "a '.' | '#'", "size 1\n#\n", "[#]\n"),
];

#[track_caller]
fn reads(input: &str, symbols: &str, text: impl AsRef<[u8]>) -> String {
    Folder::new().with("echo.puzzle", spec(input, symbols)).run_with(&["run", "echo.puzzle"], text).answer()
}

#[test]
fn ordinary_forms_read_as_the_clean_file_and_only_that_is_valid() {
    for (input, symbols, text, board) in CLEAN {
        let folder = Folder::new().with("echo.puzzle", spec(input, symbols));
        assert_eq!(folder.run_with(&["validate", "echo.puzzle"], text).answer(), "", "{input}");
        for (name, form) in SAVED.iter().chain(&PASTED) {
            let ran = folder.run_with(&["run", "echo.puzzle"], form(text));
            assert_eq!((ran.stderr.as_str(), ran.stdout.as_str()), ("", board), "{name} of {input}");
        }
        for (name, form) in SAVED[..7].iter().chain(&PASTED[1..3]) {
            assert_eq!(folder.run_with(&["validate", "echo.puzzle"], form(text)).code, 4, "{name} of {input}");
        }
    }
}

#[test]
fn specs_may_be_saved_in_the_same_ways() {
    let text = include_str!("../../specs/snaky-walk.puzzle");
    for (name, form) in &SAVED[..9] {
        let ran = Folder::new().with("walk.puzzle", form(text)).run(&["test", "walk.puzzle"]);
        assert_eq!((ran.stderr.as_str(), ran.stdout.lines().last()), ("", Some("1 passed, 0 failed")), "{name}");
    }
}

#[test]
fn cells_may_be_set_apart() {
    for text in [
        "2 3\nS . G\n. . #\n",
        "2,3,\nS,.,G\n,,\n.,.,#\n",
        "2;3\nS; .; G;\n.; .; #;\n",
        "2 3 S.G ..#",
        "\n2 3\n\nS.G\n\n..#\n\n\n",
    ] {
        assert_eq!(gridspec(&["run", "snaky-walk"], text).answer(), "4\n", "{text:?}");
    }
    for text in [
        "3\n3\t1\t0\n1\t9\t1\n1\t0\t0\n",
        "3\n3,1,0\n1,9,1\n1,0,0\n",
        "3;;\n3; 1; 0\n1 ; 9 ; 1\n;;\n1;0;0;\n",
        "3 3 1 0 1 9 1 1 0 0 ",
        "\"3\"\n\"3\",\"1\",\"0\"\n\"1\",\"9\",\"1\"\n\"1\",\"0\",\"0\"\n",
        "3\n 3  1  0\n+1 09  1\n 1  0  0\n",
    ] {
        assert_eq!(gridspec(&["run", "baby-shark"], text).answer(), "7\n", "{text:?}");
    }
    assert_eq!(reads("grid 1 by 2 of numbers", "", "−1 2"), "[-12]\n");
    assert_eq!(reads("grid 1 by 2", "heart '❤'", "❤\u{fe0f}❤\u{fe0f}"), "[❤❤]\n");
}

#[test]
fn white_space_is_kept_where_it_is_a_tile() {
    let (sized, symbols) = ("read H, W; grid H by W", "floor ' '; wall '#'");
    for (text, board) in [
        ("2 3\n # \n#  \n", "[ # ]\n[#  ]\n"),
        ("3 2\n  \n# \n  \n", "[  ]\n[# ]\n[  ]\n"),
        ("1 3\n# #\n", "[# #]\n"),
        ("2 3\n\u{a0}#\u{a0}\n#\u{a0} \n", "[ # ]\n[#  ]\n"),
        ("2 3 \n #   \n#  \t\n", "[ # ]\n[#  ]\n"),
        ("  2 3\n   # \n  #  \n", "[ # ]\n[#  ]\n"),
        ("  1 3\n  #  \n", "[#  ]\n"),
    ] {
        assert_eq!(reads(sized, symbols, text), board, "{text:?}");
    }
    assert_eq!(reads("grid", symbols, "\n  \n# \n  \n #\n"), "[  ]\n[# ]\n[  ]\n[ #]\n");
    assert_eq!(reads("grid", "", " a\nb \n"), "[ a]\n[b ]\n");
    let collection = "; 1\n\n  ##\n#\n \n; 2 'Title'\n\n# #\r\n   \r\n#\r\n";
    let levels = "[  ##]\n[#   ]\n[# #]\n[   ]\n[#  ]\n";
    assert_eq!(reads("ignore \";\"; cases { grid ragged }", symbols, collection), levels);
}

#[test]
fn rows_of_numbers_are_read_at_every_length_and_width() {
    let spec = "puzzle \"Sum\"\ninput { read H, W; grid H by W of numbers }\nanswer [c.value for c in cells()]";
    let spec = gridspec::Spec::compile(spec).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let (rows, cols) = (random.usize(1..4), random.usize(1..150));
        let (least, greatest) =
            random.choice([(0, 9), (-1, 1), (0, 130), (-9999, 9999), (-40_000, 9), (-i64::MAX, i64::MAX)]).unwrap();
        let numbers: Vec<i64> = (0..rows * cols).map(|_| random.i64(least..=greatest) >> random.u8(..2)).collect();
        let mut text = format!("{rows} {cols}\n");
        for (place, number) in numbers.iter().enumerate() {
            let gap = if random.u8(..50) == 0 { random.choice(["  ", "\t", ", "]).unwrap() } else { " " };
            text += &format!("{number}{}", if (place + 1) % cols == 0 { "\n" } else { gap });
        }
        let solution = spec.solve(&text, &gridspec::Options::new()).unwrap();
        assert_eq!((solution.output(), solution.warnings()), (&*format!("{numbers:?}\n"), &[][..]), "{text}");
    }
}

/// Snapshots what `command` makes of each input, beside the input.
fn snapshot(command: &str, spec: &str, cases: &[(&str, &[u8])]) {
    for (name, text) in cases {
        let is_shipped = !spec.contains('\n');
        let folder = Folder::new().with("in.txt", text).with("my.puzzle", spec);
        let ran = folder.run(&[command, if is_shipped { spec } else { "my.puzzle" }, "in.txt"]);
        let shown: String = text.escape_ascii().to_string().chars().take(100).collect();
        insta::with_settings!({ omit_expression => true }, {
            insta::assert_snapshot!(*name, format!("{command} on \"{shown}\"\n\n{ran}"));
        });
    }
}

#[test]
fn faults_in_a_grid_of_characters() {
    let wide = format!("1 1001\nSG{}\n", ".".repeat(999));
    let far = format!("2 70000\nS{0}G\n{0}X.\n", ".".repeat(69_998));
    let cases: [(&str, &[u8]); 26] = [
        ("title_above", b"Sample Input 1\n2 3\nS.G\n..#\n"),
        ("over_the_range", wide.as_bytes()),
        ("leftover", b"2 3\nS.G\n..#\n4\n"),
        ("swapped_sizes", b"3 2\nS.G\n..#\n"),
        ("short_row", b"2 3\nS.G\n..\n"),
        ("missing_row", b"3 3\nS.G\n..#\n"),
        ("extra_row", b"1 3\nS..\n..G\n"),
        ("no_header", b"S.G\n..#\n"),
        ("only_a_header", b"2 3\n"),
        ("half_a_header", b"2"),
        ("third_number", b"2 3 4\nS.G\n..#\n"),
        ("header_with_a_cross", b"2x3\nS.G\n..#\n"),
        ("thousands", b"1,000 3\nS.G\n"),
        ("negative_size", b"-2 3\nS.G\n..#\n"),
        ("number_too_large", b"2 99999999999999999999\nS.G\n"),
        ("unknown_tile", b"2 3\nS.G\n.X#\n"),
        ("lower_case", b"2 3\ns.G\n..#\n"),
        ("ellipsis", "2 3\nS.G\n…\n".as_bytes()),
        ("escape_sequence", b"2 3\nS.G\n\x1b[2J\n"),
        ("far_column", far.as_bytes()),
        ("two_starts", b"2 3\nS.G\nS.#\n"),
        ("no_goal", b"2 3\nS..\n..#\n"),
        ("huge_header", b"2000000000 2000000000\nS.G\n"),
        ("windows_1252", b"2\xa03\nS.G\n..#\n"),
        ("not_text", b"PK\x03\x04\x00\x00\x9c\xff"),
        ("cut_utf16", b"\xff\xfe2\x00 "),
    ];
    snapshot("run", "snaky-walk", &cases);
    snapshot("run", "zmija", &[("snake_misplaced", b"2 2\nZ.\n.J\n"), ("empty", b"")]);
}

#[test]
fn faults_in_a_grid_of_numbers() {
    let cases: [(&str, &[u8]); 8] = [
        ("packed_digits", b"3\n310\n191\n100\n"),
        ("numbers_short_row", b"3\n3 1 0\n1 9\n1 0 0\n"),
        ("numbers_long_row", b"3\n3 1 0\n1 9 1 1\n1 0\n"),
        ("numbers_missing_row", b"3\n3 1 0\n1 9 1\n"),
        ("numbers_no_header", b"2 1 0\n1 9 1\n1 0 0\n"),
        ("numbers_unknown_tile", b"2\n9 0\n0 7\n"),
        ("numbers_decimal", b"2\n9 0\n0 1.5\n"),
        ("numbers_empty_field", b"2\n9,0\n,1\n"),
    ];
    snapshot("run", "baby-shark", &cases);
    let any_numbers = spec("read H, W\n  grid H by W of numbers", "");
    snapshot("run", &any_numbers, &[("numbers_swapped", b"3 2\n1 2 3\n4 5 6\n"), ("numbers_end", b"9000 9000 1 2")]);
}

#[test]
fn faults_in_other_forms() {
    let (dots, spaces) = ("floor '.'; wall '#'", "floor ' '; wall '#'");
    let with = |input, symbols, cases: &[(&str, &[u8])]| snapshot("run", &spec(input, symbols), cases);
    with("grid", dots, &[("uneven_rows", b"..\n...\n...\n"), ("blank_line_ends_grid", b"..\n\n..\n")]);
    with("grid 2 by 3 of numbers", "", &[("slip_is_no_title", b"NaN,1,0\n1,9,1\n"), ("empty_column", b"3,1,\n1,9,\n")]);
    with("grid", "", &[("trailing_blanks_as_tiles", b"12 \n34 \n")]);
    with("grid ragged", dots, &[("padding_is_no_tile", b"...\n.\n")]);
    with("grid 1..=2 by 1..=2", dots, &[("measured_over_the_range", b"...\n")]);
    with("grid 2 by 3", spaces, &[("trimmed_row", b"# #\n#\n")]);
    with("read H, W; grid H by W", "digit '0' | '1'", &[("digits_no_header", b"0100\n1110\n0000\n")]);
    with("read L, H; grid L by H by 1", dots, &[("short_layer", b"2 3\n.\n.\n\n.\n.\n\n.\n.\n")]);
    with("read N; grid N by N filled '.'", dots, &[("filled_too_large", b"20000\n")]);
    with("cases { grid }", dots, &[("no_case", b"\n")]);
    with(
        "read T\n  cases T { read H, W; grid H by W }",
        dots,
        &[("missing_case", b"3\n1 1\n.\n"), ("case_missing_row", b"2\n2 2\n..\n1 1\n.\n")],
    );
    with(
        "read \"from\", _p as cell from 1, _w as word\n  read _r = 2 of (x, y in 0..=x)\n  grid",
        dots,
        &[
            ("missing_text", b"form 1 1 .\n"),
            ("word_unknown_tile", b"from 1 1 .x\n"),
            ("record_cut_short", b"from 1 1 .\n1 1\n1\n"),
            ("cell_and_field_out_of_range", b"from 0 1 .\n1 1\n1 2\n..\n"),
        ],
    );
}

#[test]
fn faults_in_lists() {
    let with = |input: &str, cases: &[(&str, &[u8])]| {
        snapshot("run", &format!("puzzle \"Lists\"\ninput {{\n  {input}\n}}\nanswer 0\n"), cases);
    };
    with(
        "read _orders = many of (what as \"on\" | \"off\", side as tile in ['L', 'R'], n)",
        &[("many_stops_at_a_slip", b"on L 1\nof R 2\non L 3\n"), ("many_cut_short", b"on X 1\noff R\n")],
    );
    with("read _xs = many of int", &[("many_with_commas", b"1,2,3\n")]);
    with("read _xs = many of int apart \",\"", &[("many_without_comma", b"1,2 3\n"), ("many_last_comma", b"1,2,\n")]);
    with("read K, _xs = K of int in 1..=9", &[("list_cut_short", b"3\n1 2\n"), ("item_out_of_range", b"2\n1 12\n")]);
    with("read _ps = line of cell", &[("line_cut_short", b"1 2 3\n4\n")]);
    with("read _way as \"n\" | \"ne\" | \"nw\"", &[("no_choice_stands", b"south\n")]);
    with("grid of numbers", &[("measured_numbers_uneven", b"1 2\n3 4 5\n6 7 8\n")]);
    with("grid of digits", &[("digits_with_a_letter", b"12\n3o\n"), ("digits_are_numbers", b"10 2\n3 40\n")]);
}

#[test]
fn faults_in_brackets() {
    let cases: [(&str, &[u8]); 3] = [
        ("brackets_without_sizes", b"[\"S.#\",\"..G\"]\n"),
        ("brackets_never_closed", b"2 3\n[\"S.#\",\n \"..G\"\n"),
        ("names_out_of_order", b"W = 3, H = 2, grid = [\"S.#\",\"..G\"]\n"),
    ];
    snapshot("run", "snaky-walk", &cases);
    snapshot("run", &spec("grid of numbers", ""), &[("brackets_uneven", b"[[1,2],[3],[5,6]]\n")]);
    snapshot("run", &spec("grid", ""), &[("brackets_as_tiles", b"[[1,3,1],[1,5,1]]\n")]);
}

#[test]
fn faults_in_a_collection() {
    let symbols = "floor ' '; wall '#' blocks; player '@' once";
    let cases: [(&str, &[u8]); 2] = [("prose_in_a_level", b"###\n#@#\noops\n###\n"), ("run_length", b"3#|#@#|3#\n")];
    snapshot("run", &spec("ignore prose; cases { grid ragged }", symbols), &cases);
    snapshot("run", &spec("cases { grid ragged }", symbols), &[("prose_not_ignored", b"Title: Cell\n#@#\n")]);
}

#[test]
fn the_examples_read_their_puzzles_as_they_are_published() {
    let run = |name: &str, input: &str| {
        let spec = repository(&format!("examples/{name}/{name}.puzzle"));
        gridspec(&["run", spec.to_str().unwrap()], input).answer()
    };
    for empty in [".", "o"] {
        assert_eq!(run("rush-hour", &"............AAB.....B...............".replace('.', empty)), "2\n");
    }
    for board in ["123456078", "[[1,2,3],[4,5,6],[0,7,8]]", "board = [1, 2, 3, 4, 5, 6, 0, 7, 8]"] {
        assert_eq!(run("eight-puzzle", board), "2\n");
    }
    let collection = "Two rooms\r\n\r\n; 1\r\n#####\r\n#@$.#\r\n#####\r\nTitle: Hall\r\n\r\n######\r\n#@ $.#\r\n######";
    assert_eq!(run("sokoban", collection), "1\n2\n");
}

#[test]
fn no_hint_turns_an_empty_cell_into_a_piece() {
    let told = |symbols: &str, text: &str| {
        Folder::new().with("echo.puzzle", spec("grid", symbols)).run_with(&["run", "echo.puzzle"], text).failure(4)
    };
    for (symbols, text) in [("car 'A'..='Z'", "oA"), ("car 'A'..='Z'", "0A"), ("rock 'O'", "0O"), ("n '0'..='9'", "o1")]
    {
        assert!(!told(symbols, text).contains("did you mean"), "{text}");
    }
    assert!(told("floor '0'; wall '1'", "O1").contains("did you mean '0'?"));
}

#[test]
fn a_stray_byte_leaves_the_rest_of_a_spec_as_it_is() {
    let text = [b"// caf\xe9 \x80\n", spec("grid", "wall '█'").as_bytes()].concat();
    let ran = Folder::new().with("echo.puzzle", text).run_with(&["run", "echo.puzzle"], "██");
    assert!(ran.stdout == "[██]\n" && ran.stderr.contains("// café €"), "{ran}");
}

#[test]
fn validate_forgives_nothing() {
    let cases: [(&str, &[u8]); 8] = [
        ("strict_title", b"Sample\n2 3\nS.G\n..#\n"),
        ("strict_range", b"0 3\n"),
        ("strict_leftover", b"2 3\nS.G\n..#\n4\n"),
        ("strict_crlf", b"2 3\r\nS.G\r\n..#\r\n"),
        ("strict_bom", b"\xef\xbb\xbf2 3\nS.G\n..#\n"),
        ("strict_trailing_blank", b"2 3\nS.G \n..#\n"),
        ("strict_blank_line", b"2 3\nS.G\n\n..#\n"),
        ("strict_commas", b"2,3\nS.G\n..#\n"),
    ];
    snapshot("validate", "snaky-walk", &cases);
}

#[test]
fn the_pass_that_stops_is_not_checked() {
    for input in [
        "cases { read N in 1..=9; stop if N == 0; grid N by N }",
        "cases { read N in 1..=9; grid N by N; stop if N == 0 }",
    ] {
        let folder = Folder::new().with("echo.puzzle", spec(input, "start 'S' once"));
        assert_eq!(folder.run_with(&["run", "echo.puzzle"], "1\nS\n0\n").answer(), "[S]\n");
        assert_eq!(folder.run_with(&["validate", "echo.puzzle"], "1\nS\n0\n").answer(), "");
        assert!(folder.run_with(&["validate", "echo.puzzle"], "10\nS\n0\n").failure(4).contains("N is 10"));
    }
}
