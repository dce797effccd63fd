//! Terms: values of the language as the kernel will hold them, and how one form turns into another.

use std::rc::Rc;

use super::{Flow, Operation, Specialiser};
use crate::engine::generic::kernel::{Interval, Reg};
use crate::engine::generic::layout::{Form, Kind, Slack, Universe};
use crate::value::Value;

/// Each variant is the `Form` of the same name, with its registers.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Known(Value),
    Scalar(Kind, Reg),
    /// Unlike in a form, values may repeat.
    Choice(Reg, Rc<[Value]>),
    Cell(Reg, Slack),
    Point {
        is_cell: bool,
        parts: [Reg; 3],
    },
    List(Vec<Term>),
    Bits(Universe, Vec<Reg>),
    Boxed(Reg),
}

impl Term {
    pub(super) fn int(int: i64) -> Term {
        Term::Known(Value::Int(int))
    }

    /// Takes `form.len()` registers.
    pub(super) fn assemble(form: &Form, regs: &mut impl Iterator<Item = Reg>) -> Term {
        let mut next = || regs.next().expect("a register for each of the form's integers");
        match form {
            Form::Known(value) => Term::Known(value.clone()),
            Form::Scalar(kind, _) => Term::Scalar(*kind, next()),
            Form::Choice(values) => Term::Choice(next(), Rc::clone(values)),
            Form::Cell(slack) => Term::Cell(next(), *slack),
            Form::Point { is_cell, .. } => Term::Point { is_cell: *is_cell, parts: [next(), next(), next()] },
            Form::List(items) => Term::List(items.iter().map(|item| Term::assemble(item, regs)).collect()),
            Form::Bits(universe) => Term::Bits(Rc::clone(universe), (0..form.len()).map(|_| next()).collect()),
            Form::Boxed => Term::Boxed(next()),
        }
    }

    /// The list of these items, known if they all are.
    pub(super) fn list(items: Vec<Term>) -> Term {
        let known = items.iter().map(|item| if let Term::Known(value) = item { Some(value.clone()) } else { None });
        known.collect::<Option<Vec<Value>>>().map_or(Term::List(items), |values| Term::Known(Value::list(values)))
    }
}

impl Specialiser<'_, '_> {
    /// The least form of a term, given what is known here. It writes no code.
    pub(super) fn form(&self, term: &Term) -> Form {
        match term {
            Term::Known(value) => Form::Known(value.clone()),
            Term::Scalar(kind, reg) => Form::Scalar(*kind, self.code.range(*reg)),
            Term::Choice(reg, values) => match self.reachable(*reg, values) {
                many if many.len() > 256 => Form::spread(many, self.shape),
                few => {
                    let is_first = |(place, value): &(usize, &Value)| !few[..*place].contains(value);
                    Form::Choice(few.iter().enumerate().filter(is_first).map(|(_, value)| value.clone()).collect())
                }
            },
            Term::Cell(_, slack) => Form::Cell(*slack),
            Term::Point { is_cell, parts } => {
                Form::Point { is_cell: *is_cell, ranges: parts.map(|part| self.code.range(part)) }
            }
            Term::List(items) => Form::List(items.iter().map(|item| self.form(item)).collect()),
            Term::Bits(universe, _) => Form::Bits(Rc::clone(universe)),
            Term::Boxed(_) => Form::Boxed,
        }
    }

    /// The values of a choice that its register can select here.
    pub(super) fn reachable<'v>(&self, reg: Reg, values: &'v [Value]) -> &'v [Value] {
        let range = self.code.range(reg).meet(Interval::below(values.len())).unwrap_or(Interval::one(0));
        &values[range.low as usize..=range.high as usize]
    }

    /// The registers that hold a term in a form that covers its own.
    pub(super) fn registers(&mut self, term: &Term, form: &Form) -> Flow<Vec<Reg>> {
        Ok(match (term, form) {
            (_, Form::Known(_)) => Vec::new(),
            (Term::Known(value), _) => {
                self.codes(value, form)?.into_iter().map(|code| self.code.constant(code)).collect()
            }
            (Term::Choice(reg, values), _) => {
                let first = self.code.range(*reg).low.clamp(0, values.len() as i64 - 1);
                let rows = self.reachable(*reg, values).iter().map(|value| self.codes(value, form));
                let rows = rows.collect::<Flow<Vec<_>>>()?;
                let column = |place: usize| rows.iter().map(|row| row[place]).collect::<Vec<i64>>();
                (0..form.len()).map(|place| self.lookup(&column(place), first, *reg)).collect()
            }
            (Term::Scalar(_, reg), Form::Scalar(..)) | (Term::Cell(reg, _), Form::Cell(_)) | (Term::Boxed(reg), _) => {
                vec![*reg]
            }
            (Term::Cell(..) | Term::Point { .. }, Form::Point { .. }) => self.coordinates(term)?.to_vec(),
            (Term::List(items), Form::List(forms)) => {
                let parts = items.iter().zip(forms).map(|(item, form)| self.registers(item, form));
                parts.collect::<Flow<Vec<_>>>()?.concat()
            }
            (Term::Bits(own, words), Form::Bits(universe)) => self.rebase(own, words, universe),
            _ => {
                let converted = self.call(Operation::Convert, std::slice::from_ref(term), form.clone())?;
                converted.1
            }
        })
    }

    fn codes(&mut self, value: &Value, form: &Form) -> Flow<Vec<i64>> {
        let mut codes = Vec::new();
        if form.encode(value, self.shape, &mut self.workshop.boxes, &mut codes) {
            Ok(codes)
        } else {
            self.decline("a value does not fit the machine's integers")
        }
    }

    pub(super) fn convert(&mut self, term: &Term, form: &Form) -> Flow<Term> {
        Ok(Term::assemble(form, &mut self.registers(term, form)?.into_iter()))
    }

    /// The same value, neither `Known` nor a `Choice`, unless it could then only be boxed.
    pub(super) fn spread(&mut self, term: Term) -> Flow<Term> {
        let form = match &term {
            Term::Known(value) => Form::spread(std::slice::from_ref(value), self.shape),
            Term::Choice(reg, values) => Form::spread(self.reachable(*reg, values), self.shape),
            _ => return Ok(term),
        };
        if form == Form::Boxed { Ok(term) } else { self.convert(&term, &form) }
    }

    pub(super) fn scalar(&mut self, term: Term) -> Flow<(Kind, Reg)> {
        match self.spread(term)? {
            Term::Scalar(kind, reg) => Ok((kind, reg)),
            _ => self.decline("this value does not fit one register"),
        }
    }

    pub(super) fn reg(&mut self, term: Term) -> Flow<Reg> {
        Ok(self.scalar(term)?.1)
    }

    /// A scalar, known if its register can have only one value.
    pub(super) fn term(&self, kind: Kind, reg: Reg) -> Term {
        self.code.value(reg).map_or(Term::Scalar(kind, reg), |code| Term::Known(kind.value(code)))
    }

    /// The value at the register's place, known if only one can be.
    pub(super) fn choice(&self, reg: Reg, values: Rc<[Value]>) -> Term {
        match self.reachable(reg, &values) {
            [first, rest @ ..] if rest.iter().all(|value| value == first) => Term::Known(first.clone()),
            _ => Term::Choice(reg, values),
        }
    }

    /// One of two terms, without a branch.
    pub(super) fn select(&mut self, flag: Reg, yes: &Term, no: &Term) -> Flow<Term> {
        if let Some(truth) = self.code.value(flag) {
            return Ok(if truth == 0 { no.clone() } else { yes.clone() });
        }
        let form = self.form(yes).join(&self.form(no), self.shape);
        let (yes, no) = (self.registers(yes, &form)?, self.registers(no, &form)?);
        let regs: Vec<Reg> = yes.into_iter().zip(no).map(|(yes, no)| self.code.select(flag, yes, no)).collect();
        Ok(Term::assemble(&form, &mut regs.into_iter()))
    }

    /// The items of a list whose length is known.
    pub(super) fn items(&mut self, list: Term) -> Flow<Vec<Term>> {
        match self.spread(list)? {
            Term::List(items) => Ok(items),
            _ => self.decline("the length of this list varies"),
        }
    }
}
