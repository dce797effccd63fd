//! Statements: one arm for each kind.

use super::{Lowered, Lowering, moves};
use crate::diagnostic::Span;
use crate::engine::generic::ir::control::{self, Earlier};
use crate::engine::generic::ir::gather::Gathering;
use crate::engine::generic::ir::{Action, Expr, Kind, Label, Move, Op, Place, Stmt, not, simplify};
use crate::engine::generic::report::Missed;
use crate::model::{self, Binary, ExprKind, LocalId, StmtKind, Type, Unary};
use crate::value::Value;

pub(super) fn stmt<'a>(lowering: &mut Lowering<'a>, stmt: &'a model::Stmt) -> Lowered<Vec<Stmt>> {
    let (span, mut out) = (stmt.span, Vec::new());
    let outside = || Missed::at(span, "this belongs to a statement that the evaluator runs");
    let lowered = match &stmt.kind {
        StmtKind::Require(condition) => Stmt::new(Action::Require, [lowering.expr(condition)?], span),
        StmtKind::StopIf(condition) => Stmt::new(Action::Require, [not(lowering.expr(condition)?)], span),
        StmtKind::Go(dir) => {
            let place = Place::Var(lowering.model.here.expect("`go` is checked to have a `here`"));
            let here = Expr::read(place, Type::Cell, span);
            out.push(Stmt::assign(place, here.clone().binary(Binary::Shift, lowering.expr(dir)?, Type::Cell)));
            Stmt::require(here.unary(Unary::Open, Type::Bool))
        }
        StmtKind::Cost(cost) => Stmt::new(Action::Cost, [lowering.expr(cost)?], span),
        StmtKind::Assign(target, value) => Stmt::new(Action::Assign(place(*target)), [lowering.expr(value)?], span),
        StmtKind::AssignItem(target, indices, item) => {
            Stmt::new(Action::AssignItem(place(*target)), lowering.exprs(indices.iter().chain([item]))?, span)
        }
        StmtKind::Write(cell, tile) => Stmt::new(Action::Write, lowering.exprs([cell, tile])?, span),
        StmtKind::If(condition, yes, no) => {
            let condition = self::condition(lowering, condition, &mut out)?;
            Stmt::new(Action::If, [condition], span).with_blocks([lowering.block(yes)?, lowering.block(no)?])
        }
        StmtKind::While(condition, body) => {
            let mut head = Vec::new();
            let (span, condition) = (condition.span, self::condition(lowering, condition, &mut head)?);
            let is_in_move = lowering.surroundings.motion.is_some();
            let (body, end) =
                if is_in_move { watched_turn(lowering, body, span)? } else { turn(lowering, body, span)? };
            let whole = Stmt::new(Action::While, [condition], span).with_blocks([head, body]);
            return Ok(control::labelled(end, vec![whole], span));
        }
        StmtKind::For(local, items, body) => {
            let (items, span, (body, end)) = (lowering.expr(items)?, items.span, turn(lowering, body, span)?);
            let whole = Stmt::new(Action::For(*local), [items], span).with_blocks([body]);
            return Ok(control::labelled(end, vec![whole], span));
        }
        StmtKind::Print(items) => {
            let text = |text: &str| Expr::constant(Value::Text(text.into()), Type::Text, span);
            let mut parts: Vec<Expr> = lowering.exprs(items)?.into_iter().flat_map(|item| [item, text(" ")]).collect();
            parts.pop();
            parts.push(text("\n"));
            Stmt::new(Action::Print, [Expr::new(Kind::Apply(Op::Text), parts, Type::Text, span)], span)
        }
        StmtKind::ReplaceBoard(table) => return Ok(control::replace_board(lowering.expr(table)?, &lowering.locals)),
        StmtKind::Each(local, items, body) => {
            lowering.surroundings.gatherings.push(Gathering::new(*local));
            let (items, body) = (lowering.expr(items)?, lowering.block(body)?);
            return lowering.surroundings.gatherings.pop().expect("pushed above").finish(items, body, &lowering.locals);
        }
        StmtKind::Defer(own) if own.place.is_none() && own.path.is_empty() => {
            return Err(Missed::at(span, "an `each` that replaces the board is run by the evaluator"));
        }
        StmtKind::Defer(own) => {
            let operands = lowering.exprs(own.path.iter().chain([&own.value]))?.into_iter().map(simplify).collect();
            let whole = own.place.map_or(Place::Board, place);
            let (whole, all) =
                (Expr::read(whole, lowering.type_of(whole), span), &mut lowering.surroundings.gatherings);
            let owner = all.iter().rposition(|gathering| gathering.item == own.each).ok_or_else(outside)?;
            all[owner + 1..].iter_mut().for_each(|inner| inner.is_self_contained = false);
            return Ok(all[owner].defer((whole, own.op), operands, &lowering.locals, span));
        }
        StmtKind::Settle(outer, body) => {
            let span = Span::new(span.start, span.start + "settle".len());
            let ((pass, end), outer) = (watched_turn(lowering, body, span)?, outer.iter().copied().map(Place::Local));
            let earlier = earlier(lowering, &pass, &outer.collect::<Vec<Place>>(), span)?;
            return Ok(control::labelled(end, vec![control::settle(&earlier, pass, end)], span));
        }
        StmtKind::Suppose(_) if lowering.is_recorded => {
            return Err(Missed::at(span, "a `suppose` is run by the evaluator where moves are listed or drawn"));
        }
        StmtKind::Suppose(body) => {
            let body = lowering.block(body)?;
            return Ok(control::suppose(&earlier(lowering, &body, &[Place::Spent], span)?, body));
        }
        StmtKind::Break | StmtKind::Continue => {
            let labels = lowering.surroundings.loops.last().ok_or_else(outside)?;
            Stmt::new(Action::Leave(labels[usize::from(matches!(stmt.kind, StmtKind::Continue))]), [], span)
        }
        StmtKind::Procedure(body) => return returning(lowering, body, 0, span),
        StmtKind::Return(value) => {
            let (end, result) = *lowering.surroundings.returns.last().ok_or_else(outside)?;
            out.extend(lowering.exprs(value)?.into_iter().map(|value| Stmt::assign(Place::Local(result), value)));
            Stmt::new(Action::Leave(end), [], span)
        }
        StmtKind::WaitUntil(time) => {
            let wait = Place::Local(lowering.surroundings.motion.ok_or_else(outside)?[1]);
            Stmt::assign(wait, Expr::read(wait, Type::Int, span).binary(Binary::Max, lowering.expr(time)?, Type::Int))
        }
        StmtKind::Read(_) | StmtKind::Expect(..) => {
            return Err(Missed::at(span, "a judge's `read` and `expect` are run by the evaluator"));
        }
        StmtKind::Attempt(attempt) => return condition(lowering, attempt, &mut out).map(|_| out),
        StmtKind::Play(play) => {
            let until = play.until.as_ref().map_or(Ok(Expr::bool(false, span)), |until| lowering.expr(until))?;
            let within = play
                .within
                .as_ref()
                .map_or(Ok(Expr::constant(Value::Infinity, Type::Int, span)), |within| lowering.expr(within))?;
            let moves =
                play.moves.iter().map(|id| moves::declared_move(lowering, *id)).collect::<Lowered<Vec<Move>>>()?;
            let (signatures, bodies): (_, Vec<_>) = moves.into_iter().map(|own| (own.signature, own.body)).unzip();
            Stmt::new(Action::Play(signatures), [until, within], span).with_blocks(bodies)
        }
    };
    out.push(lowered);
    Ok(out)
}

/// The condition of an `if` or a `while`. A `seek` or a `take` becomes a statement of its own.
fn condition<'a>(lowering: &mut Lowering<'a>, condition: &'a model::Expr, out: &mut Vec<Stmt>) -> Lowered<Expr> {
    if let ExprKind::Unary(Unary::Not, inner) = &condition.kind {
        return self::condition(lowering, inner, out).map(not);
    }
    let found = lowering.locals.fresh();
    if let ExprKind::Take(id, arguments) = &condition.kind {
        out.extend(moves::take(lowering, *id, arguments, found, condition.span)?);
    } else if let ExprKind::Seek(_) = condition.kind {
        out.push(Stmt::new(Action::Seek(found), [lowering.expr(condition)?], condition.span));
    } else {
        return lowering.expr(condition);
    }
    Ok(Expr::read(Place::Local(found), Type::Bool, condition.span))
}

/// The block of a loop, and the label that its `break`s leave.
fn turn<'a>(lowering: &mut Lowering<'a>, body: &'a [model::Stmt], span: Span) -> Lowered<(Vec<Stmt>, Label)> {
    let [end, next] = [lowering.locals.fresh(), lowering.locals.fresh()];
    lowering.surroundings.loops.push([end, next]);
    let body = lowering.block(body)?;
    lowering.surroundings.loops.pop();
    Ok((control::labelled(next, body, span), end))
}

/// `turn`, for a loop that must not come back to a state. The growing lists of an `each` round it would hide that.
fn watched_turn<'a>(lowering: &mut Lowering<'a>, body: &'a [model::Stmt], span: Span) -> Lowered<(Vec<Stmt>, Label)> {
    let gathered = |lowering: &Lowering<'_>| lowering.surroundings.gatherings.iter().map(Gathering::len).sum::<usize>();
    let (before, lowered) = (gathered(lowering), turn(lowering, body, span)?);
    if gathered(lowering) > before {
        Err(Missed::at(span, "this loop writes for an `each` round it"))
    } else {
        Ok(lowered)
    }
}

/// The block of a procedure or a function, whose value goes into `result`.
pub(super) fn returning<'a>(
    lowering: &mut Lowering<'a>,
    body: &'a [model::Stmt],
    result: LocalId,
    span: Span,
) -> Lowered<Vec<Stmt>> {
    let end = lowering.locals.fresh();
    lowering.surroundings.returns.push((end, result));
    let body = lowering.block(body)?;
    lowering.surroundings.returns.pop();
    Ok(control::labelled(end, body, span))
}

/// What a `settle` or a `suppose` compares with or goes back to. The writes of a `seek` are not in the log.
fn earlier(lowering: &Lowering<'_>, body: &[Stmt], others: &[Place], span: Span) -> Lowered<Earlier> {
    match body.iter().find_map(|stmt| stmt.find(&|own| matches!(own.action, Action::Seek(_)))) {
        Some(seek) => Err(Missed::at(seek.span, "a `settle` or a `suppose` round a `seek` is run by the evaluator")),
        None => Ok(Earlier::new(body, others, (lowering.model, &lowering.locals), span)),
    }
}

fn place(place: model::Place) -> Place {
    match place {
        model::Place::Var(var) => Place::Var(var),
        model::Place::Local(local) => Place::Local(local),
    }
}
