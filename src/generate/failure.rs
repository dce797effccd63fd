//! Why no input could be made.

use super::numbers::Numbers;
use crate::diagnostic::{Diagnostic, Result, Span};

/// In all the cases together. The text of more would not fit in memory beside the boards.
const MOST_CELLS: usize = 1 << 27;

pub(super) fn check_cells(cells: usize) -> Result<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    let message =
        format!("an input this large would hold more than {} million cells or values", MOST_CELLS / 1_000_000);
    Err(Diagnostic::limit("too-large-to-generate", message).with_help("fix a smaller size with `--set NAME=VALUE`"))
}

pub(super) fn unmet(span: Span, why: Option<&str>) -> Diagnostic {
    let message = match why {
        Some(why) => format!("found no input that meets this `expect`: {why}"),
        None => "found no input that meets this condition".to_owned(),
    };
    Diagnostic::spec("expect-not-met", message)
        .at(span, "every attempt to repair this failed")
        .with_help("if some input does meet it, write a generator of your own and pass it to `gridspec stress --gen`")
}

pub(super) fn too_slow(span: Span) -> Diagnostic {
    Diagnostic::limit("work-limit", "found no input on which this `expect` can be checked in reasonable time")
        .at(span, "this takes too long")
        .with_help("fix a smaller size with `--set NAME=VALUE`")
}

pub(super) fn empty_range(name: &str, span: Span) -> Diagnostic {
    Diagnostic::spec("no-valid-input", format!("found no value for `{name}`")).at(span, "this range was always empty")
}

pub(super) fn bad_size(span: Span) -> Diagnostic {
    Diagnostic::spec("no-valid-input", "found no input that makes this a size").at(span, "negative or infinite")
}

pub(super) fn setting_refused(name: &str, span: Span, allowed: &Numbers) -> Diagnostic {
    let label = match allowed.ends() {
        Some((first, last)) if allowed == &Numbers::range(first, last) => format!("allows {first}..={last}"),
        _ => "does not allow it".to_owned(),
    };
    Diagnostic::input("setting-out-of-range", format!("the value set for `{name}` is outside its range"))
        .at(span, label)
}

/// The strict reader's complaint about a generated text, without the labels that point into that text.
pub(super) fn refused(mut error: Diagnostic) -> Diagnostic {
    error.0.labels.retain(|label| label.origin == crate::Origin::Spec);
    let mut refusal = Diagnostic::spec("no-valid-input", format!("found no valid input: {}", error.message()));
    refusal.0.labels = error.0.labels;
    refusal
}

/// Of the failures that point at one place, those of the later attempts say the most: the early ones may only have been
/// too small. `failures` is not empty.
pub(super) fn commonest(mut failures: Vec<Diagnostic>) -> Diagnostic {
    failures.drain(..failures.len() / 2);
    let place = |failure: &Diagnostic| (failure.0.code, failure.labels().first().map(|label| label.span));
    let count = |failure: &Diagnostic| failures.iter().filter(|other| place(other) == place(failure)).count();
    failures.iter().max_by_key(|failure| count(failure)).expect("an attempt was made").clone()
}
