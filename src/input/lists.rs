//! Lists: of a stated count, as `many` items as there are, or those of one `line`.

use std::sync::Arc;

use super::Reader;
use super::cursor::Cursor;
use super::items::Subject;
use super::texts::alternatives;
use super::wording::{counted, empty_input, quoted};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Expr, ListCount, ListForm, Notation, ReadForm, ReadItem, ReadKind, ReadRange};
use crate::value::{Tile, Value};

/// Where a `many` stopped.
#[derive(Clone, Copy)]
pub(super) struct EndOfMany<'a> {
    list: &'a ListForm,
    name: &'a str,
    count: usize,
    at: usize,
}

/// The first thing that an item reads.
#[derive(Clone, Copy)]
enum Opening<'a> {
    Number,
    Tile(Option<&'a ReadRange>),
    Word,
    Text(&'a str),
    Choice(&'a [Arc<str>]),
}

impl<'a> Opening<'a> {
    /// `None` if `form` reads nothing.
    fn of(form: &'a ReadForm) -> Option<Opening<'a>> {
        match form {
            ReadForm::Int(_) | ReadForm::Cell(_) => Some(Opening::Number),
            ReadForm::Tile(range) => Some(Opening::Tile(range.as_ref())),
            ReadForm::Word(_) => Some(Opening::Word),
            ReadForm::Choice(texts) => Some(Opening::Choice(texts)),
            ReadForm::Grid(form, _) => match form.notation()? {
                Notation::Characters => Some(Opening::Tile(None)),
                Notation::Numbers | Notation::Digits => Some(Opening::Number),
            },
            ReadForm::Record(_, fields) => Opening::of_fields(fields, 0),
            ReadForm::List(list) => Opening::of(&list.item),
        }
    }

    /// What an item may read first: its first thing, and each that follows a `many`, which may have no items.
    fn all(form: &'a ReadForm) -> Vec<Opening<'a>> {
        let ReadForm::Record(_, fields) = form else { return Vec::from_iter(Opening::of(form)) };
        let is_many = |field: &&ReadItem| match field.value() {
            Some((_, ReadForm::List(list))) => matches!(list.count, ListCount::Many),
            _ => false,
        };
        (0..=fields.iter().take_while(is_many).count()).filter_map(|first| Opening::of_fields(fields, first)).collect()
    }

    fn of_fields(fields: &'a [ReadItem], first: usize) -> Option<Opening<'a>> {
        fields.iter().enumerate().skip(first).find_map(|(place, field)| match &field.kind {
            ReadKind::Text(text) => Some(Opening::Text(text)),
            ReadKind::Value(_, form) => match Opening::of(form)? {
                // The range may use the filled grids before it, which are not made until the item is read.
                Opening::Tile(Some(range)) if place > 0 && range.uses_fields => Some(Opening::Word),
                opening => Some(opening),
            },
        })
    }

    fn describe(self) -> String {
        match self {
            Opening::Number => "an integer".to_owned(),
            Opening::Tile(Some(_)) => "a tile of its range".to_owned(),
            Opening::Tile(None) => "a tile that a symbol covers".to_owned(),
            Opening::Word => "a word".to_owned(),
            Opening::Text(text) => quoted(text),
            Opening::Choice(texts) => alternatives(texts),
        }
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn list(&mut self, list: &'a ListForm, subject: Subject<'a>) -> Result<Value> {
        let outer = self.separators.len();
        self.separators.extend(list.apart.as_deref());
        let items = match &list.count {
            ListCount::Stated(count) => self.stated(list, count, subject),
            ListCount::Many => self.many(list, subject),
            ListCount::Line => self.line(list, subject),
        };
        self.separators.truncate(outer);
        let items = items?;
        if let Some(exact) = self.exact.as_mut().filter(|_| items.is_empty()) {
            exact.empty_list(self.cursor);
        }
        Ok(Value::List(Arc::new(items)))
    }

    fn stated(&mut self, list: &'a ListForm, count: &'a Expr, subject: Subject<'a>) -> Result<Vec<Value>> {
        let count = self.amount(count, if noun(list) == "record" { "records" } else { "items" })?;
        let mut items = Vec::new();
        while items.len() < count.value {
            let before = self.cursor.at;
            let item = self.next_item(list, items.len(), subject).map_err(|error| {
                let (noun, place) = (noun(list), items.len() + 1);
                error.with_note(format!("in {noun} {place} of the {} in {subject}", count.stated))
            })?;
            if self.cursor.at == before && items.is_empty() {
                // The end of the input does not bound the number of items that take no text.
                self.evaluator.budget.reserve(count.value.saturating_mul(size_of::<Value>()))?;
            }
            items.push(item);
        }
        Ok(items)
    }

    fn many(&mut self, list: &'a ListForm, subject: Subject<'a>) -> Result<Vec<Value>> {
        let (mut items, openings) = (Vec::new(), Opening::all(&list.item));
        while !openings.is_empty() {
            let separator = list.apart.as_deref().filter(|_| !items.is_empty());
            let is_there = openings
                .iter()
                .try_fold(false, |found, own| if found { Ok(true) } else { self.is_there(*own, separator) })?;
            if !is_there && !self.is_bracketed_item(&list.item) {
                break;
            }
            let before = self.cursor.at;
            let item = self.uncounted_item(list, items.len(), subject)?;
            // An item that takes no text would repeat for ever.
            if self.cursor.at == before {
                break;
            }
            items.push(item);
        }
        // A further case that reads nothing is not where the list stopped.
        if !self.end_of_many.is_some_and(|end| std::ptr::eq(end.list, list) && end.at == self.cursor.at) {
            self.end_of_many = Some(EndOfMany { list, name: subject.name, count: items.len(), at: self.cursor.at });
        }
        Ok(items)
    }

    /// Whether `separator` and then `opening` come next. Nothing is forgiven here but the kind of white space: what
    /// follows a list may well be a comma, or look like a title.
    fn is_there(&mut self, opening: Opening<'a>, separator: Option<&str>) -> Result<bool> {
        let mut ahead: Cursor = self.cursor;
        ahead.skip_space();
        if let Some(separator) = separator {
            let Some(length) = ahead.length_of(separator) else { return Ok(false) };
            ahead.at += length;
            ahead.skip_space();
        }
        let Some(next) = ahead.peek() else { return Ok(false) };
        Ok(match opening {
            Opening::Number => next.is_ascii_digit() || next != '"' && ahead.starts_with_integer(ahead.rest()),
            Opening::Tile(Some(range)) => self.allowed(range)?.contains(&Value::Tile(Tile::Char(next))),
            Opening::Tile(None) => ahead.is_tile(next),
            Opening::Word => self.separator_at(ahead).is_none(),
            Opening::Text(text) => ahead.length_of(text).is_some(),
            Opening::Choice(texts) => ahead.longest_of(texts).is_some(),
        })
    }

    fn line(&mut self, list: &'a ListForm, subject: Subject<'a>) -> Result<Vec<Value>> {
        // A spreadsheet pads a line of numbers with delimiters.
        let is_padded = list.apart.is_none() && matches!(Opening::of(&list.item), Some(Opening::Number));
        let is_used_up = |mut cursor: Cursor| {
            cursor.skip_space_on_line();
            matches!(cursor.peek(), None | Some('\n' | '\r')) || is_padded && cursor.is_at_line_end()
        };
        while self.cursor.is_at_line_start() && self.cursor.is_at_comment() || is_used_up(self.cursor) {
            if self.cursor.rest().is_empty() {
                return Err(self.ended(&format!("the line of {subject}"), subject.span));
            }
            self.evaluator.budget.tick(1)?;
            self.cursor.take_line();
        }
        let (whole, was_in_line) = (self.cursor.text, std::mem::replace(&mut self.is_in_line, true));
        self.cursor = self.cursor.up_to(self.cursor.at + self.cursor.rest_of_line().len());
        let mut items = Vec::new();
        while !is_used_up(self.cursor) {
            let before = self.cursor.at;
            items.push(self.uncounted_item(list, items.len(), subject)?);
            if self.cursor.at == before {
                let rest = self.cursor.rest().trim();
                let error =
                    Diagnostic::input("extra-text", format!("{} is left on the line of {subject}", quoted(rest)));
                let error = error.at_input(self.cursor.span_of(rest), "no item reads this");
                return Err(error.at(list.span, "this must use up its line"));
            }
        }
        (self.cursor.at, self.cursor.text, self.is_in_line) = (self.cursor.text.len(), whole, was_in_line);
        // The line has been used up, so a `many` inside it has left nothing.
        self.end_of_many = None;
        Ok(items)
    }

    fn uncounted_item(&mut self, list: &'a ListForm, done: usize, subject: Subject<'a>) -> Result<Value> {
        let item = self.next_item(list, done, subject);
        item.map_err(|error| error.with_note(format!("in {} {} of {subject}", noun(list), done + 1)))
    }

    /// Reads the item that follows the first `done`, with the separator before it.
    #[inline]
    fn next_item(&mut self, list: &'a ListForm, done: usize, subject: Subject<'a>) -> Result<Value> {
        let fields = if let ReadForm::Record(_, fields) = &list.item { fields.len() } else { 0 };
        self.evaluator.budget.tick(fields as u64 + 1)?;
        if let Some(separator) = list.apart.as_ref().filter(|_| done > 0) {
            self.text(separator, list.span)?;
        }
        self.form(&list.item, Subject { is_item: true, ..subject }, &[])
    }

    /// An empty input is legal for a `many`, but more often it is the wrong file.
    pub(super) fn warn_of_empty_many(&mut self) -> Result<()> {
        let Some(end) = self.end_of_many.filter(|_| self.cursor.is_empty()) else { return Ok(()) };
        self.doubts.record(empty_input().at(end.list.span, format!("so {} has no items", end.name)).warning())
    }

    /// The error for text that is left after a `many`, if that was the last thing read. A warning would not do: a slip
    /// in one line would give the answer for the lines above it.
    pub(super) fn left_after_many(&self) -> Option<Diagnostic> {
        let EndOfMany { list, name, count, .. } = self.end_of_many.filter(|end| end.at == self.cursor.at)?;
        let mut ahead = self.cursor;
        ahead.skip_space();
        let separator = list.apart.as_deref().filter(|_| count > 0);
        let separated = separator.and_then(|separator| ahead.length_of(separator));
        if self.cursor.is_at_end() && separated.is_none() {
            return None;
        }
        // After a `many`, a comma more likely stands between two items than inside one.
        if let Some(touched) =
            self.cursor.touched_number().filter(|_| separated.is_none() && !ahead.rest().starts_with([',', ';']))
        {
            return Some(touched.at(list.span, "read here"));
        }
        let (rest, noun) = (ahead.rest_of_line(), noun(list));
        let opening = Opening::of(&list.item).map_or("some text".to_owned(), Opening::describe);
        let wanted = match (separator, separated) {
            (Some(separator), None) => format!("another {noun} needs {} before it", quoted(separator)),
            (Some(_), Some(_)) => format!("another {noun} must follow this, and start with {opening}"),
            (None, _) => format!("another {noun} would start with {opening}"),
        };
        let help = match rest.chars().next() {
            Some(char @ (',' | ';')) if list.apart.is_none() && count > 0 => {
                format!("if `{char}` stands between the {noun}s, add `apart \"{char}\"` to the list")
            }
            _ => "mend or remove this, or make the spec read it".to_owned(),
        };
        let rest = Some(rest.trim_end()).filter(|trimmed| !trimmed.is_empty()).unwrap_or(rest);
        let message = format!("{name} stops after {}, and {} is left unread", counted(count, noun), quoted(rest));
        let error = Diagnostic::input("leftover-input", message).at_input(ahead.span_of(rest), wanted);
        Some(error.at(list.span, "this list is the last thing read").with_help(help))
    }
}

fn noun(list: &ListForm) -> &'static str {
    if matches!(list.item, ReadForm::Record(..)) { "record" } else { "item" }
}
