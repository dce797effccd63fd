//! Logic, arithmetic and ranges: which operation an operator means for the types at hand.

use super::checker::Checker;
use super::holes::Guess;
use super::mismatch::Advice;
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Binary, ExprKind, Unary};
use crate::syntax::ast::{self, BinaryOp};
use crate::value::Value;

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        at: Span,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        span: Span,
    ) -> Typed {
        use BinaryOp::*;
        match op {
            And | Or => {
                let user = if op == And { "`and`" } else { "`or`" };
                let a = Box::new(self.expect(left, &Ty::Bool, user));
                let b = Box::new(self.expect(right, &Ty::Bool, user));
                Typed::new(if op == And { ExprKind::And(a, b) } else { ExprKind::Or(a, b) }, Ty::Bool, span)
            }
            Is | IsNot => negated_if(op == IsNot, self.is(left, at, right, span)),
            In | NotIn => negated_if(op == NotIn, self.membership(left, at, right, span)),
            Equal => self.comparison(Binary::Equal, at, left, right, span),
            NotEqual => self.comparison(Binary::NotEqual, at, left, right, span),
            Less => self.comparison(Binary::Less, at, left, right, span),
            LessOrEqual => self.comparison(Binary::LessOrEqual, at, left, right, span),
            Greater => self.comparison(Binary::Greater, at, left, right, span),
            GreaterOrEqual => self.comparison(Binary::GreaterOrEqual, at, left, right, span),
            Range => self.range(Binary::Range, left, right, span),
            RangeInclusive => self.range(Binary::RangeInclusive, left, right, span),
            Else => unreachable!("`else` has a rule of its own"),
            Union => self.stray_union(at, span),
            Add | Subtract | Multiply | Divide | Remainder | Intersection => {
                let (a, b) = (self.expr(left), self.expr(right));
                self.arithmetic(op, a, b, span)
            }
        }
    }

    fn stray_union(&mut self, at: Span, span: Span) -> Typed {
        // In a chain of them, only the last is reached.
        self.report(
            Diagnostic::spec("misplaced-pattern", "`|` joins only tiles")
                .at(at, "not after `is`, nor in `count`, `find`, `cells`, `tiles` or `regions`")
                .with_help(
                    "join conditions with `or`, and lists, ranges and sets with `+`; \
                     test for several tiles with `c is a | b`",
                ),
        );
        Typed::unknown(span)
    }

    #[inline(never)]
    pub(super) fn negate(&mut self, operand: &'a ast::Expr, span: Span) -> Typed {
        let value = self.expr(operand);
        let constant = |value| Typed::new(ExprKind::Const(value), Ty::Int, span);
        match (&value.kind, &value.ty) {
            (&ExprKind::Const(Value::Int(int)), _) if int != i64::MIN => constant(Value::Int(-int)),
            (ExprKind::Const(Value::Infinity), _) => constant(Value::NegativeInfinity),
            (_, Ty::Int) => unary(Unary::Negate, value, Ty::Int, span),
            (_, Ty::Dir) => unary(Unary::Back, value, Ty::Dir, span),
            (_, Ty::Hole(_)) => Typed { span, ..value },
            _ => {
                let advice = if value.ty == Ty::Bool { Advice::say("the opposite of a bool is `not`") } else { None };
                self.refuse(&value, "`-`", "an int or a direction", advice)
            }
        }
    }

    fn range(&mut self, op: Binary, left: &'a ast::Expr, right: &'a ast::Expr, span: Span) -> Typed {
        let (a, b) = (self.expr(left), self.expr(right));
        let a = self.tiles_for_ints(a, &b.ty);
        let b = self.tiles_for_ints(b, &a.ty);
        if !self.holes.unify(&a.ty, &b.ty, span) || !matches!(a.ty, Ty::Int | Ty::Tile | Ty::Hole(_)) {
            let message = "a range needs two ints or two tiles".to_owned();
            let odd_first = if matches!(a.ty, Ty::Int | Ty::Tile) { [&b, &a] } else { [&a, &b] };
            return self.mismatch(message, &odd_first, self.conversion(odd_first[0], &odd_first[1].ty));
        }
        let ty = a.ty.clone().list();
        operation(op, a, b, ty, span)
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: Typed, b: Typed, span: Span) -> Typed {
        use BinaryOp::{Add, Divide, Multiply, Remainder, Subtract};
        let (operation, ty) = match (op, &a.ty, &b.ty) {
            (BinaryOp::Intersection, ..) => return self.intersection(a, b, span),
            (Multiply, Ty::List(_), Ty::Int) => (Binary::Repeat, a.ty.clone()),
            (Multiply, Ty::Int, Ty::List(_)) => return self.arithmetic(op, b, a, span),
            (Multiply, Ty::List(_), hole @ Ty::Hole(_)) => return self.undecided(hole, &Ty::Int, span),
            (_, Ty::Int, Ty::Int) => match op {
                Add => (Binary::Add, Ty::Int),
                Subtract => (Binary::Subtract, Ty::Int),
                Multiply => (Binary::Multiply, Ty::Int),
                Divide => (Binary::Divide, Ty::Int),
                Remainder => (Binary::Remainder, Ty::Int),
                other => unreachable!("it is not arithmetic: {other:?}"),
            },
            (Add, Ty::Cell | Ty::Dir, Ty::Dir) => (Binary::Shift, a.ty.clone()),
            (Subtract, Ty::Cell | Ty::Dir, Ty::Dir) => (Binary::Unshift, a.ty.clone()),
            (Subtract, Ty::Cell, Ty::Cell) => (Binary::Unshift, Ty::Dir),
            (Multiply, Ty::Dir, Ty::Int) => (Binary::Scale, Ty::Dir),
            (Multiply, Ty::Int, Ty::Dir) | (Add, Ty::Dir, Ty::Cell) => return self.arithmetic(op, b, a, span),
            (Add | Subtract, Ty::Set(_), _) => return self.set_operation(op, a, b, span),
            (Add, Ty::List(x), Ty::List(y) | Ty::Set(y)) if self.holes.unify(x, y, span) => {
                let ty = self.holes.resolve(&a.ty);
                let (is_set, b_span) = (matches!(b.ty, Ty::Set(_)), b.span);
                let b = if is_set { unary(Unary::Sort, b, ty.clone(), b_span) } else { b };
                return self::operation(Binary::Concat, a, b, ty, span);
            }
            (Multiply, hole @ Ty::Hole(_), Ty::Dir) | (Multiply, Ty::Dir, hole @ Ty::Hole(_)) => {
                return self.undecided(hole, &Ty::Int, span);
            }
            (_, hole @ Ty::Hole(_), Ty::Dir) => return self.undecided(hole, &Ty::Cell, span),
            (Add, Ty::Cell, hole @ Ty::Hole(_)) => return self.undecided(hole, &Ty::Dir, span),
            (_, hole @ Ty::Hole(_), other) | (_, other, hole @ Ty::Hole(_)) => {
                return self.undecided(hole, other, span);
            }
            _ => return self.no_operation(op, &a, &b),
        };
        self::operation(operation, a, b, ty, span)
    }

    /// An operation that must wait for a later pass; `likely` is the guess for its operand.
    pub(super) fn undecided(&mut self, hole: &Ty, likely: &Ty, span: Span) -> Typed {
        self.holes.guess(Guess::Operand, hole, likely, span);
        Typed::unknown(span)
    }

    fn intersection(&mut self, a: Typed, b: Typed, span: Span) -> Typed {
        let is_set = |ty: &Ty| matches!(ty, Ty::Set(_) | Ty::Hole(_));
        if is_set(&a.ty) && is_set(&b.ty) && self.holes.unify(&a.ty, &b.ty, span) {
            let ty = self.holes.resolve(&a.ty);
            if let Ty::Hole(_) = ty {
                let item = self.holes.at(self.instance(), span);
                return self.undecided(&ty, &item.set(), span);
            }
            return operation(Binary::Intersection, a, b, ty, span);
        }
        let between = Span::new(a.span.end.min(b.span.start), b.span.start);
        let advice = match (&a.ty, &b.ty) {
            (Ty::Bool, Ty::Bool) if self.source(between).trim() == "&" => {
                Advice::edit("join conditions with `and`", between, " and ")
            }
            (Ty::Bool, _) | (_, Ty::Bool) => Advice::say("join conditions with `and`"),
            (Ty::Int, Ty::Int) => Advice::say("`bit(n, k)` tests one bit of an int"),
            _ => self.reconciliation(&a, &b),
        };
        let message =
            format!("`&` needs two sets of one type, not {} and {}", self.describe(&a.ty), self.describe(&b.ty));
        self.mismatch(message, &[&b, &a], advice)
    }

    fn set_operation(&mut self, op: BinaryOp, a: Typed, b: Typed, span: Span) -> Typed {
        let item = a.ty.item().unwrap_or(&Ty::Unknown);
        let whole = match (self.holes.fits(&a.ty, &b.ty), self.holes.fits(item, &b.ty)) {
            (false, false) => return self.no_operation(op, &a, &b),
            (true, true) => {
                match b.ty {
                    Ty::Hole(_) => self.holes.guess(Guess::Operand, item, &b.ty, span),
                    _ => self.holes.guess(Guess::Union, &a.ty, &b.ty, span),
                }
                true
            }
            (whole, _) => {
                self.holes.unify(if whole { &a.ty } else { item }, &b.ty, span);
                whole
            }
        };
        let op = match (op, whole) {
            (BinaryOp::Add, true) => Binary::Union,
            (BinaryOp::Add, false) => Binary::Insert,
            (_, true) => Binary::Difference,
            (_, false) => Binary::Remove,
        };
        let ty = self.holes.resolve(&a.ty);
        operation(op, a, b, ty, span)
    }

    fn no_operation(&mut self, op: BinaryOp, a: &Typed, b: &Typed) -> Typed {
        let (x, y) = (self.describe(&a.ty), self.describe(&b.ty));
        let message = match op {
            BinaryOp::Add => format!("cannot add {y} to {x}"),
            BinaryOp::Subtract => format!("cannot subtract {y} from {x}"),
            BinaryOp::Multiply => format!("cannot multiply {x} by {y}"),
            _ => format!("cannot divide {x} by {y}"),
        };
        let text = self.quote(b.span, "x");
        let advice = match (op, &a.ty, &b.ty) {
            (_, Ty::Cell | Ty::Tile, Ty::Int) if b.span.end == self.clause_end => {
                Advice::say("a clause takes all that follows; to compute with a query, write `(min cost until …) + 1`")
            }
            (_, Ty::Text, _) | (_, _, Ty::Text) => Advice::say("put values inside a text: `\"{n} steps\"`"),
            (BinaryOp::Add, Ty::List(item), ty) if **item == *ty => {
                Advice::edit(format!("`+` joins two lists: `[{text}]`"), b.span, format!("[{}]", self.source(b.span)))
            }
            (BinaryOp::Subtract, Ty::List(_), _) => Advice::say("filter a list, as in `[x for x in xs if x != y]`"),
            (_, Ty::Set(_), Ty::List(_)) => self.conversion(b, &a.ty),
            (_, Ty::Set(item), _) => self.conversion(b, item),
            (BinaryOp::Add | BinaryOp::Subtract, Ty::Cell, Ty::Int | Ty::Cell) => Advice::say(
                "a cell moves by a direction, as in `c + right * 2`; its numbers are `.row`, `.col` and `.value`",
            ),
            (_, Ty::Int, _) => self.conversion(b, &Ty::Int),
            (_, _, Ty::Int) => self.conversion(a, &Ty::Int),
            (_, Ty::Cell, _) => self.conversion(b, &Ty::Dir),
            (_, Ty::Tile, Ty::Dir) => self.conversion(a, &Ty::Cell),
            _ => None,
        };
        self.mismatch(message, &[b, a], advice)
    }
}

pub(super) fn unary(op: Unary, operand: Typed, ty: Ty, span: Span) -> Typed {
    Typed::new(ExprKind::Unary(op, operand.boxed()), ty, span)
}

pub(super) fn operation(op: Binary, a: Typed, b: Typed, ty: Ty, span: Span) -> Typed {
    Typed::new(ExprKind::Binary(op, a.boxed(), b.boxed()), ty, span)
}

fn negated_if(negated: bool, value: Typed) -> Typed {
    let span = value.span;
    if negated { unary(Unary::Not, value, Ty::Bool, span) } else { value }
}
