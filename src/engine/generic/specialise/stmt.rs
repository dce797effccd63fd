//! The statements of a move.

use super::each::Purpose;
use super::flow::{Join, Test};
use super::{Flow, Slot, Specialiser, Term};
use crate::engine::generic::kernel::Alu;
use crate::model::{Binary, Expr, Place, Stmt, StmtKind, Type};
use crate::value::Value;

impl Specialiser<'_, '_> {
    /// Runs statements. Those that make the move illegal jump to `illegal`.
    pub(super) fn run(&mut self, block: &[Stmt], illegal: Join) -> Flow<()> {
        self.scoped(|this| block.iter().try_for_each(|stmt| this.stmt(stmt, illegal)))
    }

    pub(super) fn here(&self) -> Slot {
        Slot::Place(Place::Var(self.evaluator.model.here.expect("only a spec with `here` goes anywhere")))
    }

    fn stmt(&mut self, stmt: &Stmt, illegal: Join) -> Flow<()> {
        self.span = stmt.span;
        self.spend_effort()?;
        match &stmt.kind {
            StmtKind::Require(condition) => self.assume(condition, true, illegal)?,
            StmtKind::Go(dir) => {
                let dir = self.expr(dir)?;
                let next = self.step(self.get(self.here()), &dir, illegal)?;
                self.set(self.here(), next);
            }
            StmtKind::Cost(cost) => self.expr(cost).and_then(|cost| self.pay(cost))?,
            StmtKind::Assign(place, value) => {
                let mut value = self.expr(value)?;
                self.settle(&mut value);
                self.set(Slot::Place(*place), value);
            }
            StmtKind::AssignItem(place, indices, item) => {
                let list = self.with_item(self.get(Slot::Place(*place)), indices, item)?;
                self.set(Slot::Place(*place), list);
            }
            StmtKind::Write(cell, tile) => self.write(cell, tile)?,
            StmtKind::If(condition, yes, no) => {
                self.fork(Test::Holds(condition), &mut |this, truth| this.run(if truth { yes } else { no }, illegal))?;
            }
            StmtKind::While(condition, body) => self.repeat(&mut |this, done| {
                this.assume(condition, true, done)?;
                this.run(body, illegal)
            })?,
            StmtKind::For(local, list, body) => self.each(list, Purpose::Statement, &mut |this, item| {
                this.env.push((Slot::Place(Place::Local(*local)), item));
                this.run(body, illegal)
            })?,
            other => unreachable!("only a script holds {other:?}"),
        }
        Ok(())
    }

    pub(super) fn pay(&mut self, cost: Term) -> Flow<()> {
        let sum = self.binary(Binary::Add, self.get(Slot::Cost), cost, &Type::Int)?;
        self.set(Slot::Cost, sum);
        self.set(Slot::Paid, Term::Known(Value::Bool(true)));
        Ok(())
    }

    /// The list with the item at these indices replaced.
    fn with_item(&mut self, list: Term, indices: &[Expr], item: &Expr) -> Flow<Term> {
        let Some((index, inner)) = indices.split_first() else { return self.expr(item) };
        let (items, index) = (self.items(list)?, self.expr(index)?);
        let index = self.reg(index)?;
        self.check(Alu::Below, index, items.len() as i64)?;
        let old = self.binary(
            Binary::Index,
            Term::List(items.clone()),
            self.term(crate::engine::generic::layout::Kind::Int, index),
            &Type::Int,
        )?;
        let new = self.with_item(old, inner, item)?;
        let mut replace = |(place, old): (usize, &Term)| {
            let is_it = self.code.with(Alu::Equal, index, place as i64);
            self.select(is_it, &new, old)
        };
        Ok(Term::list(items.iter().enumerate().map(&mut replace).collect::<Flow<_>>()?))
    }
}
