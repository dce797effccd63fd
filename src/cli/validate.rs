//! `gridspec validate`

use std::path::PathBuf;

use clap::Args;
use gridspec::{Spec, tooling};

use crate::batch;
use crate::exit::{Exit, Outcome};
use crate::generate::Settings;
use crate::limits::Solving;
use crate::report::Reporter;
use crate::source::{self, Loaded, Puzzle};

/// Check strictly that an input is legal: its format, its ranges and every `expect`
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec validate maze.puzzle data/secret/*.in
  gridspec validate maze.puzzle --set N=1..=10 data/secret/small/*.in
  gridspec validate maze.puzzle --exact --kattis < input.txt")]
pub(crate) struct Validate {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Input files [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Exit with 42 for a legal input and 43 for another, as a Kattis input validator does
    #[arg(long)]
    kattis: bool,
    /// Also refuse leading zeros, plus signs, stray spaces and blank lines, and a missing last line end
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    solving: Solving,
}

impl Validate {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let paths = source::input_paths(reporter, &self.inputs)?;
        let generator = self.settings.generator(reporter, &puzzle, &self.solving.options(reporter))?;
        let check = if self.exact { tooling::validate_exactly } else { Spec::validate };
        let validate = |input: &Loaded| {
            input.strict_fault.clone().map_or(Ok(()), Err)?;
            check(&puzzle.spec, &input.source.text, &self.solving.options(reporter))?;
            generator.admit(&input.source.text)
        };
        let outcome = batch::for_each_input(reporter, &puzzle, &paths, &self.solving, validate, |input, ()| {
            reporter.reassure(&input.name, "valid");
            Ok(())
        });
        match outcome {
            Ok(()) if self.kattis => Err(Exit::KattisValid),
            Err(Exit::Input) if self.kattis => Err(Exit::KattisInvalid),
            _ => outcome,
        }
    }
}
