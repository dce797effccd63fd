//! Questions about what a piece of the model reads and writes.

use crate::diagnostic::Span;
use crate::model::{Binary, Clause, Expr, ExprKind, Node, Place, Stmt, StmtKind, Type, Unary, VarId};

pub(super) fn span(node: Node<'_>) -> Span {
    match node {
        Node::Expr(expr) => expr.span,
        Node::Stmt(stmt) => stmt.span,
    }
}

/// The first node in the statements that passes `test`.
pub(super) fn find<'r>(block: &'r [Stmt], test: impl Fn(Node<'r>) -> bool) -> Option<Node<'r>> {
    let mut found = None;
    block.iter().for_each(|stmt| stmt.walk(&mut |node| found = found.or_else(|| test(node).then_some(node))));
    found
}

/// The variable or local that an expression names.
pub(super) fn place(expr: &Expr) -> Option<Place> {
    match expr.kind {
        ExprKind::Var(var) => Some(Place::Var(var)),
        ExprKind::Local(local) => Some(Place::Local(local)),
        _ => None,
    }
}

pub(super) fn reads(expr: &Expr, wanted: Place) -> bool {
    expr.any(&|expr| place(expr) == Some(wanted))
}

pub(super) fn is_read(node: Node<'_>, wanted: Place) -> bool {
    matches!(node, Node::Expr(expr) if place(expr) == Some(wanted))
}

/// The variables and locals that an expression reads and does not itself bind, each once.
pub(super) fn free_places(expr: &Expr) -> Vec<Place> {
    let (mut read, mut bound) = (Vec::new(), Vec::new());
    expr.walk(&mut |expr| match &expr.kind {
        ExprKind::Call(arguments, _) => bound.extend(arguments.iter().map(|(local, _)| Place::Local(*local))),
        ExprKind::Fold(_, clauses, _) => bound.extend(clauses.iter().filter_map(|clause| match clause {
            Clause::For(local, _) => Some(Place::Local(*local)),
            Clause::If(_) => None,
        })),
        _ => read.extend(place(expr)),
    });
    read.sort_unstable();
    read.dedup();
    read.retain(|place| !bound.contains(place));
    read
}

/// What a statement itself assigns.
pub(super) fn target(stmt: &Stmt, here: Option<VarId>) -> Option<Place> {
    match stmt.kind {
        StmtKind::Assign(place, _) | StmtKind::AssignItem(place, ..) => Some(place),
        StmtKind::Go(_) => here.map(Place::Var),
        _ => None,
    }
}

pub(super) fn assigns(node: Node<'_>, place: Place, here: Option<VarId>) -> bool {
    matches!(node, Node::Stmt(stmt) if target(stmt, here) == Some(place))
}

/// Whether this expression itself, apart from its operands, looks at tiles of the board.
pub(super) fn looks_at_board(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(Unary::TileAt | Unary::Open, _) | ExprKind::Binary(Binary::Ray, ..) | ExprKind::Scan(..) => {
            true
        }
        ExprKind::Is(subject, _) => subject.ty == Type::Cell,
        _ => false,
    }
}

pub(super) fn is_write(node: Node<'_>) -> bool {
    matches!(node, Node::Stmt(Stmt { kind: StmtKind::Write(..), .. }))
}

pub(super) fn is_cost(node: Node<'_>) -> bool {
    matches!(node, Node::Stmt(Stmt { kind: StmtKind::Cost(_), .. }))
}

pub(super) fn is_spent(node: Node<'_>) -> bool {
    matches!(node, Node::Expr(Expr { kind: ExprKind::Spent, .. }))
}

/// The operands of a chain of `and`s.
pub(super) fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::And(a, b) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![condition],
    }
}

/// The variables and locals that the statements assign, apart from by `go`; each once.
pub(super) fn assigned(block: &[Stmt]) -> Vec<Place> {
    let mut places = Vec::new();
    let mut note = |node: Node<'_>| {
        if let Node::Stmt(stmt) = node {
            places.extend(target(stmt, None));
        }
    };
    block.iter().for_each(|stmt| stmt.walk(&mut note));
    places.sort_unstable();
    places.dedup();
    places
}
