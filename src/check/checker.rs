//! The state of one pass, and how it reports.

use std::mem::replace;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Enclosing;
use super::growth::Growth;
use super::holes::{Fact, Holes, Instance};
use super::inline::Recursion;
use super::names::{EntryId, Names};
use super::order::{Need, Part};
use super::query::Searcher;
use super::types::Ty;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{EnumType, Expr, FieldNames, GlobalId, Model, Symbols, Type, VarId};
use crate::syntax::ast;

/// Later diagnostics are dropped.
const MAX_DIAGNOSTICS: usize = 100;

pub(super) struct Checker<'a> {
    pub(super) text: &'a str,
    pub(super) spec: &'a ast::Spec,
    pub(super) model: Model,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) holes: Holes,
    pub(super) names: Names<'a>,
    pub(super) lets: Vec<Let<'a>>,
    pub(super) functions: Vec<Function<'a>>,
    /// The statement that reads the board.
    pub(super) board: Option<Span>,
    /// The `cases` statement, once the input has been checked past it.
    pub(super) finished_cases: Option<Span>,
    /// Some tiles are numbers, so an int may stand for its tile.
    pub(super) numbers: bool,
    /// The fields of each record that is read or written, with the number of its names in the model.
    pub(super) fields: Vec<(u32, Vec<EntryId>)>,
    /// The types of each move's parameters.
    pub(super) parameters: Vec<Vec<Ty>>,
    /// The loops, procedures and functions round the statement being checked, outermost first.
    pub(super) enclosing: Vec<Enclosing>,
    /// Each function that calls itself, once for each list of argument types. Calls of one instance share their values.
    pub(super) instances: Vec<(EntryId, Vec<Type>)>,
    /// How many bodies of such functions have been written out. Each call from outside gets one of its own.
    pub(super) copies: usize,
    pub(super) context: Context,
    /// The script being checked is the `judge`.
    pub(super) is_in_judge: bool,
    /// The calls being inlined, outermost first.
    pub(super) calls: Vec<Call>,
    /// What the part being checked needs so far.
    pub(super) needs: Vec<Need>,
    pub(super) graph: FxHashMap<Part, Vec<Need>>,
    /// The `spent` that opens the deadline being checked.
    pub(super) deadline: Option<Span>,
    /// Where the `until` or `where` being checked ends.
    pub(super) clause_end: usize,
    /// The queries and `seek`s, to be held against their moves once those are checked.
    pub(super) searchers: Vec<Searcher>,
    /// Names whose type was blamed, and what it clashed with. A wrong declaration is not blamed again at every use.
    pub(super) blamed: FxHashSet<(EntryId, String)>,
    /// Where the lines start whose values were needed too early.
    pub(super) late_lines: FxHashSet<usize>,
    pub(super) used_moves: Vec<bool>,
    pub(super) growth: Growth,
}

/// A top-level `let`.
pub(super) struct Let<'a> {
    pub(super) entry: EntryId,
    pub(super) global: GlobalId,
    pub(super) written: &'a ast::Expr,
    pub(super) started: bool,
    pub(super) value: Option<Expr>,
}

#[derive(Clone, Copy)]
pub(super) struct Function<'a> {
    pub(super) entry: EntryId,
    pub(super) params: &'a [ast::Name],
    pub(super) body: &'a ast::Body,
    pub(super) is_procedure: bool,
    pub(super) span: Span,
}

pub(super) struct Call {
    pub(super) callee: EntryId,
    pub(super) span: Span,
    pub(super) instance: Instance,
    /// A type error has been reported inside it.
    pub(super) failed: bool,
    pub(super) is_procedure: bool,
    /// Where the call stands.
    pub(super) context: Context,
    /// Present if the function is known to call itself.
    pub(super) recursion: Option<Recursion>,
}

/// Where an expression is evaluated, which decides what it may use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    /// A size, a range, a count or a `stop if` of the input.
    Input,
    Expect,
    Let,
    /// The initialiser of this variable.
    Start(VarId),
    Move,
    /// Once for each state of a search; the text names the place.
    PerState(&'static str),
    Script,
    /// The body of a function that nothing calls.
    Uncalled,
}

impl Context {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Context::Input => "the input's layout",
            Context::Expect => "an `expect`",
            Context::Let => "a top-level `let`",
            Context::Start(_) => "`state`",
            Context::Move => "a move",
            Context::PerState(place) => place,
            Context::Script => "a script",
            Context::Uncalled => "a function",
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new(text: &'a str, spec: &'a ast::Spec, holes: Holes, records: Vec<FieldNames>) -> Checker<'a> {
        let axis = EnumType { name: "axis".into(), variants: vec!["horizontal".into(), "vertical".into()] };
        let model = Model {
            title: spec.title.as_ref().map(|title| title.value.clone()).unwrap_or_default(),
            input: Vec::new(),
            symbols: Symbols::default(),
            looks: Vec::new(),
            enums: vec![axis],
            records,
            globals: Vec::new(),
            case: None,
            lets: Vec::new(),
            locals: Vec::new(),
            state: Vec::new(),
            here: None,
            moves: Vec::new(),
            after: Vec::new(),
            answer: Vec::new(),
            judge: None,
            examples: Vec::new(),
        };
        Checker {
            text,
            spec,
            model,
            diagnostics: Vec::new(),
            numbers: holes.knows(Fact::MakesNumbers),
            holes,
            names: Names::default(),
            lets: Vec::new(),
            functions: Vec::new(),
            board: None,
            finished_cases: None,
            fields: Vec::new(),
            parameters: Vec::new(),
            enclosing: Vec::new(),
            instances: Vec::new(),
            copies: 0,
            context: Context::Let,
            is_in_judge: false,
            calls: Vec::new(),
            needs: Vec::new(),
            graph: FxHashMap::default(),
            deadline: None,
            clause_end: 0,
            searchers: Vec::new(),
            blamed: FxHashSet::default(),
            late_lines: FxHashSet::default(),
            used_moves: Vec::new(),
            growth: Growth::default(),
        }
    }

    /// Reports a diagnostic once, however many inlined copies of its place there are.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        let place = |diagnostic: &Diagnostic| diagnostic.labels().first().map(|label| label.span);
        let repeats = |other: &Diagnostic| other.code() == diagnostic.code() && place(other) == place(&diagnostic);
        let first_error = || diagnostic.is_error() && !self.diagnostics.iter().any(Diagnostic::is_error);
        if (!self.is_flooded() || first_error()) && !self.diagnostics.iter().any(repeats) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports a fault that may lie with the call, when it is found in an inlined function.
    pub(super) fn report_with_call(&mut self, diagnostic: Diagnostic) {
        let diagnostic = match self.calls.first().filter(|_| self.context != Context::Uncalled) {
            Some(call) => diagnostic.at(call.span, format!("reached through `{}` here", self.name_of(call.callee))),
            None => diagnostic,
        };
        self.report(diagnostic);
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.diagnostics.len() >= MAX_DIAGNOSTICS
    }

    pub(super) fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.context, context);
        let checked = check(self);
        self.context = outer;
        checked
    }

    pub(super) fn instance(&self) -> Instance {
        self.calls.last().map_or(0, |call| call.instance)
    }

    pub(super) fn source(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The text at `span` for use in a hint, or `fallback` when it is too long to read there.
    pub(super) fn quote(&self, span: Span, fallback: &'a str) -> &'a str {
        Some(self.source(span)).filter(|text| text.len() <= 40 && !text.contains('\n')).unwrap_or(fallback)
    }

    /// Such as `a list of cells`.
    pub(super) fn describe(&self, ty: &Ty) -> String {
        let noun = self.holes.resolve(ty).noun(&self.model, false);
        let article = if noun.starts_with(|first| "aeiouAEIO".contains(first)) { "an" } else { "a" };
        format!("{article} {noun}")
    }
}
