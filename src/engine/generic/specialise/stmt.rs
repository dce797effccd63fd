//! The statements of a move.

use super::each::Purpose;
use super::flow::{Join, Test};
use super::{Flow, Slot, Specialiser, Status, Term};
use crate::engine::generic::kernel::Alu;
use crate::model::{Binary, Expr, ExprKind, Place, Stmt, StmtKind, Type};
use crate::value::Value;

impl Specialiser<'_, '_> {
    /// Runs statements. Those that make the move illegal jump to `illegal`.
    pub(super) fn run(&mut self, block: &[Stmt], illegal: Join) -> Flow<()> {
        self.scoped(|this| block.iter().try_for_each(|stmt| this.stmt(stmt, illegal)))
    }

    pub(super) fn here(&self) -> Slot {
        Slot::Place(Place::Var(self.evaluator.model.here.expect("only a spec with `here` goes anywhere")))
    }

    pub(super) fn stmt(&mut self, stmt: &Stmt, illegal: Join) -> Flow<()> {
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
            StmtKind::Write(cell, tile) if let Some(log) = self.log => self.log_write(log, cell, tile)?,
            StmtKind::Write(cell, tile) => self.write(cell, tile)?,
            StmtKind::If(condition, yes, no) if no.is_empty() && self.without_branch(condition, yes, illegal)? => {}
            StmtKind::If(condition, yes, no) => {
                self.fork(Test::Holds(condition), &mut |this, truth| this.run(if truth { yes } else { no }, illegal))?;
            }
            StmtKind::While(condition, body) => self.repeat(&mut |this, done| {
                this.assume(condition, true, done)?;
                this.run(body, illegal)
            })?,
            StmtKind::For(local, set, body) if self.write_each(*local, set, body)? => {}
            StmtKind::For(local, list, body) => self.each(list, Purpose::Statement, &mut |this, item| {
                this.env.push((Slot::Place(Place::Local(*local)), item));
                this.run(body, illegal)
            })?,
            // The evaluator takes a turn of a script's loop that comes to one of these.
            StmtKind::StopIf(condition) => self.block(|this, goes_on| {
                this.assume(condition, true, goes_on)?;
                this.exit(Status::Fault)
            })?,
            StmtKind::Print(_) | StmtKind::Seek(_) | StmtKind::Play(_) => return self.exit(Status::Fault),
        }
        Ok(())
    }

    /// Does `if c is S { n += 1 }` and the like by selecting, since tiles follow no pattern that a branch could learn.
    /// False if it is not that simple.
    fn without_branch(&mut self, condition: &Expr, block: &[Stmt], illegal: Join) -> Flow<bool> {
        let is_sum = |expr: &Expr| {
            !expr.any(&|part| {
                let is_leaf = matches!(
                    part.kind,
                    ExprKind::Const(_) | ExprKind::Global(_) | ExprKind::Var(_) | ExprKind::Local(_)
                );
                part.ty != Type::Int
                    || !(is_leaf || matches!(part.kind, ExprKind::Binary(Binary::Add | Binary::Subtract, ..)))
            })
        };
        let is_simple = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Assign(Place::Var(_), value) | StmtKind::Cost(value) if is_sum(value));
        if !matches!(condition.kind, ExprKind::Is(..)) || block.len() > 2 || !block.iter().all(is_simple) {
            return Ok(false);
        }
        let flag = self.expr(condition).and_then(|flag| self.reg(flag))?;
        let before = self.env.clone();
        if self.speculate(|this| this.run(block, illegal))?.is_none() {
            return Ok(false);
        }
        for (place, (_, old)) in before.iter().enumerate() {
            if self.env[place].1 != *old {
                self.env[place].1 = self.select(flag, &self.env[place].1.clone(), old)?;
            }
        }
        Ok(true)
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
