//! The questions that one best-first search answers state by state: `reachable`, `min cost per cell` and `seek`.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Plan, graph_request, wants_path};
use crate::budget::Budget;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::Place;
use crate::engine::generic::search::Graph;
use crate::engine::generic::search::best_first::{BestFirst, Halt, Record, Request};
use crate::engine::generic::space::{Job, Run};
use crate::eval::{Arrival, Numbering, Search, State, Wanted, set_of};
use crate::model::{Expr, ExprKind, Seek};
use crate::value::{CostTable, Set, Shape, Value};

pub(super) fn cost_per_cell(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search) -> Attempt<Value> {
    let (shape, here) =
        (search.starts.board.shape(), job.evaluator.model.here.expect("`per cell` is checked to have a `here`"));
    plan.best_first(job, Request::by_cost(Halt::Never), search, |run| {
        run.evaluator.budget.reserve(4 * shape.slots())?;
        let mut table = CostTable::new(shape);
        // Then each cell comes only once.
        let is_just_cell = run.space.is_just_cell(here);
        run.explore(&mut |run| {
            if is_just_cell {
                table.fill(run.ends());
                return Ok(());
            }
            if let Some(part) = run.space.cell_part(here) {
                run.ends().iter().for_each(|&[state, cost]| table.offer(run.space.code(part, state) as usize, cost));
                return Ok(());
            }
            (0..run.ends().len()).try_for_each(|index| {
                let [state, cost] = run.ends()[index];
                run.cell(here, state).map(|cell| table.offer(cell, cost))
            })
        })?;
        Ok(Value::Costs(Arc::new(table)))
    })
}

pub(super) fn values(job: &mut Job<'_, '_>, plan: &mut Plan, search: &Search, asked: &Expr) -> Attempt<Value> {
    let is_by_cost = search.bound().is_some() || plan.task.usage.reads(Place::Spent);
    let mut components = plan.components.take();
    let values = plan.best_first(job, Request { is_by_cost, ..Request::by_cost(Halt::Never) }, search, |run| {
        if let ExprKind::Var(var) = asked.kind
            && let Some(components) = &mut components
            && let Some(cells) = components.reachable(run, var)?
        {
            return Ok(cells);
        }
        let mut values = Values::default();
        run.explore(&mut |run| {
            let states: SmallVec<[i64; 32]> = run.ends().iter().map(|[state, _]| *state).collect();
            values.add(run, asked, &states)
        })?;
        values.into_set(search, run.evaluator.budget)
    });
    job.report.borrow_mut().used.extend(components.as_ref().filter(|own| own.has_shared).map(|_| "components"));
    plan.components = components;
    values
}

/// The nearest state that meets a `seek`'s goal.
#[inline]
pub(in crate::engine::generic) fn nearest(
    job: &mut Job<'_, '_>,
    plan: &mut Plan,
    search: &Search,
    seek: &Seek,
) -> Attempt<Option<Arrival>> {
    // With equal costs the first way found to a state is the one that `trail` follows.
    let needs_graph = search.wanted == Wanted::Trail && plan.task.usage.has_cost;
    let request = match search.wanted {
        _ if needs_graph => graph_request(Record::Tight, search),
        Wanted::Trail => Request { record: Record::FirstPath, ..Request::by_cost(Halt::AfterNearestEnds) },
        Wanted::BestPath | Wanted::Nothing => Request::by_cost(Halt::AfterNearestEnds),
    };
    plan.best_first(job, request.tracing(wants_path(search)), search, |run| {
        let mut ends: SmallVec<[[i64; 2]; 8]> = SmallVec::new();
        let graph = needs_graph.then(|| Graph::explore(run)).transpose()?;
        match &graph {
            Some(graph) => ends.extend(graph.ends.iter().map(|(end, cost)| [graph.states[*end as usize], *cost])),
            None => run.explore(&mut |run| {
                ends.extend_from_slice(run.ends());
                Ok(())
            })?,
        }
        // One start may have been expanded before another was found to be an end.
        let Some(cost) = ends.iter().map(|[_, cost]| *cost).min() else { return Ok(None) };
        ends.retain(|end| end[1] == cost);
        let mut states = SmallVec::<[State; 4]>::new();
        ends.iter().try_for_each(|[end, _]| run.state(*end).map(|state| states.push(state)))?;
        let winner = if states.len() == 1 { 0 } else { run.evaluator.break_tie(seek, search.span, &states)? };
        let path = match &graph {
            Some(graph) => Some(graph.path(run, graph.first_path(graph.ends[winner].0, |_| true))?),
            None => run.path_to(ends[winner])?,
        };
        Ok(Some(Arrival { state: states.swap_remove(winner), cost, path }))
    })
}

/// The values of an expression in some states. Those of a cell variable are read straight from the states' numbers.
#[derive(Default)]
pub(super) struct Values {
    cells: Vec<usize>,
    others: Vec<Value>,
    numbering: Numbering,
}

impl Values {
    pub(super) fn add(&mut self, run: &mut Run<'_, '_, BestFirst>, asked: &Expr, states: &[i64]) -> Attempt<()> {
        if let ExprKind::Var(var) = asked.kind
            && let Some(part) = run.space.cell_part(var)
        {
            let (own, space) = (run.space.packing.parts[part], &*run.space);
            match own.word {
                None => self.cells.extend(states.iter().map(|state| own.extract(*state) as usize)),
                Some(_) => self.cells.extend(states.iter().map(|state| space.code(part, *state) as usize)),
            }
            if self.cells.len() > 2 * run.search.starts.board.shape().slots() {
                self.cells.sort_unstable();
                self.cells.dedup();
            }
            return Ok(());
        }
        for state in states {
            let state = run.state(*state)?;
            let mut value =
                run.evaluator.value(asked, &state).map_err(|error| run.evaluator.locate(error, &state, None))?;
            if self.numbering.number(&mut value, run.evaluator.budget)? == self.others.len() {
                self.others.push(value);
            }
        }
        Ok(())
    }

    pub(super) fn into_set(self, search: &Search, budget: &Budget) -> Attempt<Value> {
        let shape = search.starts.board.shape();
        Ok(match self.others.is_empty() {
            true => cell_set(self.cells, shape),
            false => Value::Set(set_of(self.others, budget)?.compacted(shape).into()),
        })
    }
}

/// The set of the cells with these indices.
pub(super) fn cell_set(mut indices: Vec<usize>, shape: Shape) -> Value {
    if indices.len() > shape.slots() / 256 {
        return Value::Set(Set::from_indices(shape, indices).into());
    }
    indices.sort_unstable();
    indices.dedup();
    let cells = indices.iter().map(|index| Value::Cell(shape.point(*index))).collect();
    Value::Set(Set::from_ascending(cells).compacted(shape).into())
}
