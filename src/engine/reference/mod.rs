//! The reference engine: it builds the graph of states move by move, and reads each query off it as the language
//! defines it. It is the measure of every other engine, so it makes no analysis and takes no short cut.

mod explore;
mod graph;

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::eval::{Arrival, Engine, Evaluator, Finding, Search, State, Wanted, set_of};
use crate::model::{Ask, Expr, Query, Seek};
use crate::value::{CostTable, Value};
use explore::{Explored, Rules};
use graph::{Cost, Graph, Node};

pub(crate) struct Reference;

impl Reference {
    pub(crate) fn new() -> Reference {
        Reference
    }
}

impl<'a> Engine<'a> for Reference {
    fn name(&self) -> String {
        "reference".to_owned()
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding> {
        let ask = &query.ask;
        let rules = Rules {
            moves: &query.moves,
            until: query.until.as_ref(),
            ending: query.ending.as_ref(),
            nearest_only: matches!(
                ask,
                Ask::AnyPath | Ask::MinCost | Ask::MinPeak | Ask::CountBestPaths | Ask::ReachableOnBestPaths(_)
            ),
            distinct: query.distinct.as_ref(),
            is_by_peak: matches!(ask, Ask::MinPeak | Ask::MinPeakPerCell),
            allows_gain: *ask == Ask::MaxCost && search.within.is_none(),
        };
        let explored = Explored::new(evaluator, &rules, search)?;
        answer(evaluator, ask, &explored, search).map_err(|error| explored.blame(evaluator, error, search))
    }

    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>> {
        let goal = Some(&seek.goal);
        let rules = Rules {
            moves: &seek.moves,
            until: None,
            ending: goal,
            distinct: None,
            is_by_peak: false,
            nearest_only: true,
            allows_gain: false,
        };
        let explored = Explored::new(evaluator, &rules, search)?;
        let ends = &explored.graph.ends;
        if ends.is_empty() {
            return Ok(None);
        }
        let mut nearest: Vec<State> = ends.iter().map(|&end| explored.states[end].clone()).collect();
        let winner = evaluator.break_tie(seek, search.span, &nearest)?;
        let cost = fitted(evaluator, explored.costs[ends[winner]], search)?;
        let path = (search.wanted != Wanted::Nothing)
            .then(|| explored.best_path(ends[winner], evaluator.budget))
            .transpose()?;
        Ok(Some(Arrival { state: nearest.swap_remove(winner), cost, path }))
    }
}

fn answer(evaluator: &mut Evaluator, ask: &Ask, explored: &Explored, search: &Search) -> Result<Finding> {
    let Explored { graph, states, costs, .. } = explored;
    let nearest = graph.ends.first().copied();
    let value = match ask {
        Ask::AnyPath => Value::Bool(nearest.is_some()),
        Ask::MinCost | Ask::MinPeak => match nearest {
            Some(end) => Value::Int(fitted(evaluator, costs[end], search)?),
            None => Value::Infinity,
        },
        Ask::MaxCost => return max_cost(evaluator, explored, search),
        Ask::CountPaths => match search.bound() {
            Some(bound) => count(evaluator, &graph.unrolled(bound, evaluator.budget)?.0, search)?,
            None => count(evaluator, graph, search)?,
        },
        Ask::CountBestPaths => count(evaluator, &graph.tight(costs, evaluator.budget)?, search)?,
        Ask::MinCostPerCell | Ask::MinPeakPerCell => {
            let here = evaluator.model.here.expect("`per cell` is checked to have a `here`");
            let shape = search.starts.board.shape();
            evaluator.budget.reserve(shape.slots() * size_of::<i32>())?;
            let mut table = CostTable::new(shape);
            for &end in &graph.ends {
                let cell = states[end].vars[here].point();
                if table.get(cell).is_infinite() {
                    table.offer(
                        shape.index(cell).expect("states are on the grid"),
                        fitted(evaluator, costs[end], search)?,
                    );
                }
            }
            Value::Costs(Arc::new(table))
        }
        Ask::Reachable(asked) => gather(evaluator, asked, explored, graph.ends.iter().copied())?,
        Ask::ReachableOnBestPaths(asked) => {
            let on_best_path = graph.tight(costs, evaluator.budget)?.leads_to_end(evaluator.budget)?;
            gather(evaluator, asked, explored, (0..states.len()).filter(|&node| on_best_path[node]))?
        }
    };
    let path = nearest
        .filter(|_| search.wanted != Wanted::Nothing)
        .map(|end| {
            if *ask == Ask::MinPeak { Ok(explored.first_path(end)) } else { explored.best_path(end, evaluator.budget) }
        })
        .transpose()?;
    Ok(Finding { value, path })
}

fn max_cost(evaluator: &mut Evaluator, explored: &Explored, search: &Search) -> Result<Finding> {
    if let Some((node, edge)) = explored.first_gain
        && explored.graph.has_cycle(evaluator.budget)?
    {
        return Err(explored.negative_cost(evaluator, node, &explored.steps[edge.step], edge.cost));
    }
    let unrolled = search.bound().map(|bound| explored.graph.unrolled(bound, evaluator.budget)).transpose()?;
    let graph = unrolled.as_ref().map_or(&explored.graph, |(graph, _)| graph);
    let Some(greatest) = graph.greatest_costs(evaluator.budget)? else {
        return Ok(Finding { value: Value::Infinity, path: None });
    };
    let Some(&end) = graph.ends.iter().max_by_key(|&&end| greatest[end]) else {
        return Ok(Finding { value: Value::NegativeInfinity, path: None });
    };
    let mut path = None;
    if search.wanted != Wanted::Nothing {
        let (start, steps) = graph.tight(&greatest, evaluator.budget)?.first_path(end, evaluator.budget)?;
        path = Some(explored.path(unrolled.as_ref().map_or(start, |(_, origins)| origins[start]), &steps));
    }
    Ok(Finding { value: Value::Int(fitted(evaluator, greatest[end], search)?), path })
}

fn count(evaluator: &Evaluator, graph: &Graph, search: &Search) -> Result<Value> {
    match graph.count_paths(search.modulus, evaluator.budget)?.map(i64::try_from) {
        None => Ok(Value::Infinity),
        Some(Ok(count)) => Ok(Value::Int(count)),
        Some(Err(_)) => Err(evaluator.too_many_paths(search.span)),
    }
}

/// The set of the values that `asked` has in `nodes`.
fn gather(
    evaluator: &mut Evaluator,
    asked: &Expr,
    explored: &Explored,
    nodes: impl Iterator<Item = Node>,
) -> Result<Value> {
    let mut values = Vec::new();
    for node in nodes {
        evaluator.budget.tick(1)?;
        let value = evaluator.value(asked, &explored.states[node]);
        values.push(value.map_err(|error| explored.locate(evaluator, error, node))?);
    }
    Ok(Value::Set(Arc::new(set_of(values, evaluator.budget)?.compacted(evaluator.board.shape()))))
}

fn fitted(evaluator: &Evaluator, cost: Cost, search: &Search) -> Result<i64> {
    i64::try_from(cost).map_err(|_| evaluator.overflow(search.span, "the cost of the path"))
}
