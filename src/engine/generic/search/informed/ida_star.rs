//! IDA*: depth-first searches up to a rising threshold on the cost plus the bound. It takes over when A* has filled the
//! memory, and keeps only the paths under way and a cache of recent states.
//!
//! Every move must cost something, or a search could go round a cycle for ever.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{BATCH, Found, Guide};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::search::expansion::Expander;

const MAX_CACHE_WORDS: usize = 1 << 23;
const NO_PARENT: i64 = -1;

/// An entry of the stack is its parent's place, its step and its cost, and then its state.
const PREFIX: usize = 3;

/// No path may cost less than `threshold`. `reached` is told each higher cost of which that is so.
pub(in crate::engine::generic) fn ida_star(
    expander: &mut Expander<'_, '_, '_>,
    guide: &mut Guide<'_>,
    mut threshold: i64,
    reached: &mut dyn FnMut(i64),
) -> Attempt<Found> {
    let size = PREFIX + expander.width;
    while threshold <= expander.last() {
        reached(threshold);
        guide.improve(expander)?;
        let (mut cache, mut next) = (Cache::new(expander), i64::MAX);
        // `stack` has the entries that wait, whose places ascend, and all their ancestors.
        let (mut stack, mut waiting, mut taken) = (Vec::<i64>::new(), Vec::<i64>::new(), vec![NO_PARENT]);
        let mut batch = expander.starts()?;
        loop {
            for (index, parent) in taken.iter().enumerate() {
                for edge in batch.edges(index).rev() {
                    let grandparent = usize::try_from(*parent).ok().and_then(|own| usize::try_from(stack[own]).ok());
                    if grandparent.is_some_and(|own| stack[own + PREFIX..own + size] == *edge.target) {
                        continue;
                    }
                    let total = edge.cost.saturating_add(guide.remaining(expander, edge.target, edge.estimate)?);
                    if total > threshold {
                        next = next.min(total);
                    } else if cache.is_improved(edge.target, edge.cost) {
                        waiting.push(stack.len() as i64);
                        stack.extend([*parent, edge.step.into(), edge.cost].iter().chain(edge.target));
                    }
                }
            }
            let Some(top) = waiting.last() else { break };
            stack.truncate(*top as usize + size);
            taken.clear();
            taken.extend(waiting.drain(waiting.len().saturating_sub(BATCH)..));
            batch.clear();
            taken.iter().map(|own| &stack[*own as usize..][..size]).for_each(|own| batch.push(&own[PREFIX..], own[2]));
            expander.expand(&mut batch)?;
            if let Some(end) = batch.end() {
                let (mut entry, mut steps) = (taken[end] as usize, Vec::new());
                while stack[entry] != NO_PARENT {
                    steps.push(stack[entry + 1] as u32);
                    entry = stack[entry] as usize;
                }
                let path = expander.path(&stack[entry + PREFIX..entry + size], steps.into_iter().rev())?;
                return Ok(Some((batch.costs[end], path)));
            }
        }
        threshold = next;
    }
    Ok(None)
}

/// States that this iteration has reached, each after one more than its cost. A new one takes the place of an old.
struct Cache {
    words: Vec<i64>,
    slots: usize,
}

impl Cache {
    fn new(expander: &Expander<'_, '_, '_>) -> Cache {
        let mut words = if expander.effort.budget.forced().is_some() { 1 << 12 } else { MAX_CACHE_WORDS };
        while !expander.effort.budget.has_room(4 * 8 * words) {
            words /= 2;
        }
        let slots = words.div_ceil(1 + expander.width);
        Cache { words: vec![0; slots * (1 + expander.width)], slots }
    }

    /// False if the state is known to have been reached at no more cost.
    #[inline]
    fn is_improved(&mut self, state: &[i64], cost: i64) -> bool {
        let slot = ((u128::from(FxBuildHasher.hash_one(state).wrapping_mul(0x9E37_79B9_7F4A_7C15))
            * self.slots as u128)
            >> 64) as usize;
        let entry = &mut self.words[slot * (1 + state.len())..][..1 + state.len()];
        if (1..=cost + 1).contains(&entry[0]) && entry[1..] == *state {
            return false;
        }
        entry[0] = cost + 1;
        entry[1..].copy_from_slice(state);
        true
    }
}
