//! `trail`: the last path is kept as its steps, and retraced when it is asked for.

use std::rc::Rc;
use std::sync::Arc;

use super::journal::Write;
use super::{Evaluator, Site, State, Steps};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::Expr;
use crate::value::{Board, Value};

#[derive(Clone)]
pub(super) struct Trail {
    vars: Vec<Value>,
    board: StartBoard,
    spent: i64,
    steps: Rc<Steps>,
}

#[derive(Clone)]
enum StartBoard {
    Kept(Arc<Board>),
    /// The script's board with these writes taken back. Sharing that board would make each first write copy it.
    Before(Vec<Write>),
}

impl Trail {
    /// `board` is the script's, at the path's end.
    pub(super) fn new(start: State, steps: Steps, spent: i64, board: &Arc<Board>) -> Trail {
        let board = match Arc::ptr_eq(&start.board, board) {
            true => StartBoard::Before(Vec::new()),
            false => StartBoard::Kept(start.board),
        };
        Trail { vars: start.vars, board, spent, steps: Rc::new(steps) }
    }

    /// Notes writes by the script, after which its board is `board`.
    pub(super) fn written(&mut self, new: &[Write], board: &Arc<Board>) {
        if let StartBoard::Before(writes) = &mut self.board {
            writes.extend_from_slice(new);
            if writes.len() > board.shape().cells() {
                self.keep_board(board);
            }
        }
    }

    /// Makes the trail independent of the script's board.
    pub(super) fn keep_board(&mut self, board: &Arc<Board>) {
        self.board = StartBoard::Kept(self.start_board(board));
    }

    fn start_board(&self, board: &Arc<Board>) -> Arc<Board> {
        match &self.board {
            StartBoard::Kept(kept) => Arc::clone(kept),
            StartBoard::Before(writes) => {
                let mut board = Arc::clone(board);
                writes.iter().rev().for_each(|write| Arc::make_mut(&mut board).set(write.index, write.old));
                board
            }
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn trail(&mut self, asked: &Expr, site: &Site, now: &State) -> Result<Value> {
        let Some(trail) = &self.script.trail else {
            return Err(Diagnostic::spec("no-trail", "there is no path for `trail` to follow")
                .at(site.span, "no `seek` has succeeded and no `play` has run yet")
                .with_help("ask for it where a path is sure, as in `if seek … { print trail here }`"));
        };
        let (steps, mut spent) = (Rc::clone(&trail.steps), trail.spent);
        site.reserve_values(steps.len())?;
        let mut state = State { vars: trail.vars.clone(), board: trail.start_board(&now.board) };
        let mut values = Vec::with_capacity(steps.len() + 1);
        for step in steps.iter().map(Some).chain([None]) {
            self.tick(site.span)?;
            values.push(self.value(asked, &state).map_err(|error| self.locate(error, &state, None))?);
            if let Some(step) = step {
                spent += self.advance(step, &mut state, spent)?.expect("the step was legal when it was taken");
            }
        }
        Ok(Value::List(Arc::new(values)))
    }
}
