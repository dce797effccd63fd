//! The start states.

use std::convert::Infallible;
use std::sync::Arc;

use super::order::equal;
use super::print::extent;
use super::{Choice, Evaluator, Starts, State, shown};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{ExprKind, Start, VarId};
use crate::value::{Point, Shape, Value};

impl Evaluator<'_> {
    /// The start states that `state` declares, on the board as read.
    pub(crate) fn starts(&mut self) -> Result<Starts> {
        if let Some(declared) = &self.declared {
            let bytes = declared.products.len() * self.model.state.len() * size_of::<Choice>();
            self.budget.reserve(bytes)?;
            return Ok(declared.clone());
        }
        let variables = &self.model.state;
        let is_read = |var| {
            variables
                .iter()
                .any(|later| later.start.expr().any(&|part| matches!(part.kind, ExprKind::Var(v) if v == var)))
        };
        // A choice that a later initialiser reads is spelt out, and so are those before it, to keep the order.
        let spelt_out =
            (0..variables.len()).rfind(|&var| matches!(variables[var].start, Start::Any(_)) && is_read(var));
        let (mut products, mut state) = (vec![Vec::new()], self.stateless());
        for (var, variable) in variables.iter().enumerate() {
            let mut longer = Vec::new();
            for product in products {
                state.vars = product.iter().map(|choice: &Choice| choice.value().clone()).collect();
                let choice = self.choice(&variable.start, &state)?;
                let mut extend = |choice| {
                    longer.push([&product[..], &[choice]].concat());
                    self.tick(variable.span)
                };
                match choice {
                    Choice::Any(items) if items.count() == 0 || Some(var) <= spelt_out => {
                        items.items().map(Choice::One).try_for_each(extend)?;
                    }
                    choice => extend(choice)?,
                }
            }
            products = longer;
        }
        Ok(Starts { board: state.board, products })
    }

    /// Like `starts`, and keeps them for the queries that follow.
    pub(super) fn kept_starts(&mut self) -> Result<Starts> {
        if self.declared.is_none() {
            self.declared = Some(self.starts()?);
        }
        self.starts()
    }

    pub(super) fn choice(&mut self, start: &Start, state: &State) -> Result<Choice> {
        let value = self.value(start.expr(), state)?;
        Ok(if matches!(start, Start::One(_)) { Choice::One(value) } else { Choice::Any(value) })
    }

    /// Whether `state` is one state, rather than standing for all the starts.
    #[inline]
    pub(crate) fn is_settled(&self, state: &State) -> bool {
        state.vars.len() == self.model.state.len()
    }

    /// The variables of the only start state. Otherwise `span` is at fault, and `label` says why.
    #[cold]
    pub(super) fn sole_start(&mut self, span: Span, label: &str) -> Result<Vec<Value>> {
        let starts = self.kept_starts()?;
        starts.sole(self.budget)?.ok_or_else(|| {
            let (message, help) = match starts.products.is_empty() {
                true => ("there is no start state", "one of the lists in `state` is empty for this input"),
                false => ("there are several start states", "`seek` one state first, or give each variable one value"),
            };
            let open = self.model.state.iter().filter(|variable| matches!(variable.start, Start::Any(_)));
            let error = Diagnostic::spec("not-one-start", message).at(span, label).with_help(help);
            open.fold(error, |error, variable| error.at(variable.span, "this starts with any item of its list"))
        })
    }

    /// Fails if a variable would set out, on the search or the `play` at `span`, with a cell off the grid.
    #[inline]
    pub(super) fn check_start(&self, var: VarId, value: &Value, shape: Shape, span: Span) -> Result<()> {
        if !self.outline.holds_cells[var] {
            return Ok(());
        }
        match stray_cell_within(value, shape, self.budget)
            .map_err(|limit| limit.at(span, "this was still setting out"))?
        {
            None => Ok(()),
            Some(cell) => {
                let (variable, cell) = (&self.model.state[var], shown(self.model, &Value::Cell(cell)));
                Err(Diagnostic::spec("state-off-grid", format!("`{}` starts off the grid", variable.name))
                    .at(span, format!("this would set out with {cell}"))
                    .at(variable.span, "a cell in a state variable must be on the grid")
                    .with_help(extent("grid", shape)))
            }
        }
    }
}

/// The first cell in `value` that is off the grid. No limit can stop it, so `value` must be known to be small.
#[inline]
pub(crate) fn stray_cell(value: &Value, shape: Shape) -> Option<Point> {
    let Ok(cell) = find_stray(value, shape, &|_| Ok::<(), Infallible>(()));
    cell
}

/// Like `stray_cell`, for a value of any size.
#[inline]
pub(crate) fn stray_cell_within(value: &Value, shape: Shape, budget: &Budget) -> Result<Option<Point>> {
    match value {
        Value::Cell(_) => Ok(stray_cell(value, shape)),
        _ => find_stray(value, shape, &|items| budget.tick(items.div_ceil(4) as u64)),
    }
}

/// `charge` is told the length of each list or set before it is searched.
fn find_stray<E>(value: &Value, shape: Shape, charge: &impl Fn(usize) -> Result<(), E>) -> Result<Option<Point>, E> {
    match (value, value.listed()) {
        (Value::Cell(cell), _) => Ok((!shape.contains(*cell)).then_some(*cell)),
        (_, Some(items)) => {
            charge(items.len())?;
            items.iter().find_map(|item| find_stray(item, shape, charge).transpose()).transpose()
        }
        (Value::Set(cells), None) if cells.cell_bits(shape).is_none() => {
            charge(cells.len())?;
            Ok(cells.iter().map(|cell| cell.point()).find(|&cell| !shape.contains(cell)))
        }
        (_, None) => Ok(None),
    }
}

impl Choice {
    /// The one value, or the list or set of them.
    pub(super) fn value(&self) -> &Value {
        let (Choice::One(value) | Choice::Any(value)) = self;
        value
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = Value> + '_ {
        let (one, any) = match self {
            Choice::One(value) => (Some(value.clone()), None),
            Choice::Any(items) => (None, Some(items.items())),
        };
        one.into_iter().chain(any.into_iter().flatten())
    }
}

impl Starts {
    /// Each start in order, repeats included.
    pub(crate) fn iter(&self) -> impl Iterator<Item = State> + '_ {
        let states = self.products.iter().flat_map(|product| combinations(product));
        states.map(|vars| State { vars, board: Arc::clone(&self.board) })
    }

    /// The variables of the start, if there is exactly one.
    pub(super) fn sole(&self, budget: &Budget) -> Result<Option<Vec<Value>>> {
        let Some(first) = self.products.first().and_then(|product| combinations(product).next()) else {
            return Ok(None);
        };
        for (choice, value) in self.products.iter().flat_map(|product| product.iter().zip(&first)) {
            for other in choice.values() {
                if !equal(&other, value, budget)? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(first))
    }
}

/// Counts through a product like an odometer.
fn combinations(product: &[Choice]) -> impl Iterator<Item = Vec<Value>> + '_ {
    let mut wheels: Vec<_> = product.iter().map(Choice::values).collect();
    let first: Option<Vec<Value>> = wheels.iter_mut().map(Iterator::next).collect();
    std::iter::successors(first, move |last| {
        let mut next = last.clone();
        for (place, wheel) in wheels.iter_mut().enumerate().rev() {
            if let Some(value) = wheel.next() {
                next[place] = value;
                return Some(next);
            }
            *wheel = product[place].values();
            next[place] = wheel.next()?;
        }
        None
    })
}
