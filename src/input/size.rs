//! Sizes and counts that the input states, checked before anything is allocated for them.

use std::fmt;

use super::{Reader, tiles};
use crate::budget::as_size;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Expr, ExprKind, GridSize};
use crate::value::{Board, Shape, Store, TileKind, Value};

/// With this many cells, every index fits 32 bits whatever the shape.
const MAX_CELLS: usize = 150_000_000;

/// A number of rows, cases or the like, and where it came from.
pub(super) struct Amount<'a> {
    pub(super) stated: u64,
    /// The same, as far as a `usize` goes.
    pub(super) value: usize,
    /// Its name, if it is a value that was read.
    pub(super) name: Option<&'a str>,
    in_spec: Span,
    in_input: Option<Span>,
}

impl Amount<'_> {
    /// Points at where the amount was stated.
    pub(super) fn label(&self, error: Diagnostic) -> Diagnostic {
        match self.in_input {
            Some(span) => error.at_input(span, self.to_string()).at(self.in_spec, "used here"),
            None => error.at(self.in_spec, format!("this is {}", self.stated)),
        }
    }

    /// The error for a list in brackets that holds another number of `noun`s.
    pub(super) fn wrong_length(&self, list: Span, found: usize, noun: &str) -> Diagnostic {
        let found = super::wording::counted(found, noun);
        self.label(
            Diagnostic::input("list-length", format!("this list has {found} where {self}")).at_input(list, found),
        )
    }
}

/// Reads well after "where": "W is 3".
impl fmt::Display for Amount<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => write!(f, "{name} is {}", self.stated),
            None => write!(f, "the spec asks for {}", self.stated),
        }
    }
}

pub(super) struct Size<'a> {
    pub(super) shape: Shape,
    pub(super) layers: Option<Amount<'a>>,
    pub(super) rows: Amount<'a>,
    pub(super) cols: Amount<'a>,
    /// The `grid` statement.
    pub(super) span: Span,
}

impl Size<'_> {
    /// Whether the spec gives the size, and not the input.
    pub(super) fn is_fixed(&self) -> bool {
        self.layers.iter().chain([&self.rows, &self.cols]).all(|amount| amount.in_input.is_none())
    }

    /// Points at the sizes in the input, and at the statement.
    pub(super) fn label(&self, error: Diagnostic, text: &str) -> Diagnostic {
        let amounts = self.layers.iter().chain([&self.rows, &self.cols]);
        let error = match amounts.filter_map(|amount| amount.in_input).reduce(Span::to) {
            Some(header) => error.at_input(header, text),
            None => error,
        };
        error.at(self.span, "the grid is read here")
    }

    /// The error for a grid that has as many rows as it should have columns, and the other way round.
    pub(super) fn swapped(&self, first_row: Span) -> Diagnostic {
        let (rows, cols) = (self.rows.value, self.cols.value);
        let message = match self.rows.name.zip(self.cols.name) {
            Some((height, width)) => format!("the grid is {cols} by {rows}, so {height} and {width} look swapped"),
            None => format!("the grid is {cols} by {rows}, so its sizes look swapped"),
        };
        let error = self.label(Diagnostic::input("swapped-sizes", message), &format!("{rows} rows of {cols} cells"));
        error
            .at_input(first_row, format!("the first of {cols} rows of {rows} cells"))
            .with_help("swap the two sizes in the input, or the order in which the spec reads them")
    }

    /// The error for a row of `cells` cells.
    pub(super) fn wrong_width(&self, row: Span, cells: usize) -> Diagnostic {
        let cells = super::wording::counted(cells, "cell");
        let error = Diagnostic::input("row-length", format!("this row has {cells} where {}", self.cols));
        self.cols.label(error.at_input(row, cells))
    }

    /// The error for a grid that stops at `end` after `found` rows, counted over all layers.
    pub(super) fn missing_rows(&self, end: Span, found: usize) -> Diagnostic {
        let (layers, rows) = (found / self.shape.rows, found % self.shape.rows);
        let counted = super::wording::counted;
        let (message, amount) = match &self.layers {
            Some(amount) if rows == 0 => (format!("the grid has {}", counted(layers, "layer")), amount),
            Some(_) => (format!("layer {} has {}", layers + 1, counted(rows, "row")), &self.rows),
            None => (format!("the grid has {}", counted(rows, "row")), &self.rows),
        };
        let label = if found == 0 { "the grid should follow" } else { "another row should follow" };
        amount.label(Diagnostic::input("missing-rows", format!("{message} where {amount}")).at_input(end, label))
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Const(value) => Ok(value.clone()),
            ExprKind::Global(global) if self.sources[*global].is_some() => Ok(self.evaluator.globals[*global].clone()),
            _ if let Some(state) = self.state => self.evaluator.value(expr, state),
            _ => self.evaluator.outer_value(expr),
        }
    }

    /// Evaluates a number of `things`.
    pub(super) fn amount(&mut self, expr: &'a Expr, things: &str) -> Result<Amount<'a>> {
        let (name, in_input) = match expr.kind {
            ExprKind::Global(global) => (Some(&*self.evaluator.model.globals[global].name), self.sources[global]),
            _ => (None, None),
        };
        let stated = match self.value(expr)? {
            Value::Int(value) => match u64::try_from(value) {
                Ok(stated) => return Ok(Amount { stated, value: as_size(stated), name, in_spec: expr.span, in_input }),
                Err(_) => value.to_string(),
            },
            _ => "infinitely many".to_owned(),
        };
        let error = Diagnostic::input("bad-size", format!("there cannot be {stated} {things}"));
        let error = in_input.into_iter().fold(error, |error, span| error.at_input(span, "stated here"));
        Err(error.at(expr.span, format!("the number of {things}")))
    }

    /// Evaluates a grid's size. `room` is the number of bytes left, if the grid is to be read from them.
    pub(super) fn size(&mut self, size: &'a GridSize, span: Span, room: Option<usize>) -> Result<Size<'a>> {
        let layers = size.layers.as_ref().map(|layers| self.amount(layers, "layers")).transpose()?;
        let (rows, cols) = (self.amount(&size.rows, "rows")?, self.amount(&size.cols, "columns")?);
        let shape = Shape::new(layers.as_ref().map_or(1, |layers| layers.value), rows.value, cols.value);
        let sides = [layers.as_ref().map_or(1, |layers| layers.stated), rows.stated, cols.stated];
        let size = Size { shape, layers, rows, cols, span };
        check_sides(sides, room).map_err(|error| size.label(error, "the size"))?;
        Ok(size)
    }

    /// A grid of no cells takes no text.
    pub(super) fn empty_grid(&mut self, size: &Size, kind: TileKind, is_board: bool) -> Result<Board> {
        self.evaluator.budget.reserve(size.shape.slots())?;
        if let Some(symbol) = self.cursor.symbols.all.iter().find(|symbol| symbol.once && is_board) {
            // Recorded, not returned: sizes of 0 often end the cases, and `stop if` may come after the grid.
            self.doubts.record(size.label(tiles::absent(symbol, None), "a grid of no cells"))?;
        }
        Ok(Board::new(size.shape, kind, Store::blank(size.shape.slots())))
    }
}

/// Refuses a grid of too many cells. The input is to blame if the `room` left in it could not hold them anyway.
pub(super) fn check_limit(shape: Shape, room: Option<usize>) -> Result<()> {
    check_sides([shape.layers, shape.rows, shape.cols].map(|side| side as u64), room)
}

fn check_sides(sides: [u64; 3], room: Option<usize>) -> Result<()> {
    let cells = as_size(sides.iter().fold(1, |cells: u64, &side| cells.saturating_mul(side.max(1))));
    if cells <= MAX_CELLS {
        return Ok(());
    }
    let sides: Vec<String> = sides[usize::from(sides[0] == 1)..].iter().map(u64::to_string).collect();
    let message =
        format!("a grid of {} is above the limit of {} million cells", sides.join(" by "), MAX_CELLS / 1_000_000);
    Err(match room {
        Some(room) if room < cells => Diagnostic::input("grid-too-large", message)
            .with_help("the input is far too short for such a grid, so the size is probably wrong"),
        _ => Diagnostic::limit("grid-too-large", message),
    })
}

/// Refuses `rows`, each with its number of cells, unless they are equally long.
pub(super) fn check_even(rows: &[(Span, usize)], span: Span) -> Result<()> {
    // The first row is the odd one if the next two agree.
    let usual = match rows[..] {
        [_, second, third, ..] if second.1 == third.1 => second,
        _ => rows[0],
    };
    rows.iter().find(|row| row.1 != usual.1).map_or(Ok(()), |&odd| Err(uneven_rows([odd, usual], span)))
}

/// The error for an odd row in the grid that is measured at `span`. Each row comes with its number of cells.
pub(super) fn uneven_rows([(odd, width), (usual, cols)]: [(Span, usize); 2], span: Span) -> Diagnostic {
    let cells = |count| super::wording::counted(count, "cell");
    Diagnostic::input("row-length", format!("this row has {} where another has {cols}", cells(width)))
        .at_input(odd, cells(width))
        .at_input(usual, cells(cols))
        .at(span, "the rows must be equally long")
}
