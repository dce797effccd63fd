//! `gridspec analyze`

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gridspec::tooling::{self, Count, Known, Level};
use serde_json::{Map, Value, json};

use crate::exit::{Exit, Outcome};
use crate::limits::Solving;
use crate::output::{self, counted};
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, STANDARD_INPUT, Source};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Say what a level is like: its best solutions, its dead ends, and the moves that it needs
#[derive(Args)]
#[command(after_help = "Each step gives up after 10 seconds, unless --timeout is given.

Examples:
  gridspec analyze sokoban.puzzle level.txt
  gridspec analyze sokoban.puzzle collection.txt --case 3 --json")]
pub(crate) struct Analyze {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// The input file [default: standard input]
    #[arg(default_value = STANDARD_INPUT, hide_default_value = true)]
    input: PathBuf,
    /// Only this case of the input, counted from 1
    #[arg(long, value_name = "N")]
    case: Option<NonZero<usize>>,
    #[command(flatten)]
    solving: Solving,
}

impl Analyze {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let input = Source::input(reporter, &self.input)?;
        let options = self.solving.within(DEFAULT_TIMEOUT).options(reporter);
        let (mut warnings, mut outcome) = (Vec::new(), Ok(()));
        let mut deliver = |case: usize, cases: usize, level: Level| {
            let text = match reporter.is_json() {
                true => format!("{}\n", object(case + 1, &level)),
                false if cases == 1 => words(&level),
                false => format!("Case {}\n{}\n", case + 1, words(&level)),
            };
            let printed = output::print(reporter, &if reporter.is_json() { text } else { output::visible_text(&text) });
            outcome = outcome.and(printed).and(if level.is_cut_short { Err(Exit::Limit) } else { Ok(()) });
        };
        let wanted = self.case.map(|case| case.get() - 1);
        let cases = tooling::analyze(&puzzle.spec, &input.text, &options, wanted, &mut warnings, &mut deliver);
        puzzle.warn(reporter, &warnings, &input);
        let cases = cases.map_err(|error| puzzle.fail(reporter, &error, &input))?;
        if wanted.unwrap_or(0) >= cases {
            return Err(
                reporter.fail(&Problem::error("usage", format!("the input has {}", counted(cases as u64, "case"))))
            );
        }
        outcome
    }
}

fn words(level: &Level) -> String {
    tooling::findings(level).iter().map(|(title, finding)| format!("{title:21}{finding}\n")).collect()
}

/// What is unknown is `null`, with its reason under `unknown`.
fn object(case: usize, level: &Level) -> Value {
    fn field<T>(known: &Known<T>, value: impl FnOnce(&T) -> Value) -> Known<Value> {
        known.as_ref().map(value).map_err(String::clone)
    }
    let count = |count: &Count| match count {
        Count::Exactly(count) => json!(count),
        Count::Vast => json!("vast"),
        Count::Infinite => json!("infinity"),
    };
    let fields = [
        ("solvable", field(&level.best, |best| json!(best.is_some()))),
        ("best", field(&level.best, |best| json!(best))),
        ("best_solutions", field(&level.best_solutions, count)),
        ("states", field(&level.states, |states| json!(states))),
        ("dead_ends", field(&level.dead_ends, |dead| json!(dead.count))),
        ("dead_end_share", field(&level.dead_ends, |dead| json!(dead.count as f64 / level.states_met.max(1) as f64))),
        ("dead_end_moves", field(&level.dead_ends, |dead| json!(dead.nearest.as_ref().map(|(_, moves)| moves)))),
        ("unused_moves", field(&level.unused_moves, |moves| json!(moves))),
        ("needed_moves", field(&level.needed_moves, |moves| json!(moves))),
    ];
    let (mut object, mut unknown) =
        (json!({ "case": case, "line": level.line, "states_met": level.states_met }), Map::new());
    for (name, value) in fields {
        object[name] = value.map_err(|why| unknown.insert(name.to_owned(), json!(why))).unwrap_or_default();
    }
    object["unknown"] = unknown.into();
    object
}
