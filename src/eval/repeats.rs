//! Notices that a `play` has come back to a state, without copying or hashing the board at each move.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::State;
use super::journal::Write;
use super::numbering::hash;
use super::order::equal_items;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::{Tile, Value};

pub(super) enum Repeats {
    Periodic(Periodic),
    Exhaustive(Exhaustive),
}

/// Brent's method. Where the state decides the next move, a play that repeats a state repeats it for ever, so it is
/// enough to compare with one earlier state that is renewed at doubling intervals.
pub(super) struct Periodic {
    vars: Vec<Value>,
    changes: Changes,
    /// What has been done since that state.
    since: Period,
    interval: u64,
}

/// What lies between two visits to a state.
#[derive(Clone, Copy, Default)]
pub(super) struct Period {
    pub(super) moves: u64,
    /// `Exhaustive` leaves it 0: it serves only a play without a bound, which no cost excuses.
    pub(super) cost: i64,
}

/// Every state met, for a play that a deadline may lead out of a loop.
#[derive(Default)]
pub(super) struct Exhaustive {
    /// The number of each state, by its hash. A state whose hash is taken uses the next free one.
    numbers: FxHashMap<u64, usize>,
    /// The variables of each state in turn.
    vars: Vec<Value>,
    writes: Vec<Write>,
    /// For each state, how many of the writes came before it.
    written: Vec<usize>,
    /// A hash of the board that each write keeps up to date.
    digest: u64,
}

/// The cells that differ from an earlier board, with the tiles that they held there.
#[derive(Default)]
struct Changes(FxHashMap<usize, Tile>);

impl Repeats {
    pub(super) fn periodic(start: &State) -> Repeats {
        let vars = start.vars.clone();
        Repeats::Periodic(Periodic { vars, changes: Changes::default(), since: Period::default(), interval: 1 })
    }

    pub(super) fn exhaustive(start: &State, budget: &Budget) -> Result<Repeats> {
        let mut repeats = Exhaustive::default();
        repeats.enter(start, budget)?;
        Ok(Repeats::Exhaustive(repeats))
    }

    /// Takes note of a move that made `writes` and led to `state`. If that is a repeat, gives what lies in between.
    #[inline]
    pub(super) fn period(
        &mut self,
        state: &State,
        writes: &[Write],
        cost: i64,
        budget: &Budget,
    ) -> Result<Option<Period>> {
        match self {
            Repeats::Periodic(repeats) => repeats.period(state, writes, cost, budget),
            Repeats::Exhaustive(repeats) => {
                Ok(repeats.period(state, writes, budget)?.map(|moves| Period { moves, cost: 0 }))
            }
        }
    }
}

impl Periodic {
    fn period(&mut self, state: &State, writes: &[Write], cost: i64, budget: &Budget) -> Result<Option<Period>> {
        self.since = Period { moves: self.since.moves + 1, cost: self.since.cost.saturating_add(cost) };
        self.changes.note(writes);
        let is_back = self.changes.0.is_empty() && same_values(&self.vars, &state.vars, budget)?;
        let period = is_back.then_some(self.since);
        if self.since.moves == self.interval {
            self.vars.clone_from(&state.vars);
            self.changes.0.clear();
            (self.since, self.interval) = (Period::default(), 2 * self.interval);
        }
        Ok(period)
    }
}

/// Looks at lists and sets last, since they may be long.
fn same_values(a: &[Value], b: &[Value], budget: &Budget) -> Result<bool> {
    Ok(a.iter().zip(b).all(|(a, b)| !a.is_scalar() || a == b) && equal_items(a, b, budget)?)
}

impl Exhaustive {
    fn period(&mut self, state: &State, writes: &[Write], budget: &Budget) -> Result<Option<u64>> {
        // Mixed twice, because one round of this hash is linear and its sums would collide.
        let digest = |index: usize, tile: Tile| FxBuildHasher.hash_one(FxBuildHasher.hash_one((index, tile.code())));
        for write in writes {
            self.digest ^= digest(write.index, write.old) ^ digest(write.index, write.new);
        }
        self.writes.extend(writes);
        self.enter(state, budget)
    }

    fn enter(&mut self, state: &State, budget: &Budget) -> Result<Option<u64>> {
        let (number, width) = (self.written.len(), state.vars.len());
        let mut hash = FxBuildHasher.hash_one((hash(&state.vars, budget)?, self.digest));
        loop {
            let earlier = *self.numbers.entry(hash).or_insert(number);
            if earlier == number {
                self.vars.extend_from_slice(&state.vars);
                self.written.push(self.writes.len());
                return Ok(None);
            }
            if equal_items(&self.vars[earlier * width..][..width], &state.vars, budget)? {
                let mut changes = Changes::default();
                changes.note(&self.writes[self.written[earlier]..]);
                if changes.0.is_empty() {
                    return Ok(Some((number - earlier) as u64));
                }
            }
            hash = hash.wrapping_add(1);
        }
    }
}

impl Changes {
    #[inline]
    fn note(&mut self, writes: &[Write]) {
        for write in writes {
            match self.0.entry(write.index) {
                Entry::Occupied(earlier) if *earlier.get() == write.new => _ = earlier.remove(),
                Entry::Occupied(_) => {}
                Entry::Vacant(unchanged) => _ = unchanged.insert(write.old),
            }
        }
    }
}
