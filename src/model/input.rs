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
    Ignore(Ignored),
    Expect(Expect),
    /// `cases T { … }` with the count, `cases { … }` without.
    Cases(Option<Expr>, Vec<InputStep>),
    StopIf(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Ignored {
    /// The lines that start with this text.
    Comments(String),
    /// The lines that are neither rows nor numbers.
    Prose,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReadItem {
    pub(crate) kind: ReadKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReadRange {
    /// Any list or set of ints or of tiles, most often a `Range` or `RangeInclusive`.
    pub(crate) values: Expr,
    /// It uses a field of a record that is being read, so it may differ from one item of a list to the next.
    pub(crate) uses_fields: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListForm {
    pub(crate) count: ListCount,
    pub(crate) item: ReadForm,
    /// The text between the items, trimmed.
    pub(crate) apart: Option<String>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ListCount {
    Stated(Expr),
    Many,
    Line,
}

#[derive(Clone, Debug, PartialEq)]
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
    /// 3 if it has layers, else 2.
    pub(crate) fn dimensions(&self) -> usize {
        match self {
            GridForm::Sized(size, _) | GridForm::Filled(size, _) => 2 + usize::from(size.layers.is_some()),
            GridForm::Measured { .. } => 2,
        }
    }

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

#[derive(Clone, Debug, PartialEq)]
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

/// One of the least things that an input is made of.
#[derive(Clone, Copy)]
pub(crate) enum Token<'m> {
    Number,
    /// That of a `read`, a choice or an `apart`.
    Text(&'m str),
    /// Alone or in a word.
    Tile(Option<&'m ReadRange>),
    Row(Notation),
}

/// Every token that `steps` read, with the place in the spec that reads it.
pub(crate) fn tokens(steps: &[InputStep]) -> Vec<(Token<'_>, Span)> {
    let of_steps = steps.iter().flat_map(|step| match &step.kind {
        InputKind::Read(items) => items.iter().flat_map(ReadItem::tokens).collect(),
        InputKind::Grid(_, form) => form.tokens(step.span),
        InputKind::Cases(_, steps) => tokens(steps),
        InputKind::Ignore(_) | InputKind::Expect(_) | InputKind::StopIf(_) => Vec::new(),
    });
    of_steps.collect()
}

impl ReadItem {
    fn tokens(&self) -> Vec<(Token<'_>, Span)> {
        match &self.kind {
            ReadKind::Text(text) => vec![(Token::Text(text), self.span)],
            ReadKind::Value(_, form) => form.tokens(self.span),
        }
    }
}

impl ReadForm {
    fn tokens(&self, span: Span) -> Vec<(Token<'_>, Span)> {
        match self {
            ReadForm::Int(_) | ReadForm::Cell(_) => vec![(Token::Number, span)],
            ReadForm::Tile(range) | ReadForm::Word(range) => vec![(Token::Tile(range.as_ref()), span)],
            ReadForm::Choice(texts) => texts.iter().map(|text| (Token::Text(text.trim()), span)).collect(),
            ReadForm::Grid(form, span) => form.tokens(*span),
            ReadForm::Record(_, fields) => fields.iter().flat_map(ReadItem::tokens).collect(),
            ReadForm::List(list) => {
                let apart = list.apart.as_deref().map(|text| (Token::Text(text), span));
                list.item.tokens(span).into_iter().chain(apart).collect()
            }
        }
    }
}

impl GridForm {
    fn tokens(&self, span: Span) -> Vec<(Token<'_>, Span)> {
        self.notation().map(|notation| (Token::Row(notation), span)).into_iter().collect()
    }
}

/// Every step in the order written, those inside `cases` included.
pub(crate) fn all_steps(steps: &[InputStep]) -> Vec<&InputStep> {
    let mut all = Vec::new();
    for step in steps {
        all.push(step);
        if let InputKind::Cases(_, inner) = &step.kind {
            all.extend(all_steps(inner));
        }
    }
    all
}
