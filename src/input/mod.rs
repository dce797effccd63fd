//! Reads a judge-format input as the spec's `input` item describes it.

use crate::diagnostic::{Diagnostic, Result};
use crate::eval::Evaluator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// For `run`: forgives how a file was saved or pasted, and only warns about ranges and leftovers.
    Tolerant,
    /// For `validate`: exactly a legal input, with every `expect` checked.
    Strict,
}

/// Reads `text`. For each case it leaves the read values and the board in `evaluator`, then calls `on_case`.
pub(crate) fn read<'a>(
    text: &str,
    strictness: Strictness,
    evaluator: &mut Evaluator<'a>,
    warnings: &mut Vec<Diagnostic>,
    on_case: &mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>,
) -> Result<()> {
    todo!()
}
