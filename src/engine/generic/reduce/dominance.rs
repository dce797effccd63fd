//! **Dominance.** Of states that differ only in one counter, keep those that no earlier state beats.
//!
//! Suppose that a better value of the counter never fails a guard or the goal that a worse one passes, that every
//! update keeps the order of two values, and that the counter flows nowhere else: into no other variable, branch, cost
//! or write. Then a state with a better counter can copy every move of one with a worse, at the same cost, and stays at
//! least as good. States are taken in order of cost, so one that is met after a better one adds nothing.
//!
//! That keeps least costs, and nothing more. Where `until` is not itself the goal it must not read the counter, or the
//! better state could be stopped where the worse one goes on.

use super::{Need, Question, Verdict, best};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Counter, Rules};
use crate::engine::generic::usage;
use crate::model::{Binary, Clause, Expr, ExprKind, Place, Stmt, StmtKind, Type, Unary};
use crate::value::Value;

pub(super) fn apply(rules: &mut Rules, question: Question<'_>) -> Verdict<String> {
    let state = &question.model.state;
    let ints = (0..state.len()).filter(|var| state[*var].ty == Type::Int && rules.assigns(*var, None));
    let counters = ints.flat_map(|var| [false, true].map(|prefers_high| Counter { var, prefers_high }));
    // Of two failures for one counter, the later one is the more telling: that direction got further.
    let verdicts: Vec<_> = counters.map(|counter| check(rules, question, counter).map(|()| counter)).collect();
    let telling = verdicts.chunks(2).filter_map(|pair| {
        pair.iter().max_by_key(|verdict| verdict.as_ref().err().map_or(usize::MAX, |obstacle| obstacle.span.start))
    });
    Some(best(telling.cloned())?.map(|counter| {
        rules.counter = Some(counter);
        let (name, better) = (&state[counter.var].name, if counter.prefers_high { "higher" } else { "lower" });
        format!("a {better} `{name}` is never worse, so a later arrival is kept only if its `{name}` is {better}")
    }))
}

fn check(rules: &Rules, question: Question<'_>, counter: Counter) -> Result<(), Obstacle> {
    let proof = Proof { counter, name: &question.model.state[counter.var].name };
    if !matches!(question.need, Need::BestCost | Need::CostPerCell) {
        return Err(Obstacle::at(
            question.span,
            format!("this needs every value of `{}`, not only the best", proof.name),
        ));
    }
    for rule in &rules.moves {
        rule.clauses.iter().try_for_each(|clause| match clause {
            Clause::If(condition) => proof.guard(condition),
            Clause::For(_, list) => proof.unread(list),
        })?;
        rule.stride.iter().flat_map(|stride| &stride.lengths).try_for_each(|lengths| proof.unread(&lengths.range))?;
        rule.statements().try_for_each(|stmt| proof.stmt(stmt))?;
    }
    let is_goal = matches!(question.need, Need::BestCost) && rules.ending.is_none();
    rules.until.iter().try_for_each(|until| if is_goal { proof.guard(until) } else { proof.unread(until) })?;
    rules.ending.iter().try_for_each(|ending| proof.guard(ending))
}

struct Proof<'p> {
    counter: Counter,
    name: &'p str,
}

impl Proof<'_> {
    fn stmt(&self, stmt: &Stmt) -> Result<(), Obstacle> {
        match &stmt.kind {
            StmtKind::Require(condition) => self.guard(condition),
            StmtKind::Assign(place, value) if *place == Place::Var(self.counter.var) => match self.follows(value, true)
            {
                true => Ok(()),
                false => Err(Obstacle::at(
                    value.span,
                    format!("this may not keep the order of two values of `{}`", self.name),
                )),
            },
            _ => {
                let (exprs, blocks) = stmt.children();
                exprs.into_iter().try_for_each(|expr| self.unread(expr))?;
                blocks.into_iter().flatten().try_for_each(|stmt| self.stmt(stmt))
            }
        }
    }

    fn guard(&self, condition: &Expr) -> Result<(), Obstacle> {
        match self.follows(condition, self.counter.prefers_high) {
            true => Ok(()),
            false => {
                Err(Obstacle::at(condition.span, format!("neither more nor less `{}` is always safe here", self.name)))
            }
        }
    }

    fn unread(&self, expr: &Expr) -> Result<(), Obstacle> {
        match self.is_read(expr) {
            true => {
                Err(Obstacle::at(expr.span, format!("`{}` decides more here than whether a move is legal", self.name)))
            }
            false => Ok(()),
        }
    }

    fn is_read(&self, expr: &Expr) -> bool {
        usage::reads(expr, Place::Var(self.counter.var))
    }

    /// Whether the value never falls as the counter rises; or never rises, if not `upward`. `false` is below `true`.
    fn follows(&self, expr: &Expr, upward: bool) -> bool {
        let (with, against) = (|expr| self.follows(expr, upward), |expr| self.follows(expr, !upward));
        let is_positive = |expr: &Expr| matches!(expr.kind, ExprKind::Const(Value::Int(1..)));
        match &expr.kind {
            _ if !self.is_read(expr) => true,
            ExprKind::Var(_) => upward,
            ExprKind::Unary(Unary::Not | Unary::Negate, a) => against(a),
            ExprKind::And(a, b)
            | ExprKind::Or(a, b)
            | ExprKind::Binary(Binary::Add | Binary::Min | Binary::Max, a, b) => with(a) && with(b),
            ExprKind::Binary(Binary::Subtract | Binary::Greater | Binary::GreaterOrEqual, a, b) => {
                with(a) && against(b)
            }
            ExprKind::Binary(Binary::Less | Binary::LessOrEqual, a, b) => against(a) && with(b),
            ExprKind::Binary(Binary::Multiply | Binary::Divide, a, b) if is_positive(b) => with(a),
            ExprKind::Binary(Binary::Multiply, a, b) if is_positive(a) => with(b),
            ExprKind::If(condition, a, b) => !self.is_read(condition) && with(a) && with(b),
            ExprKind::Call(arguments, body) => {
                !arguments.iter().any(|(_, argument)| self.is_read(argument)) && with(body)
            }
            _ => false,
        }
    }
}
