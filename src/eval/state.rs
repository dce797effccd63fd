//! States, start states and paths.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Steps;
use crate::model::MoveId;
use crate::value::{Board, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// One value for each of `Model::state`.
    pub(crate) vars: Vec<Value>,
    pub(crate) board: Arc<Board>,
}

/// Start states, in their order. They may repeat. Kept as products, because there may be one for every cell.
#[derive(Clone, Debug)]
pub(crate) struct Starts {
    pub(crate) board: Arc<Board>,
    /// Each product has one `Choice` for each variable; the first variable varies slowest.
    pub(crate) products: Vec<Vec<Choice>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Choice {
    One(Value),
    /// Any item of this list or set.
    Any(Value),
}

/// A move with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub(crate) mv: MoveId,
    pub(crate) arguments: SmallVec<[Value; 1]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub(crate) start: State,
    pub(crate) steps: Steps,
}
