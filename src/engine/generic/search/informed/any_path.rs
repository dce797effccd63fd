//! Searches for any path, which head for an end and do not mind the cost.
//!
//! No one order suits every puzzle. A tour is found by taking first the state with the fewest moves, which would
//! otherwise be stranded; a game of captures, by keeping those with the most. So the planner gives each a turn.

use super::nodes::{NodeId, Nodes};
use super::{BATCH, Found, Guide, Merging};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::search::expansion::Expander;

/// Takes the moves as they are declared, or the states with the fewest moves first. It keeps every state that it has met,
/// so it is complete. `compares_costs` must be set if an earlier arrival can do more than a later one.
pub(in crate::engine::generic) fn depth_first(
    expander: &mut Expander<'_, '_, '_>,
    merging: &mut Merging,
    compares_costs: bool,
    is_fewest_first: bool,
) -> Attempt<Found> {
    let (mut nodes, mut batch) = (Nodes::new(expander, merging, compares_costs)?, expander.batch());
    let (mut stack, mut taken) = (Vec::<NodeId>::new(), Vec::new());
    loop {
        taken.clear();
        taken.extend(nodes.fresh.iter().map(|(node, _)| *node));
        if is_fewest_first {
            if let Some(found) = nodes.expand(expander, &mut taken, &mut batch)? {
                return Ok(Some(found));
            }
            let mut order: Vec<(usize, NodeId)> =
                (0..taken.len()).map(|own| (batch.edges(own).len(), taken[own])).collect();
            order.sort_unstable();
            stack.extend(order.iter().rev().filter(|(moves, _)| *moves > 0).map(|(_, node)| *node));
        } else {
            stack.extend(taken.iter().rev());
        }
        let Some(next) = stack.pop() else { return Ok(None) };
        taken.clear();
        taken.push(next);
        if let Some(found) = nodes.expand(expander, &mut taken, &mut batch)? {
            return Ok(Some(found));
        }
        nodes.add(expander, &batch, &taken)?;
    }
}

pub(in crate::engine::generic) enum Beam {
    /// It has found a path, or has dropped no state and so shown that there is none.
    Decided(Found),
    TooNarrow,
}

/// Goes level by level, and keeps the `width` states with the least bound, or without a guide those with the most moves.
pub(in crate::engine::generic) fn beam(
    expander: &mut Expander<'_, '_, '_>,
    merging: &mut Merging,
    compares_costs: bool,
    mut guide: Option<&mut Guide<'_>>,
    width: usize,
) -> Attempt<Beam> {
    let (mut nodes, mut batch) = (Nodes::new(expander, merging, compares_costs)?, expander.batch());
    let (mut level, mut has_dropped) = (nodes.fresh.iter().map(|(node, _)| *node).collect::<Vec<NodeId>>(), false);
    while !level.is_empty() {
        if level.len() > width {
            let mut ranked = Vec::with_capacity(level.len());
            for mut taken in level.chunks(BATCH).map(<[NodeId]>::to_vec) {
                if let Some(guide) = &mut guide {
                    for node in taken {
                        ranked.push((guide.remaining(expander, nodes.words(node), 0)?, node));
                    }
                } else if let Some(found) = nodes.expand(expander, &mut taken, &mut batch)? {
                    return Ok(Beam::Decided(Some(found)));
                } else {
                    ranked.extend((0..taken.len()).map(|own| (-(batch.edges(own).len() as i64), taken[own])));
                }
            }
            ranked.retain(|(rank, _)| *rank != i64::MAX);
            ranked.sort_unstable();
            has_dropped |= ranked.len() > width;
            level = ranked.into_iter().take(width).map(|(_, node)| node).collect();
        }
        for mut taken in std::mem::take(&mut level).chunks(BATCH).map(<[NodeId]>::to_vec) {
            if let Some(found) = nodes.expand(expander, &mut taken, &mut batch)? {
                return Ok(Beam::Decided(Some(found)));
            }
            nodes.add(expander, &batch, &taken)?;
            level.extend(nodes.fresh.iter().map(|(node, _)| *node));
        }
    }
    Ok(if has_dropped { Beam::TooNarrow } else { Beam::Decided(None) })
}
