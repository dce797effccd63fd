//! A best path from wherever a game has got to.

use super::attempt::{Attempt, Runner, Stage};
use super::course::Course;
use crate::api::{Engine, Options};
use crate::diagnostic::Result;
use crate::eval::{Choice, Search, Starts, Steps, Wanted};
use crate::model::{Ask, Binary, Expr, ExprKind, Model, Query, Stmt, StmtKind, Type, Unary};
use crate::solution::score::Score;
use crate::value::Value;

pub(super) enum Hint {
    /// As written; at least one.
    Moves(Vec<String>),
    /// No move improves on stopping here.
    Stop,
    /// The goal is out of reach, or for a script, no longer the nearest.
    Lost,
}

pub(super) fn hint(course: &Course<'_>, attempt: &Attempt<'_>, options: &Options) -> Result<Hint> {
    let (budget, quest) = (options.budget(), &course.quest);
    // A query that gives no path of its own is steered by its goal alone.
    let ask = match course.score() {
        Score::Peak => Ask::MinPeak,
        Score::Cost if quest.query.ask == Ask::MaxCost && course.best.is_some() => Ask::MaxCost,
        Score::Cost if quest.query.ask == Ask::AnyPath && course.best.is_none() => Ask::AnyPath,
        Score::Cost => Ask::MinCost,
    };
    let query = Query { ask, modulus: None, estimate: None, ..quest.query.clone() };
    let leader = attempt.leader();
    let narrowed = course.distinct().map(|distinct| avoiding(course.spec.model(), distinct, leader));
    let mut evaluator = course.evaluator_of(narrowed.as_ref().unwrap_or(course.spec.model()), &budget);
    // Compiled moves cannot read the script's locals, as the narrowed ones may.
    let reads_locals = |distinct: &Expr| distinct.any(&|part| matches!(part.kind, ExprKind::Local(_)));
    let mut engine = course.spec.searcher(if course.distinct().is_some_and(reads_locals) {
        Engine::Reference
    } else {
        options.engine
    });

    let peers = attempt.runners.iter().filter(|runner| {
        runner.cost == leader.cost && runner.state.board == leader.state.board && runner.seen == leader.seen
    });
    let products = peers.map(|runner| runner.state.vars.iter().cloned().map(Choice::One).collect()).collect();
    let mut search = Search {
        span: quest.span,
        starts: Starts { board: leader.state.board.clone(), products },
        within: None,
        modulus: None,
        spent: quest.spent.saturating_add(leader.cost),
        wanted: Wanted::BestPath,
    };
    let steps = match &attempt.stage {
        Stage::Quest => {
            let used = if course.score() == Score::Peak { 0 } else { leader.cost };
            search.within = quest.within.map(|within| within.saturating_sub(used));
            engine.query(&mut evaluator, &query, &search)?.path.map(|path| path.steps)
        }
        Stage::Seek { seek, span, target, .. } => {
            attempt.restore_locals(course, &mut evaluator);
            let arrival = engine.seek(&mut evaluator, seek, &Search { span: *span, ..search })?;
            arrival.filter(|arrival| arrival.state == *target).and_then(|arrival| Some(arrival.path?.steps))
        }
        Stage::Forced { steps, .. } => Some(Steps::from_iter([course.step(steps.start).clone()])),
        Stage::Done => Some(Steps::default()),
    };
    Ok(match steps {
        Some(steps) if steps.len() == 0 => Hint::Stop,
        Some(steps) => Hint::Moves(steps.iter().map(|step| evaluator.written_move(step)).collect::<Result<_>>()?),
        None => Hint::Lost,
    })
}

/// A search knows only the values that `distinct` has had since its own start. In this model a move to any that the
/// runner has met is illegal too.
fn avoiding(model: &Model, distinct: &Expr, runner: &Runner) -> Model {
    let span = distinct.span;
    let expr = |kind, ty| Box::new(Expr { kind, ty, span });
    let seen = expr(ExprKind::Const(Value::set(runner.seen.keys().cloned())), Type::Set(Box::new(distinct.ty.clone())));
    let is_seen = expr(ExprKind::Binary(Binary::In, Box::new(distinct.clone()), seen), Type::Bool);
    let mut model = model.clone();
    model.after.push(Stmt { kind: StmtKind::Require(*expr(ExprKind::Unary(Unary::Not, is_seen), Type::Bool)), span });
    model
}
