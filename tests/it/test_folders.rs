//! The folders and suites in which `gridspec test` finds its cases.

use serde_json::Value;

use crate::support::Folder;

const DOUBLE: &str = "puzzle \"Double\"\ninput { read n }\nanswer { print n, 2 * n }\n";

fn folder(files: &[(&str, &str)]) -> Folder {
    files.iter().fold(Folder::new().with("double.puzzle", DOUBLE), |folder, (name, text)| folder.with(name, text))
}

/// The exit code; each case with `+` or `-` before it; and each warning's code and file.
fn tested(folder: &Folder, dir: &str) -> (i32, Vec<String>, Vec<String>) {
    let ran = folder.run(&["test", "double.puzzle", dir, "--json"]);
    let each = |text: &str, show: fn(Value) -> String| -> Vec<String> {
        text.lines().map(|line| show(serde_json::from_str(line).unwrap()).replace('\\', "/")).collect()
    };
    let case =
        |case: Value| format!("{}{}", if case["passed"] == true { '+' } else { '-' }, case["case"].as_str().unwrap());
    let warning = |told: Value| format!("{} {}", told["code"].as_str().unwrap(), told["file"].as_str().unwrap_or("-"));
    (ran.code, each(&ran.stdout, case), each(&ran.stderr, warning))
}

#[test]
fn each_layout_pairs_an_input_with_its_answer() {
    for (input, answer) in [
        ("task.in.1a", "task.out.1a"),
        ("task.dummy.in.10", "task.dummy.out.10"),
        ("input.in.2", "input.out.2"),
        ("1.dat", "1.diff"),
        ("input7", "output7"),
        ("input_07.txt", "output_07.txt"),
        ("in3.txt", "out3.txt"),
        ("INPUT.TXT", "OUTPUT.TXT"),
        ("input/input00.txt", "output/output00.txt"),
        ("input/1.in", "input/1.ans"),
        ("I.1", "O.1"),
        ("1.i", "1.o"),
        ("t1.stdin", "t1.stdout"),
        ("TASK.INP", "TASK.OUT"),
        ("inputs/a.txt", "outputs/a.txt"),
        ("1.in", "1.in.out"),
        ("in.dat", "out.dat"),
    ] {
        let (input, answer) = (format!("data/{input}"), format!("data/{answer}"));
        assert_eq!(tested(&folder(&[(&input, "1"), (&answer, "1 2")]), "data"), (0, vec![format!("+{input}")], vec![]));
        assert_eq!(tested(&folder(&[(&input, "1"), (&answer, "1 3")]), "data").0, 1, "{input}");
    }
}

#[test]
fn ans_comes_before_out() {
    let folder = folder(&[("data/1.in", "1"), ("data/1.ans", "1 2"), ("data/1.out", "stale")]);
    assert_eq!(tested(&folder, "data"), (0, vec!["+data/1.in".to_owned()], vec![]));
}

#[test]
fn what_looks_like_a_case_and_is_not_run_is_mentioned() {
    let mentioned = ["d/2.dat", "d/input3", "d/task.in.4", "d/5", "d/6.ans", "d/output7.txt", "d/test8.txt"];
    let others = ["d/README.md", "d/a.out", "d/input.rs", "d/notes.txt", "d/sol2.py", "d/testdata.yaml"];
    let files: Vec<_> = mentioned.iter().chain(&others).map(|name| (*name, "1")).collect();
    let (code, cases, warnings) = tested(&folder(&files).with("d/1.in", "1").with("d/1.out", "1 2"), "d");
    let files: Vec<&str> = warnings.iter().map(|warning| warning.split_once(' ').unwrap().1).collect();
    assert_eq!((code, cases.len(), files), (0, 1, mentioned.to_vec()));
}

#[test]
fn a_suite_extends_to_the_files_that_it_names() {
    let suite = "type: Batch\nmatch: Lines\ncases:\n  - { name: sample, in: 1, out: 1 2 }\nextend:\n  \
                 - { type: Text, path: ./a, in: /q/*.txt, out: /r/*.txt, match: SplitWhitespace }\n  \
                 - { type: Text, path: ./not-downloaded, in: /in/*.txt, out: /out/*.txt }\n  \
                 - { type: SystemTestCases }\n";
    let folder = folder(&[
        ("t/a.yml", suite),
        ("t/a/q/1.txt", "1"),
        ("t/a/r/1.txt", "1\n2"),
        ("t/a/q/2.txt", "2"),
        ("t/a/r/2.txt", "2 5"),
        ("t/a/q/3.txt", "3"),
    ]);
    for dir in ["t", "t/a.yml"] {
        let (code, cases, warnings) = tested(&folder, dir);
        assert_eq!((code, cases.join(", ")), (1, "+t/a.yml (sample), +t/a/q/1.txt, -t/a/q/2.txt".to_owned()));
        assert_eq!(warnings, ["no-expected-output t/a/q/3.txt", "skipped-case -"]);
    }
}

#[test]
fn a_file_that_a_suite_names_is_run_once() {
    let suite = "type: Batch\nmatch: Exact\nextend: [{ type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }]\n";
    let folder = folder(&[("t/a.yml", suite), ("t/a/in/1.txt", "1"), ("t/a/out/1.txt", "1 2 \n")]);
    assert_eq!(tested(&folder, "t"), (1, vec!["-t/a/in/1.txt".to_owned()], vec![]));
    assert!(folder.run(&["test", "double.puzzle", "t"]).stdout.contains("only the white space"));
}

#[test]
fn a_case_that_a_suite_passes_over_is_mentioned() {
    let suite = "type: Batch\nextend: [{ type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }]\n";
    let folder = folder(&[("t/a.yml", suite), ("t/a/in/1.txt", "1"), ("t/a/out/1.txt", "1 2"), ("t/a/in/2", "2")]);
    assert_eq!(tested(&folder, "t/a.yml").2, ["skipped-case t/a/in/2"]);
}

#[test]
fn yaml_that_is_no_suite_may_have_any_bytes() {
    let folder = folder(&[("d/1.in", "1"), ("d/1.out", "1 2")]);
    let folder = folder.with("d/problem.yaml", b"name: Caf\xe9\n").with("d/other.yml", b"\x00\xff\x80");
    assert_eq!(tested(&folder, "d"), (0, vec!["+d/1.in".to_owned()], vec![]));
}

#[test]
fn match_says_how_outputs_are_compared() {
    let float = "{ Float: { relative_error: 1e-3, absolute_error: ~ } }";
    for (rule, expected, code) in [
        ("Exact", r"100 200\n", 0),
        ("Exact", "100 200", 1),
        ("Lines", r"100 200 \r\n", 0),
        ("Lines", r"100\n200", 1),
        ("SplitWhitespace", r"100\n200", 0),
        ("SplitWhitespace", "100 200 300", 1),
        (float, "100.05 200.0", 0),
        (float, "100.2 200", 1),
        (float, "100", 1),
    ] {
        for suite in [
            format!("type: Batch\nmatch: {rule}\ncases: [{{ in: 100, out: \"{expected}\" }}]"),
            format!("type: Batch\nmatch: Exact\ncases: [{{ in: 100, out: \"{expected}\", match: {rule} }}]"),
        ] {
            assert_eq!(tested(&folder(&[("a.yml", &suite)]), "a.yml").0, code, "{suite}");
        }
    }
    let checker = "type: Batch\nmatch: { Checker: { cmd: 'false', shell: Bash } }\ncases: [{ in: 1, out: 1 2 }]";
    let (code, _, warnings) = tested(&folder(&[("a.yml", checker)]), "a.yml");
    assert_eq!((code, warnings), (0, vec!["unknown-match -".to_owned()]));
}

#[test]
fn lines_are_counted_and_compared_with_any_line_end() {
    let spec = "puzzle \"Two\"\ninput { read n }\nanswer { print n; print n }\nexample \"1\" gives \"2\"\n";
    for end in ["\r", "\r\n"] {
        let folder = Folder::new().with("a.puzzle", spec.replace('\n', end)).with("d/1.in", "1");
        let listed = folder.with("d/1.out", format!("1{end}1{end}")).run(&["test", "a.puzzle", "d"]).stdout;
        assert!(listed.starts_with("FAIL  example 1 (line 4)") && listed.ends_with("1 passed, 1 failed\n"), "{listed}");
    }
}
