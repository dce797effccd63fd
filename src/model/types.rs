//! Static types.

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
    /// An index into `Model::records`.
    Record(u32),
    /// Also the type of an `else` or `if` whose sides differ, which can only be printed.
    Text,
    /// The result of `min cost per cell`.
    Costs,
    /// A further grid.
    Grid,
}

impl Type {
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
            | Type::Record(_)
            | Type::Text
            | Type::Costs
            | Type::Grid => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct EnumType {
    pub(crate) name: String,
    pub(crate) variants: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct RecordType {
    pub(crate) fields: Vec<(String, Type)>,
}
