//! `validate --exact` and `validate --set`.

use crate::support::Folder;

fn validated(input: &str, rest: &str, text: &str, flags: &[&str]) -> (i32, String) {
    let spec = format!("puzzle \"T\"\ninput {{ {input} }}\n{rest}\nanswer 0\n");
    let ran = Folder::new().with("my.puzzle", spec).run_with(&[&["validate", "my.puzzle"], flags].concat(), text);
    (ran.code, ran.stderr)
}

#[test]
fn only_the_plain_way_of_writing_is_exact() {
    let input = "read H, W, at as cell; grid H by W of numbers; read xs = H of int";
    let clean = "2 2 0 1\n0 10\n-5 7\n3 0\n";
    assert_eq!(validated(input, "", clean, &["--exact", "--kattis"]).0, 42);
    for (old, new, words) in [
        ("2 2", "02 2", "leading zero"),
        ("0 1\n", "0 01\n", "leading zero"),
        ("10", "010", "leading zero"),
        ("-5", "-05", "leading zero"),
        ("3 0", "3 -0", "minus sign"),
        (" 7", " +7", "plus sign"),
        ("2 2", "2  2", "two spaces"),
        ("0 10", "0\t10", "tab"),
        ("7\n", "7 \n", "ends with a space"),
        ("2 2", " 2 2", "starts with a space"),
        ("2 2", "\n2 2", "blank line"),
        ("1\n", "1\n\n", "blank line"),
        ("10\n", "10\n\n", "blank line"),
        ("10\n-5 7", "10 -5 7", "not one row"),
        ("7\n", "7\n\n\n", "blank line"),
        ("3 0\n", "3 0\n\n", "blank line"),
        ("3 0\n", "3 0", "no line end"),
    ] {
        let text = clean.replacen(old, new, 1);
        assert_eq!(validated(input, "", &text, &[]).0, 0, "{text:?}");
        let (code, told) = validated(input, "", &text, &["--exact", "--kattis"]);
        assert!(code == 43 && told.contains(words), "{text:?}\n{told}");
    }
}

#[test]
fn what_a_format_needs_is_exact() {
    for (input, rest, text) in [
        ("read H, W; grid H by W", "", "2 3\n007\n+01\n"),
        ("read H, W; grid H by W of digits", "", "1 3\n007\n"),
        ("grid ragged", "symbols { floor ' '; wall '#' }", "  ##\n#  # \n"),
        ("cases { grid }", "", "ab\n\ncd\n"),
        ("grid 2 by 1 by 2", "", "ab\n\ncd\n"),
        ("read n, xs = n of int; read m, ys = m of int", "", "0\n\n0\n\n"),
        ("ignore \";\"; read n", "", ";  a  note \n5\n"),
    ] {
        assert_eq!(validated(input, rest, text, &["--exact"]), (0, String::new()), "{input}");
    }
    let spaced = validated("read H, W; grid H by W", "symbols { floor ' '; wall '#' }", "1  2\n# \n", &["--exact"]);
    assert!(spaced.1.contains("two spaces"), "{spaced:?}");
}

#[test]
fn a_subtask_narrows_what_is_valid() {
    let input = "cases { read N in 1..=99, way as \"up\" | \"down\", rs = N of (a, bs = 2 of int); grid }";
    let text = "1 up 5 6 7\nab\n\n2 up 1 2 3 4 5 60\nabc\n";
    for (setting, words) in [
        ("N=1..=10", ""),
        ("N=1", "N is 2, but `--set` wants 1"),
        ("a=1..=4", "a is 5"),
        ("bs=0..10", "in case 2"),
        ("way=down", "way is \"up\""),
        ("cols=1..=2", "cols is 3"),
    ] {
        let (code, told) = validated(input, "", text, &["--set", setting]);
        assert!(code == if words.is_empty() { 0 } else { 4 } && told.contains(words), "{setting}\n{told}");
    }
    assert_eq!(validated(input, "", text, &["--set", "M=1"]).0, 2);
}
