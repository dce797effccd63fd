//! How an input is solved.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::budget::{Budget, Limits};

/// The engine, the limits, and whether the moves are wanted. None of them changes an answer.
///
/// # Examples
/// ```
/// use std::time::Duration;
/// use gridspec::{Cause, Options, Spec};
///
/// let endless = "puzzle \"Count\"\nstate { n = 0 }\nmove up { n += 1 }\nanswer { play }";
/// let options = Options::new().timeout(Duration::from_millis(20));
/// let error = Spec::compile(endless).unwrap().solve("", &options).unwrap_err();
/// assert_eq!((error.cause(), error.code()), (Cause::Limit, "time-limit"));
/// ```
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) engine: Engine,
    pub(crate) moves: bool,
    pub(crate) limits: Limits,
}

/// Which engine searches. They give the same answers, at different speeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// A hand-tuned fast path if one fits the spec, else the generic engine.
    #[default]
    Auto,
    /// The compiled engine that serves every spec.
    Generic,
    /// The plain evaluator, with no analysis at all.
    Reference,
}

impl Options {
    /// The fastest engine, no moves and no limits.
    pub fn new() -> Options {
        Options::default()
    }

    /// Chooses the engine.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Options {
        self.engine = engine;
        self
    }

    /// Asks for [`Case::moves`](crate::Case::moves), which costs time and memory.
    #[must_use]
    pub fn moves(mut self, wanted: bool) -> Options {
        self.moves = wanted;
        self
    }

    /// Gives up on an input after this long, with the code `time-limit`.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Options {
        self.limits.timeout = Some(timeout);
        self
    }

    /// Gives up, with the code `memory-limit`, when more than this many bytes would be held.
    ///
    /// Without a [`memory_gauge`](Options::memory_gauge), only a single allocation above the limit is noticed.
    #[must_use]
    pub fn max_memory(mut self, bytes: usize) -> Options {
        self.limits.max_memory = Some(bytes);
        self
    }

    /// Supplies the bytes that the process holds now, which the library cannot learn without I/O.
    #[must_use]
    pub fn memory_gauge(mut self, gauge: fn() -> usize) -> Options {
        self.limits.gauge = Some(gauge);
        self
    }

    /// Calls `watcher` every few milliseconds with the number of states met so far. If it returns `false`, the run
    /// gives up with the code `interrupted`.
    #[must_use]
    pub fn watch(mut self, watcher: impl Fn(u64) -> bool + Send + Sync + 'static) -> Options {
        self.limits.watcher = Some(Arc::new(move |progress| watcher(progress.states)));
        self
    }

    /// Gives up after so many units of work, with the code `work-limit`.
    pub(crate) fn ration(mut self, work: u64) -> Options {
        self.limits.ration = Some(work);
        self
    }

    /// Starts the clock for one input.
    pub(crate) fn budget(&self) -> Budget {
        Budget::new(self.limits.clone())
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("engine", &self.engine)
            .field("moves", &self.moves)
            .field("timeout", &self.limits.timeout)
            .field("max_memory", &self.limits.max_memory)
            .finish_non_exhaustive()
    }
}
