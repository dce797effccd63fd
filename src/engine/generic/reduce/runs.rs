//! **Runs.** Stop a slide at a cell that is already as near as the one it started from.
//!
//! Suppose that a move repeats one step from 1 up to some number of times, changes nothing but `here`, and costs the
//! same however far it goes; and that neither its direction nor its length depends on where it starts. When it passes a
//! state that costs no more than its source, that state can make the same move, and reach every cell further on as
//! cheaply. So each cell is passed about once in each direction, not once for each cell behind it.
//!
//! That keeps least costs and reachable states. The state passed must be one that is expanded, so `until` may only be
//! the goal itself.

use super::{Need, Question, Verdict, best, made, no_deadline_in, refuse};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Rule, Rules, Stride};
use crate::engine::generic::usage;
use crate::model::{Binary, Clause, Expr, ExprKind, Node, Place, Stmt, StmtKind, VarId};
use crate::value::{Point, Value};

/// Shorter slides are quicker to finish than to test.
const MIN_LENGTH: i64 = 4;

pub(super) fn apply(rules: &mut Rules, question: Question<'_>) -> Verdict<String> {
    let here = question.model.here?;
    let stops_early = rules.until.is_some() && (rules.ending.is_some() || !matches!(question.need, Need::BestCost));
    let verdicts = rules.moves.iter_mut().filter_map(|rule| {
        let mut slide = as_ray(rule, here).or_else(|| is_long(rule.stride.as_ref()?).then(|| rule.clone()))?;
        if stops_early || matches!(question.need, Need::Paths) {
            return Some(Err(Obstacle::at(question.span, "this needs more than the least cost of each state")));
        }
        Some(check(&slide, here).map(|()| {
            slide.stride.iter_mut().for_each(|stride| stride.is_run = true);
            *rule = slide;
            format!(
                "`{}` costs the same however far it goes, so it stops at a cell already reached as cheaply",
                question.model.moves[rule.mv].name
            )
        }))
    });
    best(verdicts.collect::<Vec<_>>())
}

fn is_long(stride: &Stride) -> bool {
    let last = stride.lengths.as_ref().map(|lengths| lengths.range.children()[1]);
    !matches!(last, Some(Expr { kind: ExprKind::Const(Value::Int(..MIN_LENGTH)), .. }))
}

/// Rewrites `t in ray(here, d)` with a body that opens with `here = t` as a stride, if `d` cannot be `still`.
fn as_ray(rule: &Rule, here: VarId) -> Option<Rule> {
    let (Clause::For(target, ray), earlier) = rule.clauses.split_last()? else { return None };
    let (ExprKind::Binary(Binary::Ray, from, dir), StmtKind::Assign(place, value)) =
        (&ray.kind, &rule.body.first()?.kind)
    else {
        return None;
    };
    let moves = |dir: Value| dir != Value::Dir(Point::STILL);
    let always_moves = match &dir.kind {
        ExprKind::Const(dir) => moves(dir.clone()),
        ExprKind::Local(own) => earlier.iter().any(|clause| {
            matches!(clause, Clause::For(local, Expr { kind: ExprKind::Const(dirs), .. }) if local == own && dirs.items().all(moves))
        }),
        _ => false,
    };
    let is_jump =
        from.kind == ExprKind::Var(here) && *place == Place::Var(here) && value.kind == ExprKind::Local(*target);
    (is_jump && always_moves && rule.stride.is_none()).then(|| {
        let step = vec![Stmt { kind: StmtKind::Go(made(dir.kind.clone(), dir.ty.clone(), dir.span)), span: ray.span }];
        let stride = Some(Stride { parameter: *target, lengths: None, step, is_run: false });
        Rule { clauses: earlier.to_vec(), stride, body: rule.body[1..].to_vec(), ..rule.clone() }
    })
}

fn check(rule: &Rule, here: VarId) -> Result<(), Obstacle> {
    let stride = rule.stride.as_ref().expect("the caller found one");
    no_deadline_in(rule)?;
    let mut fixed: Vec<&Expr> = rule.clauses.iter().map(Clause::expr).collect();
    if let Some(lengths) = &stride.lengths {
        refuse((lengths.least > 1).then_some(Node::Expr(&lengths.range)), "the slide cannot stop after one step")?;
        refuse(rule.find(|node| usage::is_read(node, Place::Local(lengths.counter.0))), "the steps are not all alike")?;
        fixed.push(&lengths.range);
    }
    for stmt in &stride.step {
        match &stmt.kind {
            StmtKind::Go(dir) => fixed.push(dir),
            StmtKind::Require(_) => {}
            _ => refuse(Some(Node::Stmt(stmt)), "each step does more than move")?,
        }
    }
    for stmt in &rule.body {
        match &stmt.kind {
            StmtKind::Cost(cost) => fixed.push(cost),
            _ => refuse(Some(Node::Stmt(stmt)), "the move does more than slide")?,
        }
    }
    let varies =
        |expr: &&Expr| usage::reads(expr, Place::Var(here)) || usage::reads(expr, Place::Local(stride.parameter));
    refuse(fixed.into_iter().find(varies).map(Node::Expr), "this depends on where the slide starts or how far it goes")
}
