//! Assigning a part of a place: an item of a list, a field of a record or a value of a table.

use super::{Codegen, Flow, Term, cells, collections, expr, flow, objects, tables, term};
use crate::engine::generic::ir::{Expr, Place};
use crate::engine::generic::kernel::{Alu, Reg};
use crate::engine::generic::layout::Form;
use crate::engine::generic::runtime::Site;
use crate::model::Type;
use crate::value::Value;

/// One step of the way to the part.
enum Step {
    Item(Reg),
    Field(usize),
    /// It follows the field of a table's values.
    Cell(Term),
}

/// `Action::AssignItem`. An object is changed in place if nothing else refers to it.
pub(super) fn assign(cg: &mut Codegen, place: Place, args: &[Expr]) -> Flow<()> {
    let ((value, selectors), model) = (args.split_last().expect("there is a value"), cg.evaluator.model);
    let whole = match place {
        Place::Var(var) => &model.state[var].ty,
        Place::Local(local) => &model.locals[local].ty,
        _ => unreachable!("only a variable or a local has parts to assign"),
    };
    let (mut steps, mut ty) = (Vec::new(), whole);
    for selector in selectors {
        let own = expr(cg, selector)?;
        match (ty, own.value()) {
            (Type::Record(_, fields), Some(&Value::Int(field))) => {
                steps.push(Step::Field(field as usize));
                ty = &fields[field as usize];
            }
            (Type::List(item), _) => {
                steps.push(Step::Item(term::reg(cg, own)?));
                ty = item;
            }
            _ => {
                steps.extend([Step::Field(Value::TABLE_VALUES), Step::Cell(own)]);
                ty = if let Type::Table(entry) = ty { entry } else { &Type::Tile };
            }
        }
    }
    let (mut value, old) = (expr(cg, value)?, cg.get(place));
    cells::refine(cg, &mut value);
    let new = match &steps[..] {
        [Step::Item(index)] if let Some(list) = in_registers(cg, &old, *index, &value)? => list,
        [Step::Field(field)]
            if value.is_atom()
                && let Term::Fields(id, mut fields) = term::generalise(cg, old.clone())? =>
        {
            fields[*field] = value;
            Term::Fields(id, fields)
        }
        _ => in_heap(cg, (place, &old, whole), &steps, &value)?,
    };
    cg.set(place, new);
    Ok(())
}

fn in_registers(cg: &mut Codegen, list: &Term, index: Reg, item: &Term) -> Flow<Option<Term>> {
    let items = collections::tuple(cg, list)?;
    let is_small = |items: &Vec<Term>| items.len() <= collections::max_selected(cg) || cg.code.value(index).is_some();
    let is_atom = item.is_atom() || matches!(item, Term::Bits(..));
    let Some(items) = items.filter(|items| is_atom && is_small(items)) else { return Ok(None) };
    flow::check(cg, Alu::Below, index, items.len() as i64)?;
    let mut replace = |(old, own): (&Term, i64)| {
        let is_it = cg.code.with(Alu::Equal, index, own);
        term::select(cg, is_it, item, old)
    };
    let items = items.iter().zip(0..).map(&mut replace).collect::<Flow<_>>()?;
    term::list(cg, items).map(Some)
}

/// The form with room for such a part at the end of the way. `None` if a kernel cannot follow that.
fn with_room(cg: &Codegen, form: &Form, steps: &[Step], part: &Form) -> Option<Form> {
    Some(match (steps, form) {
        ([], _) => form.join(part, &cg.geometry).word(&cg.geometry),
        (_, Form::Table(table)) => with_room(cg, &Form::tile_table(table.tiles?), steps, part)?,
        ([Step::Field(field), rest @ ..], Form::Record(id, fields)) => {
            let mut fields = fields.to_vec();
            fields[*field] = with_room(cg, &fields[*field], rest, part)?;
            Some(form.join(&Form::Record(*id, fields.into()), &cg.geometry)).filter(|own| *own != Form::Boxed)?
        }
        ([_, rest @ ..], Form::List(Some(item))) => Form::List(Some(with_room(cg, item, rest, part)?.into())),
        (_, Form::List(None)) => form.clone(),
        _ => return None,
    })
}

fn in_heap(cg: &mut Codegen, (owner, old, ty): (Place, &Term, &Type), steps: &[Step], part: &Term) -> Flow<Term> {
    let ((form, object), needed) = (objects::of(cg, old, ty)?, term::word_form(cg, part));
    let Some(wider) = with_room(cg, &form, steps, &needed) else {
        return cg.decline("this holds values that only the evaluator can");
    };
    let object = term::registers(cg, &Term::Object(form, object), &wider)?[0];
    let copy = Site::Copy(cg.slot_of(owner));
    let whole = objects::unshare(cg, object, copy, &[object])?;
    let (mut holder, mut form, mut outer) = (whole, wider.clone(), None);
    for (depth, step) in steps.iter().enumerate() {
        let (index, inner) = match (step, &form, &outer) {
            (Step::Field(field), Form::Record(_, fields), _) => {
                (cg.code.constant(*field as i64), fields[*field].clone())
            }
            (Step::Cell(cell), Form::List(Some(item)), Some(table)) => {
                (tables::place(cg, table, ty, cell)?, Form::clone(item))
            }
            (Step::Item(index), Form::List(Some(item)), _) => {
                let len = objects::len(cg, holder);
                objects::check_index(cg, *index, len).map(|()| (*index, Form::clone(item)))?
            }
            // The list has no items.
            _ => return flow::exit(cg, crate::engine::generic::runtime::Status::Fault),
        };
        outer = Some(Term::Object(std::mem::replace(&mut form, inner), holder));
        if depth + 1 == steps.len() {
            objects::store(cg, holder, index, &form, part)?;
        } else {
            let child = objects::word_at(cg, holder, index, &form);
            holder = objects::unshare(cg, child, Site::CopyItem, &[holder, index])?;
        }
    }
    Ok(Term::Object(wider, whole))
}
