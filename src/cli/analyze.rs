//! `gridspec analyze`

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gridspec::tooling::{self, Count, Known, Level};
use serde_json::{Map, Value, json};

use crate::exit::{Exit, Outcome};
use crate::limits::Solving;
use crate::output::{self, counted, grouped};
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, STANDARD_INPUT, Source};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// The most moves that the words list.
const MOVES_SHOWN: usize = 24;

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
        let (spec, wanted) = ((&puzzle.spec, puzzle.source.text.as_str()), self.case.map(|case| case.get() - 1));
        let cases = tooling::analyze(spec, &input.text, &options, wanted, &mut warnings, &mut deliver);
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
    let list = |moves: &Vec<String>| if moves.is_empty() { "none".to_owned() } else { shortened(moves, ", ") };
    let dead_ends = level.dead_ends.as_ref().map(|dead| match &dead.nearest {
        None => "none".to_owned(),
        Some((cost, moves)) => {
            let share =
                format!("{} ({:.1}%)", grouped(dead.count as u64), 100.0 * dead.count as f64 / level.states_met as f64);
            match moves.is_empty() {
                true => format!("{share}; a start is one"),
                false => format!("{share}; the nearest is at cost {cost}: {}", shortened(moves, " ")),
            }
        }
    });
    let rows: [(String, Result<String, &String>); 6] = [
        (
            format!("best {}", level.score),
            level.best.as_ref().map(|best| best.map_or("no solution".to_owned(), |own| own.to_string())),
        ),
        (
            "best solutions".to_owned(),
            level.best_solutions.as_ref().map(|count| match count {
                Count::Exactly(count) => grouped(*count),
                Count::Vast => "more than 10^19".to_owned(),
                Count::Infinite => "infinitely many, since some moves cost nothing".to_owned(),
            }),
        ),
        ("states".to_owned(), level.states.as_ref().map(|states| grouped(*states as u64))),
        ("dead ends".to_owned(), dead_ends),
        ("moves never legal".to_owned(), level.unused_moves.as_ref().map(list)),
        ("moves always needed".to_owned(), level.needed_moves.as_ref().map(list)),
    ];
    let mut text = format!("{:21}line {}\n", "search", level.line);
    for (title, value) in rows {
        let met = (title == "states" && level.states_met > 0)
            .then(|| format!(", but at least {}", grouped(level.states_met as u64)));
        text += &format!(
            "{title:21}{}\n",
            value.unwrap_or_else(|why| format!("unknown{}: {why}", met.unwrap_or_default()))
        );
    }
    text
}

fn shortened(moves: &[String], between: &str) -> String {
    match moves.len().saturating_sub(MOVES_SHOWN) {
        0 => moves.join(between),
        more => format!("{}{between}and {} more", moves[..MOVES_SHOWN].join(between), grouped(more as u64)),
    }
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
