//! `min cost` to eat everything, as the greatest reward on an acyclic graph. `reduce::collect_all` has the argument.

use super::least_cost::Cheapest;
use super::{graph_request, if_applicable, side_search, wants_path};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::reduce::collect_all::{CollectAll, MEAL};
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::best_first::{BestFirst, Record, Request};
use crate::engine::generic::search::sweep::{self, Sweep};
use crate::engine::generic::search::{Fold, Graph, Semiring};
use crate::engine::generic::space::{Algorithm, Job, Run, Task};
use crate::eval::{Path, Search};
use crate::value::{Tile, TileSet};

/// A mask of what has been eaten serves as well while cells times masks stay below this.
const SMALL_SPACE: usize = 1 << 20;
/// The walker's graph is given up beyond this many states for each cell, since it may have no end.
const MAX_STATES_PER_CELL: u64 = 64;

pub(super) struct Walker {
    task: Task,
    food: TileSet,
    leftover: Tile,
}

impl Walker {
    pub(super) fn new(proved: CollectAll) -> Walker {
        Walker { task: Task::new(proved.walker, None), food: proved.food, leftover: proved.leftover }
    }

    /// `None` if the reduction does not hold on this input, or would not pay.
    pub(super) fn solve(&mut self, job: &mut Job<'_, '_>, search: &Search) -> Attempt<Option<Cheapest>> {
        let found = self.try_to_solve(job, search)?;
        job.remark(
            search,
            "collect-all",
            found.as_ref().map(|_| "on this input no cell can be come back to").map_err(|reason| *reason),
        );
        Ok(found.ok().map(|found| found.filter(|(cost, _)| search.within.is_none_or(|within| *cost <= within))))
    }

    fn try_to_solve(&mut self, job: &mut Job<'_, '_>, search: &Search) -> Attempt<Result<Cheapest, &'static str>> {
        let (board, here) = (&search.starts.board, self.task.problem.here.expect("the walker is `here`"));
        let (cells, food) = (board.shape().cells(), board.count(&self.food));
        let is_small = cells <= SMALL_SPACE >> 4 && (cells as u64) << food.min(32) <= SMALL_SPACE as u64;
        if (is_small && !job.evaluator.budget.is_eager()) || self.leftover.kind() != board.kind() || food >= 1 << 27 {
            return Ok(Err("there is so little to eat that a bit for each serves as well"));
        }
        if search
            .starts
            .iter()
            .any(|start| board.get(start.vars[here].point()).is_some_and(|tile| self.food.contains(tile)))
        {
            return Ok(Err("the walker starts on food"));
        }
        let (unbounded, wants_path) = (side_search(search, search.starts.clone()), wants_path(search));
        let request = sweep::Request {
            fold: Fold { semiring: Semiring::MaxPlus, allows_negative_costs: true, wants_path },
            forbids_returns: true,
        };
        let mut found = if_applicable(job.run(&mut self.task, request, &unbounded, |run: &mut Run<'_, '_, Sweep>| {
            let total = run.fold()?;
            cost_of(run, total.cost().map(|reward| (reward, total.path)), food)
        }))?;
        if found.is_none() {
            let request =
                Request { allows_negative_costs: true, ..graph_request(Record::All, &unbounded).tracing(wants_path) };
            found = if_applicable(job.run(&mut self.task, request, &unbounded, |run: &mut Run<'_, '_, BestFirst>| {
                run.most_states = MAX_STATES_PER_CELL * cells as u64 + 1024;
                let graph = Graph::explore(run)?;
                let groups =
                    graph.states.iter().map(|state| run.cell(here, *state)).collect::<Attempt<Vec<usize>>>()?;
                let best =
                    graph.longest_without_returns(&groups, run.evaluator.budget)?.ok_or(Interrupt::NotApplicable)?;
                let best = best
                    .map(|(reward, way)| {
                        wants_path.then(|| graph.path(run, way)).transpose().map(|path| (reward, path))
                    })
                    .transpose()?;
                cost_of(run, best, food)
            }))?;
        }
        Ok(found.ok_or("on this input the walker can come back to a cell, or has too many states"))
    }
}

/// The least cost of eating all the food, from the greatest reward of any path.
fn cost_of<A: Algorithm>(run: &Run<'_, '_, A>, best: Option<(i64, Option<Path>)>, food: usize) -> Attempt<Cheapest> {
    let Some((cost, path)) = best.map(|(reward, path)| (MEAL * food as i64 - reward, path)) else { return Ok(None) };
    if cost < MEAL {
        return Ok(Some((cost, path)));
    }
    // Some food is left, unless a path that eats it all can cost as much as a meal. A best path repeats no state.
    let dearest = (run.space.compiled.machine.runtime.keys.states as i64)
        .saturating_mul(run.space.costs.low.min(0).saturating_neg());
    if dearest < MEAL { Ok(None) } else { Err(Interrupt::NotApplicable) }
}
