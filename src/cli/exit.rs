//! How the process ends.

use std::process::ExitCode;

use gridspec::{Cause, Diagnostic};

/// `Err` ends the command with its exit code. Whoever returns one has already told the user why.
pub(crate) type Outcome<T = ()> = Result<T, Exit>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// There is nothing more to do: help was printed, or nobody reads the output any longer.
    Done = 0,
    Difference = 1,
    /// Bad usage, or a file that cannot be read or written.
    Usage = 2,
    Spec = 3,
    Input = 4,
    Limit = 5,
    KattisValid = 42,
    KattisInvalid = 43,
}

impl Exit {
    pub(crate) fn of(error: &Diagnostic) -> Exit {
        match error.cause() {
            Cause::Input => Exit::Input,
            Cause::Limit => Exit::Limit,
            _ => Exit::Spec,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}
