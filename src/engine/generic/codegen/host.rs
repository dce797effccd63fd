//! Calling the host.

use super::{Codegen, Flow, Stop, Term, flow, term};
use crate::engine::generic::ir::{Expr, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, FINITE, Form, Scalar, Table};
use crate::engine::generic::runtime::{SCRATCH, Site};
use crate::model::Type;
use crate::value::Value;

fn emit(cg: &mut Codegen, site: Site, arguments: &[Reg], is_rare: bool) -> Reg {
    let none = cg.code.constant(0);
    cg.context.runtime.sites.push(site);
    cg.flow.effects += 1;
    let site = cg.context.runtime.sites.len() as u32 - 1;
    cg.code.call(site, [0, 1].map(|index| arguments.get(index).copied().unwrap_or(none)), is_rare)
}

/// Makes a call with up to two arguments, and faults if it fails.
pub(crate) fn call(cg: &mut Codegen, site: Site, arguments: &[Reg]) -> Flow<Reg> {
    let result = emit(cg, site, arguments, false);
    flow::check(cg, Alu::BelowOrEqual, result, i64::MAX).map(|()| result)
}

/// `call`, where it is seldom reached.
pub(super) fn call_rarely(cg: &mut Codegen, site: Site, arguments: &[Reg]) -> Flow<Reg> {
    let result = emit(cg, site, arguments, true);
    flow::check(cg, Alu::BelowOrEqual, result, i64::MAX).map(|()| result)
}

/// A call that cannot fail.
pub(super) fn call_safely(cg: &mut Codegen, site: Site, arguments: &[Reg]) -> Reg {
    let result = emit(cg, site, arguments, false);
    cg.code.assume_range(result, Interval::of_bits(32))
}

fn reserve_scratch(cg: &mut Codegen, words: usize) -> Reg {
    let scratch = &mut cg.context.memory[SCRATCH];
    scratch.resize(scratch.len().max(words), 0);
    cg.array(SCRATCH)
}

/// Puts words into `SCRATCH` for the next call.
pub(super) fn pass_words(cg: &mut Codegen, words: &[Reg]) {
    let scratch = reserve_scratch(cg, words.len());
    words.iter().enumerate().for_each(|(index, word)| cg.code.store_word(scratch, index, *word));
}

/// Puts terms into `SCRATCH` for the next call, and gives the forms that they have there.
pub(super) fn pass(cg: &mut Codegen, terms: &[Term]) -> Flow<Vec<Form>> {
    let (forms, mut words): (Vec<Form>, _) = (terms.iter().map(|own| term::form(cg, own)).collect(), Vec::new());
    for (own, form) in terms.iter().zip(&forms) {
        words.extend(term::registers(cg, own, form)?);
    }
    pass_words(cg, &words);
    Ok(forms)
}

/// The integers that the last call left in `SCRATCH`.
pub(super) fn result_words(cg: &mut Codegen, ranges: &[Interval]) -> Vec<Reg> {
    let scratch = reserve_scratch(cg, ranges.len());
    ranges.iter().enumerate().map(|(index, range)| cg.code.load_word(scratch, index, *range)).collect()
}

/// The values that the last call left in `SCRATCH`.
pub(super) fn results(cg: &mut Codegen, forms: &[Form]) -> Vec<Term> {
    let ranges: Vec<Interval> = forms.iter().flat_map(|form| form.ranges(&cg.geometry)).collect();
    let mut words = result_words(cg, &ranges).into_iter();
    forms.iter().map(|form| Term::assemble(form, &mut words)).collect()
}

/// Has the host apply the operation at the top of `expr`, as the evaluator would.
pub(super) fn apply(cg: &mut Codegen, expr: &Expr, operands: &[Term], result: Form) -> Flow<Term> {
    let reads_board = expr.op().is_some_and(|op| op.effects(&expr.args).reads_board);
    if reads_board && cg.overlay().is_some() {
        return cg.decline("the host cannot read a board that is in registers");
    }
    let operands = pass(cg, operands)?;
    let is_remembered = reads_board
        && cg.context.is_search
        && cg.layout.board == BoardForm::Constant
        && !operands.iter().any(Form::is_object);
    let (expr, slot) = (Expr::new(expr.kind.clone(), [], expr.ty.clone(), expr.span), cg.new_slot());
    call(
        cg,
        Site::Apply {
            expr,
            operands,
            result: result.clone(),
            slot,
            may_forget_writes: cg.undoable == 0,
            is_remembered,
        },
        &[],
    )?;
    Ok(results(cg, &[result]).remove(0))
}

/// A form for whatever value of this type is likely; the kernel faults on any other.
pub(super) fn form_of_type(cg: &Codegen, ty: &Type, is_on_grid: bool) -> Form {
    let word = |ty: &Type| form_of_type(cg, ty, is_on_grid).word(&cg.geometry);
    match ty {
        Type::Int => Form::INT,
        Type::Bool => Form::Scalar(Scalar::Bool, Interval::FLAG),
        Type::Enum(id) => Form::Scalar(
            Scalar::Enum(*id),
            Interval::below(cg.evaluator.model.enums[*id as usize].variants.len().max(1)),
        ),
        Type::Tile => Form::tile(cg.board.kind()),
        Type::Cell if is_on_grid => Form::ON_GRID,
        Type::Cell | Type::Dir => Form::Point { is_cell: *ty == Type::Cell, ranges: [FINITE; 3] },
        Type::List(item) => Form::List(Some(word(item).into())),
        Type::Set(item) => Form::Set(Some(word(item).into())),
        Type::Record(id, fields) if fields.len() < 64 => Form::Record(*id, fields.iter().map(word).collect()),
        Type::Table(entry) => Form::table_of(Value::TABLE, word(entry)),
        Type::Grid => Form::tile_table(cg.board.kind()),
        Type::Costs => Form::Table(Table { tiles: None, width: 4, shape: None }),
        Type::Record(..) | Type::Text => Form::Boxed,
    }
}

/// Makes sure that an array has at least `size` words.
pub(crate) fn reserve(cg: &mut Codegen, array: Reg, size: Reg) -> Flow<()> {
    let capacity = cg.code.capacity(array);
    let is_short = cg.code.compute(Alu::Less, capacity, size);
    flow::when(cg, is_short, |cg| call_rarely(cg, Site::Grow, &[array, size]).map(drop))
}

/// The words that `make_room` makes room for.
const ROOM: i64 = 160;

/// Tests an array's capacity once, for all the appends outside loops that one turn of an algorithm's loop goes on to.
pub(crate) fn make_room(cg: &mut Codegen, array: Reg, used: Reg) -> Flow<()> {
    let size = cg.code.with(Alu::Add, used, ROOM);
    reserve(cg, array, size).map(|()| cg.room.push((array, ROOM)))
}

/// Appends words to an array whose used length is in the variable `used`.
pub(crate) fn append(cg: &mut Codegen, array: Reg, used: Reg, words: &[Reg]) -> Flow<()> {
    let after = cg.code.with(Alu::Add, used, words.len() as i64);
    match cg.room.iter_mut().find(|(own, _)| *own == array) {
        Some((_, left)) if *left >= words.len() as i64 && cg.flow.is_outside_loops() => *left -= words.len() as i64,
        // This must leave the room that later appends count on.
        Some(_) => {
            let size = cg.code.with(Alu::Add, after, ROOM);
            reserve(cg, array, size)?;
        }
        None => reserve(cg, array, after)?,
    }
    for (offset, word) in words.iter().enumerate() {
        let index = if offset == 0 { used } else { cg.code.with(Alu::Add, used, offset as i64) };
        cg.code.store(array, 8, index, *word);
    }
    cg.code.assign(used, after);
    Ok(())
}

/// An error found while the kernel is written is a fault for any run that gets this far.
pub(super) fn known(cg: &mut Codegen, value: crate::diagnostic::Result<crate::value::Value>) -> Flow<Term> {
    match value {
        Ok(value) => Ok(Term::Known(value)),
        Err(error) if error.cause() == crate::diagnostic::Cause::Limit => Err(Stop::Limit(error)),
        Err(_) => flow::exit(cg, crate::engine::generic::runtime::Status::Fault),
    }
}

/// Whether an expression is so little work that computing it in vain costs less than a branch that is hard to predict.
pub(super) fn is_slight(expr: &Expr) -> bool {
    let usage = Usage::of(expr);
    usage.size <= 14 && !usage.has_loop
}
