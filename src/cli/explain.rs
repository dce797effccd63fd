//! `gridspec explain`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::exit::Outcome;
use crate::limits::Solving;
use crate::output;
use crate::report::Reporter;
use crate::source::{Puzzle, Source};

/// Say how a spec is solved: its state, the engine, what was proved, and what rules out a faster route
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec explain maze.puzzle
  gridspec explain maze.puzzle input.txt")]
pub(crate) struct Explain {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// An input to try the searches on, or - for standard input
    input: Option<PathBuf>,
    /// Also print the IR and, with an input, the kernel of each search and compiled loop
    #[arg(long)]
    dump: bool,
    #[command(flatten)]
    solving: Solving,
}

impl Explain {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let input = self.input.as_deref().map(|path| Source::input(reporter, path)).transpose()?;
        let explain = if self.dump { gridspec::tooling::dump } else { gridspec::Spec::explain };
        let words =
            explain(&puzzle.spec, input.as_ref().map(|input| input.text.as_str()), &self.solving.options(reporter));
        let words = words.map_err(|error| puzzle.fail(reporter, &error, input.as_ref().unwrap_or(&puzzle.source)))?;
        match reporter.is_json() {
            true => output::print(reporter, &format!("{}\n", json!({ "explanation": words }))),
            false => output::print(
                reporter,
                &words.lines().map(|line| output::visible_text(line) + "\n").collect::<String>(),
            ),
        }
    }
}
