//! `gridspec gen`, and the flags that other commands share with it.

mod maximize;

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use gridspec::tooling::{Generator, Scale};
use gridspec::{Cause, Diagnostic, Options};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::limits;
use crate::output::{self, counted};
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;

/// The seeds that are tried for each input wanted, before the spec is taken to have no more.
const TRIES_PER_INPUT: u64 = 20;

/// Print a random valid input, or search for a hard one
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec gen baby-shark --seed 7
  gridspec gen snaky-walk --set H=3 --set W=10..=20
  gridspec gen zmija --max > largest.in
  gridspec gen snaky-walk --max --maximize answer --time 30 > longest.in
  gridspec gen sokoban.puzzle --from level.txt --maximize 'count best paths until boxes == cells(goal)'")]
pub(crate) struct Gen {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    #[command(flatten)]
    drawing: Drawing,
    /// Search for an input that makes this great: `answer`, `states`, or an int expression of the spec's language
    #[arg(long, value_name = "WHAT", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// Search for this long; Ctrl-C prints the best so far [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, requires = "maximize")]
    time: Option<Duration>,
    /// Start the search from this input, and keep its size
    #[arg(long, value_name = "FILE", requires = "maximize", conflicts_with = "max")]
    from: Option<PathBuf>,
    /// Print so many different inputs, with a blank line between them
    #[arg(long, value_name = "N", default_value = "1")]
    count: NonZero<usize>,
    /// Give up after this long, and exit with 5. With --maximize, pass over an input that takes longer to solve
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds)]
    timeout: Option<Duration>,
}

#[derive(Args)]
pub(crate) struct Drawing {
    /// Make the same random choices as the last time with this number
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    pub(crate) settings: Settings,
    /// Take the largest sizes that the spec allows
    #[arg(long)]
    pub(crate) max: bool,
}

#[derive(Args)]
pub(crate) struct Settings {
    /// Fix a value that the spec reads, as in H=5, or narrow it, as in H=2..=8
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

impl Gen {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let (puzzle, seed) = (Puzzle::load(reporter, &self.spec)?, self.drawing.seed());
        let inputs: Vec<(u64, String, Option<i64>)> = match &self.maximize {
            None => self.draw(reporter, &puzzle, seed)?.into_iter().map(|(seed, input)| (seed, input, None)).collect(),
            Some(what) => {
                let found = maximize::search(reporter, puzzle, self, what, seed)?;
                found.into_iter().map(|own| (seed, own.input, Some(own.score))).collect()
            }
        };
        if inputs.len() < self.count.get() {
            let message = format!("found only {}", counted(inputs.len() as u64, "different input"));
            reporter.warn(&Problem::error("too-few-inputs", message));
        }
        if self.drawing.seed.is_none() && !reporter.is_json() {
            output::tell(&format!("seed {seed}\n"));
        }
        for (place, (seed, input, score)) in inputs.iter().enumerate() {
            if reporter.is_json() {
                let mut object = json!({ "seed": seed, "input": input });
                score.iter().for_each(|score| object["score"] = json!(score));
                output::print(reporter, &format!("{object}\n"))?;
                continue;
            }
            output::print(reporter, &format!("{}{input}", if place > 0 { "\n" } else { "" }))?;
            if let Some((what, score)) = self.maximize.as_ref().zip(*score) {
                output::tell(&output::visible_text(&format!("{what}: {score}\n")));
            }
        }
        Ok(())
    }

    /// Different inputs, each with the seed that gives it alone.
    fn draw(&self, reporter: Reporter, puzzle: &Puzzle, first: u64) -> Outcome<Vec<(u64, String)>> {
        let (started, timeout, count) = (Instant::now(), self.timeout.unwrap_or(Duration::MAX), self.count.get());
        let options = limits::default_options().watch(move |_| started.elapsed() < timeout);
        let (generator, mut inputs) = (self.drawing.settings.generator(reporter, puzzle, &options)?, Vec::new());
        let mut known = std::collections::HashSet::new();
        for seed in (0..TRIES_PER_INPUT.saturating_mul(count as u64)).map(|tried| first.wrapping_add(tried)) {
            let input = if self.drawing.max { generator.input(seed, Scale::Largest) } else { generator.typical(seed) };
            if started.elapsed() >= timeout {
                let message = format!("no input within the time limit of {} s", timeout.as_secs_f64());
                let problem =
                    Problem::error("time-limit", message).with_help("fix a smaller size with `--set NAME=VALUE`");
                return Err(reporter.fail(&Problem { exit: Exit::Limit, ..problem }));
            }
            let input = input.map_err(|error| fail(reporter, puzzle, &error))?;
            inputs.extend(known.insert(input.clone()).then_some((seed, input)));
            if inputs.len() == count {
                break;
            }
        }
        Ok(inputs)
    }
}

impl Drawing {
    /// The seed given, or else a new one that is short enough to type.
    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000)
    }
}

impl Settings {
    pub(crate) fn generator<'a>(
        &self,
        reporter: Reporter,
        puzzle: &'a Puzzle,
        options: &Options,
    ) -> Outcome<Generator<'a>> {
        let mut generator = Generator::new(&puzzle.spec, options);
        for (name, value) in &self.set {
            let refuse = |why| reporter.fail(&Problem::error("usage", format!("cannot `--set {name}={value}`: {why}")));
            generator.set(name, value).map_err(refuse)?;
        }
        Ok(generator)
    }
}

/// Reports why no input was made. The only input to blame is what the command line has set.
pub(crate) fn fail(reporter: Reporter, puzzle: &Puzzle, error: &Diagnostic) -> Exit {
    reporter.diagnostic(error, Some(&puzzle.source), None);
    if error.cause() == Cause::Input { Exit::Usage } else { Exit::of(error) }
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("give a name and a value, such as H=5")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}
