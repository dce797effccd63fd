//! Sets the user's program against the spec on one valid input.

use std::time::Duration;

use gridspec::tooling::{Comparison, Judge, Rejection};
use gridspec::{Cause, Diagnostic, Options};

use crate::exit::Outcome;
use crate::limits;
use crate::process::{self, Ending, Kind, Program, Run, family};
use crate::report::Reporter;
use crate::source::Puzzle;

/// A small input that takes the spec more states than this is a poor use of the time: hundreds of others would fit.
const STATES_FOR_A_SMALL_INPUT: u64 = 250_000;

pub(super) struct Tester<'a> {
    pub(super) reporter: Reporter,
    pub(super) puzzle: &'a Puzzle,
    pub(super) program: Program,
    pub(super) timeout: Duration,
    /// Whether there are plenty of inputs, so that a costly one may be passed over.
    is_choosy: bool,
    /// The longest that the program has taken over a right answer.
    pub(super) slowest: Duration,
    judge: Judge<'a>,
    pub(super) comparison: Comparison,
    /// Whether the spec's `judge` reached a limit in the last `compare`.
    pub(super) is_unjudged: bool,
}

pub(super) struct Failure {
    pub(super) input: String,
    pub(super) fault: Fault,
}

pub(super) enum Fault {
    Program {
        expected: String,
        run: Run,
        /// Shrinking keeps to one kind, so that it does not wander off to another fault.
        kind: Kind,
        /// Why the output is wrong, if it is.
        rejection: Option<Rejection>,
    },
    /// The spec itself fails on the input, so the program is not to blame.
    Spec(Diagnostic),
}

/// What the spec makes of an input.
pub(super) enum Answer {
    Known(String),
    Unknown,
    Error(Diagnostic),
}

impl<'a> Tester<'a> {
    pub(super) fn new(
        reporter: Reporter,
        puzzle: &'a Puzzle,
        program: Program,
        timeout: Duration,
        is_choosy: bool,
    ) -> Self {
        let (judge, comparison) = (Judge::new(&puzzle.spec), Comparison::Lines);
        Tester {
            reporter,
            puzzle,
            program,
            timeout,
            is_choosy,
            slowest: Duration::ZERO,
            judge,
            comparison,
            is_unjudged: false,
        }
    }

    pub(super) fn has_judge(&self) -> bool {
        self.judge.has_item()
    }

    /// A judge may search as long as the answer did, and must then follow the output too.
    fn judging(&self) -> Options {
        limits::default_options().timeout(self.timeout * 4).watch(|_| family::interruption().is_none())
    }

    pub(super) fn answer(&self, input: &str) -> Answer {
        let most = if self.is_choosy { STATES_FOR_A_SMALL_INPUT + 32 * input.len() as u64 } else { u64::MAX };
        let options = limits::default_options().timeout(self.timeout);
        let options = options.watch(move |states| states <= most && family::interruption().is_none());
        let judged = |own: gridspec::Solution| self.judge.check_own(input, own.output(), &self.judging()).map(|()| own);
        match self.puzzle.spec.solve(input, &options).and_then(judged) {
            // The watcher is only asked now and then, and a seed must skip the same inputs every time.
            Ok(solution) if solution.cases().iter().map(|case| case.states()).sum::<u64>() > most => Answer::Unknown,
            Ok(solution) => Answer::Known(solution.output().to_owned()),
            Err(error) if error.cause() == Cause::Limit => Answer::Unknown,
            Err(error) => Answer::Error(error),
        }
    }

    /// `None` if the program is right, or gridspec was interrupted.
    pub(super) fn compare(&mut self, input: &str, expected: String, time: Duration) -> Outcome<Option<Fault>> {
        self.is_unjudged = false;
        let run = process::solve(self.reporter, &self.program, input, (&expected, self.has_judge()), time)?;
        if run.ending == Ending::Interrupted {
            return Ok(None);
        } else if let Some(kind) = Kind::of(run.ending) {
            return Ok(Some(Fault::Program { expected, run, kind, rejection: None }));
        }
        let output = String::from_utf8_lossy(&run.output);
        // The spec's own answer has been judged already.
        let verdict = match output == expected {
            true => Ok(None),
            false => self.judge.check(input, &output, (&expected, self.comparison), &self.judging()),
        };
        match verdict {
            Ok(None) => self.slowest = self.slowest.max(run.time),
            Ok(rejection) => return Ok(Some(Fault::Program { expected, run, kind: Kind::WrongAnswer, rejection })),
            Err(error) if error.cause() == Cause::Limit => self.is_unjudged = true,
            Err(error) => return Ok(Some(Fault::Spec(error))),
        }
        Ok(None)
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
