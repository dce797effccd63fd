//! Lists, records and single values in brackets or quotes.

use std::sync::Arc;

use super::Reader;
use super::brackets::{Bracket, Scalar, malformed};
use super::items::Subject;
use super::wording::{counted, listed, quoted};
use crate::diagnostic::{Cause, Diagnostic, Origin, Result, Span};
use crate::model::{ListCount, ListForm, ReadForm, ReadItem, ReadRange};
use crate::value::Value;

impl<'r, 'a> Reader<'r, 'a> {
    /// Reads `form` from the list or the scalar at the cursor.
    pub(super) fn bracketed(&mut self, form: &'a ReadForm, subject: Subject<'a>) -> Result<Value> {
        self.evaluator.budget.tick(1)?;
        let here = |error| read_here(error, subject.span);
        if let ReadForm::Grid(grid, span) = form {
            return self.grid_in_list(grid, *span).map(|grid| Value::Grid(Arc::new(grid)));
        }
        let is_list = !matches!(form, ReadForm::Int(_) | ReadForm::Tile(_) | ReadForm::Choice(_));
        let Some(mut bracket) = is_list.then(|| self.cursor.open()).flatten() else {
            let scalar = self.cursor.scalar(&subject.to_string()).map_err(here)?;
            return self.scalar(scalar, form, subject);
        };
        match form {
            ReadForm::List(list) => self.bracketed_list(list, &mut bracket, subject),
            ReadForm::Record(record, fields) => self.bracketed_record(*record, fields, &mut bracket, subject),
            ReadForm::Word(range) => self.bracketed_word(range.as_ref(), &mut bracket, subject),
            ReadForm::Cell(first) => {
                let wanted = "a row and a column";
                self.item_in(&mut bracket, wanted, subject.span)?;
                let cell = self.flat_cell(*first, &mut bracket, wanted, subject)?;
                self.close(&mut bracket, wanted, subject.span).map(|()| cell)
            }
            _ => unreachable!("only these are lists"),
        }
        .map_err(here)
    }

    fn bracketed_list(&mut self, list: &'a ListForm, bracket: &mut Bracket, subject: Subject<'a>) -> Result<Value> {
        let count = match &list.count {
            ListCount::Stated(count) => Some(self.amount(count, "items")?),
            ListCount::Many | ListCount::Line => None,
        };
        let mut items = Vec::new();
        while self.cursor.next_in(bracket)? {
            items.push(self.bracketed(&list.item, Subject { is_item: true, ..subject })?);
        }
        match count.filter(|count| count.value != items.len()) {
            Some(count) => Err(count.wrong_length(bracket.span, items.len(), "item")),
            None => Ok(Value::List(Arc::new(items))),
        }
    }

    /// The texts between the fields are left out, and a cell may stand as two items.
    fn bracketed_record(
        &mut self,
        record: u32,
        fields: &'a [ReadItem],
        bracket: &mut Bracket,
        subject: Subject<'a>,
    ) -> Result<Value> {
        let globals = &self.evaluator.model.globals;
        let wanted = listed(fields.iter().filter_map(ReadItem::global).map(|field| globals[field].name.clone()), "and");
        let mut values = Vec::new();
        for (span, (global, form)) in fields.iter().filter_map(|field| Some((field.span, field.value()?))) {
            self.item_in(bracket, &wanted, subject.span)?;
            let field = Subject { name: &globals[global].name, span, is_item: false };
            let value = match form {
                ReadForm::Cell(first) if !self.cursor.is_at_opener() => {
                    self.flat_cell(*first, bracket, &wanted, field)?
                }
                _ => self.bracketed(form, field)?,
            };
            values.push(value.clone());
            self.assign(global, form, value);
        }
        self.close(bracket, &wanted, subject.span)?;
        Ok(Value::Record(record, Arc::new(values)))
    }

    fn bracketed_word(
        &mut self,
        range: Option<&'a ReadRange>,
        bracket: &mut Bracket,
        subject: Subject,
    ) -> Result<Value> {
        let mut word = Vec::new();
        while self.cursor.next_in(bracket)? {
            let scalar = self.cursor.scalar("a tile")?;
            let (char, place) = self.cursor.one_character(scalar)?;
            word.push(self.tile(char, place, format_args!("a tile of {}", subject.name), subject.span, range)?);
        }
        Ok(Value::List(Arc::new(word)))
    }

    /// A cell from this item of `bracket` and the next.
    fn flat_cell(&mut self, first: i64, bracket: &mut Bracket, wanted: &str, subject: Subject<'a>) -> Result<Value> {
        let row = self.cursor.scalar("a row")?;
        self.item_in(bracket, wanted, subject.span)?;
        let col = self.cursor.scalar("a column")?;
        self.cell_at([(self.cursor.number_in(row)?, row.span), (self.cursor.number_in(col)?, col.span)], first, subject)
    }

    /// Moves to the next item of a list that must hold `wanted`.
    fn item_in(&mut self, bracket: &mut Bracket, wanted: &str, span: Span) -> Result<()> {
        if self.cursor.next_in(bracket)? {
            return Ok(());
        }
        let items = counted(bracket.items, "item");
        let error = Diagnostic::input("list-length", format!("this list has {items}, too few for {wanted}"));
        Err(error.at_input(bracket.span, items).at(span, "read here"))
    }

    fn close(&mut self, bracket: &mut Bracket, wanted: &str, span: Span) -> Result<()> {
        if !self.cursor.next_in(bracket)? {
            return Ok(());
        }
        let error = Diagnostic::input("list-length", format!("this list has more than {wanted}"));
        Err(error.at_input(self.cursor.next_character(), "one item too many").at(span, "read here"))
    }

    fn scalar(&mut self, scalar: Scalar<'r>, form: &'a ReadForm, subject: Subject<'a>) -> Result<Value> {
        let here = |error| read_here(error, subject.span);
        match form {
            ReadForm::Int(range) => {
                let number = Value::Int(self.cursor.number_in(scalar).map_err(here)?);
                self.cursor.number = Some(scalar.span);
                range.iter().try_for_each(|range| self.check_range(subject, &number, scalar.span, range))?;
                Ok(number)
            }
            ReadForm::Tile(range) => {
                let (char, place) = self.cursor.one_character(scalar).map_err(here)?;
                self.tile(char, place, subject, subject.span, range.as_ref())
            }
            ReadForm::Word(range) => {
                let name = format!("a tile of {}", subject.name);
                let spelling = self.cursor.spelling(scalar).map_err(here)?.into_iter();
                let word = spelling.map(|(char, place)| self.tile(char, place, &name, subject.span, range.as_ref()));
                Ok(Value::List(Arc::new(word.collect::<Result<_>>()?)))
            }
            ReadForm::Cell(_) | ReadForm::List(_) if !scalar.is_quoted => {
                let message = format!("expected a list for {subject}, found {}", quoted(scalar.text));
                Err(here(malformed(message, scalar.span, "one level of brackets too few")))
            }
            _ => self.plain_in(scalar, form, subject),
        }
    }

    /// Reads `form` from the text of `scalar` as from a plain input: `"R 4"` is a record.
    fn plain_in(&mut self, scalar: Scalar<'r>, form: &'a ReadForm, subject: Subject<'a>) -> Result<Value> {
        if scalar.text.contains('\\') {
            let error =
                malformed("a backslash cannot be read here", scalar.span, "only rows, words and tiles have escapes");
            return Err(error.at(subject.span, "read here"));
        }
        let after = self.cursor;
        self.cursor = after.up_to(after.span_of(scalar.text).end).at_start_of(scalar.text);
        let was_in_line = std::mem::replace(&mut self.is_in_line, true);
        let value = self.plain(form, subject, &[])?;
        let rest = self.cursor.rest().trim();
        if !rest.is_empty() {
            let error = Diagnostic::input("extra-text", format!("{} is left after {subject}", quoted(rest)));
            return Err(error.at_input(after.span_of(rest), "nothing reads this").at(subject.span, "read here"));
        }
        (self.cursor, self.is_in_line, self.end_of_many) = (after, was_in_line, None);
        Ok(value)
    }
}

/// Points an error that knows only the input at the statement that was reading.
pub(super) fn read_here(error: Diagnostic, span: Span) -> Diagnostic {
    let is_bare = error.labels().iter().all(|label| label.origin == Origin::Input);
    if is_bare && error.cause() == Cause::Input { error.at(span, "read here") } else { error }
}
