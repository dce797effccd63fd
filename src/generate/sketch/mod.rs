//! A level that is being drawn. Its text is the only copy: each change to the board gives a new text, in which as little
//! as possible differs, so that titles, comments and the other cases stay as they were written.

mod brush;
mod renew;
mod resize;
mod splice;

use std::ops::Range;

pub use brush::Brush;

use super::Generator;
use super::draft::{Draft, Scope};
use super::plan::Plan;
use crate::diagnostic::{Diagnostic, Result};
use crate::input::{self, Places};
use crate::model::{GridForm, InputKind, Notation, all_steps};
use crate::solution::{Drawer, Scene};
use crate::value::{Board, Point, Tile, Value};
use crate::{Engine, Options, Spec};

/// One case of an input, which need not be valid yet.
pub struct Sketch<'a> {
    plan: Plan<'a>,
    text: &'a str,
    draft: Draft,
    case: usize,
    places: Places,
    globals: Vec<Value>,
}

/// The text of a level after a change.
#[derive(Clone, Debug)]
pub struct Edited {
    /// All of the input.
    pub text: String,
    /// Whether more than the change had to be written anew, which may have lost comments or a layout.
    pub is_rewritten: bool,
}

impl<'a> Sketch<'a> {
    /// The case of `text` at a place, or else the last. Its tiles and the spec's `expect`s are not checked.
    ///
    /// # Errors
    /// The text has not the form that the spec reads.
    pub fn new(spec: &'a Spec, text: &'a str, case: usize, options: &Options) -> Result<Sketch<'a>> {
        let plan = Plan::new(spec, options);
        let Reading { draft, places, globals } = read(&plan, text, case)?;
        Ok(Sketch { case: case.min(draft.cases.len().saturating_sub(1)), plan, text, draft, places, globals })
    }

    /// How many cases the input has.
    pub fn cases(&self) -> usize {
        self.plan.cases.as_ref().map_or(1, |_| self.draft.cases.len())
    }

    /// `None` if there is no board.
    pub fn scene(&self) -> Option<Scene> {
        self.board().map(|board| self.drawer(board).level(board))
    }

    /// What can be put on the board.
    pub fn brushes(&self) -> Vec<Brush> {
        self.board().map_or(Vec::new(), |board| brush::all(self, board))
    }

    /// Whether the spec lets the rows and the columns vary.
    pub fn free_sides(&self) -> [bool; 2] {
        [0, 1].map(|axis| {
            self.board().is_some() && self.form().is_some_and(|form| resize::is_free(&self.plan, form, axis))
        })
    }

    /// The cell, counted in reading order, whose text is exactly these bytes.
    pub fn cell_at(&self, bytes: Range<usize>) -> Option<usize> {
        let first = self.places.cells.partition_point(|place| place.start < bytes.start);
        self.places.cells.get(first).filter(|place| place.range() == bytes).map(|_| first)
    }

    /// The text with a tile on each of `cells`. One that must be alone moves to the last of them.
    ///
    /// # Errors
    /// `tile` is not one tile as the input would write it, or the input could not hold the result.
    pub fn painted(&self, cells: &[usize], tile: &str) -> Result<Edited> {
        let (Some(old), Some(notation)) = (self.board(), self.form().and_then(GridForm::notation)) else {
            return Err(refusal("this spec reads no tiles"));
        };
        let tile = parse_tile(tile, notation).ok_or_else(|| refusal(format!("this grid cannot hold `{tile}`")))?;
        let (shape, drawer, palette) = (old.shape(), self.drawer(old), self.plan.palette(old.kind()));
        let (mut board, mut cells) = (old.clone(), cells);
        for single in palette.singles.iter().filter(|single| single.contains(tile.code())) {
            cells = &cells[cells.len().saturating_sub(1)..];
            for index in super::palette::holders(old, single) {
                let under = old.at(index).map(|own| drawer.ground(own)).filter(|own| !single.contains(own.code()));
                board.set(index, under.unwrap_or(palette.tile(palette.plain)));
            }
        }
        cells.iter().filter_map(|place| shape.index(shape.cell(*place)?)).for_each(|index| board.set(index, tile));
        let mut draft = self.draft.clone();
        draft.scope_mut(self.board_scope()).board = Some(board.into());
        splice::text(self, &draft)
    }

    /// The text in which the cell that is read as `name` is at a place.
    ///
    /// # Errors
    /// No such cell is read, or the place is off the board.
    pub fn pinned(&self, name: &str, place: usize) -> Result<Edited> {
        let cell =
            self.board().and_then(|board| board.shape().cell(place)).ok_or_else(|| refusal("there is no such cell"))?;
        let is_named = |global: &usize| self.plan.model.globals[*global].name == name;
        let global =
            self.plan.forms.keys().copied().find(is_named).filter(|own| matches!(self.globals[*own], Value::Cell(_)));
        let global = global.ok_or_else(|| refusal(format!("`{name}` is not read as a cell")))?;
        splice::text(self, &self.with_value(self.draft.clone(), global, Value::Cell(Point { layer: 0, ..cell })))
    }

    /// The text with a board of so many rows and columns, as far as the spec allows. What else depends on the size follows.
    ///
    /// # Errors
    /// The spec allows no size that is nearer.
    pub fn resized(&self, sides: [usize; 2]) -> Result<Edited> {
        splice::text(self, &resize::draft(self, sides)?)
    }

    /// An input with only this case, and a generator of inputs that could take its place.
    pub fn alone(&self) -> (Generator<'a>, String) {
        renew::alone(self)
    }

    /// The text with the first case of `input` in the place of this one. If this is the only one, that is `input`.
    ///
    /// # Errors
    /// The two differ in what their cases share.
    pub fn replaced(&self, input: &str) -> Result<Edited> {
        renew::replaced(self, input)
    }

    /// The scope of the case, if the input has cases.
    fn case_scope(&self) -> Option<usize> {
        (self.case < self.draft.cases.len()).then_some(self.case)
    }

    fn board_scope(&self) -> Option<usize> {
        self.case_scope().filter(|case| self.draft.cases[*case].board.is_some())
    }

    fn board(&self) -> Option<&Board> {
        self.draft.scope(self.board_scope()).board.as_deref().filter(|own| own.shape().cells() > 0 && self.cases() > 0)
    }

    fn form(&self) -> Option<&'a GridForm> {
        let steps = all_steps(&self.plan.model.input).into_iter();
        steps.filter_map(|step| if let InputKind::Grid(None, form) = &step.kind { Some(form) } else { None }).next()
    }

    fn drawer(&self, board: &Board) -> Drawer<'_> {
        Drawer::new(self.plan.model, board, &self.globals)
    }

    /// `draft` with a new value of a global, in whichever scope reads that.
    fn with_value(&self, mut draft: Draft, global: usize, value: Value) -> Draft {
        let scope = self.case_scope().filter(|case| draft.cases[*case].values.contains_key(&global));
        draft.scope_mut(scope).values.insert(global, value);
        draft
    }
}

/// An input's values, with the places and the globals of one case.
#[derive(Default)]
struct Reading {
    draft: Draft,
    places: Places,
    globals: Vec<Value>,
}

fn read(plan: &Plan, text: &str, case: usize) -> Result<Reading> {
    let budget = plan.options.budget();
    let (mut evaluator, mut reading) = (plan.spec.evaluator(&budget, Engine::Reference), Reading::default());
    input::read_unfinished(text, &mut evaluator, &mut |evaluator, places| {
        if reading.draft.cases.len() <= case {
            (reading.places, reading.globals) = (places.clone(), evaluator.globals.clone());
        }
        reading.draft.cases.extend(plan.cases.iter().map(|cases| Scope::taken(&cases.block, evaluator)));
    })?;
    reading.draft.shared = Scope::taken(&plan.shared, &evaluator);
    Ok(reading)
}

fn parse_tile(text: &str, notation: Notation) -> Option<Tile> {
    match notation {
        Notation::Characters => text.parse().ok().filter(|char: &char| !char.is_control()).map(Tile::Char),
        Notation::Digits => text.parse().ok().filter(|digit| (0..=9).contains(digit)).map(Tile::Number),
        Notation::Numbers => text.parse().ok().filter(|number| *number != i64::MIN).map(Tile::Number),
    }
}

fn written(tile: Tile) -> String {
    match tile {
        Tile::Char(char) => char.to_string(),
        Tile::Number(number) => number.to_string(),
    }
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::input("cannot-draw", message)
}
