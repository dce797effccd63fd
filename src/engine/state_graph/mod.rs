//! All the states of one search, with the moves between them. It serves questions about a level, and not a query.

mod distances;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub use distances::Count;

use super::generic;
use crate::api::Engine;
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval::{Evaluator, Search, State, Step, Steps};
use crate::model::{Ask, Query};

pub(crate) type Node = u32;
/// The parent of a start.
const NONE: Node = Node::MAX;
/// The starts that are kept as states.
const KEPT_STARTS: usize = 64;

/// Each state's moves are tried once, with `spent` at its least cost. The starts are the first nodes.
#[derive(Default)]
pub(crate) struct StateGraph {
    pub(crate) nodes: Vec<Visit>,
    edges: Vec<Edge>,
    pub(crate) start_count: usize,
    /// The first few starts.
    pub(crate) starts: Vec<State>,
    /// Every step that is legal somewhere, by the numbers that the edges have.
    pub(crate) steps: BTreeMap<u32, Step>,
    /// The greatest cost of a path that counts.
    pub(crate) bound: Option<i64>,
    /// What stopped the search, with the cost below which every state has been expanded.
    pub(crate) limit: Option<(Diagnostic, i64)>,
}

pub(crate) struct Visit {
    pub(crate) cost: i64,
    pub(crate) is_end: bool,
    is_expanded: bool,
    /// The node before it on a cheapest path, and the step from there.
    parent: (Node, u32),
    edges: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: Node,
    pub(crate) step: u32,
    pub(crate) cost: i64,
}

/// Where a graph's states and moves come from: the evaluator, or a kernel.
pub(super) trait Successors {
    type Key: Clone + Eq + Hash;
    type Error: From<Diagnostic>;

    fn starts(&mut self) -> Vec<Self::Key>;

    /// Lists each move's target, step and cost from a state reached at `cost`. Gives whether a path may end there.
    fn expand(&mut self, key: &Self::Key, cost: i64, out: &mut Vec<(Self::Key, u32, i64)>)
    -> Result<bool, Self::Error>;

    fn state(&mut self, key: &Self::Key) -> Result<State, Self::Error>;

    fn step(&self, number: u32) -> Step;

    /// The limit, if the error is one.
    fn limit(error: Self::Error) -> Result<Diagnostic, Self::Error>;
}

impl StateGraph {
    /// The graph of a query, leaving aside `distinct`. A limit gives a part of it.
    pub(crate) fn new(evaluator: &mut Evaluator<'_>, query: &Query, search: &Search, engine: Engine) -> Result<Self> {
        if engine != Engine::Reference
            && !search.starts.products.is_empty()
            && let Some(graph) = generic::state_graph(evaluator, query, search)?
        {
            return Ok(graph);
        }
        let budget = evaluator.budget;
        StateGraph::explore(
            &mut Evaluated { evaluator, query, search, steps: Steps::default(), known: Vec::new() },
            query,
            search,
            budget,
        )
    }

    pub(super) fn explore<S: Successors>(
        source: &mut S,
        query: &Query,
        search: &Search,
        budget: &Budget,
    ) -> Result<StateGraph, S::Error> {
        let is_by_peak = matches!(query.ask, Ask::MinPeak | Ask::MinPeakPerCell);
        let graph = StateGraph { bound: search.bound().filter(|_| !is_by_peak), ..StateGraph::default() };
        let dearest = search.bound().filter(|_| is_by_peak).unwrap_or(i64::MAX);
        let (keys, numbers, waiting) = Default::default();
        let mut builder = Builder { graph, keys, numbers, waiting, now: 0, dearest, budget };
        if let Err(error) = builder.run(source) {
            builder.graph.limit = Some((S::limit(error)?, builder.now));
        }
        Ok(builder.graph)
    }

    pub(crate) fn edges(&self, node: Node) -> &[Edge] {
        let Range { start, end } = self.nodes[node as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    /// The start and the steps' numbers of a cheapest path.
    pub(crate) fn path_to(&self, mut node: Node) -> (Node, Vec<u32>) {
        let mut steps = Vec::new();
        while let (parent, step) = self.nodes[node as usize].parent
            && parent != NONE
        {
            steps.push(step);
            node = parent;
        }
        steps.reverse();
        (node, steps)
    }
}

struct Builder<'b, K> {
    graph: StateGraph,
    keys: Vec<K>,
    numbers: FxHashMap<K, Node>,
    waiting: BTreeMap<i64, Vec<Node>>,
    /// The cost of the states being expanded.
    now: i64,
    /// The most that one move may cost.
    dearest: i64,
    budget: &'b Budget,
}

impl<K: Clone + Eq + Hash> Builder<'_, K> {
    fn run<S: Successors<Key = K>>(&mut self, source: &mut S) -> Result<(), S::Error> {
        for key in
            source.starts().into_iter().filter(|_| self.graph.bound.is_none_or(|bound| bound >= 0)).collect::<Vec<K>>()
        {
            self.reach(key, 0, (NONE, 0))?;
        }
        self.graph.start_count = self.keys.len();
        let kept = self.keys.iter().take(KEPT_STARTS).map(|key| source.state(key));
        self.graph.starts = kept.collect::<Result<_, S::Error>>()?;
        let (mut found, mut is_known) = (Vec::new(), Vec::new());
        while let Some((now, nodes)) = self.waiting.pop_first() {
            self.now = now;
            for node in nodes {
                if std::mem::replace(&mut self.graph.nodes[node as usize].is_expanded, true) {
                    continue;
                }
                let is_end = source.expand(&self.keys[node as usize], now, &mut found)?;
                self.budget.tick(2 * found.len() as u64)?;
                let first = self.graph.edges.len() as u32;
                for (key, step, cost) in found.drain(..) {
                    is_known.resize(is_known.len().max(step as usize + 1), false);
                    if !std::mem::replace(&mut is_known[step as usize], true) {
                        self.graph.steps.insert(step, source.step(step));
                    }
                    let total = now.saturating_add(cost);
                    if cost > self.dearest || self.graph.bound.is_some_and(|bound| total > bound) {
                        continue;
                    }
                    let to = self.reach(key, total, (node, step))?;
                    make_room(&self.graph.edges, 1, self.budget)?;
                    self.graph.edges.push(Edge { to, step, cost });
                }
                let visit = &mut self.graph.nodes[node as usize];
                (visit.is_end, visit.edges) = (is_end, first..self.graph.edges.len() as u32);
            }
        }
        Ok(())
    }

    fn reach(&mut self, key: K, cost: i64, parent: (Node, u32)) -> Result<Node> {
        let node = match self.numbers.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                // The table and the other lists grow at about the same time.
                make_room(&self.keys, 4, self.budget)?;
                self.keys.push(new.key().clone());
                self.graph.nodes.push(Visit { cost, is_end: false, is_expanded: false, parent, edges: 0..0 });
                let node = *new.insert(self.keys.len() as Node - 1);
                self.waiting.entry(cost).or_default().push(node);
                return Ok(node);
            }
        };
        let visit = &mut self.graph.nodes[node as usize];
        if cost < visit.cost && !visit.is_expanded {
            (visit.cost, visit.parent) = (cost, parent);
            self.waiting.entry(cost).or_default().push(node);
        }
        Ok(node)
    }
}

/// Fails if the list is full, and there is no room for so many more like it.
#[inline]
fn make_room<T>(list: &Vec<T>, copies: usize, budget: &Budget) -> Result<()> {
    match list.len() {
        length if length < list.capacity() => Ok(()),
        length if length > 1 << 30 => Err(Diagnostic::limit("memory-limit", "the graph has over a billion parts")),
        _ => budget.reserve(copies * size_of_val(&list[..])),
    }
}

struct Evaluated<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    query: &'e Query,
    search: &'e Search,
    /// It numbers the steps, and `known` has them by their numbers.
    steps: Steps,
    known: Vec<Step>,
}

impl Evaluated<'_, '_> {
    fn visit(&mut self, state: &State, cost: i64, out: &mut Vec<(State, u32, i64)>) -> Result<bool> {
        let (Query { until, ending, moves, ask, .. }, evaluator) = (self.query, &mut *self.evaluator);
        evaluator.budget.visit(1)?;
        let stops = until.as_ref().map(|until| evaluator.holds(until, state)).transpose()?;
        let is_end = stops != Some(false) && ending.as_ref().map_or(Ok(true), |own| evaluator.holds(own, state))?;
        let moves = if stops == Some(true) { &[] } else { &moves[..] };
        for next in evaluator.successors(moves, state, self.search.spent.saturating_add(cost))? {
            if next.cost < 0 && (*ask != Ask::MaxCost || self.search.within.is_some()) {
                return Err(evaluator.negative_cost(&next.step, next.cost));
            }
            evaluator.budget.tick(1 + next.state.board.shape().cells() as u64 / 64)?;
            let number = self.steps.number(next.step.clone());
            self.known.extend((number as usize == self.known.len()).then_some(next.step));
            out.push((next.state, number, next.cost));
        }
        Ok(is_end)
    }
}

impl Successors for Evaluated<'_, '_> {
    type Key = State;
    type Error = Diagnostic;

    fn starts(&mut self) -> Vec<State> {
        self.search.starts.iter().collect()
    }

    fn expand(&mut self, state: &State, cost: i64, out: &mut Vec<(State, u32, i64)>) -> Result<bool> {
        self.visit(state, cost, out).map_err(|error| self.evaluator.locate(error, state, None))
    }

    fn state(&mut self, state: &State) -> Result<State> {
        Ok(state.clone())
    }

    fn step(&self, number: u32) -> Step {
        self.known[number as usize].clone()
    }

    fn limit(error: Diagnostic) -> Result<Diagnostic> {
        if error.cause() == Cause::Limit { Ok(error) } else { Err(error) }
    }
}
