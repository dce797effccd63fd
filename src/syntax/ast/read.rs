//! What `read` and `grid` say of the input.

use super::{Expr, Name, Text};
use crate::diagnostic::Span;

/// One item of a `read`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub(crate) kind: ReadKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReadKind {
    /// `"height"`
    Text(Text),
    Value(Name, Form),
}

/// How a value, or each item of a list, stands in the input.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// With what follows `in`, like `Tile` and `Word`.
    Int(Option<Expr>),
    /// With the N of `from N`, which the checker holds to 0 or 1.
    Cell(Option<(i64, Span)>),
    Tile(Option<Expr>),
    Word(Option<Expr>),
    /// `"n" | "ne"`
    Choice(Vec<Text>),
    Grid(Box<Grid>),
    /// `(…)`. It is only ever the item of a list.
    Record(Vec<Read>),
    List(Box<List>),
}

/// `COUNT of ITEM [apart TEXT]`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct List {
    /// `many` and `line` are names here.
    pub(crate) count: Expr,
    pub(crate) item: Form,
    pub(crate) apart: Option<Text>,
    pub(crate) span: Span,
}

/// `grid [A by B [by C]] [of numbers | of digits] [ragged] [filled T]`, in whatever combination.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    /// None, two or three, as written. Each may be a range.
    pub(crate) sizes: Vec<Expr>,
    /// `of numbers` or `of digits`.
    pub(crate) numbers: Option<Span>,
    pub(crate) is_of_digits: bool,
    pub(crate) ragged: Option<Span>,
    pub(crate) filled: Option<Expr>,
    pub(crate) span: Span,
}
