//! Reports the mistakes in a spec that the grammar refuses, one error for each.
//!
//! Pest stops at the first mistake and says only how far it got. So each round finds the statement there (`site`),
//! asks the diagnoses in turn, and mends the draft: with the fix if there is one, else by putting a hole in the
//! statement's place. A diagnosis tests its idea by giving the edited statement back to the grammar.

mod brackets;
mod expected;
mod functions;
mod habits;
mod headers;
mod misplaced;
mod outline;
mod pairing;
mod quotes;
mod site;
mod tuples;
mod words;

use std::cell::Cell;

use super::draft::Draft;
use super::grammar::{self, Failure, HOLE, Rule};
use super::token;
use crate::diagnostic::{Diagnostic, Span};
use site::Site;

/// When recovery has parsed this many bytes, the rest of the spec is left unread.
const MAX_WORK: usize = 4 << 20;

/// The most particular comes first. What none of them explains is left to `expected`.
const DIAGNOSES: [fn(&Site) -> Option<Repair>; 15] = [
    habits::comment,
    quotes::diagnose,
    brackets::braces,
    functions::equals_before_block,
    headers::diagnose,
    tuples::diagnose,
    habits::spelling,
    words::reserved,
    habits::shape,
    words::misspelt,
    brackets::in_statement,
    misplaced::line_break,
    misplaced::query,
    functions::bare_value,
    misplaced::statement,
];

/// A mistake, in the draft's offsets, and how to get past it.
struct Repair {
    error: Diagnostic,
    action: Action,
}

enum Action {
    /// Makes an edit that is surely what was meant.
    Edit(Span, String),
    /// Makes an edit that parses, but may not be what was meant.
    Guess(Span, String),
    /// Gives up on the statement.
    Skip,
    /// Gives up on everything up to the next item.
    SkipItem,
}

impl Repair {
    fn sure(error: Diagnostic, span: Span, text: &str) -> Repair {
        Repair { error: error.with_fix(span, text), action: Action::Edit(span, text.to_owned()) }
    }

    fn guess(error: Diagnostic, span: Span, text: &str) -> Repair {
        Repair { error: error.with_fix(span, text), action: Action::Guess(span, text.to_owned()) }
    }

    fn skip(error: Diagnostic) -> Repair {
        Repair { error, action: Action::Skip }
    }
}

/// Edits the draft until the grammar accepts it.
pub(super) fn mend(draft: &mut Draft) -> Vec<Diagnostic> {
    let mut recovery = Recovery::default();
    for _ in 0..super::MAX_ERRORS {
        let text = draft.text().to_owned();
        let Some(failure) = recovery.next_failure(&draft.trail.mask(&text)) else { return recovery.errors };
        if failure.too_deep {
            let at = text.floor_char_boundary(failure.at.min(text.len() - 1));
            let span = Span::new(at, text.ceil_char_boundary(at + 1));
            recovery.errors.push(grammar::too_deep(draft.locate(span)));
            break;
        }
        recovery.round(draft, &text, failure);
        if recovery.work.get() > MAX_WORK {
            break;
        }
    }
    if recovery.next_failure(&draft.trail.mask(draft.text())).is_some() {
        draft.replace(Span::new(recovery.anchor, draft.text().len()), HOLE);
    }
    recovery.errors
}

#[derive(Default)]
struct Recovery {
    errors: Vec<Diagnostic>,
    /// The start of an item, with nothing wrong before it.
    anchor: usize,
    work: Cell<usize>,
    /// The part of the original in which a further failure would only be an echo of the last mistake.
    shadow: Option<Span>,
    was_echo: bool,
    /// The reserved words that the spec uses as names.
    misused: Vec<String>,
}

impl Recovery {
    fn next_failure(&mut self, text: &str) -> Option<Failure> {
        let mut start = self.anchor;
        while start < text.len() {
            // What does not look like an item may belong to the one before, whose block was closed too early.
            if pairing::starts_with_item(text, start) {
                self.anchor = start;
            }
            match grammar::parse(Rule::next_item, &text[start..]) {
                Ok(item) => start += item.as_span().end(),
                Err(failure) => return Some(Failure { at: start + failure.at, ..failure }),
            }
        }
        None
    }

    fn round(&mut self, draft: &mut Draft, text: &str, failure: Failure) {
        self.work.set(self.work.get() + text.len() - self.anchor);
        let site = Site::new(text, self.anchor, failure, draft.trail, &self.work, &self.misused);
        let Repair { error, mut action } =
            DIAGNOSES.iter().find_map(|diagnose| diagnose(&site)).unwrap_or_else(|| expected::diagnose(&site));
        let error = draft.relocate(error);
        let place = error.labels()[0].span;
        let misused = (error.code() == "reserved-word").then(|| draft.original[place.range()].to_owned());
        // Habits come in numbers, and each is a mistake of its own.
        let is_habit = |error: &Diagnostic| error.code() == "foreign-syntax" && error.0.fix.is_some();
        let is_another_habit = is_habit(&error) && self.errors.last().is_some_and(is_habit);
        let is_echo =
            !is_another_habit && self.shadow.is_some_and(|shadow| (shadow.start..=shadow.end).contains(&place.start));
        let was_echo = std::mem::replace(&mut self.was_echo, is_echo);
        if is_echo {
            action = if was_echo || pairing::surplus(&site.tokens) != 0 { Action::SkipItem } else { Action::Skip };
        } else if !misused.as_ref().is_some_and(|word| self.misused.contains(word)) {
            self.errors.push(error);
        }
        self.shadow = act(draft, &site, action);
        self.misused.extend(misused);
    }
}

/// Mends the draft, and gives the part of the original that may still fail because of this mistake.
fn act(draft: &mut Draft, site: &Site, action: Action) -> Option<Span> {
    let lines = |span: Span| Span::new(token::line_start(site.text, span.start), token::line_end(site.text, span.end));
    let (span, text, shadow) = match action {
        Action::Edit(span, text) => (span, text, None),
        Action::Guess(span, text) => {
            draft.mark_guess(span);
            (span, text, Some(lines(span)))
        }
        Action::Skip => {
            let (span, text) = site.hole();
            let shadow = match site.tokens.get(site.statement.end) {
                _ if !site.braces_balance(span) => site.item(),
                Some(next) if next.text == ";" => site.span(),
                _ => lines(site.span()),
            };
            if site.wants_name() {
                draft.mark_nameless(span);
            }
            (span, text, Some(shadow))
        }
        Action::SkipItem => (site.item(), HOLE.to_owned(), None),
    };
    let shadow = shadow.map(|shadow| draft.locate(shadow));
    draft.replace(span, &text);
    shadow
}
