//! The `symbols` item.

use super::checker::Checker;
use super::index::Kind;
use super::types::Ty;
use crate::diagnostic::Diagnostic;
use crate::model::{Symbol, Symbols};
use crate::syntax::ast::{self, TileLiteral};
use crate::value::{Tile, TileKind, TileSet};

/// Tile sets are merged and compared one by one, which takes quadratic time.
const MAX_RANGES: usize = 2000;

impl<'a> Checker<'a> {
    pub(super) fn declare_symbols(&mut self, entries: &'a [Result<ast::Symbol, ast::Broken>]) {
        let mut symbols = std::mem::take(&mut self.model.symbols.all);
        let mut ranges = symbols.len();
        for entry in entries {
            let symbol = match entry {
                Ok(symbol) => symbol,
                Err(broken) => {
                    self.doubt(broken);
                    continue;
                }
            };
            ranges += symbol.tiles.len();
            if ranges > MAX_RANGES {
                let message = format!("the symbols list over {MAX_RANGES} tiles and ranges");
                self.report_too_large(symbol.name.span, message, "use ranges, as in `'a'..='z'`");
                break;
            }
            let tiles = symbol.tiles.iter().fold(TileSet::default(), |tiles, range| tiles.union(&self.tiles(range)));
            self.numbers |= tiles.ranges(TileKind::Number).next().is_some();
            let ty = if tiles.single().is_some() { Ty::Tile } else { Ty::Unknown };
            self.declare(&symbol.name, Kind::Symbol, symbols.len(), ty, symbol.span);
            let symbol = Symbol {
                name: symbol.name.text.clone(),
                span: symbol.span,
                tiles,
                blocks: symbol.blocks.is_some(),
                once: symbol.once.is_some(),
                value: symbol.value.map(|(value, _)| value),
            };
            self.refuse_conflict(&symbol, &symbols);
            symbols.push(symbol);
        }
        self.model.symbols = Symbols::new(symbols);
    }

    pub(super) fn tiles(&mut self, range: &ast::TileRange) -> TileSet {
        let (first, last) = (tile(range.first), tile(range.last.unwrap_or(range.first)));
        if first.kind() != last.kind() {
            self.report(
                Diagnostic::spec("mixed-range", "a range of tiles cannot join a character and a number")
                    .at(range.span, "the ends differ")
                    .with_help("write `'0'..='9'` for a grid of characters, or `0..=9` for a grid `of numbers`"),
            );
            return TileSet::one(first);
        }
        let tiles = TileSet::range(first.kind(), first.code(), last.code().saturating_sub(i64::from(!range.inclusive)));
        if tiles.is_empty() {
            let diagnostic = Diagnostic::spec("empty-range", "this range holds no tile").warning();
            self.report(diagnostic.at(range.span, "it ends before it starts").with_help("put the lower end first"));
        }
        tiles
    }

    fn refuse_conflict(&mut self, symbol: &Symbol, earlier: &[Symbol]) {
        let Some(value) = symbol.value else { return };
        let conflict =
            |other: &'_ Symbol| other.value.filter(|given| *given != value && other.tiles.overlaps(&symbol.tiles));
        if let Some((other, given)) = earlier.iter().find_map(|other| Some((other, conflict(other)?))) {
            let message = format!("`{}` and `{}` give a tile two values", other.name, symbol.name);
            self.report(
                Diagnostic::spec("conflicting-values", message)
                    .at(symbol.span, format!("{value} here"))
                    .at(other.span, format!("{given} here"))
                    .with_help("symbols may share a tile, but then only one `value` can apply to it"),
            );
        }
    }
}

fn tile(literal: TileLiteral) -> Tile {
    match literal {
        TileLiteral::Char(char) => Tile::Char(char),
        TileLiteral::Number(number) => Tile::Number(number),
    }
}
