//! `validate --exact`: the one way of writing numbers and white space that a judge's validator accepts.

use super::cursor::Cursor;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::Notation;
use crate::value::{Shape, Tile};

/// What the reader has met that makes some white space legal.
#[derive(Default)]
pub(super) struct Exact {
    /// The rows in which a space is a tile, ascending.
    spaced: Vec<Span>,
    /// A blank line may follow the visible text that ends in one of these. They ascend.
    gaps: Vec<Span>,
    /// Where the visible text before the last empty list ends. That list may have a line of its own, even at the end.
    empty_list: Option<usize>,
}

impl Exact {
    /// Lets one blank line stand next, as between two cases.
    pub(super) fn allow_gap(&mut self, cursor: Cursor) {
        let end = visible_end(cursor.text, cursor.at);
        self.gaps.push(Span::new(end, end));
    }

    pub(super) fn empty_list(&mut self, cursor: Cursor) {
        self.allow_gap(cursor);
        self.empty_list = Some(visible_end(cursor.text, cursor.at));
    }

    /// A grid of this shape has been read, from `start` up to the cursor. A blank line may follow each of its layers.
    /// `is_in_line` says that it is part of a `line of`, and so has no lines of its own.
    pub(super) fn grid(
        &mut self,
        cursor: Cursor,
        start: usize,
        (notation, shape): (Notation, Shape),
        is_in_line: bool,
    ) -> Result<()> {
        let is_space_a_tile = cursor.symbols.covered.as_ref().is_some_and(|own| own.contains(Tile::Char(' ')));
        let has_spaces = notation == Notation::Characters && is_space_a_tile;
        let mut lines = cursor.text[start..cursor.at].split('\n').peekable();
        // The rest of the line above is no row.
        lines.next_if(|line| !cursor.at_start_of(line).is_at_line_start() && line.trim().is_empty());
        let rows = lines.filter(|line| !line.is_empty() && !cursor.comments.iter().any(|own| line.starts_with(own)));
        for (row, place) in rows.zip(1usize..) {
            let span = cursor.span_of(row);
            self.spaced.extend(has_spaces.then_some(span));
            if place.is_multiple_of(shape.rows.max(1)) {
                self.allow_gap(cursor.at_start_of(&row[row.len()..]));
            }
            let words = row.split_ascii_whitespace().filter(|_| notation == Notation::Numbers);
            words.clone().try_for_each(|word| number(cursor, cursor.span_of(word)))?;
            if !is_in_line && ![0, shape.cols].contains(&words.count()) {
                return Err(inexact("a line is not one row of the grid", span, &format!("a row has {}", shape.cols)));
            }
        }
        Ok(())
    }

    /// Checks the white space of the whole input, once it has been read. Where prose is skipped, only its end has a form.
    pub(super) fn check(&self, cursor: Cursor, has_prose: bool) -> Result<()> {
        let (text, mut start, mut was_blank) = (cursor.text, 0, true);
        for line in text.split_terminator('\n') {
            let span = Span::new(start, start + line.len());
            start = span.end + 1;
            if line.is_empty() {
                let before = visible_end(text, span.start);
                let is_last = text[span.end..].trim_start_matches('\n').is_empty();
                let is_stray = !has_prose && (was_blank || !holds(&self.gaps, before));
                if is_stray || (is_last && (was_blank || self.empty_list != Some(before))) {
                    return Err(inexact(
                        "the input has a blank line too many",
                        Span::new(span.start, start),
                        "remove it",
                    ));
                }
            } else if !has_prose
                && !holds(&self.spaced, span.end)
                && !cursor.comments.iter().any(|own| line.starts_with(own))
            {
                check_spaces(line, span.start)?;
            }
            was_blank = line.is_empty();
        }
        match text.is_empty() || text.ends_with('\n') {
            true => Ok(()),
            false => Err(inexact("the last line has no line end", cursor.end(), "one should follow")),
        }
    }
}

/// Refuses an integer that is not written as it would be printed.
pub(super) fn number(cursor: Cursor, span: Span) -> Result<()> {
    let message = match cursor.slice(span).as_bytes() {
        [b'+', ..] => "a number has a plus sign",
        [b'0', _, ..] | [b'-', b'0', _, ..] => "a number has a leading zero",
        [b'-', b'0'] => "zero has a minus sign",
        _ => return Ok(()),
    };
    let plain = cursor.slice(span).parse::<i64>().map_or("write it plainly".to_owned(), |own| format!("write {own}"));
    Err(inexact(message, span, &plain))
}

fn check_spaces(line: &str, start: usize) -> Result<()> {
    let faults = [
        (line.starts_with(' ').then_some(0), 1, "a line starts with a space", "remove it"),
        (line.find('\t'), 1, "the input has a tab", "write one space"),
        (line.find("  "), 2, "the input has two spaces in a row", "write one"),
        (line.strip_suffix(' ').map(str::len), 1, "a line ends with a space", "remove it"),
    ];
    let first = faults.into_iter().find_map(|(at, length, message, label)| {
        at.map(|at| inexact(message, Span::new(start + at, start + at + length), label))
    });
    first.map_or(Ok(()), Err)
}

fn inexact(message: &str, span: Span, label: &str) -> Diagnostic {
    Diagnostic::input("inexact-input", message).at_input(span, label)
}

fn visible_end(text: &str, at: usize) -> usize {
    text[..at].trim_end_matches([' ', '\t', '\n']).len()
}

/// Whether one of some ascending spans holds this place, or ends there.
fn holds(spans: &[Span], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end < at)).is_some_and(|span| span.start <= at)
}
