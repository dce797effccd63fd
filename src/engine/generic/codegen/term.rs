//! Terms: values of the language as a kernel holds them, and how one form turns into another.

use std::rc::Rc;

use super::{Codegen, Flow, bits, cells, constants, each, flow, host, objects, records};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{
    Domain, Form, MAX_TUPLE, Overhang, Scalar, is_atom, is_flat_record, packable, point_bits,
};
use crate::engine::generic::runtime::{Site, Status};
use crate::value::Value;

/// Each variant is the `Form` of the same name, with its registers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Known(Value),
    Scalar(Scalar, Reg),
    /// Unlike in a form, values may repeat.
    Choice(Reg, Rc<[Value]>),
    Cell(Reg, Overhang),
    Point {
        is_cell: bool,
        parts: [Reg; 3],
    },
    Tuple(Vec<Term>),
    Fields(u32, Vec<Term>),
    Bits(Domain, Vec<Reg>),
    /// Any form that `is_object`.
    Object(Form, Reg),
}

impl Term {
    pub(crate) fn int(int: i64) -> Term {
        Term::Known(Value::Int(int))
    }

    pub(super) fn bool(truth: bool) -> Term {
        Term::Known(Value::Bool(truth))
    }

    /// Takes `form.len()` registers.
    pub(super) fn assemble(form: &Form, regs: &mut impl Iterator<Item = Reg>) -> Term {
        let mut next = || regs.next().expect("a register for each of the form's integers");
        match form {
            Form::Known(value) => Term::Known(value.clone()),
            Form::Scalar(kind, _) => Term::Scalar(*kind, next()),
            Form::Choice(values) => Term::Choice(next(), Rc::clone(values)),
            Form::Cell(overhang) => Term::Cell(next(), *overhang),
            Form::Point { is_cell, .. } => Term::Point { is_cell: *is_cell, parts: [next(), next(), next()] },
            Form::Tuple(items) => Term::Tuple(items.iter().map(|item| Term::assemble(item, regs)).collect()),
            Form::Fields(id, all) => Term::Fields(*id, all.iter().map(|own| Term::assemble(own, regs)).collect()),
            Form::Bits(domain) => Term::Bits(Rc::clone(domain), (0..form.len()).map(|_| next()).collect()),
            Form::List(_) | Form::Set(_) | Form::Record(..) | Form::Table(_) | Form::Boxed => {
                Term::Object(form.clone(), next())
            }
        }
    }

    pub(super) fn is_atom(&self) -> bool {
        match self {
            Term::Known(value) => is_atom(value),
            Term::Choice(_, values) => is_atom(&values[0]),
            Term::Scalar(..) | Term::Cell(..) | Term::Point { .. } => true,
            Term::Tuple(_) | Term::Fields(..) | Term::Bits(..) | Term::Object(..) => false,
        }
    }

    pub(super) fn value(&self) -> Option<&Value> {
        if let Term::Known(value) = self { Some(value) } else { None }
    }
}

/// The list of these items: known if they all are, else in registers if it is small, else in the heap.
pub(super) fn list(cg: &mut Codegen, items: Vec<Term>) -> Flow<Term> {
    let is_shallow = |value: &Value| {
        is_atom(value)
            || is_flat_record(value)
            || (matches!(value, Value::List(_) | Value::Set(_))
                && value.count() <= MAX_TUPLE
                && value.items().all(|item| is_atom(&item)))
    };
    if let Some(values) =
        items.iter().map(|item| item.value().filter(|value| is_shallow(value)).cloned()).collect::<Option<Vec<Value>>>()
    {
        return Ok(Term::Known(Value::list(values)));
    }
    if items.len() <= MAX_TUPLE && items.iter().all(|item| item.is_atom() || matches!(item, Term::Bits(..))) {
        return Ok(Term::Tuple(items));
    }
    objects::build(cg, false, &mut |cg, add| items.iter().try_for_each(|item| add(cg, item.clone(), None)))
}

/// The least form of a term, given what is known here. It writes no code.
pub(super) fn form(cg: &Codegen, term: &Term) -> Form {
    match term {
        Term::Known(value) => Form::Known(value.clone()),
        Term::Scalar(kind, reg) => Form::Scalar(*kind, cg.code.range(*reg)),
        Term::Choice(reg, values) => match possible(cg, *reg, values) {
            many if many.len() > 256 => Form::generalise(many, &cg.geometry),
            few => {
                let mut distinct: Vec<Value> = Vec::new();
                few.iter().for_each(|value| distinct.extend((!distinct.contains(value)).then(|| value.clone())));
                Form::Choice(distinct.into())
            }
        },
        Term::Cell(_, overhang) => Form::Cell(*overhang),
        Term::Point { is_cell, parts } => {
            Form::Point { is_cell: *is_cell, ranges: parts.map(|part| cg.code.range(part)) }
        }
        Term::Tuple(items) => Form::Tuple(items.iter().map(|item| form(cg, item)).collect()),
        Term::Fields(id, fields) => Form::Fields(*id, fields.iter().map(|field| form(cg, field)).collect()),
        Term::Bits(domain, _) => Form::Bits(Rc::clone(domain)),
        Term::Object(form, _) => form.clone(),
    }
}

/// The least form in which an object can hold a term as an item.
pub(super) fn word_form(cg: &mut Codegen, term: &Term) -> Form {
    match term {
        Term::Known(value) => constants::word_form(cg, value),
        _ => form(cg, term).word(&cg.geometry),
    }
}

/// The values of a choice that its register can select here.
pub(super) fn possible<'v>(cg: &Codegen, reg: Reg, values: &'v [Value]) -> &'v [Value] {
    let range = cg.code.range(reg).meet(Interval::below(values.len())).unwrap_or(Interval::one(0));
    &values[range.low as usize..=range.high as usize]
}

/// The registers that hold a term in a form that covers its own.
pub(super) fn registers(cg: &mut Codegen, term: &Term, form: &Form) -> Flow<Vec<Reg>> {
    Ok(match (term, form) {
        (_, Form::Known(_)) => Vec::new(),
        (Term::Known(value), _) => {
            constants::encode(cg, value, form)?.into_iter().map(|code| cg.code.constant(code)).collect()
        }
        // As the next arm, but with no list for each value: an input of many cases writes hundreds of these.
        (Term::Choice(reg, values), Form::Scalar(..) | Form::Cell(_))
            if let Some(codes) = possible(cg, *reg, values)
                .iter()
                .map(|value| form.code(value, cg.geometry.shape))
                .collect::<Option<Vec<i64>>>() =>
        {
            let first = cg.code.range(*reg).low.clamp(0, values.len() as i64 - 1);
            cg.context.bakes_shape |= matches!(form, Form::Cell(_));
            vec![constants::lookup(cg, &codes, first, *reg)]
        }
        (Term::Choice(reg, values), _) => {
            let first = cg.code.range(*reg).low.clamp(0, values.len() as i64 - 1);
            let rows = possible(cg, *reg, values)
                .iter()
                .map(|value| constants::encode(cg, value, form))
                .collect::<Flow<Vec<_>>>()?;
            let column = |index: usize| rows.iter().map(|row| row[index]).collect::<Vec<i64>>();
            (0..form.len()).map(|index| constants::lookup(cg, &column(index), first, *reg)).collect()
        }
        (Term::Scalar(_, reg), Form::Scalar(..)) | (Term::Cell(reg, _), Form::Cell(_)) => vec![*reg],
        (Term::Cell(..) | Term::Point { .. }, Form::Point { .. }) => cells::coordinates(cg, term)?.to_vec(),
        (Term::Tuple(items), Form::Tuple(forms)) | (Term::Fields(_, items), Form::Fields(_, forms)) => {
            items.iter().zip(forms).map(|(item, form)| registers(cg, item, form)).collect::<Flow<Vec<_>>>()?.concat()
        }
        (Term::Fields(_, fields), Form::Record(_, forms)) => vec![records::in_heap(cg, fields, forms)?],
        (Term::Object(Form::Record(id, forms), record), Form::Fields(..)) => {
            let fields = (0..forms.len()).map(|field| records::load(cg, *record, forms, field)).collect();
            registers(cg, &Term::Fields(*id, fields), form)?
        }
        (Term::Bits(own, words), Form::Bits(domain)) => bits::rebase(cg, own, words, domain),
        (Term::Object(own, object), _) if own.is_stored_like(form) => vec![*object],
        (Term::Tuple(_), Form::List(item)) | (Term::Bits(..), Form::Set(item)) => {
            let object = objects::new(cg);
            if let Some(item) = item {
                each::each_of(cg, term.clone(), 10, &mut |cg, own| {
                    objects::add(cg, (object, matches!(form, Form::Set(_))), item, &own, None)
                })?;
            }
            vec![object]
        }
        _ => convert_on_host(cg, term, form)?,
    })
}

/// It faults if the value does not have the form.
pub(super) fn convert_on_host(cg: &mut Codegen, term: &Term, form: &Form) -> Flow<Vec<Reg>> {
    let (from, slot) = (host::pass(cg, std::slice::from_ref(term))?.remove(0), cg.new_slot());
    host::call(cg, Site::Convert { from, to: form.clone(), slot }, &[])?;
    Ok(host::result_words(cg, &form.ranges(&cg.geometry)))
}

pub(super) fn convert(cg: &mut Codegen, term: &Term, form: &Form) -> Flow<Term> {
    Ok(Term::assemble(form, &mut registers(cg, term, form)?.into_iter()))
}

/// A term in a word form that covers its own.
pub(super) fn to_word(cg: &mut Codegen, term: &Term, form: &Form) -> Flow<Reg> {
    let Form::Point { ranges, .. } = form else { return Ok(registers(cg, term, form)?[0]) };
    let (fits, word) = pack_point(cg, term, ranges)?;
    flow::exit_unless(cg, fits, Status::Fault).map(|()| word)
}

/// Whether a cell or a direction lies in these ranges, and its word if so.
pub(super) fn pack_point(cg: &mut Codegen, point: &Term, ranges: &[Interval; 3]) -> Flow<(Reg, Reg)> {
    let (mut fits, mut word) = (cg.code.constant(1), cg.code.constant(0));
    for ((part, bits), range) in cells::coordinates(cg, point)?.into_iter().zip(point_bits(ranges)).zip(ranges) {
        let own = super::within(cg, part, *range);
        fits = cg.code.compute(Alu::And, own, fits);
        let (shifted, raised) =
            (cg.code.with(Alu::Shl, word, bits.into()), cg.code.with(Alu::Sub, part, packable(bits).low));
        word = cg.code.compute(Alu::Add, shifted, raised);
    }
    Ok((fits, word))
}

/// The range of the words of a word form.
pub(super) fn word_range(cg: &Codegen, form: &Form) -> Interval {
    if matches!(form, Form::Point { .. }) { Interval::of_bits(62) } else { form.ranges(&cg.geometry)[0] }
}

pub(super) fn from_word(cg: &mut Codegen, word: Reg, form: &Form) -> Term {
    let Form::Point { is_cell, ranges } = form else { return Term::assemble(form, &mut [word].into_iter()) };
    let bits = point_bits(ranges);
    let parts = [0, 1, 2].map(|axis| {
        let lowered = cg.code.with(Alu::Shr, word, bits[axis + 1..].iter().sum::<u32>().into());
        let field = cg.code.with(Alu::And, lowered, Interval::of_bits(bits[axis]).high);
        let part = cg.code.with(Alu::Add, field, packable(bits[axis]).low);
        cg.code.assume_range(part, ranges[axis])
    });
    Term::Point { is_cell: *is_cell, parts }
}

/// The same value, neither `Known` nor a `Choice`, if registers can hold it.
pub(super) fn generalise(cg: &mut Codegen, term: Term) -> Flow<Term> {
    let values = match &term {
        Term::Known(value) => std::slice::from_ref(value),
        Term::Choice(reg, values) => possible(cg, *reg, values),
        _ => return Ok(term),
    };
    let is_large = |value: &Value| matches!(value, Value::List(_) | Value::Set(_)) && value.count() > 512;
    match Some(values)
        .filter(|values| !values.iter().any(is_large))
        .map(|values| Form::generalise(values, &cg.geometry))
    {
        Some(form) if !form.is_object() => convert(cg, &term, &form),
        _ => Ok(term),
    }
}

pub(super) fn scalar(cg: &mut Codegen, term: Term) -> Flow<(Scalar, Reg)> {
    match generalise(cg, term)? {
        Term::Scalar(kind, reg) => Ok((kind, reg)),
        _ => cg.decline("this value does not fit one register"),
    }
}

/// The register of an int or a bool. It faults on an int that is too large for one.
pub(crate) fn reg(cg: &mut Codegen, term: Term) -> Flow<Reg> {
    match generalise(cg, term)? {
        Term::Scalar(_, reg) => Ok(reg),
        other => Ok(convert_on_host(cg, &other, &Form::INT)?[0]),
    }
}

/// A scalar, known if its register can have only one value.
pub(super) fn of(cg: &Codegen, kind: Scalar, reg: Reg) -> Term {
    cg.code.value(reg).map_or(Term::Scalar(kind, reg), |code| Term::Known(kind.value(code)))
}

/// The value at the register's index, known if only one can be.
pub(super) fn choice(cg: &Codegen, reg: Reg, values: Rc<[Value]>) -> Term {
    match possible(cg, reg, &values) {
        [first, rest @ ..] if rest.is_empty() || (is_atom(first) && rest.iter().all(|value| value == first)) => {
            Term::Known(first.clone())
        }
        _ => Term::Choice(reg, values),
    }
}

/// One of two terms, without a branch.
pub(super) fn select(cg: &mut Codegen, flag: Reg, yes: &Term, no: &Term) -> Flow<Term> {
    if let Some(truth) = cg.code.value(flag) {
        return Ok(if truth == 0 { no.clone() } else { yes.clone() });
    }
    let joined = form(cg, yes).join(&form(cg, no), &cg.geometry);
    let (yes, no) = (registers(cg, yes, &joined)?, registers(cg, no, &joined)?);
    let regs: Vec<Reg> = yes.into_iter().zip(no).map(|(yes, no)| cg.code.select(flag, yes, no)).collect();
    Ok(Term::assemble(&joined, &mut regs.into_iter()))
}

/// Integers that are equal exactly when the values are, for a term in a form that covers its own.
pub(super) fn identity(cg: &mut Codegen, term: &Term, form: &Form) -> Flow<Vec<Reg>> {
    let words = registers(cg, term, form)?;
    if form.is_object() { Ok(vec![objects::intern(cg, words[0], form)?]) } else { Ok(words) }
}
