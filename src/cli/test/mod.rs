//! `gridspec test`

mod cases;
mod compare;
mod diff;
mod folder;
mod suite;

use std::path::PathBuf;

use clap::Args;
use gridspec::Solution;
use serde_json::json;

use crate::batch::Attempt;
use crate::exit::{Exit, Outcome};
use crate::limits::Solving;
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;
use crate::{output, parallel};

use cases::TestCase;
pub(crate) use compare::Comparison;

/// Run a spec's examples, and the cases in a folder
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec test maze.puzzle
  gridspec test maze.puzzle data/")]
pub(crate) struct Test {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Searched for inputs with their answers: NAME.in with NAME.ans or NAME.out, and the layouts of other judges
    dir: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

enum Verdict {
    Passed,
    Differs {
        expected: String,
        output: String,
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
        let (mut passed, mut differing) = (0, 0);
        let attempt = |case: &TestCase| {
            let file = case.input(self.solving.max_memory);
            Attempt::new(file, |input| puzzle.spec.solve(&input.source.text, &self.solving.options(reporter)))
        };
        let outcome = parallel::in_order(
            &cases,
            attempt,
            |_, attempt| attempt.lacked_memory(),
            |case, attempt| {
                let verdict = judge(reporter, &puzzle, case, attempt).unwrap_or_else(Verdict::NoAnswer);
                print(reporter, &if reporter.is_json() { verdict.json(case) } else { verdict.text(case) })?;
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
}

fn judge(reporter: Reporter, puzzle: &Puzzle, case: &TestCase, attempt: Attempt<Solution>) -> Outcome<Verdict> {
    let (input, solution) = attempt.reported(reporter, puzzle)?;
    puzzle.warn(reporter, solution.warnings(), &input);
    let expected = case.expected(reporter)?;
    Ok(match case.comparison.accepts(&expected, solution.output()) {
        true => Verdict::Passed,
        false => Verdict::Differs { expected, output: solution.output().to_owned() },
    })
}

impl Verdict {
    fn text(&self, case: &TestCase) -> String {
        output::visible_text(&match self {
            Verdict::Passed => format!("ok    {}\n", case.name),
            Verdict::Differs { expected, output } => format!("FAIL  {}\n{}", case.name, diff::diff(expected, output)),
            Verdict::NoAnswer(_) => format!("FAIL  {}: no answer\n", case.name),
        })
    }

    fn json(&self, case: &TestCase) -> String {
        let mut object = json!({ "case": case.name, "passed": matches!(self, Verdict::Passed) });
        if let Verdict::Differs { expected, output } = self {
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
