//! Successors in another mode, which a kernel leaves in the log for the host to number and sift in batches.
//!
//! One at a time, each would wait for its own cache misses: in the table of modes, then in the marks.

use bytemuck::Pod;

use super::host::grow;
use super::{Attempt, Space, modes};
use crate::budget::Budget;
use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::specialise::{Cursor, DEFERRED_WORDS, Method, Sieve};

const BATCH: usize = 64;

impl Space {
    /// Offers the deferred successors to the search, and empties the log.
    pub(super) fn take_deferred(&mut self, budget: &Budget) -> Attempt<()> {
        let log = std::mem::take(&mut self.memory[Buffer::Log]);
        let (used, width) = (self.cursor(Cursor::Log) as usize, self.packing.mode_words);
        let taken = log[..used].chunks(BATCH * (DEFERRED_WORDS + width)).try_for_each(|batch| match width {
            // Spelt out, so that the loops over the words are unrolled.
            1 => self.take_batch(batch, 1, budget),
            2 => self.take_batch(batch, 2, budget),
            3 => self.take_batch(batch, 3, budget),
            4 => self.take_batch(batch, 4, budget),
            _ => self.take_batch(batch, width, budget),
        });
        self.memory[Buffer::Log] = log;
        self.set_cursor(Cursor::Log, 0);
        taken
    }

    #[inline(always)]
    fn take_batch(&mut self, batch: &[i64], width: usize, budget: &Budget) -> Attempt<()> {
        let (records, table) = (batch.chunks_exact(DEFERRED_WORDS + width), &mut self.services.modes);
        let (mut hashes, mut offers, count) = ([0; BATCH], [[0; 2]; BATCH], records.len());
        for (hash, record) in hashes.iter_mut().zip(records.clone()) {
            *hash = modes::hash(&record[DEFERRED_WORDS..]);
        }
        table.make_room(count, budget)?;
        let all = &mut self.memory[Buffer::Modes];
        table.warm(&hashes[..count], all, width);
        for ((offer, hash), record) in offers.iter_mut().zip(hashes).zip(records) {
            let mode = table.number(hash, &record[DEFERRED_WORDS..], all) as i64;
            *offer = [mode << self.packing.dense_bits | record[0], record[1]];
        }
        self.services.cover_modes(&mut self.memory, budget)?;
        self.sift(&offers[..count], budget)
    }

    /// Does for each state and its cost what `Specialiser::offer` does in a kernel.
    fn sift(&mut self, offers: &[[i64; 2]], budget: &Budget) -> Attempt<()> {
        let (sieve, mut tail) = (self.tactic.sieve, self.cursor(Cursor::Tail) as usize);
        if self.memory[Buffer::Queue].len() < tail + 2 * BATCH {
            grow(&mut self.memory[Buffer::Queue], tail + tail / 8 + 2 * BATCH, budget)?;
        }
        let entry = if self.tactic.method == Method::Buckets { 2 } else { 1 };
        let [marks, queue] = self.memory.pair(Buffer::Marks, Buffer::Queue);
        let batch = Batch { offers, queue: &mut queue[tail..], entry, shift: sieve.shift() };
        // With unequal costs, a state with a score is marked only when it is taken.
        let (is_marked, label) = (entry == 1, |cost: i64| sieve.top().wrapping_sub(cost));
        tail += match (sieve, sieve.width()) {
            (Sieve::Bits, _) => batch.sift(marks, true, |old: i64, [state, _]| Sieve::Bits.with(old, state)),
            (Sieve::Labels { .. }, 4) => batch.sift(marks, true, |old: i32, [_, cost]| old.max(label(cost) as i32)),
            (Sieve::Labels { .. }, _) => batch.sift(marks, true, |old: u64, [_, cost]| old.max(label(cost) as u64)),
            (_, 1) => batch.sift(marks, is_marked, |old: i8, [state, _]| sieve.with(old.into(), state) as i8),
            _ => batch.sift(marks, is_marked, |old: i32, [state, _]| sieve.with(old.into(), state) as i32),
        };
        self.set_cursor(Cursor::Tail, tail as i64);
        Ok(())
    }
}

struct Batch<'b> {
    offers: &'b [[i64; 2]],
    queue: &'b mut [i64],
    /// The words that the queue keeps of an offer.
    entry: usize,
    shift: u32,
}

impl Batch<'_> {
    /// Queues each offer that would raise its mark. Gives the words used.
    #[inline(always)]
    fn sift<M: Pod + Ord>(self, marks: &mut [i64], is_marked: bool, raised: impl Fn(M, [i64; 2]) -> M) -> usize {
        let (marks, mut used): (&mut [M], usize) = (bytemuck::cast_slice_mut(marks), 0);
        // Whether a mark is raised follows no pattern, so nothing here branches on it, and the cache misses overlap.
        for offer in self.offers {
            let mark = &mut marks[offer[0] as usize >> self.shift];
            let (old, new) = (*mark, raised(*mark, *offer));
            if is_marked {
                *mark = new;
            }
            self.queue[used..used + 2].copy_from_slice(offer);
            used += self.entry * usize::from(new != old);
        }
        used
    }
}
