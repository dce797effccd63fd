//! The operators on tables. One of tiles is a `Board`, and any other is a record of its sizes and its values.

use std::sync::Arc;

use super::Site;
use super::operators::tile;
use super::print::extent;
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Type, Unary};
use crate::value::{Board, MARGIN, Point, Set, Shape, Store, Tile, TileKind, Value};

/// The place of a cell's value: among the codes of a board, or in the list of any other table.
pub(super) fn place(table: &Value, cell: Point, site: &Site) -> Result<usize> {
    let shape = table.table_shape();
    match (shape.index(cell), table) {
        (Some(index), Value::Grid(_)) => Ok(index),
        (Some(_), _) => Ok(in_reading_order(shape, cell)),
        (None, _) => Err(Diagnostic::spec("off-grid", format!("{} is off the table", site.shown(&Value::Cell(cell))))
            .at(site.span, extent("table", shape))
            .with_help("test the cell first, with `c in t`")),
    }
}

fn in_reading_order(shape: Shape, cell: Point) -> usize {
    (cell.layer as usize * shape.rows + cell.row as usize) * shape.cols + cell.col as usize
}

/// The value on a cell that is on the table, whose shape is given.
#[inline]
pub(super) fn entry(table: &Value, shape: Shape, cell: Point) -> Value {
    match table {
        Value::Grid(grid) => Value::Tile(grid.get(cell).expect("the cell is on the table")),
        _ => table.table_values()[in_reading_order(shape, cell)].clone(),
    }
}

pub(super) fn cells_of(shape: Shape) -> impl Iterator<Item = Point> {
    let [layers, rows, cols] = [shape.layers, shape.rows, shape.cols].map(|size| size as i64);
    (0..layers)
        .flat_map(move |layer| (0..rows).flat_map(move |row| (0..cols).map(move |col| Point::new(layer, row, col))))
}

/// The table, of the site's type, with these values in reading order. Every table of no cells is 0 by 0.
fn make(shape: Shape, values: impl Iterator<Item = Value>, site: &Site) -> Result<Value> {
    let shape = if shape.cells() == 0 { Shape::new(1, 0, 0) } else { shape };
    if *site.ty != Type::Grid {
        site.reserve_values(shape.cells())?;
        return Ok(Value::table(shape, values.collect()));
    }
    site.reserve(shape.slots())?;
    site.work(shape.cells())?;
    let (mut store, mut kind) = (Store::blank(shape.slots()), None);
    for (index, value) in shape.indices().zip(values) {
        let own = tile(&value);
        if *kind.get_or_insert(own.kind()) != own.kind() {
            return Err(Diagnostic::spec("tile-kind", "a table cannot hold both characters and numbers")
                .at(site.span, format!("{} is unlike the first tile", site.shown(&value))));
        }
        store.set(index, own.code());
    }
    Ok(Value::Grid(Arc::new(Board::new(shape, kind.unwrap_or(TileKind::Char), store))))
}

/// `table(V)`
pub(super) fn filled(value: Value, site: &Site) -> Result<Value> {
    let shape = site.board.shape();
    make(shape, std::iter::repeat_n(value, shape.cells()), site)
}

/// `table(E for c in XS)`, from the cells and their values.
pub(super) fn tabulate(cells: &Value, values: &Value, site: &Site) -> Result<Value> {
    site.work(2 * cells.count())?;
    let Some([least, greatest]) = super::boxes::corners(cells) else {
        return make(Shape::default(), std::iter::empty(), site);
    };
    let size = |axis: usize| usize::try_from(greatest.parts()[axis].abs_diff(least.parts()[axis])).ok()?.checked_add(1);
    let shape = size(1).zip(size(2)).map(|(rows, cols)| Shape::new(1, rows, cols));
    let is_filled = |shape: &Shape| size(0) == Some(1) && shape.rows.checked_mul(shape.cols) == Some(cells.count());
    let refusal = |label: String| {
        Diagnostic::spec("not-a-rectangle", "the cells of a table must fill a rectangle of one layer, each once")
            .at(site.span, label)
            .with_help("`box(XS)` is the least rectangle round some cells")
    };
    let Some(shape) = shape.filter(is_filled) else {
        let [least, greatest] = [least, greatest].map(|corner| site.shown(&Value::Cell(corner)));
        return Err(refusal(format!("these are {} cells between {least} and {greatest}", cells.count())));
    };
    if let Value::Set(_) = cells {
        return make(shape, values.items(), site);
    }
    site.reserve_values(shape.cells())?;
    let mut ordered = vec![None; shape.cells()];
    for (cell, value) in cells.items().zip(values.items()) {
        let moved = cell.point().checked_sub(least).expect("the rectangle is small");
        if ordered[in_reading_order(shape, moved)].replace(value).is_some() {
            return Err(refusal(format!("{} comes twice", site.shown(&cell))));
        }
    }
    make(shape, ordered.into_iter().flatten(), site)
}

pub(super) fn picture(text: &str, site: &Site) -> Result<Value> {
    let cols = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let tiles = text.lines().flat_map(|line| line.chars().chain(std::iter::repeat(' ')).take(cols));
    let rows = text.lines().count();
    // Padding lets a short text stand for more cells than a `usize` can count.
    if (rows + 2 * MARGIN).checked_mul(cols + 2 * MARGIN).is_none() {
        site.reserve(usize::MAX)?;
    }
    make(Shape::new(1, rows, cols), tiles.map(|char| Value::Tile(Tile::Char(char))), site)
}

pub(super) fn cells(table: &Value, site: &Site) -> Result<Value> {
    let shape = table.table_shape();
    site.reserve(shape.slots() / 8)?;
    site.work(shape.cells())?;
    Ok(Value::Set(Arc::new(Set::from_indices(shape, shape.indices()))))
}

/// A table turned or mirrored, layer by layer.
pub(super) fn rearranged(op: Unary, table: &Value, site: &Site) -> Result<Value> {
    let old = table.table_shape();
    let (last_row, last_col) = (old.rows as i64 - 1, old.cols as i64 - 1);
    let new =
        if matches!(op, Unary::TurnRight | Unary::TurnLeft) { Shape::new(old.layers, old.cols, old.rows) } else { old };
    let source = |Point { layer, row, col }| match op {
        Unary::TurnRight => Point::new(layer, last_row - col, row),
        Unary::TurnLeft => Point::new(layer, col, last_col - row),
        Unary::TurnBack => Point::new(layer, last_row - row, last_col - col),
        _ => Point::new(layer, row, last_col - col),
    };
    make(new, cells_of(new).map(|cell| entry(table, old, source(cell))), site)
}

/// The tiles that a table's ints stand for.
pub(super) fn number_tiles(table: &Value, site: &Site) -> Result<Value> {
    let tile = |int: &Value| super::unary(Unary::NumberTile, int.clone(), site);
    site.reserve_values(table.table_values().len())?;
    let tiles = table.table_values().iter().map(tile).collect::<Result<Vec<Value>>>()?;
    make(table.table_shape(), tiles.into_iter(), site)
}
