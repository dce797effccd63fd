//! Small changes that a designer would try: a wall more or less, a piece moved, taken away or added.

use crate::generate::dice::Dice;
use crate::generate::draft::Draft;
use crate::generate::palette::{Palette, code_at, random_index};
use crate::generate::workshop::{Sample, Workshop};
use crate::model::Symbols;
use crate::value::{Board, Point, TileSet};

/// A change that needs more repair than this is no longer small.
const REPAIR_STEPS: usize = 2;
/// The most cells of one tile that are taken for a piece.
const LARGEST_PIECE: usize = 8;
/// The places that are tried for a piece, or for a cell that is not empty.
const TRIES: usize = 24;

/// `None` if the change breaks an `expect` beyond a quick repair. The input has not been validated.
pub(in crate::generate) fn mutated(workshop: &mut Workshop, draft: &Draft) -> Option<Sample> {
    let (plan, places) = (workshop.plan, Vec::from_iter(draft.places()));
    let filled: Vec<_> = places.into_iter().filter(|case| draft.scope(*case).bulk() > 0).collect();
    let last = draft.places().last()?;
    let case = workshop.dice.pick(&filled).copied().filter(|_| !workshop.dice.one_in(8)).unwrap_or(last);
    let (block, mut scope, mut edits) = (plan.block(case), draft.scope(case).clone(), Vec::new());
    for _ in 0..workshop.dice.among([1, 1, 1, 1, 2, 2, 3]) {
        match scope
            .grid_mut(None)
            .filter(|board| block.has_board && board.shape().cells() > 0 && !workshop.dice.one_in(4))
        {
            Some(board) => {
                let (palette, symbols) = (plan.palette(board.kind()), &plan.model.symbols);
                Editor { board, palette, symbols, dice: &mut workshop.dice }.change();
            }
            None => edits.extend(workshop.mutation(block, &mut scope)),
        }
    }
    let cut = workshop.apply(block, &draft.shared, &mut scope, &edits);
    let draft = workshop.mended(draft, case, &scope, cut, Some(REPAIR_STEPS))?;
    Some(workshop.written(draft))
}

/// The tile that differs from `code` only in being one of `tiles`, or none of them: a goal with a box, for a goal.
pub(super) fn toggled(
    symbols: &Symbols,
    palette: &Palette,
    code: i64,
    tiles: &TileSet,
    is_wanted: bool,
) -> Option<i64> {
    let others =
        symbols.all.iter().filter(|own| own.tiles != *tiles && !own.tiles.contains(palette.tile(palette.plain)));
    let is_alike = |new: &i64| {
        let [old, new] = [code, *new].map(|own| palette.tile(own));
        tiles.contains(new) == is_wanted && others.clone().all(|own| own.tiles.contains(old) == own.tiles.contains(new))
    };
    [code, palette.plain]
        .into_iter()
        .chain((0..palette.all.len().min(256)).map(|place| palette.all.nth(place)))
        .find(is_alike)
}

struct Editor<'e> {
    board: &'e mut Board,
    palette: &'e Palette,
    symbols: &'e Symbols,
    dice: &'e mut Dice,
}

impl Editor<'_> {
    fn change(&mut self) {
        let has_letters = self.palette.groups[1..].iter().any(|group| group.len() > 2);
        let is_done = match self.dice.below(8) {
            0..5 if has_letters && let Some(piece) = self.piece() => self.change_piece(&piece),
            0..2 => self.carry_symbol(),
            2 => self.copy_patch(),
            _ => None,
        };
        if is_done.is_none() {
            self.toggle();
        }
    }

    fn is_empty(&self, index: usize) -> bool {
        self.palette.groups[0].contains(code_at(self.board, index))
    }

    fn set(&mut self, index: usize, code: i64) {
        self.board.set(index, self.palette.tile(code));
    }

    /// A cell that is neither empty nor a wall.
    fn marked(&mut self) -> Option<usize> {
        let cells = [(); TRIES].map(|()| random_index(self.board, self.dice));
        cells
            .into_iter()
            .find(|index| !self.is_empty(*index) && !self.palette.blocking.contains(code_at(self.board, *index)))
    }

    /// Empties a cell, or fills an empty one; with a wall, most often.
    fn toggle(&mut self) {
        let (index, groups) = (random_index(self.board, self.dice), &self.palette.groups);
        let code = match self.palette.blocking.and(&self.palette.common).draw(self.dice) {
            _ if self.palette.is_single(code_at(self.board, index)) => return,
            _ if !self.is_empty(index) => self.palette.plain,
            Some(wall) if !self.dice.one_in(4) => wall,
            _ => {
                let group = &groups[self.dice.below(groups.len())];
                let any = self.dice.up_to(group.len() - 1);
                group.nth(self.dice.among([0, u64::MAX, any]))
            }
        };
        self.set(index, code);
    }

    /// Takes one symbol of a cell to another, and leaves the symbols that it lay on.
    fn carry_symbol(&mut self) -> Option<()> {
        let (from, shape) = (self.marked()?, self.board.shape());
        let tile = self.board.at(from)?;
        let own: Vec<&TileSet> =
            self.symbols.all.iter().map(|own| &own.tiles).filter(|own| own.contains(tile)).collect();
        let near = shape.point(from).checked_add(self.dice.among(Point::ORTHOGONAL)).and_then(|cell| shape.index(cell));
        let to = near.filter(|_| self.dice.one_in(2)).unwrap_or_else(|| random_index(self.board, self.dice));
        let (old, new) = (tile.code(), code_at(self.board, to));
        let carried = self.dice.pick(&own).filter(|tiles| !tiles.contains(self.palette.tile(new))).and_then(|tiles| {
            let toggle = |code, is_wanted| toggled(self.symbols, self.palette, code, tiles, is_wanted);
            toggle(old, false).zip(toggle(new, true))
        });
        let (left, put) = carried.unwrap_or((new, old));
        self.set(from, left);
        self.set(to, put);
        Some(())
    }

    /// Repeats a rectangle somewhere else, so that a good part can spread.
    fn copy_patch(&mut self) -> Option<()> {
        let (shape, old) = (self.board.shape(), self.board.clone());
        let [from, to] = [(); 2].map(|()| shape.point(random_index(self.board, self.dice)));
        let [rows, cols] = [shape.rows, shape.cols].map(|side| 1 + self.dice.any_magnitude(side as u64 / 2) as i64);
        for step in (0..rows).flat_map(|row| (0..cols).map(move |col| Point::flat(row, col))) {
            let cells = [from, to].map(|corner| shape.index(corner.checked_add(step)?));
            if let [Some(from), Some(to)] = cells
                && [from, to].iter().all(|index| !self.palette.is_single(code_at(&old, *index)))
            {
                self.set(to, code_at(&old, from));
            }
        }
        Some(())
    }

    /// The few cells that hold one tile.
    fn piece(&mut self) -> Option<Vec<usize>> {
        let code = self.marked().map(|index| code_at(self.board, index))?;
        let cells = self.board.shape().indices().filter(|index| code_at(self.board, *index) == code);
        Some(Vec::from_iter(cells.take(LARGEST_PIECE + 1))).filter(|cells| cells.len() <= LARGEST_PIECE)
    }

    /// Takes a piece away, puts it somewhere else, or adds one like it with a new letter.
    fn change_piece(&mut self, piece: &[usize]) -> Option<()> {
        let (shape, mut code, choice) = (self.board.shape(), code_at(self.board, piece[0]), self.dice.below(6));
        if choice < 4 {
            piece.iter().for_each(|index| self.set(*index, self.palette.plain));
        } else {
            let group =
                self.palette.groups.iter().filter(|group| group.len() > 2).max_by_key(|own| own.contains(code))?;
            let is_new = |code: &i64| self.board.census().all(|(tile, _)| tile.code() != *code);
            code = (0..group.len().min(64)).map(|place| group.nth(place)).find(is_new)?;
        }
        let steps = piece.iter().filter_map(|index| shape.point(*index).checked_sub(shape.point(piece[0])));
        let steps: Vec<Point> = match self.dice.one_in(3) {
            true => (0..self.dice.among([1, 2, 2, 2, 3, 3])).map(|col| Point::flat(0, col)).collect(),
            false => steps.collect(),
        };
        for _ in 0..if choice == 0 { 0 } else { TRIES } {
            let (corner, is_turned) = (shape.point(random_index(self.board, self.dice)), self.dice.one_in(2));
            let place = |step: &Point| {
                let step = if is_turned { Point { row: step.col, col: step.row, ..*step } } else { *step };
                shape.index(corner.checked_add(step)?).filter(|index| self.is_empty(*index))
            };
            if let Some(cells) = steps.iter().map(place).collect::<Option<Vec<usize>>>() {
                cells.into_iter().for_each(|index| self.set(index, code));
                break;
            }
        }
        Some(())
    }
}
