//! A turn at the least cost: A*, and IDA* if that fills the memory.

use super::{Turn, audit};
use crate::budget::Forced;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::planner::least_cost::Cheapest;
use crate::engine::generic::planner::race::is_out_of_memory;
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::informed::{Guide, a_star, ida_star};

/// IDA* never runs out of memory, and on a puzzle with no solution it may never end. So with no time limit it gets this
/// many times the work that A* did, or `LAST_ALLOWANCE` if that is more.
const DEEPENING_FACTOR: u64 = 8;

/// How far the turns so far have come.
#[derive(Clone, Copy, Default)]
pub(in crate::engine::generic::planner) struct Standing {
    /// No path costs less.
    pub(in crate::engine::generic::planner) reached: i64,
    /// Whether IDA* has had all the work that it may.
    pub(in crate::engine::generic::planner) has_given_up: bool,
}

/// `allowance` gives the work that may go into reaching a cost.
pub(super) fn search(
    turn: Turn<'_, '_, '_, '_>,
    standing: &mut Standing,
    allowance: &dyn Fn(i64) -> u64,
) -> Attempt<Cheapest> {
    let Turn { expander, merging, mut bound, cache, used } = turn;
    let (effort, budget, has_estimate) = (expander.effort, expander.effort.budget, expander.query.estimate.is_some());
    if let Some(bound) = bound.as_deref_mut() {
        bound.begin(cache, effort)?;
        if budget.forced() == Some(Forced::Audit) {
            audit::check(expander, bound, cache)?;
        }
    }
    let is_informed = has_estimate || bound.as_ref().is_some_and(|own| own.has_tables());
    let can_deepen = is_informed && expander.run.space.costs.low > 0;
    used.is_guided = true;
    if has_estimate {
        used.add("estimate", "the spec's own bound is checked on each move");
    }
    let mut guide = Guide::new(bound, cache, expander)?;
    let mut note = |cost: i64| {
        if cost > standing.reached {
            standing.reached = cost;
            budget.raise_least_cost(cost);
            effort.allow(allowance(cost));
        }
    };
    let mut full = None;
    if budget.forced() != Some(Forced::IdaStar) || !can_deepen {
        used.add("a-star", "states are taken in order of their cost plus the bound");
        match a_star(expander, &mut guide, merging, &mut note) {
            Err(Interrupt::Error(limit)) if can_deepen && is_out_of_memory(&limit) => full = Some(limit),
            found => return found,
        }
    }
    used.add("ida-star", "A* has filled the memory, so the search goes on depth first");
    if !budget.has_time_limit() {
        effort.cap(super::LAST_ALLOWANCE.max(DEEPENING_FACTOR.saturating_mul(effort.spent())));
    }
    match (ida_star(expander, &mut guide, budget.least_cost(), &mut note), full) {
        (Err(Interrupt::StateLimit), Some(limit)) if effort.is_at_cap() => {
            standing.has_given_up = true;
            Err(limit.into())
        }
        (found, _) => found,
    }
}
