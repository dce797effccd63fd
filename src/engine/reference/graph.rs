//! What the queries ask of an explicit graph. Nothing here recurses.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::diagnostic::Result;

pub(super) type Node = usize;
/// Wide enough for any path, so that only an answer can overflow.
pub(super) type Cost = i128;

#[derive(Default)]
pub(super) struct Graph {
    /// Distinct, and in their order.
    pub(super) starts: Vec<Node>,
    /// The nodes where a path may end.
    pub(super) ends: Vec<Node>,
    /// For each node, in the order that the moves are written.
    pub(super) edges: Vec<Vec<Edge>>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: Node,
    pub(super) cost: i64,
    pub(super) step: usize,
}

impl Graph {
    /// Only the paths that reach each node on them at its cost in `costs`.
    pub(super) fn tight(&self, costs: &[Cost], budget: &Budget) -> Result<Graph> {
        let mut graph =
            self.keeping(budget, |node, edge| costs[node].checked_add(edge.cost.into()) == Some(costs[edge.to]))?;
        graph.starts.retain(|&start| costs[start] == 0);
        Ok(graph)
    }

    /// A graph with the same paths of cost at most `bound`, and no others: each of its nodes is a node of this one
    /// reached at one cost. Also gives that node for each.
    pub(super) fn unrolled(&self, bound: i64, budget: &Budget) -> Result<(Graph, Vec<Node>)> {
        let (source, mut graph) = (self.trimmed(budget)?, Graph::default());
        let is_end = source.marked(&source.ends);
        let mut pairs: Vec<(Node, Cost)> = source.starts.iter().map(|&start| (start, 0)).collect();
        let mut numbers: FxHashMap<(Node, Cost), Node> = pairs.iter().copied().zip(0..).collect();
        graph.starts.extend(0..pairs.len());
        while let Some(&(node, cost)) = pairs.get(graph.edges.len()) {
            budget.visit(1)?;
            if is_end[node] {
                graph.ends.push(graph.edges.len());
            }
            let affordable = source.edges[node].iter().filter(|edge| cost + Cost::from(edge.cost) <= bound.into());
            let edges = affordable.map(|edge| {
                let pair = (edge.to, cost + Cost::from(edge.cost));
                let to = *numbers.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() - 1
                });
                Edge { to, ..*edge }
            });
            graph.edges.push(edges.collect());
        }
        Ok((graph, pairs.into_iter().map(|(node, _)| node).collect()))
    }

    /// For each node, whether some end can be reached from it.
    pub(super) fn leads_to_end(&self, budget: &Budget) -> Result<Vec<bool>> {
        let mut reached = vec![false; self.edges.len()];
        flood(&self.predecessors(budget)?, &self.ends, &mut reached, budget)?;
        Ok(reached)
    }

    /// The number of paths from a start to an end, or `None` if a cycle lies on one. Without a modulus, it saturates.
    pub(super) fn count_paths(&self, modulus: Option<i64>, budget: &Budget) -> Result<Option<u64>> {
        let graph = self.trimmed(budget)?;
        if graph.has_cycle(budget)? {
            return Ok(None);
        }
        let add = |a: u64, b: u64| modulus.map_or(a.saturating_add(b), |modulus| (a + b) % modulus as u64);
        let mut counts = vec![0; graph.edges.len()];
        graph.starts.iter().for_each(|&start| counts[start] = 1);
        for node in graph.components(budget)?.into_iter().flatten() {
            graph.edges[node].iter().for_each(|edge| counts[edge.to] = add(counts[edge.to], counts[node]));
        }
        Ok(Some(graph.ends.iter().fold(0, |total, &end| add(total, counts[end]))))
    }

    /// The greatest cost of each node on the way to an end, or `None` if a positive cycle lies on that way. No cycle
    /// may have a negative edge.
    pub(super) fn greatest_costs(&self, budget: &Budget) -> Result<Option<Vec<Cost>>> {
        let graph = self.trimmed(budget)?;
        let mut greatest = vec![Cost::MIN; graph.edges.len()];
        let mut done = vec![false; graph.edges.len()];
        graph.starts.iter().for_each(|&start| greatest[start] = 0);
        for component in graph.components(budget)? {
            let best = component.iter().map(|&node| greatest[node]).max().expect("a component is not empty");
            component.iter().for_each(|&node| (greatest[node], done[node]) = (best, true));
            for edge in component.iter().flat_map(|&node| &graph.edges[node]) {
                // Edges never lead back to an earlier component, so this one lies on a cycle.
                if done[edge.to] && edge.cost > 0 {
                    return Ok(None);
                }
                greatest[edge.to] = greatest[edge.to].max(best + Cost::from(edge.cost));
            }
        }
        Ok(Some(greatest))
    }

    /// Whether a cycle can be reached from a start.
    pub(super) fn has_cycle(&self, budget: &Budget) -> Result<bool> {
        let loops = |node: Node| self.edges[node].iter().any(|edge| edge.to == node);
        Ok(self.components(budget)?.iter().any(|component| component.len() > 1 || loops(component[0])))
    }

    /// The start and the steps of the path to `end` with the fewest edges; of those, the first by start and by edges.
    pub(super) fn first_path(&self, end: Node, budget: &Budget) -> Result<(Node, Vec<usize>)> {
        budget.reserve(self.edges.len() * size_of::<Option<(Node, usize)>>())?;
        let mut parents = vec![None; self.edges.len()];
        let mut seen = self.marked(&self.starts);
        let mut queue = VecDeque::from(self.starts.clone());
        while let Some(node) = queue.pop_front() {
            budget.tick(1)?;
            for edge in &self.edges[node] {
                if !std::mem::replace(&mut seen[edge.to], true) {
                    parents[edge.to] = Some((node, edge.step));
                    queue.push_back(edge.to);
                }
            }
        }
        let (mut node, mut steps) = (end, Vec::new());
        while let Some((parent, step)) = parents[node] {
            steps.push(step);
            node = parent;
        }
        steps.reverse();
        Ok((node, steps))
    }

    /// Only the paths that can still come to an end.
    fn trimmed(&self, budget: &Budget) -> Result<Graph> {
        let useful = self.leads_to_end(budget)?;
        let mut graph = self.keeping(budget, |_, edge| useful[edge.to])?;
        graph.starts.retain(|&start| useful[start]);
        Ok(graph)
    }

    fn keeping(&self, budget: &Budget, keep: impl Fn(Node, &Edge) -> bool) -> Result<Graph> {
        let mut kept = Vec::with_capacity(self.edges.len());
        for (node, edges) in self.edges.iter().enumerate() {
            budget.tick(1)?;
            kept.push(edges.iter().filter(|edge| keep(node, edge)).copied().collect());
        }
        Ok(Graph { starts: self.starts.clone(), ends: self.ends.clone(), edges: kept })
    }

    /// The strongly connected components that a start leads to, in topological order, by Kosaraju's method.
    fn components(&self, budget: &Budget) -> Result<Vec<Vec<Node>>> {
        let mut unseen = vec![true; self.edges.len()];
        let mut finished = Vec::new();
        for &start in &self.starts {
            let mut stack =
                Vec::from_iter(std::mem::take(&mut unseen[start]).then(|| (start, self.edges[start].iter())));
            while let Some((node, edges)) = stack.last_mut() {
                budget.tick(1)?;
                match edges.find(|edge| std::mem::take(&mut unseen[edge.to])) {
                    Some(edge) => stack.push((edge.to, self.edges[edge.to].iter())),
                    None => {
                        finished.push(*node);
                        stack.pop();
                    }
                }
            }
        }
        let (predecessors, mut placed) = (self.predecessors(budget)?, unseen);
        let components = finished.into_iter().rev().map(|node| flood(&predecessors, &[node], &mut placed, budget));
        components.filter(|component| !component.as_ref().is_ok_and(Vec::is_empty)).collect()
    }

    fn predecessors(&self, budget: &Budget) -> Result<Vec<Vec<Node>>> {
        budget.reserve(size_of_val(&self.edges[..]))?;
        let mut predecessors = vec![Vec::new(); self.edges.len()];
        for (node, edges) in self.edges.iter().enumerate() {
            budget.tick(1)?;
            edges.iter().for_each(|edge| predecessors[edge.to].push(node));
        }
        Ok(predecessors)
    }

    fn marked(&self, nodes: &[Node]) -> Vec<bool> {
        let mut marks = vec![false; self.edges.len()];
        nodes.iter().for_each(|&node| marks[node] = true);
        marks
    }
}

/// Marks and lists the nodes that `links` lead to from `sources` through unmarked nodes.
fn flood(links: &[Vec<Node>], sources: &[Node], marks: &mut [bool], budget: &Budget) -> Result<Vec<Node>> {
    let mut mark = |node: &Node| !std::mem::replace(&mut marks[*node], true);
    let mut found: Vec<Node> = sources.iter().copied().filter(&mut mark).collect();
    let mut next = 0;
    while let Some(&node) = found.get(next) {
        budget.tick(1)?;
        found.extend(links[node].iter().copied().filter(&mut mark));
        next += 1;
    }
    Ok(found)
}
