//! Numbers the modes of a search as they are first seen. Their words stand in one buffer, where the kernel reads them.

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::generic::layout::Packing;

/// An open-addressed table. A slot holds the upper half of a hash over one more than a mode's number, so a probe
/// seldom touches the words of another mode, and growing touches none.
#[derive(Default)]
pub(super) struct Modes {
    slots: Vec<u64>,
    len: usize,
    /// The mode last asked for: the moves of one state often lead to the same one.
    recent: usize,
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

    pub(super) fn clear(&mut self, all: &mut Vec<i64>) {
        if self.len > 0 {
            self.slots = vec![0; FIRST_SLOTS];
            (self.len, self.recent) = (0, 0);
            all.clear();
        }
    }

    /// The number of the mode with these words, which are appended to `all` if it is new.
    #[inline]
    pub(super) fn number(&mut self, words: &[i64], all: &mut Vec<i64>, budget: &Budget) -> Result<usize> {
        let is_it = |all: &[i64], mode: usize| all[mode * words.len()..].iter().zip(words).all(|(a, b)| a == b);
        if self.len > 0 && is_it(all, self.recent) {
            return Ok(self.recent);
        }
        if 2 * self.len >= self.slots.len() {
            self.grow(budget)?;
        }
        let mix = |hash: u64, word: &i64| (hash.rotate_left(29) ^ *word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = words.iter().fold(0, mix);
        let tag = mix(hash, &0) >> 32;
        let mut place = self.home(tag);
        self.recent = loop {
            match self.slots[place] {
                0 => {
                    self.len += 1;
                    self.slots[place] = tag << 32 | self.len as u64;
                    all.extend_from_slice(words);
                    break self.len - 1;
                }
                slot if slot >> 32 == tag && is_it(all, slot as u32 as usize - 1) => break slot as u32 as usize - 1,
                _ => place = (place + 1) & (self.slots.len() - 1),
            }
        };
        Ok(self.recent)
    }

    /// The upper bits of the tag, so that slots keep their order as the table grows.
    #[inline]
    fn home(&self, tag: u64) -> usize {
        ((tag * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let size = (2 * self.slots.len()).max(FIRST_SLOTS);
        if size as u64 > 1 << 32 {
            return Err(Diagnostic::limit("memory-limit", "the search has more than two billion different states"));
        }
        budget.reserve(8 * size)?;
        for slot in std::mem::replace(&mut self.slots, vec![0; size]).into_iter().filter(|slot| *slot != 0) {
            let mut place = self.home(slot >> 32);
            while self.slots[place] != 0 {
                place = (place + 1) & (size - 1);
            }
            self.slots[place] = slot;
        }
        Ok(())
    }
}
