//! The precedence of operators.

use super::{Builder, Children};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{BinaryOp, Expr, ExprKind};
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::token;

/// Loosest first. `else` is looser still, and the grammar settles it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Union,
    Range,
    Sum,
    Product,
    Negate,
}

/// An operator that waits for the end of its right operand.
enum Pending {
    Prefix(Level, Span),
    Infix { level: Level, op: BinaryOp, span: Span, left: Expr },
}

impl Pending {
    fn level(&self) -> Level {
        let (Pending::Prefix(level, _) | Pending::Infix { level, .. }) = self;
        *level
    }
}

impl Builder<'_> {
    /// Keeps its own stack, so that no run of operators can exhaust the real one.
    pub(super) fn operation(&mut self, pair: Pair) -> Expr {
        let mut parts = Children::of(pair);
        let mut pending = Vec::new();
        loop {
            let mut operand = self.operand(&mut parts, &mut pending);
            let next = parts.next().map(|pair| (infix(&pair), self.span(&pair)));
            let level = next.map(|((level, _), _)| level);
            while let Some(top) = pending.pop_if(|top| Some(top.level()) >= level) {
                if Some(top.level()) == level
                    && let (Pending::Infix { level, span: first, .. }, Some((_, second))) = (&top, next)
                {
                    self.refuse_chain(*level, *first, &operand, second);
                }
                operand = self.apply(top, operand, pending.last());
            }
            let Some(((level, op), span)) = next else { return operand };
            pending.push(Pending::Infix { level, op, span, left: operand });
        }
    }

    /// A primary with its postfix operators. Its prefix operators go on the stack.
    fn operand(&mut self, parts: &mut Children, pending: &mut Vec<Pending>) -> Expr {
        let base = loop {
            let pair = parts.first();
            match pair.as_rule() {
                Rule::gap => {}
                Rule::minus => pending.push(Pending::Prefix(Level::Negate, self.span(&pair))),
                Rule::k_not => pending.push(Pending::Prefix(Level::Not, self.span(&pair))),
                _ => break self.primary(pair, parts),
            }
        };
        self.postfixes(base, parts)
    }

    /// The base with the fields, indices and slices that come next.
    pub(super) fn postfixes(&mut self, mut base: Expr, parts: &mut Children) -> Expr {
        while let Some(pair) = parts.next_if(Rule::field).or_else(|| parts.next_if(Rule::index)) {
            let postfix = self.span(&pair);
            let span = base.span.to(postfix);
            let kind = match (pair.as_rule(), Children::of(pair)) {
                (Rule::field, mut inner) => {
                    ExprKind::Field { base: base.into(), field: self.name(&inner.get(Rule::name)) }
                }
                (_, inner) => self.indexed(base.into(), inner),
            };
            base = self.node(kind, span, postfix);
        }
        base
    }

    fn indexed(&mut self, base: Box<Expr>, mut parts: Children) -> ExprKind {
        parts.first();
        let first = parts.next_if(Rule::expr).map(|first| Box::new(self.whole(first)));
        let Some(dots) = parts.next_if(Rule::dots) else {
            let index = first.expect("the grammar requires it");
            return match index.kind {
                ExprKind::Binary { op: op @ (BinaryOp::Range | BinaryOp::RangeInclusive), left, right, .. } => {
                    ExprKind::Slice { base, first: Some(left), end: Some(right), inclusive: op != BinaryOp::Range }
                }
                _ => ExprKind::Index { base, index },
            };
        };
        let end = parts.next_if(Rule::expr).map(|end| Box::new(self.whole(end)));
        ExprKind::Slice { base, first, end, inclusive: dots.as_str() == "..=" }
    }

    fn apply(&mut self, operator: Pending, operand: Expr, outer: Option<&Pending>) -> Expr {
        match operator {
            Pending::Infix { op, span, left, .. } => self.binary(op, span, left, operand),
            Pending::Prefix(level, word) => {
                let span = word.to(operand.span);
                if level == Level::Negate {
                    return self.node(ExprKind::Negate(operand.into()), span, word);
                }
                if outer.is_some_and(|outer| outer.level() > Level::Not) && !self.overflowed {
                    self.report(
                        Diagnostic::spec("needs-parentheses", "`not` needs parentheses here")
                            .at(span, "this binds more loosely than the operator before it")
                            .with_help("write `(not …)`")
                            .with_fix(span, format!("({})", self.source(span))),
                    );
                }
                self.node(ExprKind::Not(operand.into()), span, word)
            }
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, op_span: Span, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        self.node(ExprKind::Binary { op, op_span, left: left.into(), right: right.into() }, span, op_span)
    }

    /// Two operators of one level stand on either side of `middle`.
    fn refuse_chain(&mut self, level: Level, first: Span, middle: &Expr, second: Span) {
        let in_reported_chain =
            self.errors.last().is_some_and(|error| error.labels().iter().any(|label| label.span == first));
        let error = match level {
            Level::Comparison if let Some(sign) = intersection_in(middle) => {
                Diagnostic::spec("foreign-syntax", "conditions are joined by `and`")
                    .at(sign, "`&` gives the items that are in both of two sets")
                    .with_help("write `and`")
                    .with_fix(sign, token::spaced(self.draft.original, sign, "and"))
            }
            Level::Comparison => {
                let middle = self.source(middle.span);
                let (one, other) = (self.source(first), self.source(second));
                Diagnostic::spec("chained-comparison", "comparisons do not chain")
                    .at(second, "a second comparison")
                    .at(first, "the first")
                    .with_help(format!("join them with `and`: `… {one} {middle} and {middle} {other} …`"))
                    .with_fix(second, format!("and {middle} {other}"))
            }
            Level::Range => Diagnostic::spec("chained-range", "a range has only two ends")
                .at(second, "this starts a third")
                .at(first, "the range")
                .with_help("for a step, write `[first + i * step for i in 0..n]`"),
            _ => return,
        };
        if !in_reported_chain && !self.overflowed && !self.draft.has_guess_on_line(second) {
            self.report(error);
        }
    }
}

/// The `&` in a run of arithmetic.
fn intersection_in(expr: &Expr) -> Option<Span> {
    match &expr.kind {
        ExprKind::Binary { op: BinaryOp::Intersection, op_span, .. } => Some(*op_span),
        ExprKind::Binary { left, right, .. } if left.span.to(right.span) == expr.span => {
            intersection_in(left).or_else(|| intersection_in(right))
        }
        _ => None,
    }
}

fn infix(pair: &Pair) -> (Level, BinaryOp) {
    match (pair.as_rule(), pair.as_str()) {
        (Rule::k_or, _) => (Level::Or, BinaryOp::Or),
        (Rule::k_and, _) => (Level::And, BinaryOp::And),
        (Rule::k_in, _) => (Level::Comparison, BinaryOp::In),
        (Rule::not_in, _) => (Level::Comparison, BinaryOp::NotIn),
        (Rule::is, _) if pair.clone().into_inner().len() > 1 => (Level::Comparison, BinaryOp::IsNot),
        (Rule::is, _) => (Level::Comparison, BinaryOp::Is),
        (_, "==") => (Level::Comparison, BinaryOp::Equal),
        (_, "!=") => (Level::Comparison, BinaryOp::NotEqual),
        (_, "<") => (Level::Comparison, BinaryOp::Less),
        (_, "<=") => (Level::Comparison, BinaryOp::LessOrEqual),
        (_, ">") => (Level::Comparison, BinaryOp::Greater),
        (_, ">=") => (Level::Comparison, BinaryOp::GreaterOrEqual),
        (_, "|") => (Level::Union, BinaryOp::Union),
        (_, "..") => (Level::Range, BinaryOp::Range),
        (_, "..=") => (Level::Range, BinaryOp::RangeInclusive),
        (_, "+") => (Level::Sum, BinaryOp::Add),
        (_, "-") => (Level::Sum, BinaryOp::Subtract),
        (_, "*") => (Level::Product, BinaryOp::Multiply),
        (_, "/") => (Level::Product, BinaryOp::Divide),
        (_, "%") => (Level::Product, BinaryOp::Remainder),
        (_, "&") => (Level::Product, BinaryOp::Intersection),
        (_, other) => unreachable!("the grammar has no operator `{other}`"),
    }
}
