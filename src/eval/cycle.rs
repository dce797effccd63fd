//! Loops that compare states: `settle`, and a `while` in a move, which would never end if it came back to one.

use std::sync::Arc;

use super::numbering::Numbering;
use super::order::equal_items;
use super::outline::{self, walk_block};
use super::statement::Exit;
use super::{Evaluator, State, counted};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{LocalId, Stmt};
use crate::value::Value;

/// A loop is not watched until it has made this many turns.
const FIRST_LOOK: u64 = 1024;
/// The turns between two looks. Every so-manyth state of a loop that repeats also repeats.
const STRIDE: u64 = 16;

/// Brent's method: the state is compared with one earlier state, which is renewed at doubling intervals.
#[derive(Default)]
pub(super) struct CycleWatch {
    turns: u64,
    earlier: Option<Box<Earlier>>,
}

struct Earlier {
    turn: u64,
    state: State,
    locals: Vec<Value>,
}

/// Numbers the endings of the passes of a `settle`, with each board kept only once.
#[derive(Default)]
struct Endings {
    whole: Numbering,
    boards: Numbering,
    /// The stamp and the number of the last board.
    last: Option<((u64, u64), usize)>,
}

impl Endings {
    fn number(&mut self, Earlier { state, locals, .. }: &Earlier, budget: &Budget) -> Result<usize> {
        let board = match self.last.filter(|(stamp, _)| *stamp == state.board.stamp()) {
            Some((_, board)) => board,
            None => {
                budget.reserve(state.board.store().bytes().len())?;
                self.boards.number(&mut Value::Grid(Arc::clone(&state.board)), budget)?
            }
        };
        self.last = Some((state.board.stamp(), board));
        let values = state.vars.iter().chain(locals).cloned().chain([Value::Int(board as i64)]);
        self.whole.number(&mut Value::list(values), budget)
    }
}

impl Evaluator<'_> {
    /// Counts a turn of the `while` whose condition is at `span`, and fails if the loop has been in this state before.
    #[inline]
    pub(super) fn watch_turn(&self, watch: &mut CycleWatch, span: Span, state: &State) -> Result<()> {
        watch.turns += 1;
        if watch.turns < FIRST_LOOK || !watch.turns.is_multiple_of(STRIDE) {
            return Ok(());
        }
        self.look_back(watch, span, state)
    }

    fn look_back(&self, watch: &mut CycleWatch, span: Span, state: &State) -> Result<()> {
        let renewal = match &watch.earlier {
            Some(earlier) if self.is_back_at(earlier, state)? => return Err(self.endless_while(span)),
            Some(earlier) => 2 * earlier.turn,
            // Holding the board makes the next write copy it, which the turns so far must outweigh.
            None => state.board.shape().cells() as u64 / 8,
        };
        if watch.turns >= renewal {
            let (state, locals) = (state.clone(), self.locals.clone());
            watch.earlier = Some(Box::new(Earlier { turn: watch.turns, state, locals }));
        }
        Ok(())
    }

    /// Looks at lists, sets and the board last, since they may be long.
    fn is_back_at(&self, earlier: &Earlier, state: &State) -> Result<bool> {
        let mut pairs = earlier.state.vars.iter().zip(&state.vars).chain(earlier.locals.iter().zip(&self.locals));
        Ok(pairs.all(|(then, now)| !then.is_scalar() || then == now)
            && equal_items(&earlier.locals, &self.locals, self.budget)?
            && self.is_same_state(&earlier.state, state)?)
    }

    pub(super) fn is_same_state(&self, a: &State, b: &State) -> Result<bool> {
        if !Arc::ptr_eq(&a.board, &b.board) {
            self.budget.tick(a.board.store().bytes().len() as u64 / 64)?;
        }
        Ok(equal_items(&a.vars, &b.vars, self.budget)? && a.board == b.board)
    }

    /// `outer` has the locals from outside that the block assigns. Brent's method finds a cycle of passes, but
    /// late; so where `spent` could end the loop before that, every ending is kept.
    pub(super) fn settle(
        &mut self,
        outer: &[LocalId],
        body: &[Stmt],
        span: Span,
        state: &mut State,
    ) -> Result<Option<Exit>> {
        let ending = |this: &Self, state: &State, turn: u64| Earlier {
            turn,
            state: state.clone(),
            locals: outer.iter().map(|local| this.locals[*local].clone()).collect(),
        };
        let is_same = |this: &Self, a: &Earlier, b: &Earlier| -> Result<bool> {
            Ok(equal_items(&a.locals, &b.locals, this.budget)? && this.is_same_state(&a.state, &b.state)?)
        };
        let (mut last, mut kept) = (ending(self, state, 0), ending(self, state, 0));
        let (is_timed, mut endings) = (self.is_timed_block(body), Endings::default());
        loop {
            self.tick(span)?;
            if let Some(exit) = Exit::of_loop(self.run(body, state)?) {
                return Ok(exit);
            }
            let now = ending(self, state, last.turn + 1);
            if is_same(self, &last, &now)? {
                return Ok(None);
            }
            let earlier = if is_timed {
                let number =
                    endings.number(&now, self.budget).map_err(|limit| limit.at(span, "this keeps every pass"))?;
                Some(1 + number as u64).filter(|turn| *turn < now.turn)
            } else {
                is_same(self, &kept, &now)?.then_some(kept.turn)
            };
            if let Some(earlier) = earlier {
                return Err(Diagnostic::spec("repeated-state", "`settle` goes round in a circle")
                    .at(span, format!("everything is the same again after {}", counted(now.turn - earlier, "round")))
                    .with_help("end it with `break`, or run a fixed number of rounds with `for`"));
            }
            if now.turn.is_power_of_two() {
                kept = ending(self, state, now.turn);
            }
            last = now;
        }
    }

    /// Whether the statements make moves, and what they do next may depend on what those have spent.
    fn is_timed_block(&self, block: &[Stmt]) -> bool {
        let (mut travels, mut is_timed) = (false, false);
        walk_block(block, &mut |node| {
            travels |= outline::travels(node);
            is_timed |= outline::reads_spent(node);
        });
        travels && (is_timed || self.are_timed(0..self.model.moves.len()))
    }

    /// The error for a `while` in a move, with its condition at `span`, that has come back to a state.
    #[cold]
    pub(crate) fn endless_while(&self, span: Span) -> Diagnostic {
        Diagnostic::spec("repeated-state", "a `while` in a move comes back to a state that it has been in")
            .at(span, "this would hold for ever")
            .with_help("end the loop by its condition, or count its turns and `require` that they stay few")
    }
}
