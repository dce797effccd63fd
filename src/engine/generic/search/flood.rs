//! Breadth first, with each level as a set of cells. `reduce::clock` has the argument.
//!
//! A set has a bit for each cell, `row_words` words to a row. The spare bits at a row's end are never open, so a step
//! over the edge is lost like one into a wall.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cheapest::enqueue;
use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::space::{Attempt, Interrupt, Space};
use crate::engine::generic::specialise::{Cursor, MAX_FLOOD_STEP, row_words};
use crate::eval::{Evaluator, Search};
use crate::model::VarId;
use crate::value::{Board, Ones, Point, TileSet};

/// A queue is quicker once this many words have been swept for each state, beyond an allowance for the first levels.
const MAX_WORDS_PER_STATE: u64 = 4;
const FREE_WORDS: u64 = 1 << 17;

/// The least cost. The space is made with `Order::Flood`, and loaded with any one of the starts, of which none may be
/// a goal. A move steps in one of the directions, or may wait.
pub(crate) fn flood(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    here: VarId,
    (directions, waits): (&[Point], bool),
) -> Attempt<Option<i64>> {
    let (board, shape) = (&search.starts.board, search.starts.board.shape());
    let is_short = |dir: &Point| dir.layer == 0 && dir.row.unsigned_abs().max(dir.col.unsigned_abs()) <= MAX_FLOOD_STEP;
    if shape.layers != 1 || !directions.iter().all(is_short) {
        return Err(Interrupt::Unsuited);
    }
    let width = row_words(shape);
    let open = open_cells(board, &evaluator.model.symbols.blocking, width);
    let mut level = vec![0; open.len()];
    for start in search.starts.iter() {
        let Point { row, col, .. } = start.vars[here].point();
        level[row as usize * width + col as usize / 64] |= 1 << (col % 64);
    }
    let reach = directions.iter().map(|dir| dir.row.unsigned_abs() as usize).max().unwrap_or(0);
    let (mut clock, mut met) = (space.starts[0], FxHashMap::<i64, Band>::default());
    let (mut rows, mut swept, mut states) = (0..shape.rows, 0, 0);
    space.memory[Buffer::Marks] = vec![0; open.len()];
    for cost in 1..=search.within.unwrap_or(i64::MAX) {
        let words = rows.start * width..rows.end * width;
        let (count, held) = met.entry(clock).or_default().sift(&mut level[words.clone()], words.start);
        space.count(evaluator, count as i64)?;
        evaluator.budget.reserve(8 * held)?;
        (swept, states) = (swept + held as u64, states + count);
        if swept > FREE_WORDS + MAX_WORDS_PER_STATE * states && !evaluator.budget.is_eager() {
            return Err(Interrupt::Unsuited);
        }
        let is_filled = |row: &usize| level[row * width..][..width].iter().any(|word| *word != 0);
        let Some((top, bottom)) = rows.clone().find(is_filled).zip(rows.rfind(is_filled)) else { break };
        rows = top.saturating_sub(reach)..(bottom + reach + 1).min(shape.rows);
        let words = rows.start * width..rows.end * width;
        let next: &mut [u64] = bytemuck::cast_slice_mut(&mut space.memory[Buffer::Marks][words.clone()]);
        next.fill(0);
        for dir in directions {
            add_shifted(next, &level[words.clone()], dir.row * 64 * width as i64 + dir.col);
        }
        let stay = if waits { !0 } else { 0 };
        for ((next, open), old) in next.iter_mut().zip(&open[words.clone()]).zip(&level[words.clone()]) {
            *next = *next & open | old & stay;
        }
        let Some(later) = tick(space, evaluator, search, clock, &rows)? else { break };
        if space.cursor(Cursor::Found) != 0 {
            return Ok(Some(cost));
        }
        level[words.clone()].copy_from_slice(bytemuck::cast_slice(&space.memory[Buffer::Marks][words]));
        clock = later;
    }
    Ok(None)
}

/// Has the kernel drop from these rows of the marks each cell that fails the tick. Gives the next clock, if there is one.
fn tick(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    clock: i64,
    rows: &Range<usize>,
) -> Attempt<Option<i64>> {
    space.set_cursor(Cursor::TopRow, rows.start as i64);
    space.set_cursor(Cursor::BottomRow, rows.end as i64 - 1);
    enqueue(space, &[clock]);
    while !space.advance(evaluator, &search.starts.board)? {}
    Ok(space.memory[Buffer::Queue][..space.cursor(Cursor::Tail) as usize].get(1).copied())
}

fn open_cells(board: &Board, blocking: &TileSet, width: usize) -> Vec<u64> {
    let shape = board.shape();
    let row = (0..width).map(|word| ((1u128 << shape.cols.saturating_sub(64 * word).min(64)) - 1) as u64);
    let mut open = row.collect::<Vec<u64>>().repeat(shape.rows);
    for Point { row, col, .. } in Ones::new(&board.cell_bits(blocking)).map(|index| shape.point(index)) {
        open[row as usize * width + col as usize / 64] ^= 1 << (col % 64);
    }
    open
}

/// Sets in `to` each bit of `from`, moved up by so many places.
fn add_shifted(to: &mut [u64], from: &[u64], places: i64) {
    let (words, bits) = (places.div_euclid(64), places.rem_euclid(64) as u32);
    let mut add = |words: i64, part: &dyn Fn(&mut [u64], &[u64])| {
        let skipped = (words.unsigned_abs() as usize).min(to.len());
        if words < 0 { part(to, &from[skipped..]) } else { part(&mut to[skipped..], from) }
    };
    add(words, &|to, from| to.iter_mut().zip(from).for_each(|(to, from)| *to |= from << bits));
    if bits > 0 {
        add(words + 1, &|to, from| to.iter_mut().zip(from).for_each(|(to, from)| *to |= from >> (64 - bits)));
    }
}

/// The cells met with one clock: just the words of a set that can hold any.
#[derive(Default)]
struct Band {
    first: usize,
    words: Vec<u64>,
}

impl Band {
    /// Adds some words of a level, from place `first` on, and leaves in them only what is new. Gives the number of new
    /// cells, and of words gone over.
    fn sift(&mut self, level: &mut [u64], first: usize) -> (u64, usize) {
        if self.words.is_empty() {
            self.first = first;
        }
        let (before, held) = (self.first.saturating_sub(first), self.words.len());
        self.words.splice(..0, std::iter::repeat_n(0, before));
        self.first -= before;
        self.words.resize(self.words.len().max(first + level.len() - self.first), 0);
        let mut count = 0;
        for (met, word) in self.words[first - self.first..].iter_mut().zip(level.iter_mut()) {
            *word &= !*met;
            *met |= *word;
            count += u64::from(word.count_ones());
        }
        (count, level.len().max(self.words.len() - held))
    }
}
