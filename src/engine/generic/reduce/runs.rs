//! **Runs.** Stop a slide at a cell that is already as near as the one it started from.
//!
//! Suppose that a move repeats one step from 1 up to some number of times, changes nothing but `here`, and costs the
//! same however far it goes; and that neither its direction nor its length depends on where it starts. When it passes a
//! state that costs no more than its source, that state can make the same move, and reach every cell further on as
//! cheaply. So each cell is passed about once in each direction, not once for each cell behind it.
//!
//! That keeps least costs and reachable states. The state passed must be one that is expanded, so `until` may only be
//! the goal itself.

use super::{Need, Question, Verdict, best, no_deadline, read_cell, refuse};
use crate::engine::generic::ir::{Action, Expr, Locals, Place, Problem, Stmt, Usage};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, Type, Unary, VarId};
use crate::value::{Point, Value};

/// Shorter slides are quicker to finish than to test.
const MIN_LENGTH: i64 = 4;
/// No ray is longer than this.
const MAX_LENGTH: i64 = 1 << 40;

pub(super) fn apply(problem: &mut Problem, question: Question<'_>) -> Verdict<()> {
    let here = problem.here?;
    let stops_early = problem.until.is_some() && (problem.ending.is_some() || !matches!(question.need, Need::BestCost));
    best(problem.moves.iter_mut().filter_map(|own| {
        let mut body = as_ray(&own.body, here, &problem.locals).unwrap_or_else(|| own.body.clone());
        let is_long = |stmt: &Stmt| {
            matches!(stmt.action, Action::Repeat(_)) && !matches!(stmt.args[0].value(), Some(Value::Int(..MIN_LENGTH)))
        };
        let index = body.iter().position(is_long)?;
        if stops_early || matches!(question.need, Need::Paths) {
            return Some(Err(Missed::at(question.span, "this needs more than the least cost of each state")));
        }
        Some(check(&body, index, here).map(|()| {
            let span = body[index].span;
            body[index].blocks[0].push(Stmt::new(Action::Unreached, [], span));
            own.body = body;
            let name = &question.model.moves[own.signature.id].name;
            (
                (),
                format!(
                    "`{name}` costs the same however far it goes, so it stops at a cell already reached as cheaply"
                ),
            )
        }))
    }))
}

/// Rewrites `t in ray(here, d)` and then `here = t` as a repeated step, if `d` cannot be `still`.
fn as_ray(body: &[Stmt], here: VarId, locals: &Locals) -> Option<Vec<Stmt>> {
    let index = body.iter().rposition(|stmt| matches!(stmt.action, Action::Choose(_)))?;
    let (Action::Choose(target), span) = (&body[index].action, body[index].span) else { return None };
    let ((from, dir), place) = (body[index].args[0].operands(Binary::Ray)?, Place::Var(here));
    let moves = |dir: Value| dir != Value::Dir(Point::STILL);
    let offers_moves = |stmt: &Stmt| {
        matches!(stmt.action, Action::Choose(local) if dir.place() == Some(Place::Local(local)))
            && stmt.args[0].value().is_some_and(|dirs| dirs.items().all(moves))
    };
    let always_moves = dir.value().cloned().is_some_and(moves) || body[..index].iter().any(offers_moves);
    let is_jump =
        from.place() == Some(place) && body.get(index + 1)?.assigned_to(place)?.place() == Some(Place::Local(*target));
    (is_jump && always_moves).then(|| {
        let cell = read_cell(here, span);
        let step = vec![
            Stmt::assign(place, cell.clone().binary(Binary::Shift, dir.clone(), Type::Cell)),
            Stmt::require(cell.clone().unary(Unary::Open, Type::Bool)),
        ];
        let repeat = Stmt::new(Action::Repeat(locals.fresh()), [Expr::int(MAX_LENGTH, span)], span).with_blocks([step]);
        [&body[..index], &[repeat, Stmt::assign(Place::Local(*target), cell)], &body[index + 2..]].concat()
    })
}

fn check(body: &[Stmt], index: usize, here: VarId) -> Result<(), Missed> {
    no_deadline(body)?;
    let (place, repeat) = (Place::Var(here), &body[index]);
    let Action::Repeat(length) = repeat.action else { unreachable!("the caller found it") };
    // What must be the same wherever the slide starts and however far it goes, and the places that are not.
    let (mut fixed, mut varying): (Vec<&Expr>, _) = (vec![&repeat.args[0]], vec![place, Place::Local(length)]);
    for stmt in &body[..index] {
        let is_plain = matches!(stmt.action, Action::Choose(_) | Action::Require | Action::Assign(Place::Local(_)));
        refuse((!is_plain).then_some(stmt.span), "the move does more than slide")?;
        fixed.push(&stmt.args[0]);
    }
    for stmt in &repeat.blocks[0] {
        match stmt.assigned_to(place).and_then(|cell| cell.operands(Binary::Shift)) {
            Some((from, dir)) if from.place() == Some(place) => fixed.push(dir),
            _ if stmt.required().is_some_and(|condition| !condition.reads(Place::Local(length))) => {}
            _ => refuse(Some(stmt.span), "each step does more than move")?,
        }
    }
    for stmt in &body[index + 1..] {
        match stmt.action {
            Action::Cost => fixed.push(&stmt.args[0]),
            Action::Assign(local @ Place::Local(_)) if stmt.args[0].place() == Some(place) => varying.push(local),
            _ => refuse(Some(stmt.span), "the move does more than slide, or cannot stop after one step")?,
        }
    }
    let varies = |expr: &&Expr| Usage::of(expr).reads.iter().any(|read| varying.contains(read));
    refuse(
        fixed.into_iter().find(varies).map(|expr| expr.span),
        "this depends on where the slide starts or how far it goes",
    )
}
