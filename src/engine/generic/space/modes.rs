//! Numbers the modes of a search as they are first seen. Their words stand in one buffer, where the kernel reads them.

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::generic::layout::Packing;

/// An open-addressed table whose slots hold a hash and one more than a mode's number, in 12 bytes. The hash of a single
/// word loses nothing, so such a mode is found without a look at its word.
#[derive(Default)]
pub(super) struct Modes {
    slots: Vec<[u32; 3]>,
    len: usize,
}

const FIRST_SLOTS: usize = 64;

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

    /// The number of the mode with these words, which are appended to `all` if it is new.
    #[inline]
    pub(super) fn number(&mut self, words: &[i64], all: &mut Vec<i64>, budget: &Budget) -> Result<usize> {
        if 8 * self.len >= 5 * self.slots.len() {
            self.grow(budget)?;
        }
        // Each step is one to one.
        let mix = |hash: u64, word: &i64| (hash ^ hash >> 32 ^ *word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = mix(words.iter().fold(0, mix), &0);
        let (upper, lower) = ((hash >> 32) as u32, hash as u32);
        let mut place = self.home(upper);
        loop {
            match self.slots[place] {
                [_, _, 0] => break,
                [a, b, number] if (a, b) == (upper, lower) => {
                    let mode = number as usize - 1;
                    if words.len() == 1 || all[mode * words.len()..].iter().zip(words).all(|(a, b)| a == b) {
                        return Ok(mode);
                    }
                }
                _ => {}
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.len += 1;
        self.slots[place] = [upper, lower, self.len as u32];
        words.iter().for_each(|word| all.push(*word));
        Ok(self.len - 1)
    }

    /// From the top bits of the hash, so that slots keep their order as the table grows.
    #[inline]
    fn home(&self, upper: u32) -> usize {
        ((u64::from(upper) * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let size = (self.slots.len() * if self.slots.len() < 1 << 17 { 4 } else { 2 }).max(FIRST_SLOTS);
        if size as u64 > 1 << 32 {
            return Err(Diagnostic::limit("memory-limit", "the search has more than two billion different states"));
        }
        budget.reserve(12 * size)?;
        // Filled now: a fresh page that is read before it is written is faulted in twice.
        let mut fresh = Vec::with_capacity(size);
        fresh.resize(size, std::hint::black_box([0; 3]));
        for slot in std::mem::replace(&mut self.slots, fresh).into_iter().filter(|slot| slot[2] != 0) {
            let mut place = self.home(slot[0]);
            while self.slots[place][2] != 0 {
                place = (place + 1) & (size - 1);
            }
            self.slots[place] = slot;
        }
        Ok(())
    }
}
