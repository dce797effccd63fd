//! The greatest cost on a graph whose nodes fall into groups that no path comes back to.

use std::collections::VecDeque;

use super::{Graph, Node};
use crate::budget::{Budget, as_size};
use crate::diagnostic::Result;

/// The cost of a path, with its start and its edges.
type Way = (i64, (Node, Vec<usize>));

impl Graph {
    /// The dearest path, if there is one, given each node's group. No edge within a group may cost more than 0, and no
    /// path more than fits an int. `None` if the groups have a cycle.
    pub(crate) fn longest_without_returns(&self, groups: &[usize], budget: &Budget) -> Result<Option<Option<Way>>> {
        let mut members: Vec<Node> = (0..self.len() as Node).collect();
        members.sort_by_key(|node| groups[*node as usize]);
        let count = groups.iter().max().map_or(0, |last| last + 1);
        budget.reserve(as_size(12 * count as u64 + 32 * self.len() as u64))?;
        let of_group = |group: usize| {
            let first = members.partition_point(|node| groups[*node as usize] < group);
            members[first..].iter().copied().take_while(move |node| groups[*node as usize] == group)
        };
        let group_of = |edge: usize| groups[self.targets[edge] as usize];
        let mut degrees = vec![0u32; count];
        for (node, own) in groups.iter().enumerate() {
            self.edges(node as Node).map(group_of).filter(|group| group != own).for_each(|group| degrees[group] += 1);
        }
        let mut ready: Vec<usize> = members
            .chunk_by(|a, b| groups[*a as usize] == groups[*b as usize])
            .map(|own| groups[own[0] as usize])
            .filter(|group| degrees[*group] == 0)
            .collect();
        let (mut costs, mut parents) = (vec![i64::MIN; self.len()], vec![None; self.len()]);
        costs[..self.starts].fill(0);
        let (mut order, mut queue) = (Vec::new(), VecDeque::new());
        while let Some(group) = ready.pop() {
            order.extend(of_group(group));
            // Bellman–Ford within the group, where no cycle gains anything.
            queue.extend(of_group(group).filter(|node| costs[*node as usize] > i64::MIN));
            while let Some(node) = queue.pop_front() {
                budget.tick(1)?;
                for edge in self.edges(node) {
                    let (target, cost) =
                        (self.targets[edge], costs[node as usize].saturating_add(self.cost(edge)).max(i64::MIN / 2));
                    if cost > costs[target as usize] {
                        (costs[target as usize], parents[target as usize]) = (cost, Some((node, edge)));
                        queue.extend((group_of(edge) == group).then_some(target));
                    }
                }
            }
            for next in of_group(group).flat_map(|node| self.edges(node)).map(group_of).filter(|next| *next != group) {
                degrees[next] -= 1;
                ready.extend((degrees[next] == 0).then_some(next));
            }
        }
        if order.len() < self.len() {
            return Ok(None);
        }
        let is_end = self.end_flags();
        let Some(best) = order.iter().filter(|node| is_end[**node as usize]).map(|node| costs[*node as usize]).max()
        else {
            return Ok(Some(None));
        };
        let mut node = *order
            .iter()
            .find(|node| is_end[**node as usize] && costs[**node as usize] == best)
            .expect("some end is the dearest");
        let mut edges = Vec::new();
        while let Some((parent, edge)) = parents[node as usize] {
            edges.push(edge);
            node = parent;
        }
        edges.reverse();
        // The path stops at the first end on it that is as dear.
        let stop = edges
            .iter()
            .position(|edge| is_end[self.targets[*edge] as usize] && costs[self.targets[*edge] as usize] == best);
        edges.truncate(if is_end[node as usize] && best == 0 { 0 } else { stop.map_or(0, |last| last + 1) });
        Ok(Some(Some((best, (node, edges)))))
    }
}
