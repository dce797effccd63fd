//! `gridspec new`

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use gridspec::Spec;

use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use crate::shipped::{EXAMPLES, SHIPPED};
use crate::source::{NEAR_NAME, Puzzle, STANDARD_INPUT};
use crate::{files, output};

const TEMPLATE: &str = include_str!("template.puzzle");

/// Start a spec: a commented maze that already passes its own example
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec new maze.puzzle
  gridspec new my-walk.puzzle --from snaky-walk
  gridspec new boxes.puzzle --from sokoban")]
pub(crate) struct New {
    /// The file to write; it must not exist
    file: PathBuf,
    /// Start from a copy of this spec, a file, a shipped one or any of the examples
    #[arg(long, value_name = "SPEC")]
    from: Option<PathBuf>,
}

impl New {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let text = self.from.as_deref().map_or(Ok(TEMPLATE.to_owned()), |from| copy(reporter, from))?;
        let name = self.file.display().to_string();
        files::create(&self.file, &text).map_err(|failure| {
            let problem = Problem::file("write", &name, &failure);
            reporter.fail(&match failure.kind() {
                io::ErrorKind::AlreadyExists => problem.with_help("`new` never overwrites: choose another name"),
                io::ErrorKind::NotFound => problem.with_help("create its folder first"),
                _ => problem,
            })
        })?;
        if !reporter.is_json() {
            let has_example = Spec::compile(&text).is_ok_and(|spec| !spec.examples().is_empty());
            let command = if has_example { format!("test {name}") } else { format!("run {name} INPUT") };
            output::tell(&output::visible_text(&format!("Wrote {name}. Edit it, then try `gridspec {command}`.\n")));
        }
        Ok(())
    }
}

/// The text of the spec that `from` names. A file comes before an example.
fn copy(reporter: Reporter, from: &Path) -> Outcome<String> {
    let built_in = || SHIPPED.iter().chain(EXAMPLES);
    let name = from.to_string_lossy();
    let is_name = !from.is_file() && name.chars().all(|char| char.is_alphanumeric() || matches!(char, '-' | '_' | ' '));
    if let Some(spec) = built_in().find(|spec| is_name && spec.name == name) {
        return Ok(spec.text.to_owned());
    }
    // `examples/sokoban` and `sokoban.puzzle` are likely meant for the example, if they are no files.
    let stem = from.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let likeness = |other: &&str| strsim::jaro_winkler(other, &stem);
    let names: Vec<&str> = built_in().map(|spec| spec.name).collect();
    let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let nearest = nearest.filter(|nearest| likeness(nearest) > NEAR_NAME);
    let is_no_file = name != STANDARD_INPUT && (from.is_dir() || !from.exists());
    if !is_no_file || from.with_extension("puzzle").is_file() || !is_name && nearest.is_none() {
        return Puzzle::load(reporter, from).map(|puzzle| puzzle.source.text);
    }
    let help = match nearest {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("SPEC is a file, or one of {}", names.join(", ")),
    };
    let cause = if from.is_dir() { io::ErrorKind::IsADirectory } else { io::ErrorKind::NotFound };
    Err(reporter.fail(&Problem::file("read", &name, &cause.into()).with_help(help)))
}
