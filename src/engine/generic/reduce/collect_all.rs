//! **Collect-all on an acyclic graph.** To eat everything where no cell can be come back to, keep one label for each
//! state of the walker: the most eaten, then the least cost.
//!
//! Suppose that each move ends by eating what it stands on, that nothing else writes the board, that no rule can tell
//! an eaten cell from an uneaten one, and that the goal is to leave none. Then the walker moves as on a board that
//! never changes. If its moves, seen as moves between cells, have no cycle, a path enters no cell twice, so the number
//! eaten is a sum over its moves. Two paths to one state can be continued in the same ways, and can eat only cells that
//! neither has seen; so one that has eaten fewer can never catch up, and of two that have eaten as many the cheaper
//! wins. Moves that stay on their cell eat nothing new, and are followed within the cell.
//!
//! So the walker's problem is one of greatest cost, where a move is worth `MEAL` if it eats, less what it costs. The
//! first four conditions are proved here. The planner tests each input for cycles.

use super::eating::{tells_apart, tile_left, tiles_under};
use super::{Question, Verdict, find_write, no_deadline, read_cell, refuse, sole_goal};
use crate::engine::generic::ir::{Action, Expr, Kind, Locals, Op, Place, Problem, Stmt, conjuncts};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, Scan, Type, VarId};
use crate::value::{Tile, TileSet, Value};

/// What eating one cell is worth. The planner checks that no path costs as much.
pub(crate) const MEAL: i64 = 1 << 34;

pub(crate) struct CollectAll {
    /// The moves with a reward in place of their eating, and the rest of the goal.
    pub(in crate::engine::generic) walker: Problem,
    pub(crate) food: TileSet,
    pub(crate) leftover: Tile,
}

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<CollectAll> {
    let here = problem.here.filter(|_| find_write(problem.statements(), Place::Board).is_some())?;
    let food = problem.conditions().flat_map(conjuncts).find_map(none_left)?;
    let proved =
        "nothing depends on what has been eaten, so if no cell can be come back to, the board is left out of the state";
    Some(check(problem, question, food, here).map(|found| (found, proved.to_owned())))
}

/// The tiles of `count(S) == 0`.
fn none_left(condition: &Expr) -> Option<&TileSet> {
    match condition.operands(Binary::Equal).map(|(count, bound)| (count.op(), bound.value()))? {
        (Some(Op::Scan(Scan::Count, pattern)), Some(Value::Int(0))) if pattern.parts.is_empty() => Some(&pattern.fixed),
        _ => None,
    }
}

fn check(problem: &Problem, question: Question<'_>, food: &TileSet, here: VarId) -> Result<CollectAll, Missed> {
    let (goal, symbols) = (sole_goal(problem, question)?, &question.model.symbols);
    no_deadline(problem.statements())?;
    let rest = conjuncts(goal).into_iter().filter(|part| none_left(part) != Some(food)).cloned();
    let mut walker =
        Problem { until: None, ending: rest.reduce(|a, b| a.with(Kind::And, [b], Type::Bool)), ..problem.clone() };
    let mut meals = Vec::new();
    for own in &mut walker.moves {
        meals.push(
            take_meal(&mut own.body, food, here)
                .ok_or(Missed::at(own.span, "this move does not always end by eating what it stands on"))?,
        );
    }
    refuse(find_write(walker.statements(), Place::Board), "this writes the board too")?;
    let changing = meals.iter().fold(food.clone(), |tiles, (_, tile)| tiles.union(&TileSet::one(*tile)));
    let sees = |node: &Expr| tells_apart(node, &changing, symbols);
    let seeing = walker
        .statements()
        .find_map(|stmt| stmt.find_expr(&sees))
        .or(walker.conditions().find_map(|ending| ending.find(&sees)));
    refuse(seeing.map(|node| node.span), "this can tell an eaten cell from an uneaten one")?;
    let leftover = meals[0].1;
    let is_writable = meals.iter().all(|(_, tile)| symbols.covers(*tile) && tile.kind() == leftover.kind());
    refuse((!is_writable).then_some(goal.span), "eating leaves a tile that cannot be written")?;
    walker
        .moves
        .iter_mut()
        .zip(meals)
        .for_each(|(own, (is_food, _))| reward(&mut own.body, is_food, here, &walker.locals));
    Ok(CollectAll { walker, food: food.clone(), leftover })
}

/// Removes `if here is food { grid[here] = T }` from where `here` moves no more, and gives its condition and T.
fn take_meal(body: &mut Vec<Stmt>, food: &TileSet, here: VarId) -> Option<(Expr, Tile)> {
    let meal = |stmt: &Stmt| match &stmt.blocks[..] {
        [yes, no]
            if stmt.action == Action::If
                && tiles_under(&stmt.args[0], here) == Some(food)
                && yes.len() == 1
                && no.is_empty() =>
        {
            tile_left(&yes[0], here).filter(|tile| !food.contains(*tile))
        }
        _ => None,
    };
    let index = body
        .iter()
        .rposition(|stmt| meal(stmt).is_some())
        .filter(|index| find_write(&body[*index..], Place::Var(here)).is_none())?;
    let mut stmt = body.remove(index);
    meal(&stmt).map(|tile| (stmt.args.remove(0), tile))
}

/// Makes the move cost `MEAL` if it comes to food, less what it cost before. A cost below 0 becomes a fault.
fn reward(body: &mut Vec<Stmt>, is_food: Expr, here: VarId, locals: &Locals) {
    fn collect_costs(block: &mut Vec<Stmt>, sum: &Expr, has_paid: Place) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks.iter_mut().for_each(|inner| collect_costs(inner, sum, has_paid));
            if stmt.action == Action::Cost {
                block.push(Stmt::assign(has_paid, Expr::bool(true, stmt.span)));
                stmt = Stmt::assign(
                    sum.place().expect("it is a local"),
                    sum.clone().binary(Binary::Add, stmt.args.remove(0), Type::Int),
                );
            }
            block.push(stmt);
        }
    }
    let (span, [from, sum, has_paid]) = (is_food.span, [(); 3].map(|()| Place::Local(locals.fresh())));
    let (int, read) = (|int: i64| Expr::int(int, span), |place: Place, ty: Type| Expr::read(place, ty, span));
    collect_costs(body, &read(sum, Type::Int), has_paid);
    body.splice(
        ..0,
        [
            Stmt::assign(from, read_cell(here, span)),
            Stmt::assign(sum, int(0)),
            Stmt::assign(has_paid, Expr::bool(false, span)),
        ],
    );
    let cost = read(has_paid, Type::Bool).with(Kind::If, [read(sum, Type::Int), int(1)], Type::Int);
    let has_moved = read_cell(here, span).binary(Binary::NotEqual, read(from, Type::Cell), Type::Bool);
    let meal = is_food.with(Kind::And, [has_moved], Type::Bool).with(Kind::If, [int(MEAL), int(0)], Type::Int);
    let worth =
        [meal.binary(Binary::Subtract, cost.clone(), Type::Int), Expr::constant(Value::Infinity, Type::Int, span)];
    body.push(Stmt::new(
        Action::Cost,
        [int(0).binary(Binary::LessOrEqual, cost, Type::Bool).with(Kind::If, worth, Type::Int)],
        span,
    ));
}
