//! The statements of moves and scripts.

use super::{Binary, Expr, LocalId, MoveId, ReadItem, VarId};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
}

/// Equality ignores where a statement was written.
impl PartialEq for Stmt {
    fn eq(&self, other: &Stmt) -> bool {
        self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StmtKind {
    /// In a move, the condition holds `Spent` exactly when this is a deadline.
    Require(Expr),
    Go(Expr),
    Cost(Expr),
    /// `let x = E` too. `x += E` is `x = x + E`.
    Assign(Place, Expr),
    /// `xs[i].at = E`: the whole, the way to the part from the outside in, and the part's value. An int selects an item
    /// of a list or a field of a record, and a cell selects a value of a table.
    AssignItem(Place, Vec<Expr>, Expr),
    /// `grid[c] = T`
    Write(Expr, Expr),
    /// `grid = T`
    ReplaceBoard(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    For(LocalId, Expr, Vec<Stmt>),
    /// Its block changes nothing outside it but by `Defer`.
    Each(LocalId, Expr, Vec<Stmt>),
    Defer(Box<Deferred>),
    /// With the locals from outside that the block assigns.
    Settle(Vec<LocalId>, Vec<Stmt>),
    Suppose(Vec<Stmt>),
    Break,
    Continue,
    /// An inlined procedure that has a `Return`. The statements of any other stand in the place of its call.
    Procedure(Vec<Stmt>),
    Return(Option<Expr>),
    WaitUntil(Expr),
    Print(Vec<Expr>),
    StopIf(Expr),
    /// A bare `seek` or `take`: the expression is an `ExprKind::Seek` or an `ExprKind::Take`.
    Attempt(Expr),
    Play(Play),
    /// Only in a `judge`, as is `Expect`. It fills the items' globals.
    Read(Vec<ReadItem>),
    /// With the reason.
    Expect(Expr, String),
}

/// An assignment that takes effect when an `each` ends.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Deferred {
    /// The local of that `each`.
    pub(crate) each: LocalId,
    /// `None` for the board.
    pub(crate) place: Option<Place>,
    /// As in `AssignItem`.
    pub(crate) path: Vec<Expr>,
    /// `None` for `=`. Else `Add` or `Subtract`, on an int or a number tile, or one of the four operations on a set.
    pub(crate) op: Option<Binary>,
    pub(crate) value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Place {
    Var(VarId),
    Local(LocalId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Play {
    /// Ascending; every move when there is no `using`.
    pub(crate) moves: Vec<MoveId>,
    pub(crate) until: Option<Expr>,
    pub(crate) within: Option<Expr>,
}
