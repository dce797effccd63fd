//! Counts paths, or finds the dearest, where no state can be come back to, without keeping a single edge.
//!
//! This is Kahn's method with the moves made twice: once to count those that enter each state, and once to pass the
//! tallies on. A state that the second pass never comes to lies on a cycle, or beyond one.

use super::cheapest::breadth_first;
use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::space::{Attempt, Interrupt, Space};
use crate::engine::generic::specialise::{Cursor, Method};
use crate::eval::{Evaluator, Search};

/// Calls `visit` with the tally of each end. `Unsuited` if there is a cycle, or a state has very many ways in.
pub(crate) fn topological(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    visit: &mut dyn FnMut(i64),
) -> Attempt<()> {
    let Method::Topological { tally } = space.tactic.method else { unreachable!("the space was made for this") };
    space.set_cursor(Cursor::Last, i64::MAX);
    let mut taken = [0; 2];
    for (pass, taken) in taken.iter_mut().enumerate() {
        let [marks, entries] = space.memory.pair(Buffer::Marks, Buffer::Claims);
        let entries: &mut [i16] = bytemuck::cast_slice_mut(entries);
        // Setting out counts as one way in, so that the first pass queues no start again.
        space.starts.retain(|start| {
            marks[*start as usize] = tally.with_start(0);
            entries[*start as usize] += if pass == 0 { 1 } else { -1 };
            pass == 0 || entries[*start as usize] == 0
        });
        space.set_cursor(Cursor::Now, pass as i64);
        breadth_first(space, &mut |space| {
            let head = space.cursor(Cursor::Head);
            let is_done = space.advance(evaluator, &search.starts.board)?;
            let states = space.cursor(Cursor::Head) - head;
            *taken += states;
            if pass == 0 {
                space.count(evaluator, states)?;
            } else {
                evaluator.budget.tick(states as u64)?;
                space.ends().iter().for_each(|[_, tally]| visit(*tally));
            }
            space.set_cursor(Cursor::Ends, 0);
            Ok(is_done)
        })?;
    }
    if taken[0] == taken[1] { Ok(()) } else { Err(Interrupt::Unsuited) }
}
