//! A script's `while seek`, whose turns an engine may take over.

use std::sync::Arc;

use super::search::Bound;
use super::{Evaluator, Search, State, Turns, Wanted};
use crate::diagnostic::{Result, Span};
use crate::model::{Expr, ExprKind, Stmt};

/// A loop is offered once it has made this many turns, and again as soon if the engine takes as many.
const PATIENCE: u64 = 32;

impl Evaluator<'_> {
    /// Gives the span of the `stop` that cut it short, if one did.
    pub(super) fn while_seek(&mut self, seek: &Expr, body: &[Stmt], state: &mut State) -> Result<Option<Span>> {
        let first_wait = if self.budget.is_eager() { 1 } else { PATIENCE };
        let (mut wait, mut waited) = (first_wait, 0);
        while self.seek(seek, state)? {
            self.tick(seek.span)?;
            if let Some(cut) = self.run(body, state)? {
                return Ok(Some(cut));
            }
            waited += 1;
            if waited == wait {
                let turns = self.offer_turns(seek, body, state)?;
                if turns.is_over {
                    break;
                }
                (wait, waited) = (if turns.count >= first_wait { 1 } else { 2 * wait }, 0);
            }
        }
        Ok(None)
    }

    fn offer_turns(&mut self, expr: &Expr, body: &[Stmt], state: &mut State) -> Result<Turns> {
        let ExprKind::Seek(seek) = &self.outline.in_model(expr).kind else { unreachable!("it is a `seek`") };
        let is_fixed = |within: &Expr| matches!(within.kind, ExprKind::Const(_) | ExprKind::Global(_));
        if self.outline.trails || self.script.keeps_route || !seek.within.as_ref().is_none_or(is_fixed) {
            return Ok(Turns::default());
        }
        let within = self.bound(seek.within.as_ref(), state)?.map(Bound::limit);
        let starts = self.starts_from(state, Vec::new())?;
        let mut search =
            Search { span: expr.span, starts, within, modulus: None, spent: self.spent, wanted: Wanted::Nothing };
        self.check_starts(&search)?;
        // The engine must hold the only reference to the board, or its first write would copy it.
        state.board = Arc::clone(&self.board);
        let turns = self.with_engine(|engine, this| engine.take_turns(this, (seek, body), &mut search));
        *state = search.starts.iter().next().expect("there is one start");
        self.spent = search.spent;
        turns
    }
}
