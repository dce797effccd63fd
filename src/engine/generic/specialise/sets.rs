//! Sets as bits over the items that they can hold, and membership in any list or set.

use std::rc::Rc;

use super::{Flow, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Kind, MAX_MEMBERS, Universe};
use crate::value::Value;

/// Up to this many items, membership is a comparison with each.
const MAX_COMPARED: usize = 3;

/// The bits of a mask go from one word to another, `by` places up.
pub(super) struct Shift {
    from: usize,
    to: usize,
    by: i64,
    mask: i64,
}

/// The shifts that take each bit of a pair to the other. Bits that go equally far go together.
pub(super) fn shifts(moves: impl Iterator<Item = (usize, usize)>) -> Vec<Shift> {
    let mut shifts: Vec<Shift> = Vec::new();
    for (from, to) in moves {
        let own =
            Shift { from: from / 64, to: to / 64, by: (to % 64) as i64 - (from % 64) as i64, mask: 1 << (from % 64) };
        match shifts.iter_mut().rfind(|other| (other.from, other.to, other.by) == (own.from, own.to, own.by)) {
            Some(same) => same.mask |= own.mask,
            None => shifts.push(own),
        }
    }
    shifts
}

/// Words of bits.
impl Specialiser<'_, '_> {
    pub(super) fn has_bit(&mut self, words: &[Reg], place: Reg) -> Reg {
        let mut chosen = words[words.len() - 1];
        for (number, word) in words.iter().enumerate().rev().skip(1) {
            let is_here = self.code.with(Alu::Less, place, 64 * (number as i64 + 1));
            chosen = self.code.select(is_here, *word, chosen);
        }
        self.bit(chosen, place)
    }

    /// The words with one bit made equal to a flag. The bit is below `members`, unless the flag is 0.
    pub(super) fn with_bit(&mut self, words: &[Reg], place: Reg, flag: Reg, members: usize) -> Vec<Reg> {
        let (one, owner) = (self.code.constant(1), self.code.with(Alu::Shr, place, 6));
        let mut change = |(number, word): (usize, &Reg)| {
            let is_here = self.code.with(Alu::Equal, owner, number as i64);
            let [mask, bit] = [one, flag].map(|bit| {
                let bit = self.code.compute(Alu::And, is_here, bit);
                self.code.compute(Alu::Shl, bit, place)
            });
            let others = self.code.with(Alu::Xor, mask, -1);
            let cleared = if mask == bit { *word } else { self.code.compute(Alu::And, *word, others) };
            let word = self.code.compute(Alu::Or, cleared, bit);
            self.code.narrow(word, Interval::of_bits((members - 64 * number).min(64) as u32))
        };
        words.iter().enumerate().map(&mut change).collect()
    }

    pub(super) fn count_bits(&mut self, words: &[Reg]) -> Reg {
        words.iter().fold(self.code.constant(0), |sum, word| {
            let count = self.code.compute(Alu::CountOnes, *word, *word);
            self.code.compute(Alu::Add, count, sum)
        })
    }

    pub(super) fn any_bit(&mut self, words: &[Reg]) -> Reg {
        let all = words.iter().fold(self.code.constant(0), |all, word| self.code.compute(Alu::Or, *word, all));
        self.code.with(Alu::NotEqual, all, 0)
    }

    /// The words without their lowest set bit.
    pub(super) fn without_least(&mut self, words: &[Reg]) -> Vec<Reg> {
        let mut borrow = self.code.constant(1);
        let mut lower = |word: &Reg| {
            let (less, is_empty) = (self.code.compute(Alu::Sub, *word, borrow), self.code.with(Alu::Equal, *word, 0));
            borrow = self.code.compute(Alu::And, is_empty, borrow);
            self.code.compute(Alu::And, *word, less)
        };
        words.iter().map(&mut lower).collect()
    }

    /// The words for the same set over another universe, less the items that it lacks.
    pub(super) fn rebase(&mut self, own: &Universe, words: &[Reg], universe: &Universe) -> Vec<Reg> {
        if Rc::ptr_eq(own, universe) || own == universe {
            return words.to_vec();
        }
        let moves = own.iter().enumerate().filter_map(|(from, item)| Some((from, universe.binary_search(item).ok()?)));
        self.shuffle(words, &shifts(moves), universe.len())
    }

    /// The words of a set of `members` bits, filled by these shifts.
    pub(super) fn shuffle(&mut self, words: &[Reg], shifts: &[Shift], members: usize) -> Vec<Reg> {
        let mut shuffled = vec![self.code.constant(0); members / 64 + 1];
        for &Shift { from, to, by, mask } in shifts {
            let bits = self.code.with(Alu::And, words[from], mask);
            let moved = self.code.with(if by < 0 { Alu::Shr } else { Alu::Shl }, bits, by.abs());
            shuffled[to] = self.code.compute(Alu::Or, moved, shuffled[to]);
        }
        shuffled
    }
}

/// Sets.
impl Specialiser<'_, '_> {
    pub(super) fn bits(&mut self, set: Term) -> Flow<(Universe, Vec<Reg>)> {
        match self.spread(set)? {
            Term::Bits(universe, words) => Ok((universe, words)),
            _ => self.decline("this set can hold too many different items to be kept as bits"),
        }
    }

    /// An item's place in a universe, or the universe's length if it has none.
    fn place_in(&mut self, universe: &Universe, item: &Term) -> Flow<Reg> {
        let place = |value: &Value| universe.binary_search(value).unwrap_or(universe.len()) as i64;
        match item {
            Term::Known(value) => Ok(self.code.constant(place(value))),
            Term::Choice(reg, values) => Ok(self.lookup(&values.iter().map(place).collect::<Vec<i64>>(), 0, *reg)),
            Term::Scalar(kind, code) => {
                let codes = universe.iter().map(|item| Kind::of(item).filter(|(own, _)| own == kind));
                let pairs: Vec<(i64, i64)> =
                    codes.zip(0..).filter_map(|(code, place)| Some((code?.1, place))).collect();
                self.by_code(*code, &pairs, universe.len() as i64)
            }
            Term::Cell(..) | Term::Point { is_cell: true, .. } => {
                let index = self.index(item)?.0;
                Ok(self.place_among(universe, index))
            }
            _ => self.decline("such items cannot be kept as bits"),
        }
    }

    /// The item at a place that is known to be in the universe.
    pub(super) fn member(&mut self, universe: &Universe, place: Reg) -> Flow<Term> {
        if universe.is_empty() {
            return self.exit(Status::Fault);
        }
        let place = self.code.narrow(place, Interval::below(universe.len()));
        let member = self.choice(place, Rc::clone(universe));
        if matches!(universe[0], Value::Dir(_)) { Ok(member) } else { self.spread(member) }
    }

    /// The least item of a set that is known not to be empty.
    pub(super) fn least_member(&mut self, universe: &Universe, words: &[Reg]) -> Flow<Term> {
        let mut place = None;
        for (number, word) in words.iter().enumerate().rev() {
            let bit = self.code.compute(Alu::TrailingZeros, *word, *word);
            let own = self.code.with(Alu::Add, bit, 64 * number as i64);
            place = Some(place.map_or(own, |later| self.code.select(*word, own, later)));
        }
        self.member(universe, place.expect("a set has a word"))
    }

    pub(super) fn insert(&mut self, set: Term, item: &Term) -> Flow<Term> {
        let (own, words) = self.bits(set)?;
        let (likely, failure) = match item {
            Term::Known(value) => (vec![value.clone()], Status::Fault),
            Term::Choice(reg, values) => (self.reachable(*reg, values).to_vec(), Status::Fault),
            Term::Scalar(kind, code) if self.code.range(*code).width() < MAX_MEMBERS as u64 => {
                let range = self.code.range(*code);
                ((range.low..=range.high).map(|code| kind.value(code)).collect(), Status::Fault)
            }
            Term::Cell(..) | Term::Point { is_cell: true, .. } => {
                let index = self.index(item)?.0;
                (self.likely_cells(index)?, Status::Surprise)
            }
            _ => return self.decline("this set can hold too many different items to be kept as bits"),
        };
        let Form::Bits(universe) = Form::bits(own.iter().cloned().chain(likely), self.shape) else {
            return self.decline("this set can hold too many different items to be kept as bits");
        };
        let (words, place) = (self.rebase(&own, &words, &universe), self.place_in(&universe, item)?);
        let is_foreseen = self.code.with(Alu::Less, place, universe.len() as i64);
        self.exit_unless(is_foreseen, failure)?;
        let one = self.code.constant(1);
        let words = self.with_bit(&words, place, one, universe.len());
        Ok(Term::Bits(universe, words))
    }

    pub(super) fn remove(&mut self, set: Term, item: &Term) -> Flow<Term> {
        let (universe, words) = self.bits(set)?;
        let (place, zero) = (self.place_in(&universe, item)?, self.code.constant(0));
        let words = self.with_bit(&words, place, zero, universe.len());
        Ok(Term::Bits(universe, words))
    }

    /// Two sets over one universe.
    pub(super) fn aligned(&mut self, a: Term, b: Term) -> Flow<(Universe, Vec<Reg>, Vec<Reg>)> {
        let ((own, a), (other, b)) = (self.bits(a)?, self.bits(b)?);
        let Form::Bits(universe) = Form::Bits(Rc::clone(&own)).join(&Form::Bits(Rc::clone(&other)), self.shape) else {
            return self.decline("these sets can hold too many different items to be kept as bits");
        };
        Ok((Rc::clone(&universe), self.rebase(&own, &a, &universe), self.rebase(&other, &b, &universe)))
    }

    /// The union, or else the difference.
    pub(super) fn combine(&mut self, a: Term, b: Term, is_union: bool) -> Flow<Term> {
        let (universe, a, b) = self.aligned(a, b)?;
        let mut combine = |(a, b): (Reg, Reg)| {
            let both = self.code.compute(Alu::Or, a, b);
            if is_union { both } else { self.code.compute(Alu::Xor, both, b) }
        };
        Ok(Term::Bits(universe, a.into_iter().zip(b).map(&mut combine).collect()))
    }

    /// `item in collection`
    pub(super) fn contains(&mut self, collection: Term, item: &Term) -> Flow<Reg> {
        let items = match (&collection, item) {
            (Term::Known(all), _) if all.count() <= MAX_COMPARED => all.items().map(Term::Known).collect(),
            (Term::Known(all), Term::Scalar(kind, code)) => {
                let codes = all.items().filter_map(|item| Kind::of(&item)).filter(|(own, _)| own == kind);
                let mut pairs: Vec<(i64, i64)> = codes.map(|(_, code)| (code, 1)).collect();
                pairs.sort_unstable();
                return self.by_code(*code, &pairs, 0);
            }
            (Term::Known(all), Term::Cell(..) | Term::Point { is_cell: true, .. }) if self.are_on_grid(all) => {
                let (table, index) = (self.cell_bits(all), self.index(item)?.0);
                let word = self.code.with(Alu::Shr, index, 6);
                let word = self.code.load(table, 8, word, Interval::ANY);
                let flag = self.bit(word, index);
                self.memberships.push((flag, index, all.clone()));
                return Ok(flag);
            }
            (Term::Known(all), _) if all.count() <= 64 => all.items().map(Term::Known).collect(),
            _ => match self.spread(collection)? {
                Term::Bits(universe, words) => {
                    let place = self.place_in(&universe, item)?;
                    return Ok(self.has_bit(&words, place));
                }
                list => self.items(list)?,
            },
        };
        let mut found = self.code.constant(0);
        for other in items {
            let is_it = self.equal(item.clone(), other)?;
            found = self.code.compute(Alu::Or, is_it, found);
        }
        Ok(found)
    }

    pub(super) fn are_on_grid(&self, cells: &Value) -> bool {
        matches!(cells, Value::Set(set) if set.cell_bits(self.shape).is_some())
            || cells.items().all(|cell| matches!(cell, Value::Cell(cell) if self.shape.contains(cell)))
    }
}
