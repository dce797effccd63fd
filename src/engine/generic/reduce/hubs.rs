//! **Hubs.** Take a jump to many cells once for each kind of source, not once for each source.
//!
//! Suppose that, from some parameter on, a move looks at `here` only to see its tile, until it sets `here` anew. Then
//! all sources with the same tile and the same other variables have the same successors at the same costs. States are
//! taken in order of cost, so the first such source reaches them most cheaply and later ones add nothing. If the move
//! also demands `target != here`, the first source misses only its own cell, which the second one reaches.
//!
//! That keeps least costs and reachable states, but not the number of paths.

use super::{Need, Question, Verdict, best, find_write, no_deadline, read_cell, refuse};
use crate::engine::generic::ir::{Action, Expr, Op, Place, Problem, Stmt, Usage};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, Type, Unary, VarId};

pub(super) fn apply(problem: &mut Problem, question: Question<'_>) -> Verdict<()> {
    let (here, variables) = (problem.here?, &problem.variables);
    best(problem.moves.iter_mut().filter_map(|own| {
        let choice = own
            .body
            .iter()
            .position(|stmt| matches!(stmt.action, Action::Choose(_)) && stmt.args[0].value().is_none())?;
        let is_jump = |stmt: &Stmt| {
            stmt.assigned_to(Place::Var(here)).is_some_and(|target| {
                target.operands(Binary::Shift).is_none_or(|(from, _)| from.place() != Some(Place::Var(here)))
            })
        };
        let jump = choice + own.body[choice..].iter().position(is_jump)?;
        Some(check(&own.body, [choice, jump], here, question).map(|times| {
            let (span, (before, after)) = (own.body[choice].span, own.body.split_at(choice));
            let others = variables
                .iter()
                .enumerate()
                .filter(|(var, _)| *var != here)
                .map(|(var, ty)| Expr::read(Place::Var(var), ty.clone(), span));
            // Every earlier parameter is a key, so that one source never claims the same hub twice.
            let (written, rest) = (Usage::of_block(before).writes, Usage::of_block(after));
            let chosen = before.iter().filter_map(|stmt| {
                if let Action::Choose(local) = stmt.action { Some(Place::Local(local)) } else { None }
            });
            let locals = chosen
                .chain(written.into_iter().filter(|place| matches!(place, Place::Local(_)) && rest.reads(*place)));
            let tile = read_cell(here, span).unary(Unary::TileAt, Type::Tile);
            let keys: Vec<Expr> = [tile]
                .into_iter()
                .chain(others)
                .chain(locals.map(|place| Expr::read(place, Type::Int, span)))
                .collect();
            own.body.insert(choice, Stmt::new(Action::Claim(times), keys, span));
            let name = &question.model.moves[own.signature.id].name;
            (
                (),
                format!(
                    "where `{name}` leads depends only on the tile that it leaves, so it is taken once for each tile"
                ),
            )
        }))
    }))
}

/// How many sources of one kind must be expanded.
fn check(body: &[Stmt], [choice, jump]: [usize; 2], here: VarId, question: Question<'_>) -> Result<u8, Missed> {
    if matches!(question.need, Need::Paths) {
        return Err(Missed::at(question.span, "this needs every path, not only the cheapest"));
    }
    no_deadline(body)?;
    let (place, between, target) = (Place::Var(here), &body[choice..jump], &body[jump].args[0]);
    // Before the choice only tests and `let`s may stand, so that the keys tell all that the rest depends on.
    let is_plain =
        |stmt: &&Stmt| matches!(stmt.action, Action::Require | Action::Choose(_) | Action::Assign(Place::Local(_)));
    let early = body[..choice]
        .iter()
        .find(|stmt| !is_plain(stmt))
        .or(body.iter().find(|stmt| matches!(stmt.action, Action::Repeat(_))));
    refuse(
        early.map(|stmt| stmt.span).or(find_write(between, Place::Board)).or(find_write(between, place)),
        "this comes before the jump",
    )?;
    let keeps_target = target.place().is_some_and(|own| find_write(between, own).is_none());
    let excludes_source = |stmt: &Stmt| {
        let sides = stmt.required().and_then(|condition| condition.operands(Binary::NotEqual));
        keeps_target
            && sides
                .is_some_and(|(a, b)| [(a, b), (b, a)].iter().any(|(a, b)| a.place() == Some(place) && *b == target))
    };
    let mut others = between.iter().filter(|stmt| !excludes_source(stmt)).chain([&body[jump]]);
    let position = others.find_map(|stmt| stmt.find(&|own| own.args.iter().any(|arg| reads_position(arg, place))));
    refuse(position.map(|stmt| stmt.span), "this depends on where the jump starts, not only on the tile there")?;
    Ok(if between.iter().any(excludes_source) { 2 } else { 1 })
}

/// Whether it uses `here` other than to see its tile.
fn reads_position(expr: &Expr, here: Place) -> bool {
    let sees_tile = matches!(expr.op(), Some(Op::Unary(Unary::TileAt | Unary::Open) | Op::Is(_)))
        && expr.args[0].place() == Some(here);
    expr.place() == Some(here) || expr.args[usize::from(sees_tile)..].iter().any(|arg| reads_position(arg, here))
}
