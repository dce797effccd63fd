//! Texts that must stand in the input, and choices among several.

use std::sync::Arc;

use super::Reader;
use super::cursor::{Cursor, is_no_break_space};
use super::items::Subject;
use super::wording::{listed, quoted};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::value::Value;

impl Reader<'_, '_> {
    /// Takes `text`, which the spec asks for at `span`.
    pub(super) fn text(&mut self, text: &str, span: Span) -> Result<()> {
        self.cursor.skip_space();
        let Some(length) = self.cursor.length_of(text) else {
            self.reach(quoted(text), span)?;
            return Err(self.cursor.unexpected(&quoted(text)).at(span, "this must stand in the input as written"));
        };
        self.cursor.at += length;
        Ok(())
    }

    pub(super) fn choice(&mut self, texts: &[Arc<str>], subject: Subject) -> Result<Value> {
        self.reach(subject, subject.span)?;
        let Some((length, text)) = self.cursor.longest_of(texts) else {
            let error = self.cursor.unexpected(&alternatives(texts));
            return Err(error.at(subject.span, "one of these must stand in the input as written"));
        };
        self.cursor.at += length;
        Ok(Value::Text(Arc::clone(text)))
    }

    /// The length of the separator that stands at `cursor`, if it is that of a list under way.
    pub(super) fn separator_at(&self, cursor: Cursor) -> Option<usize> {
        self.separators.iter().find_map(|separator| cursor.length_of(separator))
    }
}

impl Cursor<'_> {
    /// The bytes that `text` takes, if it stands here.
    pub(super) fn length_of(&self, text: &str) -> Option<usize> {
        let mut found = self.rest().chars();
        let alike = |wanted, found| wanted == found || !self.is_strict && wanted == ' ' && is_no_break_space(found);
        let stands = text.chars().all(|wanted| found.next().is_some_and(|found| alike(wanted, found)));
        stands.then(|| self.rest().len() - found.as_str().len())
    }

    /// The longest of `texts` that stands here, after the bytes that it takes.
    pub(super) fn longest_of<'c>(&self, texts: &'c [Arc<str>]) -> Option<(usize, &'c Arc<str>)> {
        let standing = texts.iter().rev().filter_map(|text| Some((self.length_of(text.trim())?, text)));
        standing.max_by_key(|(length, _)| *length)
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let word = self.word();
        Diagnostic::input("missing-text", format!("expected {wanted}, found {}", quoted(word)))
            .at_input(self.span_of(word), format!("expected {wanted}"))
    }
}

/// "`n`, `ne` or `nw`".
pub(super) fn alternatives(texts: &[Arc<str>]) -> String {
    listed(texts.iter().map(|text| quoted(text.trim())), "or")
}
