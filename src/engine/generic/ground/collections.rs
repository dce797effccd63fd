//! The terms of operations on lists, sets, records and tables whose parts depend on different fluents.
//!
//! These keep the parts apart. Otherwise `boxes == goals` would split into a case for every set of boxes.

use std::collections::BTreeMap;

use super::cases::force;
use super::term::{self, Guarded, Scope, Term};
use super::{Flow, Grounder, fluents, totals};
use crate::engine::generic::ir::{Expr, Op};
use crate::model::{Binary, Ternary, Type, Unary};
use crate::value::Value;

/// `None` if the operation has no rule here.
pub(super) fn apply(cx: &mut Grounder<'_, '_>, node: &Expr, operands: &[Term], scope: &Scope) -> Flow<Option<Term>> {
    let is_compound = |term: &Term| {
        matches!(term, Term::List(_) | Term::Set(_) | Term::Members(..) | Term::Record(..) | Term::Tiles(_))
    };
    match (node.op().expect("the node is an operation"), operands) {
        (Op::List, _) => Ok(Some(listed(operands.to_vec()))),
        (Op::Record, _) if let Type::Record(id, _) = node.ty => Ok(Some(Term::record(id, operands.to_vec()))),
        (Op::Binary(op), [a, b]) if let Some(term) = totals::compared(cx, *op, [a, b], scope)? => Ok(Some(term)),
        _ if !operands.iter().any(is_compound) => Ok(None),
        (Op::Field(field), [Term::Record(_, fields)]) => term::narrow(cx, &fields[*field], scope).map(Some),
        (Op::Binary(Binary::Equal), [a, b]) => equal(cx, a, b, scope).map(Some),
        (Op::Binary(Binary::NotEqual), [a, b]) => equal(cx, a, b, scope).map(|own| Some(own.not())),
        (Op::Binary(Binary::Lookup), [Term::Tiles(tiles), cell]) => with_known(cx, cell, scope, |cx, cell| {
            place_of(cx, &cell).map_or(Ok(Term::Failed), |place| term::narrow(cx, &tiles[place], scope))
        }),
        (Op::Binary(Binary::Tabulate), [Term::Known(cells), tiles]) => {
            let shape = cx.fluents.shape;
            let is_board = shape.layers == 1
                && shape.cells() > 0
                && cells.items().eq(shape.indices().map(|index| Value::Cell(shape.point(index))));
            Ok(parts(cx, tiles).filter(|own| is_board && own.len() == shape.cells()).map(|own| Term::Tiles(own.into())))
        }
        (Op::Binary(op @ (Binary::In | Binary::Insert | Binary::Remove)), [a, b]) => member(cx, *op, a, b, scope),
        (Op::Binary(op @ (Binary::Union | Binary::Difference | Binary::Intersection)), [a, b]) => {
            let joined = |a: Term, b: Term| match op {
                Binary::Union => Term::any([a, b]),
                Binary::Difference => Term::all([a, b.not()]),
                _ => Term::all([a, b]),
            };
            let set =
                |both: Paired| Term::set(both.into_iter().map(|(item, [a, b])| (joined(a, b), Term::Known(item))));
            Ok(paired(cx, a, b, scope)?.map(set))
        }
        (op, [first, rest @ ..]) => match items(cx, first, scope)? {
            Some(items) if let Some(term) = totals::of_permuted(cx, node, &items, scope)? => Ok(Some(term)),
            Some(items) => of_items(cx, op, &items, rest, scope),
            None => Ok(None),
        },
        _ => Ok(None),
    }
}

/// The operations whose first operand is a list or a set.
fn of_items(cx: &mut Grounder<'_, '_>, op: &Op, all: &Guarded, rest: &[Term], scope: &Scope) -> Flow<Option<Term>> {
    let is_sure = all.iter().all(|(guard, _)| guard.truth() == Some(true));
    match (op, rest) {
        (Op::Unary(Unary::Count), []) => Ok(is_sure.then_some(Term::Known(Value::Int(all.len() as i64)))),
        (Op::Unary(Unary::Reverse), []) => Ok(Some(Term::list(all.iter().rev().cloned()))),
        (Op::Binary(Binary::Concat), [more]) => {
            Ok(items(cx, more, scope)?.map(|more| Term::list(all.iter().chain(more.iter()).cloned())))
        }
        (Op::ToSet, []) => {
            let mut guards = BTreeMap::<&Value, Vec<Term>>::new();
            for (guard, item) in all.iter() {
                let Some(item) = item.value() else { return Ok(None) };
                guards.entry(item).or_default().push(guard.clone());
            }
            Ok(Some(Term::set(guards.into_iter().map(|(item, own)| (Term::any(own), Term::Known(item.clone()))))))
        }
        (Op::Binary(Binary::Index), [place]) => with_known(cx, place, scope, |cx, place| {
            let mut before = 0;
            for (guard, item) in all.iter() {
                match force(cx, guard, scope)? {
                    Term::Known(Value::Bool(true)) if place == Value::Int(before) => {
                        return term::narrow(cx, item, scope);
                    }
                    Term::Known(is_there) => before += i64::from(is_there == Value::Bool(true)),
                    other => return Ok(other),
                }
            }
            Ok(Term::Failed)
        }),
        (Op::Binary(Binary::IndexOf), [wanted]) if is_sure => {
            for (place, (_, item)) in all.iter().enumerate() {
                let is_it = equal(cx, item, wanted, scope)?;
                match force(cx, &is_it, scope)? {
                    Term::Known(Value::Bool(true)) => return Ok(Some(Term::Known(Value::Int(place as i64)))),
                    Term::Known(_) => {}
                    other => return Ok(Some(other)),
                }
            }
            Ok(Some(Term::Known(Value::Infinity)))
        }
        (Op::Ternary(Ternary::Slice), [first, end]) if is_sure => {
            let (first, end) = (force(cx, first, scope)?, force(cx, end, scope)?);
            Ok(first.value().zip(end.value()).map(|(first, end)| {
                let is_inside = |place: i64| (first..end).contains(&&Value::Int(place));
                Term::list((0..).zip(all.iter()).filter(|(place, _)| is_inside(*place)).map(|(_, own)| own.clone()))
            }))
        }
        _ => Ok(None),
    }
}

fn with_known(
    cx: &mut Grounder<'_, '_>,
    operand: &Term,
    scope: &Scope,
    then: impl FnOnce(&mut Grounder<'_, '_>, Value) -> Flow<Term>,
) -> Flow<Option<Term>> {
    match force(cx, operand, scope)? {
        Term::Known(value) => then(cx, value).map(Some),
        other => Ok(Some(other)),
    }
}

pub(super) fn listed(items: Vec<Term>) -> Term {
    Term::list(items.into_iter().map(|item| (Term::TRUE, item)))
}

/// A cell's place in reading order.
pub(super) fn place_of(cx: &Grounder<'_, '_>, cell: &Value) -> Option<usize> {
    let (shape, cell) = (cx.fluents.shape, cell.point());
    shape
        .contains(cell)
        .then(|| (cell.layer as usize * shape.rows + cell.row as usize) * shape.cols + cell.col as usize)
}

/// The fields of a record, the items of a list if each is surely there, or the values of a table of the board's shape.
pub(super) fn parts(cx: &Grounder<'_, '_>, term: &Term) -> Option<Vec<Term>> {
    match term {
        Term::Known(table @ (Value::Grid(_) | Value::Record(Value::TABLE, _))) => {
            Some(fluents::table_values(table, cx.fluents.shape)?.into_iter().map(Term::Known).collect())
        }
        Term::Known(Value::List(parts) | Value::Record(_, parts)) => {
            Some(parts.iter().cloned().map(Term::Known).collect())
        }
        Term::List(items) => items.iter().map(|(guard, item)| guard.truth().map(|_| item.clone())).collect(),
        Term::Record(_, parts) | Term::Tiles(parts) => Some(parts.to_vec()),
        _ => None,
    }
}

/// The items of a list or a set, if the term keeps them apart.
pub(super) fn items(cx: &mut Grounder<'_, '_>, term: &Term, scope: &Scope) -> Flow<Option<Guarded>> {
    let items: Guarded = match term {
        Term::Known(all @ (Value::List(_) | Value::Set(_))) => {
            cx.effort.spend(all.count())?;
            all.items().map(|item| (Term::TRUE, Term::Known(item))).collect()
        }
        Term::List(items) | Term::Set(items) => items.clone(),
        Term::Members(index, _) => {
            let keys = cx.fluents.variables[*index].keys.iter();
            keys.map(|key| (holds(cx, term, key, scope), Term::Known(key.clone()))).collect()
        }
        _ => return Ok(None),
    };
    cx.effort.spend(3 * items.len())?;
    Ok(Some(items))
}

/// Whether `Term::Members` has an item.
fn holds(cx: &Grounder<'_, '_>, members: &Term, item: &Value, scope: &Scope) -> Term {
    let Term::Members(index, changes) = members else { unreachable!("it is a set variable") };
    let Some(fluent) = cx.fluents.variables[*index].fluent(item) else { return Term::FALSE };
    match changes.iter().rfind(|(own, _)| *own == fluent) {
        Some((_, is_member)) => Term::Known(Value::Bool(*is_member)),
        None => term::read(cx, fluent, &scope.condition),
    }
}

/// `in`, and adding or removing one item.
fn member(cx: &mut Grounder<'_, '_>, op: Binary, a: &Term, b: &Term, scope: &Scope) -> Flow<Option<Term>> {
    let (all, item) = if op == Binary::In { (b, a) } else { (a, b) };
    if op == Binary::In && !matches!(all, Term::Members(..)) {
        let Some(items) = items(cx, all, scope)? else { return Ok(None) };
        let is_it = |(guard, own): &(Term, Term)| Ok(Term::all([guard.clone(), equal(cx, own, item, scope)?]));
        return Ok(Some(Term::any(items.iter().map(is_it).collect::<Flow<Vec<Term>>>()?)));
    }
    with_known(cx, item, scope, |cx, item| match all {
        _ if op == Binary::In => Ok(holds(cx, all, &item, scope)),
        Term::Members(index, changes) if let Some(fluent) = cx.fluents.variables[*index].fluent(&item) => {
            cx.effort.spend(changes.len())?;
            Ok(Term::Members(*index, changes.iter().copied().chain([(fluent, op == Binary::Insert)]).collect()))
        }
        _ => {
            let op = if op == Binary::Insert { Binary::Union } else { Binary::Difference };
            let (node, one) = (term::test(cx, Op::Binary(op)), Term::Known(Value::set([item])));
            Ok(apply(cx, &node, &[all.clone(), one], scope)?.unwrap_or_else(|| term::unknown(cx)))
        }
    })
}

type Paired = BTreeMap<Value, [Term; 2]>;

/// For each item that either of two sets may have, whether each has it.
fn paired(cx: &mut Grounder<'_, '_>, a: &Term, b: &Term, scope: &Scope) -> Flow<Option<Paired>> {
    let mut both = Paired::new();
    for (side, set) in [a, b].into_iter().enumerate() {
        let is_set = matches!(set, Term::Known(Value::Set(_)) | Term::Set(_) | Term::Members(..));
        let Some(items) = items(cx, set, scope)?.filter(|_| is_set) else { return Ok(None) };
        cx.effort.spend(8 * items.len())?;
        for (guard, item) in items.iter() {
            let item = item.value().expect("the items of a set's term are known").clone();
            both.entry(item).or_insert([Term::FALSE; 2])[side] = guard.clone();
        }
    }
    Ok(Some(both))
}

fn equal(cx: &mut Grounder<'_, '_>, a: &Term, b: &Term, scope: &Scope) -> Flow<Term> {
    let pairs: Vec<[Term; 2]> = match (a, b) {
        (Term::Known(a), Term::Known(b)) => return Ok(Term::Known(Value::Bool(a == b))),
        (Term::Known(Value::Bool(truth)), test) | (test, Term::Known(Value::Bool(truth))) => {
            return Ok(if *truth { test.clone() } else { test.clone().not() });
        }
        _ if let Some((a, b)) = parts(cx, a).zip(parts(cx, b)) => match a.len() == b.len() {
            true => a.into_iter().zip(b).map(Into::into).collect(),
            false => return Ok(Term::FALSE),
        },
        (Term::List(items), whole) | (whole, Term::List(items))
            if let Some(wanted) = parts(cx, whole).filter(|own| items.len() <= own.len() + 1) =>
        {
            return filtered_equal(cx, items, &wanted, scope);
        }
        _ if let Some(both) = paired(cx, a, b, scope)? => both.into_values().collect(),
        _ => {
            let node = term::test(cx, Op::Binary(Binary::Equal));
            return term::pointwise(cx, &node, vec![a.clone(), b.clone()], &scope.condition);
        }
    };
    Ok(Term::all(pairs.iter().map(|[a, b]| equal(cx, a, b, scope)).collect::<Flow<Vec<Term>>>()?))
}

/// Whether the items that are there are `wanted`, which has at most one fewer: a board's tiles without its gap, say.
fn filtered_equal(cx: &mut Grounder<'_, '_>, items: &Guarded, wanted: &[Term], scope: &Scope) -> Flow<Term> {
    // Past the end, it stands for no item being absent.
    let absent = match items.len().checked_sub(wanted.len()) {
        None => return Ok(Term::FALSE),
        Some(0) => items.len()..items.len() + 1,
        Some(_) => 0..items.len(),
    };
    let mut ways = Vec::new();
    for absent in absent {
        let mut tests: Vec<Term> = items.get(absent).map(|(guard, _)| guard.clone().not()).into_iter().collect();
        for ((_, (guard, item)), own) in items.iter().enumerate().filter(|(place, _)| *place != absent).zip(wanted) {
            tests.extend([guard.clone(), equal(cx, item, own, scope)?]);
        }
        ways.push(Term::all(tests));
    }
    Ok(Term::any(ways))
}
