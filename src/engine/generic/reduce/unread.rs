//! **Unread variables.** A variable that only its own updates read cannot affect which moves are legal, what they
//! cost, or what is asked. Dropping those updates merges states that have the same future.
//!
//! That keeps least costs and reachable values, but not the number of paths or the presence of cycles. Only updates
//! that cannot fail are dropped, so that no error is hidden.

use super::{Need, Question, Verdict};
use crate::engine::generic::ir::{Action, Expr, Kind, Place, Problem, Stmt};
use crate::model::{Binary, ExprKind, Start, Type, VarId};
use crate::value::Value;

pub(super) fn apply(problem: &mut Problem, question: Question<'_>) -> Verdict<()> {
    let asked = match question.need {
        Need::BestCost | Need::CostPerCell => None,
        Need::Values(asked) => Some(asked),
        Need::NearestStates | Need::Paths => return None,
    };
    let mut names = Vec::new();
    for (var, variable) in question.model.state.iter().enumerate().filter(|(var, _)| question.model.here != Some(*var))
    {
        let place = Place::Var(var);
        if problem.find(|stmt| stmt.action == Action::Assign(place)).is_none()
            || asked.is_some_and(|asked| asked.reads(place))
        {
            continue;
        }
        let (mut without, may_count) = (problem.clone(), is_small_count(problem, var, question));
        without.moves.iter_mut().for_each(|own| drop_updates(&mut own.body, place, may_count));
        if !without.usage().touches(place) {
            *problem = without;
            names.push(format!("`{}`", variable.name));
        }
    }
    (!names.is_empty())
        .then(|| Ok(((), format!("nothing here depends on {}, so it is left out of the state", names.join(" or ")))))
}

fn drop_updates(block: &mut Vec<Stmt>, place: Place, may_count: bool) {
    let is_safe = |value: &Expr| match value.kind {
        Kind::Const(_) | Kind::Read(_) => {
            matches!(value.ty, Type::Int | Type::Bool | Type::Dir | Type::Enum(_) | Type::Tile)
        }
        _ => may_count,
    };
    block.retain(|stmt| !stmt.assigned_to(place).is_some_and(is_safe));
    for stmt in block.iter_mut().filter(|stmt| stmt.action == Action::If) {
        stmt.blocks.iter_mut().for_each(|inner| drop_updates(inner, place, may_count));
    }
}

/// Whether the variable starts small and changes only by small steps. It would take more moves than any search can make
/// for it to overflow.
fn is_small_count(problem: &Problem, var: VarId, question: Question<'_>) -> bool {
    let (place, is_small) = (Place::Var(var), |value: Option<&Value>| matches!(value, Some(Value::Int(-1000..=1000))));
    let is_step = |value: &Expr| {
        let operands = value.operands(Binary::Add).or(value.operands(Binary::Subtract));
        is_small(value.value())
            || operands.is_some_and(|(old, step)| old.place() == Some(place) && is_small(step.value()))
    };
    let starts_small = match &question.model.state[var].start {
        Start::One(start) => matches!(&start.kind, ExprKind::Const(value) if is_small(Some(value))),
        Start::Any(_) => false,
    };
    question.has_declared_starts
        && starts_small
        && problem.find(|stmt| stmt.assigned_to(place).is_some_and(|value| !is_step(value))).is_none()
}
