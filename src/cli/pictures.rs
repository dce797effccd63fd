//! The flags of `run` that draw the solution.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use gridspec::tooling::{self, Screen};
use gridspec::{Case, Options, Solution};

use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, Source};
use crate::{files, output};

/// The width of text that goes to a file or a pipe.
const PIPE_WIDTH: usize = 100;

#[derive(Args)]
pub(crate) struct Pictures {
    /// After the answer, draw the solution on the grid
    #[arg(long)]
    pub(crate) show: bool,
    /// Write the solution as an animated picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Pictures {
    pub(crate) fn wanted(&self) -> bool {
        self.show || self.svg.is_some()
    }

    /// Refuses, before any solving, what could only lose a picture or a file.
    pub(crate) fn check(&self, reporter: Reporter, inputs: usize) -> Outcome {
        let problem = match &self.svg {
            Some(_) if inputs > 1 => {
                Problem::error("usage", format!("`--svg` draws one input, but there are {inputs}"))
                    .with_help("run it once for each input, with a FILE for each")
            }
            Some(path) if holds_something_else(path) => {
                Problem::file("write", &path.display().to_string(), &io::ErrorKind::AlreadyExists.into())
                    .with_help("`--svg` replaces only a picture: name the file to write, as in `--svg route.svg`")
            }
            _ => return Ok(()),
        };
        Err(reporter.fail(&problem))
    }

    /// Draws one case for `--show`. Beside JSON, the drawing goes to standard error.
    pub(crate) fn show(
        &self,
        reporter: Reporter,
        puzzle: &Puzzle,
        input: &Source,
        case: &Case,
        options: &Options,
    ) -> Outcome {
        if !self.show {
            return Ok(());
        }
        let screen = if reporter.is_json() { screen(&io::stderr()) } else { screen(&io::stdout()) };
        match tooling::show(&puzzle.spec, case, screen, options)
            .map_err(|error| puzzle.fail(reporter, &error, input))?
        {
            Some(drawing) if reporter.is_json() => output::tell(&drawing),
            Some(drawing) => output::print(reporter, &format!("\n{drawing}"))?,
            None => reporter.warn(&nothing_to_draw(input, "there is no path to draw")),
        }
        Ok(())
    }

    /// Writes the first case that has a path, for `--svg`.
    pub(crate) fn save(
        &self,
        reporter: Reporter,
        puzzle: &Puzzle,
        input: &Source,
        solution: &Solution,
        options: &Options,
    ) -> Outcome {
        let Some(path) = &self.svg else { return Ok(()) };
        let (name, cases) = (path.display().to_string(), solution.cases());
        for (place, case) in cases.iter().enumerate() {
            let drawn =
                tooling::svg(&puzzle.spec, case, options).map_err(|error| puzzle.fail(reporter, &error, input))?;
            let Some(picture) = drawn else { continue };
            files::replace(path, &picture)
                .map_err(|failure| reporter.fail(&Problem::file("write", &name, &failure)))?;
            if cases.len() > 1 {
                let message = format!("{name} shows only case {} of {}", place + 1, cases.len());
                reporter.warn(&Problem::error("one-case-drawn", message).with_help("give a case alone to draw it"));
            }
            return Ok(());
        }
        reporter.warn(&nothing_to_draw(input, &format!("there is no path to draw, so {name} was not written")));
        Ok(())
    }
}

/// The width and the colours for a drawing that goes to `stream`.
pub(crate) fn screen(stream: &impl IsTerminal) -> Screen {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || stream.is_terminal().then(crossterm::terminal::size)?.ok().map(|(columns, _)| columns.into());
    let width = asked.or_else(measured).filter(|width| *width > 0).unwrap_or(PIPE_WIDTH);
    Screen { width, colour: output::has_colour(stream) }
}

fn nothing_to_draw(input: &Source, message: &str) -> Problem {
    let help = "a picture needs a goal that can be reached, and an answer that comes from a best path, `seek`, `play` \
        or `take`";
    Problem { file: Some(input.name.clone()), ..Problem::error("nothing-to-draw", message).with_help(help) }
}

/// As after `--svg input.txt`, where the picture's name was forgotten. A link's own name says nothing of its file.
fn holds_something_else(path: &Path) -> bool {
    let named_as_picture =
        files::target(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if named_as_picture || !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return false;
    }
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_err() || start != *b"<svg"
}
