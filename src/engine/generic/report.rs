//! What the engine proved, chose and could not do, in words that `explain` can show.

use std::collections::BTreeSet;

use crate::diagnostic::Span;

/// A missed optimisation: the source that rules out a faster way, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Missed {
    pub(crate) span: Span,
    pub(crate) reason: String,
}

impl Missed {
    pub(super) fn at(span: Span, reason: impl Into<String>) -> Missed {
        Missed { span, reason: reason.into() }
    }
}

/// The word for a reduction or an algorithm, as it stands after `generic+` in the engine's name.
pub(crate) type Technique = &'static str;

/// A reduction that a search invites: what was proved, or what stood in the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Remark {
    pub(crate) technique: Technique,
    pub(crate) verdict: Result<String, Missed>,
}

/// How one search, or one compiled part of the script, went on one input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub(crate) span: Span,
    pub(crate) is_script: bool,
    /// Sentences on the representation and the algorithm, as last chosen.
    pub(crate) choices: Vec<String>,
    /// What was decided by looking at the input.
    pub(crate) remarks: Vec<Remark>,
    /// What was left to the evaluator.
    pub(crate) evaluated: Vec<Missed>,
    /// The IR and the kernel, as last compiled.
    pub(crate) dump: Vec<String>,
    pub(crate) runs: u64,
    pub(crate) states: u64,
}

#[derive(Default)]
pub(crate) struct Report {
    pub(super) used: BTreeSet<Technique>,
    /// See `Engine::has_given_any_path`.
    pub(super) has_given_any_path: bool,
    /// Present when the run is to be explained.
    pub(crate) profiles: Option<Vec<Profile>>,
}

impl Report {
    pub(crate) fn explaining() -> Report {
        Report { profiles: Some(Vec::new()), ..Report::default() }
    }

    pub(super) fn profile(&mut self, span: Span, is_script: bool) -> Option<&mut Profile> {
        let profiles = self.profiles.as_mut()?;
        let index =
            profiles.iter().position(|own| (own.span, own.is_script) == (span, is_script)).unwrap_or_else(|| {
                profiles.push(Profile { span, is_script, ..Profile::default() });
                profiles.len() - 1
            });
        Some(&mut profiles[index])
    }
}
