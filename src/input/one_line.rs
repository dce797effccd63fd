//! A grid of stated size with all its cells on one line, as collections of small puzzles store them. It is tried only
//! after the grid has failed to be read as rows.

use super::Reader;
use super::cursor::Cursor;
use super::rows::Rows;
use super::size::Size;
use crate::diagnostic::{Result, Span};
use crate::model::{self, InputKind, Notation, ReadForm, Token};
use crate::value::{Board, Tile, TileKind};

/// What may stand between the rows, unless it is a tile.
const ROW_ENDS: [char; 6] = [' ', '\t', ',', ';', '/', '|'];

impl<'r> Reader<'r, '_> {
    /// Takes the rows from the line at `start`, if it holds just the cells of `size`.
    pub(super) fn rows_on_one_line(&mut self, start: Cursor<'r>, size: &Size) -> Option<Rows<'r>> {
        let (line, after) = self.whole_grid(start, size)?;
        let is_cell = |&(char, _): &(char, Span)| start.is_tile(char) || !ROW_ENDS.contains(&char);
        let whole = Rows::new(vec![line], start, false);
        let cells = || whole.cells(whole.lines[0]).filter(is_cell).map(|(_, place)| place);
        if cells().count() != size.shape.cells() {
            return None;
        }
        let (firsts, lasts) =
            (cells().step_by(size.shape.cols), cells().skip(size.shape.cols - 1).step_by(size.shape.cols));
        let rows =
            Rows::new(firsts.zip(lasts).map(|(first, last)| start.slice(first.to(last))).collect(), start, false);
        rows.misfit(size.shape.cols).is_none().then(|| {
            self.cursor = after;
            rows
        })
    }

    /// Reads `123456078` as a grid of numbers, if the symbols leave no doubt that each digit is a cell.
    pub(super) fn digits_on_one_line(
        &mut self,
        start: Cursor<'r>,
        size: &Size,
        is_board: bool,
    ) -> Option<Result<Board>> {
        let are_digits = start.symbols.covered.as_ref()?.ranges(TileKind::Number).all(|(_, last)| last <= 9);
        let (line, after) = self.whole_grid(start, size).filter(|_| are_digits)?;
        let line = line.trim_matches(|char| start.is_space(char));
        if line.len() != size.shape.cells() || !line.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        self.cursor = after;
        let digit = |(byte, at): (u8, usize)| (Tile::Number((byte - b'0').into()), Span::new(at, at + 1));
        let places = || line.bytes().zip(start.span_of(line).start..).map(digit);
        Some(self.board_of(size.shape, Notation::Numbers, size.span, is_board, places))
    }

    /// The next text on a line, without quotation marks, and the place after it. `None` if it may be a mere row.
    fn whole_grid(&self, mut cursor: Cursor<'r>, size: &Size) -> Option<(&'r str, Cursor<'r>)> {
        let shape = size.shape;
        if cursor.is_strict || shape.cols == 1 || shape.cols == shape.cells() || cursor.touched_number().is_some() {
            return None;
        }
        let rules = cursor;
        let line = std::iter::from_fn(|| cursor.line()).find(|line| !rules.is_blank(line))?;
        // Lines that are all too long are the rows of a larger grid, unless the spec reads many of one size.
        let has_twin = cursor.filled_lines().next().is_some_and(|next| next.len() == line.trim().len());
        if has_twin && !(size.is_fixed() && self.reads_several_grids()) {
            return None;
        }
        let unquoted =
            |quote: char| line.trim().strip_prefix(quote)?.strip_suffix(quote).filter(|_| !rules.is_tile(quote));
        Some((unquoted('"').or_else(|| unquoted('\'')).unwrap_or(line), cursor))
    }

    fn reads_several_grids(&self) -> bool {
        let steps = &self.evaluator.model.input;
        let repeats = steps.iter().any(|step| match &step.kind {
            InputKind::Read(items) => items.iter().any(|item| matches!(item.value(), Some((_, ReadForm::List(_))))),
            kind => matches!(kind, InputKind::Cases(..)),
        });
        repeats || model::tokens(steps).iter().filter(|(token, _)| matches!(token, Token::Row(_))).count() > 1
    }
}
