//! One integer, with the separators that may come before it.

use super::brackets::{BRACKETS_READ, opens_rows};
use super::cursor::Cursor;
use super::wording::quoted;
use crate::diagnostic::{Diagnostic, Span};

/// The minus sign of typeset problem statements.
const MINUS_SIGN: char = '−';

pub(super) enum NoInteger {
    End,
    /// Something else stands at the cursor.
    Other,
    /// It is written wrongly. The error points into the input only.
    Malformed(Diagnostic),
}

struct Numeral<'w> {
    is_negative: bool,
    digits: &'w str,
    /// In bytes, with the sign and any quotation marks.
    length: usize,
}

impl Cursor<'_> {
    #[inline]
    pub(super) fn integer(&mut self) -> Result<(i64, Span), NoInteger> {
        self.plain_integer().map_or_else(|| self.any_integer(), Ok)
    }

    /// Takes a number that cannot overflow and follows one space or line end, as nearly all do.
    #[inline]
    fn plain_integer(&mut self) -> Option<(i64, Span)> {
        const MOST_DIGITS: usize = 18;
        let (is_negative, digits) = match &self.text.as_bytes()[self.at..] {
            _ if !self.comments.is_empty() => return None,
            [b' ' | b'\n', b'-', digits @ ..] => (true, digits),
            [b' ' | b'\n', digits @ ..] => (false, digits),
            _ => return None,
        };
        let (mut magnitude, mut length) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = digits.get(length) {
            if length == MOST_DIGITS {
                return None;
            }
            (magnitude, length) = (10 * magnitude + i64::from(digit - b'0'), length + 1);
        }
        (length > 0).then(|| {
            let span = Span::new(self.at + 1, self.at + 1 + usize::from(is_negative) + length);
            (self.at, self.number) = (span.end, Some(span));
            (if is_negative { -magnitude } else { magnitude }, span)
        })
    }

    fn any_integer(&mut self) -> Result<(i64, Span), NoInteger> {
        if let Some(error) = self.touched_number() {
            return Err(NoInteger::Malformed(error));
        }
        self.skip_separators();
        let start = self.at;
        let Some(Numeral { is_negative, digits, length }) = self.numeral(self.rest()) else {
            return Err(if start == self.text.len() { NoInteger::End } else { NoInteger::Other });
        };
        let span = Span::new(start, start + length);
        let magnitude = digits.parse::<u64>().ok();
        let value = magnitude.and_then(|magnitude| match is_negative {
            true => 0i64.checked_sub_unsigned(magnitude),
            false => i64::try_from(magnitude).ok(),
        });
        let value = value.ok_or_else(|| NoInteger::Malformed(too_large(span)))?;
        (self.at, self.number) = (span.end, Some(span));
        Ok((value, span))
    }

    /// Whether `word` is an integer and nothing more.
    pub(super) fn is_integer(&self, word: &str) -> bool {
        self.numeral(word).is_some_and(|numeral| numeral.length == word.len())
    }

    pub(super) fn starts_with_integer(&self, text: &str) -> bool {
        self.numeral(text).is_some()
    }

    /// The error for a number that runs on into something else, as in `1.5`, `12th` or `1,000`.
    pub(super) fn touched_number(&self) -> Option<Diagnostic> {
        let number = self.number.filter(|number| number.end == self.at)?;
        let next = self.peek().filter(|&char| !self.is_space(char))?;
        let help = match self.rest().as_bytes() {
            [b',', b'0', b'0'..=b'9', b'0'..=b'9', ..] if !self.slice(number).starts_with('0') => {
                "write it without thousands separators, or put a space between two numbers"
            }
            _ if self.is_delimiter(next) => return None,
            [b',' | b';', ..] => "only white space may stand between numbers",
            [b'.', b'0'..=b'9', ..] => "write a whole number, with no decimal point or separators",
            [b'e' | b'E', b'+' | b'0'..=b'9', ..] => "write it out in full, with no exponent",
            _ => "numbers need white space after them",
        };
        let span = number.to(self.span_of(self.word()));
        let error = Diagnostic::input("not-a-number", format!("{} is not an integer", quoted(self.slice(span))));
        Some(error.at_input(span, "expected an integer").with_help(help))
    }

    /// Skips white space, one delimiter right after a number, and the delimiters that pad a spreadsheet's line.
    /// Any other delimiter stands for an empty field, and is left to be reported.
    fn skip_separators(&mut self) {
        let mut follows_number = self.number.is_some_and(|number| number.end == self.at);
        loop {
            let before = self.at;
            self.skip_space();
            if !self.peek().is_some_and(|char| self.is_delimiter(char)) {
                return;
            }
            if self.is_at_line_end() {
                self.at += self.rest_of_line().len();
            } else if follows_number && !self.text[before..self.at].contains(['\n', '\r']) {
                self.at += 1;
            } else {
                return;
            }
            follows_number = false;
        }
    }

    /// The integer that `text` starts with. A spreadsheet may have put it in quotation marks.
    fn numeral<'w>(&self, text: &'w str) -> Option<Numeral<'w>> {
        let quoted = text.strip_prefix('"').filter(|_| !self.is_strict);
        let signed = quoted.unwrap_or(text);
        let (is_negative, unsigned) = match signed.chars().next()? {
            '-' => (true, &signed[1..]),
            '+' => (false, &signed[1..]),
            MINUS_SIGN if !self.is_strict => (true, &signed[MINUS_SIGN.len_utf8()..]),
            _ => (false, signed),
        };
        let (digits, rest) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
        let rest = if quoted.is_some() { rest.strip_prefix('"')? } else { rest };
        (!digits.is_empty()).then_some(Numeral { is_negative, digits, length: text.len() - rest.len() })
    }

    /// The error for what stands here instead of `wanted`, an integer.
    pub(super) fn not_an_integer(&self, wanted: &str) -> Diagnostic {
        let word = self.word();
        let error = Diagnostic::input("not-a-number", format!("expected {wanted}, found {}", quoted(word)))
            .at_input(self.span_of(word), "not an integer");
        match word.chars().next() {
            Some(char) if self.is_delimiter(char) => error.with_help("a field is empty: put a number in it"),
            Some(char) if char.is_numeric() => error.with_help("write it with the digits 0 to 9"),
            Some('(') if self.first_scalar().0 > 1 => error.with_help("use square brackets: `[[1, 2], [3, 4]]`"),
            Some('[' | '(') => error.with_help("remove the brackets"),
            _ if word.starts_with('{') || opens_rows(self.rest_of_line()) => error.with_help(BRACKETS_READ),
            Some('"' | '\'' | '“' | '‘') => error.with_help("remove the quotation marks"),
            Some('–' | '—' | MINUS_SIGN) => error.with_help("write a minus sign as `-`"),
            _ => error,
        }
    }
}

pub(super) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::input("number-too-large", "this number does not fit 64 bits").at_input(span, "too many digits")
}
