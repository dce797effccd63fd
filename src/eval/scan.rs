//! What is read from the board as a whole: its measures, and the cells that match a pattern.

use std::borrow::Cow;
use std::sync::Arc;

use super::operators::tile;
use super::{Evaluator, Site, State};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Expr, Measure, Pattern, Scan};
use crate::value::{Board, Code, Point, Set, Shape, Store, Tile, TileKind, TileSet, Value};

/// `border` and `cells()`, kept because a condition may ask for them in every state.
#[derive(Default)]
pub(super) struct Measures {
    shape: Shape,
    border: Option<Value>,
    cells: Option<Value>,
}

impl Evaluator<'_> {
    pub(super) fn measure(&mut self, measure: Measure, site: &Site) -> Result<Value> {
        let shape = site.board.shape();
        let (rows, cols) = (shape.rows as i64, shape.cols as i64);
        if self.measures.shape != shape {
            self.measures = Measures { shape, ..Measures::default() };
        }
        let region = |kept: &mut Option<Value>, indices: &mut dyn Iterator<Item = usize>| match kept {
            Some(region) => Ok(region.clone()),
            None => {
                site.reserve(shape.slots() / 8)?;
                Ok(kept.insert(Value::Set(Arc::new(Set::from_indices(shape, indices)))).clone())
            }
        };
        Ok(match measure {
            Measure::Layers => Value::Int(shape.layers as i64),
            Measure::Rows => Value::Int(rows),
            Measure::Cols => Value::Int(cols),
            Measure::TopLeft => Value::Cell(Point::flat(0, 0)),
            Measure::TopRight => Value::Cell(Point::flat(0, cols - 1)),
            Measure::BottomLeft => Value::Cell(Point::flat(rows - 1, 0)),
            Measure::BottomRight => Value::Cell(Point::flat(rows - 1, cols - 1)),
            Measure::Border => region(&mut self.measures.border, &mut border(shape))?,
            Measure::Cells => region(&mut self.measures.cells, &mut shape.indices())?,
        })
    }

    /// Whether a tile matches. `None`, for a cell off the grid, matches nothing.
    #[inline]
    pub(super) fn is(&mut self, found: Option<Tile>, pattern: &Pattern, state: &State) -> Result<bool> {
        let mut matches = found.is_some_and(|tile| pattern.fixed.contains(tile));
        for part in &pattern.computed {
            let (kind, first, last) = self.pattern_part(part, state)?;
            matches |= found.is_some_and(|tile| tile.kind() == kind && (first..=last).contains(&tile.code()));
        }
        Ok(matches)
    }

    /// The tiles that fit a pattern.
    pub(super) fn tiles<'p>(&mut self, pattern: &'p Pattern, state: &State) -> Result<Cow<'p, TileSet>> {
        let mut tiles = Cow::Borrowed(&pattern.fixed);
        for part in &pattern.computed {
            let (kind, first, last) = self.pattern_part(part, state)?;
            tiles = Cow::Owned(tiles.union(&TileSet::range(kind, first, last)));
        }
        Ok(tiles)
    }

    pub(super) fn scan(&mut self, scan: Scan, pattern: &Pattern, site: &Site, state: &State) -> Result<Value> {
        let tiles = self.tiles(pattern, state)?;
        let board = site.board;
        if matches!(scan, Scan::Find | Scan::Cells) {
            site.reserve(board.shape().slots() / 8)?;
        } else {
            site.work(board.census().size_hint().1.unwrap_or_default())?;
        }
        Ok(match scan {
            Scan::Count => Value::Int(board.count(&tiles) as i64),
            Scan::Find => Value::Cell(find(board, &tiles).ok_or_else(|| not_one(&board.cells(&tiles), site))?),
            Scan::Cells => Value::Set(Arc::new(board.cells(&tiles))),
            Scan::Tiles => {
                Value::set(board.census().map(|(tile, _)| tile).filter(|tile| tiles.contains(*tile)).map(Value::Tile))
            }
        })
    }

    /// The first and last code of a tile or a range of tiles.
    fn pattern_part(&mut self, part: &Expr, state: &State) -> Result<(TileKind, i64, i64)> {
        Ok(match self.range(part, state)? {
            Some(range) => (range.kind.unwrap_or(TileKind::Number), *range.codes.start(), *range.codes.end()),
            None => {
                let tile = tile(&self.value(part, state)?);
                (tile.kind(), tile.code(), tile.code())
            }
        })
    }
}

/// What `is` tests: a tile, or the tile that a cell holds.
#[inline]
pub(super) fn tile_of(subject: &Value, board: &Board) -> Option<Tile> {
    match subject {
        Value::Cell(cell) => board.get(*cell),
        other => Some(tile(other)),
    }
}

/// The indices of each layer's edge.
fn border(shape: Shape) -> impl Iterator<Item = usize> {
    shape.row_ranges().enumerate().flat_map(move |(line, indices)| {
        let whole = [0, shape.rows - 1].contains(&(line % shape.rows));
        indices.step_by(if whole { 1 } else { shape.cols.saturating_sub(1).max(1) })
    })
}

/// The one cell that holds one of `tiles`, if there is exactly one.
fn find(board: &Board, tiles: &TileSet) -> Option<Point> {
    fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
        items.next().filter(|_| items.next().is_none())
    }
    let byte = tiles.single().filter(|tile| tile.kind() == board.kind()).map(Tile::code).and_then(i8::narrow);
    match (byte, board.store()) {
        (Some(byte), store @ Store::I8(_)) => {
            only(memchr::memchr_iter(byte as u8, store.bytes())).map(|index| board.shape().point(index))
        }
        _ => only(board.cells(tiles).iter()).map(|cell| cell.point()),
    }
}

#[cold]
fn not_one(cells: &Set, site: &Site) -> Diagnostic {
    let first: Vec<String> = cells.iter().take(3).map(|cell| site.shown(&cell)).collect();
    let (found, label) = match cells.len() {
        0 => ("none".to_owned(), "no cell holds this now".to_owned()),
        count => (count.to_string(), first.join(", ") + if count > 3 { ", …" } else { "" }),
    };
    Diagnostic::spec("not-one-cell", format!("`find` needs exactly one cell, but found {found}"))
        .at(site.span, label)
        .with_help("`cells(…)` gives any number of cells; `once` on a symbol rejects an input that does not have one")
}
