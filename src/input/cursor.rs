//! A place in the input, and what counts there as white space, a line or a comment.

use super::Strictness;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::Symbols;
use crate::value::Tile;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A copy serves to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub(super) text: &'t str,
    pub(super) at: usize,
    pub(super) symbols: &'t Symbols,
    pub(super) is_strict: bool,
    /// The last number read, to tell what touches it.
    pub(super) number: Option<Span>,
    /// What comment lines start with.
    pub(super) comments: &'t [&'t str],
    /// Past the byte-order mark.
    start: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, comments: &'t [&'t str], symbols: &'t Symbols, strictness: Strictness) -> Self {
        let start = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
        let is_strict = strictness != Strictness::Tolerant;
        Cursor { text, at: start, symbols, is_strict, number: None, comments, start }
    }

    /// When strict, refuses the marks that saving a file may leave.
    pub(super) fn check_plain(&self) -> Result<()> {
        if !self.is_strict {
            return Ok(());
        }
        if self.start > 0 {
            return Err(Diagnostic::input("not-plain-text", "the input starts with a byte-order mark")
                .at_input(Span::new(0, self.start), "invisible in most editors")
                .with_help("save it as UTF-8 without a byte-order mark"));
        }
        memchr::memchr(b'\r', self.text.as_bytes()).map_or(Ok(()), |place| {
            Err(Diagnostic::input("not-plain-text", "a line of the input ends in a carriage return")
                .at_input(Span::new(place, place + 1), "the first one")
                .with_help("save it with Unix line ends (LF)"))
        })
    }

    /// The same place in an input that ends at `end`.
    pub(super) fn up_to(mut self, end: usize) -> Cursor<'t> {
        self.text = &self.text[..end];
        self
    }

    /// The place where `part`, a slice of the input, starts.
    pub(super) fn at_start_of(mut self, part: &str) -> Cursor<'t> {
        self.at = self.span_of(part).start;
        self
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub(super) fn slice(&self, span: Span) -> &'t str {
        &self.text[span.range()]
    }

    /// The place of `part`, which is a slice of the input.
    pub(super) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn is_space(&self, char: char) -> bool {
        matches!(char, ' ' | '\n' | '\t') || !self.is_strict && (char.is_whitespace() || is_invisible(char))
    }

    pub(super) fn is_tile(&self, char: char) -> bool {
        self.symbols.covers(Tile::Char(char))
    }

    /// Whether a spreadsheet might have put `char` between two values.
    pub(super) fn is_delimiter(&self, char: char) -> bool {
        !self.is_strict && matches!(char, ',' | ';')
    }

    /// Whether `line` has only white space, or the delimiters of a spreadsheet's empty row.
    pub(super) fn is_blank(&self, line: &str) -> bool {
        line.chars().all(|char| self.is_space(char) || self.is_delimiter(char) && !self.is_tile(char))
    }

    /// Whether `text` is `cols` tiles.
    pub(super) fn is_row(&self, text: &str, cols: usize) -> bool {
        text.chars().count() == cols && text.chars().all(|char| self.is_tile(char))
    }

    /// Whether no value is left on this line.
    pub(super) fn is_at_line_end(&self) -> bool {
        let is_filler = |char| !matches!(char, '\n' | '\r') && (self.is_space(char) || self.is_delimiter(char));
        matches!(self.rest().trim_start_matches(is_filler).as_bytes(), [] | [b'\n' | b'\r', ..])
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        self.at == self.start || matches!(self.text.as_bytes()[self.at - 1], b'\n' | b'\r')
    }

    /// From here to the line's end.
    pub(super) fn rest_of_line(&self) -> &'t str {
        let rest = self.rest();
        &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())]
    }

    /// From the line's start to here.
    pub(super) fn line_so_far(&self) -> &'t str {
        let before = &self.text[self.start..self.at];
        &before[memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |end| end + 1)..]
    }

    /// Takes the rest of this line and its line end.
    pub(super) fn take_line(&mut self) -> &'t str {
        let line = self.rest_of_line();
        self.at += line.len();
        self.at += if self.rest().starts_with("\r\n") { 2 } else { usize::from(self.at < self.text.len()) };
        line
    }

    /// Takes the next line that is not a comment.
    pub(super) fn line(&mut self) -> Option<&'t str> {
        self.skip_comments();
        (self.at < self.text.len()).then(|| self.take_line())
    }

    /// The lines from here on that are neither comments nor blank, trimmed.
    pub(super) fn filled_lines(mut self) -> impl Iterator<Item = &'t str> {
        let rules = self;
        let lines = std::iter::from_fn(move || self.line()).filter(move |line| !rules.is_blank(line));
        lines.map(move |line| line.trim_matches(|char| rules.is_space(char)))
    }

    /// The values on a line, as white space and delimiters part them.
    pub(super) fn words(self, line: &'t str) -> impl Iterator<Item = &'t str> {
        line.split(move |char| self.is_space(char) || self.is_delimiter(char)).filter(|word| !word.is_empty())
    }

    /// From here to the next white space.
    pub(super) fn word(&self) -> &'t str {
        self.rest().split(|char| self.is_space(char)).next().unwrap_or_default()
    }

    /// Skips white space and comment lines.
    pub(super) fn skip_space(&mut self) {
        loop {
            self.skip_comments();
            match self.peek() {
                Some(char) if self.is_space(char) => self.at += char.len_utf8(),
                _ => return,
            }
        }
    }

    pub(super) fn skip_space_on_line(&mut self) {
        let rest = self.rest().trim_start_matches(|char| self.is_space(char) && !matches!(char, '\n' | '\r'));
        self.at = self.text.len() - rest.len();
    }

    pub(super) fn is_at_end(&self) -> bool {
        let mut ahead = *self;
        loop {
            ahead.skip_space();
            match ahead.peek() {
                Some(char) if self.is_delimiter(char) && !self.is_tile(char) => ahead.at += 1,
                next => return next.is_none(),
            }
        }
    }

    /// Whether the input has nothing at all to read.
    pub(super) fn is_empty(&self) -> bool {
        Cursor { at: self.start, ..*self }.is_at_end()
    }

    /// The last visible character, since a label on the very end would show nothing.
    pub(super) fn end(&self) -> Span {
        let visible = self.text.trim_end_matches(|char| self.is_space(char));
        Span::new(visible.char_indices().next_back().map_or(0, |(place, _)| place), visible.len())
    }

    fn skip_comments(&mut self) {
        while !self.comments.is_empty() && self.is_at_line_start() && self.is_at_comment() {
            self.take_line();
        }
    }

    pub(super) fn is_at_comment(&self) -> bool {
        let rest = self.rest();
        let unindented = if self.is_strict { rest } else { rest.trim_start_matches([' ', '\t', '\u{a0}']) };
        self.comments.iter().any(|&start| {
            // An indented line that could be a row of tiles is not taken for a comment.
            let could_be_row = || self.is_tile(' ') && start.chars().all(|char| self.is_tile(char));
            rest.starts_with(start) || unindented.starts_with(start) && !could_be_row()
        })
    }
}

/// Characters of no width that come along with pasted text: joiners, direction marks, emoji selectors, DOS's end mark.
pub(super) fn is_invisible(char: char) -> bool {
    matches!(char, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
}

/// What web pages and word processors put for a space.
pub(super) fn is_no_break_space(char: char) -> bool {
    matches!(char, '\u{a0}' | '\u{2007}' | '\u{202f}')
}
