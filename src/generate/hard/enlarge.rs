//! Scales a small hard level up, by repeating one band of its rows and one of its columns. Its edges stay as they are,
//! and with them the turns that join the repeated parts.

use crate::generate::dice::Dice;
use crate::generate::draft::Draft;
use crate::generate::palette::code_at;
use crate::generate::workshop::{Sample, Workshop};
use crate::value::{Board, Point, Value};

/// Sides that differ by a multiple of this can be joined by a band of any width in `Bands::random`.
pub(super) const PERIOD: i64 = 6;
const REPAIR_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Bands {
    /// For the rows and for the columns: the first line of the band, and its width.
    lines: [(i64, i64); 2],
    /// Otherwise only walls and floors are repeated, so that the states do not multiply with the pieces.
    repeats_pieces: bool,
}

impl Bands {
    pub(super) fn random(small: &Board, dice: &mut Dice) -> Bands {
        let lines = [small.shape().rows as i64, small.shape().cols as i64].map(|side| {
            let width = dice.among([1, 2, 2, 3, 3, PERIOD, PERIOD]).min(side);
            // Repeating an edge often only pads the level, which at least loses nothing.
            if dice.one_in(5) { (side - 1, 1) } else { (dice.between(0, side - width), width) }
        });
        Bands { lines, repeats_pieces: dice.one_in(2) }
    }

    /// `large` with the board and the cells of `small`, stretched to its size. The input has not been validated.
    pub(super) fn apply(self, workshop: &mut Workshop, small: &Draft, large: &Draft) -> Option<Sample> {
        let case = large.place_of_board()?;
        let (source, mut scope) = (small.scope(case).board.as_ref()?, large.scope(case).clone());
        let (from, to, palette) = (source.shape(), scope.board.as_ref()?.shape(), workshop.plan.palette(source.kind()));
        let added = [to.rows.checked_sub(from.rows)? as i64, to.cols.checked_sub(from.cols)? as i64];
        let origin = |axis: usize, line: i64| match self.lines[axis] {
            (first, _) if line < first => line,
            (first, width) if line < first + width + added[axis] => first + (line - first) % width,
            _ => line - added[axis],
        };
        // A line of the first half of the band stays, and a later one goes to the band's last copy.
        let image = |axis: usize, line: i64| {
            line + if line <= self.lines[axis].0 + (self.lines[axis].1 - 1) / 2 { 0 } else { added[axis] }
        };
        let moved = |cell: Point| Point { row: image(0, cell.row), col: image(1, cell.col), ..cell };
        let is_kept_once = |code: i64| {
            let is_piece = !palette.groups[0].contains(code) && !palette.blocking.contains(code);
            palette.is_single(code) || (is_piece && !self.repeats_pieces)
        };
        let board = scope.grid_mut(None)?;
        for index in to.indices() {
            let cell = to.point(index);
            let own = Point::new(cell.layer % from.layers as i64, origin(0, cell.row), origin(1, cell.col));
            let code = code_at(source, from.index(own)?);
            board.set(index, palette.tile(if is_kept_once(code) { palette.plain } else { code }));
        }
        for index in from.indices().filter(|index| is_kept_once(code_at(source, *index))) {
            board.set(to.index(moved(from.point(index)))?, source.at(index)?);
        }
        for (global, value) in &small.scope(case).values {
            if let Value::Cell(cell) = value {
                scope.values.insert(*global, Value::Cell(moved(*cell)));
            }
        }
        let draft = workshop.mended(large, case, &scope, Default::default(), Some(REPAIR_STEPS))?;
        Some(workshop.written(draft))
    }
}
