//! The few lines around some labels, made safe to draw: cut to a window, with control characters turned into text.
//!
//! miette draws whole lines as they are, panics on a far column, and draws nothing for a label at the very end.

use std::ops::Range;

use super::lines::Line;
use super::visible::{visible, visible_text};
use super::{Label, Origin};

/// A line of more characters than this is cut.
const LONGEST_LINE: usize = 120;
/// The characters shown of a line that is cut.
const WINDOW: usize = 72;
/// A label that runs over more lines than this is drawn on its first alone.
const MOST_LINES: usize = 8;
/// Labels this many lines apart share an excerpt.
const NEAR: usize = 3;

/// The primary label's excerpt is first, then those of its text, and each text's are in order from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Excerpts(Vec<Excerpt>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    origin: Origin,
    pub(super) name: String,
    /// From 0.
    pub(super) first_line: usize,
    /// Every line ends in LF.
    pub(super) text: String,
    pub(super) marks: Vec<Mark>,
}

/// A label in an excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Mark {
    /// Its place among the diagnostic's labels.
    pub(super) label: usize,
    /// The bytes that it covers in the excerpt's text.
    pub(super) range: Range<usize>,
    /// The characters before it on its line, those that were cut included.
    pub(super) column: usize,
}

/// A label as lines and columns.
#[derive(Clone, Copy)]
struct Placed<'t> {
    label: usize,
    first: Line<'t>,
    start: usize,
    last: Line<'t>,
    end: usize,
}

impl Excerpts {
    /// Cuts the excerpts for the `labels` of `origin` from `text`, in place of any that it had.
    pub(super) fn cut(&mut self, labels: &[Label], origin: Origin, name: &str, text: &str) {
        let own = labels.iter().enumerate().filter(|(_, label)| label.origin == origin);
        let mut placed: Vec<Placed> =
            own.filter_map(|(place, label)| Placed::new(place, label.range(), text)).collect();
        placed.sort_by_key(|mark| (mark.first.number, mark.start));
        let mut groups: Vec<Vec<Placed>> = Vec::new();
        for mark in placed {
            match groups.last_mut() {
                Some(group) if mark.can_join(group) => group.push(mark),
                _ => groups.push(vec![mark]),
            }
        }
        self.0.retain(|excerpt| excerpt.origin != origin);
        self.0.extend(groups.iter().map(|group| excerpt(group, origin, name)));
        self.0.sort_by_key(|excerpt| (excerpt.lead() != 0, excerpt.origin != labels[0].origin));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each excerpt, after the length of those before it.
    pub(super) fn with_offsets(&self) -> impl Iterator<Item = (usize, &Excerpt)> {
        self.0
            .iter()
            .scan(0, |offset, excerpt| Some((std::mem::replace(offset, *offset + excerpt.text.len()), excerpt)))
    }
}

impl Excerpt {
    /// The most important of its labels, which its heading names.
    pub(super) fn lead(&self) -> usize {
        self.marks.iter().map(|mark| mark.label).min().unwrap_or_default()
    }
}

impl<'t> Placed<'t> {
    /// `None` in a text with nothing to see. The host may give the wrong text, so `range` is made to fit it.
    fn new(label: usize, range: Range<usize>, text: &'t str) -> Option<Placed<'t>> {
        let visible_end = Some(text.trim_end().len()).filter(|&end| end > 0)?;
        let range = match text.floor_char_boundary(range.start) {
            start if start == text.len() => visible_end..visible_end,
            start => start..text.ceil_char_boundary(range.end.max(start)),
        };
        let covered = text[range.clone()].trim_end_matches(['\n', '\r']);
        let (first, last) = (Line::at(text, range.start), Line::at(text, range.start + covered.len()));
        let last = if last.number - first.number < MOST_LINES { last } else { first };
        let (start, end) = (first.column(range.start), last.column(range.end));
        Some(Placed { label, first, start, last, end })
    }

    fn can_join(&self, group: &[Placed]) -> bool {
        let is_near = group.iter().any(|other| self.first.number <= other.last.number + NEAR);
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

fn excerpt(group: &[Placed], origin: Origin, name: &str) -> Excerpt {
    let window = window(group).unwrap_or(0..WINDOW);
    let top = group[0].first.previous().unwrap_or(group[0].first);
    let bottom = group.iter().map(|mark| mark.last.number).max().unwrap_or_default() + 1;
    let mut text = String::new();
    let mut marks: Vec<Mark> =
        group.iter().map(|mark| Mark { label: mark.label, range: 0..0, column: mark.start }).collect();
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
        for (mark, Mark { range, .. }) in group.iter().zip(&mut marks) {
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
    Excerpt { origin, name: visible_text(name), first_line: top.number - 1, text, marks }
}
