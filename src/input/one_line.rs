//! A grid of stated size with all its cells on one line, as collections of small puzzles store them. It is tried only
//! after the grid has failed to be read as rows.

use super::Reader;
use super::cursor::Cursor;
use super::rows::Rows;
use super::size::Size;
use crate::diagnostic::{Result, Span};
use crate::model::{self, InputKind, Notation, ReadForm, ReadItem, Token};
use crate::value::{Board, Tile, TileKind};

/// What may stand between the rows, unless it is a tile.
pub(super) const ROW_ENDS: [char; 6] = [' ', '\t', ',', ';', '/', '|'];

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

    /// Reads `123456078` or `123/456/078` as a grid of numbers, if the symbols make each digit a cell.
    pub(super) fn digits_on_one_line(
        &mut self,
        start: Cursor<'r>,
        size: &Size,
        is_board: bool,
    ) -> Option<Result<Board>> {
        let are_digits = start.symbols.covered.as_ref()?.ranges(TileKind::Number).all(|(_, last)| last <= 9);
        let (line, after) = self.whole_grid(start, size).filter(|_| are_digits)?;
        let line = line.trim_matches(|char| start.is_space(char));
        let parts = || line.split(ROW_ENDS).filter(|part| !part.is_empty());
        let is_whole = |part: &str| {
            [size.shape.cols, size.shape.cells()].contains(&part.len())
                && part.bytes().all(|byte| byte.is_ascii_digit())
        };
        if parts().map(str::len).sum::<usize>() != size.shape.cells() || !parts().all(is_whole) {
            return None;
        }
        self.cursor = after;
        let digit = |(byte, at): (u8, usize)| (Tile::Number((byte - b'0').into()), Span::new(at, at + 1));
        let places = || parts().flat_map(|part| part.bytes().zip(start.span_of(part).start..)).map(digit);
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
        let is_long_row = |next: &str| {
            // With no `symbols` a space is a tile, but a line that has one is likelier the next header.
            let is_tile = |char| rules.is_tile(char) && (char != ' ' || rules.symbols.covered.is_some());
            next.chars().count() > shape.cols && next.chars().all(is_tile)
        };
        let has_twin =
            cursor.filled_lines().next().is_some_and(|next| next.len() == line.trim().len() || is_long_row(next));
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
            InputKind::Read(items) => {
                items.iter().filter_map(ReadItem::value).any(|(_, form)| repeats_grid(form, false))
            }
            kind => matches!(kind, InputKind::Cases(..)),
        });
        repeats || model::tokens(steps).iter().filter(|(token, _)| matches!(token, Token::Row(_))).count() > 1
    }
}

/// Whether `form` has a grid inside a list.
fn repeats_grid(form: &ReadForm, is_in_list: bool) -> bool {
    match form {
        ReadForm::Grid(..) => is_in_list,
        ReadForm::List(list) => repeats_grid(&list.item, true),
        ReadForm::Record(_, fields) => {
            fields.iter().filter_map(ReadItem::value).any(|(_, field)| repeats_grid(field, is_in_list))
        }
        _ => false,
    }
}
