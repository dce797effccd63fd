//! From the checked model to the IR. This changes only the notation; `simplify` then chooses among equal forms.

#![deny(clippy::wildcard_enum_match_arm)]

use std::cell::Cell;
use std::ptr;
use std::rc::Rc;

use super::{
    Action, Expr, Kind, Locals, Move, Op, Pattern, PatternPart, Place, Problem, SearchCall, Signature, Stmt, Usage,
    not, schedule, simplify, simplify_block,
};
use crate::diagnostic::Span;
use crate::engine::generic::report::Missed;
use crate::model::{self, Binary, Clause, ExprKind, Fold, LocalId, Model, MoveId, StmtKind, Type, Unary};
use crate::value::Value;

/// Beyond this many nodes, or nodes inside one another, compiling takes longer than the evaluator or outgrows the
/// stack.
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 80;

pub(crate) struct Lowering<'a> {
    model: &'a Model,
    /// Whether there is one current state. Otherwise a search sets out from all the starts.
    is_settled: bool,
    pub(in crate::engine::generic) locals: Locals,
    /// The queries, `seek`s and `trail`s met, by `SearchCall::id`.
    pub(crate) searches: Vec<&'a model::Expr>,
    nodes: usize,
    depth: usize,
}

type Lowered<T> = Result<T, Missed>;

impl<'a> Lowering<'a> {
    pub(crate) fn new(model: &'a Model, is_settled: bool) -> Lowering<'a> {
        let locals = Locals(Rc::new(Cell::new(model.locals.len())));
        Lowering { model, is_settled, locals, searches: Vec::new(), nodes: 0, depth: 0 }
    }

    pub(in crate::engine::generic) fn problem(
        &mut self,
        moves: &[MoveId],
        until: Option<&'a model::Expr>,
        ending: Option<&'a model::Expr>,
    ) -> Lowered<Problem> {
        let mut condition = |condition: Option<&'a model::Expr>| {
            let mut lowered = condition.map(|condition| self.value(condition)).transpose()?;
            lowered.iter_mut().for_each(schedule::assume_variables_on_grid);
            Ok(lowered)
        };
        let (until, ending) = (condition(until)?, condition(ending)?);
        let moves = moves.iter().map(|id| self.declared_move(*id)).collect::<Lowered<_>>()?;
        let variables = self.model.state.iter().map(|variable| variable.ty.clone()).collect();
        Ok(Problem { moves, until, ending, here: self.model.here, variables, locals: self.locals.clone() })
    }

    /// An expression, simplified.
    pub(in crate::engine::generic) fn value(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        self.expr(expr).map(simplify)
    }

    /// A statement of a script, simplified.
    pub(in crate::engine::generic) fn script(&mut self, stmt: &'a model::Stmt) -> Lowered<Vec<Stmt>> {
        let outer = free_locals(|visit| stmt.walk(visit), |local| self.is_declared_in(stmt, local));
        Ok(simplify_block(self.block(std::slice::from_ref(stmt))?, &outer))
    }

    /// The locals from outside a script's statement that it reads or assigns.
    pub(crate) fn outer_locals(&self, stmt: &model::Stmt) -> Vec<LocalId> {
        free_locals(|visit| stmt.walk(visit), |local| self.is_declared_in(stmt, local))
    }

    /// A local's declaration is the first statement that assigns it, since `let` is an assignment in the model.
    fn is_declared_in(&self, stmt: &model::Stmt, local: LocalId) -> bool {
        let (mut first, mut is_inside) = (None, false);
        let mut note = |own: &model::Stmt| {
            first = first.or((declared_by(own) == Some(local)).then_some(ptr::from_ref(own)));
        };
        self.model.answer.iter().for_each(|own| own.for_each_stmt(&mut note));
        stmt.for_each_stmt(&mut |own| is_inside |= first == Some(ptr::from_ref(own)));
        is_inside
    }

    fn is_nested_list(&self, place: model::Place, depth: usize) -> bool {
        let whole = match place {
            model::Place::Var(var) => &self.model.state[var].ty,
            model::Place::Local(local) => &self.model.locals[local].ty,
        };
        (0..depth).try_fold(whole, |ty, _| ty.item()).is_some()
    }

    fn declared_move(&mut self, id: MoveId) -> Lowered<Move> {
        let declared = &self.model.moves[id];
        let mut rest = self.block(&declared.body)?;
        rest.extend(self.block(&self.model.after)?);
        let (assigned, mut body, mut parameters) = (Usage::of_block(&rest), Vec::new(), Vec::new());
        for clause in &declared.parameters {
            match clause {
                Clause::If(condition) => body.push(Stmt::require(self.expr(condition)?)),
                Clause::For(local, items) => {
                    let (items, place) = (self.expr(items)?, Place::Local(*local));
                    let (ty, span) = (self.model.locals[*local].ty.clone(), items.span);
                    // The body may assign a parameter, but the step is named by the value that was chosen.
                    let chosen = if assigned.writes(place) { self.locals.fresh() } else { *local };
                    body.push(Stmt::new(Action::Choose(chosen), [items], span));
                    body.extend(
                        (chosen != *local).then(|| Stmt::assign(place, Expr::read(Place::Local(chosen), ty, span))),
                    );
                    parameters.push(chosen);
                }
            }
        }
        body.extend(rest);
        let body = schedule::order_move(simplify_block(body, &[]));
        Ok(Move { signature: Signature { id, parameters }, body, span: declared.span })
    }

    fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        (self.nodes, self.depth) = (self.nodes + 1, self.depth + 1);
        if self.nodes > MAX_NODES || self.depth > MAX_DEPTH {
            return Err(Missed::at(span, "this is too large to compile"));
        }
        let lowered = inner(self);
        self.depth -= 1;
        lowered
    }

    fn block(&mut self, block: &'a [model::Stmt]) -> Lowered<Vec<Stmt>> {
        let mut lowered = Vec::new();
        block.iter().try_for_each(|stmt| self.nested(stmt.span, |this| this.stmt(stmt, &mut lowered)))?;
        Ok(lowered)
    }

    fn stmt(&mut self, stmt: &'a model::Stmt, out: &mut Vec<Stmt>) -> Lowered<()> {
        let span = stmt.span;
        let lowered = match &stmt.kind {
            StmtKind::Require(condition) => Stmt::new(Action::Require, [self.expr(condition)?], span),
            StmtKind::StopIf(condition) => Stmt::new(Action::Require, [not(self.expr(condition)?)], span),
            StmtKind::Go(dir) => {
                let place = Place::Var(self.model.here.expect("`go` is checked to have a `here`"));
                let here = Expr::read(place, Type::Cell, span);
                out.push(Stmt::assign(place, here.clone().binary(Binary::Shift, self.expr(dir)?, Type::Cell)));
                Stmt::require(here.unary(Unary::Open, Type::Bool))
            }
            StmtKind::Cost(cost) => Stmt::new(Action::Cost, [self.expr(cost)?], span),
            StmtKind::Assign(target, value) => Stmt::new(Action::Assign(place(*target)), [self.expr(value)?], span),
            StmtKind::AssignItem(target, indices, _) if !self.is_nested_list(*target, indices.len()) => {
                return Err(Missed::at(span, "this statement is not compiled"));
            }
            StmtKind::AssignItem(target, indices, item) => {
                Stmt::new(Action::AssignItem(place(*target)), self.exprs(indices.iter().chain([item]))?, span)
            }
            StmtKind::Write(cell, tile) => Stmt::new(Action::Write, self.exprs([cell, tile])?, span),
            StmtKind::If(condition, yes, no) => {
                let condition = self.condition(condition, out)?;
                Stmt::new(Action::If, [condition], span).with_blocks([self.block(yes)?, self.block(no)?])
            }
            StmtKind::While(condition, body) => {
                let mut head = Vec::new();
                let (span, condition) = (condition.span, self.condition(condition, &mut head)?);
                Stmt::new(Action::While, [condition], span).with_blocks([head, self.block(body)?])
            }
            StmtKind::For(local, items, body) => {
                Stmt::new(Action::For(*local), [self.expr(items)?], items.span).with_blocks([self.block(body)?])
            }
            StmtKind::Print(items) => {
                let text = |text: &str| Expr::constant(Value::Text(text.into()), Type::Text, span);
                let mut parts: Vec<Expr> = self.exprs(items)?.into_iter().flat_map(|item| [item, text(" ")]).collect();
                parts.pop();
                parts.push(text("\n"));
                Stmt::new(Action::Print, [Expr::new(Kind::Apply(Op::Text), parts, Type::Text, span)], span)
            }
            StmtKind::ReplaceBoard(_)
            | StmtKind::Each(..)
            | StmtKind::Defer(_)
            | StmtKind::Settle(..)
            | StmtKind::Suppose(_)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Procedure(_)
            | StmtKind::Return(_)
            | StmtKind::WaitUntil(_) => {
                return Err(Missed::at(span, "this statement is not compiled"));
            }
            StmtKind::Attempt(seek) => return self.condition(seek, out).map(drop),
            StmtKind::Play(play) => {
                let until = play.until.as_ref().map_or(Ok(Expr::bool(false, span)), |until| self.expr(until))?;
                let within = play
                    .within
                    .as_ref()
                    .map_or(Ok(Expr::constant(Value::Infinity, Type::Int, span)), |within| self.expr(within))?;
                let moves = play.moves.iter().map(|id| self.declared_move(*id)).collect::<Lowered<Vec<Move>>>()?;
                let (signatures, bodies): (_, Vec<_>) = moves.into_iter().map(|own| (own.signature, own.body)).unzip();
                Stmt::new(Action::Play(signatures), [until, within], span).with_blocks(bodies)
            }
        };
        out.push(lowered);
        Ok(())
    }

    /// The condition of an `if` or a `while`. A `seek` becomes a statement of its own.
    fn condition(&mut self, condition: &'a model::Expr, out: &mut Vec<Stmt>) -> Lowered<Expr> {
        if let ExprKind::Unary(Unary::Not, inner) = &condition.kind {
            return self.condition(inner, out).map(not);
        }
        let lowered = self.expr(condition)?;
        if !matches!(condition.kind, ExprKind::Seek(_)) {
            return Ok(lowered);
        }
        let found = self.locals.fresh();
        out.push(Stmt::new(Action::Seek(found), [lowered], condition.span));
        Ok(Expr::read(Place::Local(found), Type::Bool, condition.span))
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a model::Expr>) -> Lowered<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        self.nested(expr.span, |this| this.node(expr))
    }

    fn node(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        let (ty, span) = (expr.ty.clone(), expr.span);
        let (kind, args) = match &expr.kind {
            ExprKind::Const(value) => (Kind::Const(value.clone()), Vec::new()),
            ExprKind::Global(global) => (Kind::Read(Place::Global(*global)), Vec::new()),
            ExprKind::Local(local) => (Kind::Read(Place::Local(*local)), Vec::new()),
            ExprKind::Var(var) => (Kind::Read(Place::Var(*var)), Vec::new()),
            ExprKind::Spent => (Kind::Read(Place::Spent), Vec::new()),
            ExprKind::Measure(measure) => (Kind::Apply(Op::Measure(*measure)), Vec::new()),
            ExprKind::Unary(op, a) => (Kind::Apply(Op::Unary(*op)), self.exprs([&**a])?),
            ExprKind::Binary(op, a, b) => (Kind::Apply(Op::Binary(*op)), self.exprs([&**a, b])?),
            ExprKind::And(a, b) => (Kind::And, self.exprs([&**a, b])?),
            ExprKind::Or(a, b) => (Kind::Or, self.exprs([&**a, b])?),
            ExprKind::If(condition, yes, no) => {
                (Kind::If, vec![self.expr(condition)?, as_type(self.expr(yes)?, &ty), as_type(self.expr(no)?, &ty)])
            }
            ExprKind::Else(first, fallback) => {
                let local = self.locals.fresh();
                let int = Expr::read(Place::Local(local), Type::Int, span);
                let is_finite = int.clone().unary(Unary::Abs, Type::Int);
                let is_finite =
                    is_finite.binary(Binary::Less, Expr::constant(Value::Infinity, Type::Int, span), Type::Bool);
                let choice =
                    is_finite.with(Kind::If, [as_type(int, &ty), as_type(self.expr(fallback)?, &ty)], ty.clone());
                (Kind::Let(local), vec![self.expr(first)?, choice])
            }
            ExprKind::Is(subject, pattern) => {
                let mut args = vec![self.expr(subject)?];
                (Kind::Apply(Op::Is(self.pattern(pattern, &mut args)?)), args)
            }
            ExprKind::Scan(scan, pattern) => {
                let mut args = Vec::new();
                (Kind::Apply(Op::Scan(*scan, self.pattern(pattern, &mut args)?)), args)
            }
            ExprKind::Point(parts) => (Kind::Apply(Op::Point), self.exprs(parts.iter())?),
            ExprKind::List(items) => (Kind::Apply(Op::List), self.exprs(items)?),
            ExprKind::Set(items) => (
                Kind::Apply(Op::ToSet),
                vec![Expr::new(Kind::Apply(Op::List), self.exprs(items)?, list_like(&ty), span)],
            ),
            ExprKind::Text(parts) => (Kind::Apply(Op::Text), self.exprs(parts)?),
            ExprKind::Field(record, field) => (Kind::Apply(Op::Field(*field)), self.exprs([&**record])?),
            ExprKind::Fold(fold, clauses, item) => {
                return Ok(Expr { span, ..self.generator(*fold, clauses, item, ty)? });
            }
            ExprKind::Call(arguments, body) => {
                self.depth += arguments.len();
                let mut lowered = self.expr(body)?;
                self.depth -= arguments.len();
                for (local, argument) in arguments.iter().rev() {
                    lowered = Expr::new(Kind::Let(*local), [self.expr(argument)?, lowered], ty.clone(), span);
                }
                return Ok(lowered);
            }
            ExprKind::Changed
            | ExprKind::Board
            | ExprKind::Ternary(..)
            | ExprKind::Record(_)
            | ExprKind::Block(_)
            | ExprKind::Recursive(..)
            | ExprKind::Recurse(..)
            | ExprKind::Take(..) => {
                return Err(Missed::at(span, "this expression is not compiled"));
            }
            ExprKind::Query(_) | ExprKind::Seek(_) | ExprKind::Trail(_) => self.search(expr),
        };
        Ok(Expr::new(kind, args, ty, span))
    }

    fn generator(&mut self, fold: Fold, clauses: &'a [Clause], item: &'a model::Expr, ty: Type) -> Lowered<Expr> {
        self.depth += clauses.len();
        let item = self.expr(item)?;
        self.depth -= clauses.len();
        let witness = Expr::bool(true, item.span).singleton();
        let mut list = match fold {
            Fold::Any => item.filter(witness),
            Fold::All => not(item).filter(witness),
            Fold::List | Fold::Set | Fold::Sum | Fold::Min | Fold::Max | Fold::Count => item.singleton(),
        };
        for clause in clauses.iter().rev() {
            let ty = list.ty.clone();
            list = match clause {
                Clause::If(condition) => self.expr(condition)?.filter(list),
                Clause::For(local, items) => self.expr(items)?.with(Kind::For(*local), [list], ty),
            };
        }
        Ok(match fold {
            Fold::List => list,
            Fold::Set => list.with(Kind::Apply(Op::ToSet), [], ty),
            Fold::Any => list.with(Kind::Exists, [], ty),
            Fold::All => not(list.with(Kind::Exists, [], ty)),
            Fold::Sum => list.unary(Unary::Sum, ty),
            Fold::Min => list.unary(Unary::Min, ty),
            Fold::Max => list.unary(Unary::Max, ty),
            Fold::Count => list.unary(Unary::Count, ty),
        })
    }

    /// Appends the operands of the computed parts to `args`.
    fn pattern(&mut self, pattern: &'a model::Pattern, args: &mut Vec<Expr>) -> Lowered<Pattern> {
        let mut parts = Vec::new();
        for part in self.exprs(&pattern.computed)? {
            if part.is_range() {
                parts.push(PatternPart::Range { is_inclusive: part.operands(Binary::RangeInclusive).is_some() });
                args.extend(part.args);
            } else {
                parts.push(PatternPart::Tile);
                args.push(part);
            }
        }
        Ok(Pattern { fixed: pattern.fixed.clone(), parts })
    }

    fn search(&mut self, search: &'a model::Expr) -> (Kind, Vec<Expr>) {
        let locals = free_locals(|visit| search.walk(&mut |expr| visit(model::Node::Expr(expr))), |_| false);
        let locals = locals.into_iter().map(|local| (Place::Local(local), &self.model.locals[local].ty));
        let vars = self
            .model
            .state
            .iter()
            .enumerate()
            .filter(|_| self.is_settled)
            .map(|(var, own)| (Place::Var(var), &own.ty));
        let (places, args) =
            vars.chain(locals).map(|(place, ty)| (place, Expr::read(place, ty.clone(), search.span))).unzip();
        let gathered = if let ExprKind::Query(query) = &search.kind {
            query.ask.gathered()
        } else {
            search.children().first().copied()
        };
        let gives_variables = gathered.is_some_and(|asked| matches!(asked.kind, ExprKind::Var(_)));
        self.searches.push(search);
        (Kind::Search(Rc::new(SearchCall { id: self.searches.len() - 1, places, gives_variables })), args)
    }
}

/// The locals that occur in what `walk` visits, less those that an expression there binds and those that `is_own`.
fn free_locals<'m>(
    walk: impl FnOnce(&mut &mut dyn FnMut(model::Node<'m>)),
    is_own: impl Fn(LocalId) -> bool,
) -> Vec<LocalId> {
    let (mut used, mut bound) = (Vec::new(), Vec::new());
    let mut note = |node: model::Node<'m>| match node {
        model::Node::Stmt(stmt) => {
            if let Some(Some(model::Place::Local(local))) = stmt.target() {
                used.push(local);
            }
        }
        model::Node::Expr(expr) => {
            if let ExprKind::Local(local) = expr.kind {
                used.push(local);
            } else if let ExprKind::Call(arguments, _) = &expr.kind {
                bound.extend(arguments.iter().map(|(local, _)| *local));
            } else if let ExprKind::Recursive(function, _) = &expr.kind {
                bound.extend(&function.parameters);
            } else if let ExprKind::Block(block) = &expr.kind {
                block.iter().for_each(|stmt| stmt.for_each_stmt(&mut |own| bound.extend(declared_by(own))));
            } else if let ExprKind::Fold(_, clauses, _) = &expr.kind {
                bound.extend(
                    clauses
                        .iter()
                        .filter_map(|clause| if let Clause::For(local, _) = clause { Some(*local) } else { None }),
                );
            }
        }
    };
    walk(&mut (&mut note as &mut dyn FnMut(model::Node<'m>)));
    used.sort_unstable();
    used.dedup();
    used.retain(|local| !bound.contains(local) && !is_own(*local));
    used
}

/// The local that a statement declares, if it is the first to assign it.
fn declared_by(stmt: &model::Stmt) -> Option<LocalId> {
    let (StmtKind::Assign(model::Place::Local(local), _) | StmtKind::For(local, ..) | StmtKind::Each(local, ..)) =
        stmt.kind
    else {
        return None;
    };
    Some(local)
}

fn place(place: model::Place) -> Place {
    match place {
        model::Place::Var(var) => Place::Var(var),
        model::Place::Local(local) => Place::Local(local),
    }
}

/// One side of an `if` or an `else`. Sides of different types can only be printed, so each becomes its text.
fn as_type(side: Expr, ty: &Type) -> Expr {
    if *ty == Type::Text && side.ty != Type::Text { side.with(Kind::Apply(Op::Text), [], Type::Text) } else { side }
}

fn list_like(set: &Type) -> Type {
    Type::List(set.item().expect("a set has items").clone().into())
}
