//! Which brackets belong together when they do not balance. Indentation tells.

use crate::diagnostic::Span;
use crate::syntax::token::{self, Kind, Token};

pub(super) const STATEMENTS: [&str; 24] = [
    "require", "go", "cost", "let", "if", "while", "for", "print", "stop", "seek", "play", "read", "grid", "expect",
    "ignore", "cases", "each", "settle", "suppose", "take", "wait", "break", "continue", "return",
];
pub(super) const ASSIGNMENTS: [&str; 6] = ["=", "+=", "-=", "*=", "/=", "%="];

/// What became of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pairing {
    NoBracket,
    /// The index of its partner.
    Paired(usize),
    /// An opening bracket that should have been closed before the token at this index.
    Unclosed(usize),
    /// A closing bracket that closes nothing.
    Stray,
}

pub(super) fn pair(tokens: &[Token]) -> Vec<Pairing> {
    let mut pairs = vec![Pairing::NoBracket; tokens.len()];
    let mut surplus = surplus(tokens);
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        while let Some(top) = open.pop_if(|top| is_overdue(tokens, *top, index, surplus)) {
            surplus -= isize::from(tokens[top].text == "{");
            pairs[top] = Pairing::Unclosed(index);
        }
        if token.opens() {
            open.push(index);
        } else if token.closes() {
            // Bounded, so that a run of stray brackets takes linear time.
            let mut nearest = open.iter().enumerate().rev().take(16);
            let found = nearest.find(|&(_, &other)| closer(tokens[other].text) == token.text);
            match found.filter(|&(_, &other)| !is_stray(tokens, other, index, surplus)) {
                Some((depth, &other)) => {
                    for inner in open.drain(depth..) {
                        pairs[inner] = Pairing::Unclosed(index);
                    }
                    (pairs[other], pairs[index]) = (Pairing::Paired(index), Pairing::Paired(other));
                }
                None => {
                    surplus += isize::from(token.text == "}");
                    pairs[index] = Pairing::Stray;
                }
            }
        }
    }
    for index in open {
        pairs[index] = Pairing::Unclosed(tokens.len());
    }
    pairs
}

/// How many more braces are opened than closed.
pub(super) fn surplus(tokens: &[Token]) -> isize {
    tokens.iter().map(|token| isize::from(token.text == "{") - isize::from(token.text == "}")).sum()
}

pub(super) fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

pub(super) fn opener(closer: &str) -> &'static str {
    match closer {
        ")" => "(",
        "]" => "[",
        _ => "{",
    }
}

/// Whether the layout shows that the bracket at `open` ended before the token at `index`.
fn is_overdue(tokens: &[Token], open: usize, index: usize, surplus: isize) -> bool {
    let (bracket, token, first) = (tokens[open], tokens[index], tokens[open + 1]);
    if !token.starts_line || token.indent > bracket.indent {
        return false;
    }
    if bracket.text != "{" {
        return starts_statement(&tokens[index..]) && !token.is(&["for", "if"]);
    }
    let is_flush = first.starts_line && first.indent == bracket.indent && !first.is(&["let"]);
    surplus > 0 && !is_flush && (token.indent < bracket.indent || token.text != "}")
}

/// Whether the layout shows that the bracket at `index` is not meant for the one at `open`.
fn is_stray(tokens: &[Token], open: usize, index: usize, surplus: isize) -> bool {
    let (bracket, token) = (tokens[open], tokens[index]);
    if token.text != "}" || surplus >= 0 {
        return false;
    }
    if token.starts_line {
        return token.indent > bracket.indent;
    }
    let body_follows = tokens.get(index + 1).is_some_and(|next| next.starts_line && next.indent > bracket.indent);
    tokens[open + 1].starts_line || body_follows
}

/// Whether these tokens start like an item, rather than like a use of its keyword as a name. `let` does not count.
pub(super) fn starts_item(tokens: &[Token]) -> bool {
    let [first, rest @ ..] = tokens else { return false };
    let Some(second) = rest.first().filter(|second| !second.starts_line) else { return false };
    match first.text {
        "puzzle" | "example" => second.kind == Kind::Text || second.text.starts_with('"'),
        "input" | "symbols" | "looks" | "state" | "after" | "judge" => second.text == "{",
        "move" | "fn" | "enum" => second.kind == Kind::Word,
        "answer" => !second.is(&ASSIGNMENTS) && second.text != "in" && second.kind != Kind::Tile,
        _ => false,
    }
}

pub(super) fn starts_with_item(text: &str, start: usize) -> bool {
    let end = text.floor_char_boundary(start + 40);
    starts_item(&token::tokens(&text[start..end], Span::new(0, end - start)))
}

/// Whether these tokens start like an item or a statement, rather than like the rest of an expression.
pub(super) fn starts_statement(tokens: &[Token]) -> bool {
    let assigns = tokens.get(1).is_some_and(|second| second.is(&ASSIGNMENTS));
    starts_item(tokens) || assigns || tokens.first().is_some_and(|first| first.is(&STATEMENTS))
}
