//! `gridspec test`

mod cargo_compete;
mod cases;
mod diff;
mod folder;
mod program;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use gridspec::Solution;
use gridspec::tooling::Judge;
use serde_json::json;

use crate::batch::Attempt;
use crate::exit::{Exit, Outcome};
use crate::judge::{Comparing, in_a_line};
use crate::limits::Solving;
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;
use crate::{output, parallel};

use cases::TestCase;

/// Run a spec, or your own program, on the spec's examples and the cases in a folder
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec test maze.puzzle
  gridspec test maze.puzzle data/
  gridspec test maze.puzzle data/ --timeout 2 -- ./a.out")]
pub(crate) struct Test {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Searched for inputs with their answers: NAME.in with NAME.ans or NAME.out, and the layouts of other judges
    dir: Option<PathBuf>,
    /// A program to run in place of the spec. --timeout is then its time for one case, 5 seconds by default
    #[arg(last = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    solving: Solving,
}

enum Verdict {
    Passed,
    Differs {
        expected: String,
        output: String,
        /// What a diff does not show: why the spec's `judge` refuses one of them, or a hint.
        reason: Option<String>,
    },
    /// The reason has been reported.
    NoAnswer(Exit),
}

impl Test {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let mut cases = cases::examples(&puzzle);
        if let Some(dir) = &self.dir {
            let found = folder::find(reporter, dir)?;
            if found.is_empty() {
                return Err(no_cases(reporter, format!("there is no test case in {}", dir.display())));
            }
            cases.extend(found);
        }
        if cases.is_empty() {
            return Err(no_cases(reporter, format!("{} has no `example`, and no DIR is given", puzzle.source.name)));
        }
        if !self.command.is_empty() {
            return program::test(reporter, &puzzle, self, &cases);
        }
        let (judge, mut passed, mut differing) = (Judge::new(&puzzle.spec), 0, 0);
        let attempt = |case: &TestCase| {
            let file = case.input(self.solving.max_memory);
            Attempt::new(file, |input| puzzle.spec.solve(&input.source.text, &self.solving.options(reporter)))
        };
        let outcome = parallel::in_order(
            &cases,
            attempt,
            |_, attempt| attempt.lacked_memory(),
            |case, attempt| {
                let verdict =
                    self.verdict(reporter, (&puzzle, &judge), case, attempt).unwrap_or_else(Verdict::NoAnswer);
                print(
                    reporter,
                    &if reporter.is_json() { verdict.json(case) } else { verdict.text(case, judge.has_item()) },
                )?;
                match verdict {
                    Verdict::Passed => passed += 1,
                    Verdict::Differs { .. } => differing += 1,
                    Verdict::NoAnswer(exit) => return Err(exit),
                }
                Ok(())
            },
        );
        if !reporter.is_json() {
            print(reporter, &format!("{passed} passed, {} failed\n", cases.len() - passed))?;
        }
        if differing > 0 { Err(Exit::Difference) } else { outcome }
    }

    fn verdict(
        &self,
        reporter: Reporter,
        (puzzle, judge): (&Puzzle, &Judge),
        case: &TestCase,
        attempt: Attempt<Solution>,
    ) -> Outcome<Verdict> {
        let (input, solution) = attempt.reported(reporter, puzzle)?;
        puzzle.warn(reporter, solution.warnings(), &input);
        let (expected, output) = (case.expected(reporter)?, solution.output().to_owned());
        for (whose, text) in [("the spec's answer", &output), ("the expected text", &expected)] {
            let judged = judge.run(&input.text, text, &self.solving.options(reporter));
            if let Some(rejection) = judged.map_err(|error| puzzle.fail(reporter, &error, &input))? {
                let reason = Some(format!("the judge refuses {whose}: {}", in_a_line(&rejection)));
                return Ok(Verdict::Differs { expected: expected.clone(), output: output.clone(), reason });
            }
        }
        let comparison = self.comparing.or(case.comparison);
        Ok(match judge.has_item() || comparison.accepts(&expected, &output) {
            true => Verdict::Passed,
            false => Verdict::Differs { reason: comparison.hint(&expected, &output), expected, output },
        })
    }
}

impl Verdict {
    fn text(&self, case: &TestCase, is_judged: bool) -> String {
        output::visible_text(&match self {
            Verdict::Passed => format!("ok    {}\n", case.name),
            Verdict::Differs { expected, output, reason } => {
                let diff = if is_judged { String::new() } else { diff::diff(expected, output) };
                let reason = reason.as_ref().map(|reason| format!("      {reason}\n"));
                format!("FAIL  {}\n{diff}{}", case.name, reason.unwrap_or_default())
            }
            Verdict::NoAnswer(_) => format!("FAIL  {}: no answer\n", case.name),
        })
    }

    fn json(&self, case: &TestCase) -> String {
        let mut object = json!({ "case": case.name, "passed": matches!(self, Verdict::Passed) });
        if let Verdict::Differs { expected, output, reason } = self {
            reason.iter().for_each(|reason| object["reason"] = json!(reason));
            (object["expected"], object["output"]) = (json!(expected), json!(output));
        }
        format!("{object}\n")
    }
}

/// The exit code is the verdict, so the tests go on when nobody reads the list.
pub(crate) fn print(reporter: Reporter, text: &str) -> Outcome {
    output::print(reporter, text).or_else(|exit| if exit == Exit::Done { Ok(()) } else { Err(exit) })
}

fn no_cases(reporter: Reporter, message: String) -> Exit {
    let help = "a case is an `example` in the spec, or a file NAME.in with its answer in NAME.out or NAME.ans";
    reporter.fail(&Problem { exit: Exit::Difference, ..Problem::error("no-test-cases", message).with_help(help) })
}
