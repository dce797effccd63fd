//! The lowering of each operation. One that declines becomes a host call to its meaning.

#![deny(clippy::wildcard_enum_match_arm)]

use super::{
    Codegen, Flow, Stop, Term, board, cells, collections, condition, constants, expr, flow, generators, host, ints,
    lists, records, tables, term, tiles,
};
use crate::diagnostic::Cause;
use crate::engine::generic::ir::{Expr, Op};
use crate::engine::generic::kernel::{Alu, Reg};
use crate::engine::generic::layout::{FINITE, Form, Scalar};
use crate::engine::generic::runtime::{Status, is_small_enough};
use crate::model::{Binary, Measure, Ternary, Type, Unary};
use crate::value::{TileKind, Value};

/// The most combinations of operands for which an operation is tabulated.
const MAX_TABULATED: usize = 4096;

pub(super) fn apply(cg: &mut Codegen, own: &Expr, op: &Op) -> Flow<Term> {
    if let Some(fused) = flow::attempt(cg, |cg| fused(cg, own, op))?.flatten() {
        return Ok(fused);
    }
    let operands = own.args.iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
    apply_to(cg, own, operands)
}

/// The operations that look at how an operand is made, so as not to build it.
fn fused(cg: &mut Codegen, own: &Expr, op: &Op) -> Flow<Option<Term>> {
    let args = &own.args[..];
    let result = if *op == Op::Unary(Unary::Count) {
        generators::count(cg, &args[0])
    } else if *op == Op::Unary(Unary::Sum) {
        generators::sum(cg, &args[0])
    } else if let Op::Unary(op @ (Unary::Min | Unary::Max)) = op {
        generators::extreme(cg, *op == Unary::Min, &args[0])
    } else if *op == Op::ToSet {
        generators::set(cg, &args[0])
    } else if *op == Op::Binary(Binary::In) {
        expr(cg, &args[0]).and_then(|item| condition::among(cg, &item, &args[1]))
    } else if matches!(
        op,
        Op::Binary(Binary::Box | Binary::Intersection)
            | Op::Unary(Unary::CellsInRow | Unary::CellsInCol | Unary::TableCells)
    ) {
        generators::set(cg, own)
    } else if *op == Op::Binary(Binary::Tabulate) && args[0].is_box() {
        tables::over_box(cg, own)
    } else if let Op::Unary(op @ (Unary::TurnRight | Unary::TurnLeft | Unary::TurnBack | Unary::Mirror)) = op {
        tables::rearranged(cg, *op, &args[0])
    } else if *op == Op::Ternary(Ternary::Region) {
        lists::region(cg, own)
    } else if own.is_arrangements() {
        generators::build(cg, &[own], false)
    } else if own.is_range() || *op == Op::Binary(Binary::Ray) {
        generators::list(cg, own)
    } else if collections::as_update(own).is_some() {
        collections::update(cg, own, None)
    } else if let Some(int) = is_finite_test(own) {
        let int = expr(cg, int).and_then(|int| term::scalar(cg, int))?.1;
        let is_finite = ints::within(cg, int, FINITE);
        Ok(term::of(cg, Scalar::Bool, is_finite))
    } else {
        return Ok(None);
    };
    result.map(Some)
}

/// The int of `abs(int) < infinity`, which is how `else` is lowered.
fn is_finite_test(own: &Expr) -> Option<&Expr> {
    own.operands(Binary::Less).filter(|(_, bound)| bound.value() == Some(&Value::Infinity))?.0.operand(Unary::Abs)
}

/// The operation at the top of `own`, on operands that have been evaluated.
pub(super) fn apply_to(cg: &mut Codegen, own: &Expr, operands: Vec<Term>) -> Flow<Term> {
    let op = own.op().expect("an operation is applied");
    if let Some(tabulated) = tabulate(cg, own, op, &operands, false)? {
        return Ok(tabulated);
    }
    let saved = flow::save(cg);
    match lower(cg, own, op, &operands) {
        Err(Stop::Declined(missed)) => {
            flow::restore(cg, &saved);
            flow::spend_effort(cg)?;
            cg.observed.evaluated.push(missed);
            host::apply(cg, own, &operands, host::form_of_type(cg, &own.ty, false))
        }
        lowered => lowered,
    }
}

fn lower(cg: &mut Codegen, own: &Expr, op: &Op, operands: &[Term]) -> Flow<Term> {
    match op {
        Op::Unary(op) => unary(cg, own, *op, &operands[0]),
        Op::Binary(op) => binary(cg, own, *op, operands[0].clone(), operands[1].clone()),
        Op::Ternary(Ternary::Slice) => lists::slice(cg, (&operands[0], &own.args[0].ty), [&operands[1], &operands[2]]),
        Op::Ternary(Ternary::Region) => cg.decline("the evaluator finds a region with such cells or links"),
        Op::Board => tables::board(cg, own),
        Op::Record => {
            let Type::Record(id, _) = own.ty else { unreachable!("a record has a record's type") };
            records::make(cg, id, operands.to_vec())
        }
        Op::Measure(measure) => self::measure(cg, own, *measure),
        Op::Is(pattern) => {
            let wanted = tiles::wanted(cg, pattern, &operands[1..])?;
            tiles::is(cg, &operands[0], own.args[0].ty == Type::Cell, &wanted)
                .map(|flag| term::of(cg, Scalar::Bool, flag))
        }
        Op::Scan(scan, pattern) => board::scan(cg, own, *scan, pattern, operands),
        Op::Point => {
            let mut part =
                |axis: usize| term::scalar(cg, operands[axis].clone()).and_then(|(_, part)| ints::finite(cg, part));
            Ok(Term::Point { is_cell: own.ty == Type::Cell, parts: [part(0)?, part(1)?, part(2)?] })
        }
        Op::List => term::list(cg, operands.to_vec()),
        Op::Field(field) => records::field(cg, &operands[0], &own.args[0].ty, *field),
        Op::ToSet => cg.decline("only the evaluator can hold these items"),
        Op::Text => cg.decline("a text that is not printed at once is built by the evaluator"),
    }
}

fn measure(cg: &mut Codegen, own: &Expr, measure: Measure) -> Flow<Term> {
    Ok(match measure {
        Measure::Layers => term::of(cg, Scalar::Int, cg.sizes[0]),
        Measure::Rows => term::of(cg, Scalar::Int, cg.sizes[1]),
        Measure::Cols => term::of(cg, Scalar::Int, cg.sizes[2]),
        Measure::TopLeft => cells::corner(cg, false, false),
        Measure::TopRight => cells::corner(cg, false, true),
        Measure::BottomLeft => cells::corner(cg, true, false),
        Measure::BottomRight => cells::corner(cg, true, true),
        Measure::Border | Measure::Cells => host::apply(cg, own, &[], host::form_of_type(cg, &own.ty, true))?,
    })
}

fn unary(cg: &mut Codegen, own: &Expr, op: Unary, operand: &Term) -> Flow<Term> {
    let int = |cg: &mut Codegen| term::scalar(cg, operand.clone()).map(|(_, reg)| reg);
    let turned = |cg: &mut Codegen, order: [usize; 3], negated: [bool; 3]| {
        let parts = cells::coordinates(cg, operand)?;
        Ok(Term::Point {
            is_cell: false,
            parts: [0, 1, 2]
                .map(|axis| if negated[axis] { ints::negate(cg, parts[order[axis]]) } else { parts[order[axis]] }),
        })
    };
    let (kind, result): (Scalar, Reg) = match op {
        Unary::Not => (Scalar::Bool, int(cg).map(|flag| cg.code.not(flag))?),
        Unary::Negate => (Scalar::Int, int(cg).map(|int| ints::negate(cg, int))?),
        Unary::Abs => (Scalar::Int, int(cg).map(|int| ints::abs(cg, int))?),
        Unary::Layer => (Scalar::Int, cells::coordinates(cg, operand)?[0]),
        Unary::Row => (Scalar::Int, cells::coordinates(cg, operand)?[1]),
        Unary::Col => (Scalar::Int, cells::coordinates(cg, operand)?[2]),
        Unary::Left => return turned(cg, [0, 2, 1], [false, true, false]),
        Unary::Right => return turned(cg, [0, 2, 1], [false, false, true]),
        Unary::Back => return turned(cg, [0, 1, 2], [true; 3]),
        Unary::Axis => return cells::axis(cg, operand),
        Unary::TileAt => {
            let index = cells::index_on_grid(cg, operand)?;
            let code = board::tile_at(cg, index, [0; 3]);
            (Scalar::Tile(cg.board.kind()), ints::finite(cg, code)?)
        }
        Unary::Value => {
            (Scalar::Int, tiles::tile(cg, operand.clone()).and_then(|(kind, code)| tiles::value(cg, kind, code))?)
        }
        Unary::Dir => {
            let choice = tiles::tile(cg, operand.clone()).and_then(|(kind, code)| tiles::enumerated(cg, kind, code))?;
            return Ok(tabulate(cg, own, &Op::Unary(op), &[choice], true)?.expect("the tiles are few"));
        }
        Unary::NumberTile => (Scalar::Tile(TileKind::Number), int(cg).and_then(|int| ints::finite(cg, int))?),
        Unary::Inside => (Scalar::Bool, cells::inside(cg, operand)?),
        Unary::Open => (Scalar::Bool, tiles::is_open(cg, operand)?),
        Unary::Wrap => return cells::wrap(cg, operand),
        Unary::Sort => return collections::sort(cg, operand, &own.args[0].ty),
        Unary::Count | Unary::Sum | Unary::Min | Unary::Max => {
            return cg.decline("only the evaluator can hold these items");
        }
        Unary::Number => match tiles::tile(cg, operand.clone())? {
            (TileKind::Number, code) => (Scalar::Int, code),
            (TileKind::Char, _) => return flow::exit(cg, Status::Fault),
        },
        Unary::Sign => {
            let at_most_one = int(cg).map(|int| cg.code.with(Alu::Min, int, 1))?;
            (Scalar::Int, cg.code.with(Alu::Max, at_most_one, -1))
        }
        Unary::Fill => return tables::filled(cg, &own.ty, operand),
        Unary::TableRows => (Scalar::Int, tables::sizes(cg, operand, &own.args[0].ty)?[1]),
        Unary::TableCols => (Scalar::Int, tables::sizes(cg, operand, &own.args[0].ty)?[2]),
        Unary::NumberTable => {
            return host::apply(cg, own, std::slice::from_ref(operand), Form::tile_table(TileKind::Number));
        }
        Unary::Picture => return host::apply(cg, own, std::slice::from_ref(operand), Form::tile_table(TileKind::Char)),
        Unary::Letter => return host::apply(cg, own, std::slice::from_ref(operand), Form::tile(TileKind::Char)),
        Unary::Reverse => return lists::reverse(cg, (operand, &own.args[0].ty)),
        Unary::Characters
        | Unary::CellsInRow
        | Unary::CellsInCol
        | Unary::TableCells
        | Unary::Orderings
        | Unary::Steps
        | Unary::TurnRight
        | Unary::TurnLeft
        | Unary::TurnBack
        | Unary::Mirror
        | Unary::BoxRound => return cg.decline("the evaluator computes this"),
        Unary::Join => return cg.decline("a text that is not printed at once is built by the evaluator"),
    };
    Ok(term::of(cg, kind, result))
}

fn binary(cg: &mut Codegen, own: &Expr, op: Binary, a: Term, b: Term) -> Flow<Term> {
    let ints = |cg: &mut Codegen| Ok((term::scalar(cg, a.clone())?.1, term::scalar(cg, b.clone())?.1));
    let (kind, result): (Scalar, Reg) = match op {
        Binary::Add => (Scalar::Int, ints(cg).and_then(|(a, b)| ints::add(cg, a, b))?),
        Binary::Subtract => (Scalar::Int, ints(cg).and_then(|(a, b)| ints::subtract(cg, a, b))?),
        Binary::Multiply => (Scalar::Int, ints(cg).and_then(|(a, b)| ints::multiply(cg, a, b))?),
        Binary::Divide => (Scalar::Int, ints(cg).and_then(|(a, b)| ints::divide(cg, a, b))?.0),
        Binary::Remainder => {
            let (a, b) = ints(cg)?;
            cg.observed.thresholds.extend(cg.code.value(b).map(|divisor| divisor.saturating_sub(1)));
            (Scalar::Int, ints::divide(cg, a, b)?.1)
        }
        Binary::Shift => return cells::shift(cg, a, &b, 1, own.ty == Type::Cell),
        Binary::Unshift => return cells::shift(cg, a, &b, -1, own.ty == Type::Cell),
        Binary::Scale => return term::scalar(cg, b).and_then(|(_, factor)| cells::scale(cg, &a, factor)),
        Binary::Equal => (Scalar::Bool, condition::equal(cg, a, b)?),
        Binary::NotEqual => (Scalar::Bool, condition::equal(cg, a, b).map(|same| cg.code.not(same))?),
        Binary::Less | Binary::LessOrEqual => (Scalar::Bool, condition::less(cg, a, b, op == Binary::LessOrEqual)?),
        Binary::Greater | Binary::GreaterOrEqual => {
            (Scalar::Bool, condition::less(cg, b, a, op == Binary::GreaterOrEqual)?)
        }
        Binary::Min | Binary::Max => return condition::extreme(cg, op == Binary::Min, &a, &b),
        Binary::Index => {
            return term::scalar(cg, b).and_then(|(_, index)| collections::item_at(cg, &a, &own.args[0].ty, index));
        }
        Binary::Lookup => return tables::value_at(cg, &a, &own.args[0].ty, &b),
        Binary::OnTable => (Scalar::Bool, tables::has_cell(cg, &b, &own.args[1].ty, &a)?),
        Binary::Repeat => return lists::repeat(cg, (&a, &own.ty), b),
        Binary::IndexOf => return lists::index_of(cg, &a, &b),
        Binary::Regions => return lists::regions(cg, &a, &b),
        Binary::Pow => match ints(cg).and_then(|(base, exponent)| ints::power(cg, base, exponent))? {
            Some(power) => (Scalar::Int, power),
            None => return host::apply(cg, own, &[a, b], Form::Scalar(Scalar::Int, FINITE)),
        },
        Binary::Bit => {
            let (int, number) = ints(cg)?;
            let (int, number) = (ints::finite(cg, int)?, ints::finite(cg, number)?);
            flow::check(cg, Alu::BelowOrEqual, number, i64::MAX)?;
            let number = cg.code.with(Alu::Min, number, 63);
            (Scalar::Bool, constants::bit(cg, int, number))
        }
        Binary::Distance => {
            let mut total = cg.code.constant(0);
            for (a, b) in cells::coordinates(cg, &a)?.into_iter().zip(cells::coordinates(cg, &b)?) {
                let gap = ints::subtract(cg, a, b).map(|difference| ints::abs(cg, difference))?;
                total = ints::add(cg, total, gap)?;
            }
            (Scalar::Int, total)
        }
        Binary::JoinWith => return cg.decline("a text that is not printed at once is built by the evaluator"),
        Binary::Tabulate | Binary::Subsets | Binary::Box | Binary::Intersection => {
            return cg.decline("the evaluator computes this");
        }
        Binary::Range
        | Binary::RangeInclusive
        | Binary::In
        | Binary::Concat
        | Binary::Insert
        | Binary::Remove
        | Binary::Union
        | Binary::Difference
        | Binary::Ray => {
            return cg.decline("only the evaluator can hold these items");
        }
    };
    Ok(term::of(cg, kind, result))
}

/// Applies an operation now to each value that its operands can have, if they are few. Unless `takes_tiles`, a choice
/// of cells or tiles stays in registers, where tests on it narrow its range.
fn tabulate(cg: &mut Codegen, own: &Expr, op: &Op, operands: &[Term], takes_tiles: bool) -> Flow<Option<Term>> {
    let effects = op.effects(&own.args);
    let is_quick = matches!(op, Op::Field(_) | Op::Binary(Binary::Index | Binary::Lookup));
    // These may be vast, and where no run comes.
    let is_few = |count: &Term| matches!(count.value(), Some(Value::Int(..=64)));
    if effects.reads_board
        || own.is_box()
        || own.is_arrangements()
        || (*op == Op::Binary(Binary::Repeat) && !is_few(&operands[1]))
        || (effects.reads_shape && cg.geometry.is_dynamic)
        || matches!(op, Op::List | Op::Measure(_) | Op::Binary(Binary::Range | Binary::RangeInclusive))
    {
        return Ok(None);
    }
    let is_small = |value: &Value| is_quick || is_small_enough(value, &mut 64);
    let mut selectors: Vec<(Reg, usize)> = Vec::new();
    for (operand, arg) in operands.iter().zip(&own.args) {
        if let Term::Choice(reg, values) = operand
            && (takes_tiles || !matches!(arg.ty, Type::Cell | Type::Tile))
            && values.iter().all(is_small)
        {
            selectors.extend(Some((*reg, values.len())).filter(|own| !selectors.contains(own)));
        } else if !operand.value().is_some_and(is_small) {
            return Ok(None);
        }
    }
    let size = selectors.iter().fold(1, |size: usize, (_, count)| size.saturating_mul(*count));
    if size > MAX_TABULATED || (size > 256 && selectors.len() > 1 && own.ty == Type::Int) {
        return Ok(None);
    }
    let mut results = Vec::with_capacity(size);
    for combination in 0..size {
        let values = operands.iter().map(|operand| pick(operand, &selectors, combination).clone()).collect();
        match op.apply(values, own, cg.evaluator, cg.board) {
            Err(error) if error.cause() == Cause::Limit => return Err(Stop::Limit(error)),
            result => results.push(result.ok()),
        }
    }
    let Some(filler) = results.iter().flatten().next().cloned() else { return flow::exit(cg, Status::Fault) };
    if selectors.is_empty() {
        return Ok(Some(Term::Known(filler)));
    }
    let mut index = cg.code.constant(0);
    for (reg, count) in selectors.into_iter().rev() {
        let scaled = cg.code.with(Alu::Mul, index, count as i64);
        index = cg.code.compute(Alu::Add, reg, scaled);
    }
    let is_defined =
        constants::lookup(cg, &results.iter().map(|result| result.is_some().into()).collect::<Vec<i64>>(), 0, index);
    flow::exit_unless(cg, is_defined, Status::Fault)?;
    Ok(Some(term::choice(
        cg,
        index,
        results.into_iter().map(|result| result.unwrap_or_else(|| filler.clone())).collect(),
    )))
}

/// An operand's value in one combination of the selectors, of which the first varies fastest.
fn pick<'t>(operand: &'t Term, selectors: &[(Reg, usize)], combination: usize) -> &'t Value {
    let Term::Choice(reg, values) = operand else {
        return operand.value().expect("only known values and choices are tabulated");
    };
    let faster = selectors.iter().take_while(|selector| **selector != (*reg, values.len()));
    &values[combination / faster.map(|(_, count)| count).product::<usize>() % values.len()]
}
