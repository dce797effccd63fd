//! The `judge` item, and the commands that use it or compare outputs.

use crate::support::{Folder, Ran, checked};

const MAZE: &str = r#"puzzle "Labyrinth"
input { cases { read H in 1..=30, W in 1..=30; grid H by W } }
symbols { floor '.'; wall '#' blocks; start 'S' once; goal 'G' once }
state { here = find(start) }
move step(d in orthogonal) { go d }
let best = min cost until here is goal
answer {
  if seek here is goal { print "YES\n{spent}\n{join(d.letter for d in steps(trail here))}" } else { print "NO" }
}
judge {
  read verdict as "YES" | "NO"
  expect (verdict == "YES") == (best < infinity), "it is right about whether there is a path"
  stop if verdict == "NO"
  read length in 1..=H * W, path as word
  for letter in path {
    if not take step(letter.dir) { expect false, "every step is legal" }
  }
  expect here is goal and spent == best and length == best and count(path) == best, "the path is a shortest one"
}
"#;
const SQUARE: &str = "2 2\nS.\n.G\n";
const SUM: &str = "puzzle \"Sum\"\ninput { read a, b }\nanswer { print \"Sum\", a + b }\n";

fn judged(spec: &str, input: &str, output: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let folder = Folder::new().with("my.puzzle", spec).with("in", input).with("out", output);
    folder.run(&[&["judge", "my.puzzle", "in", "out"], flags].concat())
}

/// A spec that reads a board and an int K, with this as its judge and a first line that the judge accepts as its answer.
fn with_judge(body: &str, answer: &str) -> String {
    format!(
        "puzzle \"T\"\ninput {{ ignore \";\"; read K; grid }}\nsymbols {{ floor '.'; wall '#' blocks }}
        state {{ here = top_left }}\nmove step(d in orthogonal) {{ go d }}\njudge {{ {body} }}
        answer {{ take step(right); print \"{answer}\" }}"
    )
}

#[test]
fn any_right_output_passes_however_it_is_spaced() {
    for output in ["YES\n2\nRD\n", "YES\n2\nDR", "YES 2 DR", "YES\r\n2 \r\nDR\r\n\r\n", "\u{feff}YES\n2\nDR\n"] {
        assert_eq!(judged(MAZE, SQUARE, output, &[]).answer(), "", "{output:?}");
    }
}

#[test]
fn a_wrong_output_gets_its_reason_and_its_place() {
    for (output, words) in [
        ("NO", ["it is right about whether there is a path", "`best` is 2"]),
        ("YES\n2\nUR", ["every step is legal", "out:3:1"]),
        ("YES\n4\nRLRD", ["the path is a shortest one", "`spent` is 4"]),
        ("YES\n2\nRX", ["error[no-direction]", "out:3:1"]),
        ("YES\n5\nRD", ["length is 5, which is above 4", "out:2:1"]),
        ("YES\n2\nRD\nRD", ["goes on after", "out:4:1"]),
        ("YES\n2", ["the output ends before path", "out:2:1"]),
        ("YES2 RD", ["no space between", "out:1:4"]),
        ("YES 2RD", ["no space between", "out:1:6"]),
        ("YES,2,RD", ["expected an integer", "out:1:4"]),
        ("", ["the output is empty", "verdict"]),
    ] {
        let told = judged(MAZE, SQUARE, output, &[]).failure(1);
        assert!(words.iter().all(|words| told.contains(words)), "{output:?}\n{told}");
    }
    assert_eq!(judged(MAZE, SQUARE, b"\xff\xfe\x00", &[]).code, 1);
}

#[test]
fn each_case_reads_on_and_stop_ends_only_its_own() {
    let input = format!("1 3\nS#G\n{SQUARE}");
    judged(MAZE, &input, "NO\nYES\n2\nDR\n", &[]).answer();
    assert!(judged(MAZE, &input, "NO\nNO\n", &[]).failure(1).contains("in case 2"));
    assert!(judged(MAZE, &input, "NO\n", &[]).failure(1).contains("the output ends"));
}

#[test]
fn reads_stand_anywhere_and_see_locals_and_the_state() {
    for (body, right, wrong) in [
        ("read n; for i in 0..n { read x in i..=i + K; expect x >= 0, \"x\" }", "2 1 2", "2 1 0"),
        ("read n, xs = n of int in 0..K; expect sum(xs) == 3, \"sum\"", "2 1 2", "2 3 0"),
        ("take step(right); read x in 0..=here.col; expect x == 1, \"x\"", "1", "2"),
        ("read at as cell from 1; expect at is wall, \"a wall\"", "2 1", "3 1"),
        ("read drawn = grid rows by cols; expect drawn[top_left] == 'X', \"marked\"", "X.\\n#.", "X.\\n#"),
        ("read ms = many of (a, b); expect count(ms) == 2 and ms[1].b == 4, \"two\"", "1 2 3 4", "1 2 3 4 x"),
        ("read way as \"R\" | \"L\", n; expect way == \"R\" and n == 5, \"R5\"", "R5", "L5"),
        ("read xs = line of int; read y; expect sum(xs) == y, \"sum\"", "1 2\\n3", "1 2 3"),
        ("let n = 0; while n < 500 { read x; n += x }; expect n == 500, \"n\"", "499 1", "; 499 1"),
    ] {
        let spec = with_judge(body, right);
        let verdict = |output: &str| judged(&spec, "3\n..\n#.\n", output.replace("\\n", "\n"), &[]).code;
        assert_eq!((verdict(right), verdict(wrong)), (0, 1), "{body}");
    }
}

#[test]
fn a_read_is_a_local_of_its_block_and_a_judge_cannot_print() {
    for (body, words) in [
        ("if K > 0 { read x; expect x > 0, \"x\" }; expect x > 1, \"x\"", "unknown-name"),
        ("print 1", "`print` cannot stand in `judge`"),
        ("require K > 0", "`require` cannot stand in `judge`"),
        ("each c in cells() { read x; expect x > c.row, \"x\" }", "`read` cannot stand in `each`"),
        ("read x; expect x, \"x\"", "type-mismatch"),
        ("}\njudge {", "only one `judge`"),
    ] {
        let told = checked(&with_judge(body, "1"));
        assert!(told.contains(words), "{body}\n{told}");
    }
}

#[test]
fn judge_is_still_a_name() {
    let spec = "puzzle \"T\"\ninput { read judge }\nanswer { let twice = judge * 2; if judge > 0 { print twice } }";
    judged(spec, "4", "8", &[]).answer();
}

#[test]
fn only_a_fault_of_the_output_is_blamed_on_it() {
    assert!(judged(MAZE, "2 2\nS.\n", "NO", &[]).failure(4).contains("in"));
    let refusing = MAZE.replace("spent == best", "spent == best + 1");
    assert!(judged(&refusing, SQUARE, "YES 2 DR", &[]).failure(3).contains("judge-refuses-answer"));
    let folder = Folder::new().with("my.puzzle", refusing).with("a/1.in", SQUARE).with("a/1.ans", "YES 2 DR");
    let ran = folder.run(&[
        "test",
        "my.puzzle",
        "a",
        "--timeout",
        "60",
        "--",
        env!("CARGO_BIN_EXE_gridspec"),
        "run",
        "my.puzzle",
    ]);
    assert!(ran.code == 3 && ran.stdout.contains("no verdict"), "{ran}");
    let endless = with_judge("let n = 0; while K > 0 { n = 1 - n }", "");
    assert!(judged(&endless, "1\n..", "", &["--timeout", "0.1"]).failure(5).contains("time-limit"));
}

#[test]
fn a_let_that_only_the_judge_needs_is_not_computed_for_the_answer() {
    let spec =
        "puzzle \"T\"\ninput { read n }\nlet share = 6 / n\nanswer 6\njudge { read x; expect x == share * n, \"x\" }";
    assert_eq!(Folder::new().with("my.puzzle", spec).run_with(&["run", "my.puzzle"], "0").answer(), "6\n");
    assert!(judged(spec, "0", "6", &[]).failure(3).contains("division-by-zero"));
}

#[test]
fn without_the_item_the_output_is_compared_with_the_answer() {
    judged(SUM, "1 2", "Sum 3  \r\n", &[]).answer();
    let told = judged(SUM, "1 2", "Sum 4\n", &["--compare", "tokens"]).failure(1);
    assert!(told.contains("has \"4\" where \"3\" is expected") && told.contains("out:1:5"), "{told}");
    for output in ["Sum\n3", "SUM 3"] {
        assert!(judged(SUM, "1 2", output, &[]).failure(1).contains("`--compare tokens` accepts that"));
        judged(SUM, "1 2", output, &["--compare", "tokens"]).answer();
    }
    assert!(!judged(SUM, "1 2", "Sum 4", &[]).failure(1).contains("--compare"));
}

#[test]
fn kattis_has_its_own_arguments_and_codes() {
    let folder = Folder::new().with("maze.puzzle", MAZE).with("sum.puzzle", SUM).with("feedback/keep", "");
    let folder = folder.with("1.in", SQUARE).with("1.ans", "YES\n2\nRD\n").with("2.in", "1 2").with("2.ans", "Sum 3\n");
    let maze = ["judge", "maze.puzzle", "--kattis", "1.in", "1.ans", "feedback/"];
    assert_eq!((folder.run_with(&maze, "YES 2 DR").code, folder.run_with(&maze, "YES 2 DD").code), (42, 43));
    assert!(folder.read("feedback/judgemessage.txt").contains("every step is legal"));
    let sum = ["judge", "sum.puzzle", "--kattis", "--compare", "tokens", "2.in", "2.ans", "feedback"];
    assert_eq!(folder.run_with(&sum, "sum  3").code, 42);
    for flag in ["case_sensitive", "space_change_sensitive"] {
        assert_eq!(folder.run_with(&[&sum[..], &[flag]].concat(), "sum  3").code, 43);
    }
    assert_eq!(folder.run_with(&maze[..5], "NO").code, 2);
}

#[test]
fn test_needs_the_judge_to_accept_both_texts() {
    let folder = Folder::new().with("my.puzzle", MAZE).with("a/1.in", SQUARE).with("a/1.out", "YES\n2\nDR\n");
    let folder =
        folder.with("a/2.in", SQUARE).with("a/2.out", "YES\n2\nRD\n").with("b/1.in", SQUARE).with("b/1.out", "NO");
    assert!(folder.run(&["test", "my.puzzle", "a"]).answer().ends_with("2 passed, 0 failed\n"));
    let ran = folder.run(&["test", "my.puzzle", "b"]);
    assert!(ran.code == 1 && ran.stdout.contains("the judge refuses the expected text"), "{ran}");
}

#[test]
fn test_and_stress_hold_a_program_to_the_judge() {
    // The same rules with their moves in another order give another shortest path; with a detour, a wrong one.
    let other = MAZE.replace("d in orthogonal", "d in [down, right, left, up]");
    let lost = MAZE.replace("d in orthogonal", "d in [down, right, left]");
    let folder = Folder::new().with("my.puzzle", MAZE).with("other.puzzle", other).with("lost.puzzle", lost);
    let folder = folder
        .with("a/1.in", SQUARE)
        .with("a/1.out", "YES\n2\nRD\n")
        .with("a/2.in", "2 1\nG\nS\n")
        .with("a/2.out", "YES 1 U");
    let run = |command: &[&str], spec: &str| {
        folder.run(&[command, &["--", env!("CARGO_BIN_EXE_gridspec"), "run", spec]].concat())
    };
    let test = ["test", "my.puzzle", "a", "--timeout", "60"];
    assert!(run(&test, "other.puzzle").answer().contains("2 passed, 0 failed"));
    let ran = run(&test, "lost.puzzle");
    assert!(
        ran.code == 1 && ran.stdout.contains("2.in: gives a wrong answer") && ran.stdout.contains("1 passed, 1 failed"),
        "{ran}"
    );
    let stress = |time| ["stress", "my.puzzle", "--seed", "1", "--timeout", "60", "--time", time];
    assert!(run(&stress("2"), "other.puzzle").stdout.starts_with("No difference"));
    let ran = run(&stress("120"), "lost.puzzle");
    assert!(ran.code == 1 && ran.stdout.contains("whether there is a path"), "{ran}");
}

#[test]
fn test_gives_a_program_a_verdict_and_a_time_for_each_case() {
    let program = "puzzle \"P\"\ninput { read a, b }\nanswer { while a == 2 { }; print \"sum\", a + b + 0 / a }";
    let folder = Folder::new().with("my.puzzle", SUM).with("p.puzzle", program);
    let folder = (0..3).fold(folder, |own, a| {
        own.with(&format!("d/{a}.in"), format!("{a} 0")).with(&format!("d/{a}.ans"), format!("Sum {a}"))
    });
    let verdicts = |compare: &str| {
        let flags = ["test", "my.puzzle", "d", "--json", "--timeout", "3", "--compare", compare];
        let ran = folder.run(&[&flags[..], &["--", env!("CARGO_BIN_EXE_gridspec"), "run", "p.puzzle"]].concat());
        assert_eq!(ran.code, 1);
        let cases = ran.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        cases
            .inspect(|case| assert!(case["seconds"].is_f64()))
            .map(|case| case["verdict"].to_string())
            .collect::<String>()
    };
    assert_eq!(verdicts("tokens"), r#""crash""ok""hang""#);
    assert_eq!(verdicts("lines"), r#""crash""wrong-answer""hang""#);
}
