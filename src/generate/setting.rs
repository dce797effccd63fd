//! Values that the user has fixed, as in `--set H=5`.

use std::collections::BTreeMap;

use super::draft::{Draft, parts};
use super::numbers::Numbers;
use super::plan::{Plan, walk_forms};
use crate::diagnostic::Diagnostic;
use crate::eval::shown;
use crate::model::{GlobalId, GridForm, InputKind, Model, ReadForm, all_steps};
use crate::value::{Point, Tile, Value};

/// The names of a board's sides, for a grid whose size is not read.
const SIDES: [&str; 2] = ["rows", "cols"];

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub(super) integers: BTreeMap<GlobalId, Numbers>,
    /// Cells, tiles, words and texts. Like an integer, one that is set for a list holds for each item.
    pub(super) values: BTreeMap<GlobalId, Value>,
    pub(super) sides: [Option<Numbers>; 2],
}

impl Settings {
    /// The error says what is wrong with the name or the value.
    pub(super) fn set(&mut self, model: &Model, name: &str, text: &str) -> Result<(), String> {
        let (mut items, mut names) = (Vec::new(), Vec::new());
        for step in all_steps(&model.input) {
            match &step.kind {
                InputKind::Read(_) => walk_forms(step, &mut |global, form| items.push((global, form))),
                InputKind::Grid(None, GridForm::Measured { .. }) => names.extend(SIDES),
                _ => {}
            }
        }
        let measured = !names.is_empty();
        items.retain(|(_, form)| !matches!(form, ReadForm::List(_) | ReadForm::Record(..) | ReadForm::Grid(..)));
        names.extend(items.iter().map(|(global, _)| model.globals[*global].name.as_str()));
        if !names.contains(&name) {
            let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
            return Err(match names.is_empty() {
                true => "this spec reads no value that can be set".to_owned(),
                false => format!("this spec reads no value `{name}`; you can set {}", names.join(", ")),
            });
        }
        items.retain(|(global, _)| model.globals[*global].name == name);
        if let Some(side) = SIDES.iter().position(|side| measured && items.is_empty() && *side == name) {
            self.sides[side] = Some(integers(text)?);
        }
        items.into_iter().try_for_each(|(global, form)| self.set_item(model, global, form, text))
    }

    fn set_item(&mut self, model: &Model, global: GlobalId, form: &ReadForm, text: &str) -> Result<(), String> {
        let is_ranged = matches!(form, ReadForm::Tile(Some(_)) | ReadForm::Word(Some(_)));
        let tiles = || {
            let tile = |char: char| match !char.is_whitespace() && (is_ranged || model.symbols.covers(Tile::Char(char)))
            {
                true => Ok(Value::Tile(Tile::Char(char))),
                false => Err(format!("{char:?} is not a tile that this spec can read here")),
            };
            text.chars().map(tile).collect::<Result<Vec<Value>, String>>()
        };
        let value = match form {
            &ReadForm::Cell(first) => {
                let number = |text: &str| text.trim().parse::<i64>().ok()?.checked_sub(first).filter(|at| *at >= 0);
                let cell =
                    text.split_once([',', ' ']).and_then(|(row, col)| Some(Point::flat(number(row)?, number(col)?)));
                Value::Cell(cell.ok_or(format!("a cell is a row and a column from {first}, such as `2,3`"))?)
            }
            ReadForm::Tile(_) if text.chars().count() != 1 => return Err("a tile is one character".to_owned()),
            ReadForm::Tile(_) => tiles()?.remove(0),
            ReadForm::Word(_) if text.is_empty() => return Err("a word is at least one character".to_owned()),
            ReadForm::Word(_) => Value::list(tiles()?),
            ReadForm::Choice(texts) => {
                let choices: Vec<String> = texts.iter().map(|choice| format!("`{}`", choice.trim())).collect();
                let chosen = texts.iter().find(|choice| choice.trim() == text.trim());
                Value::Text(chosen.ok_or(format!("the value must be one of {}", choices.join(", ")))?.clone())
            }
            _ => {
                self.integers.insert(global, integers(text)?);
                return Ok(());
            }
        };
        self.values.insert(global, value);
        Ok(())
    }

    /// Fails if an input has another value than one that was set.
    pub(super) fn admit(&self, plan: &Plan, draft: &Draft) -> Result<(), Diagnostic> {
        for (case, scope) in draft.places().zip(draft.scopes()) {
            let sides = scope.board.iter().flat_map(|board| [board.shape().rows, board.shape().cols]);
            let mut sides = sides.zip(&self.sides).zip(SIDES);
            let mut misfit = sides.find_map(|((side, set), name)| outside(name, side as i64, set.as_ref()?));
            for (global, value) in &scope.values {
                misfit = misfit.or_else(|| self.misfit(plan, *global, plan.forms.get(global)?, value));
            }
            if let Some(message) = misfit {
                let error = Diagnostic::input("out-of-range", message);
                return Err(case
                    .iter()
                    .fold(error, |error, done| error.with_note(format!("in case {} of the input", done + 1))));
            }
        }
        Ok(())
    }

    /// Says which part of a value, which `form` reads, is not as it was set.
    fn misfit(&self, plan: &Plan, global: GlobalId, form: &ReadForm, value: &Value) -> Option<String> {
        let name = &plan.model.globals[global].name;
        match (form, value) {
            (ReadForm::List(list), _) => {
                parts(value).iter().find_map(|item| self.misfit(plan, global, &list.item, item))
            }
            (ReadForm::Record(_, fields), _) => {
                let mut fields = fields.iter().filter_map(|field| field.value()).zip(parts(value));
                fields.find_map(|((global, form), value)| self.misfit(plan, global, form, value))
            }
            (_, Value::Int(number)) => outside(name, *number, self.integers.get(&global)?),
            _ => self.values.get(&global).filter(|set| *set != value).map(|set| {
                let written = |own: &Value| match (form, own) {
                    (ReadForm::Cell(first), Value::Cell(cell)) => format!("{},{}", cell.row + first, cell.col + first),
                    _ => shown(plan.model, own),
                };
                format!("{name} is {}, but `--set` wants {}", written(value), written(set))
            }),
        }
    }

    pub(super) fn fixes(&self, global: GlobalId) -> bool {
        self.values.contains_key(&global) || self.integers.get(&global).is_some_and(|numbers| numbers.len() == 1)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.integers.is_empty() && self.values.is_empty() && self.sides == [None, None]
    }
}

fn outside(name: &str, number: i64, set: &Numbers) -> Option<String> {
    let (first, last) = set.ends().filter(|_| !set.contains(number))?;
    let wanted = if first == last { first.to_string() } else { format!("{first}..={last}") };
    Some(format!("{name} is {number}, but `--set` wants {wanted}"))
}

/// `5`, `2..=8` or `2..9`.
fn integers(text: &str) -> Result<Numbers, String> {
    let number = |text: &str| text.trim().replace('_', "").parse::<i64>().ok();
    let ends = match text.split_once("..") {
        None => number(text).zip(number(text)),
        Some((first, rest)) => number(first).zip(match rest.strip_prefix('=') {
            Some(last) => number(last),
            None => number(rest).and_then(|end| end.checked_sub(1)),
        }),
    };
    let numbers = ends.map(|(first, last)| Numbers::range(first, last)).filter(|numbers| !numbers.is_empty());
    numbers.ok_or_else(|| "the value must be an integer, or a range such as `2..=8`".to_owned())
}
