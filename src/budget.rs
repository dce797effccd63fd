//! The time and memory that one run may use. Every unbounded loop ticks, and every large allocation asks first.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use crate::diagnostic::{Blame, Diagnostic, Result};

/// Units of work, each roughly an evaluated expression or an expanded state, between looks at the clock.
const TICKS_PER_POLL: u64 = 1 << 14;
/// Asking the host for its memory use costs a system call or more.
const GAUGE_INTERVAL: Duration = Duration::from_millis(5);
/// Smaller allocations are left to the regular polls.
const LARGE_ALLOCATION: usize = 4 << 20;
/// With no limit set, what no allocator could grant is still refused: asking for it would abort the process.
const MOST_MEMORY: usize = if usize::BITS < 64 { isize::MAX as usize } else { (1u64 << 36) as usize };

/// A count as a `usize`. Where that has 32 bits, one that is too large becomes the greatest, which no limit allows and
/// no array has as an index.
#[inline]
pub(crate) fn as_size(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// It returns whether to go on.
pub(crate) type Watcher = Arc<dyn Fn(Progress) -> bool + Send + Sync>;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The states met so far.
    pub states: u64,
    /// What the `min cost` under way has shown that no path costs less than; otherwise 0.
    pub least_cost: i64,
}

#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_memory: Option<usize>,
    /// Stands in for `max_memory`. The host has to ask the system, so it is called only when it matters.
    pub(crate) default_memory: Option<fn() -> usize>,
    /// The bytes that the process holds now. The library does no I/O, so the host supplies it.
    pub(crate) gauge: Option<fn() -> usize>,
    pub(crate) watcher: Option<Watcher>,
    /// Units of work. Unlike time, they run out at the same point on every machine.
    pub(crate) ration: Option<u64>,
    /// For tests: do at once what only a large search is worth, such as a costly reduction, so that small inputs reach
    /// it.
    pub(crate) is_eager: bool,
    pub(crate) backend: Backend,
    pub(crate) forced: Option<Forced>,
}

/// For tests: the informed search that `min cost` and `any path` get at once, with no blind search before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forced {
    /// A*, and IDA* if that fills the memory.
    AStar,
    /// A*, after a check of the bound in every state.
    Audit,
    /// IDA*, where there is a bound and every move costs something.
    IdaStar,
    /// Depth first, with the moves as they are declared.
    DepthFirst,
    /// Depth first, and the state with the fewest moves before its siblings.
    FewestFirst,
    /// Ever wider beams.
    Beam,
}

impl Forced {
    /// Whether it may find a dearer path than the cheapest. `min cost` then gets A*.
    pub(crate) fn is_for_any_path(self) -> bool {
        matches!(self, Forced::DepthFirst | Forced::FewestFirst | Forced::Beam)
    }
}

/// How kernels run. All but the first are for tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// On the interpreter until machine code pays.
    #[default]
    Tiered,
    /// Only on the interpreter, which checks every access and asserts every assumed range.
    Checked,
    /// As machine code from the first instruction.
    MachineCode,
    /// On the interpreter, with each loop handed to machine code after a few turns.
    Loops,
}

impl Backend {
    pub(crate) fn asserts_ranges(self) -> bool {
        self == Backend::Checked || (cfg!(debug_assertions) && self == Backend::Tiered)
    }
}

pub(crate) struct Budget {
    limits: Limits,
    started: Instant,
    gauged: Cell<Instant>,
    ticks: Cell<u64>,
    /// The ticks up to the last poll.
    polled: Cell<u64>,
    states: Cell<u64>,
    least_cost: Cell<i64>,
    /// The instructions of the kernels that have been made.
    compiled: Cell<u64>,
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Budget {
        let started = Instant::now();
        Budget {
            limits,
            started,
            gauged: Cell::new(started),
            ticks: Cell::new(0),
            polled: Cell::new(0),
            states: Cell::new(0),
            least_cost: Cell::new(0),
            compiled: Cell::new(0),
        }
    }

    /// Records `work` units, and fails once a limit is passed.
    #[inline]
    pub(crate) fn tick(&self, work: u64) -> Result<()> {
        let ticks = self.ticks.get().saturating_add(work);
        self.ticks.set(ticks);
        if ticks < TICKS_PER_POLL { Ok(()) } else { self.check() }
    }

    /// Records that a search has met `count` more states.
    #[inline]
    pub(crate) fn visit(&self, count: u64) -> Result<()> {
        self.states.set(self.states.get() + count);
        self.tick(count)
    }

    pub(crate) fn is_eager(&self) -> bool {
        self.limits.is_eager
    }

    pub(crate) fn backend(&self) -> Backend {
        self.limits.backend
    }

    pub(crate) fn forced(&self) -> Option<Forced> {
        self.limits.forced
    }

    pub(crate) fn has_time_limit(&self) -> bool {
        self.limits.timeout.is_some()
    }

    /// See `Progress::least_cost`.
    pub(crate) fn least_cost(&self) -> i64 {
        self.least_cost.get()
    }

    #[inline]
    pub(crate) fn raise_least_cost(&self, cost: i64) {
        self.least_cost.set(self.least_cost.get().max(cost));
    }

    /// Gives it, and sets it to 0 for the next search.
    #[inline]
    pub(crate) fn take_least_cost(&self) -> i64 {
        self.least_cost.take()
    }

    pub(crate) fn note_kernel(&self, instructions: usize) {
        self.compiled.set(self.compiled.get() + instructions as u64);
    }

    /// `work`, with about as many ticks more as making the kernels has taken. No limit counts those.
    pub(crate) fn whole_work(&self) -> u64 {
        const TICKS_PER_INSTRUCTION: u64 = 200;
        self.work() + TICKS_PER_INSTRUCTION * self.compiled.get()
    }

    pub(crate) fn states(&self) -> u64 {
        self.states.get()
    }

    /// The units of work recorded so far.
    pub(crate) fn work(&self) -> u64 {
        self.polled.get().saturating_add(self.ticks.get())
    }

    /// Fails unless `bytes` more would fit, and records the work of filling them. A large block is work enough for a
    /// poll.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes >= LARGE_ALLOCATION {
            self.check_memory(bytes)?;
        }
        self.tick(bytes as u64 / 64)
    }

    /// Whether so many more bytes would stay within the limit.
    pub(crate) fn has_room(&self, bytes: usize) -> bool {
        bytes < LARGE_ALLOCATION || self.check_memory(bytes).is_ok()
    }

    /// Fails if a limit has been passed.
    #[cold]
    pub(crate) fn check(&self) -> Result<()> {
        self.polled.set(self.work());
        self.ticks.set(0);
        if self.limits.ration.is_some_and(|ration| self.work() > ration) {
            return Err(Diagnostic::limit("work-limit", "no answer within the work allowed for a generated input"));
        }
        let now = Instant::now();
        if let Some(timeout) = self.limits.timeout.filter(|timeout| now - self.started > *timeout) {
            let message = format!("no answer within the time limit of {} s", timeout.as_secs_f64());
            return Err(Diagnostic::limit("time-limit", message));
        }
        if now - self.gauged.get() < GAUGE_INTERVAL {
            return Ok(());
        }
        self.gauged.set(now);
        self.consult()?;
        self.check_memory(0)
    }

    /// Asks the watcher, now, whether to go on.
    pub(crate) fn consult(&self) -> Result<()> {
        let progress = Progress { states: self.states(), least_cost: self.least_cost() };
        if self.limits.watcher.as_ref().is_some_and(|watcher| !watcher(progress)) {
            return Err(Diagnostic::limit("interrupted", "stopped before the answer was known"));
        }
        Ok(())
    }

    fn check_memory(&self, more: usize) -> Result<()> {
        let limit =
            self.limits.max_memory.or_else(|| self.limits.default_memory.map(|ask| ask())).unwrap_or(MOST_MEMORY);
        let held = self.limits.gauge.map_or(0, |gauge| gauge());
        if held.saturating_add(more) <= limit {
            return Ok(());
        }
        let message = format!("no answer within the memory limit of {} MiB", limit >> 20);
        Err(Diagnostic::limit("memory-limit", message).with_blame(Blame::Settled))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reserving_a_large_block_looks_at_the_clock() {
        let mut budget = Budget::new(Limits { timeout: Some(Duration::ZERO), ..Limits::default() });
        budget.started -= Duration::from_millis(1);
        assert_eq!(budget.reserve(LARGE_ALLOCATION).unwrap_err().code(), "time-limit");
    }
}
