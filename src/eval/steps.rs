//! The steps of a path, in four bytes each: a path may have millions, and few of them differ.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Step;
use crate::value::Value;

/// So few distinct steps are searched one by one, which spares a short path its hash table.
const FEW: usize = 8;
/// A step whose arguments hold more values than this is never looked up, because no budget bounds that work.
const MOST_VALUES_COMPARED: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Steps {
    distinct: Vec<Step>,
    /// The number of each distinct step after the first `FEW`, by its hash. A taken hash passes to the next free one.
    by_hash: FxHashMap<u64, u32>,
    /// The path, as places in `distinct`.
    numbers: Vec<u32>,
}

impl Steps {
    pub(crate) fn with_capacity(steps: usize) -> Steps {
        Steps { numbers: Vec::with_capacity(steps), ..Steps::default() }
    }

    pub(crate) fn push(&mut self, step: Step) {
        let number = self.number(step);
        self.push_number(number);
    }

    /// The number under which `push_number` adds this step. The path itself does not change.
    pub(crate) fn number(&mut self, step: Step) -> u32 {
        let next = u32::try_from(self.distinct.len()).expect("memory runs out before the numbers do");
        let mut allowance = MOST_VALUES_COMPARED;
        if step.arguments.iter().all(|argument| fits(argument, &mut allowance))
            && let Some(known) = self.find_or_index(&step, next)
        {
            return known;
        }
        self.distinct.push(step);
        next
    }

    /// Adds the step for which `number` gave this number.
    #[inline]
    pub(crate) fn push_number(&mut self, number: u32) {
        debug_assert!((number as usize) < self.distinct.len());
        self.numbers.push(number);
    }

    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Step> {
        self.numbers.iter().map(|&number| &self.distinct[number as usize])
    }

    /// The step of each number.
    pub(super) fn distinct(&self) -> &[Step] {
        &self.distinct
    }

    pub(super) fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    pub(crate) fn append(&mut self, more: Steps) {
        if self.distinct.is_empty() {
            *self = more;
            return;
        }
        let renumbered: SmallVec<[u32; FEW]> = more.distinct.into_iter().map(|step| self.number(step)).collect();
        self.numbers.extend(more.numbers.iter().map(|&number| renumbered[number as usize]));
    }

    /// The number of `step` if it has one. Otherwise later look-ups will find it under `next`.
    fn find_or_index(&mut self, step: &Step, next: u32) -> Option<u32> {
        let among_first = self.distinct.iter().take(FEW).position(|known| known == step);
        if among_first.is_some() || self.distinct.len() < FEW {
            return among_first.map(|place| place as u32);
        }
        let mut hash = FxBuildHasher.hash_one(step);
        loop {
            let number = *self.by_hash.entry(hash).or_insert(next);
            if number == next {
                return None;
            }
            if self.distinct[number as usize] == *step {
                return Some(number);
            }
            hash = hash.wrapping_add(1);
        }
    }
}

/// Takes the values in `value` from `allowance`, and tells whether there were enough.
fn fits(value: &Value, allowance: &mut usize) -> bool {
    let Some(rest) = allowance.checked_sub(1) else { return false };
    *allowance = rest;
    match value {
        Value::List(items) | Value::Record(_, items) => items.iter().all(|item| fits(item, allowance)),
        Value::Set(set) => set.iter().all(|item| fits(&item, allowance)),
        _ => value.is_scalar(),
    }
}

impl FromIterator<Step> for Steps {
    fn from_iter<I: IntoIterator<Item = Step>>(path: I) -> Steps {
        let path = path.into_iter();
        let mut steps = Steps { numbers: Vec::with_capacity(path.size_hint().0), ..Steps::default() };
        path.for_each(|step| steps.push(step));
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(argument: Value) -> Step {
        Step { mv: 0, arguments: [argument].into() }
    }

    #[test]
    fn equal_steps_are_kept_once_and_the_order_stays() {
        let path = |kinds: i64| (0..1000).map(move |place| step(Value::list([Value::Int(place * 7 % kinds)])));
        let mut steps: Steps = path(3).collect();
        steps.append(path(50).collect());
        assert!(steps.iter().cloned().eq(path(3).chain(path(50))));
        assert_eq!((steps.len(), steps.distinct().len()), (2000, 50));
    }

    #[test]
    fn a_step_with_a_vast_argument_is_not_looked_into() {
        let vast = || (0..20).fold(Value::Int(0), |inner, _| Value::list(vec![inner; 8]));
        let steps: Steps = (0..20).map(|_| step(vast())).collect();
        assert_eq!(steps.distinct().len(), 20);
    }
}
