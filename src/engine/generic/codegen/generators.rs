//! What is made of a generator's items: a list, a set, a count, a sum or an extreme.

use std::sync::Arc;

use super::each::{self, Item, Sink};
use super::flow::{self, Test};
use super::{Codegen, Flow, Term, bits, boxes, cells, collections, condition, expr, ints, objects, records, term};
use crate::engine::generic::ir::{Expr, Kind, Op};
use crate::engine::generic::kernel::{Alu, Reg};
use crate::engine::generic::layout::{Form, Scalar, is_flat_record};
use crate::model::{Binary, Type};
use crate::value::{Point, Value};

/// Whether a list's items are made one at a time, so that it need not be built.
pub(super) fn is_lazy(list: &Expr) -> bool {
    match &list.kind {
        Kind::For(_) | Kind::Apply(Op::Binary(Binary::Range | Binary::RangeInclusive | Binary::Ray)) => true,
        Kind::If | Kind::Let(_) => list.args[1..].iter().any(is_lazy),
        Kind::Apply(Op::Binary(Binary::Concat)) => list.args.iter().any(is_lazy),
        _ => list.is_arrangements() || boxes::is_described(list, false),
    }
}

/// The list or the set, in the heap, of the items of some lists.
pub(super) fn build(cg: &mut Codegen, lists: &[&Expr], is_set: bool) -> Flow<Term> {
    objects::build(cg, is_set, &mut |cg, add| {
        let mut take = |cg: &mut _, item: Item<'_>| item.evaluate(cg).and_then(|(own, flag)| add(cg, own, flag));
        lists.iter().try_for_each(|list| {
            each::stream(cg, list, &mut Sink { weight: 12, takes_flags: !is_set, take: &mut take })
        })
    })
}

pub(super) fn list(cg: &mut Codegen, list: &Expr) -> Flow<Term> {
    match each::straight_items(cg, list)? {
        Some(items) => term::list(cg, items),
        None => build(cg, &[list], false),
    }
}

pub(super) fn set(cg: &mut Codegen, list: &Expr) -> Flow<Term> {
    let in_registers = flow::attempt(cg, |cg| {
        accumulate(cg, list, Term::Known(Value::set([])), false, |cg, set, item, _| match (set, item) {
            (Term::Known(set), Term::Known(item)) if crate::engine::generic::layout::is_atom(&item) => {
                Ok(Term::Known(Value::set(set.items().chain([item]))))
            }
            (set, item) if cg.context.is_search => bits::insert(cg, set, &item),
            _ => cg.decline("sets are kept in the heap"),
        })
    })?;
    in_registers.map_or_else(|| build(cg, &[list], true), Ok)
}

/// Folds the items into a term that is no object.
fn accumulate(
    cg: &mut Codegen,
    list: &Expr,
    first: Term,
    takes_flags: bool,
    fold: impl Fn(&mut Codegen, Term, Term, Option<Reg>) -> Flow<Term>,
) -> Flow<Term> {
    cg.scoped(|cg| {
        let total = cg.temporary(first);
        let mut take = |cg: &mut Codegen, item: Item<'_>| {
            let (item, flag) = item.evaluate(cg)?;
            cg.env[total].1 = fold(cg, cg.env[total].1.clone(), item, flag)?;
            Ok(())
        };
        each::stream(cg, list, &mut Sink { weight: 3, takes_flags, take: &mut take })?;
        Ok(cg.env[total].1.clone())
    })
}

/// Folds ints. An item whose flag is clear counts as `neutral`.
fn fold_ints(
    cg: &mut Codegen,
    list: &Expr,
    neutral: i64,
    fold: impl Fn(&mut Codegen, Reg, Reg) -> Flow<Reg>,
) -> Flow<Term> {
    accumulate(cg, list, Term::Known(Scalar::Int.value(neutral)), true, |cg, total, item, flag| {
        let (total, item, neutral) = (term::reg(cg, total)?, term::reg(cg, item)?, cg.code.constant(neutral));
        let item = flag.map_or(item, |flag| cg.code.select(flag, item, neutral));
        fold(cg, total, item).map(|total| term::of(cg, Scalar::Int, total))
    })
}

pub(super) fn sum(cg: &mut Codegen, list: &Expr) -> Flow<Term> {
    fold_ints(cg, list, 0, ints::add)
}

pub(super) fn count(cg: &mut Codegen, list: &Expr) -> Flow<Term> {
    if list.is_box() {
        return boxes::corners(cg, list)?.count(cg).map(|cells| term::of(cg, Scalar::Int, cells));
    }
    if !is_lazy(list) {
        return expr(cg, list).and_then(|items| collections::count(cg, &items, &list.ty));
    }
    accumulate(cg, list, Term::int(0), true, |cg, total, _, flag| {
        let (total, one) = (term::reg(cg, total)?, cg.code.constant(1));
        let total = cg.code.compute(Alu::Add, total, flag.unwrap_or(one));
        // No run lasts for 2^62 turns.
        let total = cg.code.assume_range(total, crate::engine::generic::layout::FINITE);
        Ok(term::of(cg, Scalar::Int, total))
    })
}

/// Whether the list is some of the items of a range, so that its first item is its least.
fn ascends(list: &Expr) -> bool {
    let Kind::For(local) = list.kind else { return false };
    let kept = list.args[1].as_filter().map_or(&list.args[1], |(_, items)| items);
    list.args[0].is_range()
        && kept.op() == Some(&Op::List)
        && matches!(&kept.args[..], [item] if item.place() == Some(crate::engine::generic::ir::Place::Local(local)))
}

pub(super) fn extreme(cg: &mut Codegen, is_least: bool, list: &Expr) -> Flow<Term> {
    let (none, alu) = if is_least { (i64::MAX, Alu::Min) } else { (i64::MIN, Alu::Max) };
    if is_least && list.ty == Type::List(Type::Int.into()) && ascends(list) {
        return cg.scoped(|cg| {
            let first = cg.temporary(Term::Known(Value::Infinity));
            flow::merging(cg, |cg, found| {
                each::each(cg, list, 3, &mut |cg, item| {
                    cg.env[first].1 = item;
                    flow::jump(cg, found)
                })
            })?;
            Ok(cg.env[first].1.clone())
        });
    }
    if list.ty == Type::List(Type::Int.into()) {
        return fold_ints(cg, list, none, |cg, best, item| Ok(cg.code.compute(alu, best, item)));
    }
    if let Some(blank) = list.ty.item().filter(|ty| **ty != Type::Int && is_lazy(list)).and_then(blank)
        && let Some(best) = flow::attempt(cg, |cg| running_extreme(cg, is_least, list, blank))?
    {
        return Ok(best);
    }
    let items = expr(cg, list)?;
    if list.ty.item() != Some(&Type::Int) {
        return collections::extreme(cg, is_least, &items, &list.ty);
    }
    let count = collections::count(cg, &items, &list.ty).and_then(|count| term::reg(cg, count))?;
    let has_items = cg.code.with(Alu::NotEqual, count, 0);
    flow::choose(cg, Test::Flag(has_items), &mut |cg, has_items| {
        if has_items {
            collections::extreme(cg, is_least, &items, &list.ty)
        } else {
            Ok(Term::Known(Scalar::Int.value(none)))
        }
    })
}

/// Some value of a type that registers can hold.
fn blank(ty: &Type) -> Option<Value> {
    Some(match ty {
        Type::Int => Value::Int(0),
        Type::Bool => Value::Bool(false),
        Type::Cell => Value::Cell(Point::STILL),
        Type::Dir => Value::Dir(Point::STILL),
        Type::Record(id, fields) => {
            let record = Value::Record(*id, Arc::new(fields.iter().map(blank).collect::<Option<_>>()?));
            Some(record).filter(is_flat_record)?
        }
        _ => return None,
    })
}

/// The least or the greatest item, with no list built. `blank` stands in until the first. It faults if there is none.
fn running_extreme(cg: &mut Codegen, is_least: bool, list: &Expr, blank: Value) -> Flow<Term> {
    cg.scoped(|cg| {
        let (best, is_first) = (cg.temporary(Term::Known(blank)), cg.temporary(Term::bool(true)));
        each::each(cg, list, 24, &mut |cg, mut item| {
            if let Term::Object(Form::Record(id, _), _) = item
                && let Some(fields) = records::parts(cg, &item)
            {
                item = Term::Fields(id, fields);
            }
            cells::refine(cg, &mut item);
            let (old, first) = (cg.env[best].1.clone(), term::reg(cg, cg.env[is_first].1.clone())?);
            let (low, high) = if is_least { (item.clone(), old.clone()) } else { (old.clone(), item.clone()) };
            let is_better = condition::less(cg, low, high, false)?;
            let is_taken = cg.code.compute(Alu::Or, first, is_better);
            (cg.env[best].1, cg.env[is_first].1) = (term::select(cg, is_taken, &item, &old)?, Term::bool(false));
            // No slot would own an object, such as a boxed int, from one turn to the next.
            let is_object = |own: &Term| matches!(own, Term::Object(..));
            if [&old, &item, &cg.env[best].1].into_iter().any(is_object) {
                cg.decline("this is no atom")
            } else {
                Ok(())
            }
        })?;
        term::reg(cg, cg.env[is_first].1.clone()).and_then(|is_empty| flow::check(cg, Alu::Equal, is_empty, 0))?;
        Ok(cg.env[best].1.clone())
    })
}
