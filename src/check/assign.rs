//! Assignments to variables, to the items of lists, and to the board.

use super::builtins::{self, BUILTINS};
use super::checker::Checker;
use super::index::Kind;
use super::mismatch::Advice;
use super::names::EntryId;
use super::types::{Ty, Typed};
use super::unknown::Role;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{ExprKind, Place, StmtKind};
use crate::syntax::ast::{self, AssignOp, BinaryOp, Name};

impl<'a> Checker<'a> {
    pub(super) fn assign(
        &mut self,
        name: &'a Name,
        indices: &'a [ast::Expr],
        op: AssignOp,
        value: &'a ast::Expr,
        span: Span,
    ) -> Option<StmtKind> {
        if self.is_builtin(name, "grid") {
            return self.write(name, indices, op, value, span);
        }
        let Some((entry, place)) = self.assignable(name) else {
            self.skim(indices);
            self.skim(std::slice::from_ref(value));
            return None;
        };
        let mut target = self.target(entry, name.span);
        let mut places = Vec::new();
        for index in indices {
            target.ty = match &target.ty {
                Ty::List(item) => (**item).clone(),
                Ty::Hole(_) => self.items_of(&target, ""),
                other => {
                    let advice = matches!(other, Ty::Set(_)).then(|| Advice::say("change a set with `+=` and `-=`"));
                    self.refuse(&target, "assigning an item", "a list", advice.flatten()).ty
                }
            };
            places.push(self.expect(index, if target.ty == Ty::Unknown { &Ty::Unknown } else { &Ty::Int }, "an index"));
            target.span = self.through_bracket(name, index);
        }
        let mut value = self.expr(value);
        if op != AssignOp::Set {
            // The indices are checked again, so that each copy of them has locals of its own.
            let mut current = self.name(name, name.span);
            for index in indices {
                current = self.entry_at(current, index, self.through_bracket(name, index));
            }
            let op = if op == AssignOp::Add { BinaryOp::Add } else { BinaryOp::Subtract };
            value = self.arithmetic(op, current, value, span);
        }
        if !self.holes.unify(&target.ty, &value.ty, span) {
            let (text, holds) = (self.quote(target.span, &name.text), self.describe(&target.ty));
            let message = format!("`{text}` is {holds}, so it cannot be given {}", self.describe(&value.ty));
            self.mismatch(message, &[&value, &target], self.conversion(&value, &target.ty));
        }
        Some(match places.is_empty() {
            true => StmtKind::Assign(place, value.lower()),
            false => StmtKind::AssignItem(place, places, value.lower()),
        })
    }

    /// A variable as the target of an assignment, for its type and its label.
    pub(super) fn target(&self, entry: EntryId, span: Span) -> Typed {
        let ty = self.holes.resolve(&self.names.entries[entry].ty);
        Typed { kind: ExprKind::List(Vec::new()), ty, span, origin: Some(entry) }
    }

    fn through_bracket(&self, name: &Name, index: &ast::Expr) -> Span {
        let rest = self.source(Span::new(index.span.end, self.text.len()));
        Span::new(name.span.start, index.span.end + rest.find(']').map_or(0, |bracket| bracket + 1))
    }

    fn assignable(&mut self, name: &'a Name) -> Option<(EntryId, Place)> {
        let refusal = |what: &str| {
            Diagnostic::spec("cannot-assign", format!("`{}` is {what}, so it cannot change", name.text))
                .at(name.span, "assigned here")
        };
        let Some(id) = self.lookup(&name.text) else {
            if builtins::find(&BUILTINS, &name.text).is_some() && self.is_builtin(name, &name.text) {
                self.report(refusal("built in").with_help("only state variables and locals can be assigned"));
            } else {
                self.unknown_name(name, Role::Target);
            }
            return None;
        };
        self.mention(id, name.span);
        let entry = &self.names.entries[id];
        let help = match entry.kind {
            Kind::Variable => return Some((id, Place::Var(entry.id))),
            Kind::Local | Kind::Parameter | Kind::Item => return Some((id, Place::Local(entry.id))),
            Kind::Read if entry.ty == Ty::Grid => "a further grid is read-only; only the board, `grid[c]`, can change",
            Kind::Read | Kind::Let => "a value that changes belongs in `state`",
            _ => "only state variables and locals can be assigned",
        };
        self.report(refusal(entry.kind.noun()).at(entry.name.span, "declared here").with_help(help));
        None
    }

    /// `grid[c] = T`
    fn write(
        &mut self,
        grid: &Name,
        indices: &'a [ast::Expr],
        op: AssignOp,
        value: &'a ast::Expr,
        span: Span,
    ) -> Option<StmtKind> {
        let help = match (indices, op) {
            ([cell], AssignOp::Set) => {
                return Some(StmtKind::Write(self.board_cell(grid, cell), self.tile(value, "`grid[…] =`")));
            }
            ([_], _) => "on a grid of numbers, write the new number: `grid[c] = c.value + 1`",
            _ => "write one cell: `grid[c] = T`, or `grid[cell(row, col)] = T`",
        };
        let diagnostic = Diagnostic::spec("cannot-assign", "the board changes only by `grid[c] = T`");
        self.report(diagnostic.at(span, "not of that form").with_help(help));
        None
    }
}
