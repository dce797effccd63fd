//! The expressions and statements that a fast path expects, and their comparison with what a spec says.

use crate::diagnostic::Span;
use crate::model::{Binary, Expr, ExprKind, Pattern, Place, Stmt, StmtKind, Type, Unary, VarId};
use crate::value::{Point, Tile, TileSet, Value};

/// Comparisons look at neither the type nor the span.
pub(super) fn expr(kind: ExprKind) -> Expr {
    Expr { kind, ty: Type::Int, span: Span::default() }
}

pub(super) fn stmt(kind: StmtKind) -> Stmt {
    Stmt { kind, span: Span::default() }
}

pub(super) fn int(value: i64) -> Expr {
    expr(ExprKind::Const(Value::Int(value)))
}

pub(super) fn dir(dir: Point) -> Expr {
    expr(ExprKind::Const(Value::Dir(dir)))
}

pub(super) fn var(id: VarId) -> Expr {
    expr(ExprKind::Var(id))
}

pub(super) fn unary(op: Unary, operand: Expr) -> Expr {
    expr(ExprKind::Unary(op, Box::new(operand)))
}

pub(super) fn binary(left: Expr, op: Binary, right: Expr) -> Expr {
    expr(ExprKind::Binary(op, Box::new(left), Box::new(right)))
}

pub(super) fn pattern(tiles: &TileSet) -> Pattern {
    Pattern { fixed: tiles.clone(), computed: Vec::new() }
}

pub(super) fn is(subject: Expr, tiles: &TileSet) -> Expr {
    expr(ExprKind::Is(Box::new(subject), pattern(tiles)))
}

pub(super) fn go(dir: Expr) -> Stmt {
    stmt(StmtKind::Go(dir))
}

pub(super) fn assign(id: VarId, value: Expr) -> Stmt {
    stmt(StmtKind::Assign(Place::Var(id), value))
}

/// `grid[cell] = tile`
pub(super) fn write(cell: VarId, tile: Tile) -> Stmt {
    stmt(StmtKind::Write(var(cell), expr(ExprKind::Const(Value::Tile(tile)))))
}

/// Whether `written` says what `expected` does, but for the side that an operand stands on or a `fn` that names a part.
pub(super) fn same(written: &Expr, expected: &Expr) -> bool {
    use ExprKind::{And, Binary, Call, Or, Unary};
    match (&written.kind, &expected.kind) {
        (Call(arguments, body), _) if arguments.is_empty() => same(body, expected),
        (Unary(op, a), Unary(expected_op, x)) => op == expected_op && same(a, x),
        (And(a, b), And(x, y)) | (Or(a, b), Or(x, y)) => same(a, x) && same(b, y),
        (Binary(op, a, b), Binary(expected_op, x, y)) => {
            (op == expected_op && same(a, x) && same(b, y))
                || (mirrored(*op) == Some(*expected_op) && same(a, y) && same(b, x))
        }
        _ => written == expected,
    }
}

/// The operator that means the same with its operands exchanged.
fn mirrored(op: Binary) -> Option<Binary> {
    match op {
        Binary::Add | Binary::Equal | Binary::NotEqual => Some(op),
        Binary::Greater => Some(Binary::Less),
        Binary::GreaterOrEqual => Some(Binary::LessOrEqual),
        _ => None,
    }
}

/// The span of the first statement that differs; `owner` if `written` merely ends too soon.
pub(super) fn difference(written: &[Stmt], expected: &[Stmt], owner: Span) -> Option<Span> {
    use StmtKind::{Assign, Go, If, Require};
    let differs = |(written, expected): (&Stmt, &Stmt)| match (&written.kind, &expected.kind) {
        (Require(a), Require(x)) | (Go(a), Go(x)) if same(a, x) => None,
        (Assign(place, a), Assign(expected_place, x)) if place == expected_place && same(a, x) => None,
        (If(a, then, otherwise), If(x, expected_then, expected_otherwise)) if same(a, x) => {
            difference(then, expected_then, written.span)
                .or_else(|| difference(otherwise, expected_otherwise, written.span))
        }
        _ => (written != expected).then_some(written.span),
    };
    let surplus = || written.get(expected.len()).map(|stmt| stmt.span);
    let shortfall = (written.len() < expected.len()).then_some(owner);
    written.iter().zip(expected).find_map(differs).or_else(surplus).or(shortfall)
}

/// Whether `list` is written out, and holds `values` in any order.
pub(super) fn lists(list: &Expr, values: impl IntoIterator<Item = Value>) -> bool {
    let constant = |item: &Expr| if let ExprKind::Const(value) = &item.kind { Some(value.clone()) } else { None };
    let items: Option<Vec<Value>> = match &list.kind {
        ExprKind::Const(list @ (Value::List(_) | Value::Set(_))) => Some(list.items().collect()),
        ExprKind::List(items) | ExprKind::Set(items) => items.iter().map(constant).collect(),
        _ => None,
    };
    items.is_some_and(|items| Value::set(items) == Value::set(values))
}

/// The fixed tiles of the first `is`, `count` or `find` in `expr`; none if it has no such part.
pub(super) fn tiles_in(expr: &Expr) -> TileSet {
    let mut tiles = None;
    expr.walk(&mut |part| {
        if let ExprKind::Is(_, pattern) | ExprKind::Scan(_, pattern) = &part.kind {
            tiles.get_or_insert(&pattern.fixed);
        }
    });
    tiles.cloned().unwrap_or_default()
}
