//! `gridspec stress`

mod hunt;
mod inputs;
mod save;
mod tester;
mod verdict;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gridspec::tooling::{Comparison, TestCase};

use crate::exit::Outcome;
use crate::generate::{Drawing, Settings};
use crate::judge::Comparing;
use crate::process::{self, Kind, Program};
use crate::report::Reporter;
use crate::source::{Puzzle, Source};
use crate::{limits, output};

use hunt::{Clock, Hunt};
use inputs::Inputs;
use tester::{Failure, Fault, Tester};
pub(crate) use verdict::input_section;

/// How long `suite --against` hunts for each program.
const TIME_AGAINST: Duration = Duration::from_secs(10);

/// Hunt for an input on which your program disagrees with the spec, and shrink it
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec stress baby-shark -- ./a.out
  gridspec stress maze.puzzle --time 60 --save failures -- python3 solution.py
  gridspec stress maze.puzzle --gen 'python3 gen.py {seed}' -- ./a.out")]
pub(crate) struct Stress {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Your program and its arguments. It reads standard input and writes standard output
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    drawing: Drawing,
    /// Hunt for this long
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, default_value = "10")]
    time: Duration,
    /// The time for one input: past it your program has hung, or if the spec is that slow, the input is skipped
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, default_value = "2")]
    timeout: Duration,
    /// Write the input and its right answer here, as NAME.in and NAME.out; nothing is overwritten
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Take the inputs from your own generator. {seed} in it stands for a new number each time
    #[arg(long = "gen", value_name = "COMMAND", value_parser = process::words, conflicts_with_all = ["set", "max"])]
    generator: Option<Program>,
    #[command(flatten)]
    comparing: Comparing,
}

impl Stress {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        self.save.as_deref().map_or(Ok(()), |dir| save::check(reporter, dir))?;
        let clock = Clock::new(self.time);
        let generator =
            self.drawing.settings.generator(reporter, &puzzle, &clock.watched(limits::default_options()))?;
        process::prepare(reporter)?;
        let seed = self.drawing.seed();
        if !reporter.is_json() {
            output::tell(&format!("seed {seed}\n"));
        }
        let program = Program::new(self.command.clone());
        let is_small = self.generator.is_none() && !self.drawing.max;
        let mut tester = Tester::new(reporter, &puzzle, program, self.timeout, is_small);
        tester.comparison = self.comparing.or(Comparison::Lines);
        let inputs = Inputs::new(&generator, self.generator.as_ref(), self.drawing.max, seed);
        let mut hunt = Hunt::new(tester, inputs, clock);
        let outcome = hunt.run().and_then(|finding| {
            let Some(finding) = finding else { return verdict::nothing_found(&hunt) };
            let printed = verdict::found(&hunt, &finding);
            self.save.as_deref().map_or(Ok(()), |dir| save::save(reporter, dir, &finding.failure))?;
            printed
        });
        process::end_if_interrupted().and(outcome)
    }
}

/// An input on which a program fails.
pub(crate) struct Defeat {
    pub(crate) input: String,
    pub(crate) answer: String,
    /// What the program does, as in "gives a wrong answer".
    pub(crate) how: String,
}

/// Tries a program on some cases, and then hunts. Outputs are compared as Kattis does. What is found is shrunk, unless the
/// program is only too slow on it: the least such input would be a poor test.
pub(crate) fn defeat(
    reporter: Reporter,
    puzzle: &Puzzle,
    settings: &Settings,
    program: &Program,
    cases: &[TestCase],
    (seed, timeout): (u64, Duration),
) -> Outcome<Option<Defeat>> {
    let mut tester = Tester::new(reporter, puzzle, program.clone(), timeout, true);
    tester.comparison = Comparison::TOKENS;
    let mut known = None;
    for case in cases {
        if let Some(fault) = tester.compare(&case.input, case.answer.clone(), timeout)? {
            known = Some(Failure { input: case.input.clone(), fault });
            break;
        }
    }
    let clock = Clock::new(TIME_AGAINST);
    let generator = settings.generator(reporter, puzzle, &clock.watched(limits::default_options()))?;
    let mut hunt = Hunt::new(tester, Inputs::new(&generator, None, false, seed), clock);
    let failure = match known {
        Some(known) if known.fault.kind() == Some(Kind::Hang) => Some(known),
        Some(known) => hunt.shrink(known)?.map(|finding| finding.failure),
        None => hunt.run()?.map(|finding| finding.failure),
    };
    let Some(Failure { input, fault }) = failure else { return Ok(None) };
    match fault {
        Fault::Program { expected, run, .. } => {
            Ok(Some(Defeat { input, answer: expected, how: process::ending(run.ending, timeout) }))
        }
        Fault::Spec(error) => Err(puzzle.fail(reporter, &error, &Source::generated(&input))),
    }
}
