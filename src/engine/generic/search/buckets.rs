//! States waiting by cost: a ring of buckets for those that are near, and a heap for the rest. With costs of 0 and 1 it
//! is the double queue, with small costs Dial's buckets, and with large ones Dijkstra's heap.

use super::radix_heap::RadixHeap;

const MAX_RING: usize = 1024;

#[derive(Default)]
pub(crate) struct Buckets {
    ring: Vec<Vec<i64>>,
    /// A bit for each bucket that is not empty.
    filled: [u64; MAX_RING / 64],
    far: RadixHeap,
    /// No waiting state costs less.
    now: u64,
}

impl Buckets {
    pub(crate) fn new(greatest_cost: i64) -> Buckets {
        let size = (greatest_cost.clamp(0, MAX_RING as i64 - 1) as usize + 1).next_power_of_two();
        Buckets { ring: vec![Vec::new(); size], ..Buckets::default() }
    }

    /// False for the default, which is of no use.
    pub(super) fn has_ring(&self) -> bool {
        !self.ring.is_empty()
    }

    /// Empties it, and hands each state that was still waiting to `visit`.
    pub(super) fn clear(&mut self, mut visit: impl FnMut(i64)) {
        while let Some(place) = self.next_filled() {
            self.filled[place / 64] &= !(1 << (place % 64));
            self.ring[place].drain(..).for_each(&mut visit);
        }
        self.far.clear(visit);
        self.now = 0;
    }

    #[inline]
    pub(super) fn push(&mut self, cost: u64, state: i64) {
        if cost - self.now < self.ring.len() as u64 {
            let place = cost as usize & (self.ring.len() - 1);
            self.ring[place].push(state);
            self.filled[place / 64] |= 1 << (place % 64);
        } else {
            self.far.push(cost, state);
        }
    }

    /// Puts all the cheapest states into `batch`, which must be empty, and returns their cost.
    #[inline]
    pub(super) fn pop(&mut self, batch: &mut Vec<i64>) -> Option<u64> {
        let mask = self.ring.len() - 1;
        let near = self.next_filled().map(|place| self.now + (place.wrapping_sub(self.now as usize) & mask) as u64);
        self.now = near.into_iter().chain(self.far.least()).min()?;
        if near == Some(self.now) {
            let place = self.now as usize & mask;
            self.filled[place / 64] &= !(1 << (place % 64));
            std::mem::swap(batch, &mut self.ring[place]);
        }
        if self.far.least() == Some(self.now) {
            self.far.pop_least(batch);
        }
        Some(self.now)
    }

    /// The first bucket with anything in it, going round from the current one.
    #[inline]
    fn next_filled(&self) -> Option<usize> {
        let (from, words) = (self.now as usize & (self.ring.len() - 1), self.ring.len().div_ceil(64));
        (0..=words).find_map(|ahead| {
            let word = (from / 64 + ahead) & (words - 1);
            let bits = self.filled[word] & if ahead == 0 { !0 << (from % 64) } else { !0 };
            (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize)
        })
    }
}
