//! How far a condition is from coming out as wanted, and edits that would bring it nearer. This file follows the logic
//! of the condition; the others know what would change a comparison or a search.

mod amount;
mod compare;
mod reach;

use super::dice::Dice;
use super::edit::Edit;
use super::numbers::Numbers;
use super::plan::{Block, Plan};
use crate::eval::Evaluator;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, GlobalId, Pattern, Scan, Unary};
use crate::value::{TileSet, Value};

#[derive(Default)]
pub(super) struct Gap {
    /// 0 when the condition comes out as wanted.
    pub(super) distance: u64,
    /// To be made together. Where there are several ways, one has been chosen at random.
    pub(super) edits: Vec<Edit>,
    /// Whether some edit is only a change to something that the condition looks at.
    pub(super) guessed: bool,
}

impl Gap {
    fn sure(distance: u64, edits: impl IntoIterator<Item = Edit>) -> Gap {
        Gap { distance, edits: edits.into_iter().collect(), guessed: false }
    }

    /// Both must close.
    pub(super) fn add(&mut self, other: Gap) {
        self.distance = self.distance.saturating_add(other.distance);
        self.edits.extend(other.edits);
        self.guessed |= other.guessed;
    }
}

pub(super) struct Gauge<'g, 'e> {
    plan: &'e Plan<'e>,
    block: &'g Block<'e>,
    evaluator: &'g mut Evaluator<'e>,
    dice: &'g mut Dice,
    /// Whether edits may change sizes. Shrinking the input is the easy way to meet most conditions, and the dullest.
    may_resize: bool,
    /// For each `for` that encloses the expression at hand, what would take its item out of the list.
    escapes: Vec<Edit>,
}

impl<'g, 'e> Gauge<'g, 'e> {
    pub(super) fn new(
        plan: &'e Plan<'e>,
        block: &'g Block<'e>,
        evaluator: &'g mut Evaluator<'e>,
        dice: &'g mut Dice,
        may_resize: bool,
    ) -> Self {
        Gauge { plan, block, evaluator, dice, may_resize, escapes: Vec::new() }
    }

    /// For a condition that is known not to come out as wanted.
    pub(super) fn unmet(&mut self, condition: &'e Expr, wanted: bool) -> Gap {
        let gap = self.gap(condition, wanted);
        Gap { distance: gap.distance.max(1), ..gap }
    }

    /// For an expression that cannot be evaluated: gives each `find` in it the one cell that it needs.
    pub(super) fn unfound(&mut self, expr: &'e Expr) -> Gap {
        let mut gap = Gap::sure(1, []);
        expr.walk(&mut |part| {
            if let ExprKind::Scan(Scan::Find, pattern) = &part.kind
                && pattern.computed.is_empty()
            {
                let count = self.evaluator.board.count(&pattern.fixed) as i64;
                gap.edits.extend(amount::recount(self.codes(&pattern.fixed), 1 - count));
            }
        });
        gap
    }

    fn gap(&mut self, condition: &'e Expr, wanted: bool) -> Gap {
        let condition = self.plan.resolve(condition);
        match &condition.kind {
            ExprKind::Unary(Unary::Not, inner) => self.gap(inner, !wanted),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let both = wanted == matches!(condition.kind, ExprKind::And(..));
                let mut gap = self.gap(left, wanted);
                if both {
                    gap.add(self.gap(right, wanted));
                } else if gap.distance > 0 {
                    let other = self.gap(right, wanted);
                    gap = self.either(gap, other);
                }
                gap
            }
            ExprKind::If(test, then, otherwise) => match self.value(test) {
                Some(holds) => self.gap(if holds == Value::Bool(true) { then } else { otherwise }, wanted),
                None => self.unfound(test),
            },
            ExprKind::Call(_, body) if !matches!(body.kind, ExprKind::Block(_)) => match self.enter(condition) {
                Some(body) => self.gap(body, wanted),
                None => self.unfound(condition),
            },
            ExprKind::Fold(fold @ (Fold::All | Fold::Any), clauses, item) if wanted == (*fold == Fold::All) => {
                self.every(clauses, item, wanted)
            }
            ExprKind::Fold(Fold::All | Fold::Any, clauses, item) => self.some(clauses, item, wanted),
            _ => match self.value(condition) {
                Some(value) if value == Value::Bool(wanted) => Gap::default(),
                Some(_) => self.atom(condition, wanted),
                None => self.unfound(condition),
            },
        }
    }

    /// One must close. The nearer is likelier to be tried.
    fn either(&mut self, first: Gap, second: Gap) -> Gap {
        let first_is_nearer = (first.distance, self.dice.below(2)) < (second.distance, 1);
        let (near, far) = if first_is_nearer { (first, second) } else { (second, first) };
        if near.distance > 0 && !far.edits.is_empty() && (near.edits.is_empty() || self.dice.one_in(4)) {
            return Gap { distance: near.distance, ..far };
        }
        near
    }

    /// The item must come out as wanted for each choice.
    fn every(&mut self, clauses: &'e [Clause], item: &'e Expr, wanted: bool) -> Gap {
        let Some((clause, rest)) = clauses.split_first() else {
            let mut gap = self.gap(item, wanted);
            // Taking the item away always mends it, but leaves the input duller.
            let odds = if gap.edits.is_empty() {
                1
            } else if gap.guessed {
                2
            } else {
                8
            };
            if gap.distance > 0 && !self.escapes.is_empty() && self.dice.one_in(odds) {
                gap = Gap::sure(gap.distance, self.dice.pick(&self.escapes).cloned());
            }
            return gap;
        };
        let Some(value) = self.value(clause.expr()) else { return self.unfound(clause.expr()) };
        let Clause::For(local, source) = clause else {
            let gap = if value == Value::Bool(true) { self.every(rest, item, wanted) } else { Gap::default() };
            if gap.distance == 0 {
                return gap;
            }
            let filtered = self.unmet(clause.expr(), false);
            return self.either(gap, filtered);
        };
        let (mut gap, depth) = (Gap::default(), self.escapes.len());
        for (place, choice) in value.items().enumerate().take_while(|_| self.evaluator.budget.tick(1).is_ok()) {
            let escape = self.escape(source, place, &choice);
            self.escapes.extend(escape);
            self.evaluator.locals[*local] = choice;
            gap.add(self.every(rest, item, wanted));
            self.escapes.truncate(depth);
        }
        gap
    }

    /// The item must come out as wanted for some choice.
    fn some(&mut self, clauses: &'e [Clause], item: &'e Expr, wanted: bool) -> Gap {
        let (local, source, rest) = match clauses.split_first() {
            None => return self.gap(item, wanted),
            Some((Clause::If(filter), rest)) => {
                let mut gap = self.gap(filter, true);
                gap.add(self.some(rest, item, wanted));
                return gap;
            }
            Some((Clause::For(local, source), rest)) => (*local, source, rest),
        };
        let Some(value) = self.value(source) else { return self.unfound(source) };
        let (mut nearest, mut ties) = (self.toward_count(source, 1), 0);
        for choice in value.items().take_while(|_| self.evaluator.budget.tick(1).is_ok()) {
            self.evaluator.locals[local] = choice;
            let gap = self.some(rest, item, wanted);
            if gap.distance == 0 {
                return gap;
            }
            ties = if ties == 0 || gap.distance < nearest.distance { 1 } else { ties + 1 };
            if (ties == 1 || gap.distance == nearest.distance) && self.dice.one_in(ties) {
                nearest = gap;
            }
        }
        Gap { distance: nearest.distance.max(1), ..nearest }
    }

    /// What would take `item`, which is at `place`, out of a list or a set.
    fn escape(&mut self, source: &'e Expr, place: usize, item: &Value) -> Option<Edit> {
        match (&self.plan.resolve(source).kind, item) {
            (ExprKind::Scan(Scan::Cells, pattern), Value::Cell(cell)) => {
                Some(Edit::Paint(None, *cell, self.pattern(pattern, false)?))
            }
            (ExprKind::Scan(Scan::Tiles, _), Value::Tile(tile)) => {
                Some(Edit::Remove(Numbers::one(tile.code()), u64::MAX))
            }
            (ExprKind::Global(global), _) => Some(Edit::Redraw(*global, Some(place))),
            _ => None,
        }
    }

    /// Binds the arguments of any `fn`s, and looks through `let`s, to the expression that gives the value. It stops
    /// at a `fn` with a block, whose parts mean nothing unless its statements run.
    fn enter(&mut self, expr: &'e Expr) -> Option<&'e Expr> {
        let expr = self.plan.resolve(expr);
        let ExprKind::Call(arguments, body) = &expr.kind else { return Some(expr) };
        if matches!(body.kind, ExprKind::Block(_)) {
            return Some(expr);
        }
        for (local, argument) in arguments {
            self.evaluator.locals[*local] = self.value(argument)?;
        }
        self.enter(body)
    }

    fn may_change(&self, global: GlobalId) -> bool {
        let is_free = self.may_resize || !self.plan.sizes.contains_key(&global);
        is_free && self.block.globals.contains(&global) && !self.plan.settings.fixes(global)
    }

    fn value(&mut self, expr: &'e Expr) -> Option<Value> {
        self.evaluator.outer_value(expr).ok()
    }

    fn codes(&self, tiles: &TileSet) -> Numbers {
        Numbers::of_tiles(tiles, self.evaluator.board.kind())
    }

    /// The tiles that match a pattern, or those that do not.
    fn pattern(&mut self, pattern: &'e Pattern, matching: bool) -> Option<Numbers> {
        let mut codes = self.codes(&pattern.fixed);
        for part in &pattern.computed {
            let (first, last, excluded) = match &part.kind {
                ExprKind::Binary(op @ (Binary::Range | Binary::RangeInclusive), first, end) => {
                    (&**first, &**end, *op == Binary::Range)
                }
                _ => (part, part, false),
            };
            let (Value::Tile(first), Value::Tile(last)) = (self.value(first)?, self.value(last)?) else { return None };
            codes = codes.or(&Numbers::range(first.code(), last.code() - i64::from(excluded)));
        }
        Some(polarised(codes, matching))
    }
}

/// The codes themselves, or all the others.
fn polarised(codes: Numbers, inside: bool) -> Numbers {
    if inside { codes } else { Numbers::range(i64::MIN, i64::MAX).without(&codes) }
}
