//! **Hubs.** Take a jump to many cells once for each kind of source, not once for each source.
//!
//! Suppose that, from some parameter on, a move looks at `here` only to see its tile, until it sets `here` anew. Then
//! all sources with the same tile and the same other variables have the same successors at the same costs. States are
//! taken in order of cost, so the first such source reaches them most cheaply and later ones add nothing. If the move
//! also demands `target != here`, the first source misses only its own cell, which the second one reaches.
//!
//! That keeps least costs and reachable states, but not the number of paths.

use super::{Need, Question, Verdict, best, no_deadline_in, refuse};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Hub, Rule, Rules};
use crate::engine::generic::usage;
use crate::model::{Binary, Clause, Expr, ExprKind, Node, Place, Stmt, StmtKind, Unary, VarId};

pub(super) fn apply(rules: &mut Rules, question: Question<'_>) -> Verdict<String> {
    let here = question.model.here?;
    let verdicts = rules.moves.iter_mut().filter_map(|rule| {
        let is_open =
            |clause: &Clause| matches!(clause, Clause::For(_, list) if !matches!(list.kind, ExprKind::Const(_)));
        let clause = rule.clauses.iter().position(is_open).filter(|_| rule.stride.is_none())?;
        let jump = rule
            .body
            .iter()
            .position(|stmt| matches!(stmt.kind, StmtKind::Assign(Place::Var(var), _) if var == here))?;
        Some(check(rule, (clause, jump), here, question).map(|times| {
            rule.hub = Some(Hub { clause, times });
            let name = &question.model.moves[rule.mv].name;
            format!("where `{name}` leads depends only on the tile that it leaves, so it is taken once for each tile")
        }))
    });
    best(verdicts.collect::<Vec<_>>())
}

/// How many sources of one kind must be expanded.
fn check(rule: &Rule, (clause, jump): (usize, usize), here: VarId, question: Question<'_>) -> Result<u8, Obstacle> {
    if matches!(question.need, Need::Paths) {
        return Err(Obstacle::at(question.span, "this needs every path, not only the cheapest"));
    }
    let (before, StmtKind::Assign(_, target)) = (&rule.body[..jump], &rule.body[jump].kind) else {
        unreachable!("the caller found it")
    };
    no_deadline_in(rule)?;
    refuse(
        usage::find(before, |node| usage::is_write(node) || usage::assigns(node, Place::Var(here), Some(here))),
        "this comes before the jump",
    )?;
    let keeps_target = usage::place(target)
        .is_some_and(|place| usage::find(before, |node| usage::assigns(node, place, None)).is_none());
    let excludes_source = |condition: &Expr| match &condition.kind {
        ExprKind::Binary(Binary::NotEqual, a, b) => {
            keeps_target && [(a, b), (b, a)].iter().any(|(a, b)| a.kind == ExprKind::Var(here) && ***b == *target)
        }
        _ => false,
    };
    let (mut exprs, mut guards) = (vec![target], Vec::new());
    for clause in &rule.clauses[clause..] {
        if let Clause::If(condition) = clause { guards.push(condition) } else { exprs.push(clause.expr()) }
    }
    for stmt in before {
        match &stmt.kind {
            StmtKind::Require(condition) => guards.push(condition),
            _ => own_exprs(stmt, &mut exprs),
        }
    }
    let (exclusions, others): (Vec<&Expr>, Vec<&Expr>) =
        guards.into_iter().flat_map(usage::conjuncts).partition(|guard| excludes_source(guard));
    let position = exprs.into_iter().chain(others).find_map(|expr| position_read(expr, here));
    refuse(position.map(Node::Expr), "this depends on where the jump starts, not only on the tile there")?;
    Ok(if exclusions.is_empty() { 1 } else { 2 })
}

fn own_exprs<'r>(stmt: &'r Stmt, exprs: &mut Vec<&'r Expr>) {
    let (own, blocks) = stmt.children();
    exprs.extend(own);
    blocks.into_iter().flatten().for_each(|stmt| own_exprs(stmt, exprs));
}

/// A use of `here` other than to see its tile.
fn position_read(expr: &Expr, here: VarId) -> Option<&Expr> {
    let sees_tile = matches!(expr.kind, ExprKind::Unary(Unary::TileAt | Unary::Open, _) | ExprKind::Is(..));
    let children = expr.children();
    let skipped = usize::from(sees_tile && children[0].kind == ExprKind::Var(here));
    if expr.kind == ExprKind::Var(here) {
        Some(expr)
    } else {
        children.into_iter().skip(skipped).find_map(|child| position_read(child, here))
    }
}
