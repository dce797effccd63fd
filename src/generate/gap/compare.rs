//! What would turn a test or a comparison round.

use super::{Gap, Gauge, polarised};
use crate::generate::draft::GridId;
use crate::generate::edit::Edit;
use crate::generate::fit::{numbers, saturated};
use crate::generate::numbers::Numbers;
use crate::generate::texture::steps_between;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Measure, Scan, Type, Unary};
use crate::value::{Point, Value};

/// Stands for the distance to an infinity, and leaves room to add.
const FAR: u64 = 1 << 40;

impl<'e> Gauge<'_, 'e> {
    /// For a condition with no logic in it, which has the other value than `wanted`.
    pub(super) fn atom(&mut self, condition: &'e Expr, wanted: bool) -> Gap {
        let gap = self.directed(condition, wanted).unwrap_or_else(|| Gap::sure(1, []));
        let distance = gap.distance.clamp(1, FAR);
        if !gap.edits.is_empty() {
            return Gap { distance, ..gap };
        }
        let mut suspects = Vec::new();
        self.suspects(condition, &mut suspects);
        Gap { distance, edits: self.dice.sample(suspects, 1), guessed: true }
    }

    fn directed(&mut self, condition: &'e Expr, wanted: bool) -> Option<Gap> {
        match &condition.kind {
            ExprKind::Is(subject, pattern) => {
                let tiles = self.pattern(pattern, wanted)?;
                self.toward_tiles(subject, tiles)
            }
            ExprKind::Unary(Unary::Open, cell) => {
                self.toward_tiles(cell, polarised(self.codes(&self.plan.model.symbols.blocking), !wanted))
            }
            ExprKind::Query(query) => self.toward_path(condition, query, wanted),
            ExprKind::Binary(Binary::In, item, range) if item.ty == Type::Int => {
                let allowed = polarised(numbers(self.evaluator, range).ok()?, wanted);
                self.toward_numbers(item, &allowed)
            }
            ExprKind::Binary(Binary::In, item, source) => self.toward_membership(item, source, wanted),
            ExprKind::Binary(op, left, right) => {
                // Either side may give way, unless one is a constant.
                let flipped = !matches!(right.kind, ExprKind::Const(_)) && self.dice.one_in(2);
                let first = self.toward_relation(*op, [left, right], flipped, wanted);
                if first.as_ref().is_some_and(|gap| !gap.edits.is_empty()) {
                    return first;
                }
                self.toward_relation(*op, [left, right], !flipped, wanted).or(first)
            }
            _ => None,
        }
    }

    /// Changes the left side, or if `flipped` the right.
    fn toward_relation(&mut self, op: Binary, sides: [&'e Expr; 2], flipped: bool, wanted: bool) -> Option<Gap> {
        let (side, target) = (sides[usize::from(flipped)], self.value(sides[usize::from(!flipped)])?);
        let [below, equal, above] = match op {
            Binary::Equal => [false, true, false],
            Binary::NotEqual => [true, false, true],
            Binary::Less => [!flipped, false, flipped],
            Binary::LessOrEqual => [!flipped, true, flipped],
            Binary::Greater => [flipped, false, !flipped],
            Binary::GreaterOrEqual => [flipped, true, !flipped],
            _ => return None,
        }
        .map(|holds| holds == wanted);
        let around = |at: i64| {
            let ranges =
                [(below, i64::MIN, at.saturating_sub(1)), (equal, at, at), (above, at.saturating_add(1), i64::MAX)];
            Numbers::of_ranges(ranges.into_iter().filter(|range| range.0).map(|range| (range.1, range.2)))
        };
        match &target {
            _ if side.ty == Type::Int => self.toward_numbers(side, &around(saturated(&target))),
            Value::Tile(tile) => self.toward_tiles(side, around(tile.code())),
            _ if equal && !below && !above => self.toward_value(side, &target),
            _ => None,
        }
    }

    /// Makes a tile, or the tile of a cell, one of `tiles`.
    fn toward_tiles(&mut self, subject: &'e Expr, tiles: Numbers) -> Option<Gap> {
        let subject = self.enter(subject)?;
        let edit = match &subject.kind {
            ExprKind::Unary(Unary::TileAt, cell) => return self.toward_tiles(cell, tiles),
            ExprKind::Global(global) if subject.ty == Type::Tile => {
                let palette = self.plan.palette(crate::value::TileKind::Char);
                Edit::Assign(*global, Value::Tile(palette.tile(palette.draw_from(&tiles, self.dice)?)))
            }
            ExprKind::Global(global)
                if self.block.globals.contains(global) && (!self.block.has_board || self.dice.one_in(2)) =>
            {
                Edit::Move(*global, tiles)
            }
            _ => {
                let (id, cell) = self.cell_of(subject).filter(|(id, _)| id.is_some() || self.block.has_board)?;
                Edit::Paint(id, cell, tiles)
            }
        };
        Some(Gap::sure(1, [edit]))
    }

    /// The place on a grid that an expression names, or takes its tile from.
    fn cell_of(&mut self, expr: &'e Expr) -> Option<(GridId, Point)> {
        match &expr.kind {
            ExprKind::Unary(Unary::TileAt, cell) => self.cell_of(cell),
            ExprKind::Binary(Binary::Lookup, grid, cell) => match grid.kind {
                ExprKind::Global(global) if grid.ty == Type::Grid => Some((Some(global), self.value(cell)?.point())),
                _ => None,
            },
            _ if expr.ty == Type::Cell => Some(self.value(expr)?.point())
                .filter(|cell| self.evaluator.board.shape().contains(*cell))
                .map(|cell| (None, cell)),
            _ => None,
        }
    }

    fn toward_numbers(&mut self, expr: &'e Expr, allowed: &Numbers) -> Option<Gap> {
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
            ExprKind::Global(global) => Edit::Assign(*global, Value::Int(target)),
            ExprKind::Measure(Measure::Rows) => Edit::Grow([change, 0]),
            ExprKind::Measure(Measure::Cols) => Edit::Grow([0, change]),
            ExprKind::Scan(Scan::Count, pattern) => recount(self.pattern(pattern, true)?, change)?,
            ExprKind::Unary(Unary::Count, source) => return Some(self.toward_count(source, change)),
            ExprKind::Fold(Fold::Count, clauses, _) => return self.toward_filtered(clauses, change),
            ExprKind::Unary(Unary::Value, tile) => {
                let palette = self.plan.palette(self.evaluator.board.kind());
                let Value::Tile(old) = self.value(tile)? else { return None };
                let code = palette.common.nearest(old.code().saturating_add(change))?;
                return self.toward_tiles(tile, Numbers::range(code, code)).map(guess);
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
        let edits = self.enter(source).and_then(|source| {
            let ExprKind::Scan(scan, pattern) = &source.kind else { return None };
            let tiles = self.pattern(pattern, true)?;
            if *scan == Scan::Cells {
                return Some(recount(tiles, change).into_iter().collect());
            }
            let census: Vec<_> =
                self.evaluator.board.census().filter(|(tile, _)| tiles.contains(tile.code())).collect();
            let only = |code: i64| Numbers::range(code, code);
            if change < 0 {
                let gone = self.dice.sample(census, change.unsigned_abs() as usize);
                return Some(gone.iter().map(|(tile, _)| Edit::Remove(only(tile.code()), u64::MAX)).collect());
            }
            let absent = census.iter().fold(tiles, |absent, (tile, _)| absent.without(&only(tile.code())));
            let repeated: Vec<_> = census.iter().filter(|(_, count)| *count > 1).collect();
            let spare = self
                .dice
                .pick(&repeated)
                .map(|(tile, _)| self.evaluator.board.cells(&crate::value::TileSet::one(*tile)));
            Some(match spare.and_then(|cells| cells.get(self.dice.below(cells.len()))) {
                Some(cell) => vec![Edit::Paint(None, cell.point(), absent)],
                None => vec![Edit::Add(absent, 1)],
            })
        });
        Gap::sure(change.unsigned_abs(), edits.unwrap_or_else(Vec::new))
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

    fn toward_membership(&mut self, item: &'e Expr, source: &'e Expr, wanted: bool) -> Option<Gap> {
        if let ExprKind::Scan(Scan::Cells, pattern) = &self.enter(source)?.kind {
            let tiles = self.pattern(pattern, wanted)?;
            return self.toward_tiles(item, tiles);
        }
        let members: Vec<Value> = self.value(source)?.items().collect();
        if item.ty == Type::Tile {
            let codes = members.iter().filter_map(|member| {
                if let Value::Tile(tile) = member { Some((tile.code(), tile.code())) } else { None }
            });
            return self.toward_tiles(item, polarised(Numbers::of_ranges(codes), wanted));
        }
        let member = self.dice.pick(&members).filter(|_| wanted)?;
        self.toward_value(item, member)
    }

    /// Makes a cell, a word or a set equal to `target`.
    fn toward_value(&mut self, expr: &'e Expr, target: &Value) -> Option<Gap> {
        let expr = self.enter(expr)?;
        match (&expr.kind, target, self.value(expr)?) {
            (ExprKind::Global(global), Value::Cell(_) | Value::List(_), _) => {
                Some(Gap::sure(1, [Edit::Assign(*global, target.clone())]))
            }
            (ExprKind::Scan(Scan::Find, pattern), Value::Cell(cell), Value::Cell(now)) => {
                let (inside, outside) = (self.pattern(pattern, true)?, self.pattern(pattern, false)?);
                Some(Gap::sure(
                    steps_between(*cell, now),
                    [Edit::Paint(None, now, outside), Edit::Paint(None, *cell, inside)],
                ))
            }
            (_, Value::Set(wanted), Value::Set(now)) => {
                let (missing, extra) = (wanted.difference(&now), now.difference(wanted));
                let mut gap = Gap::sure((missing.len() + extra.len()) as u64, []);
                if let ExprKind::Scan(Scan::Cells, pattern) = &expr.kind {
                    for (cells, matching) in [(extra, false), (missing, true)] {
                        let tiles = self.pattern(pattern, matching)?;
                        gap.edits.extend(cells.iter().map(|cell| Edit::Paint(None, cell.point(), tiles.clone())));
                    }
                }
                Some(gap)
            }
            (_, Value::List(wanted), Value::List(now)) => {
                let differing = wanted.iter().zip(now.iter()).filter(|(wanted, now)| wanted != now).count();
                Some(Gap::sure((differing + wanted.len().abs_diff(now.len())) as u64, []))
            }
            _ => None,
        }
    }

    /// Changes to whatever an expression looks at. What lies under a `for` or in a query is left to chance.
    fn suspects(&mut self, expr: &'e Expr, found: &mut Vec<Edit>) {
        let Some(expr) = self.enter(expr) else { return };
        match &expr.kind {
            ExprKind::Global(global) if self.block.globals.contains(global) => {
                let items = crate::generate::draft::parts(&self.evaluator.globals[*global]).len();
                if expr.ty != Type::Grid {
                    found.push(Edit::Redraw(
                        *global,
                        (items > 0 && !self.dice.one_in(4)).then(|| self.dice.below(items)),
                    ));
                }
            }
            ExprKind::Binary(Binary::Index, list, place)
                if let ExprKind::Global(global) = self.plan.resolve(list).kind =>
            {
                found.extend(
                    self.value(place).map(|place| Edit::Redraw(global, usize::try_from(saturated(&place)).ok())),
                );
            }
            ExprKind::Unary(Unary::TileAt, _) | ExprKind::Binary(Binary::Lookup, ..) => {
                let tiles = self.plan.palette(self.evaluator.board.kind()).common.clone();
                found.extend(self.cell_of(expr).map(|(id, cell)| Edit::Paint(id, cell, tiles)));
            }
            ExprKind::Scan(Scan::Find, pattern) => {
                found.extend(self.pattern(pattern, true).map(|tiles| Edit::Remove(tiles, 1)))
            }
            ExprKind::Fold(..) | ExprKind::Query(_) => {}
            _ => expr.children().into_iter().for_each(|child| self.suspects(child, found)),
        }
    }
}

fn guess(gap: Gap) -> Gap {
    Gap { guessed: true, ..gap }
}

/// Gives `change` more cells one of `tiles`.
pub(super) fn recount(tiles: Numbers, change: i64) -> Option<Edit> {
    match change {
        0 => None,
        1.. => Some(Edit::Add(tiles, change.unsigned_abs())),
        _ => Some(Edit::Remove(tiles, change.unsigned_abs())),
    }
}
