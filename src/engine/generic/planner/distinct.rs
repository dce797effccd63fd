//! Queries with `distinct`: the graph is explored once without it, and its paths are then searched depth first.
//!
//! That graph may be endless, or meet an error, where no path with `distinct` goes. The search then faults, and the
//! reference engine takes over.

use super::reachable::Values;
use super::{Plan, graph_request, wants_path, without_paths};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::Place;
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::best_first::{BestFirst, Record, Request};
use crate::engine::generic::search::{Graph, Next, SimplePaths};
use crate::engine::generic::space::{Job, Run};
use crate::eval::{Finding, Numbering, Search};
use crate::model::{Ask, Expr};
use crate::value::Value;

/// The graph is given up beyond this many states, and so many more for each cell.
const MAX_STATES: (u64, u64) = (1 << 12, 64);

pub(super) fn query(
    job: &mut Job<'_, '_>,
    plan: &mut Plan,
    (ask, distinct): (&Ask, &Expr),
    search: &Search,
) -> Attempt<Finding> {
    let is_served = matches!(ask, Ask::AnyPath | Ask::MinCost | Ask::MaxCost | Ask::CountPaths | Ask::Reachable(_));
    if !is_served || plan.task.usage.reads(Place::Spent) {
        return Err(Interrupt::NotApplicable);
    }
    let allows_negative_costs = *ask == Ask::MaxCost && search.within.is_none();
    let request = Request { allows_negative_costs, ..graph_request(Record::All, search).tracing(wants_path(search)) };
    let finding = plan.best_first(job, request, search, |run| {
        run.most_states = MAX_STATES.0 + MAX_STATES.1 * search.starts.board.shape().cells() as u64;
        let (graph, budget) = (Graph::explore(run)?, run.evaluator.budget);
        let keys = keys(run, &graph, distinct)?;
        let sizes =
            (0..graph.targets.len()).try_fold(0i64, |sum, edge| sum.checked_add(graph.cost(edge).checked_abs()?));
        sizes.ok_or(Interrupt::Fault)?;
        let within = search.bound().unwrap_or(i64::MAX);
        let (mut best, mut count, mut is_reached) = (None::<(i64, Option<_>)>, 0, vec![false; graph.len()]);
        SimplePaths::new(&graph, &keys, budget)?.each(within, budget, |end, cost, path| {
            (count, is_reached[end as usize]) = (count + 1, true);
            let is_better = |old: i64| if *ask == Ask::MaxCost { cost > old } else { cost < old };
            if best.as_ref().is_none_or(|(old, _)| is_better(*old)) {
                best = Some((cost, wants_path(search).then(path)));
            }
            match (ask, &best) {
                (Ask::AnyPath, _) if !wants_path(search) => Next::Stop,
                (Ask::AnyPath | Ask::MinCost, Some((least, _))) => Next::Within(least - 1),
                _ => Next::Within(within),
            }
        })?;
        let Some((cost, path)) = best else { return Ok(Finding { value: without_paths(ask, search), path: None }) };
        let value = match ask {
            Ask::AnyPath => Value::Bool(true),
            Ask::CountPaths => Value::Int(search.modulus.map_or(count, |modulus| count % modulus)),
            Ask::Reachable(asked) => {
                let states = graph.states.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached);
                let mut values = Values::default();
                values.add(run, asked, &states.map(|(state, _)| *state).collect::<Vec<i64>>())?;
                values.into_set(search, budget)?
            }
            _ => Value::Int(cost),
        };
        Ok(Finding { value, path: path.map(|path| graph.path(run, path)).transpose()? })
    })?;
    job.report.borrow_mut().used.insert("depth-first");
    Ok(finding)
}

/// For each node, the number of the value that `distinct` has there.
fn keys(run: &mut Run<'_, '_, BestFirst>, graph: &Graph, distinct: &Expr) -> Attempt<Vec<u32>> {
    let mut numbering = Numbering::default();
    let mut key = |state: &i64| {
        let state = run.state(*state)?;
        let mut value = run.evaluator.value(distinct, &state).map_err(|_| Interrupt::Fault)?;
        Ok(numbering.number(&mut value, run.evaluator.budget)? as u32)
    };
    graph.states.iter().map(&mut key).collect()
}
