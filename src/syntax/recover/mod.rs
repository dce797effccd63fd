//! Reports the mistakes in a spec that the grammar refuses.

use super::draft::Draft;
use super::grammar::{self, HOLE, Rule};
use crate::diagnostic::{Diagnostic, Span};

/// Edits the draft until the grammar accepts it.
pub(super) fn mend(draft: &mut Draft) -> Vec<Diagnostic> {
    let Err(failure) = grammar::parse(Rule::spec, &draft.trail.mask(draft.text())).map(drop) else { return Vec::new() };
    let span = Span::new(failure.at, draft.text().ceil_char_boundary(failure.at + 1));
    draft.replace(Span::new(0, draft.text().len()), HOLE);
    if failure.too_deep {
        return vec![grammar::too_deep(span)];
    }
    vec![Diagnostic::spec("unexpected-token", "this cannot stand here").at(span, "")]
}
