//! Text to syntax tree. Only this module sees pest.
//!
//! The grammar accepts correct specs only. When it refuses one, `recover` reports each mistake and mends a working
//! copy of the text until the grammar accepts that, and the tree is built from the copy.

pub(crate) mod ast;
mod build;
mod draft;
pub(crate) mod format;
mod grammar;
mod recover;
pub(crate) mod token;

use crate::diagnostic::{Diagnostic, Span};
use build::Built;
use draft::Draft;
use grammar::{Rule, Trail};

/// The most bytes that a spec may have.
pub(crate) const MAX_SIZE: usize = 1 << 20;

/// The most levels of brackets, blocks and chained operators. The grammar's `too_deep` has the same number.
const MAX_DEPTH: usize = 256;

/// More would only bury the first.
const MAX_ERRORS: usize = 100;

/// Every word of the grammar, reserved or not.
pub(crate) const KEYWORDS: &[&str] = &[
    "after",
    "and",
    "answer",
    "any",
    "apart",
    "as",
    "best",
    "blocks",
    "break",
    "by",
    "cases",
    "cell",
    "continue",
    "cost",
    "count",
    "digits",
    "distinct",
    "each",
    "else",
    "enum",
    "estimate",
    "example",
    "expect",
    "false",
    "filled",
    "fn",
    "for",
    "from",
    "gives",
    "go",
    "grid",
    "if",
    "ignore",
    "in",
    "input",
    "int",
    "is",
    "judge",
    "let",
    "looks",
    "max",
    "min",
    "mod",
    "move",
    "not",
    "numbers",
    "of",
    "on",
    "once",
    "or",
    "path",
    "paths",
    "peak",
    "per",
    "play",
    "print",
    "prose",
    "puzzle",
    "ragged",
    "reachable",
    "read",
    "require",
    "return",
    "seek",
    "settle",
    "state",
    "stop",
    "suppose",
    "symbols",
    "take",
    "ties",
    "tile",
    "trail",
    "true",
    "until",
    "using",
    "value",
    "wait",
    "where",
    "while",
    "within",
    "word",
];

/// Always gives a tree, with error nodes where it recovered. The errors are in the order of the text.
pub(crate) fn parse(text: &str) -> (ast::Spec, Vec<Diagnostic>) {
    if text.len() > MAX_SIZE {
        let error =
            Diagnostic::spec("spec-too-large", format!("this spec has {} bytes; the limit is 1 MiB", text.len()))
                .at(Span::new(0, text.ceil_char_boundary(1)), "")
                .with_help("keep large inputs in files of their own, and run them with `gridspec test SPEC DIR`");
        return (ast::Spec { damaged: true, ..ast::Spec::default() }, vec![error]);
    }
    let built = parse_either_way(text);
    (built.spec, built.errors)
}

/// Only a parse can tell whether the spec declares `trail`, and that decides how to parse it.
fn parse_either_way(text: &str) -> Built {
    let built = parse_with(text, Trail::Keyword);
    if (built.declares_trail || built.spec.damaged) && text.contains("trail") {
        let other = parse_with(text, Trail::Name);
        if other.declares_trail {
            return other;
        }
    }
    built
}

fn parse_with(text: &str, trail: Trail) -> Built {
    let mut draft = Draft::new(text, trail);
    if let Some(built) = build(&draft, Vec::new()) {
        return built;
    }
    let errors = recover::mend(&mut draft);
    build(&draft, errors.clone()).unwrap_or_else(|| Built {
        spec: ast::Spec { damaged: true, ..ast::Spec::default() },
        errors,
        declares_trail: false,
    })
}

fn build(draft: &Draft, errors: Vec<Diagnostic>) -> Option<Built> {
    let masked = draft.trail.mask(draft.text());
    let tree = grammar::parse(Rule::spec, &masked).ok()?;
    Some(build::spec(draft, tree, errors))
}
