//! Typed expressions. Each operator names one operation: the checker has resolved all overloading.

use std::ops::Range;
use std::sync::Arc;

use super::{Binary, GlobalId, LocalId, MoveId, Start, Stmt, Ternary, Type, Unary, VarId};
use crate::diagnostic::Span;
use crate::value::{TileSet, Value};

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Type,
    pub(crate) span: Span,
}

/// Equality ignores where an expression was written.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// Literals (negative ones too), built-in directions and their lists, variants, and symbols used as tiles.
    Const(Value),
    Global(GlobalId),
    Local(LocalId),
    Var(VarId),
    Spent,
    Changed,
    /// `grid`, as a table.
    Board,
    Measure(Measure),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Ternary(Ternary, Box<[Expr; 3]>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// The right side is evaluated only when the left is an infinity.
    Else(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The subject is a cell or a tile. `is not` is `Not` of this.
    Is(Box<Expr>, Pattern),
    Scan(Scan, Pattern),
    /// `cell(…)` or `dir(…)`, as the type says, from layer, row and column.
    Point(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// The parts, each printed as `print` would, with nothing between.
    Text(Vec<Expr>),
    /// A record or a tuple, as the type says.
    Record(Vec<Expr>),
    Field(Box<Expr>, usize),
    /// A generator: the item, once for each choice that the clauses allow.
    Fold(Fold, Vec<Clause>, Box<Expr>),
    /// An inlined `fn`: the arguments are bound in order, then the body is evaluated.
    Call(Vec<(LocalId, Expr)>, Box<Expr>),
    /// The block of a function. Every way through it ends in a `Return`, and it assigns only its own locals.
    Block(Vec<Stmt>),
    /// An inlined call of a function that calls itself, with the arguments.
    Recursive(Arc<Recursive>, Vec<Expr>),
    /// A call from inside a `Recursive`, by the number of that copy.
    Recurse(usize, Vec<Expr>),
    Query(Box<Query>),
    /// Only a whole statement, or the whole condition of an `if` or `while`, perhaps under `Not`.
    Seek(Box<Seek>),
    /// With the arguments. It stands only where a `Seek` can.
    Take(MoveId, Vec<Expr>),
    Trail(Box<Expr>),
}

/// One copy of a function that calls itself, directly or not. No query stands between it and a `Recurse` of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recursive {
    pub(crate) name: String,
    pub(crate) copy: usize,
    /// The same for all the copies of one function with the same types, which have the same values.
    pub(crate) instance: usize,
    /// It holds no `Recurse` of a copy round it.
    pub(crate) is_outermost: bool,
    pub(crate) parameters: Vec<LocalId>,
    /// The parameters, and every local of the body.
    pub(crate) locals: Range<LocalId>,
    pub(crate) body: Expr,
}

/// What follows from the board's size alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Layers,
    Rows,
    Cols,
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Border,
    /// `cells()`
    Cells,
}

/// The tiles that `is`, `count`, `find`, `cells` and `tiles` look for: the union of its parts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pattern {
    /// Symbols, literal tiles and ranges with literal ends.
    pub(crate) fixed: TileSet,
    /// Each is a tile, or a `Range` or `RangeInclusive` of tiles. All are evaluated, in order.
    pub(crate) computed: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scan {
    Count,
    Find,
    Cells,
    Tiles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    List,
    Set,
    Any,
    All,
    Sum,
    Min,
    Max,
    Count,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clause {
    For(LocalId, Expr),
    If(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub(crate) ask: Ask,
    pub(crate) until: Option<Expr>,
    /// `where C`
    pub(crate) ending: Option<Expr>,
    pub(crate) within: Option<Expr>,
    pub(crate) from: Vec<(VarId, Start)>,
    /// `from grid = T`
    pub(crate) board: Option<Expr>,
    /// Ascending; every move when there is no `using`.
    pub(crate) moves: Vec<MoveId>,
    pub(crate) modulus: Option<Expr>,
    pub(crate) distinct: Option<Expr>,
    pub(crate) estimate: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ask {
    AnyPath,
    MinCost,
    MaxCost,
    CountPaths,
    CountBestPaths,
    MinCostPerCell,
    MinPeak,
    MinPeakPerCell,
    Reachable(Expr),
    ReachableOnBestPaths(Expr),
}

impl Ask {
    /// The expression whose values are asked for.
    pub(crate) fn gathered(&self) -> Option<&Expr> {
        match self {
            Ask::Reachable(asked) | Ask::ReachableOnBestPaths(asked) => Some(asked),
            Ask::AnyPath
            | Ask::MinCost
            | Ask::MaxCost
            | Ask::CountPaths
            | Ask::CountBestPaths
            | Ask::MinCostPerCell
            | Ask::MinPeak
            | Ask::MinPeakPerCell => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seek {
    pub(crate) goal: Expr,
    /// Ascending; every move when there is no `using`.
    pub(crate) moves: Vec<MoveId>,
    pub(crate) within: Option<Expr>,
    pub(crate) ties: Vec<Expr>,
}
