//! Calls, and the built-in functions.

use super::builtins::{self, BUILTINS, Builtin, Operation};
use super::checker::Checker;
use super::expr::Purpose;
use super::index::Kind;
use super::mismatch::Advice;
use super::names::ticked;
use super::operators::unary;
use super::pattern::is_range;
use super::types::{Ty, Typed};
use super::unknown::Role;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, Clause, ExprKind, Fold, Measure, Pattern, Row, Scan, Signature, Unary};
use crate::syntax::ast::{self, Name};
use crate::value::Value;

impl<'a> Checker<'a> {
    /// A call looks for a function alone, so a variable named `count` leaves `count(xs)` working.
    #[inline(never)]
    pub(super) fn call(&mut self, name: &'a Name, args: &'a [ast::Expr], purpose: Purpose, span: Span) -> Typed {
        let own = self.lookup_outer(&name.text);
        if let Some(entry) = own.filter(|&entry| self.names.entries[entry].kind == Kind::Function) {
            self.use_entry(entry, name.span);
            return self.inline(self.names.entries[entry].id, args, purpose, span);
        }
        let builtin = builtins::find(&BUILTINS, &name.text);
        match (builtin, self.lookup(&name.text)) {
            _ if self.names.doubtful.contains(&*name.text) => {}
            (Some(builtin), _) if builtin.is_function() => {
                self.use_builtin(&BUILTINS, name);
                return self.builtin_call(builtin, args, span);
            }
            (None, None) => self.unknown_name(name, Role::Function),
            (_, entry) => {
                let kind = entry.map_or("a built-in value", |entry| self.names.entries[entry].kind.noun());
                let diagnostic =
                    Diagnostic::spec("not-a-function", format!("`{}` is {kind}, not a function", name.text));
                self.report(diagnostic.at(span, "called here").with_help(match args {
                    [] => format!("write it without parentheses: `{}`", name.text),
                    _ if kind == Kind::Symbol.noun() => format!("test a cell with `c is {}`", name.text),
                    _ => format!("an index goes in square brackets: `{}[…]`", name.text),
                }));
            }
        }
        self.skim(args);
        Typed::unknown(span)
    }

    /// Checks the arguments of a call that has failed, where a pattern may or may not be right.
    pub(super) fn skim(&mut self, args: &'a [ast::Expr]) {
        for arg in args {
            if self.is_pattern(arg) {
                self.pattern(arg, "`|`");
            } else {
                self.expr(arg);
            }
        }
    }

    #[inline(never)]
    fn builtin_call(&mut self, builtin: &Builtin, args: &'a [ast::Expr], span: Span) -> Typed {
        let user = &format!("`{}`", builtin.name);
        if let Some(call) = builtin.operation.and_then(|operation| self.plain_call(operation, args, user, span)) {
            return call;
        }
        match (builtin.name, args) {
            ("cell", [_, _] | [_, _, _]) => self.point(args, Ty::Cell, user, span),
            ("dir", [_, _] | [_, _, _]) => self.point(args, Ty::Dir, user, span),
            ("cells", []) => {
                self.need_board(span);
                Typed::new(ExprKind::Measure(Measure::Cells), Ty::Cell.set(), span)
            }
            ("find", [pattern]) => self.scan_call(Scan::Find, pattern, user, span),
            ("cells", [arg]) => self.cells_of(arg, span),
            ("tiles", [pattern]) => self.scan_call(Scan::Tiles, pattern, user, span),
            ("count", [arg]) => self.count(arg, span),
            ("any", [arg]) => self.aggregate(Fold::Any, arg, user, span),
            ("all", [arg]) => self.aggregate(Fold::All, arg, user, span),
            ("sum", [arg]) => self.aggregate(Fold::Sum, arg, user, span),
            ("min", [arg]) => self.aggregate(Fold::Min, arg, user, span),
            ("max", [arg]) => self.aggregate(Fold::Max, arg, user, span),
            ("min", [_, _, ..]) => self.extreme(Binary::Min, Unary::Min, args, user, span),
            ("max", [_, _, ..]) => self.extreme(Binary::Max, Unary::Max, args, user, span),
            (name @ ("sort" | "join" | "reverse" | "set" | "orderings" | "steps" | "box"), [items]) => {
                self.of_items(name, items, span)
            }
            ("join", [items, between]) => {
                let items = self.expr(items);
                self.items_of(&items, user);
                let between = Box::new(self.expect(between, &Ty::Text, user));
                Typed::new(ExprKind::Binary(Binary::JoinWith, items.boxed(), between), Ty::Text, span)
            }
            ("index", [items, item]) => self.index_of(items, item, span),
            ("subsets", [items, size]) => self.subsets(items, size, span),
            ("sign", [arg]) => self.sign(arg, span),
            ("box", [a, b]) => {
                let [a, b] = [a, b].map(|corner| Box::new(self.expect(corner, &Ty::Cell, user)));
                Typed::new(ExprKind::Binary(Binary::Box, a, b), Ty::Cell.set(), span)
            }
            ("regions", [cells, links @ ..]) if links.len() <= 1 => self.regions(None, cells, links.first(), span),
            ("region", [cell, cells, links @ ..]) if links.len() <= 1 => {
                self.regions(Some(cell), cells, links.first(), span)
            }
            ("table", [arg]) => self.table(arg, span),
            ("mirror", [arg]) => self.mirror(arg, span),
            _ => {
                let message = format!("{user} cannot take {}", arguments(args.len()));
                self.report(
                    Diagnostic::spec("argument-count", message)
                        .at(span, "called here")
                        .with_help(format!("write {}", ticked(builtin.signature))),
                );
                self.skim(args);
                Typed::unknown(span)
            }
        }
    }

    /// A call that the operation's row describes; `None` if it has the wrong number of arguments.
    fn plain_call(&mut self, operation: Operation, args: &'a [ast::Expr], user: &str, span: Span) -> Option<Typed> {
        let Row { signature: Signature::Plain(function), effects, .. } = operation.row() else { return None };
        if args.len() != function.parameters.len() {
            return None;
        }
        if effects.reads_shape {
            self.need_board(span);
        }
        let mut operand =
            |place: usize| Box::new(self.expect(&args[place], &Ty::of(&function.parameters[place]), user));
        let kind = match operation {
            Operation::Unary(op) => ExprKind::Unary(op, operand(0)),
            Operation::Binary(op) => ExprKind::Binary(op, operand(0), operand(1)),
        };
        Some(Typed::new(kind, Ty::of(&function.result), span))
    }

    fn scan_call(&mut self, scan: Scan, pattern: &'a ast::Expr, user: &str, span: Span) -> Typed {
        let pattern = self.pattern(pattern, user);
        self.scan(scan, pattern, span)
    }

    fn point(&mut self, args: &'a [ast::Expr], ty: Ty, user: &str, span: Span) -> Typed {
        let parts = std::array::from_fn(|place| match (place + args.len()).checked_sub(3) {
            Some(arg) => self.expect(&args[arg], &Ty::Int, user),
            None => Typed::new(ExprKind::Const(Value::Int(0)), Ty::Int, span).lower(),
        });
        Typed::new(ExprKind::Point(Box::new(parts)), ty, span)
    }

    fn sign(&mut self, arg: &'a ast::Expr, span: Span) -> Typed {
        let value = self.expr(arg);
        match value.ty {
            Ty::Int => unary(Unary::Sign, value, Ty::Int, span),
            Ty::Dir => self.with_local(value, span, |dir| {
                let part = |part| unary(Unary::Sign, unary(part, dir.clone(), Ty::Int, span), Ty::Int, span).lower();
                Typed::new(ExprKind::Point(Box::new([Unary::Layer, Unary::Row, Unary::Col].map(part))), Ty::Dir, span)
            }),
            Ty::Hole(_) => self.undecided(&value.ty, &Ty::Int, span),
            _ => self.refuse(&value, "`sign`", "an int or a direction", self.conversion(&value, &Ty::Int)),
        }
    }

    /// What `body` makes of a value that it uses several times, and that is evaluated once.
    pub(super) fn with_local(&mut self, value: Typed, span: Span, body: impl FnOnce(Typed) -> Typed) -> Typed {
        let local = self.new_local("value", &value.ty);
        let body = body(Typed::new(ExprKind::Local(local), value.ty.clone(), value.span));
        let ty = body.ty.clone();
        Typed::new(ExprKind::Call(vec![(local, value.lower())], body.boxed()), ty, span)
    }

    fn extreme(&mut self, of_two: Binary, of_many: Unary, args: &'a [ast::Expr], user: &str, span: Span) -> Typed {
        let (values, ty) = self.alike(args, &format!("the arguments of {user}"));
        self.need_comparable(&ty, args[0].span, user);
        match <[_; 2]>::try_from(values) {
            Ok([a, b]) => Typed::new(ExprKind::Binary(of_two, Box::new(a), Box::new(b)), ty, span),
            Err(values) => unary(of_many, Typed::new(ExprKind::List(values), ty.clone().list(), span), ty, span),
        }
    }

    fn count(&mut self, arg: &'a ast::Expr, span: Span) -> Typed {
        if let ast::ExprKind::Generator(generator) = &arg.kind {
            let (clauses, element) = self.generator(generator, arg.span);
            if element.ty == Ty::Bool {
                self.report(
                    Diagnostic::spec(
                        "count-of-bools",
                        "this would count every item, whether the condition holds or not",
                    )
                    .at(element.span, "a bool")
                    .with_help("put the condition last: `count(x for x in XS if C)`"),
                );
            }
            return Typed::new(ExprKind::Fold(Fold::Count, clauses, element.boxed()), Ty::Int, span);
        }
        if self.is_pattern(arg) {
            let pattern = self.pattern(arg, "`count`");
            return self.scan(Scan::Count, pattern, span);
        }
        let value = self.expr_for(arg, Purpose::Tile);
        if value.ty == Ty::Tile || (is_range(&value.kind) && value.ty.item() == Some(&Ty::Tile)) {
            let mut pattern = Pattern::default();
            self.add_value(&mut pattern, value, "`count`");
            return self.scan(Scan::Count, pattern, span);
        }
        match value.ty {
            Ty::List(_) | Ty::Set(_) | Ty::Hole(_) => _ = self.items_of(&value, "`count`"),
            _ => _ = self.refuse(&value, "`count`", "a list, a set or a symbol", self.conversion(&value, &Ty::Tile)),
        }
        unary(Unary::Count, value, Ty::Int, span)
    }

    /// `any`, `all`, `sum`, `min` or `max` of a generator, a list or a set.
    fn aggregate(&mut self, fold: Fold, arg: &'a ast::Expr, user: &str, span: Span) -> Typed {
        let (direct, needed) = match fold {
            Fold::Any | Fold::All => (None, Some(Ty::Bool)),
            Fold::Sum => (Some(Unary::Sum), Some(Ty::Int)),
            Fold::Min => (Some(Unary::Min), None),
            Fold::Max => (Some(Unary::Max), None),
            Fold::List | Fold::Set | Fold::Count => unreachable!("it has a rule of its own: {fold:?}"),
        };
        if let ast::ExprKind::Generator(generator) = &arg.kind {
            let (clauses, element) = self.generator(generator, arg.span);
            let ty = needed.unwrap_or_else(|| element.ty.clone());
            self.need_comparable(&ty, element.span, user);
            let element = self.conform(element, &ty, user);
            return Typed::new(ExprKind::Fold(fold, clauses, Box::new(element)), ty, span);
        }
        let items = self.expr(arg);
        let item = self.items_of(&items, user);
        let ty = needed.unwrap_or_else(|| item.clone());
        self.need_comparable(&ty, items.span, user);
        if !self.holes.unify(&item, &ty, span) {
            let (name, text) = (user.trim_matches('`'), self.quote(items.span, "XS"));
            let advice = Advice::say(format!("say what to take of each item: `{name}(… for x in {text})`"));
            self.refuse(&items, user, &ty.noun(&self.model, true), advice);
        }
        if let Some(op) = direct {
            return unary(op, items, ty, span);
        }
        let local = self.new_local("item", &ty);
        let element = Typed::new(ExprKind::Local(local), ty.clone(), items.span).boxed();
        Typed::new(ExprKind::Fold(fold, vec![Clause::For(local, items.lower())], element), ty, span)
    }
}

pub(super) fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
