//! What the symbols ask of a grid: every tile covered, and each `once` symbol there once.

use super::wording::{self, listed};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Symbol, Symbols};
use crate::value::{Board, Code, Store, Tile, TileKind, TileSet, with_store};

/// The most places of a `once` symbol that an error points at.
const MAX_REPEATS_SHOWN: usize = 3;

/// Checks a grid that the statement at `span` has read. `places` lists its tiles again, and is called only to
/// point at a fault.
pub(super) fn check<Places: Iterator<Item = (Tile, Span)>>(
    grid: &Board,
    symbols: &Symbols,
    is_board: bool,
    span: Span,
    places: impl Fn() -> Places,
) -> Result<()> {
    let Some(covered) = &symbols.covered else { return Ok(()) };
    if count(grid, covered) < grid.shape().cells() {
        let (tile, place) = places().find(|(tile, _)| !covered.contains(*tile)).expect("a tile is not covered");
        return Err(unknown(tile, place, symbols, span));
    }
    for symbol in symbols.all.iter().filter(|symbol| symbol.once && is_board) {
        match count(grid, &symbol.tiles) {
            0 => return Err(absent(symbol, places().next().map(|(_, place)| place))),
            1 => {}
            times => {
                let found = places().filter(|(tile, _)| symbol.tiles.contains(*tile)).map(|(_, place)| place);
                return Err(repeated(symbol, times, found.take(MAX_REPEATS_SHOWN).collect()));
            }
        }
    }
    Ok(())
}

/// Checks a grid that holds only `tile`, which the spec gives at `span`.
pub(super) fn check_filled(grid: &Board, tile: Tile, symbols: &Symbols, is_board: bool, span: Span) -> Result<()> {
    if !symbols.covers(tile) {
        let error = Diagnostic::spec("unknown-tile", format!("no symbol covers {}", wording::tile(tile)));
        return Err(error.at(span, "the grid is filled with it").with_help(legend(symbols)));
    }
    for symbol in symbols.all.iter().filter(|symbol| symbol.once && is_board) {
        match grid.shape().cells() * usize::from(symbol.tiles.contains(tile)) {
            0 => return Err(absent(symbol, None).at(span, "the grid holds only this")),
            1 => {}
            times => return Err(repeated(symbol, times, Vec::new()).at(span, "the grid is filled with it")),
        }
    }
    Ok(())
}

/// The bytes that a cell needs to hold `tile`.
pub(super) fn width(tile: Tile) -> usize {
    let bits = u64::BITS - tile.code().unsigned_abs().leading_zeros() + 1;
    (bits as usize).div_ceil(8).next_power_of_two()
}

/// The number of cells that hold one of `tiles`. A pass for each range beats a census: it compares many cells at once.
fn count(grid: &Board, tiles: &TileSet) -> usize {
    let in_range = |(first, last): (i64, i64)| match (grid.store(), i8::narrow(first)) {
        (store @ Store::I8(_), Some(code)) if first == last => {
            memchr::memchr_iter(code.cast_unsigned(), store.bytes()).count()
        }
        (store, _) => with_store!(store, codes => count_range(codes, first, last)),
    };
    tiles.ranges(grid.kind()).map(in_range).sum()
}

fn count_range<C: Code>(codes: &[C], first: i64, last: i64) -> usize {
    const LANES: usize = 64;
    let greatest = -(C::OFF.into() + 1);
    let (Some(first), Some(last)) = (C::narrow(first.max(-greatest)), C::narrow(last.min(greatest))) else {
        return 0;
    };
    let holds = |code: C| (first <= code) & (code <= last);
    let (chunks, rest) = codes.as_chunks::<LANES>();
    let mut total = rest.iter().filter(|&&code| holds(code)).count();
    // Byte-wide tallies keep the vector lanes full; they are emptied before they can overflow.
    for block in chunks.chunks(u8::MAX.into()) {
        let mut tallies = [0u8; LANES];
        for chunk in block {
            tallies.iter_mut().zip(chunk).for_each(|(tally, &code)| *tally = tally.wrapping_add(holds(code).into()));
        }
        total += tallies.iter().map(|&tally| usize::from(tally)).sum::<usize>();
    }
    total
}

/// The error for a tile at `place` that no symbol covers, read by the statement at `span`.
pub(super) fn unknown(tile: Tile, place: Span, symbols: &Symbols, span: Span) -> Diagnostic {
    if let Some(error) = auto_corrected(tile, place, symbols) {
        return error.at(span, "read here");
    }
    let shown = wording::tile(tile);
    let error = Diagnostic::input("unknown-tile", format!("no symbol covers {shown}"));
    // A tile with no text of its own is the padding of a ragged row.
    if place.start == place.end {
        let error = error.at_input(place, "this short row is padded with spaces").at(span, "the grid is ragged");
        return error.with_help("make the rows equally long, or add a symbol for ' '");
    }
    let error = error.at_input(place, "unknown tile");
    let symbol_of = |other: Tile| Some((other, symbols.all.iter().find(|symbol| symbol.tiles.contains(other))?));
    let meant = lookalikes(tile).filter_map(symbol_of).find(|&(other, symbol)| !may_be_piece(other, symbol));
    match (meant, tile) {
        (Some((other, symbol)), _) => {
            error.at(symbol.span, "a symbol like it").with_help(format!("did you mean {}?", wording::tile(other)))
        }
        (_, Tile::Char(char)) if char.is_whitespace() => error
            .at(span, "read here")
            .with_help("remove the white space, or add a symbol for it if it is a tile")
            .with_note(legend(symbols)),
        _ => error.at(span, "read here").with_help(legend(symbols)),
    }
}

/// The error for a character that an editor makes of several tiles as they are typed.
pub(super) fn auto_corrected(tile: Tile, place: Span, symbols: &Symbols) -> Option<Diagnostic> {
    let (typed, name, again) = match tile {
        Tile::Char('…') => ('.', "three dots", "`...`"),
        Tile::Char('–' | '—') => ('-', "hyphens", "the hyphens"),
        _ => return None,
    };
    symbols.covers(Tile::Char(typed)).then(|| {
        Diagnostic::input("unknown-tile", format!("an editor turned {name} into one character"))
            .at_input(place, format!("this is the single character {}", wording::tile(tile)))
            .with_help(format!("type {again} again with automatic correction off"))
    })
}

/// Whether `tile` may be a piece, where the character that looks like it was an empty cell: many files write one as `o`
/// or `0`, and pieces come as a range of letters or digits. A hint would then lead to a wrong answer.
fn may_be_piece(tile: Tile, symbol: &Symbol) -> bool {
    let is_in_range = |(first, last): (i64, i64)| last - first > 1 && (first..=last).contains(&tile.code());
    let Tile::Char(char) = tile else { return false };
    !symbol.once
        && (matches!(char, 'O' | 'o') || char.is_alphanumeric() && symbol.tiles.ranges(TileKind::Char).any(is_in_range))
}

/// The tiles that `tile` is easily typed or pasted for.
fn lookalikes(tile: Tile) -> impl Iterator<Item = Tile> {
    const ALIKE: [&str; 8] = ["0Oo", "1lI|", ".·•。", "-−", "xX×", "'‘’`", "\"“”", "*∗"];
    const FULL_WIDTH_OFFSET: u32 = 'Ａ' as u32 - 'A' as u32;
    let char = (tile.kind() == TileKind::Char).then(|| char::from_u32(tile.code() as u32)).flatten();
    let others = char.into_iter().flat_map(|char| {
        let narrow = ('！'..='～').contains(&char).then(|| char::from_u32(char as u32 - FULL_WIDTH_OFFSET)).flatten();
        let group = ALIKE.iter().filter(move |group| group.contains(char)).flat_map(|group| group.chars());
        char.to_uppercase().chain(char.to_lowercase()).chain(narrow).chain(group)
    });
    others.map(Tile::Char)
}

fn legend(symbols: &Symbols) -> String {
    let entries = symbols.all.iter().map(|symbol| format!("{} {}", symbol.name, wording::tile_set(&symbol.tiles)));
    match symbols.all.len() {
        0 => "the spec's `symbols` item is empty".to_owned(),
        1 => format!("the only symbol is {}", listed(entries, "and")),
        _ => format!("the symbols are {}", listed(entries, "and")),
    }
}

/// The error for a `once` symbol that is not in the grid whose first cell is at `grid`.
pub(super) fn absent(symbol: &Symbol, grid: Option<Span>) -> Diagnostic {
    let tiles = wording::tile_set(&symbol.tiles);
    let error = Diagnostic::input("missing-symbol", format!("the grid has no {tiles} for {}", symbol.name));
    let error = grid.into_iter().fold(error, |error, first| error.at_input(first, "in the grid that starts here"));
    error.at(symbol.span, "`once` asks for exactly one")
}

fn repeated(symbol: &Symbol, times: usize, places: Vec<Span>) -> Diagnostic {
    let tiles = wording::tile_set(&symbol.tiles);
    let message = format!("{} {tiles} is in the grid {times} times", symbol.name);
    let mut labels: Vec<(Span, &str)> = places.into_iter().zip(["the first", "the second", "the third"]).collect();
    // The first one too many is the primary label.
    if labels.len() > 1 {
        labels.swap(0, 1);
    }
    let error = Diagnostic::input("repeated-symbol", message);
    let error = labels.into_iter().fold(error, |error, (place, text)| error.at_input(place, text));
    error.at(symbol.span, "`once` asks for exactly one")
}
