//! The operators on lists and sets. Each asks the budget before it makes something large.

use std::cmp::Ordering;
use std::mem;
use std::sync::Arc;

use super::Site;
use super::operators::add;
use super::order::{self, CHUNK};
use super::print::counted;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Binary, Type};
use crate::value::{Point, Set, Tile, TileKind, Value};

/// So few items are cheaper to add or remove one by one than by merging.
const FEW: usize = 8;

/// A range of ints or of tiles, not yet listed.
pub(super) struct Range {
    /// `None` for ints.
    pub(super) kind: Option<TileKind>,
    pub(super) codes: std::ops::RangeInclusive<i64>,
}

impl Range {
    pub(super) fn new(op: Binary, first: &Value, end: &Value, site: &Site) -> Result<Range> {
        let (kind, first, end) = match (first, end) {
            (Value::Tile(a), Value::Tile(b)) if a.kind() == b.kind() => (Some(a.kind()), a.code(), b.code()),
            (Value::Tile(_), _) => {
                return Err(Diagnostic::spec("tile-kind", "a range cannot join a character and a number")
                    .at(site.span, format!("from {} to {}", site.shown(first), site.shown(end))));
            }
            _ => (None, site.finite(first, "end a range")?, site.finite(end, "end a range")?),
        };
        let (first, last) = match end.checked_sub(i64::from(op == Binary::Range)) {
            Some(last) => (first, last),
            None => (1, 0),
        };
        Ok(Range { kind, codes: first..=last })
    }

    /// An upper bound, since a few codes are not characters.
    pub(super) fn most(&self) -> usize {
        self.codes.size_hint().0
    }

    pub(super) fn contains(&self, item: &Value) -> bool {
        match item {
            Value::Int(int) => self.codes.contains(int),
            Value::Tile(tile) => self.kind == Some(tile.kind()) && self.codes.contains(&tile.code()),
            _ => false,
        }
    }

    pub(super) fn list(mut self, site: &Site) -> Result<Value> {
        site.reserve_values(self.most())?;
        let mut items = Vec::with_capacity(self.most());
        while self.most() > 0 {
            site.work(self.most().min(CHUNK) / 8)?;
            items.extend(self.by_ref().take(CHUNK));
        }
        Ok(Value::List(Arc::new(items)))
    }
}

impl Iterator for Range {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        Some(match self.kind {
            None => Value::Int(self.codes.next()?),
            Some(TileKind::Number) => Value::Tile(Tile::Number(self.codes.next()?)),
            Some(TileKind::Char) => Value::Tile(Tile::Char(self.codes.find_map(|code| char::from_u32(code as u32))?)),
        })
    }
}

/// Gathers a set whose items may repeat often, or be cells by the million.
#[derive(Default)]
pub(super) struct SetBuilder {
    merged: Option<Set>,
    pending: Vec<Value>,
}

impl SetBuilder {
    pub(super) fn add(&mut self, item: Value, site: &Site) -> Result<()> {
        let shape = site.board.shape();
        match &mut self.merged {
            Some(set) if set.cell_bits(shape).is_some() && shape.contains(item.point()) => set.insert(item),
            merged => {
                push(&mut self.pending, item, site)?;
                if self.pending.len() >= merged.as_ref().map_or(0, Set::len).max(4096) {
                    self.merged = Some(mem::take(self).finish(site)?);
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish(self, site: &Site) -> Result<Set> {
        let shape = site.board.shape();
        let Some(merged) = self.merged else {
            return Ok(site.charged(|budget| order::set_of(self.pending, budget))?.compacted(shape));
        };
        if self.pending.is_empty() {
            return Ok(merged);
        }
        site.reserve_values(2 * (merged.len() + self.pending.len()))?;
        let all = site.charged(|budget| united(&merged, &order::set_of(self.pending, budget)?, budget))?;
        Ok(all.compacted(shape))
    }
}

#[inline]
pub(super) fn push(items: &mut Vec<Value>, item: Value, site: &Site) -> Result<()> {
    if items.len() == items.capacity() {
        site.reserve_values(items.len())?;
    }
    items.push(item);
    Ok(())
}

/// The items of a list or the fields of a record, to be changed; they are copied if they are shared.
pub(super) fn own_list<'v>(list: &'v mut Value, site: &Site) -> Result<&'v mut Vec<Value>> {
    let (Value::List(items) | Value::Record(_, items)) = list else { unreachable!("checked to be a list: {list:?}") };
    if Arc::strong_count(items) > 1 {
        site.reserve_values(items.len())?;
    }
    Ok(Arc::make_mut(items))
}

fn own_set<'v>(set: &'v mut Value, site: &Site) -> Result<&'v mut Set> {
    let Value::Set(set) = set else { unreachable!("checked to be a set: {set:?}") };
    let bits = set.cell_bits(site.board.shape());
    if Arc::strong_count(set) > 1 {
        site.reserve(bits.map_or(set.len().saturating_mul(size_of::<Value>()), size_of_val))?;
    } else if bits.is_none() {
        site.work(set.len() / 8)?;
    }
    Ok(Arc::make_mut(set))
}

pub(super) fn as_set(set: &Value) -> &Set {
    match set {
        Value::Set(set) => set,
        other => unreachable!("checked to be a set: {other:?}"),
    }
}

fn is_bits(set: &Value, site: &Site) -> bool {
    as_set(set).cell_bits(site.board.shape()).is_some()
}

pub(super) fn contains(items: &Value, item: &Value, site: &Site) -> Result<bool> {
    match items {
        Value::List(items) if item.is_scalar() => site.work(items.len()).map(|()| items.contains(item)),
        Value::List(items) => site.charged(|budget| is_among(items, item, budget)),
        set if item.is_scalar() => Ok(as_set(set).contains(item)),
        set => Ok(place_in_set(set, item, site)?.is_ok()),
    }
}

fn is_among(items: &[Value], item: &Value, budget: &Budget) -> Result<bool> {
    budget.tick(items.len() as u64 / 4)?;
    for other in items {
        if order::equal(other, item, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The place in a set of an item that is not a scalar, or else the place where it would go.
pub(super) fn place_in_set(set: &Value, item: &Value, site: &Site) -> Result<Result<usize, usize>> {
    let items = set.listed().expect("only cells are kept as bits");
    site.charged(|budget| order::search(items, item, budget))
}

/// The place that `index` names among `count` items.
pub(super) fn place(index: &Value, count: usize, site: &Site) -> Result<usize> {
    match index {
        Value::Int(index) if (*index as u64) < count as u64 => Ok(*index as usize),
        _ => {
            let label = match count {
                0 => "there are no items".to_owned(),
                _ => format!("it has {}, numbered from 0", counted(count as u64, "item")),
            };
            Err(Diagnostic::spec("index-out-of-range", format!("there is no item {}", site.shown(index)))
                .at(site.span, label))
        }
    }
}

pub(super) fn item(items: &Value, index: &Value, site: &Site) -> Result<Value> {
    let place = place(index, items.count(), site)?;
    let item = match items {
        Value::List(items) => items.get(place).cloned(),
        // A set that changes between look-ups would list all its cells for each.
        set if place < FEW => set.items().nth(place),
        set => as_set(set).get(place),
    };
    Ok(item.expect("the place is in range"))
}

pub(super) fn sort(mut items: Value, site: &Site) -> Result<Value> {
    if let Value::Set(set) = &items {
        site.reserve_values(set.len())?;
        return Ok(Value::list(set.iter()));
    }
    let own = own_list(&mut items, site)?;
    site.charged(|budget| order::sort(own, budget))?;
    Ok(items)
}

pub(super) fn sum(items: &Value, site: &Site) -> Result<Value> {
    site.work(items.count())?;
    items.items().try_fold(Value::Int(0), |sum, item| add(&sum, &item, site))
}

pub(super) fn extreme(least: bool, items: &Value, site: &Site) -> Result<Value> {
    site.work(items.count())?;
    let found = match (items, least) {
        (Value::Set(set), true) => set.iter().next(),
        (Value::Set(set), false) if set.listed().is_some() => set.listed().and_then(<[Value]>::last).cloned(),
        (Value::List(items), _) if items.first().is_some_and(|first| !first.is_scalar()) => {
            let wanted = if least { Ordering::Less } else { Ordering::Greater };
            let better = |best, item| Ok(if site.order(item, best)? == wanted { item } else { best });
            Some(items[1..].iter().try_fold(&items[0], better)?.clone())
        }
        (_, true) => items.items().min(),
        (_, false) => items.items().max(),
    };
    found.map_or_else(|| extreme_of_nothing(least, site), Ok)
}

pub(super) fn extreme_of_nothing(least: bool, site: &Site) -> Result<Value> {
    if *site.ty == Type::Int {
        return Ok(if least { Value::Infinity } else { Value::NegativeInfinity });
    }
    Err(Diagnostic::spec("no-values", format!("`{}` of no values", if least { "min" } else { "max" }))
        .at(site.span, "there is nothing to choose from")
        .with_help("only ints have an infinity to fall back on; test with `count` or `any` first"))
}

pub(super) fn concat(mut list: Value, more: &Value, site: &Site) -> Result<Value> {
    let items = own_list(&mut list, site)?;
    let growth = if items.len() + more.count() > items.capacity() { items.len() } else { 0 };
    site.reserve_values(more.count().max(growth))?;
    items.extend(more.items());
    Ok(list)
}

pub(super) fn insert(mut set: Value, item: Value, site: &Site) -> Result<Value> {
    if !item.is_scalar() {
        if let Err(place) = place_in_set(&set, &item, site)? {
            own_set(&mut set, site)?.listed_mut().insert(place, item);
        }
        return Ok(set);
    }
    if as_set(&set).contains(&item) {
        return Ok(set);
    }
    let is_cell = matches!(item, Value::Cell(_));
    let own = own_set(&mut set, site)?;
    own.insert(item);
    // Only now and then, because a set with a cell off the grid is searched in vain each time.
    if is_cell && own.len().is_power_of_two() {
        *own = mem::replace(own, Set::from_iter([])).compacted(site.board.shape());
    }
    Ok(set)
}

pub(super) fn remove(mut set: Value, item: &Value, site: &Site) -> Result<Value> {
    if !item.is_scalar() {
        if let Ok(place) = place_in_set(&set, item, site)? {
            own_set(&mut set, site)?.listed_mut().remove(place);
        }
    } else if as_set(&set).contains(item) {
        own_set(&mut set, site)?.remove(item);
    }
    Ok(set)
}

pub(super) fn union(a: Value, b: Value, site: &Site) -> Result<Value> {
    let (large, small) = if a.count() < b.count() { (b, a) } else { (a, b) };
    let on_grid = |cell: Value| site.board.shape().contains(cell.point());
    if small.count() <= FEW || (is_bits(&large, site) && !is_bits(&small, site) && small.items().all(on_grid)) {
        site.work(small.count())?;
        return small.items().try_fold(large, |set, item| insert(set, item, site));
    }
    merge(&large, &small, united, site)
}

pub(super) fn difference(set: Value, unwanted: &Value, site: &Site) -> Result<Value> {
    if unwanted.count() <= FEW || (is_bits(&set, site) && !is_bits(unwanted, site)) {
        site.work(unwanted.count())?;
        return unwanted.items().try_fold(set, |set, item| remove(set, &item, site));
    }
    merge(&set, unwanted, without, site)
}

pub(super) fn intersection(a: &Value, b: &Value, site: &Site) -> Result<Value> {
    let (small, large) = if a.count() < b.count() { (a, b) } else { (b, a) };
    site.work(as_set(small).words())?;
    if let Some(common) = as_set(a).intersection_of_bits(as_set(b)) {
        return Ok(Value::Set(Arc::new(common)));
    }
    site.reserve_values(small.count())?;
    let mut common = Vec::new();
    for item in small.items() {
        common.extend(contains(large, &item, site)?.then_some(item));
    }
    Ok(Value::Set(Arc::new(Set::from_ascending(common).compacted(site.board.shape()))))
}

fn merge(a: &Value, b: &Value, op: fn(&Set, &Set, &Budget) -> Result<Set>, site: &Site) -> Result<Value> {
    let shape = site.board.shape();
    match is_bits(a, site) && is_bits(b, site) {
        true => site.reserve(shape.slots() / 8)?,
        false => site.reserve_values(a.count() + b.count())?,
    }
    Ok(Value::Set(Arc::new(site.charged(|budget| op(as_set(a), as_set(b), budget))?.compacted(shape))))
}

/// Whether two sets are merged so soon that there is no need to look at the clock.
fn is_quickly_merged(a: &Set, b: &Set) -> bool {
    let sample = a.listed().and_then(<[Value]>::first).or(b.listed().and_then(<[Value]>::first));
    (a.listed().is_none() && b.listed().is_none()) || order::is_quickly_sorted(sample, a.len() + b.len())
}

fn united(a: &Set, b: &Set, budget: &Budget) -> Result<Set> {
    if is_quickly_merged(a, b) { Ok(a.union(b)) } else { merged(a, b, budget, |_| true) }
}

fn without(a: &Set, b: &Set, budget: &Budget) -> Result<Set> {
    if is_quickly_merged(a, b) { Ok(a.difference(b)) } else { merged(a, b, budget, Ordering::is_lt) }
}

/// Walks two sets abreast. `keeps` is told `Less` for an item of `a` alone, `Greater` for one of `b` alone, and `Equal`
/// for one of both.
fn merged(a: &Set, b: &Set, budget: &Budget, keeps: impl Fn(Ordering) -> bool) -> Result<Set> {
    let mut items = Vec::with_capacity(a.len());
    let (mut a, mut b) = (a.iter().peekable(), b.iter().peekable());
    loop {
        budget.tick(1)?;
        let side = match (a.peek(), b.peek()) {
            (Some(a), Some(b)) => order::compare(a, b, budget)?,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) if keeps(Ordering::Greater) => Ordering::Greater,
            (None, _) => return Ok(Set::from_ascending(items)),
        };
        let (of_a, of_b) = (a.next_if(|_| side.is_le()), b.next_if(|_| side.is_ge()));
        items.extend(of_a.or(of_b).filter(|_| keeps(side)));
    }
}

pub(super) fn ray(from: Point, dir: Point, site: &Site) -> Result<Value> {
    if dir == Point::STILL {
        return Err(Diagnostic::spec("still-ray", "a ray needs a direction that moves")
            .at(site.span, "the direction is `still`, so the ray would never end"));
    }
    let (mut cells, mut cell) = (Vec::new(), from);
    loop {
        cell = cell.checked_add(dir).ok_or_else(|| site.overflow_of(&Value::Cell(cell), "+", &Value::Dir(dir)))?;
        if !site.is_open(cell) {
            return Ok(Value::List(Arc::new(cells)));
        }
        push(&mut cells, Value::Cell(cell), site)?;
    }
}
