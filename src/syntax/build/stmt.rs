//! Blocks and their statements.

use super::{Builder, Children};
use crate::diagnostic::Span;
use crate::syntax::ast::{AssignOp, Block, Condition, Grid, Read, ReadKind, Seek, Stmt, StmtKind};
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
            Rule::assignment => self.assignment(&first, parts),
            Rule::require => StmtKind::Require(self.value(&mut parts)),
            Rule::go => StmtKind::Go(self.value(&mut parts)),
            Rule::cost => StmtKind::Cost(self.value(&mut parts)),
            Rule::stop_if => StmtKind::StopIf(self.value(&mut parts)),
            Rule::print => StmtKind::Print(parts.all(Rule::expr).map(|value| self.whole(value)).collect()),
            Rule::definition => StmtKind::Let { name: self.declared(&parts.first()), value: self.value(&mut parts) },
            Rule::seek => StmtKind::Seek(self.seek(pair)),
            Rule::play => StmtKind::Play(self.clauses(parts)),
            Rule::if_statement => self.if_statement(&mut parts, span.end),
            Rule::while_statement => {
                StmtKind::While { condition: self.condition(parts.first()), body: self.block(parts.first()) }
            }
            Rule::for_statement => StmtKind::For {
                name: self.declared(&parts.first()),
                values: self.value(&mut parts),
                body: self.block(parts.first()),
            },
            Rule::cases => StmtKind::Cases {
                count: parts.next_if(Rule::expr).map(|count| self.whole(count)),
                body: self.block(parts.first()),
            },
            Rule::expect => {
                StmtKind::Expect { condition: self.value(&mut parts), why: self.plain_text(&parts.get(Rule::text)) }
            }
            Rule::ignore => StmtKind::Ignore(self.plain_text(&parts.first())),
            Rule::read => StmtKind::Read(self.reads(parts)),
            Rule::grid => StmtKind::Grid(self.grid(pair)),
            Rule::broken => StmtKind::Error(self.broken(&pair)),
            other => unreachable!("the grammar has no such statement: {other:?}"),
        };
        Stmt { kind, span }
    }

    fn assignment(&mut self, name: &Pair, mut parts: Children) -> StmtKind {
        let mut indices = Vec::new();
        while let Some(index) = parts.next_if(Rule::index) {
            indices.push(self.value(&mut Children::of(index)));
        }
        let op = match parts.first().as_str() {
            "+=" => AssignOp::Add,
            "-=" => AssignOp::Subtract,
            "=" => AssignOp::Set,
            other => unreachable!("the grammar has no such assignment: {other:?}"),
        };
        StmtKind::Assign { name: self.name(name), indices, op, value: self.value(&mut parts) }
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
            _ => Condition::Expr(self.whole(pair)),
        }
    }

    fn seek(&mut self, pair: Pair) -> Seek {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        Seek { goal: self.value(&mut parts), clauses: self.clauses(parts), span }
    }

    fn reads(&mut self, parts: Children) -> Vec<Read> {
        let read = |item: Pair| Read { span: self.span(&item), kind: self.read(Children::of(item)) };
        parts.all(Rule::read_item).map(read).collect()
    }

    fn read(&mut self, mut parts: Children) -> ReadKind {
        if let Some(text) = parts.next_if(Rule::text) {
            return ReadKind::Text(self.plain_text(&text));
        }
        let name = self.declared(&parts.first());
        let Some(form) =
            parts.find(|part| !matches!(part.as_rule(), Rule::k_in | Rule::k_as | Rule::equals | Rule::gap))
        else {
            return ReadKind::Int { name, range: None };
        };
        match form.as_rule() {
            Rule::k_cell => ReadKind::Cell { name, from: parts.last().map(|from| self.signed(from)) },
            Rule::k_tile => ReadKind::Tile(name),
            Rule::k_word => ReadKind::Word(name),
            Rule::grid => ReadKind::Grid { name, grid: self.grid(form) },
            Rule::records => {
                let mut parts = Children::of(form);
                ReadKind::Records { name, count: self.value(&mut parts), fields: self.reads(parts) }
            }
            Rule::expr => ReadKind::Int { name, range: Some(self.whole(form)) },
            other => unreachable!("the grammar has no such form of `read`: {other:?}"),
        }
    }

    fn grid(&mut self, pair: Pair) -> Grid {
        let mut grid = Grid { sizes: Vec::new(), numbers: None, ragged: None, filled: None, span: self.span(&pair) };
        for part in pair.into_inner() {
            let span = self.span(&part);
            match part.as_rule() {
                Rule::expr => grid.sizes.push(self.whole(part)),
                Rule::numbers => self.once(&mut grid.numbers, span, &part),
                Rule::k_ragged => self.once(&mut grid.ragged, span, &part),
                Rule::filled => {
                    let tile = self.value(&mut Children::of(part.clone()));
                    self.once(&mut grid.filled, tile, &part);
                }
                Rule::k_grid | Rule::k_by => {}
                other => unreachable!("the grammar has no such part of a grid: {other:?}"),
            }
        }
        grid
    }
}
