//! The lines of a character grid, and which of their characters are cells.

use super::cursor::{Cursor, is_invisible, is_no_break_space};
use crate::budget::Budget;
use crate::diagnostic::{Result, Span};
use crate::value::{Board, Code, Shape, Store, Tile, TileKind};

pub(super) struct Rows<'t> {
    pub(super) lines: Vec<&'t str>,
    cursor: Cursor<'t>,
    /// Separators stand between the cells: `S . G`.
    is_spaced: bool,
    /// Each byte is a cell.
    is_plain: bool,
}

impl<'t> Rows<'t> {
    /// Drops the white space that is no tile from around `lines`, and from between their cells.
    pub(super) fn new(mut lines: Vec<&'t str>, cursor: Cursor<'t>, is_ragged: bool) -> Rows<'t> {
        let mut is_spaced = false;
        if !cursor.is_strict {
            let is_padding = |char| cursor.is_padding(char);
            let indentation = |line: &str| line.chars().take_while(|&char| is_padding(char)).count();
            // Where a row starts says where its cells are, so ragged rows lose only what they all share.
            let shared = is_ragged.then(|| lines.iter().map(|line| indentation(line)).min()).flatten();
            for line in &mut lines {
                *line = skip_chars(line, shared.unwrap_or_else(|| indentation(line))).trim_end_matches(is_padding);
            }
            is_spaced = lines.iter().all(|line| cursor.is_spaced(line))
                && lines.iter().any(|line| line.contains(|char| cursor.is_gap(char)));
        }
        let is_plain = !is_spaced && lines.iter().all(|line| line.is_ascii() && !line.ends_with('\u{1a}'));
        Rows { lines, cursor, is_spaced, is_plain }
    }

    pub(super) fn cells(&self, line: &'t str) -> impl Iterator<Item = (char, Span)> + use<'t> {
        let Rows { cursor, is_spaced, is_plain, .. } = *self;
        let start = cursor.span_of(line).start;
        line.char_indices().filter_map(move |(place, char)| {
            let span = Span::new(start + place, start + place + char.len_utf8());
            let cell = if is_plain { char } else { cursor.as_cell(char)? };
            (!(is_spaced && cursor.is_gap(char))).then_some((cell, span))
        })
    }

    pub(super) fn width(&self, line: &'t str) -> usize {
        if self.is_plain { line.len() } else { self.cells(line).count() }
    }

    /// The first line whose width is not `cols`, with its place among the rows.
    pub(super) fn misfit(&self, cols: usize) -> Option<(usize, &'t str)> {
        self.lines.iter().copied().enumerate().find(|(_, line)| self.width(line) != cols)
    }

    /// Where a space is a tile, cuts the rows to `cols` cells if only spaces lie outside them, at the same places in all.
    /// `indentation` is that of the line above the grid.
    pub(super) fn crop(&mut self, cols: usize, indentation: usize) {
        let longest = self.lines.iter().map(|line| self.width(line.trim_end())).max().unwrap_or_default();
        let cut = |line: &'t str, skip: usize| {
            let mut ends = self.cells(line).skip(skip).map(|(_, span)| span);
            let first = ends.next()?;
            let kept = first.to(if cols == 1 { first } else { ends.nth(cols - 2)? });
            let whole = self.cursor.span_of(line);
            let around = [Span::new(whole.start, kept.start), Span::new(kept.end, whole.end)];
            around.iter().all(|&part| self.cursor.slice(part).trim().is_empty()).then(|| self.cursor.slice(kept))
        };
        let attempts = [indentation, 0, longest.saturating_sub(cols)];
        let cropped = attempts.iter().find_map(|&skip| self.lines.iter().map(|line| cut(line, skip)).collect());
        if let Some(lines) = cropped {
            self.lines = lines;
        }
    }

    /// Each cell in reading order. The spaces that pad a short row have an empty span at its end.
    pub(super) fn places(&self, cols: usize) -> impl Iterator<Item = (Tile, Span)> {
        self.lines.iter().flat_map(move |&line| {
            let end = self.cursor.span_of(line).end;
            let padded = self.cells(line).chain(std::iter::repeat((' ', Span::new(end, end))));
            padded.take(cols).map(|(char, span)| (Tile::Char(char), span))
        })
    }

    /// No row is wider than `shape`; shorter ones are padded with spaces.
    pub(super) fn board(&self, shape: Shape, budget: &Budget) -> Result<Board> {
        budget.reserve(shape.slots() * if self.is_plain { 1 } else { 4 })?;
        if !self.is_plain {
            let mut store = Store::blank(shape.slots());
            for (index, (tile, _)) in shape.indices().zip(self.places(shape.cols)) {
                budget.tick(1)?;
                store.set(index, tile.code());
            }
            return Ok(Board::new(shape, TileKind::Char, store));
        }
        let mut codes = Vec::with_capacity(shape.slots());
        for (row, line) in shape.row_ranges().zip(&self.lines) {
            codes.resize(row.start, i8::OFF);
            codes.extend_from_slice(bytemuck::cast_slice(line.as_bytes()));
            codes.resize(row.end, b' '.cast_signed());
        }
        codes.resize(shape.slots(), i8::OFF);
        Ok(Board::new(shape, TileKind::Char, Store::I8(codes)))
    }
}

impl Cursor<'_> {
    /// The tile that `char` stands for in a row, or `None` if it is only a trace of pasting.
    pub(super) fn as_cell(&self, char: char) -> Option<char> {
        let is_declared = || self.symbols.covered.is_some() && self.is_tile(char);
        match char {
            _ if self.is_strict => Some(char),
            _ if is_invisible(char) && !is_declared() => None,
            _ if is_no_break_space(char) && !is_declared() && self.is_tile(' ') => Some(' '),
            _ => Some(char),
        }
    }

    /// Whether `char` is white space and no tile.
    pub(super) fn is_padding(&self, char: char) -> bool {
        self.is_space(char) && !self.as_cell(char).is_some_and(|cell| self.is_tile(cell))
    }

    /// Whether `char` may stand between two cells.
    fn is_gap(&self, char: char) -> bool {
        char.is_whitespace() && self.is_padding(char) || self.is_delimiter(char) && !self.is_tile(char)
    }

    /// Whether no two cells of `line` touch, and no field before a cell is empty.
    pub(super) fn is_spaced(&self, line: &str) -> bool {
        let (mut follows_cell, mut is_field_empty, mut has_hole) = (false, true, false);
        line.chars().filter(|&char| self.as_cell(char).is_some()).all(|char| {
            let touches = std::mem::replace(&mut follows_cell, !self.is_gap(char));
            if follows_cell {
                is_field_empty = false;
            } else if self.is_delimiter(char) {
                has_hole |= std::mem::replace(&mut is_field_empty, true);
            }
            !(follows_cell && (touches || has_hole))
        })
    }
}

fn skip_chars(line: &str, count: usize) -> &str {
    &line[line.char_indices().nth(count).map_or(line.len(), |(place, _)| place)..]
}
