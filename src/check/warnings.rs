//! What is legal but surely a slip.

use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::index::Kind;
use super::pattern::fixed_tiles;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, Expr, ExprKind, GridForm, Unary};
use crate::syntax::ast;
use crate::value::{TileKind, TileSet, Value};

impl<'a> Checker<'a> {
    /// Checks the condition of `user`, and warns if it can never change.
    pub(super) fn condition(&mut self, written: &'a ast::Expr, user: &str) -> Expr {
        let condition = self.expect(written, &Ty::Bool, user);
        let label = match (&condition.kind, user) {
            // Each of these is the plain way to say "always" or "never".
            (ExprKind::Const(Value::Bool(true)), "`while`" | "`stop if`" | "`seek`") => return condition,
            (ExprKind::Const(Value::Bool(false)), "`require`") => return condition,
            (ExprKind::Const(Value::Bool(value)), _) => format!("always {value}"),
            (ExprKind::Binary(_, a, b), _) if a == b && !is_constant(a) => "both sides are the same".to_owned(),
            _ if is_constant(&condition) => "nothing in it can vary".to_owned(),
            _ => return condition,
        };
        let diagnostic = Diagnostic::spec("constant-condition", format!("the condition of this {user} never changes"));
        self.report(
            diagnostic.warning().at(condition.span, label).with_help("test a variable, or remove the condition"),
        );
        condition
    }

    pub(super) fn warn_if_never_equal(&mut self, a: &Typed, b: &Typed) {
        for (found, literal) in [(a, b), (b, a)] {
            if found.ty == Ty::Tile
                && self.is_from_grid(found)
                && let Some(tiles) = fixed_tiles(&literal.kind)
            {
                self.warn_if_uncovered(&tiles, literal.span);
            }
        }
    }

    /// Whether the value is a cell, or the tile on a cell of the board or of a grid that was read.
    pub(super) fn is_from_grid(&self, value: &Typed) -> bool {
        match value.kind {
            ExprKind::Unary(Unary::TileAt, _) => true,
            ExprKind::Binary(Binary::Lookup, ..) => {
                value.origin.is_some_and(|table| self.names.entries[table].kind == Kind::Read)
            }
            _ => value.ty == Ty::Cell,
        }
    }

    pub(super) fn warn_if_uncovered(&mut self, tiles: &TileSet, span: Span) {
        let Some(covered) = &self.model.symbols.covered else { return };
        if tiles.is_empty() || tiles.overlaps(covered) {
            return;
        }
        let is_char = |tiles: &TileSet| tiles.ranges(TileKind::Char).next().is_some();
        let help = match is_char(tiles) && !is_char(covered) {
            true => "the symbols' tiles are numbers, which are written without quotes",
            false => "add it to `symbols`, or correct it",
        };
        let diagnostic =
            Diagnostic::spec("tile-without-symbol", format!("no symbol covers {}", self.quote(span, "this")));
        self.report(diagnostic.warning().at(span, "no cell can hold this").with_help(help));
    }

    /// Warns of a board of characters whose symbols are all numbers, and of the reverse.
    pub(super) fn warn_of_symbol_kind(&mut self, board: &GridForm, span: Span) {
        let (kind, holds, given, help) = match board.notation().map(|notation| notation.kind()) {
            None => return,
            Some(TileKind::Number) => {
                (TileKind::Number, "numbers", "characters", "write the tiles without quotes, or leave out `of numbers`")
            }
            Some(TileKind::Char) => {
                (TileKind::Char, "characters", "numbers", "write the tiles as `'0'`, or read `grid H by W of numbers`")
            }
        };
        let symbols = &self.model.symbols.all;
        if let Some(first) = symbols.first()
            && symbols.iter().all(|symbol| symbol.tiles.ranges(kind).next().is_none())
        {
            let diagnostic = Diagnostic::spec("symbol-kind", "no symbol covers any tile of the board").warning();
            let diagnostic = diagnostic.at(span, format!("this reads {holds}"));
            self.report(diagnostic.at(first.span, format!("the symbols are {given}")).with_help(help));
        }
    }

    pub(super) fn warn_of_unused(&mut self) {
        // A name in a function is used if any copy of it is.
        let used: FxHashSet<_> =
            self.names.entries.iter().filter(|entry| entry.used).map(|entry| entry.name.span).collect();
        for id in 0..self.names.entries.len() {
            let entry = &self.names.entries[id];
            let name = &entry.name.text;
            if used.contains(&entry.name.span) || name.starts_with('_') {
                continue;
            }
            let diagnostic = match entry.kind {
                Kind::Move if !self.used_moves[entry.id] => {
                    Diagnostic::spec("unused-move", format!("the move `{name}` is never tried"))
                        .at(entry.name.span, "no query, `seek`, `play` or `take` uses it")
                        .with_help("name it in a `using` clause, or remove it")
                }
                Kind::Function => Diagnostic::spec("unused-function", format!("the function `{name}` is never called"))
                    .at(entry.name.span, "declared here")
                    .with_help("call it or remove it"),
                Kind::Variable if self.model.here == Some(entry.id) => continue,
                Kind::Variable | Kind::Let | Kind::Local | Kind::Parameter => {
                    Diagnostic::spec("unused-variable", format!("the value of `{name}` is never used"))
                        .at(entry.name.span, entry.kind.noun())
                        .with_help(format!("use it or remove it; if it is meant to be unused, call it `_{name}`"))
                }
                _ => continue,
            };
            self.report(diagnostic.warning());
        }
    }
}

fn is_constant(expr: &Expr) -> bool {
    use ExprKind::*;
    !expr.any(&|part| match part.kind {
        Unary(op, _) => op.row().effects.reads_shape,
        Binary(op, ..) => op.row().effects.reads_shape,
        Ternary(..) | Record(_) | Const(_) | And(..) | Or(..) | Else(..) | If(..) | Point(_) | List(_) | Set(_) => {
            false
        }
        Global(_) | Local(_) | Var(_) | Spent | Measure(_) | Is(..) | Scan(..) | Text(_) | Field(..) => true,
        Changed | Board | Block(_) | Recursive(..) | Recurse(..) | Take(..) => true,
        Fold(..) | Call(..) | Query(_) | Seek(_) | Trail(_) => true,
    })
}
