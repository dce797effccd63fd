//! Grids of characters, of a stated size or as large as their text.

use super::cursor::Cursor;
use super::rows::Rows;
use super::size::{Size, check_limit, uneven_rows};
use super::wording::quoted;
use super::{Reader, tiles};
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::model::{Expr, Notation};
use crate::value::{Board, Shape, Tile};

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn sized_characters(&mut self, size: &Size, is_board: bool) -> Result<Board> {
        let start = self.cursor;
        let rows = match self.stated_rows(size) {
            Err(error) if error.cause() == Cause::Input => self.rows_on_one_line(start, size).ok_or(error)?,
            rows => rows?,
        };
        self.checked_board(&rows, size.shape, size.span, is_board)
    }

    fn stated_rows(&mut self, size: &Size) -> Result<Rows<'r>> {
        let Shape { layers, rows: height, cols } = size.shape;
        let header = self.cursor;
        let (start, lines) = match self.rows_on_this_line(size.shape) {
            Some(lines) => (self.cursor, lines),
            None => {
                self.finish_line(size.span)?;
                (self.cursor, self.stated_lines(size)?)
            }
        };
        let mut rows = Rows::new(lines, start, false);
        if !start.is_strict && start.is_tile(' ') && rows.misfit(cols).is_some() {
            let indentation = header.line_so_far().split(|char| !start.is_space(char)).next().unwrap_or_default();
            rows.crop(cols, space_tiles(start, indentation));
        }
        if rows.lines.len() < layers * height || rows.misfit(cols).is_some() {
            return Err(self.wrong_size(&rows, size, start));
        }
        Ok(rows)
    }

    pub(super) fn measured_characters(
        &mut self,
        limits: Option<&'a [Expr; 2]>,
        is_ragged: bool,
        notation: Notation,
        span: Span,
        is_board: bool,
    ) -> Result<Board> {
        self.finish_line(span)?;
        let rows = Rows::new(measured_lines(&mut self.cursor, self.evaluator.budget)?, self.cursor, is_ragged);
        let (Some(&first), Some(&last)) = (rows.lines.first(), rows.lines.last()) else {
            return Err(self.ended("the grid", span));
        };
        let widest = match is_ragged {
            true => rows.lines.iter().copied().max_by_key(|line| rows.width(line)).unwrap_or(first),
            false => first,
        };
        let shape = Shape::new(1, rows.lines.len(), rows.width(widest));
        if !is_ragged && rows.misfit(shape.cols).is_some() {
            return Err(self.uneven(&rows, notation, span));
        }
        let (last, widest) = (self.cursor.span_of(last), self.cursor.span_of(widest));
        check_limit(shape, None).map_err(|error| error.at_input(last, "the last row").at(span, "read here"))?;
        let board = self.checked_board(&rows, shape, span, is_board)?;
        self.check_limits(limits, [(shape.rows, last), (shape.cols, widest)])?;
        if self.cursor.symbols.covered.is_none() && !is_ragged {
            self.check_margins(&rows, span)?;
        }
        Ok(board)
    }

    fn checked_board(&self, rows: &Rows<'r>, shape: Shape, span: Span, is_board: bool) -> Result<Board> {
        let board = rows.board(shape, self.evaluator.budget)?;
        self.check_tiles(&board, is_board, span, || rows.places(shape.cols)).map_err(|error| {
            let next = self.cursor.filled_lines().next().filter(|_| error.code() == "missing-symbol");
            match next.filter(|line| self.cursor.is_row(line, shape.cols)) {
                Some(line) => error.at_input(self.cursor.span_of(line), "the grid has ended before this line"),
                None => error,
            }
        })?;
        Ok(board)
    }

    /// Moves to the start of a line, where a grid must start.
    pub(super) fn finish_line(&mut self, span: Span) -> Result<()> {
        if self.cursor.is_at_line_start() {
            return Ok(());
        }
        let (touched, is_done) = (self.cursor.touched_number(), self.cursor.is_at_line_end());
        let rest = self.cursor.take_line();
        if is_done {
            return Ok(());
        }
        let error = touched.unwrap_or_else(|| {
            Diagnostic::input("extra-text", format!("{} is left on the line above the grid", quoted(rest.trim())))
                .at_input(self.cursor.span_of(rest.trim()), "nothing reads this")
                .with_help("remove it, or add it to the spec's `read`")
        });
        Err(error.at(span, "the grid starts on a line of its own"))
    }

    /// Takes the rows of an input whose line ends were lost: `2 3 S.G ..#`.
    fn rows_on_this_line(&mut self, shape: Shape) -> Option<Vec<&'r str>> {
        let cursor = self.cursor;
        if cursor.is_strict || cursor.is_at_line_start() || cursor.is_tile(' ') || cursor.touched_number().is_some() {
            return None;
        }
        let mut ahead = cursor;
        let words = (0..shape.layers * shape.rows).map(|_| {
            ahead.skip_space_on_line();
            let word = ahead.word();
            ahead.at += word.len();
            cursor.is_row(word, shape.cols).then_some(word)
        });
        let words = words.collect::<Option<_>>()?;
        self.cursor = ahead;
        Some(words)
    }

    /// Takes as many lines as `size` has rows, or all that there are.
    fn stated_lines(&mut self, size: &Size) -> Result<Vec<&'r str>> {
        let Shape { layers, rows, cols } = size.shape;
        let mut lines: Vec<&str> = Vec::new();
        // The number of rows above each run of blank lines inside a layer.
        let mut gaps: Vec<usize> = Vec::new();
        while lines.len() < layers * rows {
            let Some(line) = self.cursor.line() else { break };
            self.evaluator.budget.tick(1)?;
            let is_inside = !lines.len().is_multiple_of(rows);
            let least = if is_inside { 1 } else { cols };
            if !self.cursor.is_blank(line) || space_tiles(self.cursor, line) >= least {
                lines.push(line);
            } else if is_inside && gaps.last() != Some(&lines.len()) {
                gaps.push(lines.len());
            }
        }
        // Blank lines mark off layers, so one inside a layer means another size, unless every row has one.
        let is_forgiven = !self.cursor.is_strict && (layers == 1 || gaps.len() == layers * (rows - 1));
        match gaps.first() {
            Some(&above) if !is_forgiven => Err(size
                .missing_rows(self.cursor.span_of(lines[above - 1]), above)
                .with_help("if the rows go on below, remove the blank line")),
            _ => Ok(lines),
        }
    }

    /// Why `rows`, read from `start`, are not the grid of `size`.
    fn wrong_size(&self, rows: &Rows<'r>, size: &Size, start: Cursor<'r>) -> Diagnostic {
        let Shape { layers, rows: height, cols } = size.shape;
        if start.is_empty() {
            return self.ended("the grid", size.span);
        }
        let beyond = Rows::new(start.filled_lines().take(cols + 1).collect(), start, false);
        let is_row =
            |line: &&&'r str| beyond.width(line) == height && beyond.cells(line).all(|(c, _)| start.is_tile(c));
        if layers == 1 && height != cols && beyond.lines.iter().take_while(is_row).count() == cols {
            return size.swapped(start.span_of(beyond.lines[0]));
        }
        let Some((above, line)) = rows.misfit(cols) else {
            let end = rows.lines.last().map_or(start.end(), |line| start.span_of(line));
            return size.missing_rows(end, rows.lines.len());
        };
        let is_header = |line| start.words(line).count() > 1 && start.words(line).all(|word| start.is_integer(word));
        if above > 0 && is_header(line) && !is_header(rows.lines[0]) {
            return size.missing_rows(start.span_of(rows.lines[above - 1]), above);
        }
        self.strange_cell(rows, line, size.span).unwrap_or_else(|| {
            let width = rows.width(line);
            let error = size.wrong_width(start.span_of(line), width);
            match rows.lines.len() == 1 && height > 1 && width > 2 * cols {
                true if start.is_strict => error.with_help("put each row on a line of its own"),
                true => error.with_help(format!("a whole grid on one line needs {} cells", size.shape.cells())),
                false => self.with_space_help(error, line, width < cols),
            }
        })
    }

    /// Why the rows of a grid with no stated size are not a rectangle.
    fn uneven(&self, rows: &Rows<'r>, notation: Notation, span: Span) -> Diagnostic {
        // The first row is the odd one if the next two agree.
        let usual = match rows.lines[..] {
            [_, second, third, ..] if rows.width(second) == rows.width(third) => second,
            _ => rows.lines[0],
        };
        let cols = rows.width(usual);
        let (_, line) = rows.misfit(cols).expect("the rows differ");
        let mut suspects = [rows.lines[0], line].into_iter();
        suspects.find_map(|line| self.strange_cell(rows, line, span)).unwrap_or_else(|| {
            let width = rows.width(line);
            let error = uneven_rows([(self.cursor.span_of(line), width), (self.cursor.span_of(usual), cols)], span);
            if notation == Notation::Digits {
                return error;
            }
            let error = error.with_help("mend the row, or add `ragged` to the `grid` to pad short rows with spaces");
            if line.ends_with(' ') { self.with_space_help(error, line, width < cols) } else { error }
        })
    }

    /// The error for a character that may be why `line` has the wrong width.
    fn strange_cell(&self, rows: &Rows<'r>, line: &'r str, span: Span) -> Option<Diagnostic> {
        let symbols = self.cursor.symbols;
        rows.cells(line).find_map(|(char, place)| match symbols.covered {
            None => Some(tiles::auto_corrected(Tile::Char(char), place, symbols)?.at(span, "read here")),
            Some(_) if self.cursor.is_tile(char) => None,
            Some(_) => Some(tiles::unknown(Tile::Char(char), place, symbols, span)),
        })
    }

    fn with_space_help(&self, error: Diagnostic, line: &str, is_short: bool) -> Diagnostic {
        match &self.cursor.symbols.covered {
            Some(_) if !self.cursor.is_tile(' ') => error,
            Some(_) if is_short => error.with_help("a space is a tile here: an editor may have trimmed the row's end"),
            _ if is_short || !line.contains(' ') => error,
            Some(_) => error.with_help("a space is a tile here, so each one counts as a cell"),
            None => error.with_help("the spec has no `symbols`, so each space counts as a cell"),
        }
    }

    /// With no `symbols`, indentation and trailing blanks are tiles and widen the grid. That is seldom meant.
    fn check_margins(&mut self, rows: &Rows<'r>, span: Span) -> Result<()> {
        let all = |test: fn(&str) -> bool| rows.lines.iter().all(|line| test(line));
        let side = match () {
            () if all(|line| line.starts_with(char::is_whitespace)) => "starts",
            () if all(|line| line.ends_with(char::is_whitespace)) => "ends",
            () => return Ok(()),
        };
        let message = format!("every row {side} with white space, which is read as cells");
        let warning = Diagnostic::input("space-as-tile", message)
            .at_input(self.cursor.span_of(rows.lines[0]), "the first row")
            .at(span, "with no `symbols`, every character is a tile")
            .with_help("remove the white space, or list the tiles under `symbols`");
        self.doubts.record(warning.warning())
    }
}

/// Takes the lines from the next one that is not blank up to a blank one.
/// Where a space is a tile, a line of spaces that is as wide as the grid is a row.
fn measured_lines<'t>(cursor: &mut Cursor<'t>, budget: &Budget) -> Result<Vec<&'t str>> {
    let rules = *cursor;
    let mut lines: Vec<&str> = Vec::new();
    let mut widest: Option<&str> = None;
    let is_as_wide = |blank: &str, row: &str| row.chars().nth(space_tiles(rules, blank)).is_none();
    while let Some(line) = cursor.line() {
        budget.tick(1)?;
        match (widest, rules.is_blank(line)) {
            (None, true) => {}
            (None, false) => {
                let kept = lines.iter().rev().take_while(|above| is_as_wide(above, line)).count();
                lines.drain(..lines.len() - kept);
                widest = Some(line);
            }
            (Some(row), true) if is_as_wide(line, row) => {}
            (Some(_), true) => break,
            (Some(row), false) => widest = Some(if line.len() > row.len() { line } else { row }),
        }
        lines.push(line);
    }
    Ok(if widest.is_some() { lines } else { Vec::new() })
}

/// The number of tiles in a blank line.
fn space_tiles(cursor: Cursor, line: &str) -> usize {
    line.chars().filter(|&char| cursor.is_space(char) && !cursor.is_padding(char)).count()
}
