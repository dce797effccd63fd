//! Phrases that the reader's messages share.

use super::cursor::is_invisible;
use crate::diagnostic::{Diagnostic, Span};
use crate::value::{Tile, TileKind, TileSet};

/// The most characters of the input that a message repeats.
const MAX_QUOTED: usize = 32;

pub(super) fn empty_input() -> Diagnostic {
    Diagnostic::input("empty-input", "the input is empty").at_input(Span::default(), "")
}

/// "1 row", "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c".
pub(super) fn listed(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    let items: Vec<String> = items.collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// A piece of the input, cut short, with nothing hidden in it.
pub(super) fn quoted(text: &str) -> String {
    let shown = |char: char| if is_hidden(char) { format!("<{}>", code_point(char)) } else { char.to_string() };
    let start: String = text.chars().take(MAX_QUOTED).map(shown).collect();
    format!("`{start}{}`", if text.chars().nth(MAX_QUOTED).is_some() { "…" } else { "" })
}

/// A tile as a spec writes it, or its name if it cannot be seen.
pub(super) fn tile(tile: Tile) -> String {
    match tile {
        Tile::Number(number) => number.to_string(),
        Tile::Char('\t') => "a tab".to_owned(),
        Tile::Char(char) if is_hidden(char) => code_point(char),
        Tile::Char(char @ ('\'' | '\\')) => format!("'\\{char}'"),
        Tile::Char(char) => format!("'{char}'"),
    }
}

/// A symbol's tiles as a spec writes them.
pub(super) fn tile_set(tiles: &TileSet) -> String {
    let ranges = [TileKind::Char, TileKind::Number].into_iter().flat_map(|kind| {
        tiles.ranges(kind).map(move |(first, last)| {
            let (low, high) = (tile(Tile::new(kind, first)), tile(Tile::new(kind, last)));
            match last.abs_diff(first) {
                0 => low,
                1 => format!("{low} | {high}"),
                _ => format!("{low}..={high}"),
            }
        })
    });
    ranges.collect::<Vec<_>>().join(" | ")
}

fn code_point(char: char) -> String {
    format!("U+{:04X}", char as u32)
}

fn is_hidden(char: char) -> bool {
    char != ' ' && (char.is_control() || char.is_whitespace() || is_invisible(char))
}
