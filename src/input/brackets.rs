//! The brackets, quoted texts and names with which LeetCode, Python and JSON write values.

use super::cursor::Cursor;
use super::integer::too_large;
use super::wording::quoted;
use crate::diagnostic::{Diagnostic, Result, Span};

/// No longer run of letters is tried as a name, so that looking for one never scans a whole row.
const LONGEST_NAME: usize = 40;
/// Brackets that nest deeper than this are tiles, not data.
const DEEPEST_DATA: usize = 8;

/// For code that has more round its values, such as a JSON object or a call.
pub(super) const BRACKETS_READ: &str = "only lists in square brackets are read, with at most `name =` before them";

/// A list that is being read.
pub(super) struct Bracket {
    /// The opening bracket; once the list is closed, all of it.
    pub(super) span: Span,
    /// The items begun so far.
    pub(super) items: usize,
    closer: char,
    /// NumPy prints no commas. A list may lack all of them, but not some.
    has_commas: Option<bool>,
}

/// An item that is no list.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'t> {
    /// Without quotation marks, and with its escapes as written.
    pub(super) text: &'t str,
    pub(super) span: Span,
    pub(super) is_quoted: bool,
}

/// What may stand before a value: a comma, LeetCode's `Input:`, JavaScript's `const`, and `name =`.
#[derive(Clone, Copy)]
pub(super) struct Prefix<'t> {
    pub(super) name: Option<&'t str>,
    /// Right after the prefix.
    pub(super) end: Cursor<'t>,
    /// At the first character of the value.
    pub(super) value: Cursor<'t>,
}

/// A well-formed list of numbers and quoted texts.
pub(super) struct Data {
    pub(super) span: Span,
    pub(super) items: usize,
    /// It has more in it than `[]` or `[7]`, and ends its line, so it is hardly a row of tiles.
    pub(super) is_evident: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn prefix(mut self) -> Prefix<'t> {
        for mark in [",", "Input:", "const ", "let ", "var "] {
            self.skip_space();
            self.at += if self.rest().starts_with(mark) { mark.len() } else { 0 };
        }
        self.skip_space();
        let letters = self.rest().chars().take(LONGEST_NAME).take_while(|&char| char.is_alphanumeric() || char == '_');
        let name = &self.rest()[..letters.map(char::len_utf8).sum()];
        let mut end = self;
        end.at += name.len();
        end.skip_space_on_line();
        let is_name = name.starts_with(|char: char| !char.is_numeric());
        if !is_name || !end.rest().starts_with('=') || end.rest().starts_with("==") {
            return Prefix { name: None, end: self, value: self };
        }
        end.at += 1;
        let mut value = end;
        value.skip_space();
        Prefix { name: Some(name), end, value }
    }

    /// Takes an opening bracket, if one is next. Python writes a tuple in round ones.
    pub(super) fn open(&mut self) -> Option<Bracket> {
        let closer = match self.peek()? {
            '[' => ']',
            '(' => ')',
            _ => return None,
        };
        self.at += 1;
        Some(Bracket { span: Span::new(self.at - 1, self.at), items: 0, closer, has_commas: None })
    }

    pub(super) fn is_at_opener(&self) -> bool {
        self.rest().starts_with(['[', '('])
    }

    pub(super) fn is_at_quote(&self) -> bool {
        self.rest().starts_with(['"', '\''])
    }

    /// Moves to the next item of `list`, or past its end if there is none.
    pub(super) fn next_in(&mut self, list: &mut Bracket) -> Result<bool> {
        let end_of_item = self.at;
        self.skip_space();
        let has_comma = list.items > 0 && self.rest().starts_with(',');
        self.at += usize::from(has_comma);
        self.skip_space();
        let (message, label) = match self.peek() {
            Some(char) if char == list.closer => {
                self.at += 1;
                list.span.end = self.at;
                return Ok(false);
            }
            None => {
                let error = malformed("a bracket is never closed", list.span, "it opens here");
                return Err(error.at_input(self.end(), format!("`{}` should follow", list.closer)));
            }
            Some(char @ (']' | ')')) => (format!("expected `{}`, found `{char}`", list.closer), "the wrong bracket"),
            Some(',') => ("an item is missing before this comma".to_owned(), "nothing stands before it"),
            Some(_)
                if list.items == 0
                    || self.at > end_of_item && *list.has_commas.get_or_insert(has_comma) == has_comma =>
            {
                list.items += 1;
                return Ok(true);
            }
            Some(_) if has_comma => {
                ("only some items of this list have commas between them".to_owned(), "this has one")
            }
            Some(_) => {
                (format!("expected `,` or `{}`, found {}", list.closer, quoted(self.word())), "none before this")
            }
        };
        Err(malformed(message, self.next_character(), label).at_input(list.span, "in the list that opens here"))
    }

    /// Takes the item at the cursor, where `wanted` should stand.
    pub(super) fn scalar(&mut self, wanted: &str) -> Result<Scalar<'t>> {
        let (start, rest) = (self.at, self.rest());
        let is_quoted = self.is_at_quote();
        let text = match self.peek() {
            Some('[' | '(') => {
                let message = format!("expected {wanted}, found a list");
                return Err(malformed(message, self.next_character(), "one level of brackets too many"));
            }
            Some('“' | '”' | '‘' | '’') => {
                let error = malformed("an editor has curled the quotation marks", self.next_character(), "curly");
                return Err(error.with_help("type them again as `\"` with automatic correction off"));
            }
            Some(quote) if is_quoted => {
                let mut is_escaped = false;
                let end = rest[1..].find(|char| {
                    let ends = matches!(char, '\n' | '\r') || char == quote && !is_escaped;
                    is_escaped = char == '\\' && !is_escaped;
                    ends
                });
                let Some(end) = end.filter(|&end| rest[1 + end..].starts_with(quote)) else {
                    let error =
                        malformed("a quotation mark is not closed on its line", self.next_character(), "opens here");
                    return Err(error.with_help("a backslash in quotes is written `\\\\`"));
                };
                &rest[1..=end]
            }
            _ => rest.split(|char| self.is_space(char) || "[](),".contains(char)).next().unwrap_or_default(),
        };
        self.at += text.len() + 2 * usize::from(is_quoted);
        Ok(Scalar { text, span: Span::new(start, self.at), is_quoted })
    }

    /// The tiles that `scalar` spells, each with its place.
    pub(super) fn spelling(&self, scalar: Scalar<'t>) -> Result<Vec<(char, Span)>> {
        let (mut rest, mut spelt) = (scalar.text, Vec::new());
        while let Some(first) = rest.chars().next() {
            let is_escape = first == '\\' && scalar.is_quoted;
            let Some((char, length)) = (if is_escape { escape(rest) } else { Some((first, first.len_utf8())) }) else {
                let written = &rest[..rest.ceil_char_boundary(2)];
                let error = malformed(format!("{} is no escape", quoted(written)), self.span_of(written), "unknown");
                return Err(error.with_help("a backslash in quotes is written `\\\\`"));
            };
            spelt.extend(self.as_cell(char).map(|cell| (cell, self.span_of(&rest[..length]))));
            rest = &rest[length..];
        }
        Ok(spelt)
    }

    pub(super) fn one_character(&self, scalar: Scalar<'t>) -> Result<(char, Span)> {
        match self.spelling(scalar)?[..] {
            [only] => Ok(only),
            _ => {
                let message = format!("expected one tile, found {}", quoted(self.slice(scalar.span)));
                let error = malformed(message, scalar.span, "not one character");
                Err(match scalar.is_quoted {
                    true => error,
                    false if self.is_integer(scalar.text) => error.with_help("such numbers are read by `of numbers`"),
                    false => error.with_help("put a row in quotation marks"),
                })
            }
        }
    }

    pub(super) fn number_in(&self, scalar: Scalar<'t>) -> Result<i64> {
        let mut inside = self.up_to(self.span_of(scalar.text).end).at_start_of(scalar.text);
        inside.number = None;
        match self.is_integer(scalar.text).then(|| inside.integer()) {
            Some(Ok((number, _))) => Ok(number),
            Some(Err(_)) => Err(too_large(scalar.span)),
            None => {
                let message = format!("expected an integer, found {}", quoted(self.slice(scalar.span)));
                Err(Diagnostic::input("not-a-number", message).at_input(scalar.span, "not an integer"))
            }
        }
    }

    /// The list at the cursor, if it is data.
    pub(super) fn data(mut self) -> Option<Data> {
        let mut lists = vec![self.rest().starts_with('[').then(|| self.open())??];
        let mut is_evident = false;
        loop {
            let depth = lists.len();
            if !self.next_in(lists.last_mut()?).ok()? {
                let Bracket { span, items, .. } = lists.pop()?;
                if lists.is_empty() {
                    let ends_line = self.is_at_line_end() || self.rest().starts_with(',');
                    return Some(Data { span, items, is_evident: is_evident && ends_line });
                }
            } else if let Some(inner) = self.open() {
                lists.push((depth < DEEPEST_DATA).then_some(inner)?);
            } else {
                let scalar = self.scalar("").ok().filter(|scalar| scalar.is_quoted || self.is_integer(scalar.text))?;
                is_evident |= scalar.is_quoted || depth > 1 || lists[0].items > 1;
            }
        }
    }

    /// Whether a list of data starts here, though it may be damaged further on.
    pub(super) fn is_at_data(self) -> bool {
        let (depth, first) = self.first_scalar();
        let is_deep = depth > 1 && first.starts_with_integer(first.rest());
        self.rest().starts_with('[')
            && (is_deep || first.is_at_quote() || self.data().is_some_and(|data| data.is_evident))
    }

    /// The rest of the line, if it is written like a list, whatever its items are: `[[true,false],`.
    pub(super) fn listlike_line(&self) -> Option<Span> {
        let line = self.rest_of_line().trim_end();
        let items = line.trim_end_matches([',', ';']).strip_prefix('[')?.strip_suffix(']')?;
        (items.contains(',') && items.contains(char::is_alphanumeric)).then(|| self.span_of(line))
    }

    /// The brackets that open here, and the place after them.
    pub(super) fn first_scalar(mut self) -> (usize, Cursor<'t>) {
        let mut depth = 0;
        while depth < DEEPEST_DATA && self.open().is_some() {
            self.skip_space();
            depth += 1;
        }
        (depth, self)
    }

    pub(super) fn next_character(&self) -> Span {
        Span::new(self.at, self.at + self.peek().map_or(0, char::len_utf8))
    }
}

/// Whether `line` opens a list of rows, whatever stands before it. Skipped as a title, it would leave the first row to
/// pass for the grid.
pub(super) fn opens_rows(line: &str) -> bool {
    // `see [[Sokoban]]` is a link in a note.
    let is_nested = line.split_once("[[").is_some_and(|(_, rest)| {
        let first = rest.trim_start_matches(['[', ' ', '-']);
        first.starts_with(|char: char| char.is_ascii_digit() || matches!(char, '"' | '\'')) || rest.contains(',')
    });
    is_nested || line.trim_end().ends_with('[') || ["[\"", "['"].iter().any(|start| line.contains(start))
}

pub(super) fn malformed(message: impl Into<String>, place: Span, label: &str) -> Diagnostic {
    Diagnostic::input("bad-brackets", message).at_input(place, label)
}

/// The character that the escape at the start of `text` stands for, and the bytes that it takes.
fn escape(text: &str) -> Option<(char, usize)> {
    const LENGTH: usize = r"\u0000".len();
    if let char @ ('\\' | '"' | '\'' | '/') = text[1..].chars().next()? {
        return Some((char, 2));
    }
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + LENGTH)?.strip_prefix(r"\u")?, 16).ok();
    let char = char::decode_utf16([0, LENGTH].into_iter().map_while(unit)).next()?.ok()?;
    Some((char, LENGTH * char.len_utf16()))
}
