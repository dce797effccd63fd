//! From pieces to text: indentation, columns and comments.

use unicode_width::UnicodeWidthStr;

use super::pieces::{INDENT, Piece, Place};
use crate::syntax::grammar::Rule;
use crate::syntax::token;

#[derive(Default)]
struct Line<'t> {
    code: String,
    /// The width of `code`, which may hold a long text's several lines.
    width: usize,
    indent: usize,
    trailing: Option<&'t str>,
}

/// An open bracket of a statement.
struct Bracket {
    /// Where the lines inside it start.
    inside: usize,
    /// Where a line that starts by closing it does.
    closing: usize,
}

pub(super) fn write(pieces: &[Piece]) -> String {
    let paddings = paddings(pieces);
    let mut lines: Vec<Line> = Vec::new();
    let mut brackets: Vec<Bracket> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let is_bracket = piece.parent != Rule::block;
        let closes = is_bracket && matches!(piece.rule, Rule::close_paren | Rule::close_bracket | Rule::close_brace);
        if piece.starts_line() {
            let margin = piece.depth * INDENT;
            let (indent, comment_indent) = match (piece.place, brackets.last()) {
                (Place::Closing, _) => (margin, margin + INDENT),
                (Place::Free | Place::Joined, Some(open)) => {
                    (if closes { open.closing } else { open.inside }, open.inside)
                }
                (Place::Free, None) => (margin + INDENT, margin + INDENT),
                _ => (margin, margin),
            };
            end_line(&mut lines, piece, comment_indent);
            lines.push(Line::at(indent, ""));
        }
        let Some(line) = lines.last_mut() else { continue };
        if !piece.starts_line() {
            line.push(&" ".repeat(usize::from(piece.space_before) + paddings[index]));
        }
        match piece.rule {
            Rule::long_text => line.push(&long_text(piece.text, piece.depth * INDENT)),
            _ => line.push(piece.text),
        }
        if closes {
            brackets.pop();
        } else if is_bracket && matches!(piece.rule, Rule::open_paren | Rule::open_bracket | Rule::open_brace) {
            // The rows of a list that starts on its bracket's line stand under each other.
            let is_table = matches!(piece.parent, Rule::list | Rule::set) && !pieces[index + 1].starts_line();
            brackets.push(Bracket {
                inside: if is_table { line.width } else { line.indent + INDENT },
                closing: line.indent,
            });
        }
    }
    while lines.pop_if(|line| line.code.is_empty()).is_some() {}
    join(&lines)
}

impl<'t> Line<'t> {
    fn at(indent: usize, text: &str) -> Line<'t> {
        Line { code: " ".repeat(indent) + text, width: indent + text.width(), indent, trailing: None }
    }

    fn push(&mut self, text: &str) {
        self.code.push_str(text);
        self.width = text.rsplit_once('\n').map_or(self.width + text.width(), |(_, last)| last.width());
    }
}

/// Writes the comments and blank lines that come before a piece.
fn end_line<'t>(lines: &mut Vec<Line<'t>>, piece: &Piece<'t>, indent: usize) {
    if let Some(line) = lines.last_mut() {
        line.trailing = piece.before.trailing;
    }
    let mut between = &piece.before.lines[..];
    if piece.place != Place::Entry && piece.place != Place::Closing {
        between = between.strip_prefix(&[""]).unwrap_or(between);
    }
    if matches!(piece.place, Place::Closing | Place::Free | Place::Joined) {
        between = between.strip_suffix(&[""]).unwrap_or(between);
    }
    if piece.place == Place::Apart {
        lines.push(Line::default());
    }
    lines.extend(between.iter().map(|comment| Line::at(if comment.is_empty() { 0 } else { indent }, comment)));
}

/// The extra blanks before each piece that line it up with those above and below.
fn paddings(pieces: &[Piece]) -> Vec<usize> {
    let mut paddings = vec![0; pieces.len()];
    let mut run: Vec<(usize, usize)> = Vec::new();
    let (mut width, mut is_first_line) = (0, true);
    for (index, piece) in pieces.iter().enumerate() {
        if piece.starts_line() {
            let is_apart = piece.place == Place::Entry && piece.before.lines.contains(&"");
            if is_apart || piece.rule == Rule::EOI || !matches!(piece.place, Place::Entry | Place::Free | Place::Joined)
            {
                let widest = run.iter().map(|&(_, width)| width).max().unwrap_or(0);
                run.drain(..).for_each(|(index, width)| paddings[index] = widest - width);
            }
            (width, is_first_line) = (0, !matches!(piece.place, Place::Free | Place::Joined));
        } else {
            if piece.column.is_some() && is_first_line {
                run.push((index, width));
            }
            width += usize::from(piece.space_before);
        }
        width += piece.text.width();
    }
    paddings
}

/// The same text, with its lines and its closing quotes one step in from `indent`.
fn long_text(text: &str, indent: usize) -> String {
    let margin = " ".repeat(indent + INDENT);
    let opening = text[3..token::line_end(text, 0)].trim();
    let mut written = format!("\"\"\"{}{opening}\n", if opening.is_empty() { "" } else { " " });
    for (_, line) in token::long_text_lines(text) {
        if let Some(line) = line.filter(|line| !line.is_empty()) {
            written.extend([&margin, line]);
        }
        written.push('\n');
    }
    written + &margin + "\"\"\""
}

/// Trailing comments on neighbouring lines start in one column.
fn join(lines: &[Line]) -> String {
    let mut text = String::new();
    for run in lines.chunk_by(|one, other| one.trailing.is_some() && other.trailing.is_some()) {
        let widest = run.iter().map(|line| line.width).max().unwrap_or(0);
        for line in run {
            text.push_str(&line.code);
            if let Some(comment) = line.trailing {
                text.extend([&" ".repeat(widest - line.width + 1), comment]);
            }
            text.push('\n');
        }
    }
    text
}
