//! The statement in which a parse failed.

use std::cell::Cell;
use std::ops::Range;

use super::MAX_WORK;
use super::outline::{Context, continues, item_tokens, last_statement};
use super::pairing::{self, ASSIGNMENTS, Pairing};
use crate::diagnostic::Span;
use crate::syntax::grammar::{self, Failure, HOLE, Rule, Trail};
use crate::syntax::token::{self, Kind, Token};

pub(super) struct Site<'t> {
    pub(super) text: &'t str,
    /// From the anchor up to the next item.
    pub(super) tokens: Vec<Token<'t>>,
    pub(super) pairs: Vec<Pairing>,
    pub(super) context: Context,
    /// The statement's tokens; never none. Of one whose block runs over several lines, just those up to its `{`.
    pub(super) statement: Range<usize>,
    /// The first token that could not be parsed.
    pub(super) at: usize,
    pub(super) failure: Failure,
    pub(super) misused: &'t [String],
    anchor: usize,
    trail: Trail,
    work: &'t Cell<usize>,
}

impl<'t> Site<'t> {
    pub(super) fn new(
        text: &'t str,
        anchor: usize,
        failure: Failure,
        trail: Trail,
        work: &'t Cell<usize>,
        misused: &'t [String],
    ) -> Site<'t> {
        let tokens = item_tokens(text, anchor, failure.at);
        let at = tokens.partition_point(|token| token.span.end <= failure.at);
        let reached = tokens.partition_point(|token| token.span.start <= failure.at);
        let (start, context) = last_statement(&tokens[..reached]);
        let pairs = pairing::pair(&tokens);
        let statement = start..start + 1;
        let mut site = Site { text, tokens, pairs, context, statement, at, failure, misused, anchor, trail, work };
        // A header that ends too early takes its block for a set, and fails inside it.
        if let Some(brace) = site.open_bracket()
            && site.first().is(&["if", "else", "while", "for", "each"])
            && site.tokens[brace].text == "{"
            && site.tokens.get(brace + 1).is_some_and(|next| next.starts_line)
            && pairing::starts_statement(&site.tokens[brace + 1..])
        {
            site.failure = Failure { at: site.tokens[brace].span.start, expected: vec![Rule::expr], too_deep: false };
            site.at = brace;
        }
        site.statement.end = site.statement_end();
        // A line that ends too early drags the next one in, and fails there. Alone, it fails where it should.
        if site.failure.at > site.span().end
            && site.tokens.get(site.statement.end).is_none_or(|next| next.starts_line)
            && let Some(failure) = site.parse(&text[anchor..site.span().end])
        {
            site.failure = Failure { at: anchor + failure.at, ..failure };
            site.at = site.tokens.partition_point(|token| token.span.end <= site.failure.at);
        }
        site
    }

    pub(super) fn first(&self) -> Token<'t> {
        self.tokens[self.statement.start]
    }

    /// The token that could not be parsed, unless the line ended first.
    pub(super) fn found(&self) -> Option<Token<'t>> {
        self.tokens.get(self.at).copied().filter(|token| token.span.start <= self.failure.at)
    }

    /// The last token that could be parsed, or the very first.
    pub(super) fn previous(&self) -> Token<'t> {
        self.tokens[self.at.saturating_sub(1)]
    }

    pub(super) fn span(&self) -> Span {
        self.span_of(self.statement.clone())
    }

    /// The span of one token or more.
    pub(super) fn span_of(&self, tokens: Range<usize>) -> Span {
        self.tokens[tokens.start].span.to(self.tokens[tokens.end - 1].span)
    }

    /// The empty span just after a token.
    pub(super) fn after(&self, index: usize) -> Span {
        Span::new(self.tokens[index].span.end, self.tokens[index].span.end)
    }

    /// The top-level statement or item in which the parse failed, and all that follows it up to the next item.
    pub(super) fn item(&self) -> Span {
        let is_top = self.context == Context::Top && self.first().starts_line && self.braces_balance(self.span());
        self.span_of(if is_top { self.statement.start } else { 0 }..self.tokens.len())
    }

    /// Whether a word stands in the correct part of the spec, before the statement.
    pub(super) fn has_seen(&self, word: &str) -> bool {
        let before = &self.text[..self.first().span.start];
        before.contains(word) && {
            self.work.set(self.work.get() + before.len());
            token::tokens(self.text, Span::new(0, before.len())).iter().any(|token| token.text == word)
        }
    }

    /// Whether a name follows a keyword, such as `move` or `fn`, anywhere in the spec.
    pub(super) fn has_declared(&self, keyword: &str, name: &str) -> bool {
        self.work.set(self.work.get() + self.text.len());
        let tokens = token::tokens(self.text, Span::new(0, self.text.len()));
        tokens.windows(2).any(|pair| pair[0].text == keyword && pair[1].text == name)
    }

    /// The index just past the last token on the line where the parse failed.
    pub(super) fn failed_line_end(&self) -> usize {
        self.line_end(self.at.saturating_sub(usize::from(self.found().is_none())))
    }

    /// The index just past the last token on the same line as this one.
    pub(super) fn line_end(&self, index: usize) -> usize {
        (index + 1..self.tokens.len()).find(|&next| self.tokens[next].starts_line).unwrap_or(self.tokens.len())
    }

    /// The innermost bracket of the statement that is open where the parse failed.
    pub(super) fn open_bracket(&self) -> Option<usize> {
        (self.statement.start..self.at).rfind(|&index| match self.pairs[index] {
            Pairing::Paired(partner) => partner >= self.at,
            other => matches!(other, Pairing::Unclosed(_)),
        })
    }

    /// The word after a `read`'s last `of`. The grammar takes an unknown one for the count of an inner list, and so
    /// fails only further on.
    pub(super) fn item_word(&self) -> Option<usize> {
        let of = (self.statement.start..self.at.saturating_sub(1)).rfind(|&index| self.tokens[index].text == "of")?;
        let is_item = self.first().text == "read" && self.failure.expects(Rule::k_of);
        (is_item && self.tokens[of + 1].kind == Kind::Word).then_some(of + 1)
    }

    pub(super) fn wants_value(&self) -> bool {
        [Rule::expr, Rule::operation, Rule::k_true].iter().any(|&rule| self.failure.expects(rule))
    }

    /// Whether a declaration has lost its name.
    pub(super) fn wants_name(&self) -> bool {
        let at_statement = self.failure.expects(Rule::k_require);
        !self.wants_value()
            && !at_statement
            && (self.failure.expects(Rule::name) || self.failure.expects(Rule::read_item))
    }

    pub(super) fn braces_balance(&self, span: Span) -> bool {
        let index = |at: usize| self.tokens.partition_point(|token| token.span.end <= at);
        pairing::surplus(&self.tokens[index(span.start)..index(span.end)]) == 0
    }

    /// Whether the statement parses after an edit.
    pub(super) fn accepts(&self, span: Span, text: &str) -> bool {
        self.accepts_up_to(self.statement.end, span, text)
    }

    /// Whether the tokens before `end` are whole statements, or end in a header, after an edit.
    pub(super) fn accepts_up_to(&self, end: usize, span: Span, text: &str) -> bool {
        self.reach(end, span, text) == Some(usize::MAX)
    }

    /// Whether the parse gets well past an edit, even if it then meets another mistake.
    pub(super) fn advances(&self, span: Span, text: &str) -> bool {
        let next = self.tokens.partition_point(|token| token.span.start < span.end).max(self.at + 1);
        let past = |token: &Token| if token.is_foreign() { token.span.start } else { token.span.end };
        let needed = self.tokens.get(next).map_or(usize::MAX, past);
        self.reach(self.statement.end, span, text).is_some_and(|reach| reach >= needed)
    }

    /// How far a parse of the edited tokens before `end` gets: `usize::MAX` if all the way.
    fn reach(&self, end: usize, span: Span, text: &str) -> Option<usize> {
        let rest = self.text.get(span.end..self.tokens[end - 1].span.end.max(span.end))?;
        let mut edited = [self.text.get(self.anchor..span.start)?, text, rest].concat();
        if !edited.ends_with('{') {
            edited.push(';');
        }
        self.work.set(self.work.get() + edited.len());
        if self.work.get() > MAX_WORK {
            return None;
        }
        match self.parse(&edited) {
            Some(failure) if failure.at < edited.len() => (span.end + self.anchor + failure.at)
                .checked_sub(span.start + text.len())
                .filter(|&reach| reach >= span.end),
            _ => Some(usize::MAX),
        }
    }

    fn parse(&self, text: &str) -> Option<Failure> {
        grammar::parse(Rule::spec, &self.trail.mask(text)).err()
    }

    /// The edit that gives up on the statement. A block of statements stays, to be searched for further mistakes.
    pub(super) fn hole(&self) -> (Span, String) {
        let (start, last) = (self.statement.start, self.statement.end - 1);
        let first = self.first();
        let holds_statements = self.context == Context::Block
            || first.is(&["move", "input", "after", "answer", "judge"])
            || first.text == "fn" && self.tokens[last - usize::from(last > 0)].text != "=";
        match self.pairs[last] {
            Pairing::Paired(close) if close > last && last > start && holds_statements => {
                let keyword = match first.text {
                    "if" if self.context == Context::Block => "if ",
                    "while" if self.context == Context::Block => "while ",
                    "else" if self.follows_block() => "else if ",
                    _ => "",
                };
                (self.span_of(start..last), format!("{keyword}{HOLE}"))
            }
            Pairing::Paired(close) if close > last => (self.span_of(start..close + 1), HOLE.to_owned()),
            _ if first.text == "example" => (self.item(), HOLE.to_owned()),
            _ => (self.span(), HOLE.to_owned()),
        }
    }

    fn follows_block(&self) -> bool {
        self.statement.start > 0 && self.tokens[self.statement.start - 1].text == "}"
    }

    /// Where the statement ends, as its writer sees it.
    fn statement_end(&self) -> usize {
        let start = self.statement.start;
        let mut index = start;
        while let Some(token) = self.tokens.get(index) {
            // The header of a `for` in C has semicolons.
            let is_separator = token.text == ";" && self.first().text != "for";
            if index > start && (is_separator || token.starts_line && !self.goes_on_at(index)) {
                break;
            }
            index = match self.pairs[index] {
                Pairing::Paired(open) if open < start => return index.max(start + 1),
                Pairing::Paired(_) if self.is_header_end(index) => return index + 1,
                Pairing::Paired(close) => close.max(index) + 1,
                _ => index + 1,
            };
        }
        index
    }

    fn is_header_end(&self, index: usize) -> bool {
        let is_value = self.tokens[self.statement.start..index].iter().any(|token| token.text == "=");
        let is_simple = self.first().is(&["let", "enum", "require", "go", "cost", "print", "expect", "stop", "return"])
            || self.first().text == "fn" && is_value;
        let is_set = || self.tokens[self.statement.start..index].last().is_some_and(|last| last.is(&ASSIGNMENTS));
        self.tokens[index].text == "{"
            && self.tokens[index + 1].starts_line
            && index >= self.at
            && !is_simple
            && !is_set()
    }

    /// Whether the line that starts at this token belongs to the statement.
    fn goes_on_at(&self, index: usize) -> bool {
        let (token, first) = (self.tokens[index], self.first());
        let margin = if self.context == Context::Top { first.indent.min(self.tokens[0].indent) } else { first.indent };
        let is_indented = token.indent > margin && first.starts_line && !pairing::starts_item(&self.tokens[index..]);
        let is_new = self.context == Context::Symbols && token.kind == Kind::Word
            || pairing::starts_statement(&self.tokens[index..]);
        let is_awaited = index <= self.at && !self.tokens[index - 1].ends_value() && !is_new;
        is_indented
            || is_awaited
            || continues(&self.tokens[index..])
            || token.text == "{"
            || self.pairs[index] == Pairing::Stray
    }
}
