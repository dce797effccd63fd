//! Tables as values. One that a kernel makes or writes is a record of its three sizes and the list of its values.

use super::{Codegen, Flow, Term, boxes, cells, expr, flow, host, objects, records, term, tiles};
use crate::engine::generic::ir::Expr;
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Scalar, Table};
use crate::engine::generic::runtime::{ListOp, Status};
use crate::model::{Binary, Type, Unary};
use crate::value::Value;

/// The table as a record.
pub(super) fn as_record(cg: &mut Codegen, table: &Term, ty: &Type) -> Flow<Term> {
    let form = match term::word_form(cg, table) {
        Form::Table(Table { tiles: Some(kind), .. }) => Form::tile_table(kind),
        Form::Boxed if *ty != Type::Costs => host::form_of_type(cg, ty, false),
        form @ Form::Record(..) => form,
        _ => return cg.decline("which table this is varies"),
    };
    term::convert(cg, table, &form)
}

/// The numbers of layers, of rows and of columns.
pub(super) fn sizes(cg: &mut Codegen, table: &Term, ty: &Type) -> Flow<[Reg; 3]> {
    let shape = match table {
        Term::Known(table) => table.table_shape(),
        Term::Object(Form::Table(Table { shape: Some(shape), .. }), _) => *shape,
        Term::Object(Form::Table(_), _) => return Ok([cg.sizes[0], cg.sizes[1], cg.sizes[2]]),
        _ => {
            let record = as_record(cg, table, ty)?;
            let mut size = |axis: usize| records::field(cg, &record, ty, axis).and_then(|size| term::reg(cg, size));
            return Ok([size(0)?, size(1)?, size(2)?]);
        }
    };
    Ok([shape.layers, shape.rows, shape.cols].map(|size| cg.code.constant(size as i64)))
}

/// `cell in table`
pub(super) fn has_cell(cg: &mut Codegen, table: &Term, ty: &Type, cell: &Term) -> Flow<Reg> {
    let (sizes, parts) = (sizes(cg, table, ty)?, cells::coordinates(cg, cell)?);
    Ok(cells::is_within(cg, parts, sizes, [0; 3]))
}

/// The place of a cell's value in the list. It faults off the table.
pub(super) fn place(cg: &mut Codegen, record: &Term, ty: &Type, cell: &Term) -> Flow<Reg> {
    let (sizes, parts) = (sizes(cg, record, ty)?, cells::coordinates(cg, cell)?);
    let is_on_table = cells::is_within(cg, parts, sizes, [0; 3]);
    flow::exit_unless(cg, is_on_table, Status::Fault)?;
    let place = (1..3).fold(parts[0], |outer, axis| {
        let scaled = cg.code.compute(Alu::Mul, outer, sizes[axis]);
        cg.code.compute(Alu::Add, parts[axis], scaled)
    });
    Ok(cg.code.assume_range(place, Interval::of_bits(40)))
}

/// `table[cell]`
pub(super) fn value_at(cg: &mut Codegen, table: &Term, ty: &Type, cell: &Term) -> Flow<Term> {
    if matches!(term::word_form(cg, table), Form::Table(_)) {
        return tiles::table_at(cg, table, cell);
    }
    let record = as_record(cg, table, ty)?;
    let place = place(cg, &record, ty, cell)?;
    match records::field(cg, &record, ty, Value::TABLE_VALUES)? {
        Term::Object(Form::List(Some(item)), list) => Ok(objects::item_at(cg, list, place, &item)),
        _ => flow::exit(cg, Status::Fault),
    }
}

/// The table of a type with these sizes and values. It faults on one of no cells, whose sizes would have to be made 0.
fn make(cg: &mut Codegen, ty: &Type, sizes: [Reg; 3], values: Term) -> Flow<Term> {
    let item = objects::items(&term::word_form(cg, &values));
    if *ty == Type::Grid && !matches!(item.as_deref(), Some(Form::Scalar(Scalar::Tile(_), _))) {
        return cg.decline("these may be tiles of both kinds");
    }
    sizes.into_iter().try_for_each(|size| flow::check(cg, Alu::NotEqual, size, 0))?;
    let fields: Vec<Term> = sizes.map(|size| term::of(cg, Scalar::Int, size)).into_iter().chain([values]).collect();
    records::make(cg, if *ty == Type::Grid { Form::TILE_TABLE } else { Value::TABLE }, fields)
}

/// `table(value)`
pub(super) fn filled(cg: &mut Codegen, ty: &Type, value: &Term) -> Flow<Term> {
    let sizes = [cg.sizes[0], cg.sizes[1], cg.sizes[2]];
    let count = sizes.into_iter().fold(cg.code.constant(1), |cells, size| cg.code.compute(Alu::Mul, cells, size));
    let one = objects::build(cg, false, &mut |cg, add| add(cg, value.clone(), None))?;
    let values = super::lists::derived(cg, ListOp::Repeat, (&one, ty), &[count])?;
    make(cg, ty, sizes, values)
}

/// `table(E for c in XS)`, where XS is a box.
pub(super) fn over_box(cg: &mut Codegen, own: &Expr) -> Flow<Term> {
    contents(cg, own).and_then(|(sizes, values)| make(cg, &own.ty, sizes, values))
}

/// The sizes and the values of a table. Those of a table over a box are not put into a record first.
fn contents(cg: &mut Codegen, table: &Expr) -> Flow<([Reg; 3], Term)> {
    if let Some((cells, values)) = table.operands(Binary::Tabulate).filter(|(cells, _)| cells.is_box()) {
        let sizes = boxes::corners(cg, cells)?.sizes(cg)?;
        flow::check(cg, Alu::Equal, sizes[0], 1)?;
        return Ok((sizes, expr(cg, values)?));
    }
    let record = expr(cg, table).and_then(|own| as_record(cg, &own, &table.ty))?;
    Ok((sizes(cg, &record, &table.ty)?, records::field(cg, &record, &table.ty, Value::TABLE_VALUES)?))
}

/// A table turned or mirrored.
pub(super) fn rearranged(cg: &mut Codegen, op: Unary, table: &Expr) -> Flow<Term> {
    let ([layers, rows, cols], values) = contents(cg, table)?;
    let values = super::lists::derived_with(cg, ListOp::Rearrange(op), (&values, &table.ty), [rows, cols])?;
    let is_quarter = matches!(op, Unary::TurnRight | Unary::TurnLeft);
    make(cg, &table.ty, if is_quarter { [layers, cols, rows] } else { [layers, rows, cols] }, values)
}

/// `grid`. It shares the board's codes, so the kernel's next write copies them.
pub(super) fn board(cg: &mut Codegen, own: &Expr) -> Flow<Term> {
    let table = Table { tiles: Some(cg.board.kind()), width: cg.board.store().width(), shape: None };
    host::apply(cg, own, &[], Form::Table(table))
}
