//! Sets that are looped over, counted or tested without being built: boxes, and what `+`, `-` and `&` make of them.

use super::each::{self, Body, ROLLED};
use super::flow::{self, Test};
use super::{Codegen, Flow, Term, cells, collections, condition, expr, ints, tables, term};
use crate::engine::generic::ir::{Expr, Op};
use crate::engine::generic::kernel::{Alu, Reg};
use crate::engine::generic::layout::Scalar;
use crate::model::{Binary, Type, Unary};
use crate::value::{Point, Value};

/// The most nodes in a loop body that is written twice: for a box on the grid, and for any other.
const MAX_DOUBLED: usize = 32;

/// It is empty if the last coordinate on some axis is below the first.
#[derive(Clone, Copy)]
pub(super) struct Corners {
    first: [Reg; 3],
    last: [Reg; 3],
    is_on_grid: bool,
    /// Its cells most likely index a table, and not the board.
    is_of_table: bool,
}

/// A set whose operands have been evaluated, so that nothing in it can fault any more.
pub(super) enum Described {
    Box(Corners),
    Built(Term, Type),
    /// Of a union, a difference or an intersection.
    Pair(Binary, Box<[Described; 2]>),
    Without(Box<Described>, Term),
}

/// Whether it is worth describing. A union's items do not come in order, so that serves only where `may_reorder`.
pub(super) fn is_described(set: &Expr, may_reorder: bool) -> bool {
    match set.op() {
        Some(Op::Binary(Binary::Intersection)) => true,
        Some(Op::Binary(Binary::Difference | Binary::Remove)) => is_described(&set.args[0], may_reorder),
        Some(Op::Binary(Binary::Union)) => may_reorder && set.args.iter().any(|part| is_described(part, true)),
        _ => set.is_box(),
    }
}

pub(super) fn describe(cg: &mut Codegen, set: &Expr, may_reorder: bool) -> Flow<Described> {
    if !is_described(set, may_reorder) {
        return Ok(Described::Built(expr(cg, set)?, set.ty.clone()));
    }
    if set.is_box() {
        return corners(cg, set).map(Described::Box);
    }
    let (Some(&Op::Binary(op)), first) = (set.op(), describe(cg, &set.args[0], may_reorder)?) else {
        unreachable!("`is_described` allows no other")
    };
    Ok(match op {
        Binary::Remove => Described::Without(first.into(), expr(cg, &set.args[1])?),
        _ => Described::Pair(op, [first, describe(cg, &set.args[1], true)?].into()),
    })
}

/// Of a set that `is_box`.
pub(super) fn corners(cg: &mut Codegen, set: &Expr) -> Flow<Corners> {
    let operands = set.args.iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
    let whole = |cg: &mut Codegen, sizes: [Reg; 3], is_on_grid: bool| {
        let (zero, last) = (cg.code.constant(0), sizes.map(|size| cg.code.with(Alu::Sub, size, 1)));
        Corners { first: [zero; 3], last, is_on_grid, is_of_table: false }
    };
    let sizes = [cg.sizes[0], cg.sizes[1], cg.sizes[2]];
    Ok(match (set.op(), &operands[..]) {
        (Some(Op::Unary(Unary::TableCells)), [table]) => {
            let own = tables::sizes(cg, table, &set.args[0].ty)?;
            Corners { is_of_table: true, ..whole(cg, own, own == sizes) }
        }
        (Some(Op::Unary(line)), [number]) => {
            let (axis, number) = (if *line == Unary::CellsInRow { 1 } else { 2 }, term::reg(cg, number.clone())?);
            let (mut all, number) = (whole(cg, sizes, true), ints::finite(cg, number)?);
            all.first[axis] = cg.code.with(Alu::Max, number, 0);
            all.last[axis] = cg.code.compute(Alu::Min, number, all.last[axis]);
            all
        }
        (_, [a, b]) => {
            let [inside_a, inside_b] = [cells::inside(cg, a)?, cells::inside(cg, b)?].map(|flag| cg.code.value(flag));
            let (a, b) = (cells::coordinates(cg, a)?, cells::coordinates(cg, b)?);
            let [first, last] =
                [Alu::Min, Alu::Max].map(|alu| [0, 1, 2].map(|axis| cg.code.compute(alu, a[axis], b[axis])));
            Corners { first, last, is_on_grid: [inside_a, inside_b] == [Some(1); 2], is_of_table: false }
        }
        _ => whole(cg, sizes, true),
    })
}

impl Corners {
    /// The numbers of layers, of rows and of columns.
    pub(super) fn sizes(&self, cg: &mut Codegen) -> Flow<[Reg; 3]> {
        let (mut sizes, one) = (self.last, cg.code.constant(1));
        for (size, first) in sizes.iter_mut().zip(self.first) {
            let span = ints::subtract(cg, *size, first).and_then(|span| ints::add(cg, span, one))?;
            *size = cg.code.with(Alu::Max, span, 0);
        }
        Ok(sizes)
    }

    pub(super) fn count(&self, cg: &mut Codegen) -> Flow<Reg> {
        self.sizes(cg)?.into_iter().try_fold(cg.code.constant(1), |cells, size| ints::multiply(cg, cells, size))
    }

    /// A short body is written twice, so that a box that lies on the grid tests only its corners.
    fn each<'g, 'a>(&self, cg: &mut Codegen<'g, 'a>, weight: usize, body: Body<'_, 'g, 'a>) -> Flow<()> {
        if self.is_on_grid || self.is_of_table || weight > MAX_DOUBLED {
            return self.each_cell(cg, weight, body);
        }
        let [first, last] = [self.first, self.last].map(|corner| cells::is_inside(cg, corner));
        let is_on_grid = cg.code.compute(Alu::And, first, last);
        flow::fork(cg, Test::Flag(is_on_grid), &mut |cg, is_on_grid| {
            Corners { is_on_grid, ..*self }.each_cell(cg, if is_on_grid { weight } else { ROLLED }, body)
        })
    }

    fn each_cell<'g, 'a>(&self, cg: &mut Codegen<'g, 'a>, weight: usize, body: Body<'_, 'g, 'a>) -> Flow<()> {
        let ends = |axis: usize| [self.first[axis], self.last[axis]];
        each::each_between(cg, Scalar::Int, ends(0), ROLLED, &mut |cg, layer| {
            each::each_between(cg, Scalar::Int, ends(1), ROLLED, &mut |cg, row| {
                each::each_in_row(cg, ends(2), weight.saturating_mul(8).min(ROLLED), &mut |cg, col| {
                    let parts = [term::reg(cg, layer.clone())?, term::reg(cg, row.clone())?, term::reg(cg, col)?];
                    let cell = match parts.map(|part| cg.code.value(part)) {
                        [Some(layer), Some(row), Some(col)] if !cg.geometry.is_dynamic => {
                            Term::Known(Value::Cell(Point::new(layer, row, col)))
                        }
                        _ if self.is_on_grid => cells::cell_at(cg, parts),
                        _ => Term::Point { is_cell: true, parts },
                    };
                    body(cg, cell)
                })
            })
        })
    }
}

impl Described {
    /// The body must not change what the set was made from.
    pub(super) fn each<'g, 'a>(&self, cg: &mut Codegen<'g, 'a>, weight: usize, body: Body<'_, 'g, 'a>) -> Flow<()> {
        let mut filtered = |cg: &mut Codegen<'g, 'a>,
                            all: &Described,
                            test: &dyn Fn(&mut Codegen, &Term) -> Flow<Reg>,
                            wanted: bool| {
            all.each(cg, weight + 10, &mut |cg, item| {
                let flag = test(cg, &item)?;
                flow::fork(cg, Test::Flag(flag), &mut |cg, truth| {
                    if truth == wanted { body(cg, item.clone()) } else { Ok(()) }
                })
            })
        };
        match self {
            Described::Box(corners) => corners.each(cg, weight, body),
            Described::Built(set, _) => each::each_of(cg, set.clone(), weight, body),
            Described::Without(all, one) => {
                filtered(cg, all, &|cg, item| condition::equal(cg, item.clone(), one.clone()), false)
            }
            Described::Pair(Binary::Union, pair) => {
                filtered(cg, &pair[1], &|cg, item| pair[0].contains(cg, item), false)?;
                pair[0].each(cg, weight, body)
            }
            Described::Pair(op, pair) => {
                filtered(cg, &pair[0], &|cg, item| pair[1].contains(cg, item), *op == Binary::Intersection)
            }
        }
    }

    pub(super) fn contains(&self, cg: &mut Codegen, item: &Term) -> Flow<Reg> {
        let (alu, first, second) = match self {
            Described::Built(set, ty) => return collections::contains(cg, set, ty, item),
            Described::Box(Corners { first, last, .. }) => {
                let mut all = cg.code.constant(1);
                for (axis, part) in cells::coordinates(cg, item)?.into_iter().enumerate() {
                    for (low, high) in [(first[axis], part), (part, last[axis])] {
                        let fits = cg.code.compute(Alu::LessOrEqual, low, high);
                        all = cg.code.compute(Alu::And, fits, all);
                    }
                }
                return Ok(all);
            }
            Described::Without(all, one) => {
                let is_it = condition::equal(cg, item.clone(), one.clone())?;
                (Alu::And, all.contains(cg, item)?, cg.code.not(is_it))
            }
            Described::Pair(op, pair) => {
                let (first, second) = (pair[0].contains(cg, item)?, pair[1].contains(cg, item)?);
                let second = if *op == Binary::Difference { cg.code.not(second) } else { second };
                (if *op == Binary::Union { Alu::Or } else { Alu::And }, first, second)
            }
        };
        Ok(cg.code.compute(alu, first, second))
    }
}
