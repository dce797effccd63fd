//! Expressions and queries.

use super::{Builder, Children};
use crate::diagnostic::Span;
use crate::syntax::MAX_ERRORS;
use crate::syntax::ast::{BinaryOp, Clause, ClauseKind, Expr, ExprKind, Generator, Query, QueryKind, Step, TextPart};
use crate::syntax::grammar::{Pair, Rule};

/// What stands between a pair of brackets.
enum Elements {
    Values(Vec<Expr>),
    /// With the argument that may follow it in a call.
    Generator(Box<Generator>, Span, Option<Expr>),
}

impl Builder<'_> {
    /// The next expression among some children.
    pub(super) fn value(&mut self, parts: &mut Children) -> Expr {
        self.whole(parts.any_of(&[Rule::expr, Rule::operation]))
    }

    /// An `expr` or `operation`. One with a mistake in it becomes an error node, so that the checker adds nothing.
    pub(super) fn whole(&mut self, pair: Pair) -> Expr {
        let reported = self.errors.len();
        let expr = if pair.as_rule() == Rule::expr { self.alternatives(pair) } else { self.operation(pair) };
        let may_be_wrong = self.errors.len() > reported || reported >= MAX_ERRORS;
        if may_be_wrong || self.overflowed || self.draft.holds_guess(expr.span) {
            return Expr { kind: ExprKind::Error, span: expr.span };
        }
        expr
    }

    /// Every node with children is made here, which keeps the tree's depth bounded. `blame` is the part to point at.
    pub(super) fn node(&mut self, kind: ExprKind, span: Span, blame: Span) -> Expr {
        let expr = Expr { kind, span };
        if self.overflowed || !self.fits(height(&expr), blame) {
            return Expr { kind: ExprKind::Error, span };
        }
        expr
    }

    fn alternatives(&mut self, pair: Pair) -> Expr {
        let mut parts = Children::of(pair);
        let mut left = self.alternative(parts.first());
        while let Some(word) = parts.next_if(Rule::k_else) {
            parts.next_if(Rule::gap);
            let right = self.alternative(parts.first());
            left = self.binary(BinaryOp::Else, self.span(&word), left, right);
        }
        left
    }

    fn alternative(&mut self, pair: Pair) -> Expr {
        if pair.as_rule() == Rule::operation {
            return self.operation(pair);
        }
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let first = parts.first();
        let head = self.span(&first);
        let kind = match first.as_rule() {
            Rule::k_trail => ExprKind::Trail(Box::new(self.value(&mut parts))),
            Rule::query_head => {
                ExprKind::Query(Box::new(Query { kind: self.query_kind(first), head, clauses: self.clauses(parts) }))
            }
            other => unreachable!("the grammar has no such head: {other:?}"),
        };
        self.node(kind, span, head)
    }

    fn query_kind(&mut self, head: Pair) -> QueryKind {
        let mut parts = Children::of(head);
        if parts.next_if(Rule::k_reachable).is_some() {
            return QueryKind::Reachable { value: self.value(&mut parts), on_best_paths: parts.next().is_some() };
        }
        match parts.map(|word| word.as_rule()).collect::<Vec<Rule>>()[..] {
            [Rule::k_any, Rule::k_path] => QueryKind::AnyPath,
            [Rule::k_max, Rule::k_cost] => QueryKind::MaxCost,
            [Rule::k_min, Rule::k_cost] => QueryKind::MinCost,
            [Rule::k_min, Rule::k_cost, Rule::k_per, Rule::k_cell] => QueryKind::MinCostPerCell,
            [Rule::k_min, Rule::k_peak] => QueryKind::MinPeak,
            [Rule::k_min, Rule::k_peak, Rule::k_per, Rule::k_cell] => QueryKind::MinPeakPerCell,
            [Rule::k_count, Rule::k_paths] => QueryKind::CountPaths,
            [Rule::k_count, Rule::k_best, Rule::k_paths] => QueryKind::CountBestPaths,
            ref words => unreachable!("the grammar has no such query: {words:?}"),
        }
    }

    pub(super) fn clauses(&mut self, parts: Children) -> Vec<Clause> {
        parts.all(Rule::clause).map(|clause| self.clause(clause)).collect()
    }

    fn clause(&mut self, pair: Pair) -> Clause {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let word = parts.first();
        let kind = match word.as_rule() {
            Rule::k_until => ClauseKind::Until(self.value(&mut parts)),
            Rule::k_where => ClauseKind::Where(self.value(&mut parts)),
            Rule::k_within => ClauseKind::Within(self.value(&mut parts)),
            Rule::k_mod => ClauseKind::Mod(self.value(&mut parts)),
            Rule::k_distinct => ClauseKind::Distinct(self.value(&mut parts)),
            Rule::k_estimate => ClauseKind::Estimate(self.value(&mut parts)),
            Rule::k_from => ClauseKind::From(parts.all(Rule::start).map(|start| self.init(start)).collect()),
            Rule::k_using => ClauseKind::Using(parts.all(Rule::name).map(|name| self.name(&name)).collect()),
            Rule::k_ties => ClauseKind::TiesBy(parts.all(Rule::operation).map(|key| self.whole(key)).collect()),
            other => unreachable!("the grammar has no such clause: {other:?}"),
        };
        Clause { kind, keyword: self.span(&word), span }
    }

    /// An operand without its operators. `rest` is what follows it.
    pub(super) fn primary(&mut self, pair: Pair, rest: &mut Children) -> Expr {
        let first = self.span(&pair);
        let mut span = first;
        let kind = match pair.as_rule() {
            Rule::int => ExprKind::Int(self.int(&pair)),
            Rule::tile => ExprKind::Tile(self.tile(&pair)),
            Rule::text => ExprKind::Text(self.text_parts(&pair)),
            Rule::k_true => ExprKind::Bool(true),
            Rule::k_false => ExprKind::Bool(false),
            Rule::long_text => ExprKind::Text(vec![TextPart::Literal(self.plain_text(&pair).value)]),
            Rule::group => return self.group(pair, span),
            Rule::choice => return self.choice(pair, span),
            Rule::list => match self.elements(pair) {
                Elements::Values(values) => ExprKind::List(values),
                Elements::Generator(generator, ..) => ExprKind::ListOf(generator),
            },
            Rule::set => match self.elements(pair) {
                Elements::Values(values) => ExprKind::Set(values),
                Elements::Generator(generator, ..) => ExprKind::SetOf(generator),
            },
            Rule::name => match rest.next_if(Rule::arguments) {
                None => ExprKind::Name(self.name(&pair)),
                Some(arguments) => {
                    span = span.to(self.span(&arguments));
                    ExprKind::Call { name: self.name(&pair), args: self.arguments(arguments) }
                }
            },
            Rule::hole => ExprKind::Error,
            other => unreachable!("the grammar has no such operand: {other:?}"),
        };
        self.node(kind, span, first)
    }

    /// What stands in parentheses.
    fn group(&mut self, pair: Pair, span: Span) -> Expr {
        let (mut values, mut fields) = (Vec::new(), Vec::new());
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expr => values.push(self.whole(part)),
                Rule::named => {
                    let mut parts = Children::of(part);
                    fields.push((self.name(&parts.first()), self.value(&mut parts)));
                }
                _ => {}
            }
        }
        match values.len() {
            0 => self.node(ExprKind::Record(fields), span, span),
            1 => Expr { span, ..values.remove(0) },
            _ => self.node(ExprKind::Tuple(values), span, span),
        }
    }

    pub(super) fn arguments(&mut self, pair: Pair) -> Vec<Expr> {
        match self.elements(pair) {
            Elements::Values(values) => values,
            Elements::Generator(generator, span, next) => {
                [Expr { kind: ExprKind::Generator(generator), span }].into_iter().chain(next).collect()
            }
        }
    }

    fn elements(&mut self, pair: Pair) -> Elements {
        let mut values = Vec::new();
        let mut steps = Vec::new();
        let mut end = Span::default();
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expr => values.push(self.whole(part)),
                Rule::for_step | Rule::if_step => {
                    end = self.span(&part);
                    steps.push(self.step(part));
                }
                _ => {}
            }
        }
        if steps.is_empty() {
            return Elements::Values(values);
        }
        let element = values.remove(0);
        let span = element.span.to(end);
        Elements::Generator(Box::new(Generator { element, steps }), span, values.pop())
    }

    fn step(&mut self, pair: Pair) -> Step {
        let mut parts = Children::of(pair);
        match parts.first().as_rule() {
            Rule::k_for => Step::For { binder: self.binder(parts.first()), values: self.value(&mut parts) },
            Rule::k_if => Step::If(self.value(&mut parts)),
            other => unreachable!("the grammar has no such step of a generator: {other:?}"),
        }
    }

    fn choice(&mut self, pair: Pair, span: Span) -> Expr {
        let mut parts = Children::of(pair);
        let mut branches = Vec::new();
        let last = loop {
            let next = parts.any_of(&[Rule::k_if, Rule::expr]);
            if next.as_rule() == Rule::expr {
                break self.whole(next);
            }
            branches.push((self.span(&next), self.value(&mut parts), self.value(&mut parts)));
        };
        branches.into_iter().rfold(last, |otherwise, (keyword, condition, then)| {
            let kind = ExprKind::If { condition: condition.into(), then: then.into(), otherwise: otherwise.into() };
            self.node(kind, Span::new(keyword.start, span.end), keyword)
        })
    }
}

/// The levels of operations in an expression. Each step of a generator is one, since it is a loop inside the last.
fn height(expr: &Expr) -> usize {
    fn highest<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> usize {
        exprs.into_iter().map(height).max().unwrap_or(0)
    }
    1 + match &expr.kind {
        ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Tile(_) | ExprKind::Name(_) | ExprKind::Error => return 0,
        ExprKind::Text(parts) => highest(parts.iter().filter_map(|part| match part {
            TextPart::Value(value) => Some(value),
            TextPart::Literal(_) => None,
        })),
        ExprKind::List(values)
        | ExprKind::Set(values)
        | ExprKind::Tuple(values)
        | ExprKind::Call { args: values, .. } => highest(values),
        ExprKind::Record(fields) => highest(fields.iter().map(|(_, value)| value)),
        ExprKind::Slice { base, first, end, .. } => {
            highest([base].into_iter().chain(first).chain(end).map(|part| &**part))
        }
        ExprKind::ListOf(generator) | ExprKind::SetOf(generator) | ExprKind::Generator(generator) => {
            let steps = generator.steps.iter().map(|(Step::For { values: value, .. } | Step::If(value))| value);
            generator.steps.len() + highest(steps.chain([&generator.element]))
        }
        ExprKind::Field { base: one, .. } | ExprKind::Negate(one) | ExprKind::Not(one) | ExprKind::Trail(one) => {
            height(one)
        }
        ExprKind::Index { base: left, index: right } | ExprKind::Binary { left, right, .. } => {
            height(left).max(height(right))
        }
        ExprKind::If { condition, then, otherwise } => highest([&**condition, then, otherwise]),
        ExprKind::Query(query) => {
            let clauses = query.clauses.iter().map(|clause| match &clause.kind {
                ClauseKind::Until(one)
                | ClauseKind::Where(one)
                | ClauseKind::Within(one)
                | ClauseKind::Mod(one)
                | ClauseKind::Distinct(one)
                | ClauseKind::Estimate(one) => height(one),
                ClauseKind::From(starts) => highest(starts.iter().map(|start| &start.value)),
                ClauseKind::TiesBy(keys) => highest(keys),
                ClauseKind::Using(_) => 0,
            });
            let head = if let QueryKind::Reachable { value, .. } = &query.kind { height(value) } else { 0 };
            clauses.fold(head, usize::max)
        }
    }
}
