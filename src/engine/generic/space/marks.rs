//! The marks as the host sees them: sizing, seeding and clearing. The kernel does the rest.

use super::{Attempt, Space};
use crate::budget::Budget;
use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::specialise::{CURSORS, Method, Sieve, Tactic};

/// Beyond this many, clearing all the marks is no slower than finding each.
pub(crate) const MAX_MARKED: usize = 1 << 14;
/// Fresh marks cost nothing until they are touched, so only larger ones are charged in advance.
const MAX_LAZY_BYTES: usize = 128 << 20;

/// The words of marks for states numbered below `size`.
pub(super) fn words_for(tactic: Tactic, size: u64) -> usize {
    let marks = match (tactic.method, tactic.sieve) {
        (Method::Sweep { window, .. } | Method::Rows { window }, _) => window,
        (Method::Topological { .. }, _) => size,
        (_, Sieve::None) => 0,
        (_, sieve) => size.div_ceil(1 << sieve.shift()),
    };
    (marks as usize * tactic.sieve.width()).div_ceil(8)
}

/// Zeros, written now if most will be used: a fresh page that is read before it is written is faulted in twice.
pub(crate) fn zeroed<T: Clone + Default>(count: usize, will_be_used: bool) -> Vec<T> {
    let mut zeros = vec![T::default(); count];
    if will_be_used {
        zeros.iter_mut().step_by(4096 / size_of::<T>()).for_each(|zero| *zero = std::hint::black_box(T::default()));
    }
    zeros
}

#[inline]
fn clear<M: bytemuck::Pod>(marks: &mut [i64], states: &[i64], shift: u32) {
    let marks: &mut [M] = bytemuck::cast_slice_mut(marks);
    states.iter().for_each(|state| marks[*state as usize >> shift] = M::zeroed());
}

impl Space {
    /// Forgets the last search.
    pub(super) fn reset(&mut self, budget: &Budget) -> Attempt<()> {
        let words = words_for(self.tactic, if self.packing.mode_words == 0 { self.size() } else { 0 });
        if let Some(count) = self.listed.take().filter(|count| words > 0 && *count <= MAX_MARKED) {
            let ([marks, queue], sieve) = (self.memory.pair(Buffer::Marks, Buffer::Queue), self.tactic.sieve);
            match sieve.width() {
                1 => clear::<i8>(marks, &queue[..count], sieve.shift()),
                4 => clear::<i32>(marks, &queue[..count], sieve.shift()),
                _ => clear::<i64>(marks, &queue[..count], sieve.shift()),
            }
        } else {
            if 8 * words > MAX_LAZY_BYTES {
                budget.reserve(8 * words)?;
            }
            // Freed first, so that the two never add up.
            self.memory[Buffer::Marks] = Vec::new();
            self.memory[Buffer::Marks] =
                zeroed(words, self.packing.dense_size <= 8 * self.premises.board.0.slots() as u64);
        }
        self.memory[Buffer::Cursors][..CURSORS].fill(0);
        self.services.reset(&mut self.memory);
        if let Method::Topological { .. } = self.tactic.method {
            // Its counts are back at 0: a search that stops short is not kept.
            return self.services.cover_modes(&mut self.memory, budget);
        }
        self.memory[Buffer::Claims].fill(0);
        Ok(())
    }

    #[inline]
    pub(crate) fn mark(&self, state: i64) -> i64 {
        let (sieve, marks) = (self.tactic.sieve, &self.memory[Buffer::Marks]);
        let place = state as usize >> sieve.shift();
        match sieve.width() {
            1 => bytemuck::cast_slice::<i64, i8>(marks)[place].into(),
            4 => bytemuck::cast_slice::<i64, i32>(marks)[place].into(),
            _ => marks[place],
        }
    }

    #[inline]
    fn put_mark(&mut self, state: i64, mark: i64) {
        let (sieve, marks) = (self.tactic.sieve, &mut self.memory[Buffer::Marks]);
        let place = state as usize >> sieve.shift();
        match sieve.width() {
            1 => bytemuck::cast_slice_mut(marks)[place] = mark as i8,
            4 => bytemuck::cast_slice_mut(marks)[place] = mark as i32,
            _ => marks[place] = mark,
        }
    }

    /// Marks a start as reached at no cost.
    #[inline]
    pub(crate) fn mark_start(&mut self, state: i64) {
        let mark = match (self.tactic.sieve, self.tactic.method) {
            (sieve @ (Sieve::Bits | Sieve::Scores { .. }), Method::Breadth { .. }) => {
                sieve.with(self.mark(state), state)
            }
            (sieve @ Sieve::Labels { .. }, _) => sieve.top(),
            _ => return,
        };
        self.put_mark(state, mark);
    }

    /// The best cost so far of a state that has a label.
    #[inline]
    pub(crate) fn label(&self, state: i64) -> u64 {
        self.tactic.sieve.top().wrapping_sub(self.mark(state)) as u64
    }
}
