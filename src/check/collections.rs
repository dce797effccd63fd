//! Slices, and the built-in functions that make something of a whole list or set.

use super::builtins;
use super::checker::Checker;
use super::expr::Purpose;
use super::mismatch::Advice;
use super::operators::{operation, unary};
use super::pattern::is_range;
use super::types::{Ty, Typed};
use crate::diagnostic::Span;
use crate::model::{Binary, Expr, ExprKind, Fold, Pattern, Scan, Ternary, Unary};
use crate::syntax::ast;
use crate::value::Value;

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn slice(
        &mut self,
        base: &'a ast::Expr,
        [first, end]: [Option<&'a ast::Expr>; 2],
        is_inclusive: bool,
        span: Span,
    ) -> Typed {
        let items = self.expr(base);
        let item = self.items_of(&items, "a slice");
        let mut bound =
            |bound: &'a ast::Expr| Typed::new(self.expect(bound, &Ty::Int, "a slice").kind, Ty::Int, bound.span);
        let first = first.map_or(Typed::int(0, span), &mut bound);
        let end = match end.map(bound) {
            // No list is that long, and the sum cannot overflow.
            Some(last) if is_inclusive => {
                let last = operation(Binary::Min, last, Typed::int(1 << 61, span), Ty::Int, span);
                operation(Binary::Add, last, Typed::int(1, span), Ty::Int, span)
            }
            Some(end) => end,
            None => Typed::new(ExprKind::Const(Value::Infinity), Ty::Int, span),
        };
        Typed::new(
            ExprKind::Ternary(Ternary::Slice, Box::new([items, first, end].map(Typed::lower))),
            item.list(),
            span,
        )
    }

    /// The built-in function of this name that takes one list or set.
    pub(super) fn of_items(&mut self, name: &str, arg: &'a ast::Expr, span: Span) -> Typed {
        let (items, user) = (self.expr(arg), &format!("`{name}`"));
        let item = self.items_of(&items, user);
        let (op, ty) = match name {
            "sort" => {
                self.need_comparable(&item, items.span, user);
                (Unary::Sort, item.list())
            }
            "join" => (Unary::Join, Ty::Text),
            "reverse" => (Unary::Reverse, item.list()),
            "set" => return Typed { span, ..self.mapped(items, Fold::Set, |_, item| item) },
            "orderings" => (Unary::Orderings, self.collection(Fold::List, item.list(), span)),
            "steps" => match item {
                Ty::Int => (Unary::Steps, Ty::Int.list()),
                Ty::Cell => (Unary::Steps, Ty::Dir.list()),
                Ty::Hole(_) => return self.undecided(&item, &Ty::Int, span),
                _ => return self.refuse(&items, user, "ints or cells", None),
            },
            "box" if self.holes.unify(&item, &Ty::Cell, span) => (Unary::BoxRound, Ty::Cell.set()),
            "box" => return self.refuse(&items, user, "cells", None),
            other => unreachable!("it takes no one list: {other}"),
        };
        unary(op, items, ty, span)
    }

    pub(super) fn index_of(&mut self, items: &'a ast::Expr, item: &'a ast::Expr, span: Span) -> Typed {
        let (items, item) = (self.expr(items), self.expr(item));
        let (item, items) = self.sought(item, items, "`index`", span);
        operation(Binary::IndexOf, items, item, Ty::Int, span)
    }

    pub(super) fn subsets(&mut self, items: &'a ast::Expr, size: &'a ast::Expr, span: Span) -> Typed {
        let items = self.expr(items);
        let (item, size) = (self.items_of(&items, "`subsets`"), self.expect(size, &Ty::Int, "`subsets`"));
        let set = self.collection(Fold::Set, item, items.span);
        let ty = self.collection(Fold::List, set, span);
        Typed::new(ExprKind::Binary(Binary::Subsets, items.boxed(), Box::new(size)), ty, span)
    }

    /// `regions(…)`, or with a cell `region(…)`.
    pub(super) fn regions(
        &mut self,
        cell: Option<&'a ast::Expr>,
        cells: &'a ast::Expr,
        links: Option<&'a ast::Expr>,
        span: Span,
    ) -> Typed {
        let user = if cell.is_some() { "`region`" } else { "`regions`" };
        let cell = cell.map(|cell| self.expect(cell, &Ty::Cell, user));
        let (cells, links) = (self.cells_or_pattern(cells, user), self.links(links, user, span));
        match cell {
            Some(cell) => {
                Typed::new(ExprKind::Ternary(Ternary::Region, Box::new([cell, cells, links])), Ty::Cell.set(), span)
            }
            None => {
                Typed::new(ExprKind::Binary(Binary::Regions, cells.into(), links.into()), Ty::Cell.set().list(), span)
            }
        }
    }

    fn cells_or_pattern(&mut self, arg: &'a ast::Expr, user: &str) -> Expr {
        if self.is_pattern(arg) {
            let pattern = self.pattern(arg, user);
            return self.scan(Scan::Cells, pattern, arg.span).lower();
        }
        let value = self.expr_for(arg, Purpose::Tile);
        if value.ty == Ty::Tile || is_range(&value.kind) {
            let mut pattern = Pattern::default();
            self.add_value(&mut pattern, value, user);
            return self.scan(Scan::Cells, pattern, arg.span).lower();
        }
        match value.ty.item() {
            Some(item) if self.holes.unify(item, &Ty::Cell, arg.span) => {}
            None if matches!(value.ty, Ty::Hole(_)) => _ = self.undecided(&value.ty, &Ty::Cell.set(), arg.span),
            _ => {
                _ = self.refuse(
                    &value,
                    user,
                    "a symbol, or a list or a set of cells",
                    self.conversion(&value, &Ty::Tile),
                )
            }
        }
        value.lower()
    }

    fn links(&mut self, links: Option<&'a ast::Expr>, user: &str, span: Span) -> Expr {
        let Some(links) = links.map(|links| self.expr(links)) else {
            let (kind, ty) = builtins::value("orthogonal").expect("it is built in");
            return Typed::new(kind, ty, span).lower();
        };
        let (link, pair) = (self.items_of(&links, user), self.tuple_type(vec![Ty::Cell; 2]));
        match link {
            Ty::Hole(_) => _ = self.undecided(&link, &Ty::Dir, links.span),
            _ if link == Ty::Dir || self.holes.unify(&link, &pair, links.span) => {}
            _ => {
                let advice = Advice::say("links are directions, as in `compass`, or pairs of cells, as in `[(a, b)]`");
                self.refuse(&links, user, "links", advice);
            }
        }
        links.lower()
    }
}
