//! Changes to a scope. After any of them the scope must be fitted again.

use super::dice::Dice;
use super::draft::{GridId, HOLE, Scope, parts_mut};
use super::fit::Cut;
use super::numbers::Numbers;
use super::palette::{code_at, holders, random_index};
use super::plan::Block;
use super::workshop::Workshop;
use crate::model::GlobalId;
use crate::value::{Board, Point, Value};

/// A condition may ask for any length, and a list of more items than this would be refused as too large anyway.
const LONGEST_RESIZED: usize = 1 << 23;

#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// Gives a cell one of these tiles.
    Paint(GridId, Point, Numbers),
    /// Gives these tiles to so many more cells of the board.
    Add(Numbers, u64),
    /// Takes these tiles from so many cells of the board.
    Remove(Numbers, u64),
    Assign(GlobalId, Value),
    /// Moves a cell that is read onto one of these tiles.
    Move(GlobalId, Numbers),
    /// Draws a value again, or one item of it.
    Redraw(GlobalId, Option<usize>),
    /// Gives this length to a list whose length nothing states.
    Resize(GlobalId, usize),
    /// Adds rows and columns to the grids whose size comes from their text.
    Grow([i64; 2]),
}

impl<'w> Workshop<'w> {
    /// Applies the edits that concern what `block` reads, and returns the cut to fit the scope with.
    pub(super) fn apply(&mut self, block: &Block, outer: &Scope, scope: &mut Scope, edits: &[Edit]) -> Cut {
        let mut cut = Cut { lines: [usize::MAX; 3], item: usize::MAX, growth: [0; 2] };
        for edit in edits {
            match edit {
                Edit::Grow(growth) => cut.growth = *growth,
                Edit::Paint(None, ..) | Edit::Add(..) | Edit::Remove(..) if !block.has_board => {}
                Edit::Paint(id, cell, tiles) => {
                    scope.grid_mut(*id).into_iter().for_each(|grid| self.paint(*id, grid, *cell, tiles))
                }
                Edit::Add(tiles, count) => {
                    scope.grid_mut(None).into_iter().for_each(|board| self.add(board, tiles, *count))
                }
                Edit::Remove(tiles, count) => {
                    scope.grid_mut(None).into_iter().for_each(|board| self.remove(board, tiles, *count))
                }
                Edit::Assign(global, _) | Edit::Move(global, _) | Edit::Redraw(global, _) | Edit::Resize(global, _)
                    if !block.globals.contains(global) => {}
                Edit::Assign(global, value) => drop(scope.values.insert(*global, value.clone())),
                Edit::Move(global, tiles) => {
                    let Some(board) = scope.board.as_ref().or(outer.board.as_ref()) else { continue };
                    let cells = holders(board, tiles).into_iter().map(|index| board.shape().point(index));
                    let cells: Vec<Point> = cells.filter(|cell| cell.layer == 0).collect();
                    scope.values.extend(self.dice.pick(&cells).map(|cell| (*global, Value::Cell(*cell))));
                }
                Edit::Resize(global, length) => {
                    let items = scope.values.get_mut(global).and_then(parts_mut);
                    items.into_iter().for_each(|items| items.resize((*length).min(LONGEST_RESIZED), HOLE));
                }
                Edit::Redraw(global, place) => {
                    let items = scope.values.get_mut(global).and_then(parts_mut);
                    match items.zip(*place).and_then(|(items, place)| items.get_mut(place)) {
                        Some(item) => *item = HOLE,
                        None => drop(scope.values.remove(global)),
                    }
                }
            }
        }
        cut
    }

    fn paint(&mut self, id: GridId, grid: &mut Board, cell: Point, tiles: &Numbers) {
        let palette = self.plan.palette(grid.kind());
        // When only some tiles are ruled out, an empty cell is the least likely to break something else.
        let plain = (tiles.contains(palette.plain) && tiles != &palette.common && !self.dice.one_in(4))
            .then_some(palette.plain);
        let code = plain.or_else(|| palette.draw_from(tiles, &mut self.dice));
        match grid.shape().index(cell).zip(code) {
            Some((index, code)) if id.is_none() => palette.paint(grid, index, code),
            Some((index, code)) => grid.set(index, palette.tile(code)),
            None => {}
        }
    }

    fn add(&mut self, board: &mut Board, tiles: &Numbers, count: u64) {
        let palette = self.plan.palette(board.kind());
        let empty = holders(board, &Numbers::one(palette.plain).without(tiles));
        let room = if empty.len() as u64 >= count { empty } else { holders(board, &palette.common.without(tiles)) };
        for index in self.dice.sample(room, count.try_into().unwrap_or(usize::MAX)) {
            palette.draw_from(tiles, &mut self.dice).into_iter().for_each(|code| palette.paint(board, index, code));
        }
    }

    fn remove(&mut self, board: &mut Board, tiles: &Numbers, count: u64) {
        let palette = self.plan.palette(board.kind());
        let others = palette.groups.iter().map(|group| group.without(tiles)).find(|rest| !rest.is_empty());
        for index in self.dice.sample(holders(board, tiles), count.try_into().unwrap_or(usize::MAX)) {
            let code = others.as_ref().and_then(|others| others.draw(&mut self.dice));
            board.set(index, palette.tile(code.unwrap_or(palette.plain)));
        }
    }

    /// A small change of any kind. It is made at once if it is to a grid.
    pub(super) fn mutation(&mut self, block: &Block, scope: &mut Scope) -> Option<Edit> {
        let grids = scope.grids().filter(|(id, grid)| (id.is_some() || block.has_board) && grid.shape().cells() > 0);
        let grids: Vec<GridId> = grids.map(|(id, _)| id).collect();
        let values: Vec<GlobalId> =
            block.globals.iter().copied().filter(|at| scope.grid(Some(*at)).is_none()).collect();
        if let Some(&id) = self.dice.pick(&grids).filter(|_| values.is_empty() || !self.dice.one_in(3)) {
            let grid = scope.grid_mut(id)?;
            let palette = self.plan.palette(grid.kind());
            let (index, other) = (random_index(grid, &mut self.dice), random_index(grid, &mut self.dice));
            let code = match self.dice.below(6) {
                0 | 1 => None,
                2 => Some(palette.plain),
                3 => palette.common.nearest(code_at(grid, other).saturating_add(self.dice.between(-1, 1))),
                _ => Some(palette.draw(&mut self.dice)),
            };
            match code {
                Some(code) => grid.set(index, palette.tile(code)),
                None => swap(grid, &mut self.dice),
            }
            return None;
        }
        let global = *self.dice.pick(&values)?;
        Some(match scope.values.get(&global)? {
            // Sizes are changed only on purpose: a larger one is never simpler, and `--max` must keep its own.
            _ if self.plan.sizes.contains_key(&global) && block.ranged => return None,
            Value::Int(number) if self.dice.one_in(2) => {
                Edit::Assign(global, Value::Int(number.saturating_add(self.dice.among([-1, 1]))))
            }
            Value::List(items) if !items.is_empty() => Edit::Redraw(global, Some(self.dice.below(items.len()))),
            _ => Edit::Redraw(global, None),
        })
    }
}

/// Exchanges the tiles of two cells.
pub(super) fn swap(board: &mut Board, dice: &mut Dice) {
    if board.shape().cells() == 0 {
        return;
    }
    let (first, second) = (random_index(board, dice), random_index(board, dice));
    if let Some((a, b)) = board.at(first).zip(board.at(second)) {
        board.set(first, b);
        board.set(second, a);
    }
}
