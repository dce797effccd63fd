//! Syntax tree to checked model: names, types and the rules of the language.
//!
//! One pass over the tree resolves names, inlines functions, types expressions and builds the model. A pass that meets
//! a `{}` or `[]` of unknown type is thrown away and run again with what it learnt (see `holes`).

mod assign;
mod builtins;
mod calls;
mod checker;
mod clauses;
mod collections;
mod compare;
mod declare;
mod expr;
mod flow;
mod growth;
mod holes;
mod index;
mod inline;
mod input;
mod items;
mod judge;
mod looks;
mod mismatch;
mod names;
mod operators;
mod order;
mod pattern;
mod postfix;
mod query;
mod records;
mod stmt;
mod symbols;
mod tables;
#[cfg(test)]
mod tests;
mod types;
mod unknown;
mod warnings;

use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::syntax::{self, ast};

pub(crate) use index::Index;
pub(crate) use {
    builtins::{BUILTINS, Builtin, PROPERTIES},
    index::{Definition, Kind, Target},
};

use checker::Checker;
use holes::Holes;

pub(crate) struct Checked {
    /// `None` when there is an error.
    pub(crate) model: Option<Model>,
    /// In the order of the text. There are warnings only when there is no error.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) index: Index,
}

/// Parses and checks a spec. The diagnostics are those of both steps.
pub(crate) fn compile(text: &str) -> Checked {
    let (spec, mut diagnostics) = syntax::parse(text);
    let mut checked = check(text, &spec);
    diagnostics.append(&mut checked.diagnostics);
    sort(&mut diagnostics);
    Checked { diagnostics, ..checked }
}

/// Checks a parsed spec. One with syntax errors gives no model, and those errors are not repeated.
pub(crate) fn check(text: &str, spec: &ast::Spec) -> Checked {
    // The types that fill holes refer to records by number, so the numbers must last as long.
    let (mut holes, mut records) = (Holes::default(), Vec::new());
    loop {
        let mut checker = Checker::new(text, spec, holes, records);
        checker.spec();
        if checker.growth.refused || !checker.holes.prepare_another_pass() {
            return finish(checker);
        }
        (holes, records) = (checker.holes, checker.model.records);
    }
}

fn finish(mut checker: Checker) -> Checked {
    let sound = !checker.spec.damaged && !checker.diagnostics.iter().any(Diagnostic::is_error);
    if sound {
        checker.warn_of_unused();
    } else {
        checker.diagnostics.retain(Diagnostic::is_error);
    }
    let index = checker.index();
    checker.diagnostics.iter_mut().for_each(|diagnostic| unknown::blame_declaration(diagnostic, checker.text, &index));
    sort(&mut checker.diagnostics);
    Checked { model: sound.then_some(checker.model), diagnostics: checker.diagnostics, index }
}

fn sort(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by_key(|diagnostic| diagnostic.labels().first().map(|label| label.span.start));
}
