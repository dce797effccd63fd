//! The cheapest path through all the food, for a walker that keeps to an order of rows. `reduce::collect_all` has the
//! argument.
//!
//! Suppose that every move leads to a later row, upward or else downward, or along its own row; and that within one row
//! all go the same way. Then no cell can be come back to, and only the labels of a few rows need room. The kernel tests
//! each move against the order being tried. Passing a label on twice does no harm, so a row can be tried both ways.

use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::space::{Attempt, Interrupt, Space};
use crate::engine::generic::specialise::{Cursor, MEAL, Method, ROWS_AHEAD};
use crate::eval::{Evaluator, Search};
use crate::model::VarId;

/// The least cost, in a space made with `Order::Rows`. No start may be on food.
pub(crate) fn by_rows(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    here: VarId,
    meals: usize,
) -> Attempt<Option<i64>> {
    let shape = search.starts.board.shape();
    let shift = space.cell_shift(here).filter(|_| shape.layers == 1).ok_or(Interrupt::Unsuited)?;
    let cells = shape.cells() as i64;
    if space.costs.high.saturating_mul(cells) >= MEAL - 1 || cells >= i64::MAX / MEAL {
        return Err(Interrupt::Unsuited);
    }
    space.set_cursor(Cursor::Last, meals as i64 * MEAL);
    space.starts.sort_unstable();
    let best = match sweep_rows(space, evaluator, search, shift, false) {
        Err(Interrupt::WholeWindow) => sweep_rows(space, evaluator, search, shift, true),
        best => best,
    };
    let best = best.map_err(|stop| if let Interrupt::WholeWindow = stop { Interrupt::Unsuited } else { stop })?;
    Ok(best.map(|label| MEAL - 1 - label % MEAL).filter(|cost| *cost <= search.within.unwrap_or(i64::MAX)))
}

/// The best label of an end.
fn sweep_rows(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    shift: u32,
    is_upward: bool,
) -> Attempt<Option<i64>> {
    let Method::Rows { window } = space.tactic.method else { unreachable!("the space was made for this") };
    let (shape, mut best) = (search.starts.board.shape(), None);
    let (size, stride) = ((shape.cols as i64) << shift, (shape.stride() as i64) << shift);
    let (ahead, ring) = (ROWS_AHEAD as i64 * stride, |state: i64| (state as u64 & (window - 1)) as usize);
    space.memory[Buffer::Marks].fill(0);
    // No move has led to a row with this count or more.
    let mut empty_from = 0;
    for count in 0..shape.rows {
        let row = (shape.row_start(0, if is_upward { shape.rows - 1 - count } else { count }) as i64) << shift;
        let starts = &space.starts[space.starts.partition_point(|start| *start < row)..];
        for start in starts.iter().take_while(|start| **start < row + size) {
            let label = &mut space.memory[Buffer::Marks][ring(*start)];
            (*label, empty_from) = ((MEAL - 1).max(*label), empty_from.max(count + 1));
        }
        if count >= empty_from {
            continue;
        }
        let later = if is_upward { row - ahead } else { row + stride };
        for (cursor, value) in
            [(Cursor::Row, row), (Cursor::RowSize, size), (Cursor::Ahead, later), (Cursor::AheadSize, ahead)]
        {
            space.set_cursor(cursor, value);
        }
        let mut pass = |head: i64, sense: i64| {
            let cursors = [(Cursor::Sense, sense), (Cursor::Head, head), (Cursor::Limit, head + sense * size)];
            cursors.into_iter().for_each(|(cursor, value)| space.set_cursor(cursor, value));
            loop {
                [Cursor::Ends, Cursor::Now].into_iter().for_each(|cursor| space.set_cursor(cursor, 0));
                let is_done = space.advance(evaluator, &search.starts.board)?;
                best = best.max(space.ends().iter().map(|[_, label]| *label).max());
                space.count(evaluator, space.cursor(Cursor::Now))?;
                if space.cursor(Cursor::Now) > 0 {
                    empty_from = count + ROWS_AHEAD + 1;
                }
                if is_done {
                    return Ok(());
                }
            }
        };
        match pass(row, 1) {
            Err(Interrupt::Unsuited) => pass(row + size - 1, -1)?,
            passed => passed?,
        }
        let (first, marks) = (ring(row), &mut space.memory[Buffer::Marks]);
        let before_turn = (size as usize).min(window as usize - first);
        marks[first..first + before_turn].fill(0);
        marks[..size as usize - before_turn].fill(0);
    }
    Ok(best)
}
