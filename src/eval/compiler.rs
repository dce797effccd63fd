//! Offers loops and generators to a compiler, and does for compiled code what only the evaluator can.

use std::sync::Arc;

use super::script::Script;
use super::{Evaluator, State, Write, print};
use crate::diagnostic::{Result, Span};
use crate::model::{Expr, ExprKind, Stmt};
use crate::value::{Board, Value};

/// Runs parts of a script faster than the evaluator. It may decline one, and then leaves everything as it was. It
/// raises no error but a limit: it declines instead, so that the evaluator meets the error itself.
pub(crate) trait Compiler<'a> {
    /// Runs a `for`, a `while`, an `each`, a `settle` or a `play`.
    fn run(&self, evaluator: &mut Evaluator<'a>, stmt: &'a Stmt, state: &mut State) -> Result<Option<Ran>>;

    fn value(&self, evaluator: &mut Evaluator<'a>, generator: &'a Expr, state: &State) -> Result<Option<Value>>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ran {
    Finished,
    /// A `stop` cut it short.
    Stopped,
}

/// All that a statement of the script can change.
pub(crate) struct Checkpoint {
    state: State,
    locals: Vec<Value>,
    spent: i64,
    /// Without the output, which only grows.
    script: Script,
    printed: usize,
}

impl<'a> Evaluator<'a> {
    /// `None` if the statement is left to the evaluator.
    pub(super) fn offer_loop(&mut self, stmt: &Stmt, state: &mut State) -> Result<Option<Ran>> {
        let Some((stmt, compiler)) = self.outline.offered_loop(stmt).zip(self.compiler.clone()) else {
            return Ok(None);
        };
        compiler.run(self, stmt, state).map_err(|error| self.limit_in_loop(error, stmt.span, None))
    }

    pub(super) fn offer_generator(&mut self, generator: &Expr, state: &State) -> Result<Option<Value>> {
        match self.outline.offered(generator, self.is_settled(state)).zip(self.compiler.clone()) {
            Some((generator, compiler)) if self.engine.is_some() => compiler.value(self, generator, state),
            _ => Ok(None),
        }
    }

    /// The call of a function that has a loop, or calls itself.
    pub(super) fn offer_call(&mut self, call: &Expr, state: &State) -> Result<Option<Value>> {
        self.offer_generator(call, state).map_err(|error| self.limit_in_loop(error, call.span, None))
    }

    pub(crate) fn checkpoint(&mut self, state: &State) -> Checkpoint {
        let output = std::mem::take(&mut self.script.output);
        let checkpoint = Checkpoint {
            state: state.clone(),
            locals: self.locals.clone(),
            spent: self.spent,
            script: self.script.clone(),
            printed: output.len(),
        };
        self.script.output = output;
        checkpoint
    }

    pub(crate) fn roll_back(&mut self, checkpoint: &Checkpoint, state: &mut State) {
        let mut output = std::mem::replace(&mut self.script, checkpoint.script.clone()).output;
        output.truncate(checkpoint.printed);
        (self.script.output, self.locals, self.spent, *state) =
            (output, checkpoint.locals.clone(), checkpoint.spent, checkpoint.state.clone());
    }

    /// Whether `record_writes` must be told of the script's writes.
    #[inline]
    pub(crate) fn records_writes(&self) -> bool {
        self.script.trail.is_some() || (self.script.keeps_route && self.script.route.is_some())
    }

    /// Notes writes by the script itself, after all of which the board is `board`.
    pub(crate) fn record_writes(&mut self, writes: &[Write], board: &Arc<Board>) {
        self.script.written(writes, board);
    }

    /// Notes that compiled code has made moves, and perhaps skipped whole cycles of them.
    pub(crate) fn note_unrecorded_moves(&mut self, has_skipped: bool) {
        self.script.has_moved = true;
        self.script.has_skipped |= has_skipped;
    }

    /// Appends a value to the output.
    #[inline]
    pub(crate) fn print_value(&mut self, value: &Value) -> Result<()> {
        let site = super::Site {
            model: self.model,
            budget: self.budget,
            board: &self.board,
            ty: &crate::model::Type::Int,
            span: Span::default(),
        };
        print::append(&mut self.script.output, value, &site)
    }

    /// The value of a query or a `trail`, or whether a `seek` succeeded; and what has been spent then.
    #[inline]
    pub(crate) fn search_for_kernel(&mut self, search: &Expr, state: &mut State, spent: i64) -> Result<(Value, i64)> {
        let outer = std::mem::replace(&mut self.spent, spent);
        let value = if matches!(search.kind, ExprKind::Seek(_)) {
            self.seek(search, state).map(Value::Bool)
        } else {
            self.value(search, state)
        };
        let spent = std::mem::replace(&mut self.spent, outer);
        value.map(|value| (value, spent))
    }
}
