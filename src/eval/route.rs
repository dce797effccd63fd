//! The solution of a case, as data.

use std::ops::Range;
use std::sync::Arc;

use super::{State, Step, Steps};
use crate::diagnostic::Span;
use crate::value::{Board, Tile, Value};

/// The paths that a script's `seek`s, `play`s and `take`s took, or the one path of the featured query.
///
/// To retrace it, begin at `start` and, for each leg, `enter` it and then take its steps with `Evaluator::advance`.
/// Legs hold changes rather than boards, because a script may take a million paths over a million cells.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// Where the first leg starts.
    pub(crate) start: State,
    /// At least one.
    pub(crate) legs: Vec<Leg>,
    /// The steps of all the legs in turn, so that a short leg needs no room of its own for them.
    pub(crate) steps: Steps,
}

/// One path.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    /// The query, `seek`, `play` or `take` that took it.
    pub(crate) span: Span,
    /// The variables at its start.
    pub(crate) vars: Vec<Value>,
    /// The board that the script put in place since the leg before, if any; and what it then wrote, by index.
    pub(crate) board: Option<Arc<Board>>,
    pub(crate) writes: Vec<(usize, Tile)>,
    /// What the script had spent before it.
    pub(crate) spent: i64,
    /// Its places in `Route::steps`.
    pub(crate) steps: Range<usize>,
}

impl Route {
    /// The step at a place of `steps`.
    pub(crate) fn step(&self, place: usize) -> &Step {
        &self.steps.distinct()[self.steps.numbers()[place] as usize]
    }

    /// The text of each step in turn, given what `Evaluator::written_moves` made of this route.
    pub(crate) fn moves<'r>(&'r self, written: &'r [String]) -> impl ExactSizeIterator<Item = &'r str> {
        self.steps.numbers().iter().map(|&number| written[number as usize].as_str())
    }
}

impl Leg {
    /// Turns the state in which the leg before ended into this leg's start state.
    pub(crate) fn enter(&self, state: &mut State) {
        state.vars.clone_from(&self.vars);
        self.board.iter().for_each(|board| state.board = Arc::clone(board));
        for &(index, tile) in &self.writes {
            Arc::<Board>::make_mut(&mut state.board).set(index, tile);
        }
    }
}
