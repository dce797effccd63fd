//! The circumstances of a run-time error: the state, its cell on the grid, and the moves that led there.

use unicode_width::UnicodeWidthStr;

use super::order::equal;
use super::print::counted;
use super::{Evaluator, State, Step, Steps, shown};
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::model::Seek;
use crate::value::{Board, Point, Tile, Value};

/// The moves shown from each end of a long path.
const MOVES_SHOWN: usize = 6;
/// The most rows of a window, and roughly its most columns of text.
const WINDOW: (usize, usize) = (9, 60);

impl Evaluator<'_> {
    /// Adds to an error met in `state` the state itself, its cell on the grid, and the moves that led there.
    /// A limit, and an error that already shows a state, stay as they are.
    pub(crate) fn locate(&self, error: Diagnostic, state: &State, steps: Option<&[Step]>) -> Diagnostic {
        if error.cause() == Cause::Limit || error.0.shows_state {
            return error;
        }
        let error = self.with_state(error, "state", state);
        match steps.and_then(|steps| self.history(steps)) {
            Some(history) => error.with_note(format!("moves before: {history}")),
            None => error,
        }
    }

    /// The script's moves so far and then `steps`, unless the script has not kept its own.
    fn history(&self, steps: &[Step]) -> Option<String> {
        let script = &self.script;
        if script.has_moved && !script.keeps_route {
            return None;
        }
        let earlier = script.route.as_ref().filter(|_| script.keeps_route).map(|route| &route.steps);
        let length = earlier.map_or(0, Steps::len) + steps.len();
        let written = |first: usize, count: usize| {
            let all = earlier.into_iter().flat_map(Steps::iter).chain(steps);
            all.skip(first).take(count).map(|step| self.shown_move(step)).collect::<Vec<_>>().join(", ")
        };
        Some(match length {
            0 => "none".to_owned(),
            _ if length <= 2 * MOVES_SHOWN => written(0, length),
            _ => {
                let (first, last) = (written(0, MOVES_SHOWN), written(length - MOVES_SHOWN, MOVES_SHOWN));
                format!("{first}, …, {last} ({})", counted(length as u64, "move"))
            }
        })
    }

    #[cold]
    pub(super) fn unresolved_tie(&self, span: Span, seek: &Seek, keys: &[Value], states: [&State; 2]) -> Diagnostic {
        let error = Diagnostic::spec("unresolved-tie", "`seek` cannot choose between two equally near states");
        let keys: Vec<String> = keys.iter().map(|key| shown(self.model, key)).collect();
        let error = match seek.ties.is_empty() {
            true => error.at(span, "both meet this condition"),
            false => error.at(span, format!("for both, `ties by` gives {}", keys.join(", "))),
        };
        let [first, second] = states;
        let differing =
            (0..first.vars.len()).filter(|&var| equal(&first.vars[var], &second.vars[var], self.budget) != Ok(true));
        let names: Vec<&str> = differing.map(|var| self.model.state[var].name.as_str()).collect();
        let help = match (names.join(", "), seek.ties.is_empty()) {
            (names, _) if names.is_empty() => "only their boards differ: add a key that reads the board".to_owned(),
            (names, true) => format!("say which one wins, as in `ties by {names}`"),
            (names, false) => format!("add a key that tells them apart, such as `{names}`"),
        };
        let error = self.with_state(self.with_state(error, "state 1", first), "state 2", second);
        match self.history(&[]).filter(|_| self.script.has_moved) {
            Some(history) => error.with_note(format!("moves before this `seek`: {history}")),
            None => error,
        }
        .with_help(help)
    }

    /// Adds a note of the variables, and below them the board around `here`, or else around the first cell among them.
    fn with_state(&self, mut error: Diagnostic, title: &str, state: &State) -> Diagnostic {
        let named = self.model.state.iter().zip(&state.vars);
        let values: Vec<_> = named.map(|(var, value)| format!("{} = {}", var.name, shown(self.model, value))).collect();
        let mut note =
            format!("{title}: {}", if values.is_empty() { "no variables".into() } else { values.join(", ") });
        let mut candidates = self.model.here.and_then(|here| state.vars.get(here)).into_iter().chain(&state.vars);
        let focus = candidates.find(|value| matches!(value, Value::Cell(_))).map(Value::point);
        if state.board.shape().cells() > 0 {
            note += &window(&state.board, focus);
        }
        error.0.shows_state = true;
        error.with_note(note)
    }
}

/// The part of the board around `focus`, which is bracketed, with rows and columns numbered. Each line follows a `\n`.
fn window(board: &Board, focus: Option<Point>) -> String {
    let shape = board.shape();
    let centre = focus.unwrap_or_default();
    let around = |centre: i64, size: usize, most: usize| {
        let first = centre.saturating_sub(most as i64 / 2).clamp(0, size.saturating_sub(most) as i64);
        first..first + size.min(most) as i64
    };
    let layer = around(centre.layer, shape.layers, 1).start;
    let rows = around(centre.row, shape.rows, WINDOW.0);
    let text = |row: i64, col: i64| match board.get(Point::new(layer, row, col)) {
        Some(Tile::Number(number)) => number.to_string(),
        Some(Tile::Char(char)) if !char.is_control() => char.to_string(),
        _ => char::REPLACEMENT_CHARACTER.to_string(),
    };
    let widths = |col: i64| rows.clone().map(move |row| text(row, col).width()).chain([col.to_string().len()]);
    let width = around(centre.col, shape.cols, WINDOW.1 / 2).flat_map(widths).max().unwrap_or(1);
    let cols = around(centre.col, shape.cols, (WINDOW.1 / (width + 1)).max(1));
    let margin = (rows.end - 1).to_string().len() + 2;

    let mut out = if shape.layers > 1 { format!("\n  layer {layer}") } else { String::new() };
    for row in [None].into_iter().chain(rows.clone().map(Some)) {
        let mut line = format!("\n{:>margin$} ", row.map(|row| row.to_string()).unwrap_or_default());
        // A closing bracket takes the place of the space before the next tile.
        let mut gap = 1;
        for col in cols.clone() {
            let text = row.map_or_else(|| col.to_string(), |row| text(row, col));
            let padding = width.saturating_sub(text.width());
            let is_focus = row.is_some_and(|row| focus == Some(Point::new(layer, row, col)));
            line += &match is_focus {
                true => format!("{:padding$}[{text}]", ""),
                false => format!("{:1$}{text}", "", padding + gap),
            };
            gap = usize::from(!is_focus);
        }
        out += line.trim_end();
    }
    out
}
