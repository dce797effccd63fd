//! `play`: the first legal move, again and again, made in place.

use std::sync::Arc;

use super::outline::{reads_spent, walk_block};
use super::print::counted;
use super::repeats::{Period, Repeats};
use super::search::Bound;
use super::{Evaluator, Path, State, Step, Steps};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Expr, MoveId, Node, Play};
use crate::value::Board;

/// A `play` under way.
pub(crate) struct Playing {
    /// Present if it is recorded.
    path: Option<Path>,
    /// What had been spent before it.
    spent: i64,
}

impl Playing {
    pub(crate) fn push(&mut self, step: &Step, budget: &Budget) -> Result<()> {
        if let Some(Path { steps, .. }) = &mut self.path {
            if steps.len().is_power_of_two() {
                budget.reserve(steps.len() * size_of::<u32>())?;
            }
            steps.push(step.clone());
        }
        Ok(())
    }
}

impl Evaluator<'_> {
    pub(super) fn play(&mut self, play: &Play, span: Span, state: &mut State) -> Result<()> {
        self.check_current(state, span, "`play` needs a single state to set out from")?;
        let limit = match self.bound(play.within.as_ref(), state)? {
            Some(Bound::Finite(limit)) => Some(limit),
            Some(Bound::Infinite) | None => None,
        };
        let mut playing = self.begin_play(state.clone(), self.spent);
        let played = self.play_on(play, limit, span, state, &mut playing);
        self.end_play(playing, span, &state.board);
        played
    }

    /// Whether the steps of a `play` are needed, for the route or for `trail`.
    pub(crate) fn records_play(&self) -> bool {
        self.outline.trails || self.script.keeps_route
    }

    pub(crate) fn begin_play(&mut self, start: State, spent: i64) -> Playing {
        // The last trail may be asked for while the moves write the board.
        if let Some(trail) = &mut self.script.trail {
            trail.keep_board(&start.board);
        }
        self.script.has_moved = true;
        let start = if self.outline.trails { start } else { self.leg_start(start) };
        Playing { path: self.records_play().then(|| Path { start, steps: Steps::default() }), spent }
    }

    pub(crate) fn end_play(&mut self, playing: Playing, span: Span, board: &Arc<Board>) {
        if let Some(path) = playing.path {
            self.took(span, path, playing.spent, board);
        }
    }

    fn play_on(
        &mut self,
        play: &Play,
        limit: Option<i64>,
        span: Span,
        state: &mut State,
        playing: &mut Playing,
    ) -> Result<()> {
        let is_timed = self.is_timed(play);
        let mut repeats = match limit.is_none() && is_timed {
            true => Repeats::exhaustive(state, self.budget)?,
            false => Repeats::periodic(state),
        };
        let spent_before = self.spent;
        loop {
            if let Some(until) = &play.until
                && self.holds(until, state)?
            {
                return Ok(());
            }
            let Some((step, cost)) = self.take_first_move(play, state)? else { return Ok(()) };
            let paid = self.spent - spent_before;
            if cost < 0 || limit.is_some_and(|limit| paid.checked_add(cost).is_none_or(|total| total > limit)) {
                self.journal.undo(state);
                return if cost < 0 { Err(self.negative_cost(&step, cost)) } else { Ok(()) };
            }
            let period = repeats.period(state, self.journal.writes(), cost, self.budget);
            self.journal.keep();
            self.spend(cost, span)?;
            playing.push(&step, self.budget).map_err(|limit| limit.at(span, "this was still playing"))?;
            match (period?, limit) {
                (None, _) => {}
                (Some(Period { moves, cost: 0 }), _) | (Some(Period { moves, .. }), None) => {
                    return Err(endless(span, moves, limit.is_some()));
                }
                // The same moves would follow again and again, so as many whole cycles as fit are only paid for.
                (Some(Period { cost, .. }), Some(limit)) if !is_timed && playing.path.is_none() => {
                    self.spend((limit - (self.spent - spent_before)) / cost * cost, span)?;
                    self.script.has_skipped = true;
                }
                (Some(_), Some(_)) => {}
            }
            self.budget.visit(1).map_err(|limit| limit.at(span, "this was still playing"))?;
        }
    }

    /// Makes the first legal move, and leaves the journal open on it.
    fn take_first_move(&mut self, play: &Play, state: &mut State) -> Result<Option<(Step, i64)>> {
        self.each_step(&play.moves, state, &mut |this, step, state| {
            Ok(this.try_step(step, state)?.map(|cost| (step.clone(), cost)))
        })
    }

    /// Whether what happens next may depend on what has been spent, as well as on the state.
    fn is_timed(&self, play: &Play) -> bool {
        let is_timed = |until: &Expr| until.any(&|part| reads_spent(Node::Expr(part)));
        play.until.as_ref().is_some_and(is_timed) || self.are_timed(play.moves.iter().copied())
    }

    /// Whether what one of these moves does may depend on what has been spent.
    pub(super) fn are_timed(&self, moves: impl Iterator<Item = MoveId>) -> bool {
        let mut found = false;
        let mut visit = |node: Node| found |= reads_spent(node);
        moves.for_each(|mv| self.model.moves[mv].walk(&mut visit));
        walk_block(&self.model.after, &mut visit);
        found
    }
}

fn endless(span: Span, period: u64, bounded: bool) -> Diagnostic {
    let help = match bounded {
        true => "those moves cost nothing, so `within` cannot end them; give one a cost, or add `until`",
        false => "end it with `until`, or allow repeats with a finite `within`",
    };
    Diagnostic::spec("repeated-state", "`play` comes back to a state that it has been in")
        .at(span, format!("the state below recurs after {}", counted(period, "move")))
        .with_help(help)
}
