//! Decides whether a value is written as code would have it: in brackets, in quotes, or after `name =`.
//!
//! A legal input must mean the same to `run` as to `validate`. So `[`, `=` and the quotation marks are taken for code
//! only where the spec could not be reading them itself.

use super::brackets::Prefix;
use super::cursor::Cursor;
use super::items::Subject;
use super::wording::listed;
use super::{Reader, header};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{
    self, Binary, Expr, ExprKind, GridForm, InputKind, ListCount, Model, Notation, ReadForm, ReadItem, Symbols, Token,
};
use crate::value::{Tile, Value};

/// What messages call the board. An input calls it `grid`.
const BOARD: &str = "the grid";

/// The characters that a spec can read, other than those of numbers.
pub(super) struct Alphabet<'m> {
    tokens: Vec<(Token<'m>, Span)>,
    symbols: &'m Symbols,
}

impl<'m> Alphabet<'m> {
    pub(super) fn new(model: &'m Model) -> Alphabet<'m> {
        Alphabet { tokens: model::tokens(&model.input), symbols: &model.symbols }
    }

    pub(super) fn has(&self, char: char) -> bool {
        self.tokens.iter().any(|(token, _)| match token {
            Token::Text(text) => text.contains(char),
            Token::Tile(Some(range)) => may_hold(&range.values, &Value::Tile(Tile::Char(char))),
            Token::Tile(None) | Token::Row(Notation::Characters) => self.symbols.covers(Tile::Char(char)),
            Token::Number | Token::Row(_) => false,
        })
    }

    /// The place of what the spec reads next after the statement at `span`.
    pub(super) fn first_after(&self, span: Span) -> Option<Span> {
        self.tokens.iter().map(|&(_, place)| place).find(|place| place.start >= span.end)
    }

    /// Whether one of the spec's texts comes next.
    fn has_text_at(&self, mut cursor: Cursor) -> bool {
        cursor.skip_space();
        self.tokens.iter().any(|(token, _)| matches!(token, Token::Text(text) if cursor.length_of(text).is_some()))
    }
}

pub(super) fn has_marks(text: &str) -> bool {
    memchr::memchr3(b'[', b'(', b'=', text.as_bytes())
        .or_else(|| memchr::memchr2(b'"', b'\'', text.as_bytes()))
        .is_some()
}

/// A range that is not written out may depend on what is yet to be read, and so may hold anything.
fn may_hold(range: &Expr, tile: &Value) -> bool {
    match &range.kind {
        ExprKind::Const(values) => values.items().any(|value| value == *tile),
        ExprKind::List(items) | ExprKind::Set(items) => {
            items.iter().any(|item| !matches!(&item.kind, ExprKind::Const(value) if value != tile))
        }
        ExprKind::Binary(Binary::Range | Binary::RangeInclusive, first, last) => match (&first.kind, &last.kind) {
            (ExprKind::Const(first), ExprKind::Const(last)) => (first..=last).contains(&tile),
            _ => true,
        },
        _ => true,
    }
}

impl<'r, 'a> Reader<'r, 'a> {
    /// Reads `form` if it stands in brackets or quotes. Otherwise it moves past any `name =`, for the plain reader.
    pub(super) fn pasted(
        &mut self,
        form: &'a ReadForm,
        subject: Subject<'a>,
        unread: &[ReadItem],
    ) -> Result<Option<Value>> {
        let is_in_run = subject.is_item && matches!(form, ReadForm::Tile(_)) && !self.cursor.is_at_quote();
        if is_in_run || matches!(form, ReadForm::Grid(..)) || !(self.may_be_pasted)() {
            return Ok(None);
        }
        let prefix = self.cursor.prefix();
        let value = prefix.value;
        let is_plain = prefix.name.is_none() && !value.is_at_opener() && !value.is_at_quote();
        if is_plain || self.cursor.touched_number().is_some() {
            return Ok(None);
        }
        let needs_number = self.needs_number(form)?;
        if matches!(form, ReadForm::Int(_)) && !unread.is_empty() && value.peek() == Some('[') {
            return Err(header::missing_before_brackets(self.evaluator.model, value, unread, self.evaluator.budget));
        }
        let is_tuple = value.peek() == Some('(') && matches!(form, ReadForm::Cell(_) | ReadForm::Record(..));
        let is_bracketed = self.is_bracketed(prefix, needs_number, subject.span)?
            || is_tuple && !value.is_strict && self.may_take('(', needs_number);
        let is_text = match form {
            ReadForm::List(list) => matches!(list.item, ReadForm::Tile(_)),
            _ => matches!(form, ReadForm::Tile(_) | ReadForm::Word(_) | ReadForm::Choice(_)),
        };
        let is_named = self.skip_name(prefix, is_bracketed, needs_number, Some(subject.name), subject.span)?;
        if is_named && matches!(form, ReadForm::List(_)) {
            check_named_numbers(prefix, subject.span)?;
        }
        let is_quoted = is_text
            && !value.is_strict
            && value.is_at_quote()
            && value.peek().is_some_and(|quote| self.may_take(quote, false));
        if is_quoted || is_bracketed && opens_itself(form, value) {
            self.cursor = value;
            let read = self.bracketed(form, subject)?;
            self.skip_comma();
            return Ok(Some(read));
        }
        if is_named && matches!(form, ReadForm::Word(_)) {
            // The comma before the next name is no tile of the word.
            self.separators.push(",");
            let word = self.plain(form, subject, unread);
            self.separators.pop();
            return word.map(Some);
        }
        if prefix.name.is_some() && !is_named && is_text && value.is_at_quote() {
            self.warn_of_tiles(value.next_character(), '=', subject.span)?;
        }
        Ok(None)
    }

    /// Moves past any `name =` before a grid, and to its opening bracket if it has one.
    pub(super) fn opens_grid(&mut self, notation: Notation, name: Option<&str>, span: Span) -> Result<bool> {
        if self.cursor.touched_number().is_some() {
            return Ok(false);
        }
        let (prefix, needs_number) = (self.cursor.prefix(), notation != Notation::Characters);
        let is_bracketed = self.is_bracketed(prefix, needs_number, span)?;
        if self.skip_name(prefix, is_bracketed, needs_number, name, span)? {
            check_named_numbers(prefix, span)?;
        }
        if is_bracketed {
            self.cursor = prefix.value;
        }
        Ok(is_bracketed)
    }

    /// Whether another `item` of a `many` follows in brackets of its own.
    pub(super) fn is_bracketed_item(&self, item: &ReadForm) -> bool {
        let Prefix { name, value, .. } = self.cursor.prefix();
        let is_list = matches!(item, ReadForm::Cell(_) | ReadForm::Grid(..) | ReadForm::Record(..) | ReadForm::List(_));
        let is_next = name.is_some_and(|name| is_own_name(self.evaluator.model, name));
        let is_open = value.is_at_opener() && value.peek().is_some_and(|opener| !self.alphabet.has(opener));
        is_list && is_open && !is_next && !value.is_strict
    }

    /// Takes the comma that parts a value from the next, or the semicolon that ends a line of code.
    pub(super) fn skip_comma(&mut self) {
        let mut ahead = self.cursor;
        ahead.skip_space_on_line();
        if ahead.rest().starts_with([',', ';']) && !self.alphabet.has_text_at(ahead) {
            self.cursor.at = ahead.at + 1;
        }
    }

    /// Whether `mark` is code here. Where a number must come, or code has been met, no legal input is at stake.
    fn may_take(&self, mark: char, needs_number: bool) -> bool {
        !self.alphabet.has(mark) || (needs_number || self.is_pasted) && !self.alphabet.has_text_at(self.cursor)
    }

    fn is_bracketed(&mut self, Prefix { value, .. }: Prefix<'r>, needs_number: bool, span: Span) -> Result<bool> {
        if value.peek() != Some('[') {
            return Ok(false);
        }
        let evident = || value.data().filter(|data| data.is_evident).map(|data| data.span);
        if !self.may_take('[', needs_number) || !needs_number && self.alphabet.has('[') && evident().is_none() {
            if !self.alphabet.has_text_at(self.cursor) && !self.doubts.has("brackets-as-tiles", span) {
                let code = evident().or_else(|| value.listlike_line());
                code.map_or(Ok(()), |code| self.warn_of_tiles(code, '[', span))?;
            }
            return Ok(false);
        }
        if value.is_strict {
            let error = Diagnostic::input("bracketed-input", "a legal input has no brackets");
            let error = error.at_input(value.next_character(), "only `run` reads this").at(span, "read here");
            return Err(error.with_help("write it as a judge would: a row on each line, and spaces between numbers"));
        }
        self.is_pasted = true;
        Ok(true)
    }

    fn warn_of_tiles(&mut self, place: Span, mark: char, span: Span) -> Result<()> {
        let (why, help) = match self.cursor.symbols.covered {
            None => (
                "with no `symbols`, every character is a tile".to_owned(),
                "to have it read as a value, list the tiles under `symbols`, or read numbers with `of numbers` or `of int`",
            ),
            Some(_) => {
                (format!("this spec reads '{mark}' itself"), "if it is a value, write it without brackets or quotes")
            }
        };
        let warning = Diagnostic::input("brackets-as-tiles", "this looks like a value from code, but is read as tiles");
        self.doubts.record(warning.at_input(place, "each character is a tile").at(span, why).with_help(help).warning())
    }

    /// Moves past `name =`, if that is code. `wanted` is the spec's name for the value; the board has none.
    fn skip_name(
        &mut self,
        prefix: Prefix<'r>,
        is_bracketed: bool,
        needs_number: bool,
        wanted: Option<&str>,
        span: Span,
    ) -> Result<bool> {
        // `ab=` may be a row with a slip, which must not be dropped.
        let is_evident = |name: &str| {
            let is_spaced = prefix.end.text[..prefix.end.at].ends_with(" =") || prefix.value.is_at_quote();
            needs_number || is_spaced || !name.chars().all(|char| self.alphabet.has(char))
        };
        let is_code = |name: &&str| {
            !self.cursor.is_strict && (is_bracketed || self.may_take('=', needs_number) && is_evident(name))
        };
        let Some(name) = prefix.name.filter(is_code) else { return Ok(false) };
        // Values are read in order. One under the name of another would give a wrong answer in silence.
        let (model, wanted) = (self.evaluator.model, wanted.unwrap_or(BOARD));
        let is_wanted = as_written(wanted).eq_ignore_ascii_case(name);
        let other = names(model).find(|&(own, _)| {
            as_written(own) == name && wanted != own || !is_wanted && as_written(own).eq_ignore_ascii_case(name)
        });
        if let Some((other, other_span)) = other {
            let message = format!("the input gives {name} where the spec reads {wanted}");
            let order = listed(names(model).map(|(own, _)| own.to_owned()), "and");
            return Err(Diagnostic::input("misplaced-name", message)
                .at_input(self.cursor.span_of(name), "too early or too late")
                .at(span, "this is next")
                .at(other_span, format!("{other} is read here"))
                .with_help(format!("values are read in the spec's order, whatever their names: {order}")));
        }
        (self.cursor, self.is_pasted) = (prefix.end, true);
        Ok(true)
    }

    /// Whether nothing but a number can come next in a legal input.
    fn needs_number(&mut self, form: &'a ReadForm) -> Result<bool> {
        fn is_number(form: &ReadForm) -> bool {
            match form {
                ReadForm::Record(_, fields) => {
                    fields.first().and_then(ReadItem::value).is_some_and(|(_, form)| is_number(form))
                }
                _ => matches!(form, ReadForm::Int(_) | ReadForm::Cell(_)),
            }
        }
        let ReadForm::List(list) = form else { return Ok(is_number(form)) };
        Ok(is_number(&list.item)
            && match &list.count {
                ListCount::Stated(count) => self.value(count)? != Value::Int(0),
                ListCount::Line => true,
                ListCount::Many => self.is_last(list.span),
            })
    }

    /// Whether nothing is read after the list at `span`.
    fn is_last(&self, span: Span) -> bool {
        let repeats = self.evaluator.model.input.iter().any(|step| matches!(step.kind, InputKind::Cases(..)));
        let last = self.evaluator.model.input.iter().rev().find_map(|step| match &step.kind {
            InputKind::Read(items) => Some(items.last().and_then(ReadItem::value)),
            InputKind::Grid(..) => Some(None),
            _ => None,
        });
        !repeats && matches!(last.flatten(), Some((_, ReadForm::List(list))) if list.span == span)
    }
}

/// The names of the values that the spec reads, in order.
fn names(model: &Model) -> impl Iterator<Item = (&str, Span)> {
    let name = |global: usize| model.globals[global].name.as_str();
    model::all_steps(&model.input).into_iter().flat_map(move |step| match &step.kind {
        InputKind::Read(items) => items.iter().filter_map(|item| Some((name(item.global()?), item.span))).collect(),
        InputKind::Grid(_, GridForm::Filled(..)) => Vec::new(),
        InputKind::Grid(global, _) => vec![(global.map_or(BOARD, name), step.span)],
        _ => Vec::new(),
    })
}

fn as_written(own: &str) -> &str {
    if own == BOARD { "grid" } else { own }
}

pub(super) fn is_own_name(model: &Model, name: &str) -> bool {
    names(model).any(|(own, _)| as_written(own).eq_ignore_ascii_case(name))
}

/// Refuses `n = 3` above the numbers of a list or a grid: the 3 may as well be their count as the first of them.
fn check_named_numbers(Prefix { name, end, .. }: Prefix, span: Span) -> Result<()> {
    let mut lines = end.filled_lines();
    let (Some(name), Some(number), Some(below)) = (name, lines.next(), lines.next()) else { return Ok(()) };
    if end.is_at_line_end() || !end.is_integer(number) || !end.starts_with_integer(below) {
        return Ok(());
    }
    Err(Diagnostic::input("unclear-name", format!("`{name} = {number}` may be a title, or the first of the values"))
        .at_input(end.span_of(name).to(end.span_of(number)), "one number, with more on the lines below")
        .at(span, "this reads several")
        .with_help(format!("remove the line if it is a title or a count; otherwise remove `{name} =`")))
}

/// Whether the bracket at `cursor` is that of `form`. A list may also be written as its items, each in brackets.
fn opens_itself(form: &ReadForm, cursor: Cursor) -> bool {
    /// The brackets before the first scalar of `form`, where that is `first`.
    fn depth(form: &ReadForm, first: Cursor) -> usize {
        match form {
            ReadForm::Grid(grid, _) => {
                let is_row =
                    |mut first: Cursor| first.scalar("").is_ok_and(|row| row.is_quoted && row.text.chars().count() > 1);
                grid.dimensions() - usize::from(grid.notation() != Some(Notation::Numbers) && is_row(first))
            }
            ReadForm::List(list) if matches!(list.item, ReadForm::Grid(..)) => 1 + depth(&list.item, first),
            _ if first.is_at_quote() => 0,
            ReadForm::List(list) => 1 + depth(&list.item, first),
            ReadForm::Cell(_) | ReadForm::Record(..) => 1,
            ReadForm::Int(_) | ReadForm::Tile(_) | ReadForm::Word(_) | ReadForm::Choice(_) => 0,
        }
    }
    let ReadForm::List(list) = form else { return true };
    let (written, first) = cursor.first_scalar();
    first.peek() == Some(']') || written > depth(&list.item, first)
}
