//! Cells and directions. A cell near the grid is one index; any other is three coordinates.

use super::flow::{self, Label};
use super::{Codegen, Flow, Term, board, constants, ints, term, tiles};
use crate::engine::generic::kernel::{Alu, Interval, Reg, Scope};
use crate::engine::generic::layout::{FINITE, Form, Overhang, Scalar};
use crate::engine::generic::runtime::Status;
use crate::eval::stray_cell;
use crate::value::{MARGIN, Point, Shape, Value};

/// The layer, row and column of a cell or a direction.
pub(super) fn coordinates(cg: &mut Codegen, point: &Term) -> Flow<[Reg; 3]> {
    let values = match point {
        Term::Known(value) => std::slice::from_ref(value),
        Term::Choice(reg, values) => term::possible(cg, *reg, values),
        Term::Point { parts, .. } => return Ok(*parts),
        Term::Cell(index, overhang) => return unravel(cg, *index, *overhang),
        _ => return cg.decline("this is too far from the grid"),
    };
    let ranges = [0, 1, 2].map(|axis| {
        Interval::around(values.iter().map(|value| value.point().parts()[axis])).expect("there is a value")
    });
    if !ranges.iter().all(|range| FINITE.covers(*range)) {
        return cg.decline("this is too far from the grid");
    }
    Ok(term::registers(cg, point, &Form::Point { is_cell: true, ranges })?.try_into().expect("a point has three parts"))
}

fn unravel(cg: &mut Codegen, index: Reg, overhang: Overhang) -> Flow<[Reg; 3]> {
    let is_known = |(scope, own, _): &&(Scope, Reg, [Reg; 3])| *own == index && cg.code.is_within(*scope);
    if let Some((.., parts)) = cg.coordinates.iter().rfind(is_known) {
        return Ok(*parts);
    }
    let ([.., stride, layer_stride], margin) = (cg.sizes, cg.geometry.margin());
    let (layer, rest) =
        if margin[0] == 0 { (cg.code.constant(0), index) } else { ints::divide(cg, index, layer_stride)? };
    let ((row, col), ranges) = (ints::divide(cg, rest, stride)?, cg.geometry.coordinates(overhang));
    Ok([0, 1, 2].map(|axis| {
        let part = cg.code.with(Alu::Sub, [layer, row, col][axis], margin[axis] as i64);
        cg.code.assume_range(part, ranges[axis])
    }))
}

/// The change of index that a step makes on a grid with these strides of a row and of a layer.
fn offset(cg: &mut Codegen, [layer, row, col]: [Reg; 3], [stride, layer_stride]: [Reg; 2]) -> Reg {
    let (layers, rows) = (cg.code.compute(Alu::Mul, layer, layer_stride), cg.code.compute(Alu::Mul, row, stride));
    let lines = cg.code.compute(Alu::Add, rows, layers);
    cg.code.compute(Alu::Add, lines, col)
}

/// The index of coordinates that lie on a grid with these strides, or in its margin.
fn ravel(cg: &mut Codegen, [layer, row, col]: [Reg; 3], layer_margin: u64, strides: [Reg; 2]) -> Reg {
    let layer = if layer_margin == 0 { cg.code.constant(0) } else { cg.code.with(Alu::Add, layer, 1) };
    let first = [0, MARGIN as i64, MARGIN as i64].map(|part| cg.code.constant(part));
    let (first, own) = (offset(cg, first, strides), offset(cg, [layer, row, col], strides));
    cg.code.compute(Alu::Add, own, first)
}

/// The cell with these coordinates, which the caller knows to be on the grid.
pub(crate) fn cell_at(cg: &mut Codegen, parts: [Reg; 3]) -> Term {
    let index = ravel(cg, parts, cg.geometry.margin()[0], [cg.sizes[3], cg.sizes[4]]);
    cg.coordinates.push((cg.code.scope(), index, parts));
    Term::Cell(cg.code.assume_range(index, cg.geometry.indices()), [0; 3])
}

/// Whether coordinates lie on a grid of these sizes, or at most `overhang` off it.
pub(super) fn is_within(cg: &mut Codegen, parts: [Reg; 3], sizes: [Reg; 3], overhang: Overhang) -> Reg {
    let mut all = cg.code.constant(1);
    for ((part, size), overhang) in parts.into_iter().zip(sizes).zip(overhang.map(|own| own as i64)) {
        let fits = match cg.code.value(size) {
            Some(0) => cg.code.constant(0),
            Some(size) => {
                cg.observed.thresholds.extend([0, size - 1]);
                ints::within(cg, part, Interval::new(-overhang, size - 1 + overhang))
            }
            None => {
                cg.observed.thresholds.extend([0, cg.code.range(size).high - 1]);
                let (raised, span) =
                    (cg.code.with(Alu::Add, part, overhang), cg.code.with(Alu::Add, size, 2 * overhang));
                cg.code.compute(Alu::Below, raised, span)
            }
        };
        all = cg.code.compute(Alu::And, fits, all);
    }
    all
}

pub(super) fn is_inside(cg: &mut Codegen, parts: [Reg; 3]) -> Reg {
    is_within(cg, parts, [cg.sizes[0], cg.sizes[1], cg.sizes[2]], [0; 3])
}

/// A cell's index, or an index in the margin if it is off the grid; and its overhang.
pub(super) fn index(cg: &mut Codegen, cell: &Term) -> Flow<(Reg, Overhang)> {
    let mut cell = term::generalise(cg, cell.clone())?;
    refine(cg, &mut cell);
    match cell {
        Term::Cell(index, overhang) => Ok((index, overhang)),
        far => Ok((index_or(cg, &far, [0; 3], 0)?, cg.geometry.margin())),
    }
}

/// A cell's index if it is at most `overhang` off the grid, and else `otherwise`.
pub(super) fn index_or(cg: &mut Codegen, cell: &Term, overhang: Overhang, otherwise: i64) -> Flow<Reg> {
    let ([layers, rows, cols, stride, layer_stride], parts) = (cg.sizes, coordinates(cg, cell)?);
    let fits = is_within(cg, parts, [layers, rows, cols], overhang);
    let (index, none) =
        (ravel(cg, parts, cg.geometry.margin()[0], [stride, layer_stride]), cg.code.constant(otherwise));
    let index = cg.code.select(fits, index, none);
    Ok(cg.code.assume_range(index, cg.geometry.indices().hull(Interval::one(otherwise))))
}

/// A cell's index on a further grid of another shape, or an index in its margin if the cell is off that grid.
pub(super) fn index_in(cg: &mut Codegen, cell: &Term, shape: Shape) -> Flow<Reg> {
    let parts = coordinates(cg, cell)?;
    let [layers, rows, cols, stride, layer_stride] =
        [shape.layers, shape.rows, shape.cols, shape.stride(), shape.layer_stride()]
            .map(|size| cg.code.constant(size as i64));
    let fits = is_within(cg, parts, [layers, rows, cols], [0; 3]);
    let (index, corner) = (ravel(cg, parts, shape.layer_margin() as u64, [stride, layer_stride]), cg.code.constant(0));
    let index = cg.code.select(fits, index, corner);
    Ok(cg.code.assume_range(index, Interval::below(shape.slots())))
}

pub(super) fn inside(cg: &mut Codegen, cell: &Term) -> Flow<Reg> {
    let mut cell = term::generalise(cg, cell.clone())?;
    refine(cg, &mut cell);
    match cell {
        Term::Cell(_, [0, 0, 0]) => Ok(cg.code.constant(1)),
        Term::Cell(index, overhang) => {
            let tile = board::tile_at(cg, index, overhang);
            Ok(cg.code.with(Alu::NotEqual, tile, tiles::off(cg)))
        }
        far => coordinates(cg, &far).map(|parts| is_inside(cg, parts)),
    }
}

/// Jumps if a cell that is held as coordinates is off the grid, so that what follows knows their ranges.
pub(super) fn guard_inside(cg: &mut Codegen, cell: &Term, otherwise: Label) -> Flow<()> {
    let Term::Point { parts, .. } = cell else { return Ok(()) };
    for (axis, part) in parts.iter().enumerate() {
        let (zero, one) = (cg.code.constant(0), cg.code.constant(1));
        let [own, size] = [(*part, zero), (cg.sizes[axis], one)]
            .map(|(own, other)| [0, 1, 2].map(|at| if at == axis { own } else { other }));
        let fits = is_within(cg, own, size, [0; 3]);
        flow::guard(cg, fits, true, otherwise)?;
    }
    Ok(())
}

/// The index of a cell that must be on the grid.
pub(crate) fn index_on_grid(cg: &mut Codegen, cell: &Term) -> Flow<Reg> {
    let inside = inside(cg, cell)?;
    flow::exit_unless(cg, inside, Status::Fault)?;
    match term::generalise(cg, cell.clone())? {
        Term::Cell(index, _) => Ok(index),
        far => {
            let parts = coordinates(cg, &far)?;
            let cell = cell_at(cg, parts);
            Ok(index(cg, &cell)?.0)
        }
    }
}

/// Makes a cell a plain index if the tests so far show that it is on the grid.
pub(super) fn refine(cg: &mut Codegen, own: &mut Term) {
    match own {
        Term::Cell(index, overhang) if *overhang != [0; 3] => {
            let is_tile = |(scope, at, code): &(Scope, Reg, Reg)| {
                at == index && cg.code.is_within(*scope) && !cg.code.range(*code).has(tiles::off(cg))
            };
            if cg.tiles_read.iter().rev().any(is_tile) {
                *overhang = [0; 3];
            }
        }
        Term::Point { is_cell: true, parts } => {
            let (parts, ranges) = (*parts, cg.geometry.coordinates([0; 3]));
            if (0..3).all(|axis| ranges[axis].covers(cg.code.range(parts[axis]))) {
                let inside = is_inside(cg, parts);
                if cg.code.value(inside) == Some(1) {
                    *own = cell_at(cg, parts);
                }
            }
        }
        Term::Tuple(items) | Term::Fields(_, items) => items.iter_mut().for_each(|item| refine(cg, item)),
        _ => {}
    }
}

pub(super) fn refine_all(cg: &mut Codegen) {
    let mut env = std::mem::take(&mut cg.env);
    env.iter_mut().for_each(|(_, own)| refine(cg, own));
    cg.env = env;
}

/// The same value, once every cell in it has been found on the grid. It faults if one is not.
pub(super) fn on_grid(cg: &mut Codegen, own: Term) -> Flow<Term> {
    fn confined(form: &Form) -> Form {
        match form {
            Form::Cell(_) | Form::Point { is_cell: true, .. } => Form::ON_GRID,
            Form::List(item) => Form::List(item.as_deref().map(|item| confined(item).into())),
            Form::Set(item) => Form::Set(item.as_deref().map(|item| confined(item).into())),
            Form::Record(id, fields) => Form::Record(*id, fields.iter().map(confined).collect()),
            _ => form.clone(),
        }
    }
    let values = match &own {
        Term::Cell(..) | Term::Point { is_cell: true, .. } => return Ok(Term::Cell(index_on_grid(cg, &own)?, [0; 3])),
        Term::Tuple(items) => {
            return Ok(Term::Tuple(items.iter().map(|item| on_grid(cg, item.clone())).collect::<Flow<_>>()?));
        }
        Term::Fields(id, fields) => {
            return Ok(Term::Fields(*id, fields.iter().map(|field| on_grid(cg, field.clone())).collect::<Flow<_>>()?));
        }
        Term::Object(form, _) if confined(form) != *form => {
            return Ok(Term::assemble(
                &confined(form),
                &mut term::convert_on_host(cg, &own, &confined(form))?.into_iter(),
            ));
        }
        // Only the evaluator can look into it.
        Term::Object(Form::Boxed, _) => return flow::exit(cg, Status::Fault),
        Term::Known(value) => std::slice::from_ref(value),
        Term::Choice(_, values) => &values[..],
        Term::Bits(domain, _) => &domain[..],
        _ => return Ok(own),
    };
    // Where the shape is not known, whether a constant cell is on the grid is not either.
    cg.context.bakes_shape |= values.iter().any(|value| stray_cell(value, Shape::default()).is_some());
    if let Term::Known(_) | Term::Choice(..) = own {
        let fits: Vec<i64> = values.iter().map(|value| stray_cell(value, cg.geometry.shape).is_none().into()).collect();
        let selector = if let Term::Choice(reg, _) = own { reg } else { cg.code.constant(0) };
        let fits = constants::lookup(cg, &fits, 0, selector);
        flow::exit_unless(cg, fits, Status::Fault)?;
    }
    Ok(own)
}

/// `from + by * sign`, as a cell or as a direction.
pub(super) fn shift(cg: &mut Codegen, from: Term, by: &Term, sign: i64, is_cell: bool) -> Flow<Term> {
    let mut from = if is_cell { term::generalise(cg, from)? } else { from };
    refine(cg, &mut from);
    let steps = coordinates(cg, by)?;
    if let (Term::Cell(index, overhang), true) = (&from, is_cell) {
        let reach = |axis: usize| {
            cg.code.range(steps[axis]).low.unsigned_abs().max(cg.code.range(steps[axis]).high.unsigned_abs())
        };
        let overhang = [0, 1, 2].map(|axis| overhang[axis].saturating_add(reach(axis)));
        if overhang.iter().zip(cg.geometry.margin()).all(|(own, margin)| *own <= margin) {
            let offset = index_offset(cg, by, steps);
            let moved = cg.code.compute(if sign > 0 { Alu::Add } else { Alu::Sub }, *index, offset);
            if cg.coordinates.iter().any(|(scope, own, _)| own == index && cg.code.is_within(*scope)) {
                let parts = coordinates(cg, &from)?;
                let parts = [0, 1, 2]
                    .map(|axis| cg.code.compute(if sign > 0 { Alu::Add } else { Alu::Sub }, parts[axis], steps[axis]));
                cg.coordinates.push((cg.code.scope(), moved, parts));
            }
            return Ok(Term::Cell(cg.code.assume_range(moved, cg.geometry.indices()), overhang));
        }
    }
    let mut parts = coordinates(cg, &from)?;
    for (part, step) in parts.iter_mut().zip(steps) {
        *part = if sign > 0 { ints::add(cg, *part, step)? } else { ints::subtract(cg, *part, step)? };
    }
    Ok(Term::Point { is_cell, parts })
}

/// The change of index that a short step makes.
fn index_offset(cg: &mut Codegen, dir: &Term, parts: [Reg; 3]) -> Reg {
    let shape = cg.geometry.shape;
    let Term::Choice(reg, dirs) = dir else { return offset(cg, parts, [cg.sizes[3], cg.sizes[4]]) };
    if cg.geometry.is_dynamic {
        return offset(cg, parts, [cg.sizes[3], cg.sizes[4]]);
    }
    let of = |Point { layer, row, col }| {
        layer
            .wrapping_mul(shape.layer_stride() as i64)
            .wrapping_add(row.wrapping_mul(shape.stride() as i64))
            .wrapping_add(col)
    };
    constants::lookup(cg, &dirs.iter().map(|dir| of(dir.point())).collect::<Vec<i64>>(), 0, *reg)
}

pub(super) fn scale(cg: &mut Codegen, dir: &Term, factor: Reg) -> Flow<Term> {
    let mut parts = coordinates(cg, dir)?;
    for part in &mut parts {
        *part = ints::multiply(cg, *part, factor)?;
    }
    Ok(Term::Point { is_cell: false, parts })
}

pub(super) fn axis(cg: &mut Codegen, dir: &Term) -> Flow<Term> {
    let [_, row, col] = coordinates(cg, dir)?;
    let [is_vertical, is_horizontal] = [row, col].map(|part| cg.code.with(Alu::NotEqual, part, 0));
    let has_axis = cg.code.compute(Alu::Xor, is_vertical, is_horizontal);
    flow::exit_unless(cg, has_axis, Status::Fault)?;
    Ok(term::of(cg, Scalar::Enum(0), is_vertical))
}

pub(super) fn wrap(cg: &mut Codegen, cell: &Term) -> Flow<Term> {
    let mut parts = coordinates(cg, cell)?;
    for (part, size) in parts.iter_mut().zip(cg.sizes) {
        let (own, least) = (cg.code.range(*part), cg.code.range(size).low);
        *part = if least > 1 && Interval::new(-least, 2 * least - 1).covers(own) {
            // At most one size off the grid, so a comparison serves for the division.
            let (raised, lowered) = (cg.code.compute(Alu::Add, *part, size), cg.code.compute(Alu::Sub, *part, size));
            let (is_low, is_high) = (cg.code.with(Alu::Less, *part, 0), cg.code.compute(Alu::LessOrEqual, size, *part));
            let inner = cg.code.select(is_high, lowered, *part);
            let wrapped = cg.code.select(is_low, raised, inner);
            cg.code.assume_range(wrapped, Interval::new(0, cg.code.range(size).high - 1))
        } else {
            ints::divide(cg, *part, size)?.1
        };
    }
    Ok(cell_at(cg, parts))
}

/// `cell + dir`, if that is open; else a jump.
pub(super) fn step(cg: &mut Codegen, cell: Term, dir: &Term, blocked: Label) -> Flow<Term> {
    let next = shift(cg, cell, dir, 1, true)?;
    guard_inside(cg, &next, blocked)?;
    let is_open = tiles::is_open(cg, &next)?;
    flow::guard(cg, is_open, true, blocked)?;
    Ok(Term::Cell(index(cg, &next)?.0, [0; 3]))
}

/// A corner of the first layer.
pub(super) fn corner(cg: &mut Codegen, is_bottom: bool, is_right: bool) -> Term {
    let zero = cg.code.constant(0);
    let [row, col] = [(is_bottom, cg.sizes[1]), (is_right, cg.sizes[2])]
        .map(|(is_last, size)| if is_last { cg.code.with(Alu::Sub, size, 1) } else { zero });
    match (cg.geometry.is_dynamic, cg.code.value(row), cg.code.value(col)) {
        (false, Some(row), Some(col)) => Term::Known(Value::Cell(Point::flat(row, col))),
        _ => cell_at(cg, [zero, row, col]),
    }
}
