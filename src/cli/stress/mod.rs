//! `gridspec stress`

mod family;
mod hunt;
mod inputs;
mod judge;
mod program;
mod save;
mod verdict;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::exit::{Exit, Outcome};
use crate::generate::Drawing;
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;
use crate::{limits, output};

use hunt::{Clock, Hunt};
use inputs::Inputs;
use judge::Judge;
use program::Program;

/// Hunt for an input on which your program disagrees with the spec, and shrink it
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec stress baby-shark -- ./a.out
  gridspec stress maze.puzzle --time 60 --save failures -- python3 solution.py
  gridspec stress maze.puzzle --gen 'python3 gen.py {seed}' -- ./a.out")]
pub(crate) struct Stress {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Your program and its arguments. It reads standard input and writes standard output
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    drawing: Drawing,
    /// Hunt for this long
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, default_value = "10")]
    time: Duration,
    /// The time for one input: past it your program has hung, or if the spec is that slow, the input is skipped
    #[arg(long, value_name = "SECONDS", value_parser = limits::seconds, default_value = "2")]
    timeout: Duration,
    /// Write the input and its right answer here, as NAME.in and NAME.out; nothing is overwritten
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Take the inputs from your own generator. {seed} in it stands for a new number each time
    #[arg(long = "gen", value_name = "COMMAND", value_parser = words, conflicts_with_all = ["set", "max"])]
    generator: Option<Program>,
}

impl Stress {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        self.save.as_deref().map_or(Ok(()), |dir| save::check(reporter, dir))?;
        let clock = Clock::new(self.time);
        let generator = self.drawing.generator(reporter, &puzzle, &clock.watched(limits::default_options()))?;
        family::prepare().map_err(|error| {
            reporter.fail(&Problem::error("cannot-run", format!("cannot prepare to run a program: {error}")))
        })?;
        let seed = self.drawing.seed();
        if !reporter.is_json() {
            output::tell(&format!("seed {seed}\n"));
        }
        let program = Program { words: self.command.clone(), environment: Vec::new() };
        let is_small = self.generator.is_none() && !self.drawing.max;
        let judge = Judge::new(reporter, &puzzle, program, self.timeout, is_small);
        let inputs = Inputs::new(&generator, self.generator.as_ref(), self.drawing.max, seed);
        let mut hunt = Hunt::new(judge, inputs, clock);
        let outcome = hunt.run().and_then(|finding| {
            let Some(finding) = finding else { return verdict::nothing_found(&hunt) };
            let printed = verdict::found(&hunt, &finding);
            self.save.as_deref().map_or(Ok(()), |dir| save::save(reporter, dir, &finding.failure))?;
            printed
        });
        // Ending as the signal would have tells a shell's loop to stop too.
        if let Some(signal) = family::interruption() {
            output::tell("");
            signal_hook::low_level::emulate_default_handler(signal).map_err(|_| Exit::Limit)?;
        }
        outcome
    }
}

/// Splits a command at its spaces, with a shell's quoting but none of its other syntax.
fn words(text: &str) -> Result<Program, String> {
    let words = split(text, cfg!(windows)).ok_or("a quote is not closed")?;
    if let Some(syntax) = words.iter().find(|word| ["|", "<", ">", "&&", ";"].contains(&word.as_str())) {
        return Err(format!("no shell runs this, so `{syntax}` means nothing; put the command in a script"));
    }
    if words.is_empty() {
        return Err("give a program, such as 'python3 gen.py {seed}'".to_owned());
    }
    Ok(Program { words: words.into_iter().map(OsString::from).collect(), environment: Vec::new() })
}

/// On Windows a backslash parts the folders of a path, and escapes nothing.
fn split(text: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    // No argument can hold a NUL, so one stands in for each backslash.
    let words = shlex::split(&if keeps_backslashes { text.replace('\\', "\0") } else { text.to_owned() })?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn backslashes_stay_only_on_windows() {
        let words = split(r#""C:\My Tools\" .\gen.py \\host\share {seed}"#, true).unwrap();
        assert_eq!(words, [r"C:\My Tools\", r".\gen.py", r"\\host\share", "{seed}"]);
        assert_eq!(split(r"my\ gen {seed}", false).unwrap(), ["my gen", "{seed}"]);
    }
}
