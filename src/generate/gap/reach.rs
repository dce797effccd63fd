//! What would open a path, or close every path. All that is known of the moves is where `here` can get to.

use super::{Gap, Gauge, polarised};
use crate::generate::edit::Edit;
use crate::generate::numbers::Numbers;
use crate::generate::texture::steps_between;
use crate::generate::workshop::engine_for;
use crate::model::{Ask, Expr, ExprKind, Query, Type, VarId};
use crate::value::{Point, Set, Value};

impl<'e> Gauge<'_, 'e> {
    /// `asked` is the expression that holds `query`.
    pub(super) fn toward_path(&mut self, asked: &Expr, query: &'e Query, wanted: bool) -> Option<Gap> {
        // The cells of a query `from grid = T` say nothing of the board.
        let here = self.plan.model.here.filter(|_| self.block.has_board && query.board.is_none())?;
        let blocking = self.codes(&self.plan.model.symbols.blocking);
        if !wanted {
            let ends = self.reachable(asked, query.clone(), here)?;
            let tiles = if blocking.is_empty() { polarised(blocking, false) } else { blocking };
            return Some(Gap::sure(
                ends.len() as u64,
                ends.iter().map(|end| Edit::Paint(None, end.point(), tiles.clone())),
            ));
        }
        let reached = self.reachable(asked, Query { until: None, ending: None, ..query.clone() }, here)?;
        let goal = self.goal(query, here).filter(|_| !blocking.is_empty() && !self.dice.one_in(4));
        let edits = goal.map(|goal| self.corridor(&reached, goal, &blocking)).filter(|edits| !edits.is_empty());
        let edits = edits.unwrap_or_else(|| self.frontier(&reached));
        Some(Gap::sure(self.evaluator.board.shape().cells().saturating_sub(reached.len()) as u64, edits))
    }

    /// The cells where the query's paths end.
    fn reachable(&mut self, asked: &Expr, query: Query, here: VarId) -> Option<Set> {
        let here = Expr { kind: ExprKind::Var(here), ty: Type::Cell, span: asked.span };
        let query = Query { ask: Ask::Reachable(here), modulus: None, estimate: None, ..query };
        let probe =
            Expr { kind: ExprKind::Query(Box::new(query)), ty: Type::Set(Box::new(Type::Cell)), span: asked.span };
        let engine = engine_for(self.evaluator.board.shape().cells());
        let mut evaluator = self.plan.spec.evaluator(self.evaluator.budget, engine);
        evaluator.globals.clone_from(&self.evaluator.globals);
        evaluator.locals.clone_from(&self.evaluator.locals);
        evaluator.board = self.evaluator.board.clone();
        Some(evaluator.outer_value(&probe).ok()?.items().collect())
    }

    /// A cell where the query would end, were `here` put there at the start.
    fn goal(&mut self, query: &'e Query, here: VarId) -> Option<Point> {
        let mut state = self.evaluator.starts().ok()?.iter().next()?;
        let shape = state.board.shape();
        let ends = shape.indices().map(|index| shape.point(index)).filter(|cell| {
            state.vars[here] = Value::Cell(*cell);
            query.until.iter().chain(&query.ending).all(|condition| self.evaluator.holds(condition, &state) == Ok(true))
        });
        let ends: Vec<Point> = ends.collect();
        self.dice.pick(&ends).copied()
    }

    /// Clears what blocks a random staircase to `goal` from the nearest cell reached.
    fn corridor(&mut self, reached: &Set, goal: Point, blocking: &Numbers) -> Vec<Edit> {
        let nearest = reached.iter().map(|cell| cell.point()).min_by_key(|cell| steps_between(*cell, goal));
        let (mut at, goal) = (nearest.unwrap_or(goal).parts(), goal.parts());
        let mut edits = Vec::new();
        while at != goal {
            let axes: Vec<usize> = (0..3).filter(|axis| at[*axis] != goal[*axis]).collect();
            let axis = axes[self.dice.below(axes.len())];
            at[axis] += (goal[axis] - at[axis]).signum();
            if self.evaluator.board.get(at.into()).is_some_and(|tile| blocking.contains(tile.code())) {
                edits.push(Edit::Paint(None, at.into(), polarised(blocking.clone(), false)));
            }
        }
        edits
    }

    /// Repaints some cells just out of reach, most of them like their reached neighbour.
    fn frontier(&mut self, reached: &Set) -> Vec<Edit> {
        let board = self.evaluator.board.clone();
        let palette = self.plan.palette(board.kind());
        let open = palette.common.without(&palette.blocking);
        let mut edits = Vec::new();
        for from in reached.iter().map(|cell| cell.point()) {
            let ways = Point::ORTHOGONAL.into_iter().chain([Point::ABOVE, Point::BELOW]);
            for to in ways.filter_map(|way| from.checked_add(way)).filter(|to| !reached.contains(&Value::Cell(*to))) {
                let Some((near, far)) = board.get(from).zip(board.get(to)) else { continue };
                if palette.is_single(far.code()) || !self.dice.one_in(2) {
                    continue;
                }
                let alike = open.and(&Numbers::range(near.code() - 1, near.code().saturating_add(1)));
                let code = alike.draw(self.dice).filter(|_| !self.dice.one_in(4)).or_else(|| open.draw(self.dice));
                edits.extend(code.map(|code| Edit::Paint(None, to, Numbers::one(code))));
            }
        }
        edits
    }
}
