//! Any text as a run of tokens, with no regard to whether it parses.

use super::grammar::{self, Rule};
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name, or a keyword that is not reserved.
    Word,
    Reserved,
    /// Anything that starts with a digit.
    Number,
    Tile,
    Text,
    /// What recovery put in the place of a mistake.
    Hole,
    /// An operator, a bracket or any other character.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) kind: Kind,
    pub(crate) text: &'t str,
    pub(crate) span: Span,
    pub(crate) starts_line: bool,
    /// The blanks at the start of its line.
    pub(crate) indent: usize,
}

impl Token<'_> {
    pub(crate) fn is(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text)
    }

    pub(super) fn opens(&self) -> bool {
        self.is(&["(", "[", "{"])
    }

    pub(super) fn closes(&self) -> bool {
        self.is(&[")", "]", "}"])
    }

    /// Whether it starts with a character that the language has no use for.
    pub(super) fn is_foreign(&self) -> bool {
        self.is(&["&&"])
            || self.kind == Kind::Mark
                && self.text != "!="
                && !self.text.starts_with(|c| "+-*/%&<>=|.,;()[]{}".contains(c))
    }

    /// Whether a value can end with it.
    pub(super) fn ends_value(&self) -> bool {
        !matches!(self.kind, Kind::Reserved | Kind::Mark) || self.closes() || self.is(&["true", "false"])
    }
}

/// The tokens of a part of a text, without the comments.
pub(crate) fn tokens(text: &str, part: Span) -> Vec<Token<'_>> {
    let Ok(all) = grammar::parse(Rule::tokens, &text[part.range()]) else { return Vec::new() };
    let mut tokens = Vec::new();
    let mut line = Some(line_start(text, part.start));
    let mut indent = 0;
    for pair in all.into_inner() {
        let span = Span::new(part.start + pair.as_span().start(), part.start + pair.as_span().end());
        let kind = match pair.as_rule() {
            Rule::comment => continue,
            Rule::line_end => {
                line = Some(span.end);
                continue;
            }
            Rule::word => Kind::Word,
            Rule::reserved => Kind::Reserved,
            Rule::number => Kind::Number,
            Rule::tile => Kind::Tile,
            Rule::text | Rule::long_text => Kind::Text,
            Rule::hole => Kind::Hole,
            _ => Kind::Mark,
        };
        let starts_line = line.is_some();
        if let Some(start) = line.take() {
            indent = text[start..span.start].chars().take_while(|c| c.is_whitespace()).count();
        }
        tokens.push(Token { kind, text: &text[span.range()], span, starts_line, indent });
    }
    tokens
}

/// A replacement with the blanks that keep it apart from its neighbours.
pub(super) fn spaced(text: &str, span: Span, ours: &str) -> String {
    let needs_room = ours.starts_with(char::is_alphabetic) || ours.contains(' ');
    let before = needs_room && text[..span.start].ends_with(|c: char| !c.is_whitespace() && !"([{".contains(c));
    let after = ours.ends_with(char::is_alphabetic) && text[span.end..].starts_with(|c: char| !c.is_whitespace());
    format!("{}{ours}{}", if before { " " } else { "" }, if after { " " } else { "" })
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

pub(crate) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length)
}

/// The lines of a text, whichever way they end. The last may be empty.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Span> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = line_end(text, start);
        next = (end < text.len()).then(|| end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        Some(Span::new(start, end))
    })
}

/// The lines between the quotes of a `"""` text: where each is, and what is left of it without the closing line's
/// indentation. That is `None` for a line that is indented less and is not blank.
pub(super) fn long_text_lines(text: &str) -> impl Iterator<Item = (Span, Option<&str>)> {
    let closing = line_start(text, text.len());
    let indent = &text[closing..text.len() - 3];
    lines(text).skip(1).take_while(move |line| line.start < closing).map(move |line| {
        let whole = &text[line.range()];
        let mut rest = whole.chars();
        let is_indented = indent.chars().all(|blank| rest.next().map(unpaste) == Some(unpaste(blank)));
        (line, if is_indented { Some(rest.as_str()) } else { whole.trim().is_empty().then_some("") })
    })
}

/// Web pages and word processors turn spaces into no-break ones.
pub(super) fn unpaste(character: char) -> char {
    if matches!(character, '\u{A0}' | '\u{2007}' | '\u{202F}') { ' ' } else { character }
}
