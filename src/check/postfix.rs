//! `base[index]` and `base.property`.

use super::builtins::{BUILTINS, PROPERTIES};
use super::checker::Checker;
use super::mismatch::Advice;
use super::operators::unary;
use super::types::{Ty, Typed};
use super::unknown::{did_you_mean, listed, nearest};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, Expr, ExprKind, Type, Unary};
use crate::syntax::ast::{self, Name};

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn indexed(&mut self, base: &'a ast::Expr, index: &'a ast::Expr, span: Span) -> Typed {
        if let ast::ExprKind::Name(name) = &base.kind
            && self.is_builtin(name, "grid")
        {
            let cell = self.board_cell(name, index);
            return Typed::new(ExprKind::Unary(Unary::TileAt, Box::new(cell)), Ty::Tile, span);
        }
        let base = self.expr(base);
        self.entry_at(base, index, span)
    }

    /// The `c` of `grid[c]`.
    pub(super) fn board_cell(&mut self, grid: &Name, index: &'a ast::Expr) -> Expr {
        self.use_builtin(&BUILTINS, grid);
        self.need_board(grid.span);
        let cell = self.expr(index);
        if cell.ty == Ty::Int {
            let advice = Advice::say("name the cell by its row and column: `grid[cell(r, c)]`");
            return self.refuse(&cell, "`grid[…]`", "a cell", advice).lower();
        }
        self.conform(cell, &Ty::Cell, "`grid[…]`")
    }

    pub(super) fn entry_at(&mut self, base: Typed, index: &'a ast::Expr, span: Span) -> Typed {
        let (op, key, user, ty) = match &base.ty {
            Ty::Costs => (Binary::Lookup, Ty::Cell, "a table's index", Ty::Int),
            Ty::Table(entry) => (Binary::Lookup, Ty::Cell, "a table's index", (**entry).clone()),
            Ty::Record(id, _) if self.model.records[*id as usize].is_tuple() => {
                let advice = Advice::say(format!("take it apart: `let (a, b) = {}`", self.quote(base.span, "t")));
                (Binary::Index, Ty::Unknown, "", self.refuse(&base, "`[…]`", "a list, a set or a table", advice).ty)
            }
            Ty::List(item) | Ty::Set(item) => (Binary::Index, Ty::Int, "an index", (**item).clone()),
            Ty::Hole(_) => {
                // A cell selects from a table, and anything else from a list.
                if self.expr(index).ty == Ty::Cell {
                    let entry = self.holes.at(self.instance(), base.span);
                    self.undecided(&base.ty, &entry.table(), span);
                } else {
                    self.items_of(&base, "");
                }
                return Typed::unknown(span);
            }
            // `grid[r][c]` has been reported at its `r`.
            _ if matches!(&base.kind, ExprKind::Unary(Unary::TileAt, cell) if cell.ty != Type::Cell) => {
                (Binary::Index, Ty::Unknown, "", Ty::Unknown)
            }
            _ => (Binary::Index, Ty::Unknown, "", self.refuse(&base, "`[…]`", "a list, a set or a table", None).ty),
        };
        let (origin, index) = (base.origin, self.expect(index, &key, user));
        Typed { kind: ExprKind::Binary(op, base.boxed(), Box::new(index)), ty, span, origin }
    }

    #[inline(never)]
    pub(super) fn property(&mut self, base: &'a ast::Expr, name: &'a Name, span: Span) -> Typed {
        if let ast::ExprKind::Name(owner) = &base.kind
            && self.lookup(&owner.text).is_none()
            && self.names.enums.contains_key(&*owner.text)
        {
            self.report(
                Diagnostic::spec("not-a-value", format!("`{}` is an enum, not a value", owner.text))
                    .at(owner.span, "this is not needed")
                    .with_help(format!("a variant is written alone: `{}`", name.text))
                    .with_fix(span, &name.text),
            );
            return Typed::unknown(span);
        }
        let base = self.expr(base);
        if let Ty::Record(..) = base.ty {
            let Some((place, ty, origin)) = self.field(&base, name) else { return Typed::unknown(span) };
            return Typed { kind: ExprKind::Field(base.boxed(), place), ty, span, origin };
        }
        self.use_builtin(PROPERTIES, name);
        if let Ty::Hole(_) = base.ty {
            // A field's name tells too little of its record, whose type a later pass may know.
            if PROPERTIES.iter().all(|known| known.name != name.text) {
                return Typed::unknown(span);
            }
            let likely = [Ty::Cell, Ty::Dir].into_iter().find(|ty| property_of(ty, &name.text).is_some());
            return self.undecided(&base.ty, &likely.unwrap_or(Ty::Tile.table()), span);
        }
        let Some((op, ty)) = property_of(&base.ty, &name.text) else { return self.unknown_property(&base, name) };
        if base.ty == Ty::Cell && matches!(op, Unary::Value | Unary::Dir) {
            self.need_board(span);
            return unary(op, unary(Unary::TileAt, base, Ty::Tile, span), ty, span);
        }
        unary(op, base, ty, span)
    }

    fn unknown_property(&mut self, base: &Typed, name: &Name) -> Typed {
        let known = PROPERTIES.iter().map(|known| known.name);
        let known: Vec<_> = known.filter(|known| property_of(&base.ty, known).is_some()).collect();
        let (owner, text) = (self.describe(&base.ty), self.quote(base.span, "xs"));
        let message = format!("{owner} has no `.{}`", name.text);
        let has =
            || format!("{owner} has {}", listed(&known.iter().map(|known| format!(".{known}")).collect::<Vec<_>>()));
        if PROPERTIES.iter().any(|known| known.name == name.text) {
            let advice = match (&base.ty, &*name.text) {
                (Ty::Cell, side @ ("left" | "right")) => {
                    Advice::say(format!("the cell beside it is `{text} + {side}`"))
                }
                (Ty::Tile, "row" | "col" | "layer") => self.conversion(base, &Ty::Cell),
                _ if known.is_empty() => None,
                _ => Advice::say(has()),
            };
            return self.mismatch(message, &[base], advice);
        }
        if base.ty != Ty::Unknown {
            let diagnostic =
                Diagnostic::spec("unknown-property", message).at(name.span, "unknown property").at(base.span, &owner);
            self.report(match (nearest(&name.text, &known), nearest(&name.text, &["count"])) {
                (Some(meant), _) => did_you_mean(diagnostic, name, meant),
                (_, Some(_)) if base.ty.item().is_some() => diagnostic
                    .with_help(format!("the number of its items is `count({text})`"))
                    .with_fix(base.span.to(name.span), format!("count({})", self.source(base.span))),
                _ if known.is_empty() => diagnostic,
                _ => diagnostic.with_help(has()),
            });
        }
        Typed::unknown(base.span.to(name.span))
    }
}

fn property_of(ty: &Ty, name: &str) -> Option<(Unary, Ty)> {
    Some(match (ty, name) {
        (Ty::Cell | Ty::Dir, "row") => (Unary::Row, Ty::Int),
        (Ty::Cell | Ty::Dir, "col") => (Unary::Col, Ty::Int),
        (Ty::Cell | Ty::Dir, "layer") => (Unary::Layer, Ty::Int),
        (Ty::Cell | Ty::Tile, "value") => (Unary::Value, Ty::Int),
        (Ty::Cell | Ty::Tile, "dir") => (Unary::Dir, Ty::Dir),
        (Ty::Dir, "left") => (Unary::Left, Ty::Dir),
        (Ty::Dir, "right") => (Unary::Right, Ty::Dir),
        (Ty::Dir, "back") => (Unary::Back, Ty::Dir),
        (Ty::Dir, "axis") => (Unary::Axis, Ty::AXIS),
        (Ty::Dir, "letter") => (Unary::Letter, Ty::Tile),
        (Ty::Table(_), "rows") => (Unary::TableRows, Ty::Int),
        (Ty::Table(_), "cols") => (Unary::TableCols, Ty::Int),
        (Ty::Table(_), "left") => (Unary::TurnLeft, ty.clone()),
        (Ty::Table(_), "right") => (Unary::TurnRight, ty.clone()),
        (Ty::Table(_), "back") => (Unary::TurnBack, ty.clone()),
        _ => return None,
    })
}
