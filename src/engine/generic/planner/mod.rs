//! The planner: for each query and `seek`, the algorithms to try in turn, and how to read what they find.
//!
//! An algorithm or a reduction that does not suit an input says `NotApplicable`, and the next is tried. Whether a path
//! is wanted never changes that order: each can keep one.

mod all_paths;
mod collect_all;
mod components;
mod contraction;
mod distinct;
mod informed;
mod least_cost;
mod race;
mod reachable;

use std::sync::Arc;

use super::compiled::Attempt;
use super::ir::{Place, Problem, Usage};
use super::reduce::Reduced;
use super::runtime::Interrupt;
use super::search::best_first::{BestFirst, Halt, Record, Request};
use super::space::{Job, Run, Task};
use crate::eval::{Finding, Path, Search, Starts, State, Wanted};
use crate::model::{Ask, ExprKind, Query};
use crate::value::{CostTable, Value};

pub(super) use reachable::nearest;

/// A problem, with the other ways to solve it that the reductions have proved.
pub(super) struct Plan {
    task: Task,
    time_expanded: Option<least_cost::TimeExpanded>,
    informed: Option<Box<informed::Informed>>,
    small_set: Option<least_cost::SmallSets>,
    collect_all: Option<collect_all::Walker>,
    contraction: Option<contraction::Contracted>,
    components: Option<Box<components::Components>>,
    /// Whether each has failed on an earlier input, so that later searches do not try it.
    has_sweep_failed: bool,
    has_topological_failed: bool,
    /// Where a best-first search of `task` last met a fault.
    pub(super) fault: Option<Fault>,
}

pub(super) struct Fault {
    pub(super) state: State,
    pub(super) cost: i64,
    pub(super) path: Option<Path>,
    pub(super) request: Request,
}

impl Plan {
    /// The plan with no reduction.
    pub(super) fn literal(problem: Problem) -> Plan {
        Plan::of_task(Task::literal(problem))
    }

    pub(super) fn reduced(reduced: Reduced) -> Plan {
        Plan {
            time_expanded: reduced.time_expanded.map(least_cost::TimeExpanded::new),
            informed: reduced.unordered.map(|proved| Box::new(informed::Informed::new(proved))),
            small_set: reduced.small_set.map(|proved| least_cost::SmallSets::new(proved, reduced.counter)),
            collect_all: reduced.collect_all.map(collect_all::Walker::new),
            contraction: reduced.contraction.map(contraction::Contracted::new),
            components: components::Components::new(&reduced.problem).map(Box::new),
            ..Plan::of_task(Task::new(reduced.problem, reduced.counter))
        }
    }

    fn of_task(task: Task) -> Plan {
        Plan {
            task,
            time_expanded: None,
            informed: None,
            small_set: None,
            collect_all: None,
            contraction: None,
            components: None,
            has_sweep_failed: false,
            has_topological_failed: false,
            fault: None,
        }
    }

    pub(super) fn query(&mut self, job: &mut Job<'_, '_>, query: &Query, search: &Search) -> Attempt<Finding> {
        let bare = |value: Value| Finding { value, path: None };
        if let Some(distinct) = query.distinct.as_ref().filter(|_| !is_distinct_anyway(query, &self.task.usage)) {
            return distinct::query(job, self, (&query.ask, distinct), search);
        }
        // The moves have been made to cost what they add to the peak, which is then what has been spent.
        let is_peak = matches!(query.ask, Ask::MinPeak | Ask::MinPeakPerCell);
        let from_nothing = is_peak.then(|| Search { starts: search.starts.clone(), spent: 0, ..*search });
        let search = from_nothing.as_ref().unwrap_or(search);
        match &query.ask {
            Ask::AnyPath | Ask::MinCost | Ask::MinPeak => Ok(match least_cost::least_cost(job, self, query, search)? {
                Some((_, path)) if query.ask == Ask::AnyPath => Finding { value: Value::Bool(true), path },
                Some((cost, path)) => Finding { value: Value::Int(cost), path },
                None => bare(without_paths(&query.ask, search)),
            }),
            Ask::MaxCost => all_paths::max_cost(job, self, search),
            Ask::CountPaths => all_paths::count_paths(job, self, search).map(bare),
            Ask::CountBestPaths => all_paths::best_paths(job, self, search, None),
            Ask::ReachableOnBestPaths(asked) => all_paths::best_paths(job, self, search, Some(asked)),
            Ask::MinCostPerCell | Ask::MinPeakPerCell => reachable::cost_per_cell(job, self, search).map(bare),
            Ask::Reachable(asked) => reachable::values(job, self, search, asked).map(bare),
        }
    }

    /// Searches again as the last fault's search did, this time keeping the path to the fault.
    pub(super) fn retrace_fault(&mut self, job: &mut Job<'_, '_>, search: &Search, request: Request) {
        let request = Request { record: Record::Path, names_steps: true, ..request };
        _ = self.best_first(job, request, search, |run| run.explore(&mut |_| Ok(())));
    }

    #[inline]
    fn best_first<'a, T>(
        &mut self,
        job: &mut Job<'_, 'a>,
        request: Request,
        search: &Search,
        mut work: impl FnMut(&mut Run<'_, 'a, BestFirst>) -> Attempt<T>,
    ) -> Attempt<T> {
        let report = job.report;
        job.run(&mut self.task, request, search, |run: &mut Run<'_, 'a, BestFirst>| {
            if run.algorithm.uses_dominance() {
                report.borrow_mut().used.insert("dominance");
            }
            let result = work(run);
            if let (Err(Interrupt::Fault), Some([state, cost])) = (&result, run.current()) {
                self.fault = Some(Fault { state: run.state(state)?, cost, path: run.path_to([state, cost])?, request });
            }
            result
        })
    }
}

/// Whether the query's `distinct`, if any, changes nothing. If it is the only variable that moves change, it forbids just
/// the paths that come back to a state, and cutting such a round trip out of a path never makes it dearer.
pub(super) fn is_distinct_anyway(query: &Query, usage: &Usage) -> bool {
    let Some(distinct) = &query.distinct else { return true };
    let ExprKind::Var(var) = distinct.kind else { return false };
    let counts_paths =
        matches!(query.ask, Ask::MaxCost | Ask::CountPaths | Ask::CountBestPaths | Ask::ReachableOnBestPaths(_));
    !counts_paths && usage.writes.iter().all(|place| matches!(place, Place::Local(_)) || *place == Place::Var(var))
}

/// The value of a query that has no paths.
pub(super) fn without_paths(ask: &Ask, search: &Search) -> Value {
    match ask {
        Ask::AnyPath => Value::Bool(false),
        Ask::MinCost | Ask::MinPeak => Value::Infinity,
        Ask::MaxCost => Value::NegativeInfinity,
        Ask::CountPaths | Ask::CountBestPaths => Value::Int(0),
        Ask::MinCostPerCell | Ask::MinPeakPerCell => {
            Value::Costs(Arc::new(CostTable::new(search.starts.board.shape())))
        }
        Ask::Reachable(_) | Ask::ReachableOnBestPaths(_) => Value::set([]),
    }
}

fn wants_path(search: &Search) -> bool {
    search.wanted != Wanted::Nothing
}

/// The request for the whole graph, or with `Record::Tight` for the least-cost paths up to the nearest ends.
fn graph_request(record: Record, search: &Search) -> Request {
    let halt = if record == Record::Tight { Halt::AfterNearestEnds } else { Halt::Never };
    Request { record, is_by_cost: record == Record::Tight || search.bound().is_some(), ..Request::by_cost(halt) }
}

/// A search from other starts, with no bound and no path.
fn side_search(search: &Search, starts: Starts) -> Search {
    Search { span: search.span, starts, within: None, modulus: None, spent: 0, wanted: Wanted::Nothing }
}

/// `None` if the attempt does not suit this input, or met a fault that a more general way must look into.
fn if_applicable<T>(attempt: Attempt<T>) -> Attempt<Option<T>> {
    match attempt {
        Err(Interrupt::NotApplicable | Interrupt::Fault | Interrupt::StateLimit) => Ok(None),
        other => other.map(Some),
    }
}
