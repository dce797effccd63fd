//! The words that may be typed at a place.

use super::{Analysis, builtin_signature};
use crate::check::{BUILTINS, Builtin, Definition, Kind, PROPERTIES};
use crate::diagnostic::Span;
use crate::syntax::KEYWORDS;
use crate::syntax::token::{self, Token};

/// Keywords that come in groups.
const PHRASES: [&str; 17] = [
    "any path",
    "min cost",
    "max cost",
    "count paths",
    "count best paths",
    "min cost per cell",
    "min peak",
    "min peak per cell",
    "on best paths",
    "of numbers",
    "of digits",
    "many of",
    "line of",
    "ignore prose",
    "wait until",
    "stop if",
    "ties by",
];

/// A word to offer. The editor filters them by what has been typed.
pub struct Completion {
    /// What to insert.
    pub label: String,
    /// Chooses its icon.
    pub kind: CompletionKind,
    /// Its signature; empty for a keyword.
    pub detail: String,
}

/// The sorts of word that editors draw differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// A word of the grammar.
    Keyword,
    /// A function or a move.
    Function,
    /// What follows a dot.
    Property,
    /// A value that never changes.
    Constant,
    /// Any other name.
    Variable,
}

impl Analysis {
    /// What may stand at an offset, the nearest names first.
    pub fn completions(&self, at: usize) -> Vec<Completion> {
        let Some(before) = self.tokens_before(at) else { return Vec::new() };
        let own = |suits: &dyn Fn(Kind) -> bool| -> Vec<Completion> {
            let in_scope = |name: &&Definition| {
                name.kind == Kind::Field || name.scope.is_none_or(|scope| (scope.start..=scope.end).contains(&at))
            };
            let mut names: Vec<_> =
                self.index.definitions.iter().filter(|name| suits(name.kind)).filter(in_scope).collect();
            names.sort_by_key(|name| std::cmp::Reverse(name.scope.map(|scope| scope.start)));
            names.into_iter().map(|name| self.offer(name)).collect()
        };
        let listed = before.iter().rev().find(|token| token.kind != token::Kind::Word && token.text != ",");
        let mut completions = match before.last().map(|token| token.text) {
            Some(".") => {
                let properties = PROPERTIES.iter().map(|property| offer_builtin(property, CompletionKind::Property));
                own(&|kind| kind == Kind::Field).into_iter().chain(properties).collect()
            }
            Some("using" | ",") if listed.is_some_and(|token| token.text == "using") => own(&|kind| kind == Kind::Move),
            Some("take") if own(&|kind| kind != Kind::Move).iter().all(|name| name.label != "take") => {
                own(&|kind| kind == Kind::Move)
            }
            Some("from") => {
                let board = BUILTINS.iter().filter(|builtin| builtin.name == "grid");
                let board = board.map(|builtin| offer_builtin(builtin, CompletionKind::Variable));
                own(&|kind| kind == Kind::Variable).into_iter().chain(board).collect()
            }
            _ => {
                let builtins = BUILTINS.iter().map(|builtin| offer_builtin(builtin, CompletionKind::Constant));
                let keyword = |word: &&str| Completion {
                    label: (*word).to_owned(),
                    kind: CompletionKind::Keyword,
                    detail: String::new(),
                };
                let names = own(&|kind| !matches!(kind, Kind::Move | Kind::Field | Kind::Enum));
                names.into_iter().chain(builtins).chain(KEYWORDS.iter().chain(&PHRASES).map(keyword)).collect()
            }
        };
        // A name hides the outer and built-in ones that are spelt the same.
        let mut seen = std::collections::HashSet::new();
        completions.retain(|completion| seen.insert(completion.label.clone()));
        completions
    }

    /// The tokens on the line before the word that is being typed; `None` in a comment, a tile or a text.
    fn tokens_before(&self, at: usize) -> Option<Vec<Token<'_>>> {
        let line = token::line_start(&self.text, at);
        let mut tokens = token::tokens(&self.text, Span::new(0, self.text.len()));
        tokens.retain(|token| token.span.end > line && token.span.start < at);
        let end = tokens.last().map_or(line, |last| last.span.end);
        let in_literal =
            end > at && tokens.last().is_some_and(|last| matches!(last.kind, token::Kind::Text | token::Kind::Tile));
        if in_literal || end < at && self.text[end..at].contains("//") {
            return None;
        }
        tokens.pop_if(|last| end >= at && matches!(last.kind, token::Kind::Word | token::Kind::Reserved));
        Some(tokens)
    }

    fn offer(&self, definition: &Definition) -> Completion {
        let kind = match definition.kind {
            Kind::Function | Kind::Move => CompletionKind::Function,
            Kind::Field => CompletionKind::Property,
            Kind::Symbol | Kind::Variant | Kind::Read | Kind::Let => CompletionKind::Constant,
            _ => CompletionKind::Variable,
        };
        Completion { label: definition.name.clone(), kind, detail: self.signature(definition) }
    }
}

fn offer_builtin(builtin: &Builtin, kind_of_value: CompletionKind) -> Completion {
    let kind = if builtin.is_function() { CompletionKind::Function } else { kind_of_value };
    Completion { label: builtin.name.to_owned(), kind, detail: builtin_signature(builtin) }
}
