//! A board and what stands on it as plain data, for a host that does its own drawing.
//!
//! A cell is given by its place in reading order, layer after layer.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::cast::{Cast, Ground, cells_of};
use super::clip;
use super::figure::{self, Colours, Figure};
use crate::eval::{State, shown};
use crate::model::{Clause, GlobalId, InputKind, Model, ReadItem, Subject, Type, all_steps};
use crate::value::{Board, Tile, Value};

/// On a board with more different tiles, neighbouring numbers share a figure, which then has no sign.
const MAX_TILES: usize = 4096;
/// A symbol with no more tiles than this has colours for all of them, whichever the board holds.
const FEW_TILES: usize = 10;
/// A longer value is cut short, so that a table leaves room for the variables after it.
const VALUE_WIDTH: usize = 48;

/// One state, or a level before it has one.
#[derive(Clone, Debug)]
pub struct Scene {
    /// `None` if the board is that of the last scene.
    pub terrain: Option<Terrain>,
    /// In the order of drawing.
    pub actors: Vec<Actor>,
    /// Each state variable with its value.
    pub variables: Vec<(String, String)>,
}

/// The tiles of a board.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// The layers, the rows and the columns.
    pub shape: [usize; 3],
    /// How each different tile is drawn: its ground, then any pieces that it marks.
    pub tiles: Vec<Vec<Figure>>,
    /// For each cell, a place in `tiles`.
    pub cells: Vec<u16>,
    /// Whether a move takes a tile as its argument. Equal neighbours are then likely to move as one, and are drawn joined.
    pub has_blocks: bool,
}

/// A state variable or a value of the input that holds cells.
#[derive(Clone, Debug)]
pub struct Actor {
    /// Its name in the spec.
    pub name: String,
    /// What each of its cells shows.
    pub figure: Figure,
    /// Those that are on the board.
    pub cells: Vec<usize>,
}

/// Makes the scenes of one case.
pub(crate) struct Drawer<'a> {
    model: &'a Model,
    cast: Cast<'a>,
    globals: &'a [Value],
}

impl<'a> Drawer<'a> {
    /// `first` is the case's first board.
    pub(crate) fn new(model: &'a Model, first: &Board, globals: &'a [Value]) -> Drawer<'a> {
        Drawer { model, cast: Cast::new(model, first), globals }
    }

    /// A level as it is written: the pieces are wherever tiles mark them.
    pub(crate) fn level(&self, board: &Board) -> Scene {
        Scene { terrain: Some(self.terrain(board, true)), actors: self.pins(board), variables: Vec::new() }
    }

    /// The first of `states`, with each value that a variable has in any of them.
    pub(crate) fn states(&self, states: &[&State], with_terrain: bool) -> Scene {
        let (state, mut variables) = (states[0], Vec::new());
        let mut actors = self.pins(&state.board);
        actors.extend(self.cast.pieces.iter().enumerate().map(|(place, piece)| {
            actor(piece.name, figure::of_piece(&self.cast, place), &state.vars[piece.var], &state.board)
        }));
        for (var, variable) in self.model.state.iter().enumerate() {
            let value = match self.cast.pieces.iter().find(|piece| piece.var == var && piece.is_all_drawn) {
                Some(piece) => crate::eval::counted(piece.cells(state).len() as u64, "cell"),
                None => alternatives(self.model, states.iter().map(|state| &state.vars[var])),
            };
            variables.push((variable.name.clone(), value));
        }
        Scene { terrain: with_terrain.then(|| self.terrain(&state.board, false)), actors, variables }
    }

    /// How each of `tiles` would be drawn on a level's `board`.
    pub(crate) fn figures(&self, board: &Board, tiles: &[Tile]) -> Vec<Vec<Figure>> {
        let colours = self.colours(&distinct_tiles(board).0);
        tiles.iter().map(|tile| self.stack(&colours, *tile, true)).collect()
    }

    /// What is left of a tile when the piece that it marks is lifted off.
    pub(crate) fn ground(&self, tile: Tile) -> Tile {
        self.cast.ground(tile).tile()
    }

    /// The values of the input that hold cells, with their figures.
    pub(crate) fn read_cells(&self) -> impl Iterator<Item = (GlobalId, Figure)> {
        let steps = all_steps(&self.model.input).into_iter();
        let items = steps.flat_map(|step| if let InputKind::Read(items) = &step.kind { &items[..] } else { &[] });
        let globals = items.filter_map(ReadItem::global).filter(|own| self.model.globals[*own].ty.cells_drawn() > 0);
        globals.enumerate().map(|(place, global)| {
            let look = self.cast.own_look(&Subject::Read(global));
            (global, figure::of_pin(place, &self.model.globals[global].name, look))
        })
    }

    fn pins(&self, board: &Board) -> Vec<Actor> {
        let pin = |(global, figure): (GlobalId, Figure)| {
            actor(&self.model.globals[global].name, figure, &self.globals[global], board)
        };
        self.read_cells().map(pin).collect()
    }

    fn terrain(&self, board: &Board, is_level: bool) -> Terrain {
        let (shape, (tiles, are_all)) = (board.shape(), distinct_tiles(board));
        let mut places = FxHashMap::default();
        let mut place_of = |tile: Tile| {
            *places.entry(tile).or_insert_with(|| tiles.partition_point(|own| *own <= tile).saturating_sub(1) as u16)
        };
        let cells = shape.indices().filter_map(|index| board.at(index)).map(&mut place_of).collect();
        let colours = self.colours(&tiles);
        let mut stacks: Vec<_> = tiles.iter().map(|tile| self.stack(&colours, *tile, is_level)).collect();
        stacks.iter_mut().flatten().filter(|_| !are_all).for_each(|figure| figure.sign.clear());
        let mut parameters = self.model.moves.iter().flat_map(|own| &own.parameters);
        let has_blocks =
            parameters.any(|own| matches!(own, Clause::For(local, _) if self.model.locals[*local].ty == Type::Tile));
        Terrain { shape: [shape.layers, shape.rows, shape.cols], tiles: stacks, cells, has_blocks }
    }

    /// Every symbol gets its hue whether or not it is among `tiles`, so that none changes when another is painted.
    fn colours(&self, tiles: &[Tile]) -> Colours<'_> {
        let declared = self.cast.symbols.all.iter().flat_map(|symbol| {
            let own: Vec<Tile> = self.cast.sample(&symbol.tiles).take(FEW_TILES + 1).collect();
            let count = if own.len() > FEW_TILES { 1 } else { FEW_TILES };
            own.into_iter().take(count)
        });
        let grounds = tiles.iter().copied().chain(declared).map(|tile| self.cast.ground(tile));
        Colours::new(&self.cast, grounds.filter(|own| matches!(own, Ground::Mark(_))).map(Ground::tile))
    }

    fn stack(&self, colours: &Colours<'_>, tile: Tile, with_pieces: bool) -> Vec<Figure> {
        let marked =
            self.cast.pieces.iter().enumerate().filter(|(_, piece)| with_pieces && piece.markers.contains(tile));
        let pieces = marked.map(|(place, _)| figure::of_piece(&self.cast, place));
        [colours.figure(self.ground(tile))].into_iter().chain(pieces).collect()
    }
}

/// The first few different values, as in `horizontal or vertical`.
pub(super) fn alternatives<'v>(model: &Model, values: impl Iterator<Item = &'v Value>) -> String {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    values.into_iter().take(8).map(|value| clip(&shown(model, value), VALUE_WIDTH)).collect::<Vec<_>>().join(" or ")
}

/// The tiles of a board, ascending, and whether those are all of them rather than an even sample.
fn distinct_tiles(board: &Board) -> (Vec<Tile>, bool) {
    let tiles: BTreeSet<Tile> = board.census().map(|(tile, _)| tile).collect();
    let stride = tiles.len().div_ceil(MAX_TILES).max(1);
    (tiles.into_iter().step_by(stride).collect(), stride == 1)
}

fn actor(name: &str, figure: Figure, value: &Value, board: &Board) -> Actor {
    let cells = cells_of(value).into_iter().filter_map(|cell| board.shape().place(cell)).collect();
    Actor { name: name.to_owned(), figure, cells }
}
