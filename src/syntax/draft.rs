//! A working copy of a spec's text, which recovery edits and which knows its way back to the original.

use std::borrow::Cow;

use super::grammar::{HOLE, Trail};
use super::token::{line_end, line_start};
use crate::diagnostic::{Diagnostic, Span};

pub(super) struct Draft<'t> {
    pub(super) original: &'t str,
    pub(super) trail: Trail,
    text: Cow<'t, str>,
    /// What each edit removed, in the text as it then was, and how many bytes it put there.
    edits: Vec<(Span, usize)>,
    /// Where, in the original, an edit lets the text parse but may not be what was meant.
    guesses: Vec<Span>,
    /// Where, in the original, a declaration lacks its name.
    nameless: Vec<Span>,
}

impl<'t> Draft<'t> {
    pub(super) fn new(original: &'t str, trail: Trail) -> Draft<'t> {
        // Only recovery may write a hole; the user's becomes another character that the grammar refuses.
        let text = if original.contains(HOLE) { original.replace(HOLE, "\0").into() } else { original.into() };
        Draft { original, trail, text, edits: Vec::new(), guesses: Vec::new(), nameless: Vec::new() }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn replace(&mut self, span: Span, text: &str) {
        self.text.to_mut().replace_range(span.range(), text);
        self.edits.push((span, text.len()));
    }

    /// Keeps the checker from judging the expression around a span of the copy.
    pub(super) fn mark_guess(&mut self, span: Span) {
        self.guesses.push(self.locate(span));
    }

    /// Whether a span of the original holds a guess.
    pub(super) fn holds_guess(&self, span: Span) -> bool {
        self.guesses.iter().any(|guess| span.start <= guess.end && guess.start <= span.end)
    }

    /// Whether a span of the original is on a line with a guess, which may have put a bracket in the wrong place.
    pub(super) fn has_guess_on_line(&self, span: Span) -> bool {
        !self.guesses.is_empty()
            && self.holds_guess(Span::new(line_start(self.original, span.start), line_end(self.original, span.end)))
    }

    pub(super) fn mark_nameless(&mut self, span: Span) {
        self.nameless.push(self.locate(span));
    }

    /// Whether a span of the original starts with a declaration that lacks its name.
    pub(super) fn is_nameless(&self, span: Span) -> bool {
        self.nameless.iter().any(|declaration| declaration.start == span.start)
    }

    /// The span of the original that a span of the copy stands for.
    pub(super) fn locate(&self, span: Span) -> Span {
        self.edits.iter().rev().fold(span, |span, &(removed, length)| {
            let added = Span::new(removed.start, removed.start + length);
            let after = |at: usize| at - added.end + removed.end;
            let start = if span.start >= added.end { after(span.start) } else { span.start.min(removed.start) };
            let end = if span.end <= added.start { span.end } else { after(span.end.max(added.end)) };
            Span::new(start, end.max(start))
        })
    }

    /// Moves a diagnostic about the copy to the original.
    pub(super) fn relocate(&self, mut error: Diagnostic) -> Diagnostic {
        for label in &mut error.0.labels {
            label.span = self.locate(label.span);
        }
        if let Some(fix) = &mut error.0.fix {
            fix.span = self.locate(fix.span);
        }
        error
    }
}
