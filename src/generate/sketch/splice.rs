//! The text of a changed level. The least edit is tried first, and the reader has the last word on each: a text counts
//! only if it reads back as the values wanted.

use super::{Edited, Sketch, read, refusal, written};
use crate::diagnostic::{Result, Span};
use crate::generate::draft::{Draft, Scope};
use crate::generate::workshop::Workshop;
use crate::generate::{Scale, write};
use crate::model::ReadForm;
use crate::syntax::token::{line_end, line_start};
use crate::value::{Board, Value};

type Edits = Vec<(Span, String)>;

pub(super) fn text(sketch: &Sketch<'_>, wanted: &Draft) -> Result<Edited> {
    let board = wanted.scope(sketch.board_scope()).board.as_deref();
    let in_place = |edits: Option<Edits>, is_rewritten: bool| {
        let text = applied(sketch.text, [edits?, integers(sketch, wanted)].concat())?;
        Some(Edited { text, is_rewritten })
    };
    let whole = |draft: &Draft| Workshop::new(&sketch.plan, 0, Scale::UpTo(1)).text(draft);
    let tries: [&dyn Fn() -> Option<Edited>; 3] = [
        &|| in_place(cells(sketch, board?), false),
        &|| {
            let (lines, form) = lines(sketch).zip(sketch.form())?;
            let is_plain = has_same_words(&sketch.text[lines.range()], &write::rows(form, sketch.board()?));
            in_place(Some(vec![(lines, write::rows(form, board?).trim_end_matches('\n').to_owned())]), !is_plain)
        },
        &|| Some(Edited { text: whole(wanted), is_rewritten: !has_same_words(sketch.text, &whole(&sketch.draft)) }),
    ];
    let is_same = |(a, b): (&Scope, &Scope)| a.values == b.values && a.board == b.board;
    let reads_back = |edited: &Edited| {
        read(&sketch.plan, &edited.text, 0).is_ok_and(|own| {
            own.draft.cases.len() == wanted.cases.len() && own.draft.scopes().zip(wanted.scopes()).all(is_same)
        })
    };
    tries.iter().filter_map(|edit| edit()).find(reads_back).ok_or_else(|| {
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
fn lines(sketch: &Sketch<'_>) -> Option<Span> {
    let (first, last) = sketch.places.cells.first().zip(sketch.places.cells.last())?;
    Some(Span::new(line_start(sketch.text, first.start), line_end(sketch.text, last.end)))
}

fn has_same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

/// The integers of the case that differ, such as its size and the coordinates of a cell.
fn integers(sketch: &Sketch<'_>, wanted: &Draft) -> Edits {
    let values = wanted.shared.values.iter().chain(&wanted.scope(sketch.case_scope()).values);
    let changed = values.filter(|(global, value)| sketch.globals[**global] != **value);
    let edit = |(global, value): (&usize, &Value)| match (value, sketch.plan.forms.get(global)?) {
        (Value::Int(number), _) => Some(vec![(sketch.places.integers[*global]?, number.to_string())]),
        (Value::Cell(cell), ReadForm::Cell(first)) => {
            let col = sketch.places.integers[*global]?;
            let before = sketch.text[..col.start].trim_end_matches(|char: char| !char.is_ascii_digit());
            let row = Span::new(before.trim_end_matches(|char: char| char.is_ascii_digit()).len(), before.len());
            Some(vec![
                (row, cell.row.checked_add(*first)?.to_string()),
                (col, cell.col.checked_add(*first)?.to_string()),
            ])
        }
        _ => None,
    };
    let mut edits: Edits = changed.filter_map(edit).flatten().collect();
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
