//! The explored part of a space as an explicit graph, for the questions that one pass cannot answer.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::best_first::{BestFirst, Record};
use super::{trace, zeroed};
use crate::budget::as_size;
use crate::diagnostic::Diagnostic;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::space::Run;
use crate::eval::Path;

pub(crate) type Node = u32;

#[derive(Default)]
pub(crate) struct Graph {
    /// Each node's number in the space. The starts come first, in order.
    pub(crate) states: Vec<i64>,
    pub(crate) starts: usize,
    /// With the cost at which each was reached.
    pub(crate) ends: Vec<(Node, i64)>,
    /// Where each node's edges begin and end. They are in the order that the moves are written.
    spans: Vec<[u32; 2]>,
    pub(crate) targets: Vec<Node>,
    /// Empty if every edge has `usual_cost`.
    costs: Vec<i64>,
    usual_cost: i64,
    /// Empty unless steps were asked for.
    steps: Vec<u32>,
    /// The nodes that have edges, if the search met them in a topological order.
    pub(super) order: Option<Vec<Node>>,
}

/// A node for each state number: hashed while the nodes are few among the numbers, then by an array.
#[derive(Default)]
struct Numbering {
    sparse: FxHashMap<i64, Node>,
    /// One more than the node.
    dense: Vec<Node>,
}

impl Numbering {
    fn fit(&mut self, size: u64, nodes: usize) {
        let size = as_size(size);
        if self.dense.is_empty() && size <= (nodes + 1).saturating_mul(4096) && size <= (1 << 24) + 16 * nodes {
            self.dense = zeroed(size, size < 1 << 22);
            self.sparse.drain().for_each(|(state, node)| self.dense[state as usize] = node + 1);
        } else if !self.dense.is_empty()
            && self.dense.len() < size
            && size <= (1 << 24) + 16 * nodes
            && self.sparse.is_empty()
        {
            self.dense.resize(size, 0);
        }
    }

    #[inline]
    fn node(&mut self, state: i64, graph: &mut Graph) -> Node {
        let next = graph.states.len() as Node;
        let node = match self.dense.get_mut(as_size(state as u64)) {
            Some(slot @ 0) => {
                *slot = next + 1;
                next
            }
            Some(slot) => return *slot - 1,
            None => *self.sparse.entry(state).or_insert(next),
        };
        if node == next {
            graph.states.push(state);
            graph.spans.push([0; 2]);
        }
        node
    }
}

impl Graph {
    /// Searches the space, keeping the edges that it logs. Of tight edges only those that stay tight are kept, and
    /// they lose their costs.
    pub(in crate::engine::generic) fn explore(run: &mut Run<'_, '_, BestFirst>) -> Attempt<Graph> {
        let (request, costs) = (run.algorithm.request, run.space.costs);
        let (is_tight, usual_cost) = (request.record == Record::Tight, costs.single());
        // A tight edge that costs something leads to a state that is expanded later.
        let order = (is_tight && costs.low > 0).then(Vec::new);
        let mut graph = Graph { usual_cost: usual_cost.unwrap_or(0), order, ..Graph::default() };
        // Where all moves cost the same, the first way to a state is a best one, and a tight edge stays tight.
        let (may_loosen, mut numbering) = (is_tight && usual_cost.is_none(), Numbering::default());
        run.space.starts.iter().for_each(|start| _ = numbering.node(*start, &mut graph));
        graph.starts = graph.states.len();
        run.explore(&mut |run| {
            numbering.fit(run.space.size(), graph.states.len());
            let (mut last, mut node) = (-1, 0);
            for &[source, target, step, reached, cost] in trace::logged(run.space) {
                if source != last {
                    (last, node) = (source, numbering.node(source, &mut graph) as usize);
                    graph.spans[node][0] = graph.targets.len() as u32;
                    graph.order.iter_mut().for_each(|order| order.push(node as Node));
                }
                let target = numbering.node(target, &mut graph);
                graph.targets.push(target);
                graph.spans[node][1] = graph.targets.len() as u32;
                if usual_cost.is_none() {
                    graph.costs.push(if is_tight { reached + cost } else { cost });
                }
                if request.names_steps {
                    graph.steps.push(step as u32);
                }
            }
            for &[state, cost] in run.ends() {
                let node = numbering.node(state, &mut graph);
                graph.ends.push((node, cost));
            }
            match graph.targets.len().max(graph.states.len()) < 1 << 31 {
                true => Ok(()),
                false => {
                    Err(Diagnostic::limit("memory-limit", "the search has more than two billion moves to keep").into())
                }
            }
        })?;
        if may_loosen {
            let totals = std::mem::take(&mut graph.costs);
            graph.retain(|graph, _, edge| run.cost_of(graph.states[graph.targets[edge] as usize]) == totals[edge]);
        }
        run.evaluator.budget.reserve(24 * graph.states.len())?;
        Ok(graph)
    }

    /// The path that sets out from a node along these edges.
    pub(in crate::engine::generic) fn path(
        &self,
        run: &mut Run<'_, '_, BestFirst>,
        (start, edges): (Node, Vec<usize>),
    ) -> Attempt<Path> {
        run.path(self.states[start as usize], edges.into_iter().map(|edge| self.steps[edge]))
    }

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub(crate) fn edges(&self, node: Node) -> Range<usize> {
        let [first, end] = self.spans[node as usize];
        first as usize..end as usize
    }

    #[inline]
    pub(crate) fn cost(&self, edge: usize) -> i64 {
        self.costs.get(edge).copied().unwrap_or(self.usual_cost)
    }

    /// For each node, whether it is an end.
    pub(super) fn end_flags(&self) -> Vec<bool> {
        let mut flags = vec![false; self.len()];
        self.ends.iter().for_each(|(end, _)| flags[*end as usize] = true);
        flags
    }

    pub(super) fn sole_cost(&self) -> Option<i64> {
        self.costs.is_empty().then_some(self.usual_cost)
    }

    /// Drops the edges that fail `keep`, which is given the source and the edge.
    pub(super) fn retain(&mut self, keep: impl Fn(&Graph, Node, usize) -> bool) {
        for node in 0..self.len() as Node {
            let mut end = self.edges(node).start;
            for edge in self.edges(node) {
                if keep(self, node, edge) {
                    self.targets[end] = self.targets[edge];
                    if !self.costs.is_empty() {
                        self.costs[end] = self.costs[edge];
                    }
                    if !self.steps.is_empty() {
                        self.steps[end] = self.steps[edge];
                    }
                    end += 1;
                }
            }
            self.spans[node as usize][1] = end as u32;
        }
    }

    /// The start and the edges of the path to `end` with the fewest edges; of those, the first by start and by edge.
    /// Only the starts that pass `may_start` count.
    pub(crate) fn first_path(&self, end: Node, may_start: impl Fn(Node) -> bool) -> (Node, Vec<usize>) {
        let mut queue: VecDeque<Node> = (0..self.starts as Node).filter(|start| may_start(*start)).collect();
        let mut parents: Vec<Option<(Node, u32)>> = vec![None; self.len()];
        queue.iter().for_each(|start| parents[*start as usize] = Some((*start, u32::MAX)));
        while let Some(node) = queue.pop_front().filter(|node| *node != end) {
            for edge in self.edges(node) {
                if let parent @ None = &mut parents[self.targets[edge] as usize] {
                    *parent = Some((node, edge as u32));
                    queue.push_back(self.targets[edge]);
                }
            }
        }
        let (mut node, mut edges) = (end, Vec::new());
        while let Some((parent, edge)) = parents[node as usize].filter(|(_, edge)| *edge != u32::MAX) {
            edges.push(edge as usize);
            node = parent;
        }
        edges.reverse();
        (node, edges)
    }
}
