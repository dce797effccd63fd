//! Where items and statements start, read off the tokens that come before a mistake.

use super::pairing;
use crate::diagnostic::Span;
use crate::syntax::grammar::HOLE;
use crate::syntax::token::{self, Token};

/// The words with which a line carries on the one before.
const CONTINUATIONS: [&str; 10] = ["and", "or", "else", "until", "where", "within", "from", "using", "mod", "ties"];

/// Whether a line that starts with these tokens carries on the one before.
pub(super) fn continues(tokens: &[Token]) -> bool {
    let is_clause = tokens[0].is(&["distinct", "estimate"]) && !pairing::starts_statement(tokens);
    is_clause || tokens[0].is(&CONTINUATIONS)
}

/// What holds a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Top,
    Symbols,
    Looks,
    State,
    Block,
}

/// The tokens from the anchor up to the first item that does not end before the failure.
pub(super) fn item_tokens(text: &str, anchor: usize, failure: usize) -> Vec<Token<'_>> {
    let mut tokens = token::tokens(text, Span::new(anchor, text.len()));
    let line = token::line_start(text, failure);
    let is_next_item = |&index: &usize| {
        let token = tokens[index];
        token.starts_line
            && token.span.start >= line
            && token.indent <= tokens[0].indent
            && pairing::starts_item(&tokens[index..])
    };
    if let Some(end) = (1..tokens.len()).find(is_next_item) {
        tokens.truncate(end);
    }
    tokens
}

/// Where the last statement starts, in tokens that are the start of a correct spec but for the last.
pub(super) fn last_statement(tokens: &[Token]) -> (usize, Context) {
    let mut blocks = Vec::new();
    let (mut start, mut brackets, mut choices, mut ended) = (0, 0_usize, 0_usize, false);
    let mut context = Context::Top;
    for (index, token) in tokens.iter().enumerate() {
        let previous = tokens[index.saturating_sub(1)];
        let may_end = previous.ends_value() || previous.is(&["play", "print"]);
        if brackets == 0 && (ended || token.starts_line && may_end && !continues(&tokens[index..])) {
            (start, choices, ended) = (index, 0, false);
            context = blocks.last().copied().unwrap_or(Context::Top);
        }
        match token.text {
            "{" if brackets == 0 && choices == 0 && is_header(&tokens[start..index]) => {
                blocks.push(match tokens[start].text {
                    "symbols" => Context::Symbols,
                    "looks" => Context::Looks,
                    "state" => Context::State,
                    _ => Context::Block,
                });
                ended = true;
            }
            "{" if brackets == 0 && previous.ends_value() => (brackets, choices) = (1, choices.saturating_sub(1)),
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" if brackets > 0 => brackets -= 1,
            "}" => ended = blocks.pop().is_some(),
            ";" => ended = brackets == 0,
            // After a value, an `if` is the filter of an `each`.
            "if" if tokens[start].text == "each" && previous.ends_value() => {}
            "if" if brackets == 0 && index > start && !(index == start + 1 && previous.text == "else") => choices += 1,
            _ => {}
        }
    }
    (start, context)
}

/// Whether a `{` after these tokens, the start of a statement, opens a block.
fn is_header(tokens: &[Token]) -> bool {
    match tokens {
        [only] => only.is(&[
            "input", "symbols", "looks", "state", "after", "answer", "judge", "cases", "else", "settle", "suppose",
            HOLE,
        ]),
        [first, .., last] if first.text == "fn" => last.text == ")" && tokens.iter().all(|token| token.text != "="),
        [first, .., last] => first.is(&["move", "cases", "if", "else", "while", "for", "each"]) && last.ends_value(),
        [] => false,
    }
}
