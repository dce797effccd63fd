//! **Unread variables.** A variable that only its own updates read cannot affect which moves are legal, what they
//! cost, or what is asked. Dropping those updates merges states that have the same future.
//!
//! That keeps least costs and reachable values, but not the number of paths or the presence of cycles. Only updates
//! that cannot fail are dropped, so that no error is hidden.

use super::{Need, Question, Verdict};
use crate::engine::generic::rules::Rules;
use crate::engine::generic::usage;
use crate::model::{Binary, Expr, ExprKind, Node, Place, Start, Stmt, StmtKind, Type, VarId};
use crate::value::Value;

pub(super) fn apply(rules: &mut Rules, question: Question<'_>) -> Verdict<String> {
    let asked = match question.need {
        Need::BestCost | Need::CostPerCell => None,
        Need::Values(asked) => Some(asked),
        Need::NearestStates | Need::Paths => return None,
    };
    let mut names = Vec::new();
    for (var, variable) in question.model.state.iter().enumerate().filter(|(var, _)| question.model.here != Some(*var))
    {
        let mut without = rules.clone();
        without.moves.iter_mut().for_each(|rule| drop_updates(&mut rule.body, var, question));
        let is_read = without.find(|node| usage::is_read(node, Place::Var(var))).is_some()
            || rules.conditions().chain(asked).any(|expr| usage::reads(expr, Place::Var(var)));
        if !is_read && rules.assigns(var, None) && !without.assigns(var, None) {
            *rules = without;
            names.push(format!("`{}`", variable.name));
        }
    }
    (!names.is_empty())
        .then(|| Ok(format!("nothing here depends on {}, so it is left out of the state", names.join(" or "))))
}

fn drop_updates(block: &mut Vec<Stmt>, var: VarId, question: Question<'_>) {
    block.retain(|stmt| !matches!(&stmt.kind, StmtKind::Assign(place, value) if *place == Place::Var(var) && is_safe(value, var, question)));
    for stmt in block {
        if let StmtKind::If(_, yes, no) = &mut stmt.kind {
            drop_updates(yes, var, question);
            drop_updates(no, var, question);
        }
    }
}

/// Whether evaluating it, and keeping it in the variable, can never be an error.
fn is_safe(value: &Expr, var: VarId, question: Question<'_>) -> bool {
    let is_small = |expr: &Expr| matches!(expr.kind, ExprKind::Const(Value::Int(-1000..=1000)));
    match &value.kind {
        ExprKind::Const(_) | ExprKind::Local(_) | ExprKind::Var(_) => {
            matches!(value.ty, Type::Int | Type::Bool | Type::Dir | Type::Enum(_) | Type::Tile)
        }
        // It would take more moves than any search can make for a count in small steps to overflow.
        ExprKind::Binary(Binary::Add | Binary::Subtract, old, step) => {
            let is_large = |node: Node<'_>| match node {
                Node::Stmt(Stmt { kind: StmtKind::Assign(place, value), .. }) if *place == Place::Var(var) => {
                    !is_small(value) && !matches!(value.kind, ExprKind::Binary(..))
                }
                _ => false,
            };
            let blocks = question.model.moves.iter().map(|declared| &declared.body).chain([&question.model.after]);
            old.kind == ExprKind::Var(var)
                && is_small(step)
                && question.has_declared_starts
                && matches!(&question.model.state[var].start, Start::One(start) if is_small(start))
                && blocks.into_iter().all(|block| usage::find(block, is_large).is_none())
        }
        _ => false,
    }
}
