//! `gridspec play`, through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, setsid};

use super::{BABY_SHARK, SNAKY_WALK, SOKOBAN, example, walker};
use crate::support::{Folder, pseudo_terminal};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const END_OF_FRAME: &str = "\x1b[J";
/// Shows the cursor, wraps lines and leaves the alternate screen.
const RESTORE: &str = "\x1b[?25h\x1b[?7h\x1b[?1049l";

struct Session {
    child: Child,
    keyboard: File,
    terminal: File,
    modes_before: Vec<u8>,
    output: Receiver<u8>,
    /// The last frame drawn.
    screen: String,
}

impl Session {
    fn start(folder: &Folder, arguments: &[&str]) -> Session {
        let (master, terminal) = pseudo_terminal();
        stty(&terminal, &["rows", "30", "cols", "200"]);
        let modes_before = stty(&terminal, &["-g"]);

        let mut command = folder.command(&[&["play"], arguments].concat());
        let stream = || terminal.try_clone().unwrap();
        command.env("NO_COLOR", "1").stdin(stream()).stdout(stream()).stderr(stream());
        // SAFETY: `setsid` is one system call. It keeps the game off the terminal that runs the tests.
        let child = unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) }.spawn().unwrap();
        let ((sender, output), display) = (channel(), std::io::BufReader::new(master.try_clone().unwrap()));
        std::thread::spawn(move || display.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        let mut session = Session { child, keyboard: master, terminal, modes_before, output, screen: String::new() };
        session.screen = session.read_until(END_OF_FRAME);
        session
    }

    fn read_until(&mut self, end: &str) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(end.as_bytes()) {
            let byte = self.output.recv_timeout(Duration::from_secs(60));
            bytes.push(byte.unwrap_or_else(|_| panic!("no {end:?} after {}", String::from_utf8_lossy(&bytes))));
        }
        String::from_utf8(bytes).unwrap()
    }

    fn press(&mut self, keys: &[&str]) -> &mut Session {
        for key in keys {
            self.keyboard.write_all(key.as_bytes()).unwrap();
            self.screen = self.read_until(END_OF_FRAME);
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Session {
        assert!(self.screen.contains(text), "no {text:?} in\n{}", self.screen.replace("\x1b[K", ""));
        self
    }

    /// Waits for the end, and checks that the terminal is as it was.
    fn ended(&mut self) -> ExitStatus {
        self.read_until(RESTORE);
        let status = self.child.wait().unwrap();
        assert_eq!(stty(&self.terminal, &["-g"]), self.modes_before);
        status
    }

    /// Quits with `key`, and gives the line that is left on the screen.
    fn quit(&mut self, key: &str) -> String {
        self.keyboard.write_all(key.as_bytes()).unwrap();
        assert!(self.ended().success());
        self.read_until("\n").trim().to_owned()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn stty(terminal: &File, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new("stty").args(arguments).stdin(terminal.try_clone().unwrap()).output().unwrap();
    assert!(output.status.success());
    output.stdout
}

fn shipped(name: &str, input: &str) -> Session {
    Session::start(&Folder::new().with("input", input), &[name, "input"])
}

#[test]
fn arrows_undo_restart_and_hints() {
    let mut game = shipped("snaky-walk", SNAKY_WALK);
    game.shows("Snaky Walk: 0 moves, cost 0, best 4").shows("@ . G").shows("last = horizontal or vertical");
    game.press(&[RIGHT]).shows(". @ G").press(&[RIGHT]).shows("line 22: `require` fails; `d.axis` is horizontal");
    game.shows("1 move, cost 1").press(&["u", "u"]).shows("0 moves").shows("@ . G");
    game.press(&[DOWN, RIGHT, UP, LEFT, DOWN, "h"]).shows("Hint: step(right)").press(&["r"]).shows("0 moves");
    game.press(&["h"]).shows("Hint: step(down)").press(&["\r", RIGHT, UP, RIGHT]).shows("Solved, at the best cost");
    assert_eq!(game.quit("q"), "solved after 4 moves, cost 4, best 4");
}

#[test]
fn a_dead_end_is_told_by_the_hint() {
    let mut game = Session::start(&example("sokoban", SOKOBAN), &["spec.puzzle", "input"]);
    game.press(&[RIGHT, RIGHT]).shows("#     @ * #").press(&[DOWN, LEFT, "h"]).shows("cannot be reached");
    assert!(game.quit("\x03").starts_with("stopped after 4 moves"));
}

#[test]
fn a_script_is_played_leg_by_leg() {
    let mut game = shipped("baby-shark", BABY_SHARK);
    game.shows("3 1◄.").press(&[LEFT]).shows("wins the tie").press(&["u", UP]).shows("eaten = 1");
    game.press(&["h", "\r"].repeat(6)).shows("Solved, at the best cost");
    assert_eq!(game.quit("q"), "solved after 7 moves, cost 7, best 7");
}

#[test]
fn other_moves_come_from_a_list() {
    let rest = "state { n = 1 }\nmove add(k in 1..=3) { n += k }\nanswer min cost until n >= 7";
    let mut game = Session::start(&walker(rest, ".\n"), &["spec.puzzle", "input"]);
    game.shows("▸1 add(1)").press(&[DOWN]).shows("▸2 add(2)").press(&["\r"]).shows("n = 3");
    game.press(&["1", "3"]).shows("Solved at cost 3. The best is 2.");
}

#[test]
fn any_case_and_any_start_can_be_chosen() {
    let rest = "state { here in cells('S') }\nmove step(d in orthogonal) { go d }\nanswer count(reachable here)";
    let folder = walker(rest, "S\n\nS.S\n");
    let mut game = Session::start(&folder, &["spec.puzzle", "input", "--case", "2"]);
    game.shows("answer 3").shows("@ . S").press(&["s"]).shows("S . @").shows("start 2 of 2");
}

#[test]
fn a_puzzle_too_hard_to_solve_can_be_played() {
    let rest = "state { n = 0 }\nmove more { n += 1 }\nanswer min cost until n < 0";
    let mut game = Session::start(&walker(rest, ".\n"), &["spec.puzzle", "input", "--timeout", "0.05"]);
    game.shows("best unknown").press(&["\r"]).shows("n = 1").press(&["h"]).shows("time limit");
}

#[test]
fn a_signal_restores_the_terminal() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut game = shipped("snaky-walk", SNAKY_WALK);
        assert_ne!(stty(&game.terminal, &["-g"]), game.modes_before);
        kill_process(Pid::from_child(&game.child), signal).unwrap();
        assert_eq!(game.ended().signal(), Some(signal.as_raw()));
    }
}

#[test]
fn without_a_terminal_it_points_to_replay() {
    let complaint = Folder::new().with("input", SNAKY_WALK).run(&["play", "snaky-walk", "input"]).failure(2);
    assert!(complaint.contains("needs a terminal") && complaint.contains("replay"), "{complaint}");
}
