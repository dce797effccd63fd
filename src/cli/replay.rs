//! `gridspec replay`

use std::path::{Path, PathBuf};

use clap::Args;
use gridspec::tooling::{self, Verdict};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::limits::Solving;
use crate::output;
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, STANDARD_INPUT, Source};

/// Check a list of moves: each is legal, they meet the goal, and their cost is the best
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec replay zmija input.txt moves.txt
  ./my-solver < input.txt | gridspec replay maze.puzzle input.txt -")]
pub(crate) struct Replay {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// The input file
    input: PathBuf,
    /// Moves as `run --moves` prints them or as letters (UDLR), with or without the answer; - is standard input
    moves: PathBuf,
    #[command(flatten)]
    solving: Solving,
}

impl Replay {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        if [&self.input, &self.moves].iter().all(|path| *path == Path::new(STANDARD_INPUT)) {
            return Err(
                reporter.fail(&Problem::error("usage", "standard input can be the input or the moves, not both"))
            );
        }
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let (input, moves) = (Source::input(reporter, &self.input)?, Source::input(reporter, &self.moves)?);
        let mut warnings = Vec::new();
        let verdicts =
            tooling::replay(&puzzle.spec, &input.text, &moves.text, &self.solving.options(reporter), &mut warnings);
        puzzle.warn(reporter, &warnings, &input);
        let verdicts = verdicts.map_err(|error| puzzle.fail(reporter, &error, &input))?;

        for (place, verdict) in verdicts.iter().enumerate() {
            let case = if verdicts.len() > 1 { format!("case {}: ", place + 1) } else { String::new() };
            let line = if reporter.is_json() { json(verdict) } else { case + &summary(verdict) };
            output::print(reporter, &(line + "\n"))?;
            if let Some(fault) = &verdict.fault {
                reporter.diagnostic(fault, Some(&puzzle.source), Some(&moves));
            }
        }
        if verdicts.iter().any(|verdict| verdict.fault.is_some()) { Err(Exit::Difference) } else { Ok(()) }
    }
}

fn summary(verdict: &Verdict) -> String {
    let moves =
        format!("{} legal move{}", output::grouped(verdict.moves as u64), if verdict.moves == 1 { "" } else { "s" });
    match (verdict.cost, verdict.best) {
        (Some(cost), Some(best)) => format!("{moves}, goal met, {} {cost}, best {best}", verdict.score),
        (Some(cost), None) => format!("{moves}, goal met, {} {cost}", verdict.score),
        (None, None) if verdict.fault.is_none() => "no moves, and the answer has none".to_owned(),
        (None, Some(best)) => format!("{moves}, not a solution, best {best}"),
        (None, None) => format!("{moves}, not a solution"),
    }
}

fn json(verdict: &Verdict) -> String {
    let Verdict { moves, cost, best, fault, .. } = verdict;
    json!({ "passed": fault.is_none(), "moves": moves, "cost": cost, "best": best }).to_string()
}
