//! `gridspec validate`

use std::path::PathBuf;

use clap::Args;

use crate::batch;
use crate::exit::{Exit, Outcome};
use crate::limits::Solving;
use crate::report::Reporter;
use crate::source::{self, Loaded, Puzzle};

/// Check strictly that an input is legal: its format, its ranges and every `expect`
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec validate maze.puzzle data/secret/*.in
  gridspec validate maze.puzzle --kattis < input.txt")]
pub(crate) struct Validate {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Input files [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Exit with 42 for a legal input and 43 for another, as a Kattis input validator does
    #[arg(long)]
    kattis: bool,
    #[command(flatten)]
    solving: Solving,
}

impl Validate {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let paths = source::input_paths(reporter, &self.inputs)?;
        let validate = |input: &Loaded| match &input.strict_fault {
            Some(fault) => Err(fault.clone()),
            None => puzzle.spec.validate(&input.source.text, &self.solving.options(reporter)),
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
