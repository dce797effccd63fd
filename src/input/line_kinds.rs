//! Which lines of a collection are rows, and which are titles and notes.
//!
//! To skip a row would change the answer in silence, so a line that is nearly a row counts as one, and its slip is
//! reported by whatever reads it.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::brackets::{Prefix, opens_rows};
use super::cursor::Cursor;
use super::prose::{Kind, Line, Prose, heading};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::model::Symbol;
use crate::value::Tile;

/// What rules and banners are drawn with: `-----`, `*** Level 3 ***`.
pub(super) const ORNAMENTS: [char; 5] = ['-', '_', '*', '=', '~'];
/// So many cells in a run are no word of a title.
const LONG_RUN: usize = 8;

impl<'t> Prose<'t> {
    pub(super) fn lines(&self, budget: &Budget) -> Result<Vec<Line<'t>>> {
        let (mut cursor, mut lines) = (self.cursor, Vec::new());
        while !cursor.rest().is_empty() {
            budget.tick(cursor.rest_of_line().len() as u64 / 8 + 1)?;
            let kind = self.kind(cursor);
            if let Some(data) = (kind == Kind::Brackets).then(|| cursor.prefix().value.data()).flatten() {
                cursor.at = data.span.end;
            }
            lines.push(Line { text: cursor.take_line(), kind });
        }
        for place in 0..lines.len() {
            let Line { text, kind } = lines[place];
            let [above, below] = beside(&lines, place, Kind::Row);
            let mut rows = above.into_iter().chain(below);
            let is_title = above.is_none() && below.is_some_and(|row| self.is_numbered_title(text, row));
            lines[place].kind = match kind {
                Kind::Row | Kind::Prose if is_title => Kind::Prose,
                Kind::Prose if rows.any(|row| self.is_slip_beside(text, row)) => Kind::Row,
                // Alone it could be no grid, for lack of the `once` tile.
                Kind::Row
                    if self.has_once
                        && rows.next().is_none()
                        && text.chars().all(|char| char == ' ' || self.is_ornament(char)) =>
                {
                    Kind::Prose
                }
                _ => kind,
            };
        }
        if self.reads_numbers {
            self.keep_damaged_numbers(&mut lines);
        }
        if self.each_grid_has_once && !self.reads_other {
            self.skip_lone_rows(&mut lines);
        }
        Ok(lines)
    }

    /// Takes for numbers the prose that is like the numbers next to it: `7 x x` below `4 5 6`.
    fn keep_damaged_numbers(&self, lines: &mut [Line]) {
        let headings = || lines.iter().filter(|line| line.kind == Kind::Prose).filter_map(heading);
        let mut counts: HashMap<String, usize> = HashMap::new();
        headings().for_each(|heading| *counts.entry(heading).or_default() += 1);
        let opening = lines.iter().find(|line| line.kind != Kind::Blank).and_then(heading);
        for place in 0..lines.len() {
            let (line, [above, below]) = (lines[place], beside(lines, place, Kind::Numbers));
            let text = line.text.trim();
            if line.kind != Kind::Prose || above.or(below).is_none() || text.starts_with([';', '#', '/']) {
                continue;
            }
            let words = || self.cursor.words(text);
            let is_alike = words().any(is_number)
                && above.into_iter().chain(below).any(|row| self.cursor.words(row).count() == words().count());
            let is_known = heading(&line).is_some_and(|own| counts[&own] > 1 || Some(&own) == opening.as_ref());
            // A heading has its numbers below it. `Output: 7` may come last.
            let is_heading = is_known && below.is_some() || words().next().is_some_and(|first| first.ends_with(':'));
            if is_number(text) || is_alike && !is_heading {
                lines[place].kind = Kind::Numbers;
            }
        }
    }

    /// Takes for prose a row that stands alone and has no `once` tile, unless it may have come off a grid.
    fn skip_lone_rows(&self, lines: &mut [Line]) {
        let is_row = |line: &&Line| line.kind == Kind::Row;
        let is_lone = |place: usize| {
            let is_seen = |line: &&Line| line.kind != Kind::Comment;
            let around = [lines[..place].iter().rfind(is_seen), lines[place + 1..].iter().find(is_seen)];
            !around.iter().flatten().any(is_row) && !self.has_once_tile(lines[place].text)
        };
        let (lone, others): (Vec<usize>, Vec<usize>) =
            (0..lines.len()).filter(|&place| lines[place].kind == Kind::Row).partition(|&place| is_lone(place));
        for place in lone {
            let (text, next) = (lines[place].text, others.partition_point(|&other| other < place));
            let has_wall = text.chars().any(|char| self.has(char, |symbol| symbol.blocks));
            let fits = |&other: &usize| match width(text).cmp(&width(lines[other].text)) {
                Ordering::Equal => self.is_row(text) || !text.trim().contains(' '),
                Ordering::Less => self.is_row(text) && has_wall,
                Ordering::Greater => false,
            };
            // A rule is drawn with one or two characters. More are a grid of one row that lacks its `once` tile.
            let is_varied = self.kinds_of_cells(text) > 2;
            let is_data = is_varied || self.is_run_length(text) || self.reads_numbers && is_number(text.trim());
            let is_board = self.runs(text).any(|run| self.board_lengths.contains(&run.chars().count()));
            if !(is_data || is_board || others[next.saturating_sub(1)..].iter().take(2).any(fits)) {
                lines[place].kind = Kind::Prose;
            }
        }
    }

    /// What the line at `cursor` is, whatever stands round it.
    fn kind(&self, cursor: Cursor) -> Kind {
        let line = cursor.rest_of_line();
        match () {
            () if cursor.is_at_comment() => Kind::Comment,
            () if cursor.is_blank(line) => Kind::Blank,
            () if self.is_row(line) => Kind::Row,
            () if self.is_brackets(cursor) => Kind::Brackets,
            () if self.reads_numbers && is_numbers(cursor) => Kind::Numbers,
            () if self.is_slip(line) || self.is_run_length(line) || self.holds_board(line) => Kind::Row,
            () => Kind::Prose,
        }
    }

    fn is_brackets(&self, cursor: Cursor) -> bool {
        let (line, value) = (cursor.rest_of_line(), cursor.prefix().value);
        // `Author: Bob ["x"]`
        let is_remark = line.split_once('[').is_some_and(|(_, rest)| {
            let is_closed = rest.matches(']').count() > rest.matches('[').count();
            is_closed && !rest.contains(|char: char| char.is_ascii_digit() || self.is_visible_cell(char))
        });
        let list = value.rest_of_line().trim_end().trim_end_matches([',', ';']);
        let items = list.strip_prefix('[').and_then(|list| list.strip_suffix(']')).filter(|_| self.reads_numbers);
        value.is_at_data()
            || opens_rows(line) && (!is_remark || line.contains("],"))
            || items.is_some_and(|items| items.split(',').any(|item| is_number(item.trim())))
    }

    /// Whether a board on one line stands among other words: `02 ooAABo… 23`.
    fn holds_board(&self, line: &str) -> bool {
        let is_board = |run: &str| self.board_lengths.contains(&run.chars().count());
        let is_long = |run: &str| {
            run.chars().count() >= LONG_RUN && self.kinds_of_cells(run) > 1 && !run.chars().all(|c| self.is_ornament(c))
        };
        self.runs(line).any(|run| is_board(run) || is_long(run))
            || self.reads_numbers && line.split(|char: char| !char.is_ascii_digit()).any(is_board)
    }

    /// The runs of cells on `line`.
    fn runs<'l>(&self, line: &'l str) -> impl Iterator<Item = &'l str> {
        line.split(|char| !self.is_visible_cell(char))
    }

    fn kinds_of_cells(&self, text: &str) -> usize {
        text.chars().filter(|&char| self.is_visible_cell(char)).collect::<HashSet<char>>().len()
    }

    fn is_visible_cell(&self, char: char) -> bool {
        self.is_cell(char) && !self.cursor.is_space(char)
    }

    pub(super) fn has_once_tile(&self, text: &str) -> bool {
        text.chars().any(|char| self.has(char, |symbol| symbol.once))
    }

    pub(super) fn is_cell(&self, char: char) -> bool {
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

    pub(super) fn is_row(&self, line: &str) -> bool {
        let is_filler = |char| self.cursor.is_space(char) || self.cursor.is_delimiter(char);
        let mut chars = line.trim_start_matches(|char| self.cursor.is_space(char)).chars();
        chars.next().is_some_and(|first| self.is_cell(first)) && chars.all(|char| self.is_cell(char) || is_filler(char))
    }

    /// How the number of cells on `line` compares with that of the other characters. Spaces count only in a line that
    /// is a row but for one character, since prose is full of them.
    pub(super) fn share_of_cells(&self, line: &str) -> Ordering {
        let cells_in = |char| if char == '…' && self.is_cell('.') { 3 } else { usize::from(self.is_cell(char)) };
        let visible = || line.chars().filter(|&char| !self.cursor.is_space(char));
        let foreign = visible().filter(|&char| cells_in(char) == 0).count();
        let spaces = if foreign <= 1 && self.is_cell(' ') { line.trim().matches(' ').count() } else { 0 };
        (visible().map(cells_in).sum::<usize>() + spaces).cmp(&foreign)
    }

    /// Whether `line` is a title such as `## 1` or `- 1 -`. Its marks are tiles, so it must stand outside the wall that
    /// `row`, below it, has there: then no grid can need it.
    fn is_numbered_title(&self, line: &str, row: &str) -> bool {
        let (line, is_wall) = (line.trim_end(), |char| self.has(char, |symbol| symbol.blocks));
        let Some(mark) = line.chars().next().filter(|_| self.each_grid_has_once) else { return false };
        let name = line.trim_start_matches(mark);
        let marks = &line[..line.len() - name.len()];
        let (name, covered) = match name.strip_suffix(marks) {
            Some(name) if self.is_ornament(mark) => (name, width(row)),
            None if is_wall(mark) && name.starts_with(' ') && width(marks) < width(row) => (name, width(marks)),
            _ => return false,
        };
        let is_name = name.trim_end().ends_with(|char: char| char.is_ascii_digit())
            && name.chars().all(|char| char == ' ' || char.is_alphanumeric() && !self.is_cell(char));
        let is_outside = |char| char == ' ' || self.is_ornament(char);
        let mut below = row.trim_end_matches(is_outside).chars().take(covered).skip_while(|&char| is_outside(char));
        is_name && row.contains(is_wall) && below.all(is_wall)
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
        let is_aligned = line.starts_with(' ') || width(line) == width(row);
        let is_wall = |char: Option<char>| char.is_some_and(|char| self.has(char, |symbol| symbol.blocks));
        let is_walled = is_wall(text.chars().next()) && is_wall(text.chars().next_back());
        // A row with a remark after it.
        let start = text.split(|char| !self.is_cell(char)).next().unwrap_or_default();
        let starts_as_row = start.split_whitespace().flat_map(str::chars).count() >= 3 && self.has_landmark(start);
        let is_as_wide = !self.is_cell(' ')
            && width(text) == width(row.trim())
            && !text.contains(' ')
            && text.contains(|char| self.is_cell(char));
        let is_like = share.is_gt() || share.is_eq() && is_aligned || is_walled || is_as_wide;
        !self.is_banner(line) && (is_like || starts_as_row || self.starts_as_wide(line, row))
    }

    /// Whether `line` starts with as many cells as `row` has, and then goes on with something else.
    fn starts_as_wide(&self, line: &str, row: &str) -> bool {
        let cells = |text: &str| text.trim_end().chars().filter(|&char| self.is_cell(char)).count();
        let is_filler = |char| self.cursor.is_space(char) || self.cursor.is_delimiter(char);
        let start = line.split(|char| !self.is_cell(char) && !is_filler(char)).next().unwrap_or_default();
        // The remark's first letter may be a tile.
        let words = start.rsplit_once(' ').map_or(start, |(words, _)| words);
        [start, words].into_iter().any(|start| cells(start) > 0 && cells(start) == cells(row))
    }

    /// Whether `line` has counts before its tiles, or bars between its rows: `6#|#@-$.#|6#`.
    pub(super) fn is_run_length(&self, line: &str) -> bool {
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

/// The lines right above and below `place`, where they are of `kind`.
fn beside<'t>(lines: &[Line<'t>], place: usize, kind: Kind) -> [Option<&'t str>; 2] {
    [place.wrapping_sub(1), place + 1]
        .map(|place| lines.get(place).filter(|line| line.kind == kind).map(|line| line.text))
}

pub(super) fn width(line: &str) -> usize {
    line.trim_end().chars().count()
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['-', '+', '−', '"']).starts_with(|char: char| char.is_ascii_digit())
}

/// Whether the line at `cursor` is mostly numbers, or gives one a name. `Level 1` is not, but `x 1` is.
fn is_numbers(cursor: Cursor) -> bool {
    let (line, Prefix { name, value, .. }) = (cursor.rest_of_line().trim(), cursor.prefix());
    let (numbers, words) = (cursor.words(line).filter(|word| is_number(word)).count(), cursor.words(line).count());
    let is_titled =
        cursor.words(line).next().is_some_and(|first| first.chars().filter(|char| char.is_alphabetic()).count() > 1);
    let is_mostly = 2 * numbers > words || 2 * numbers == words && !is_titled;
    is_mostly && !line.starts_with([';', '#', '/']) || name.is_some() && is_number(value.rest())
}
