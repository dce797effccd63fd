//! The numbers that open an input: a title above them, or their absence.

use super::bracketed_grid::Written;
use super::brackets::{Prefix, opens_rows};
use super::cursor::Cursor;
use super::one_line::ROW_ENDS;
use super::pasted::{Alphabet, is_own_name};
use super::wording::{listed, quoted};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{
    Expr, ExprKind, GlobalId, GridForm, GridSize, InputKind, InputStep, ListCount, Model, Notation, ReadForm, ReadItem,
    all_steps,
};
use crate::value::Tile;

/// More lines than this without a number are no title.
const MAX_TITLE_LINES: usize = 8;

/// Skips the lines above the first number or bracket, if one must come first, and returns the doubt about them.
pub(super) fn skip_title(model: &Model, alphabet: &Alphabet, cursor: &mut Cursor) -> Option<Diagnostic> {
    let step = first_to_read(model)?;
    let wants_number = match &step.kind {
        InputKind::Read(items) => starts_with_number(items),
        kind => matches!(kind, InputKind::Grid(_, form) if is_of_numbers(form)),
    };
    let wants_list = match &step.kind {
        InputKind::Read(items) => matches!(items[0].value(), Some((_, ReadForm::List(list))) if is_numeric(&list.item)),
        _ => true,
    };
    if !wants_number && (!wants_list || alphabet.has('[')) {
        return None;
    }
    let is_start = |line: &str| {
        let Prefix { name, value, .. } = cursor.at_start_of(line).prefix();
        wants_number
            && value.starts_with_integer(if name.is_some() { value.rest() } else { line })
            && !is_named_title(model, step, cursor.at_start_of(line))
            || value.is_at_data()
    };
    let mut ahead = *cursor;
    ahead.skip_space();
    if ahead.starts_with_integer(ahead.rest()) {
        return None;
    }
    let count = cursor.filled_lines().take(MAX_TITLE_LINES + 1).position(is_start).filter(|&count| count > 0)?;
    let lines: Vec<&str> = cursor.filled_lines().take(count + 1).collect();
    // A line of numbers with a slip in front, or a row of tiles, is data: skipping it would hide the fault.
    let is_data = |line: &&str| {
        let has_letter = line.chars().any(char::is_alphabetic);
        let numbers = cursor.words(line).filter(|word| cursor.is_integer(word)).count();
        let is_numbers = 2 * numbers > cursor.words(line).count() || !has_letter && line.chars().any(char::is_numeric);
        let is_row = cursor.symbols.covered.is_some() && line.chars().all(|char| cursor.is_tile(char));
        let is_board = !wants_number && is_written_board(cursor.at_start_of(line));
        is_numbers || is_board || opens_rows(line) || is_row && !(wants_number && line.chars().all(char::is_alphabetic))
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
    let doubt = Diagnostic::input("title-in-input", message)
        .at_input(span, if wants_number { "not a number" } else { "above the brackets" });
    Some(doubt.at(step.span, "the input starts with this"))
}

/// Whether the line at `cursor` is a title such as `T = 1`, and not the value that `step` reads.
fn is_named_title(model: &Model, step: &InputStep, cursor: Cursor) -> bool {
    let Prefix { name, end, .. } = cursor.prefix();
    let (rest, below) = (end.rest_of_line(), cursor.filled_lines().nth(1));
    let (Some(name), Some(below)) = (name, below) else { return false };
    let are_numbers = cursor.words(rest).all(|word| cursor.is_integer(word));
    if is_own_name(model, name) || rest.contains('[') || are_numbers && cursor.words(rest).count() != 1 {
        return false;
    }
    let InputKind::Read(items) = &step.kind else { return true };
    // Only an int can be one number, and then the values after it are written as code too.
    let is_code = rest.contains('=') || below.contains('[') || cursor.at_start_of(below).prefix().name.is_some();
    let may_be_one = matches!(items[0].value(), Some((_, ReadForm::Int(_) | ReadForm::Record(..))));
    !(is_code && may_be_one) || has_header_below_names(model, items, cursor)
}

/// Whether the lines `name = number` at `cursor` stand above a plain line that has just the numbers of `items`. If the
/// last of them is that line's length, the line is likelier a row.
fn has_header_below_names(model: &Model, items: &[ReadItem], cursor: Cursor) -> bool {
    let mut last = None;
    for line in cursor.filled_lines().take(MAX_TITLE_LINES + 1) {
        let Prefix { name, end, .. } = cursor.at_start_of(line).prefix();
        let Some(name) = name else {
            let count = cursor.words(line).count();
            let is_header = count == items.len() && cursor.words(line).all(|word| cursor.is_integer(word));
            return is_header && last.is_some_and(|last| last != count);
        };
        last = end.rest_of_line().trim().parse::<usize>().ok().filter(|_| !is_own_name(model, name));
        if last.is_none() {
            break;
        }
    }
    false
}

/// Whether the line at `cursor` has only tiles, which may be set apart, quoted or named: `board = "S.G/..#"`.
fn is_written_board(cursor: Cursor) -> bool {
    let line = cursor.prefix().value.rest_of_line();
    let is_mark = |char| ROW_ENDS.contains(&char) || matches!(char, '"' | '\'') || cursor.is_space(char);
    cursor.symbols.covered.is_some()
        && line.contains(|char| cursor.is_tile(char))
        && line.chars().all(|char| cursor.is_tile(char) || is_mark(char))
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

/// The error for a list in brackets at the cursor, where the ints that open `items` should stand.
pub(super) fn missing_before_brackets(
    model: &Model,
    cursor: Cursor,
    items: &[ReadItem],
    budget: &Budget,
) -> Diagnostic {
    let ints = items.iter().take_while(|item| matches!(item.value(), Some((_, ReadForm::Int(_))))).count();
    let (sizes, measured) = bracketed_sizes(model, cursor, budget).unwrap_or_default();
    let size_of = |global: GlobalId| sizes.iter().find(|(side, _)| side.kind == ExprKind::Global(global));
    let globals = || items[..ints].iter().filter_map(ReadItem::global);
    let written = globals().map(|global| {
        let value = size_of(global).map_or("…".to_owned(), |(_, size)| size.to_string());
        format!("{} = {value}, ", model.globals[global].name)
    });
    let mut help = format!("write `{}[…]`", written.collect::<String>());
    let measurable: Vec<String> = globals()
        .filter(|&global| size_of(global).is_some())
        .map(|global| model.globals[global].name.clone())
        .collect();
    if let Some(form) = measured.filter(|_| !measurable.is_empty()) {
        let names = listed(measurable.into_iter(), "and");
        help += &format!("; or for the size to come from the brackets, drop {names} from the spec and read `{form}`");
    }
    let are_sizes = globals().all(|global| size_of(global).is_some());
    lacking(model, &items[..ints], are_sizes, (cursor.next_character(), "a list stands here instead")).with_help(help)
}

/// The sizes that the spec states, each with its value in some brackets, and the form that would measure them.
type Sizes<'m> = (Vec<(&'m Expr, usize)>, Option<&'static str>);

/// Takes the list at the cursor for the first grid or list of stated size that the spec reads.
fn bracketed_sizes<'m>(model: &'m Model, cursor: Cursor, budget: &Budget) -> Option<Sizes<'m>> {
    all_steps(&model.input).into_iter().find_map(|step| match &step.kind {
        InputKind::Grid(_, GridForm::Sized(size, notation)) => {
            let grid = Written::read(&mut cursor.clone(), *notation, size.layers.is_some(), budget).ok()?;
            let sides = [(&size.rows, grid.layers.first()?.1), (&size.cols, grid.rows.first()?.1)];
            let layers = size.layers.iter().map(|layers| (layers, grid.layers.len()));
            let form = match notation {
                Notation::Characters => "grid",
                Notation::Numbers => "grid of numbers",
                Notation::Digits => "grid of digits",
            };
            Some((layers.chain(sides).collect(), size.layers.is_none().then_some(form)))
        }
        InputKind::Read(items) => items.iter().find_map(|item| match item.value()? {
            (_, ReadForm::List(list)) => match &list.count {
                ListCount::Stated(count) => Some((vec![(count, cursor.data()?.items)], Some("many of …"))),
                ListCount::Many | ListCount::Line => None,
            },
            _ => None,
        }),
        _ => None,
    })
}

fn absent(model: &Model, cursor: Cursor, row: &str, items: &[ReadItem]) -> Diagnostic {
    let is_size = |global: GlobalId| {
        let mut sides = sized_grids(model).flat_map(|(size, _)| size.layers.iter().chain([&size.rows, &size.cols]));
        sides.any(|side| side.kind == ExprKind::Global(global))
    };
    let (span, are_sizes) = (cursor.span_of(row), items.iter().filter_map(ReadItem::global).all(is_size));
    let follows_text = !cursor.text[..span.start].trim().is_empty();
    let otherwise = if follows_text { ", or check the size of the grid before it" } else { "" };
    lacking(model, items, are_sizes, (span, "this looks like a row of the grid"))
        .with_help(format!("put {} on a line above this one{otherwise}", names(model, items)))
}

/// The error for `items`, in whose place something else was `found`.
fn lacking(model: &Model, items: &[ReadItem], are_sizes: bool, (found, label): (Span, &str)) -> Diagnostic {
    let names = names(model, items);
    let message = match (are_sizes, items.iter().filter_map(ReadItem::global).count()) {
        (true, 1) => format!("the size {names} is missing"),
        (true, _) => format!("the sizes {names} are missing"),
        (false, 1) => format!("the value of {names} is missing"),
        (false, _) => format!("the values of {names} are missing"),
    };
    Diagnostic::input("missing-header", message)
        .at_input(found, label)
        .at(items[0].span.to(items[items.len() - 1].span), "the spec reads this first")
}

fn names(model: &Model, items: &[ReadItem]) -> String {
    listed(items.iter().filter_map(ReadItem::global).map(|global| model.globals[global].name.clone()), "and")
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
    items.first().and_then(ReadItem::value).is_some_and(|(_, form)| is_numeric(form))
}

fn is_numeric(form: &ReadForm) -> bool {
    match form {
        ReadForm::Int(_) | ReadForm::Cell(_) => true,
        ReadForm::Tile(_) | ReadForm::Word(_) | ReadForm::Choice(_) => false,
        ReadForm::Grid(form, _) => is_of_numbers(form),
        ReadForm::Record(_, fields) => starts_with_number(fields),
        ReadForm::List(list) => !matches!(list.count, ListCount::Many) && is_numeric(&list.item),
    }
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
