//! Types while they are being inferred, and expressions that carry them.

use super::names::EntryId;
use crate::diagnostic::Span;
use crate::model::{Expr, ExprKind, Model, Type};
use crate::value::Value;

/// How many lists, sets, tables, tuples and records may stand inside one another.
pub(super) const MAX_TYPE_DEPTH: usize = 32;
/// How many parts the type of a tuple or a record that is written in a spec may have in all.
pub(super) const MAX_TYPE_SIZE: usize = 1000;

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
    /// A record or a tuple: an index into `Model::records`, and the fields.
    Record(u32, Vec<Ty>),
    Text,
    Costs,
    Table(Box<Ty>),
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
            Type::Record(id, fields) => Ty::Record(*id, fields.iter().map(Ty::of).collect()),
            Type::Text => Ty::Text,
            Type::Costs => Ty::Costs,
            Type::Grid => Ty::Tile.table(),
            Type::Table(item) => Ty::of(item).table(),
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

    pub(super) fn table(self) -> Ty {
        Ty::Table(Box::new(self))
    }

    /// The type of a table's values.
    pub(super) fn entry(&self) -> Option<&Ty> {
        if let Ty::Table(entry) = self { Some(entry) } else { None }
    }

    /// The types directly inside it.
    pub(super) fn parts(&self) -> &[Ty] {
        match self {
            Ty::List(part) | Ty::Set(part) | Ty::Table(part) => std::slice::from_ref(part),
            Ty::Record(_, fields) => fields,
            _ => &[],
        }
    }

    /// Whether it is, or has inside it, a type that passes `test`.
    pub(super) fn has(&self, test: &impl Fn(&Ty) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.has(test))
    }

    pub(super) fn has_unknown(&self) -> bool {
        self.has(&|part| *part == Ty::Unknown)
    }

    pub(super) fn has_hole(&self) -> bool {
        self.has(&|part| matches!(part, Ty::Hole(_)))
    }

    pub(super) fn depth(&self) -> usize {
        self.parts().iter().map(|part| part.depth() + 1).max().unwrap_or(0)
    }

    pub(super) fn size(&self) -> usize {
        1 + self.parts().iter().map(Ty::size).sum::<usize>()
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
            Ty::Record(id, fields) => Type::Record(*id, fields.iter().map(Ty::lower).collect()),
            Ty::Text => Type::Text,
            Ty::Costs => Type::Costs,
            Ty::Table(entry) if **entry == Ty::Tile => Type::Grid,
            Ty::Table(entry) => Type::Table(Box::new(entry.lower())),
        }
    }

    /// Such as `list of cells`.
    pub(super) fn noun(&self, model: &Model, plural: bool) -> String {
        let s = if plural { "s" } else { "" };
        match self {
            Ty::Int => format!("int{s}"),
            Ty::Bool => format!("bool{s}"),
            Ty::Dir => format!("direction{s}"),
            Ty::Cell => format!("cell{s}"),
            Ty::Tile => format!("tile{s}"),
            Ty::Enum(0) => (if plural { "axes" } else { "axis" }).to_owned(),
            Ty::Enum(id) => format!("{:.64} value{s}", model.enums[*id as usize].name),
            Ty::List(item) => format!("list{s} of {}", item.noun(model, true)),
            Ty::Set(item) => format!("set{s} of {}", item.noun(model, true)),
            Ty::Record(id, fields) => {
                let names = &model.records[*id as usize];
                let field = |(name, ty): (&String, &Ty)| match names.is_tuple() {
                    true => ty.noun(model, false),
                    false => format!("{name:.64} = {}", ty.noun(model, false)),
                };
                let shown: Vec<String> = names.0.iter().zip(fields).take(6).map(field).collect();
                let (word, rest) =
                    (if names.is_tuple() { "tuple" } else { "record" }, if fields.len() > 6 { ", …" } else { "" });
                format!("{word}{s} ({}{rest})", shown.join(", "))
            }
            Ty::Text => format!("text{s}"),
            Ty::Costs => format!("table{s} of costs"),
            Ty::Table(entry) => format!("table{s} of {}", entry.noun(model, true)),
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

    pub(super) fn int(int: i64, span: Span) -> Typed {
        Typed::new(ExprKind::Const(Value::Int(int)), Ty::Int, span)
    }

    pub(super) fn lower(self) -> Expr {
        Expr { kind: self.kind, ty: self.ty.lower(), span: self.span }
    }

    pub(super) fn boxed(self) -> Box<Expr> {
        Box::new(self.lower())
    }
}
