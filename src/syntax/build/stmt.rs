//! Blocks and their statements.

use super::{Builder, Children};
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, Binder, Block, Call, Condition, Expr, ExprKind, Seek, Stmt, StmtKind};
use crate::syntax::grammar::{Pair, Rule};

impl Builder<'_> {
    pub(super) fn block(&mut self, pair: Pair) -> Block {
        let span = self.span(&pair);
        self.depth += 1;
        let stmts = if self.fits(0, Span::new(span.start, span.start + self.source(span).ceil_char_boundary(1))) {
            let is_statement = |rule: Rule| !matches!(rule, Rule::open_brace | Rule::close_brace | Rule::separator);
            pair.into_inner().filter(|part| is_statement(part.as_rule())).map(|part| self.statement(part)).collect()
        } else {
            vec![Stmt { kind: StmtKind::Error(self.broken(&pair)), span }]
        };
        self.depth -= 1;
        Block { stmts, span }
    }

    fn statement(&mut self, pair: Pair) -> Stmt {
        let span = self.span(&pair);
        let mut parts = Children::of(pair.clone());
        let first = parts.first();
        let kind = match pair.as_rule() {
            Rule::assignment => self.assignment(first, parts),
            Rule::require => StmtKind::Require(self.value(&mut parts)),
            Rule::go => StmtKind::Go(self.value(&mut parts)),
            Rule::cost => StmtKind::Cost(self.value(&mut parts)),
            Rule::stop_if => StmtKind::StopIf(self.value(&mut parts)),
            Rule::print => StmtKind::Print(parts.all(Rule::expr).map(|value| self.whole(value)).collect()),
            Rule::definition => StmtKind::Let { binder: self.binder(parts.first()), value: self.value(&mut parts) },
            Rule::seek => StmtKind::Seek(self.seek(pair)),
            Rule::play => StmtKind::Play(self.clauses(parts)),
            Rule::if_statement => self.if_statement(&mut parts, span.end),
            Rule::while_statement => {
                StmtKind::While { condition: self.condition(parts.first()), body: self.block(parts.first()) }
            }
            Rule::for_statement => StmtKind::For {
                binder: self.binder(parts.first()),
                values: self.value(&mut parts),
                body: self.block(parts.first()),
            },
            Rule::each => StmtKind::Each {
                binder: self.binder(parts.first()),
                values: self.value(&mut parts),
                filter: parts.next_if(Rule::k_if).map(|_| self.value(&mut parts)),
                body: self.block(parts.first()),
            },
            Rule::settle => StmtKind::Settle(self.block(parts.first())),
            Rule::suppose => StmtKind::Suppose(self.block(parts.first())),
            Rule::jump if first.as_rule() == Rule::k_break => StmtKind::Break,
            Rule::jump => StmtKind::Continue,
            Rule::return_statement => StmtKind::Return(parts.next_if(Rule::expr).map(|value| self.whole(value))),
            Rule::wait => StmtKind::WaitUntil(self.value(&mut parts)),
            Rule::take => StmtKind::Take(self.call(pair)),
            Rule::call => StmtKind::Call(self.call(pair)),
            Rule::cases => StmtKind::Cases {
                count: parts.next_if(Rule::expr).map(|count| self.whole(count)),
                body: self.block(parts.first()),
            },
            Rule::expect => {
                StmtKind::Expect { condition: self.value(&mut parts), why: self.plain_text(&parts.get(Rule::text)) }
            }
            Rule::ignore => StmtKind::Ignore(parts.next_if(Rule::text).map(|text| self.plain_text(&text))),
            Rule::read => StmtKind::Read(self.reads(parts)),
            Rule::grid => StmtKind::Grid(self.grid(pair)),
            Rule::broken => StmtKind::Error(self.broken(&pair)),
            other => unreachable!("the grammar has no such statement: {other:?}"),
        };
        Stmt { kind, span }
    }

    fn assignment(&mut self, target: Pair, mut parts: Children) -> StmtKind {
        let target = self.target(target);
        let op = match parts.first().as_str() {
            "=" => None,
            "+=" => Some(BinaryOp::Add),
            "-=" => Some(BinaryOp::Subtract),
            "*=" => Some(BinaryOp::Multiply),
            "/=" => Some(BinaryOp::Divide),
            "%=" => Some(BinaryOp::Remainder),
            other => unreachable!("the grammar has no such assignment: {other:?}"),
        };
        StmtKind::Assign { target, op, value: self.value(&mut parts) }
    }

    fn target(&mut self, pair: Pair) -> Expr {
        let (span, is_several, mut parts) = (self.span(&pair), pair.as_rule() == Rule::places, Children::of(pair));
        if is_several {
            let targets = parts.filter(|part| matches!(part.as_rule(), Rule::place | Rule::places));
            let targets = targets.map(|target| self.target(target)).collect();
            return self.node(ExprKind::Tuple(targets), span, span);
        }
        let name = self.name(&parts.first());
        self.postfixes(Expr { span: name.span, kind: ExprKind::Name(name) }, &mut parts)
    }

    pub(super) fn binder(&mut self, pair: Pair) -> Binder {
        if pair.as_rule() == Rule::name {
            return Binder::Name(self.declared(&pair));
        }
        let span = self.span(&pair);
        let parts = pair.into_inner().filter(|part| matches!(part.as_rule(), Rule::name | Rule::binders));
        Binder::Tuple(parts.map(|part| self.binder(part)).collect(), span)
    }

    /// A `take`, or the call of a procedure.
    fn call(&mut self, pair: Pair) -> Call {
        let (span, mut parts) = (self.span(&pair), Children::of(pair));
        let name = self.name(&parts.get(Rule::name));
        Call { name, args: parts.next().map(|arguments| self.arguments(arguments)).unwrap_or_default(), span }
    }

    /// What follows an `if`, up to the end of its chain.
    fn if_statement(&mut self, parts: &mut Children, end: usize) -> StmtKind {
        let condition = self.condition(parts.first());
        let then = self.block(parts.first());
        let otherwise =
            parts.next_if(Rule::k_else).map(|_| parts.any_of(&[Rule::k_if, Rule::block])).and_then(|next| {
                if next.as_rule() == Rule::block {
                    return Some(self.block(next));
                }
                let keyword = self.span(&next);
                let span = Span::new(keyword.start, end);
                self.depth += 1;
                let kind = self.fits(1, keyword).then(|| self.if_statement(parts, end));
                self.depth -= 1;
                Some(Block { stmts: vec![Stmt { kind: kind?, span }], span })
            });
        StmtKind::If { condition, then, otherwise }
    }

    fn condition(&mut self, pair: Pair) -> Condition {
        match pair.as_rule() {
            Rule::seek => Condition::Seek(self.seek(pair)),
            Rule::take => Condition::Take(self.call(pair)),
            Rule::failure => {
                let (span, attempt) = (self.span(&pair), Children::of(pair).any_of(&[Rule::seek, Rule::take]));
                Condition::Not(Box::new(self.condition(attempt)), span)
            }
            _ => Condition::Expr(self.whole(pair)),
        }
    }

    fn seek(&mut self, pair: Pair) -> Seek {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        Seek { goal: self.value(&mut parts), clauses: self.clauses(parts), span }
    }
}
