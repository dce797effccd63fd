//! `gridspec new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::exit::Outcome;
use crate::output;
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;

const TEMPLATE: &str = include_str!("template.puzzle");

/// Start a spec: a commented maze that already passes its own example
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec new maze.puzzle
  gridspec new my-walk.puzzle --from snaky-walk")]
pub(crate) struct New {
    /// The file to write; it must not exist
    file: PathBuf,
    /// Start from a copy of this spec, a file or a shipped one
    #[arg(long, value_name = "SPEC")]
    from: Option<PathBuf>,
}

impl New {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let copied = self.from.as_deref().map(|path| Puzzle::load(reporter, path)).transpose()?;
        let text = copied.as_ref().map_or(TEMPLATE, |puzzle| &puzzle.source.text);
        let name = self.file.display().to_string();
        create(&self.file, text).map_err(|failure| {
            let problem = Problem::file("write", &name, &failure);
            reporter.fail(&match failure.kind() {
                io::ErrorKind::AlreadyExists => problem.with_help("`new` never overwrites: choose another name"),
                io::ErrorKind::NotFound => problem.with_help("create its folder first"),
                _ => problem,
            })
        })?;
        if !reporter.is_json() {
            output::tell(&output::visible_text(&format!("Wrote {name}. Edit it, then try `gridspec test {name}`.\n")));
        }
        Ok(())
    }
}

/// Writes a file that does not exist yet, and leaves no half of it behind.
pub(crate) fn create(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| {
        let _ = fs::remove_file(path);
    })
}
