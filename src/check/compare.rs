//! Comparisons and `in`, where on a grid of numbers an int may stand for its tile.

use super::checker::Checker;
use super::holes::Guess;
use super::mismatch::Advice;
use super::operators::{operation, unary};
use super::types::{Ty, Typed};
use crate::diagnostic::Span;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Type, Unary};
use crate::syntax::ast;
use crate::value::{Tile, Value};

impl<'a> Checker<'a> {
    pub(super) fn comparison(
        &mut self,
        op: Binary,
        at: Span,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        span: Span,
    ) -> Typed {
        let equality = matches!(op, Binary::Equal | Binary::NotEqual);
        let is = if op == Binary::Equal { "is" } else { "is not" };
        let mut a = self.expr(left);
        if equality && self.refuse_symbol(right, at, is) {
            return Typed::unknown(span);
        }
        let mut b = self.expr(right);
        if equality {
            a = self.for_comparing(a, &b.ty);
            b = self.for_comparing(b, &a.ty);
            self.warn_if_never_equal(&a, &b);
        } else if a.ty.entry().is_some() {
            a = self.tiles_for_ints(a, &b.ty);
            b = self.tiles_for_ints(b, &a.ty);
        }
        if self.agree(&a.ty, &b.ty, span) {
            let need = if equality { Self::need_equatable } else { Self::need_comparable };
            need(self, &a.ty, a.span, "a comparison");
        } else {
            let advice = match (&a.ty, &b.ty) {
                (Ty::Cell, Ty::Tile) if equality => {
                    Advice::edit(format!("test a cell's tile with `{is}`"), at, self.spaced(at, is))
                }
                (ty, Ty::List(item) | Ty::Set(item)) if equality && **item == *ty => {
                    let word = if op == Binary::Equal { "in" } else { "not in" };
                    Advice::edit(format!("look for an item with `{word}`"), at, self.spaced(at, word))
                }
                (Ty::Cell, Ty::Text) => Advice::say("test a cell's tile with `is` and single quotes: `c is '#'`"),
                _ => self.reconciliation(&a, &b),
            };
            let message = format!("cannot compare {} with {}", self.describe(&a.ty), self.describe(&b.ty));
            self.mismatch(message, &[&b, &a], advice);
        }
        operation(op, a, b, Ty::Bool, span)
    }

    pub(super) fn membership(&mut self, left: &'a ast::Expr, at: Span, right: &'a ast::Expr, span: Span) -> Typed {
        let is = if self.source(at) == "in" { "is" } else { "is not" };
        let value = self.expr(left);
        if self.refuse_symbol(right, at, is) {
            return Typed::unknown(span);
        }
        let items = self.expr(right);
        if items.ty == Ty::Tile {
            let advice = Advice::edit(format!("test for a tile with `{is}`"), at, self.spaced(at, is));
            return self.refuse(&items, "`in`", "a list or a set", advice);
        }
        if items.ty.entry().is_some() {
            if value.ty == Ty::Tile {
                let advice = Advice::say("to look for a tile, write `any(t[c] == x for c in cells(t))`");
                return self.refuse(&value, "`in` a table", "a cell", advice);
            }
            let cell = Box::new(self.conform(value, &Ty::Cell, "`in` a table"));
            return Typed::new(ExprKind::Binary(Binary::OnTable, cell, items.boxed()), Ty::Bool, span);
        }
        let (value, items) = self.sought(value, items, "`in`", span);
        operation(Binary::In, value, items, Ty::Bool, span)
    }

    /// A value and the list or set in which `user` looks for it, brought to one type.
    pub(super) fn sought(&mut self, value: Typed, items: Typed, user: &str, span: Span) -> (Typed, Typed) {
        let items = match (&value.ty, items.ty.item()) {
            (Ty::List(_), Some(Ty::Text)) | (Ty::Table(_), Some(Ty::Table(_))) => {
                self.mapped(items, Fold::List, |checker, item| checker.for_comparing(item, &value.ty))
            }
            _ => self.tiles_for_ints(items, &value.ty.clone().list()),
        };
        let item = self.items_of(&items, user);
        let value = self.for_comparing(value, &item);
        if self.agree(&value.ty, &item, span) {
            self.need_equatable(&value.ty, value.span, user);
        } else {
            let message = format!("cannot look for {} in {}", self.describe(&value.ty), self.describe(&items.ty));
            let advice = match (&value.ty, &item) {
                (Ty::Text, Ty::Tile) if self.conversion(&value, &item).is_none() => {
                    Advice::say("`in` looks for one item, and never for a part of a word")
                }
                _ => self.conversion(&value, &item),
            };
            self.mismatch(message, &[&value, &items], advice);
        }
        (value, items)
    }

    /// The value as `==` compares it with one of type `other`: a text stands for its characters, as an int for its tile.
    fn for_comparing(&mut self, value: Typed, other: &Ty) -> Typed {
        let (characters, span) = (Ty::Tile.list(), value.span);
        if value.ty == Ty::Text && matches!(other, Ty::List(_)) && self.holes.fits(other, &characters) {
            return unary(Unary::Characters, value, characters, span);
        }
        self.tiles_for_ints(value, other)
    }

    /// The list or the set of what `convert` makes of each item.
    pub(super) fn mapped(
        &mut self,
        items: Typed,
        shape: Fold,
        convert: impl FnOnce(&mut Self, Typed) -> Typed,
    ) -> Typed {
        let (item, span) = (items.ty.item().cloned().unwrap_or(Ty::Unknown), items.span);
        let local = self.new_local("item", &item);
        let converted = convert(self, Typed::new(ExprKind::Local(local), item, span));
        let ty = self.collection(shape, converted.ty.clone(), span);
        Typed::new(ExprKind::Fold(shape, vec![Clause::For(local, items.lower())], converted.boxed()), ty, span)
    }

    /// A word to put in place of the operator at `at`, with the spaces that it needs.
    pub(super) fn spaced(&self, at: Span, word: &str) -> String {
        let gap = |neighbour: Option<char>| if neighbour.is_some_and(char::is_whitespace) { "" } else { " " };
        let (before, after) = (self.source(Span::new(0, at.start)), self.source(Span::new(at.end, self.text.len())));
        format!("{}{word}{}", gap(before.chars().next_back()), gap(after.chars().next()))
    }

    /// Whether two values can be compared. An int or a tile says nothing certain of the other side on a grid of numbers.
    fn agree(&mut self, a: &Ty, b: &Ty, span: Span) -> bool {
        match (a, b) {
            (Ty::Hole(_), Ty::Int | Ty::Tile) | (Ty::Int | Ty::Tile, Ty::Hole(_)) if self.numbers => {
                self.holes.guess(Guess::Operand, a, b, span);
                true
            }
            _ => self.holes.unify(a, b, span),
        }
    }

    /// On a grid of numbers, turns an int, or the ints of a list, a set, a table or a tuple, into tiles, where `other`
    /// has tiles.
    pub(super) fn tiles_for_ints(&mut self, value: Typed, other: &Ty) -> Typed {
        let span = value.span;
        let (shape, ty) = match (&value.ty, other.item()) {
            _ if !self.numbers => return value,
            (Ty::Int, None) if *other == Ty::Tile => {
                return Typed::new(number_tile(value.lower()).kind, Ty::Tile, span);
            }
            (Ty::Table(entry), _) if **entry == Ty::Int && other.entry() == Some(&Ty::Tile) => {
                return unary(Unary::NumberTable, value, other.clone(), span);
            }
            (Ty::Record(id, own), _)
                if let (ExprKind::Record(fields), Ty::Record(same, wanted)) = (&value.kind, other)
                    && (id, own.len()) == (same, wanted.len()) =>
            {
                let convert = |((field, own), wanted): ((&Expr, &Ty), &Ty)| match (own, wanted) {
                    (Ty::Int, Ty::Tile) => (number_tile(field.clone()), Ty::Tile),
                    _ => (field.clone(), own.clone()),
                };
                let (fields, types): (Vec<Expr>, Vec<Ty>) =
                    fields.iter().zip(own.iter()).zip(wanted.iter()).map(convert).unzip();
                return Typed::new(ExprKind::Record(fields), Ty::Record(*id, types), span);
            }
            (Ty::List(item), Some(Ty::Tile)) if **item == Ty::Int => (Fold::List, Ty::Tile.list()),
            (Ty::Set(item), Some(Ty::Tile)) if **item == Ty::Int => (Fold::Set, Ty::Tile.set()),
            _ => return value,
        };
        let kind = match value.kind {
            ExprKind::List(items) => ExprKind::List(items.into_iter().map(number_tile).collect()),
            ExprKind::Binary(op @ (Binary::Range | Binary::RangeInclusive), a, b) => {
                ExprKind::Binary(op, Box::new(number_tile(*a)), Box::new(number_tile(*b)))
            }
            _ => return self.mapped(value, shape, |checker, int| checker.tiles_for_ints(int, &Ty::Tile)),
        };
        Typed::new(kind, ty, span)
    }
}

fn number_tile(int: Expr) -> Expr {
    let span = int.span;
    let kind = match int.kind {
        ExprKind::Const(Value::Int(number)) if number != i64::MIN => ExprKind::Const(Value::Tile(Tile::Number(number))),
        _ => ExprKind::Unary(Unary::NumberTile, Box::new(int)),
    };
    Expr { kind, ty: Type::Tile, span }
}
