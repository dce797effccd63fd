//! What a state graph shows of the ways to its ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Edge, Node, StateGraph};

/// A number of paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// So many.
    Exactly(u64),
    /// Finitely many, but beyond 64 bits.
    Vast,
    /// A cycle lies on one.
    Infinite,
}

/// The edges into each node, with their sources in place of their targets.
struct Reversed {
    firsts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Reversed {
    fn new(graph: &StateGraph) -> Reversed {
        let mut firsts = vec![0; graph.nodes.len() + 1];
        graph.all_edges().for_each(|(_, edge)| firsts[edge.to as usize] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let mut edges = vec![Edge { to: 0, step: 0, cost: 0 }; firsts[graph.nodes.len()] as usize];
        for (from, edge) in graph.all_edges() {
            firsts[edge.to as usize] -= 1;
            edges[firsts[edge.to as usize] as usize] = Edge { to: from, ..edge };
        }
        Reversed { firsts, edges }
    }

    fn edges(&self, node: Node) -> &[Edge] {
        &self.edges[self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
    }
}

impl StateGraph {
    pub(crate) fn ends(&self) -> impl Iterator<Item = Node> + '_ {
        (0..self.nodes.len() as Node).filter(|node| self.nodes[*node as usize].is_end)
    }

    fn all_edges(&self) -> impl Iterator<Item = (Node, Edge)> + '_ {
        (0..self.nodes.len() as Node).flat_map(|node| self.edges(node).iter().map(move |edge| (node, *edge)))
    }

    /// The least cost from each node to an end, or `None`. A negative cost counts as 0.
    pub(crate) fn remaining(&self) -> Vec<Option<i64>> {
        let reversed = Reversed::new(self);
        least_costs(self.nodes.len(), self.ends(), |node| reversed.edges(node).iter().copied())
    }

    /// Whether some path reaches an end within the bound, by steps that are allowed.
    pub(crate) fn is_solvable_by(&self, is_allowed: impl Fn(u32) -> bool) -> bool {
        let edges = |node: Node| self.edges(node).iter().copied().filter(|edge| is_allowed(edge.step));
        let Some(bound) = self.bound else {
            let (mut is_seen, mut waiting) =
                (vec![false; self.nodes.len()], Vec::from_iter(0..self.start_count as Node));
            while let Some(node) = waiting.pop() {
                if self.nodes[node as usize].is_end {
                    return true;
                }
                let targets = edges(node).map(|edge| edge.to);
                waiting.extend(targets.filter(|to| !std::mem::replace(&mut is_seen[*to as usize], true)));
            }
            return false;
        };
        let costs = least_costs(self.nodes.len(), 0..self.start_count as Node, edges);
        self.ends().any(|end| costs[end as usize].is_some_and(|cost| cost <= bound))
    }

    /// The paths to an end that cost `best`, which is the least.
    pub(crate) fn count_cheapest(&self, best: i64) -> Count {
        let cost = |node: Node| self.nodes[node as usize].cost;
        let is_tight = |from: Node, edge: Edge| cost(from).checked_add(edge.cost) == Some(cost(edge.to));
        let order = self.topological(self.ends().filter(|end| cost(*end) == best), is_tight);
        order.map_or(Count::Infinite, |order| self.count(&order, |_| true, is_tight, |end| cost(end) == best))
    }

    /// The paths to an end that cost `best`, which is the most. `None` if a cycle lies on the way to an end.
    pub(crate) fn count_dearest(&self, best: i64) -> Option<Count> {
        let (order, mut most) = (self.topological(self.ends(), |_, _| true)?, vec![i128::MIN; self.nodes.len()]);
        most[..self.start_count].fill(0);
        for &node in &order {
            for edge in self.edges(node) {
                most[edge.to as usize] = most[edge.to as usize].max(most[node as usize] + i128::from(edge.cost));
            }
        }
        let is_tight = |from: Node, edge: Edge| most[from as usize] + i128::from(edge.cost) == most[edge.to as usize];
        let is_best = |end: Node| most[end as usize] == best.into();
        Some(self.count(&order, |start| most[start as usize] == 0, is_tight, is_best))
    }

    fn count(
        &self,
        order: &[Node],
        is_first: impl Fn(Node) -> bool,
        is_used: impl Fn(Node, Edge) -> bool,
        is_best: impl Fn(Node) -> bool,
    ) -> Count {
        let mut counts = vec![0u64; self.nodes.len()];
        (0..self.start_count).for_each(|start| counts[start] = is_first(start as Node).into());
        for &node in order {
            for edge in self.edges(node).iter().filter(|edge| is_used(node, **edge)) {
                counts[edge.to as usize] = counts[edge.to as usize].saturating_add(counts[node as usize]);
            }
        }
        match self.ends().filter(|end| is_best(*end)).fold(0, |all: u64, end| all.saturating_add(counts[end as usize]))
        {
            u64::MAX => Count::Vast,
            count => Count::Exactly(count),
        }
    }

    /// The nodes that lead to some targets by the edges used, each before its successors. `None` if they have a cycle.
    fn topological(
        &self,
        targets: impl Iterator<Item = Node>,
        is_used: impl Fn(Node, Edge) -> bool,
    ) -> Option<Vec<Node>> {
        let reversed = Reversed::new(self);
        // For each node found, its edges from nodes that are not in the order yet.
        let (mut found, mut waits_for) = (Vec::from_iter(targets), vec![None; self.nodes.len()]);
        found.iter().for_each(|node| waits_for[*node as usize] = Some(0u32));
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            for edge in reversed.edges(node).iter().filter(|edge| is_used(edge.to, Edge { to: node, ..**edge })) {
                *waits_for[node as usize].get_or_insert(0) += 1;
                waits_for[edge.to as usize].get_or_insert_with(|| {
                    found.push(edge.to);
                    0
                });
            }
            next += 1;
        }
        let (mut order, mut next) =
            (Vec::from_iter(found.iter().copied().filter(|own| waits_for[*own as usize] == Some(0))), 0);
        while let Some(&node) = order.get(next) {
            for edge in self.edges(node).iter().filter(|edge| is_used(node, **edge)) {
                if let Some(left) = &mut waits_for[edge.to as usize] {
                    *left -= 1;
                    order.extend((*left == 0).then_some(edge.to));
                }
            }
            next += 1;
        }
        (order.len() == found.len()).then_some(order)
    }
}

/// Dijkstra's algorithm.
fn least_costs<E: Iterator<Item = Edge>>(
    count: usize,
    sources: impl Iterator<Item = Node>,
    edges: impl Fn(Node) -> E,
) -> Vec<Option<i64>> {
    let (mut costs, mut waiting) = (vec![None; count], BinaryHeap::from_iter(sources.map(|node| Reverse((0, node)))));
    waiting.iter().for_each(|Reverse((_, node))| costs[*node as usize] = Some(0));
    while let Some(Reverse((cost, node))) = waiting.pop() {
        if costs[node as usize] != Some(cost) {
            continue;
        }
        for edge in edges(node) {
            let total = i64::saturating_add(cost, edge.cost.max(0));
            if costs[edge.to as usize].is_none_or(|known| total < known) {
                costs[edge.to as usize] = Some(total);
                waiting.push(Reverse((total, edge.to)));
            }
        }
    }
    costs
}
