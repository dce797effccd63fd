//! A set of cells with one bit for each index of the board.

use std::ops::Range;

use crate::value::{Board, Ones, Shape, TileSet};

pub(super) struct CellBits(Vec<u64>);

impl CellBits {
    pub(super) fn empty(shape: Shape) -> CellBits {
        CellBits(vec![0; shape.slots().div_ceil(64)])
    }

    /// The cells that hold one of `tiles`.
    pub(super) fn of(board: &Board, tiles: &TileSet) -> CellBits {
        CellBits(board.cell_bits(tiles))
    }

    pub(super) fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The member of a set that has exactly one.
    pub(super) fn only(&self) -> Option<usize> {
        let mut members = Ones::new(&self.0);
        members.next().filter(|_| members.next().is_none())
    }

    #[inline]
    pub(super) fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn flip(&mut self, index: usize) {
        self.0[index / 64] ^= 1 << (index % 64);
    }

    /// The 64 bits from `index` on.
    #[inline]
    pub(super) fn word_at(&self, index: usize) -> u64 {
        let next = self.0.get(index / 64 + 1).copied().unwrap_or(0);
        ((u128::from(next) << 64 | u128::from(self.0[index / 64])) >> (index % 64)) as u64
    }

    /// The least member among `indices`.
    #[inline]
    pub(super) fn first(&self, mut indices: Range<usize>) -> Option<usize> {
        while !indices.is_empty() {
            let word = self.word_at(indices.start);
            if word != 0 {
                return Some(indices.start + word.trailing_zeros() as usize).filter(|index| *index < indices.end);
            }
            indices.start += 64;
        }
        None
    }

    /// The greatest member among `indices`.
    #[inline]
    pub(super) fn last(&self, mut indices: Range<usize>) -> Option<usize> {
        while !indices.is_empty() {
            let width = indices.len().min(64);
            let word = self.word_at(indices.end - width) << (64 - width);
            if word != 0 {
                return Some(indices.end - 1 - word.leading_zeros() as usize);
            }
            indices.end -= width;
        }
        None
    }
}
