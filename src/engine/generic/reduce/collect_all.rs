//! **Collect-all on an acyclic graph.** To eat everything where no cell can be come back to, keep one label for each
//! state of the walker: the most eaten, then the least cost.
//!
//! Suppose that each move ends by eating what it stands on, that nothing else writes the board, that no rule can tell
//! an eaten cell from an uneaten one, and that the goal is to leave none. Then the walker moves as on a board that never
//! changes. If its moves, seen as moves between cells, have no cycle, a path enters no cell twice, so the number eaten
//! is a sum over its moves. Two paths to one state can be continued in the same ways, and can eat only cells that
//! neither has seen; so one that has eaten fewer can never catch up, and of two that have eaten as many the cheaper wins.
//! Moves that stay on their cell eat nothing new, and are followed within the cell.
//!
//! The first four conditions are proved from the rules. Each input is tested for cycles: by `search::rows`, which is
//! quick and needs the walker to keep to an order of rows, and failing that by `search::forage`.

use std::rc::Rc;

use super::eating::{tells_apart, tile_left, tiles_under};
use super::{Question, Verdict, no_deadline, refuse, sole_goal};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Rule, Rules};
use crate::engine::generic::usage;
use crate::model::{Binary, Expr, ExprKind, Node, Place, Scan, Stmt, StmtKind, VarId};
use crate::value::{Tile, TileSet, Value};

pub(crate) struct CollectAll {
    /// The moves without their eating, and the rest of the goal.
    pub(crate) walker: Rc<Rules>,
    pub(crate) food: TileSet,
    pub(crate) leftover: Tile,
    pub(crate) here: VarId,
}

pub(super) fn analyse(rules: &Rules, question: Question<'_>) -> Verdict<(CollectAll, String)> {
    let here = question.model.here.filter(|_| rules.writes_board())?;
    let food = rules.conditions().flat_map(usage::conjuncts).find_map(none_left)?;
    let proved =
        "nothing depends on what has been eaten, so if no cell can be come back to, the board is left out of the state";
    Some(check(rules, question, food, here).map(|found| (found, proved.to_owned())))
}

/// The tiles of `count(S) == 0`, however it is put.
fn none_left(condition: &Expr) -> Option<&TileSet> {
    let ExprKind::Binary(op, a, b) = &condition.kind else { return None };
    let (scanned, bound) = if *op == Binary::Equal && matches!(b.kind, ExprKind::Scan(..)) { (b, a) } else { (a, b) };
    let ExprKind::Scan(scan, pattern) = &scanned.kind else { return None };
    let is_none = match (scan, op, &bound.kind) {
        (Scan::Count, Binary::Equal | Binary::LessOrEqual, ExprKind::Const(Value::Int(0))) => true,
        (Scan::Count, Binary::Less, ExprKind::Const(Value::Int(1))) => true,
        (Scan::Cells, Binary::Equal, ExprKind::Set(items)) => items.is_empty(),
        _ => false,
    };
    (is_none && pattern.computed.is_empty()).then_some(&pattern.fixed)
}

fn check(rules: &Rules, question: Question<'_>, food: &TileSet, here: VarId) -> Result<CollectAll, Obstacle> {
    let goal = sole_goal(rules, question)?;
    no_deadline(rules)?;
    let rest = usage::conjuncts(goal).into_iter().filter(|part| none_left(part) != Some(food)).cloned();
    let ending = rest.reduce(|a, b| super::made(ExprKind::And(a.into(), b.into()), goal.ty.clone(), goal.span));
    let mut walker = Rules { until: None, ending, food: Some(food.clone()), ..rules.clone() };
    let mut leftovers = Vec::new();
    for rule in &mut walker.moves {
        leftovers.push(take_meal(rule, food, here).ok_or_else(|| {
            Obstacle::at(
                question.model.moves[rule.mv].span,
                "this move does not always end by eating what it stands on",
            )
        })?);
    }
    refuse(walker.find(usage::is_write), "this writes the board too")?;
    let symbols = &question.model.symbols;
    let changing = leftovers.iter().fold(food.clone(), |tiles, tile| tiles.union(&TileSet::one(*tile)));
    let mut seeing = walker.find(|node| tells_apart(node, &changing, symbols));
    walker.ending.iter().for_each(|ending| {
        ending.walk(&mut |expr| {
            seeing = seeing.or(Some(Node::Expr(expr)).filter(|node| tells_apart(*node, &changing, symbols)))
        });
    });
    refuse(seeing, "this can tell an eaten cell from an uneaten one")?;
    match leftovers.iter().all(|tile| symbols.covers(*tile) && tile.kind() == leftovers[0].kind()) {
        true => Ok(CollectAll { walker: Rc::new(walker), food: food.clone(), leftover: leftovers[0], here }),
        false => Err(Obstacle::at(goal.span, "eating leaves a tile that cannot be written")),
    }
}

/// Removes `if here is food { grid[here] = T }` from where `here` moves no more, and gives T.
fn take_meal(rule: &mut Rule, food: &TileSet, here: VarId) -> Option<Tile> {
    let meal = |stmt: &Stmt| match &stmt.kind {
        StmtKind::If(condition, yes, no)
            if tiles_under(condition, here) == Some(food) && yes.len() == 1 && no.is_empty() =>
        {
            tile_left(&yes[0], here).filter(|tile| !food.contains(*tile))
        }
        _ => None,
    };
    let place = rule.body.iter().rposition(|stmt| meal(stmt).is_some())?;
    let moves_on =
        usage::find(&rule.body[place..], |node| usage::assigns(node, Place::Var(here), Some(here))).is_some();
    meal(&rule.body.remove(place)).filter(|_| !moves_on)
}
