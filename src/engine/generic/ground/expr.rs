//! The term of an expression: one arm for each kind.

#![deny(clippy::wildcard_enum_match_arm)]

use super::cases::force;
use super::collections::{items, listed};
use super::term::{self, Scope, Term};
use super::{Flow, Grounder, Parts, stmt};
use crate::engine::generic::ir::{Expr, Kind, Op, Place};
use crate::model::{Binary, LocalId, Scan, Type, Unary};
use crate::value::Value;

pub(super) fn expr(cx: &mut Grounder<'_, '_>, own: &Expr, scope: &mut Scope) -> Flow<Term> {
    cx.effort.spend(3)?;
    let args = &own.args[..];
    Ok(match &own.kind {
        Kind::Const(value) => Term::Known(value.clone()),
        Kind::Read(place) => read(cx, *place, scope)?,
        Kind::Apply(Op::Binary(Binary::Equal)) if let Some(term) = is_found_at(cx, args, scope)? => term,
        Kind::Apply(Op::Binary(Binary::NotEqual)) if let Some(term) = is_found_at(cx, args, scope)? => term.not(),
        Kind::Apply(op) => {
            let mut operands = args.iter().map(|arg| expr(cx, arg, scope)).collect::<Flow<Vec<Term>>>()?;
            if let (Op::Unary(Unary::Count), [set @ Term::Members(..)]) = (op, &mut operands[..]) {
                *set = term::narrow(cx, set, scope)?;
            }
            term::apply(cx, own, operands, scope)?
        }
        Kind::And | Kind::Or => {
            let (first, is_and) = (expr(cx, &args[0], scope)?, own.kind == Kind::And);
            if first.truth() == Some(!is_and) {
                return Ok(first);
            }
            let both = [first, expr(cx, &args[1], scope)?];
            if is_and { Term::all(both) } else { Term::any(both) }
        }
        Kind::If => choice(cx, own, scope)?,
        Kind::Let(local) => {
            let value = expr(cx, &args[0], scope)?;
            with_local(scope, *local, value, |scope| expr(cx, &args[1], scope))?
        }
        Kind::For(_) => generator(cx, own, false, scope)?,
        Kind::Exists => {
            let is_generator = matches!(args[0].kind, Kind::For(_));
            let list = if is_generator { generator(cx, &args[0], true, scope)? } else { expr(cx, &args[0], scope)? };
            match items(cx, &list, scope)? {
                Some(items) => Term::any(items.iter().map(|(guard, _)| guard.clone())),
                None => undecided(cx, &list, scope)?,
            }
        }
        Kind::Call(routine) => {
            let captured = args.iter().map(|arg| expr(cx, arg, scope)).collect::<Flow<Vec<Term>>>()?;
            let places = routine.captured.iter().copied().zip(captured).collect();
            stmt::call(cx, routine, Scope { places, ..scope.clone() })?
        }
        Kind::Memo => expr(cx, &args[1], scope)?,
        Kind::Generation | Kind::Changed => Term::Unknown,
        Kind::Search(_) | Kind::Recursive(_) | Kind::Recurse(_) => term::unknown(cx),
    })
}

/// `find(S) == c`, for a known cell, as `c is S`, which it equals unless it is an error. That spares a case for each place of S.
fn is_found_at(cx: &mut Grounder<'_, '_>, sides: &[Expr], scope: &mut Scope) -> Flow<Option<Term>> {
    for (found, cell) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
        let Some(Op::Scan(Scan::Find, pattern)) = found.op() else { continue };
        if expr(cx, cell, scope)?.value().is_none() {
            continue;
        }
        let args = [std::slice::from_ref(cell), &found.args].concat();
        return expr(cx, &Expr::new(Kind::Apply(Op::Is(pattern.clone())), args, Type::Bool, found.span), scope)
            .map(Some);
    }
    Ok(None)
}

pub(super) fn read(cx: &mut Grounder<'_, '_>, place: Place, scope: &Scope) -> Flow<Term> {
    match scope.places.iter().rfind(|(own, _)| *own == place) {
        Some((_, term @ Term::Members(..))) => return Ok(term.clone()),
        Some((_, term)) => return term::narrow(cx, term, scope),
        None => {}
    }
    if let Some(index) = cx.fluents.index_of(place) {
        let variable = &cx.fluents.variables[index];
        let parts = || variable.fluents().map(|fluent| term::read(cx, fluent, &scope.condition)).collect::<Vec<Term>>();
        cx.effort.spend(if variable.parts == Parts::Members { 0 } else { 3 * variable.keys.len() })?;
        return Ok(match variable.parts {
            Parts::Whole => parts().swap_remove(0),
            Parts::Items => listed(parts()),
            Parts::Fields(id) => Term::record(id, parts()),
            Parts::Members => Term::Members(index, [].into()),
            Parts::Tiles => Term::Tiles(parts().into()),
        });
    }
    Ok(match place {
        Place::Global(global) => Term::Known(cx.evaluator.globals[global].clone()),
        Place::Var(var) if !cx.fluents.is_left_out(place) => Term::Known(cx.start.vars[var].clone()),
        Place::Local(local) if cx.outer_locals.contains(&place) => Term::Known(cx.evaluator.locals[local].clone()),
        Place::Var(_) | Place::Local(_) | Place::Spent | Place::Board => Term::Unknown,
    })
}

fn with_local<T>(scope: &mut Scope, local: LocalId, value: Term, inner: impl FnOnce(&mut Scope) -> T) -> T {
    scope.places.push((Place::Local(local), value));
    let result = inner(scope);
    scope.places.pop();
    result
}

/// For a list or a set whose term does not keep its items apart: stops to split, or gives `Failed` or `Unknown`.
pub(super) fn undecided(cx: &mut Grounder<'_, '_>, all: &Term, scope: &Scope) -> Flow<Term> {
    Ok(if matches!(force(cx, all, scope)?, Term::Failed) { Term::Failed } else { Term::Unknown })
}

fn choice(cx: &mut Grounder<'_, '_>, own: &Expr, scope: &mut Scope) -> Flow<Term> {
    let mut test = expr(cx, &own.args[0], scope)?;
    let is_list = matches!(own.ty, Type::List(_));
    if !is_list && !own.ty.is_scalar() {
        test = force(cx, &test, scope)?;
    }
    if let Some(truth) = test.truth() {
        return expr(cx, &own.args[if truth { 1 } else { 2 }], scope);
    } else if matches!(test, Term::Failed) || (matches!(test, Term::Unknown) && !is_list) {
        return Ok(test);
    }
    let (yes, no) = (expr(cx, &own.args[1], scope)?, expr(cx, &own.args[2], scope)?);
    if own.ty == Type::Bool {
        return Ok(Term::any([Term::all([test.clone(), yes]), Term::all([test.not(), no])]));
    } else if !is_list {
        return Ok(Term::If([test, yes, no].into()));
    }
    let mut both = Vec::new();
    let is_followed = append(cx, &mut both, &test, &yes, scope)? && append(cx, &mut both, &test.not(), &no, scope)?;
    Ok(if is_followed { Term::list(both) } else { Term::Unknown })
}

/// Appends the items of a list that is evaluated only where `guard` holds. False if they are unknown.
fn append(
    cx: &mut Grounder<'_, '_>,
    out: &mut Vec<(Term, Term)>,
    guard: &Term,
    list: &Term,
    scope: &Scope,
) -> Flow<bool> {
    match items(cx, list, scope)? {
        Some(items) => {
            out.extend(items.iter().map(|(own, item)| (Term::all([guard.clone(), own.clone()]), item.clone())))
        }
        None if matches!(undecided(cx, list, scope)?, Term::Unknown) => return Ok(false),
        None => out.push((Term::all([guard.clone(), Term::Failed]), Term::Failed)),
    }
    Ok(true)
}

/// With `wants_one`, it stops at the first item that is surely there, or surely an error. That spares the splits which later items need.
fn generator(cx: &mut Grounder<'_, '_>, own: &Expr, wants_one: bool, scope: &mut Scope) -> Flow<Term> {
    let (Kind::For(local), source) = (&own.kind, expr(cx, &own.args[0], scope)?) else { unreachable!("it is a `For`") };
    let Some(source) = items(cx, &source, scope)? else { return undecided(cx, &source, scope) };
    let mut out = Vec::new();
    for (guard, item) in source.iter().filter(|(guard, _)| guard.truth() != Some(false)) {
        let (list, before) =
            (with_local(scope, *local, item.clone(), |scope| expr(cx, &own.args[1], scope))?, out.len());
        if !append(cx, &mut out, guard, &list, scope)? {
            // Any number of items may come of this one. Whether there are any is all that is asked.
            if !wants_one {
                return Ok(Term::Unknown);
            }
            out.push((Term::all([guard.clone(), Term::Unknown]), Term::Known(Value::Bool(true))));
        }
        let is_last = |(guard, _): &(Term, Term)| guard.truth() == Some(true) || matches!(guard, Term::Failed);
        if wants_one && out[before..].iter().any(is_last) {
            break;
        }
    }
    Ok(Term::list(out))
}
