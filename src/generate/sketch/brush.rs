//! What can be put on a level's board.

use super::{Sketch, written};
use crate::generate::numbers::Numbers;
use crate::model::GridForm;
use crate::solution::Figure;
use crate::value::{Board, Tile, Value};

/// Two alphabets and the digits. A tile of a wider symbol has to be typed.
const MAX_TILES: u64 = 64;

/// The tiles that have the same symbols, or a cell that is read by its coordinates.
#[derive(Clone, Debug)]
pub struct Brush {
    /// The names of those symbols, or of that cell.
    pub name: String,
    /// Each tile as the input writes it, with how it is drawn. A cell has one entry, with an empty text.
    pub tiles: Vec<(String, Vec<Figure>)>,
    /// Whether it has more tiles than are listed.
    pub has_more: bool,
    /// Whether the board has just one of it, which a stroke moves.
    pub is_alone: bool,
    /// Whether it is a cell, for [`Sketch::pinned`].
    pub is_pin: bool,
}

pub(super) fn all(sketch: &Sketch<'_>, board: &Board) -> Vec<Brush> {
    let (model, palette, drawer) = (sketch.plan.model, sketch.plan.palette(board.kind()), sketch.drawer(board));
    let name_of = |tile: Tile| {
        let symbols = model.symbols.all.iter().filter(|symbol| symbol.tiles.contains(tile));
        symbols.map(|symbol| symbol.name.as_str()).collect::<Vec<_>>().join(" + ")
    };
    let is_written = sketch.form().and_then(GridForm::notation).is_some();
    let mut brushes: Vec<Brush> = Vec::new();
    for group in palette.groups.iter().chain(&palette.singles).filter(|_| is_written) {
        let tiles: Vec<Tile> = listed(group).map(|code| palette.tile(code)).collect();
        for (tile, figures) in tiles.iter().zip(drawer.figures(board, &tiles)) {
            // With no `symbols`, any tile will do.
            let (name, has_more) = (name_of(*tile), group.len() > MAX_TILES || model.symbols.covered.is_none());
            let place = brushes.iter().position(|brush| brush.name == name).unwrap_or(brushes.len());
            brushes.extend((place == brushes.len()).then(|| Brush {
                name,
                tiles: Vec::new(),
                has_more,
                is_alone: palette.is_single(tile.code()),
                is_pin: false,
            }));
            if brushes[place].tiles.iter().all(|(own, _)| *own != written(*tile)) {
                brushes[place].tiles.push((written(*tile), figures));
            }
        }
    }
    let cells = drawer.read_cells().filter(|(global, _)| matches!(sketch.globals[*global], Value::Cell(_)));
    brushes.extend(cells.map(|(global, figure)| {
        let (name, tiles) = (model.globals[global].name.clone(), vec![(String::new(), vec![figure])]);
        Brush { name, tiles, has_more: false, is_alone: true, is_pin: true }
    }));
    brushes
}

/// All the codes, or of very many the ten from the one that is nearest to 0.
fn listed(codes: &Numbers) -> impl Iterator<Item = i64> {
    let (codes, count) = match codes.len() > MAX_TILES {
        true => (codes.and(&Numbers::range(codes.nearest(0).unwrap_or(0), i64::MAX)), 10),
        false => (codes.clone(), MAX_TILES),
    };
    (0..codes.len().min(count)).map(move |place| codes.nth(place))
}
