//! The steps that read an input.

use super::{Expr, GlobalId};
use crate::diagnostic::Span;
use crate::value::TileKind;

#[derive(Clone, Debug)]
pub(crate) struct InputStep {
    pub(crate) kind: InputKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum InputKind {
    Read(Vec<ReadItem>),
    /// The board, or with a global, a further grid.
    Grid(Option<GlobalId>, GridForm),
    Ignore(String),
    Expect(Expect),
    /// `cases T { … }` with the count, `cases { … }` without.
    Cases(Option<Expr>, Vec<InputStep>),
    StopIf(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct ReadItem {
    pub(crate) form: ReadForm,
    pub(crate) span: Span,
}

/// A record's field is read into a global of its own first, where the ranges of later fields can see it.
#[derive(Clone, Debug)]
pub(crate) enum ReadForm {
    /// The range is any list or set of ints, most often a `Range` or `RangeInclusive`.
    Int(GlobalId, Option<Expr>),
    /// With the number of the first row and column.
    Cell(GlobalId, i64),
    Tile(GlobalId),
    Word(GlobalId),
    Text(String),
    Records {
        global: GlobalId,
        record: u32,
        count: Expr,
        fields: Vec<ReadItem>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum GridForm {
    /// `grid [L by] H by W [of numbers]`
    Sized(GridSize, TileKind),
    /// The size comes from the text; `limits` are the ranges of rows and of columns.
    Measured {
        limits: Option<Box<[Expr; 2]>>,
        ragged: bool,
    },
    Filled(GridSize, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct GridSize {
    pub(crate) layers: Option<Expr>,
    pub(crate) rows: Expr,
    pub(crate) cols: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Expect {
    pub(crate) condition: Expr,
    /// A text.
    pub(crate) why: Expr,
    /// The places in `Model::lets`, ascending, of all the `let`s that it needs, directly or not.
    pub(crate) lets: Vec<usize>,
    /// It holds a query, so only validating and generating check it.
    pub(crate) searches: bool,
}
