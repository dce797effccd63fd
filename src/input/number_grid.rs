//! Grids of integers. With a stated size line ends mean nothing, but a layout that contradicts the size is pointed out.

use super::cursor::Cursor;
use super::integer::{NoInteger, too_large};
use super::size::{self, Size, check_limit};
use super::{Reader, digits, tiles};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::model::Expr;
use crate::value::{Board, Shape, Store, Tile, TileKind, with_store};

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn numbers(&mut self, size: &Size, is_board: bool) -> Result<Board> {
        let start = self.cursor;
        let read = self.number_store(size.shape, size.span).and_then(|(store, is_by_rows)| {
            let board = Board::new(size.shape, TileKind::Number, store);
            self.check_tiles(&board, is_board, size.span, || places(start, size.shape))?;
            Ok((board, is_by_rows))
        });
        match read {
            Ok((board, true)) => Ok(board),
            Ok((board, false)) => match layout_fault(start.up_to(self.cursor.at), size) {
                Some(fault) if fault.code() == "row-length" => {
                    let help = "the numbers were read in order, whatever line they are on";
                    self.doubts.record(fault.with_help(help).warning()).map(|()| board)
                }
                Some(fault) if fault.code() == "swapped-sizes" => Err(fault),
                _ => Ok(board),
            },
            Err(error) if error.cause() != Cause::Input => Err(error),
            Err(error) => match self.digits_on_one_line(start, size, is_board) {
                Some(board) => board,
                None if error.code() == "not-a-number" => Err(error),
                None => Err(layout_fault(start, size).unwrap_or(error)),
            },
        }
    }

    /// Reads the lines up to a blank one, each as a row.
    pub(super) fn measured_numbers(
        &mut self,
        limits: Option<&'a [Expr; 2]>,
        span: Span,
        is_board: bool,
    ) -> Result<Board> {
        self.finish_line(span)?;
        let (start, mut lines) = (self.cursor, Vec::new());
        while let Some(line) = self.cursor.line() {
            self.evaluator.budget.tick(1)?;
            match start.words(line).next() {
                Some(_) => lines.push(start.span_of(line)),
                None if lines.is_empty() => {}
                None => break,
            }
        }
        let (Some(&first), Some(&last)) = (lines.first(), lines.last()) else {
            return Err(self.ended("the grid", span));
        };
        let shape = Shape::new(1, lines.len(), row_length(start, first, span)?);
        if let Err(error) = check_limit(shape, None) {
            check_even(start, &lines, span)?;
            return Err(error.at_input(last, "the last row").at(span, "read here"));
        }
        let end = std::mem::replace(&mut self.cursor, start.up_to(last.end));
        let read = self.number_store(shape, span);
        self.cursor = end;
        let store = match read {
            Ok((store, true)) => store,
            Err(error) if error.cause() != Cause::Input => return Err(error),
            read => {
                check_even(start, &lines, span)?;
                read?.0
            }
        };
        let board = Board::new(shape, TileKind::Number, store);
        self.check_tiles(&board, is_board, span, || places(start, shape))?;
        self.check_limits(limits, [(shape.rows, last), (shape.cols, first)])?;
        Ok(board)
    }

    /// Also tells whether each row was a line.
    fn number_store(&mut self, shape: Shape, grid: Span) -> Result<(Store, bool)> {
        let budget = self.evaluator.budget;
        if self.cursor.rest().len() < shape.cells() {
            // There is no room for them all: find where they end, without allocating for them.
            for read in 0.. {
                self.cell(shape, grid, read)?;
            }
        }
        budget.reserve(shape.slots())?;
        let mut store = Store::blank(shape.slots());
        let mut is_by_rows = true;
        for (row, range) in shape.row_ranges().enumerate() {
            budget.tick(shape.cols as u64 / 8 + 1)?;
            let (mut index, mut row_start) = (range.start, None);
            while index < range.end {
                let (number, span) = self.cell(shape, grid, row * shape.cols + index - range.start)?;
                let width = tiles::width(Tile::Number(number));
                if width > store.width() {
                    budget.reserve(shape.slots() * width)?;
                }
                store.set(index, number);
                row_start.get_or_insert(span.start);
                index += 1;
                // The last of the row is left to `cell`, so that the cursor stops right after a number.
                if let Some(text) = self.cursor.rest().as_bytes().strip_prefix(b" ").filter(|_| index + 1 < range.end) {
                    let (filled, taken) =
                        with_store!(&mut store, codes => digits::read_run(text, &mut codes[index..range.end - 1]));
                    index += filled;
                    self.cursor.at += if filled > 0 { taken + 1 } else { 0 };
                }
            }
            let text = &self.cursor.text.as_bytes()[row_start.unwrap_or_default()..self.cursor.at];
            is_by_rows = is_by_rows && memchr::memchr2(b'\n', b'\r', text).is_none() && self.cursor.is_at_line_end();
        }
        Ok((store, is_by_rows))
    }

    /// Reads the number that follows the first `read` of the grid.
    fn cell(&mut self, shape: Shape, grid: Span, read: usize) -> Result<(i64, Span)> {
        let error = match self.cursor.integer() {
            Ok((i64::MIN, span)) => too_large(span),
            Ok(cell) => return Ok(cell),
            Err(NoInteger::End) if read == 0 => return Err(self.ended("the grid", grid)),
            Err(NoInteger::End) => {
                let what = if self.is_in_line { "line" } else { "input" };
                let message = format!("the {what} ends after {read} of the grid's {} numbers", shape.cells());
                Diagnostic::input("input-ends", message).at_input(self.cursor.end(), "another number should follow")
            }
            Err(NoInteger::Other) => self.cursor.not_an_integer("a number of the grid"),
            Err(NoInteger::Malformed(error)) => error,
        };
        Err(error.at(grid, "the grid is read here"))
    }
}

/// The number of integers on `line`, which may hold nothing else.
fn row_length(cursor: Cursor, line: Span, grid: Span) -> Result<usize> {
    let mut cursor = cursor.up_to(line.end);
    cursor.at = line.start;
    let mut count = 0;
    let error = loop {
        match cursor.integer() {
            Ok(_) => count += 1,
            Err(NoInteger::End) => return Ok(count),
            Err(NoInteger::Other) => break cursor.not_an_integer("a number of the grid"),
            Err(NoInteger::Malformed(error)) => break error,
        }
    };
    Err(error.at(grid, "the grid is read here"))
}

/// Refuses `lines` unless each holds the same number of integers.
fn check_even(cursor: Cursor, lines: &[Span], grid: Span) -> Result<()> {
    let rows = lines.iter().map(|&line| Ok((line, row_length(cursor, line, grid)?))).collect::<Result<Vec<_>>>()?;
    size::check_even(&rows, grid)
        .map_err(|error| error.with_help("mend the row, or end the grid with a blank line above it"))
}

fn places(mut cursor: Cursor, shape: Shape) -> impl Iterator<Item = (Tile, Span)> {
    let numbers = std::iter::from_fn(move || cursor.integer().ok());
    numbers.take(shape.cells()).map(|(number, span)| (Tile::Number(number), span))
}

/// What is amiss if the lines from `start` on are taken for the grid's rows, where they look meant so.
fn layout_fault(start: Cursor, size: &Size) -> Option<Diagnostic> {
    let Shape { layers, rows, cols } = size.shape;
    let count = |line: &str| start.words(line).count();
    let lines: Vec<&str> = start.filled_lines().take(layers * rows).collect();
    let first = *lines.first()?;
    let is_packed = |cells: usize| cells > 1 && first.len() == cells && first.bytes().all(|byte| byte.is_ascii_digit());
    if (is_packed(cols) || is_packed(size.shape.cells())) && lines.iter().all(|line| count(line) == 1) {
        let spaced: Vec<String> = first.chars().take(9).map(String::from).collect();
        let example = format!("{}{}", spaced.join(" "), if first.len() > spaced.len() { " …" } else { "" });
        let error = Diagnostic::input("packed-digits", "the digits need spaces between them")
            .at_input(start.span_of(first), format!("this is one number, not {}", first.len()))
            .at(size.span, "this reads whole numbers");
        return Some(
            error.with_help(format!("write `{example}`, or read the grid `of digits` instead of `of numbers`")),
        );
    }
    let turned = start.filled_lines().take(cols + 1).take_while(|&line| count(line) == rows).count();
    if layers == 1 && rows != cols && rows.min(cols) > 1 && turned == cols {
        return Some(size.swapped(start.span_of(first)));
    }
    let is_near = |line: &&str| count(line).abs_diff(cols) <= 1;
    let fitting = lines.iter().filter(|line| count(line) == cols).count();
    let are_all_short = lines.len() > 1 && lines.iter().all(|line| count(line) + 1 == cols);
    let is_meant_so = 2 * fitting >= lines.len() || fitting > 0 && lines.iter().all(is_near) || are_all_short;
    match lines.iter().find(|line| count(line) != cols) {
        None if lines.len() < layers * rows => Some(size.missing_rows(start.span_of(lines.last()?), lines.len())),
        Some(line) if lines.len() == layers * rows && is_meant_so => {
            Some(size.wrong_width(start.span_of(line), count(line)))
        }
        _ => None,
    }
}
