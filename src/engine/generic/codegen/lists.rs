//! Lists that are derived from others: slices, repeats, subsets and orderings; and regions.

use super::each::{self, Body};
use super::flow::{self, Loop};
use super::{Codegen, Flow, Term, cells, condition, expr, host, ints, objects, term, tiles};
use crate::engine::generic::ir::{Expr, Op};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Scalar};
use crate::engine::generic::runtime::{ListOp, Matcher, Site};
use crate::model::{Binary, Scan, Type};
use crate::value::{Point, Value};

/// A list or a set as a list in the heap, with the form of that.
fn listed(cg: &mut Codegen, (items, ty): (&Term, &Type)) -> Flow<(Form, Reg)> {
    let (form, object) = objects::of(cg, items, ty)?;
    Ok((Form::List(objects::items(&form)), objects::listed(cg, &form, object)?))
}

/// What the host makes of a list or a set, and perhaps one more argument.
pub(super) fn derived(cg: &mut Codegen, op: ListOp, items: (&Term, &Type), more: &[Reg]) -> Flow<Term> {
    let ((form, list), site) = (listed(cg, items)?, Site::List(op, cg.new_slot()));
    objects::call(cg, site, &[&[list], more].concat()).map(|list| Term::Object(form, list))
}

/// `derived`, with two more.
pub(super) fn derived_with(cg: &mut Codegen, op: ListOp, items: (&Term, &Type), more: [Reg; 2]) -> Flow<Term> {
    let (form, list) = listed(cg, items)?;
    host::pass_words(cg, &more);
    derived(cg, op, (&Term::Object(form, list), items.1), &[])
}

/// `items[first..end]`
pub(super) fn slice(cg: &mut Codegen, items: (&Term, &Type), bounds: [&Term; 2]) -> Flow<Term> {
    let bounds = [term::reg(cg, bounds[0].clone())?, term::reg(cg, bounds[1].clone())?];
    if let (Term::Tuple(few), [Some(first), Some(end)]) = (items.0, bounds.map(|bound| cg.code.value(bound))) {
        let [first, end] = [first, end].map(|bound| bound.clamp(0, few.len() as i64) as usize);
        return term::list(cg, few[first.min(end)..end].to_vec());
    }
    derived_with(cg, ListOp::Slice, items, bounds)
}

/// `items * count`
pub(super) fn repeat(cg: &mut Codegen, items: (&Term, &Type), count: Term) -> Flow<Term> {
    let count = term::reg(cg, count).and_then(|count| ints::finite(cg, count))?;
    flow::check(cg, Alu::BelowOrEqual, count, i64::MAX)?;
    derived(cg, ListOp::Repeat, items, &[count])
}

pub(super) fn reverse(cg: &mut Codegen, items: (&Term, &Type)) -> Flow<Term> {
    match items.0 {
        Term::Tuple(few) => Ok(Term::Tuple(few.iter().rev().cloned().collect())),
        _ => derived(cg, ListOp::Reverse, items, &[]),
    }
}

/// `index(items, wanted)`
pub(super) fn index_of(cg: &mut Codegen, items: &Term, wanted: &Term) -> Flow<Term> {
    cg.scoped(|cg| {
        let place = cg.temporary(Term::int(0));
        flow::merging(cg, |cg, found| {
            each::each_of(cg, items.clone(), 12, &mut |cg, item| {
                let is_it = condition::equal(cg, item, wanted.clone())?;
                flow::guard(cg, is_it, false, found)?;
                let (own, one) = (term::reg(cg, cg.env[place].1.clone())?, cg.code.constant(1));
                let next = ints::add(cg, own, one)?;
                cg.env[place].1 = term::of(cg, Scalar::Int, next);
                Ok(())
            })?;
            cg.env[place].1 = Term::Known(Value::Infinity);
            Ok(())
        })?;
        Ok(cg.env[place].1.clone())
    })
}

/// Runs `body` on each of the subsets or orderings, one at a time. It may change what they were made from.
pub(super) fn each_arrangement<'g, 'a>(cg: &mut Codegen<'g, 'a>, own: &Expr, body: Body<'_, 'g, 'a>) -> Flow<()> {
    let (are_subsets, ty) = (own.op() == Some(&Op::Binary(Binary::Subsets)), &own.args[0].ty);
    let mut all = expr(cg, &own.args[0])?;
    if are_subsets && matches!(ty, Type::List(_)) {
        all = objects::build(cg, true, &mut |cg, add| {
            each::each_of(cg, all.clone(), 40, &mut |cg, item| add(cg, item, None))
        })?;
    }
    let ((form, list), slot) = (listed(cg, (&all, ty))?, cg.new_slot());
    objects::keep(cg, slot, &Term::Object(form.clone(), list));
    let (len, zero) = (objects::len(cg, list), cg.code.constant(0));
    let size = if are_subsets { expr(cg, &own.args[1]).and_then(|size| term::reg(cg, size))? } else { len };
    let has_any = cg.code.compute(Alu::BelowOrEqual, size, len);
    let size = cg.code.select(has_any, size, zero);
    let size = cg.code.assume_range(size, Interval::of_bits(40));
    let last = cg.code.with(Alu::Sub, size, 1);
    let places = objects::build(cg, false, &mut |cg, add| {
        each::count_up(cg, zero, last, None, &mut |cg, place| add(cg, Term::Scalar(Scalar::Int, place), None))
    })?;
    let (_, places) = objects::of(cg, &places, ty)?;
    let form = if are_subsets { Form::Set(objects::items(&form)) } else { form };
    cg.scoped(|cg| {
        let cursor = cg.temporary(Term::Scalar(Scalar::Bool, has_any));
        let carried = vec![(cursor, Form::Scalar(Scalar::Bool, Interval::FLAG))];
        flow::repeat(cg, Loop { carried, ..Loop::default() }, &mut |cg, done| {
            let is_left = term::reg(cg, cg.env[cursor].1.clone())?;
            flow::guard(cg, is_left, true, done)?;
            let site = Site::List(ListOp::Pick { as_set: are_subsets }, cg.new_slot());
            let item = objects::call(cg, site, &[list, places])?;
            let is_left = host::call_safely(cg, Site::NextPlaces { are_subsets }, &[places, len]);
            cg.env[cursor].1 = Term::Scalar(Scalar::Bool, cg.code.assume_range(is_left, Interval::FLAG));
            body(cg, Term::Object(form.clone(), item))
        })
    })
}

/// Each of some constant directions and its opposite, if none leads past the margin.
fn near_links(cg: &Codegen, links: &Term) -> Flow<Vec<Point>> {
    let (margin, mut steps) = (cg.geometry.margin(), Vec::new());
    let Some(links) = links.value() else { return cg.decline("these links vary") };
    for link in links.items() {
        match link {
            Value::Dir(dir) if margin[0] == 0 && dir.layer != 0 => {}
            Value::Dir(dir) if (0..3).all(|axis| dir.parts()[axis].unsigned_abs() <= margin[axis]) => {
                steps.extend([Some(dir), dir.checked_mul(-1)].into_iter().flatten())
            }
            _ => return cg.decline("these links are not short steps"),
        }
    }
    steps.sort_unstable();
    steps.dedup();
    Ok(steps)
}

/// A list or a set of cells that are known to be on the board, as a set.
fn cell_set(cg: &mut Codegen, cells: &Term) -> Flow<Reg> {
    let (form, wanted) = (term::word_form(cg, cells), Form::Set(Some(Form::ON_GRID.into())));
    if form == Form::Boxed || objects::items(&form).is_some_and(|item| *item != Form::ON_GRID) {
        return cg.decline("these cells may be off the board");
    }
    let set = match form {
        Form::Set(_) => cells.clone(),
        _ => objects::build(cg, true, &mut |cg, add| {
            each::each_of(cg, cells.clone(), 40, &mut |cg, cell| add(cg, cell, None))
        })?,
    };
    Ok(term::registers(cg, &set, &wanted)?[0])
}

pub(super) fn regions(cg: &mut Codegen, cells: &Term, links: &Term) -> Flow<Term> {
    let (site, set) = (Site::Regions { links: near_links(cg, links)?, slot: cg.new_slot() }, cell_set(cg, cells)?);
    let form = Form::List(Some(Form::Set(Some(Form::ON_GRID.into())).into()));
    objects::call(cg, site, &[set]).map(|list| Term::Object(form, list))
}

/// `region(c, S, LINKS)`. If S is a pattern, the rest of the board is not looked at.
pub(super) fn region(cg: &mut Codegen, own: &Expr) -> Flow<Term> {
    let (start, links) = (expr(cg, &own.args[0])?, expr(cg, &own.args[2])?);
    let (links, mut tiles) = (near_links(cg, &links)?, None);
    if let Some(Op::Scan(Scan::Cells, pattern)) = own.args[1].op().filter(|_| cg.overlay().is_none()) {
        let operands = own.args[1].args.iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
        tiles = Some(tiles::wanted(cg, pattern, &operands)?)
            .filter(|own| own.varying.is_empty())
            .map(|own| Matcher::new(own.fixed, cg.board.kind()));
    }
    let set = match tiles {
        Some(_) => cg.code.constant(0),
        None => expr(cg, &own.args[1]).and_then(|cells| cell_set(cg, &cells))?,
    };
    let (start, site) = (cells::index(cg, &start)?.0, Site::Region { tiles, links, slot: cg.new_slot() });
    objects::call(cg, site, &[start, set]).map(|set| Term::Object(Form::Set(Some(Form::ON_GRID.into())), set))
}
