//! What the engine proved, or could not, in words that `explain` can show.

use crate::diagnostic::Span;

/// The source that rules out a faster route, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Obstacle {
    pub(crate) span: Span,
    pub(crate) reason: String,
}

impl Obstacle {
    pub(super) fn at(span: Span, reason: impl Into<String>) -> Obstacle {
        Obstacle { span, reason: reason.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Technique {
    Unread,
    Dominance,
    Hubs,
    Runs,
    Consumables,
    Landmarks,
    /// The search between landmarks filled a table.
    Tour,
    CollectAll,
    DeadPieces,
    Clock,
    Sweep,
    Acyclic,
    /// A script's loop of `seek`s was compiled whole.
    Turns,
    /// The moves could not be compiled, so the evaluator makes them.
    Evaluated,
}

impl Technique {
    /// As it stands in the engine's name.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Technique::Unread => "unread",
            Technique::Dominance => "dominance",
            Technique::Hubs => "hubs",
            Technique::Runs => "runs",
            Technique::Consumables => "consumables",
            Technique::Landmarks => "landmarks",
            Technique::Tour => "tour",
            Technique::CollectAll => "collect-all",
            Technique::DeadPieces => "dead-pieces",
            Technique::Clock => "clock",
            Technique::Turns => "turns",
            Technique::Acyclic => "acyclic",
            Technique::Sweep => "sweep",
            Technique::Evaluated => "evaluated",
        }
    }
}

/// A reduction that a search invites: what was proved, or what stood in the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    pub(crate) technique: Technique,
    pub(crate) verdict: Result<String, Obstacle>,
}

/// How one search went on one input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Account {
    pub(crate) span: Span,
    /// Sentences on the representation and the algorithm, as last chosen.
    pub(crate) choices: Vec<String>,
    /// What was decided by looking at the input.
    pub(crate) notes: Vec<Note>,
    /// Expressions left to the evaluator.
    pub(crate) evaluated: Vec<Obstacle>,
    pub(crate) runs: u64,
    pub(crate) states: u64,
}
