//! Expressions: literals, collections, generators and choices. Operators, calls and queries have their own files.

use super::checker::Checker;
use super::holes::Guess;
use super::index::Kind;
use super::mismatch::Advice;
use super::types::{MAX_TYPE_DEPTH, Ty, Typed};
use crate::diagnostic::Span;
use crate::model::{Clause, Expr, ExprKind, Fold, Type, Unary};
use crate::syntax::ast::{self, BinaryOp, Step, TextPart};
use crate::value::{Tile, Value};

/// What becomes of a value. It reaches through `if`, `else` and calls to the values that they choose from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Value,
    /// The choices may differ in type.
    Printed,
    /// On a grid of numbers, an int stands for its tile.
    Tile,
}

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Typed {
        self.expr_for(expr, Purpose::Value)
    }

    pub(super) fn expr_for(&mut self, expr: &'a ast::Expr, purpose: Purpose) -> Typed {
        match self.nested(expr.span, |checker| checker.dispatch(expr, purpose)) {
            Some(value) if purpose == Purpose::Tile => self.tiles_for_ints(value, &Ty::Tile),
            Some(value) => value,
            None => Typed::unknown(expr.span),
        }
    }

    /// A frame of this function is on the stack for each level of an expression. The rules that it calls are never
    /// inlined, which keeps that frame small enough for the deepest spec to fit on a thread's default stack.
    fn dispatch(&mut self, expr: &'a ast::Expr, purpose: Purpose) -> Typed {
        use ast::ExprKind::*;
        let span = expr.span;
        let constant = |value, ty| Typed::new(ExprKind::Const(value), ty, span);
        match &expr.kind {
            Int(int) => constant(Value::Int(*int), Ty::Int),
            Bool(bool) => constant(Value::Bool(*bool), Ty::Bool),
            Tile(char) => constant(Value::Tile(self::Tile::Char(*char)), Ty::Tile),
            Text(parts) => self.text_literal(parts, span),
            Name(name) => self.name(name, span),
            List(items) => self.literal(items, Fold::List, span),
            Set(items) => self.literal(items, Fold::Set, span),
            Tuple(items) => self.tuple(items, span),
            Record(fields) => self.record(fields, span),
            ListOf(generator) | Generator(generator) => self.comprehension(generator, Fold::List, span),
            SetOf(generator) => self.comprehension(generator, Fold::Set, span),
            Call { name, args } => self.call(name, args, purpose, span),
            Index { base, index } => self.indexed(base, index, span),
            Slice { base, first, end, inclusive } => {
                self.slice(base, [first.as_deref(), end.as_deref()], *inclusive, span)
            }
            Field { base, field } => self.property(base, field, span),
            Negate(operand) => self.negate(operand, span),
            Not(operand) => {
                let operand = self.expect(operand, &Ty::Bool, "`not`");
                Typed::new(ExprKind::Unary(Unary::Not, Box::new(operand)), Ty::Bool, span)
            }
            Binary { op: BinaryOp::Else, left, right, .. } => self.fallback(left, right, purpose, span),
            Binary { op, op_span, left, right } => self.binary(*op, *op_span, left, right, span),
            If { condition, then, otherwise } => self.choice(condition, [then, otherwise], purpose, span),
            Query(query) => self.query(query, span),
            Trail(value) => self.trail(value, span),
            Error => Typed::unknown(span),
        }
    }

    pub(super) fn printed(&mut self, expr: &'a ast::Expr) -> Expr {
        self.expr_for(expr, Purpose::Printed).lower()
    }

    #[inline(never)]
    fn text_literal(&mut self, parts: &'a [TextPart], span: Span) -> Typed {
        let mut part = |part: &'a TextPart| match part {
            TextPart::Literal(text) => plain_text(text, span).lower(),
            TextPart::Value(value) => self.printed(value),
        };
        match parts {
            [] => plain_text("", span),
            [TextPart::Literal(text)] => plain_text(text, span),
            _ => Typed::new(ExprKind::Text(parts.iter().map(&mut part).collect()), Ty::Text, span),
        }
    }

    #[inline(never)]
    fn literal(&mut self, items: &'a [ast::Expr], shape: Fold, span: Span) -> Typed {
        let (items, item) = match items {
            [] => (Vec::new(), self.holes.at(self.instance(), span)),
            _ => self.alike(items, if shape == Fold::Set { "a set's items" } else { "a list's items" }),
        };
        let kind = if shape == Fold::Set { ExprKind::Set(items) } else { ExprKind::List(items) };
        Typed::new(kind, self.collection(shape, item, span), span)
    }

    /// Checks expressions that must have one type, and gives that type.
    pub(super) fn alike(&mut self, exprs: &'a [ast::Expr], what: &str) -> (Vec<Expr>, Ty) {
        let values: Vec<_> = exprs.iter().map(|expr| self.expr(expr)).collect();
        let mut known = values.iter().filter(|value| !value.ty.has_unknown());
        let mut ty = Ty::Unknown;
        if let Some(first) = known.next() {
            match known.find(|value| !self.holes.unify(&first.ty, &value.ty, value.span)) {
                Some(odd) => {
                    let advice = match first.kind {
                        ExprKind::Fold(Fold::List, ..) if first.ty.item() == Some(&odd.ty) => {
                            Advice::say("join it to the generator's items: `[E for x in XS] + [V]`")
                        }
                        _ => self.reconciliation(first, odd),
                    };
                    self.mismatch(format!("{what} must have one type"), &[odd, first], advice);
                }
                None => ty = self.holes.resolve(&first.ty),
            }
        }
        (values.into_iter().map(Typed::lower).collect(), ty)
    }

    /// The type of a list or, for `Fold::Set`, a set of `item`.
    pub(super) fn collection(&mut self, shape: Fold, item: Ty, span: Span) -> Ty {
        if self.is_too_deep(&item, span) {
            Ty::Unknown
        } else if shape == Fold::Set {
            self.need_comparable(&item, span, "a set");
            item.set()
        } else {
            item.list()
        }
    }

    /// Reports a type that cannot go inside yet another.
    pub(super) fn is_too_deep(&mut self, part: &Ty, span: Span) -> bool {
        if part.depth() >= MAX_TYPE_DEPTH {
            let message = format!("lists, sets and tuples are nested over {MAX_TYPE_DEPTH} deep");
            self.report_too_large(span, message, "use a flatter value");
        }
        part.depth() >= MAX_TYPE_DEPTH
    }

    #[inline(never)]
    pub(super) fn comprehension(&mut self, generator: &'a ast::Generator, shape: Fold, span: Span) -> Typed {
        let (clauses, element) = self.generator(generator, span);
        let ty = self.collection(shape, element.ty.clone(), element.span);
        Typed::new(ExprKind::Fold(shape, clauses, element.boxed()), ty, span)
    }

    pub(super) fn generator(&mut self, generator: &'a ast::Generator, span: Span) -> (Vec<Clause>, Typed) {
        self.scoped(span, |checker| {
            let mut clauses = Vec::new();
            let element = checker.steps(&generator.steps, &generator.element, &mut clauses);
            (clauses, element)
        })
    }

    /// Each clause counts as a level, because whatever runs the generator nests a loop for it.
    fn steps(&mut self, steps: &'a [Step], element: &'a ast::Expr, clauses: &mut Vec<Clause>) -> Typed {
        let Some((step, rest)) = steps.split_first() else { return self.expr(element) };
        let before = clauses.len();
        match step {
            Step::If(condition) => clauses.push(Clause::If(self.condition(condition, "`if`"))),
            Step::For { binder, values } => {
                let values = self.expr(values);
                let item = self.items_of(&values, "`for`");
                let (local, parts) = self.bind_all(binder, Kind::Item, item, values.span);
                clauses.push(Clause::For(local, values.lower()));
                // A `for` over one item only gives it a name.
                clauses.extend(parts.into_iter().map(|(local, part)| {
                    let (ty, span) = (Type::List(part.ty.clone().into()), part.span);
                    Clause::For(local, Expr { kind: ExprKind::List(vec![part]), ty, span })
                }));
            }
        }
        self.nested_by(clauses.len() - before, element.span, |checker| checker.steps(rest, element, clauses))
            .unwrap_or_else(|| Typed::unknown(element.span))
    }

    #[inline(never)]
    fn choice(&mut self, condition: &'a ast::Expr, sides: [&'a ast::Expr; 2], purpose: Purpose, span: Span) -> Typed {
        let condition = Box::new(self.condition(condition, "`if`"));
        let (mut then, mut otherwise) = (self.expr_for(sides[0], purpose), self.expr_for(sides[1], purpose));
        if purpose != Purpose::Printed && [&then.ty, &otherwise.ty].contains(&&Ty::Tile) {
            (then, otherwise) = (self.tiles_for_ints(then, &Ty::Tile), self.tiles_for_ints(otherwise, &Ty::Tile));
        }
        let ty = self.either(&then, &otherwise, purpose, "`if`");
        Typed::new(ExprKind::If(condition, then.boxed(), otherwise.boxed()), ty, span)
    }

    /// `A else B`
    #[inline(never)]
    fn fallback(&mut self, left: &'a ast::Expr, right: &'a ast::Expr, purpose: Purpose, span: Span) -> Typed {
        let purpose = if purpose == Purpose::Printed { purpose } else { Purpose::Value };
        let (mut left, right) = (self.expr_for(left, purpose), self.expr_for(right, purpose));
        if !may_be_int(&left.kind, &left.ty) && !self.holes.unify(&left.ty, &Ty::Int, left.span) {
            let advice = Advice::say("`A else B` is B when A is an infinity; to choose, write `if C { A } else { B }`");
            left = self.refuse(&left, "the left side of `else`", "an int", advice);
        }
        let ty = self.either(&left, &right, purpose, "`else`");
        Typed::new(ExprKind::Else(left.boxed(), right.boxed()), ty, span)
    }

    /// The type of a choice between two values.
    fn either(&mut self, a: &Typed, b: &Typed, purpose: Purpose, word: &str) -> Ty {
        if a.ty.has_unknown() || b.ty.has_unknown() {
            // The side that does not call itself tells the type of a function that does.
            let tells = self.holes.is_provisional() && self.calls.iter().any(|call| call.recursion.is_some());
            [&a.ty, &b.ty].into_iter().find(|ty| tells && !ty.has_unknown()).cloned().unwrap_or(Ty::Unknown)
        } else if purpose == Purpose::Printed && a.ty != b.ty {
            self.holes.guess(Guess::Operand, &a.ty, &b.ty, b.span);
            Ty::Text
        } else if self.holes.unify(&a.ty, &b.ty, b.span) {
            self.holes.resolve(&a.ty)
        } else {
            let advice = Advice::say("they may differ only directly under `answer` or `print`");
            self.mismatch(format!("the two sides of this {word} have different types"), &[b, a], advice).ty
        }
    }
}

pub(super) fn plain_text(text: &str, span: Span) -> Typed {
    Typed::new(ExprKind::Const(Value::Text(text.into())), Ty::Text, span)
}

/// Whether this is an int, or a printed choice of which one side is.
fn may_be_int(kind: &ExprKind, ty: &Ty) -> bool {
    fn side(expr: &Expr) -> bool {
        expr.ty == Type::Int || may_be_int(&expr.kind, &Ty::Text)
    }
    match (kind, ty) {
        (ExprKind::Else(a, b) | ExprKind::If(_, a, b), Ty::Text) => side(a) || side(b),
        (ExprKind::Call(_, body), Ty::Text) => side(body),
        _ => *ty == Ty::Int,
    }
}
