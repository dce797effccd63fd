//! `gridspec stress` on programs with planted faults.

#[cfg(unix)]
mod processes;

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Folder, gridspec, repository};

/// `solutions.rs`, compiled.
static SOLUTIONS: LazyLock<String> = LazyLock::new(|| {
    // Moved into place when whole, because tests in other processes may be running it.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let name = format!("solutions{}", std::env::consts::EXE_SUFFIX);
    let (built, program) = (folder.path().join(&name), Path::new(env!("CARGO_TARGET_TMPDIR")).join(&name));
    let mut rustc = Command::new("rustc");
    rustc.arg(repository("tests/it/stress/solutions.rs")).args(["--edition", "2024", "-o"]).arg(&built);
    assert!(rustc.status().unwrap().success());
    std::fs::rename(built, &program).unwrap();
    program.to_str().unwrap().to_owned()
});

/// Hunts with time to spare, so that a slow machine finds the same. Returns the exit code and the report.
fn hunt(folder: &Folder, spec: &str, flags: &[&str], command: &[&str]) -> (i32, Value) {
    let mut arguments = vec!["stress", spec, "--json", "--seed", "1"];
    for default in [["--time", "120"], ["--timeout", "60"]] {
        arguments.extend(default.into_iter().filter(|_| !flags.contains(&default[0])));
    }
    let ran = folder.run(&[&arguments, flags, &["--"], command].concat());
    (ran.code, serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran}")))
}

fn cells(input: &Value) -> usize {
    input.as_str().unwrap().lines().skip(1).map(|row| row.replace(' ', "").len()).sum()
}

#[test]
fn planted_faults_are_found_and_shrunk() {
    for (puzzle, fault, most_cells) in [
        ("baby-shark", "ties-in-search-order", 16),
        ("baby-shark", "eats-its-equal", 4),
        ("snaky-walk", "visited-forgets-axis", 8),
        ("snaky-walk", "one-first-direction", 2),
        ("zmija", "climbs-past-the-last-apple", 4),
    ] {
        let (code, report) = hunt(&Folder::new(), puzzle, &[], &[&SOLUTIONS, puzzle, fault]);
        assert_eq!((code, &report["verdict"]), (1, &"wrong-answer".into()), "{fault}");
        assert!(cells(&report["input"]) <= most_cells, "{fault}: {report}");
        let input = report["input"].as_str().unwrap();
        gridspec(&["validate", puzzle], input).answer();
        assert_eq!(gridspec(&["run", puzzle, "--engine", "reference"], input).answer(), report["expected"]);
        assert_ne!(report["output"], report["expected"]);
    }
}

#[test]
fn right_programs_are_not_accused() {
    for puzzle in ["baby-shark", "snaky-walk", "zmija"] {
        let (code, report) = hunt(&Folder::new(), puzzle, &["--time", "1"], &[&SOLUTIONS, puzzle]);
        assert_eq!((code, &report["verdict"]), (0, &"no-difference".into()), "{report}");
        assert!(report["compared"].as_u64().unwrap() > 0);
    }
}

#[test]
fn the_report_holds_the_seed_the_input_both_answers_and_the_solution() {
    let command = ["stress", "snaky-walk", "--seed", "5", "--time", "120", "--", &SOLUTIONS];
    let ran = Folder::new().run(&[&command[..], &["snaky-walk", "one-first-direction"]].concat());
    assert_eq!((ran.code, ran.stderr.as_str()), (1, "seed 5\n"));
    let (headline, rest) = ran.stdout.split_once("\n\n").unwrap();
    assert!(headline.contains("gives a wrong answer"), "{headline}");
    let report = rest.replace("GS", "SG");
    assert!(report.starts_with("Input:\n1 2\nSG\n\nRight answer:\n1\n\nYour answer:\n-1\n"), "{rest}");
    assert!(report.contains("\nThe right solution:\n") && report.contains("step("), "{rest}");
}

#[test]
fn saving_never_overwrites_and_gives_a_case_for_test() {
    let folder = Folder::new().with("found/stress-1.in", "mine").with("found/stress-2.out", "also mine");
    let command = [&SOLUTIONS, "zmija", "climbs-past-the-last-apple"];
    let (_, report) = hunt(&folder, "zmija", &["--save", "found"], &command);
    assert_eq!([folder.read("found/stress-1.in"), folder.read("found/stress-2.out")], ["mine", "also mine"]);
    assert_eq!([folder.read("found/stress-3.in"), folder.read("found/stress-3.out")], ["2 2\n..\nZ.\n", "0\n"]);
    assert_eq!(report["input"], folder.read("found/stress-3.in"));

    hunt(&folder, "zmija", &["--save", "new/deeper"], &command);
    assert!(folder.run(&["test", "zmija", "new"]).answer().contains("stress-1"));
    let refusal = folder.run(&["stress", "zmija", "--save", "found/stress-1.in", "--", &SOLUTIONS]).failure(2);
    assert!(refusal.contains("is not a folder"), "{refusal}");
}

#[test]
fn a_fault_of_the_spec_is_not_the_programs() {
    let spec = "puzzle \"Share\"\ninput { read N in 0..=9 }\nanswer 9 / N\n";
    let folder = Folder::new().with("share.puzzle", spec);
    let program = [env!("CARGO_BIN_EXE_gridspec"), "run", "share.puzzle"];
    let (code, report) = hunt(&folder, "share.puzzle", &[], &program);
    assert_eq!((code, &report["verdict"], &report["input"]), (3, &"spec-error".into(), &"0\n".into()));
}

#[test]
fn an_input_that_the_spec_cannot_answer_is_skipped() {
    let spec = "puzzle \"Endless\"\ninput { read N in 1..=2 }\nstate { n = 0 }\nmove up { n += 1 }
        answer min cost until n * n == 7 + 2 * N\n";
    let folder = Folder::new().with("endless.puzzle", spec).with("3.puzzle", "puzzle \"3\"\nanswer 3\n");
    let program = [env!("CARGO_BIN_EXE_gridspec"), "run", "3.puzzle"];
    let (code, report) = hunt(&folder, "endless.puzzle", &["--time", "1", "--set", "N=1"], &program);
    assert_eq!((code, &report["compared"]), (0, &1.into()));
    let arguments = ["stress", "endless.puzzle", "--time", "1", "--set", "N=2", "--"];
    let complaint = folder.run(&[&arguments[..], &program].concat()).failure(5);
    assert!(complaint.contains("the spec reached a limit on every input"), "{complaint}");
}

#[test]
fn a_program_that_cannot_start_is_bad_usage() {
    let folder = Folder::new().with("a.out", "");
    let complaint = |command| folder.run(&["stress", "zmija", "--", command]).failure(2);
    assert!(complaint("a.out").contains("write ./a.out"));
    assert!(complaint("python3 solution.py").contains("leave out the quotes"));
    assert!(folder.run(&["stress", "zmija"]).failure(2).contains("COMMAND"));
}
