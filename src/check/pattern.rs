//! Tile patterns: the S of `c is S`, `count(S)`, `find(S)`, `cells(S)` and `tiles(S)`.

use super::checker::Checker;
use super::expr::Purpose;
use super::index::Kind;
use super::mismatch::Advice;
use super::names::EntryId;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, Expr, ExprKind, Pattern, Scan};
use crate::syntax::ast::{self, BinaryOp};
use crate::value::{TileKind, TileSet, Value};

impl<'a> Checker<'a> {
    pub(super) fn is(&mut self, left: &'a ast::Expr, at: Span, right: &'a ast::Expr, span: Span) -> Typed {
        let subject = self.expr_for(left, Purpose::Tile);
        match subject.ty {
            Ty::Cell => self.need_board(span),
            Ty::Tile | Ty::Unknown => {}
            Ty::Hole(_) => _ = self.undecided(&subject.ty, &Ty::Cell, span),
            _ => {
                let equal = if self.source(at) == "is" { "==" } else { "!=" };
                let advice = Advice::edit(format!("compare other values with `{equal}`"), at, equal);
                return self.refuse(&subject, "`is`", "a cell or a tile on its left", advice);
            }
        }
        // The symbols cover only the tiles of grids, so they say nothing of what another tile may be.
        let covered = if self.is_from_grid(&subject) { None } else { self.model.symbols.covered.take() };
        let pattern = self.pattern(right, "`is`");
        self.model.symbols.covered = covered.or(self.model.symbols.covered.take());
        Typed::new(ExprKind::Is(subject.boxed(), pattern), Ty::Bool, span)
    }

    pub(super) fn scan(&mut self, scan: Scan, pattern: Pattern, span: Span) -> Typed {
        self.need_board(span);
        let ty = match scan {
            Scan::Count => Ty::Int,
            Scan::Find => Ty::Cell,
            Scan::Cells => Ty::Cell.set(),
            Scan::Tiles => Ty::Tile.set(),
        };
        Typed::new(ExprKind::Scan(scan, pattern), ty, span)
    }

    pub(super) fn pattern(&mut self, expr: &'a ast::Expr, user: &str) -> Pattern {
        let mut pattern = Pattern::default();
        self.add_written(&mut pattern, expr, user);
        pattern
    }

    /// Whether the expression can be nothing but a pattern.
    pub(super) fn is_pattern(&self, expr: &ast::Expr) -> bool {
        matches!(expr.kind, ast::ExprKind::Binary { op: BinaryOp::Union, .. }) || self.as_symbol(expr).is_some()
    }

    fn as_symbol(&self, expr: &ast::Expr) -> Option<(EntryId, Span)> {
        let ast::ExprKind::Name(name) = &expr.kind else { return None };
        let entry = self.lookup(&name.text).filter(|&entry| self.names.entries[entry].kind == Kind::Symbol)?;
        Some((entry, name.span))
    }

    fn add_written(&mut self, pattern: &mut Pattern, expr: &'a ast::Expr, user: &str) {
        if let ast::ExprKind::Binary { op: BinaryOp::Union, left, right, .. } = &expr.kind {
            self.nested(expr.span, |checker| {
                checker.add_written(pattern, left, user);
                checker.add_written(pattern, right, user);
            });
        } else if let Some((entry, span)) = self.as_symbol(expr) {
            self.use_entry(entry, span);
            pattern.fixed = pattern.fixed.union(&self.model.symbols.all[self.names.entries[entry].id].tiles);
            let ranges = [TileKind::Char, TileKind::Number].map(|kind| pattern.fixed.ranges(kind).count());
            self.may_copy(ranges.iter().sum(), span);
        } else {
            let value = self.expr_for(expr, Purpose::Tile);
            self.add_value(pattern, value, user);
        }
    }

    pub(super) fn add_value(&mut self, pattern: &mut Pattern, value: Typed, user: &str) {
        let is_range = is_range(&value.kind);
        let value = self.tiles_for_ints(value, &if is_range { Ty::Tile.list() } else { Ty::Tile });
        match &value.ty {
            Ty::Tile => {}
            Ty::List(item) if is_range && **item == Ty::Tile => {}
            Ty::Hole(_) => _ = self.undecided(&value.ty, &Ty::Tile, value.span),
            _ => {
                let text = self.quote(value.span, "xs");
                let advice = match value.ty.item() {
                    Some(Ty::Int) if is_range => Advice::say("on a grid of characters, digits are `'1'..='9'`"),
                    Some(Ty::Tile) => Advice::say(format!("join tiles with `|`, or test `grid[c] in {text}`")),
                    Some(Ty::Cell) => Advice::say(format!("look for a cell with `c in {text}`")),
                    None if value.ty == Ty::Cell && user == "`is`" => {
                        Advice::say(format!("compare cells with `==`, or their tiles with `c is grid[{text}]`"))
                    }
                    _ => self.conversion(&value, &Ty::Tile),
                };
                self.refuse(&value, user, "a symbol or a tile", advice);
            }
        }
        match fixed_tiles(&value.kind) {
            Some(tiles) => {
                self.warn_if_uncovered(&tiles, value.span);
                pattern.fixed = pattern.fixed.union(&tiles);
            }
            None => pattern.computed.push(value.lower()),
        }
    }

    /// Checks the tile that is written to the board or fills a grid.
    pub(super) fn tile(&mut self, expr: &'a ast::Expr, user: &str) -> Expr {
        let value = self.expr_for(expr, Purpose::Tile);
        self.written_tile(value, user)
    }

    pub(super) fn written_tile(&mut self, value: Typed, user: &str) -> Expr {
        let value = self.tiles_for_ints(value, &Ty::Tile);
        if let Ty::Hole(_) = value.ty {
            return self.undecided(&value.ty, &Ty::Tile, value.span).lower();
        }
        if let Some(tiles) = fixed_tiles(&value.kind) {
            self.warn_if_uncovered(&tiles, value.span);
        }
        self.conform(value, &Ty::Tile, user)
    }

    pub(super) fn symbol_as_tile(&mut self, symbol: usize, entry: EntryId, span: Span) -> Typed {
        if let Some(tile) = self.model.symbols.all[symbol].tiles.single() {
            return Typed { kind: ExprKind::Const(Value::Tile(tile)), ty: Ty::Tile, span, origin: Some(entry) };
        }
        let name = self.name_of(entry);
        let help = match self.context {
            super::checker::Context::Input => "write out its tiles, as in `['<', '>']`".to_owned(),
            _ => format!("write one of its tiles, or use `c is {name}`, `cells({name})` or `tiles({name})`"),
        };
        self.report(self.not_one_tile(entry, span).with_help(help));
        Typed::unknown(span)
    }

    /// Reports a symbol of several tiles, or a `|`, after the operator at `at`, where `is` was meant.
    pub(super) fn refuse_symbol(&mut self, expr: &ast::Expr, at: Span, is: &str) -> bool {
        let diagnostic = match self.as_symbol(expr) {
            Some((entry, _)) if self.model.symbols.all[self.names.entries[entry].id].tiles.single().is_some() => {
                return false;
            }
            Some((entry, span)) => self.not_one_tile(entry, span),
            None if self.is_pattern(expr) => {
                Diagnostic::spec("misplaced-pattern", "tiles joined by `|` are not a value")
                    .at(expr.span, "this is a pattern")
            }
            None => return false,
        };
        self.report(diagnostic.with_help(format!("test for it with `{is}`")).with_fix(at, self.spaced(at, is)));
        true
    }

    fn not_one_tile(&self, entry: EntryId, span: Span) -> Diagnostic {
        let entry = &self.names.entries[entry];
        let amount = if self.model.symbols.all[entry.id].tiles.is_empty() { "no tile" } else { "several tiles" };
        Diagnostic::spec("not-one-tile", format!("the symbol `{}` has {amount}, so it is not a value", entry.name.text))
            .at(span, "one tile is needed here")
            .at(entry.source, "declared here")
    }
}

pub(super) fn is_range(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Binary(Binary::Range | Binary::RangeInclusive, ..))
}

/// The tiles of a constant tile, or of a range between two of one kind.
pub(super) fn fixed_tiles(kind: &ExprKind) -> Option<TileSet> {
    let tile = |kind: &ExprKind| if let ExprKind::Const(Value::Tile(tile)) = kind { Some(*tile) } else { None };
    match kind {
        ExprKind::Binary(op, a, b) if is_range(kind) => {
            let (first, last) = (tile(&a.kind)?, tile(&b.kind)?);
            let end = last.code() - i64::from(*op == Binary::Range);
            (first.kind() == last.kind()).then(|| TileSet::range(first.kind(), first.code(), end))
        }
        _ => tile(kind).map(TileSet::one),
    }
}
