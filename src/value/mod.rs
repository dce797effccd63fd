//! The values of the language, and the board.

mod board;
mod point;
mod set;
mod shape;
mod store;
mod table;
mod tile;

use std::sync::Arc;

pub(crate) use board::{Board, pack_flags};
pub(crate) use point::Point;
pub(crate) use set::{Ones, Set};
pub(crate) use shape::{MARGIN, Shape};
pub(crate) use store::{Code, Store, with_store};
pub(crate) use table::CostTable;
pub(crate) use tile::{Tile, TileKind, TileSet};

/// Only values of one type are ever compared, so the derived order is the language's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
// A one-byte tag saves no room, and makes every copy of a value unaligned.
#[repr(u64)]
pub(crate) enum Value {
    NegativeInfinity,
    Int(i64),
    Infinity,
    Bool(bool),
    Dir(Point),
    Cell(Point),
    Tile(Tile),
    /// An index into `Model::enums`, and a variant's place in that enum.
    Enum(u32, u32),
    List(Arc<Vec<Value>>),
    Set(Arc<Set>),
    /// An index into `Model::records`, and the fields. With `TABLE`, a table of anything but tiles.
    Record(u32, Arc<Vec<Value>>),
    Text(Arc<str>),
    /// The result of `min cost per cell`.
    Costs(Arc<CostTable>),
    /// A table of tiles.
    Grid(Arc<Board>),
}

impl Value {
    /// The built-in enum is the first of `Model::enums`.
    pub(crate) const HORIZONTAL: Value = Value::Enum(0, 0);
    pub(crate) const VERTICAL: Value = Value::Enum(0, 1);

    /// In place of a record's index, it marks a table. The fields are the numbers of layers, rows and columns, and the
    /// list of the values in reading order. So tables order as the language says, and are stored like other records.
    pub(crate) const TABLE: u32 = u32::MAX;
    /// The field of a table that lists its values.
    pub(crate) const TABLE_VALUES: usize = 3;

    pub(crate) fn table(shape: Shape, values: Vec<Value>) -> Value {
        let sizes = [shape.layers, shape.rows, shape.cols].map(|size| Value::Int(size as i64));
        Value::Record(Value::TABLE, Arc::new(sizes.into_iter().chain([Value::List(Arc::new(values))]).collect()))
    }

    /// The size of any kind of table.
    pub(crate) fn table_shape(&self) -> Shape {
        match (self, self.listed()) {
            (Value::Grid(grid), _) => grid.shape(),
            (Value::Costs(costs), _) => costs.shape(),
            (_, Some(&[Value::Int(layers), Value::Int(rows), Value::Int(cols), _])) => {
                Shape::new(layers as usize, rows as usize, cols as usize)
            }
            (other, _) => unreachable!("checked to be a table: {other:?}"),
        }
    }

    /// The values of a table that is a record.
    pub(crate) fn table_values(&self) -> &[Value] {
        self.listed().and_then(|fields| fields[Value::TABLE_VALUES].listed()).expect("checked to be a table")
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(Arc::new(items.into_iter().collect()))
    }

    pub(crate) fn set(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Set(Arc::new(items.into_iter().collect()))
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(self, Value::Infinity | Value::NegativeInfinity)
    }

    /// Whether it is small and holds no other value, so that comparing or hashing it takes constant time.
    #[inline]
    pub(crate) fn is_scalar(&self) -> bool {
        use Value::*;
        match self {
            NegativeInfinity | Int(_) | Infinity | Bool(_) | Dir(_) | Cell(_) | Tile(_) | Enum(..) => true,
            List(_) | Set(_) | Record(..) | Text(_) | Costs(_) | Grid(_) => false,
        }
    }

    /// The coordinates of a cell or a direction.
    #[inline]
    pub(crate) fn point(&self) -> Point {
        match self {
            Value::Cell(point) | Value::Dir(point) => *point,
            other => unreachable!("checked to be a cell or a direction: {other:?}"),
        }
    }

    /// The number of items in a list or a set.
    pub(crate) fn count(&self) -> usize {
        match self {
            Value::List(items) => items.len(),
            Value::Set(set) => set.len(),
            other => unreachable!("checked to be a list or a set: {other:?}"),
        }
    }

    /// The list of its items without their repeats, in the order of first appearance.
    pub(crate) fn distinct(&self) -> Value {
        let mut seen = rustc_hash::FxHashSet::default();
        Value::list(self.items().filter(|item| seen.insert(item.clone())))
    }

    /// The values directly inside a list, a record, or a set that is not kept as bits.
    #[inline]
    pub(crate) fn listed(&self) -> Option<&[Value]> {
        use Value::*;
        match self {
            List(items) | Record(_, items) => Some(items),
            Set(set) => set.listed(),
            NegativeInfinity | Int(_) | Infinity | Bool(_) | Dir(_) | Cell(_) | Tile(_) | Enum(..) => None,
            Text(_) | Costs(_) | Grid(_) => None,
        }
    }

    /// The items of a list or a set, in order.
    pub(crate) fn items(&self) -> set::Items<'_> {
        match self {
            Value::List(items) => set::Items::Listed(items.iter()),
            Value::Set(set) => set.iter(),
            other => unreachable!("checked to be a list or a set: {other:?}"),
        }
    }
}
