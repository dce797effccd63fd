//! Making tables, and making a board of one.

use super::checker::Checker;
use super::expr::Purpose;
use super::holes::Fact;
use super::mismatch::Advice;
use super::operators::{operation, unary};
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Pattern, Scan, Unary};
use crate::syntax::ast::{self, Binder, Step};

impl<'a> Checker<'a> {
    /// `table(V)` or `table(E for c in XS)`.
    pub(super) fn table(&mut self, arg: &'a ast::Expr, span: Span) -> Typed {
        let ast::ExprKind::Generator(generator) = &arg.kind else {
            let value = self.expr(arg);
            self.need_board(span);
            let ty = self.table_of(&value);
            return unary(Unary::Fill, value, ty, span);
        };
        let (mut clauses, value) = self.generator(generator, arg.span);
        let ty = self.table_of(&value);
        let ([Step::For { binder: Binder::Name(_), values }], Some(Clause::For(local, cells))) =
            (&generator.steps[..], clauses.pop())
        else {
            self.report(
                Diagnostic::spec("table-form", "`table` takes one `for` over cells, and no `if`")
                    .at(arg.span, "each cell of a rectangle needs one value")
                    .with_help("write `table(E for c in box(a, b))`, and choose inside E with `if C { A } else { B }`"),
            );
            return Typed::unknown(span);
        };
        // The loop variable has the type that was inferred for the items.
        let variable = self.names.entries.iter().rfind(|entry| entry.id == local && entry.source == values.span);
        let item = variable.map_or(Ty::Unknown, |entry| entry.ty.clone());
        if !self.holes.unify(&item, &Ty::Cell, values.span) {
            let items = Typed::new(cells.kind, item.list(), values.span);
            return self.refuse(
                &items,
                "`table`",
                "cells",
                Advice::say("`box(a, b)` is the rectangle with two corners"),
            );
        }
        self.with_local(Typed::new(cells.kind, Ty::of(&cells.ty), cells.span), span, |cells| {
            let (clauses, list) = (vec![Clause::For(local, cells.clone().lower())], value.ty.clone().list());
            let values = Typed::new(ExprKind::Fold(Fold::List, clauses, value.boxed()), list, arg.span);
            operation(Binary::Tabulate, cells, values, ty, span)
        })
    }

    /// The type of a table of such values.
    fn table_of(&mut self, value: &Typed) -> Ty {
        if matches!(value.ty, Ty::Text | Ty::Table(_) | Ty::Costs) {
            let advice = Advice::say(match value.ty {
                Ty::Text => "use a tile, such as `'a'`; `picture(text)` makes a table of a text's characters",
                _ => "keep several tables in a list",
            });
            return self.mismatch(format!("a table cannot hold {}", self.describe(&value.ty)), &[value], advice).ty;
        }
        if self.is_too_deep(&value.ty, value.span) { Ty::Unknown } else { value.ty.clone().table() }
    }

    pub(super) fn mirror(&mut self, arg: &'a ast::Expr, span: Span) -> Typed {
        let table = self.expr(arg);
        match table.ty.clone() {
            ty @ Ty::Table(_) => unary(Unary::Mirror, table, ty, span),
            Ty::Hole(_) => {
                let entry = self.holes.at(self.instance(), span);
                self.undecided(&table.ty, &entry.table(), span)
            }
            Ty::List(_) => self.refuse(&table, "`mirror`", "a table", Advice::say("`reverse(XS)` turns a list round")),
            _ => self.refuse(&table, "`mirror`", "a table", None),
        }
    }

    /// `cells(S)` or `cells(t)`.
    pub(super) fn cells_of(&mut self, arg: &'a ast::Expr, span: Span) -> Typed {
        let mut pattern = Pattern::default();
        if self.is_pattern(arg) {
            pattern = self.pattern(arg, "`cells`");
        } else {
            let value = self.expr_for(arg, Purpose::Tile);
            // What could not be checked may have been a table, which needs no board.
            if matches!(value.ty, Ty::Table(_) | Ty::Unknown) {
                return unary(Unary::TableCells, value, Ty::Cell.set(), span);
            }
            self.add_value(&mut pattern, value, "`cells`");
        }
        self.scan(Scan::Cells, pattern, span)
    }

    /// The T of `grid = T`, as a table of tiles.
    pub(super) fn new_board(&mut self, table: Typed, user: &str) -> Expr {
        if self.board.is_none() {
            self.holes.learn(Fact::MakesBoard);
            if table.ty.entry() == Some(&Ty::Int) {
                self.holes.learn(Fact::MakesNumbers);
            }
        }
        let table = self.tiles_for_ints(table, &Ty::Tile.table());
        if table.ty == Ty::Costs {
            let advice = Advice::say("copy it first: `table(t[c] else -1 for c in cells())`");
            return self.refuse(&table, user, "a table of tiles", advice).lower();
        }
        self.conform(table, &Ty::Tile.table(), user)
    }
}
