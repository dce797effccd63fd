//! Conditions as branches, so that each side learns what the condition says; and comparisons.

use super::each::{self, Item, Sink};
use super::flow::{self, Label, Test};
use super::{
    Codegen, Flow, Term, boxes, cells, collections, constants, expr, host, ints, masks, ops, records, set_masks, term,
};
use crate::engine::generic::ir::{Expr, Kind, Op, Place, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Scalar, is_atom};
use crate::engine::generic::runtime::Site;
use crate::model::{Binary, Measure, Type, Unary};
use crate::value::Value;

/// Goes on where the condition is `truth`, and jumps elsewhere.
pub(crate) fn assume(cg: &mut Codegen, condition: &Expr, truth: bool, otherwise: Label) -> Flow<()> {
    let args = &condition.args[..];
    let flag = match &condition.kind {
        Kind::Apply(Op::Unary(Unary::Not)) => return assume(cg, &args[0], !truth, otherwise),
        Kind::And | Kind::Or if (condition.kind == Kind::And) == truth => {
            return args.iter().try_for_each(|part| assume(cg, part, truth, otherwise));
        }
        Kind::And | Kind::Or => {
            return flow::block(cg, |cg, decided| {
                assume(cg, &args[0], !truth, decided).and_then(|()| assume(cg, &args[1], truth, otherwise))
            });
        }
        Kind::Let(local) => {
            return cg
                .scoped(|cg| expr::bind(cg, *local, &args[0]).and_then(|()| assume(cg, &args[1], truth, otherwise)));
        }
        Kind::Exists => match exists_without_branches(cg, condition)? {
            Some(flag) => Term::Scalar(Scalar::Bool, flag),
            None if truth => {
                return flow::block(cg, |cg, found| {
                    jump_at_first(cg, &args[0], found).and_then(|()| flow::jump(cg, otherwise))
                });
            }
            None => return jump_at_first(cg, &args[0], otherwise),
        },
        // A cell that passes is on the grid, and knowing that makes its index cheaper.
        Kind::Apply(Op::Unary(Unary::Open | Unary::Inside) | Op::Is(_)) if truth && args[0].ty == Type::Cell => {
            let operands = args.iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
            cells::guard_inside(cg, &operands[0], otherwise)?;
            ops::apply_to(cg, condition, operands)?
        }
        Kind::Apply(Op::Binary(Binary::Equal)) if truth && assume_items_equal(cg, &args[0], &args[1], otherwise)? => {
            return Ok(());
        }
        _ => expr(cg, condition)?,
    };
    let flag = term::reg(cg, flag)?;
    flow::guard(cg, flag, truth, otherwise)
}

/// The flag of a `Kind::Exists`, where that costs less than a jump at the first item.
fn exists_without_branches(cg: &mut Codegen, exists: &Expr) -> Flow<Option<Reg>> {
    let list = &exists.args[0];
    if let Some(flag) = masks::exists(cg, list)? {
        return Ok(Some(flag));
    }
    if cg.context.is_search {
        return set_masks::exists(cg, list);
    }
    let tests_few_tiles = matches!(list.kind, Kind::For(_))
        && list.args[0].value().is_some_and(|items| items.count() <= 9)
        && list.args[1].as_filter().is_some_and(|(test, _)| expr::is_unpredictable(test));
    if tests_few_tiles { flag(cg, exists) } else { Ok(None) }
}

/// The condition without the parts that a known flag decides, such as `far and …` where `far` is false.
pub(super) fn pruned(cg: &mut Codegen, condition: &Expr) -> Flow<Expr> {
    let span = condition.span;
    if !matches!(condition.kind, Kind::And | Kind::Or) {
        let is_flag = condition.place().is_some() || matches!(condition.op(), Some(Op::Field(_)));
        let is_at_hand = |cg: &Codegen| Usage::of(condition).reads.iter().all(|place| cg.is_bound(*place));
        let own = if is_flag && host::is_slight(condition) && is_at_hand(cg) {
            flow::speculate(cg, |cg| expr(cg, condition))?
        } else {
            None
        };
        return Ok(match own {
            Some(Term::Known(Value::Bool(truth))) => Expr::bool(truth, span),
            _ => condition.clone(),
        });
    }
    let (first, neutral) = (pruned(cg, &condition.args[0])?, Value::Bool(condition.kind == Kind::And));
    if let Some(known) = first.value() {
        return if *known == neutral { pruned(cg, &condition.args[1]) } else { Ok(first) };
    }
    let second = pruned(cg, &condition.args[1])?;
    Ok(if second.value() == Some(&neutral) { first } else { first.with(condition.kind.clone(), [second], Type::Bool) })
}

fn jump_at_first(cg: &mut Codegen, list: &Expr, label: Label) -> Flow<()> {
    // If no item can fail, their order does not matter, and a union need not be built.
    if let Kind::For(local) = list.kind
        && !boxes::is_described(&list.args[0], false)
        && boxes::is_described(&list.args[0], true)
        && !Usage::of(&list.args[1]).may_fail
    {
        return boxes::describe(cg, &list.args[0], true)?.each(cg, 40, &mut |cg, item| {
            cg.bind(Place::Local(local), item);
            jump_at_first(cg, &list.args[1], label)
        });
    }
    let mut take = |cg: &mut Codegen, item: Item<'_>| item.evaluate(cg).and_then(|_| flow::jump(cg, label));
    each::stream(cg, list, &mut Sink { weight: 1, takes_flags: false, take: &mut take })
}

/// Compares a generator with a constant item by item, which nearly always spares making the rest. False if it is not
/// that.
fn assume_items_equal(cg: &mut Codegen, list: &Expr, other: &Expr, differ: Label) -> Flow<bool> {
    if !matches!(list.kind, Kind::For(_)) || !other.args.is_empty() {
        return Ok(false);
    }
    // No error may be skipped, so the whole must be free of faults.
    let (saved, other) = (flow::save(cg), expr(cg, other)?);
    let length = flow::speculate(cg, |cg| each::straight_items(cg, list))?.flatten().map(|items| items.len());
    flow::restore(cg, &saved);
    let Some(known) = other.value().filter(|known| Some(known.count()) == length) else { return Ok(false) };
    let (mut known, nesting) = (known.items(), cg.flow.nesting);
    let mut compare = |cg: &mut Codegen, item: Term| match known.next().filter(|_| cg.flow.nesting == nesting) {
        Some(own) => equal(cg, item, Term::Known(own)).and_then(|is_same| flow::guard(cg, is_same, true, differ)),
        None => cg.decline("the length of this list varies"),
    };
    Ok(flow::attempt(cg, |cg| each::each(cg, list, 0, &mut compare))?.is_some())
}

/// A condition as a value.
pub(super) fn truth(cg: &mut Codegen, condition: &Expr) -> Flow<Term> {
    if host::is_slight(condition)
        && let Some(flag) = flag(cg, condition)?
    {
        return Ok(term::of(cg, Scalar::Bool, flag));
    }
    flow::choose(cg, Test::Holds(condition), &mut |_, truth| Ok(Term::bool(truth)))
}

/// A condition without a branch: all its parts are computed, wanted or not. `None` if one of them could fault.
pub(crate) fn flag(cg: &mut Codegen, condition: &Expr) -> Flow<Option<Reg>> {
    flow::speculate(cg, |cg| whole_flag(cg, condition))
}

pub(super) fn whole_flag(cg: &mut Codegen, condition: &Expr) -> Flow<Reg> {
    let args = &condition.args[..];
    match &condition.kind {
        Kind::Apply(Op::Unary(Unary::Not)) => whole_flag(cg, &args[0]).map(|flag| cg.code.not(flag)),
        Kind::And | Kind::Or => {
            let (a, b) = (whole_flag(cg, &args[0])?, whole_flag(cg, &args[1])?);
            Ok(cg.code.compute(if condition.kind == Kind::And { Alu::And } else { Alu::Or }, a, b))
        }
        Kind::Let(local) => cg.scoped(|cg| expr::bind(cg, *local, &args[0]).and_then(|()| whole_flag(cg, &args[1]))),
        Kind::Exists => has_item(cg, &args[0]),
        _ => expr(cg, condition).and_then(|flag| term::reg(cg, flag)),
    }
}

fn has_item(cg: &mut Codegen, list: &Expr) -> Flow<Reg> {
    match (&list.kind, list.as_filter()) {
        (_, Some((condition, items))) => {
            let (passes, has) = (whole_flag(cg, condition)?, has_item(cg, items)?);
            Ok(cg.code.compute(Alu::And, passes, has))
        }
        (Kind::For(local), _) if let Some(items) = each::straight_items(cg, &list.args[0])? => {
            items.into_iter().try_fold(cg.code.constant(0), |any, item| {
                cg.scoped(|cg| {
                    cg.bind(Place::Local(*local), item);
                    has_item(cg, &list.args[1]).map(|own| cg.code.compute(Alu::Or, own, any))
                })
            })
        }
        _ => match each::straight_items(cg, list)? {
            Some(items) => Ok(cg.code.constant((!items.is_empty()).into())),
            None => cg.decline("this takes a loop"),
        },
    }
}

/// `item in items`, without making a range into a list, or two lists into one term.
pub(super) fn among(cg: &mut Codegen, item: &Term, items: &Expr) -> Flow<Term> {
    let flag = match &items.kind {
        Kind::If => {
            return flow::choose(cg, Test::Holds(&items.args[0]), &mut |cg, truth| {
                among(cg, item, &items.args[if truth { 1 } else { 2 }])
            });
        }
        _ if items.is_range() => {
            let ((kind, item), (own, first, last)) = (term::scalar(cg, item.clone())?, each::bounds(cg, items)?);
            note_thresholds(cg, [first, last]);
            match (cg.code.value(first), cg.code.value(last)) {
                _ if kind != own => cg.code.constant(0),
                (Some(low), Some(high)) if low <= high => ints::within(cg, item, Interval::new(low, high)),
                (Some(0), _) if cg.code.range(last).low >= 0 => cg.code.compute(Alu::BelowOrEqual, item, last),
                _ => {
                    let (above, below) =
                        (cg.code.compute(Alu::LessOrEqual, first, item), cg.code.compute(Alu::LessOrEqual, item, last));
                    cg.code.compute(Alu::And, above, below)
                }
            }
        }
        Kind::Apply(Op::Measure(Measure::Cells)) => cells::inside(cg, item)?,
        _ if boxes::is_described(items, true) => boxes::describe(cg, items, true)?.contains(cg, item)?,
        _ => expr(cg, items).and_then(|all| collections::contains(cg, &all, &items.ty, item))?,
    };
    Ok(term::of(cg, Scalar::Bool, flag))
}

/// A bound that an int is compared with is a likely end of its range.
pub(super) fn note_thresholds(cg: &mut Codegen, operands: [Reg; 2]) {
    let is_fixed = |reg: &Reg| {
        cg.code.value(*reg).is_some()
            || cg.env[..cg.layout.parameters.len()].iter().any(|(_, own)| *own == Term::Scalar(Scalar::Int, *reg))
    };
    let ends: Vec<i64> = operands
        .into_iter()
        .filter(is_fixed)
        .flat_map(|reg| [cg.code.range(reg).low, cg.code.range(reg).high])
        .collect();
    cg.observed.thresholds.extend(ends);
}

/// Two terms of one type, as integers whose order from first to last is theirs.
fn comparable(cg: &mut Codegen, a: Term, b: Term, needs_order: bool) -> Flow<Vec<(Reg, Reg)>> {
    let (a, b) = (term::generalise(cg, a)?, term::generalise(cg, b)?);
    if let (Some(a), Some(b)) = (records::parts(cg, &a), records::parts(cg, &b)) {
        let mut pairs = a
            .iter()
            .zip(&b)
            .map(|(a, b)| comparable(cg, a.clone(), b.clone(), needs_order))
            .collect::<Flow<Vec<_>>>()?
            .concat();
        pairs.push((cg.code.constant(a.len() as i64), cg.code.constant(b.len() as i64)));
        return Ok(pairs);
    }
    let [own, other] = [&a, &b]
        .map(|side| if matches!(side, Term::Known(_)) { term::word_form(cg, side) } else { term::form(cg, side) });
    let form = match own.join(&other, &cg.geometry) {
        form @ (Form::Bits(_) | Form::Choice(_)) if needs_order => form.word(&cg.geometry),
        form => form,
    };
    let (a, b) = (term::registers(cg, &a, &form)?, term::registers(cg, &b, &form)?);
    match form {
        Form::Scalar(Scalar::Int, _) => note_thresholds(cg, [a[0], b[0]]),
        _ if form.is_object() => {
            return Ok(vec![(host::call(cg, Site::Compare(form), &[a[0], b[0]])?, cg.code.constant(1))]);
        }
        _ => {}
    }
    Ok(a.into_iter().zip(b).collect())
}

/// `a < b`, or `a <= b`.
pub(super) fn less(cg: &mut Codegen, a: Term, b: Term, or_equal: bool) -> Flow<Reg> {
    let mut pairs = comparable(cg, a, b, true)?;
    let (a, b) = pairs.pop().expect("a value has an integer");
    let last = cg.code.compute(if or_equal { Alu::LessOrEqual } else { Alu::Less }, a, b);
    Ok(pairs.into_iter().rev().fold(last, |later, (a, b)| {
        let (is_same, is_less) = (cg.code.compute(Alu::Equal, a, b), cg.code.compute(Alu::Less, a, b));
        cg.code.select(is_same, later, is_less)
    }))
}

pub(super) fn equal(cg: &mut Codegen, a: Term, b: Term) -> Flow<Reg> {
    let pairs = match (a, b) {
        (Term::Known(a), Term::Known(b)) if is_atom(&a) => return Ok(cg.code.constant((a == b).into())),
        (Term::Choice(reg, values), Term::Known(value)) | (Term::Known(value), Term::Choice(reg, values))
            if is_atom(&value) =>
        {
            return Ok(constants::lookup(
                cg,
                &values.iter().map(|own| (*own == value).into()).collect::<Vec<i64>>(),
                0,
                reg,
            ));
        }
        (Term::Bits(domain, words), Term::Known(set)) | (Term::Known(set), Term::Bits(domain, words)) => {
            if !set.items().all(|item| domain.binary_search(&item).is_ok()) {
                return Ok(cg.code.constant(0));
            }
            words.into_iter().zip(term::registers(cg, &Term::Known(set), &Form::Bits(domain))?).collect()
        }
        (a, b) => comparable(cg, a, b, false)?,
    };
    Ok(pairs.into_iter().fold(cg.code.constant(1), |all, (a, b)| {
        let same = cg.code.compute(Alu::Equal, a, b);
        cg.code.compute(Alu::And, same, all)
    }))
}

/// The lesser or the greater of two values.
pub(super) fn extreme(cg: &mut Codegen, is_least: bool, a: &Term, b: &Term) -> Flow<Term> {
    let alu = if is_least { Alu::Min } else { Alu::Max };
    match (term::generalise(cg, a.clone())?, term::generalise(cg, b.clone())?) {
        (Term::Scalar(kind, a), Term::Scalar(same, b)) if kind == same => {
            note_thresholds(cg, [a, b]);
            let best = cg.code.compute(alu, a, b);
            Ok(term::of(cg, kind, best))
        }
        _ => {
            let is_less = less(cg, a.clone(), b.clone(), false)?;
            if is_least { term::select(cg, is_less, a, b) } else { term::select(cg, is_less, b, a) }
        }
    }
}
