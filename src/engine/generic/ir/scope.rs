//! Which locals a piece of the model takes from outside.

use std::ptr;

use crate::model::{Clause, ExprKind, LocalId, Model, Node, Place, Stmt, StmtKind};

/// The locals from outside a script's statement that it reads or assigns.
pub(crate) fn outer_locals(model: &Model, stmt: &Stmt) -> Vec<LocalId> {
    free_locals(|visit| stmt.walk(visit), |local| is_declared_in(model, stmt, local))
}

/// A local's declaration is the first statement that assigns it, since `let` is an assignment in the model.
fn is_declared_in(model: &Model, stmt: &Stmt, local: LocalId) -> bool {
    let (mut first, mut is_inside) = (None, false);
    let mut note = |own: &Stmt| {
        first = first.or((declared_by(own) == Some(local)).then_some(ptr::from_ref(own)));
    };
    model.answer.iter().for_each(|own| own.for_each_stmt(&mut note));
    stmt.for_each_stmt(&mut |own| is_inside |= first == Some(ptr::from_ref(own)));
    is_inside
}

/// The locals that occur in what `walk` visits, less those that an expression there binds and those that `is_own`.
pub(super) fn free_locals<'m>(
    walk: impl FnOnce(&mut &mut dyn FnMut(Node<'m>)),
    is_own: impl Fn(LocalId) -> bool,
) -> Vec<LocalId> {
    let (mut used, mut bound) = (Vec::new(), Vec::new());
    let mut note = |node: Node<'m>| match node {
        Node::Stmt(stmt) => {
            if let Some(Some(Place::Local(local))) = stmt.target() {
                used.push(local);
            }
        }
        Node::Expr(expr) => {
            if let ExprKind::Local(local) = expr.kind {
                used.push(local);
            } else if let ExprKind::Call(arguments, _) = &expr.kind {
                bound.extend(arguments.iter().map(|(local, _)| *local));
            } else if let ExprKind::Recursive(function, _) = &expr.kind {
                bound.extend(&function.parameters);
            } else if let ExprKind::Block(block) = &expr.kind {
                block.iter().for_each(|stmt| stmt.for_each_stmt(&mut |own| bound.extend(declared_by(own))));
            } else if let ExprKind::Fold(_, clauses, _) = &expr.kind {
                bound.extend(
                    clauses
                        .iter()
                        .filter_map(|clause| if let Clause::For(local, _) = clause { Some(*local) } else { None }),
                );
            }
        }
    };
    walk(&mut (&mut note as &mut dyn FnMut(Node<'m>)));
    used.sort_unstable();
    used.dedup();
    used.retain(|local| !bound.contains(local) && !is_own(*local));
    used
}

/// The local that a statement declares, if it is the first to assign it.
pub(super) fn declared_by(stmt: &Stmt) -> Option<LocalId> {
    let (StmtKind::Assign(Place::Local(local), _) | StmtKind::For(local, ..) | StmtKind::Each(local, ..)) = stmt.kind
    else {
        return None;
    };
    Some(local)
}
