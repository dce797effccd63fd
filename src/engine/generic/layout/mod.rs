//! How states are represented: the forms of their variables, and how those are packed into one number.

mod boxes;
mod form;
mod overlay;
mod packing;

pub(super) use boxes::Boxes;
pub(super) use form::{FINITE, Form, Kind, MAX_MEMBERS, Slack, Universe};
pub(super) use overlay::Overlay;
pub(super) use packing::{Density, Packing};

use std::sync::Arc;

use super::kernel::Interval;
use crate::eval::State;
use crate::model::{Place, VarId};
use crate::value::{Board, Shape, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layout {
    /// The variables that tell states apart.
    pub(super) fields: Vec<(VarId, Form)>,
    /// The variables and outer locals that have one value throughout a search.
    pub(super) inputs: Vec<(Place, Form)>,
    /// Present when moves write the board.
    pub(super) overlay: Option<Overlay>,
    /// The state is one boxed value, and the evaluator makes the moves. The overlay then only says whether it has a board.
    pub(super) is_opaque: bool,
}

impl Layout {
    /// The range of each integer that makes up a state: those of the fields, then the overlay's.
    pub(super) fn ranges(&self, shape: Shape) -> Vec<Interval> {
        if self.is_opaque {
            return Form::Boxed.ranges(shape);
        }
        let fields = self.fields.iter().flat_map(|(_, form)| form.ranges(shape));
        fields.chain(self.overlay.iter().flat_map(Overlay::ranges)).collect()
    }

    /// The places among those integers that belong to a variable.
    pub(super) fn parts_of(&self, var: VarId) -> Option<std::ops::Range<usize>> {
        let place = self.fields.iter().position(|(field, _)| *field == var).filter(|_| !self.is_opaque)?;
        let start = self.fields[..place].iter().map(|(_, form)| form.len()).sum();
        Some(start..start + self.fields[place].1.len())
    }

    /// The value that stands for a whole state when the layout is opaque.
    pub(super) fn whole(&self, state: State) -> Value {
        let board = self.overlay.is_some().then_some(Value::Grid(state.board));
        Value::list(state.vars.into_iter().chain(board))
    }

    /// The state that `whole` stands for.
    pub(super) fn opened(&self, whole: &Value, board: &Arc<Board>) -> State {
        let mut vars: Vec<Value> = whole.items().collect();
        match vars.pop_if(|_| self.overlay.is_some()) {
            Some(Value::Grid(board)) => State { vars, board },
            _ => State { vars, board: Arc::clone(board) },
        }
    }
}
