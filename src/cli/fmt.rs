//! `gridspec fmt`

use std::path::{Path, PathBuf};

use clap::Args;
use gridspec::{Origin, tooling};
use similar::TextDiff;

use crate::exit::{Exit, Outcome};
use crate::report::{Problem, Reporter};
use crate::source::{Loaded, STANDARD_INPUT, Source};
use crate::{files, output};

/// Rewrite specs in the canonical layout
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec fmt maze.puzzle
  gridspec fmt --check specs/*.puzzle")]
pub(crate) struct Fmt {
    /// Spec files; `-` formats standard input to standard output
    #[arg(value_name = "SPEC", required = true)]
    specs: Vec<PathBuf>,
    /// Change nothing: show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        // Every spec is tried, and the gravest fault gives the exit code.
        let faults = self.specs.iter().filter_map(|path| self.format(reporter, path).err());
        faults.max_by_key(|&exit| exit as u8).map_or(Ok(()), Err)
    }

    fn format(&self, reporter: Reporter, path: &Path) -> Outcome {
        let is_standard = path == Path::new(STANDARD_INPUT);
        let (source, is_plain) =
            if is_standard || path.is_file() { read(reporter, path)? } else { (Source::spec(reporter, path)?, true) };
        let formatted = tooling::format(&source.text).map_err(|errors| {
            errors.iter().for_each(|error| reporter.diagnostic(error, Some(&source), None));
            Exit::Spec
        })?;
        match (self.check, is_plain && formatted == source.text) {
            (false, _) if is_standard => output::print(reporter, &formatted),
            (_, true) => Ok(()),
            (true, false) => show_difference(reporter, &source, &formatted),
            (false, false) => files::replace(path, &formatted)
                .map_err(|failure| reporter.fail(&Problem::file("write", &source.name, &failure))),
        }
    }
}

/// The text, and whether the file is plain UTF-8.
fn read(reporter: Reporter, path: &Path) -> Outcome<(Source, bool)> {
    let loaded = Loaded::read(path, Origin::Spec, None).map_err(|problem| reporter.fail(&problem))?;
    let (is_guessed, is_plain) = (loaded.fault.is_some(), loaded.strict_fault.is_none());
    let source = loaded.reported(reporter)?;
    if is_guessed {
        let problem =
            Problem::error("cannot-format", format!("{} is left alone: its encoding is a guess", source.name));
        let problem = Problem { file: Some(source.name), exit: Exit::Spec, ..problem };
        return Err(reporter.fail(&problem.with_help("save it as UTF-8")));
    }
    Ok((source, is_plain))
}

fn show_difference(reporter: Reporter, source: &Source, formatted: &str) -> Outcome {
    let name = &source.name;
    let problem = Problem::error("not-formatted", format!("{name} is not in the canonical layout"));
    let problem = Problem { file: Some(name.clone()), exit: Exit::Difference, ..problem };
    let exit = reporter.fail(&problem.with_help(format!("run `gridspec fmt {name}`")));
    if !reporter.is_json() {
        let diff = TextDiff::from_lines(source.text.as_str(), formatted).unified_diff().header(name, name).to_string();
        output::tell(&output::visible_text(&diff));
    }
    Err(exit)
}
