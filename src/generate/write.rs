//! Writes a draft as a judge would: a line for each `read`, each row, and each item of a list that is more than a
//! number, a tile or a choice.

use std::fmt::Write;

use super::draft::{Draft, Scope, parts};
use super::plan::Plan;
use crate::model::{GridForm, InputKind, InputStep, ListCount, ListForm, Notation, ReadForm, ReadItem, ReadKind};
use crate::value::{Board, Tile, Value};

/// Texts that stand between two items with no space on either side.
const JOINERS: [&str; 6] = [",", "-", "=", "x", ".", ".."];

/// `closing` is the pass that ends the cases.
pub(super) fn write(plan: &Plan, draft: &Draft, closing: Option<&Scope>) -> String {
    let mut writer = Writer::default();
    for step in plan.shared.steps {
        writer.step(step, &draft.shared);
        if let (InputKind::Cases(..), Some(cases)) = (&step.kind, &plan.cases) {
            let passes = draft.cases.iter().map(|case| (&cases.block, case)).chain(cases.closing.as_ref().zip(closing));
            passes.for_each(|(block, scope)| block.steps.iter().for_each(|step| writer.step(step, scope)));
        }
    }
    writer.text
}

/// The rows of a grid alone.
pub(super) fn rows(form: &GridForm, grid: &Board) -> String {
    let mut writer = Writer::default();
    writer.grid(form, grid);
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    /// Whether the next item needs a space before it.
    spaced: bool,
    /// Whether the last thing written is a grid that only a blank line would end.
    open_ended: bool,
    /// Whether the last thing written would run on into a text that touched it, as a word does.
    runs_on: bool,
    /// Whether a `line of` is being written, which no line end may break.
    in_line: bool,
}

impl Writer {
    fn step(&mut self, step: &InputStep, scope: &Scope) {
        match &step.kind {
            InputKind::Read(items) => {
                items.iter().for_each(|item| self.item(item, item.global().and_then(|at| scope.values.get(&at))));
                self.end_line();
            }
            InputKind::Grid(id, form) => scope.grid(*id).into_iter().for_each(|grid| self.grid(form, grid)),
            _ => {}
        }
    }

    fn item(&mut self, item: &ReadItem, value: Option<&Value>) {
        match (&item.kind, value) {
            (ReadKind::Text(text), _) => self.punctuation(text),
            (ReadKind::Value(_, ReadForm::Choice(texts)), Some(Value::Text(text))) => {
                self.punctuation(text.trim());
                self.runs_on = texts.iter().any(|longer| longer != text && longer.trim().starts_with(text.trim()));
                self.spaced |= self.runs_on;
            }
            (ReadKind::Value(_, form), Some(value)) => self.value(form, value),
            (_, None) => {}
        }
    }

    /// `3,4` and `x=3` rather than `3 , 4`, as the user's program will expect.
    fn punctuation(&mut self, text: &str) {
        let touches = text.starts_with([',', ';', ':', '.', '/', ')', ']']) || JOINERS.contains(&text);
        self.spaced &= self.runs_on || !touches;
        self.word(text);
        self.spaced = !text.ends_with(['=', '/', '(', '[', '#']) && !JOINERS.contains(&text);
    }

    fn value(&mut self, form: &ReadForm, value: &Value) {
        match (form, value) {
            (ReadForm::List(list), _) => self.list(list, parts(value)),
            (ReadForm::Record(_, fields), _) => {
                let mut values = parts(value).iter();
                fields.iter().for_each(|field| self.item(field, field.global().and_then(|_| values.next())));
            }
            (ReadForm::Grid(form, _), Value::Grid(grid)) => self.grid(form, grid),
            (ReadForm::Cell(first), Value::Cell(cell)) => {
                self.word(cell.row.saturating_add(*first));
                self.word(cell.col.saturating_add(*first));
            }
            (_, Value::Int(number)) => self.word(number),
            (_, Value::Text(text)) => self.word(text.trim()),
            (_, Value::Tile(_)) => self.word(spelling(std::slice::from_ref(value))),
            (_, word) => {
                self.word(spelling(parts(word)));
                self.runs_on = true;
            }
        }
    }

    fn list(&mut self, list: &ListForm, items: &[Value]) {
        let is_short = matches!(list.item, ReadForm::Int(_) | ReadForm::Tile(_) | ReadForm::Choice(_));
        let (is_line, was_in_line) = (matches!(list.count, ListCount::Line), self.in_line);
        let is_by_lines = !is_short && !is_line && list.apart.is_none();
        self.in_line |= is_line;
        for (place, item) in items.iter().enumerate() {
            match &list.apart {
                Some(separator) if place > 0 => {
                    // The separator ends a word.
                    self.runs_on &= !matches!(list.item, ReadForm::Word(_));
                    self.punctuation(separator);
                }
                None if is_by_lines => self.end_line(),
                None if place > 0 && matches!(item, Value::Tile(_)) => self.spaced = false,
                _ => {}
            }
            self.value(&list.item, item);
        }
        self.in_line = was_in_line;
        if is_by_lines || is_line {
            self.end_line();
        }
    }

    fn close_grid(&mut self) {
        if std::mem::take(&mut self.open_ended) {
            self.text.push('\n');
        }
    }

    fn word(&mut self, word: impl std::fmt::Display) {
        self.close_grid();
        self.runs_on = false;
        let space = if std::mem::replace(&mut self.spaced, true) { " " } else { "" };
        write!(self.text, "{space}{word}").expect("a string takes any text");
    }

    fn end_line(&mut self) {
        if self.in_line {
            return;
        }
        self.spaced = false;
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn grid(&mut self, form: &GridForm, grid: &Board) {
        let Some(notation) = form.notation() else { return };
        let ragged = matches!(form, GridForm::Measured { ragged: true, .. });
        self.end_line();
        self.close_grid();
        let layered = matches!(form, GridForm::Sized(size, _) if size.layers.is_some());
        let shape = grid.shape();
        // One row must keep its trailing spaces if the grid would otherwise come out narrower.
        let mut full_width =
            shape.row_ranges().any(|row| !row.is_empty() && grid.at(row.end - 1) != Some(Tile::Char(' ')));
        for (place, row) in shape.row_ranges().enumerate() {
            if layered && place > 0 && place % shape.rows == 0 && notation != Notation::Numbers {
                self.text.push('\n');
            }
            for tile in row.filter_map(|index| grid.at(index)) {
                match tile {
                    Tile::Char(char) => self.text.push(char),
                    Tile::Number(digit) if notation == Notation::Digits => {
                        self.text.extend(char::from_digit(digit as u32, 10))
                    }
                    Tile::Number(number) => self.word(number),
                }
            }
            if ragged && std::mem::replace(&mut full_width, true) {
                self.text.truncate(self.text.trim_end_matches(' ').len());
            }
            self.end_line();
        }
        self.open_ended = matches!(form, GridForm::Measured { .. });
    }
}

fn spelling(tiles: &[Value]) -> String {
    let chars = tiles.iter().filter_map(|tile| match tile {
        Value::Tile(Tile::Char(char)) => Some(*char),
        _ => None,
    });
    chars.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::fit::Cut;
    use crate::generate::{Scale, Workshop};
    use crate::{Options, Spec};

    #[test]
    fn a_text_reads_back_to_the_values_written() {
        for input in [
            r#"read K in 0..=5, xs = K of int in -9..=9, ts = K of tile in '0'..='9', n, ps = K of cell from 1"#,
            r#"read a = line of int, b = line of word, m = many of line of 2 of int apart "-""#,
            r#"read m = many of many of int in -5..=5 apart "," apart ";", "end"
               read ws = many of word in '+'..='/' apart ",""#,
            r#"read rs = many of (a as "x" | "xx" | ".", b as "x" | "." | "..", w as word, ",", n) apart "/""#,
            r#"read ways = many of "x" | "y" | "xy", rs = line of (n in 0..=2, g = grid n by 2 of numbers)"#,
            r#"read gs = 2 of grid, hs = 2 of (n in 1..=3, g = grid n by n by 2 of digits)
               read ks = many of grid of numbers"#,
            r#"read gs = many of (name as word, g = grid of digits) apart "---""#,
        ] {
            let spec = Spec::compile(&format!("puzzle \"Test\"\ninput {{ {input} }}\nanswer 0\n")).unwrap();
            let plan = Plan::new(&spec, &Options::new());
            for seed in 0..40 {
                let (mut workshop, nothing) = (Workshop::new(&plan, seed, Scale::UpTo(4)), Scope::default());
                let shared = workshop.fit(&plan.shared, &nothing, &nothing, Cut::default()).unwrap();
                let draft = Draft { shared, cases: Vec::new() };
                let text = write(&plan, &draft, None);
                let read = Draft::read(&plan, &text).unwrap_or_else(|error| panic!("{input}: {error}\n{text}"));
                assert!(read.shared.values == draft.shared.values, "{input}\n{text}");
            }
        }
    }
}
