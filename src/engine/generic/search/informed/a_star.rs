//! A*: states are taken in order of their cost plus a lower bound on what remains.
//!
//! A state that is reached again more cheaply is expanded again, so the bound need only never be too high. That also
//! lets it be replaced by a better one half way, with nothing lost.

use std::collections::BTreeMap;

use super::nodes::{NodeId, Nodes};
use super::{BATCH, Found, Guide, Merging};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::search::expansion::Expander;

/// With an `estimate`, this many states are first taken by their cost alone. So on a small input, where a spec is tried
/// out, a broken promise cannot keep the search from the very states that show it.
const CHECKED_STATES: usize = 1 << 9;

/// The nodes to expand, by the least cost of a path through them and then by the bound. Of equals the last comes first,
/// which goes deep on the final level.
#[derive(Default)]
struct Open {
    buckets: BTreeMap<(i64, i64), Vec<NodeId>>,
    /// Whether the bound is left out of the order.
    is_blind: bool,
    last: i64,
}

impl Open {
    #[inline]
    fn push(&mut self, node: NodeId, cost: i64, remaining: i64) {
        let total = if self.is_blind { cost } else { cost.saturating_add(remaining) };
        if total <= self.last {
            self.buckets.entry((total, remaining)).or_default().push(node);
        }
    }
}

/// `reached` is told each cost that no path is below.
pub(in crate::engine::generic) fn a_star(
    expander: &mut Expander<'_, '_, '_>,
    guide: &mut Guide<'_>,
    merging: &mut Merging,
    reached: &mut dyn FnMut(i64),
) -> Attempt<Found> {
    let (mut nodes, mut batch, mut taken) = (Nodes::new(expander, merging, true)?, expander.batch(), Vec::new());
    let mut open = Open { is_blind: expander.has_estimate(), last: expander.last(), ..Open::default() };
    let mut unchecked = if expander.effort.budget.forced().is_some() { 2 } else { CHECKED_STATES };
    loop {
        for &(node, estimate) in &nodes.fresh {
            if let Some(cost) = nodes.cost(node) {
                open.push(node, cost, guide.remaining(expander, nodes.words(node), estimate)?);
            }
        }
        if guide.improve(expander)? || (open.is_blind && unchecked == 0) {
            open.is_blind &= unchecked > 0;
            for ((_, known), bucket) in std::mem::take(&mut open.buckets) {
                for (node, cost) in bucket.into_iter().filter_map(|node| Some((node, nodes.cost(node)?))) {
                    open.push(node, cost, guide.remaining(expander, nodes.words(node), known)?);
                }
            }
        }
        let Some(mut first) = open.buckets.first_entry() else { return Ok(None) };
        reached(first.key().0);
        let bucket = first.get_mut();
        taken.clear();
        taken.extend(bucket.drain(bucket.len().saturating_sub(BATCH)..));
        if bucket.is_empty() {
            first.remove();
        }
        unchecked = unchecked.saturating_sub(taken.len());
        if let Some(found) = nodes.expand(expander, &mut taken, &mut batch)? {
            return Ok(Some(found));
        }
        nodes.add(expander, &batch, &taken)?;
        if nodes.gains_by_renaming() {
            expander.effort.allow(u64::MAX);
        }
    }
}
