//! The items of a `read` statement.

use std::sync::Arc;

use super::cursor::{is_invisible, is_no_break_space};
use super::integer::{NoInteger, too_large};
use super::wording::{empty_input, quoted};
use super::{Reader, header, tiles};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{GlobalId, ReadForm, ReadItem};
use crate::value::{Point, Tile, Value};

/// A cell that must lie on the board.
#[derive(Clone)]
pub(super) struct ReadCell {
    global: GlobalId,
    cell: Point,
    /// The number of the first row and column.
    first: i64,
    in_input: Span,
    in_spec: Span,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn items(&mut self, items: &'a [ReadItem]) -> Result<()> {
        for (place, item) in items.iter().enumerate() {
            let value = self.item(&items[place..])?;
            if let Some((global, value)) = global_of(item).zip(value) {
                self.evaluator.globals[global] = value;
            }
        }
        Ok(())
    }

    /// Reads the first of `items`, which are what its statement has yet to read. A text item has no value.
    fn item(&mut self, items: &'a [ReadItem]) -> Result<Option<Value>> {
        let item = &items[0];
        Ok(Some(match &item.form {
            ReadForm::Int(global, range) => {
                let (value, span) = self.integer(items, "")?;
                self.sources[*global] = Some(span);
                if let Some(range) = range {
                    self.check_range(self.name(item), value, span, range)?;
                }
                Value::Int(value)
            }
            ReadForm::Cell(global, first) => {
                let (row, col) = (self.integer(items, "the row of ")?, self.integer(items, "the column of ")?);
                let shift = |(number, span): (i64, Span)| number.checked_sub(*first).ok_or_else(|| too_large(span));
                let cell = Point::flat(shift(row)?, shift(col)?);
                let in_input = row.1.to(col.1);
                self.cells.push(ReadCell { global: *global, cell, first: *first, in_input, in_spec: item.span });
                self.check_cells()?;
                Value::Cell(cell)
            }
            ReadForm::Tile(_) => {
                self.reach(item)?;
                Value::Tile(self.tile(item)?)
            }
            ReadForm::Word(_) => {
                self.reach(item)?;
                let mut word = Vec::new();
                while let Some(char) = self.cursor.peek().filter(|&char| !char.is_whitespace()) {
                    self.evaluator.budget.tick(1)?;
                    match self.cursor.is_space(char) && is_invisible(char) {
                        true => self.cursor.at += char.len_utf8(),
                        false => word.push(Value::Tile(self.tile(item)?)),
                    }
                }
                if word.is_empty() {
                    // Only white space that strict reading does not skip comes here.
                    word.push(Value::Tile(self.tile(item)?));
                }
                Value::List(Arc::new(word))
            }
            ReadForm::Text(text) => return self.text(text.trim(), item).map(|()| None),
            ReadForm::Records { record, count, fields, .. } => {
                let count = self.amount(count, "records")?;
                let mut records = Vec::new();
                while records.len() < count.value {
                    self.evaluator.budget.tick(fields.len() as u64 + 1)?;
                    self.items(fields).map_err(|error| {
                        let (place, name) = (records.len() + 1, self.name(item));
                        error.with_note(format!("in record {place} of the {} in {name}", count.value))
                    })?;
                    let values = fields.iter().filter_map(global_of).map(|field| self.evaluator.globals[field].clone());
                    records.push(Value::Record(*record, Arc::new(values.collect())));
                }
                Value::List(Arc::new(records))
            }
        }))
    }

    /// Reads an integer for the first of `items`, or for `part` of it.
    fn integer(&mut self, items: &[ReadItem], part: &str) -> Result<(i64, Span)> {
        let item = &items[0];
        self.cursor.integer().map_err(|failure| {
            let wanted = format!("{part}{}", self.name(item));
            match failure {
                NoInteger::End => self.ended(&wanted, item.span),
                NoInteger::Malformed(error) => error.at(item.span, format!("while reading {wanted}")),
                NoInteger::Other => header::missing_at(self.evaluator.model, self.cursor, items).unwrap_or_else(|| {
                    self.cursor.not_an_integer(&format!("an integer for {wanted}")).at(item.span, "read here")
                }),
            }
        })
    }

    /// Skips to the text of `item`.
    fn reach(&mut self, item: &ReadItem) -> Result<()> {
        self.cursor.skip_space();
        match (self.cursor.peek(), &item.form) {
            (Some(_), _) => Ok(()),
            (None, ReadForm::Text(text)) => Err(self.ended(&quoted(text), item.span)),
            (None, _) => Err(self.ended(self.name(item), item.span)),
        }
    }

    fn tile(&mut self, item: &ReadItem) -> Result<Tile> {
        let char = self.cursor.peek().expect("the input has not ended");
        let span = Span::new(self.cursor.at, self.cursor.at + char.len_utf8());
        self.cursor.at = span.end;
        match self.cursor.is_tile(char) {
            true => Ok(Tile::Char(char)),
            false => Err(tiles::unknown(Tile::Char(char), span, self.cursor.symbols, item.span)),
        }
    }

    fn text(&mut self, text: &str, item: &ReadItem) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.reach(item)?;
        let rest = self.cursor.rest();
        let mut found = rest.chars();
        let is_tolerant = !self.cursor.is_strict;
        let alike = |wanted, found| wanted == found || is_tolerant && wanted == ' ' && is_no_break_space(found);
        if text.chars().all(|wanted| found.next().is_some_and(|found| alike(wanted, found))) {
            self.cursor.at += rest.len() - found.as_str().len();
            return Ok(());
        }
        let word = self.cursor.word();
        Err(Diagnostic::input("missing-text", format!("expected {}, found {}", quoted(text), quoted(word)))
            .at_input(self.cursor.span_of(word), format!("expected {}", quoted(text)))
            .at(item.span, "this must stand in the input as written"))
    }

    /// The error for an input that ends before `wanted`, which the spec reads at `span`.
    pub(super) fn ended(&self, wanted: &str, span: Span) -> Diagnostic {
        if self.cursor.is_empty() {
            return empty_input().at(span, format!("it should start with {wanted}"));
        }
        Diagnostic::input("input-ends", format!("the input ends before {wanted}"))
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
            let name = &self.evaluator.model.globals[read.global].name;
            let message = format!("{name} is off the grid of {} by {}", shape.rows, shape.cols);
            let doubt = Diagnostic::input("out-of-range", message)
                .at_input(read.in_input, "a row and a column")
                .at(read.in_spec, format!("rows and columns are counted from {}", read.first));
            self.doubts.raise(doubt)?;
        }
        Ok(())
    }

    fn name(&self, item: &ReadItem) -> &'a str {
        global_of(item).map_or("", |global| &self.evaluator.model.globals[global].name)
    }
}

pub(crate) fn global_of(item: &ReadItem) -> Option<GlobalId> {
    match item.form {
        ReadForm::Int(global, _)
        | ReadForm::Cell(global, _)
        | ReadForm::Tile(global)
        | ReadForm::Word(global)
        | ReadForm::Records { global, .. } => Some(global),
        ReadForm::Text(_) => None,
    }
}
