//! `--timeout` and `--max-memory` stop every kind of endless work, on every engine, with no answer printed.

use crate::support::Folder;

const ENGINES: [&str; 2] = ["auto", "reference"];
const MOVING: &str = "state { n = 0 }\nmove up { n += 1 }\n";

/// Each of these would run for days in little memory. They read N, so that nothing is known before the input.
const ENDLESS: [&str; 7] = [
    "MOVING answer { play until n < N; print n }",
    "answer { print 1; let n = 0; while n >= N { n = 1 - n } }",
    "answer sum(a % 2 * (b % 2) for a in N..1_000_000 for b in 0..1_000_000 for _c in 0..1000)",
    "state { n = 0 }\nmove spin { while n >= N { n = 1 - n } }\nanswer min cost until n == 5",
    "state { n = 0 }\nmove pick(a in N..100_000, b in 0..100_000) { require a * b % 7 == n - 1; n = b }\nanswer min cost until n == 5",
    "answer { let total = 0; for a in N..1_000_000_000_000_000 { total = a - total }; print total }",
    "input { read N; cases 1_000_000_000_000_000 + N { expect N == 0, \"N is 0\" } }\nanswer { stop if N == 0 }",
];

/// Each of these would fill any memory.
const GREEDY: [&str; 7] = [
    "MOVING answer min cost until n < N",
    "MOVING answer count(reachable n + N)",
    "answer count(sort([n * n % 7 for n in N..1_000_000_000_000]))",
    "answer { let xs = [N]; while N == 0 { xs += xs } }",
    "answer { while N == 0 { print join(N..1000) } }",
    "answer count({n for n in N..1_000_000_000_000})",
    "input { read N; grid 12_000 + N by 12_000 filled '.' }\nanswer count('.')",
];

fn failure(body: &str, flags: &[&str]) -> String {
    let input = if body.starts_with("input") { "" } else { "input { read N }\n" };
    let spec = format!("puzzle \"Limits\"\n{input}{}\n", body.replace("MOVING ", MOVING));
    let ran = Folder::new().with("my.puzzle", spec).run_with(&[&["run", "my.puzzle"], flags].concat(), "0");
    assert_eq!((ran.code, ran.stdout.as_str()), (5, ""), "{body}\n{}", ran.stderr);
    ran.stderr
}

#[test]
fn the_time_limit_holds_everywhere() {
    for (body, engine) in ENDLESS.iter().flat_map(|body| ENGINES.map(|engine| (body, engine))) {
        let told = failure(body, &["--timeout", "0.05", "--engine", engine]);
        assert!(told.contains("error[time-limit]"), "{body}\n{told}");
    }
}

#[test]
fn the_memory_limit_holds_everywhere() {
    for (body, engine) in GREEDY.iter().flat_map(|body| ENGINES.map(|engine| (body, engine))) {
        let told = failure(body, &["--max-memory", "40M", "--engine", engine]);
        assert!(told.contains("error[memory-limit]"), "{body}\n{told}");
    }
}

#[test]
fn a_limit_names_what_made_the_states_many() {
    let body =
        "state { flag = false; seen = 0 }\nmove up { seen += 1; flag = not flag }\nanswer min cost until seen < N";
    for engine in ENGINES {
        let told = failure(body, &["--max-memory", "40M", "--engine", engine]);
        assert!(told.contains("`seen` took"), "{told}");
    }
}

#[test]
fn an_input_larger_than_the_memory_limit_is_not_read() {
    let folder = Folder::new().with("large.in", " ".repeat(2 << 20));
    assert!(folder.run(&["run", "zmija", "large.in", "--max-memory", "1M"]).failure(5).contains("does not fit"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_shows_progress_on_a_terminal_and_erases_it() {
    use std::io::Read;

    let spec = format!("puzzle \"Endless\"\n{MOVING}answer {{ play until n < 0 }}\n");
    let folder = Folder::new().with("my.puzzle", spec).with("empty.in", "");
    let (mut screen, terminal) = crate::support::pseudo_terminal();
    let mut command = folder.command(&["run", "my.puzzle", "empty.in", "--timeout", "3"]);
    let mut child = command.env("TERM", "xterm").env("NO_COLOR", "1").stderr(terminal).spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // It ends in an error when the program's end closes.
    screen.read_to_end(&mut shown).unwrap_err();
    assert_eq!(child.wait().unwrap().code(), Some(5));
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains(" states, ") && shown.contains(" MiB \r\x1b[Kerror[time-limit]"), "{shown:?}");
}
