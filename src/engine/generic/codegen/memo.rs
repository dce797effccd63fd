//! The table in which a recursion remembers its values: an array indexed by the arguments if their ranges are small,
//! and else a hash table. `runtime::memo` has its layout.

use super::flow::{self, Loop};
use super::{Codegen, Flow, Term, host, objects, term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Scalar};
use crate::engine::generic::runtime::memo::{COUNT, ENTRIES, FIRST_MASK, GENERATION, MASK, MULTIPLIER, OWNER};
use crate::engine::generic::runtime::{Site, Status};

/// An array is used for up to this many entries, and so many more for each index of the board.
const MAX_DENSE: (u64, u64) = (1 << 16, 16);

#[derive(Clone)]
pub(super) struct Memo {
    table: Reg,
    generation: Reg,
    /// Of the arguments' integers.
    ranges: Vec<Interval>,
    /// The number of entries, if it is an array.
    dense: Option<i64>,
    /// The words of an entry's key, and of all of it.
    key_words: usize,
    stride: i64,
    holds_objects: bool,
}

impl Memo {
    pub(super) fn new(
        cg: &Codegen,
        (table, generation): (Reg, Reg),
        arguments: &[Form],
        result: Option<&Form>,
    ) -> Memo {
        let ranges: Vec<Interval> = arguments.iter().flat_map(|form| form.ranges(&cg.geometry)).collect();
        let size = ranges.iter().fold(1u64, |size, range| size.saturating_mul(range.width().saturating_add(1)));
        let dense = (size <= MAX_DENSE.0 + MAX_DENSE.1 * cg.geometry.slots as u64).then_some(size as i64);
        let key_words = if dense.is_some() { 0 } else { ranges.iter().filter(|range| range.width() > 0).count() };
        let stride = (1 + key_words + result.map_or(0, Form::len)) as i64;
        Memo { table, generation, ranges, dense, key_words, stride, holds_objects: result.is_some_and(Form::is_object) }
    }

    /// Forgets the values of any other generation.
    pub(super) fn prepare(&self, cg: &mut Codegen) -> Flow<()> {
        let last = cg.code.load_word(self.table, GENERATION, Interval::ANY);
        let is_stale = cg.code.compute(Alu::NotEqual, last, self.generation);
        cg.flow.effects += 1;
        flow::when(cg, is_stale, |cg| {
            let size = ENTRIES as i64 + self.stride * self.dense.unwrap_or(FIRST_MASK + 1);
            let [size, zero] = [size, 0].map(|int| cg.code.constant(int));
            host::reserve(cg, self.table, size)?;
            cg.code.store_word(self.table, GENERATION, self.generation);
            if self.dense.is_none() {
                let mask = cg.code.load_word(self.table, MASK, Interval::of_bits(32));
                let mask = cg.code.with(Alu::Max, mask, FIRST_MASK);
                cg.code.store_word(self.table, MASK, mask);
                cg.code.store_word(self.table, COUNT, zero);
            }
            if self.holds_objects {
                let owner = objects::new(cg);
                cg.code.store_word(self.table, OWNER, owner);
            }
            Ok(())
        })
    }

    fn word(&self, cg: &mut Codegen, entry: Reg, offset: usize, range: Interval) -> Reg {
        let at = cg.code.with(Alu::Add, entry, offset as i64);
        cg.code.load(self.table, 8, at, range)
    }

    fn store(&self, cg: &mut Codegen, entry: Reg, offset: usize, words: &[Reg]) {
        for (word, offset) in words.iter().zip(offset..) {
            let at = cg.code.with(Alu::Add, entry, offset as i64);
            cg.code.store(self.table, 8, at, *word);
        }
    }

    fn stamp(&self, cg: &mut Codegen, is_known: bool) -> Reg {
        let doubled = cg.code.with(Alu::Shl, self.generation, 1);
        cg.code.with(Alu::Add, doubled, is_known.into())
    }

    fn varying(&self, key: &[Reg]) -> Vec<Reg> {
        key.iter().zip(&self.ranges).filter(|(_, range)| range.width() > 0).map(|(word, _)| *word).collect()
    }

    fn entry(&self, cg: &mut Codegen, number: Reg) -> Reg {
        let scaled = cg.code.with(Alu::Mul, number, self.stride);
        cg.code.with(Alu::Add, scaled, ENTRIES as i64)
    }

    /// The index of the call's entry, or of the free one that it would get.
    pub(super) fn find(&self, cg: &mut Codegen, key: &[Reg]) -> Flow<Reg> {
        let mut number = cg.code.constant(0);
        if self.dense.is_some() {
            // The first argument is most often a cell, and neighbours should share cache lines.
            for (word, range) in key.iter().zip(&self.ranges).rev() {
                let (scaled, own) = (
                    cg.code.with(Alu::Mul, number, range.width() as i64 + 1),
                    cg.code.with(Alu::Sub, *word, range.low),
                );
                number = cg.code.compute(Alu::Add, own, scaled);
            }
            return Ok(self.entry(cg, number));
        }
        let key = self.varying(key);
        for word in &key {
            let mixed = cg.code.compute(Alu::Xor, number, *word);
            number = cg.code.with(Alu::Mul, mixed, MULTIPLIER);
        }
        let (hash, mask) =
            (cg.code.with(Alu::Shr, number, 32), cg.code.load_word(self.table, MASK, Interval::of_bits(32)));
        let (first, numbers) =
            (cg.code.compute(Alu::And, hash, mask), Form::Scalar(Scalar::Word, Interval::of_bits(32)));
        let number = cg.scoped(|cg| {
            let cursor = cg.temporary(Term::Scalar(Scalar::Word, first));
            // The table is at most half full, so the probes are too few to count.
            let probes = Loop { most_turns: Some(1), carried: vec![(cursor, numbers)], ..Loop::default() };
            flow::repeat(cg, probes, &mut |cg, done| {
                let number = term::reg(cg, cg.env[cursor].1.clone())?;
                let entry = self.entry(cg, number);
                let stamp = self.word(cg, entry, 0, Interval::ANY);
                let generation = cg.code.with(Alu::Shr, stamp, 1);
                flow::guard_that(cg, Alu::Equal, generation, self.generation, done)?;
                let mut differences = cg.code.constant(0);
                for (word, offset) in key.iter().zip(1..) {
                    let held = self.word(cg, entry, offset, Interval::ANY);
                    let difference = cg.code.compute(Alu::Xor, held, *word);
                    differences = cg.code.compute(Alu::Or, difference, differences);
                }
                let is_other = cg.code.with(Alu::NotEqual, differences, 0);
                flow::guard(cg, is_other, true, done)?;
                let next = cg.code.with(Alu::Add, number, 1);
                let next = cg.code.compute(Alu::And, next, mask);
                cg.env[cursor].1 = Term::Scalar(Scalar::Word, cg.code.assume_range(next, Interval::of_bits(32)));
                Ok(())
            })?;
            term::reg(cg, cg.env[cursor].1.clone())
        })?;
        Ok(self.entry(cg, number))
    }

    pub(super) fn is_known(&self, cg: &mut Codegen, entry: Reg) -> Reg {
        let (stamp, known) = (self.word(cg, entry, 0, Interval::ANY), self.stamp(cg, true));
        cg.code.compute(Alu::Equal, stamp, known)
    }

    /// The value in an entry that `is_known`.
    pub(super) fn value(&self, cg: &mut Codegen, entry: Reg, form: &Form) -> Term {
        let ranges = form.ranges(&cg.geometry).into_iter().zip(1 + self.key_words..);
        let words: Vec<Reg> = ranges.map(|(range, offset)| self.word(cg, entry, offset, range)).collect();
        Term::assemble(form, &mut words.into_iter())
    }

    /// Notes that a call is under way, and faults if it was already. Entries may move.
    pub(super) fn begin(&self, cg: &mut Codegen, entry: Reg, key: &[Reg]) -> Flow<()> {
        let (stamp, pending) = (self.word(cg, entry, 0, Interval::ANY), self.stamp(cg, false));
        let is_free = cg.code.compute(Alu::NotEqual, stamp, pending);
        flow::exit_unless(cg, is_free, Status::Fault)?;
        self.store(cg, entry, 0, &[pending]);
        if self.dense.is_some() {
            return Ok(());
        }
        self.store(cg, entry, 1, &self.varying(key));
        let [count, mask] = [COUNT, MASK].map(|index| cg.code.load_word(self.table, index, Interval::of_bits(32)));
        let count = cg.code.with(Alu::Add, count, 1);
        cg.code.store_word(self.table, COUNT, count);
        let doubled = cg.code.with(Alu::Shl, count, 1);
        let is_full = cg.code.compute(Alu::Less, mask, doubled);
        let site = Site::Rehash { key_words: self.key_words, stride: self.stride as usize };
        flow::when(cg, is_full, |cg| host::call_rarely(cg, site, &[self.table]).map(drop))
    }

    /// Gives a call that is under way its value, whose form `form` covers.
    pub(super) fn finish(&self, cg: &mut Codegen, key: &[Reg], value: &Term, form: &Form) -> Flow<()> {
        let words = term::registers(cg, value, form)?;
        if self.holds_objects {
            let owner = cg.code.load_word(self.table, OWNER, Interval::of_bits(32));
            host::call(cg, Site::PushObject, &[owner, words[0]])?;
        }
        let (entry, known) = (self.find(cg, key)?, self.stamp(cg, true));
        self.store(cg, entry, 0, &[known]);
        self.store(cg, entry, 1 + self.key_words, &words);
        Ok(())
    }
}
