//! What to draw for a model: which variables are pieces, and what each tile is once the pieces are lifted off it.
//!
//! A variable that starts as `find(S)` or `cells(S)` takes the tiles of S with it. They only marked where it began, so
//! they are drawn where it is now, and the ground shows where they stood.

use unicode_width::UnicodeWidthStr;

use crate::eval::State;
use crate::model::{ExprKind, Look, Model, Scan, Start, Subject, Symbol, Symbols, Type, VarId};
use crate::value::{Board, Point, Tile, TileKind, TileSet, Value};

/// Tiles that people use for an empty cell, the likeliest first.
const BLANKS: [Tile; 4] = [Tile::Char(' '), Tile::Char('.'), Tile::Number(0), Tile::Char('0')];
/// A symbol may cover billions of numbers; a picture needs only its first few.
const TILES_SAMPLED: usize = 256;

pub(super) struct Cast<'a> {
    pub(super) symbols: &'a Symbols,
    looks: &'a [(Subject, Look)],
    /// In the order of drawing, so `here` is last.
    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) here: Option<VarId>,
    kind: TileKind,
    floor: TileSet,
    /// The tiles of all the pieces.
    markers: TileSet,
}

/// A state variable that holds a cell, or any number of cells, perhaps among the fields of a record.
pub(super) struct Piece<'a> {
    pub(super) var: VarId,
    pub(super) name: &'a str,
    pub(super) many: bool,
    /// It is a list or a set of nothing but cells.
    pub(super) is_all_drawn: bool,
    pub(super) markers: TileSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Ground {
    Floor(Tile),
    Wall(Tile),
    Mark(Tile),
}

impl Ground {
    pub(super) fn tile(self) -> Tile {
        let (Ground::Floor(tile) | Ground::Wall(tile) | Ground::Mark(tile)) = self;
        tile
    }
}

impl<'a> Cast<'a> {
    pub(super) fn new(model: &'a Model, board: &Board) -> Cast<'a> {
        let holders = model.state.iter().enumerate().filter(|(_, variable)| variable.ty.cells_drawn() > 0);
        let mut pieces: Vec<Piece<'a>> = holders
            .map(|(var, variable)| {
                let markers = match (&variable.start, &variable.start.expr().kind) {
                    (Start::One(_), ExprKind::Scan(Scan::Find | Scan::Cells, pattern)) => pattern.fixed.clone(),
                    _ => TileSet::default(),
                };
                let innermost = std::iter::successors(variable.ty.item(), |ty| ty.item()).last();
                let (many, is_all_drawn) = (variable.ty.cells_drawn() > 1, innermost == Some(&Type::Cell));
                Piece { var, name: &variable.name, many, is_all_drawn, markers }
            })
            .collect();
        pieces.sort_by_key(|piece| (Some(piece.var) == model.here, !piece.many));
        let markers = pieces.iter().fold(TileSet::default(), |all, piece| all.union(&piece.markers));
        let floor = floor(&model.symbols, &markers, board);
        Cast {
            symbols: &model.symbols,
            looks: &model.looks,
            pieces,
            here: model.here,
            kind: board.kind(),
            floor,
            markers,
        }
    }

    pub(super) fn here(&self, state: &State) -> Option<Point> {
        self.here.map(|here| state.vars[here].point())
    }

    /// What lies under any piece that `tile` marks.
    pub(super) fn ground(&self, tile: Tile) -> Ground {
        if !self.markers.contains(tile) {
            return self.as_written(tile);
        }
        let shared = self.symbols.all.iter().filter(|symbol| symbol.tiles.contains(tile));
        let mut under = shared.map(|symbol| &symbol.tiles).chain([&self.floor]).flat_map(|tiles| self.sample(tiles));
        self.as_written(under.find(|tile| !self.markers.contains(*tile)).unwrap_or(tile))
    }

    pub(super) fn as_written(&self, tile: Tile) -> Ground {
        if self.symbols.blocking.contains(tile) {
            Ground::Wall(tile)
        } else if self.floor.contains(tile) {
            Ground::Floor(tile)
        } else {
            Ground::Mark(tile)
        }
    }

    /// The tile that the input would have for `piece` on `ground`, or else any of its tiles.
    pub(super) fn marker(&self, piece: &Piece<'_>, ground: Option<Ground>) -> Option<Tile> {
        let fitting = self.sample(&piece.markers).find(|tile| Some(self.ground(*tile)) == ground);
        fitting.or_else(|| self.sample(&piece.markers).next())
    }

    /// The place of the narrowest symbol that has `tile`.
    pub(super) fn symbol(&self, tile: Tile) -> Option<usize> {
        let holders = self.symbols.all.iter().enumerate().filter(|(_, symbol)| symbol.tiles.contains(tile));
        holders.min_by_key(|(_, symbol)| self.sample(&symbol.tiles).count()).map(|(place, _)| place)
    }

    /// The look that the spec gives a tile. The colour and the sign each come from the narrowest entry that has one.
    pub(super) fn tile_look(&self, tile: Tile) -> Look {
        self.narrowest_look(|tiles| tiles.contains(tile))
    }

    /// A piece's own look, or else that of the tiles that mark where it starts.
    pub(super) fn piece_look(&self, piece: &Piece<'_>) -> Look {
        let marked = self.narrowest_look(|tiles| !piece.markers.is_empty() && piece.markers.is_subset(tiles));
        self.own_look(&Subject::Variable(piece.var)).or(&marked)
    }

    pub(super) fn own_look(&self, subject: &Subject) -> Look {
        self.looks
            .iter()
            .filter(|(own, _)| own == subject)
            .fold(Look::default(), |all, (_, look)| look.clone().or(&all))
    }

    /// Of equally narrow entries, the last counts.
    fn narrowest_look(&self, applies: impl Fn(&TileSet) -> bool) -> Look {
        let entries = self.looks.iter().rev().filter_map(|(subject, look)| match subject {
            Subject::Tiles(tiles) if applies(tiles) => Some((self.sample(tiles).count(), look)),
            _ => None,
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(count, _)| *count);
        entries.into_iter().fold(Look::default(), |all, (_, look)| all.or(look))
    }

    pub(super) fn sample<'s>(&self, tiles: &'s TileSet) -> impl Iterator<Item = Tile> + use<'s> {
        let kind = self.kind;
        tiles
            .ranges(kind)
            .flat_map(|(first, last)| first..=last)
            .map(move |code| Tile::new(kind, code))
            .take(TILES_SAMPLED)
    }
}

impl Piece<'_> {
    pub(super) fn cells(&self, state: &State) -> Vec<Point> {
        cells_of(&state.vars[self.var])
    }

    /// The first letter of its name: a capital, unless it has many cells.
    pub(super) fn initial(&self) -> String {
        let first = self.name.chars().take(1);
        if self.many { first.collect() } else { first.flat_map(char::to_uppercase).collect() }
    }
}

/// The cells in a value, at any depth.
pub(super) fn cells_of(value: &Value) -> Vec<Point> {
    fn gather(value: &Value, cells: &mut Vec<Point>) {
        match value {
            Value::Cell(cell) => cells.push(*cell),
            Value::List(_) | Value::Set(_) => value.items().for_each(|item| gather(&item, cells)),
            Value::Record(of, fields) if *of != Value::TABLE => fields.iter().for_each(|field| gather(field, cells)),
            _ => {}
        }
    }
    let mut cells = Vec::new();
    gather(value, &mut cells);
    cells
}

/// A tile as text that is safe to print and takes up room.
pub(super) fn glyph(tile: Tile) -> String {
    let text = match tile {
        Tile::Char(char) => super::printable(&char.to_string()),
        Tile::Number(number) => number.to_string(),
    };
    if text.width() == 0 { char::REPLACEMENT_CHARACTER.to_string() } else { text }
}

/// The tiles that mean "nothing here": a symbol that looks blank, or one tile that covers most of the open cells.
fn floor(symbols: &Symbols, markers: &TileSet, board: &Board) -> TileSet {
    if symbols.covered.is_none() {
        return TileSet::one(BLANKS[0]).union(&TileSet::one(BLANKS[1]));
    }
    let plain = |symbol: &&Symbol| !symbol.once && !symbol.tiles.overlaps(&symbols.blocking.union(markers));
    let plain = || symbols.all.iter().filter(plain).map(|symbol| &symbol.tiles);
    // A zero among other numbers is a weight or a height.
    let is_blank = |tiles: &TileSet, blank: Tile| match blank {
        Tile::Char(' ' | '.') => tiles.contains(blank),
        _ => tiles.single() == Some(blank),
    };
    let blank = BLANKS.into_iter().find_map(|blank| plain().find(|tiles| is_blank(tiles, blank)));
    let open = board.shape().cells() - board.count(&symbols.blocking);
    let common = || plain().find(|tiles| tiles.single().is_some() && 2 * board.count(tiles) > open);
    blank.or_else(common).cloned().unwrap_or_default()
}
