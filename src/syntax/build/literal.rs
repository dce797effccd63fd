//! Numbers, tiles and texts.

use super::{Builder, Children};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Expr, Text, TextPart};
use crate::syntax::grammar::{self, Pair, Rule};
use crate::syntax::token::{self, unpaste};

impl Builder<'_> {
    pub(super) fn int(&mut self, pair: &Pair) -> i64 {
        pair.as_str().replace('_', "").parse().unwrap_or_else(|_| {
            self.report(
                Diagnostic::spec("number-too-large", "this number does not fit in 64 bits")
                    .at(self.span(pair), "too large")
                    .with_help("for a value above every number, write `infinity`"),
            );
            0
        })
    }

    pub(super) fn signed(&mut self, pair: Pair) -> (i64, Span) {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let sign = if parts.next_if(Rule::minus).is_some() { -1 } else { 1 };
        (sign * self.int(&parts.first()), span)
    }

    pub(super) fn tile(&mut self, pair: &Pair) -> char {
        self.character(self.extent(pair).start + 1).0
    }

    /// A text that is never evaluated, so that a brace in it is just a brace.
    pub(super) fn plain_text(&mut self, pair: &Pair) -> Text {
        let extent = self.extent(pair);
        let value = match pair.as_rule() {
            Rule::long_text => self.long_text(extent),
            _ => self.characters(&mut (extent.start + 1), extent.end - 1, None),
        };
        Text { value, span: self.span(pair) }
    }

    pub(super) fn text_parts(&mut self, pair: &Pair) -> Vec<TextPart> {
        let extent = self.extent(pair);
        let (mut at, end) = (extent.start + 1, extent.end - 1);
        let masked = self.draft.trail.mask(self.text(pair));
        let mut parts = Vec::new();
        loop {
            let literal = self.characters(&mut at, end, Some('{'));
            if !literal.is_empty() {
                parts.push(TextPart::Literal(literal));
            }
            let Some(rest) = masked.get(at + 1 - extent.start..end - extent.start) else { return parts };
            let Some(value) = self.interpolation(&mut at, end, rest) else { return parts };
            parts.push(TextPart::Value(value));
        }
    }

    /// Reads from the `{` at `at` to just past its `}`. `masked` is the rest of the text after the `{`.
    fn interpolation(&mut self, at: &mut usize, end: usize, masked: &str) -> Option<Expr> {
        let start = *at + 1;
        let rest = &self.draft.text()[start..end];
        let brace = Span::new(*at, start);
        match grammar::parse(Rule::interpolation, masked) {
            Ok(pair) => {
                *at = start + pair.as_span().end();
                let outer = std::mem::replace(&mut self.offset, start);
                let value = self.value(&mut Children::of(pair));
                self.offset = outer;
                return Some(value);
            }
            Err(failure) if failure.too_deep => _ = self.fits(usize::MAX / 2, self.draft.locate(brace)),
            Err(failure) => {
                let wrong = Span::new(start + failure.at, start + rest.ceil_char_boundary(failure.at + 1));
                let error = if rest.contains('}') && wrong.start < wrong.end {
                    let label = if failure.expects(Rule::close_brace) { "expected `}`" } else { "expected a value" };
                    Diagnostic::spec("bad-interpolation", "the braces in this text do not hold a value")
                        .at(wrong, label)
                } else {
                    Diagnostic::spec("bad-interpolation", "this `{` is not closed inside its text")
                        .at(brace, "opened here")
                };
                let help = "`{…}` in a text prints the value inside; for the brace itself, write `\\{`";
                self.report(self.draft.relocate(error.with_help(help)));
            }
        }
        None
    }

    /// The characters from `at` up to `end` or an unescaped `stop`, where it leaves `at`.
    fn characters(&mut self, at: &mut usize, end: usize, stop: Option<char>) -> String {
        let mut value = String::new();
        while *at < end && !stop.is_some_and(|stop| self.draft.text()[*at..].starts_with(stop)) {
            let (character, length) = self.character(*at);
            value.push(character);
            *at += length;
        }
        value
    }

    /// The character or escape at an offset of the draft, and its length.
    fn character(&mut self, at: usize) -> (char, usize) {
        let mut characters = self.draft.text()[at..].chars();
        match (characters.next().unwrap_or_default(), characters.next().unwrap_or_default()) {
            ('\\', 'n') => ('\n', 2),
            ('\\', escaped @ ('\\' | '\'' | '"' | '{')) => (escaped, 2),
            ('\\', other) => {
                let span = self.draft.locate(Span::new(at, at + 1 + other.len_utf8()));
                let (help, fix) = match other {
                    '}' => ("a closing brace needs no escape: write `}`", "}".to_owned()),
                    _ => (r#"the escapes are `\\`, `\'`, `\"`, `\n` and `\{`"#, format!(r"\\{other}")),
                };
                let error = Diagnostic::spec("unknown-escape", format!("`\\{other}` is not an escape"));
                self.report(error.at(span, "unknown escape").with_help(help).with_fix(span, fix));
                (other, 1 + other.len_utf8())
            }
            (plain, _) => (unpaste(plain), plain.len_utf8()),
        }
    }

    /// The lines between the quotes, each without the closing line's indentation.
    fn long_text(&mut self, extent: Span) -> String {
        let text = self.draft.text();
        let mut value = String::new();
        for (line, rest) in token::long_text_lines(&text[extent.range()]) {
            let Some(rest) = rest else {
                let error = Diagnostic::spec("bad-indentation", "this line is indented less than the closing `\"\"\"`")
                    .at(Span::new(extent.start + line.start, extent.start + line.end), "this line")
                    .at(Span::new(token::line_start(text, extent.end), extent.end), "every line loses this indentation")
                    .with_help("start every line of the text with the same blanks as the closing `\"\"\"`");
                self.report(self.draft.relocate(error));
                break;
            };
            value.extend(rest.chars().map(unpaste).chain(['\n']));
        }
        value
    }
}
