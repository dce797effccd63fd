//! Grids in brackets: rows that are lists or quoted texts, a list on each line, or all the cells in one flat list.

use super::bracketed_list::read_here;
use super::brackets::{Scalar, malformed};
use super::cursor::Cursor;
use super::integer::too_large;
use super::size::{Size, check_even, check_limit};
use super::wording::{counted, quoted};
use super::{Reader, tiles};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Expr, GridForm, Notation};
use crate::value::{Board, Shape, Store, Tile};

/// What a grid is to the spec.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Board,
    Named,
    /// An item of a list in brackets, where line ends mean nothing.
    InList,
}

/// A grid as it is written, before its shape is checked.
pub(super) struct Written {
    pub(super) span: Span,
    /// Each with its number of rows. A grid without layers is one.
    pub(super) layers: Vec<(Span, usize)>,
    /// Each with its number of cells.
    pub(super) rows: Vec<(Span, usize)>,
    cells: Vec<(Tile, Span)>,
    /// It is one list of scalars, which counts as one row.
    pub(super) is_flat: bool,
    has_quoted_rows: bool,
    notation: Notation,
}

impl Written {
    /// Takes the grid whose opening bracket is at `cursor`.
    pub(super) fn read(cursor: &mut Cursor, notation: Notation, has_layers: bool, budget: &Budget) -> Result<Written> {
        let (start, (depth, first)) = (cursor.at, cursor.first_scalar());
        let has_quoted_rows = depth == 1 && first.is_at_quote() && notation != Notation::Numbers && !has_layers;
        let is_flat = depth == 1 && !has_quoted_rows;
        let (layers, rows, cells) = Default::default();
        let mut grid = Written { span: Span::default(), layers, rows, cells, is_flat, has_quoted_rows, notation };
        if is_flat {
            grid.row(cursor, budget)?;
        } else if has_layers {
            let mut bracket = cursor.open().ok_or_else(|| no_list(*cursor, "the grid"))?;
            while cursor.next_in(&mut bracket)? {
                grid.layer(cursor, budget)?;
            }
        } else {
            grid.layer(cursor, budget)?;
        }
        grid.span = Span::new(start, cursor.at);
        Ok(grid)
    }

    /// Whether this may be one row, as `print(row)` writes it: `[1, 2]`, `['S', '.']` or `['S.']`.
    fn may_be_row(&self) -> bool {
        self.is_flat || self.has_quoted_rows && (self.rows.len() == 1 || self.rows.iter().all(|row| row.1 == 1))
    }

    /// Takes this list for the first row, if the lines below hold more. They end as plain rows do: at the stated
    /// `shape`, or else at a blank line. Tells whether there were any.
    fn take_rows_below(&mut self, cursor: &mut Cursor, shape: Option<Shape>, budget: &Budget) -> Result<bool> {
        if !self.may_be_row() || shape.is_some_and(|shape| self.cells.len() >= shape.cells()) {
            return Ok(false);
        }
        let mut rows = vec![(self.span, self.cells.len())];
        while shape.is_none_or(|shape| rows.len() < shape.layers * shape.rows) && cursor.is_at_line_end() {
            let mut ahead = *cursor;
            ahead.take_line();
            let below = match shape {
                Some(_) => ahead.filled_lines().next(),
                None => ahead.line().map(str::trim),
            };
            let Some(below) = below.filter(|line| line.starts_with('[')) else { break };
            ahead = ahead.at_start_of(below);
            let (depth, first) = ahead.first_scalar();
            if depth > 1 || self.has_quoted_rows && !first.is_at_quote() {
                break;
            }
            let row = Written::read(&mut ahead, self.notation, !self.has_quoted_rows, budget)?;
            if !row.may_be_row() {
                break;
            }
            rows.push((row.span, row.cells.len()));
            row.cells.into_iter().try_for_each(|cell| self.push(cell, budget))?;
            *cursor = ahead;
        }
        if rows.len() == 1 {
            return Ok(false);
        }
        let extent = |rows: &[(Span, usize)]| (rows[0].0.to(rows[rows.len() - 1].0), rows.len());
        self.layers = rows.chunks(shape.map_or(rows.len(), |shape| shape.rows)).map(extent).collect();
        (self.span, self.rows, self.is_flat, self.has_quoted_rows) = (extent(&rows).0, rows, false, false);
        Ok(true)
    }

    fn layer(&mut self, cursor: &mut Cursor, budget: &Budget) -> Result<()> {
        let mut bracket = cursor.open().ok_or_else(|| no_list(*cursor, "a list of rows"))?;
        while cursor.next_in(&mut bracket)? {
            self.row(cursor, budget)?;
        }
        self.layers.push((bracket.span, bracket.items));
        Ok(())
    }

    fn row(&mut self, cursor: &mut Cursor, budget: &Budget) -> Result<()> {
        let (start, before) = (cursor.at, self.cells.len());
        budget.tick(1)?;
        if let Some(mut bracket) = cursor.open() {
            while cursor.next_in(&mut bracket)? {
                let scalar = cursor.scalar("a cell")?;
                self.push(self.cell(*cursor, scalar)?, budget)?;
            }
        } else if cursor.is_at_quote() && self.notation != Notation::Numbers {
            let scalar = cursor.scalar("a row")?;
            budget.reserve(scalar.text.len().saturating_mul(size_of::<(char, Span)>()))?;
            for character in cursor.spelling(scalar)? {
                self.push(self.tile(*cursor, character)?, budget)?;
            }
        } else {
            return Err(no_list(*cursor, "a row"));
        }
        self.rows.push((Span::new(start, cursor.at), self.cells.len() - before));
        Ok(())
    }

    fn cell<'t>(&self, cursor: Cursor<'t>, scalar: Scalar<'t>) -> Result<(Tile, Span)> {
        match self.notation {
            Notation::Numbers => match cursor.number_in(scalar)? {
                i64::MIN => Err(too_large(scalar.span)),
                number => Ok((Tile::Number(number), scalar.span)),
            },
            Notation::Characters | Notation::Digits => self.tile(cursor, cursor.one_character(scalar)?),
        }
    }

    fn tile(&self, cursor: Cursor, (char, place): (char, Span)) -> Result<(Tile, Span)> {
        match (self.notation, char.to_digit(10)) {
            (Notation::Characters, _) => Ok((Tile::Char(char), place)),
            (_, Some(digit)) => Ok((Tile::Number(digit.into()), place)),
            (_, None) => {
                let message = format!("expected a digit of the grid, found {}", quoted(cursor.slice(place)));
                Err(Diagnostic::input("not-a-number", message).at_input(place, "not a digit"))
            }
        }
    }

    fn push(&mut self, cell: (Tile, Span), budget: &Budget) -> Result<()> {
        budget.tick(1)?;
        if self.cells.len() == self.cells.capacity() {
            budget.reserve(size_of_val(&self.cells[..]).saturating_mul(2))?;
        }
        self.cells.push(cell);
        Ok(())
    }

    /// Refuses any other shape than that of `size`.
    fn check_size(&self, size: &Size) -> Result<()> {
        let Shape { rows, cols, .. } = size.shape;
        // Too many rows, all of one cell, are a flat list of quoted cells.
        let is_flat = self.is_flat
            || self.has_quoted_rows && cols > 1 && self.rows.len() > rows && self.rows.iter().all(|row| row.1 == 1);
        if is_flat && self.cells.len() == size.shape.cells() {
            return Ok(());
        }
        if is_flat {
            let cells = counted(self.cells.len(), "cell");
            let message = format!("this list has {cells} where the grid has {}", size.shape.cells());
            return Err(size.label(Diagnostic::input("list-length", message).at_input(self.span, cells), "the size"));
        }
        if size.layers.is_none() && rows != cols && self.rows.len() == cols && self.rows.iter().all(|row| row.1 == rows)
        {
            return Err(size.swapped(self.rows[0].0));
        }
        if let Some(layers) = size.layers.as_ref().filter(|layers| layers.value != self.layers.len()) {
            return Err(layers.wrong_length(self.span, self.layers.len(), "layer"));
        }
        if let Some(&(layer, found)) = self.layers.iter().find(|layer| layer.1 != rows) {
            return Err(size.rows.wrong_length(layer, found, "row"));
        }
        self.rows.iter().find(|row| row.1 != cols).map_or(Ok(()), |&(row, cells)| Err(size.wrong_width(row, cells)))
    }

    /// Each cell in reading order. The spaces that pad a short row have an empty span at its end.
    fn places(&self, width: usize) -> impl Iterator<Item = (Tile, Span)> {
        let mut rest = &self.cells[..];
        self.rows.iter().flat_map(move |&(row, cells)| {
            let padding =
                std::iter::repeat_n((Tile::Char(' '), Span::new(row.end, row.end)), width.saturating_sub(cells));
            rest.split_off(..cells).unwrap_or_default().iter().copied().chain(padding)
        })
    }
}

impl<'a> Reader<'_, 'a> {
    /// Reads a grid that is an item of a list in brackets.
    pub(super) fn grid_in_list(&mut self, form: &'a GridForm, span: Span) -> Result<Board> {
        match form {
            GridForm::Sized(size, notation) => {
                let size = self.size(size, span, Some(self.cursor.rest().len()))?;
                self.sized_in_brackets(&size, *notation, Standing::InList)
            }
            GridForm::Measured { limits, ragged, notation } => {
                self.measured_in_brackets(limits.as_deref(), *ragged, *notation, span, Standing::InList)
            }
            GridForm::Filled(..) => {
                let error = malformed("a `filled` grid is not in the input", self.cursor.next_character(), "");
                Err(error.at(span, "this reads nothing").with_help("write the list without brackets"))
            }
        }
    }

    pub(super) fn sized_in_brackets(&mut self, size: &Size, notation: Notation, standing: Standing) -> Result<Board> {
        let (start, is_board) = (self.cursor, standing == Standing::Board);
        let written = self.written(notation, Some(size), standing, size.span)?;
        written.check_size(size).map_err(|error| quoted_numbers(start, &written, size.span).unwrap_or(error))?;
        self.board_of(size.shape, notation, size.span, is_board, || written.places(0))
    }

    pub(super) fn measured_in_brackets(
        &mut self,
        limits: Option<&'a [Expr; 2]>,
        is_ragged: bool,
        notation: Notation,
        span: Span,
        standing: Standing,
    ) -> Result<Board> {
        let (start, is_board) = (self.cursor, standing == Standing::Board);
        let written = self.written(notation, None, standing, span)?;
        quoted_numbers(start, &written, span).map_or(Ok(()), Err)?;
        let Some(&(widest, cols)) = written.rows.iter().max_by_key(|row| row.1).filter(|row| row.1 > 0) else {
            let error = Diagnostic::input("missing-rows", "the grid has no cells").at_input(written.span, "empty");
            return Err(error.at(span, "a grid with no stated size needs at least one"));
        };
        if !is_ragged {
            check_even(&written.rows, span)?;
        }
        let shape = Shape::new(1, written.rows.len(), cols);
        check_limit(shape, None).map_err(|error| error.at_input(written.span, "the grid").at(span, "read here"))?;
        let board = self.board_of(shape, notation, span, is_board, || written.places(cols))?;
        self.check_limits(limits, [(shape.rows, written.span), (cols, widest)])?;
        Ok(board)
    }

    fn written(&mut self, notation: Notation, size: Option<&Size>, standing: Standing, span: Span) -> Result<Written> {
        let (start, budget, here) = (self.cursor, self.evaluator.budget, |error| read_here(error, span));
        let has_layers = size.is_some_and(|size| size.layers.is_some());
        let mut written = Written::read(&mut self.cursor, notation, has_layers, budget).map_err(here)?;
        let is_packed = written.cells.len() == 1 && quoted_numbers(start, &written, span).is_some();
        let is_by_lines = standing != Standing::InList
            && !is_packed
            && written.take_rows_below(&mut self.cursor, size.map(|size| size.shape), budget).map_err(here)?;
        if is_by_lines
            && size.is_none()
            && self.cursor.is_at_end()
            && let Some(next) = self.alphabet.first_after(span)
        {
            return Err(Diagnostic::input("bad-brackets", "it is not clear which of these lists are rows of the grid")
                .at_input(written.rows[written.rows.len() - 1].0, "the last row, or the next value?")
                .at(next, "this is read after the grid")
                .with_help("put one more pair of brackets round the rows, or a blank line below them"));
        }
        Ok(written)
    }

    /// The grid of the tiles that `places` lists, checked against the symbols.
    pub(super) fn board_of<Places: Iterator<Item = (Tile, Span)>>(
        &self,
        shape: Shape,
        notation: Notation,
        span: Span,
        is_board: bool,
        places: impl Fn() -> Places,
    ) -> Result<Board> {
        let width = places().map(|(tile, _)| tiles::width(tile)).max().unwrap_or(1);
        self.evaluator.budget.reserve(shape.slots().saturating_mul(width))?;
        let mut store = Store::blank(shape.slots());
        shape.indices().zip(places()).for_each(|(index, (tile, _))| store.set(index, tile.code()));
        let board = Board::new(shape, notation.kind(), store);
        self.check_tiles(&board, is_board, span, places)?;
        Ok(board)
    }
}

/// The error for `["101", "010"]` as a grid of numbers, which is likelier two rows than one.
fn quoted_numbers(start: Cursor, written: &Written, span: Span) -> Option<Diagnostic> {
    let is_quoted = written.notation == Notation::Numbers && written.is_flat && start.first_scalar().1.is_at_quote();
    let &(_, first) = written.cells.first().filter(|_| is_quoted)?;
    let error = Diagnostic::input("packed-digits", "a row of numbers cannot be a text in quotes");
    let error = error.at_input(first, "one number, or a row of digits?").at(span, "this reads whole numbers");
    Some(error.with_help("write each row as a list, or read the grid `of digits` instead of `of numbers`"))
}

fn no_list(mut cursor: Cursor, wanted: &str) -> Diagnostic {
    cursor.scalar(wanted).map_or_else(
        |error| error,
        |found| {
            let message = format!("expected {wanted}, found {}", quoted(cursor.slice(found.span)));
            malformed(message, found.span, "not in brackets of its own")
        },
    )
}
