//! Cells and directions. A cell near the grid is one index; any other is three coordinates.

use super::{Flow, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Kind, Slack};
use crate::model::Unary;
use crate::value::{Point, Shape, Value};

impl Specialiser<'_, '_> {
    /// The layer, row and column of a cell or a direction.
    pub(super) fn coordinates(&mut self, term: &Term) -> Flow<[Reg; 3]> {
        let fixed = match term {
            Term::Known(value) => Some(std::slice::from_ref(value)),
            Term::Choice(reg, values) => Some(self.reachable(*reg, values)),
            _ => None,
        };
        if let Some(values) = fixed {
            let as_dirs: Vec<Value> = values.iter().map(|value| Value::Dir(value.point())).collect();
            let form @ Form::Point { .. } = Form::spread(&as_dirs, self.shape) else {
                return self.decline("this is too far from the grid");
            };
            return Ok(self.registers(term, &form)?.try_into().expect("a point has three parts"));
        }
        match term {
            Term::Point { parts, .. } => Ok(*parts),
            Term::Cell(index, slack) => self.unravel(*index, *slack),
            _ => self.decline("this is too far from the grid"),
        }
    }

    fn unravel(&mut self, index: Reg, slack: Slack) -> Flow<[Reg; 3]> {
        let (layer_stride, stride) = (self.shape.layer_stride() as i64, self.shape.stride() as i64);
        let (layer_stride, stride) = (self.code.constant(layer_stride), self.code.constant(stride));
        let (layer, rest) = self.divide(index, layer_stride)?;
        let (row, col) = self.divide(rest, stride)?;
        let (margin, ranges) = (Form::margin(self.shape), Form::coordinate_ranges(slack, self.shape));
        Ok([0, 1, 2].map(|axis| {
            let part = self.code.with(Alu::Sub, [layer, row, col][axis], margin[axis] as i64);
            self.code.narrow(part, ranges[axis])
        }))
    }

    /// A cell's index on a grid of this shape, or an index in the margin if it is off that grid; and its slack.
    pub(super) fn index_in(&mut self, cell: &Term, shape: Shape) -> Flow<(Reg, Slack)> {
        let cell = self.spread(cell.clone())?;
        if let (Term::Cell(index, slack), true) = (&cell, shape == self.shape) {
            return Ok((self.code.narrow(*index, Interval::below(shape.slots())), *slack));
        }
        let parts = self.coordinates(&cell)?;
        let inside = self.is_inside(parts, shape);
        let mut index = self.code.constant(shape.row_start(0, 0) as i64);
        for (part, stride) in parts.into_iter().zip([shape.layer_stride(), shape.stride(), 1]) {
            let part = if shape.layers <= 1 && stride == shape.layer_stride() { self.code.constant(0) } else { part };
            let offset = self.code.with(Alu::Mul, part, stride as i64);
            index = self.code.compute(Alu::Add, offset, index);
        }
        let corner = self.code.constant(0);
        let index = self.code.select(inside, index, corner);
        let slack = if self.code.value(inside) == Some(1) { [0; 3] } else { Form::margin(shape) };
        Ok((self.code.narrow(index, Interval::below(shape.slots())), slack))
    }

    pub(super) fn index(&mut self, cell: &Term) -> Flow<(Reg, Slack)> {
        self.index_in(cell, self.shape)
    }

    fn is_inside(&mut self, parts: [Reg; 3], shape: Shape) -> Reg {
        let mut inside = self.code.constant((shape.cells() > 0).into());
        for (part, size) in parts.into_iter().zip([shape.layers, shape.rows, shape.cols]) {
            let fits = self.within(part, Interval::below(size.max(1)));
            inside = self.code.compute(Alu::And, fits, inside);
        }
        inside
    }

    pub(super) fn inside(&mut self, cell: &Term) -> Flow<Reg> {
        let cell = self.spread(cell.clone())?;
        if let Term::Point { parts, .. } = cell {
            return Ok(self.is_inside(parts, self.shape));
        }
        let (index, slack) = self.index(&cell)?;
        let tile = self.tile_at(index, slack);
        Ok(self.code.with(Alu::NotEqual, tile, self.off()))
    }

    /// The index of a cell that must be on the grid.
    pub(super) fn index_on_grid(&mut self, cell: &Term) -> Flow<Reg> {
        let inside = self.inside(cell)?;
        self.exit_unless(inside, Status::Fault)?;
        Ok(self.index(cell)?.0)
    }

    /// Gives up the slack of a cell whose tile has been seen not to be the margin's.
    pub(super) fn settle(&mut self, term: &mut Term) {
        match term {
            Term::Cell(index, slack) if *slack != [0; 3] => {
                let tile = self.tile_at(*index, *slack);
                if !self.code.range(tile).has(self.off()) {
                    *slack = [0; 3];
                }
            }
            Term::List(items) => items.iter_mut().for_each(|item| self.settle(item)),
            _ => {}
        }
    }

    pub(super) fn settle_cells(&mut self) {
        for place in 0..self.env.len() {
            if matches!(self.env[place].1, Term::Cell(..) | Term::List(_)) {
                let mut term = self.env[place].1.clone();
                self.settle(&mut term);
                self.env[place].1 = term;
            }
        }
    }

    /// `from + by * sign`, as a cell or as a direction.
    pub(super) fn shift(&mut self, from: Term, by: &Term, sign: i64, is_cell: bool) -> Flow<Term> {
        let mut from = if is_cell { self.spread(from)? } else { from };
        self.settle(&mut from);
        if let (Term::Cell(index, slack), true) = (&from, is_cell)
            && let Some((offset, slack)) = self.offset(by, sign, *slack)
        {
            let index = self.code.compute(Alu::Add, *index, offset);
            return Ok(Term::Cell(self.code.narrow(index, Interval::below(self.shape.slots())), slack));
        }
        let (mut parts, by) = (self.coordinates(&from)?, self.coordinates(by)?);
        for (part, by) in parts.iter_mut().zip(by) {
            *part = if sign > 0 { self.add(*part, by)? } else { self.subtract(*part, by)? };
        }
        Ok(Term::Point { is_cell, parts })
    }

    /// The change of index that a direction makes and the slack after it, if that stays within the margin.
    fn offset(&mut self, by: &Term, sign: i64, slack: Slack) -> Option<(Reg, Slack)> {
        let (index, dirs) = match by {
            Term::Known(dir) => (self.code.constant(0), std::slice::from_ref(dir)),
            Term::Choice(reg, dirs) => (*reg, &dirs[..]),
            _ => return None,
        };
        let reach = |axis: usize| dirs.iter().map(|dir| dir.point().parts()[axis].unsigned_abs()).max().unwrap_or(0);
        let slack = [0, 1, 2].map(|axis| slack[axis].saturating_add(reach(axis)));
        if slack.iter().zip(Form::margin(self.shape)).any(|(slack, margin)| *slack > margin) {
            return None;
        }
        let (layer_stride, stride) = (self.shape.layer_stride() as i64, self.shape.stride() as i64);
        let offset = |Point { layer, row, col }| sign * (layer * layer_stride + row * stride + col);
        Some((self.lookup(&dirs.iter().map(|dir| offset(dir.point())).collect::<Vec<i64>>(), 0, index), slack))
    }

    pub(super) fn scale(&mut self, dir: &Term, factor: Reg) -> Flow<Term> {
        let mut parts = self.coordinates(dir)?;
        for part in &mut parts {
            *part = self.multiply(*part, factor)?;
        }
        Ok(Term::Point { is_cell: false, parts })
    }

    /// The operators that work on coordinates.
    pub(super) fn point_unary(&mut self, op: Unary, point: &Term) -> Flow<Term> {
        let [layer, row, col] = self.coordinates(point)?;
        let dir = |parts| Term::Point { is_cell: false, parts };
        Ok(match op {
            Unary::Layer => self.term(Kind::Int, layer),
            Unary::Row => self.term(Kind::Int, row),
            Unary::Col => self.term(Kind::Int, col),
            Unary::Left => dir([layer, self.negate(col), row]),
            Unary::Right => dir([layer, col, self.negate(row)]),
            Unary::Back => dir([layer, row, col].map(|part| self.negate(part))),
            Unary::Axis => {
                let [is_vertical, is_horizontal] = [row, col].map(|part| self.code.with(Alu::NotEqual, part, 0));
                let has_axis = self.code.compute(Alu::Xor, is_vertical, is_horizontal);
                self.exit_unless(has_axis, Status::Fault)?;
                self.term(Kind::Enum(0), is_vertical)
            }
            _ => {
                let mut parts = [layer, row, col];
                for (part, size) in parts.iter_mut().zip([self.shape.layers, self.shape.rows, self.shape.cols]) {
                    let size = self.code.constant(size as i64);
                    *part = self.divide(*part, size)?.1;
                }
                Term::Cell(self.index(&Term::Point { is_cell: true, parts })?.0, [0; 3])
            }
        })
    }

    /// `cell + dir`, if that is open; else a jump.
    pub(super) fn step(&mut self, cell: Term, dir: &Term, blocked: super::flow::Join) -> Flow<Term> {
        let next = self.shift(cell, dir, 1, true)?;
        if let Term::Point { parts, .. } = next {
            let inside = self.is_inside(parts, self.shape);
            self.guard(inside, true, blocked)?;
        }
        let is_open = self.is_open(&next)?;
        self.guard(is_open, true, blocked)?;
        Ok(Term::Cell(self.index(&next)?.0, [0; 3]))
    }
}
