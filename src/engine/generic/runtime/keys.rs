//! Numbers the keys of a search's states as they are first seen, and keeps the arrays that are indexed by state long
//! enough. The keys' words stand in one array, where the kernel reads them.

use std::hint::black_box;

use super::heap::reserve;
use super::{Deopt, Interrupt, KEYS};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::generic::kernel::{Array, Memory};
use crate::engine::generic::layout::Packing;

#[derive(Default)]
pub(crate) struct Keys {
    /// An open-addressed table whose slots hold a hash and one more than a key's number.
    slots: Vec<[u32; 2]>,
    len: usize,
    /// The words in a key, and the bits of a state's number below its key's.
    width: usize,
    dense_bits: u32,
    /// The arrays that are indexed by state, each with its bits for 64 states.
    indexed: Vec<(Array, u64)>,
    /// The states met in this search.
    pub(crate) states: u64,
}

/// An array that is indexed by state may grow to this many words however few of them are used.
const MAX_SPARSE_WORDS: u64 = 4 << 20;
/// Keys are numbered this many at a time, so that their cache misses overlap.
const BATCH: usize = 64;
const FIRST_SLOTS: usize = 128;
/// A table with fewer slots stays in the cache.
const CACHED_SLOTS: usize = 1 << 14;

#[inline(always)]
fn hash(words: &[i64]) -> u32 {
    let mix = |hash: u64, word: &i64| (hash ^ hash >> 32 ^ *word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(words.iter().fold(0, mix), &0) >> 32) as u32
}

impl Keys {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Forgets the last search.
    #[inline]
    pub(crate) fn reset(&mut self, memory: &mut Memory, packing: &Packing) {
        if self.len > 0 {
            (self.slots, self.len) = (Vec::new(), 0);
            memory[KEYS].clear();
        }
        (self.width, self.dense_bits, self.states) = (packing.key_words, packing.dense_bits, 0);
        self.indexed.clear();
    }

    /// From now on `array` has `bits` for each 64 states of every key.
    pub(crate) fn index(
        &mut self,
        memory: &mut Memory,
        array: Array,
        bits: u64,
        budget: &Budget,
    ) -> Result<(), Interrupt> {
        self.indexed.push((array, bits));
        self.cover(memory, budget)
    }

    fn cover(&self, memory: &mut Memory, budget: &Budget) -> Result<(), Interrupt> {
        for &(array, bits) in &self.indexed {
            let words = ((self.len as u64) << self.dense_bits).div_ceil(64).saturating_mul(bits).div_ceil(64);
            if words > memory[array].len() as u64 {
                // With its dense parts in the key, a state costs about four words; here it has come to cost twice that.
                if self.dense_bits > 0 && words > MAX_SPARSE_WORDS && words > 8 * (self.states + self.len as u64) {
                    return Err(Interrupt::Deopt(Deopt::HashEverything));
                }
                reserve(memory, array, usize::try_from(words).unwrap_or(usize::MAX / 16), budget)?;
            }
        }
        Ok(())
    }

    /// The number of the key whose words begin `from`.
    pub(crate) fn intern(&mut self, memory: &mut Memory, from: Array, budget: &Budget) -> Result<i64, Interrupt> {
        self.make_room(1, budget)?;
        let ([words, all], known) = (memory.pair(from, KEYS), self.len);
        let key = self.number(hash(&words[..self.width]), &words[..self.width], all);
        if key == known {
            self.cover(memory, budget)?;
        }
        Ok(key as i64)
    }

    /// Numbers the keys of many states. Each record has a dense number, which becomes the state's; then other words, up
    /// to `prefix` in all; and then the key.
    pub(crate) fn intern_all(
        &mut self,
        memory: &mut Memory,
        from: Array,
        used: usize,
        prefix: usize,
        budget: &Budget,
    ) -> Result<(), Interrupt> {
        let [records, all] = memory.pair(from, KEYS);
        for batch in records[..used].chunks_mut(BATCH * (prefix + self.width)) {
            self.make_room(BATCH, budget)?;
            // Spelt out, so that the loops over the words are unrolled.
            match self.width {
                1 => self.intern_batch(batch, prefix, 1, all),
                2 => self.intern_batch(batch, prefix, 2, all),
                3 => self.intern_batch(batch, prefix, 3, all),
                4 => self.intern_batch(batch, prefix, 4, all),
                width => self.intern_batch(batch, prefix, width, all),
            }
        }
        self.cover(memory, budget)
    }

    #[inline(always)]
    fn intern_batch(&mut self, batch: &mut [i64], prefix: usize, width: usize, all: &mut Vec<i64>) {
        let (mut hashes, count) = ([0; BATCH], batch.len() / (prefix + width));
        hashes
            .iter_mut()
            .zip(batch.chunks_exact(prefix + width))
            .for_each(|(own, record)| *own = hash(&record[prefix..][..width]));
        self.warm(&hashes[..count], all, width);
        for (hash, record) in hashes.into_iter().zip(batch.chunks_exact_mut(prefix + width)) {
            record[0] |= (self.number(hash, &record[prefix..][..width], all) as i64) << self.dense_bits;
        }
    }

    /// Makes sure that so many more keys can be numbered.
    #[inline]
    fn make_room(&mut self, more: usize, budget: &Budget) -> Result<()> {
        while 2 * (self.len + more) > self.slots.len() {
            self.grow(budget)?;
        }
        Ok(())
    }

    /// Reads what numbering these hashes will read. No load waits for a branch, so their cache misses overlap.
    #[inline(always)]
    fn warm(&self, hashes: &[u32], all: &[i64], width: usize) {
        if self.slots.len() > CACHED_SLOTS {
            black_box(hashes.iter().fold(0, |sum, hash| sum ^ self.slots[self.home(*hash)][1]));
            let first_word = |hash: &u32| {
                let [own, number] = self.slots[self.home(*hash)];
                all[(number.saturating_sub(1) * u32::from(own == *hash)) as usize * width]
            };
            black_box(hashes.iter().map(first_word).fold(0, |sum, word| sum ^ word));
        }
    }

    /// The number of the key with these words, which are appended to `all` if it is new. There must be room.
    #[inline(always)]
    fn number(&mut self, hash: u32, words: &[i64], all: &mut Vec<i64>) -> usize {
        let mut index = self.home(hash);
        while let [own, number @ 1..=u32::MAX] = self.slots[index] {
            let key = number as usize - 1;
            let differences = |known: &[i64]| known.iter().zip(words).fold(0, |sum, (a, b)| sum | a ^ b);
            if own == hash && differences(&all[key * words.len()..][..words.len()]) == 0 {
                return key;
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.len += 1;
        self.slots[index] = [hash, self.len as u32];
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
        for index in 0..old.len() {
            old[filled] = old[index];
            filled += usize::from(old[index][1] != 0);
        }
        for slot in &old[..filled] {
            let mut index = self.home(slot[0]);
            while self.slots[index][1] != 0 {
                index = (index + 1) & (size - 1);
            }
            self.slots[index] = *slot;
        }
        Ok(())
    }
}
