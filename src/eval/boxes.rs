//! Rectangles of cells: `box`, `row` and `col`.

use std::sync::Arc;

use super::Site;
use crate::budget::as_size;
use crate::diagnostic::Result;
use crate::value::{Point, Set, Value};

/// The least and the greatest corner of the box round some cells, if there are any.
pub(super) fn corners(cells: &Value) -> Option<[Point; 2]> {
    let corners = cells.items().map(|cell| [cell.point(); 2]);
    corners.reduce(|[least, greatest], [cell, _]| [between(least, cell)[0], between(greatest, cell)[1]])
}

/// The least and the greatest corner of the box with these opposite corners.
pub(super) fn between(a: Point, b: Point) -> [Point; 2] {
    [i64::min, i64::max].map(|pick| Point::new(pick(a.layer, b.layer), pick(a.row, b.row), pick(a.col, b.col)))
}

/// `usize::MAX` stands for any more.
pub(super) fn count([least, greatest]: [Point; 2]) -> usize {
    let side = |(low, high): (i64, i64)| as_size(high.abs_diff(low)).saturating_add(1);
    least.parts().into_iter().zip(greatest.parts()).map(side).fold(1, usize::saturating_mul)
}

/// In reading order.
pub(super) fn cells([least, greatest]: [Point; 2]) -> impl Iterator<Item = Point> {
    let row = move |layer, row| (least.col..=greatest.col).map(move |col| Point::new(layer, row, col));
    (least.layer..=greatest.layer)
        .flat_map(move |layer| (least.row..=greatest.row).flat_map(move |own| row(layer, own)))
}

pub(super) fn set(corners: Option<[Point; 2]>, site: &Site) -> Result<Value> {
    let (Some(corners), shape) = (corners, site.board.shape()) else { return Ok(Value::set([])) };
    let is_on_board = corners.into_iter().all(|corner| shape.contains(corner));
    if is_on_board && count(corners) > shape.slots() / 256 {
        site.reserve(shape.slots() / 8)?;
        site.work(count(corners))?;
        return Ok(Value::Set(Arc::new(Set::from_indices(shape, cells(corners).filter_map(|cell| shape.index(cell))))));
    }
    site.reserve_values(count(corners))?;
    Ok(Value::Set(Arc::new(Set::from_ascending(cells(corners).map(Value::Cell).collect()))))
}

/// The board's cells in a row, or else in a column.
pub(super) fn line(is_row: bool, number: &Value, site: &Site) -> Result<Value> {
    let shape = site.board.shape();
    let last = Point::new(shape.layers as i64 - 1, shape.rows as i64 - 1, shape.cols as i64 - 1);
    let corners = match *number {
        Value::Int(row) if is_row => [Point::flat(row, 0), Point { row, ..last }],
        Value::Int(col) => [Point::flat(0, col), Point { col, ..last }],
        _ => return set(None, site),
    };
    set(Some(corners).filter(|corners| shape.contains(corners[0])), site)
}
