//! The table in which a recursion remembers its values. `runtime::memo` has its layout.
//!
//! Its first part is an array, indexed by the arguments. If their ranges are too wide for that, the array covers a
//! guess at them, and the calls outside the guess go to the second part, which is a hash table.

use super::flow::{self, Loop, Test};
use super::{Codegen, Flow, Term, host, ints, objects, term};
use crate::budget::as_size;
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Scalar};
use crate::engine::generic::runtime::memo::{COUNT, ENTRIES, FIRST_MASK, GENERATION, Hashed, MASK, MULTIPLIER, OWNER};
use crate::engine::generic::runtime::{Site, Status};

/// The most entries of the array. Its pages are touched only where it is used.
const MAX_DENSE: u64 = 1 << 23;

#[derive(Clone)]
pub(super) struct Memo {
    table: Reg,
    generation: Reg,
    /// Of the arguments' integers; and those that the array covers, if there is one.
    ranges: Vec<Interval>,
    dense: Option<Vec<Interval>>,
    /// The words of an entry of the array, and the further ones of a hashed entry.
    stride: i64,
    key_words: usize,
    /// The number of integers in the first argument.
    first_words: usize,
    /// The index of the first hashed entry.
    hashed: i64,
    holds_objects: bool,
}

/// A guess at the values of an integer whose range is open, from those that it has in the outermost call: most
/// recursions count down to 0, or step a little way from a cell.
fn guess(range: Interval, first: Interval) -> Interval {
    let near = first.hull(Interval::one(0));
    let slack = (near.width() / 4 + 2).min(1 << 20) as i64;
    let padded = Interval::new(near.low.saturating_sub(slack), near.high.saturating_add(slack));
    padded.meet(range).filter(|_| range.width() >= MAX_DENSE).unwrap_or(range)
}

impl Memo {
    /// `first` are the arguments of the outermost call, which `arguments` cover.
    pub(super) fn new(
        cg: &Codegen,
        (table, generation): (Reg, Reg),
        (arguments, first): (&[Form], &[Term]),
        result: Option<&Form>,
    ) -> Memo {
        let (mut ranges, mut guesses) = (Vec::new(), Vec::new());
        for (form, own) in arguments.iter().zip(first) {
            let (all, start) = (form.ranges(&cg.geometry), term::form(cg, own).word(&cg.geometry));
            let start = match (form, start) {
                (Form::Point { .. }, Form::Cell(overhang)) => cg.geometry.coordinates(overhang).to_vec(),
                (Form::Point { .. } | Form::Scalar(..), start) if start.len() == all.len() => {
                    start.ranges(&cg.geometry)
                }
                _ => all.clone(),
            };
            guesses.extend(all.iter().zip(start).map(|(range, first)| guess(*range, first)));
            ranges.extend(all);
        }
        let (stride, size) = (
            1 + result.map_or(0, Form::len),
            guesses.iter().fold(1u64, |size, range| size.saturating_mul(range.width().saturating_add(1))),
        );
        let is_dense = size <= MAX_DENSE && cg.evaluator.budget.has_room(as_size(32 * stride as u64 * size));
        Memo {
            table,
            generation,
            key_words: ranges.iter().filter(|range| range.width() > 0).count(),
            first_words: arguments.first().map_or(0, Form::len),
            ranges,
            dense: is_dense.then_some(guesses),
            stride: stride as i64,
            hashed: ENTRIES as i64 + if is_dense { size as i64 * stride as i64 } else { 0 },
            holds_objects: result.is_some_and(Form::is_object),
        }
    }

    fn may_hash(&self) -> bool {
        self.dense.as_ref() != Some(&self.ranges)
    }

    fn hashed_stride(&self) -> i64 {
        self.stride + self.key_words as i64
    }

    /// Forgets the values of any other generation.
    pub(super) fn prepare(&self, cg: &mut Codegen) -> Flow<()> {
        let last = cg.code.load_word(self.table, GENERATION, Interval::ANY);
        let is_stale = cg.code.compute(Alu::NotEqual, last, self.generation);
        cg.flow.effects += 1;
        flow::when(cg, is_stale, |cg| {
            let size = self.hashed + self.hashed_stride() * (FIRST_MASK + 1);
            let [size, zero] = [size, 0].map(|int| cg.code.constant(int));
            host::reserve(cg, self.table, size)?;
            cg.code.store_word(self.table, GENERATION, self.generation);
            if self.may_hash() {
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

    fn hashed_entry(&self, cg: &mut Codegen, number: Reg) -> Reg {
        let scaled = cg.code.with(Alu::Mul, number, self.hashed_stride());
        cg.code.with(Alu::Add, scaled, self.hashed)
    }

    /// The index of the call's entry, or of the free one that it would get.
    pub(super) fn find(&self, cg: &mut Codegen, key: &[Reg]) -> Flow<Reg> {
        let Some(dense) = &self.dense else { return self.probe(cg, key) };
        let (mut number, mut is_covered) = (cg.code.constant(0), cg.code.constant(1));
        // The first argument is most often a cell, whose last integer should vary fastest.
        for (word, range) in key
            .iter()
            .zip(dense)
            .rev()
            .take(key.len().saturating_sub(self.first_words))
            .chain(key.iter().zip(dense).take(self.first_words))
        {
            let (scaled, own) =
                (cg.code.with(Alu::Mul, number, range.width() as i64 + 1), cg.code.with(Alu::Sub, *word, range.low));
            number = cg.code.compute(Alu::Add, own, scaled);
            if self.may_hash() {
                let fits = ints::within(cg, *word, *range);
                is_covered = cg.code.compute(Alu::And, fits, is_covered);
            }
        }
        let scaled = cg.code.with(Alu::Mul, number, self.stride);
        let in_array = cg.code.with(Alu::Add, scaled, ENTRIES as i64);
        let entry = flow::choose(cg, Test::Flag(is_covered), &mut |cg, is_covered| {
            let entry = if is_covered { in_array } else { self.probe_on_host(cg, key)? };
            Ok(Term::Scalar(Scalar::Word, entry))
        })?;
        term::reg(cg, entry)
    }

    /// `probe` in far less code, for the few calls that the array does not cover.
    fn probe_on_host(&self, cg: &mut Codegen, key: &[Reg]) -> Flow<Reg> {
        host::pass_words(cg, &self.varying(key));
        let entry = host::call_rarely(cg, Site::Probe(self.hashed_layout()), &[self.table])?;
        Ok(cg.code.assume_range(entry, Interval::of_bits(40)))
    }

    fn hashed_layout(&self) -> Hashed {
        Hashed { first: self.hashed as usize, key_words: self.key_words, stride: self.hashed_stride() as usize }
    }

    fn probe(&self, cg: &mut Codegen, key: &[Reg]) -> Flow<Reg> {
        let mut number = cg.code.constant(0);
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
                let entry = self.hashed_entry(cg, number);
                let stamp = self.word(cg, entry, 0, Interval::ANY);
                let generation = cg.code.with(Alu::Shr, stamp, 1);
                flow::guard_that(cg, Alu::Equal, generation, self.generation, done)?;
                let mut differences = cg.code.constant(0);
                for (word, offset) in key.iter().zip(self.stride as usize..) {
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
        Ok(self.hashed_entry(cg, number))
    }

    pub(super) fn is_known(&self, cg: &mut Codegen, entry: Reg) -> Reg {
        let (stamp, known) = (self.word(cg, entry, 0, Interval::ANY), self.stamp(cg, true));
        cg.code.compute(Alu::Equal, stamp, known)
    }

    /// The value in an entry that `is_known`.
    pub(super) fn value(&self, cg: &mut Codegen, entry: Reg, form: &Form) -> Term {
        let ranges = form.ranges(&cg.geometry).into_iter().zip(1..);
        let words: Vec<Reg> = ranges.map(|(range, offset)| self.word(cg, entry, offset, range)).collect();
        Term::assemble(form, &mut words.into_iter())
    }

    /// Notes that a call is under way, and faults if it was already. Entries may move.
    pub(super) fn begin(&self, cg: &mut Codegen, entry: Reg, key: &[Reg]) -> Flow<()> {
        let (stamp, pending) = (self.word(cg, entry, 0, Interval::ANY), self.stamp(cg, false));
        let is_free = cg.code.compute(Alu::NotEqual, stamp, pending);
        flow::exit_unless(cg, is_free, Status::Fault)?;
        self.store(cg, entry, 0, &[pending]);
        if !self.may_hash() {
            return Ok(());
        }
        let is_in_array = cg.code.with(Alu::Less, entry, self.hashed);
        let is_hashed = cg.code.not(is_in_array);
        flow::when(cg, is_hashed, |cg| self.add_key(cg, entry, key))
    }

    fn add_key(&self, cg: &mut Codegen, entry: Reg, key: &[Reg]) -> Flow<()> {
        self.store(cg, entry, self.stride as usize, &self.varying(key));
        let [count, mask] = [COUNT, MASK].map(|index| cg.code.load_word(self.table, index, Interval::of_bits(32)));
        let count = cg.code.with(Alu::Add, count, 1);
        cg.code.store_word(self.table, COUNT, count);
        let doubled = cg.code.with(Alu::Shl, count, 1);
        let is_full = cg.code.compute(Alu::Less, mask, doubled);
        let site = Site::Rehash(self.hashed_layout());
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
        self.store(cg, entry, 1, &words);
        Ok(())
    }
}
