//! What each part of a spec is, for an editor to colour.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::check::{Kind, Target};
use crate::diagnostic::Span;
use crate::syntax::KEYWORDS;
use crate::syntax::token::{self, Token};

/// The sorts of text that get a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// From `//` to the end of the line.
    Comment,
    /// A word of the grammar that is not used as a name.
    Keyword,
    /// A text or a tile.
    Text,
    /// An int.
    Number,
    /// A function or a move.
    Function,
    /// A symbol, a variant or a built-in value.
    Constant,
    /// A state variable.
    Variable,
}

impl Analysis {
    /// The parts that have a colour, in the order of the text.
    pub fn highlights(&self) -> Vec<(Range<usize>, Highlight)> {
        let declared = self.index.definitions.iter().enumerate().map(|(id, name)| (name.span, Target::Definition(id)));
        let names: FxHashMap<Span, Target> =
            declared.chain(self.index.uses.iter().map(|own| (own.span, own.target))).collect();
        let (mut found, mut end) = (Vec::new(), 0);
        for token in token::tokens(&self.text, Span::new(0, self.text.len())) {
            found.extend(comments(&self.text, end..token.span.start));
            found.extend(self.highlight(&token, names.get(&token.span)).map(|sort| (token.span.range(), sort)));
            end = token.span.end;
        }
        found.extend(comments(&self.text, end..self.text.len()));
        found
    }

    fn highlight(&self, token: &Token<'_>, name: Option<&Target>) -> Option<Highlight> {
        Some(match (token.kind, name) {
            (token::Kind::Text | token::Kind::Tile, _) => Highlight::Text,
            (token::Kind::Number, _) => Highlight::Number,
            (_, Some(Target::Builtin(builtin))) if builtin.is_function() => Highlight::Function,
            (_, Some(Target::Builtin(_))) => Highlight::Constant,
            (_, Some(Target::Definition(id))) => match self.index.definitions[*id].kind {
                Kind::Function | Kind::Move => Highlight::Function,
                Kind::Symbol | Kind::Variant => Highlight::Constant,
                Kind::Variable => Highlight::Variable,
                _ => return None,
            },
            _ => KEYWORDS.contains(&token.text).then_some(Highlight::Keyword)?,
        })
    }
}

/// Between two tokens there is only white space and comments.
fn comments(text: &str, mut gap: Range<usize>) -> impl Iterator<Item = (Range<usize>, Highlight)> {
    std::iter::from_fn(move || {
        let start = gap.start + text[gap.clone()].find("//")?;
        gap.start = token::line_end(text, start).min(gap.end);
        Some((start..gap.start, Highlight::Comment))
    })
}
