//! The next move of a best path from wherever a game has got to.

use super::attempt::{Attempt, Stage};
use super::course::Course;
use crate::api::Options;
use crate::diagnostic::Result;
use crate::eval::{Choice, Search, Starts, Steps, Wanted};
use crate::model::{Ask, Query};

pub(super) enum Hint {
    /// As written.
    Move(String),
    /// No move improves on stopping here.
    Stop,
    /// The goal is out of reach, or for a script, no longer the nearest.
    Lost,
}

pub(super) fn hint(course: &Course<'_>, attempt: &Attempt<'_>, options: &Options) -> Result<Hint> {
    let (budget, quest) = (options.budget(), &course.quest);
    // A query that gives no path of its own is steered by its goal alone.
    let ask = if quest.query.ask == Ask::MaxCost && course.best.is_some() { Ask::MaxCost } else { Ask::MinCost };
    let query = Query { ask, modulus: None, ..quest.query.clone() };
    let mut evaluator = course.evaluator(&budget);
    let mut engine = options.engine.searcher();

    let leader = attempt.leader();
    let peers =
        attempt.runners.iter().filter(|runner| runner.cost == leader.cost && runner.state.board == leader.state.board);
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
            search.within = quest.within.map(|within| within.saturating_sub(leader.cost));
            engine.query(&mut evaluator, &query, &search)?.path.map(|path| path.steps)
        }
        Stage::Seek { seek, span, target, .. } => {
            attempt.restore_locals(course, &mut evaluator);
            let arrival = engine.seek(&mut evaluator, seek, &Search { span: *span, ..search })?;
            arrival.filter(|arrival| arrival.state == *target).and_then(|arrival| Some(arrival.path?.steps))
        }
        Stage::Play { steps, .. } => Some(Steps::from_iter([course.step(steps.start).clone()])),
        Stage::Done => Some(Steps::default()),
    };
    Ok(match steps.as_ref().map(|steps| steps.iter().next()) {
        Some(Some(first)) => Hint::Move(evaluator.written_move(first)?),
        Some(None) => Hint::Stop,
        None => Hint::Lost,
    })
}
