//! A changing board, as a few bits for each cell that moves can write.
//!
//! Each such cell has a small number: 0 while it holds the tile that it started with, else one more than the place of
//! its tile among those that moves write. The numbers are kept as bit planes. Where every write puts down the same tile
//! there is one plane, a mask of the cells used up. Which cells and tiles are needed is guessed from the conditions
//! around each write and tested whenever one runs, so a wrong guess costs a new start and never an answer.

use std::sync::Arc;

use super::Domain;
use super::form::word_ranges;
use crate::engine::generic::kernel::Interval;
use crate::value::{Board, Tile};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overlay {
    pub(crate) cells: Domain,
    /// The codes of the tiles that moves write, ascending.
    pub(crate) tiles: Vec<i64>,
}

impl Overlay {
    pub(crate) fn planes(&self) -> usize {
        Interval::below(self.tiles.len() + 1).bits() as usize
    }

    pub(crate) fn words_per_plane(&self) -> usize {
        self.cells.len() / 64 + 1
    }

    pub(crate) fn ranges(&self) -> impl Iterator<Item = Interval> + '_ {
        (0..self.planes()).flat_map(|_| word_ranges(self.cells.len()))
    }

    /// The board that the words describe.
    pub(crate) fn board(&self, words: &[i64], original: &Arc<Board>) -> Arc<Board> {
        let mut board = Arc::clone(original);
        for (place, cell) in self.cells.iter().enumerate() {
            let planes = words.chunks(self.words_per_plane()).enumerate();
            let number: i64 = planes.map(|(plane, words)| (words[place / 64] >> (place % 64) & 1) << plane).sum();
            if let (1.., Some(index)) = (number, original.shape().index(cell.point())) {
                Arc::make_mut(&mut board).set(index, Tile::new(original.kind(), self.tiles[number as usize - 1]));
            }
        }
        board
    }
}
