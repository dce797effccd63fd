//! What would turn a test or a comparison round.

use super::{Gap, Gauge, polarised};
use crate::generate::draft::{GridId, parts};
use crate::generate::edit::Edit;
use crate::generate::fit::{numbers, saturated};
use crate::generate::numbers::Numbers;
use crate::generate::texture::steps_between;
use crate::model::{Binary, Expr, ExprKind, ReadForm, Scan, Type, Unary};
use crate::value::{Point, TileKind, Value};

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
    pub(super) fn toward_tiles(&mut self, subject: &'e Expr, tiles: Numbers) -> Option<Gap> {
        let subject = self.enter(subject)?;
        let edit = match &subject.kind {
            ExprKind::Unary(Unary::TileAt, cell) => return self.toward_tiles(cell, tiles),
            ExprKind::Global(global) if subject.ty == Type::Tile => {
                let palette = self.plan.palette(TileKind::Char);
                let code = match self.plan.forms.get(global) {
                    Some(ReadForm::Tile(Some(range))) => {
                        numbers(self.evaluator, &range.values).ok()?.and(&tiles).draw(self.dice)
                    }
                    _ => palette.draw_from(&tiles, self.dice),
                };
                Edit::Assign(*global, Value::Tile(palette.tile(code?)))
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

    /// Makes a cell, a text, a list or a set equal to `target`.
    pub(super) fn toward_value(&mut self, expr: &'e Expr, target: &Value) -> Option<Gap> {
        let expr = self.enter(expr)?;
        match (&expr.kind, target, self.value(expr)?) {
            (ExprKind::Global(global), Value::Cell(_) | Value::List(_) | Value::Text(_), _) => {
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
    pub(super) fn suspects(&mut self, expr: &'e Expr, found: &mut Vec<Edit>) {
        let Some(expr) = self.enter(expr) else { return };
        match &expr.kind {
            ExprKind::Global(global) if self.may_change(*global) => {
                let items = parts(&self.evaluator.globals[*global]).len();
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
            // Nothing in the body can be evaluated from outside, but the values that it names need no evaluating.
            ExprKind::Call(..) | ExprKind::Recursive(..) => expr.walk(&mut |part| {
                if matches!(part.kind, ExprKind::Global(global) if self.may_change(global)) {
                    self.suspects(part, found);
                }
            }),
            _ => expr.children().into_iter().for_each(|child| self.suspects(child, found)),
        }
    }
}
