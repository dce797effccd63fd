//! What an editor needs to know of a spec's names. It is made for specs with errors too.

use super::builtins::Builtin;
use super::checker::Checker;
use super::types::Ty;
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// In the order of the text.
    pub(crate) definitions: Vec<Definition>,
    /// In the order of the text. A definition is not a use.
    pub(crate) uses: Vec<Use>,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// The span of the name.
    pub(crate) span: Span,
    /// Where a local name can be used; `None` for one that is visible throughout.
    pub(crate) scope: Option<Span>,
    /// Such as `list of cells`, when known. In and for a function, it is that of the first call.
    pub(crate) ty: Option<String>,
    /// Whether it is a `fn` that gives no value.
    pub(crate) is_procedure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Symbol,
    Enum,
    Variant,
    /// A value that the input gives.
    Read,
    /// A field of a record.
    Field,
    /// A top-level `let`.
    Let,
    Function,
    /// A state variable.
    Variable,
    Move,
    /// Of a function or a move.
    Parameter,
    /// A `let` in a block.
    Local,
    /// The variable of a `for` or an `each`.
    Item,
}

impl Kind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Kind::Symbol => "a symbol",
            Kind::Enum => "an enum",
            Kind::Variant => "a variant of an enum",
            Kind::Read => "a value from the input",
            Kind::Field => "a field of a record",
            Kind::Let => "a top-level `let`",
            Kind::Function => "a function",
            Kind::Variable => "a state variable",
            Kind::Move => "a move",
            Kind::Parameter => "a parameter",
            Kind::Local => "a local variable",
            Kind::Item => "a loop variable",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) span: Span,
    pub(crate) target: Target,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// An index into `Index::definitions`.
    Definition(usize),
    Builtin(&'static Builtin),
}

impl Checker<'_> {
    /// The inlined copies of a name become one definition.
    pub(super) fn index(&mut self) -> Index {
        let entries = &self.names.entries;
        let mut distinct: Vec<_> = entries.iter().collect();
        distinct.sort_by_key(|entry| (entry.name.span, entry.ty == Ty::Unknown));
        distinct.dedup_by_key(|entry| entry.name.span);

        let mut uses = std::mem::take(&mut self.names.uses);
        uses.sort_by_key(|used| used.span);
        uses.dedup_by_key(|used| used.span);
        for used in &mut uses {
            if let Target::Definition(id) = &mut used.target {
                *id = distinct.partition_point(|entry| entry.name.span < entries[*id].name.span);
            }
        }
        let definitions = distinct.iter().map(|entry| Definition {
            name: entry.name.text.clone(),
            kind: entry.kind,
            span: entry.name.span,
            scope: entry.scope,
            ty: (entry.ty != Ty::Unknown).then(|| entry.ty.noun(&self.model, false)),
            is_procedure: entry.kind == Kind::Function && self.functions[entry.id].is_procedure,
        });
        Index { definitions: definitions.collect(), uses }
    }
}
