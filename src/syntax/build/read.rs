//! What `read` and `grid` say of the input.

use super::{Builder, Children};
use crate::syntax::ast::{Form, Grid, List, Read, ReadKind};
use crate::syntax::grammar::{Pair, Rule};

impl Builder<'_> {
    pub(super) fn reads(&mut self, parts: Children) -> Vec<Read> {
        let read = |item: Pair| Read { span: self.span(&item), kind: self.read(Children::of(item)) };
        parts.all(Rule::read_item).map(read).collect()
    }

    fn read(&mut self, mut parts: Children) -> ReadKind {
        match parts.next_if(Rule::text) {
            Some(text) => ReadKind::Text(self.plain_text(&text)),
            None => ReadKind::Value(self.declared(&parts.first()), self.form(&mut parts)),
        }
    }

    /// What follows a name, or the `of` of a list.
    fn form(&mut self, parts: &mut Children) -> Form {
        let is_link = |rule: Rule| matches!(rule, Rule::k_in | Rule::k_as | Rule::k_of | Rule::equals | Rule::gap);
        let Some(first) = parts.find(|part| !is_link(part.as_rule())) else { return Form::Int(None) };
        let allowed = parts.next_if(Rule::allowed).map(|allowed| self.value(&mut Children::of(allowed)));
        match first.as_rule() {
            Rule::expr => Form::Int(Some(self.whole(first))),
            Rule::k_int => Form::Int(allowed),
            Rule::k_tile => Form::Tile(allowed),
            Rule::k_word => Form::Word(allowed),
            Rule::k_cell => Form::Cell(parts.next_if(Rule::k_from).map(|_| self.signed(parts.first()))),
            Rule::texts => {
                Form::Choice(Children::of(first).all(Rule::text).map(|text| self.plain_text(&text)).collect())
            }
            Rule::grid => Form::Grid(Box::new(self.grid(first))),
            Rule::record => Form::Record(self.reads(Children::of(first))),
            Rule::repeated => self.list(first),
            other => unreachable!("the grammar has no such form of `read`: {other:?}"),
        }
    }

    fn list(&mut self, pair: Pair) -> Form {
        let (span, mut parts) = (self.span(&pair), Children::of(pair));
        let count = self.value(&mut parts);
        self.depth += 1;
        let item = if self.fits(0, count.span) { self.form(&mut parts) } else { Form::Int(None) };
        self.depth -= 1;
        let apart = parts.next_if(Rule::apart).map(|apart| self.plain_text(&Children::of(apart).get(Rule::text)));
        Form::List(Box::new(List { count, item, apart, span }))
    }

    pub(super) fn grid(&mut self, pair: Pair) -> Grid {
        let mut grid = Grid {
            sizes: Vec::new(),
            numbers: None,
            is_of_digits: false,
            ragged: None,
            filled: None,
            span: self.span(&pair),
        };
        for part in pair.into_inner() {
            let span = self.span(&part);
            match part.as_rule() {
                Rule::expr => grid.sizes.push(self.whole(part)),
                Rule::numbers => {
                    grid.is_of_digits = part.clone().into_inner().any(|word| word.as_rule() == Rule::k_digits);
                    self.once(&mut grid.numbers, span, &part);
                }
                Rule::k_ragged => self.once(&mut grid.ragged, span, &part),
                Rule::filled => {
                    let tile = self.value(&mut Children::of(part.clone()));
                    self.once(&mut grid.filled, tile, &part);
                }
                Rule::k_grid | Rule::k_by => {}
                other => unreachable!("the grammar has no such part of a grid: {other:?}"),
            }
        }
        grid
    }
}
