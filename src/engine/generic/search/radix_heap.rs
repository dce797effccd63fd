//! A priority queue for costs that are never below the last one taken. A state waits in the bucket of the highest bit
//! in which its cost differs from that one, so it only ever moves to a lower bucket.

#[derive(Default)]
pub(super) struct RadixHeap {
    /// Each with its least cost. They are made as they are needed.
    buckets: Vec<(u64, Vec<(u64, i64)>)>,
    /// A bit for each bucket that is not empty.
    filled: u64,
    last: u64,
}

impl RadixHeap {
    /// The cost must be above the last one taken, or above 0 at first.
    #[inline]
    pub(super) fn push(&mut self, cost: u64, state: i64) {
        let place = (cost ^ self.last).ilog2() as usize;
        if place >= self.buckets.len() {
            self.buckets.resize(place + 1, (u64::MAX, Vec::new()));
        }
        let (least, waiting) = &mut self.buckets[place];
        *least = cost.min(*least);
        waiting.push((cost, state));
        self.filled |= 1 << place;
    }

    #[inline]
    pub(super) fn least(&self) -> Option<u64> {
        self.buckets.get(self.filled.trailing_zeros() as usize).map(|(least, _)| *least)
    }

    /// Takes all the states of the least cost. There must be one.
    pub(super) fn pop_least(&mut self, batch: &mut Vec<i64>) {
        let place = self.filled.trailing_zeros() as usize;
        let (least, mut waiting) = std::mem::replace(&mut self.buckets[place], (u64::MAX, Vec::new()));
        (self.last, self.filled) = (least, self.filled & !(1 << place));
        waiting
            .drain(..)
            .for_each(|(cost, state)| if cost == least { batch.push(state) } else { self.push(cost, state) });
        // Keeping the room of every large bucket would hold many times the memory of the states.
        if waiting.capacity() <= 1 << 12 {
            self.buckets[place].1 = waiting;
        }
    }

    /// Empties it, and hands each state that was still waiting to `visit`.
    pub(super) fn clear(&mut self, mut visit: impl FnMut(i64)) {
        for (least, waiting) in &mut self.buckets {
            *least = u64::MAX;
            waiting.drain(..).for_each(|(_, state)| visit(state));
        }
        (self.filled, self.last) = (0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::RadixHeap;

    #[test]
    fn states_come_out_by_cost() {
        let (mut random, mut heap, mut plain) = (fastrand::Rng::with_seed(1), RadixHeap::default(), Vec::new());
        let mut now = 0;
        for state in 0..3000 {
            let bits = random.u32(0..40);
            plain.push((now + random.u64(1..=1 << bits), state));
            heap.push(plain[plain.len() - 1].0, state);
            assert_eq!(heap.least(), plain.iter().map(|(cost, _)| *cost).min());
            if random.u32(0..3) == 0 {
                let mut batch = Vec::new();
                now = heap.least().unwrap();
                heap.pop_least(&mut batch);
                batch.sort_unstable();
                assert!(plain.extract_if(.., |(cost, _)| *cost == now).map(|(_, state)| state).eq(batch));
            }
        }
    }
}
