//! The steps that read an input.

use std::sync::Arc;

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
    pub(crate) kind: ReadKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ReadKind {
    /// It must stand in the input. It is trimmed.
    Text(String),
    /// A record's field is read into a global of its own first, where the forms of later fields can see it.
    Value(GlobalId, ReadForm),
}

impl ReadItem {
    /// `None` for a text.
    pub(crate) fn value(&self) -> Option<(GlobalId, &ReadForm)> {
        match &self.kind {
            ReadKind::Text(_) => None,
            ReadKind::Value(global, form) => Some((*global, form)),
        }
    }

    pub(crate) fn global(&self) -> Option<GlobalId> {
        self.value().map(|(global, _)| global)
    }
}

/// How a value, or each item of a list, stands in the input.
#[derive(Clone, Debug)]
pub(crate) enum ReadForm {
    Int(Option<ReadRange>),
    /// With the number of the first row and column.
    Cell(i64),
    Tile(Option<ReadRange>),
    Word(Option<ReadRange>),
    /// The texts as written. White space around one is part of the value, but is not looked for.
    Choice(Vec<Arc<str>>),
    /// A grid inside a list or a record. Any other is a step of its own.
    Grid(Box<GridForm>, Span),
    /// An index into `Model::records`, and the fields with the texts between them.
    Record(u32, Vec<ReadItem>),
    List(Box<ListForm>),
}

/// What follows `in`.
#[derive(Clone, Debug)]
pub(crate) struct ReadRange {
    /// Any list or set of ints or of tiles, most often a `Range` or `RangeInclusive`.
    pub(crate) values: Expr,
    /// It uses a field of a record that is being read, so it may differ from one item of a list to the next.
    pub(crate) uses_fields: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ListForm {
    pub(crate) count: ListCount,
    pub(crate) item: ReadForm,
    /// The text between the items, trimmed.
    pub(crate) apart: Option<String>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ListCount {
    Stated(Expr),
    Many,
    Line,
}

#[derive(Clone, Debug)]
pub(crate) enum GridForm {
    /// `grid [L by] H by W`
    Sized(GridSize, Notation),
    /// The size comes from the text; `limits` are the ranges of rows and of columns. Only characters can be ragged.
    Measured {
        limits: Option<Box<[Expr; 2]>>,
        ragged: bool,
        notation: Notation,
    },
    Filled(GridSize, Expr),
}

impl GridForm {
    /// `None` for a grid that takes no text.
    pub(crate) fn notation(&self) -> Option<Notation> {
        match self {
            GridForm::Sized(_, notation) | GridForm::Measured { notation, .. } => Some(*notation),
            GridForm::Filled(..) => None,
        }
    }
}

/// How the cells of a grid are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Characters,
    Numbers,
    Digits,
}

impl Notation {
    pub(crate) fn kind(self) -> TileKind {
        if self == Notation::Characters { TileKind::Char } else { TileKind::Number }
    }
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
