//! A spec's own functions and procedures. Each call gets a fresh copy of the body, typed for its arguments.
//!
//! A call of a function that is being copied already becomes a `Recurse` of that copy. Its type is a hole, which the
//! ways through the body that do not recurse fill for the next pass.

use std::sync::Arc;

use super::calls::arguments;
use super::checker::{Call, Checker, Context, Function};
use super::expr::Purpose;
use super::flow::{Enclosing, always_returns};
use super::holes::{Fact, Instance};
use super::index::Kind;
use super::mismatch::Advice;
use super::names::EntryId;
use super::records::Bound;
use super::stmt::declaration;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{ExprKind, LocalId, Recursive, Stmt, StmtKind};
use crate::syntax::ast::{self, Body};

/// What a copy of a function offers to the calls of it from inside.
pub(super) struct Recursion {
    copy: usize,
    /// Each stands for an argument of the outer call.
    arguments: Vec<Typed>,
    result: Ty,
    is_outermost: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn inline(&mut self, function: usize, args: &'a [ast::Expr], purpose: Purpose, span: Span) -> Typed {
        let function = self.functions[function];
        let Some(args) = self.arguments_for(function, args, span) else { return Typed::unknown(span) };
        if function.is_procedure {
            self.refuse_procedure(function, span);
            return Typed::unknown(span);
        }
        match self.calls.iter().position(|call| call.callee == function.entry) {
            Some(first) => self.recurse(first, args, span),
            None => self.expand(function, args, purpose, span),
        }
    }

    /// Reports the call of a procedure where a value is needed. The first such call speaks for all.
    #[inline(never)]
    fn refuse_procedure(&mut self, procedure: Function<'a>, span: Span) {
        let (name, Body::Block(block)) = (self.names.entries[procedure.entry].name, procedure.body) else { return };
        // A statement that could not be parsed may have been the `return`.
        if self.spec.damaged || !self.blamed.insert((procedure.entry, "a value".to_owned())) {
            return;
        }
        let diagnostic =
            Diagnostic::spec("not-a-value", format!("`{}` is a procedure, so it gives no value", name.text))
                .at(span, "a value is needed here")
                .at(name.span, "this has no `return E`");
        self.report(match block.stmts.last() {
            Some(ast::Stmt { kind: ast::StmtKind::Call(last), span }) if self.procedure(&last.name).is_none() => {
                diagnostic
                    .with_help(format!("end it with `return {}`", self.quote(*span, "…")))
                    .with_fix(Span::new(span.start, span.start), "return ")
            }
            _ => diagnostic.with_help("end it with `return E`, or call it as a statement"),
        });
    }

    fn procedure(&self, name: &ast::Name) -> Option<Function<'a>> {
        let entry = self.lookup_outer(&name.text).filter(|&entry| self.names.entries[entry].kind == Kind::Function)?;
        Some(self.functions[self.names.entries[entry].id]).filter(|function| function.is_procedure)
    }

    /// `None` if there are too few or too many.
    fn arguments_for(&mut self, function: Function<'a>, args: &'a [ast::Expr], span: Span) -> Option<Vec<Typed>> {
        if args.len() == function.params.len() {
            return Some(args.iter().map(|arg| self.expr(arg)).collect());
        }
        let name = self.names.entries[function.entry].name;
        let message = format!("`{}` takes {}, not {}", name.text, arguments(function.params.len()), args.len());
        let header = function.params.iter().fold(name.span, |header, param| header.to(param.span));
        self.report(Diagnostic::spec("argument-count", message).at(span, "called here").at(header, "declared here"));
        self.skim(args);
        None
    }

    fn expand(&mut self, function: Function<'a>, args: Vec<Typed>, purpose: Purpose, span: Span) -> Typed {
        if !self.may_copy(function.span.range().len(), span) {
            return Typed::unknown(span);
        }
        let (instance, first_local) = (self.holes.instance(self.instance(), span), self.model.locals.len());
        let recursion = self.holes.knows(Fact::Recursive(function.entry)).then(|| {
            self.copies += 1;
            let arguments = args.iter().map(|arg| Typed::new(ExprKind::List(Vec::new()), arg.ty.clone(), arg.span));
            // The result's type may follow from an argument's, and then a guess would only lead to false errors.
            let is_known = args.iter().all(|arg| !arg.ty.has_unknown());
            let result = if is_known { self.holes.at(instance, function.span) } else { Ty::Unknown };
            Recursion { copy: self.copies, arguments: arguments.collect(), result, is_outermost: true }
        });
        let purpose = if recursion.is_some() { Purpose::Value } else { purpose };
        let call = Call { recursion, ..self.frame(function.entry, instance, span) };
        let ((bound, body), call) = self.enter(call, function.span, |checker| {
            let bound = checker.bind_parameters(function, args);
            match function.body {
                Body::Expr(value) => (bound, checker.expr_for(value, purpose)),
                Body::Block(block) => (bound, checker.function_block(function, block)),
            }
        });
        let (ty, entry) = (self.holes.resolve(&body.ty), &mut self.names.entries[function.entry]);
        if entry.ty == Ty::Unknown {
            entry.ty = ty.clone();
        }
        let kind = match call.recursion {
            Some(recursion) => self.recursive(function, recursion, bound, first_local, body),
            None => ExprKind::Call(bound, body.boxed()),
        };
        Typed { kind, ty, span, origin: Some(function.entry) }
    }

    /// The outer call of a function that calls itself. It is kept out of `expand`, whose frames pile up on the stack.
    #[inline(never)]
    fn recursive(
        &mut self,
        function: Function<'a>,
        recursion: Recursion,
        bound: Bound,
        first_local: LocalId,
        body: Typed,
    ) -> ExprKind {
        let (Recursion { copy, result, is_outermost, .. }, ty) = (recursion, self.holes.resolve(&body.ty));
        let name = self.name_of(function.entry).to_owned();
        self.holes.outline(&result, &ty, body.span);
        if !self.holes.unify(&result, &ty, body.span) {
            let message =
                format!("`{name}` gives {}, but uses its own result as {}", self.describe(&ty), self.describe(&result));
            self.mismatch(message, &[&body], None);
        }
        let key = (function.entry, bound.iter().map(|(_, argument)| argument.ty.clone()).collect());
        let instance = self.instances.iter().position(|known| *known == key).unwrap_or_else(|| {
            self.instances.push(key);
            self.instances.len() - 1
        });
        let ((parameters, arguments), locals) = (bound.into_iter().unzip(), first_local..self.model.locals.len());
        let recursive = Recursive { name, copy, instance, is_outermost, parameters, locals, body: body.lower() };
        ExprKind::Recursive(Arc::new(recursive), arguments)
    }

    fn bind_parameters(&mut self, function: Function<'a>, args: Vec<Typed>) -> Bound {
        let bind =
            |(param, arg): (_, Typed)| (self.bind(param, Kind::Parameter, arg.ty.clone(), arg.span), arg.lower());
        function.params.iter().zip(args).map(bind).collect()
    }

    fn function_block(&mut self, function: Function<'a>, block: &'a ast::Block) -> Typed {
        let (stmts, own) = self.enclosed(Enclosing::Function(None), |own| own.body(block, function.params.len()));
        // A call that stands alone has been told to write `return`.
        let is_told =
            block.any(&|stmt| matches!(&stmt.kind, ast::StmtKind::Call(call) if self.procedure(&call.name).is_none()));
        let is_told = is_told && self.diagnostics.iter().any(Diagnostic::is_error);
        if !always_returns(block) && !is_told && !self.spec.damaged {
            let (name, end) = (self.names.entries[function.entry].name, Span::new(block.span.end - 1, block.span.end));
            self.report(
                Diagnostic::spec("missing-return", format!("`{}` can end without returning a value", name.text))
                    .at(end, "there is a way to here")
                    .at(name.span, "this function")
                    .with_help("end it with `return E`"),
            );
        }
        let ty = if let Enclosing::Function(Some(first)) = own { first.ty } else { Ty::Unknown };
        Typed::new(ExprKind::Block(stmts), ty, block.span)
    }

    /// The call, at `span`, of the function whose copy is at the place `first` among the calls.
    #[inline(never)]
    fn recurse(&mut self, first: usize, args: Vec<Typed>, span: Span) -> Typed {
        let cycle = &self.calls[first..];
        if cycle.iter().any(|call| self.names.entries[call.callee].kind == Kind::Let) {
            // The cycle is reported with those of all other `let`s.
            return Typed::unknown(span);
        }
        if cycle.iter().any(|call| call.is_procedure) {
            self.report_recursion(first, span);
            return Typed::unknown(span);
        }
        if let Context::PerState(place) = self.context
            && cycle[0].context != self.context
        {
            let message = format!("{place} cannot call `{}`, which holds the query", self.name_of(cycle[0].callee));
            let diagnostic =
                Diagnostic::spec("misplaced-query", message).at(span, "this would start a search in a search");
            self.report(diagnostic.with_help("call it before the query, and name the result with `let`"));
            return Typed::unknown(span);
        }
        cycle.iter().for_each(|call| self.holes.learn(Fact::Recursive(call.callee)));
        self.calls[first + 1..]
            .iter_mut()
            .flat_map(|call| &mut call.recursion)
            .for_each(|own| own.is_outermost = false);
        let Some(Recursion { copy, arguments, result, .. }) = &self.calls[first].recursion else {
            return Typed::unknown(span);
        };
        let (copy, outer, ty, callee) =
            (*copy, arguments.clone(), self.holes.resolve(result), self.calls[first].callee);
        let mut arguments = Vec::new();
        for (arg, outer) in args.into_iter().zip(outer) {
            if !self.holes.unify(&outer.ty, &arg.ty, arg.span) {
                let message = format!("`{}` must call itself with arguments of the same types", self.name_of(callee));
                let advice = Advice::say("convert the value, or write another function for the other type");
                self.mismatch(message, &[&arg, &outer], advice);
            }
            arguments.push(arg.lower());
        }
        Typed { kind: ExprKind::Recurse(copy, arguments), ty, span, origin: Some(callee) }
    }

    /// A call that stands as a statement.
    pub(super) fn call_procedure(&mut self, call: &'a ast::Call, out: &mut Vec<Stmt>) {
        let ast::Call { name, args, span } = call;
        let Some(procedure) = self.procedure(name) else { return self.unused_value(call) };
        self.use_entry(procedure.entry, name.span);
        let Some(args) = self.arguments_for(procedure, args, *span) else { return };
        match self.calls.iter().position(|call| call.callee == procedure.entry) {
            Some(first) => self.report_recursion(first, *span),
            None => self.expand_procedure(procedure, args, *span, out),
        }
    }

    fn unused_value(&mut self, call: &'a ast::Call) {
        let ast::Call { name, args, span } = call;
        let is_move = self.names.moves.contains_key(&*name.text) && self.lookup(&name.text).is_none();
        if !is_move && self.call(name, args, Purpose::Value, *span).ty == Ty::Unknown {
            return;
        }
        let (text, before) = (self.quote(*span, "…"), Span::new(span.start, span.start));
        let diagnostic = match is_move {
            true => Diagnostic::spec("unused-value", format!("`{}` is a move, not a procedure", name.text)),
            false => Diagnostic::spec("unused-value", format!("the value of `{}` is not used", name.text)),
        };
        let diagnostic = diagnostic.at(*span, "this stands alone");
        self.report(
            match self.enclosing.iter().any(|own| matches!(own, Enclosing::Function(_) | Enclosing::Procedure)) {
                _ if is_move && self.context == Context::Move => {
                    diagnostic.with_help("put what two moves share in a procedure: `fn name(a) { … }`")
                }
                _ if is_move => {
                    diagnostic.with_help(format!("a script makes it with `take {text}`")).with_fix(before, "take ")
                }
                true => diagnostic
                    .with_help(format!("to give it as the result, write `return {text}`"))
                    .with_fix(before, "return "),
                false => {
                    diagnostic.with_help(format!("a function changes nothing; keep its value, as in `x = {text}`"))
                }
            },
        );
    }

    fn expand_procedure(&mut self, procedure: Function<'a>, args: Vec<Typed>, span: Span, out: &mut Vec<Stmt>) {
        let Body::Block(block) = procedure.body else { unreachable!("a procedure has a block") };
        if !self.may_copy(procedure.span.range().len(), span) {
            return;
        }
        let instance = self.holes.instance(self.instance(), span);
        let call = Call { is_procedure: true, ..self.frame(procedure.entry, instance, span) };
        let ((bound, body), _) = self.enter(call, procedure.span, |checker| {
            (checker.bind_parameters(procedure, args), checker.enclosed(Enclosing::Procedure, |own| own.block(block)).0)
        });
        out.extend(bound.into_iter().map(declaration));
        if block.any(&|stmt| matches!(stmt.kind, ast::StmtKind::Return(_))) {
            out.push(Stmt { kind: StmtKind::Procedure(body), span });
        } else {
            out.extend(body);
        }
    }

    fn frame(&self, callee: EntryId, instance: Instance, span: Span) -> Call {
        Call { callee, span, instance, failed: false, is_procedure: false, context: self.context, recursion: None }
    }

    /// Runs `check` inside the call, and gives that back too.
    fn enter<T>(&mut self, call: Call, extent: Span, check: impl FnOnce(&mut Self) -> T) -> (T, Call) {
        self.calls.push(call);
        (self.isolated(extent, check), self.calls.pop().expect("it was pushed above"))
    }

    /// The input's layout is evaluated before any `let`, so one that it uses is written out in its place.
    pub(super) fn inline_let(&mut self, place: usize, span: Span) -> Typed {
        let (entry, written) = (self.lets[place].entry, self.lets[place].written);
        if self.calls.iter().any(|call| call.callee == entry) {
            // The cycle is reported with those of all other `let`s.
            return Typed::unknown(span);
        }
        if !self.may_copy(written.span.range().len(), span) {
            return Typed::unknown(span);
        }
        let (value, _) = self.enter(self.frame(entry, 0, span), written.span, |checker| checker.expr(written));
        Typed { span, origin: Some(entry), ..value }
    }

    /// Checks what can be checked of the functions that no call has reached, and leaves nothing of them in the model.
    pub(super) fn uncalled_functions(&mut self) {
        let locals = self.model.locals.len();
        for place in 0..self.functions.len() {
            let function = self.functions[place];
            let entry = &self.names.entries[function.entry];
            let (span, args) =
                (entry.name.span, function.params.iter().map(|param| Typed::unknown(param.span)).collect());
            if function.is_procedure && !entry.used {
                self.within(Context::Uncalled, |checker| {
                    checker.expand_procedure(function, args, span, &mut Vec::new())
                });
            } else if !function.is_procedure && entry.ty == Ty::Unknown {
                self.within(Context::Uncalled, |checker| checker.expand(function, args, Purpose::Printed, span));
            }
        }
        self.model.locals.truncate(locals);
    }

    /// Reports a cycle of calls with a procedure in it. `first` is the place of the call that is made again at `span`.
    fn report_recursion(&mut self, first: usize, span: Span) {
        let callers = &self.calls[first..];
        let next = callers[1..].iter().map(|call| (call.span, call.callee)).chain([(span, callers[0].callee)]);
        let mut steps: Vec<_> = callers
            .iter()
            .zip(next)
            .map(|(caller, (at, callee))| (!caller.is_procedure, at, caller.callee, callee))
            .collect();
        // The same cycle gives the same diagnostic wherever it is entered.
        steps.sort();
        let message = format!("the procedure `{}` calls itself", self.name_of(steps[0].2));
        let mut diagnostic = Diagnostic::spec("recursion", message);
        for (_, at, caller, callee) in steps {
            diagnostic = diagnostic.at(at, format!("`{}` uses `{}` here", self.name_of(caller), self.name_of(callee)));
        }
        self.report(
            diagnostic.with_help("only a function can; to spread over the board, use `region`, `settle` or a loop"),
        );
    }
}
