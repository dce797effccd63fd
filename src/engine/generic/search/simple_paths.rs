//! Depth-first search over the paths of a graph on which no key comes twice.
//!
//! Where every node has a key of its own, corridors are contracted first. A *corridor* node is no start and no end, has
//! at most two neighbours, and has at most one edge to each. A path that enters it from one can only leave by the other,
//! so a run of them is one edge. No path can use a run twice, since it would meet the node at one of its ends twice.

use super::{Graph, Node};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// A run of the graph's edges. It has the first, which decides the rest.
#[derive(Clone, Copy)]
struct Arc {
    target: Node,
    key: u32,
    cost: i64,
    edge: u32,
}

pub(crate) struct SimplePaths<'g> {
    graph: &'g Graph,
    keys: &'g [u32],
    is_end: Vec<bool>,
    is_corridor: Vec<bool>,
    /// By node: where its arcs begin. One more closes the last.
    firsts: Vec<u32>,
    arcs: Vec<Arc>,
}

/// What a visitor wants after a path.
pub(crate) enum Next {
    /// Only paths that cost at most this much.
    Within(i64),
    Stop,
}

impl<'g> SimplePaths<'g> {
    /// `keys` are numbered from 0 in the order of the nodes. The sum of all the costs' sizes must fit an `i64`.
    pub(crate) fn new(graph: &'g Graph, keys: &'g [u32], budget: &Budget) -> Result<SimplePaths<'g>> {
        budget.reserve(16 * graph.len() + size_of::<Arc>() * graph.targets.len())?;
        let (is_end, is_useful) = (graph.end_flags(), graph.leads_to_end(budget)?);
        let has_own_keys = keys.last().is_some_and(|last| *last as usize + 1 == keys.len());
        let mut is_corridor: Vec<bool> =
            (0..graph.len()).map(|node| has_own_keys && node >= graph.starts && !is_end[node]).collect();
        let mut neighbours = vec![[Node::MAX; 2]; graph.len()];
        for node in 0..graph.len() as Node {
            let targets = &graph.targets[graph.edges(node)];
            is_corridor[node as usize] &= targets.len() < 2 || (targets.len() == 2 && targets[0] != targets[1]);
            for (own, other) in targets.iter().flat_map(|target| [(node, *target), (*target, node)]) {
                match neighbours[own as usize].iter_mut().find(|known| [other, Node::MAX].contains(known)) {
                    Some(place) if own != other => *place = other,
                    _ => is_corridor[own as usize] = false,
                }
            }
        }
        let mut paths = SimplePaths { graph, keys, is_end, is_corridor, firsts: vec![0], arcs: Vec::new() };
        for node in 0..graph.len() as Node {
            for edge in graph.edges(node).filter(|_| !paths.is_corridor[node as usize]) {
                let (cost, last) =
                    paths.run(node, edge).fold((0, edge), |(cost, _), own| (cost + graph.cost(own), own));
                let target = graph.targets[last];
                if !paths.is_corridor[target as usize] && is_useful[target as usize] {
                    paths.arcs.push(Arc { target, key: keys[target as usize], cost, edge: edge as u32 });
                }
            }
            paths.firsts.push(paths.arcs.len() as u32);
        }
        budget.tick(graph.targets.len() as u64)?;
        Ok(paths)
    }

    /// An edge, and those by which a path must go on from it.
    fn run(&self, source: Node, edge: usize) -> impl Iterator<Item = usize> {
        let step = |&(from, edge): &(Node, usize)| {
            let node = Some(self.graph.targets[edge]).filter(|node| self.is_corridor[*node as usize])?;
            Some((node, self.graph.edges(node).find(|own| self.graph.targets[*own] != from)?))
        };
        std::iter::successors(Some((source, edge)), step).map(|(_, edge)| edge)
    }

    /// The node from which alone the sole end can be entered, and that end. A path that goes elsewhere from that node
    /// can never end.
    fn last_junction(&self) -> Option<(Node, Node)> {
        let [(end, _)] = self.graph.ends[..] else { return None };
        let enters = |node: &Node| self.arcs[self.span(*node)].iter().any(|arc| arc.target == end);
        let mut sources = (0..self.graph.len() as Node).filter(enters);
        sources.next().filter(|_| sources.next().is_none()).map(|source| (source, end))
    }

    #[inline]
    fn span(&self, node: Node) -> std::ops::Range<usize> {
        self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize
    }

    /// Visits each path that costs at most `within`, by start and then by edge, with its end, its cost, and a way to
    /// get its start and its edges.
    pub(crate) fn each(
        &self,
        mut within: i64,
        budget: &Budget,
        mut visit: impl FnMut(Node, i64, &dyn Fn() -> (Node, Vec<usize>)) -> Next,
    ) -> Result<()> {
        /// A node of the path, with its arcs that are still to try.
        struct Frame {
            key: u32,
            next: u32,
            end: u32,
            cost: i64,
        }
        let (mut is_used, mut stack, mut steps) = (vec![false; self.graph.len()], Vec::<Frame>::new(), 0u64);
        let (junction, goal) = self.last_junction().unwrap_or((Node::MAX, Node::MAX));
        for start in 0..self.graph.starts as Node {
            let mut entered = Some((start, self.keys[start as usize], 0));
            while let Some((node, key, cost)) = entered.take() {
                if self.is_end[node as usize] {
                    let path = || {
                        let (mut source, mut edges) = (start, Vec::new());
                        for arc in stack.iter().map(|frame| self.arcs[frame.next as usize - 1]) {
                            edges.extend(self.run(std::mem::replace(&mut source, arc.target), arc.edge as usize));
                        }
                        (start, edges)
                    };
                    let Next::Within(most) = visit(node, cost, &path) else { return Ok(()) };
                    within = most;
                }
                let mut arcs = self.span(node);
                if node == junction {
                    let into_goal = |arc: &usize| self.arcs[*arc].target == goal;
                    arcs = arcs.clone().find(into_goal).unwrap_or(0)..arcs.rfind(into_goal).map_or(0, |last| last + 1);
                }
                is_used[key as usize] = true;
                stack.push(Frame { key, next: arcs.start as u32, end: arcs.end as u32, cost });
                steps += 1;
                if steps.is_multiple_of(1024) {
                    budget.visit(1024)?;
                }
                while let Some(top) = stack.last_mut() {
                    if top.next == top.end {
                        is_used[top.key as usize] = false;
                        stack.pop();
                        continue;
                    }
                    let arc = self.arcs[top.next as usize];
                    top.next += 1;
                    if !is_used[arc.key as usize] && top.cost + arc.cost <= within {
                        entered = Some((arc.target, arc.key, top.cost + arc.cost));
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
