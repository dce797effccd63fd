//! The canonical layout.
//!
//! Only white space and `;` change. Blocks, items and blanks have one layout each; the author keeps the line breaks
//! inside a statement, and single blank lines between statements.

mod lines;
mod pieces;

use super::grammar::{self, Pair, Rule, Trail};
use crate::diagnostic::Diagnostic;

/// The spec in the canonical layout, or its syntax errors.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let built = super::parse_either_way(text);
    if !built.errors.is_empty() {
        return Err(built.errors);
    }
    let trail = if built.declares_trail { Trail::Name } else { Trail::Keyword };
    let masked = trail.mask(text);
    let formatted = grammar::parse(Rule::spec, &masked).ok().and_then(|tree| {
        let formatted = lines::write(&pieces::of(text, tree.clone()));
        // The result may replace the user's only copy, so it is checked first.
        let is_same = grammar::parse(Rule::spec, &trail.mask(&formatted)).is_ok_and(|new| shape(new).eq(shape(tree)));
        (is_same && formatted.len() <= super::MAX_SIZE).then_some(formatted)
    });
    formatted.ok_or_else(|| {
        let message = "this spec cannot be laid out without changing its meaning or passing the size limit";
        vec![Diagnostic::spec("cannot-format", message)]
    })
}

fn shape(tree: Pair) -> impl Iterator<Item = Rule> {
    tree.into_inner().flatten().map(|pair| pair.as_rule()).filter(|rule| !matches!(rule, Rule::gap | Rule::separator))
}
