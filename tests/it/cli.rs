//! The commands as a script meets them: streams, JSON and exit codes.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, examples, gridspec};

const WALK: &str = "2 3\nS.G\n..#\n";
const SHORT_WALK: &str = "1 2\nSG\n";
/// Prints the numbers from 1 to N, one a line.
const COUNT: &str = "puzzle \"Count\"\ninput { read N in 0..=1_000_000 }\nanswer { for n in 1..=N { print n } }\n";

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn run_reads_a_file_or_standard_input_on_any_engine() {
    let folder = Folder::new().with("walk.in", WALK);
    assert_eq!(folder.run(&["run", "snaky-walk", "walk.in"]).answer(), "4\n");
    assert_eq!(folder.run_with(&["run", "snaky-walk", "walk.in", "-"], SHORT_WALK).answer(), "4\n1\n");
    for engine in ["auto", "generic", "reference"] {
        let ran = gridspec(&["run", "snaky-walk", "--moves", "--engine", engine], SHORT_WALK);
        assert_eq!(ran.answer(), "1\nstep(right)\n");
    }
}

#[test]
fn a_file_wins_over_a_shipped_spec_but_a_folder_does_not() {
    let folder = Folder::new().with("zmija", COUNT).with("snaky-walk/1.in", WALK);
    assert_eq!(folder.run_with(&["run", "zmija"], "2").answer(), "1\n2\n");
    assert_eq!(folder.run(&["run", "snaky-walk", "snaky-walk/1.in"]).answer(), "4\n");
}

#[test]
fn several_inputs_are_answered_in_order_and_the_first_failure_is_the_exit_code() {
    let spec = "puzzle \"Sum\"\ninput { read N }\nanswer sum(n % 2 for n in 0..N)\n";
    let sizes = [400_000, 2, 4, 200_000, 6, 8, 10, 12];
    let names = sizes.map(|size| format!("{size}.in"));
    let folder =
        names.iter().zip(sizes).fold(Folder::new(), |folder, (name, size)| folder.with(name, size.to_string()));
    let folder = folder.with("sum.puzzle", spec).with("bad.in", "x");
    let mut arguments = vec!["run", "sum.puzzle"];
    arguments.extend(names.iter().map(String::as_str));
    assert_eq!(folder.run(&arguments).answer(), "200000\n1\n2\n100000\n3\n4\n5\n6\n");

    let Ran { code, stdout, stderr } =
        folder.run(&["run", "sum.puzzle", "2.in", "bad.in", "gone.in", "4.in", "--json"]);
    let field = |text: &str, name: &str| objects(text).iter().map(|object| object[name].clone()).collect::<Value>();
    assert_eq!((code, field(&stdout, "file")), (4, json!(["2.in", "4.in"])));
    assert_eq!(field(&stderr, "code"), json!(["not-a-number", "unreadable-file"]));
}

#[test]
fn json_has_an_object_for_each_case() {
    let spec = include_str!("../../specs/snaky-walk.puzzle")
        .replace("  read H", "  cases {\n  read H")
        .replace("H by W\n", "H by W\n  }\n");
    let folder = Folder::new().with("walks.puzzle", spec);
    let arguments = ["run", "walks.puzzle", "--json", "--moves", "--engine", "reference"];
    let mut cases = objects(&folder.run_with(&arguments, "1 2\nSG\n1 3\nS#G\n").answer());
    assert!(cases.iter_mut().all(|case| case.as_object_mut().unwrap().remove("states").unwrap().is_u64()));
    let case = |output, moves| json!({ "output": output, "engine": "reference", "moves": moves, "file": "<stdin>" });
    assert_eq!(cases, [case("1\n", json!(["step(right)"])), case("-1\n", Value::Null)]);
}

#[test]
fn stats_leave_the_answer_alone() {
    let Ran { code, stdout, stderr } = gridspec(&["run", "snaky-walk", "--stats", "--engine", "reference"], WALK);
    let names: Vec<&str> = stderr.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((code, stdout.as_str(), names), (0, "4\n", vec!["engine", "states", "time", "memory"]));
    assert!(stderr.starts_with("engine  reference\n"));
    let case = &objects(&gridspec(&["run", "snaky-walk", "--stats", "--json"], WALK).answer())[0];
    assert!(case["seconds"].is_f64() && case["memory"].as_u64() > Some(0));
}

#[test]
fn a_json_diagnostic_counts_columns_in_characters() {
    let spec = "puzzle \"Fruit\"\ninput { grid }\nsymbols { apple '🍎' }\nanswer count(apple)\n";
    let ran =
        Folder::new().with("fruit.puzzle", spec).run_with(&["--json", "run", "fruit.puzzle"], "🍎🍎🍎\r\n🍎🍎\"\r\n");
    let label = |message, file, [line, column, end_column]: [u8; 3]| json!({ "message": message, "file": file, "line": line, "column": column, "end_line": line, "end_column": end_column });
    let expected = json!({
        "severity": "error",
        "code": "unknown-tile",
        "message": "no symbol covers '\"'",
        "help": "the only symbol is apple '🍎'",
        "notes": [],
        "file": "<stdin>",
        "line": 2,
        "column": 3,
        "labels": [label("unknown tile", "<stdin>", [2, 3, 4]), label("read here", "fruit.puzzle", [2, 9, 13])],
    });
    assert_eq!(objects(&ran.failure(4)), [expected]);
}

#[test]
fn each_kind_of_failure_has_its_exit_code_with_json_or_without() {
    let folder = Folder::new()
        .with("typo.puzzle", "puzzle \"Typo\"\nanswer nothing\n")
        .with("zero.puzzle", "puzzle \"Zero\"\ninput { read N }\nanswer { print 1; print 1 / N }\n")
        .with("binary.puzzle", b"\0\xff");
    let failures: [(&[&str], i32, &str); 12] = [
        (&["run"], 2, "usage"),
        (&["jump"], 2, "usage"),
        (&["run", "zmija", "--engine", "warp"], 2, "usage"),
        (&["run", "zmija", "--timeout", "0"], 2, "usage"),
        (&["run", "zmija", "--max-memory", "512"], 2, "usage"),
        (&["run", "zmija", "-", "-"], 2, "usage"),
        (&["run", "zmija", "."], 2, "unreadable-file"),
        (&["new", "no/such.puzzle"], 2, "unwritable-file"),
        (&["check", "zmija", "typo.puzzle"], 3, "unknown-name"),
        (&["check", "binary.puzzle"], 3, "bad-encoding"),
        (&["run", "zero.puzzle"], 3, "division-by-zero"),
        (&["validate", "zmija"], 4, "out-of-range"),
    ];
    for (arguments, exit, code) in failures {
        assert!(folder.run_with(arguments, "0").failure(exit).starts_with("error"), "{arguments:?}");
        let diagnostics = objects(&folder.run_with(&[arguments, &["--json"]].concat(), "0").failure(exit));
        assert_eq!(diagnostics.iter().map(|error| &error["code"]).collect::<Vec<_>>(), [code], "{arguments:?}");
    }
}

#[test]
fn a_missing_spec_gets_a_suggestion() {
    let folder = Folder::new().with("maze.puzzle", COUNT).with("ice/ice.puzzle", COUNT);
    let told = ["snakywalk", "maze", "ice", "other"].map(|name| folder.run(&["check", name]).failure(2));
    insta::assert_snapshot!(told.concat().replace('\\', "/"));
}

#[test]
fn colour_follows_the_environment() {
    let has_colour = |settings: &[(&str, &str)]| {
        let output = Folder::new().command(&["check", "other"]).envs(settings.iter().copied()).output().unwrap();
        output.stderr.contains(&0x1b)
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn help_errors_and_drawings_are_coloured_by_one_rule() {
    let folder = Folder::new().with("walk.in", WALK);
    for arguments in [&["--help"][..], &["run"], &["check", "other"], &["run", "snaky-walk", "walk.in", "--show"]] {
        for (name, value, is_coloured) in [("FORCE_COLOR", "1", true), ("CLICOLOR_FORCE", "0", false)] {
            let output = folder.command(arguments).env(name, value).output().unwrap();
            assert_eq!([output.stdout, output.stderr].concat().contains(&0x1b), is_coloured, "{name} {arguments:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn an_endless_spec_is_refused_at_its_limit() {
    for command in ["check", "fmt", "run"] {
        assert!(gridspec(&[command, "/dev/zero"], "").failure(3).contains("above the limit of 1 MiB"), "{command}");
    }
}

#[test]
fn new_copies_any_example_by_its_name() {
    let folder = Folder::new();
    for example in examples() {
        let file = format!("{}.puzzle", example.name);
        assert_eq!(folder.run(&["new", &file, "--from", &example.name]).code, 0, "{file}");
        assert_eq!(folder.read(&file), example.text);
    }
    assert!(folder.run(&["new", "a.puzzle", "--from", "sokobon"]).failure(2).contains("did you mean `sokoban`?"));
    for path in ["examples/sokoban", "sokoban.puzzle"] {
        assert!(Folder::new().run(&["new", "a.puzzle", "--from", path]).failure(2).contains("did you mean `sokoban`?"));
    }
    let folder = Folder::new().with("sokoban", COUNT);
    folder.run(&["new", "a.puzzle", "--from", "sokoban"]);
    assert_eq!(folder.read("a.puzzle"), COUNT);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new().with("count.puzzle", COUNT).with("many.in", "100000");
    let mut command = folder.command(&["run", "count.puzzle", "many.in", "many.in"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).answer(), "");
}

#[test]
fn explain_says_the_same_as_json() {
    let words = gridspec(&["explain", "zmija"], "").answer();
    assert!(words.contains("facing"));
    assert_eq!(objects(&gridspec(&["explain", "zmija", "--json"], "").answer()), [json!({ "explanation": words })]);
}

#[test]
fn validate_speaks_kattis() {
    let code = |spec, input| gridspec(&["validate", spec, "--kattis"], input).code;
    assert_eq!([code("snaky-walk", WALK), code("snaky-walk", "2 3\n"), code("other", WALK)], [42, 43, 2]);
}

#[test]
fn test_finds_the_layouts_of_the_judges_tools() {
    let suite = "---\ntype: Batch\ncases:\n  - name: sample1\n    in: |\n      1 2\n      SG\n    out: |\n      1\n";
    let pairs = [
        ("oj/sample-10.in", "oj/sample-10.out"),
        ("oj/sample-2.in", "oj/sample-2.out"),
        ("kattis/data/secret/group1/01.in", "kattis/data/secret/group1/01.ans"),
        ("compete/a/in/01.txt", "compete/a/out/01.txt"),
        ("split/in/1.in", "split/out/1.out"),
    ];
    let folder =
        pairs.iter().fold(Folder::new(), |folder, (input, answer)| folder.with(input, WALK).with(answer, "4 \r\n\r\n"));
    let folder = folder
        .with("compete/a.yml", suite)
        .with("kattis/data/invalid_input/empty.in", "")
        .with("kattis/problem.yml", "name: [")
        .with("oj/unanswered.in", WALK);
    insta::assert_snapshot!(folder.run(&["test", "snaky-walk", "."]).to_string().replace('\\', "/"));
}

#[test]
fn test_shows_what_differs() {
    let long = format!("1\n2\n3\n4\n5\n6\n7\n{}\n9\n", "8".repeat(150));
    let folder = Folder::new()
        .with("count.puzzle", format!("{COUNT}example \"2\" gives \"1\\n3\"\nexample \"0\" gives \"0\"\n"))
        .with("cases/1.in", "10")
        .with("cases/1.out", long)
        .with("cases/2.in", "two")
        .with("cases/2.out", "")
        .with("cases/3.in", "1")
        .with("cases/3.out", "1");
    insta::assert_snapshot!(folder.run(&["test", "count.puzzle", "cases"]).to_string().replace('\\', "/"));
    let verdicts = objects(&folder.run(&["test", "count.puzzle", "--json"]).stdout);
    assert_eq!(
        verdicts[0],
        json!({ "case": "example 1 (line 4)", "passed": false, "expected": "1\n3", "output": "1\n2\n" })
    );
}

#[test]
fn test_fails_with_no_case() {
    let folder = Folder::new().with("count.puzzle", COUNT).with("empty/notes.txt", "");
    assert!(folder.run(&["test", "count.puzzle"]).failure(1).contains("has no `example`"));
    assert!(folder.run(&["test", "zmija", "empty"]).failure(1).contains("no test case in empty"));
    assert!(folder.run(&["test", "zmija", "gone"]).failure(2).contains("cannot read gone"));
}

#[test]
fn list_names_the_shipped_specs() {
    let listed = gridspec(&["list"], "").answer();
    let names: Vec<&str> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["baby-shark", "snaky-walk", "zmija"]);
}

#[test]
fn a_new_spec_passes_its_example_and_overwrites_nothing() {
    let folder = Folder::new().with("mine.puzzle", "my work");
    for arguments in [&["new", "maze.puzzle"][..], &["new", "shark.puzzle", "--from", "baby-shark"]] {
        assert_eq!(folder.run(arguments).code, 0);
        assert!(folder.run(&["test", arguments[1]]).answer().ends_with("1 passed, 0 failed\n"));
    }
    assert_eq!(folder.read("shark.puzzle"), include_str!("../../specs/baby-shark.puzzle"));
    assert!(folder.run(&["new", "mine.puzzle"]).failure(2).contains("it exists already"));
    assert_eq!(folder.read("mine.puzzle"), "my work");
}

#[test]
fn every_command_has_an_example_a_completion_and_a_line_in_the_manual() {
    let help = gridspec(&["--help"], "").answer();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.contains(&"run"));
    let completions = gridspec(&["completions", "fish"], "").answer();
    for command in commands {
        let help = gridspec(&[command, "--help"], "").answer();
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(command), "{command} has no example");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command} is not completed");
        assert!(
            include_str!("../../docs/cli.md").contains(&format!("| `{command}")),
            "{command} is not in docs/cli.md"
        );
    }
}
