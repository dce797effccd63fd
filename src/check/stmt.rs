//! The statements of moves and scripts.

use super::checker::{Checker, Context};
use super::index::Kind;
use super::order::Part;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Expr, ExprKind, Place, Stmt, StmtKind};
use crate::syntax::ast::{self, Condition};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block) -> Vec<Stmt> {
        self.scoped(block.span, |checker| {
            let stmt = |stmt: &'a ast::Stmt| Some(Stmt { kind: checker.stmt(stmt)?, span: stmt.span });
            block.stmts.iter().filter_map(stmt).collect()
        })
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
                let value = Typed::new(ExprKind::Local(original), ty, name.span).lower();
                stmts.push(Stmt { kind: StmtKind::Assign(Place::Local(copy), value), span: name.span });
            }
        }
        stmts.append(&mut self.block(block));
        stmts
    }

    fn stmt(&mut self, stmt: &'a ast::Stmt) -> Option<StmtKind> {
        use ast::StmtKind::*;
        if !self.allow_stmt(stmt) {
            return None;
        }
        Some(match &stmt.kind {
            Require(condition) => {
                self.deadline = self.deadline_in(condition);
                if self.deadline.is_some() {
                    self.need(Part::Deadline, condition.span);
                }
                StmtKind::Require(self.condition(condition, "`require`"))
            }
            Go(dir) => {
                self.need_here(stmt.span, "`go`");
                StmtKind::Go(self.expect(dir, &Ty::Dir, "`go`"))
            }
            Cost(amount) => StmtKind::Cost(self.expect(amount, &Ty::Int, "`cost`")),
            Assign { name, indices, op, value } => self.assign(name, indices, *op, value, stmt.span)?,
            Let { name, value } => {
                let value = self.expr(value);
                let local = self.bind(name, Kind::Local, value.ty.clone(), value.span);
                StmtKind::Assign(Place::Local(local), value.lower())
            }
            If { condition, then, otherwise } => {
                let (condition, then) = (self.test(condition, "`if`"), self.block(then));
                StmtKind::If(condition, then, otherwise.as_ref().map(|block| self.block(block)).unwrap_or_default())
            }
            While { condition, body } => StmtKind::While(self.test(condition, "`while`"), self.block(body)),
            For { name, values, body } => {
                let values = self.expr(values);
                let item = self.items_of(&values, "`for`");
                self.scoped(body.span, |checker| {
                    let local = checker.bind(name, Kind::Item, item, values.span);
                    StmtKind::For(local, values.lower(), checker.body(body, 1))
                })
            }
            Print(values) => StmtKind::Print(values.iter().map(|value| self.printed(value)).collect()),
            StopIf(condition) => StmtKind::StopIf(self.condition(condition, "`stop if`")),
            Seek(seek) => StmtKind::Seek(self.seek(seek)),
            Play(clauses) => StmtKind::Play(self.play(clauses, stmt.span)),
            Error(broken) => {
                self.doubt(broken);
                return None;
            }
            Read(_) | Grid(_) | Ignore(_) | Expect { .. } | Cases { .. } => return None,
        })
    }

    fn test(&mut self, condition: &'a Condition, user: &str) -> Expr {
        match condition {
            Condition::Expr(expr) => self.condition(expr, user),
            Condition::Seek(seek) if self.context == Context::Script => self.seek(seek),
            Condition::Seek(seek) => {
                self.misplaced("`seek`", seek.span, "it belongs in `answer { … }`");
                Typed::unknown(seek.span).lower()
            }
        }
    }

    /// Reports a statement that belongs in another kind of block than the current one.
    pub(super) fn allow_stmt(&mut self, stmt: &'a ast::Stmt) -> bool {
        use Context::{Input, Move, Script};
        use ast::StmtKind::*;
        let (what, allowed): (_, &[Context]) = match &stmt.kind {
            Read(_) => ("`read`", &[Input]),
            Grid(_) => ("`grid`", &[Input]),
            Ignore(_) => ("`ignore`", &[Input]),
            Expect { .. } => ("`expect`", &[Input]),
            Cases { .. } => ("`cases`", &[Input]),
            Require(_) => ("`require`", &[Move]),
            Go(_) => ("`go`", &[Move]),
            Cost(_) => ("`cost`", &[Move]),
            Assign { .. } => ("an assignment", &[Move, Script]),
            Let { .. } => ("`let`", &[Move, Script]),
            If { .. } => ("`if`", &[Move, Script]),
            While { .. } => ("`while`", &[Move, Script]),
            For { .. } => ("`for`", &[Move, Script]),
            Print(_) => ("`print`", &[Script]),
            StopIf(_) => ("`stop if`", &[Script, Input]),
            Seek(_) => ("`seek`", &[Script]),
            Play(_) => ("`play`", &[Script]),
            Error(_) => return true,
        };
        if allowed.contains(&self.context) {
            return true;
        }
        let help = match (&stmt.kind, self.context, allowed) {
            (Let { .. } | Assign { .. }, ..) => "put a `let` outside `input`; names are visible throughout",
            (For { .. } | While { .. }, ..) => "`read xs = N of (x)` reads a list, and `cases T { … }` several cases",
            (Require(_) | If { .. }, Input, _) => "`expect C, \"why\"` states what an input must be like",
            (Expect { .. } | StopIf(_), Move, _) => "`require C` makes a move illegal unless C holds",
            (Require(_), Script, _) => "`stop if C` ends a script early",
            (Go(_), Script, _) => "a script takes moves with `seek` and `play`, or assigns `here`",
            (_, _, [Input]) => "it belongs in `input { … }`",
            (_, _, [Move]) => "it belongs in a `move` or in `after`",
            _ => "it belongs in `answer { … }`",
        };
        self.misplaced(what, stmt.span, help);
        false
    }

    fn misplaced(&mut self, what: &str, span: Span, help: &str) {
        let place = if self.context == Context::Input { "`input`" } else { self.context.noun() };
        let diagnostic = Diagnostic::spec("misplaced-statement", format!("{what} cannot stand in {place}"));
        self.report(diagnostic.at(self.first_line(span), "not allowed here").with_help(help));
    }

    pub(super) fn first_line(&self, span: Span) -> Span {
        Span::new(span.start, span.start + self.source(span).lines().next().map_or(0, str::len))
    }
}

fn assigns(block: &ast::Block, target: &str) -> bool {
    use ast::StmtKind::*;
    block.stmts.iter().any(|stmt| match &stmt.kind {
        Assign { name, .. } => name.text == target,
        If { then, otherwise, .. } => [then].into_iter().chain(otherwise).any(|block| assigns(block, target)),
        While { body, .. } | For { body, .. } => assigns(body, target),
        Require(_) | Go(_) | Cost(_) | Let { .. } | Print(_) | StopIf(_) | Seek(_) | Play(_) | Error(_) => false,
        Read(_) | Grid(_) | Cases { .. } | Expect { .. } | Ignore(_) => false,
    })
}
