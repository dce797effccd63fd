//! Conditions as branches, so that each side learns what the condition says, and comparisons.

use super::flow::{Join, Test};
use super::{Flow, Slot, Specialiser, Stop, Term};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, Kind};
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Place, Unary};
use crate::value::Value;

impl Specialiser<'_, '_> {
    /// Goes on where the condition is `truth`, and jumps elsewhere.
    pub(super) fn assume(&mut self, condition: &Expr, truth: bool, otherwise: Join) -> Flow<()> {
        match &condition.kind {
            ExprKind::Unary(Unary::Not, inner) => self.assume(inner, !truth, otherwise),
            ExprKind::And(a, b) | ExprKind::Or(a, b) if matches!(condition.kind, ExprKind::And(..)) == truth => {
                self.assume(a, truth, otherwise)?;
                self.assume(b, truth, otherwise)
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => self.block(|this, decided| {
                this.assume(a, !truth, decided)?;
                this.assume(b, truth, otherwise)
            }),
            ExprKind::Call(arguments, body) => self.scoped(|this| {
                this.bind_arguments(arguments)?;
                this.assume(body, truth, otherwise)
            }),
            ExprKind::Fold(Fold::Any | Fold::All, ..) => {
                let saved = self.save();
                let flag = match self.quantify(condition, truth, otherwise) {
                    Err(Stop::Declined(obstacle)) => self.instead(&saved, obstacle, condition)?,
                    done => return done,
                };
                self.assume_term(flag, truth, otherwise)
            }
            _ => {
                if truth {
                    self.compare_first_items(condition, otherwise)?;
                }
                let flag = self.expr(condition)?;
                self.assume_term(flag, truth, otherwise)
            }
        }
    }

    /// Before `[… for …] == known`: jumps if the first items differ, which nearly always spares making the rest.
    fn compare_first_items(&mut self, condition: &Expr, differ: Join) -> Flow<()> {
        let ExprKind::Binary(Binary::Equal, list, known) = &condition.kind else { return Ok(()) };
        let ExprKind::Fold(Fold::List, clauses, item) = &list.kind else { return Ok(()) };
        // No error may be skipped, so the whole must be free of faults.
        let saved = self.save();
        let operands = self.attempt(|this| Ok((this.expr(list)?, this.expr(known)?)))?;
        self.restore(&saved);
        let Some((Term::List(_), Term::Known(known))) = operands else { return Ok(()) };
        let Some(first) = known.items().next() else { return Ok(()) };
        self.aside(|this, same| {
            this.generate(clauses, &mut |this| {
                let is_same = this.expr(item).and_then(|item| this.equal(item, Term::Known(first.clone())))?;
                this.guard(is_same, true, differ)?;
                this.jump(same)
            })
        })
    }

    fn assume_term(&mut self, flag: Term, truth: bool, otherwise: Join) -> Flow<()> {
        let flag = self.reg(flag)?;
        self.guard(flag, truth, otherwise)
    }

    /// `assume` for `any` and `all`: the first item that decides jumps out of the loops.
    fn quantify(&mut self, condition: &Expr, truth: bool, otherwise: Join) -> Flow<()> {
        if let Some(flag) = self.closed(condition)? {
            return self.assume_term(flag, truth, otherwise);
        }
        let ExprKind::Fold(fold, clauses, item) = &condition.kind else { unreachable!("the caller matched a fold") };
        let usual = *fold == Fold::All;
        if let Some(exceptions) = self.exceptions(clauses, item, usual)? {
            return self.guard(exceptions, usual != truth, otherwise);
        }
        if usual == truth {
            return self.generate(clauses, &mut |this| this.assume(item, usual, otherwise));
        }
        self.block(|this, decided| {
            this.generate(clauses, &mut |this| this.assume(item, usual, decided))?;
            this.jump(otherwise)
        })
    }

    pub(super) fn bind_arguments(&mut self, arguments: &[(usize, Expr)]) -> Flow<()> {
        for (local, argument) in arguments {
            let argument = self.expr(argument)?;
            self.env.push((Slot::Place(Place::Local(*local)), argument));
        }
        Ok(())
    }

    /// The value of `arm(true)` where the test passes, else of `arm(false)`.
    pub(super) fn choose(&mut self, test: Test<'_>, arm: &mut dyn FnMut(&mut Self, bool) -> Flow<Term>) -> Flow<Term> {
        self.scoped(|this| {
            let result = this.temporary(Term::int(0));
            this.fork(test, &mut |this, truth| {
                this.env[result].1 = arm(this, truth)?;
                Ok(())
            })?;
            Ok(this.env[result].1.clone())
        })
    }

    /// `item in first..last`, or `..=`, without making the list.
    pub(super) fn in_range(&mut self, item: Term, range: &Expr) -> Flow<Reg> {
        let ((kind, item), (own, first, last)) = (self.scalar(item)?, self.bounds(range)?);
        if kind != own {
            return self.decline("this compares characters with numbers");
        }
        if let (Some(low), Some(high)) = (self.code.value(first), self.code.value(last)) {
            self.observed.thresholds.extend([low, high]);
            return Ok(if low <= high { self.within(item, Interval::new(low, high)) } else { self.code.constant(0) });
        }
        let (above, below) =
            (self.code.compute(Alu::LessOrEqual, first, item), self.code.compute(Alu::LessOrEqual, item, last));
        Ok(self.code.compute(Alu::And, above, below))
    }

    /// An order comparison.
    pub(super) fn compare(&mut self, op: Binary, a: Term, b: Term) -> Flow<Reg> {
        let (a, b) = match (self.spread(a)?, self.spread(b)?) {
            (Term::Scalar(kind, a), Term::Scalar(same, b)) if kind == same => (a, b),
            (Term::Cell(a, _), Term::Cell(b, _)) => (a, b),
            _ => return self.decline("values like these are put in order by the evaluator"),
        };
        self.note_thresholds([a, b]);
        Ok(match op {
            Binary::Less => self.code.compute(Alu::Less, a, b),
            Binary::LessOrEqual => self.code.compute(Alu::LessOrEqual, a, b),
            Binary::Greater => self.code.compute(Alu::Less, b, a),
            _ => self.code.compute(Alu::LessOrEqual, b, a),
        })
    }

    /// A constant that an int is compared with is a likely end of its range.
    pub(super) fn note_thresholds(&mut self, operands: [Reg; 2]) {
        self.observed.thresholds.extend(operands.into_iter().filter_map(|operand| self.code.value(operand)));
    }

    pub(super) fn equal(&mut self, a: Term, b: Term) -> Flow<Reg> {
        let (a, b) = match (a, b) {
            (Term::Known(a), Term::Known(b)) => return Ok(self.code.constant((a == b).into())),
            (Term::Choice(reg, values), Term::Known(value)) | (Term::Known(value), Term::Choice(reg, values)) => {
                return Ok(self.lookup(&values.iter().map(|own| (*own == value).into()).collect::<Vec<i64>>(), 0, reg));
            }
            (Term::Bits(universe, words), Term::Known(set)) | (Term::Known(set), Term::Bits(universe, words)) => {
                if !set.items().all(|item| universe.binary_search(&item).is_ok()) {
                    return Ok(self.code.constant(0));
                }
                (words, self.registers(&Term::Known(set), &Form::Bits(universe))?)
            }
            (a, b) => match (self.spread(a)?, self.spread(b)?) {
                (Term::Scalar(kind, _), Term::Scalar(other, _)) if kind != other => return Ok(self.code.constant(0)),
                (Term::List(a), Term::List(b)) => return self.equal_lists(a, b),
                (a, b) => {
                    let form = self.form(&a).join(&self.form(&b), self.shape);
                    let (a, b) = (self.registers(&a, &form)?, self.registers(&b, &form)?);
                    if matches!(form, Form::Scalar(Kind::Int, _)) {
                        self.note_thresholds([a[0], b[0]]);
                    }
                    (a, b)
                }
            },
        };
        Ok(a.into_iter().zip(b).fold(self.code.constant(1), |all, (a, b)| {
            let same = self.code.compute(Alu::Equal, a, b);
            self.code.compute(Alu::And, same, all)
        }))
    }

    fn equal_lists(&mut self, a: Vec<Term>, b: Vec<Term>) -> Flow<Reg> {
        let mut all = self.code.constant((a.len() == b.len()).into());
        for (a, b) in a.into_iter().zip(b) {
            let same = self.equal(a, b)?;
            all = self.code.compute(Alu::And, same, all);
        }
        Ok(all)
    }

    /// A condition without a branch: all its parts are computed, wanted or not. `None` if one of them could fault.
    pub(super) fn flag(&mut self, condition: &Expr) -> Flow<Option<Reg>> {
        self.attempt(|this| this.whole_flag(condition))
    }

    fn whole_flag(&mut self, condition: &Expr) -> Flow<Reg> {
        match &condition.kind {
            ExprKind::Unary(Unary::Not, inner) => self.whole_flag(inner).map(|flag| self.code.not(flag)),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let (a, b) = (self.whole_flag(a)?, self.whole_flag(b)?);
                Ok(self.code.compute(
                    if matches!(condition.kind, ExprKind::And(..)) { Alu::And } else { Alu::Or },
                    a,
                    b,
                ))
            }
            ExprKind::Call(arguments, body) => {
                self.scoped(|this| this.bind_arguments(arguments).and_then(|()| this.whole_flag(body)))
            }
            ExprKind::Fold(fold @ (Fold::Any | Fold::All), clauses, item) if self.closed(condition)?.is_none() => {
                self.fold_flags(*fold, clauses, &mut |this| this.whole_flag(item))
            }
            _ => self.expr(condition).and_then(|flag| self.reg(flag)),
        }
    }

    /// Whether any, or all, of the flags are set that `item` gives for each choice of the clauses.
    pub(super) fn fold_flags(
        &mut self,
        fold: Fold,
        clauses: &[Clause],
        item: &mut dyn FnMut(&mut Self) -> Flow<Reg>,
    ) -> Flow<Reg> {
        self.scoped(|this| {
            let total = this.temporary(Term::Known(Value::Bool(fold == Fold::All)));
            this.generate(clauses, &mut |this| {
                let (own, before) = (item(this)?, this.reg(this.env[total].1.clone())?);
                let after = this.code.compute(if fold == Fold::All { Alu::And } else { Alu::Or }, own, before);
                this.env[total].1 = this.term(Kind::Bool, after);
                Ok(())
            })?;
            this.reg(this.env[total].1.clone())
        })
    }

    /// A condition as a value.
    pub(super) fn truth(&mut self, condition: &Expr) -> Flow<Term> {
        self.choose(Test::Holds(condition), &mut |_, truth| Ok(Term::Known(Value::Bool(truth))))
    }
}
