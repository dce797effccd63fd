//! Small sets in a search, as bits in registers over the items that they can hold. Each function declines where the
//! set does not fit them, and the caller then keeps it in the heap.

use std::rc::Rc;

use super::{Codegen, Flow, Term, cells, constants, flow, overlay, term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Domain, Form, MAX_DOMAIN, Scalar};
use crate::engine::generic::runtime::Status;
use crate::value::Value;

/// The bits of a mask go from one word to another, `by` positions up.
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

pub(super) fn has_bit(cg: &mut Codegen, words: &[Reg], position: Reg) -> Reg {
    let mut chosen = words[words.len() - 1];
    for (number, word) in words.iter().enumerate().rev().skip(1) {
        let is_here = cg.code.with(Alu::Less, position, 64 * (number as i64 + 1));
        chosen = cg.code.select(is_here, *word, chosen);
    }
    constants::bit(cg, chosen, position)
}

/// The words with one bit made equal to a flag. The bit is below `members`, unless the flag is 0.
pub(super) fn with_bit(cg: &mut Codegen, words: &[Reg], position: Reg, flag: Reg, members: usize) -> Vec<Reg> {
    let (one, owner) = (cg.code.constant(1), cg.code.with(Alu::Shr, position, 6));
    let mut change = |(number, word): (usize, &Reg)| {
        let is_here = cg.code.with(Alu::Equal, owner, number as i64);
        let [mask, bit] = [one, flag].map(|bit| {
            let bit = cg.code.compute(Alu::And, is_here, bit);
            cg.code.compute(Alu::Shl, bit, position)
        });
        let others = cg.code.with(Alu::Xor, mask, -1);
        let cleared = if mask == bit { *word } else { cg.code.compute(Alu::And, *word, others) };
        let word = cg.code.compute(Alu::Or, cleared, bit);
        cg.code.assume_range(word, Interval::of_bits((members - 64 * number).min(64) as u32))
    };
    words.iter().enumerate().map(&mut change).collect()
}

pub(super) fn count_bits(cg: &mut Codegen, words: &[Reg]) -> Reg {
    words.iter().fold(cg.code.constant(0), |sum, word| {
        let count = cg.code.compute(Alu::CountOnes, *word, *word);
        cg.code.compute(Alu::Add, count, sum)
    })
}

pub(super) fn any_bit(cg: &mut Codegen, words: &[Reg]) -> Reg {
    let all = words.iter().fold(cg.code.constant(0), |all, word| cg.code.compute(Alu::Or, *word, all));
    cg.code.with(Alu::NotEqual, all, 0)
}

/// The words without their lowest set bit.
pub(super) fn without_least(cg: &mut Codegen, words: &[Reg]) -> Vec<Reg> {
    let mut borrow = cg.code.constant(1);
    let mut lower = |word: &Reg| {
        let (less, is_empty) = (cg.code.compute(Alu::Sub, *word, borrow), cg.code.with(Alu::Equal, *word, 0));
        borrow = cg.code.compute(Alu::And, is_empty, borrow);
        cg.code.compute(Alu::And, *word, less)
    };
    words.iter().map(&mut lower).collect()
}

/// The words for the same set over another domain, less the items that it lacks.
pub(super) fn rebase(cg: &mut Codegen, own: &Domain, words: &[Reg], domain: &Domain) -> Vec<Reg> {
    if Rc::ptr_eq(own, domain) || own == domain {
        return words.to_vec();
    }
    let moves = own.iter().enumerate().filter_map(|(from, item)| Some((from, domain.binary_search(item).ok()?)));
    shuffle(cg, words, &shifts(moves), domain.len())
}

/// The words of a set of `members` bits, filled by these shifts.
pub(super) fn shuffle(cg: &mut Codegen, words: &[Reg], shifts: &[Shift], members: usize) -> Vec<Reg> {
    let mut shuffled = vec![cg.code.constant(0); members / 64 + 1];
    for &Shift { from, to, by, mask } in shifts {
        let bits = cg.code.with(Alu::And, words[from], mask);
        let moved = cg.code.with(if by < 0 { Alu::Shr } else { Alu::Shl }, bits, by.abs());
        shuffled[to] = cg.code.compute(Alu::Or, moved, shuffled[to]);
    }
    shuffled
}

pub(super) fn words_of(cg: &mut Codegen, set: Term) -> Flow<(Domain, Vec<Reg>)> {
    match term::generalise(cg, set)? {
        Term::Bits(domain, words) => Ok((domain, words)),
        _ => cg.decline("this set can hold too many different items to be kept as bits"),
    }
}

/// An item's position in a domain, or the domain's length if it has none.
pub(super) fn index_in(cg: &mut Codegen, domain: &Domain, item: &Term) -> Flow<Reg> {
    let position = |value: &Value| domain.binary_search(value).unwrap_or(domain.len()) as i64;
    match item {
        Term::Known(value) => Ok(cg.code.constant(position(value))),
        Term::Choice(reg, values) => {
            Ok(constants::lookup(cg, &values.iter().map(position).collect::<Vec<i64>>(), 0, *reg))
        }
        Term::Scalar(kind, code) => {
            let codes = domain.iter().map(|item| Scalar::of(item).filter(|(own, _)| own == kind));
            let pairs: Vec<(i64, i64)> =
                codes.zip(0..).filter_map(|(code, position)| Some((code?.1, position))).collect();
            constants::by_code(cg, *code, &pairs, domain.len() as i64)
        }
        Term::Cell(..) | Term::Point { is_cell: true, .. } => {
            let index = cells::index(cg, item)?.0;
            Ok(constants::index_among(cg, domain, index))
        }
        _ => cg.decline("such items cannot be kept as bits"),
    }
}

/// The item at a position that is known to be in the domain.
pub(super) fn member(cg: &mut Codegen, domain: &Domain, position: Reg) -> Flow<Term> {
    if domain.is_empty() {
        return flow::exit(cg, Status::Fault);
    }
    let position = cg.code.assume_range(position, Interval::below(domain.len()));
    let member = term::choice(cg, position, Rc::clone(domain));
    if matches!(domain[0], Value::Dir(_)) { Ok(member) } else { term::generalise(cg, member) }
}

/// The least item of a set that is known not to be empty.
pub(super) fn least_member(cg: &mut Codegen, domain: &Domain, words: &[Reg]) -> Flow<Term> {
    let mut position = None;
    for (number, word) in words.iter().enumerate().rev() {
        let bit = cg.code.compute(Alu::TrailingZeros, *word, *word);
        let own = cg.code.with(Alu::Add, bit, 64 * number as i64);
        position = Some(position.map_or(own, |later| cg.code.select(*word, own, later)));
    }
    member(cg, domain, position.expect("a set has a word"))
}

pub(super) fn insert(cg: &mut Codegen, set: Term, item: &Term) -> Flow<Term> {
    let (own, words) = words_of(cg, set)?;
    let (likely, failure) = match item {
        Term::Known(value) => (vec![value.clone()], Status::Fault),
        Term::Choice(reg, values) => (term::possible(cg, *reg, values).to_vec(), Status::Fault),
        Term::Scalar(kind, code) if cg.code.range(*code).width() < MAX_DOMAIN as u64 => {
            let range = cg.code.range(*code);
            ((range.low..=range.high).map(|code| kind.value(code)).collect(), Status::Fault)
        }
        Term::Cell(..) | Term::Point { is_cell: true, .. } => {
            let index = cells::index(cg, item)?.0;
            (overlay::likely_cells(cg, index)?, Status::Unforeseen)
        }
        _ => return cg.decline("this set can hold too many different items to be kept as bits"),
    };
    let Form::Bits(domain) = Form::bits(own.iter().cloned().chain(likely), &cg.geometry) else {
        return cg.decline("this set can hold too many different items to be kept as bits");
    };
    let (words, position) = (rebase(cg, &own, &words, &domain), index_in(cg, &domain, item)?);
    let is_foreseen = cg.code.with(Alu::Less, position, domain.len() as i64);
    flow::exit_unless(cg, is_foreseen, failure)?;
    let one = cg.code.constant(1);
    let words = with_bit(cg, &words, position, one, domain.len());
    Ok(Term::Bits(domain, words))
}

pub(super) fn remove(cg: &mut Codegen, set: Term, item: &Term) -> Flow<Term> {
    let (domain, words) = words_of(cg, set)?;
    let (position, zero) = (index_in(cg, &domain, item)?, cg.code.constant(0));
    let words = with_bit(cg, &words, position, zero, domain.len());
    Ok(Term::Bits(domain, words))
}

/// Two sets over one domain.
pub(super) fn aligned(cg: &mut Codegen, a: Term, b: Term) -> Flow<(Domain, Vec<Reg>, Vec<Reg>)> {
    let ((own, a), (other, b)) = (words_of(cg, a)?, words_of(cg, b)?);
    let Form::Bits(domain) = Form::Bits(Rc::clone(&own)).join(&Form::Bits(Rc::clone(&other)), &cg.geometry) else {
        return cg.decline("these sets can hold too many different items to be kept as bits");
    };
    Ok((Rc::clone(&domain), rebase(cg, &own, &a, &domain), rebase(cg, &other, &b, &domain)))
}

/// The union, or else the difference.
pub(super) fn combine(cg: &mut Codegen, a: Term, b: Term, is_union: bool) -> Flow<Term> {
    let (domain, a, b) = aligned(cg, a, b)?;
    let mut combine = |(a, b): (Reg, Reg)| {
        let both = cg.code.compute(Alu::Or, a, b);
        if is_union { both } else { cg.code.compute(Alu::Xor, both, b) }
    };
    Ok(Term::Bits(domain, a.into_iter().zip(b).map(&mut combine).collect()))
}
