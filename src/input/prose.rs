//! `ignore prose`: takes the titles and notes out of an input, and refuses those that stand inside a grid.

use std::collections::HashSet;

use super::Reader;
use super::brackets::{BRACKETS_READ, opens_rows};
use super::cursor::Cursor;
use super::line_kinds::{ORNAMENTS, width};
use super::wording::quoted;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Origin, Result, Span};
use crate::model::{self, Expr, ExprKind, GridForm, InputKind, Model, Notation, Token};
use crate::value::Value;

/// A board with fewer cells is as short as the number of a level.
const SMALLEST_BOARD: usize = 4;

pub(super) struct Prose<'t> {
    pub(super) cursor: Cursor<'t>,
    pub(super) reads_characters: bool,
    pub(super) reads_digits: bool,
    pub(super) reads_numbers: bool,
    pub(super) reads_other: bool,
    pub(super) has_once: bool,
    /// The board is the only grid, and has a character that must be there once.
    pub(super) each_grid_has_once: bool,
    /// The number of cells in each grid whose size the spec fixes.
    pub(super) board_lengths: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// Of tiles or digits, perhaps with a slip.
    Row,
    Numbers,
    /// All of a value in brackets, on however many lines.
    Brackets,
    Comment,
    Prose,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub(super) text: &'t str,
    pub(super) kind: Kind,
}

impl Line<'_> {
    fn is_skipped(&self) -> bool {
        matches!(self.kind, Kind::Comment | Kind::Prose)
    }
}

impl<'t> Prose<'t> {
    pub(super) fn new(model: &Model, cursor: Cursor<'t>) -> Prose<'t> {
        let tokens = model::tokens(&model.input);
        let reads = |test: fn(&Token) -> bool| tokens.iter().any(|(token, _)| test(token));
        let reads_characters = reads(|token| matches!(token, Token::Row(Notation::Characters)));
        let grids = tokens.iter().filter(|(token, _)| matches!(token, Token::Row(_))).count();
        let has_once = model.symbols.all.iter().any(|symbol| symbol.once);
        Prose {
            cursor,
            has_once,
            each_grid_has_once: has_once && reads_characters && grids == 1,
            board_lengths: board_lengths(model),
            reads_characters,
            reads_digits: reads(|token| matches!(token, Token::Row(Notation::Digits))),
            reads_numbers: reads(|token| matches!(token, Token::Number | Token::Row(Notation::Numbers))),
            reads_other: reads(|token| matches!(token, Token::Text(_) | Token::Tile(_))),
        }
    }

    /// The input with a line end for each byte of prose, so that it reads as blank lines and every place stays true.
    /// `span` is that of the `ignore`. Also gives the warning, if what is skipped looks like a grid.
    pub(super) fn blanked(&self, span: Span, budget: &Budget) -> Result<(String, Option<Diagnostic>)> {
        let lines = self.lines(budget)?;
        let prose = lines.iter().find(|line| line.kind == Kind::Prose);
        if let Some(first) = prose.filter(|_| lines.iter().all(|line| line.is_skipped() || line.kind == Kind::Blank)) {
            let error = Diagnostic::input("only-prose", "no line of the input is a row");
            return Err(error
                .at_input(self.cursor.span_of(first.text), "taken for prose")
                .at(span, "so all is skipped"));
        }
        budget.reserve(self.cursor.text.len())?;
        let mut text = String::with_capacity(self.cursor.text.len());
        let runs: Vec<&[Line]> = lines.chunk_by(|a, b| a.kind == b.kind || a.is_skipped() && b.is_skipped()).collect();
        let mut headings = HashSet::new();
        for (place, run) in runs.iter().enumerate().filter(|(_, run)| run[0].is_skipped()) {
            let around = place.checked_sub(1).map(|above| runs[above]).zip(runs.get(place + 1).copied());
            // A `once` tile tells grids apart more surely than a heading, which may be a numbered remark.
            let goes_by_once = self.each_grid_has_once && around.is_some_and(|(above, _)| above[0].kind == Kind::Row);
            let is_inside = around.is_some_and(|(above, below)| self.are_one_grid(above, below))
                && (goes_by_once || !run.iter().filter_map(heading).any(|heading| headings.contains(&heading)));
            if is_inside {
                match run.iter().find(|line| line.kind == Kind::Prose) {
                    Some(line) => return Err(inside_grid(self.cursor, line.text, span)),
                    None => continue,
                }
            }
            headings.extend(run.iter().filter_map(heading));
            for line in *run {
                let line = self.cursor.span_of(line.text);
                text.push_str(&self.cursor.text[text.len()..line.start]);
                text.extend(std::iter::repeat_n('\n', line.end - line.start));
            }
        }
        text.push_str(&self.cursor.text[text.len()..]);
        Ok((text, self.skipped_grid(&lines, span)))
    }

    /// The warning for three lines of prose that are equally long and have no spaces, like a grid in other letters.
    fn skipped_grid(&self, lines: &[Line], span: Span) -> Option<Diagnostic> {
        let is_solid = |line: &Line| line.kind == Kind::Prose && !line.text.trim().contains(char::is_whitespace);
        let is_rule = |line: &Line| line.text.trim().chars().all(|char| ORNAMENTS.contains(&char));
        let [first, _, last] = lines.array_windows().find(|three: &&[Line; 3]| {
            three.iter().all(|line| is_solid(line) && width(line.text) == width(three[0].text))
                && !three.iter().any(is_rule)
        })?;
        let warning = Diagnostic::input("rows-as-prose", "these lines look like a grid, but were skipped as prose")
            .at_input(self.cursor.span_of(first.text).to(self.cursor.span_of(last.text)), "too few of these are tiles")
            .at(span, "this skips them");
        Some(warning.with_help("if they are a grid, write it with the spec's tiles").warning())
    }

    /// Whether the lines right above and below some prose may be parts of one grid. With a `once` tile in each, they
    /// cannot.
    fn are_one_grid(&self, above: &[Line], below: &[Line]) -> bool {
        let has_once = |rows: &[Line]| rows.iter().any(|row| self.has_once_tile(row.text));
        let kind = above[0].kind;
        matches!(kind, Kind::Row | Kind::Numbers) && below[0].kind == kind && !(has_once(above) && has_once(below))
    }
}

fn board_lengths(model: &Model) -> Vec<usize> {
    let fixed = |side: &Expr| match side.kind {
        ExprKind::Const(Value::Int(length)) => usize::try_from(length).ok(),
        _ => None,
    };
    let lengths = model::all_steps(&model.input).into_iter().filter_map(|step| {
        let InputKind::Grid(_, GridForm::Sized(size, _)) = &step.kind else { return None };
        let mut sides = size.layers.iter().chain([&size.rows, &size.cols]);
        sides.try_fold(1usize, |cells, side| cells.checked_mul(fixed(side)?))
    });
    lengths.filter(|&cells| cells >= SMALLEST_BOARD).collect()
}

/// What the headings of a file's levels have in common: the first word, or a numbered comment, without the digits.
pub(super) fn heading(line: &Line) -> Option<String> {
    let text = match line.kind {
        Kind::Prose => line.text.split_whitespace().next()?,
        _ => Some(line.text.trim()).filter(|text| text.contains(|char: char| char.is_ascii_digit()))?,
    };
    Some(text.replace(|char: char| char.is_ascii_digit(), ""))
}

fn inside_grid(cursor: Cursor, line: &str, span: Span) -> Diagnostic {
    Diagnostic::input("prose-in-grid", format!("{} is no row, but stands between two", quoted(line.trim())))
        .at_input(cursor.span_of(line), "inside a grid")
        .at(span, "this skips only what is outside the grids")
        .with_help("mend or remove the line; if a new grid starts here, put a blank line above it")
}

impl Reader<'_, '_> {
    /// Adds to the error for an unknown tile, in the grid read at `span`, what its line as a whole shows.
    pub(super) fn explain_line(&self, error: Diagnostic, span: Span) -> Diagnostic {
        let label =
            error.labels().first().filter(|label| label.origin == Origin::Input && error.code() == "unknown-tile");
        let Some(place) = label.map(|label| label.span).filter(|place| place.start < place.end) else { return error };
        let mut cursor = self.cursor;
        cursor.at = place.start;
        let line = cursor.at_start_of(cursor.line_so_far()).rest_of_line();
        let prose = Prose::new(self.evaluator.model, cursor);
        // One digit in a row that is as wide as the next is a slip.
        let width = |line: &str| line.trim().chars().count();
        let above = cursor.text[..cursor.span_of(line).start].lines().next_back();
        let mut beside = cursor.at_start_of(line).filled_lines().nth(1).into_iter().chain(above);
        if prose.is_run_length(line) && !beside.any(|row| prose.is_row(row) && width(row) == width(line)) {
            return Diagnostic::input("run-length", "run-length rows are not read")
                .at_input(cursor.span_of(line), "a number repeats a tile, and `|` ends a row")
                .at(span, "read here")
                .with_help("write the rows out in full, one on each line: `###` for `3#`");
        }
        if ["{", "((", "(\"", "('"].iter().any(|start| line.trim_start().starts_with(start)) || opens_rows(line) {
            return error.with_note(BRACKETS_READ);
        }
        let is_word = |word: &str| word.chars().count() > 2 && !word.chars().all(|char| prose.is_cell(char));
        let has_word = line.split(|char: char| !char.is_alphabetic()).any(is_word);
        match self.ignores_prose {
            Some(_) if has_word => error.with_note("this line is too like a row to be skipped as prose"),
            None if has_word && !prose.reads_other && prose.share_of_cells(line).is_lt() => {
                error.with_note("if this line is a title or a note, add `ignore prose` to the spec's `input`")
            }
            _ => error,
        }
    }
}
