//! Strongly connected components, in topological order.

use super::{Graph, Node, zeroed};
use crate::budget::Budget;
use crate::diagnostic::Result;

pub(super) struct Components {
    /// Every node, those of a component together. No edge leads to a later component.
    order: Vec<Node>,
    /// For each node, where its component starts in the order.
    pub(super) of: Vec<u32>,
    is_acyclic: bool,
}

/// Set on the entry of a node whose component is known, which also puts it above every time of discovery.
const PLACED: u32 = 1 << 31;

impl Components {
    /// Of the graph with only the edges that pass `keep`.
    pub(super) fn new(graph: &Graph, budget: &Budget, keep: impl Fn(usize) -> bool) -> Result<Components> {
        budget.tick(graph.len() as u64)?;
        Components::acyclic(graph, &keep).map_or_else(|| Components::any(graph, budget, &keep), Ok)
    }

    /// Kahn's method, which is much quicker, and `None` if there is a cycle.
    fn acyclic(graph: &Graph, keep: &impl Fn(usize) -> bool) -> Option<Components> {
        let targets = |node: Node| graph.edges(node).filter(|edge| keep(*edge)).map(|edge| graph.targets[edge]);
        let mut entries: Vec<u32> = zeroed(graph.len(), true);
        (0..graph.len() as Node).for_each(|node| targets(node).for_each(|target| entries[target as usize] += 1));
        let mut order = Vec::with_capacity(graph.len());
        order.extend((0..graph.len() as Node).filter(|node| entries[*node as usize] == 0));
        for taken in 0..graph.len() {
            let node = *order.get(taken)?;
            entries[node as usize] = (graph.len() - 1 - taken) as u32;
            for target in targets(node) {
                entries[target as usize] -= 1;
                if entries[target as usize] == 0 {
                    order.push(target);
                }
            }
        }
        order.reverse();
        Some(Components { order, of: entries, is_acyclic: true })
    }

    /// Tarjan's method, with a stack of its own in place of recursion.
    fn any(graph: &Graph, budget: &Budget, keep: &impl Fn(usize) -> bool) -> Result<Components> {
        // For an open node: the earliest time of discovery, from 1, that it is known to reach.
        let mut low = vec![0; graph.len()];
        let (mut order, mut open, mut clock) = (Vec::with_capacity(graph.len()), Vec::new(), 0);
        let mut path: Vec<(Node, u32, u32)> = Vec::new();
        // Later nodes tend to lie further on, so starting from them keeps the path short.
        for root in (0..graph.len() as Node).rev() {
            let mut entered = (low[root as usize] == 0).then_some(root);
            loop {
                if let Some(node) = entered.take() {
                    budget.tick(1)?;
                    clock += 1;
                    low[node as usize] = clock;
                    open.push(node);
                    path.push((node, clock, graph.edges(node).start as u32));
                }
                let Some((node, time, next)) = path.last_mut() else { break };
                let end = graph.edges(*node).end as u32;
                while *next < end && entered.is_none() {
                    match (keep(*next as usize), graph.targets[*next as usize]) {
                        (true, target) if low[target as usize] == 0 => entered = Some(target),
                        (is_kept, target) => {
                            low[*node as usize] =
                                low[*node as usize].min(if is_kept { low[target as usize] } else { PLACED });
                            *next += 1;
                        }
                    }
                }
                if entered.is_none() {
                    if low[*node as usize] == *time {
                        let first = order.len() as u32;
                        while let Some(member) = open.pop_if(|_| low[*node as usize] < PLACED) {
                            low[member as usize] = PLACED | first;
                            order.push(member);
                        }
                    }
                    path.pop();
                }
            }
        }
        low.iter_mut().for_each(|entry| *entry &= !PLACED);
        Ok(Components { order, of: low, is_acyclic: false })
    }

    /// Each component's nodes, the last in topological order first.
    pub(super) fn backward(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        self.order.chunk_by(|a, b| !self.is_acyclic && self.of[*a as usize] == self.of[*b as usize])
    }

    /// Whether an edge from `source` lies on a cycle, if it was kept.
    pub(super) fn is_inner(&self, graph: &Graph, source: Node, edge: usize) -> bool {
        !self.is_acyclic && self.of[source as usize] == self.of[graph.targets[edge] as usize]
    }
}

impl Graph {
    /// For each node, whether an end can be reached from it.
    pub(crate) fn leads_to_end(&self, budget: &Budget) -> Result<Vec<bool>> {
        let mut leads = self.end_flags();
        if let Some(order) = &self.order {
            for &node in order.iter().rev() {
                self.edges(node).for_each(|edge| leads[node as usize] |= leads[self.targets[edge] as usize]);
            }
            return Ok(leads);
        }
        for component in Components::new(self, budget, |_| true)?.backward() {
            let does =
                |node: &Node| leads[*node as usize] || self.edges(*node).any(|edge| leads[self.targets[edge] as usize]);
            if component.iter().any(does) {
                component.iter().for_each(|node| leads[*node as usize] = true);
            }
        }
        Ok(leads)
    }
}
