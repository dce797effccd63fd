//! Fits a grid to its size, and the cells that are read to the board.

use std::sync::Arc;

use super::{Fitter, Removed, UNPLACED, amount};
use crate::budget::as_size;
use crate::diagnostic::{Result, Span};
use crate::generate::draft::{GridId, parts_mut};
use crate::generate::numbers::Numbers;
use crate::generate::palette::{Palette, code_at, digits, holders};
use crate::generate::plan::Size;
use crate::generate::{edit, failure, texture};
use crate::model::{Expr, GridForm, GridSize, Notation};
use crate::value::{Board, Point, Shape, Tile, Value};

impl<'w: 'e, 'e> Fitter<'_, 'w, 'e> {
    pub(super) fn grid_step(
        &mut self,
        id: GridId,
        form: &'w GridForm,
        span: Span,
        old: Option<&Arc<Board>>,
    ) -> Result<()> {
        // A further grid is most often laid over the board.
        let like = (id.is_some() && self.removed.is_some()).then(|| self.evaluator.board.shape());
        let (grid, removed) = self.grid(id, form, span, old, like)?;
        self.scope.put_grid(id, grid);
        if id.is_none() {
            self.scope.load(&mut self.evaluator);
            self.removed = Some(removed);
            self.place_cells();
        }
        self.scope.load(&mut self.evaluator);
        Ok(())
    }

    /// A new grid whose size comes from its text is as near to `like` as it may be.
    pub(super) fn grid(
        &mut self,
        id: GridId,
        form: &'w GridForm,
        span: Span,
        old: Option<&Arc<Board>>,
        like: Option<Shape>,
    ) -> Result<(Arc<Board>, Removed)> {
        let shape = match form {
            GridForm::Sized(size, _) | GridForm::Filled(size, _) => self.shape(size)?,
            GridForm::Measured { limits, .. } => {
                let like = old.map(|old| (old.shape(), self.cut.growth)).or(like.map(|shape| (shape, [0; 2])));
                self.measured(id, limits.as_deref(), span, like)?
            }
        };
        self.grow(shape.layers.max(1).saturating_mul(shape.rows.max(1)).saturating_mul(shape.cols.max(1)))?;
        let before = old.map_or(shape, |old| old.shape());
        let removed = [0, 1, 2].map(|axis| {
            let (before, after) = (sides(before)[axis], sides(shape)[axis]);
            (self.cut.lines[axis].min(after), before.saturating_sub(after))
        });
        let grid = match form {
            GridForm::Filled(_, tile) => Board::filled(shape, self.filling(tile)?),
            GridForm::Sized(_, notation) | GridForm::Measured { notation, .. } => {
                let old = old.filter(|old| old.shape().cells() > 0).map(|old| (&**old, removed));
                self.painted(id, shape, *notation, old)
            }
        };
        Ok((Arc::new(grid), removed))
    }

    fn shape(&mut self, size: &'w GridSize) -> Result<Shape> {
        let layers = size.layers.as_ref().map_or(Ok(1), |layers| amount(&mut self.evaluator, layers))?;
        Ok(Shape::new(layers, amount(&mut self.evaluator, &size.rows)?, amount(&mut self.evaluator, &size.cols)?))
    }

    fn measured(
        &mut self,
        id: GridId,
        limits: Option<&'w [Expr; 2]>,
        span: Span,
        like: Option<(Shape, [i64; 2])>,
    ) -> Result<Shape> {
        let settings = &self.workshop.plan.settings.sides;
        let mut side = |axis: usize, name: &str| -> Result<usize> {
            let setting = settings[axis].as_ref().filter(|_| id.is_none());
            let allowed = self.allowed(limits.map(|limits| &limits[axis]), setting, name, span)?;
            let side = match like {
                Some((shape, growth)) => (sides(shape)[axis + 1] as i64).saturating_add(growth[axis]),
                None => self.size(Size::Side, self.workshop.wishes.sides.map(|sides| sides[axis]), &allowed),
            };
            let side = allowed.and(&Numbers::range(1, i64::MAX)).nearest(side);
            side.map(|side| as_size(side as u64)).ok_or_else(|| failure::bad_size(span))
        };
        Ok(Shape::new(1, side(0, "rows")?, side(1, "cols")?))
    }

    fn filling(&mut self, tile: &'w Expr) -> Result<Tile> {
        match self.evaluator.outer_value(tile)? {
            Value::Tile(tile) => Ok(tile),
            other => unreachable!("checked to be a tile: {other:?}"),
        }
    }

    fn painted(&mut self, id: GridId, shape: Shape, notation: Notation, old: Option<(&Board, Removed)>) -> Board {
        let kind = notation.kind();
        let (plan, dice) = (self.workshop.plan, &mut self.workshop.dice);
        let palette = plan.palette(kind);
        // A further grid is often the board rearranged, as a target is.
        let is_like_board =
            id.is_some() && (self.evaluator.board.shape(), self.evaluator.board.kind()) == (shape, kind);
        let mut board = match old {
            Some((old, _)) if old.shape() == shape => old.clone(),
            Some((old, removed)) => resized(old, shape, removed, palette),
            None if let Some(pattern) = self.workshop.wishes.pattern.filter(|_| id.is_none()) => {
                let (board, ends) = pattern.paint(shape, palette);
                self.workshop.ends = ends.into_iter().rev().collect();
                board
            }
            None if is_like_board && dice.one_in(2) => {
                let mut copy = Board::clone(&self.evaluator.board);
                (0..=dice.below(shape.cells() + 1)).for_each(|_| edit::swap(&mut copy, dice));
                copy
            }
            None => texture::fill(shape, palette, &plan.model.symbols, dice),
        };
        if notation == Notation::Digits {
            let (digits, usable) = (digits(), palette.common.and(&digits()));
            for index in shape.indices() {
                if !digits.contains(code_at(&board, index)) {
                    board.set(index, palette.tile(usable.draw(dice).unwrap_or_default()));
                }
            }
        }
        let floor = &palette.groups[0];
        if self.workshop.has_one_floor
            && (2..=3).contains(&floor.len())
            && b" .".iter().any(|own| palette.tile(palette.plain) == Tile::Char(char::from(*own)))
        {
            holders(&board, floor).into_iter().for_each(|index| board.set(index, palette.tile(palette.plain)));
        }
        if id.is_none() {
            palette.settle(&mut board, dice);
        }
        // A row of spaces would be read as a blank line.
        let visible = palette.common.without(&Numbers::one(' ' as i64));
        for row in shape.row_ranges().filter(|row| !row.is_empty()) {
            if row.clone().all(|index| board.at(index) == Some(Tile::Char(' '))) {
                let code = visible.and(&palette.blocking).draw(dice).or_else(|| visible.draw(dice));
                board.set(row.start + dice.below(row.len()), palette.tile(code.unwrap_or(palette.plain)));
            }
        }
        board
    }

    /// Places the cells that were read before the board.
    pub(super) fn place_cells(&mut self) {
        let mut values = std::mem::take(&mut self.scope.values);
        let settings = &self.workshop.plan.settings;
        values
            .iter_mut()
            .filter(|(global, _)| !settings.fixes(**global))
            .for_each(|(_, value)| self.place_within(value));
        self.scope.values = values;
    }

    fn place_within(&mut self, value: &mut Value) {
        match value {
            Value::Cell(cell) => *cell = self.place(*cell),
            _ => parts_mut(value).into_iter().flatten().for_each(|part| self.place_within(part)),
        }
    }

    /// Where a cell is after the cut.
    pub(super) fn place(&mut self, cell: Point) -> Point {
        let shape = self.evaluator.board.shape();
        let dice = &mut self.workshop.dice;
        match (self.removed, cell) {
            // The board comes later, in each case, and may be small.
            (None, UNPLACED) => Point::flat(dice.any_magnitude(7) as i64, dice.any_magnitude(7) as i64),
            (None, _) => cell,
            (Some(_), UNPLACED) if let Some(end) = self.workshop.ends.pop().filter(|own| shape.contains(*own)) => {
                Point { layer: 0, ..end }
            }
            (Some(_), UNPLACED) => {
                Point::flat(dice.below(shape.rows.max(1)) as i64, dice.below(shape.cols.max(1)) as i64)
            }
            (Some(removed), _) => moved(cell, shape, removed),
        }
    }
}

pub(in crate::generate) fn sides(shape: Shape) -> [usize; 3] {
    [shape.layers, shape.rows, shape.cols]
}

/// A cell of a line that went moves to the next line that is left.
fn moved(cell: Point, shape: Shape, removed: Removed) -> Point {
    Point::from([0, 1, 2].map(|axis| {
        let (at, (first, count)) = (as_size(cell.parts()[axis].max(0) as u64), removed[axis]);
        let at = if at < first { at } else { at.saturating_sub(count).max(first) };
        at.min(sides(shape)[axis].saturating_sub(1)) as i64
    }))
}

/// The grid without the lines that went. Where it grows, it repeats.
pub(in crate::generate) fn resized(old: &Board, shape: Shape, removed: Removed, palette: &Palette) -> Board {
    let mut board = Board::filled(shape, palette.tile(palette.plain));
    for index in shape.indices() {
        let source = Point::from([0, 1, 2].map(|axis| {
            let (at, (first, count)) = (shape.point(index).parts()[axis] as usize, removed[axis]);
            ((if at < first { at } else { at + count }) % sides(old.shape())[axis]) as i64
        }));
        old.get(source).into_iter().for_each(|tile| board.set(index, tile));
    }
    for single in &palette.singles {
        let lost = holders(old, single).pop().filter(|_| holders(&board, single).is_empty());
        let Some(from) = lost else { continue };
        let to = shape.index(moved(old.shape().point(from), shape, removed));
        if let Some(to) = to.filter(|to| !palette.is_single(code_at(&board, *to))) {
            board.set(to, palette.tile(code_at(old, from)));
        }
    }
    board
}
