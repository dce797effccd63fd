//! An index join: a search of a constant list of records by one field runs over just the records that match.

use std::rc::Rc;

use super::each::{self, Body};
use super::{Codegen, Flow, Term, cells, constants, expr, flow, objects, term};
use crate::engine::generic::ir::{Expr, Op, Place, Usage, conjuncts};
use crate::engine::generic::kernel::{Alu, Reg};
use crate::engine::generic::layout::Scalar;
use crate::model::{Binary, LocalId};
use crate::value::Value;

/// A shorter list is as quick to search whole, and a longer one's keys outgrow the index.
const LENGTHS: std::ops::Range<usize> = 16..i16::MAX as usize;

/// For `x in items if x.field == wanted …`, where `list` is the filter: runs `body` on the items that have that field,
/// in their order. False, with no code written, if the generator is not of that kind.
pub(super) fn each_match<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    local: LocalId,
    [items, list]: [&Expr; 2],
    body: Body<'_, 'g, 'a>,
) -> Flow<bool> {
    let item = Place::Local(local);
    let Some((a, b)) = list.as_filter().and_then(|(condition, _)| conjuncts(condition)[0].operands(Binary::Equal))
    else {
        return Ok(false);
    };
    let (key, wanted) = if a.reads(item) { (a, b) } else { (b, a) };
    let Some(&Op::Field(field)) = key.op().filter(|_| key.args.len() == 1 && key.args[0].place() == Some(item)) else {
        return Ok(false);
    };
    if wanted.reads(item) || Usage::of(wanted).may_fail || Usage::of(items).has_loop {
        return Ok(false);
    }
    let indexed = flow::attempt(cg, |cg| {
        let Term::Known(all) = expr(cg, items)? else { return cg.decline("the list varies") };
        if !LENGTHS.contains(&all.count()) {
            return cg.decline("the list needs no index");
        }
        let key = |record: &Value| {
            if let Value::Record(_, fields) = record { fields[field].clone() } else { unreachable!("it has a field") }
        };
        let mut sorted: Vec<Value> = all.items().collect();
        sorted.sort_by_key(key);
        let groups = || sorted.chunk_by(|a, b| key(a) == key(b));
        let keys: Rc<[Value]> = groups().map(|group| key(&group[0])).collect();
        // One more group, which is empty, is for a value that is no key.
        let ends: Vec<i64> = groups()
            .map(<[Value]>::len)
            .chain([0])
            .scan(0, |end, len| {
                *end += len as i64;
                Some(*end)
            })
            .collect();
        let wanted = expr(cg, wanted)?;
        let group = index_of(cg, &keys, wanted)?;
        let firsts: Vec<i64> = [0].into_iter().chain(ends[..keys.len()].iter().copied()).collect();
        Ok((
            Term::Known(Value::list(sorted)),
            constants::lookup(cg, &firsts, 0, group),
            constants::lookup(cg, &ends, 0, group),
        ))
    })?;
    let Some((sorted, first, end)) = indexed else { return Ok(false) };
    let form = term::word_form(cg, &sorted);
    let (list, last) = (term::registers(cg, &sorted, &form)?[0], cg.code.with(Alu::Sub, end, 1));
    let Some(record) = objects::items(&form) else { return cg.decline("only the evaluator can hold these items") };
    each::count_up(cg, first, last, None, &mut |cg, index| {
        let own = objects::item_at(cg, list, index, &record);
        body(cg, own)
    })?;
    Ok(true)
}

/// The index of a value among ascending keys, or their number if it is not one of them.
fn index_of(cg: &mut Codegen, keys: &Rc<[Value]>, value: Term) -> Flow<Reg> {
    let shape = cg.geometry.shape;
    if keys.iter().all(|key| matches!(key, Value::Cell(cell) if shape.contains(*cell))) {
        let (index, _) = cells::index(cg, &value)?;
        return Ok(constants::index_among(cg, keys, index));
    }
    let code = |(key, index): (&Value, i64)| {
        Scalar::of(key).filter(|(kind, _)| *kind == Scalar::Int).map(|(_, code)| (code, index))
    };
    let Some(pairs) = keys.iter().zip(0..).map(code).collect::<Option<Vec<(i64, i64)>>>() else {
        return cg.decline("these keys have no index");
    };
    let int = term::reg(cg, value)?;
    constants::by_code(cg, int, &pairs, keys.len() as i64)
}
