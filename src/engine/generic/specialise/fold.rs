//! Generators that build a value, inside a search or on their own.

use std::sync::Arc;

use super::each::Purpose;
use super::{Flow, Site, Slot, Specialiser, Status, Stop, Term, Workshop, alive};
use crate::engine::generic::kernel::{Array, Buffer, Program};
use crate::engine::generic::layout::Form;
use crate::engine::generic::usage;
use crate::eval::{Evaluator, State};
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Place, Type, Unary};
use crate::value::Value;

impl Specialiser<'_, '_> {
    pub(super) fn fold(&mut self, fold: Fold, clauses: &[Clause], item: &Expr) -> Flow<Term> {
        self.accumulate(fold, &item.ty, |this, add| {
            this.generate(clauses, &mut |this| this.expr(item).and_then(|item| add(this, item)))
        })
    }

    /// `sum`, `min` or `max` of a list or a set.
    pub(super) fn reduce_list(&mut self, op: Unary, list: &Expr) -> Flow<Term> {
        let fold = match op {
            Unary::Sum => Fold::Sum,
            Unary::Min => Fold::Min,
            _ => Fold::Max,
        };
        let item_type = list.ty.item().expect("checked to be a list or a set");
        self.accumulate(fold, item_type, |this, add| this.each(list, Purpose::Generator, add))
    }

    /// Folds the items that `feed` gives to its argument.
    fn accumulate(
        &mut self,
        fold: Fold,
        item_type: &Type,
        feed: impl FnOnce(&mut Self, super::each::Body<'_, Self>) -> Flow<()>,
    ) -> Flow<Term> {
        let (nothing, op) = match fold {
            Fold::List => (Value::list([]), Binary::Concat),
            Fold::Set => (Value::set([]), Binary::Insert),
            Fold::Count => (Value::Int(0), Binary::Add),
            Fold::Any | Fold::All => unreachable!("these are conditions"),
            _ if *item_type != Type::Int => return self.decline("only ints are summed and compared in a kernel"),
            Fold::Sum => (Value::Int(0), Binary::Add),
            Fold::Min => (Value::Infinity, Binary::Min),
            Fold::Max => (Value::NegativeInfinity, Binary::Max),
        };
        self.scoped(|this| {
            let total = this.temporary(Term::Known(nothing));
            feed(this, &mut |this, item| {
                let item = match fold {
                    Fold::List => Term::list(vec![item]),
                    Fold::Count => Term::int(1),
                    _ => item,
                };
                this.env[total].1 = this.binary(op, this.env[total].1.clone(), item, &Type::Int)?;
                Ok(())
            })?;
            Ok(this.env[total].1.clone())
        })
    }
}

/// A kernel that computes one generator in `state` and leaves the result, in the given form, in the scratch buffer.
pub(crate) fn fold_kernel(
    evaluator: &mut Evaluator<'_>,
    workshop: &mut Workshop,
    expr: &Expr,
    state: &State,
) -> Result<(Program, Vec<Site>, Form), Stop> {
    let board = Arc::clone(&state.board);
    let mut this = Specialiser::new(evaluator, workshop, &board);
    for place in usage::free_places(expr) {
        let value = match place {
            Place::Var(var) => state.vars.get(var),
            Place::Local(local) => this.evaluator.locals.get(local),
        };
        let Some(value) = value.cloned() else { return this.decline("there is no current state") };
        this.env.push((Slot::Place(place), Term::Known(value)));
    }
    let none = this.code.constant(0);
    this.counts = vec![this.code.variable(none)];
    let form = this.form_of_type(&expr.ty);
    let result = match &expr.kind {
        ExprKind::Fold(fold @ (Fold::Any | Fold::All), clauses, item) => this.decide(*fold, clauses, item)?,
        ExprKind::Fold(fold, clauses, item) => this.fold(*fold, clauses, item)?,
        _ => return this.decline("this is no generator"),
    };
    for (place, reg) in this.registers(&result, &form)?.into_iter().enumerate() {
        let place = this.code.constant(place as i64);
        this.code.store(Array::Buffer(Buffer::Scratch), 8, place, reg);
    }
    alive(this.exit::<()>(Status::Done))?;
    this.write_exits(|_| {});
    Ok((this.code.finish(), this.sites, form))
}

impl Specialiser<'_, '_> {
    /// `any` or `all` as a loop, even though all that it reads is known.
    fn decide(&mut self, fold: Fold, clauses: &[Clause], item: &Expr) -> Flow<Term> {
        let usual = fold == Fold::All;
        let unusual = self.code.constant((!usual).into());
        let result = self.code.variable(unusual);
        self.block(|this, decided| {
            this.generate(clauses, &mut |this| this.assume(item, usual, decided))?;
            let usual = this.code.constant(usual.into());
            this.code.assign(result, usual);
            Ok(())
        })?;
        Ok(Term::Scalar(crate::engine::generic::layout::Kind::Bool, result))
    }
}
