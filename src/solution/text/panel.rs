//! One state, or a window on it, with a stretch of the route.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::{Ink, Screen};
use crate::eval::State;
use crate::model::Look;
use crate::solution::cast::{Cast, Ground, Piece, glyph};
use crate::value::{Board, Point, Shape, Tile};

pub(in crate::solution) struct Painter<'a> {
    pub(super) cast: &'a Cast<'a>,
    pub(super) screen: Screen,
    /// The columns of the widest tile.
    tile_width: usize,
    /// The columns after each tile: none if only that makes the grid fit.
    gap: usize,
    /// What stands for `here`.
    walker: &'static str,
}

/// A rectangle of one layer.
pub(in crate::solution) struct Window {
    pub(in crate::solution) layer: i64,
    pub(in crate::solution) rows: Range<i64>,
    pub(in crate::solution) cols: Range<i64>,
}

/// Lines that all take `width` columns.
pub(in crate::solution) struct Panel {
    pub(in crate::solution) lines: Vec<String>,
    pub(super) width: usize,
}

impl Window {
    /// At most `rows` by `cols` cells of the grid, as near as can be centred on `centre`.
    pub(in crate::solution) fn around(centre: Point, (rows, cols): (usize, usize), shape: Shape) -> Window {
        let span = |centre: i64, wanted: usize, size: usize| {
            let length = wanted.min(size) as i64;
            let start = centre.saturating_sub(length / 2).clamp(0, size as i64 - length);
            start..start + length
        };
        let layer = centre.layer.clamp(0, shape.layers.max(1) as i64 - 1);
        Window { layer, rows: span(centre.row, rows, shape.rows), cols: span(centre.col, cols, shape.cols) }
    }

    /// Which part of the grid this is; nothing of a dimension that it covers.
    pub(in crate::solution) fn caption(&self, shape: Shape) -> String {
        let part = |name: &str, span: &Range<i64>, size: usize| {
            (span.end - span.start < size as i64).then(|| format!("{name} {}–{}", span.start, span.end - 1))
        };
        let layer = (shape.layers > 1).then(|| format!("layer {}", self.layer));
        let parts = [layer, part("rows", &self.rows, shape.rows), part("columns", &self.cols, shape.cols)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl<'a> Painter<'a> {
    pub(in crate::solution) fn new(cast: &'a Cast<'a>, board: &Board, screen: Screen) -> Painter<'a> {
        let piece_signs = cast.pieces.iter().filter_map(|piece| cast.piece_look(piece).sign);
        let signs = board.census().map(|(tile, _)| cast.tile_look(tile).sign.unwrap_or_else(|| glyph(tile)));
        let tile_width = signs.chain(piece_signs).map(|sign| sign.width()).max().unwrap_or(1);
        let taken = board.census().any(|(tile, _)| {
            matches!(cast.ground(tile), Ground::Mark(Tile::Char('@')) | Ground::Wall(Tile::Char('@')))
        });
        let cols = board.shape().cols;
        let gap = usize::from(tile_width > 1 || 2 * cols <= screen.width || cols > screen.width);
        Painter { cast, screen, tile_width, gap, walker: if taken { "●" } else { "@" } }
    }

    /// How many cells of a row fit the screen.
    pub(in crate::solution) fn cols(&self) -> usize {
        (self.screen.width / (self.tile_width + self.gap)).max(1)
    }

    /// The cell that a window should keep in view, if there is a piece.
    pub(in crate::solution) fn focus(&self, state: &State) -> Option<Point> {
        self.cast.pieces.iter().rev().find_map(|piece| piece.cells(state).pop())
    }

    /// Each piece's look and name.
    pub(in crate::solution) fn legend(&self) -> String {
        let entry = |(place, piece): (usize, &Piece<'_>)| {
            let (text, ink) = self.piece(place, None);
            format!("{} {}", ink.paint(&text, self.screen.colour), piece.name)
        };
        self.cast.pieces.iter().enumerate().rev().map(entry).collect::<Vec<_>>().join("   ")
    }

    /// `track` is where `here` has been, up to where it is. `target` is a cell to point out.
    pub(in crate::solution) fn draw(
        &self,
        state: &State,
        window: &Window,
        track: &[Point],
        target: Option<Point>,
    ) -> Panel {
        let ground = |cell: Point| state.board.get(cell).map(|tile| self.cast.ground(tile));
        let lines = track.windows(2).flat_map(|step| passed(step[0], step[1]));
        let lines = lines.filter(|(cell, _)| !matches!(ground(*cell), Some(Ground::Wall(_))));
        let arrows = track.windows(2).map(|step| (step[0], arrow(step[0], step[1])));
        let arrows: FxHashMap<Point, &str> = lines.chain(arrows).collect();
        // An arrow takes the place of a floor tile. Where there is little floor, it stands in the gap after the tile.
        let on_floor = arrows.keys().filter(|cell| matches!(ground(**cell), Some(Ground::Floor(_)))).count();
        let in_gaps = 2 * on_floor < arrows.len();
        let pieces = self.cast.pieces.iter().enumerate();
        let pieces: FxHashMap<Point, usize> =
            pieces.flat_map(|(place, piece)| piece.cells(state).into_iter().map(move |cell| (cell, place))).collect();

        let look = |cell: Point| {
            let ground = ground(cell).expect("a window lies on the grid");
            let (tile, arrow) = (self.ground(ground), arrows.get(&cell).copied());
            match (pieces.get(&cell), arrow) {
                (None, _) if self.gap == 0 && target == Some(cell) => (("◄".to_owned(), Ink::Route), None),
                (Some(&place), _) => (self.piece(place, Some(ground)), arrow),
                (None, Some(arrow)) if self.gap == 0 || (!in_gaps && matches!(ground, Ground::Floor(_))) => {
                    ((arrow.to_owned(), Ink::Route), None)
                }
                (None, Some(_)) => ((tile.0, Ink::Route), arrow),
                (None, None) => (tile, None),
            }
        };
        let cells = |row| window.cols.clone().map(move |col| Point::new(window.layer, row, col));
        let widths = window.rows.clone().flat_map(cells).map(|cell| look(cell).0.0.width());
        let tile_width = widths.fold(self.tile_width, usize::max);
        let paint = |cell: Point| {
            let ((text, ink), arrow) = look(cell);
            let gap = if target == Some(cell) { "◄" } else { arrow.unwrap_or(" ") };
            let (text, colour) = (" ".repeat(tile_width - text.width()) + &text, self.screen.colour);
            ink.paint(&text, colour) + &Ink::Route.paint(&gap.repeat(self.gap), colour)
        };
        let lines = window.rows.clone().map(|row| cells(row).map(paint).collect()).collect();
        Panel { lines, width: window.cols.clone().count() * (tile_width + self.gap) }
    }

    pub(super) fn walker(&self) -> (String, Ink) {
        (self.walker.to_owned(), Ink::Here)
    }

    fn ground(&self, ground: Ground) -> (String, Ink) {
        let plain = match ground {
            // Among digits, a floor and a wall would not stand out without colour.
            Ground::Floor(Tile::Number(_) | Tile::Char('0'..='9')) => (".".to_owned(), Ink::Faint),
            Ground::Wall(Tile::Number(_) | Tile::Char('0'..='9')) => ("#".to_owned(), Ink::Wall),
            Ground::Floor(tile) => (glyph(tile), Ink::Faint),
            Ground::Wall(tile) => (glyph(tile), Ink::Wall),
            Ground::Mark(tile) => (glyph(tile), Ink::Mark(self.cast.symbol(tile).unwrap_or(0))),
        };
        with_look(plain, self.cast.tile_look(ground.tile()))
    }

    fn piece(&self, place: usize, ground: Option<Ground>) -> (String, Ink) {
        let piece = &self.cast.pieces[place];
        let plain = match Some(piece.var) == self.cast.here {
            true => self.walker(),
            false => (self.cast.marker(piece, ground).map_or_else(|| piece.initial(), glyph), Ink::Piece(place)),
        };
        with_look(plain, self.cast.piece_look(piece))
    }
}

fn with_look((text, ink): (String, Ink), look: Look) -> (String, Ink) {
    // Colour never stands in for a character here, so a blank sign is for pictures only.
    (look.sign.filter(|sign| !sign.trim().is_empty()).unwrap_or(text), look.colour.map_or(ink, Ink::Given))
}

/// Where an automaton is at work: the first cell in which two boards of one shape differ.
pub(in crate::solution) fn first_change(old: &Board, new: &Board) -> Option<Point> {
    let shape = Some(new.shape()).filter(|shape| *shape == old.shape() && old.stamp() != new.stamp())?;
    shape.indices().find(|&index| old.at(index) != new.at(index)).map(|index| shape.point(index))
}

/// The cells between the ends of a long step along a row or a column, each with a line.
fn passed(from: Point, to: Point) -> impl Iterator<Item = (Point, &'static str)> {
    let between =
        |a: i64, b: i64, in_line: bool| if in_line && from.layer == to.layer { a.min(b) + 1..a.max(b) } else { 0..0 };
    let across = between(from.col, to.col, from.row == to.row).map(move |col| (Point { col, ..from }, "─"));
    across.chain(between(from.row, to.row, from.col == to.col).map(move |row| (Point { row, ..from }, "│")))
}

/// The way from one cell to the next; a dot for a jump that follows no line.
pub(in crate::solution) fn arrow(from: Point, to: Point) -> &'static str {
    const ARROWS: [[&str; 3]; 3] = [["↖", "↑", "↗"], ["←", "•", "→"], ["↙", "↓", "↘"]];
    let (rows, cols) = (to.row - from.row, to.col - from.col);
    let straight = from.layer == to.layer && (rows == 0 || cols == 0 || rows.abs() == cols.abs());
    if straight { ARROWS[(rows.signum() + 1) as usize][(cols.signum() + 1) as usize] } else { "•" }
}
