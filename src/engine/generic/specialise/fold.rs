//! Generators that build a value, inside a search or on their own.

use std::sync::Arc;

use super::each::Purpose;
use super::sieve::MARKS;
use super::{Cursor, Flow, Site, Slot, Specialiser, Status, Stop, Term, Workshop, alive};
use crate::engine::generic::kernel::{Alu, Buffer, Interval, Program};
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

/// Where a generator's kernel leaves its result.
pub(crate) enum Harvest {
    /// In the scratch buffer.
    Value(Form),
    /// In the log, item after item. At most so many words are added for one unit of fuel.
    List(Form, usize),
    /// In the marks, as a bit for each index of the board.
    Cells,
}

/// A kernel that computes one generator in `state`.
pub(crate) fn fold_kernel(
    evaluator: &mut Evaluator<'_>,
    workshop: &mut Workshop,
    expr: &Expr,
    state: &State,
) -> Result<(Program, Vec<Site>, Harvest), Stop> {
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
    this.counts = (0..=Cursor::Log as usize).map(|_| this.code.variable(none)).collect();
    let harvest = match &expr.kind {
        ExprKind::Fold(Fold::List, clauses, item) => this.log_items(clauses, item)?,
        ExprKind::Fold(Fold::Set, clauses, item) => this.mark_cells(clauses, item)?,
        ExprKind::Fold(fold, clauses, item) => {
            let form = this.form_of_type(&expr.ty);
            let is_condition = matches!(fold, Fold::Any | Fold::All);
            let result =
                if is_condition { this.decide(*fold, clauses, item)? } else { this.fold(*fold, clauses, item)? };
            let codes = this.registers(&result, &form)?;
            this.write_at(Buffer::Scratch, none, &codes);
            Harvest::Value(form)
        }
        _ => return this.decline("this is no generator"),
    };
    if !matches!(harvest, Harvest::Value(_)) && !this.observed.evaluated.is_empty() {
        return this.decline("calling the evaluator for each item is slower than leaving it all");
    }
    this.store_cursor(Cursor::Log, this.counts[Cursor::Log as usize]);
    alive(this.exit::<()>(Status::Done))?;
    this.write_exits(|_| {});
    Ok((this.code.finish(), this.sites, harvest))
}

impl Specialiser<'_, '_> {
    fn log_items(&mut self, clauses: &[Clause], item: &Expr) -> Flow<Harvest> {
        let form = self.form_of_type(&item.ty);
        if form == Form::Boxed {
            return self.decline("such items are made by the evaluator");
        }
        self.generate(clauses, &mut |this| {
            let item = this.expr(item)?;
            if form.join(&this.form(&item), this.shape) != form {
                return this.exit(Status::Fault);
            }
            let codes = this.registers(&item, &form)?;
            this.observed.offers += this.free_turns;
            this.append(Buffer::Log, this.counts[Cursor::Log as usize], &codes);
            Ok(())
        })?;
        Ok(Harvest::List(form.clone(), self.observed.offers * form.len()))
    }

    /// It faults on a cell off the grid.
    fn mark_cells(&mut self, clauses: &[Clause], item: &Expr) -> Flow<Harvest> {
        if item.ty != Type::Cell {
            return self.decline("such sets are made by the evaluator");
        }
        self.generate(clauses, &mut |this| {
            let index = this.expr(item).and_then(|cell| this.index_on_grid(&cell))?;
            let (one, place) = (this.code.constant(1), this.code.with(Alu::Shr, index, 6));
            let (old, bit) = (this.code.load(MARKS, 8, place, Interval::ANY), this.code.compute(Alu::Shl, one, index));
            let new = this.code.compute(Alu::Or, old, bit);
            this.code.store(MARKS, 8, place, new);
            Ok(())
        })?;
        Ok(Harvest::Cells)
    }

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
