//! What the tiles mean.

use crate::diagnostic::Span;
use crate::value::{Tile, TileSet};

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) name: String,
    /// The whole declaration.
    pub(crate) span: Span,
    pub(crate) tiles: TileSet,
    pub(crate) blocks: bool,
    pub(crate) once: bool,
    pub(crate) value: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    pub(crate) all: Vec<Symbol>,
    /// `None` when the spec has no `symbols` item, so that every tile is accepted.
    pub(crate) covered: Option<TileSet>,
    pub(crate) blocking: TileSet,
}

impl Symbols {
    pub(crate) fn new(all: Vec<Symbol>) -> Symbols {
        let union = |keep: fn(&Symbol) -> bool| {
            let kept = all.iter().filter(|symbol| keep(symbol));
            kept.fold(TileSet::default(), |tiles, symbol| tiles.union(&symbol.tiles))
        };
        Symbols { covered: Some(union(|_| true)), blocking: union(|symbol| symbol.blocks), all }
    }

    pub(crate) fn covers(&self, tile: Tile) -> bool {
        self.covered.as_ref().is_none_or(|covered| covered.contains(tile))
    }

    pub(crate) fn value(&self, tile: Tile) -> i64 {
        let declared = self.all.iter().find_map(|symbol| symbol.value.filter(|_| symbol.tiles.contains(tile)));
        declared.unwrap_or_else(|| tile.natural_value())
    }
}
