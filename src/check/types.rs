//! Types while they are being inferred, and expressions that carry them.

use super::names::EntryId;
use crate::diagnostic::Span;
use crate::model::{EnumType, Expr, ExprKind, Type};

/// How many lists and sets may stand inside one another.
pub(super) const MAX_TYPE_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ty {
    Int,
    Bool,
    Dir,
    Cell,
    Tile,
    Enum(u32),
    List(Box<Ty>),
    Set(Box<Ty>),
    Record(u32),
    Text,
    Costs,
    Grid,
    /// The items of a `{}` or `[]`, until a use tells what they are.
    Hole(usize),
    /// Fits everything, so that one mistake gives one error.
    Unknown,
}

impl Ty {
    pub(super) const AXIS: Ty = Ty::Enum(0);

    pub(super) fn of(ty: &Type) -> Ty {
        match ty {
            Type::Int => Ty::Int,
            Type::Bool => Ty::Bool,
            Type::Dir => Ty::Dir,
            Type::Cell => Ty::Cell,
            Type::Tile => Ty::Tile,
            Type::Enum(id) => Ty::Enum(*id),
            Type::List(item) => Ty::of(item).list(),
            Type::Set(item) => Ty::of(item).set(),
            Type::Record(id) => Ty::Record(*id),
            Type::Text => Ty::Text,
            Type::Costs => Ty::Costs,
            Type::Grid => Ty::Grid,
        }
    }

    pub(super) fn list(self) -> Ty {
        Ty::List(Box::new(self))
    }

    pub(super) fn set(self) -> Ty {
        Ty::Set(Box::new(self))
    }

    pub(super) fn item(&self) -> Option<&Ty> {
        match self {
            Ty::List(item) | Ty::Set(item) => Some(item),
            _ => None,
        }
    }

    /// What is left inside all the lists and sets.
    pub(super) fn core(&self) -> &Ty {
        self.item().map_or(self, Ty::core)
    }

    pub(super) fn depth(&self) -> usize {
        self.item().map_or(0, |item| item.depth() + 1)
    }

    pub(super) fn is_printable(&self) -> bool {
        !matches!(self.core(), Ty::Costs | Ty::Grid)
    }

    pub(super) fn is_comparable(&self) -> bool {
        self.is_printable() && *self.core() != Ty::Text
    }

    /// A pass whose model is kept has no hole and nothing unknown.
    pub(super) fn lower(&self) -> Type {
        match self {
            Ty::Int | Ty::Hole(_) | Ty::Unknown => Type::Int,
            Ty::Bool => Type::Bool,
            Ty::Dir => Type::Dir,
            Ty::Cell => Type::Cell,
            Ty::Tile => Type::Tile,
            Ty::Enum(id) => Type::Enum(*id),
            Ty::List(item) => Type::List(Box::new(item.lower())),
            Ty::Set(item) => Type::Set(Box::new(item.lower())),
            Ty::Record(id) => Type::Record(*id),
            Ty::Text => Type::Text,
            Ty::Costs => Type::Costs,
            Ty::Grid => Type::Grid,
        }
    }

    /// Such as `list of cells`.
    pub(super) fn noun(&self, enums: &[EnumType], plural: bool) -> String {
        let s = if plural { "s" } else { "" };
        match self {
            Ty::Int => format!("int{s}"),
            Ty::Bool => format!("bool{s}"),
            Ty::Dir => format!("direction{s}"),
            Ty::Cell => format!("cell{s}"),
            Ty::Tile => format!("tile{s}"),
            Ty::Enum(0) => (if plural { "axes" } else { "axis" }).to_owned(),
            Ty::Enum(id) => format!("{:.64} value{s}", enums[*id as usize].name),
            Ty::List(item) => format!("list{s} of {}", item.noun(enums, true)),
            Ty::Set(item) => format!("set{s} of {}", item.noun(enums, true)),
            Ty::Record(_) => format!("record{s}"),
            Ty::Text => format!("text{s}"),
            Ty::Costs => format!("table{s} of costs"),
            Ty::Grid => format!("grid{s}"),
            Ty::Hole(_) | Ty::Unknown => format!("value{s}"),
        }
    }
}

/// A checked expression.
#[derive(Clone, Debug)]
pub(super) struct Typed {
    pub(super) kind: ExprKind,
    pub(super) ty: Ty,
    pub(super) span: Span,
    /// The name whose declaration gave it its type.
    pub(super) origin: Option<EntryId>,
}

impl Typed {
    pub(super) fn new(kind: ExprKind, ty: Ty, span: Span) -> Typed {
        Typed { kind, ty, span, origin: None }
    }

    /// Stands for an expression that could not be checked. It never reaches a model that is kept.
    pub(super) fn unknown(span: Span) -> Typed {
        Typed::new(ExprKind::List(Vec::new()), Ty::Unknown, span)
    }

    pub(super) fn lower(self) -> Expr {
        Expr { kind: self.kind, ty: self.ty.lower(), span: self.span }
    }

    pub(super) fn boxed(self) -> Box<Expr> {
        Box::new(self.lower())
    }
}
