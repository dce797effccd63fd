//! The operations on lists and sets. Each keeps to registers where its operands are there, and else uses the heap.

use super::{Codegen, Flow, Term, bits, cells, condition, constants, each, expr, flow, host, objects, term};
use crate::engine::generic::ir::{Expr, Kind, Op, Place};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, MAX_TUPLE, Scalar, is_atom, is_flat_record};
use crate::engine::generic::runtime::{Site, Status};
use crate::model::{Binary, Type};
use crate::value::Value;

/// Up to this many items, membership in a constant is a comparison with each.
const MAX_COMPARED: usize = 3;
/// The longest constant list whose item at a varying index is a `Choice`, so that operations on it are tabulated.
const MAX_CHOICE: usize = 256;

/// The most registers of a list that is indexed by selecting among them.
pub(super) fn max_selected(cg: &Codegen) -> usize {
    if cg.context.is_search { MAX_TUPLE } else { 4 }
}

/// The items of a list that is known to be short.
pub(super) fn tuple(cg: &mut Codegen, list: &Term) -> Flow<Option<Vec<Term>>> {
    Ok(match list {
        Term::Known(Value::List(items)) => (items.len() <= MAX_TUPLE && items.iter().all(is_atom))
            .then(|| items.iter().cloned().map(Term::Known).collect()),
        _ => {
            if let Term::Tuple(items) = term::generalise(cg, list.clone())? {
                Some(items)
            } else {
                None
            }
        }
    })
}

pub(super) fn count(cg: &mut Codegen, items: &Term, ty: &Type) -> Flow<Term> {
    let count = match items {
        Term::Tuple(items) => return Ok(Term::int(items.len() as i64)),
        Term::Known(items) => return Ok(Term::int(items.count() as i64)),
        Term::Bits(domain, words) => {
            let count = bits::count_bits(cg, words);
            cg.code.assume_range(count, Interval::below(domain.len() + 1))
        }
        _ => objects::of(cg, items, ty).map(|(_, object)| objects::len(cg, object))?,
    };
    Ok(term::of(cg, Scalar::Int, count))
}

/// `items[index]`
pub(super) fn item_at(cg: &mut Codegen, items: &Term, ty: &Type, index: Reg) -> Flow<Term> {
    let len = count(cg, items, ty).and_then(|len| term::reg(cg, len))?;
    objects::check_index(cg, index, len)?;
    match (items, cg.code.value(index)) {
        (Term::Known(all), _) if (1..=MAX_CHOICE).contains(&all.count()) => {
            return Ok(term::choice(cg, index, all.items().collect()));
        }
        (Term::Bits(domain, words), Some(index @ 0..=8)) => {
            let rest = (0..index).fold(words.clone(), |words, _| bits::without_least(cg, &words));
            return bits::least_member(cg, domain, &rest);
        }
        (Term::Tuple(items), known)
            if let Some((last, others)) =
                items.split_last().filter(|_| known.is_some() || items.len() <= max_selected(cg)) =>
        {
            return others.iter().zip(0..).try_fold(last.clone(), |rest, (item, own)| {
                let is_it = cg.code.with(Alu::Equal, index, own);
                term::select(cg, is_it, item, &rest)
            });
        }
        _ => {}
    }
    let (form, object) = objects::of(cg, items, ty)?;
    let Some(item) = objects::items(&form) else { return flow::exit(cg, Status::Fault) };
    if matches!(form, Form::Set(_)) && !item.is_object() {
        host::call(cg, Site::Nth, &[object, index])?;
        let word = host::result_words(cg, &[term::word_range(cg, &item)])[0];
        return Ok(term::from_word(cg, word, &item));
    }
    let list = objects::listed(cg, &form, object)?;
    Ok(objects::item_at(cg, list, index, &item))
}

/// `item in items`
pub(super) fn contains(cg: &mut Codegen, items: &Term, ty: &Type, item: &Term) -> Flow<Reg> {
    let mut items = items.clone();
    if let Term::Known(all) = &items
        && all.count() > MAX_COMPARED
    {
        if let Some(found) = flow::attempt(cg, |cg| in_constant(cg, all, item))? {
            return Ok(found);
        }
        if matches!(all, Value::List(_)) && all.items().all(|own| is_atom(&own) || is_flat_record(&own)) {
            items = Term::Known(Value::set(all.items()));
        }
    }
    let few = match &items {
        Term::Known(all) if all.count() <= MAX_COMPARED => Some(all.items().map(Term::Known).collect()),
        Term::Bits(domain, words) if let Some(position) = flow::attempt(cg, |cg| bits::index_in(cg, domain, item))? => {
            return Ok(bits::has_bit(cg, words, position));
        }
        _ => tuple(cg, &items)?,
    };
    if let Some(few) = few {
        return few.into_iter().try_fold(cg.code.constant(0), |found, other| {
            condition::equal(cg, item.clone(), other).map(|is_it| cg.code.compute(Alu::Or, is_it, found))
        });
    }
    let (form, object) = objects::of(cg, &items, ty)?;
    if let Form::Set(Some(own)) = &form
        && let Some(key) = objects::key(cg, own, item)?
    {
        return objects::contains(cg, object, key);
    }
    let (no, yes) = (cg.code.constant(0), cg.code.constant(1));
    let found = cg.code.variable(yes);
    flow::block(cg, |cg, done| {
        each::each_of(cg, Term::Object(form, object), 10, &mut |cg, other| {
            condition::equal(cg, item.clone(), other).and_then(|is_it| flow::guard(cg, is_it, false, done))
        })?;
        cg.code.assign(found, no);
        Ok(())
    })?;
    Ok(cg.code.snapshot(found, Interval::FLAG))
}

/// Membership by one look-up in a table.
fn in_constant(cg: &mut Codegen, all: &Value, item: &Term) -> Flow<Reg> {
    match item {
        Term::Scalar(kind, code) if all.count() <= 1 << 16 => {
            let codes = all.items().filter_map(|own| Scalar::of(&own)).filter(|(own, _)| own == kind);
            let mut pairs: Vec<(i64, i64)> = codes.map(|(_, code)| (code, 1)).collect();
            pairs.sort_unstable();
            constants::by_code(cg, *code, &pairs, 0)
        }
        // Coordinates off the grid get an index in the margin, so then no member may be off it.
        Term::Cell(..) | Term::Point { is_cell: true, .. }
            if matches!(item, Term::Cell(..))
                || objects::items(&constants::word_form(cg, all)).as_deref() == Some(&Form::ON_GRID) =>
        {
            let (table, index) = (constants::cell_bits(cg, all), cells::index(cg, item)?.0);
            let word = cg.code.with(Alu::Shr, index, 6);
            let word = constants::load(cg, table, 8, word, Interval::ANY);
            let flag = constants::bit(cg, word, index);
            cg.memberships.push((flag, index, all.clone()));
            Ok(flag)
        }
        _ => cg.decline("no table serves this"),
    }
}

/// The operator, if the expression changes a list or a set into another.
pub(super) fn as_update(own: &Expr) -> Option<Binary> {
    let Some(Op::Binary(op @ (Binary::Concat | Binary::Insert | Binary::Remove | Binary::Union | Binary::Difference))) =
        own.op()
    else {
        return None;
    };
    Some(*op)
}

/// A chain of `+` and `-` on a list or a set. If it starts from `target`, which is about to be assigned the result, and
/// nothing else refers to that object, it is changed in place. Either way the target's slot owns the result.
pub(super) fn update(cg: &mut Codegen, chain: &Expr, target: Option<Place>) -> Flow<Term> {
    let (mut base, mut steps) = (chain, Vec::new());
    while let Some(op) = as_update(base) {
        steps.insert(0, (op, &base.args[1]));
        base = &base.args[0];
    }
    let is_new = matches!(base.kind, Kind::For(_) | Kind::Apply(Op::ToSet | Op::List));
    // A list whose length varies goes to the heap anyway, so all the parts may as well go into one.
    let parts: Vec<&Expr> = [base].into_iter().chain(steps.iter().map(|(_, operand)| *operand)).collect();
    let is_filtered = |part: &&Expr| matches!(part.kind, Kind::For(_)) && part.args[1].as_filter().is_some();
    if is_new && steps.iter().all(|(op, _)| *op == Binary::Concat) && parts.iter().any(is_filtered) {
        let joined = super::generators::build(cg, &parts, false)?;
        if let Some(slot) = target.map(|target| cg.slot_of(target)) {
            objects::keep(cg, slot, &joined);
        }
        return Ok(joined);
    }
    let mut own = expr(cg, base)?;
    let (mut operands, mut is_ours) = (Vec::new(), is_new || (target.is_some() && base.place() == target));
    for (op, operand) in &steps {
        let mut value = expr(cg, operand)?;
        cells::refine(cg, &mut value);
        // Checking what goes into a variable spares checking all of it when the move ends.
        if cg.is_in_move
            && matches!(target, Some(Place::Var(_)))
            && matches!(op, Binary::Concat | Binary::Insert | Binary::Union)
            && steps.len() == 1
        {
            value = cells::on_grid(cg, value)?;
        }
        is_ours &= !(matches!(value, Term::Object(..)) && target.is_some_and(|target| operand.reads(target)));
        operands.push(value);
    }
    // Unless the chain starts from the target's object, the target's slot may own an operand, and must keep it till the
    // end.
    let is_in_place = is_ours && !is_new && matches!(own, Term::Object(..));
    for ((op, operand), value) in steps.into_iter().zip(operands) {
        if let Some(small) = update_in_registers(cg, op, &own, &value, chain)? {
            (own, is_ours) = (small, true);
            continue;
        }
        let (form, object) = objects::of(cg, &own, &chain.ty)?;
        let is_short = op == Binary::Concat && value.value().is_some_and(|more| more.count() <= MAX_COMPARED);
        let value = if is_short { tuple(cg, &value)?.map_or(value, Term::Tuple) } else { value };
        let value = if matches!(op, Binary::Insert | Binary::Remove) || matches!(value, Term::Tuple(_)) {
            value
        } else {
            objects::of(cg, &value, &operand.ty).map(|(form, object)| Term::Object(form, object))?
        };
        let key = match (op, objects::items(&form)) {
            (Binary::Remove | Binary::Difference, None) => continue,
            (Binary::Remove, Some(item)) => objects::key(cg, &item, &value)?,
            _ => None,
        };
        let more = term::word_form(cg, &value);
        let wider = match op {
            _ if key.is_some() => form.clone(),
            Binary::Insert | Binary::Remove => objects::with_items(cg, &form, &Some(more.into())),
            _ => objects::with_items(cg, &form, &objects::items(&more)),
        };
        let object = term::registers(cg, &Term::Object(form.clone(), object), &wider)?[0];
        let copy = Site::Copy(
            target.filter(|_| is_in_place).map(|target| cg.slot_of(target)).unwrap_or_else(|| cg.new_slot()),
        );
        let object =
            if is_ours { objects::unshare(cg, object, copy, &[object])? } else { objects::call(cg, copy, &[object])? };
        change(cg, op, (object, &wider), &value, key)?;
        let is_narrower = matches!(op, Binary::Remove | Binary::Difference) && form.is_stored_like(&wider);
        (own, is_ours) = (Term::Object(if is_narrower { form } else { wider }, object), true);
    }
    if let Some(target) = target.filter(|_| !is_in_place) {
        let slot = cg.slot_of(target);
        objects::keep(cg, slot, &own);
    }
    Ok(own)
}

fn update_in_registers(cg: &mut Codegen, op: Binary, own: &Term, value: &Term, chain: &Expr) -> Flow<Option<Term>> {
    let is_small = |value: &&Value| crate::engine::generic::runtime::is_small_enough(value, &mut 64);
    if let (Some(a), Some(b)) = (own.value().filter(is_small), value.value().filter(is_small)) {
        let result = Op::Binary(op).apply(vec![a.clone(), b.clone()], chain, cg.evaluator, cg.board);
        return host::known(cg, result).map(Some);
    }
    if op == Binary::Concat {
        let (Some(a), Some(b)) = (tuple(cg, own)?, tuple(cg, value)?) else { return Ok(None) };
        // A list that a loop lengthens is in the heap at the next attempt anyway.
        return if a.len() + b.len() <= MAX_TUPLE { term::list(cg, [a, b].concat()).map(Some) } else { Ok(None) };
    }
    if !cg.context.is_search || matches!(own, Term::Object(..)) {
        return Ok(None);
    }
    flow::attempt(cg, |cg| match op {
        Binary::Insert => bits::insert(cg, own.clone(), value),
        Binary::Remove => bits::remove(cg, own.clone(), value),
        _ => bits::combine(cg, own.clone(), value.clone(), op == Binary::Union),
    })
}

/// Applies the operator in place. The form covers the operand's items, unless `key` is given.
fn change(cg: &mut Codegen, op: Binary, (object, form): (Reg, &Form), value: &Term, key: Option<Reg>) -> Flow<()> {
    let Some(item) = objects::items(form) else { return Ok(()) };
    match (op, value) {
        (Binary::Insert, _) => objects::add(cg, (object, true), &item, value, None),
        (Binary::Remove, _) => {
            let key = if let Some(key) = key {
                key
            } else {
                objects::key(cg, &item, value)?.expect("the form covers the item")
            };
            objects::put(cg, object, key, false)
        }
        (_, Term::Tuple(more)) => more.iter().try_for_each(|own| objects::add(cg, (object, false), &item, own, None)),
        _ => {
            let other = term::registers(cg, value, form)?[0];
            let site = if op == Binary::Concat {
                Site::Extend
            } else if op == Binary::Union {
                Site::Union
            } else {
                Site::Difference
            };
            host::call(cg, site, &[object, other]).map(drop)
        }
    }
}

pub(super) fn sort(cg: &mut Codegen, items: &Term, ty: &Type) -> Flow<Term> {
    if let Some(mut few) = tuple(cg, items)?.filter(|few| few.len() <= 9) {
        // An insertion network: no branch, and what only unused items need is dropped as dead code.
        for later in (1..few.len()).flat_map(|end| (1..=end).rev()) {
            let [least, greatest] =
                [true, false].map(|is_least| condition::extreme(cg, is_least, &few[later - 1], &few[later]));
            (few[later - 1], few[later]) = (least?, greatest?);
        }
        return term::list(cg, few);
    }
    let (form, object) = objects::of(cg, items, ty)?;
    let (list, copy) = (objects::listed(cg, &form, object)?, Site::Copy(cg.new_slot()));
    let list = objects::call(cg, copy, &[list])?;
    if let Form::List(Some(item)) = &form {
        host::call(cg, Site::Sort(Form::clone(item)), &[list])?;
    }
    Ok(Term::Object(Form::List(objects::items(&form)), list))
}

/// The least or the greatest item. It faults if there is none.
pub(super) fn extreme(cg: &mut Codegen, is_least: bool, items: &Term, ty: &Type) -> Flow<Term> {
    if let Some([first, rest @ ..]) = tuple(cg, items)?.as_deref() {
        return rest.iter().try_fold(first.clone(), |best, item| condition::extreme(cg, is_least, &best, item));
    }
    let len = count(cg, items, ty).and_then(|len| term::reg(cg, len))?;
    if matches!(ty, Type::Set(_)) {
        let index = if is_least { cg.code.constant(0) } else { cg.code.with(Alu::Sub, len, 1) };
        return item_at(cg, items, ty, index);
    }
    flow::check(cg, Alu::NotEqual, len, 0)?;
    let (form, list) = objects::of(cg, items, ty)?;
    let Some(item) = objects::items(&form) else { return flow::exit(cg, Status::Fault) };
    let side = cg.code.constant((!is_least).into());
    let index = host::call(cg, Site::Extreme(Form::clone(&item)), &[list, side])?;
    Ok(objects::item_at(cg, list, index, &item))
}
