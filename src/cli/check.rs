//! `gridspec check`

use std::path::PathBuf;

use clap::Args;

use crate::exit::Outcome;
use crate::report::Reporter;
use crate::source::Puzzle;

/// Report a spec's errors and warnings, with no input
#[derive(Args)]
#[command(after_help = "Example:\n  gridspec check maze.puzzle")]
pub(crate) struct Check {
    /// Spec files, or names of shipped specs
    #[arg(value_name = "SPEC", required = true)]
    specs: Vec<PathBuf>,
}

impl Check {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let mut outcome = Ok(());
        for path in &self.specs {
            let checked = Puzzle::load(reporter, path);
            outcome = outcome.and(checked.map(|puzzle| reporter.reassure(&puzzle.source.name, "no errors")));
        }
        outcome
    }
}
