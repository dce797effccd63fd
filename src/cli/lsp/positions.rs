//! Between byte offsets and the protocol's positions, which count lines from 0 and columns in UTF-16 units.

use gridspec::tooling::Line;
use lsp_types::{Position, Range};

/// A position past the end of its line or of the text stands for that end.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let Some(line) = std::iter::successors(Some(Line::at(text, 0)), |line| line.next()).nth(position.line as usize)
    else {
        return text.len();
    };
    let mut units = 0;
    let past = line.text().char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > position.character as usize
    });
    past.map_or(line.end, |(at, _)| line.start + at)
}

pub(super) fn range(text: &str, bytes: std::ops::Range<usize>) -> Range {
    Range::new(position(text, bytes.start), position(text, bytes.end))
}

fn position(text: &str, offset: usize) -> Position {
    let line = Line::at(text, offset);
    let units = text[line.start..offset.min(line.end)].encode_utf16().count();
    Position::new(line.number as u32 - 1, units as u32)
}
