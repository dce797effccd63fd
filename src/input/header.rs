//! The numbers that open an input: a title above them, or their absence.

use super::all_steps;
use super::cursor::Cursor;
use super::wording::{listed, quoted};
use crate::diagnostic::Diagnostic;
use crate::model::{
    ExprKind, GlobalId, GridForm, GridSize, InputKind, InputStep, ListCount, Model, Notation, ReadForm, ReadItem,
};
use crate::value::Tile;

/// More lines than this without a number are no title.
const MAX_TITLE_LINES: usize = 8;

/// Skips the lines above the first number, if the spec reads a number first, and returns the doubt about them.
pub(super) fn skip_title(model: &Model, cursor: &mut Cursor) -> Option<Diagnostic> {
    let step = first_to_read(model)?;
    let wants_number = match &step.kind {
        InputKind::Read(items) => starts_with_number(items),
        kind => matches!(kind, InputKind::Grid(_, form) if is_of_numbers(form)),
    };
    let mut ahead = *cursor;
    ahead.skip_space();
    if !wants_number || ahead.starts_with_integer(ahead.rest()) {
        return None;
    }
    let lines: Vec<&str> = cursor.filled_lines().take(MAX_TITLE_LINES + 1).collect();
    let count = lines.iter().position(|line| cursor.starts_with_integer(line)).filter(|&count| count > 0)?;
    // A line of numbers with a slip in front, or a row of tiles, is data: skipping it would hide the fault.
    let is_data = |line: &&str| {
        let has_letter = line.chars().any(char::is_alphabetic);
        let numbers = cursor.words(line).filter(|word| cursor.is_integer(word)).count();
        let is_numbers = 2 * numbers > cursor.words(line).count() || !has_letter && line.chars().any(char::is_numeric);
        let is_row = cursor.symbols.covered.is_some() && line.chars().all(|char| cursor.is_tile(char));
        is_numbers || is_row && !line.chars().all(char::is_alphabetic)
    };
    if lines[..count].iter().any(is_data) {
        return None;
    }
    cursor.at = cursor.span_of(lines[count]).start;
    let title = quoted(lines[0]);
    let message = match cursor.is_strict {
        true => format!("the title {title} is no part of the input"),
        false => format!("the title {title} was skipped"),
    };
    let span = cursor.span_of(lines[0]).to(cursor.span_of(lines[count - 1]));
    let doubt = Diagnostic::input("title-in-input", message).at_input(span, "not a number");
    Some(doubt.at(step.span, "the input starts with this"))
}

/// The error for a row of tiles at the cursor, where `items` should stand.
pub(super) fn missing_at(model: &Model, cursor: Cursor, items: &[ReadItem]) -> Option<Diagnostic> {
    let line = cursor.rest_of_line().trim_end();
    let has_grid = all_steps(&model.input).iter().any(|step| matches!(step.kind, InputKind::Grid(..)));
    let is_row = match cursor.symbols.covered {
        Some(_) => line.chars().all(|char| cursor.is_tile(char) || char == ' '),
        None => has_grid && !line.contains(|char: char| char.is_numeric() || char == ' '),
    };
    (is_row && !items.is_empty() && cursor.is_blank(cursor.line_so_far())).then(|| absent(model, cursor, line, items))
}

/// The error for an input that was misread because it is a bare grid, whose first digits passed for the header.
pub(super) fn missing(model: &Model, cursor: Cursor) -> Option<Diagnostic> {
    let InputKind::Read(items) = &first_to_read(model)?.kind else { return None };
    let (_, notation) = sized_grids(model).next().filter(|_| starts_with_number(items))?;
    let width = |line: &str| match notation {
        Notation::Digits => line.bytes().all(|byte| byte.is_ascii_digit()).then_some(line.len()),
        Notation::Characters => line
            .chars()
            .try_fold(0, |width, char| (cursor.is_tile(char) && !cursor.is_space(char)).then_some(width + 1)),
        Notation::Numbers => cursor
            .words(line)
            .try_fold(0, |width, word| cursor.symbols.covers(Tile::Number(word.parse().ok()?)).then_some(width + 1)),
    };
    let mut lines = cursor.filled_lines();
    let (first, second) = (lines.next()?, lines.next()?);
    let cols = width(first).filter(|&cols| cols > 1)?;
    let could_be_header =
        notation == Notation::Numbers && header_lengths(model).any(|length| length.is_none_or(|length| length == cols));
    let is_grid = std::iter::once(second).chain(lines).all(|line| width(line) == Some(cols));
    (is_grid && !could_be_header).then(|| absent(model, cursor, first, items))
}

fn absent(model: &Model, cursor: Cursor, row: &str, items: &[ReadItem]) -> Diagnostic {
    let globals: Vec<GlobalId> = items.iter().filter_map(ReadItem::global).collect();
    let is_size = |global: &GlobalId| {
        let mut sides = sized_grids(model).flat_map(|(size, _)| size.layers.iter().chain([&size.rows, &size.cols]));
        sides.any(|side| side.kind == ExprKind::Global(*global))
    };
    let names = listed(globals.iter().map(|&global| model.globals[global].name.clone()), "and");
    let message = match (globals.iter().all(is_size), globals.len()) {
        (true, 1) => format!("the size {names} is missing"),
        (true, _) => format!("the sizes {names} are missing"),
        (false, 1) => format!("the value of {names} is missing"),
        (false, _) => format!("the values of {names} are missing"),
    };
    let span = cursor.span_of(row);
    let follows_text = !cursor.text[..span.start].trim().is_empty();
    let otherwise = if follows_text { ", or check the size of the grid before it" } else { "" };
    Diagnostic::input("missing-header", message)
        .at_input(span, "this looks like a row of the grid")
        .at(items[0].span.to(items[items.len() - 1].span), "the spec reads this first")
        .with_help(format!("put {names} on a line above this one{otherwise}"))
}

/// How many numbers have been read after each `read` before the first grid. `None` from a plain list on.
fn header_lengths(model: &Model) -> impl Iterator<Item = Option<usize>> {
    let length = |item: &ReadItem| match item.value() {
        Some((_, ReadForm::Cell(_))) => Some(2),
        Some((_, ReadForm::List(list))) if !matches!(list.item, ReadForm::Record(..)) => None,
        _ => Some(1),
    };
    let steps = all_steps(&model.input).into_iter().take_while(|step| !matches!(step.kind, InputKind::Grid(..)));
    steps.scan(Some(0), move |numbers, step| {
        if let InputKind::Read(items) = &step.kind {
            *numbers = items.iter().map(length).chain([*numbers]).sum();
        }
        Some(*numbers)
    })
}

fn first_to_read(model: &Model) -> Option<&InputStep> {
    all_steps(&model.input).into_iter().find(|step| match &step.kind {
        InputKind::Read(_) => true,
        InputKind::Grid(_, form) => !matches!(form, GridForm::Filled(..)),
        _ => false,
    })
}

/// Whether a number must come first. A `many` may have no items.
fn starts_with_number(items: &[ReadItem]) -> bool {
    fn opens(form: &ReadForm) -> bool {
        match form {
            ReadForm::Int(_) | ReadForm::Cell(_) => true,
            ReadForm::Tile(_) | ReadForm::Word(_) | ReadForm::Choice(_) => false,
            ReadForm::Grid(form, _) => is_of_numbers(form),
            ReadForm::Record(_, fields) => starts_with_number(fields),
            ReadForm::List(list) => !matches!(list.count, ListCount::Many) && opens(&list.item),
        }
    }
    items.first().and_then(ReadItem::value).is_some_and(|(_, form)| opens(form))
}

fn is_of_numbers(form: &GridForm) -> bool {
    matches!(form.notation(), Some(Notation::Numbers | Notation::Digits))
}

fn sized_grids(model: &Model) -> impl Iterator<Item = (&GridSize, Notation)> {
    all_steps(&model.input).into_iter().filter_map(|step| match &step.kind {
        InputKind::Grid(_, GridForm::Sized(size, notation)) => Some((size, *notation)),
        _ => None,
    })
}
