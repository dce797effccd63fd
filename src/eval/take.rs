//! `take`: one move that the script chooses, made in place.

use super::collections::contains;
use super::{Evaluator, State, Step, Steps};
use crate::diagnostic::{Cause, Result, Span};
use crate::model::{Clause, Expr, MoveId};
use crate::value::Value;

impl Evaluator<'_> {
    /// Whether the move was made.
    pub(super) fn take(&mut self, mv: MoveId, arguments: &[Expr], span: Span, state: &mut State) -> Result<bool> {
        self.check_current(state, span, "`take` needs a single state to set out from")?;
        let step = Step { mv, arguments: self.values(arguments, state)?.into() };
        if !self.allows(&step, state)? {
            return Ok(false);
        }
        // The last trail must outlast the move's writes.
        if let Some(trail) = &mut self.script.trail {
            trail.keep_board(&state.board);
        }
        let start = self.script.keeps_route.then(|| self.leg_start(state.clone()));
        let Some(cost) = self.try_step(&step, state)? else { return Ok(false) };
        if cost < 0 {
            self.journal.undo(state);
            return Err(self.negative_cost(&step, cost));
        }
        self.journal.keep();
        self.script.has_moved = true;
        if let Some(start) = start {
            self.script.add_leg(span, &start, self.spent, Steps::from_iter([step]));
        }
        self.spend(cost, span)?;
        self.budget.visit(1).map(|()| true).map_err(|limit| limit.at(span, "this was still running"))
    }

    /// Whether the move's parameters offer these arguments.
    fn allows(&mut self, step: &Step, state: &State) -> Result<bool> {
        let mut arguments = step.arguments.iter();
        for clause in &self.model.moves[step.mv].parameters {
            let is_allowed = match clause {
                Clause::If(condition) => self.holds(condition, state)?,
                Clause::For(local, items) => {
                    let argument: &Value = arguments.next().expect("an argument for each parameter");
                    self.locals[*local] = argument.clone();
                    match self.among_unlisted(argument, items, state)? {
                        Some(is_among) => is_among,
                        None => contains(&self.value(items, state)?, argument, &self.site(items, &state.board))?,
                    }
                }
            };
            if !is_allowed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes a step and gives its cost, with the journal left open on it. An illegal one changes nothing.
    pub(super) fn try_step(&mut self, step: &Step, state: &mut State) -> Result<Option<i64>> {
        self.journal.open();
        let outcome = self.advance(step, state, self.spent);
        match &outcome {
            Ok(Ok(_)) => {}
            // A limit may strike half way through an assignment, and shows no state.
            Err(error) if error.cause() == Cause::Limit => self.journal.keep(),
            Ok(Err(_)) | Err(_) => self.journal.undo(state),
        }
        Ok(outcome?.ok())
    }

    /// Fails unless there is one current state, with all its cells on the board.
    pub(super) fn check_current(&mut self, state: &State, span: Span, label: &str) -> Result<()> {
        if !self.is_settled(state) {
            self.sole_start(span, label)?;
        }
        state
            .vars
            .iter()
            .enumerate()
            .try_for_each(|(var, value)| self.check_start(var, value, state.board.shape(), span))
    }

    /// A route needs only its first board, and holding any other would make the next write copy it.
    pub(super) fn leg_start(&self, start: State) -> State {
        if self.script.route.is_some() { State { board: self.board.clone(), ..start } } else { start }
    }
}
