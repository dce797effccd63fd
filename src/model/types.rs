//! Static types.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Int,
    Bool,
    Dir,
    Cell,
    Tile,
    /// An index into `Model::enums`.
    Enum(u32),
    List(Box<Type>),
    Set(Box<Type>),
    /// A record or a tuple: an index into `Model::records`, and the type of each field.
    Record(u32, Arc<[Type]>),
    /// Also the type of an `else` or `if` whose sides differ, which can only be printed.
    Text,
    /// The result of `min cost per cell`.
    Costs,
    /// A table of tiles.
    Grid,
    /// A table of anything else.
    Table(Box<Type>),
}

impl Type {
    /// How many cells a value can put on the board: 0, 1, or 2 for more. A table's values are not pieces.
    pub(crate) fn cells_drawn(&self) -> usize {
        match self {
            Type::Cell => 1,
            Type::List(item) | Type::Set(item) => 2 * item.cells_drawn().min(1),
            Type::Record(_, fields) => fields.iter().map(Type::cells_drawn).sum::<usize>().min(2),
            _ => 0,
        }
    }

    /// Whether its values hold no other value.
    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self, Type::Int | Type::Bool | Type::Dir | Type::Cell | Type::Tile | Type::Enum(_))
    }

    /// The type of a list's or a set's items.
    pub(crate) fn item(&self) -> Option<&Type> {
        match self {
            Type::List(item) | Type::Set(item) => Some(item),
            Type::Int
            | Type::Bool
            | Type::Dir
            | Type::Cell
            | Type::Tile
            | Type::Enum(_)
            | Type::Record(..)
            | Type::Text
            | Type::Costs
            | Type::Grid
            | Type::Table(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct EnumType {
    pub(crate) name: String,
    pub(crate) variants: Vec<String>,
}

/// The names of a record's fields. A tuple is a record whose names are all empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldNames(pub(crate) Vec<String>);

impl FieldNames {
    pub(crate) fn is_tuple(&self) -> bool {
        self.0.first().is_some_and(String::is_empty)
    }
}
