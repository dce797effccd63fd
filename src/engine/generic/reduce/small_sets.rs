//! **Small sets.** If the moves only ever replace each item of a set by one item, the set never grows and never
//! empties. So a list as long as the set is at the start can stand for it: the items in order, and then the greatest
//! again for each that has merged with another. A short list of fixed length lies in a state's own bits, whatever the
//! size of the board.
//!
//! Each set has exactly one such list, so the graph is the same.

use super::{Need, Question, Verdict, best, refuse};
use crate::engine::generic::ir::{Action, Expr, Kind, Locals, Op, Place, Problem, Stmt, rewrite};
use crate::eval::{Choice, Starts};
use crate::model::{Binary, Type, Unary, VarId};
use crate::value::Value;

/// Sorting more items than this in registers is no quicker than a set.
const MAX_ITEMS: usize = 8;

pub(in crate::engine::generic) struct SmallSet {
    pub(in crate::engine::generic) var: VarId,
    problem: Problem,
}

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<SmallSet> {
    let is_candidate = |var: &VarId| {
        let place = Place::Var(*var);
        let is_mapped = |stmt: &Stmt| stmt.assigned_to(place).is_some_and(|value| image(value, place).is_some());
        matches!(&problem.variables[*var], Type::Set(item) if matches!(**item, Type::Cell | Type::Int | Type::Dir))
            && problem.find(is_mapped).is_some()
    };
    let vars = (0..problem.variables.len()).filter(|_| matches!(question.need, Need::BestCost));
    best(vars.filter(is_candidate).map(|var| {
        let (place, name) = (Place::Var(var), &question.model.state[var].name);
        let is_other_write = |stmt: &Stmt| {
            stmt.blocks.is_empty()
                && stmt.usage().writes(place)
                && stmt.assigned_to(place).is_none_or(|value| image(value, place).is_none())
        };
        refuse(problem.find(is_other_write).map(|stmt| stmt.span), "this may add an item to the set, or take one out")?;
        Ok((SmallSet { var, problem: problem.clone() }, format!("`{name}` never grows, and never empties")))
    }))
}

/// The generator, if the value is a set with one item for each of those in `place`.
fn image(value: &Expr, place: Place) -> Option<&Expr> {
    fn has_one_item(list: &Expr) -> bool {
        match list.kind {
            Kind::If | Kind::Let(_) => list.args[1..].iter().all(has_one_item),
            _ => list.op() == Some(&Op::List) && list.args.len() == 1,
        }
    }
    let list = value.args.first().filter(|_| value.op() == Some(&Op::ToSet))?;
    (matches!(list.kind, Kind::For(_)) && list.args[0].place() == Some(place) && has_one_item(&list.args[1]))
        .then_some(list)
}

impl SmallSet {
    /// The starts with the set as a list, and that list's length. `None` unless they all have one small size.
    pub(in crate::engine::generic) fn listed_starts(&self, starts: &Starts) -> Option<(Starts, usize)> {
        let (mut starts, mut len) = (starts.clone(), None);
        for product in &mut starts.products {
            let Choice::One(set) = &mut product[self.var] else { return None };
            if !(1..=MAX_ITEMS).contains(&set.count()) || *len.get_or_insert(set.count()) != set.count() {
                return None;
            }
            *set = Value::list(set.items());
        }
        Some((starts, len?))
    }

    /// The problem with a list of this length in place of the set.
    pub(in crate::engine::generic) fn listed(&self, len: usize) -> Problem {
        let mut problem = self.problem.clone();
        let item = problem.variables[self.var].item().expect("it is a set").clone();
        let list = List { place: Place::Var(self.var), item, len: len as i64, locals: problem.locals.clone() };
        problem.variables[self.var] = list.ty();
        problem.moves.iter_mut().flat_map(|own| &mut own.body).for_each(|stmt| list.rewrite_stmt(stmt));
        problem.until.iter_mut().chain(&mut problem.ending).for_each(|condition| list.rewrite_reads(condition));
        problem
    }
}

/// The list that stands for the set.
struct List {
    place: Place,
    item: Type,
    len: i64,
    locals: Locals,
}

impl List {
    fn ty(&self) -> Type {
        Type::List(self.item.clone().into())
    }

    fn read(&self, near: &Expr) -> Expr {
        Expr::read(self.place, self.ty(), near.span)
    }

    fn rewrite_stmt(&self, stmt: &mut Stmt) {
        stmt.blocks.iter_mut().flatten().for_each(|inner| self.rewrite_stmt(inner));
        if let Some(mut images) = stmt.assigned_to(self.place).and_then(|value| image(value, self.place)).cloned() {
            images.args[0] = self.read(&images);
            self.rewrite_reads(&mut images.args[1]);
            stmt.args[0] = self.canonical(images);
        } else if matches!(stmt.action, Action::For(_) | Action::Choose(_)) && stmt.args[0].place() == Some(self.place)
        {
            stmt.args[0] = self.distinct(&stmt.args[0]);
        } else {
            stmt.args.iter_mut().for_each(|arg| self.rewrite_reads(arg));
        }
    }

    /// Gives each reader of the set the cheapest thing that it cannot tell from the set.
    fn rewrite_reads(&self, expr: &mut Expr) {
        rewrite(expr, &mut |node| {
            if node.place() == Some(self.place) {
                return Some(self.read(node).with(Kind::Apply(Op::ToSet), [], node.ty.clone()));
            }
            let (operand, sees_repeats) = match node.kind {
                Kind::Apply(Op::Binary(Binary::In)) => (1, false),
                Kind::Apply(Op::Unary(Unary::Min | Unary::Max)) => (0, false),
                Kind::For(_) | Kind::Apply(Op::Unary(Unary::Count | Unary::Sum)) => (0, true),
                _ => return None,
            };
            let mut node = Some(node).filter(|node| node.args[operand].place() == Some(self.place))?.clone();
            node.args.iter_mut().for_each(|arg| self.rewrite_reads(arg));
            node.args[operand] = if sees_repeats { self.distinct(&node) } else { self.read(&node) };
            Some(node)
        });
    }

    /// The set's items in order, as a generator.
    fn distinct(&self, near: &Expr) -> Expr {
        self.for_each_item(&self.read(near), |item, is_first| is_first.filter(item.singleton()))
    }

    /// The list that stands for the set of these items.
    fn canonical(&self, items: Expr) -> Expr {
        let (sorted, local) = (items.unary(Unary::Sort, self.ty()), self.locals.fresh());
        if self.len <= 2 {
            return sorted;
        }
        let list = Expr::read(Place::Local(local), self.ty(), sorted.span);
        let greatest = list.clone().binary(Binary::Index, Expr::int(self.len - 1, list.span), self.item.clone());
        let padded = self.for_each_item(&list, |item, is_first| {
            is_first.with(Kind::If, [item, greatest], self.item.clone()).singleton()
        });
        sorted.with(Kind::Let(local), [padded.unary(Unary::Sort, self.ty())], self.ty())
    }

    /// Joins the lists that `body` makes of each item of a sorted list, and of whether that differs from the one before.
    fn for_each_item(&self, list: &Expr, body: impl FnOnce(Expr, Expr) -> Expr) -> Expr {
        let (local, span) = (self.locals.fresh(), list.span);
        let (index, at) = (Expr::read(Place::Local(local), Type::Int, span), |index: Expr| {
            list.clone().binary(Binary::Index, index, self.item.clone())
        });
        let before = at(index.clone().binary(Binary::Subtract, Expr::int(1, span), Type::Int));
        let differs = at(index.clone()).binary(Binary::NotEqual, before, Type::Bool);
        let is_first =
            index.clone().binary(Binary::Equal, Expr::int(0, span), Type::Bool).with(Kind::Or, [differs], Type::Bool);
        let indices = Expr::constant(Value::list((0..self.len).map(Value::Int)), Type::List(Type::Int.into()), span);
        indices.with(Kind::For(local), [body(at(index), is_first)], self.ty())
    }
}
