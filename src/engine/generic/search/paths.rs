//! Counting paths and finding the dearest where there are cycles or a `within`, on the components of an explicit graph.

use std::collections::{BTreeMap, BinaryHeap};

use super::components::Components;
use super::{Graph, Node};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// A number of paths. It sticks at 2^63, the least that is no int.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count(pub(crate) u64);

impl Count {
    pub(crate) const NONE: Count = Count(0);
    pub(crate) const INFINITE: Count = Count(u64::MAX);

    /// With a modulus, both are at most that.
    #[inline]
    pub(crate) fn plus(self, other: Count, modulus: Option<i64>) -> Count {
        let sum = self.0.saturating_add(other.0);
        match modulus.map(|modulus| modulus as u64) {
            _ if self == Count::INFINITE || other == Count::INFINITE => Count::INFINITE,
            Some(modulus) => Count(if sum >= modulus { sum - modulus } else { sum }),
            None => Count(sum.min(1 << 63)),
        }
    }
}

pub(crate) enum Longest {
    NoPath,
    Unbounded,
    /// There is both a cycle and an edge of negative cost.
    Undefined,
    /// The cost, and if steps were asked for, the start and the edges of such a path.
    Path(i128, Option<(Node, Vec<usize>)>),
}

/// Paths that have come to a node at some cost, with the last link of one of them.
#[derive(Clone, Copy)]
struct Arrival {
    node: Node,
    count: Count,
    link: Link,
}

#[derive(Clone, Copy)]
enum Link {
    Start(Node),
    /// The place of the link before, and the edge.
    After(usize, u32),
}

impl Graph {
    pub(crate) fn count_paths(&self, within: Option<i64>, modulus: Option<i64>, budget: &Budget) -> Result<Count> {
        let mut total = Count::NONE;
        if let (Some(within), Some(cost @ 1..)) = (within, self.sole_cost()) {
            return self.count_by_steps(within / cost, modulus, budget);
        }
        if let Some(within) = within {
            self.by_cost(within, modulus, None, budget, |_, end, _| total = total.plus(end, modulus))?;
            return Ok(total);
        }
        let mut counts = vec![Count::NONE; self.len()];
        counts[..self.starts].fill(Count(1));
        let mut pass_on = |node: Node, is_on_cycle: bool| {
            let count = if is_on_cycle { Count::INFINITE } else { counts[node as usize] };
            for target in self.edges(node).map(|edge| self.targets[edge] as usize) {
                counts[target] = counts[target].plus(count, modulus);
            }
        };
        if let Some(order) = &self.order {
            order.iter().for_each(|node| pass_on(*node, false));
        } else {
            let components = Components::new(self, budget, |_| true)?;
            for component in components.backward().rev() {
                let is_cycle = self.edges(component[0]).any(|edge| components.is_inner(self, component[0], edge));
                component.iter().for_each(|node| pass_on(*node, is_cycle));
            }
        }
        Ok(self.ends.iter().fold(total, |total, (end, _)| total.plus(counts[*end as usize], modulus)))
    }

    /// Counts the paths of at most so many edges, one length after another.
    fn count_by_steps(&self, most: i64, modulus: Option<i64>, budget: &Budget) -> Result<Count> {
        let (leads_to_end, is_end) = (self.leads_to_end(budget)?, self.end_flags());
        let mut level: Vec<(Node, Count)> = (0..self.starts as Node).map(|start| (start, Count(1))).collect();
        let (mut total, mut counts, mut is_met) = (Count::NONE, vec![Count::NONE; self.len()], vec![false; self.len()]);
        let mut met = vec![0; self.len() + 1];
        for _ in 0..=most {
            budget.visit(level.len() as u64)?;
            let mut used = 0;
            for (node, count) in level.drain(..) {
                if is_end[node as usize] {
                    total = total.plus(count, modulus);
                }
                for &target in &self.targets[self.edges(node)] {
                    counts[target as usize] = counts[target as usize].plus(count, modulus);
                    met[used] = target;
                    used += usize::from(!std::mem::replace(&mut is_met[target as usize], true));
                }
            }
            for &node in &met[..used] {
                let count = std::mem::replace(&mut counts[node as usize], Count::NONE);
                is_met[node as usize] = false;
                level.extend(leads_to_end[node as usize].then_some((node, count)));
            }
            if level.is_empty() {
                break;
            }
        }
        Ok(total)
    }

    pub(crate) fn longest(&mut self, within: Option<i64>, wants_path: bool, budget: &Budget) -> Result<Longest> {
        if let Some(within) = within {
            return self.longest_within(within, wants_path, budget);
        }
        const UNBOUNDED: i128 = i128::MAX;
        let components = Components::new(self, budget, |_| true)?;
        let mut costs = vec![i128::MIN; self.len()];
        costs[..self.starts].fill(0);
        let (mut has_cycle, mut has_gain) = (false, false);
        for component in components.backward().rev() {
            let edges = || component.iter().flat_map(|node| self.edges(*node).map(|edge| (*node, edge)));
            let dearest_inner = edges()
                .filter(|(node, edge)| components.is_inner(self, *node, *edge))
                .map(|(_, edge)| self.cost(edge))
                .max();
            has_cycle |= dearest_inner.is_some();
            // Round a cycle that costs nothing, all its states are as dear as the dearest.
            let entered = component.iter().map(|node| costs[*node as usize]).max().unwrap_or(0);
            let cost = if dearest_inner.is_some_and(|cost| cost > 0) { UNBOUNDED } else { entered };
            for (_, edge) in edges() {
                has_gain |= self.cost(edge) < 0;
                let target = &mut costs[self.targets[edge] as usize];
                *target = (*target).max(if cost == UNBOUNDED { cost } else { cost + i128::from(self.cost(edge)) });
            }
        }
        Ok(match self.ends.iter().map(|(end, _)| (costs[*end as usize], *end)).max() {
            _ if has_cycle && has_gain => Longest::Undefined,
            None => Longest::NoPath,
            Some((UNBOUNDED, _)) => Longest::Unbounded,
            Some((cost, _)) if !wants_path => Longest::Path(cost, None),
            Some((cost, end)) => {
                let cost_of = |node: Node| costs[node as usize];
                self.retain(|graph, node, edge| {
                    cost_of(node).checked_add(graph.cost(edge).into()) == Some(cost_of(graph.targets[edge]))
                });
                Longest::Path(cost, Some(self.first_path(end, |start| cost_of(start) == 0)))
            }
        })
    }

    fn longest_within(&self, within: i64, wants_path: bool, budget: &Budget) -> Result<Longest> {
        let (mut links, mut dearest) = (Vec::new(), None);
        self.by_cost(within, None, wants_path.then_some(&mut links), budget, |cost, _, link| {
            dearest = Some((cost, link))
        })?;
        let Some((cost, mut link)) = dearest else { return Ok(Longest::NoPath) };
        let mut edges = Vec::new();
        let path = loop {
            match link {
                _ if !wants_path => break None,
                Link::Start(start) => break Some((start, edges.into_iter().rev().collect())),
                Link::After(before, edge) => {
                    edges.push(edge as usize);
                    link = links[before];
                }
            }
        };
        Ok(Longest::Path(cost.into(), path))
    }

    /// Follows all paths up to a cost, one cost at a time, and calls `visit` for each end at each cost. Within one cost
    /// the free edges give the order, and a cycle of them makes the count infinite.
    fn by_cost(
        &self,
        within: i64,
        modulus: Option<i64>,
        mut links: Option<&mut Vec<Link>>,
        budget: &Budget,
        mut visit: impl FnMut(i64, Count, Link),
    ) -> Result<()> {
        let (leads_to_end, free) =
            (self.leads_to_end(budget)?, Components::new(self, budget, |edge| self.cost(edge) == 0)?);
        let has_free_edges = (0..self.targets.len()).any(|edge| self.cost(edge) == 0);
        let is_end = self.end_flags();
        let start = |node: Node| Arrival { node, count: Count(1), link: Link::Start(node) };
        let mut later = BTreeMap::from([(0, (0..self.starts as Node).map(start).collect::<Vec<Arrival>>())]);
        let mut present: Vec<Option<Arrival>> = vec![None; self.len()];
        while let Some((now, mut arrivals)) = later.pop_first() {
            let (mut met, mut waiting, mut taken) = (Vec::new(), BinaryHeap::new(), 0);
            loop {
                for arrival in arrivals.drain(..) {
                    match &mut present[arrival.node as usize] {
                        Some(earlier) => earlier.count = earlier.count.plus(arrival.count, modulus),
                        slot => {
                            *slot = Some(arrival);
                            met.push(arrival.node);
                            waiting.extend(has_free_edges.then_some((free.of[arrival.node as usize], arrival.node)));
                        }
                    }
                }
                let next = if has_free_edges { waiting.pop().map(|(_, node)| node) } else { met.get(taken).copied() };
                let Some(Arrival { node, mut count, link }) = next.and_then(|node| present[node as usize]) else {
                    break;
                };
                taken += 1;
                budget.visit(1)?;
                if has_free_edges
                    && self.edges(node).any(|edge| self.cost(edge) == 0 && free.is_inner(self, node, edge))
                {
                    count = Count::INFINITE;
                }
                if is_end[node as usize] {
                    visit(now, count, link);
                }
                let place = links.as_mut().map_or(0, |links| links.len());
                links.iter_mut().for_each(|links| links.push(link));
                for edge in self
                    .edges(node)
                    .filter(|edge| leads_to_end[self.targets[*edge] as usize] && self.cost(*edge) <= within - now)
                {
                    let arrival = Arrival { node: self.targets[edge], count, link: Link::After(place, edge as u32) };
                    if self.cost(edge) == 0 { &mut arrivals } else { later.entry(now + self.cost(edge)).or_default() }
                        .push(arrival);
                }
            }
            met.into_iter().for_each(|node| present[node as usize] = None);
        }
        Ok(())
    }
}
