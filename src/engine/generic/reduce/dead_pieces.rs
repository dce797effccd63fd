//! **Dead pieces.** Never move a piece to a cell from which it could reach no target even alone.
//!
//! Suppose that a set of cells holds the pieces; that the goal needs each piece on a target; and that moves use the set
//! only to demand that cells be free of pieces, and to move one piece in a stretch of code that changes nothing else.
//! Now follow one piece through a solution and take the others away. Each move stays legal, because fewer cells are
//! taken, and a move of another piece becomes one that leaves this piece alone. So the piece reaches a target in the
//! puzzle that has only that piece. That puzzle is small enough to search whole, and a cell that no solution of it puts
//! the piece on is *dead*: no solution of the real puzzle has any piece there.
//!
//! That search sees a piece only where a move ends. So a move may have just one such stretch: with two, a piece could
//! pass over a dead cell between them.

use super::{Question, Verdict, find_write, no_deadline, refuse, sole_goal};
use crate::engine::generic::ir::{Action, Expr, Kind, Place, Problem, Stmt, Usage, conjuncts};
use crate::engine::generic::report::Missed;
use crate::eval::{Choice, Starts};
use crate::model::{Binary, Type, Unary, VarId};
use crate::value::Value;

const OTHER_USE: &str = "here the pieces do more than block the way and get moved one at a time";

pub(crate) struct Pieces {
    pub(crate) var: VarId,
    /// The puzzle with one piece.
    pub(in crate::engine::generic) alone: Problem,
    whole: Problem,
}

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<Pieces> {
    let state = &question.model.state;
    let moves_a_piece =
        |var: VarId| problem.find(|stmt| update(stmt, var).is_some_and(|(taken, _)| taken.is_some())).is_some();
    let var = (0..state.len()).find(|var| state[*var].ty == Type::Set(Type::Cell.into()) && moves_a_piece(*var))?;
    let goal = problem.conditions().flat_map(conjuncts).find_map(|part| all_on_targets(part, var))?;
    let proved = format!(
        "each of `{}` must reach a target, so none is moved to a cell from which it could not even alone",
        state[var].name
    );
    Some(check(problem, question, var, goal).map(|found| (found, proved)))
}

/// For a demand that every piece be on a fixed target, the same demand on any one piece.
fn all_on_targets(condition: &Expr, var: VarId) -> Option<Expr> {
    let is_pieces = |expr: &Expr| expr.place() == Some(Place::Var(var));
    let is_fixed = |expr: &Expr| !Usage::of(expr).reads.iter().any(|place| matches!(place, Place::Var(_)));
    if let Some(exists) = condition.operand(Unary::Not).filter(|inner| inner.kind == Kind::Exists) {
        let astray = &exists.args[0];
        return (matches!(astray.kind, Kind::For(_)) && is_pieces(&astray.args[0]) && is_fixed(&astray.args[1]))
            .then(|| condition.clone());
    }
    let (a, b) = condition.operands(Binary::Equal)?;
    if let Some((pieces, targets)) = a.operand(Unary::Count).and_then(|astray| astray.operands(Binary::Difference)) {
        return (is_pieces(pieces) && is_fixed(targets) && b.value() == Some(&Value::Int(0)))
            .then(|| condition.clone());
    }
    let (pieces, targets) =
        [(a, b), (b, a)].into_iter().find(|(pieces, targets)| is_pieces(pieces) && is_fixed(targets))?;
    let astray = pieces.clone().binary(Binary::Difference, targets.clone(), pieces.ty.clone());
    Some(astray.unary(Unary::Count, Type::Int).binary(Binary::Equal, Expr::int(0, condition.span), Type::Bool))
}

/// The cell that an assignment takes out of the set, and the one that it then puts in.
fn update(stmt: &Stmt, var: VarId) -> Option<(Option<&Expr>, Option<&Expr>)> {
    let (place, value) = (Place::Var(var), stmt.assigned_to(Place::Var(var))?);
    let (rest, added) = value.operands(Binary::Insert).map_or((value, None), |(rest, cell)| (rest, Some(cell)));
    let (rest, taken) = rest.operands(Binary::Remove).map_or((rest, None), |(rest, cell)| (rest, Some(cell)));
    (rest.place() == Some(place) && [taken, added].into_iter().flatten().all(|cell| !cell.reads(place)))
        .then_some((taken, added))
}

/// The cell of `cell in pieces`.
fn tested(condition: &Expr, var: VarId) -> Option<&Expr> {
    let (cell, set) = condition.operands(Binary::In)?;
    (set.place() == Some(Place::Var(var)) && !cell.reads(Place::Var(var))).then_some(cell)
}

fn check(problem: &Problem, question: Question<'_>, var: VarId, goal: Expr) -> Result<Pieces, Missed> {
    sole_goal(problem, question)?;
    no_deadline(problem.statements())?;
    refuse(find_write(problem.statements(), Place::Board), "the board changes too")?;
    let mut alone = Problem { until: None, ending: Some(goal), ..problem.clone() };
    for own in &mut alone.moves {
        // `require c in pieces` and what follows it is the same stretch of code, when the piece is another one.
        if let Some(index) =
            own.body.iter().position(|stmt| stmt.required().is_some_and(|condition| tested(condition, var).is_some()))
        {
            let rest = own.body.split_off(index + 1);
            own.body[index] = Stmt { action: Action::If, ..own.body[index].clone() }.with_blocks([rest, Vec::new()]);
        }
        check_move(&own.body, var)?;
        // A step of this search is never named, and a parameter may now be out of scope where the move ends.
        own.signature.parameters.clear();
    }
    Ok(Pieces { var, alone, whole: problem.clone() })
}

fn check_move(body: &[Stmt], var: VarId) -> Result<(), Missed> {
    let mut has_stretch = false;
    for (index, stmt) in body.iter().enumerate() {
        match &stmt.blocks[..] {
            [] if let Some(condition) = stmt.required() => check_guard(condition, var)?,
            [stretch, otherwise]
                if stmt.action == Action::If
                    && otherwise.is_empty()
                    && let Some(piece) = tested(&stmt.args[0], var) =>
            {
                refuse(
                    std::mem::replace(&mut has_stretch, true).then_some(stmt.args[0].span),
                    "this may move a piece twice in one move",
                )?;
                let others = Usage::of_block(body[..index].iter().chain(&body[index + 1..]));
                check_stretch(stretch, piece, var, &|local| piece.reads(local) || others.reads(local))?;
            }
            _ => refuse(stmt.usage().touches(Place::Var(var)).then_some(stmt.span), OTHER_USE)?,
        }
    }
    Ok(())
}

fn check_guard(condition: &Expr, var: VarId) -> Result<(), Missed> {
    let is_free_test = |part: &Expr| part.operand(Unary::Not).is_some_and(|inner| tested(inner, var).is_some());
    refuse(
        conjuncts(condition)
            .into_iter()
            .find(|part| part.reads(Place::Var(var)) && !is_free_test(part))
            .map(|part| part.span),
        OTHER_USE,
    )
}

/// The code that runs when `piece` is in the set: it takes that one out, puts one in, and changes nothing else.
fn check_stretch(stretch: &[Stmt], piece: &Expr, var: VarId, is_outer: &dyn Fn(Place) -> bool) -> Result<(), Missed> {
    let (mut taken, mut added) = (Vec::new(), 0);
    for stmt in stretch {
        match (&stmt.action, update(stmt, var)) {
            (_, Some((out, into))) if added == 0 && (out.is_some() || !taken.is_empty()) => {
                taken.extend(out);
                added += usize::from(into.is_some());
            }
            (Action::Require, _) => check_guard(&stmt.args[0], var)?,
            (Action::Cost, _) if !stmt.args[0].reads(Place::Var(var)) => {}
            (Action::Assign(local @ Place::Local(_)), _)
                if !stmt.args[0].reads(Place::Var(var)) && !is_outer(*local) => {}
            _ => refuse(Some(stmt.span), OTHER_USE)?,
        }
    }
    refuse((taken != [piece] || added != 1).then_some(piece.span), "this piece is not simply moved")
}

impl Pieces {
    /// Each start once for each of its pieces, with that piece alone. `None` if the pieces have several starts.
    pub(crate) fn lone_starts(&self, starts: &Starts) -> Option<Starts> {
        let mut lone = starts.clone();
        for product in &mut lone.products {
            let Choice::One(pieces) = &product[self.var] else { return None };
            let alone = Value::list(pieces.items().map(|piece| Value::set([piece])));
            product[self.var] = Some(Choice::Any(alone)).filter(|_| pieces.count() > 1)?;
        }
        Some(lone)
    }

    /// The problem with a demand, before each piece is put down, that its cell be one of `live`.
    pub(in crate::engine::generic) fn confined(&self, live: &Value) -> Problem {
        let mut problem = self.whole.clone();
        problem.moves.iter_mut().for_each(|own| self.confine(&mut own.body, live));
        problem
    }

    fn confine(&self, block: &mut Vec<Stmt>, live: &Value) {
        for mut stmt in std::mem::take(block) {
            if let Some((_, Some(cell))) = update(&stmt, self.var) {
                let live = Expr::constant(live.clone(), Type::Set(Type::Cell.into()), stmt.span);
                block.push(Stmt::require(cell.clone().binary(Binary::In, live, Type::Bool)));
            }
            stmt.blocks.iter_mut().for_each(|inner| self.confine(inner, live));
            block.push(stmt);
        }
    }
}
