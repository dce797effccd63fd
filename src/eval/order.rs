//! Compares and sorts values within a budget.
//!
//! Lists share their items, so a value of a few hundred bytes can have more leaves than any run could visit. `Ord` and
//! `Eq` on `Value` give the same answers as these functions, but cannot be stopped.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::{Set, Value};

/// The items that are charged for at once.
pub(super) const CHUNK: usize = 4096;
/// The standard library sorts this many scalars in about a tenth of a second.
const MOST_SORTED_AT_ONCE: usize = 1 << 20;

#[inline]
pub(super) fn compare(a: &Value, b: &Value, budget: &Budget) -> Result<Ordering> {
    if a.is_scalar() { Ok(a.cmp(b)) } else { compare_nested(a, b, budget) }
}

/// Sooner told than order: lists of different lengths are not looked into.
#[inline]
pub(super) fn equal(a: &Value, b: &Value, budget: &Budget) -> Result<bool> {
    if a.is_scalar() { Ok(a == b) } else { equal_nested(a, b, budget) }
}

fn compare_nested(a: &Value, b: &Value, budget: &Budget) -> Result<Ordering> {
    match (a.listed(), b.listed()) {
        _ if is_shared(a, b) => Ok(Ordering::Equal),
        (Some(a), Some(b)) => compare_items(a, b, budget),
        _ => budget.tick(leaf_work(a).min(leaf_work(b))).map(|()| a.cmp(b)),
    }
}

fn equal_nested(a: &Value, b: &Value, budget: &Budget) -> Result<bool> {
    match (a.listed(), b.listed()) {
        _ if is_shared(a, b) => Ok(true),
        // The items of a list or a set have one type, so the first tells whether all are scalars.
        (Some(items), Some(others))
            if !matches!(a, Value::Record(..)) && items.first().is_some_and(Value::is_scalar) =>
        {
            budget.tick(items.len().min(others.len()).div_ceil(4) as u64).map(|()| items == others)
        }
        (Some(a), Some(b)) => equal_items(a, b, budget),
        _ => budget.tick(leaf_work(a).min(leaf_work(b))).map(|()| a == b),
    }
}

pub(super) fn compare_items(a: &[Value], b: &[Value], budget: &Budget) -> Result<Ordering> {
    for (a, b) in a.chunks(CHUNK).zip(b.chunks(CHUNK)) {
        budget.tick(a.len().min(b.len()).div_ceil(4) as u64)?;
        for (a, b) in a.iter().zip(b) {
            let order = compare(a, b, budget)?;
            if order.is_ne() {
                return Ok(order);
            }
        }
    }
    Ok(a.len().cmp(&b.len()))
}

pub(super) fn equal_items(a: &[Value], b: &[Value], budget: &Budget) -> Result<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    for (a, b) in a.chunks(CHUNK).zip(b.chunks(CHUNK)) {
        budget.tick(a.len().div_ceil(4) as u64)?;
        for (a, b) in a.iter().zip(b) {
            if !equal(a, b, budget)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn is_shared(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) | (Value::Record(_, a), Value::Record(_, b)) => Arc::ptr_eq(a, b),
        (Value::Set(a), Value::Set(b)) => Arc::ptr_eq(a, b),
        (Value::Text(a), Value::Text(b)) => Arc::ptr_eq(a, b),
        (Value::Costs(a), Value::Costs(b)) => Arc::ptr_eq(a, b),
        (Value::Grid(a), Value::Grid(b)) => Arc::ptr_eq(a, b),
        _ => false,
    }
}

/// The work of one pass over a value, not counting any lists or sets inside it.
pub(super) fn leaf_work(value: &Value) -> u64 {
    use Value::*;
    let work = match value {
        NegativeInfinity | Int(_) | Infinity | Bool(_) | Dir(_) | Cell(_) | Tile(_) | Enum(..) => 0,
        List(items) | Record(_, items) => items.len() / 4,
        Set(set) => (set.len() + set.words()) / 4,
        Text(text) => text.len() / 64,
        Costs(table) => table.store().bytes().len() / 64,
        Grid(grid) => grid.store().bytes().len() / 64,
    };
    work as u64
}

/// The place of `item` among ascending items, or else the place where it would go.
pub(super) fn search(items: &[Value], item: &Value, budget: &Budget) -> Result<Result<usize, usize>> {
    let (mut first, mut end) = (0, items.len());
    while first < end {
        let middle = first.midpoint(end);
        match compare(&items[middle], item, budget)? {
            Ordering::Less => first = middle + 1,
            Ordering::Equal => return Ok(Ok(middle)),
            Ordering::Greater => end = middle,
        }
    }
    Ok(Err(first))
}

/// Whether `count` items like `sample` may be left to the standard library, which never looks at the clock.
pub(super) fn is_quickly_sorted(sample: Option<&Value>, count: usize) -> bool {
    count <= MOST_SORTED_AT_ONCE && sample.is_none_or(Value::is_scalar)
}

pub(super) fn sort(items: &mut [Value], budget: &Budget) -> Result<()> {
    if !is_quickly_sorted(items.first(), items.len()) && is_sorted(items, budget)? {
        return Ok(());
    }
    // The seed is fixed so that the work is the same on every run.
    quicksort(items, &mut fastrand::Rng::with_seed(0), budget)
}

fn is_sorted(items: &[Value], budget: &Budget) -> Result<bool> {
    for pair in items.windows(2) {
        budget.tick(1)?;
        if compare(&pair[0], &pair[1], budget)?.is_gt() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The standard sorts cannot be stopped half way, so they get only the parts that they finish quickly.
fn quicksort(mut items: &mut [Value], random: &mut fastrand::Rng, budget: &Budget) -> Result<()> {
    while items.len() > 1 {
        if is_quickly_sorted(items.first(), items.len()) {
            budget.tick(4 * items.len() as u64)?;
            items.sort_unstable();
            break;
        }
        let pivot = items[random.u64(..items.len() as u64) as usize].clone();
        let count = partition(items, budget, |item| Ok(compare(item, &pivot, budget)?.is_lt()))?;
        let (less, rest) = items.split_at_mut(count);
        // Only when nothing is less must the items equal to the pivot be set aside, for the parts to shrink.
        let settled = if count == 0 { partition(rest, budget, |item| equal(item, &pivot, budget))? } else { 0 };
        let rest = &mut rest[settled..];
        // Recursing into the shorter part bounds the depth.
        let (shorter, longer) = if less.len() < rest.len() { (less, rest) } else { (rest, less) };
        quicksort(shorter, random, budget)?;
        items = longer;
    }
    Ok(())
}

/// Brings the items that pass `test` to the front, and counts them.
fn partition(items: &mut [Value], budget: &Budget, test: impl Fn(&Value) -> Result<bool>) -> Result<usize> {
    let mut count = 0;
    for first in (0..items.len()).step_by(CHUNK) {
        let chunk = first..items.len().min(first + CHUNK);
        budget.tick(chunk.len() as u64 / 4)?;
        for place in chunk {
            let passes = test(&items[place])?;
            items.swap(count, place);
            count += usize::from(passes);
        }
    }
    Ok(count)
}

/// The set of `items`, which may repeat.
pub(crate) fn set_of(mut items: Vec<Value>, budget: &Budget) -> Result<Set> {
    if is_quickly_sorted(items.first(), items.len()) {
        return budget.tick(items.len() as u64 / 4).map(|()| Set::from_iter(items));
    }
    sort(&mut items, budget)?;
    let mut kept = 1;
    for place in 1..items.len() {
        budget.tick(1)?;
        if !equal(&items[kept - 1], &items[place], budget)? {
            items.swap(kept, place);
            kept += 1;
        }
    }
    items.truncate(kept);
    Ok(Set::from_ascending(items))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;

    #[test]
    fn the_order_is_that_of_values() {
        let (budget, mut random) = (Budget::new(Limits::default()), fastrand::Rng::with_seed(1));
        let mut ints =
            |most: usize| (0..random.usize(..most)).map(|_| Value::Int(random.i64(0..3))).collect::<Vec<_>>();
        let lists: Vec<Value> = (0..300).map(|_| Value::list([Value::set(ints(4)), Value::set(ints(3))])).collect();
        for (a, b) in lists.iter().zip(&lists[1..]) {
            assert_eq!((compare(a, b, &budget), equal(a, b, &budget)), (Ok(a.cmp(b)), Ok(a == b)));
        }
        let scalars = (0..MOST_SORTED_AT_ONCE as i64 + 9).map(|int| Value::Int(int * 7919 % 1009)).collect();
        for items in [lists, scalars] {
            let (mut ours, mut theirs) = (items.clone(), items.clone());
            sort(&mut ours, &budget).unwrap();
            theirs.sort_unstable();
            assert!(ours == theirs && set_of(items, &budget).unwrap() == Set::from_iter(theirs));
        }
    }
}
