//! Values as text: in full for `print`, and cut short for messages.

use std::fmt::Write;

use super::{Evaluator, Route, Site, Step, tables};
use crate::diagnostic::Result;
use crate::model::Model;
use crate::value::{Point, Shape, Tile, Value};

/// How many items of a list or a set a message shows.
const ITEMS_SHOWN: usize = 12;

const NAMED_DIRECTIONS: [(Point, &str); 7] = [
    (Point::UP, "up"),
    (Point::DOWN, "down"),
    (Point::LEFT, "left"),
    (Point::RIGHT, "right"),
    (Point::ABOVE, "above"),
    (Point::BELOW, "below"),
    (Point::STILL, "still"),
];

/// Appends a value as `print` shows it: a lone tile, text or table is bare.
pub(super) fn append(out: &mut String, value: &Value, site: &Site) -> Result<()> {
    let mut printer = Printer { model: site.model, site: Some(site), out };
    match value {
        Value::Tile(Tile::Char(char)) => printer.push(char.encode_utf8(&mut [0; 4])),
        Value::Text(text) => printer.push(text),
        Value::Grid(_) | Value::Costs(_) | Value::Record(Value::TABLE, _) => printer.table(value),
        _ => printer.value(value),
    }
}

/// A value as it is written in a spec, for a message: a long list is cut short.
pub(crate) fn shown(model: &Model, value: &Value) -> String {
    let mut out = String::new();
    Printer { model, site: None, out: &mut out }.value(value).expect("only a budget can stop a printer");
    out
}

/// "1 move", "1,200 moves".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Says which cells a grid or a table has.
pub(super) fn extent(noun: &str, shape: Shape) -> String {
    let Shape { layers, rows, cols } = shape;
    match layers {
        _ if shape.cells() == 0 => format!("the {noun} has no cells"),
        1 => format!("the {noun} runs from cell(0, 0) to cell({}, {})", rows - 1, cols - 1),
        _ => format!("the {noun} runs from cell(0, 0, 0) to cell({}, {}, {})", layers - 1, rows - 1, cols - 1),
    }
}

impl Evaluator<'_> {
    /// Each distinct step as `--moves` prints it, for `Route::moves`.
    pub(crate) fn written_moves(&self, route: &Route) -> Result<Vec<String>> {
        route.steps.distinct().iter().map(|step| self.written_move(step)).collect()
    }

    /// A step as `--moves` prints it: `B`, `step(left)`.
    pub(crate) fn written_move(&self, step: &Step) -> Result<String> {
        let site = self.untyped_site(self.model.moves[step.mv].span, &self.board);
        site.work(4)?;
        write_step(self.model, step, Some(&site))
    }

    /// A step for a message.
    pub(crate) fn shown_move(&self, step: &Step) -> String {
        write_step(self.model, step, None).expect("only a budget can stop a printer")
    }
}

fn write_step(model: &Model, step: &Step, site: Option<&Site>) -> Result<String> {
    let mut out = model.moves[step.mv].name.clone();
    if !step.arguments.is_empty() {
        let count = step.arguments.len();
        Printer { model, site, out: &mut out }.items(["(", ")"], step.arguments.iter().cloned(), count)?;
    }
    Ok(out)
}

fn entry(table: &Value, cell: Point) -> Value {
    if let Value::Costs(costs) = table { costs.get(cell) } else { tables::entry(table, table.table_shape(), cell) }
}

struct Printer<'p> {
    model: &'p Model,
    /// With a site everything is printed, within its budget. Without one, long values are cut short.
    site: Option<&'p Site<'p>>,
    out: &'p mut String,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::NegativeInfinity => self.push("-infinity"),
            Value::Infinity => self.push("infinity"),
            Value::Int(number) | Value::Tile(Tile::Number(number)) => self.format(format_args!("{number}")),
            Value::Bool(truth) => self.format(format_args!("{truth}")),
            Value::Dir(dir) => match NAMED_DIRECTIONS.iter().find(|(named, _)| named == dir) {
                Some((_, name)) => self.push(name),
                None => self.point("dir", *dir),
            },
            Value::Cell(cell) => self.point("cell", *cell),
            Value::Tile(Tile::Char(char)) => self.quoted('\'', char.encode_utf8(&mut [0; 4])),
            Value::Enum(of, place) => self.push(&self.model.enums[*of as usize].variants[*place as usize]),
            Value::List(_) => self.items(["[", "]"], value.items(), value.count()),
            Value::Set(_) => self.items(["{", "}"], value.items(), value.count()),
            Value::Grid(_) | Value::Costs(_) | Value::Record(Value::TABLE, _) => {
                let shape = value.table_shape();
                let row =
                    |first: Point| Value::list((0..shape.cols as i64).map(|col| entry(value, Point { col, ..first })));
                let rows = tables::cells_of(Shape { cols: 1, ..shape }).map(row);
                self.items(["table(", ")"], rows, shape.layers * shape.rows)
            }
            Value::Record(of, values) => {
                for (place, name) in self.model.records[*of as usize].0.iter().enumerate() {
                    self.push(if place == 0 { "(" } else { ", " })?;
                    self.push(name)?;
                    self.push(if name.is_empty() { "" } else { " = " })?;
                    self.value(&values[place])?;
                }
                self.push(if values.is_empty() { "()" } else { ")" })
            }
            Value::Text(text) => self.quoted('"', text),
        }
    }

    /// One line for each row, and a blank line between layers.
    fn table(&mut self, table: &Value) -> Result<()> {
        for cell in tables::cells_of(table.table_shape()) {
            let value = entry(table, cell);
            self.push(match (cell.parts(), &value) {
                ([0, 0, 0], _) | ([_, _, (1..)], Value::Tile(Tile::Char(_))) => "",
                ([_, 0, 0], _) => "\n\n",
                ([_, _, 0], _) => "\n",
                _ => " ",
            })?;
            match value {
                Value::Tile(Tile::Char(char)) => self.push(char.encode_utf8(&mut [0; 4]))?,
                other => self.value(&other)?,
            }
        }
        Ok(())
    }

    fn point(&mut self, name: &str, Point { layer, row, col }: Point) -> Result<()> {
        match layer {
            0 => self.format(format_args!("{name}({row}, {col})")),
            _ => self.format(format_args!("{name}({layer}, {row}, {col})")),
        }
    }

    fn items(&mut self, [open, close]: [&str; 2], items: impl Iterator<Item = Value>, count: usize) -> Result<()> {
        self.push(open)?;
        for (place, item) in items.enumerate() {
            self.push(if place == 0 { "" } else { ", " })?;
            if self.site.is_none() && (place == ITEMS_SHOWN || self.out.len() > 20 * ITEMS_SHOWN) {
                self.format(format_args!("… {} more", count - place))?;
                break;
            }
            self.value(&item)?;
        }
        self.push(close)
    }

    fn quoted(&mut self, quote: char, text: &str) -> Result<()> {
        self.make_room(text.len())?;
        self.out.push(quote);
        for char in text.chars() {
            match char {
                '\n' => self.out.push_str("\\n"),
                _ if char == quote || char == '\\' || (char, quote) == ('{', '"') => self.out.extend(['\\', char]),
                _ => self.out.push(char),
            }
        }
        self.out.push(quote);
        Ok(())
    }

    fn push(&mut self, text: &str) -> Result<()> {
        self.make_room(text.len())?;
        self.out.push_str(text);
        Ok(())
    }

    fn format(&mut self, short: std::fmt::Arguments) -> Result<()> {
        self.make_room(32)?;
        self.out.write_fmt(short).expect("a string accepts any text");
        Ok(())
    }

    fn make_room(&mut self, bytes: usize) -> Result<()> {
        match self.site {
            Some(site) if self.out.len() + bytes > self.out.capacity() => site.reserve(self.out.len().max(bytes)),
            Some(site) => site.work(4 + bytes / 16),
            None => Ok(()),
        }
    }
}
