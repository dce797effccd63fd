//! Comparisons and `in`, where on a grid of numbers an int may stand for its tile.

use super::checker::Checker;
use super::holes::Guess;
use super::mismatch::Advice;
use super::operators::operation;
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
            a = self.tiles_for_ints(a, &b.ty);
            b = self.tiles_for_ints(b, &a.ty);
            self.warn_if_never_equal(&a, &b);
        }
        if self.agree(&a.ty, &b.ty, span) {
            self.need_comparable(&a.ty, a.span, "a comparison");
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
        let items = self.tiles_for_ints(items, &value.ty.clone().list());
        let item = self.items_of(&items, "`in`");
        let value = self.tiles_for_ints(value, &item);
        if self.agree(&value.ty, &item, span) {
            self.need_comparable(&value.ty, value.span, "`in`");
        } else {
            let message = format!("cannot look for {} in {}", self.describe(&value.ty), self.describe(&items.ty));
            self.mismatch(message, &[&value, &items], self.conversion(&value, &item));
        }
        operation(Binary::In, value, items, Ty::Bool, span)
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

    /// On a grid of numbers, turns an int or the ints of a collection into tiles, where `other` has tiles.
    pub(super) fn tiles_for_ints(&mut self, value: Typed, other: &Ty) -> Typed {
        let span = value.span;
        let (shape, ty) = match (&value.ty, other.item()) {
            _ if !self.numbers => return value,
            (Ty::Int, None) if *other == Ty::Tile => {
                return Typed::new(number_tile(value.lower()).kind, Ty::Tile, span);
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
            _ => {
                let local = self.new_local("number", &Ty::Int);
                let tile = number_tile(Typed::new(ExprKind::Local(local), Ty::Int, span).lower());
                ExprKind::Fold(shape, vec![Clause::For(local, value.lower())], Box::new(tile))
            }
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
