//! **Dead pieces.** Never move a piece to a cell from which it could reach no target.
//!
//! The proof is in `bound`: such a cell is one where the table of that piece alone is infinite, so no solution has a state
//! with a piece there. This only writes the result into the moves, so that a blind search gains from it too.
//!
//! The tables see a piece only where a move ends. So the test goes only on an insertion that nothing later in its move
//! can undo: a piece may pass over a dead cell on its way.

use crate::engine::generic::ir::{Action, Expr, Place, Problem, Stmt, Usage};
use crate::model::{Binary, Type, Unary, VarId};
use crate::value::Value;

/// Whether the moves take cells out of a set and put cells into it, which is worth a look for dead ones.
pub(in crate::engine::generic) fn is_invited(problem: &Problem) -> bool {
    let has = |var: VarId, op: Binary| {
        let is_update = |value: &Expr| value.find(&|node| node.operands(op).is_some()).is_some();
        problem.find(|stmt| stmt.assigned_to(Place::Var(var)).is_some_and(is_update)).is_some()
    };
    let mut sets = (0..problem.variables.len()).filter(|var| problem.variables[*var] == Type::Set(Type::Cell.into()));
    sets.any(|var| has(var, Binary::Insert) && has(var, Binary::Remove))
}

/// Demands that each cell which is put into the set for good be none of `dead`.
pub(in crate::engine::generic) fn confine(problem: &mut Problem, var: VarId, dead: &Value) {
    problem.moves.iter_mut().for_each(|own| confine_last(&mut own.body, Place::Var(var), dead));
}

/// Nothing after the block writes the set.
fn confine_last(block: &mut Vec<Stmt>, set: Place, dead: &Value) {
    let Some(last) = block.iter().rposition(|stmt| Usage::of_block([stmt]).writes(set)) else { return };
    let stmt = &mut block[last];
    if stmt.action == Action::If {
        return stmt.blocks.iter_mut().for_each(|inner| confine_last(inner, set, dead));
    }
    let Some((_, cell)) = stmt.assigned_to(set).and_then(|value| value.operands(Binary::Insert)) else { return };
    let dead = Expr::constant(dead.clone(), Type::Set(cell.ty.clone().into()), stmt.span);
    let test = Stmt::require(cell.clone().binary(Binary::In, dead, Type::Bool).unary(Unary::Not, Type::Bool));
    block.insert(last, test);
}
