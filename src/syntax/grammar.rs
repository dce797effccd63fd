//! The door to pest.

use std::borrow::Cow;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::{MAX_DEPTH, token};
use crate::diagnostic::{Diagnostic, Span};
pub(super) use generated::Rule;

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "grammar/spec.pest"]
    #[grammar = "grammar/tokens.pest"]
    pub(super) struct Grammar;
}

pub(super) type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// What the grammar's `hole` matches.
pub(super) const HOLE: &str = "\u{1A}";

/// The furthest that a parse got, and what would have let it go on.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) at: usize,
    pub(super) expected: Vec<Rule>,
    pub(super) too_deep: bool,
}

impl Failure {
    pub(super) fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }
}

pub(super) fn parse(rule: Rule, text: &str) -> Result<Pair<'_>, Failure> {
    match generated::Grammar::parse(rule, text) {
        Ok(mut pairs) => Ok(pairs.next().expect("an entry rule is not silent")),
        Err(error) => {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            Err(match error.variant {
                ErrorVariant::ParsingError { positives, negatives } => {
                    Failure { at, expected: positives, too_deep: negatives.contains(&Rule::too_deep) }
                }
                // Pest's own guard, on a thread with a very small stack.
                ErrorVariant::CustomError { .. } => Failure { at, expected: Vec::new(), too_deep: true },
            })
        }
    }
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::spec("too-deep", format!("this is nested more than {MAX_DEPTH} levels deep"))
        .at(span, "the limit is passed here")
        .with_help(
            "each bracket, block, `else if` and chained operator is a level; use a list, or name parts with `let`",
        )
}

/// What the word `trail` is in a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trail {
    Keyword,
    Name,
}

impl Trail {
    /// The text to give to the grammar. Offsets stay the same, and names are read from the text as it was.
    pub(super) fn mask(self, text: &str) -> Cow<'_, str> {
        let mut masked = match self {
            Trail::Keyword => Cow::Borrowed(text),
            Trail::Name => Cow::Owned(text.replace("trail", "traiL")),
        };
        // A line that starts with one of these words goes on with a query, unless the spec has such a function.
        for word in ["distinct", "estimate"].into_iter().filter(|word| text.contains(word)) {
            let tokens = token::tokens(text, Span::new(0, text.len()));
            if tokens.windows(2).any(|pair| pair[0].text == "fn" && pair[1].text == word) {
                for call in tokens.iter().filter(|token| token.starts_line && token.text == word) {
                    masked.to_mut().replace_range(call.span.range(), &word.to_uppercase());
                }
            }
        }
        masked
    }
}
