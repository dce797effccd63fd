//! Records and tuples. One whose fields are atoms stays in registers until it is put into an object.

use super::{Codegen, Flow, Term, cells, host, objects, term};
use crate::engine::generic::kernel::Reg;
use crate::engine::generic::layout::{Form, MAX_FIELDS};
use crate::engine::generic::runtime::{HEADER, Site};
use crate::model::Type;

pub(super) fn make(cg: &mut Codegen, id: u32, mut fields: Vec<Term>) -> Flow<Term> {
    fields.iter_mut().for_each(|field| cells::refine(cg, field));
    if fields.len() <= MAX_FIELDS && fields.iter().all(Term::is_atom) {
        return Ok(Term::Fields(id, fields));
    }
    if fields.len() >= 64 {
        return cg.decline("this record has too many fields");
    }
    let forms: Vec<Form> = fields.iter().map(|field| term::word_form(cg, field)).collect();
    in_heap(cg, &fields, &forms).map(|record| Term::Object(Form::Record(id, forms.into()), record))
}

/// A new object with the fields in these word forms.
pub(super) fn in_heap(cg: &mut Codegen, fields: &[Term], forms: &[Form]) -> Flow<Reg> {
    let words = fields.iter().zip(forms).map(|(own, form)| term::to_word(cg, own, form)).collect::<Flow<Vec<Reg>>>()?;
    host::pass_words(cg, &words);
    let children = forms.iter().rev().fold(0, |mask, form| mask << 1 | u64::from(form.is_object()));
    let site = Site::Record { len: words.len(), children, slot: cg.new_slot() };
    objects::call(cg, site, &[])
}

pub(super) fn field(cg: &mut Codegen, record: &Term, ty: &Type, field: usize) -> Flow<Term> {
    if let Term::Fields(_, fields) = record {
        return Ok(fields[field].clone());
    }
    let (Form::Record(_, forms), object) = objects::of(cg, record, ty)? else {
        return cg.decline("this record has too many fields");
    };
    Ok(load(cg, object, &forms, field))
}

/// A field of a record in the heap.
pub(super) fn load(cg: &mut Codegen, record: Reg, forms: &[Form], field: usize) -> Term {
    // Assigning a field gives the record a new register, so one load through this one serves all.
    let (index, range) = (cg.code.constant((HEADER + field) as i64), term::word_range(cg, &forms[field]));
    let word = cg.code.load_shared((record, 0), 8, index, range);
    term::from_word(cg, word, &forms[field])
}

/// The items of a list in registers, or the fields of a record that has only atoms.
pub(super) fn parts(cg: &mut Codegen, own: &Term) -> Option<Vec<Term>> {
    match own {
        Term::Tuple(parts) | Term::Fields(_, parts) => Some(parts.clone()),
        Term::Object(Form::Record(_, forms), record) if forms.len() <= MAX_FIELDS => {
            let load = |field: usize| load(cg, *record, forms, field);
            (!forms.iter().any(Form::is_object)).then(|| (0..forms.len()).map(load).collect())
        }
        _ => None,
    }
}
