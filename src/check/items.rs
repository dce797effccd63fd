//! The items of a spec, in the order that their types need: state, `let`s, moves, the answer, the judge, the input.

use std::mem::{replace, take};

use super::checker::{Checker, Context};
use super::index::Kind;
use super::mismatch::Advice;
use super::names::EntryId;
use super::order::Part;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Clause, Example, MoveId, Start, Stmt, StmtKind, Variable};
use crate::syntax::ast::{self, ItemKind};

impl<'a> Checker<'a> {
    pub(super) fn spec(&mut self) {
        self.count_items();
        let variables = self.declare_items();
        self.part(Part::State, |checker| variables.iter().for_each(|&(entry, init)| checker.variable(entry, init)));
        (0..self.lets.len()).for_each(|place| self.top_level_let(place));
        let mut moves = 0..;
        for item in &self.spec.items {
            match &item.kind {
                ItemKind::Move { params, body, .. } => {
                    let id = moves.next().unwrap_or_default();
                    self.part(Part::Move(id), |checker| {
                        checker.within(Context::Move, |checker| checker.rule(id, params, body, item.span))
                    });
                }
                ItemKind::After(body) => {
                    self.model.after =
                        self.part(Part::After, |checker| checker.within(Context::Move, |checker| checker.block(body)));
                }
                ItemKind::Example { input, output } => {
                    let (input, output) = (input.value.clone(), output.value.clone());
                    self.model.examples.push(Example { input, output, span: item.span });
                }
                // These are checked before or after this loop, or where they are used.
                ItemKind::Input(_)
                | ItemKind::Symbols(_)
                | ItemKind::State(_)
                | ItemKind::Enum { .. }
                | ItemKind::Let { .. }
                | ItemKind::Fn { .. }
                | ItemKind::Answer(_)
                | ItemKind::Script(_)
                | ItemKind::Judge(_)
                | ItemKind::Looks(_)
                | ItemKind::Error(_) => {}
            }
        }
        self.within(Context::Script, Self::answer);
        self.judge();
        let places = self.order_lets();
        self.within(Context::Input, |checker| checker.input(&places));
        self.looks();
        self.uncalled_functions();
        self.check_searchers();
    }

    /// Reports an item that must be there and is not, or that may be there once and is there again.
    fn count_items(&mut self) {
        let mut seen: Vec<(&str, Span)> = Vec::new();
        for item in &self.spec.items {
            let (word, help) = match item.kind {
                ItemKind::Input(_) => ("input", "put all its statements in one block"),
                ItemKind::Symbols(_) => ("symbols", "put all the symbols in one block"),
                ItemKind::Looks(_) => ("looks", "put all the looks in one block"),
                ItemKind::State(_) => ("state", "put all the variables in one block"),
                ItemKind::After(_) => ("after", "put all its statements in one block"),
                ItemKind::Judge(_) => ("judge", "put all its statements in one block"),
                ItemKind::Answer(_) | ItemKind::Script(_) => {
                    ("answer", "print several lines with `answer { print A; print B }`")
                }
                ItemKind::Enum { .. }
                | ItemKind::Let { .. }
                | ItemKind::Fn { .. }
                | ItemKind::Move { .. }
                | ItemKind::Example { .. }
                | ItemKind::Error(_) => continue,
            };
            match seen.iter().find(|(other, _)| *other == word) {
                Some(&(_, first)) => self.report(
                    Diagnostic::spec("duplicate-item", format!("a spec can have only one `{word}`"))
                        .at(item.keyword, "again here")
                        .at(first, "first here")
                        .with_help(help),
                ),
                None => seen.push((word, item.keyword)),
            }
        }
        if !self.spec.damaged && seen.iter().all(|(word, _)| *word != "answer") {
            let title = self.spec.title.as_ref().map(|title| title.span).unwrap_or_default();
            self.report(
                Diagnostic::spec("no-answer", "the spec does not say what to answer")
                    .at(title, "this puzzle has no `answer`")
                    .with_help("add a line such as `answer min cost until here is goal`"),
            );
        }
    }

    /// Runs `check`, and records what it needs as the needs of `part`.
    fn part<T>(&mut self, part: Part, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer_needs, outer_calls) = (take(&mut self.needs), take(&mut self.calls));
        let enclosing = take(&mut self.enclosing);
        let checked = check(self);
        (self.calls, self.enclosing) = (outer_calls, enclosing);
        let needs = replace(&mut self.needs, outer_needs);
        self.graph.insert(part, needs);
        checked
    }

    /// Checks a top-level `let`, unless that is done or under way. One under way is in a cycle, which is reported later.
    pub(super) fn top_level_let(&mut self, place: usize) {
        if replace(&mut self.lets[place].started, true) {
            return;
        }
        let (entry, global, written) = (self.lets[place].entry, self.lets[place].global, self.lets[place].written);
        let value = self.part(Part::Let(place), |checker| {
            checker.isolated(written.span, |checker| checker.within(Context::Let, |checker| checker.expr(written)))
        });
        self.model.globals[global].ty = value.ty.lower();
        self.names.entries[entry].ty = value.ty.clone();
        self.lets[place].value = Some(value.lower());
    }

    fn variable(&mut self, entry: EntryId, init: &'a ast::Init) {
        let id = self.names.entries[entry].id;
        let (value, mut ty) = self.within(Context::Start(id), |checker| checker.first_values(init));
        self.need_comparable(&ty, value.span, "a state variable");
        if self.model.here == Some(id) && !self.holes.unify(&ty, &Ty::Cell, init.span) {
            let advice = match (&ty, init.several) {
                (_, true) => None,
                (Ty::List(item) | Ty::Set(item), _) if **item == Ty::Cell => {
                    Advice::say("to start from each of them, write `here in …`")
                }
                _ => self.conversion(&value, &Ty::Cell),
            };
            self.mismatch(format!("`here` must be a cell, not {}", self.describe(&ty)), &[&value], advice);
            ty = Ty::Cell;
        }
        let (name, span) = (init.name.text.clone(), init.name.span);
        self.model.state.push(Variable { name, ty: ty.lower(), span, start: start(init, value) });
        self.names.entries[entry].ty = ty;
    }

    /// The right side of `x = E` or `x in XS`, and the type that it gives `x`.
    pub(super) fn first_values(&mut self, init: &'a ast::Init) -> (Typed, Ty) {
        let value = self.expr(&init.value);
        let ty = if init.several { self.items_of(&value, "`in`") } else { value.ty.clone() };
        (value, ty)
    }

    fn rule(&mut self, id: MoveId, params: &'a [ast::Param], body: &'a ast::Block, span: Span) {
        self.refuse_repeats(params.iter().map(|param| &param.name));
        self.model.moves[id].body = self.scoped(span, |checker| {
            checker.parameters(id, params);
            checker.body(body, params.len())
        });
    }

    /// Each parameter counts as a level, because whatever tries the move nests a loop for it.
    fn parameters(&mut self, id: MoveId, params: &'a [ast::Param]) {
        let Some((param, rest)) = params.split_first() else { return };
        let values = self.expr(&param.values);
        let item = self.items_of(&values, "a parameter");
        self.need_equatable(&item, values.span, "a parameter");
        self.parameters[id].push(item.clone());
        let local = self.bind(&param.name, Kind::Parameter, item, values.span);
        let filter = param.filter.as_ref().map(|filter| Clause::If(self.condition(filter, "`if`")));
        self.model.moves[id].parameters.extend([Clause::For(local, values.lower())].into_iter().chain(filter));
        self.nested(param.span, |checker| checker.parameters(id, rest));
    }

    fn answer(&mut self) {
        for item in &self.spec.items {
            match &item.kind {
                ItemKind::Answer(value) => {
                    self.model.answer =
                        vec![Stmt { kind: StmtKind::Print(vec![self.printed(value)]), span: item.span }];
                }
                ItemKind::Script(block) => self.model.answer = self.block(block),
                _ => {}
            }
        }
    }
}

pub(super) fn start(init: &ast::Init, value: Typed) -> Start {
    if init.several { Start::Any(value.lower()) } else { Start::One(value.lower()) }
}
