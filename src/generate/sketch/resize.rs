//! A level with more or fewer rows and columns.

use super::{Sketch, refusal};
use crate::diagnostic::Result;
use crate::generate::draft::Draft;
use crate::generate::fit::Cut;
use crate::generate::palette::holders;
use crate::generate::plan::Plan;
use crate::generate::texture::steps_between;
use crate::generate::workshop::Workshop;
use crate::generate::{Scale, failure};
use crate::model::{ExprKind, GlobalId, GridForm, InputKind};
use crate::value::{Board, Point, Shape, Tile, Value};

/// Whether a board of this form can be given another length along the axis: 0 for rows, 1 for columns.
pub(super) fn is_free(plan: &Plan, form: &GridForm, axis: usize) -> bool {
    matches!(form, GridForm::Measured { .. }) || side(plan, form, axis).is_some()
}

/// The integer that is read as that length.
fn side(plan: &Plan, form: &GridForm, axis: usize) -> Option<GlobalId> {
    let (GridForm::Sized(size, _) | GridForm::Filled(size, _)) = form else { return None };
    let ExprKind::Global(global) = [&size.rows, &size.cols][axis].kind else { return None };
    plan.forms.contains_key(&global).then_some(global)
}

/// The generator fits all else to the new size: ranges, lists and cells, and the sizes of the other grids.
pub(super) fn draft(sketch: &Sketch<'_>, wished: [usize; 2]) -> Result<Draft> {
    let refused = || refusal("the spec does not allow that size");
    let (plan, (old, form)) = (&sketch.plan, sketch.board().zip(sketch.form()).ok_or_else(refused)?);
    let before = [old.shape().rows, old.shape().cols];
    let fitted = |sides: [usize; 2]| {
        failure::check_cells(sides[0].saturating_mul(sides[1]).saturating_mul(old.shape().layers)).ok()?;
        let mut draft = sketch.draft.clone();
        for axis in (0..2).filter(|axis| sides[*axis] != before[*axis]) {
            if let Some(global) = side(plan, form, axis) {
                draft = sketch.with_value(draft, global, Value::Int(sides[axis] as i64));
            }
        }
        draft.scope_mut(sketch.board_scope()).board = Some(stretched(plan, old, sides).into());
        let cut = Cut { lines: [usize::MAX; 3], item: usize::MAX, growth: [0; 2] };
        let draft = Workshop::new(plan, 0, Scale::UpTo(1)).mended(&draft, None, &draft.shared, cut, None)?;
        let shape = draft.scope(sketch.board_scope()).board.as_ref()?.shape();
        Some((draft, [shape.rows, shape.cols]))
    };
    let (mut draft, _) =
        fitted(wished.map(|side| side.max(1))).filter(|(_, own)| *own != before).ok_or_else(refused)?;
    // Fitting also draws and moves tiles at random, so of each grid that is written only its size is kept.
    for case in draft.places() {
        for step in plan.block(case).steps {
            let InputKind::Grid(id, GridForm::Sized(..) | GridForm::Measured { .. }) = step.kind else { continue };
            let Some((old, new)) = sketch.draft.scope(case).grid(id).zip(draft.scope(case).grid(id)) else { continue };
            if old.shape().cells() > 0 && new.shape().cells() > 0 && old.shape().layers == new.shape().layers {
                let mut grid = stretched(plan, old, [new.shape().rows, new.shape().cols]);
                if id.is_none() {
                    keep_singles(plan, old, &mut grid);
                }
                draft.scope_mut(case).put_grid(id, grid.into());
            }
        }
    }
    Ok(draft)
}

/// A start or a goal that has been cut off moves to the nearest empty cell, if there is one.
fn keep_singles(plan: &Plan, old: &Board, new: &mut Board) {
    let palette = plan.palette(old.kind());
    for single in &palette.singles {
        let Some(lost) = holders(old, single).pop().filter(|_| holders(new, single).is_empty()) else { continue };
        let (from, shape) = (old.shape().point(lost), new.shape());
        let distance = |index: &usize| steps_between(shape.point(*index), from);
        if let Some((index, tile)) = holders(new, &palette.groups[0]).into_iter().min_by_key(distance).zip(old.at(lost))
        {
            new.set(index, tile);
        }
    }
}

/// Lines come and go at the far end. If that end is a wall it stays the end, and new lines repeat the walls before it.
fn stretched(plan: &Plan, old: &Board, sides: [usize; 2]) -> Board {
    let (shape, palette) = (old.shape(), plan.palette(old.kind()));
    let (before, plain) = ([shape.rows, shape.cols].map(|side| side as i64), palette.tile(palette.plain));
    let blocks = |tile: Tile| plan.model.symbols.blocking.contains(tile);
    let is_walled = [0, 1].map(|axis| {
        let is_last = |index: &usize| shape.point(*index).parts()[axis + 1] == before[axis] - 1;
        let last: Vec<Tile> = shape.indices().filter(is_last).filter_map(|index| old.at(index)).collect();
        let is_outside = |tile: &Tile| blocks(*tile) || *tile == Tile::Char(' ');
        before[axis].min(sides[axis] as i64) > 1 && last.iter().all(is_outside) && last.iter().copied().any(blocks)
    });
    // The old line that a line comes from, and whether it is new.
    let source = |axis: usize, line: i64| match is_walled[axis] {
        true if line == sides[axis] as i64 - 1 => (before[axis] - 1, false),
        true => (line.min(before[axis] - 2), line > before[axis] - 2),
        false => (line, line >= before[axis]),
    };
    let mut board = Board::filled(Shape::new(shape.layers, sides[0], sides[1]), plain);
    let new = board.shape();
    for index in new.indices() {
        let cell = new.point(index);
        let ((row, is_new_row), (col, is_new_col)) = (source(0, cell.row), source(1, cell.col));
        let tile = old.get(Point { row, col, ..cell }).filter(|tile| blocks(*tile) || !(is_new_row || is_new_col));
        board.set(index, tile.unwrap_or(plain));
    }
    board
}
