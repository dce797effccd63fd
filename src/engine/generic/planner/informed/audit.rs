//! For tests: holds a derived bound against the evaluator's true remaining cost, in every reachable state.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::engine::generic::bound::{Bound, TableCache};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::search::expansion::Expander;
use crate::engine::generic::search::informed::{Guide, reachable};
use crate::eval::{Evaluator, State};
use crate::model::Query;

/// Larger graphs are not checked.
const MAX_STATES: usize = 20_000;
/// Nor are tables that take more work.
const MAX_WORK: u64 = 1 << 20;

/// Checks the tables of each size in turn.
pub(super) fn check(expander: &mut Expander<'_, '_, '_>, bound: &mut Bound, cache: &TableCache) -> Attempt<()> {
    let Some(all) = reachable(expander, MAX_STATES)? else { return Ok(()) };
    let states = all.iter().map(|words| expander.state(words)).collect::<Attempt<Vec<State>>>()?;
    let Some(costs) = remaining_costs(expander.run.evaluator, expander.query, &states) else { return Ok(()) };
    loop {
        let mut guide = Guide::new(Some(bound), cache, expander)?;
        for ((words, state), cost) in all.iter().zip(&states).zip(&costs) {
            let lower = guide.remaining(expander, words, 0)?;
            if lower > *cost {
                let error = Diagnostic::spec("engine-fault", format!("the bound is {lower} where {cost} remains"));
                return Err(expander.run.evaluator.locate(error, state, None).into());
            }
        }
        let effort = Effort::new(expander.effort.budget, u64::MAX);
        if bound.next_work().is_none_or(|work| work > MAX_WORK) || !bound.grow(cache, &effort)? {
            return Ok(());
        }
    }
}

/// The least cost from each state to an end, or `i64::MAX`, if nothing has been spent. A state whose expansion is an
/// error has no moves.
fn remaining_costs(evaluator: &mut Evaluator<'_>, query: &Query, first: &[State]) -> Option<Vec<i64>> {
    let (mut states, mut arrivals) = (first.to_vec(), vec![Vec::new(); first.len()]);
    let mut numbers: FxHashMap<State, usize> = first.iter().cloned().zip(0..).collect();
    let (mut costs, mut waiting) = (Vec::new(), VecDeque::new());
    while let Some(state) = states.get(costs.len()).cloned() {
        let mut holds = |own: &Option<_>| own.as_ref().map(|own| evaluator.holds(own, &state).unwrap_or(false));
        let (stops, fits, number) = (holds(&query.until), holds(&query.ending), costs.len());
        let is_end = stops != Some(false) && fits != Some(false);
        costs.push(if is_end { 0 } else { i64::MAX });
        waiting.extend(is_end.then_some(number));
        let moves = if stops == Some(true) { &[] } else { &query.moves[..] };
        for next in evaluator.successors(moves, &state, 0).unwrap_or_default().into_iter().filter(|own| own.cost >= 0) {
            let target = *numbers.entry(next.state).or_insert_with_key(|new| {
                states.push(new.clone());
                arrivals.push(Vec::new());
                states.len() - 1
            });
            arrivals[target].push((number, next.cost));
        }
        if states.len() > MAX_STATES {
            return None;
        }
    }
    while let Some(target) = waiting.pop_front() {
        for &(source, cost) in &arrivals[target] {
            if costs[target].saturating_add(cost) < costs[source] {
                costs[source] = costs[target] + cost;
                waiting.push_back(source);
            }
        }
    }
    Some(costs)
}
