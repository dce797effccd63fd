//! Programs and generators that misbehave, written for `sh`.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{SOLUTIONS, hunt};
use crate::support::Folder;

const COUNT: &str = "puzzle \"Count\"\ninput { read N in 1..=50 }\nanswer N\n";

fn hunt_script(flags: &[&str], script: &str) -> (Folder, i32, serde_json::Value) {
    let folder = Folder::new().with("count.puzzle", COUNT);
    let (code, report) = hunt(&folder, "count.puzzle", flags, &["sh", "-c", script]);
    (folder, code, report)
}

/// Whether any process whose number is in the file `pids` is still running.
fn any_alive(folder: &Folder) -> bool {
    let pids = folder.read("pids");
    assert!(!pids.is_empty());
    let is_alive = |pid| {
        let mut probe = Command::new("sh");
        probe.args(["-c", "kill -0 $0", pid]).stderr(Stdio::null()).status().unwrap().success()
    };
    pids.split_whitespace().any(is_alive)
}

#[test]
fn a_crash_is_shrunk_and_its_last_words_are_kept() {
    let (_, code, report) = hunt_script(&[], "read n; echo $n; [ $n -lt 7 ] || { echo oops >&2; exit 3; }");
    assert_eq!((code, &report["verdict"]), (1, &"crash".into()));
    assert_eq!((&report["input"], &report["errors"]), (&"7\n".into(), &"oops\n".into()));
}

#[test]
fn a_hang_is_ended_with_all_that_it_started() {
    let script = "sleep 600 & echo $$ $! >> pids; wait";
    let (folder, code, report) = hunt_script(&["--timeout", "0.5", "--set", "N=1"], script);
    assert_eq!((code, &report["verdict"]), (1, &"hang".into()));
    assert!(!any_alive(&folder));
}

#[cfg(target_os = "linux")]
#[test]
fn a_daemon_neither_delays_the_answer_nor_survives() {
    let script = "setsid sh -c 'echo $$ >> pids; exec sleep 600' & while [ ! -s pids ]; do sleep 0.01; done; cat";
    let (folder, code, _) = hunt_script(&["--time", "0.5", "--set", "N=1"], script);
    assert_eq!(code, 0);
    assert!(!any_alive(&folder));
}

#[test]
fn endless_output_is_cut_off() {
    let (_, code, report) = hunt_script(&["--set", "N=1"], "yes");
    assert_eq!((code, &report["verdict"]), (1, &"too-much-output".into()));
}

#[test]
fn an_interruption_ends_the_program_too() {
    for (name, signal) in [("INT", 2), ("TERM", 15)] {
        let folder = Folder::new();
        let script = "sleep 600 & echo $$ $! > ready; mv ready pids; wait";
        let mut command = folder.command(&["stress", "zmija", "--timeout", "600", "--", "sh", "-c", script]);
        let mut stress = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path().join("pids").exists() {
            assert_eq!(stress.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", "kill -s $0 $1", name, &stress.id().to_string()]).status().unwrap();
        assert_eq!(stress.wait().unwrap().signal(), Some(signal));
        assert!(!any_alive(&folder));
    }
}

#[test]
fn arguments_reach_the_program_untouched_and_its_output_stays_text() {
    let folder = Folder::new().with("count.puzzle", COUNT);
    let ran = folder.run(&["stress", "count.puzzle", "--", "printf", "%s", "$(touch made) \x1b[2J"]);
    assert!(ran.stdout.contains("Your answer:\n$(touch made) ␛[2J\n"), "{ran}");
    assert!(!folder.path().join("made").exists());
}

#[test]
fn the_users_generator_gets_seeds_and_its_inputs_are_shrunk() {
    let grid = format!("30 40\n{}S.G{}\n", format!("{}\n", ".".repeat(40)).repeat(29), "#".repeat(37));
    let folder = Folder::new().with("wide grid.in", grid.replace("S.G", "SG."));
    let generator = "sh -c 'echo $0 $GRIDSPEC_SEED >> seeds; cat \"wide grid.in\"' {seed}";
    let (code, report) =
        hunt(&folder, "snaky-walk", &["--gen", generator], &[&SOLUTIONS, "snaky-walk", "one-first-direction"]);
    assert_eq!((code, &report["input"]), (1, &"1 2\nSG\n".into()));
    let seeds: Vec<u32> = folder.read("seeds").split_whitespace().map(|seed| seed.parse().unwrap()).collect();
    assert_eq!(seeds[0], seeds[1]);
}

#[test]
fn a_faulty_generator_is_blamed_and_the_program_is_not() {
    let folder = Folder::new().with("count.puzzle", COUNT);
    let stress = |generator| folder.run(&["stress", "count.puzzle", "--gen", generator, "--", "false"]);
    assert!(stress("echo 51").failure(4).contains("above 50"));
    assert!(stress("false").failure(2).contains("the generator crashes (exit code 1)"));
    assert!(stress("echo 1 | cat").failure(2).contains("no shell"));
}
