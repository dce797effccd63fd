//! What would make an int larger or smaller.

use std::collections::BTreeSet;

use super::{Gap, Gauge};
use crate::budget::as_size;
use crate::generate::edit::Edit;
use crate::generate::fit::saturated;
use crate::generate::numbers::Numbers;
use crate::generate::palette::{code_at, holders};
use crate::generate::plan::is_uncounted;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Measure, Scan, Type, Unary};
use crate::value::{Point, Value};

impl<'e> Gauge<'_, 'e> {
    pub(super) fn toward_numbers(&mut self, expr: &'e Expr, allowed: &Numbers) -> Option<Gap> {
        let now = saturated(&self.value(expr)?);
        let nearest = allowed.nearest(now)?;
        // Stopping at the bound every time would make all inputs alike.
        let beyond = self.dice.any_magnitude(nearest.unsigned_abs().min(8)) as i64;
        let target = nearest.saturating_add(if nearest > now { beyond } else { -beyond });
        let target = if allowed.contains(target) && (target >= 0) == (nearest >= 0) { target } else { nearest };
        let gap = self.toward_change(expr, now, target.saturating_sub(now)).unwrap_or_default();
        Some(Gap { distance: nearest.abs_diff(now), ..gap })
    }

    /// Adds `change` to an int whose value is `now`.
    fn toward_change(&mut self, expr: &'e Expr, now: i64, change: i64) -> Option<Gap> {
        let expr = self.enter(expr)?;
        let target = now.saturating_add(change);
        let edit = match &expr.kind {
            ExprKind::Global(global) if self.may_change(*global) => Edit::Assign(*global, Value::Int(target)),
            ExprKind::Measure(Measure::Rows) if self.may_resize => Edit::Grow([change, 0]),
            ExprKind::Measure(Measure::Cols) if self.may_resize => Edit::Grow([0, change]),
            ExprKind::Scan(Scan::Count, pattern) => recount(self.pattern(pattern, true)?, change)?,
            ExprKind::Unary(Unary::Count, source) => return Some(self.toward_count(source, change)),
            ExprKind::Fold(Fold::Count, clauses, _) => return self.toward_filtered(clauses, change),
            ExprKind::Unary(Unary::Value, tile) => {
                let palette = self.plan.palette(self.evaluator.board.kind());
                let Value::Tile(old) = self.value(tile)? else { return None };
                let code = palette.common.nearest(old.code().saturating_add(change))?;
                return self.toward_tiles(tile, Numbers::one(code)).map(|gap| Gap { guessed: true, ..gap });
            }
            ExprKind::Unary(axis @ (Unary::Row | Unary::Col), cell) if cell.ty == Type::Cell => {
                let shift = if *axis == Unary::Row { Point::flat(change, 0) } else { Point::flat(0, change) };
                let target = self.value(cell)?.point().checked_add(shift)?;
                return self.toward_value(cell, &Value::Cell(target));
            }
            ExprKind::Binary(
                op @ (Binary::Add | Binary::Subtract | Binary::Remainder | Binary::Multiply),
                left,
                right,
            ) => {
                let constant = |side: &Expr| matches!(side.kind, ExprKind::Const(_));
                let on_left = *op == Binary::Remainder || constant(right) || (!constant(left) && self.dice.one_in(2));
                let (side, other) = if on_left { (left, right) } else { (right, left) };
                let change = match op {
                    Binary::Subtract if !on_left => change.checked_neg()?,
                    Binary::Multiply => {
                        let factor = saturated(&self.value(other)?);
                        change
                            .checked_div(factor)?
                            .saturating_add((change.checked_rem(factor)? * factor.signum()).signum())
                    }
                    _ => change,
                };
                let now = saturated(&self.value(side)?);
                return self.toward_change(side, now, change);
            }
            // A cost that is infinite, or a count that is 0, lacks a path.
            ExprKind::Query(query) if now == i64::MAX || now == i64::MIN || (now == 0 && change > 0) => {
                return self.toward_path(expr, query, true);
            }
            _ => return None,
        };
        Some(Gap::sure(1, [edit]))
    }

    /// Gives a list or a set `change` more items.
    pub(super) fn toward_count(&mut self, source: &'e Expr, change: i64) -> Gap {
        let edits = self.enter(source).and_then(|source| match &source.kind {
            ExprKind::Scan(Scan::Cells, pattern) => Some(Vec::from_iter(recount(self.pattern(pattern, true)?, change))),
            ExprKind::Scan(_, pattern) => self.pattern(pattern, true).map(|tiles| self.toward_variety(tiles, change)),
            ExprKind::Global(global) if self.plan.forms.get(global).is_some_and(|form| is_uncounted(form)) => {
                let length = as_size((self.value(source)?.count() as u64).saturating_add_signed(change));
                self.may_change(*global).then(|| vec![Edit::Resize(*global, length)])
            }
            ExprKind::Fold(Fold::Set, clauses, item) if change > 0 => self.toward_distinct(clauses, item),
            ExprKind::Fold(_, clauses, _) => self.toward_filtered(clauses, change).map(|gap| gap.edits),
            _ => None,
        });
        Gap::sure(change.unsigned_abs(), edits.unwrap_or_default())
    }

    /// Puts `change` more of `tiles` on the board, in place of repeated ones if there are any.
    fn toward_variety(&mut self, tiles: Numbers, change: i64) -> Vec<Edit> {
        let (board, count) = (&self.evaluator.board, as_size(change.unsigned_abs()));
        let cells = self.dice.sample(holders(board, &tiles), usize::MAX);
        let mut present = BTreeSet::new();
        let repeats: Vec<usize> = cells.into_iter().filter(|&index| !present.insert(code_at(board, index))).collect();
        if change < 0 {
            let gone = self.dice.sample(Vec::from_iter(present), count);
            return gone.into_iter().map(|code| Edit::Remove(Numbers::one(code), u64::MAX)).collect();
        }
        let absent = tiles.without(&Numbers::of_ranges(present.into_iter().map(|code| (code, code))));
        let fresh = (0..absent.len()).map(|place| Numbers::one(absent.nth(place)));
        match repeats.is_empty() {
            true => fresh.take(count.min(board.shape().cells())).map(|tile| Edit::Add(tile, 1)).collect(),
            false => {
                let cells = repeats.into_iter().take(count).map(|index| board.shape().point(index));
                cells.zip(fresh).map(|(cell, tile)| Edit::Paint(None, cell, tile)).collect()
            }
        }
    }

    /// Changes each `x` that gives `{E for x in XS}` an item that it already has.
    fn toward_distinct(&mut self, clauses: &'e [Clause], item: &'e Expr) -> Option<Vec<Edit>> {
        let [Clause::For(local, source)] = clauses else { return None };
        let (mut seen, mut edits) = (BTreeSet::new(), Vec::new());
        for (place, choice) in self.value(source)?.items().enumerate() {
            self.evaluator.locals[*local] = choice.clone();
            if !seen.insert(self.value(item)?) {
                match self.escape(source, place, &choice) {
                    Some(edit) => edits.push(edit),
                    None => self.suspects(item, &mut edits),
                }
            }
        }
        Some(edits)
    }

    /// Lets `change` more items through `for x in XS if C`.
    fn toward_filtered(&mut self, clauses: &'e [Clause], change: i64) -> Option<Gap> {
        let [Clause::For(local, source), Clause::If(filter)] = clauses else { return None };
        let items: Vec<Value> = self.value(source)?.items().collect();
        let (count, mut left, mut all) = (items.len(), change.unsigned_abs(), Gap::default());
        for item in self.dice.sample(items, count) {
            self.evaluator.locals[*local] = item;
            let gap = self.gap(filter, change > 0);
            left -= u64::from(gap.distance > 0);
            all.add(gap);
            if left == 0 {
                break;
            }
        }
        Some(all)
    }
}

/// Gives `change` more cells one of `tiles`.
pub(super) fn recount(tiles: Numbers, change: i64) -> Option<Edit> {
    match change {
        0 => None,
        1.. => Some(Edit::Add(tiles, change.unsigned_abs())),
        _ => Some(Edit::Remove(tiles, change.unsigned_abs())),
    }
}
