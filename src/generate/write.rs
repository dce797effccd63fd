//! Writes a draft as a judge would: a line for each `read`, each record and each row.

use std::fmt::Write;

use super::draft::{Draft, Scope, parts};
use super::plan::Plan;
use crate::input::global_of;
use crate::model::{GridForm, InputKind, InputStep, ReadForm, ReadItem};
use crate::value::{Board, Tile, TileKind, Value};

/// Texts that stand between two items with no space on either side.
const JOINERS: [&str; 6] = [",", "-", "=", "x", ".", ".."];

/// `closing` is the pass that ends the cases.
pub(super) fn write(plan: &Plan, draft: &Draft, closing: Option<&Scope>) -> String {
    let mut writer = Writer { text: String::new(), spaced: false, open_ended: false };
    for step in plan.shared.steps {
        writer.step(step, &draft.shared);
        if let (InputKind::Cases(..), Some(cases)) = (&step.kind, &plan.cases) {
            let passes = draft.cases.iter().map(|case| (&cases.block, case)).chain(cases.closing.as_ref().zip(closing));
            passes.for_each(|(block, scope)| block.steps.iter().for_each(|step| writer.step(step, scope)));
        }
    }
    writer.text
}

struct Writer {
    text: String,
    /// Whether the next item needs a space before it.
    spaced: bool,
    /// Whether the last thing written is a grid that only a blank line would end.
    open_ended: bool,
}

impl Writer {
    fn step(&mut self, step: &InputStep, scope: &Scope) {
        match &step.kind {
            InputKind::Read(items) => {
                items.iter().for_each(|item| self.item(item, global_of(item).and_then(|at| scope.values.get(&at))));
                self.end_line();
            }
            InputKind::Grid(id, form) => scope.grid(*id).into_iter().for_each(|grid| self.grid(form, grid)),
            _ => {}
        }
    }

    fn item(&mut self, item: &ReadItem, value: Option<&Value>) {
        match (&item.form, value) {
            // `3,4` and `x=3` rather than `3 , 4`, as the user's program will expect.
            (ReadForm::Text(text), _) => {
                let text = text.trim();
                self.spaced &= !text.starts_with([',', ';', ':', '.', '/', ')', ']']) && !JOINERS.contains(&text);
                self.word(text);
                self.spaced = !text.ends_with(['=', '/', '(', '[', '#']) && !JOINERS.contains(&text);
            }
            (ReadForm::Cell(_, first), Some(Value::Cell(cell))) => {
                self.word(cell.row.saturating_add(*first));
                self.word(cell.col.saturating_add(*first));
            }
            (ReadForm::Records { fields, .. }, Some(records)) => {
                self.end_line();
                for record in parts(records) {
                    let mut values = parts(record).iter();
                    fields.iter().for_each(|field| self.item(field, global_of(field).and_then(|_| values.next())));
                    self.end_line();
                }
            }
            (_, Some(Value::Int(number))) => self.word(number),
            (_, Some(tile @ Value::Tile(_))) => self.word(spelling(std::slice::from_ref(tile))),
            (_, Some(word)) => self.word(spelling(parts(word))),
            (_, None) => {}
        }
    }

    fn close_grid(&mut self) {
        if std::mem::take(&mut self.open_ended) {
            self.text.push('\n');
        }
    }

    fn word(&mut self, word: impl std::fmt::Display) {
        self.close_grid();
        let space = if std::mem::replace(&mut self.spaced, true) { " " } else { "" };
        write!(self.text, "{space}{word}").expect("a string takes any text");
    }

    fn end_line(&mut self) {
        self.spaced = false;
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn grid(&mut self, form: &GridForm, grid: &Board) {
        let (measured, ragged) = match form {
            GridForm::Filled(..) => return,
            GridForm::Sized(..) => (false, false),
            GridForm::Measured { ragged, .. } => (true, *ragged),
        };
        self.close_grid();
        let layered = matches!(form, GridForm::Sized(size, _) if size.layers.is_some());
        let shape = grid.shape();
        // One row must keep its trailing spaces if the grid would otherwise come out narrower.
        let mut full_width =
            shape.row_ranges().any(|row| !row.is_empty() && grid.at(row.end - 1) != Some(Tile::Char(' ')));
        for (place, row) in shape.row_ranges().enumerate() {
            if layered && place > 0 && place % shape.rows == 0 && grid.kind() == TileKind::Char {
                self.text.push('\n');
            }
            for tile in row.filter_map(|index| grid.at(index)) {
                match tile {
                    Tile::Char(char) => self.text.push(char),
                    Tile::Number(number) => self.word(number),
                }
            }
            if ragged && std::mem::replace(&mut full_width, true) {
                self.text.truncate(self.text.trim_end_matches(' ').len());
            }
            self.end_line();
        }
        self.open_ended = measured;
    }
}

fn spelling(tiles: &[Value]) -> String {
    let chars = tiles.iter().filter_map(|tile| match tile {
        Value::Tile(Tile::Char(char)) => Some(*char),
        _ => None,
    });
    chars.collect()
}
