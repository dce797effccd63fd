//! The questions about every path: `count paths`, `max cost`, and those on best paths.
//!
//! A sweep is tried first, then a topological order, and then the explicit graph, which can deal with cycles and with a
//! `within` that cuts paths off.

use super::reachable::Values;
use super::{Plan, graph_request, if_applicable, side_search, wants_path};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::Place;
use crate::engine::generic::search::best_first::{Record, Request};
use crate::engine::generic::search::sweep::{self, Sweep};
use crate::engine::generic::search::topological::Topological;
use crate::engine::generic::search::{Count, Fold, Graph, Longest, Semiring, Total};
use crate::engine::generic::space::{Job, Run};
use crate::eval::{Evaluator, Finding, Search};
use crate::model::Expr;
use crate::value::Value;

pub(super) fn count_paths(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search) -> Attempt<Value> {
    let semiring = search.modulus.map_or(Semiring::Counting, Semiring::Modular);
    let count = match fold(job, plan, search, Fold { semiring, allows_negative_costs: false, wants_path: false })? {
        Some(total) => total.count(),
        None => plan.best_first(job, graph_request(Record::All, search), search, |run| {
            Ok(Graph::explore(run)?.count_paths(search.bound(), search.modulus, run.evaluator.budget)?)
        })?,
    };
    counted(count, job.evaluator, search)
}

pub(super) fn max_cost(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search) -> Attempt<Finding> {
    let (allows_negative_costs, wants_path) = (search.within.is_none(), wants_path(search));
    if let Some(total) =
        fold(job, plan, search, Fold { semiring: Semiring::MaxPlus, allows_negative_costs, wants_path })?
    {
        return Ok(Finding { value: total.cost().map_or(Value::NegativeInfinity, Value::Int), path: total.path });
    }
    let mut request = Request { allows_negative_costs, ..graph_request(Record::All, search).tracing(wants_path) };
    loop {
        let finding = plan.best_first(job, request, search, |run| {
            let mut graph = Graph::explore(run)?;
            let (value, path) = match graph.longest(search.bound(), wants_path, run.evaluator.budget)? {
                Longest::Undefined => return Ok(None),
                Longest::NoPath => (Value::NegativeInfinity, None),
                Longest::Unbounded => (Value::Infinity, None),
                Longest::Path(cost, path) => (
                    Value::Int(
                        i64::try_from(cost).map_err(|_| run.evaluator.overflow(search.span, "the cost of a path"))?,
                    ),
                    path,
                ),
            };
            Ok(Some(Finding { value, path: path.map(|path| graph.path(run, path)).transpose()? }))
        })?;
        match finding {
            Some(finding) => return Ok(finding),
            // There is a cycle, so the negative cost is an error: search again to meet it as one.
            None => request.allows_negative_costs = false,
        }
    }
}

/// `count best paths`, or with `asked`, `reachable … on best paths`.
pub(super) fn best_paths(
    job: &mut Job<'_, '_>,
    plan: &mut Plan,
    search: &Search,
    asked: Option<&Expr>,
) -> Attempt<Finding> {
    plan.best_first(job, graph_request(Record::Tight, search).tracing(wants_path(search)), search, |run| {
        let graph = Graph::explore(run)?;
        let value = match asked {
            None => counted(graph.count_paths(None, search.modulus, run.evaluator.budget)?, run.evaluator, search)?,
            Some(asked) => {
                let (mut values, leads) = (Values::default(), graph.leads_to_end(run.evaluator.budget)?);
                let states: Vec<i64> =
                    graph.states.iter().zip(leads).filter(|(_, leads)| *leads).map(|(state, _)| *state).collect();
                values.add(run, asked, &states)?;
                values.into_set(search, run.evaluator.budget)?
            }
        };
        let end = graph.ends.first().filter(|_| wants_path(search));
        Ok(Finding { value, path: end.map(|(end, _)| graph.path(run, graph.first_path(*end, |_| true))).transpose()? })
    })
}

/// The sum over all paths, without a graph. `None` if that cannot be had.
fn fold(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search, fold: Fold) -> Attempt<Option<Total>> {
    if plan.task.usage.reads(Place::Spent) {
        return Ok(None);
    }
    if let Some(within) = search.bound() {
        // A `within` that no path exceeds changes nothing. Only a sweep is sure to find that out in bounded time.
        let dearest = Fold { semiring: Semiring::MaxPlus, ..fold };
        let unbounded = side_search(search, search.starts.clone());
        let total =
            by_sweep(job, plan, &unbounded, dearest)?.filter(|total| total.cost().is_none_or(|cost| cost <= within));
        plan.has_sweep_failed |= total.is_none();
        let total = if fold == dearest || total.is_none() { total } else { by_sweep(job, plan, &unbounded, fold)? };
        return Ok(total.inspect(|_| job.remark(search, "sweep", Ok("no path exceeds the `within`"))));
    }
    if let Some(total) = by_sweep(job, plan, search, fold)? {
        job.report.borrow_mut().used.insert("sweep");
        return Ok(Some(total));
    }
    if plan.has_topological_failed {
        return Ok(None);
    }
    let total = if_applicable(job.run(&mut plan.task, fold, search, |run: &mut Run<'_, '_, Topological>| run.fold()))?;
    plan.has_topological_failed = total.is_none();
    job.report.borrow_mut().used.extend(total.is_some().then_some("acyclic"));
    Ok(total)
}

fn by_sweep(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search, fold: Fold) -> Attempt<Option<Total>> {
    if plan.has_sweep_failed {
        return Ok(None);
    }
    let request = sweep::Request { fold, forbids_returns: false };
    let total = if_applicable(job.run(&mut plan.task, request, search, |run: &mut Run<'_, '_, Sweep>| run.fold()))?;
    plan.has_sweep_failed = total.is_none();
    Ok(total)
}

fn counted(count: Count, evaluator: &Evaluator<'_>, search: &Search) -> Attempt<Value> {
    match (count, i64::try_from(count.0)) {
        (Count::INFINITE, _) => Ok(Value::Infinity),
        (_, Ok(count)) => Ok(Value::Int(search.modulus.map_or(count, |modulus| count % modulus))),
        _ => Err(evaluator.too_many_paths(search.span).into()),
    }
}
