//! A turn at `any path`: each order of search gets its part of the allowance.

use super::Turn;
use crate::budget::Forced;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::planner::least_cost::Cheapest;
use crate::engine::generic::planner::race::{is_out_of_memory, within_allowance};
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::informed::{Beam, Guide, beam, depth_first};

/// The width of the next beam of each kind. A turn goes on where the last one stopped.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    by_moves: usize,
    by_bound: usize,
}

impl Widths {
    pub(super) fn all(width: usize) -> Widths {
        Widths { by_moves: width, by_bound: width }
    }
}

/// `StateLimit` if no order comes to an end. `compares_costs` says that an earlier arrival can do more than a later one.
pub(super) fn search(
    turn: Turn<'_, '_, '_, '_>,
    widths: &mut Widths,
    compares_costs: bool,
    allowance: u64,
) -> Attempt<Cheapest> {
    let Turn { expander, merging, bound, cache, used } = turn;
    let effort = expander.effort;
    let give = |eighths: u64| effort.allow(effort.spent().saturating_add(allowance / 8 * eighths));
    for (order, words) in
        [(Forced::FewestFirst, "the state with the fewest moves first"), (Forced::DepthFirst, "moves as declared")]
    {
        give(1);
        if effort.budget.forced().is_none_or(|own| own == order)
            && let Some(found) = ended(depth_first(expander, merging, compares_costs, order == Forced::FewestFirst))?
        {
            used.add("depth-first", &format!("it ended first, taking {words}"));
            return Ok(found);
        }
    }
    // A bound that only counts wrong cells is the same for all the states of a level.
    let bound = bound.filter(|own| own.has_pieces());
    let has_bound = bound.is_some();
    let mut guide = Guide::new(bound, cache, expander)?;
    for is_guided in [true, false].into_iter().filter(|own| has_bound || !own) {
        give(if has_bound { 3 } else { 6 });
        let width = if is_guided { &mut widths.by_bound } else { &mut widths.by_moves };
        let mut widen = || loop {
            while is_guided && guide.improve(expander)? {}
            match beam(expander, merging, compares_costs, Some(&mut guide).filter(|_| is_guided), *width)? {
                Beam::Decided(found) => return Ok(found),
                Beam::TooNarrow => *width *= 2,
            }
        };
        if let Some(found) = ended(widen())? {
            let kept = if is_guided { "least bound" } else { "most moves" };
            used.add("beam", &format!("it ended first, keeping the {width} states of each level with the {kept}"));
            used.is_guided = is_guided;
            return Ok(found);
        }
    }
    Err(Interrupt::StateLimit)
}

/// `None` if an order has used up its part or filled the memory, and so leaves the search to the others.
fn ended(attempt: Attempt<Cheapest>) -> Attempt<Option<Cheapest>> {
    match attempt {
        Err(Interrupt::Error(limit)) if is_out_of_memory(&limit) => Ok(None),
        other => within_allowance(other),
    }
}
