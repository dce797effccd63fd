//! Counts paths, or finds the dearest, in one pass over the state numbers.
//!
//! If every move leads to a higher number, the numbers are a topological order, and only the tallies just ahead need
//! room. The kernel tests that at each move and gives up at the first that does not, so nothing is proved beforehand.

use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::space::{Attempt, Space};
use crate::engine::generic::specialise::{Cursor, Method};
use crate::eval::{Evaluator, Search};

/// Calls `visit` with the tally of each end.
pub(crate) fn sweep(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    visit: &mut dyn FnMut(i64),
) -> Attempt<()> {
    let Method::Sweep { tally, window } = space.tactic.method else { unreachable!("the space was made for a sweep") };
    let mut starts = std::mem::take(&mut space.starts);
    starts.sort_unstable();
    let limits = starts.iter().skip(1).copied().chain([space.size() as i64]);
    for (&start, limit) in starts.iter().zip(limits) {
        let mark = &mut space.memory[Buffer::Marks][(start as u64 & (window - 1)) as usize];
        *mark = tally.with_start(*mark);
        // No move goes beyond the window, so once a whole one has been empty, all is until the next start.
        for first in (start..limit).step_by(window as usize) {
            space.set_cursor(Cursor::Head, first);
            space.set_cursor(Cursor::Limit, limit.min(first + window as i64));
            let (mut is_done, mut swept) = (false, 0);
            while !is_done {
                is_done = space.advance(evaluator, &search.starts.board)?;
                space.ends().iter().for_each(|[_, tally]| visit(*tally));
                swept += space.cursor(Cursor::Now);
                space.count(evaluator, space.cursor(Cursor::Now))?;
                [Cursor::Ends, Cursor::Now].into_iter().for_each(|cursor| space.set_cursor(cursor, 0));
            }
            if swept == 0 {
                break;
            }
        }
    }
    Ok(())
}
