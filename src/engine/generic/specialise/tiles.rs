//! Tiles: testing them against patterns, and their values.

use super::tables::store_of;
use super::{Flow, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Kind};
use crate::model::{Binary, Expr, ExprKind, Pattern, Type};
use crate::value::{Tile, TileKind, TileSet, Value};

/// The widest range of codes that is looked up in a table.
pub(super) const MAX_TILE_TABLE: u64 = 1024;

/// A pattern with its parts evaluated.
#[derive(Default)]
pub(super) struct Wanted {
    pub(super) fixed: TileSet,
    /// Inclusive ranges that are not known until the kernel runs.
    pub(super) varying: Vec<(TileKind, Reg, Reg)>,
}

/// The code that marks the margin in a store of this width.
pub(super) fn off_code(width: usize) -> i64 {
    i64::MIN >> (64 - 8 * width)
}

impl Specialiser<'_, '_> {
    pub(super) fn off(&self) -> i64 {
        off_code(self.board.store().width())
    }

    /// The codes that a cell of a grid can hold, ascending: the reader and every write see to that.
    pub(super) fn covered(&self, kind: TileKind, width: usize) -> Vec<Interval> {
        let storable = Interval::new(if kind == TileKind::Char { 0 } else { off_code(width) + 1 }, i64::MAX);
        match &self.evaluator.model.symbols.covered {
            Some(tiles) => {
                tiles.ranges(kind).filter_map(|(low, high)| Interval::new(low, high).meet(storable)).collect()
            }
            None => vec![storable],
        }
    }

    /// The range of the codes that a store of this width holds at a cell.
    pub(super) fn stored_range(&self, kind: TileKind, width: usize) -> Interval {
        let storable = Interval::new(off_code(width) + 1, !off_code(width));
        let covered = self.covered(kind, width).into_iter().filter_map(|range| range.meet(storable));
        covered.reduce(Interval::hull).unwrap_or(storable)
    }

    pub(super) fn wanted(&mut self, pattern: &Pattern) -> Flow<Wanted> {
        let mut wanted = Wanted { fixed: pattern.fixed.clone(), varying: Vec::new() };
        for part in &pattern.computed {
            let (first, last) = match &part.kind {
                ExprKind::Binary(op @ (Binary::Range | Binary::RangeInclusive), first, last) => {
                    let (first, (kind, last)) = (self.tile(first)?, self.tile(last)?);
                    (first, (kind, self.code.with(Alu::Sub, last, (*op == Binary::Range).into())))
                }
                _ => self.tile(part).map(|tile| (tile, tile))?,
            };
            match (self.code.value(first.1), self.code.value(last.1)) {
                _ if first.0 != last.0 => return self.decline("this range mixes characters and numbers"),
                (Some(low), Some(high)) => wanted.fixed = wanted.fixed.union(&TileSet::range(first.0, low, high)),
                _ => wanted.varying.push((first.0, first.1, last.1)),
            }
        }
        Ok(wanted)
    }

    pub(super) fn tile(&mut self, expr: &Expr) -> Flow<(TileKind, Reg)> {
        let term = self.expr(expr)?;
        match self.scalar(term)? {
            (Kind::Tile(kind), code) => Ok((kind, code)),
            _ => self.decline("this is not a single tile"),
        }
    }

    /// `subject is pattern`
    pub(super) fn is(&mut self, subject: &Expr, pattern: &Pattern) -> Flow<Reg> {
        let is_cell = subject.ty == Type::Cell;
        let (kind, code) = if is_cell {
            let cell = self.expr(subject)?;
            let (index, slack) = self.index(&cell)?;
            (self.board.kind(), self.tile_at(index, slack))
        } else {
            self.tile(subject)?
        };
        let wanted = self.wanted(pattern)?;
        Ok(self.matches(code, kind, &wanted, is_cell))
    }

    pub(super) fn matches(&mut self, code: Reg, kind: TileKind, wanted: &Wanted, is_cell: bool) -> Reg {
        let mut matches = self.test(code, kind, &wanted.fixed, true, is_cell);
        for &(_, first, last) in wanted.varying.iter().filter(|range| range.0 == kind) {
            let mut hit = if first == last {
                self.code.compute(Alu::Equal, code, first)
            } else {
                let (above, below) =
                    (self.code.compute(Alu::LessOrEqual, first, code), self.code.compute(Alu::LessOrEqual, code, last));
                self.code.compute(Alu::And, above, below)
            };
            if is_cell && self.code.range(first).low <= self.off() {
                let inside = self.code.with(Alu::NotEqual, code, self.off());
                hit = self.code.compute(Alu::And, hit, inside);
            }
            matches = self.code.compute(Alu::Or, hit, matches);
        }
        matches
    }

    pub(super) fn is_open(&mut self, cell: &Term) -> Flow<Reg> {
        let (index, slack) = self.index(cell)?;
        let code = self.tile_at(index, slack);
        Ok(self.test(code, self.board.kind(), &self.evaluator.model.symbols.blocking, false, true))
    }

    /// Whether a code's being in `tiles` is `inclusion`. For a cell's code the margin never passes, and codes that no
    /// cell can hold may go either way, which often leaves one comparison.
    pub(super) fn test(&mut self, code: Reg, kind: TileKind, tiles: &TileSet, inclusion: bool, is_cell: bool) -> Reg {
        let known = self.code.range(code);
        let possible = if is_cell { self.covered(kind, self.board.store().width()) } else { vec![known] };
        let margin = (is_cell && known.has(self.off())).then(|| (Interval::one(self.off()), false));
        let pieces =
            possible.into_iter().filter_map(|range| range.meet(known)).flat_map(|range| cut(range, kind, tiles));
        let mut runs: Vec<(Interval, bool)> =
            margin.into_iter().chain(pieces.map(|(range, is_in)| (range, is_in == inclusion))).collect();
        runs.dedup_by(|next, kept| {
            kept.0.high = if next.1 == kept.1 { next.0.high } else { kept.0.high };
            next.1 == kept.1
        });
        let hull = |truth: bool| runs.iter().filter(|run| run.1 == truth).map(|run| run.0).reduce(Interval::hull);
        let (Some(failing), Some(passing)) = (hull(false), hull(true)) else {
            return self.code.constant(hull(true).is_some().into());
        };
        let span = failing.hull(passing);
        self.code.narrow(code, span);
        let flag = if runs.len() > 3 && span.width() < MAX_TILE_TABLE {
            let passes = |code: i64| runs.iter().any(|(range, truth)| *truth && range.has(code));
            self.lookup(&(span.low..=span.high).map(|code| passes(code).into()).collect::<Vec<i64>>(), span.low, code)
        } else {
            // The runs alternate, so those at odd places are never the more numerous.
            let mut flag = self.code.constant(0);
            for (range, _) in runs.iter().skip(1).step_by(2) {
                let hit = self.within(code, *range);
                flag = self.code.compute(Alu::Or, hit, flag);
            }
            if runs[1].1 { flag } else { self.code.not(flag) }
        };
        self.code.implies(flag, code, [failing, passing]);
        flag
    }

    pub(super) fn tile_value(&mut self, kind: TileKind, code: Reg) -> Flow<Reg> {
        let (symbols, range) = (&self.evaluator.model.symbols, self.code.range(code));
        let overrides = || symbols.all.iter().filter_map(|symbol| Some((&symbol.tiles, symbol.value?)));
        if overrides().any(|(_, value)| !FINITE.has(value)) {
            return self.decline("a symbol's value is too large");
        }
        if range.width() < MAX_TILE_TABLE {
            let values: Vec<i64> = (range.low..=range.high).map(|code| symbols.value(Tile::new(kind, code))).collect();
            let value = self.lookup(&values, range.low, code);
            return self.finite(value);
        }
        let mut value = code;
        if kind == TileKind::Char {
            let ascii: Vec<i64> = (0..128).map(|code| Tile::new(kind, code).natural_value()).collect();
            let clamped = self.code.with(Alu::Min, code, 127);
            value = self.lookup(&ascii, 0, clamped);
        }
        for (tiles, declared) in overrides() {
            let (applies, declared) = (self.test(code, kind, tiles, true, false), self.code.constant(declared));
            value = self.code.select(applies, declared, value);
        }
        self.finite(value)
    }

    /// A tile as a choice among the few that it can be.
    pub(super) fn enumerated(&mut self, kind: TileKind, code: Reg) -> Flow<Term> {
        let range = self.code.range(code);
        if range.width() >= MAX_TILE_TABLE {
            return self.decline("this may be too many different tiles");
        }
        let place = self.code.with(Alu::Sub, code, range.low);
        Ok(self.choice(place, (range.low..=range.high).map(|code| Value::Tile(Tile::new(kind, code))).collect()))
    }

    /// `table[cell]`, for a further grid or a table of costs.
    pub(super) fn table_at(&mut self, table: &Term, cell: &Term) -> Flow<Term> {
        let Term::Known(table) = table else { return self.decline("which table this is varies") };
        let (made, width) = (self.stored(table), store_of(table).width());
        let shape = if let Value::Grid(grid) = table { grid.shape() } else { self.shape };
        if width == 8 || store_of(table).bytes().len() != shape.slots() * width {
            return self.decline("this table's numbers are too large");
        }
        let (index, off) = (self.index_in(cell, shape)?.0, off_code(width));
        let code = self.code.load(made.array, width, index, Interval::new(off, !off));
        let is_present = self.code.with(Alu::NotEqual, code, off);
        if let Value::Grid(grid) = table {
            self.exit_unless(is_present, Status::Fault)?;
            let code = self.code.narrow(code, self.stored_range(grid.kind(), width));
            return Ok(self.term(Kind::Tile(grid.kind()), code));
        }
        let infinity = self.code.constant(i64::MAX);
        let cost = self.code.select(is_present, code, infinity);
        Ok(Term::Scalar(Kind::Int, self.code.narrow(cost, Interval::new(0, i64::MAX))))
    }
}

/// Cuts a range where `tiles` begin and end, and says of each piece whether it is in them.
fn cut(range: Interval, kind: TileKind, tiles: &TileSet) -> Vec<(Interval, bool)> {
    let mut pieces = Vec::new();
    let mut next = Some(range.low);
    for hit in tiles.ranges(kind).filter_map(|(low, high)| Interval::new(low, high).meet(range)) {
        pieces.extend(next.filter(|next| *next < hit.low).map(|next| (Interval::new(next, hit.low - 1), false)));
        pieces.push((hit, true));
        next = hit.high.checked_add(1);
    }
    pieces.extend(next.filter(|next| *next <= range.high).map(|next| (Interval::new(next, range.high), false)));
    pieces
}
