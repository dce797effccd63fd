//! How the state is cut into fluents, and which values each may have.

use std::ops::Range;
use std::rc::Rc;

use super::{Flow, Stop, Values};
use crate::diagnostic::Span;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::report::Missed;
use crate::eval::State;
use crate::model::Type;
use crate::value::{Shape, Value};

/// An index into all the fluents, which are numbered variable by variable.
pub(crate) type Fluent = usize;

const MAX_CELLS: usize = 1 << 14;
/// The most values of a fluent that is not a cell, and the most items of a list or of a set of anything but cells.
const MAX_VALUES: usize = 256;

pub(crate) struct Fluents {
    pub(crate) variables: Vec<Variable>,
    /// What differs between states but has no fluents. To read it gives `Unknown`.
    left_out: Vec<Place>,
    pub(super) shape: Shape,
}

/// The board or a state variable, if it differs between states.
pub(crate) struct Variable {
    pub(crate) place: Place,
    pub(crate) parts: Parts,
    /// What names each fluent: a cell, a place in the list, or an item that the set may hold. They ascend.
    pub(crate) keys: Vec<Value>,
    /// The values that any of its fluents may have, ascending.
    pub(crate) domain: Vec<Value>,
    first: Fluent,
    /// The domain, as the table of a term that reads a fluent; and all its places.
    pub(super) identity: Rc<[Option<Value>]>,
    pub(super) all: Values,
}

/// What a variable's fluents are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parts {
    Whole,
    /// Of the board, or of a table of its shape.
    Tiles,
    Items,
    /// Of the record with this id.
    Fields(u32),
    /// Whether the set holds each key.
    Members,
}

impl Fluents {
    pub(super) fn new(problem: &Problem, starts: &[State], span: Span, effort: &Effort<'_>) -> Flow<Fluents> {
        let (usage, board) = (problem.usage(), &starts[0].board);
        let shape = board.shape();
        if shape.cells() > MAX_CELLS {
            return Err(Stop::Refused(Missed::at(span, format!("the board has more than {MAX_CELLS} cells"))));
        }
        effort.spend(shape.cells() * (1 + problem.variables.len()))?;
        let cells: Vec<Value> = shape.indices().map(|index| Value::Cell(shape.point(index))).collect();
        let mut fluents = Fluents { variables: Vec::new(), left_out: Vec::new(), shape };
        if usage.writes(Place::Board) {
            let tiles = board.census().map(|(tile, _)| Value::Tile(tile)).collect();
            fluents.add(Place::Board, Some((Parts::Tiles, cells.clone(), tiles)));
        }
        for (var, ty) in problem.variables.iter().enumerate() {
            let values: Vec<&Value> = starts.iter().map(|start| &start.vars[var]).collect();
            if usage.writes(Place::Var(var)) || values.iter().any(|own| *own != values[0]) {
                fluents.add(Place::Var(var), cut(ty, &values, shape, &cells));
            }
        }
        fluents.renumber();
        Ok(fluents)
    }

    fn add(&mut self, place: Place, cut: Option<(Parts, Vec<Value>, Vec<Value>)>) {
        let Some((parts, keys, domain)) = cut else { return self.left_out.push(place) };
        let (identity, all) = Default::default();
        let variable = Variable { place, parts, keys: sorted(keys), domain: sorted(domain), first: 0, identity, all };
        if self.is_small(&variable) { self.variables.push(variable) } else { self.left_out.push(place) }
    }

    fn is_small(&self, variable: &Variable) -> bool {
        let is_few = |values: &[Value]| {
            values.iter().filter(|own| !matches!(own, Value::Cell(cell) if self.shape.contains(*cell))).count()
                <= MAX_VALUES
        };
        is_few(&variable.keys) && is_few(&variable.domain)
    }

    fn renumber(&mut self) {
        let mut next = 0;
        for variable in &mut self.variables {
            variable.first = next;
            variable.identity = variable.domain.iter().cloned().map(Some).collect();
            variable.all = (0..variable.domain.len() as u16).collect();
            next += variable.keys.len();
        }
    }

    /// Adds values to the domains, or items to the keys of sets. Gives the variables that must now be left out.
    pub(super) fn widen(&mut self, new_values: Vec<(usize, Value)>, may_grow: bool) -> Vec<Place> {
        let mut overgrown = Vec::new();
        for index in 0..self.variables.len() {
            let new: Vec<Value> = new_values.iter().filter(|own| own.0 == index).map(|own| own.1.clone()).collect();
            if new.is_empty() {
                continue;
            }
            let variable = &mut self.variables[index];
            let old = if variable.parts == Parts::Members { &mut variable.keys } else { &mut variable.domain };
            *old = sorted([&old[..], &new, &ahead(old, &new)].concat());
            overgrown.extend(Some(variable.place).filter(|_| !may_grow));
            overgrown.extend(Some(&self.variables[index]).filter(|own| !self.is_small(own)).map(|own| own.place));
        }
        self.renumber();
        overgrown
    }

    pub(super) fn leave_out(&mut self, place: Place) {
        self.variables.retain(|variable| variable.place != place);
        self.left_out.push(place);
        self.renumber();
    }

    pub(super) fn is_left_out(&self, place: Place) -> bool {
        self.left_out.contains(&place)
    }

    pub(crate) fn len(&self) -> usize {
        self.variables.last().map_or(0, |last| last.fluents().end)
    }

    /// The index in `variables`.
    pub(crate) fn index_of(&self, place: Place) -> Option<usize> {
        self.variables.iter().position(|variable| variable.place == place)
    }

    pub(crate) fn owner(&self, fluent: Fluent) -> &Variable {
        self.variables.iter().find(|variable| fluent < variable.fluents().end).expect("the fluent is in range")
    }

    /// `None` if the state's value is not in the domain.
    pub(crate) fn value_in(&self, fluent: Fluent, state: &State) -> Option<u16> {
        let variable = self.owner(fluent);
        let (index, key) = (fluent - variable.first, variable.key(fluent));
        let value = match (variable.parts, variable.place) {
            (Parts::Whole, Place::Var(var)) => state.vars[var].clone(),
            (Parts::Members, Place::Var(var)) => {
                Value::Bool(matches!(&state.vars[var], Value::Set(set) if set.contains(key)))
            }
            (Parts::Tiles, Place::Var(var)) => match &state.vars[var] {
                table if table.table_shape() != self.shape => return None,
                Value::Grid(grid) => Value::Tile(grid.get(key.point())?),
                table => table.table_values()[index].clone(),
            },
            (_, Place::Var(var)) => state.vars[var].listed()?.get(index)?.clone(),
            _ => Value::Tile(state.board.get(key.point())?),
        };
        variable.place_of(&value)
    }
}

impl Variable {
    pub(crate) fn fluents(&self) -> Range<Fluent> {
        self.first..self.first + self.keys.len()
    }

    pub(crate) fn fluent(&self, key: &Value) -> Option<Fluent> {
        self.keys.binary_search(key).ok().map(|index| self.first + index)
    }

    pub(crate) fn key(&self, fluent: Fluent) -> &Value {
        &self.keys[fluent - self.first]
    }

    /// A value's place in the domain.
    pub(crate) fn place_of(&self, value: &Value) -> Option<u16> {
        self.domain.binary_search(value).ok().map(|place| place as u16)
    }
}

/// The parts, keys and first domain of a variable with these values in the starts. `None` if it is to be left out.
fn cut(ty: &Type, starts: &[&Value], shape: Shape, cells: &[Value]) -> Option<(Parts, Vec<Value>, Vec<Value>)> {
    // A cell would otherwise spread by one step in each pass.
    let with_cells = |values: Vec<Value>, has_cells: bool| [&values[..], if has_cells { cells } else { &[] }].concat();
    let places = |len: usize| (0..len as i64).map(Value::Int).collect();
    let listed = |parts: Parts, has_cells: bool| {
        let lists = starts.iter().map(|start| start.listed()).collect::<Option<Vec<&[Value]>>>()?;
        let is_even = lists.iter().all(|own| own.len() == lists[0].len() && own.len() <= MAX_VALUES);
        is_even.then(|| (parts, places(lists[0].len()), with_cells(lists.concat(), has_cells)))
    };
    match ty {
        _ if ty.is_scalar() => {
            Some((Parts::Whole, places(1), with_cells(starts.iter().copied().cloned().collect(), *ty == Type::Cell)))
        }
        Type::List(item) if item.is_scalar() => listed(Parts::Items, **item == Type::Cell),
        Type::Record(id, fields) if fields.iter().all(Type::is_scalar) => {
            listed(Parts::Fields(*id), fields.contains(&Type::Cell))
                .filter(|_| fields.iter().all(|own| *own == fields[0]))
        }
        Type::Grid | Type::Table(_) if !matches!(ty, Type::Table(item) if !item.is_scalar()) => {
            let values = starts.iter().map(|start| table_values(start, shape)).collect::<Option<Vec<Vec<Value>>>>()?;
            Some((Parts::Tiles, cells.to_vec(), values.concat()))
        }
        Type::Set(item) if item.is_scalar() && starts.iter().all(|start| start.count() <= MAX_CELLS) => {
            let items = with_cells(starts.iter().flat_map(|start| start.items()).collect(), **item == Type::Cell);
            Some((Parts::Members, items, vec![Value::Bool(false), Value::Bool(true)]))
        }
        _ => None,
    }
}

/// The values of a table in reading order, if it has this shape.
pub(super) fn table_values(table: &Value, shape: Shape) -> Option<Vec<Value>> {
    match table {
        _ if table.table_shape() != shape => None,
        Value::Grid(grid) => shape.indices().map(|index| grid.at(index).map(Value::Tile)).collect(),
        _ => Some(table.table_values().to_vec()),
    }
}

/// For ints that have spread, as many again beyond them. A counter then takes few passes to reach its bound.
fn ahead(old: &[Value], new: &[Value]) -> Vec<Value> {
    let (Some(&Value::Int(low)), Some(&Value::Int(high))) = (old.first(), old.last()) else { return Vec::new() };
    let count = old.len().min(MAX_VALUES.saturating_sub(old.len() + new.len()) / 2) as i64;
    let has = |int: Option<i64>| int.is_some_and(|int| new.contains(&Value::Int(int)));
    let below = (low.saturating_sub(count)..low).filter(|_| has(low.checked_sub(1)));
    let above = (high..high.saturating_add(count)).filter(|_| has(high.checked_add(1)));
    below.chain(above).map(Value::Int).collect()
}

fn sorted(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_unstable();
    values.dedup();
    values
}
