//! From pest's tree to the syntax tree, with the rules that are easier to word here than in the grammar.

mod expr;
mod item;
mod literal;
mod operators;
mod read;
mod stmt;

use std::iter::Peekable;

use super::ast::{Broken, Name, Spec};
use super::draft::Draft;
use super::grammar::{self, Pair, Rule};
use super::token::{self, Kind};
use super::{MAX_DEPTH, MAX_ERRORS};
use crate::diagnostic::{Diagnostic, Span};

pub(super) struct Built {
    pub(super) spec: Spec,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) declares_trail: bool,
}

/// `errors` are those that recovery has found.
pub(super) fn spec(draft: &Draft, tree: Pair, errors: Vec<Diagnostic>) -> Built {
    let mut builder = Builder { draft, errors, offset: 0, depth: 0, overflowed: false, declares_trail: false };
    let mut spec = builder.spec(tree);
    let Builder { mut errors, declares_trail, .. } = builder;
    errors.sort_by_key(|error| error.labels().first().map(|label| label.span.start));
    spec.damaged = !errors.is_empty();
    Built { spec, errors, declares_trail }
}

/// Every span that it hands out is in the original text.
struct Builder<'d> {
    draft: &'d Draft<'d>,
    errors: Vec<Diagnostic>,
    /// Where the parsed text starts in the draft: 0, except in an interpolation.
    offset: usize,
    /// The blocks around the current statement.
    depth: usize,
    overflowed: bool,
    declares_trail: bool,
}

impl<'d> Builder<'d> {
    /// A pair's span in the draft, without the blanks and comments that pest leaves at its end.
    fn extent(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        Span::new(self.offset + pair.as_span().start(), self.offset + last.as_span().end())
    }

    fn span(&self, pair: &Pair) -> Span {
        self.draft.locate(self.extent(pair))
    }

    fn text(&self, pair: &Pair) -> &'d str {
        &self.draft.text()[self.extent(pair).range()]
    }

    /// What the user wrote.
    fn source(&self, span: Span) -> &'d str {
        &self.draft.original[span.range()]
    }

    fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    fn name(&self, pair: &Pair) -> Name {
        Name { text: self.text(pair).to_owned(), span: self.span(pair) }
    }

    /// A name where it is declared, unless it is a move's.
    fn declared(&mut self, pair: &Pair) -> Name {
        let name = self.name(pair);
        self.declares_trail |= name.text == "trail";
        name
    }

    fn broken(&self, pair: &Pair) -> Broken {
        let span = self.span(pair);
        // A name that was left out may be any that the spec uses.
        let searched = if self.draft.is_nameless(span) { Span::new(0, self.draft.original.len()) } else { span };
        let words = token::tokens(self.draft.original, searched).into_iter().filter(|token| token.kind == Kind::Word);
        Broken { names: words.map(|word| Name { text: word.text.to_owned(), span: word.span }).collect(), span }
    }

    /// Whether something this many levels high fits where it stands. Only the first that does not is reported.
    fn fits(&mut self, height: usize, span: Span) -> bool {
        let fits = self.depth + height <= MAX_DEPTH;
        if !fits && !std::mem::replace(&mut self.overflowed, true) {
            self.report(grammar::too_deep(span));
        }
        fits
    }

    /// Fills the slot of a word that may be written once.
    fn once<T>(&mut self, slot: &mut Option<T>, value: T, pair: &Pair) {
        if slot.replace(value).is_some() {
            let word = self.text(pair).split_whitespace().next().unwrap_or_default();
            let error = Diagnostic::spec("repeated-word", format!("`{word}` is written twice"));
            let span = self.span(pair);
            self.report(error.at(span, "the second time").with_help("keep one of them").with_fix(span, ""));
        }
    }
}

/// A pair's children. Asking for one by its rule passes over the punctuation and keywords before it.
struct Children<'t>(Peekable<pest::iterators::Pairs<'t, Rule>>);

impl<'t> Children<'t> {
    fn of(pair: Pair<'t>) -> Children<'t> {
        Children(pair.into_inner().peekable())
    }

    /// The next child of a rule that the grammar requires.
    fn get(&mut self, rule: Rule) -> Pair<'t> {
        self.any_of(&[rule])
    }

    fn any_of(&mut self, rules: &[Rule]) -> Pair<'t> {
        self.0.find(|pair| rules.contains(&pair.as_rule())).expect("the grammar requires it")
    }

    /// The very next child, which the grammar requires.
    fn first(&mut self) -> Pair<'t> {
        self.0.next().expect("the grammar requires it")
    }

    /// The very next child, if it is of this rule.
    fn next_if(&mut self, rule: Rule) -> Option<Pair<'t>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    /// All the remaining children of a rule.
    fn all(self, rule: Rule) -> impl Iterator<Item = Pair<'t>> {
        self.0.filter(move |pair| pair.as_rule() == rule)
    }
}

impl<'t> Iterator for Children<'t> {
    type Item = Pair<'t>;

    fn next(&mut self) -> Option<Pair<'t>> {
        self.0.next()
    }
}
