//! The statements of moves, scripts, functions and procedures.

use super::checker::{Checker, Context};
use super::expr::Purpose;
use super::flow::Enclosing;
use super::index::Kind;
use super::order::Part;
use super::types::{Ty, Typed};
use crate::diagnostic::Span;
use crate::model::{Expr, ExprKind, LocalId, Place, Stmt, StmtKind, Type, Unary};
use crate::syntax::ast::{self, Binder, Condition};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block) -> Vec<Stmt> {
        let check = |checker: &mut Self| {
            let mut stmts = Vec::new();
            checker.scoped(block.span, |checker| block.stmts.iter().for_each(|stmt| checker.stmt(stmt, &mut stmts)));
            stmts
        };
        // The parser bounds the depth of the blocks in one item, but inlining puts those of several inside one another.
        if self.calls.is_empty() { check(self) } else { self.nested(block.span, check).unwrap_or_default() }
    }

    /// A block in which the last `count` names bound are set from outside. One that it assigns is copied first, so that
    /// a move's arguments and a loop's item never change.
    pub(super) fn body(&mut self, block: &'a ast::Block, count: usize) -> Vec<Stmt> {
        let bound = self.names.locals[self.names.locals.len().saturating_sub(count)..].to_vec();
        let mut stmts = Vec::new();
        for entry in bound {
            let (name, ty) = (self.names.entries[entry].name, self.names.entries[entry].ty.clone());
            if assigns(block, &name.text) {
                let copy = self.new_local(&name.text, &ty);
                let original = std::mem::replace(&mut self.names.entries[entry].id, copy);
                stmts.push(declaration((copy, Typed::new(ExprKind::Local(original), ty, name.span).lower())));
            }
        }
        stmts.append(&mut self.block(block));
        stmts
    }

    /// Appends what a statement comes to: none if it is refused, and several if it assigns several places.
    fn stmt(&mut self, stmt: &'a ast::Stmt, out: &mut Vec<Stmt>) {
        use ast::StmtKind::*;
        if !self.allow_stmt(stmt) {
            return;
        }
        let span = stmt.span;
        let kind = match &stmt.kind {
            Require(condition) => {
                self.deadline = self.deadline_in(condition);
                if self.deadline.is_some() {
                    self.need(Part::Deadline, condition.span);
                }
                StmtKind::Require(self.condition(condition, "`require`"))
            }
            Go(dir) => {
                self.need_here(span, "`go`");
                StmtKind::Go(self.expect(dir, &Ty::Dir, "`go`"))
            }
            Cost(amount) => StmtKind::Cost(self.expect(amount, &Ty::Int, "`cost`")),
            WaitUntil(time) => {
                self.need(Part::Wait, span);
                StmtKind::WaitUntil(self.expect(time, &Ty::Int, "`wait until`"))
            }
            Assign { target, op, value } => return self.assign(target, *op, value, span, out),
            Let { binder, value } => {
                let (value, mut bound) = (self.expr(value), Vec::new());
                self.bind_value(binder, Kind::Local, value, &mut bound);
                return out.extend(bound.into_iter().map(|bound| Stmt { span, ..declaration(bound) }));
            }
            If { condition, then, otherwise } => {
                let (condition, then) = (self.test(condition, "`if`"), self.block(then));
                StmtKind::If(condition, then, otherwise.as_ref().map(|block| self.block(block)).unwrap_or_default())
            }
            While { condition, body } => StmtKind::While(
                self.test(condition, "`while`"),
                self.enclosed(Enclosing::Loop, |own| own.block(body)).0,
            ),
            For { binder, values, body } => self.turns(binder, values, None, body, false),
            Each { binder, values, filter, body } => self.turns(binder, values, filter.as_ref(), body, true),
            Settle(body) => self.settle(body),
            Suppose(body) => StmtKind::Suppose(self.block(body)),
            Break | Continue => {
                self.need_loop(span);
                if stmt.kind == Break { StmtKind::Break } else { StmtKind::Continue }
            }
            Return(value) => self.returned(value.as_ref(), span),
            Call(call) => return self.call_procedure(call, out),
            Print(values) => StmtKind::Print(values.iter().map(|value| self.printed(value)).collect()),
            StopIf(condition) => StmtKind::StopIf(self.condition(condition, "`stop if`")),
            Seek(seek) => StmtKind::Attempt(self.seek(seek)),
            Take(call) => StmtKind::Attempt(self.take(call)),
            Play(clauses) => StmtKind::Play(self.play(clauses, span)),
            Error(broken) => return self.doubt(broken),
            Read(items) => return self.read_output(items, span, out),
            // `expect false, "why"` is the plain way to refuse.
            Expect { condition, why } => {
                StmtKind::Expect(self.expect(condition, &Ty::Bool, "`expect`"), why.value.clone())
            }
            Grid(_) | Ignore(_) | Cases { .. } => return,
        };
        out.push(Stmt { kind, span });
    }

    /// A `for` or an `each`.
    fn turns(
        &mut self,
        binder: &'a Binder,
        values: &'a ast::Expr,
        filter: Option<&'a ast::Expr>,
        body: &'a ast::Block,
        is_each: bool,
    ) -> StmtKind {
        let values = self.expr(values);
        let item = self.items_of(&values, if is_each { "`each`" } else { "`for`" });
        self.scoped(filter.map_or(body.span, |filter| filter.span.to(body.span)), |checker| {
            let (local, parts) = checker.bind_all(binder, Kind::Item, item, values.span);
            let enclosing = if is_each { Enclosing::Each(local) } else { Enclosing::Loop };
            let mut stmts: Vec<Stmt> = parts.into_iter().map(declaration).collect();
            let filter = filter.map(|filter| checker.condition(filter, "`if`"));
            let named = usize::from(matches!(binder, Binder::Name(_)));
            let (block, _) = checker.enclosed(enclosing, |checker| checker.body(body, named));
            match filter {
                Some(filter) => stmts.push(Stmt { span: filter.span, kind: StmtKind::If(filter, block, Vec::new()) }),
                None => stmts.extend(block),
            }
            (if is_each { StmtKind::Each } else { StmtKind::For })(local, values.lower(), stmts)
        })
    }

    fn settle(&mut self, body: &'a ast::Block) -> StmtKind {
        let (first_own, mut outer) = (self.model.locals.len(), Vec::new());
        let (block, _) = self.enclosed(Enclosing::Loop, |checker| checker.block(body));
        let mut visit = |stmt: &Stmt| match stmt.target() {
            Some(Some(Place::Local(local))) if local < first_own && !outer.contains(&local) => outer.push(local),
            _ => {}
        };
        block.iter().for_each(|stmt| stmt.for_each_stmt(&mut visit));
        StmtKind::Settle(outer, block)
    }

    fn returned(&mut self, value: Option<&'a ast::Expr>, span: Span) -> StmtKind {
        let callee = self.need_callee(span, value.is_some());
        let Some(value) = value.map(|value| self.expr_for(value, Purpose::Value)) else {
            return StmtKind::Return(None);
        };
        if let Some(Enclosing::Function(first)) = callee.map(|place| &mut self.enclosing[place])
            && !value.ty.has_unknown()
        {
            let first =
                first.get_or_insert_with(|| Typed::new(ExprKind::List(Vec::new()), value.ty.clone(), value.span));
            let first = first.clone();
            if !self.holes.unify(&first.ty, &value.ty, value.span) {
                let message = "a function must return values of one type".to_owned();
                self.mismatch(message, &[&value, &first], self.conversion(&value, &first.ty));
            }
        }
        StmtKind::Return(Some(value.lower()))
    }

    fn test(&mut self, condition: &'a Condition, user: &str) -> Expr {
        let mut allow = |what, span| self.allow(what, span, &[Context::Script], "it belongs in `answer { … }`");
        match condition {
            Condition::Expr(expr) => self.condition(expr, user),
            Condition::Seek(seek) if allow("`seek`", seek.span) => self.seek(seek),
            Condition::Take(call) if allow("`take`", call.span) => self.take(call),
            Condition::Seek(ast::Seek { span, .. }) | Condition::Take(ast::Call { span, .. }) => {
                Typed::unknown(*span).lower()
            }
            Condition::Not(attempt, span) => Expr {
                kind: ExprKind::Unary(Unary::Not, Box::new(self.test(attempt, user))),
                ty: Type::Bool,
                span: *span,
            },
        }
    }
}

/// The statement that gives a local its first value.
pub(super) fn declaration((local, value): (LocalId, Expr)) -> Stmt {
    Stmt { span: value.span, kind: StmtKind::Assign(Place::Local(local), value) }
}

fn assigns(block: &ast::Block, name: &str) -> bool {
    block.any(&|stmt| match &stmt.kind {
        ast::StmtKind::Assign { target, .. } => target.assigned_names().iter().any(|own| own.text == name),
        _ => false,
    })
}
