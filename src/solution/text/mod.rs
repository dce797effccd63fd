//! A solution drawn for a terminal or a pipe. Colour adds to the characters, and never stands in for them.

mod ink;
mod map;
mod panel;
mod story;

use unicode_width::UnicodeWidthStr;

use super::cast::Cast;
use super::retrace::Retrace;
use super::{clip, count_moves, printable};
use crate::api::{Case, Options, Spec};
use crate::diagnostic::Diagnostic;

pub(super) use ink::Ink;
use map::Map;
pub(super) use panel::{Painter, Window, arrow, first_change};
use story::Story;

/// The runs of equal moves that are listed.
const RUNS_LISTED: usize = 120;

/// Where text will be shown.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// In columns.
    pub width: usize,
    /// Whether to use ANSI colours.
    pub colour: bool,
}

/// The route of `case` drawn on the grid, and its moves. `None` unless it was solved with moves and has some path.
///
/// # Errors
/// The route cannot be retraced, which is a fault of the engine, or that passes a limit of `options`.
pub fn show(spec: &Spec, case: &Case, screen: Screen, options: &Options) -> Result<Option<String>, Diagnostic> {
    let budget = options.budget();
    let Some(mut retrace) = Retrace::new(spec, case, &budget) else { return Ok(None) };
    let screen = Screen { width: screen.width.max(20), ..screen };
    let cast = Cast::new(spec.model(), &retrace.state.board);
    let widest = retrace.boards().min_by_key(|board| std::cmp::Reverse(board.shape().cols));
    let painter = Painter::new(&cast, widest.expect("a route has a board"), screen);
    let has_one_shape = retrace.boards().all(|board| board.shape() == retrace.state.board.shape());
    let mut map = Map::new(&painter, &retrace.state);
    let mut story = Story::new(&painter, &retrace);
    while let Some(event) = retrace.next()? {
        map.follow(&retrace.state);
        story.follow(event, &retrace);
    }

    let mut parts = Vec::new();
    if retrace.boards().any(|board| board.shape().cells() > 0) {
        if cast.here.is_some() && has_one_shape && !story.tells_all() {
            parts.push(map.draw());
        }
        parts.push(story.finish(&retrace));
    }
    let legend = painter.legend();
    let moves = list(case.each_move().into_iter().flatten(), &retrace, screen.width);
    parts.push(if legend.is_empty() { moves } else { format!("{legend}\n{moves}") });
    Ok(Some(parts.join("\n")))
}

/// The moves, with equal neighbours counted, wrapped to `width`.
fn list<'m>(moves: impl Iterator<Item = &'m str>, end: &Retrace<'_>, width: usize) -> String {
    let mut moves = moves.peekable();
    let (count, score, cost) = (end.moves, end.score.noun(), end.cost);
    let mut words = vec![format!("{}, {score} {cost}{}", count_moves(count), if count == 0 { "" } else { ":" })];
    let mut left = count;
    for _ in 0..RUNS_LISTED {
        let Some(first) = moves.next() else { break };
        let run = 1 + std::iter::from_fn(|| moves.next_if_eq(&first)).count();
        let times = if run == 1 { String::new() } else { format!("×{run}") };
        words.push(clip(&printable(first), width.saturating_sub(times.width() + 1)) + &times);
        left -= run;
    }
    if left > 0 {
        words.push(format!("and {left} more"));
    }
    wrap(&words, " ", width).into_iter().map(|line| line + "\n").collect()
}

/// Joins `words` into lines of at most `width` columns, without breaking any.
pub(super) fn wrap(words: &[String], gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.width() + gap.len() + word.width() <= width => line.extend([gap, word]),
            _ => lines.push(word.clone()),
        }
    }
    lines
}
