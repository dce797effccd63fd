//! **Dominance.** Of states that differ only in one counter or one set, keep those that no earlier state beats.
//!
//! Suppose that a better value of the counter never fails a guard or the goal that a worse one passes, that every
//! update keeps the order of two values, and that the counter flows nowhere else: into no other variable, branch, cost
//! or write. Then a state with a better counter can copy every move of one with a worse, at the same cost, and stays at
//! least as good. States are taken in order of cost, so one that is met after a better one adds nothing.
//!
//! That keeps least costs, and nothing more. Where `until` is not itself the goal it must not read the counter, or the
//! better state could be stopped where the worse one goes on.
//!
//! A set is a counter whose values are ordered by inclusion. One that only grows and only forbids is dominated by its
//! subsets. A visited set cannot rank those, so only the informed searches use it; `search::informed::merging` has the
//! argument for their order.
//!
//! The proof follows the counter through locals: each expression has a `Trend`, and a local has the join of the trends
//! of all that is assigned to it.

use rustc_hash::FxHashMap;

use super::{Need, Question, Verdict, best};
use crate::engine::generic::ir::{Action, Expr, Kind, Op, Place, Problem, Stmt};
use crate::engine::generic::report::Missed;
use crate::engine::generic::space::Counter;
use crate::model::{Binary, LocalId, Type, Unary};
use crate::value::Value;

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<Counter> {
    best(verdicts(problem, question, |ty| *ty == Type::Int))
}

/// Every counter and set for which it holds, and the verdict on the sets.
pub(super) fn with_sets(problem: &Problem, question: Question<'_>) -> (Vec<Counter>, Verdict<Counter>) {
    let [ints, sets] = [|ty: &Type| *ty == Type::Int, |ty: &Type| matches!(ty, Type::Set(_))]
        .map(|is_wanted| verdicts(problem, question, is_wanted));
    (ints.iter().chain(&sets).flatten().map(|(counter, _)| *counter).collect(), best(sets))
}

fn verdicts(
    problem: &Problem,
    question: Question<'_>,
    is_wanted: fn(&Type) -> bool,
) -> Vec<Result<(Counter, String), Missed>> {
    let (state, usage) = (&question.model.state, problem.usage());
    let vars = (0..state.len()).filter(|var| is_wanted(&state[*var].ty) && usage.writes(Place::Var(*var)));
    vars.map(|var| {
        let [low, high] = [false, true]
            .map(|prefers_high| Counter { var, prefers_high })
            .map(|counter| check(problem, question, counter).map(|()| counter));
        // Of two failures, the later one is the more telling: that direction got further.
        let counter = match (low, high) {
            (Err(low), Err(high)) => Err(if low.span.start > high.span.start { low } else { high }),
            (low, high) => high.or(low),
        }?;
        let (name, better) = (&state[var].name, if counter.prefers_high { "higher" } else { "lower" });
        if state[var].ty != Type::Int {
            let better = if counter.prefers_high { "superset" } else { "subset" };
            return Ok((
                counter,
                format!(
                    "a {better} of `{name}` is never worse, so a long search keeps only the states that no other beats"
                ),
            ));
        }
        Ok((
            counter,
            format!("a {better} `{name}` is never worse, so a later arrival is kept only if its `{name}` is {better}"),
        ))
    })
    .collect()
}

fn check(problem: &Problem, question: Question<'_>, counter: Counter) -> Result<(), Missed> {
    let mut proof = Proof { counter, name: &question.model.state[counter.var].name, locals: FxHashMap::default() };
    if !matches!(question.need, Need::BestCost | Need::CostPerCell) {
        return Err(Missed::at(
            question.span,
            format!("this needs every value of `{}`, not only the best", proof.name),
        ));
    }
    // A loop may carry a trend to an earlier statement. Trends only grow, so this ends.
    loop {
        let before = proof.locals.clone();
        problem.statements().try_for_each(|stmt| proof.stmt(stmt))?;
        if proof.locals == before {
            break;
        }
    }
    let is_goal = matches!(question.need, Need::BestCost) && problem.ending.is_none();
    problem.until.iter().try_for_each(|until| if is_goal { proof.guard(until) } else { proof.unread(until) })?;
    problem.ending.iter().try_for_each(|ending| proof.guard(ending))
}

/// How a value may change as the counter rises. `false` is below `true`, and a list or a set is below one that
/// has its items and more. A value that depends on the counter in any other way may do both.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Trend {
    may_rise: bool,
    may_fall: bool,
}

impl Trend {
    fn join(self, other: Trend) -> Trend {
        Trend { may_rise: self.may_rise || other.may_rise, may_fall: self.may_fall || other.may_fall }
    }

    fn reversed(self) -> Trend {
        Trend { may_rise: self.may_fall, may_fall: self.may_rise }
    }

    /// The trend of any function of such a value.
    fn scrambled(self) -> Trend {
        self.join(self.reversed())
    }
}

struct Proof<'p> {
    counter: Counter,
    name: &'p str,
    locals: FxHashMap<LocalId, Trend>,
}

impl Proof<'_> {
    fn stmt(&mut self, stmt: &Stmt) -> Result<(), Missed> {
        match stmt.action {
            // More items to choose from are more legal moves.
            Action::Require | Action::Choose(_) => self.guard(&stmt.args[0]),
            Action::Assign(Place::Local(local)) => {
                self.bind(local, &stmt.args[0]);
                Ok(())
            }
            Action::Assign(place) if place == Place::Var(self.counter.var) => {
                match self.trend(&stmt.args[0]).may_fall {
                    false => Ok(()),
                    true => Err(Missed::at(
                        stmt.args[0].span,
                        format!("this may not keep the order of two values of `{}`", self.name),
                    )),
                }
            }
            Action::AssignItem(Place::Local(local))
                if self.locals.get(&local).is_some_and(|own| *own != Trend::default()) =>
            {
                Err(Missed::at(stmt.span, format!("this depends on the order of the items of `{}`", self.name)))
            }
            _ => {
                stmt.args.iter().try_for_each(|arg| self.unread(arg))?;
                stmt.blocks.iter().flatten().try_for_each(|inner| self.stmt(inner))
            }
        }
    }

    fn bind(&mut self, local: LocalId, value: &Expr) {
        let trend = self.trend(value);
        let own = self.locals.entry(local).or_default();
        *own = own.join(trend);
    }

    fn guard(&mut self, condition: &Expr) -> Result<(), Missed> {
        let trend = self.trend(condition);
        match if self.counter.prefers_high { trend.may_fall } else { trend.may_rise } {
            false => Ok(()),
            true => {
                Err(Missed::at(condition.span, format!("neither more nor less `{}` is always safe here", self.name)))
            }
        }
    }

    fn unread(&mut self, expr: &Expr) -> Result<(), Missed> {
        match self.trend(expr) == Trend::default() {
            true => Ok(()),
            false => {
                Err(Missed::at(expr.span, format!("`{}` decides more here than whether a move is legal", self.name)))
            }
        }
    }

    fn trend(&mut self, expr: &Expr) -> Trend {
        if let Kind::Let(local) = expr.kind {
            self.bind(local, &expr.args[0]);
            return self.trend(&expr.args[1]);
        }
        let trends: Vec<Trend> = expr.args.iter().map(|arg| self.trend(arg)).collect();
        let all = trends.iter().fold(Trend::default(), |all, own| all.join(*own));
        let is_positive = |index: usize| matches!(expr.args[index].value(), Some(Value::Int(1..)));
        match &expr.kind {
            Kind::Read(Place::Var(var)) => Trend { may_rise: *var == self.counter.var, may_fall: false },
            Kind::Read(Place::Local(local)) => self.locals.get(local).copied().unwrap_or_default(),
            Kind::Exists | Kind::Apply(Op::Unary(Unary::Count) | Op::Binary(Binary::Union | Binary::Intersection)) => {
                all
            }
            Kind::Apply(Op::Binary(Binary::Difference)) => trends[0].join(trends[1].reversed()),
            Kind::For(_) | Kind::Apply(Op::Binary(Binary::Insert | Binary::Remove)) => {
                trends[0].join(trends[1].scrambled())
            }
            Kind::Apply(Op::Binary(Binary::In)) => trends[1].join(trends[0].scrambled()),
            Kind::If => all.join(trends[0].scrambled()),
            // `<`, `min` and `max` order lists and sets by their first items, and not by inclusion.
            _ if expr.args.iter().any(|arg| !arg.ty.is_scalar()) => all.scrambled(),
            Kind::And | Kind::Or | Kind::Apply(Op::Binary(Binary::Add | Binary::Min | Binary::Max)) => all,
            Kind::Apply(Op::Unary(Unary::Not | Unary::Negate)) => all.reversed(),
            Kind::Apply(Op::Binary(Binary::Subtract)) => trends[0].join(trends[1].reversed()),
            Kind::Apply(Op::Binary(Binary::Less | Binary::LessOrEqual)) => trends[1].join(trends[0].reversed()),
            Kind::Apply(Op::Binary(Binary::Multiply | Binary::Divide)) if is_positive(1) => all,
            Kind::Apply(Op::Binary(Binary::Multiply)) if is_positive(0) => all,
            _ => all.scrambled(),
        }
    }
}
