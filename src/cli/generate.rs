//! `gridspec gen`, and the flags that `stress` shares with it.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use clap::Args;
use gridspec::tooling::{Generator, Scale};
use gridspec::{Cause, Diagnostic, Options};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;
use crate::{limits, output};

/// Print a random valid input
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec gen baby-shark --seed 7
  gridspec gen snaky-walk --set H=3 --set W=10..=20
  gridspec gen zmija --max > largest.in")]
pub(crate) struct Gen {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    #[command(flatten)]
    drawing: Drawing,
}

#[derive(Args)]
pub(crate) struct Drawing {
    /// Make the same random choices as the last time with this number
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Fix a value that the spec reads, as in H=5, or narrow it, as in H=2..=8
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Take the largest sizes that the spec allows
    #[arg(long)]
    pub(crate) max: bool,
}

impl Gen {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let generator = self.drawing.generator(reporter, &puzzle, &limits::default_options())?;
        let seed = self.drawing.seed();
        let input = if self.drawing.max { generator.input(seed, Scale::Largest) } else { generator.typical(seed) };
        let input = input.map_err(|error| fail(reporter, &puzzle, &error))?;
        if reporter.is_json() {
            return output::print(reporter, &format!("{}\n", json!({ "seed": seed, "input": input })));
        }
        if self.drawing.seed.is_none() {
            output::tell(&format!("seed {seed}\n"));
        }
        output::print(reporter, &input)
    }
}

impl Drawing {
    /// The seed given, or else a new one that is short enough to type.
    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000)
    }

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
