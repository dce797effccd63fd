//! The items of a spec.

use super::{Builder, Children};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{
    Binder, Body, Broken, Init, Item, ItemKind, Look, LookPart, Param, Spec, Subject, Symbol, Text, TileLiteral,
    TileRange,
};
use crate::syntax::grammar::{Pair, Rule};

impl Builder<'_> {
    pub(super) fn spec(&mut self, tree: Pair) -> Spec {
        let mut spec = Spec::default();
        for pair in tree.into_inner() {
            match pair.as_rule() {
                Rule::separator | Rule::EOI => {}
                Rule::title => spec.title = Some(self.title(pair, &spec)),
                _ => spec.items.push(self.item(pair)),
            }
        }
        if spec.title.is_none() && !spec.items.iter().any(|item| matches!(item.kind, ItemKind::Error(_))) {
            let first = spec.items.first().map_or(Span::default(), |item| item.keyword);
            self.report(
                Diagnostic::spec("missing-title", "a spec starts with its title")
                    .at(first, "no title comes before this")
                    .with_help("add the line `puzzle \"Title\"`")
                    .with_fix(Span::new(first.start, first.start), "puzzle \"Title\"\n\n"),
            );
        }
        spec
    }

    fn title(&mut self, pair: Pair, so_far: &Spec) -> Text {
        let span = self.span(&pair);
        if let Some(first) = &so_far.title {
            let error = Diagnostic::spec("misplaced-title", "this spec already has a title");
            let error = error.at(span, "a second title").at(first.span, "the first");
            self.report(error.with_help("keep one puzzle in each file"));
        } else if let Some(item) = so_far.items.iter().find(|item| !matches!(item.kind, ItemKind::Error(_))) {
            let error = Diagnostic::spec("misplaced-title", "the title must come first");
            let error = error.at(span, "the title").at(item.keyword, "this comes before it");
            self.report(error.with_help("move the `puzzle` line to the top"));
        }
        self.plain_text(&Children::of(pair).get(Rule::text))
    }

    fn item(&mut self, pair: Pair) -> Item {
        let span = self.span(&pair);
        let mut parts = Children::of(pair.clone());
        let keyword = self.span(&parts.first());
        let kind = match pair.as_rule() {
            Rule::input => ItemKind::Input(self.block(parts.get(Rule::block))),
            Rule::after => ItemKind::After(self.block(parts.get(Rule::block))),
            Rule::judge => ItemKind::Judge(self.block(parts.get(Rule::block))),
            Rule::script => ItemKind::Script(self.block(parts.get(Rule::block))),
            Rule::answer => ItemKind::Answer(self.value(&mut parts)),
            Rule::symbols => ItemKind::Symbols(self.entries(parts, Rule::symbol, Self::symbol)),
            Rule::looks => ItemKind::Looks(self.entries(parts, Rule::look, Self::look)),
            Rule::state => ItemKind::State(self.entries(parts, Rule::variable, Self::init)),
            Rule::definition => match self.binder(parts.first()) {
                Binder::Name(name) => ItemKind::Let { name, value: self.value(&mut parts) },
                Binder::Tuple(_, names) => {
                    let error = Diagnostic::spec("misplaced-pattern", "a top-level `let` declares one name");
                    let help = "name a record, as in `let best = (size = …, at = …)`, and use `best.size`";
                    self.report(error.at(names, "only a block or a generator can take a tuple apart").with_help(help));
                    ItemKind::Error(self.broken(&pair))
                }
            },
            Rule::function => ItemKind::Fn {
                name: self.declared(&parts.first()),
                params: Children::of(pair).all(Rule::name).skip(1).map(|name| self.declared(&name)).collect(),
                body: match parts.any_of(&[Rule::expr, Rule::block]) {
                    block if block.as_rule() == Rule::block => Body::Block(self.block(block)),
                    value => Body::Expr(self.whole(value)),
                },
            },
            Rule::enum_item => ItemKind::Enum {
                name: self.declared(&parts.first()),
                variants: parts.all(Rule::name).map(|name| self.declared(&name)).collect(),
            },
            Rule::move_item => ItemKind::Move {
                name: self.name(&parts.first()),
                params: Children::of(pair).all(Rule::param).map(|param| self.param(param)).collect(),
                body: self.block(parts.get(Rule::block)),
            },
            Rule::example => {
                let mut text = || self.plain_text(&parts.any_of(&[Rule::text, Rule::long_text]));
                ItemKind::Example { input: text(), output: text() }
            }
            Rule::broken => ItemKind::Error(self.broken(&pair)),
            other => unreachable!("the grammar has no such item: {other:?}"),
        };
        Item { kind, keyword, span }
    }

    fn entries<T>(&mut self, parts: Children, rule: Rule, build: fn(&mut Self, Pair) -> T) -> Vec<Result<T, Broken>> {
        let entry = |pair: Pair| match pair.as_rule() {
            Rule::broken => Some(Err(self.broken(&pair))),
            other => (other == rule).then(|| Ok(build(self, pair))),
        };
        parts.filter_map(entry).collect()
    }

    fn symbol(&mut self, pair: Pair) -> Symbol {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let name = self.declared(&parts.first());
        let mut symbol = Symbol { name, tiles: Vec::new(), blocks: None, once: None, value: None, span };
        for part in parts {
            let span = self.span(&part);
            match part.as_rule() {
                Rule::tile_range => symbol.tiles.push(self.tile_range(part)),
                Rule::k_blocks => self.once(&mut symbol.blocks, span, &part),
                Rule::k_once => self.once(&mut symbol.once, span, &part),
                Rule::worth => {
                    let value = self.signed(Children::of(part.clone()).get(Rule::signed));
                    self.once(&mut symbol.value, value, &part);
                }
                Rule::bar | Rule::gap => {}
                other => unreachable!("the grammar has no such part of a symbol: {other:?}"),
            }
        }
        symbol
    }

    fn look(&mut self, pair: Pair) -> Look {
        let mut parts = Children::of(pair);
        let subject = match parts.first() {
            name if name.as_rule() == Rule::name => Subject::Name(self.name(&name)),
            tiles => Subject::Tiles(self.tile_range(tiles)),
        };
        let part = |part: Pair| match part.as_rule() {
            Rule::name => LookPart::Word(self.name(&part)),
            Rule::tile => LookPart::Quoted(Text { value: self.tile(&part).to_string(), span: self.span(&part) }),
            _ => LookPart::Quoted(self.plain_text(&part)),
        };
        Look { subject, parts: parts.map(part).collect() }
    }

    fn tile_range(&mut self, pair: Pair) -> TileRange {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let first = self.tile_literal(parts.first());
        let dots = parts.next_if(Rule::dots);
        let last = parts.last().map(|last| self.tile_literal(last));
        TileRange { first, last, inclusive: dots.is_none_or(|dots| dots.as_str() == "..="), span }
    }

    fn tile_literal(&mut self, pair: Pair) -> TileLiteral {
        match pair.as_rule() {
            Rule::tile => TileLiteral::Char(self.tile(&pair)),
            Rule::signed => TileLiteral::Number(self.signed(pair).0),
            other => unreachable!("the grammar has no such tile: {other:?}"),
        }
    }

    /// A state variable, or its start after `from`.
    pub(super) fn init(&mut self, pair: Pair) -> Init {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let name = self.declared(&parts.first());
        let several = parts.first().as_rule() == Rule::k_in;
        Init { name, several, value: self.value(&mut parts), span }
    }

    fn param(&mut self, pair: Pair) -> Param {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let name = self.declared(&parts.first());
        let values = self.value(&mut parts);
        let filter = parts.next_if(Rule::k_if).map(|_| self.value(&mut parts));
        Param { name, values, filter, span }
    }
}
