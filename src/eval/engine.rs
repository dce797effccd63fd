//! What the evaluator asks of an engine.

use super::{Evaluator, Path, Starts, State};
use crate::diagnostic::{Result, Span};
use crate::model::{Expr, Query, Seek, Stmt};
use crate::value::Value;

/// Searches the graph of states. A search's conditions never hold a query, so these calls do not nest.
pub(crate) trait Engine<'a> {
    /// The name that `--json` and `--stats` give.
    fn name(&self) -> String;

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding>;

    /// `None` if no state meets the goal. Ties go to `Evaluator::break_tie`.
    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>>;

    /// Offers the turns of `while seek … { body }`, from the one start of `search`. That start, its board, what has been
    /// spent and the locals are left as the last turn leaves them. No path is wanted.
    fn take_turns(&mut self, _: &mut Evaluator<'a>, _: (&'a Seek, &[Stmt]), _: &mut Search) -> Result<Turns> {
        Ok(Turns::default())
    }

    /// Offers a generator that stands outside every search and is about to run over many items. `None` leaves it to the evaluator.
    fn fold(&mut self, _evaluator: &mut Evaluator<'a>, _fold: &'a Expr, _state: &State) -> Result<Option<Value>> {
        Ok(None)
    }
}

/// The parts of a query or a `seek` that are evaluated once, outside the search.
pub(crate) struct Search {
    pub(crate) span: Span,
    /// With `from` applied. Every cell in them is on the grid.
    pub(crate) starts: Starts,
    /// `within infinity` is `i64::MAX` and `within -infinity` is -1.
    pub(crate) within: Option<i64>,
    /// At least 1.
    pub(crate) modulus: Option<i64>,
    /// What the script has spent so far, which deadlines include.
    pub(crate) spent: i64,
    pub(crate) wanted: Wanted,
}

impl Search {
    /// The value of `within`, unless there is none or it is `infinity`.
    pub(crate) fn bound(&self) -> Option<i64> {
        self.within.filter(|&within| within != i64::MAX)
    }
}

/// Which path the caller needs beside the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Nothing,
    /// Any least-cost path; for `max cost`, any greatest-cost path.
    BestPath,
    /// For `seek` only: the one path that `trail` follows.
    Trail,
}

pub(crate) struct Finding {
    pub(crate) value: Value,
    /// Present when it was wanted and there is one.
    pub(crate) path: Option<Path>,
}

pub(crate) struct Arrival {
    pub(crate) state: State,
    pub(crate) cost: i64,
    /// Present when it was wanted.
    pub(crate) path: Option<Path>,
}

/// The whole turns of a loop that an engine has taken.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turns {
    pub(crate) count: u64,
    /// The next `seek` was made too, and found nothing.
    pub(crate) is_over: bool,
}
