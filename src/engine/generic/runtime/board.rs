//! A board that a kernel writes in place.
//!
//! The kernel stores each new code itself and appends the write to `WRITES`. The host catches up with that log before
//! anything else looks at the board, and undoes from it when a move turns out to be illegal. In a search, a state holds
//! the interned list of the cells that differ from the start, and the one board is switched between states.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::heap::{HEADER, Heap, LEN, items, reserve};
use super::watch::Watches;
use super::{BOARD, Interrupt, WRITES};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::Memory;
use crate::eval::{Evaluator, Write};
use crate::value::{Board, Tile, Value};

/// The words of one write.
const WRITE: usize = 3;
/// The log is emptied when it has grown to this many words, so that it stays in the cache.
pub(crate) const LOG_WORDS: usize = 1 << 12;
/// Beyond this many writes to undo, and so many more for each cell, a copy of the board is the cheaper way.
const MAX_KEPT: (usize, usize) = (1 << 21, 4);

#[derive(Default)]
pub(crate) struct Log {
    /// The length of the log that the board's census and stamp have caught up with.
    seen: usize,
    /// The length that the watches have, which is no less.
    watched: usize,
    /// The writes since the census was last asked for. Beyond a share of the board, counting anew is quicker.
    unasked: usize,
    /// A `play` is under way, so the writes are not the script's own.
    pub(super) is_playing: bool,
    /// In a search: the board at the start, and the list of the cells in which the board at hand differs from it.
    start: Option<Arc<Board>>,
    entered: i64,
    pub(super) watches: Watches,
    /// A Zobrist hash of the writes that the watches have been told of, once it has been asked for.
    hash: Option<u64>,
    /// Room for `intern` to work in.
    spare_indices: Vec<i64>,
    spare_words: Vec<i64>,
}

pub(super) fn board(memory: &Memory) -> &Arc<Board> {
    let Value::Grid(board) = memory.value(BOARD) else { unreachable!("the array holds the board") };
    board
}

/// Counts the time and the memory of a copy of the board against the limits.
pub(super) fn charge_copy(memory: &Memory, budget: &Budget) -> Result<()> {
    let bytes = board(memory).store().bytes().len();
    budget.reserve(bytes).and_then(|()| budget.tick(bytes as u64 / 64))
}

/// One step of a hash of words, with the finaliser of SplitMix64.
pub(super) fn mix(hash: u64, word: i64) -> u64 {
    let mixed = (hash ^ word as u64).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

/// The hash after some writes are made, or undone.
fn toggled(hash: u64, writes: &[[i64; WRITE]]) -> u64 {
    writes.iter().fold(hash, |hash, &[index, old, new]| hash ^ mix(mix(0, index), old) ^ mix(mix(0, index), new))
}

fn board_mut(memory: &mut Memory) -> &mut Board {
    let Value::Grid(board) = memory.value_mut(BOARD) else { unreachable!("the array holds the board") };
    Arc::make_mut(board)
}

impl Log {
    #[inline]
    pub(super) fn begin(&mut self, memory: &mut Memory, board: Arc<Board>) {
        memory.put_value(BOARD, Value::Grid(board));
        memory.words_mut(WRITES)[0] = 1;
        (self.seen, self.watched, self.entered) = (1, 1, 0);
        self.watches.forget();
    }

    #[inline]
    pub(super) fn end(&mut self, memory: &mut Memory) -> Arc<Board> {
        self.start = None;
        let Some(Value::Grid(board)) = memory.take_value(BOARD) else { unreachable!("a board was put there") };
        board
    }

    /// Makes `EnterBoard` and `InternBoard` relative to this board.
    pub(crate) fn search_from(&mut self, start: Arc<Board>) {
        self.start = Some(start);
    }

    /// Tells the board, and the script's record, of the writes that they have not seen.
    #[inline]
    pub(super) fn catch_up(&mut self, memory: &mut Memory, evaluator: &mut Evaluator<'_>, may_forget: bool) {
        let used = memory[WRITES][0] as usize;
        self.tell_watches(memory);
        if used > self.seen {
            let log = std::mem::take(&mut memory[WRITES]);
            let (writes, board) = (log[self.seen..used].as_chunks::<WRITE>().0, board_mut(memory));
            self.unasked += writes.len();

            board.note_writes(
                writes.iter().map(|&[_, old, new]| (old, new)),
                self.unasked <= board.shape().cells() / 32 + 4,
            );
            if self.start.is_none() && !self.is_playing && evaluator.records_writes() {
                let tile = |code: i64| Tile::new(board.kind(), code);
                let writes: Vec<Write> = writes
                    .iter()
                    .map(|&[index, old, new]| Write { index: index as usize, old: tile(old), new: tile(new) })
                    .collect();
                evaluator.record_writes(&writes, self::board(memory));
            }
            memory[WRITES] = log;
        }
        self.seen = if may_forget { 1 } else { used };
        (memory.words_mut(WRITES)[0], self.watched) = (self.seen as i64, self.seen);
    }

    #[inline]
    pub(super) fn tell_watches(&mut self, memory: &Memory) {
        let log = &memory[WRITES];
        let writes = log[self.watched..log[0] as usize].as_chunks().0;
        self.watches.note(writes);
        self.hash = self.hash.map(|hash| toggled(hash, writes));
        self.watched = log[0] as usize;
    }

    /// It is the same whenever the board is, as long as only logged writes change that, which a `seek`'s are not.
    pub(super) fn hash(&mut self, memory: &Memory) -> u64 {
        self.tell_watches(memory);
        *self.hash.get_or_insert(0)
    }

    /// Notes that something which may use the census is about to look at the board.
    pub(super) fn note_reader(&mut self) {
        self.unasked = 0;
    }

    pub(super) fn flush(
        &mut self,
        memory: &mut Memory,
        evaluator: &mut Evaluator<'_>,
        may_forget: bool,
    ) -> std::result::Result<(), Interrupt> {
        self.catch_up(memory, evaluator, may_forget);
        if self.seen / WRITE > MAX_KEPT.0 + MAX_KEPT.1 * board(memory).shape().cells() {
            return Err(Interrupt::Fault);
        }
        let size = (2 * memory[WRITES].len()).min(LOG_WORDS).max(self.seen + WRITE);
        Ok(reserve(memory, WRITES, size, evaluator.budget)?)
    }

    /// Whether the writes beyond a length have left some cell other than it was. The first write that changed a cell
    /// has its old code, and the very first such write nearly always settles the matter.
    pub(super) fn has_changed(&self, memory: &Memory, length: usize) -> bool {
        let (log, store, mut seen) = (&memory[WRITES], board(memory).store(), FxHashSet::default());
        let mut changes = log[length..log[0] as usize].as_chunks::<WRITE>().0.iter().filter(|[_, old, new]| old != new);
        changes.any(|&[index, old, _]| match store.get(index as usize) == Some(old) {
            true => {
                seen.insert(index);
                false
            }
            false => !seen.contains(&index),
        })
    }

    pub(super) fn undo(&mut self, memory: &mut Memory, length: usize) {
        let log = std::mem::take(&mut memory[WRITES]);
        let (board, seen) = (board_mut(memory), self.seen.max(length));
        self.watches.note(log[length..log[0] as usize].as_chunks().0);
        let undone = log[length..log[0] as usize].as_chunks::<WRITE>().0.iter().rev();
        board.restore(undone.map(|&[index, old, _]| (index as usize, old)));
        self.hash = self.hash.map(|hash| toggled(hash, log[length..self.watched.max(length)].as_chunks().0));
        self.watched = self.watched.min(length);
        if seen > length {
            let told = log[length..seen].as_chunks::<WRITE>().0;
            let keeps_census = told.len() <= board.shape().cells() / 32 + 4;
            board.note_writes(told.iter().rev().map(|&[_, old, new]| (new, old)), keeps_census);
        }
        memory[WRITES] = log;
        (memory.words_mut(WRITES)[0], self.seen) = (length as i64, self.seen.min(length));
    }

    /// The log must be empty. A list of differences has an index and a code for each, by ascending index.
    pub(super) fn enter(&mut self, memory: &mut Memory, differences: i64, budget: &Budget) -> Result<()> {
        let start = self.start.as_ref().expect("a search is under way");
        if differences != self.entered {
            let Some(Value::Grid(mut shared)) = memory.take_value(BOARD) else { unreachable!("a board was put there") };
            let (board, old) =
                (Arc::make_mut(&mut shared), if self.entered == 0 { &[] } else { items(memory, self.entered) });
            switch(board, start, [old, items(memory, differences)].map(|list| list.as_chunks().0));
            let work = (old.len() + items(memory, differences).len()) as u64 / 4;
            memory.put_value(BOARD, Value::Grid(shared));
            self.entered = differences;
            budget.tick(work)?;
        }
        Ok(())
    }

    pub(super) fn intern(&mut self, heap: &mut Heap, memory: &mut Memory, budget: &Budget) -> Result<i64> {
        let (log, start) = (&memory[WRITES], self.start.as_ref().expect("a search is under way"));
        if log[0] == 1 {
            return Ok(self.entered);
        }
        let (written, words) = (&mut self.spare_indices, &mut self.spare_words);
        written.clear();
        written.extend(log[1..log[0] as usize].iter().step_by(WRITE));
        written.sort_unstable();
        written.dedup();
        words.clear();
        words.resize(HEADER, 0);
        // The earlier differences are merged with the cells written since.
        let mut earlier = items(memory, self.entered).as_chunks::<2>().0;
        for index in written.iter().copied() {
            let (before, after) = earlier.split_at(earlier.partition_point(|[own, _]| *own < index));
            words.extend_from_slice(before.as_flattened());
            earlier = &after[usize::from(after.first().is_some_and(|[own, _]| *own == index))..];
            let code = board(memory).store().get(index as usize);
            if let Some(code) = code.filter(|_| code != start.store().get(index as usize)) {
                words.extend([index, code]);
            }
        }
        words.extend_from_slice(earlier.as_flattened());
        words[LEN] = (words.len() - HEADER) as i64;
        heap.intern_words(memory, words, 0, budget)
    }

    /// The list of no differences.
    pub(crate) fn unchanged(heap: &mut Heap, memory: &mut Memory, budget: &Budget) -> Result<i64> {
        heap.intern_words(memory, &[0; HEADER], 0, budget)
    }

    /// The board that differs from `start` in the cells of a list.
    pub(crate) fn board_of(memory: &Memory, differences: i64, start: &Arc<Board>) -> Arc<Board> {
        let mut board = Arc::clone(start);
        if !items(memory, differences).is_empty() {
            apply(Arc::make_mut(&mut board), items(memory, differences));
        }
        board
    }
}

/// Takes a board from one list of differences to another. Most cells of one are usually in the other too.
fn switch(board: &mut Board, start: &Board, [mut old, new]: [&[[i64; 2]]; 2]) {
    let reset = |board: &mut Board, index: i64| {
        board.set(index as usize, start.at(index as usize).expect("only cells are written"));
    };
    for &[index, code] in new {
        let mut has_code = false;
        while let [[own, held], rest @ ..] = old
            && *own <= index
        {
            if *own < index {
                reset(board, *own)
            } else {
                has_code = *held == code
            }
            old = rest;
        }
        if !has_code {
            board.set(index as usize, Tile::new(board.kind(), code));
        }
    }
    old.iter().for_each(|[index, _]| reset(board, *index));
}

fn apply(board: &mut Board, differences: &[i64]) {
    differences
        .as_chunks()
        .0
        .iter()
        .for_each(|&[index, code]| board.set(index as usize, Tile::new(board.kind(), code)));
}
