//! Numbers the modes of a search as they are first seen. Their words stand in one buffer, where the kernel reads them.

use std::hint::black_box;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::generic::layout::Packing;

/// An open-addressed table whose slots hold a hash and one more than a mode's number.
#[derive(Default)]
pub(super) struct Modes {
    slots: Vec<[u32; 2]>,
    len: usize,
}

const FIRST_SLOTS: usize = 128;
/// A table with fewer slots stays in the cache.
const CACHED_SLOTS: usize = 1 << 14;

#[inline(always)]
pub(super) fn hash(words: &[i64]) -> u32 {
    let mix = |hash: u64, word: &i64| (hash ^ hash >> 32 ^ *word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(words.iter().fold(0, mix), &0) >> 32) as u32
}

impl Modes {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// One more than the greatest number that a state has so far.
    pub(super) fn size(&self, packing: &Packing) -> u64 {
        if packing.mode_words == 0 { packing.dense_size } else { (self.len as u64) << packing.dense_bits }
    }

    #[inline]
    pub(super) fn clear(&mut self, all: &mut Vec<i64>) {
        if self.len > 0 {
            *self = Modes::default();
            all.clear();
        }
    }

    /// Makes sure that so many more modes can be numbered.
    #[inline]
    pub(super) fn make_room(&mut self, more: usize, budget: &Budget) -> Result<()> {
        while 2 * (self.len + more) > self.slots.len() {
            self.grow(budget)?;
        }
        Ok(())
    }

    /// Reads what numbering these hashes will read. No load waits for a branch, so their cache misses overlap.
    #[inline(always)]
    pub(super) fn warm(&self, hashes: &[u32], all: &[i64], width: usize) {
        if self.slots.len() > CACHED_SLOTS {
            black_box(hashes.iter().fold(0, |sum, hash| sum ^ self.slots[self.home(*hash)][1]));
            let first_word = |hash: &u32| {
                let [own, number] = self.slots[self.home(*hash)];
                all[(number.saturating_sub(1) * u32::from(own == *hash)) as usize * width]
            };
            black_box(hashes.iter().map(first_word).fold(0, |sum, word| sum ^ word));
        }
    }

    /// The number of the mode with these words, which are appended to `all` if it is new. There must be room.
    #[inline(always)]
    pub(super) fn number(&mut self, hash: u32, words: &[i64], all: &mut Vec<i64>) -> usize {
        let mut place = self.home(hash);
        while let [own, number @ 1..=u32::MAX] = self.slots[place] {
            let mode = number as usize - 1;
            let differences = |known: &[i64]| known.iter().zip(words).fold(0, |sum, (a, b)| sum | a ^ b);
            if own == hash && differences(&all[mode * words.len()..][..words.len()]) == 0 {
                return mode;
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.len += 1;
        self.slots[place] = [hash, self.len as u32];
        words.iter().for_each(|word| all.push(*word));
        self.len - 1
    }

    /// From the top bits of the hash, so that slots keep their order as the table grows.
    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let size = (self.slots.len() * if self.slots.len() < 1 << 19 { 8 } else { 2 }).max(FIRST_SLOTS);
        if size as u64 > 1 << 32 {
            return Err(Diagnostic::limit("memory-limit", "the search has more than two billion different states"));
        }
        budget.reserve(8 * size)?;
        // Filled now: a fresh page that is read before it is written is faulted in twice.
        let mut fresh = Vec::with_capacity(size);
        fresh.resize(size, black_box([0; 2]));
        let mut old = std::mem::replace(&mut self.slots, fresh);
        // Half the slots are empty, at random, so they are squeezed out without a branch.
        let mut filled = 0;
        for place in 0..old.len() {
            old[filled] = old[place];
            filled += usize::from(old[place][1] != 0);
        }
        for slot in &old[..filled] {
            let mut place = self.home(slot[0]);
            while self.slots[place][1] != 0 {
                place = (place + 1) & (size - 1);
            }
            self.slots[place] = *slot;
        }
        Ok(())
    }
}
