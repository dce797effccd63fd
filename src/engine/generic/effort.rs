//! Work that is done on trial: it has an allowance, and is given up beyond that.
//!
//! Work is counted and not timed, so that every run of one input that stays clear of the memory limit makes the same
//! choices and prints the same moves. A unit is about ten nanoseconds.

use std::cell::Cell;

use super::compiled::Attempt;
use super::runtime::Interrupt;
use crate::budget::Budget;

/// The units in one of the budget's ticks.
const UNITS_PER_TICK: u64 = 8;

pub(super) struct Effort<'b> {
    pub(super) budget: &'b Budget,
    spent: Cell<u64>,
    allowance: Cell<u64>,
    /// The allowance is never raised beyond this.
    cap: Cell<u64>,
}

impl<'b> Effort<'b> {
    pub(super) fn new(budget: &'b Budget, allowance: u64) -> Effort<'b> {
        Effort { budget, spent: Cell::new(0), allowance: Cell::new(allowance), cap: Cell::new(u64::MAX) }
    }

    /// Records work. It fails with `StateLimit` beyond the allowance, and with the run's own limits.
    #[inline]
    pub(super) fn spend(&self, units: usize) -> Attempt<()> {
        let (before, after) = (self.spent.get(), self.spent.get() + units as u64);
        self.spent.set(after);
        self.budget.tick(after / UNITS_PER_TICK - before / UNITS_PER_TICK)?;
        if after > self.allowance.get() { Err(Interrupt::StateLimit) } else { Ok(()) }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub(super) fn left(&self) -> u64 {
        self.allowance.get().saturating_sub(self.spent.get())
    }

    /// Raises the allowance to this, if it is less.
    pub(super) fn allow(&self, units: u64) {
        self.allowance.set(self.allowance.get().max(units).min(self.cap.get()));
    }

    pub(super) fn cap(&self, units: u64) {
        self.cap.set(units);
        self.allow(0);
    }

    pub(super) fn is_at_cap(&self) -> bool {
        self.spent.get() > self.cap.get()
    }
}
