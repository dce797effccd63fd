//! The reference evaluator: it follows the model literally, and so defines what expressions, moves and scripts mean.

mod engine;
mod route;
mod state;

use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Expr, Model, MoveId, Seek, VarId};
use crate::value::{Board, Value};

pub(crate) use engine::{Arrival, Engine, Finding, Search, Wanted};
pub(crate) use route::{Leg, Route};
pub(crate) use state::{Choice, Path, Starts, State, Step};

pub(crate) struct Evaluator<'a> {
    pub(crate) model: &'a Model,
    pub(crate) budget: &'a Budget,
    /// One for each of `Model::globals`; the input reader fills those that are read.
    pub(crate) globals: Vec<Value>,
    /// One for each of `Model::locals`.
    pub(crate) locals: Vec<Value>,
    /// The board as read.
    pub(crate) board: Arc<Board>,
    engine: Option<Box<dyn Engine<'a> + 'a>>,
}

/// What one case printed, and its solution if that was wanted and there is one.
pub(crate) struct Answer {
    pub(crate) output: String,
    pub(crate) route: Option<Route>,
}

/// What came of trying a step.
pub(crate) enum Outcome {
    /// The next state, and the move's cost, which is finite but may be negative.
    Legal(State, i64),
    /// The span of the `require` or `go` that failed.
    Illegal(Span),
}

pub(crate) struct Successor {
    pub(crate) step: Step,
    pub(crate) state: State,
    /// Finite, but may be negative.
    pub(crate) cost: i64,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(model: &'a Model, budget: &'a Budget, engine: Box<dyn Engine<'a> + 'a>) -> Evaluator<'a> {
        todo!()
    }

    pub(crate) fn engine_name(&self) -> String {
        todo!()
    }

    /// Computes the `let`s and runs the script, for the case that has been read.
    pub(crate) fn answer(&mut self, route_wanted: bool) -> Result<Answer> {
        todo!()
    }

    /// Each step as `--moves` prints it.
    pub(crate) fn written_moves(&self, route: &Route) -> Result<Vec<String>> {
        todo!()
    }

    /// Like `apply`, but in place. The inner error is the span of the `require` or `go` that failed, and `state` and
    /// the locals are then as that statement saw them.
    pub(crate) fn advance(&mut self, step: &Step, state: &mut State, spent: i64) -> Result<Result<i64, Span>> {
        todo!()
    }

    /// Evaluates an expression of the input or of a top-level `let`: on the board as read, queries from the start states.
    pub(crate) fn outer_value(&mut self, expr: &'a Expr) -> Result<Value> {
        todo!()
    }

    /// Computes `Model::lets[place]` into its global.
    pub(crate) fn compute_let(&mut self, place: usize) -> Result<()> {
        todo!()
    }

    /// Evaluates an expression that holds no query and no `spent`. It need not be part of the model.
    pub(crate) fn value(&mut self, expr: &Expr, state: &State) -> Result<Value> {
        todo!()
    }

    pub(crate) fn holds(&mut self, condition: &Expr, state: &State) -> Result<bool> {
        todo!()
    }

    /// The start states that `state` declares, on the board as read.
    pub(crate) fn starts(&mut self) -> Result<Starts> {
        todo!()
    }

    /// Tries one step, `after` included. `spent` is what deadlines see.
    pub(crate) fn apply(&mut self, step: &Step, state: &State, spent: i64) -> Result<Outcome> {
        todo!()
    }

    /// Every legal step of `moves`, in the order written, with repeated arguments collapsed.
    pub(crate) fn successors(&mut self, moves: &[MoveId], state: &State, spent: i64) -> Result<Vec<Successor>> {
        todo!()
    }

    /// The place, among distinct and equally near states, of the one with the least keys; an error if a tie remains.
    pub(crate) fn break_tie(&mut self, seek: &Seek, span: Span, states: &[State]) -> Result<usize> {
        todo!()
    }

    /// Adds to an error met in `state` the state itself, its cell on the grid, and the moves that led there.
    pub(crate) fn locate(&self, error: Diagnostic, state: &State, steps: Option<&[Step]>) -> Diagnostic {
        todo!()
    }

    /// The error for a legal step whose cost is negative where that is not allowed.
    pub(crate) fn negative_cost(&self, step: &Step, cost: i64) -> Diagnostic {
        todo!()
    }

    /// The error for a path's cost, or a count of paths, that does not fit 64 bits. `what` names which.
    pub(crate) fn overflow(&self, span: Span, what: &str) -> Diagnostic {
        todo!()
    }

    /// Adds to a limit error the search that ran into it and what made its states many: the number of distinct values
    /// that each variable took, `None` standing for the board.
    pub(crate) fn blame(&self, limit: Diagnostic, span: Span, variety: &[(Option<VarId>, u64)]) -> Diagnostic {
        todo!()
    }
}

impl Starts {
    /// Each start in order, repeats included.
    pub(crate) fn iter(&self) -> impl Iterator<Item = State> + '_ {
        std::iter::from_fn(|| todo!())
    }
}
