//! A spec's own functions. Each call gets a fresh copy of the body, typed for its arguments.

use super::calls::arguments;
use super::checker::{Call, Checker, Context, Function};
use super::expr::Purpose;
use super::holes::Instance;
use super::index::Kind;
use super::names::EntryId;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::ExprKind;
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn inline(&mut self, function: usize, args: &'a [ast::Expr], purpose: Purpose, span: Span) -> Typed {
        let function = self.functions[function];
        if args.len() != function.params.len() {
            let name = self.names.entries[function.entry].name;
            let message = format!("`{}` takes {}, not {}", name.text, arguments(function.params.len()), args.len());
            let header = function.params.iter().fold(name.span, |header, param| header.to(param.span));
            self.report(
                Diagnostic::spec("argument-count", message).at(span, "called here").at(header, "declared here"),
            );
            self.skim(args);
            return Typed::unknown(span);
        }
        let args = args.iter().map(|arg| self.expr(arg)).collect();
        if let Some(first) = self.calls.iter().position(|call| call.callee == function.entry) {
            self.report_recursion(first, span);
            return Typed::unknown(span);
        }
        self.expand(function, args, purpose, span)
    }

    fn expand(&mut self, function: Function<'a>, args: Vec<Typed>, purpose: Purpose, span: Span) -> Typed {
        if !self.may_copy(function.span.range().len(), span) {
            return Typed::unknown(span);
        }
        let instance = self.holes.instance(self.instance(), span);
        let (bound, body) = self.enter(function.entry, instance, span, function.span, |checker| {
            let mut bound = Vec::with_capacity(args.len());
            for (param, arg) in function.params.iter().zip(args) {
                bound.push((checker.bind(param, Kind::Parameter, arg.ty.clone(), arg.span), arg.lower()));
            }
            (bound, checker.expr_for(function.body, purpose))
        });
        let ty = body.ty.clone();
        let entry = &mut self.names.entries[function.entry];
        if entry.ty == Ty::Unknown {
            entry.ty = ty.clone();
        }
        Typed { kind: ExprKind::Call(bound, body.boxed()), ty, span, origin: Some(function.entry) }
    }

    fn enter<T>(
        &mut self,
        callee: EntryId,
        instance: Instance,
        span: Span,
        extent: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.calls.push(Call { callee, span, instance, failed: false });
        let checked = self.isolated(extent, check);
        self.calls.pop();
        checked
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
        let value = self.enter(entry, 0, span, written.span, |checker| checker.expr(written));
        Typed { span, origin: Some(entry), ..value }
    }

    /// Checks what can be checked of the functions that no call has reached, and leaves nothing of them in the model.
    pub(super) fn uncalled_functions(&mut self) {
        let locals = self.model.locals.len();
        for place in 0..self.functions.len() {
            let function = self.functions[place];
            if self.names.entries[function.entry].ty == Ty::Unknown {
                let args = function.params.iter().map(|param| Typed::unknown(param.span)).collect();
                let span = self.names.entries[function.entry].name.span;
                self.within(Context::Uncalled, |checker| checker.expand(function, args, Purpose::Printed, span));
            }
        }
        self.model.locals.truncate(locals);
    }

    /// `first` is the place of the call of the function that is called again at `span`.
    fn report_recursion(&mut self, first: usize, span: Span) {
        let callers = &self.calls[first..];
        let next = callers[1..].iter().map(|call| (call.span, call.callee)).chain([(span, callers[0].callee)]);
        let mut steps: Vec<_> =
            callers.iter().zip(next).map(|(caller, (at, callee))| (at, caller.callee, callee)).collect();
        // The same cycle gives the same diagnostic wherever it is entered.
        steps.sort();
        let mut diagnostic = Diagnostic::spec("recursion", format!("`{}` calls itself", self.name_of(steps[0].1)));
        for (at, caller, callee) in steps {
            diagnostic = diagnostic.at(at, format!("`{}` uses `{}` here", self.name_of(caller), self.name_of(callee)));
        }
        self.report(diagnostic.with_help("there is no recursion: use a generator, a loop in a move, or a query"));
    }
}
