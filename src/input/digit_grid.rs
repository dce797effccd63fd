//! Grids of digits. They are laid out like grids of characters, so they are read as such and then turned into numbers.

use std::sync::LazyLock;

use super::Reader;
use super::cursor::Cursor;
use super::wording::quoted;
use crate::diagnostic::{Diagnostic, Origin, Result, Span};
use crate::model::Symbols;
use crate::value::{Board, Store, Tile, TileKind, TileSet};

/// What takes the place of the spec's symbols while the characters are read.
static DIGITS: LazyLock<Symbols> = LazyLock::new(|| Symbols {
    all: Vec::new(),
    covered: Some(TileSet::range(TileKind::Char, '0' as i64, '9' as i64)),
    blocking: TileSet::default(),
});

impl Reader<'_, '_> {
    /// `characters` reads the grid, which the spec asks for at `span`, as one of characters.
    pub(super) fn digits(
        &mut self,
        span: Span,
        is_board: bool,
        characters: impl FnOnce(&mut Self) -> Result<Board>,
    ) -> Result<Board> {
        let start = self.cursor;
        self.cursor.symbols = &DIGITS;
        let read = characters(self);
        self.cursor.symbols = start.symbols;
        let read = read.map_err(|error| not_a_digit(&error, start, span).unwrap_or(error))?;
        let shape = read.shape();
        self.evaluator.budget.reserve(shape.slots())?;
        let mut store = Store::blank(shape.slots());
        for index in shape.row_ranges().flatten() {
            store.set(index, read.at(index).map_or(0, Tile::natural_value));
        }
        let board = Board::new(shape, TileKind::Number, store);
        self.check_tiles(&board, is_board, span, || places(start.up_to(self.cursor.at)))?;
        Ok(board)
    }
}

fn places(cursor: Cursor) -> impl Iterator<Item = (Tile, Span)> {
    let digits = cursor.filled_lines().flat_map(|line| line.matches(|char: char| char.is_ascii_digit()));
    digits.map(move |digit| (Tile::Number((digit.as_bytes()[0] - b'0').into()), cursor.span_of(digit)))
}

/// Words an error about an unknown tile for a grid of digits.
fn not_a_digit(error: &Diagnostic, cursor: Cursor, span: Span) -> Option<Diagnostic> {
    let place =
        error.labels().iter().find(|label| label.origin == Origin::Input && error.code() == "unknown-tile")?.span;
    let found = cursor.slice(place);
    let error = Diagnostic::input("not-a-number", format!("expected a digit of the grid, found {}", quoted(found)))
        .at_input(place, "not a digit")
        .at(span, "each cell is one digit, with nothing between");
    Some(match found.contains([' ', '\t', ',', ';', '-']) {
        true => error.with_help("numbers that have several digits or a sign are read by `grid … of numbers`"),
        false => error,
    })
}
