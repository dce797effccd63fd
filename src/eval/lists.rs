//! The operators that make a new list of an old one: slices, repeats, steps, subsets and orderings.

use std::sync::Arc;

use super::collections::push;
use super::{Site, binary, order};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Binary, Type};
use crate::value::{Set, Value};

pub(super) fn slice(items: &Value, [first, end]: [&Value; 2], site: &Site) -> Result<Value> {
    let [first, end] = [first, end].map(|bound| match bound {
        Value::Int(place) => (*place).clamp(0, items.count() as i64) as usize,
        Value::Infinity => items.count(),
        _ => 0,
    });
    site.reserve_values(end.saturating_sub(first))?;
    match items.listed() {
        Some(listed) => Ok(Value::list(listed[first.min(end)..end].iter().cloned())),
        None => site.work(end).map(|()| Value::list(items.items().take(end).skip(first))),
    }
}

/// `items * count`
pub(super) fn repeat(items: &Value, count: &Value, site: &Site) -> Result<Value> {
    let Ok(count) = u64::try_from(site.finite(count, "be a number of repeats")?) else {
        return Err(Diagnostic::spec("negative-operand", "a list cannot be repeated a negative number of times")
            .at(site.span, format!("the count is {}", site.shown(count)))
            .with_help("for no items in such a case, write `max(n, 0)`"));
    };
    let len = usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(items.count());
    site.reserve_values(len)?;
    Ok(Value::list(items.listed().expect("it is a list").iter().cycle().take(len).cloned()))
}

pub(super) fn reverse(items: &Value, site: &Site) -> Result<Value> {
    site.reserve_values(items.count())?;
    let mut reversed: Vec<Value> = items.items().collect();
    reversed.reverse();
    Ok(Value::List(Arc::new(reversed)))
}

pub(super) fn index_of(items: &Value, item: &Value, site: &Site) -> Result<Value> {
    site.work(items.count())?;
    for (own, place) in items.items().zip(0..) {
        if site.equal(&own, item)? {
            return Ok(Value::Int(place));
        }
    }
    Ok(Value::Infinity)
}

pub(super) fn steps(items: &Value, site: &Site) -> Result<Value> {
    site.reserve_values(items.count())?;
    let ty = site.ty.item().expect("the steps are a list");
    let (op, each) = (if *ty == Type::Int { Binary::Subtract } else { Binary::Unshift }, Site { ty, ..*site });
    let steps = items.items().zip(items.items().skip(1)).map(|(from, to)| binary(op, to, from, &each));
    Ok(Value::List(Arc::new(steps.collect::<Result<_>>()?)))
}

/// The subsets or the orderings of some items, made one at a time.
pub(super) struct Arrangements {
    items: Vec<Value>,
    /// The places of the items of the next one. `None` after the last.
    places: Option<Vec<i64>>,
    are_subsets: bool,
}

impl Arrangements {
    pub(super) fn subsets(items: &Value, size: &Value, site: &Site) -> Result<Arrangements> {
        site.reserve_values(items.count())?;
        let items: Vec<Value> = site.charged(|budget| order::set_of(items.items().collect(), budget))?.iter().collect();
        let size = if let Value::Int(size) = size { usize::try_from(*size).ok() } else { None };
        let places = size.filter(|size| *size <= items.len()).map(|size| (0..size as i64).collect());
        Ok(Arrangements { items, places, are_subsets: true })
    }

    pub(super) fn orderings(items: &Value, site: &Site) -> Result<Arrangements> {
        site.reserve_values(items.count())?;
        Ok(Arrangements {
            items: items.items().collect(),
            places: Some((0..items.count() as i64).collect()),
            are_subsets: false,
        })
    }

    /// The number of items in each.
    pub(super) fn width(&self) -> usize {
        self.places.as_ref().map_or(0, Vec::len)
    }

    /// How many there are in all, roughly if they are many.
    pub(super) fn total(&self) -> usize {
        let factor =
            |taken: usize| (self.items.len() - taken) as f64 / if self.are_subsets { taken as f64 + 1.0 } else { 1.0 };
        self.places.as_ref().map_or(0, |places| (0..places.len()).map(factor).product::<f64>().round() as usize)
    }

    pub(super) fn list(self, site: &Site) -> Result<Value> {
        let (mut all, width) = (Vec::new(), self.width());
        site.reserve_values(self.total().saturating_mul(2 + width))?;
        for one in self {
            site.work(4 + width)?;
            push(&mut all, one, site)?;
        }
        Ok(Value::List(Arc::new(all)))
    }
}

impl Iterator for Arrangements {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let places = self.places.as_mut()?;
        let items = places.iter().map(|place| self.items[*place as usize].clone()).collect();
        let is_more = next_places(places, self.are_subsets.then_some(self.items.len() as i64));
        self.places.take_if(|_| !is_more);
        Some(if self.are_subsets {
            Value::Set(Arc::new(Set::from_ascending(items)))
        } else {
            Value::List(Arc::new(items))
        })
    }
}

/// Steps on to the places of the next subset of so many items, or else of the next ordering. False if there is none.
pub(crate) fn next_places(places: &mut [i64], subsets_of: Option<i64>) -> bool {
    match subsets_of {
        Some(count) => next_subset(places, count),
        None => next_ordering(places),
    }
}

/// Steps ascending places below `count` on to the next such list in order. False if there is none.
fn next_subset(places: &mut [i64], count: i64) -> bool {
    let spare = count - places.len() as i64;
    let Some(last) = (0..places.len()).rfind(|index| places[*index] < *index as i64 + spare) else { return false };
    let first = places[last] + 1;
    places[last..].iter_mut().zip(first..).for_each(|(place, next)| *place = next);
    true
}

/// Steps a permutation on to the next in order. False if there is none.
fn next_ordering(places: &mut [i64]) -> bool {
    let Some(pivot) = places.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = places.iter().rposition(|place| *place > places[pivot]).expect("the place after it is greater");
    places.swap(pivot, successor);
    places[pivot + 1..].reverse();
    true
}
