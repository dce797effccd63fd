//! Functions that have a block, or call themselves.

use super::expressions::as_type;
use super::{Lowered, Lowering, statements};
use crate::diagnostic::Span;
use crate::engine::generic::ir::scope::declared_by;
use crate::engine::generic::ir::{Expr, Kind, Place, Stmt, memoise, routine, simplify, simplify_block};
use crate::model::{self, ExprKind, LocalId, StmtKind};

/// The block of a function: as an expression if it is only `let`s, `if`s and `return`s, so that analyses see it.
pub(super) fn function<'a>(lowering: &mut Lowering<'a>, body: &'a [model::Stmt], call: &model::Expr) -> Lowered<Expr> {
    let mut assigned = lowering.surroundings.parameters.clone();
    body.iter().for_each(|stmt| stmt.for_each_stmt(&mut |own| assigned.extend(declared_by(own))));
    if is_expression(body, &|local| assigned.iter().filter(|own| **own == local).count() == 1) {
        return as_expression(lowering, body, call);
    }
    let (span, result) = (call.span, lowering.locals.fresh());
    let mut lowered = vec![Stmt::assign(Place::Local(result), Expr::int(0, span))];
    lowered.extend(statements::returning(lowering, body, result, span)?);
    let outer = lowering.surroundings.parameters.clone();
    let mut lowered = simplify_block(lowered, &[&outer[..], &[result]].concat());
    memoise(&mut lowered, &lowering.locals);
    let result = Expr::read(Place::Local(result), call.ty.clone(), span);
    Ok(routine::call(lowered, result, &outer, |place| lowering.type_of(place)))
}

fn as_expression<'a>(lowering: &mut Lowering<'a>, body: &'a [model::Stmt], call: &model::Expr) -> Lowered<Expr> {
    let (first, rest) = body.split_first().expect("every way returns");
    lowering.nested(first.span, |this| {
        let (kind, args) = if let StmtKind::Return(Some(value)) = &first.kind {
            return this.expr(value).map(|value| as_type(value, &call.ty));
        } else if let StmtKind::If(condition, yes, no) = &first.kind {
            let (condition, yes) = (this.expr(condition)?, as_expression(this, yes, call)?);
            (Kind::If, vec![condition, yes, as_expression(this, if no.is_empty() { rest } else { no }, call)?])
        } else if let StmtKind::Assign(model::Place::Local(local), value) = &first.kind {
            (Kind::Let(*local), vec![this.expr(value)?, as_expression(this, rest, call)?])
        } else {
            unreachable!("`is_expression` allows no other")
        };
        Ok(Expr::new(kind, args, call.ty.clone(), call.span))
    })
}

/// One that calls itself only by way of a function round it is substituted, since that one remembers its values.
pub(super) fn recursive<'a>(
    lowering: &mut Lowering<'a>,
    function: &'a model::Recursive,
    arguments: &'a [model::Expr],
    span: Span,
) -> Lowered<Expr> {
    let calls_itself = function.body.any(&|part| matches!(part.kind, ExprKind::Recurse(id, _) if id == function.copy));
    let (arguments, outer) = (lowering.exprs(arguments)?, lowering.surroundings.parameters.len());
    lowering.surroundings.parameters.extend(&function.parameters);
    lowering.surroundings.recursions.extend(calls_itself.then_some(function.copy));
    let body = lowering.expr(&function.body)?;
    lowering.surroundings.parameters.truncate(outer);
    if !calls_itself {
        return Ok(routine::substituted(function, body, arguments));
    }
    lowering.surroundings.recursions.pop();
    Ok(routine::peeled((function, simplify(body)), &lowering.locals, arguments, |place| lowering.type_of(place), span))
}

/// Whether a function's block returns on every way, by only `if`s and `let`s that are never assigned again.
fn is_expression(body: &[model::Stmt], is_constant: &impl Fn(LocalId) -> bool) -> bool {
    let Some((first, rest)) = body.split_first() else { return false };
    if let StmtKind::If(_, yes, no) = &first.kind {
        is_expression(yes, is_constant) && is_expression(if no.is_empty() { rest } else { no }, is_constant)
    } else if let StmtKind::Assign(model::Place::Local(local), _) = first.kind {
        is_constant(local) && is_expression(rest, is_constant)
    } else {
        matches!(first.kind, StmtKind::Return(Some(_)))
    }
}
