//! `ignore prose`: which lines are titles and notes, and which are rows.
//!
//! To skip a row would change the answer in silence, so a line that is nearly a row counts as one, and its slip is
//! reported by whatever reads it.

use std::collections::HashSet;

use super::Reader;
use super::brackets::{BRACKETS_READ, Prefix, opens_rows};
use super::cursor::Cursor;
use super::wording::quoted;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Origin, Result, Span};
use crate::model::{self, Model, Notation, Symbol, Token};
use crate::value::Tile;

/// What rules and banners are drawn with: `-----`, `*** Level 3 ***`.
const ORNAMENTS: [char; 5] = ['-', '_', '*', '=', '~'];

pub(super) struct Prose<'t> {
    cursor: Cursor<'t>,
    reads_characters: bool,
    reads_digits: bool,
    reads_numbers: bool,
    reads_other: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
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
struct Line<'t> {
    text: &'t str,
    kind: Kind,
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
        Prose {
            cursor,
            reads_characters: reads(|token| matches!(token, Token::Row(Notation::Characters))),
            reads_digits: reads(|token| matches!(token, Token::Row(Notation::Digits))),
            reads_numbers: reads(|token| matches!(token, Token::Number | Token::Row(Notation::Numbers))),
            reads_other: reads(|token| matches!(token, Token::Text(_) | Token::Tile(_))),
        }
    }

    /// The input with a line end for each byte of prose, so that it reads as blank lines and every place stays true.
    /// `span` is that of the `ignore`.
    pub(super) fn blanked(&self, span: Span, budget: &Budget) -> Result<String> {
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
            let is_inside = around.is_some_and(|(above, below)| self.are_one_grid(above, below))
                && !run.iter().filter_map(heading).any(|heading| headings.contains(&heading));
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
        Ok(text)
    }

    /// Whether the lines right above and below some prose may be parts of one grid. With a `once` tile in each, they
    /// cannot.
    fn are_one_grid(&self, above: &[Line], below: &[Line]) -> bool {
        let has_once = |rows: &[Line]| {
            rows.iter().flat_map(|row| row.text.chars()).any(|char| self.has(char, |symbol| symbol.once))
        };
        let kind = above[0].kind;
        matches!(kind, Kind::Row | Kind::Numbers) && below[0].kind == kind && !(has_once(above) && has_once(below))
    }

    fn lines(&self, budget: &Budget) -> Result<Vec<Line<'t>>> {
        let (mut cursor, mut lines) = (self.cursor, Vec::new());
        while !cursor.rest().is_empty() {
            budget.tick(cursor.rest_of_line().len() as u64 / 8 + 1)?;
            let kind = self.kind(cursor);
            if let Some(data) = (kind == Kind::Brackets).then(|| cursor.prefix().value.data()).flatten() {
                cursor.at = data.span.end;
            }
            lines.push(Line { text: cursor.take_line(), kind });
        }
        let once = self.cursor.symbols.all.iter().any(|symbol| symbol.once);
        for place in 0..lines.len() {
            let Line { text, kind } = lines[place];
            let beside = [place.wrapping_sub(1), place + 1].map(|place| lines.get(place).copied());
            let mut rows = beside.into_iter().flatten().filter(|line| line.kind == Kind::Row);
            lines[place].kind = match kind {
                Kind::Prose if rows.any(|row| self.is_slip_beside(text, row.text)) => Kind::Row,
                // Alone it could be no grid, for lack of the `once` tile.
                Kind::Row
                    if once
                        && rows.next().is_none()
                        && text.chars().all(|char| char == ' ' || self.is_ornament(char)) =>
                {
                    Kind::Prose
                }
                _ => kind,
            };
        }
        Ok(lines)
    }

    /// What the line at `cursor` is, whatever stands round it.
    fn kind(&self, cursor: Cursor) -> Kind {
        let line = cursor.rest_of_line();
        match () {
            () if cursor.is_at_comment() => Kind::Comment,
            () if cursor.is_blank(line) => Kind::Blank,
            () if self.is_row(line) => Kind::Row,
            () if cursor.prefix().value.is_at_data() || opens_rows(line) => Kind::Brackets,
            () if self.reads_numbers && is_numbers(cursor) => Kind::Numbers,
            () if self.is_slip(line) || self.is_run_length(line) => Kind::Row,
            () => Kind::Prose,
        }
    }

    fn is_cell(&self, char: char) -> bool {
        self.reads_characters && self.cursor.is_tile(char) || self.reads_digits && char.is_ascii_digit()
    }

    fn has(&self, char: char, test: fn(&Symbol) -> bool) -> bool {
        self.cursor.symbols.all.iter().any(|symbol| test(symbol) && symbol.tiles.contains(Tile::Char(char)))
    }

    fn is_ornament(&self, char: char) -> bool {
        ORNAMENTS.contains(&char) && !self.has(char, |symbol| symbol.blocks || symbol.once)
    }

    /// Whether `text` has a wall or a `once` tile, which prose seldom has. True if the spec has neither.
    fn has_landmark(&self, text: &str) -> bool {
        let is_landmark: fn(&Symbol) -> bool = |symbol| symbol.blocks || symbol.once;
        let has_any = self.reads_characters && self.cursor.symbols.all.iter().any(is_landmark);
        !has_any || text.chars().any(|char| self.has(char, is_landmark))
    }

    fn is_row(&self, line: &str) -> bool {
        let is_filler = |char| self.cursor.is_space(char) || self.cursor.is_delimiter(char);
        let mut chars = line.trim_start_matches(|char| self.cursor.is_space(char)).chars();
        chars.next().is_some_and(|first| self.is_cell(first)) && chars.all(|char| self.is_cell(char) || is_filler(char))
    }

    /// How the number of cells on `line` compares with that of the other characters, white space aside.
    fn share_of_cells(&self, line: &str) -> std::cmp::Ordering {
        let visible = || line.chars().filter(|&char| !self.cursor.is_space(char));
        (2 * visible().filter(|&char| self.is_cell(char)).count()).cmp(&visible().count())
    }

    /// `--- Level 3 ---`
    fn is_banner(&self, line: &str) -> bool {
        let is_rule = |word: &str| word.len() > 1 && word.chars().all(|char| self.is_ornament(char));
        let mut words = line.split_whitespace();
        words.next().is_some_and(is_rule) && words.next_back().is_some_and(is_rule)
    }

    /// Whether `line` is a damaged row even if no row is near.
    fn is_slip(&self, line: &str) -> bool {
        let has_words = !self.is_cell(' ') && line.trim().contains(' ') && !self.cursor.is_spaced(line);
        self.share_of_cells(line).is_gt() && self.has_landmark(line) && !has_words && !self.is_banner(line)
    }

    /// Whether `line` is a damaged row of the grid that has `row`.
    fn is_slip_beside(&self, line: &str, row: &str) -> bool {
        let (text, share) = (line.trim(), self.share_of_cells(line));
        let is_aligned = line.starts_with(' ') || line.trim_end().chars().count() == row.trim_end().chars().count();
        let is_wall = |char: Option<char>| char.is_some_and(|char| self.has(char, |symbol| symbol.blocks));
        let is_walled = is_wall(text.chars().next()) && is_wall(text.chars().next_back());
        // A row with a remark after it.
        let start = text.split(|char| !self.is_cell(char)).next().unwrap_or_default();
        let starts_as_row = start.split_whitespace().flat_map(str::chars).count() >= 3 && self.has_landmark(start);
        !self.is_banner(line) && (share.is_gt() || share.is_eq() && is_aligned || is_walled || starts_as_row)
    }

    /// Whether `line` has counts before its tiles, or bars between its rows: `6#|#@-$.#|6#`.
    fn is_run_length(&self, line: &str) -> bool {
        let is_mark = |char: char| (char.is_ascii_digit() || "|()".contains(char)) && !self.is_cell(char);
        let line = line.trim();
        let repeats = line.chars().zip(line.chars().skip(1));
        let repeats =
            repeats.filter(|&(count, tile)| is_mark(count) && count != ')' && self.is_cell(tile) && tile != ' ');
        let is_coded = line.chars().all(|char| is_mark(char) || self.is_cell(char))
            && line.contains(|char| is_mark(char) && !"()".contains(char))
            && !line.ends_with(|char: char| char.is_ascii_digit() && is_mark(char));
        // `1.` and `(#3)` are titles.
        let is_title = line.starts_with('(') || line.len() <= 4 && line.ends_with('.');
        self.reads_characters && is_coded && !is_title && repeats.count() > 0 && self.has_landmark(line)
    }
}

/// Whether the line at `cursor` is mostly numbers, or gives one a name. `Level 1` is not, but `x 1` is.
fn is_numbers(cursor: Cursor) -> bool {
    let (line, Prefix { name, value, .. }) = (cursor.rest_of_line().trim(), cursor.prefix());
    let is_number =
        |word: &str| word.trim_start_matches(['-', '+', '−', '"']).starts_with(|char: char| char.is_ascii_digit());
    let (numbers, words) = (cursor.words(line).filter(|word| is_number(word)).count(), cursor.words(line).count());
    let is_titled =
        cursor.words(line).next().is_some_and(|first| first.chars().filter(|char| char.is_alphabetic()).count() > 1);
    let is_mostly = 2 * numbers > words || 2 * numbers == words && !is_titled;
    is_mostly && !line.starts_with([';', '#', '/']) || name.is_some() && is_number(value.rest())
}

/// What the headings of a file's levels have in common: the first word, or a numbered comment, without the digits.
fn heading(line: &Line) -> Option<String> {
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
        if line.trim_start().starts_with('{') || opens_rows(line) {
            return error.with_note(BRACKETS_READ);
        }
        let has_word = line.split(|char: char| !char.is_alphabetic()).any(|word| word.chars().count() > 2);
        match self.ignores_prose {
            Some(_) if has_word => error.with_note("this line is too like a row to be skipped as prose"),
            None if has_word && !prose.reads_other && prose.share_of_cells(line).is_lt() => {
                error.with_note("if this line is a title or a note, add `ignore prose` to the spec's `input`")
            }
            _ => error,
        }
    }
}
