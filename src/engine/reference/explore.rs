//! Builds the graph of states, cheapest first.
//!
//! Each state's moves are tried once, with `spent` at its least cost. That loses no path that a query can see: a
//! deadline that is met at some cost is met at every lower one, and the queries that see dearer paths have no deadlines.
//! A move that waits ends no later for beginning earlier, so the same holds of it.
//!
//! Under `distinct`, a node is a state together with the values that its path has had.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::graph::{Cost, Edge, Graph, Node};
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval::{Evaluator, Numbering, Path, Search, State, Step, Successor};
use crate::model::{Expr, MoveId};
use crate::value::Board;

pub(super) struct Rules<'a> {
    pub(super) moves: &'a [MoveId],
    pub(super) until: Option<&'a Expr>,
    pub(super) ending: Option<&'a Expr>,
    pub(super) distinct: Option<&'a Expr>,
    /// A path counts as its dearest move.
    pub(super) is_by_peak: bool,
    /// Stop once every state as cheap as the first end has been expanded.
    pub(super) nearest_only: bool,
    /// Whether a move may cost less than nothing. Costs are then not the least ones.
    pub(super) allows_gain: bool,
}

#[derive(Default)]
pub(super) struct Explored {
    /// Its ends are in order of cost.
    pub(super) graph: Graph,
    pub(super) states: Vec<State>,
    /// The least cost of each state that has been expanded.
    pub(super) costs: Vec<Cost>,
    /// What the edges refer to.
    pub(super) steps: Vec<Step>,
    /// The first edge of negative cost, and where it starts.
    pub(super) first_gain: Option<(Node, Edge)>,
    /// The state before each, and the step from it.
    parents: Vec<Option<(Node, usize)>>,
    expanded: Vec<bool>,
    queue: BinaryHeap<Reverse<(Cost, Node)>>,
    /// A state is known by the numbers of its variables' values and of its board.
    nodes: FxHashMap<Vec<usize>, Node>,
    values: Vec<Numbering>,
    /// Under `distinct`: the numbers of its values, and for each node those that its path has had, ascending.
    distinct: Numbering,
    had: Vec<Vec<usize>>,
    /// The boards that differ from the first one.
    boards: FxHashMap<Arc<Board>, usize>,
}

impl Explored {
    pub(super) fn new(evaluator: &mut Evaluator, rules: &Rules, search: &Search) -> Result<Explored> {
        let mut explored =
            Explored { values: vec![Numbering::default(); evaluator.model.state.len()], ..Explored::default() };
        match explored.explore(evaluator, rules, search) {
            Ok(()) => Ok(explored),
            Err(error) => Err(explored.blame(evaluator, error, search)),
        }
    }

    fn explore(&mut self, evaluator: &mut Evaluator, rules: &Rules, search: &Search) -> Result<()> {
        let mut bound = search.bound().map_or(Cost::MAX, Cost::from);
        for start in search.starts.iter() {
            let had = self
                .had_after(evaluator, rules, None, &start)
                .map_err(|error| evaluator.locate(error, &start, Some(&[])))?;
            let node = self.node(evaluator, start, had.unwrap_or_default(), search)?;
            if self.relax(node, 0, None) {
                self.graph.starts.push(node);
            }
        }
        while let Some(Reverse((cost, node))) = self.queue.pop().filter(|Reverse((cost, _))| *cost <= bound) {
            if std::mem::replace(&mut self.expanded[node], true) {
                continue;
            }
            let spent = i64::try_from(cost + Cost::from(search.spent)).unwrap_or(i64::MAX);
            let visited = visit(evaluator, rules, &self.states[node], spent);
            let (is_end, successors) = visited.map_err(|error| self.locate(evaluator, error, node))?;
            if is_end {
                self.graph.ends.push(node);
                bound = if rules.nearest_only { cost } else { bound };
            }
            for Successor { step, state, cost: price } in successors {
                let had = self.had_after(evaluator, rules, Some(node), &state);
                let Some(had) = had.map_err(|error| evaluator.locate(error, &state, None))? else { continue };
                if price < 0 && !rules.allows_gain {
                    return Err(self.negative_cost(evaluator, node, &step, price));
                }
                let edge = Edge { to: self.node(evaluator, state, had, search)?, cost: price, step: self.steps.len() };
                self.first_gain = self.first_gain.or((price < 0).then_some((node, edge)));
                let total = if rules.is_by_peak { cost.max(price.into()) } else { cost + Cost::from(price) };
                self.relax(edge.to, total, Some((node, edge.step)));
                self.graph.edges[node].push(edge);
                if self.steps.len() == self.steps.capacity() {
                    evaluator.budget.reserve(size_of_val(&self.steps[..]))?;
                }
                self.steps.push(step);
            }
        }
        Ok(())
    }

    /// Whether `cost` is the least yet for a state that is still to be expanded.
    fn relax(&mut self, node: Node, cost: Cost, parent: Option<(Node, usize)>) -> bool {
        let cheaper = cost < self.costs[node] && !self.expanded[node];
        if cheaper {
            (self.costs[node], self.parents[node]) = (cost, parent);
            self.queue.push(Reverse((cost, node)));
        }
        cheaper
    }

    /// The values of `distinct` that a path has had once it goes on to `state`. `None` if it has had that one before.
    fn had_after(
        &mut self,
        evaluator: &mut Evaluator,
        rules: &Rules,
        from: Option<Node>,
        state: &State,
    ) -> Result<Option<Vec<usize>>> {
        let Some(distinct) = rules.distinct else { return Ok(Some(Vec::new())) };
        let number = self.distinct.number(&mut evaluator.value(distinct, state)?, evaluator.budget)?;
        let mut had = from.map(|node| self.had[node].clone()).unwrap_or_default();
        evaluator.budget.reserve(size_of_val(&had[..]))?;
        let place = had.binary_search(&number).err();
        Ok(place.map(|place| had.insert(place, number)).map(|()| had))
    }

    fn node(&mut self, evaluator: &Evaluator, mut state: State, had: Vec<usize>, search: &Search) -> Result<Node> {
        let mut key = Vec::with_capacity(state.vars.len() + 2 + had.len());
        key.extend([had.len()].iter().chain(&had));
        for (value, values) in state.vars.iter_mut().zip(&mut self.values) {
            key.push(values.number(value, evaluator.budget)?);
        }
        if !Arc::ptr_eq(&state.board, &search.starts.board) {
            evaluator.budget.tick(state.board.shape().cells() as u64 / 8)?;
        }
        if state.board != search.starts.board {
            key.push(number(&mut self.boards, &mut state.board));
        }
        let node = *self.nodes.entry(key).or_insert(self.states.len());
        if node == self.states.len() {
            if node == self.states.capacity() {
                // All the tables are about to double.
                evaluator.budget.reserve(node * 4 * size_of::<State>())?;
            }
            self.states.push(state);
            self.had.push(had);
            self.costs.push(Cost::MAX);
            self.parents.push(None);
            self.expanded.push(false);
            self.graph.edges.push(Vec::new());
            evaluator.budget.visit(1)?;
        }
        Ok(node)
    }

    /// Of the least-cost paths to `end`, the one that `trail` follows.
    pub(super) fn best_path(&self, end: Node, budget: &Budget) -> Result<Path> {
        let (start, steps) = self.graph.tight(&self.costs, budget)?.first_path(end, budget)?;
        Ok(self.path(start, &steps))
    }

    /// The way by which a node was first given its least cost or peak.
    pub(super) fn first_path(&self, end: Node) -> Path {
        let links = std::iter::successors(self.parents[end], |&(parent, _)| self.parents[parent]);
        let (nodes, mut steps): (Vec<Node>, Vec<usize>) = links.unzip();
        steps.reverse();
        self.path(nodes.last().copied().unwrap_or(end), &steps)
    }

    pub(super) fn path(&self, start: Node, steps: &[usize]) -> Path {
        Path { start: self.states[start].clone(), steps: steps.iter().map(|&step| self.steps[step].clone()).collect() }
    }

    pub(super) fn locate(&self, evaluator: &Evaluator, error: Diagnostic, node: Node) -> Diagnostic {
        if error.cause() == Cause::Limit {
            return error;
        }
        let steps: Vec<Step> = self.first_path(node).steps.iter().cloned().collect();
        evaluator.locate(error, &self.states[node], Some(&steps))
    }

    pub(super) fn negative_cost(&self, evaluator: &Evaluator, node: Node, step: &Step, cost: i64) -> Diagnostic {
        self.locate(evaluator, evaluator.negative_cost(step, cost), node)
    }

    pub(super) fn blame(&self, evaluator: &Evaluator, error: Diagnostic, search: &Search) -> Diagnostic {
        if error.cause() != Cause::Limit {
            return error;
        }
        let variables = self.values.iter().enumerate().map(|(var, values)| (Some(var), values.len() as u64));
        let variety: Vec<_> = variables.chain([(None, self.boards.len() as u64 + 1)]).collect();
        evaluator.blame(error, search.span, &variety)
    }
}

/// Whether a path may end in `state`, and the moves by which one may go on.
fn visit(evaluator: &mut Evaluator, rules: &Rules, state: &State, spent: i64) -> Result<(bool, Vec<Successor>)> {
    let stops = rules.until.map(|until| evaluator.holds(until, state)).transpose()?;
    let is_end = stops != Some(false) && rules.ending.map_or(Ok(true), |ending| evaluator.holds(ending, state))?;
    let successors = if stops == Some(true) { Vec::new() } else { evaluator.successors(rules.moves, state, spent)? };
    Ok((is_end, successors))
}

/// Numbers distinct boards in the order met. A board met before is swapped for that one, so that they share storage.
fn number(numbers: &mut FxHashMap<Arc<Board>, usize>, board: &mut Arc<Board>) -> usize {
    let next = numbers.len();
    let entry = numbers.entry(Arc::clone(board));
    board.clone_from(entry.key());
    *entry.or_insert(next)
}
