//! Scopes, and what a name means where it is used.

use std::mem::replace;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{self, BUILTINS, Builtin};
use super::checker::{Checker, Context};
use super::index::{Kind, Target, Use};
use super::order::Part;
use super::types::{Ty, Typed};
use super::unknown::Role;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binding, ExprKind, LocalId};
use crate::syntax::ast::Name;
use crate::value::Value;

/// How many local names may be in scope at once.
const MAX_IN_SCOPE: usize = 1000;

/// An index into `Names::entries`.
pub(super) type EntryId = usize;

/// A declared name. Each inlined copy of a function has its own.
pub(super) struct Entry<'a> {
    pub(super) name: &'a Name,
    pub(super) kind: Kind,
    /// Its place among the model's symbols, variants, globals, variables, moves or locals, or the checker's `let`s or
    /// functions, as the kind says.
    pub(super) id: usize,
    pub(super) ty: Ty,
    /// What gave it its type.
    pub(super) source: Span,
    pub(super) scope: Option<Span>,
    pub(super) used: bool,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) values: FxHashMap<&'a str, EntryId>,
    pub(super) moves: FxHashMap<&'a str, EntryId>,
    pub(super) enums: FxHashMap<&'a str, EntryId>,
    /// The local names in scope, innermost last.
    pub(super) locals: Vec<EntryId>,
    /// The extent of the innermost scope.
    extent: Span,
    /// Names that text with a syntax error may have declared, or whose declaration was refused.
    pub(super) doubtful: FxHashSet<&'a str>,
    /// Names that are declared twice.
    pub(super) ambiguous: FxHashSet<&'a str>,
    /// What each item of a `read` declares.
    pub(super) reads: FxHashMap<Span, EntryId>,
    /// The uses of each unknown name share one diagnostic; this is its place.
    pub(super) unknown: FxHashMap<&'a str, usize>,
    /// The same for the fields that each kind of record lacks.
    pub(super) unknown_fields: FxHashMap<(u32, String), usize>,
    /// With an `EntryId` in each `Target::Definition`.
    pub(super) uses: Vec<Use>,
}

impl<'a> Checker<'a> {
    pub(super) fn add_entry(&mut self, name: &'a Name, kind: Kind, id: usize, ty: Ty, source: Span) -> EntryId {
        self.names.entries.push(Entry { name, kind, id, ty, source, scope: None, used: false });
        self.names.entries.len() - 1
    }

    pub(super) fn name_of(&self, entry: EntryId) -> &'a str {
        &self.names.entries[entry].name.text
    }

    pub(super) fn lookup(&self, name: &str) -> Option<EntryId> {
        let local = self.names.locals.iter().rev().find(|&&entry| self.name_of(entry) == name);
        local.copied().or_else(|| self.lookup_outer(name))
    }

    /// Looks among the top-level values and functions.
    pub(super) fn lookup_outer(&self, name: &str) -> Option<EntryId> {
        self.names.values.get(name).copied().filter(|_| !self.names.ambiguous.contains(name))
    }

    /// Whether `name` is the built-in `builtin`, which nothing hides here.
    pub(super) fn is_builtin(&self, name: &Name, builtin: &str) -> bool {
        name.text == builtin && self.lookup(builtin).is_none() && !self.names.doubtful.contains(builtin)
    }

    /// Records a mention that does not read the value, such as the target of an assignment.
    pub(super) fn mention(&mut self, entry: EntryId, span: Span) {
        self.names.uses.push(Use { span, target: Target::Definition(entry) });
    }

    pub(super) fn use_entry(&mut self, entry: EntryId, span: Span) {
        self.names.entries[entry].used = true;
        self.mention(entry, span);
    }

    pub(super) fn use_builtin(&mut self, table: &'static [Builtin], name: &Name) {
        let found = builtins::find(table, &name.text);
        self.names.uses.extend(found.map(|builtin| Use { span: name.span, target: Target::Builtin(builtin) }));
    }

    /// Runs `check` in a scope of its own, which covers `extent`.
    pub(super) fn scoped<T>(&mut self, extent: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        let (count, outer) = (self.names.locals.len(), replace(&mut self.names.extent, extent));
        let checked = check(self);
        self.names.locals.truncate(count);
        self.names.extent = outer;
        checked
    }

    /// Runs `check` where no local of the surroundings is visible.
    pub(super) fn isolated<T>(&mut self, extent: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.names.locals);
        let checked = self.scoped(extent, check);
        self.names.locals = outer;
        checked
    }

    pub(super) fn bring_into_scope(&mut self, id: EntryId) {
        let (extent, entry) = (self.names.extent, &mut self.names.entries[id]);
        let start = if matches!(entry.kind, Kind::Local | Kind::Field) { entry.source.end } else { extent.start };
        entry.scope = Some(Span::new(start, extent.end));
        let span = entry.name.span;
        if self.names.locals.len() < MAX_IN_SCOPE {
            self.names.locals.push(id);
        } else {
            let message = format!("over {MAX_IN_SCOPE} local names are in scope");
            self.report_too_large(span, message, "keep related values in a list");
        }
    }

    /// A local that no name refers to.
    pub(super) fn new_local(&mut self, name: &str, ty: &Ty) -> LocalId {
        self.model.locals.push(Binding { name: name.to_owned(), ty: ty.lower() });
        self.model.locals.len() - 1
    }

    pub(super) fn bind(&mut self, name: &'a Name, kind: Kind, ty: Ty, source: Span) -> LocalId {
        let local = self.new_local(&name.text, &ty);
        let entry = self.add_entry(name, kind, local, ty, source);
        self.bring_into_scope(entry);
        local
    }

    /// A name used as a value.
    #[inline(never)]
    pub(super) fn name(&mut self, name: &'a Name, span: Span) -> Typed {
        let Some(id) = self.lookup(&name.text) else { return self.builtin_value(name, span) };
        self.use_entry(id, name.span);
        let entry = &self.names.entries[id];
        let kind = match (entry.kind, entry.id, &entry.ty) {
            (Kind::Symbol, symbol, _) => return self.symbol_as_tile(symbol, id, span),
            (Kind::Variant, variant, &Ty::Enum(of)) => ExprKind::Const(Value::Enum(of, variant as u32)),
            (Kind::Read, global, _) => {
                self.need(Part::Read(id), span);
                ExprKind::Global(global)
            }
            (Kind::Field, global, _) => ExprKind::Global(global),
            (Kind::Let, place, _) if self.context == Context::Input => return self.inline_let(place, span),
            (Kind::Let, place, _) => {
                self.need(Part::Let(place), span);
                self.top_level_let(place);
                ExprKind::Global(self.lets[place].global)
            }
            (Kind::Variable, variable, _) => {
                self.allow_variable(id, span);
                ExprKind::Var(variable)
            }
            (Kind::Function, function, _) => {
                let params: Vec<_> = self.functions[function].params.iter().map(|param| &*param.text).collect();
                return self.uncalled(name, &format!("{}({})", name.text, params.join(", ")));
            }
            (_, local, _) => ExprKind::Local(local),
        };
        Typed { kind, ty: self.holes.resolve(&self.names.entries[id].ty), span, origin: Some(id) }
    }

    fn builtin_value(&mut self, name: &'a Name, span: Span) -> Typed {
        if self.names.doubtful.contains(&*name.text) {
            return Typed::unknown(span);
        }
        self.use_builtin(&BUILTINS, name);
        if let Some((kind, ty)) = builtins::value(&name.text) {
            if matches!(kind, ExprKind::Measure(_)) {
                self.need_board(span);
            }
            return Typed::new(kind, ty, span);
        }
        match builtins::find(&BUILTINS, &name.text) {
            Some(builtin) if builtin.is_function() => return self.uncalled(name, builtin.signature),
            Some(builtin) if builtin.name == "spent" => return self.spent(span),
            Some(builtin) if builtin.name == "changed" => return self.changed(span),
            Some(builtin) if builtin.name == "case" => {
                let case = self.model.case.unwrap_or_else(|| self.new_global(name, &Ty::Int));
                return Typed::new(ExprKind::Global(*self.model.case.insert(case)), Ty::Int, span);
            }
            Some(_) => {
                self.need_board(span);
                return Typed::new(ExprKind::Board, Ty::Tile.table(), span);
            }
            None => self.unknown_name(name, Role::Value),
        }
        Typed::unknown(span)
    }

    fn uncalled(&mut self, name: &Name, call: &str) -> Typed {
        self.report(
            Diagnostic::spec("not-a-value", format!("`{}` is a function, not a value", name.text))
                .at(name.span, "it is not called here")
                .with_help(format!("call it: {}", ticked(call))),
        );
        Typed::unknown(name.span)
    }

    /// Reports a state variable that is used where there is no state, or before it has a value.
    fn allow_variable(&mut self, id: EntryId, span: Span) {
        let Entry { name, id: variable, .. } = self.names.entries[id];
        let diagnostic = match self.context {
            Context::Start(current) if variable >= current => {
                Diagnostic::spec("variable-order", format!("`{}` is used before it has a value", name.text))
                    .at(span, "used here")
                    .at(name.span, "it gets its first value here")
                    .with_help("a variable's first value can use only the variables above it")
            }
            Context::Input | Context::Expect | Context::Let => {
                let message = format!("{} cannot use the state variable `{}`", self.context.noun(), name.text);
                Diagnostic::spec("no-state-here", message).at(span, "there is no current state here").with_help(
                    match self.context {
                        Context::Let => "a `let` is computed once; for a value that follows the state, write a `fn`",
                        _ => "use the values that were read, or the board, as in `find(start)`",
                    },
                )
            }
            _ => return,
        };
        self.report_with_call(diagnostic);
    }
}

/// A signature with each of its forms in backticks.
pub(super) fn ticked(signature: &str) -> String {
    format!("`{}`", signature.replace(" or ", "` or `"))
}
