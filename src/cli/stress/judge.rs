//! Sets the user's program against the spec on one valid input.

use std::io;
use std::path::Path;
use std::time::Duration;

use gridspec::{Cause, Diagnostic};

use super::family;
use super::program::{Bounds, Ending, Program, Run};
use crate::exit::{Exit, Outcome};
use crate::limits;
use crate::report::{Problem, Reporter};
use crate::source::Puzzle;
use crate::test::Comparison;

/// Bytes that a program may print beyond twice the right answer.
const SPARE_OUTPUT: usize = 1 << 20;
/// A small input that takes the spec more states than this is a poor use of the time: hundreds of others would fit.
const STATES_FOR_A_SMALL_INPUT: u64 = 250_000;

pub(super) struct Judge<'a> {
    pub(super) reporter: Reporter,
    pub(super) puzzle: &'a Puzzle,
    pub(super) program: Program,
    pub(super) timeout: Duration,
    /// Whether there are plenty of inputs, so that a costly one may be passed over.
    is_choosy: bool,
    /// The longest that the program has taken over a right answer.
    pub(super) slowest: Duration,
}

pub(super) struct Failure {
    pub(super) input: String,
    pub(super) fault: Fault,
}

pub(super) enum Fault {
    Program {
        expected: String,
        run: Run,
        kind: Kind,
    },
    /// The spec itself fails on the input, so the program is not to blame.
    Spec(Diagnostic),
}

/// Shrinking keeps to one kind, so that it does not wander off to another fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    WrongAnswer,
    Crash,
    Hang,
    Flood,
}

/// What the spec makes of an input.
pub(super) enum Answer {
    Known(String),
    Unknown,
    Error(Diagnostic),
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        reporter: Reporter,
        puzzle: &'a Puzzle,
        program: Program,
        timeout: Duration,
        is_choosy: bool,
    ) -> Self {
        Judge { reporter, puzzle, program, timeout, is_choosy, slowest: Duration::ZERO }
    }

    pub(super) fn answer(&self, input: &str) -> Answer {
        let most = if self.is_choosy { STATES_FOR_A_SMALL_INPUT + 32 * input.len() as u64 } else { u64::MAX };
        let options = limits::default_options().timeout(self.timeout);
        let options = options.watch(move |states| states <= most && family::interruption().is_none());
        match self.puzzle.spec.solve(input, &options) {
            // The watcher is only asked now and then, and a seed must skip the same inputs every time.
            Ok(solution) if solution.cases().iter().map(|case| case.states()).sum::<u64>() > most => Answer::Unknown,
            Ok(solution) => Answer::Known(solution.output().to_owned()),
            Err(error) if error.cause() == Cause::Limit => Answer::Unknown,
            Err(error) => Answer::Error(error),
        }
    }

    /// `None` if the program is right, or gridspec was interrupted.
    pub(super) fn compare(&mut self, input: &str, expected: String, time: Duration) -> Outcome<Option<Fault>> {
        let bounds = Bounds { time, output: 2 * expected.len() + SPARE_OUTPUT };
        let run = self.program.run(input, bounds).map_err(|error| cannot_run(self.reporter, &self.program, &error))?;
        let kind = match run.ending {
            Ending::Interrupted => return Ok(None),
            Ending::OutOfTime => Kind::Hang,
            Ending::TooMuchOutput => Kind::Flood,
            Ending::Exited(status) if !status.success() => Kind::Crash,
            Ending::Exited(_) if !Comparison::Lines.accepts(&expected, &String::from_utf8_lossy(&run.output)) => {
                Kind::WrongAnswer
            }
            Ending::Exited(_) => {
                self.slowest = self.slowest.max(run.time);
                return Ok(None);
            }
        };
        Ok(Some(Fault::Program { expected, run, kind }))
    }

    /// The failure on `input`, if it is of the same kind as `like`.
    pub(super) fn repeat(&mut self, like: &Fault, input: &str, time: Duration) -> Outcome<Option<Failure>> {
        let fault = match (self.answer(input), like) {
            (Answer::Known(expected), Fault::Program { .. }) => self.compare(input, expected, time)?,
            (Answer::Error(error), Fault::Spec(first)) if error.code() == first.code() => Some(Fault::Spec(error)),
            _ => None,
        };
        Ok(fault.filter(|fault| fault.kind() == like.kind()).map(|fault| Failure { input: input.to_owned(), fault }))
    }
}

impl Fault {
    pub(super) fn kind(&self) -> Option<Kind> {
        match self {
            Fault::Program { kind, .. } => Some(*kind),
            Fault::Spec(_) => None,
        }
    }
}

pub(super) fn cannot_run(reporter: Reporter, program: &Program, error: &io::Error) -> Exit {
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
