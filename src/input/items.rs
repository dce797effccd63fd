//! The items of a `read` statement.

use std::fmt;
use std::sync::Arc;

use super::cursor::is_invisible;
use super::integer::{NoInteger, too_large};
use super::wording::empty_input;
use super::{Reader, exact, header, tiles};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{GlobalId, ReadForm, ReadItem, ReadKind, ReadRange};
use crate::value::{Point, Tile, Value};

/// What is being read, as a message names it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) name: &'a str,
    pub(super) span: Span,
    /// It is inside the list of that name.
    pub(super) is_item: bool,
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_item { "an item of " } else { "" }, self.name)
    }
}

/// A cell that must lie on the board.
#[derive(Clone)]
pub(super) struct ReadCell<'a> {
    subject: Subject<'a>,
    cell: Point,
    /// The number of the first row and column.
    first: i64,
    in_input: Span,
}

impl<'a> Reader<'_, 'a> {
    /// Reads the items of a statement.
    pub(super) fn read(&mut self, items: &'a [ReadItem]) -> Result<()> {
        (0..items.len()).try_for_each(|place| {
            self.ranges.clear();
            self.item(&items[place..]).map(drop)
        })
    }

    /// Reads the first of `items`, which are what its statement or record has yet to read. A text has no global.
    fn item(&mut self, items: &'a [ReadItem]) -> Result<Option<GlobalId>> {
        let (global, form) = match &items[0].kind {
            ReadKind::Text(text) => return self.text(text, items[0].span).map(|()| None),
            ReadKind::Value(global, form) => (*global, form),
        };
        let name = &self.evaluator.model.globals[global].name;
        let value = self.form(form, Subject { name, span: items[0].span, is_item: false }, items)?;
        self.assign(global, form, value);
        Ok(Some(global))
    }

    /// Keeps a value that has just been read.
    pub(super) fn assign(&mut self, global: GlobalId, form: &ReadForm, value: Value) {
        if matches!(form, ReadForm::Int(_) | ReadForm::Cell(_)) {
            self.sources[global] = self.cursor.number;
        }
        self.evaluator.globals[global] = value;
    }

    /// `unread` are the items of the statement or record from this one on. An item of a list has none.
    #[inline]
    pub(super) fn form(&mut self, form: &'a ReadForm, subject: Subject<'a>, unread: &[ReadItem]) -> Result<Value> {
        let is_number =
            matches!(self.cursor.rest().as_bytes(), [b' ' | b'\n', b'0'..=b'9' | b'-', ..] | [b'0'..=b'9', ..]);
        if !is_number && let Some(value) = self.pasted(form, subject, unread)? {
            return Ok(value);
        }
        self.plain(form, subject, unread)
    }

    /// Reads `form` as a judge writes it.
    pub(super) fn plain(&mut self, form: &'a ReadForm, subject: Subject<'a>, unread: &[ReadItem]) -> Result<Value> {
        Ok(match form {
            ReadForm::Int(range) => {
                let (number, span) = self.integer("", subject, unread)?;
                if let Some(range) = range {
                    self.check_range(subject, &Value::Int(number), span, range)?;
                }
                Value::Int(number)
            }
            ReadForm::Cell(first) => {
                let row = self.integer("the row of ", subject, unread)?;
                let col = self.integer("the column of ", subject, unread)?;
                self.cell_at([row, col], *first, subject)?
            }
            ReadForm::Tile(range) => {
                self.reach(subject, subject.span)?;
                self.next_tile(subject, subject.span, range.as_ref())?
            }
            ReadForm::Word(range) => self.word(subject, range.as_ref())?,
            ReadForm::Choice(texts) => self.choice(texts, subject)?,
            ReadForm::Grid(form, span) => Value::Grid(Arc::new(self.grid(form, *span, Some(subject.name))?)),
            ReadForm::Record(record, fields) => {
                let mut values = Vec::with_capacity(fields.len());
                for place in 0..fields.len() {
                    let field = self.item(&fields[place..])?;
                    values.extend(field.map(|field| self.evaluator.globals[field].clone()));
                }
                Value::Record(*record, Arc::new(values))
            }
            ReadForm::List(list) => self.list(list, subject)?,
        })
    }

    /// The cell of a row and a column that are counted from `first`.
    pub(super) fn cell_at(&mut self, [row, col]: [(i64, Span); 2], first: i64, subject: Subject<'a>) -> Result<Value> {
        let shift = |(number, span): (i64, Span)| number.checked_sub(first).ok_or_else(|| too_large(span));
        let cell = Point::flat(shift(row)?, shift(col)?);
        if !(self.has_board && self.evaluator.board.shape().contains(cell)) {
            self.cells.push(ReadCell { subject, cell, first, in_input: row.1.to(col.1) });
            self.check_cells()?;
        }
        Ok(Value::Cell(cell))
    }

    /// Reads an integer for `subject`, or for `part` of it.
    #[inline]
    fn integer(&mut self, part: &str, subject: Subject, unread: &[ReadItem]) -> Result<(i64, Span)> {
        let (number, span) = self.cursor.integer().map_err(|failure| {
            let wanted = format!("{part}{subject}");
            match failure {
                NoInteger::End => self.ended(&wanted, subject.span),
                NoInteger::Malformed(error) => error.at(subject.span, format!("while reading {wanted}")),
                NoInteger::Other => {
                    header::missing_at(self.evaluator.model, self.cursor, unread).unwrap_or_else(|| {
                        self.cursor.not_an_integer(&format!("an integer for {wanted}")).at(subject.span, "read here")
                    })
                }
            }
        })?;
        if self.exact.is_some() {
            exact::number(self.cursor, span)?;
        }
        Ok((number, span))
    }

    /// Skips to the text of `wanted`, which the spec reads at `span`.
    pub(super) fn reach(&mut self, wanted: impl fmt::Display, span: Span) -> Result<()> {
        self.cursor.skip_space();
        if self.cursor.rest().is_empty() { Err(self.ended(&wanted.to_string(), span)) } else { Ok(()) }
    }

    fn next_tile(&mut self, name: impl fmt::Display, span: Span, range: Option<&'a ReadRange>) -> Result<Value> {
        let (char, place) = (self.cursor.peek().expect("the input has not ended"), self.cursor.next_character());
        self.cursor.at = place.end;
        self.tile(char, place, name, span, range)
    }

    /// The tile `char`, which stands at `place` and is read at `span`. With a range, it needs no symbol.
    pub(super) fn tile(
        &mut self,
        char: char,
        place: Span,
        name: impl fmt::Display,
        span: Span,
        range: Option<&'a ReadRange>,
    ) -> Result<Value> {
        let tile = Tile::Char(char);
        match range {
            Some(range) => self.check_range(name, &Value::Tile(tile), place, range)?,
            None if self.cursor.is_tile(char) => {}
            None => return Err(tiles::unknown(tile, place, self.cursor.symbols, span)),
        }
        Ok(Value::Tile(tile))
    }

    fn word(&mut self, subject: Subject, range: Option<&'a ReadRange>) -> Result<Value> {
        self.reach(subject, subject.span)?;
        if let Some(separator) = self.separator_at(self.cursor) {
            let found = self.cursor.span_of(&self.cursor.rest()[..separator]);
            let message = format!("expected a word for {subject}, found only what stands between two");
            let error = Diagnostic::input("missing-text", message).at_input(found, "a word should come first");
            return Err(error.at(subject.span, "read here"));
        }
        let mut word = Vec::new();
        // The first tile is taken even if it is white space, which it is only where strict reading does not skip it.
        while let Some(char) = self.cursor.peek().filter(|&char| word.is_empty() || !char.is_whitespace())
            && self.separator_at(self.cursor).is_none()
        {
            self.evaluator.budget.tick(1)?;
            match self.cursor.is_space(char) && is_invisible(char) {
                true => self.cursor.at += char.len_utf8(),
                false => word.push(self.next_tile(format_args!("a tile of {}", subject.name), subject.span, range)?),
            }
        }
        Ok(Value::List(Arc::new(word)))
    }

    /// The error for an input that ends before `wanted`, which the spec reads at `span`.
    pub(super) fn ended(&self, wanted: &str, span: Span) -> Diagnostic {
        if self.cursor.is_empty() {
            return empty_input().at(span, format!("it should start with {wanted}"));
        }
        let what = if self.is_in_line { "line" } else { "input" };
        Diagnostic::input("input-ends", format!("the {what} ends before {wanted}"))
            .at_input(self.cursor.end(), format!("{wanted} should follow"))
            .at(span, "read here")
    }

    /// Checks the cells read so far, if the board is there.
    pub(super) fn check_cells(&mut self) -> Result<()> {
        if !self.has_board {
            return Ok(());
        }
        let shape = self.evaluator.board.shape();
        for read in self.cells.drain(..).filter(|read| !shape.contains(read.cell)) {
            let message = format!("{} is off the grid of {} by {}", read.subject, shape.rows, shape.cols);
            let doubt = Diagnostic::input("out-of-range", message)
                .at_input(read.in_input, "a row and a column")
                .at(read.subject.span, format!("rows and columns are counted from {}", read.first));
            self.doubts.raise(doubt)?;
        }
        Ok(())
    }
}
