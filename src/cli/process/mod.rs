//! The user's own programs: how they are named, run, and said to have failed.

pub(crate) mod family;
mod program;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

pub(crate) use program::{Bounds, Ending, Program, Run};

use crate::exit::{Exit, Outcome};
use crate::output;
use crate::report::{Problem, Reporter};

/// Bytes that a program may print beyond twice the right answer.
const SPARE_OUTPUT: usize = 1 << 20;

/// How a program has failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    WrongAnswer,
    Crash,
    Hang,
    Flood,
}

impl Kind {
    /// `None` if the program came to its end, or was interrupted.
    pub(crate) fn of(ending: Ending) -> Option<Kind> {
        match ending {
            Ending::OutOfTime => Some(Kind::Hang),
            Ending::TooMuchOutput => Some(Kind::Flood),
            Ending::Exited(status) if !status.success() => Some(Kind::Crash),
            Ending::Exited(_) | Ending::Interrupted => None,
        }
    }

    /// As `--json` gives it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Kind::WrongAnswer => "wrong-answer",
            Kind::Crash => "crash",
            Kind::Hang => "hang",
            Kind::Flood => "too-much-output",
        }
    }
}

/// Call before the first program runs, or for Ctrl-C to be noticed and not fatal.
pub(crate) fn prepare(reporter: Reporter) -> Outcome {
    family::prepare().map_err(|error| {
        reporter.fail(&Problem::error("cannot-run", format!("cannot prepare to run a program: {error}")))
    })
}

/// Ends as the signal would have, if one has come. That tells a shell's loop to stop too.
pub(crate) fn end_if_interrupted() -> Outcome {
    let Some(signal) = family::interruption() else { return Ok(()) };
    output::tell("");
    signal_hook::low_level::emulate_default_handler(signal).map_err(|_| Exit::Limit)
}

/// Runs a solution on an input whose answer is `expected`. Where `is_judged`, a right output may be far longer than that.
pub(crate) fn solve(
    reporter: Reporter,
    program: &Program,
    input: &str,
    (expected, is_judged): (&str, bool),
    time: Duration,
) -> Outcome<Run> {
    let bounds = Bounds { time, output: 2 * expected.len() + SPARE_OUTPUT * if is_judged { 64 } else { 1 } };
    program.run(input, bounds).map_err(|error| cannot_run(reporter, program, &error))
}

pub(crate) fn cannot_run(reporter: Reporter, program: &Program, error: &io::Error) -> Exit {
    let name = program.name();
    let is_file = Path::new(&name).is_file();
    let (why, help) = match error.kind() {
        io::ErrorKind::NotFound if is_file && !name.contains('/') => {
            ("it is not on the PATH".to_owned(), Some(format!("write ./{name}")))
        }
        io::ErrorKind::NotFound if is_file => ("the interpreter on its first line is missing".to_owned(), None),
        io::ErrorKind::NotFound if name.contains(' ') => (
            "there is no such program".to_owned(),
            Some("no shell runs it, so leave out the quotes round the command".to_owned()),
        ),
        io::ErrorKind::NotFound => ("there is no such program".to_owned(), None),
        _ => (
            error.to_string(),
            is_file
                .then(|| "compile it first, or name its interpreter before it, as in `python3 solution.py`".to_owned()),
        ),
    };
    reporter.fail(&Problem { help, ..Problem::error("cannot-run", format!("cannot run {name}: {why}")) })
}

/// What a program did that failed. One that ended well can only have been wrong.
pub(crate) fn ending(ending: Ending, limit: Duration) -> String {
    match ending {
        Ending::Exited(status) if status.success() => "gives a wrong answer".to_owned(),
        Ending::Exited(status) => format!("crashes ({})", cause(status)),
        Ending::OutOfTime => format!("hangs (no answer in {} s)", limit.as_secs_f64()),
        Ending::TooMuchOutput => "prints far too much".to_owned(),
        Ending::Interrupted => "was interrupted".to_owned(),
    }
}

fn cause(status: ExitStatus) -> String {
    status.code().map_or_else(|| status.to_string(), |code| format!("exit code {code}"))
}

/// Splits a command at its spaces, with a shell's quoting but none of its other syntax.
pub(crate) fn words(text: &str) -> Result<Program, String> {
    let words = split(text, cfg!(windows)).ok_or("a quote is not closed")?;
    if let Some(syntax) = words.iter().find(|word| ["|", "<", ">", "&&", ";"].contains(&word.as_str())) {
        return Err(format!("no shell runs this, so `{syntax}` means nothing; put the command in a script"));
    }
    if words.is_empty() {
        return Err("give a program, with its arguments".to_owned());
    }
    Ok(Program::new(words.into_iter().map(OsString::from).collect()))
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
