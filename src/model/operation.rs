//! The operations on values, each with its row: how it is written, its types and its effects.
//!
//! A built-in function of fixed types is a row here, its meaning in `eval/operators.rs`, and its lowering in the generic
//! engine. The checker and the editor learn of it from the row.

use super::Type;

/// What is known of an operation without running it.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// As it is written: `+`, `abs`, `.row`.
    pub(crate) name: &'static str,
    pub(crate) signature: Signature,
    pub(crate) effects: Effects,
}

#[derive(Clone, Debug)]
pub(crate) enum Signature {
    /// The checker has a rule for it, because it has syntax of its own or serves several types.
    Special,
    /// A built-in function with one form of call and fixed types.
    Plain(Function),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// A call, as the editor and messages show it: `ray(c, d)`.
    pub(crate) call: &'static str,
    /// One for each operand.
    pub(crate) parameters: &'static [Type],
    pub(crate) result: Type,
    pub(crate) doc: &'static str,
}

/// What an operation depends on beside its operands, and what it may do beside giving a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Effects {
    /// It looks at tiles.
    pub(crate) reads_board: bool,
    /// It depends on the board's size. So does everything that looks at tiles.
    pub(crate) reads_shape: bool,
    /// It can raise a run-time error other than a limit.
    pub(crate) may_fail: bool,
}

const PURE: Effects = Effects { reads_board: false, reads_shape: false, may_fail: false };
const SHAPE: Effects = Effects { reads_shape: true, ..PURE };
const BOARD: Effects = Effects { reads_board: true, ..SHAPE };
const FAILS: Effects = PURE.or_fails();

impl Effects {
    const fn or_fails(self) -> Effects {
        Effects { may_fail: true, ..self }
    }
}

fn special(name: &'static str, effects: Effects) -> Row {
    Row { name, signature: Signature::Special, effects }
}

fn plain(call: &'static str, parameters: &'static [Type], result: Type, effects: Effects, doc: &'static str) -> Row {
    let (name, _) = call.split_once('(').expect("a call has parentheses");
    Row { name, signature: Signature::Plain(Function { call, parameters, result, doc }), effects }
}

fn cell_set() -> Type {
    Type::Set(Box::new(Type::Cell))
}

/// Declares an enum of operations, so that no variant can lack a row or be missing from `ALL`.
macro_rules! operations {
    ($name:ident { $($(#[$doc:meta])* $variant:ident => $row:expr,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            #[allow(dead_code, reason = "no operation of three operands has a plain signature yet")]
            pub(crate) const ALL: &[$name] = &[$($name::$variant),*];

            pub(crate) fn row(self) -> Row {
                match self {
                    $($name::$variant => $row,)*
                }
            }
        }
    };
}

operations!(Unary {
    Not => special("not", PURE),
    /// Of an int.
    Negate => special("-", FAILS),
    Abs => plain("abs(n)", &[Type::Int], Type::Int, FAILS, "An int without its sign."),
    /// Of a cell or a direction, like `Row` and `Col`.
    Layer => special(".layer", PURE),
    Row => special(".row", PURE),
    Col => special(".col", PURE),
    Left => special(".left", FAILS),
    Right => special(".right", FAILS),
    /// `d.back` and `-d`.
    Back => special(".back", FAILS),
    Axis => special(".axis", FAILS),
    /// `grid[c]`. `c.value` and `c.dir` go through it.
    TileAt => special("grid[]", BOARD.or_fails()),
    /// Of a tile.
    Value => special(".value", PURE),
    /// Of a tile.
    Dir => special(".dir", FAILS),
    /// The tile that an int stands for. The checker puts it in; a spec has no way to write it.
    NumberTile => special("tile", FAILS),
    /// The number of a number tile, which `+=` changes.
    Number => special("number", FAILS),
    Letter => special(".letter", FAILS),
    /// Of an int.
    Sign => special("sign", PURE),
    /// The list of a text's characters, to compare with another.
    Characters => special("characters", PURE),
    CellsInRow => plain("row(r)", &[Type::Int], cell_set(), SHAPE, "The set of the board's cells in a row."),
    CellsInCol => plain("col(k)", &[Type::Int], cell_set(), SHAPE, "The set of the board's cells in a column."),
    Picture => plain("picture(text)", &[Type::Text], Type::Grid, PURE, "A table of characters, from the lines of a text."),
    /// `table(V)`
    Fill => special("table", SHAPE),
    /// Of a table, down to `NumberTable`.
    TableRows => special(".rows", PURE),
    TableCols => special(".cols", PURE),
    TableCells => special("cells", PURE),
    TurnRight => special(".right", PURE),
    TurnLeft => special(".left", PURE),
    TurnBack => special(".back", PURE),
    Mirror => special("mirror", PURE),
    /// The table of tiles that a table of ints stands for.
    NumberTable => special("tiles", FAILS),
    Inside => plain("inside(c)", &[Type::Cell], Type::Bool, SHAPE, "Whether a cell is on the board."),
    Open => plain("open(c)", &[Type::Cell], Type::Bool, BOARD, "Whether a cell is on the board and does not block."),
    /// It fails on a board of no cells.
    Wrap => plain(
        "wrap(c)",
        &[Type::Cell],
        Type::Cell,
        SHAPE.or_fails(),
        "The cell brought onto the board, as if opposite edges were joined.",
    ),
    /// Of a list or a set, like all that follow.
    Count => special("count", PURE),
    Sort => special("sort", PURE),
    Sum => special("sum", FAILS),
    Min => special("min", FAILS),
    Max => special("max", FAILS),
    Join => special("join", PURE),
    Reverse => special("reverse", PURE),
    Orderings => special("orderings", PURE),
    Steps => special("steps", FAILS),
    /// `box(XS)`
    BoxRound => special("box", PURE),
});

operations!(Binary {
    /// Of ints, down to `Remainder`.
    Add => special("+", FAILS),
    Subtract => special("-", FAILS),
    Multiply => special("*", FAILS),
    Divide => special("/", FAILS),
    Remainder => special("%", FAILS),
    /// A cell or a direction, plus a direction.
    Shift => special("+", FAILS),
    /// A cell or a direction minus a direction, or a cell minus a cell; the type tells the result.
    Unshift => special("-", FAILS),
    /// A direction times an int, in that order.
    Scale => special("*", FAILS),
    Equal => special("==", PURE),
    NotEqual => special("!=", PURE),
    Less => special("<", PURE),
    LessOrEqual => special("<=", PURE),
    Greater => special(">", PURE),
    GreaterOrEqual => special(">=", PURE),
    Min => special("min", PURE),
    Max => special("max", PURE),
    /// Of ints or of tiles, like `RangeInclusive`.
    Range => special("..", FAILS),
    RangeInclusive => special("..=", FAILS),
    /// An item in a list or a set. `not in` is `Not` of this.
    In => special("in", PURE),
    /// A list or a set, and a place.
    Index => special("[]", FAILS),
    /// A table, also of costs, and a cell.
    Lookup => special("[]", FAILS),
    /// A cell and a table.
    OnTable => special("in", PURE),
    /// A list or a set of cells, and the list of a value for each.
    Tabulate => special("table", FAILS),
    /// A list and a count.
    Repeat => special("*", FAILS),
    /// A list or a set, and an item.
    IndexOf => special("index", PURE),
    /// A list or a set, and a size.
    Subsets => special("subsets", PURE),
    /// A list or a set, and the text between its items.
    JoinWith => special("join", PURE),
    /// Two corners.
    Box => special("box", PURE),
    /// A list or a set of cells, and one of directions or of pairs of cells.
    Regions => special("regions", PURE),
    Pow => plain("pow(a, b)", &[Type::Int, Type::Int], Type::Int, FAILS, "`a` to the power `b`, which is at least 0."),
    Bit => plain("bit(n, k)", &[Type::Int, Type::Int], Type::Bool, FAILS, "Whether bit `k` of `n` is set."),
    Distance => plain(
        "distance(a, b)",
        &[Type::Cell, Type::Cell],
        Type::Int,
        FAILS,
        "The number of orthogonal steps between two cells, walls aside.",
    ),
    /// A list and a list.
    Concat => special("+", PURE),
    /// A set and an item, like `Remove`.
    Insert => special("+", PURE),
    Remove => special("-", PURE),
    /// A set and a set, like the next two.
    Union => special("+", PURE),
    Difference => special("-", PURE),
    Intersection => special("&", PURE),
    Ray => plain(
        "ray(c, d)",
        &[Type::Cell, Type::Dir],
        Type::List(Box::new(Type::Cell)),
        BOARD.or_fails(),
        "The list of `c + d`, `c + d * 2` and so on, while they are open.",
    ),
});

operations!(Ternary {
    /// A list or a set, the first place, and the place after the last.
    Slice => special("[..]", PURE),
    /// A cell, and the operands of `Regions`.
    Region => special("region", PURE),
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_fits_its_operation() {
        let rows = Unary::ALL.iter().map(|op| (op.row(), 1)).chain(Binary::ALL.iter().map(|op| (op.row(), 2)));
        let rows = rows.chain(Ternary::ALL.iter().map(|op| (op.row(), 3)));
        for (Row { name, signature, effects }, operands) in rows {
            assert!(effects.reads_shape || !effects.reads_board, "{name}");
            if let Signature::Plain(function) = signature {
                assert_eq!([function.parameters.len(), function.call.split(',').count()], [operands; 2], "{name}");
            }
        }
    }
}
