//! The built-in names: how each is written, what it means, and the values of those that are constants.

use std::sync::LazyLock;

use super::types::Ty;
use crate::model::{Binary, ExprKind, Measure, Row, Signature, Unary};
use crate::value::{Point, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    /// A function's forms of call, or a value's type.
    pub(crate) signature: &'static str,
    pub(crate) doc: &'static str,
    /// What a function with a plain signature applies.
    pub(super) operation: Option<Operation>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Unary(Unary),
    Binary(Binary),
}

impl Operation {
    pub(super) fn row(self) -> Row {
        match self {
            Operation::Unary(op) => op.row(),
            Operation::Binary(op) => op.row(),
        }
    }
}

impl Builtin {
    pub(crate) fn is_function(&self) -> bool {
        self.signature.ends_with(')')
    }
}

const fn builtin(name: &'static str, signature: &'static str, doc: &'static str) -> Builtin {
    Builtin { name, signature, doc, operation: None }
}

/// Of two names that are equally near a misspelt one, the order decides which is suggested. The functions of the board
/// come last, since not every spec has a board.
pub(crate) static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let (unary, binary) = (Unary::ALL.iter().copied(), Binary::ALL.iter().copied());
    let (mut of_values, mut of_board) = (Vec::new(), Vec::new());
    for operation in unary.map(Operation::Unary).chain(binary.map(Operation::Binary)) {
        if let Row { name, signature: Signature::Plain(function), effects } = operation.row() {
            let group = if effects.reads_shape { &mut of_board } else { &mut of_values };
            group.push(Builtin { name, signature: function.call, doc: function.doc, operation: Some(operation) });
        }
    }
    [VALUES, &of_values, SPECIAL_FUNCTIONS, &of_board].concat()
});

const VALUES: &[Builtin] = &[
    builtin("up", "direction", "One row up."),
    builtin("down", "direction", "One row down."),
    builtin("left", "direction", "One column to the left."),
    builtin("right", "direction", "One column to the right."),
    builtin("above", "direction", "To the layer before."),
    builtin("below", "direction", "To the layer after."),
    builtin("still", "direction", "No step at all."),
    builtin("orthogonal", "list of directions", "Up, left, right and down."),
    builtin("diagonal", "list of directions", "The four diagonal steps."),
    builtin("compass", "list of directions", "The steps to all eight neighbours."),
    builtin("knight", "list of directions", "The eight jumps of a chess knight."),
    builtin("horizontal", "axis", "The axis of `left` and `right`."),
    builtin("vertical", "axis", "The axis of `up` and `down`."),
    builtin("infinity", "int", "Above every other int."),
    builtin("rows", "int", "The board's height."),
    builtin("cols", "int", "The board's width."),
    builtin("layers", "int", "The board's number of layers."),
    builtin("top_left", "cell", "A corner of the board."),
    builtin("top_right", "cell", "A corner of the board."),
    builtin("bottom_left", "cell", "A corner of the board."),
    builtin("bottom_right", "cell", "A corner of the board."),
    builtin("border", "set of cells", "The cells on the board's edge."),
    builtin("grid", "table of tiles", "The board as it is now: `grid[c]` is the tile on a cell."),
    builtin("spent", "int", "The cost so far, in a script or in a deadline such as `require spent < E`."),
    builtin("changed", "bool", "In a move: whether the board or a state variable differs from when it began."),
    builtin("case", "int", "The number of the case, from 1."),
];

/// The functions that have several forms of call or serve several types, each with a rule in `calls.rs`.
const SPECIAL_FUNCTIONS: &[Builtin] = &[
    builtin("min", "min(a, b) or min(XS)", "The least value; `infinity` of no ints."),
    builtin("max", "max(a, b) or max(XS)", "The greatest value; `-infinity` of no ints."),
    builtin("sum", "sum(XS)", "The sum of some ints."),
    builtin("any", "any(C for x in XS)", "Whether the condition holds for some item."),
    builtin("all", "all(C for x in XS)", "Whether the condition holds for every item."),
    builtin("count", "count(XS) or count(S)", "The number of items, or of cells that hold a symbol."),
    builtin("sort", "sort(XS)", "The items as a list in ascending order."),
    builtin("join", "join(XS) or join(XS, text)", "The text of the items, with nothing or a text between."),
    builtin("cell", "cell(row, col) or cell(layer, row, col)", "A cell, counted from 0 at the top left."),
    builtin("dir", "dir(rows, cols) or dir(layers, rows, cols)", "The direction that steps so far down and right."),
    builtin("find", "find(S)", "The one cell that holds a symbol."),
    builtin(
        "cells",
        "cells(S) or cells(table) or cells()",
        "The set of cells that hold a symbol, of a table's, or of all.",
    ),
    builtin("tiles", "tiles(S)", "The set of a symbol's tiles that are on the board."),
    builtin("reverse", "reverse(XS)", "The items as a list, backwards."),
    builtin("set", "set(XS)", "The items as a set."),
    builtin("index", "index(XS, x)", "The first place of an item, or `infinity`."),
    builtin("subsets", "subsets(XS, k)", "The list of all sets of `k` of the items."),
    builtin("orderings", "orderings(XS)", "The list of all orders of the items."),
    builtin("steps", "steps(XS)", "The differences between neighbouring ints or cells."),
    builtin("sign", "sign(x)", "-1, 0 or 1, of an int or of each part of a direction."),
    builtin("box", "box(a, b) or box(XS)", "The set of cells in the rectangle with two corners, or round some cells."),
    builtin("regions", "regions(S) or regions(S, LINKS)", "The list of the connected sets of cells."),
    builtin("region", "region(c, S) or region(c, S, LINKS)", "The connected set of cells that holds `c`."),
    builtin("table", "table(V) or table(E for c in XS)", "A table of the board's shape, or of a rectangle of cells."),
    builtin("mirror", "mirror(table)", "The table with left and right swapped."),
];

/// What may follow a dot, besides a record's fields.
pub(crate) static PROPERTIES: &[Builtin] = &[
    builtin("row", "int", "The row of a cell, or the rows that a direction steps down."),
    builtin("col", "int", "The column of a cell, or the columns that a direction steps right."),
    builtin("layer", "int", "The layer of a cell, or the layers that a direction steps."),
    builtin("value", "int", "The value of a tile, or of the tile on a cell."),
    builtin("dir", "direction", "The direction of a tile `^ v < >`, `U D L R` or `N S W E`, or of the tile on a cell."),
    builtin("left", "direction", "A direction or a table after a quarter turn to the left."),
    builtin("right", "direction", "A direction or a table after a quarter turn to the right."),
    builtin("back", "direction", "The opposite direction, or a table after a half turn."),
    builtin("axis", "axis", "Whether a direction is `horizontal` or `vertical`."),
    builtin("letter", "tile", "The tile `U`, `D`, `L` or `R` of a direction."),
    builtin("rows", "int", "A table's height."),
    builtin("cols", "int", "A table's width."),
];

pub(super) fn find(table: &'static [Builtin], name: &str) -> Option<&'static Builtin> {
    table.iter().find(|builtin| builtin.name == name)
}

/// A built-in value that depends on the board's size at most.
pub(super) fn value(name: &str) -> Option<(ExprKind, Ty)> {
    let dir = |point| (ExprKind::Const(Value::Dir(point)), Ty::Dir);
    let measure = |measure, ty| (ExprKind::Measure(measure), ty);
    Some(match name {
        "up" => dir(Point::UP),
        "down" => dir(Point::DOWN),
        "left" => dir(Point::LEFT),
        "right" => dir(Point::RIGHT),
        "above" => dir(Point::ABOVE),
        "below" => dir(Point::BELOW),
        "still" => dir(Point::STILL),
        "orthogonal" => steps(&[1]),
        "diagonal" => steps(&[2]),
        "compass" => steps(&[1, 2]),
        "knight" => steps(&[5]),
        "horizontal" => (ExprKind::Const(Value::HORIZONTAL), Ty::AXIS),
        "vertical" => (ExprKind::Const(Value::VERTICAL), Ty::AXIS),
        "infinity" => (ExprKind::Const(Value::Infinity), Ty::Int),
        "rows" => measure(Measure::Rows, Ty::Int),
        "cols" => measure(Measure::Cols, Ty::Int),
        "layers" => measure(Measure::Layers, Ty::Int),
        "top_left" => measure(Measure::TopLeft, Ty::Cell),
        "top_right" => measure(Measure::TopRight, Ty::Cell),
        "bottom_left" => measure(Measure::BottomLeft, Ty::Cell),
        "bottom_right" => measure(Measure::BottomRight, Ty::Cell),
        "border" => measure(Measure::Border, Ty::Cell.set()),
        _ => return None,
    })
}

/// The directions with one of these squared lengths, in reading order.
fn steps(squares: &[i64]) -> (ExprKind, Ty) {
    let near = (-2..=2).flat_map(|row| (-2..=2).map(move |col| Point::flat(row, col)));
    let steps = near.filter(|step| squares.contains(&(step.row * step.row + step.col * step.col)));
    (ExprKind::Const(Value::list(steps.map(Value::Dir))), Ty::Dir.list())
}
