//! What the evaluator asks of an engine.

use std::rc::Rc;

use super::{Compiler, Evaluator, Path, Starts, State};
use crate::diagnostic::{Result, Span};
use crate::model::{Query, Seek};
use crate::value::Value;

/// Searches the graph of states. A search's conditions never hold a query, so these calls do not nest.
pub(crate) trait Engine<'a> {
    /// The name that `--json` and `--stats` give.
    fn name(&self) -> String;

    /// Whether the last query was an `any path` whose path may cost more than the least.
    fn has_given_any_path(&self) -> bool {
        false
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding>;

    /// `None` if no state meets the goal. Ties go to `Evaluator::break_tie`.
    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>>;

    /// What runs the loops and generators that the evaluator offers.
    fn compiler(&self) -> Option<Rc<dyn Compiler<'a> + 'a>> {
        None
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
