//! Faults that `run` only warns about, and that do not count in the pass which `stop if` ends.

use crate::diagnostic::{Diagnostic, Origin, Result, Span};

pub(super) struct Doubts {
    pub(super) warnings: Vec<Diagnostic>,
    is_strict: bool,
    /// Present while a `stop if` lies ahead in the pass.
    held: Option<Vec<Diagnostic>>,
}

impl Doubts {
    pub(super) fn new(is_strict: bool) -> Doubts {
        Doubts { warnings: Vec::new(), is_strict, held: None }
    }

    /// An error when strict, else a warning.
    pub(super) fn raise(&mut self, doubt: Diagnostic) -> Result<()> {
        self.record(if self.is_strict { doubt } else { doubt.warning() })
    }

    /// Fails with an error and keeps a warning, unless the pass may yet be stopped.
    pub(super) fn record(&mut self, fault: Diagnostic) -> Result<()> {
        if self.held.is_none() && fault.is_error() {
            return Err(fault);
        }
        // One warning for each place in the spec: a thousand cases must not bury the answer.
        if !self.has(fault.code(), place_in_spec(&fault)) {
            self.held.as_mut().unwrap_or(&mut self.warnings).push(fault);
        }
        Ok(())
    }

    /// Whether such a fault has been kept for this place in the spec, so that another need not be worded.
    pub(super) fn has(&self, code: &str, place: Span) -> bool {
        let kept = self.held.as_ref().unwrap_or(&self.warnings);
        kept.iter().any(|other| other.code() == code && place_in_spec(other) == place)
    }

    pub(super) fn hold(&mut self) {
        self.held.get_or_insert_default();
    }

    /// The pass goes on, so what was held counts.
    pub(super) fn release(&mut self) -> Result<()> {
        self.held.take().into_iter().flatten().try_for_each(|fault| self.record(fault))
    }

    /// The pass was stopped.
    pub(super) fn drop_held(&mut self) {
        self.held = None;
    }

    pub(super) fn forget(&mut self) {
        self.drop_held();
        self.warnings.clear();
    }

    /// A failed run reports one diagnostic, so the doubts that may explain it become its notes.
    pub(super) fn annotate(&mut self, error: Diagnostic) -> Diagnostic {
        match self.release() {
            Err(earlier) => earlier,
            Ok(()) => self.warnings.iter().fold(error, |error, doubt| error.with_note(format!("before this, {doubt}"))),
        }
    }
}

fn place_in_spec(diagnostic: &Diagnostic) -> Span {
    diagnostic.labels().iter().find(|label| label.origin == Origin::Spec).map(|label| label.span).unwrap_or_default()
}
