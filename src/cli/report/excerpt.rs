//! The few lines around some labels, made safe to draw: cut to a window, with control characters turned into text.
//!
//! miette draws whole lines as they are, panics on a far column, and draws nothing for a label at the very end.

use std::ops::Range;

use super::Mark;
use super::lines::Line;
use crate::output::visible;

/// A line of more characters than this is cut.
const LONGEST_LINE: usize = 120;
/// The characters shown of a line that is cut.
const WINDOW: usize = 72;
/// A label that runs over more lines than this is drawn on its first alone.
const MOST_LINES: usize = 8;
/// Labels this many lines apart share an excerpt.
const NEAR: usize = 3;

pub(super) struct Excerpt {
    /// `file:line:column` of its most important label.
    pub(super) heading: String,
    /// From 0.
    pub(super) first_line: usize,
    /// Every line ends in LF.
    pub(super) text: String,
    /// The place of each of its marks in the report, and the bytes that it covers in `text`.
    pub(super) marks: Vec<(usize, Range<usize>)>,
}

/// A mark as lines and columns.
#[derive(Clone, Copy)]
struct Placed<'t> {
    place: usize,
    file: &'t str,
    first: Line<'t>,
    start: usize,
    last: Line<'t>,
    end: usize,
}

/// The excerpts that show `marks`: the primary mark's first, then those of its file, each file's from the top.
pub(super) fn excerpts(marks: &[Mark]) -> Vec<Excerpt> {
    let mut placed: Vec<Placed> =
        marks.iter().enumerate().filter_map(|(place, mark)| Placed::new(place, mark)).collect();
    let file_order = |file| marks.iter().position(|mark| mark.source.name == file);
    placed.sort_by_key(|mark| (file_order(mark.file), mark.first.number, mark.start));
    let mut groups: Vec<Vec<Placed>> = Vec::new();
    for mark in placed {
        match groups.last_mut() {
            Some(group) if mark.can_join(group) => group.push(mark),
            _ => groups.push(vec![mark]),
        }
    }
    groups.sort_by_key(|group| group.iter().all(|mark| mark.place != 0));
    groups.iter().map(|group| excerpt(group)).collect()
}

impl<'t> Placed<'t> {
    /// `None` in a text with nothing to see.
    fn new(place: usize, mark: &Mark<'t>) -> Option<Placed<'t>> {
        let text = mark.source.text.as_str();
        let visible_end = Some(text.trim_end().len()).filter(|&end| end > 0)?;
        let range = if mark.range.start == text.len() { visible_end..visible_end } else { mark.range.clone() };
        let covered = text[range.clone()].trim_end_matches(['\n', '\r']);
        let (first, last) = (Line::at(text, range.start), Line::at(text, range.start + covered.len()));
        let last = if last.number - first.number < MOST_LINES { last } else { first };
        let (start, end) = (first.column(range.start), last.column(range.end));
        Some(Placed { place, file: &mark.source.name, first, start, last, end })
    }

    fn can_join(&self, group: &[Placed]) -> bool {
        let is_near =
            group.iter().any(|other| other.file == self.file && self.first.number <= other.last.number + NEAR);
        let is_in_window = |window: Range<usize>| window.contains(&self.start);
        is_near && (!is_long(self.first) || window(group).is_none_or(is_in_window))
    }
}

fn is_long(line: Line) -> bool {
    line.text().chars().nth(LONGEST_LINE).is_some()
}

/// The columns shown of long lines, if a mark is on one. They are the same for all, so a grid's columns stay in line.
fn window(group: &[Placed]) -> Option<Range<usize>> {
    let column = group.iter().find(|mark| is_long(mark.first))?.start;
    let start = if column < WINDOW * 3 / 4 { 0 } else { column - WINDOW / 2 };
    Some(start..start + WINDOW)
}

fn excerpt(group: &[Placed]) -> Excerpt {
    let window = window(group).unwrap_or(0..WINDOW);
    let top = group[0].first.previous().unwrap_or(group[0].first);
    let bottom = group.iter().map(|mark| mark.last.number).max().unwrap_or_default() + 1;
    let mut text = String::new();
    let mut marks: Vec<(usize, Range<usize>)> = group.iter().map(|mark| (mark.place, 0..0)).collect();
    for line in std::iter::successors(Some(top), |line| line.next()).take_while(|line| line.number <= bottom) {
        let shown = if is_long(line) { window.clone() } else { 0..LONGEST_LINE };
        text.extend((shown.start > 0).then_some('…'));
        let line_start = text.len();
        let mut chars = line.text().chars().skip(shown.start);
        text.extend(chars.by_ref().take(shown.len()).map(visible));
        let offset = |column: usize| {
            let before = text[line_start..].chars().take(column.saturating_sub(shown.start));
            line_start + before.map(char::len_utf8).sum::<usize>()
        };
        for (mark, (_, range)) in group.iter().zip(&mut marks) {
            if mark.first.number == line.number {
                range.start = offset(mark.start);
            }
            if mark.last.number == line.number {
                range.end = offset(mark.end);
            }
        }
        text.extend(chars.next().map(|_| '…'));
        text.push('\n');
    }
    let lead = group.iter().min_by_key(|mark| mark.place).unwrap_or(&group[0]);
    let heading = format!("{}:{}:{}", lead.file, lead.first.number, lead.start + 1);
    Excerpt { heading: heading.chars().map(visible).collect(), first_line: top.number - 1, text, marks }
}
