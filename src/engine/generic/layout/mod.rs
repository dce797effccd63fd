//! How values and states are represented: the forms of variables, and how those are packed into one number.

mod form;
mod geometry;
mod overlay;
mod packing;
mod parameters;

pub(super) use form::{
    Domain, FINITE, Form, Items, MAX_DOMAIN, MAX_FIELDS, MAX_TUPLE, Scalar, Table, is_atom, is_flat_record, join_items,
    packable, point_bits, point_value,
};
pub(super) use geometry::{Geometry, Overhang, locate};
pub(super) use overlay::Overlay;
pub(super) use packing::{Density, Packing, Part};
pub(super) use parameters::{parameter_form, rounded};

use super::ir::Place;
use super::kernel::Interval;
use crate::model::VarId;

/// How a kernel holds the board.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum BoardForm {
    /// Nothing writes it.
    #[default]
    Constant,
    /// A few bits in registers for each cell that moves can write.
    Overlay(Overlay),
    /// It is written in place, with a log to undo writes by. A state holds the interned list of the cells that differ
    /// from the start.
    Mutable,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layout {
    /// The variables that tell states apart.
    pub(super) fields: Vec<(VarId, Form)>,
    /// The places that keep one value throughout a run. A `Known` one is a constant of the kernel; any other is read
    /// from memory, so that the kernel serves every value of its form.
    pub(super) parameters: Vec<(Place, Form)>,
    pub(super) board: BoardForm,
    pub(super) geometry: Geometry,
}

impl Layout {
    /// The range of each integer that makes up a state: those of the fields, then the board's.
    pub(super) fn ranges(&self) -> Vec<Interval> {
        let board = match &self.board {
            BoardForm::Constant => Vec::new(),
            BoardForm::Overlay(overlay) => overlay.ranges().collect(),
            BoardForm::Mutable => Form::Boxed.ranges(&self.geometry),
        };
        self.fields.iter().flat_map(|(_, form)| form.ranges(&self.geometry)).chain(board).collect()
    }

    pub(super) fn field(&self, var: VarId) -> Option<&Form> {
        self.fields.iter().find(|(own, _)| *own == var).map(|(_, form)| form)
    }

    /// The indices among those integers that belong to a variable.
    pub(super) fn parts_of(&self, var: VarId) -> Option<std::ops::Range<usize>> {
        let index = self.fields.iter().position(|(field, _)| *field == var)?;
        let start = self.fields[..index].iter().map(|(_, form)| form.len()).sum();
        Some(start..start + self.fields[index].1.len())
    }

    /// The indices among those integers that belong to the board.
    pub(super) fn board_parts(&self) -> std::ops::Range<usize> {
        self.fields.iter().map(|(_, form)| form.len()).sum()..self.ranges().len()
    }

    /// The index of a variable's integer, if it has just one.
    pub(super) fn part_of(&self, var: VarId) -> Option<usize> {
        self.parts_of(var).filter(|parts| parts.len() == 1).map(|parts| parts.start)
    }

    /// The variable that most moves are likely to change: `here`, or else the first that is a cell's index.
    pub(super) fn position(&self, here: Option<VarId>) -> Option<VarId> {
        let first = || self.fields.iter().find(|(_, form)| matches!(form, Form::Cell(_))).map(|(var, _)| *var);
        here.filter(|here| self.part_of(*here).is_some()).or_else(first)
    }
}
