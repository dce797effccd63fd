//! The statements of moves and scripts.

use super::{Expr, LocalId, MoveId, VarId};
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
    /// `xs[i][j] = E`: the list, its indices from the outside in, and the item.
    AssignItem(Place, Vec<Expr>, Expr),
    /// `grid[c] = T`
    Write(Expr, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    For(LocalId, Expr, Vec<Stmt>),
    Print(Vec<Expr>),
    StopIf(Expr),
    /// A bare `seek`: the expression is an `ExprKind::Seek`.
    Seek(Expr),
    Play(Play),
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
