//! The text of a changed level. The least edit is tried first, and the reader has the last word on each: a text counts
//! only if it reads back as the values wanted.

use super::{Sketch, read, refusal, written};
use crate::diagnostic::{Result, Span};
use crate::generate::draft::{Draft, Scope};
use crate::generate::workshop::Workshop;
use crate::generate::{Scale, write};
use crate::syntax::token::{line_end, line_start};
use crate::value::{Board, Value};

type Edits = Vec<(Span, String)>;

pub(super) fn text(sketch: &Sketch<'_>, wanted: &Draft) -> Result<String> {
    let board = wanted.scope(sketch.board_scope()).board.as_deref();
    let in_place = [cells, rows].into_iter().filter_map(|edits| {
        let mut edits = edits(sketch, board?)?;
        edits.extend(integers(sketch, wanted));
        applied(sketch.text, edits)
    });
    let whole = std::iter::once_with(|| Workshop::new(&sketch.plan, 0, Scale::UpTo(1)).text(wanted));
    let is_same = |(a, b): (&Scope, &Scope)| a.values == b.values && a.board == b.board;
    let reads_back = |text: &String| {
        read(&sketch.plan, text, 0).is_ok_and(|own| {
            own.draft.cases.len() == wanted.cases.len() && own.draft.scopes().zip(wanted.scopes()).all(is_same)
        })
    };
    in_place.chain(whole).find(reads_back).ok_or_else(|| {
        refusal("the input's text cannot hold that board").with_help("a row of nothing but spaces would end the grid")
    })
}

/// Each cell that differs, if every such has a text of its own.
fn cells(sketch: &Sketch<'_>, new: &Board) -> Option<Edits> {
    let old = sketch.board().filter(|old| old.shape() == new.shape())?;
    let changed = new.shape().indices().zip(&sketch.places.cells).filter(|(index, _)| old.at(*index) != new.at(*index));
    changed.map(|(index, place)| (place.start < place.end).then_some((*place, written(new.at(index)?)))).collect()
}

/// The lines of the board.
fn rows(sketch: &Sketch<'_>, new: &Board) -> Option<Edits> {
    let (first, last) = sketch.places.cells.first().zip(sketch.places.cells.last())?;
    let lines = Span::new(line_start(sketch.text, first.start), line_end(sketch.text, last.end));
    Some(vec![(lines, write::rows(sketch.form()?, new).trim_end_matches('\n').to_owned())])
}

/// The integers of the case that differ, such as its size.
fn integers(sketch: &Sketch<'_>, wanted: &Draft) -> Edits {
    let values = wanted.shared.values.iter().chain(&wanted.scope(sketch.case_scope()).values);
    let changed = values.filter(|(global, value)| sketch.globals[**global] != **value);
    let edit = |(global, value): (&usize, &Value)| match value {
        Value::Int(number) => Some((sketch.places.integers[*global]?, number.to_string())),
        _ => None,
    };
    let mut edits: Edits = changed.filter_map(edit).collect();
    edits.sort();
    edits.dedup();
    edits
}

/// `None` if two edits overlap.
fn applied(text: &str, mut edits: Edits) -> Option<String> {
    edits.sort();
    let (mut result, mut end) = (String::with_capacity(text.len()), 0);
    for (span, new) in &edits {
        result.extend([text.get(end..span.start)?, new]);
        end = span.end;
    }
    Some(result + &text[end..])
}
