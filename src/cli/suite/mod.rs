//! `gridspec suite`

mod folder;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use gridspec::tooling::{Judge, Scale, TestCase, seed_at};

use crate::exit::{Exit, Outcome};
use crate::generate::{self, Settings};
use crate::process::{self, Program};
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, Source};
use crate::stress::{self, Defeat};
use crate::{limits, output, parallel, progress, test};

use folder::Folder;

/// The work is counted, and takes well under this. The clock only ends a run on a spec whose work is counted badly.
const MOST_TIME: Duration = Duration::from_secs(90);

/// Write a test set with answers, in the Kattis layout
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec suite maze.puzzle data
  gridspec suite maze.puzzle data --against ./greedy --against 'python3 slow.py'
  gridspec suite maze.puzzle small --set N=1..=10")]
pub(crate) struct Suite {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// It gets sample/NAME.in and secret/NAME.in, each with NAME.ans; nothing is overwritten
    dir: PathBuf,
    /// Another number gives other random cases
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    settings: Settings,
    /// Add an input that defeats this program, if one is found
    #[arg(long, value_name = "COMMAND", value_parser = process::words)]
    against: Vec<Program>,
    /// The time after which such a program has hung [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds)]
    timeout: Option<Duration>,
}

impl Suite {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let mut folder = Folder::open(reporter, &self.dir)?;
        let cases = self.cases(reporter, &puzzle)?;
        let names = cases.iter().map(|case| folder.add(case)).collect::<Outcome<Vec<String>>>()?;
        if !self.against.is_empty() {
            process::prepare(reporter)?;
        }
        for program in &self.against {
            let timeout = self.timeout.unwrap_or(limits::PROGRAM_TIME);
            let defeat = stress::defeat(reporter, &puzzle, &self.settings, program, &cases, (self.seed, timeout));
            process::end_if_interrupted()?;
            let (by, how) = match defeat? {
                None => (None, String::new()),
                Some(Defeat { input, how, .. })
                    if let Some(place) = cases.iter().position(|own| own.input == input) =>
                {
                    (Some(names[place].clone()), how)
                }
                Some(Defeat { input, answer, how }) => {
                    let case =
                        TestCase { name: format!("against-{}", program.short_name()), is_sample: false, input, answer };
                    (Some(folder.add(&case)?), how)
                }
            };
            let text = match (&by, program.command()) {
                (_, command) if reporter.is_json() => {
                    serde_json::json!({ "against": command, "defeated_by": by }).to_string()
                }
                (Some(by), command) => output::visible_text(&format!("`{command}` {how} on {by}.")),
                (None, command) => output::visible_text(&format!("Found no input that defeats `{command}`.")),
            };
            test::print(reporter, &format!("{text}\n"))?;
        }
        folder.finish()
    }

    /// Each input once. Nothing is written until the spec has answered them all.
    fn cases(&self, reporter: Reporter, puzzle: &Puzzle) -> Outcome<Vec<TestCase>> {
        let started = Instant::now();
        let options = limits::default_options().watch(move |_| started.elapsed() < MOST_TIME);
        let (generator, judge) = (self.settings.generator(reporter, puzzle, &options)?, Judge::new(&puzzle.spec));
        // If no input can be made at all, this says why.
        generator.input(self.seed, Scale::UpTo(6)).map_err(|error| generate::fail(reporter, puzzle, &error))?;
        // The long searches come last in the set, and must start first.
        let parts = Vec::from_iter(generator.parts().into_iter().enumerate().rev());
        let (mut made, mut failure) = (Vec::new(), None);
        let make = |(place, part): &(usize, _)| {
            let cases = generator.cases(*part, seed_at(self.seed, *place as u64))?;
            for case in &cases {
                let checked = judge.check_own(&case.input, &case.answer, &limits::default_options());
                checked.map_err(|error| (error, case.input.clone()))?;
            }
            Ok(cases)
        };
        let shown = |part: &(usize, _)| {
            let made = make(part);
            if !reporter.is_json() {
                let (seconds, begun) = (started.elapsed().as_secs(), parts.len() - part.0);
                progress::show(|| format!("{seconds} s, part {begun} of {}", parts.len()));
            }
            made
        };
        parallel::in_order(
            &parts,
            shown,
            |_, _| false,
            |_, cases| {
                cases.map(|cases| made.push(cases)).unwrap_or_else(|error| failure = Some(error));
                Ok(())
            },
        )?;
        if let Some((error, text)) = failure {
            let exit = puzzle.fail(reporter, &error, &Source::generated(&text));
            if !reporter.is_json() {
                output::tell(&stress::input_section(&text));
            }
            return Err(exit);
        }
        if started.elapsed() >= MOST_TIME {
            let problem = Problem::error("time-limit", "the time ran out, so some kinds of case may be missing");
            reporter.warn(&problem.with_help("make the inputs smaller with `--set`"));
        }
        let mut cases = Vec::<TestCase>::new();
        for case in made.into_iter().rev().flatten() {
            if cases.iter().all(|own| own.input != case.input) {
                cases.push(case);
            }
        }
        if cases.is_empty() {
            let problem = Problem::error("nothing-found", "the spec reached a limit on every input");
            return Err(reporter
                .fail(&Problem { exit: Exit::Limit, ..problem.with_help("make the inputs smaller with `--set`") }));
        }
        Ok(cases)
    }
}
