//! `min cost` and `any path`.

use rustc_hash::FxHashMap;

use super::race::{Outcome, Race, is_out_of_memory};
use super::{Plan, if_applicable, side_search, wants_path};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::{Expr, Problem};
use crate::engine::generic::reduce::dead_pieces;
use crate::engine::generic::reduce::small_sets::SmallSet;
use crate::engine::generic::reduce::time_expanded::{self, Stepping};
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::best_first::{BestFirst, Halt, Request};
use crate::engine::generic::search::bit_parallel::{BitParallel, Shift};
use crate::engine::generic::space::{Counter, Job, Run, Task};
use crate::eval::{Choice, Path, Search, Starts, Step, counted};
use crate::model::{MoveId, Query, Type};
use crate::value::{Point, Value};

/// The least cost, with a path if one was wanted. `None` if there is no path.
pub(super) type Cheapest = Option<(i64, Option<Path>)>;

/// Called at each pause of a best-first search that has found no end yet.
pub(super) type Watch<'w> = &'w mut dyn FnMut(&mut Run<'_, '_, BestFirst>) -> Attempt<()>;

/// From more starts than this, testing each for the goal takes longer than a plain search.
const MAX_STARTS: usize = 64;

pub(super) fn least_cost(job: &mut Job<'_, '_>, plan: &mut Plan, query: &Query, search: &Search) -> Attempt<Cheapest> {
    let Some(mut informed) = plan.informed.take() else { return blind(job, plan, search, &mut |_| Ok(())) };
    let race = Race::new(job, &mut informed, query, search);
    let found = with_race(job, plan, race, query, search);
    plan.informed = Some(informed);
    found
}

fn with_race(
    job: &mut Job<'_, '_>,
    plan: &mut Plan,
    mut race: Race<'_>,
    query: &Query,
    search: &Search,
) -> Attempt<Cheapest> {
    if (query.estimate.is_some() || job.evaluator.budget.forced().is_some())
        && let Some(found) = race.without_blind_search(job)?
    {
        return Ok(found);
    }
    let mut found = blind(job, plan, search, &mut |run| race.watch(run));
    if let Some(Outcome::DeadCells(dead)) = race.outcome.take_if(|own| matches!(own, Outcome::DeadCells(_))) {
        let mut problem = race.problem().clone();
        dead.iter().for_each(|(var, cells)| dead_pieces::confine(&mut problem, *var, cells));
        let mut confined = Plan::of_task(Task::new(Problem { estimate: None, ..problem }, plan.task.counter));
        let count: usize = dead.iter().map(|(_, cells)| cells.count()).sum();
        let words = format!(
            "no piece is put where it could reach no target even alone; that rules out {}",
            counted(count as u64, "cell")
        );
        job.remark(search, "dead-pieces", Ok(&words));
        found = cheapest(job, &mut confined, search, u64::MAX, &mut |run| race.watch(run));
    }
    match (race.outcome.take(), found) {
        (Some(Outcome::Solved(found)), _) => Ok(found),
        (Some(Outcome::OutOfMemory(limit)), _) => Err(limit.into()),
        // The blind search's error says more of what made the states many.
        (_, Err(Interrupt::Error(limit))) if is_out_of_memory(&limit) => match race.without_blind_search(job) {
            Err(Interrupt::Error(again)) if is_out_of_memory(&again) => Err(limit.into()),
            found => found?.ok_or(limit.into()),
        },
        (_, Ok(found)) => {
            // A limit reached in explaining takes nothing from the answer.
            _ = race.explain(job);
            Ok(found)
        }
        (_, failed) => failed,
    }
}

/// The searches that take states in order of cost.
fn blind(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search, watch: Watch<'_>) -> Attempt<Cheapest> {
    if let Some(own) = &mut plan.time_expanded
        && let Some(found) = own.solve(job, search)?
    {
        return Ok(found);
    }
    if let Some(own) = &mut plan.collect_all
        && let Some(found) = own.solve(job, search)?
    {
        return Ok(found);
    }
    if let Some(own) = &mut plan.small_set
        && let Some(found) = own.solve(job, search, watch)?
    {
        return Ok(found);
    }
    let Some(mut contracted) = plan.contraction.take() else { return cheapest(job, plan, search, u64::MAX, watch) };
    let found = contracted.solve(job, plan, search, watch);
    plan.contraction = Some(contracted);
    found
}

/// Gives up with `StateLimit` beyond `most_states`.
pub(super) fn cheapest(
    job: &mut Job<'_, '_>,
    plan: &mut Plan,
    search: &Search,
    most_states: u64,
    watch: Watch<'_>,
) -> Attempt<Cheapest> {
    // With a terminal out of reach, the goal of a contracted problem may have been folded away.
    let is_contracted = plan.task.problem.here.is_some_and(|here| plan.task.problem.variables[here] == Type::Int);
    plan.best_first(job, Request::by_cost(Halt::AtFirstEnd).tracing(wants_path(search)), search, |run| {
        run.most_states = most_states;
        if is_contracted && !run.space.can_end {
            return Ok(None);
        }
        let mut first = None;
        run.explore(&mut |run| {
            first = first.or(run.ends().first().copied());
            if first.is_none() { watch(run) } else { Ok(()) }
        })?;
        first.map(|end| Ok((end[1], run.path_to(end)?))).transpose()
    })
}

pub(super) struct TimeExpanded {
    ticks: Task,
    goal: Expr,
    moves: Vec<(MoveId, Stepping)>,
}

impl TimeExpanded {
    pub(super) fn new(proved: time_expanded::TimeExpanded) -> TimeExpanded {
        TimeExpanded {
            goal: proved.ticks.until.clone().expect("there is a goal"),
            ticks: Task::new(proved.ticks, None),
            moves: proved.moves,
        }
    }

    /// `None` if the reduction does not hold on this input, or does not pay.
    fn solve(&mut self, job: &mut Job<'_, '_>, search: &Search) -> Attempt<Option<Cheapest>> {
        let here = self.ticks.problem.here.expect("the cells are those of `here`");
        let starts: Vec<_> = search.starts.iter().take(MAX_STARTS + 1).collect();
        let differs =
            |vars: &[Value]| vars.iter().zip(&starts[0].vars).enumerate().any(|(var, (a, b))| var != here && a != b);
        if starts.len() > MAX_STARTS || starts.iter().any(|start| differs(&start.vars)) {
            job.remark(search, "bit-parallel", Err("the starts are many, or differ in more than the position"));
            return Ok(None);
        }
        let from = |vars: &[Value]| {
            let products = vec![vars.iter().cloned().map(Choice::One).collect()];
            Search {
                within: search.within,
                ..side_search(search, Starts { board: search.starts.board.clone(), products })
            }
        };
        let mut solve = || {
            for start in &starts {
                if job.evaluate(&self.goal, &from(&start.vars))? == Value::Bool(true) {
                    return Ok(Some((
                        0,
                        wants_path(search).then(|| Path { start: start.clone(), steps: Default::default() }),
                    )));
                }
            }
            let cells: Vec<Point> = starts.iter().map(|start| start.vars[here].point()).collect();
            let shifts = shifts(job, &self.moves, search)?;
            let found =
                job.run(&mut self.ticks, (), &from(&starts[0].vars), |run: &mut Run<'_, '_, BitParallel>| {
                    run.least_cost(&cells, &shifts, wants_path(search))
                })?;
            let start = |cell: Point| {
                starts[cells.iter().position(|own| *own == cell).expect("a path begins at a start")].clone()
            };
            Ok(found.map(|(cost, path)| (cost, path.map(|(cell, steps)| Path { start: start(cell), steps }))))
        };
        let found = if_applicable(solve())?;
        job.remark(
            search,
            "bit-parallel",
            found
                .as_ref()
                .map(|_| "each level of the search is a set of cells")
                .ok_or("on this input the cells at one distance are few and far apart"),
        );
        Ok(found)
    }
}

fn shifts(job: &mut Job<'_, '_>, moves: &[(MoveId, Stepping)], search: &Search) -> Attempt<Vec<Shift>> {
    let mut shifts = Vec::new();
    for &(mv, ref stepping) in moves {
        let plain = Step { mv, arguments: Default::default() };
        match stepping {
            Stepping::Waits => shifts.push((plain, None)),
            Stepping::By(dir) => shifts.push((plain, Some(job.evaluate(dir, search)?.point()))),
            Stepping::ByAny(dirs) => shifts.extend(
                job.evaluate(dirs, search)?
                    .items()
                    .map(|dir| (Step { mv, arguments: [dir.clone()].into() }, Some(dir.point()))),
            ),
        }
    }
    Ok(shifts)
}

pub(super) struct SmallSets {
    proved: SmallSet,
    counter: Option<Counter>,
    /// By the length of the list.
    plans: FxHashMap<usize, Plan>,
}

impl SmallSets {
    pub(super) fn new(proved: SmallSet, counter: Option<Counter>) -> SmallSets {
        SmallSets { proved, counter, plans: FxHashMap::default() }
    }

    /// `None` if the set is not small at the start.
    fn solve(&mut self, job: &mut Job<'_, '_>, search: &Search, watch: Watch<'_>) -> Attempt<Option<Cheapest>> {
        let Some((starts, len)) = self.proved.listed_starts(&search.starts) else {
            job.remark(search, "small-sets", Err("the set does not start with one small number of items"));
            return Ok(None);
        };
        let plan =
            self.plans.entry(len).or_insert_with(|| Plan::of_task(Task::new(self.proved.listed(len), self.counter)));
        let mut found = cheapest(job, plan, &Search { starts, ..*search }, u64::MAX, watch)?;
        job.remark(search, "small-sets", Ok(&format!("a list of {len} stands for the set")));
        if let Some((_, Some(path))) = &mut found {
            let list = &mut path.start.vars[self.proved.var];
            *list = Value::set(list.items());
        }
        Ok(Some(found))
    }
}
