//! What two reductions ask about moves that replace the tile under `here`.

use crate::engine::generic::ir::{Action, Expr, Op, Place, Stmt};
use crate::model::{Binary, Scan, Symbols, Type, Unary, VarId};
use crate::value::{Tile, TileSet, Value};

/// The tiles of `here is S`, for a fixed S.
pub(super) fn tiles_under(condition: &Expr, here: VarId) -> Option<&TileSet> {
    match (condition.op(), &condition.args[..]) {
        (Some(Op::Is(pattern)), [subject]) if subject.place() == Some(Place::Var(here)) => Some(&pattern.fixed),
        _ => None,
    }
}

/// The tile of `grid[here] = T`, for a fixed T.
pub(super) fn tile_left(stmt: &Stmt, here: VarId) -> Option<Tile> {
    match (&stmt.action, &stmt.args[..]) {
        (Action::Write, [cell, tile])
            if cell.place() == Some(Place::Var(here))
                && let Some(Value::Tile(tile)) = tile.value() =>
        {
            Some(*tile)
        }
        _ => None,
    }
}

/// Whether this node itself could tell one of the `changing` tiles from another.
pub(super) fn tells_apart(node: &Expr, changing: &TileSet, symbols: &Symbols) -> bool {
    let splits = |tiles: &TileSet| changing.overlaps(tiles) && !changing.is_subset(tiles);
    match node.op() {
        _ if changing.is_empty() => false,
        Some(Op::Is(pattern)) if node.args[0].ty == Type::Cell => !pattern.parts.is_empty() || splits(&pattern.fixed),
        Some(Op::Scan(Scan::Count | Scan::Cells | Scan::Find, pattern)) => {
            !pattern.parts.is_empty() || splits(&pattern.fixed)
        }
        Some(Op::Unary(Unary::Open) | Op::Binary(Binary::Ray)) => splits(&symbols.blocking),
        op => op.is_some_and(|op| op.effects(&node.args).reads_board),
    }
}
