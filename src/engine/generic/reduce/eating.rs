//! What two reductions ask about moves that replace the tile under `here`.

use crate::engine::generic::usage;
use crate::model::{Expr, ExprKind, Node, Stmt, StmtKind, Symbols, Type, Unary, VarId};
use crate::value::{Tile, TileSet, Value};

/// The tiles of `here is S`, for a fixed S.
pub(super) fn tiles_under(condition: &Expr, here: VarId) -> Option<&TileSet> {
    match &condition.kind {
        ExprKind::Is(subject, pattern) if subject.kind == ExprKind::Var(here) && pattern.computed.is_empty() => {
            Some(&pattern.fixed)
        }
        _ => None,
    }
}

/// The tile of `grid[here] = T`, for a fixed T.
pub(super) fn tile_left(stmt: &Stmt, here: VarId) -> Option<Tile> {
    match &stmt.kind {
        StmtKind::Write(cell, Expr { kind: ExprKind::Const(Value::Tile(tile)), .. })
            if cell.kind == ExprKind::Var(here) =>
        {
            Some(*tile)
        }
        _ => None,
    }
}

/// Whether this node itself could tell one of the `changing` tiles from another.
pub(super) fn tells_apart(node: Node<'_>, changing: &TileSet, symbols: &Symbols) -> bool {
    let splits = |tiles: &TileSet| changing.overlaps(tiles) && !changing.is_subset(tiles);
    match node {
        _ if changing.is_empty() => false,
        Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Go(_)) && splits(&symbols.blocking),
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Is(subject, pattern) if subject.ty == Type::Cell => {
                !pattern.computed.is_empty() || splits(&pattern.fixed)
            }
            ExprKind::Scan(
                crate::model::Scan::Count | crate::model::Scan::Cells | crate::model::Scan::Find,
                pattern,
            ) => !pattern.computed.is_empty() || splits(&pattern.fixed),
            ExprKind::Unary(Unary::Open, _) | ExprKind::Binary(crate::model::Binary::Ray, ..) => {
                splits(&symbols.blocking)
            }
            _ => usage::looks_at_board(expr),
        },
    }
}
