//! **Interchangeable tiles.** States that differ only in the names of some tiles are searched once.
//!
//! Suppose that the moves and the goal only copy tiles, compare them for equality, and test them against fixed sets; and
//! that they never depend on the order of a set of tiles. Take two tiles that each fixed set has both or neither of, and
//! that no other fixed value holds. Swapping their names throughout a state then swaps them in every value computed from
//! it, and changes no test and no cost. So the two states have the same paths, name for name.
//!
//! That keeps the least cost. It would not keep the number of paths or of states.

use rustc_hash::FxHashMap;

use super::{Need, Question, Verdict};
use crate::engine::generic::ir::{Action, Expr, Kind, Op, PatternPart, Place, Problem, Stmt, Usage};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, Scan, Ternary, Type, Unary};
use crate::value::{Board, Tile, TileSet, Value};

#[derive(Default)]
pub(crate) struct Interchangeable {
    patterns: Vec<TileSet>,
    /// The values with tiles that are the same in every state, each with whether it serves only as a set.
    pub(in crate::engine::generic) fixed: Vec<(Expr, bool)>,
}

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<Interchangeable> {
    problem.find(|stmt| stmt.action == Action::Write && stmt.args[1].value().is_none())?;
    if !matches!(question.need, Need::BestCost) {
        return Some(Err(Missed::at(question.span, "it serves only `min cost` and `any path`")));
    }
    let outer = problem.usage().inputs().filter(|place| matches!(place, Place::Global(_) | Place::Local(_))).collect();
    let mut proof = Proof { outer, found: Interchangeable::default() };
    proof.found.patterns.push(question.model.symbols.blocking.clone());
    let moves = problem.statements().try_for_each(|stmt| proof.stmt(stmt));
    let all = moves.and_then(|()| problem.conditions().try_for_each(|goal| proof.expr(goal, false)));
    let proved = "the rules only copy and compare tiles, so those that they do not name can swap names";
    Some(all.map(|()| (proof.found, proved.to_owned())))
}

struct Proof {
    /// The places that the search does not change.
    outer: Vec<Place>,
    found: Interchangeable,
}

impl Proof {
    fn stmt(&mut self, stmt: &Stmt) -> Result<(), Missed> {
        match stmt.action {
            Action::Assign(Place::Var(_)) | Action::AssignItem(Place::Var(_))
                if stmt.args.iter().any(|own| has_tiles(&own.ty)) =>
            {
                return Err(Missed::at(stmt.span, "a variable holds tiles"));
            }
            Action::For(_) | Action::Each { .. }
                if is_set_of_tiles(&stmt.args[0].ty) && !self.is_fixed(&stmt.args[0]) =>
            {
                return Err(by_order(&stmt.args[0]));
            }
            _ => stmt.args.iter().try_for_each(|arg| self.expr(arg, matches!(stmt.action, Action::Choose(_))))?,
        }
        stmt.blocks.iter().flatten().try_for_each(|inner| self.stmt(inner))
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        let is_open = |node: &Expr| matches!(node.kind, Kind::Recurse(_));
        Usage::of(expr).reads.iter().all(|place| self.outer.contains(place)) && expr.find(&is_open).is_none()
    }

    /// `is_unordered` says that only which items a list or a set has matters, and not their order or their repeats.
    fn expr(&mut self, expr: &Expr, is_unordered: bool) -> Result<(), Missed> {
        if self.is_fixed(expr) {
            let is_set = is_unordered && expr.ty.item() == Some(&Type::Tile);
            self.found.fixed.extend(has_tiles(&expr.ty).then(|| (expr.clone(), is_set)));
            return Ok(());
        }
        // The operands whose order does not matter either.
        let unordered = match &expr.kind {
            Kind::Read(Place::Var(_)) if has_tiles(&expr.ty) => {
                return Err(Missed::at(expr.span, "a variable holds tiles"));
            }
            Kind::For(_) if !is_unordered && is_set_of_tiles(&expr.args[0].ty) && !self.is_fixed(&expr.args[0]) => {
                return Err(by_order(&expr.args[0]));
            }
            Kind::For(_) | Kind::Apply(Op::Binary(Binary::Concat)) if is_unordered => 0..2,
            Kind::If | Kind::Let(_) if is_unordered => 1..3,
            Kind::Exists | Kind::Apply(Op::ToSet) => 0..1,
            Kind::Apply(Op::Binary(Binary::In)) => 1..2,
            _ => 0..0,
        };
        match &expr.kind {
            Kind::Apply(op) => self.operation(op, expr)?,
            Kind::Call(routine) | Kind::Recursive(routine) => {
                routine.body.iter().try_for_each(|stmt| self.stmt(stmt))?;
                self.expr(&routine.result, false)?;
            }
            _ => {}
        }
        expr.args.iter().enumerate().try_for_each(|(index, arg)| self.expr(arg, unordered.contains(&index)))
    }

    fn operation(&mut self, op: &Op, expr: &Expr) -> Result<(), Missed> {
        use {Binary as B, Unary as U};
        let is_blind_to_names = match op {
            Op::Is(pattern) | Op::Scan(Scan::Count | Scan::Find | Scan::Cells | Scan::Tiles, pattern) => {
                self.found.patterns.push(pattern.fixed.clone());
                pattern.parts.iter().all(|part| *part == PatternPart::Tile)
            }
            Op::Board | Op::List | Op::ToSet | Op::Record | Op::Field(_) => true,
            Op::Unary(U::TileAt | U::Count | U::Fill | U::TableRows | U::TableCols | U::TableCells) => true,
            Op::Unary(U::TurnRight | U::TurnLeft | U::TurnBack | U::Mirror) => true,
            Op::Binary(B::Equal | B::NotEqual | B::In | B::Lookup | B::OnTable) => true,
            Op::Binary(B::Insert | B::Remove | B::Union | B::Difference | B::Intersection) => true,
            Op::Unary(U::Reverse)
            | Op::Binary(B::Index | B::IndexOf | B::Concat | B::Repeat | B::Tabulate)
            | Op::Ternary(Ternary::Slice) => {
                expr.args.iter().find(|own| is_set_of_tiles(&own.ty)).map_or(Ok(true), |set| Err(by_order(set)))?
            }
            _ => !has_tiles(&expr.ty) && !expr.args.iter().any(|own| has_tiles(&own.ty)),
        };
        if is_blind_to_names { Ok(()) } else { Err(Missed::at(expr.span, "this tells tiles apart by their names")) }
    }
}

fn by_order(set: &Expr) -> Missed {
    Missed::at(set.span, "this takes tiles in the order of their names")
}

fn has_tiles(ty: &Type) -> bool {
    match ty {
        Type::Tile | Type::Grid | Type::Text => true,
        Type::List(inner) | Type::Set(inner) | Type::Table(inner) => has_tiles(inner),
        Type::Record(_, fields) => fields.iter().any(has_tiles),
        Type::Int | Type::Bool | Type::Dir | Type::Cell | Type::Enum(_) | Type::Costs => false,
    }
}

fn is_set_of_tiles(ty: &Type) -> bool {
    matches!(ty, Type::Set(item) if has_tiles(item))
}

impl Interchangeable {
    /// The sets of two or more of the board's tiles that can swap names, given the value of each of `fixed`.
    pub(crate) fn classes(&self, board: &Board, values: &[Value]) -> Vec<Vec<Tile>> {
        let mut classes = FxHashMap::<Vec<bool>, Vec<Tile>>::default();
        for (tile, _) in board.census() {
            let held = self.fixed.iter().zip(values).map(|((_, is_set), value)| (*is_set, holds(value, tile)));
            if held.clone().all(|(is_set, is_held)| is_set || !is_held) {
                let fits = self.patterns.iter().map(|pattern| pattern.contains(tile));
                classes.entry(fits.chain(held.map(|(_, is_held)| is_held)).collect()).or_default().push(tile);
            }
        }
        let mut classes: Vec<Vec<Tile>> = classes.into_values().filter(|class| class.len() > 1).collect();
        classes.sort_unstable();
        classes
    }
}

fn holds(value: &Value, tile: Tile) -> bool {
    match value {
        Value::Tile(own) => *own == tile,
        Value::Text(text) => matches!(tile, Tile::Char(own) if text.contains(own)),
        Value::Grid(grid) => grid.census().any(|(own, _)| own == tile),
        _ => value.listed().is_some_and(|parts| parts.iter().any(|part| holds(part, tile))),
    }
}
