//! `--timeout` and `--max-memory` stop every kind of endless work, on every engine, with no answer printed.

use std::sync::atomic::{AtomicU32, Ordering};

use gridspec::{Cause, Engine, Options, Spec};
use serde_json::Value;

use crate::support::Folder;

const ENGINES: [&str; 2] = ["auto", "reference"];
const MOVING: &str = "state { n = 0 }\nmove up { n += 1 }\n";

/// Each of these would run for days in little memory. They read N, so that nothing is known before the input.
const ENDLESS: [&str; 9] = [
    "input { read N; grid 2000 + N by 2000 filled '.' }\nanswer { for k in N..1_000_000_000 { each c in cells('#') if c.row == k { grid[c] = '.' } } }",
    "input { read N; grid 2000 + N by 2000 filled '.' }\nanswer { let t = grid; while N == 0 { t = grid; grid[top_left] = 'a' } }",
    "MOVING answer { play until n < N; print n }",
    "answer { print 1; let n = 0; while n >= N { n = 1 - n } }",
    "answer sum(a % 2 * (b % 2) for a in N..1_000_000 for b in 0..1_000_000 for _c in 0..1000)",
    "state { n = 0 }\nmove spin { while n >= N { n += 1 } }\nanswer min cost until n == 5",
    "state { n = 0 }\nmove pick(a in N..100_000, b in 0..100_000) { require a * b % 7 == n - 1; n = b }\nanswer min cost until n == 5",
    "answer { let total = 0; for a in N..1_000_000_000_000_000 { total = a - total }; print total }",
    "input { read N; cases 1_000_000_000_000_000 + N { expect N == 0, \"N is 0\" } }\nanswer { stop if N == 0 }",
];

/// Each of these would fill any memory.
const GREEDY: [&str; 8] = [
    "input { read N; grid 1000 + N by 1000 filled '.' }\nanswer { let ts = []; for k in N..600 { ts += [grid]; grid[cell(0, k)] = 'a' }; print count(ts) }",
    "MOVING answer min cost until n < N",
    "MOVING answer count(reachable n + N)",
    "answer count(sort([n * n % 7 for n in N..1_000_000_000_000]))",
    "answer { let xs = [N]; while N == 0 { xs += xs } }",
    "answer { while N == 0 { print join(N..1000) } }",
    "answer count({n for n in N..1_000_000_000_000})",
    "input { read N; grid 12_000 + N by 12_000 filled '.' }\nanswer count('.')",
];

fn spec(body: &str) -> String {
    let input = if body.starts_with("input") { "" } else { "input { read N }\n" };
    format!("puzzle \"Limits\"\n{input}{}\n", body.replace("MOVING ", MOVING))
}

/// Declares `a13` and `b13`: equal lists of 8^13 cells each, which share their parts but nothing with one another.
fn vast_lists() -> String {
    let level = |name: &str, depth: usize| format!("let {name}{depth} = [{name}{} for _n in 0..8]\n", depth - 1);
    let levels: String = (1..=13).flat_map(|depth| [level("a", depth), level("b", depth)]).collect();
    format!("input {{ read N; grid 1 by 1 filled '.' }}\nlet a0 = cell(N, N)\nlet b0 = cell(0, N)\n{levels}")
}

fn failure(body: &str, flags: &[&str]) -> String {
    let ran = Folder::new().with("my.puzzle", spec(body)).run_with(&[&["run", "my.puzzle"], flags].concat(), "0");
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
fn the_time_limit_holds_inside_one_operation_on_vast_values() {
    let many = |name: &str| format!("{{[{name}13, [{name}12 for _n in 0..k]] for k in 0..20}}");
    let merges = ["+", "-"].map(|sign| format!("answer count({} {sign} {})", many("a"), many("b")));
    let uses = [
        "answer a13 == b13",
        "answer a13 < b13",
        "answer a13 in [b13]",
        "answer a13 in {b13}",
        "answer count({a13, b13})",
        "answer count({x for x in [a13, b13]})",
        "answer count({a13} + b13)",
        "answer count({a13} - b13)",
        "answer count(sort([a13, b13]))",
        "answer count(min(a13, b13))",
        "answer count(max([a13, b13]))",
        "answer count(min(x for x in [a13, b13]))",
        "answer a13",
        "state { x in [a13, b13] }\nanswer count(x)",
        "state { x = a13 }\nanswer count paths",
        "state { x = [] }\nmove take { x = a13 }\nanswer count paths",
        "state { n = 0 }\nmove pick(x in [a13, b13]) { n = count(x) }\nanswer count paths",
        "state { n in 0..2 }\nanswer count(reachable (if n == 0 { a13 } else { b13 }))",
        "state { n in 0..2 }\nanswer { seek true ties by (if n == 0 { a13 } else { b13 }) }",
    ];
    for used in uses.into_iter().chain(merges.iter().map(String::as_str)) {
        let told = failure(&(vast_lists() + used), &["--timeout", "0.05", "--engine", "reference"]);
        assert!(told.contains("error[time-limit]"), "{used}\n{told}");
        let told = failure(&(vast_lists() + used), &["--timeout", "0.05", "--engine", "generic"]);
        assert!(told.contains("error[time-limit]"), "{used}\n{told}");
    }
}

#[test]
fn the_time_limit_holds_in_a_loop_that_fills_large_tables() {
    let body = "input { read N; grid 3000 by 3000 filled '.' }\nstate { here = top_left }\nmove step { go right }\n\
        answer { while (min cost per cell within 1)[top_left] == N { } }";
    for engine in ENGINES {
        assert!(failure(body, &["--timeout", "0.2", "--engine", engine]).contains("error[time-limit]"));
    }
}

#[test]
fn generating_ends_on_a_spec_that_compares_vast_values() {
    let body = vast_lists().replace("read N;", "read N in 0..=0;") + "answer a13 == b13";
    let ran = Folder::new().with("my.puzzle", spec(&body)).run(&["gen", "my.puzzle"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "0\n"));
}

/// The source and the text of each label of a limit on the time, and its advice.
fn blamed(body: &str, engine: Engine) -> (Vec<(String, String)>, String) {
    let text = spec(body);
    // Counting the watcher's calls makes sure of much work before the stop, however busy the machine is.
    let looks = AtomicU32::new(0);
    let options = Options::new().engine(engine).watch(move |_| looks.fetch_add(1, Ordering::Relaxed) < 40);
    let limit = Spec::compile(&text).unwrap().solve("0", &options).unwrap_err();
    assert_eq!(limit.cause(), Cause::Limit);
    let labels = limit.labels().iter().map(|label| (text[label.range()].to_owned(), label.text().to_owned()));
    (labels.collect(), limit.help().unwrap_or_default().to_owned())
}

#[test]
fn a_limit_points_at_the_loop_that_used_the_time() {
    for (body, place, advice) in [
        ("answer { let n = 0; while n >= N { for k in 0..50 { n = k } } }", "n >= N", "comes to an end"),
        ("answer { let n = 0; for _k in 0..3 { while n >= N { n = 1 - n } } }", "n >= N", "comes to an end"),
        ("answer sum(a % 2 * b for a in N..1_000_000_000_000 for b in 0..50)", "N..1_000_000_000_000", "fewer items"),
        ("answer sum(a % 2 * b for b in 0..50 for a in N..1_000_000_000_000)", "N..1_000_000_000_000", "fewer items"),
        ("state { n = 0 }\nmove up { for _k in 0..50 { n += 1 } }\nanswer { play }", "play", "`until`"),
        ("state { n = 0 }\nmove up { n += 1; while n > 200 { n += 1 } }\nanswer count paths", "n > 200", "an end"),
    ] {
        let (labels, help) = blamed(body, Engine::Reference);
        assert!(labels[0].0 == place && help.contains(advice), "{body}\n{labels:?}\n{help}");
    }
}

#[test]
fn a_limit_in_compiled_code_points_at_the_loop_that_used_the_time() {
    for body in [
        "answer { let t = 0; for a in 0..3 { for b in N..1_000_000_000_000 { t = a - t + b % 2 } }; print t }",
        "answer { let n = 0; for _k in N..1_000_000_000_000 { let m = 40; while m > 0 { m -= 1; n += 1 } }; print n }",
    ] {
        let (labels, _) = blamed(body, Engine::Generic);
        assert_eq!(labels[0].0, "N..1_000_000_000_000", "{body}");
    }
}

#[test]
fn a_look_up_in_a_set_keeps_nothing() {
    let body = "answer { let bad = {[k, k + N] for k in 0..10}; let n = 0\n\
        for i in 0..900 { for j in 0..900 { if [i, j] in bad { n += 1 } } }; print n }";
    let ran = Folder::new().with("my.puzzle", spec(body)).run_with(&["run", "my.puzzle", "--max-memory", "40M"], "0");
    assert_eq!(ran.answer().trim(), "10");
}

#[test]
fn simplifying_does_not_double_a_spec_at_each_step() {
    let lets: String = (1..40).map(|step| format!("let a{step} = a{0} + a{0}\n", step - 1)).collect();
    let functions: String = (1..14).map(|step| format!("fn f{step}(x) = f{}(x * x + x * x)\n", step - 1)).collect();
    for body in [
        format!("answer {{ for i in 0..3 {{ if N > 0 {{ let a0 = [i]\n{lets}print count(a39) }} }}; print 1 }}"),
        format!("answer {{ for _i in 0..3 {{ if N > 0 {{ let a0 = [1]\n{lets}print count(a39) }} }}; print 1 }}"),
        format!("fn f0(x) = x + 1\n{functions}answer {{ for _i in 0..1 {{ print f13(N) }} }}"),
    ] {
        let ran =
            Folder::new().with("my.puzzle", spec(&body)).run_with(&["run", "my.puzzle", "--max-memory", "200M"], "0");
        assert_eq!(ran.stdout, "1\n", "{body}\n{}", ran.stderr);
    }
}

#[test]
fn a_limit_in_a_short_search_points_at_the_loop_that_repeats_it() {
    let body = "MOVING answer { for k in N..1_000_000_000_000 { stop if (min cost until n == 2000) == k - 1_000_000_000_000 } }";
    let (labels, help) = blamed(body, Engine::Reference);
    assert_eq!([&labels[0].0, &labels[1].0], ["N..1_000_000_000_000", "(min cost until n == 2000)"]);
    assert!(labels[1].1.starts_with("this search ran ") && help.contains("`let`"), "{labels:?}\n{help}");
}

#[test]
fn a_limit_in_a_long_search_stays_with_the_search() {
    let (labels, help) =
        blamed("MOVING answer { for k in 0..3 { print min cost until n < N - k } }", Engine::Reference);
    assert_eq!(labels[0], ("min cost until n < N - k".to_owned(), "this search did not finish".to_owned()));
    assert!(help.contains("each value of `n`"), "{help}");
}

#[test]
fn a_long_path_is_written_within_the_memory_limit() {
    let body = "MOVING answer { play until n == 2_000_000 + N; print n }";
    let folder = Folder::new().with("my.puzzle", spec(body));
    let ran = folder.run_with(&["run", "my.puzzle", "--moves", "--json", "--stats", "--max-memory", "64M"], "0");
    let case: Value = serde_json::from_str(&ran.answer()).unwrap();
    assert_eq!((case["moves"].as_array().unwrap().len(), &case["moves"][0]), (2_000_000, &Value::from("up")));
    assert!(case["memory"].as_u64().unwrap() < 64 << 20);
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
