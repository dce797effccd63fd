//! The checked model: typed, with names resolved, functions inlined and spans kept. Nothing after it sees text.

mod expr;
mod input;
mod looks;
mod operation;
mod stmt;
mod symbols;
mod types;
mod walk;

use crate::diagnostic::Span;

pub(crate) use expr::*;
pub(crate) use input::*;
pub(crate) use looks::{Colour, Look, Subject};
pub(crate) use operation::*;
pub(crate) use stmt::*;
pub(crate) use symbols::{Symbol, Symbols};
pub(crate) use types::{EnumType, FieldNames, Type};
pub(crate) use walk::Node;

/// An index into `Model::globals`.
pub(crate) type GlobalId = usize;
/// An index into `Model::locals`.
pub(crate) type LocalId = usize;
/// An index into `Model::state`.
pub(crate) type VarId = usize;
/// An index into `Model::moves`.
pub(crate) type MoveId = usize;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) title: String,
    pub(crate) input: Vec<InputStep>,
    pub(crate) symbols: Symbols,
    /// In the order written. They have no bearing on any answer.
    pub(crate) looks: Vec<(Subject, Look)>,
    /// The first is the built-in enum of `horizontal` and `vertical`.
    pub(crate) enums: Vec<EnumType>,
    /// Each once.
    pub(crate) records: Vec<FieldNames>,
    /// Values that are read, and top-level `let`s.
    pub(crate) globals: Vec<Binding>,
    /// The global that `case` reads, if the spec uses it.
    pub(crate) case: Option<GlobalId>,
    /// In dependency order.
    pub(crate) lets: Vec<Let>,
    /// Every binding in the model has its own entry, so one flat array holds them all. A function that calls itself
    /// sets its own aside during the call.
    pub(crate) locals: Vec<Binding>,
    pub(crate) state: Vec<Variable>,
    pub(crate) here: Option<VarId>,
    pub(crate) moves: Vec<Move>,
    pub(crate) after: Vec<Stmt>,
    /// `answer E` is the script `print E`.
    pub(crate) answer: Vec<Stmt>,
    pub(crate) judge: Option<Vec<Stmt>>,
    pub(crate) examples: Vec<Example>,
}

impl Model {
    /// The model whose script is the `judge`, if there is one. The two change places, so that the `let`s which
    /// only the answer needs are the ones to be left out.
    pub(crate) fn judging(&self) -> Option<Model> {
        Some(Model { answer: self.judge.clone()?, judge: Some(self.answer.clone()), ..self.clone() })
    }

    pub(crate) fn has_cases(&self) -> bool {
        self.input.iter().any(|step| matches!(step.kind, InputKind::Cases(..)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub(crate) name: String,
    pub(crate) ty: Type,
}

#[derive(Clone, Debug)]
pub(crate) struct Let {
    pub(crate) global: GlobalId,
    pub(crate) value: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) span: Span,
    pub(crate) start: Start,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Start {
    /// `x = E`
    One(Expr),
    /// `x in XS`
    Any(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) name: String,
    /// The span of the name.
    pub(crate) span: Span,
    /// Each `For` is a parameter.
    pub(crate) parameters: Vec<Clause>,
    pub(crate) body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) input: String,
    pub(crate) output: String,
    pub(crate) span: Span,
}
