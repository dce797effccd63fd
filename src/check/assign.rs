//! Assignments to variables, to their parts, and to the board.

use super::builtins::{self, BUILTINS};
use super::checker::Checker;
use super::expr::Purpose;
use super::index::Kind;
use super::mismatch::Advice;
use super::names::EntryId;
use super::operators::unary;
use super::stmt::declaration;
use super::types::{Ty, Typed};
use super::unknown::Role;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, Deferred, Expr, ExprKind, Place, Stmt, StmtKind, Unary};
use crate::syntax::ast::{self, BinaryOp, Name};

/// What one assignment changes.
struct Target {
    /// `None` for the board.
    place: Option<Place>,
    path: Vec<Expr>,
    /// The type and the span of what is assigned, for messages. It is never evaluated.
    part: Typed,
}

impl<'a> Checker<'a> {
    pub(super) fn assign(
        &mut self,
        written: &'a ast::Expr,
        op: Option<BinaryOp>,
        value: &'a ast::Expr,
        span: Span,
        out: &mut Vec<Stmt>,
    ) {
        if let ast::ExprKind::Tuple(_) = written.kind {
            let value = self.expr(value);
            if op.is_none() {
                return self.assign_value(written, value, span, out);
            }
            let diagnostic = Diagnostic::spec("cannot-assign", "several places are assigned only with `=`");
            return self.report(diagnostic.at(span, "not of that form").with_help("change them one by one"));
        }
        let Some(target) = self.assignee(written) else { return self.skim(std::slice::from_ref(value)) };
        let kind = match op {
            None => {
                let value =
                    self.expr_for(value, if target.part.ty == Ty::Tile { Purpose::Tile } else { Purpose::Value });
                Some(self.store(target, value, span))
            }
            Some(op) => self.update(target, written, op, value, span),
        };
        out.extend(kind.map(|kind| Stmt { kind, span }));
    }

    /// Assigns a value that only reads locals, or a tuple to several places from left to right.
    fn assign_value(&mut self, written: &'a ast::Expr, value: Typed, span: Span, out: &mut Vec<Stmt>) {
        match &written.kind {
            ast::ExprKind::Tuple(targets) => {
                let (parts, mut bound): (Vec<Span>, _) = (targets.iter().map(|own| own.span).collect(), Vec::new());
                let items = self.items_of_tuple(value, &parts, written.span, &mut bound);
                out.extend(bound.into_iter().map(declaration));
                targets.iter().zip(items).for_each(|(target, item)| self.assign_value(target, item, span, out));
            }
            ast::ExprKind::Name(name) if name.text == "_" => {}
            _ => out.extend(self.assignee(written).map(|target| Stmt { kind: self.store(target, value, span), span })),
        }
    }

    /// `target = value`
    fn store(&mut self, target: Target, value: Typed, span: Span) -> StmtKind {
        let Target { place, mut path, part } = target;
        let value = match (place, path.len()) {
            (None, 0) => self.new_board(value, "`grid =`"),
            (None, _) => self.written_tile(value, "`grid[…] =`"),
            (Some(_), _) => {
                let value = self.tiles_for_ints(value, &part.ty);
                if !self.holes.unify(&part.ty, &value.ty, span) {
                    let (text, holds) = (self.quote(part.span, "this"), self.describe(&part.ty));
                    let message = format!("`{text}` is {holds}, so it cannot be given {}", self.describe(&value.ty));
                    self.mismatch(message, &[&value, &part], self.conversion(&value, &part.ty));
                }
                value.lower()
            }
        };
        match (self.deferring_each(place), place) {
            (Some(each), _) => StmtKind::Defer(Box::new(Deferred { each, place, path, op: None, value })),
            (None, Some(place)) if path.is_empty() => StmtKind::Assign(place, value),
            (None, Some(place)) => StmtKind::AssignItem(place, path, value),
            (None, None) => match path.pop() {
                Some(cell) => StmtKind::Write(cell, value),
                None => StmtKind::ReplaceBoard(value),
            },
        }
    }

    /// `target += operand`, and the like.
    fn update(
        &mut self,
        target: Target,
        written: &'a ast::Expr,
        op: BinaryOp,
        operand: &'a ast::Expr,
        span: Span,
    ) -> Option<StmtKind> {
        let mut operand = self.expr(operand);
        // The target is checked again, so that each copy of its indices has locals of its own.
        let mut current = self.expr(written);
        match current.ty.clone() {
            Ty::Tile if self.numbers => current = unary(Unary::Number, current, Ty::Int, written.span),
            Ty::Tile => {
                let diagnostic = Diagnostic::spec("cannot-assign", "only a number tile can be counted up or down");
                let help = "assign the new character with `=`, or read the grid `of digits` or `of numbers`";
                self.report(diagnostic.at(written.span, "this is a character").with_help(help));
                return None;
            }
            Ty::Set(item) if operand.ty == Ty::Int => operand = self.tiles_for_ints(operand, &item),
            ty => operand = self.tiles_for_ints(operand, &ty),
        }
        let (old, value) = (current.ty.clone(), self.arithmetic(op, current, operand, span));
        let Some(each) = self.deferring_each(target.place) else { return Some(self.store(target, value, span)) };
        use Binary::{Add, Difference, Insert, Remove, Subtract, Union};
        match value.kind {
            ExprKind::Binary(op @ (Add | Subtract | Insert | Remove | Union | Difference), _, operand) => {
                let Target { place, path, .. } = target;
                return Some(StmtKind::Defer(Box::new(Deferred { each, place, path, op: Some(op), value: *operand })));
            }
            _ if value.ty.has_unknown() => {}
            _ => self.report_with_call(
                Diagnostic::spec("cannot-assign", "in `each`, the changes to one place must add up in any order")
                    .at(span, format!("this changes {} from outside the `each`", self.describe(&old)))
                    .with_help("it takes `=`, and `+=` or `-=` if it is an int, a number tile or a set; or use `for`"),
            ),
        }
        None
    }

    fn assignee(&mut self, written: &'a ast::Expr) -> Option<Target> {
        let span = written.span;
        let (base, name) = match &written.kind {
            ast::ExprKind::Name(name) => return self.assignable(name),
            ast::ExprKind::Index { base, .. } | ast::ExprKind::Slice { base, .. } => (base, None),
            ast::ExprKind::Field { base, field } => (base, Some(field)),
            _ => return None,
        };
        let Target { place, mut path, part: whole } = self.assignee(base)?;
        let (selector, ty) = match (&written.kind, &whole.ty, name) {
            (_, Ty::Unknown, _) => return None,
            (ast::ExprKind::Index { index, .. }, ty, _) => match ty {
                Ty::List(item) => (self.expect(index, &Ty::Int, "an index"), (**item).clone()),
                Ty::Table(_) if place.is_none() => (self.board_cell(written.assigned_names()[0], index), Ty::Tile),
                Ty::Table(entry) => (self.expect(index, &Ty::Cell, "a table's index"), (**entry).clone()),
                Ty::Hole(_) => (self.entry_at(whole.clone(), index, span).lower(), Ty::Unknown),
                // `grid[r][c]` has been reported at its `r`.
                Ty::Tile if place.is_none() && path[0].ty != crate::model::Type::Cell => return None,
                _ => {
                    let advice = matches!(ty, Ty::Set(_)).then(|| Advice::say("change a set with `+=` and `-=`"));
                    self.refuse(&whole, "assigning an item", "a list or a table", advice.flatten());
                    return None;
                }
            },
            (_, Ty::Record(..), Some(name)) => {
                let (field, ty, _) = self.field(&whole, name)?;
                (Typed::int(field as i64, name.span).lower(), ty)
            }
            (_, Ty::Hole(_), _) => return None,
            (_, ty, _) => {
                let (what, help) = match (name, ty) {
                    (None, _) => ("a slice".to_owned(), "join the parts: `xs = xs[..a] + ys + xs[b..]`"),
                    (Some(name), Ty::Cell) if name.text == "value" => {
                        ("`.value`".to_owned(), "write the board: `grid[c] = T`")
                    }
                    (Some(name), Ty::Cell) => {
                        (format!("a cell's `.{}`", name.text), "move it by a direction, as in `c += down`")
                    }
                    (Some(name), _) => {
                        (format!("`.{}` of {}", name.text, self.describe(ty)), "only a record's fields can be")
                    }
                };
                let diagnostic = Diagnostic::spec("cannot-assign", format!("{what} cannot be assigned"));
                self.report(diagnostic.at(span, "assigned here").with_help(help));
                return None;
            }
        };
        path.push(selector);
        Some(Target { place, path, part: Typed { ty, span, ..whole } })
    }

    /// A variable as the target of an assignment, for its type and its label.
    pub(super) fn target(&self, entry: EntryId, span: Span) -> Typed {
        let ty = self.holes.resolve(&self.names.entries[entry].ty);
        Typed { kind: ExprKind::List(Vec::new()), ty, span, origin: Some(entry) }
    }

    fn assignable(&mut self, name: &'a Name) -> Option<Target> {
        let (place, part) = match self.is_builtin(name, "grid") {
            true => {
                self.use_builtin(&BUILTINS, name);
                (None, Typed::new(ExprKind::Board, Ty::Tile.table(), name.span))
            }
            false => self.variable_named(name).map(|(entry, place)| (Some(place), self.target(entry, name.span)))?,
        };
        if self.is_in_function() && !matches!(place, Some(Place::Local(_))) {
            let what =
                if place.is_none() { "the board".to_owned() } else { format!("the state variable `{}`", name.text) };
            self.report_with_call(
                Diagnostic::spec("cannot-assign", format!("a function cannot change {what}"))
                    .at(name.span, "assigned here")
                    .with_help(
                        "it may assign only its own locals; a `fn` with no `return E` is a procedure, which can",
                    ),
            );
            return None;
        }
        Some(Target { place, path: Vec::new(), part })
    }

    fn variable_named(&mut self, name: &'a Name) -> Option<(EntryId, Place)> {
        let refusal = |what: &str| {
            Diagnostic::spec("cannot-assign", format!("`{}` is {what}, so it cannot change", name.text))
                .at(name.span, "assigned here")
        };
        let Some(id) = self.lookup(&name.text) else {
            let is_value = builtins::find(&BUILTINS, &name.text).is_some_and(|builtin| !builtin.is_function());
            if is_value && self.is_builtin(name, &name.text) {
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
            Kind::Read | Kind::Let if entry.ty.entry().is_some() => "change a copy of it, in a local or in `state`",
            Kind::Read | Kind::Let => "a value that changes belongs in `state`",
            _ => "only state variables and locals can be assigned",
        };
        self.report(refusal(entry.kind.noun()).at(entry.name.span, "declared here").with_help(help));
        None
    }
}
