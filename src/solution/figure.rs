//! The shape, the colours and the sign of each tile and piece in a picture, be it an SVG or the playground's board.

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::cast::{Cast, Ground, glyph};
use crate::model::Look;
use crate::value::Tile;

pub(super) const HERE: &str = "#2563eb";
/// The fill and the outline of each other piece.
const PIECES: [(&str, &str); 4] =
    [("#fbbf24", "#92400e"), ("#c4b5fd", "#5b21b6"), ("#f9a8d4", "#9d174d"), ("#5eead4", "#115e59")];
/// The same for the cells that an input names.
const PINS: [(&str, &str); 3] = [("#bfdbfe", "#1e3a8a"), ("#86efac", "#14532d"), ("#fca5a5", "#7f1d1d")];
/// For symbols, in the order of the spec. Blue is left to `here`, and amber to the first other piece.
const HUES: [i64; 6] = [150, 355, 280, 185, 70, 320];

/// One thing in a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// Its shape.
    pub form: Form,
    /// As CSS. Without one, a floor or a wall has the picture's usual colour, and a piece is its sign alone.
    pub fill: Option<String>,
    /// The colour of the sign and the outline.
    pub ink: Option<String>,
    /// What is written on it; may be empty.
    pub sign: String,
}

/// The shapes of figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An empty cell.
    Floor,
    /// A tile that blocks.
    Wall,
    /// Any other tile.
    Mark,
    /// The variable `here`.
    Here,
    /// Another variable that is one cell.
    Disc,
    /// One of a variable's many cells.
    Crate,
    /// A cell that the input gives by its coordinates.
    Pin,
}

/// A hue for each symbol. Its tiles differ in depth if they are numbers or many, like heights, and else in hue.
pub(super) struct Colours<'a> {
    cast: &'a Cast<'a>,
    /// With the tiles that are drawn, ascending.
    pub(super) symbols: Vec<(Option<usize>, Vec<Tile>)>,
}

impl<'a> Colours<'a> {
    pub(super) fn new(cast: &'a Cast<'a>, tiles: impl Iterator<Item = Tile>) -> Colours<'a> {
        let mut symbols = BTreeMap::<_, BTreeSet<Tile>>::new();
        for tile in tiles {
            symbols.entry(cast.symbol(tile)).or_default().insert(tile);
        }
        let mut symbols: Vec<_> = symbols.into_iter().map(|(symbol, own)| (symbol, Vec::from_iter(own))).collect();
        // A stray tile in a level that is being drawn must not take a symbol's hue.
        symbols.sort_by_key(|(symbol, _)| symbol.is_none());
        Colours { cast, symbols }
    }

    pub(super) fn figure(&self, tile: Tile) -> Figure {
        let plain = |form: Form| Figure { form, fill: None, ink: None, sign: String::new() };
        let figure = match self.cast.as_written(tile) {
            Ground::Floor(_) => plain(Form::Floor),
            Ground::Wall(_) => plain(Form::Wall),
            Ground::Mark(_) => {
                let (hue, lightness) = self.shade(tile);
                let (fill, ink) = (format!("hsl({hue},60%,{lightness}%)"), format!("hsl({hue},60%,20%)"));
                Figure { form: Form::Mark, fill: Some(fill), ink: Some(ink), sign: glyph(tile) }
            }
        };
        with_look(figure, self.cast.tile_look(tile))
    }

    /// The hue and the lightness.
    fn shade(&self, tile: Tile) -> (i64, usize) {
        let rank = |(place, (_, tiles)): (usize, &(_, Vec<Tile>))| {
            Some((place, tiles.binary_search(&tile).ok()?, tiles.len(), tiles[0]))
        };
        let (place, rank, count, first) = self.symbols.iter().enumerate().find_map(rank).unwrap_or((0, 0, 1, tile));
        let hue = HUES[place % HUES.len()];
        let graded = count > 16 || matches!(tile, Tile::Number(_) | Tile::Char('0'..='9'));
        match graded && count > 1 {
            true => (hue, 90 - 42 * rank / (count - 1)),
            // By its code, so that a tile keeps its hue when others come and go.
            false => ((hue + 137 * (tile.code() - first.code())) % 360, 78),
        }
    }
}

/// The piece at a place in the cast.
pub(super) fn of_piece(cast: &Cast<'_>, place: usize) -> Figure {
    let (piece, colours) = (&cast.pieces[place], PIECES[place % PIECES.len()]);
    let figure = match piece.many {
        _ if Some(piece.var) == cast.here => filled(Form::Here, (HERE, "#fff"), String::new()),
        true => filled(Form::Crate, colours, String::new()),
        false => filled(Form::Disc, colours, cast.marker(piece, None).map_or_else(|| piece.initial(), glyph)),
    };
    let look = cast.piece_look(piece);
    match look.sign.as_deref().is_some_and(is_picture) {
        true => with_look(Figure { fill: None, ink: Some(colours.1.to_owned()), ..figure }, look),
        false => with_look(figure, look),
    }
}

/// The value of the input that is at this place among those that hold cells.
pub(super) fn of_pin(place: usize, name: &str, look: Look) -> Figure {
    with_look(
        filled(Form::Pin, PINS[place % PINS.len()], name.chars().take(1).flat_map(char::to_uppercase).collect()),
        look,
    )
}

/// Whether a sign is an emoji or the like, which fills its cell and needs no shape behind it.
pub(super) fn is_picture(sign: &str) -> bool {
    sign.width() == 2 && !sign.starts_with(|char: char| char.is_ascii() || char.is_alphanumeric())
}

fn filled(form: Form, (fill, ink): (&str, &str), sign: String) -> Figure {
    Figure { form, fill: Some(fill.to_owned()), ink: Some(ink.to_owned()), sign }
}

fn with_look(figure: Figure, look: Look) -> Figure {
    let colours = look.colour.map(|colour| (Some(colour.to_string()), Some(colour.contrast().to_string())));
    let (fill, ink) = colours.unwrap_or((figure.fill, figure.ink));
    Figure { form: figure.form, fill, ink, sign: look.sign.unwrap_or(figure.sign) }
}
