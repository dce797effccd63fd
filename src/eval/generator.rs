//! Generators and parameter lists: the choices that `for` and `if` clauses allow.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::blame::Loop;
use super::collections::{self, Range, SetBuilder};
use super::lists::Arrangements;
use super::operators::add;
use super::order::leaf_work;
use super::{Evaluator, Numbering, Site, State, boxes};
use crate::diagnostic::Result;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, LocalId, Unary};
use crate::value::{Point, Value};

/// From this many items on, compiling a generator may repay itself.
const MANY_ITEMS: usize = 2000;
/// So may it after this much work, if most of its items are still to come.
const MUCH_WORK: u64 = 4000;
/// So may it after this much work in all its earlier runs.
const HOT_WORK: u64 = 2000;
/// Handing a list, a set or a record to compiled code takes about this much work.
const CONVERSION_WORK: u64 = 6;

/// What a `for` runs over. Ranges, boxes, subsets and orderings are never listed.
pub(super) enum Sequence {
    Range(Range),
    /// With the least and the greatest corner.
    Box([Point; 2]),
    Arrangements(Arrangements),
    Items(Value),
}

impl Sequence {
    fn most(&self) -> usize {
        match self {
            Sequence::Range(range) => range.most(),
            Sequence::Box(corners) => boxes::count(*corners),
            Sequence::Arrangements(all) => all.total(),
            Sequence::Items(items) => items.count(),
        }
    }

    /// Visits each item until `visit` gives something.
    #[inline]
    pub(super) fn until<T>(self, mut visit: impl FnMut(Value) -> Result<Option<T>>) -> Result<Option<T>> {
        let mut step = |item| visit(item).transpose();
        match self {
            Sequence::Range(mut range) => range.find_map(&mut step),
            Sequence::Box(corners) => boxes::cells(corners).map(Value::Cell).find_map(&mut step),
            Sequence::Arrangements(mut all) => all.find_map(&mut step),
            Sequence::Items(items) => items.items().find_map(&mut step),
        }
        .transpose()
    }

    /// Only the first of equal items.
    fn distinct(self, site: &Site) -> Result<Sequence> {
        if let Sequence::Arrangements(all) = self {
            return Sequence::Items(all.list(site)?).distinct(site);
        }
        let Sequence::Items(Value::List(items)) = &self else { return Ok(self) };
        let is_short_and_flat = items.len() <= 16 && items.first().is_none_or(Value::is_scalar);
        if is_short_and_flat && (1..items.len()).all(|place| !items[..place].contains(&items[place])) {
            return Ok(self);
        }
        site.reserve_values(items.len())?;
        let (mut numbering, mut firsts) = (Numbering::default(), Vec::new());
        site.charged(|budget| {
            for mut item in items.iter().cloned() {
                if numbering.number(&mut item, budget)? == firsts.len() {
                    firsts.push(item);
                }
            }
            Ok(Sequence::Items(Value::List(Arc::new(firsts))))
        })
    }
}

/// Whether equal items of a list are each a choice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duplicates {
    Kept,
    Collapsed,
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn sequence(&mut self, items: &Expr, state: &State) -> Result<Sequence> {
        if let Some(range) = self.range(items, state)? {
            return Ok(Sequence::Range(range));
        }
        let site = self.site(items, &state.board);
        Ok(match &items.kind {
            ExprKind::Binary(Binary::Box, a, b) => {
                Sequence::Box(boxes::between(self.read(a, state, Value::point)?, self.read(b, state, Value::point)?))
            }
            ExprKind::Binary(Binary::Subsets, all, size) => Sequence::Arrangements(Arrangements::subsets(
                &self.value(all, state)?,
                &self.value(size, state)?,
                &site,
            )?),
            ExprKind::Unary(Unary::Orderings, all) => {
                Sequence::Arrangements(Arrangements::orderings(&self.value(all, state)?, &site)?)
            }
            _ => Sequence::Items(self.value(items, state)?),
        })
    }

    /// Binds each choice that `clauses` allow, in order, and visits it, until `visit` gives something. A visit that
    /// gives nothing must leave the state and the bindings as it found them.
    pub(super) fn choose<S: Borrow<State>, T>(
        &mut self,
        clauses: &[Clause],
        duplicates: Duplicates,
        state: &mut S,
        visit: &mut impl FnMut(&mut Self, &mut S) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let now: &State = (*state).borrow();
        match clauses {
            [] => visit(self, state),
            [Clause::If(condition), rest @ ..] => match self.holds(condition, now)? {
                true => self.choose(rest, duplicates, state, visit),
                false => Ok(None),
            },
            [Clause::For(local, items), rest @ ..] => {
                let mut sequence = self.sequence(items, now)?;
                if duplicates == Duplicates::Collapsed {
                    sequence = sequence.distinct(&self.site(items, &now.board))?;
                }
                self.looping(Loop::For, items.span, |this| {
                    sequence.until(|item| {
                        this.bind(*local, item, items)?;
                        this.choose(rest, duplicates, state, visit)
                    })
                })
            }
        }
    }

    /// Begins a turn of a `for` over `items`.
    #[inline]
    pub(super) fn bind(&mut self, local: LocalId, item: Value, items: &Expr) -> Result<()> {
        let work = if item.is_scalar() { 1 } else { 1 + leaf_work(&item).min(1 << 10) };
        self.locals[local] = item;
        self.budget.tick(work).map_err(|limit| limit.at(items.span, "this was still running"))
    }

    pub(super) fn fold(
        &mut self,
        expr: &Expr,
        fold: Fold,
        clauses: &[Clause],
        item: &Expr,
        mut state: &State,
    ) -> Result<Value> {
        let [Clause::For(local, items), rest @ ..] = clauses else { unreachable!("a generator starts with `for`") };
        let sequence = self.sequence(items, state)?;
        let site = self.site(expr, &state.board);
        let (mut total, whole) = (Total::new(fold), state);
        let mut visit = |this: &mut Self, state: &mut &State| total.take(this.value(item, state)?, &site);
        // It is offered once: at the start if it has many items or has been much work before, else if its first few
        // items prove to be.
        let is_hot = self.budget.is_eager() || self.outline.work_of(expr) > HOT_WORK;
        let (most, began, mut taken, mut is_offered) = (sequence.most(), self.budget.work(), 0, false);
        let early = self.looping(Loop::For, items.span, |this| {
            sequence.until(|first| {
                let conversion = if first.is_scalar() { 0 } else { CONVERSION_WORK };
                let is_much = 4 * taken <= most && this.budget.work() - began > MUCH_WORK + conversion * taken as u64;
                if !is_offered && (is_hot || is_much || (most > MANY_ITEMS && conversion == 0)) {
                    is_offered = true;
                    if let Some(value) = this
                        .offer_generator(expr, whole)
                        .map_err(|error| this.limit_in_loop(error, items.span, None))?
                    {
                        return Ok(Some(value));
                    }
                }
                taken += 1;
                this.bind(*local, first, items)?;
                this.choose(rest, Duplicates::Kept, &mut state, &mut visit)
            })
        })?;
        self.outline.add_work(expr, self.budget.work() - began);
        early.map_or_else(|| total.finish(&site), Ok)
    }
}

/// What a generator has made of its items so far.
enum Total {
    List(Vec<Value>),
    Set(SetBuilder),
    /// `any` waits for a true item, and `all` for a false one.
    Awaiting(bool),
    Sum(Value),
    Extreme {
        least: bool,
        best: Option<Value>,
    },
    Count(i64),
}

impl Total {
    fn new(fold: Fold) -> Total {
        match fold {
            Fold::List => Total::List(Vec::new()),
            Fold::Set => Total::Set(SetBuilder::default()),
            Fold::Any | Fold::All => Total::Awaiting(fold == Fold::Any),
            Fold::Sum => Total::Sum(Value::Int(0)),
            Fold::Min | Fold::Max => Total::Extreme { least: fold == Fold::Min, best: None },
            Fold::Count => Total::Count(0),
        }
    }

    /// Gives the result if this item settles it.
    #[inline]
    fn take(&mut self, item: Value, site: &Site) -> Result<Option<Value>> {
        match self {
            Total::List(items) => collections::push(items, item, site)?,
            Total::Set(set) => set.add(item, site)?,
            Total::Awaiting(awaited) => return Ok((item == Value::Bool(*awaited)).then_some(item)),
            Total::Sum(sum) => *sum = add(sum, &item, site)?,
            Total::Extreme { least, best } => {
                let wanted = if *least { Ordering::Less } else { Ordering::Greater };
                if best.as_ref().map_or(Ok(wanted), |best| site.order(&item, best))? == wanted {
                    *best = Some(item);
                }
            }
            Total::Count(count) => *count += 1,
        }
        Ok(None)
    }

    fn finish(self, site: &Site) -> Result<Value> {
        Ok(match self {
            Total::List(items) => Value::List(Arc::new(items)),
            Total::Set(set) => Value::Set(Arc::new(set.finish(site)?)),
            Total::Awaiting(awaited) => Value::Bool(!awaited),
            Total::Sum(value) | Total::Extreme { best: Some(value), .. } => value,
            Total::Extreme { least, best: None } => collections::extreme_of_nothing(least, site)?,
            Total::Count(count) => Value::Int(count),
        })
    }
}
