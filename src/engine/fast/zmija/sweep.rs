//! The sweep over the rows.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::fast::walk::{Heading, Walk};
use crate::value::{Board, Code, Point, Store, TileSet};

/// The shortest walk that eats every apple, for a snake that faces right; `None` if there is none.
pub(super) fn sweep(
    board: &Board,
    apples: &TileSet,
    start: Point,
    with_moves: bool,
    budget: &Budget,
) -> Result<Option<Walk>> {
    let (bottom, mut col) = (start.row as usize, start.col as usize);
    let extents: Vec<_> = (0..board.shape().rows).map(|row| extent(board, apples, row)).collect();
    budget.tick(board.shape().cells() as u64 / 64)?;
    let behind = extents[bottom].is_some_and(|(first, _)| first < col);
    if behind || extents[bottom + 1..].iter().any(Option::is_some) {
        return Ok(None);
    }

    let top = extents.iter().position(Option::is_some).unwrap_or(bottom);
    let mut walk = Walk::default();
    for row in (top..=bottom).rev() {
        let this_and_next = extents[row.saturating_sub(1)..=row].iter().flatten();
        let (heading, turn) = match (bottom - row) % 2 {
            0 => (Heading::Right, this_and_next.fold(col, |turn, (_, last)| turn.max(*last))),
            _ => (Heading::Left, this_and_next.fold(col, |turn, (first, _)| turn.min(*first))),
        };
        walk.extend(heading, turn.abs_diff(col), with_moves);
        walk.extend(Heading::Up, usize::from(row > top), with_moves);
        col = turn;
    }
    budget.visit(walk.cost + 1)?;
    Ok(Some(walk))
}

/// The columns of a row's first and last apple.
fn extent(board: &Board, apples: &TileSet, row: usize) -> Option<(usize, usize)> {
    let start = board.shape().row_start(0, row);
    let mut indices = start..start + board.shape().cols;
    let byte = apples.single().filter(|tile| tile.kind() == board.kind()).and_then(|tile| i8::narrow(tile.code()));
    if let (Store::I8(_), Some(byte)) = (board.store(), byte) {
        // `memchr` picks the widest vectors that the processor has.
        let bytes = &board.store().bytes()[indices];
        return Some((memchr::memchr(byte as u8, bytes)?, memchr::memrchr(byte as u8, bytes)?));
    }
    let is_apple = |index: &usize| board.at(*index).is_some_and(|tile| apples.contains(tile));
    let first = indices.find(is_apple)?;
    Some((first - start, indices.rfind(is_apple).unwrap_or(first) - start))
}
