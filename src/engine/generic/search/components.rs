//! Strongly connected components, in topological order.

use super::{Graph, Node};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::space::zeroed;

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

    /// Much quicker, and `None` if there is a cycle.
    fn acyclic(graph: &Graph, keep: &impl Fn(usize) -> bool) -> Option<Components> {
        let (mut order, mut of) = graph.in_order(keep, |_, _| {})?;
        order.reverse();
        order.iter().zip(0..).for_each(|(node, place)| of[*node as usize] = place);
        Some(Components { order, of, is_acyclic: true })
    }

    /// Tarjan's method, with a stack of its own in place of recursion.
    pub(super) fn any(graph: &Graph, budget: &Budget, keep: &impl Fn(usize) -> bool) -> Result<Components> {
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
    /// Kahn's method: visits the source and target of each kept edge, after all edges into that source. Gives the nodes in
    /// that order and a zero for each, or `None` on meeting a cycle.
    #[inline]
    pub(super) fn in_order(
        &self,
        keep: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, usize),
    ) -> Option<(Vec<Node>, Vec<u32>)> {
        let targets = |node: Node| self.edges(node).filter(|edge| keep(*edge)).map(|edge| self.targets[edge]);
        let mut entries: Vec<u32> = zeroed(self.len(), true);
        (0..self.len() as Node).for_each(|node| targets(node).for_each(|target| entries[target as usize] += 1));
        // A node is always written down, and kept only if it is ready: a branch on that could not be predicted.
        let (mut order, mut ready) = (vec![0; self.len() + 1], 0);
        for (node, entries) in (0..).zip(&entries) {
            order[ready] = node;
            ready += usize::from(*entries == 0);
        }
        for taken in 0..self.len() {
            let node = *order[..ready].get(taken)?;
            for target in targets(node) {
                visit(node as usize, target as usize);
                entries[target as usize] -= 1;
                order[ready] = target;
                ready += usize::from(entries[target as usize] == 0);
            }
        }
        order.pop();
        Some((order, entries))
    }

    /// For each node, whether an end can be reached from it.
    pub(crate) fn leads_to_end(&self, budget: &Budget) -> Result<Vec<bool>> {
        let mut leads = vec![false; self.len()];
        self.ends.iter().for_each(|(end, _)| leads[*end as usize] = true);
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
