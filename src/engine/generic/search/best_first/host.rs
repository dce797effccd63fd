//! The host side of a best-first search: the visited set's memory, the queue, and reading the results.

use super::{BestFirst, CURRENT, ENDED, ENDS, FOUND, FUEL, HEAD, Halt, LAST, LIMIT, NOW, Record, SPENT, TAIL};
use crate::budget::as_size;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::layout::FINITE;
use crate::engine::generic::runtime::{Deopt, Interrupt};
use crate::engine::generic::search::buckets::Buckets;
use crate::engine::generic::search::visited::Visited;
use crate::engine::generic::search::{QUEUE, TABLE, deferred, trace, zeroed};
use crate::engine::generic::space::Run;
use crate::eval::Path;

/// What has been taken from the queue is dropped when it is this long, so the queue stays in the cache. Beyond as many
/// states, clearing the whole visited set is no slower than finding each entry.
const MAX_TAKEN: usize = 1 << 14;
/// Fresh zeros cost nothing until they are touched, so only more than this are charged in advance.
const MAX_LAZY_BYTES: usize = 128 << 20;

impl Run<'_, '_, BestFirst> {
    /// Searches from the starts. `visit` is called whenever the kernel pauses, to read `ends` and any log of the graph.
    #[inline]
    pub(in crate::engine::generic) fn explore(
        &mut self,
        visit: &mut impl FnMut(&mut Self) -> Attempt<()>,
    ) -> Attempt<()> {
        let last = self.search.within.unwrap_or(i64::MAX);
        if last < 0 {
            return Ok(());
        }
        self.reset()?;
        let visited = self.algorithm.visited;
        [(SPENT, self.search.spent.min(FINITE.high)), (LAST, last.min(FINITE.high)), (CURRENT, -1)]
            .into_iter()
            .for_each(|(cursor, value)| self.space.set_cursor(cursor, value));
        if !self.algorithm.marks_late() {
            let table = self.space.compiled.machine.memory.words_mut(TABLE);
            self.space.starts.iter().for_each(|start| visited.add_start(table, *start));
        }
        if self.algorithm.step.is_some() { self.breadth_first(visit) } else { self.by_buckets(visit) }
    }

    /// The states found since the last pause where a path may end, each with its cost.
    #[inline]
    pub(in crate::engine::generic) fn ends(&self) -> &[[i64; 2]] {
        self.space.memory()[ENDS][..self.space.cursor(ENDED) as usize].as_chunks().0
    }

    /// Drops the queued states of a breadth-first search, whose caller has seen enough.
    pub(in crate::engine::generic) fn abandon(&mut self) {
        if self.algorithm.step.is_some() {
            [HEAD, LIMIT].into_iter().for_each(|cursor| self.space.set_cursor(cursor, self.space.cursor(TAIL)));
        }
    }

    /// The state being expanded and its cost, unless none has been taken yet.
    pub(in crate::engine::generic) fn current(&self) -> Option<[i64; 2]> {
        Some([self.space.cursor(CURRENT), self.space.cursor(NOW)]).filter(|[state, _]| *state >= 0)
    }

    /// The path by which a state was reached at its cost, if the search is traced.
    pub(in crate::engine::generic) fn path_to(&mut self, [state, cost]: [i64; 2]) -> Attempt<Option<Path>> {
        let cost = Some(cost).filter(|_| self.algorithm.marks_late());
        self.algorithm.request.is_traced().then(|| trace::path(self, |scratch| &scratch.trace, state, cost)).transpose()
    }

    /// The least cost so far of a state, where the visited set holds costs.
    #[inline]
    pub(in crate::engine::generic) fn cost_of(&self, state: i64) -> i64 {
        self.algorithm.visited.top() - self.algorithm.visited.get(&self.space.memory()[TABLE], state)
    }

    /// Empties the visited set, but for the closed cells of a board that is still the same.
    #[inline]
    fn reset(&mut self) -> Attempt<()> {
        let (visited, budget, board) = (self.algorithm.visited, self.evaluator.budget, &self.search.starts.board);
        self.scratch.trace.clear();
        if let Some(old) = self
            .scratch
            .stamp
            .replace(board.stamp())
            .filter(|old| *old != board.stamp() && self.algorithm.visits_closed_cells)
        {
            if old.0 == board.stamp().0 {
                return Err(Interrupt::Deopt(Deopt::ChangingBoard));
            }
            self.scratch.listed = None;
        }
        let (machine, packing) = (&mut self.space.compiled.machine, &self.space.packing);
        if packing.key_words > 0 {
            machine.memory[TABLE].clear();
            let bits = (512 * visited.width() as u64).div_ceil(1 << visited.shift());
            return machine.runtime.keys.index(&mut machine.memory, TABLE, bits, budget);
        }
        if let Some(count) = self.scratch.listed.take().filter(|count| *count <= MAX_TAKEN) {
            let [table, queue] = machine.memory.fixed_pair(TABLE, QUEUE);
            visited.remove(table, &queue[..count]);
            return Ok(());
        }
        let words = (packing.dense_size.div_ceil(1 << visited.shift()) * visited.width() as u64).div_ceil(8);
        let (bytes, words) = (as_size(8 * words), as_size(words));
        if bytes > MAX_LAZY_BYTES {
            budget.reserve(bytes)?;
        }
        if machine.memory[TABLE].len() == words && words <= MAX_TAKEN {
            machine.memory.words_mut(TABLE).fill(0);
        } else {
            // Freed first, so that the two never add up.
            machine.memory[TABLE] = Vec::new();
            machine.memory[TABLE] = zeroed(words, packing.dense_size <= 8 * board.shape().slots() as u64);
        }
        Ok(())
    }

    /// Runs the kernel once and deals with what it leaves. True if it is done.
    #[inline]
    fn advance(&mut self, visit: &mut impl FnMut(&mut Self) -> Attempt<()>) -> Attempt<bool> {
        let (head, budget) = (self.space.cursor(HEAD), self.evaluator.budget);
        self.space.set_cursor(FUEL, self.fuel());
        let is_done = self.resume()?;
        self.count(self.space.cursor(HEAD) - head)?;
        visit(self)?;
        self.space.set_cursor(ENDED, 0);
        match self.algorithm.request.record {
            Record::Nothing => {}
            Record::Path | Record::FirstPath => self.scratch.trace.absorb(self.space, budget)?,
            Record::Tight | Record::All => self.space.set_cursor(trace::LOGGED, 0),
        }
        if self.algorithm.defers_keys {
            deferred::number_targets(self.space, self.algorithm.deferred_words(), budget)?;
        }
        Ok(is_done)
    }

    /// Makes these states the whole queue, and the level to expand.
    #[inline]
    fn enqueue(&mut self, states: &[i64]) {
        let memory = self.space.memory_mut();
        if memory[QUEUE].len() < states.len() {
            memory[QUEUE].resize(states.len(), 0);
        }
        memory.words_mut(QUEUE)[..states.len()].copy_from_slice(states);
        [(HEAD, 0), (LIMIT, states.len()), (TAIL, states.len())]
            .into_iter()
            .for_each(|(cursor, value)| self.space.set_cursor(cursor, value as i64));
    }

    /// The kernel itself goes from level to level; this only keeps the queue short.
    #[inline]
    fn breadth_first(&mut self, visit: &mut impl FnMut(&mut Self) -> Attempt<()>) -> Attempt<()> {
        let starts = std::mem::take(&mut self.space.starts);
        self.enqueue(&starts);
        self.space.starts = starts;
        let mut is_whole = true;
        while !self.advance(visit)? {
            let (head, tail) = (self.space.cursor(HEAD), self.space.cursor(TAIL));
            if head as usize >= MAX_TAKEN && head >= tail - head {
                self.space.memory_mut().words_mut(QUEUE).copy_within(head as usize..tail as usize, 0);
                [HEAD, LIMIT, TAIL]
                    .into_iter()
                    .for_each(|cursor| self.space.set_cursor(cursor, self.space.cursor(cursor) - head));
                is_whole = false;
            }
        }
        self.scratch.listed = is_whole.then(|| self.space.cursor(TAIL) as usize);
        Ok(())
    }

    /// The kernel expands one bucket, and leaves each state that it reaches after that in the queue, with its cost.
    fn by_buckets(&mut self, visit: &mut impl FnMut(&mut Self) -> Attempt<()>) -> Attempt<()> {
        let (visited, dearest) = (self.algorithm.visited, self.space.costs.high);
        let mut last = self.search.bound().map_or(u64::MAX, |within| within as u64);
        let (mut batch, mut taken) = (Vec::new(), Vec::new());
        if !self.scratch.buckets.has_ring() {
            self.scratch.buckets = Buckets::new(dearest);
        }
        self.scratch.buckets.clear(|_| {});
        self.space.starts.iter().for_each(|start| self.scratch.buckets.push(0, *start));
        while let Some(now) = self.scratch.buckets.pop(&mut batch) {
            if taken.len() <= MAX_TAKEN {
                taken.extend_from_slice(&batch);
            }
            if now > last {
                break;
            }
            if let Visited::Costs { is_wide } = visited {
                if !is_wide && now + dearest as u64 >= visited.top() as u64 {
                    return Err(Interrupt::Deopt(Deopt::WideCosts));
                }
                visited.retain_at_cost(&self.space.memory()[TABLE], &mut batch, now as i64);
            }
            if batch.is_empty() {
                continue;
            }
            if now > FINITE.high as u64 {
                self.space.set_cursor(CURRENT, -1);
                return Err(Interrupt::Fault);
            }
            self.enqueue(&batch);
            self.space.set_cursor(NOW, now as i64);
            let mut is_done = false;
            while !is_done {
                is_done = self.advance(visit)?;
                let reached = &self.space.memory()[QUEUE][batch.len()..self.space.cursor(TAIL) as usize];
                reached.as_chunks().0.iter().for_each(|&[state, cost]| self.scratch.buckets.push(cost as u64, state));
                self.space.set_cursor(TAIL, batch.len() as i64);
            }
            batch.clear();
            match (self.space.cursor(FOUND), self.algorithm.request.halt) {
                (0, _) => {}
                (_, Halt::AtFirstEnd) => break,
                _ => last = now,
            }
        }
        if taken.len() <= MAX_TAKEN {
            self.scratch.buckets.clear(|state| taken.push(state));
            self.enqueue(&taken);
            self.scratch.listed = Some(taken.len());
        }
        Ok(())
    }
}
