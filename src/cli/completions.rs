//! `gridspec completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Cli;
use crate::exit::Outcome;
use crate::output;
use crate::report::Reporter;

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Examples:
  source <(gridspec completions bash)
  gridspec completions fish > ~/.config/fish/completions/gridspec.fish")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gridspec", &mut script);
        output::print(reporter, &String::from_utf8_lossy(&script))
    }
}
