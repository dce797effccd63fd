//! The checks that the recognisers share. Each failure says what the puzzle has, and points at what differs.

use super::walk::{self, Heading, Walk};
use super::{Declined, Solved, form};
use crate::diagnostic::{Result, Span};
use crate::eval::{Evaluator, Leg, Step};
use crate::model::{Ask, Clause, Expr, ExprKind, Model, Move, Scan, Start, Stmt, StmtKind, Symbol, Type, VarId};
use crate::value::{Point, Tile, TileSet, Value};

/// A model, held against the rules of one puzzle.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) model: &'a Model,
    pub(super) puzzle: &'static str,
}

/// `here = find(S)`
pub(super) struct Walker<'a> {
    pub(super) here: VarId,
    pub(super) find: &'a Expr,
    pub(super) tiles: TileSet,
}

/// `answer min cost until C [else E]`
pub(super) struct LeastCost<'a> {
    query: Span,
    pub(super) until: &'a Expr,
    otherwise: Option<&'a Expr>,
}

impl<'a> Rules<'a> {
    /// `rule` says what holds in the puzzle.
    pub(super) fn decline(self, rule: &str, span: impl Into<Option<Span>>) -> Declined {
        Declined { reason: format!("this is not quite {}, where {rule}", self.puzzle), span: span.into() }
    }

    pub(super) fn ensure(self, holds: bool, rule: &str, span: impl Into<Option<Span>>) -> Result<(), Declined> {
        if holds { Ok(()) } else { Err(self.decline(rule, span)) }
    }

    /// `here`, and one further variable of each of `types`, in the order declared. There must be no others.
    pub(super) fn state<const N: usize>(
        self,
        types: [Type; N],
        rule: &str,
    ) -> Result<(Walker<'a>, [VarId; N]), Declined> {
        let here = self.model.here.ok_or_else(|| self.decline(rule, None))?;
        let mut found = [None; N];
        for (id, variable) in self.model.state.iter().enumerate().filter(|(id, _)| *id != here) {
            let place = (0..N).find(|&place| found[place].is_none() && types[place] == variable.ty);
            found[place.ok_or_else(|| self.decline(rule, variable.span))?] = Some(id);
        }
        self.ensure(found.iter().all(Option::is_some), rule, None)?;

        let start = &self.model.state[here].start;
        let (find, tiles) = (start.expr(), form::tiles_in(start.expr()));
        let expected = Start::One(form::expr(ExprKind::Scan(Scan::Find, form::pattern(&tiles))));
        self.ensure(*start == expected, "`here` starts on the one cell of a symbol", find.span)?;
        Ok((Walker { here, find, tiles }, found.map(Option::unwrap_or_default)))
    }

    pub(super) fn starts_as(self, id: VarId, value: Expr, rule: &str) -> Result<(), Declined> {
        let start = &self.model.state[id].start;
        self.ensure(*start == Start::One(value), rule, start.expr().span)
    }

    pub(super) fn moves<const N: usize>(self, rule: &str) -> Result<&'a [Move; N], Declined> {
        let moves = &self.model.moves[..];
        moves.try_into().map_err(|_| self.decline(rule, moves.get(N).map(|surplus| surplus.span)))
    }

    /// The spec's only move, which has one parameter over the four orthogonal directions, and that parameter.
    pub(super) fn orthogonal_move(self) -> Result<(&'a Move, Expr), Declined> {
        let [only] = self.moves("there is one move")?;
        self.ensure(self.model.after.is_empty(), "there is no `after`", self.model.after.first().map(|s| s.span))?;
        match &only.parameters[..] {
            [Clause::For(local, list)] if form::lists(list, Point::ORTHOGONAL.map(Value::Dir)) => {
                Ok((only, form::expr(ExprKind::Local(*local))))
            }
            clauses => {
                let span = clauses.last().map_or(only.span, |clause| clause.expr().span);
                Err(self.decline("a move takes any of the four orthogonal directions", span))
            }
        }
    }

    /// `written` must be one of the `expected` blocks; a difference is told from the first.
    pub(super) fn block(self, written: &[Stmt], expected: &[&[Stmt]], owner: Span, rule: &str) -> Result<(), Declined> {
        let differences: Option<Vec<Span>> =
            expected.iter().map(|expected| form::difference(written, expected, owner)).collect();
        differences.map_or(Ok(()), |spans| Err(self.decline(rule, spans.first().copied())))
    }

    /// No symbol may pass `test`.
    pub(super) fn no_symbol(self, test: fn(&Symbol) -> bool, rule: &str) -> Result<(), Declined> {
        let symbol = self.model.symbols.all.iter().find(|symbol| test(symbol));
        symbol.map_or(Ok(()), |symbol| Err(self.decline(rule, symbol.span)))
    }

    /// The tile that `block` starts by writing, if it is an allowed one and not among `eaten`.
    pub(super) fn cleared(self, block: &[Stmt], eaten: &TileSet) -> Option<Tile> {
        let StmtKind::Write(_, written) = &block.first()?.kind else { return None };
        let ExprKind::Const(Value::Tile(tile)) = written.kind else { return None };
        (self.model.symbols.covers(tile) && !eaten.contains(tile)).then_some(tile)
    }

    pub(super) fn least_cost(self) -> Result<LeastCost<'a>, Declined> {
        let decline = |span| self.decline("the answer is just `min cost until …`, with or without an `else`", span);
        let [Stmt { kind: StmtKind::Print(items), span }] = &self.model.answer[..] else {
            return Err(decline(self.model.answer.last().map(|stmt| stmt.span)));
        };
        let [answer] = &items[..] else { return Err(decline(Some(*span))) };
        let (asked, otherwise) = match &answer.kind {
            ExprKind::Else(asked, otherwise) => (&**asked, Some(&**otherwise)),
            _ => (answer, None),
        };
        let of_the_script = |part: &Expr| {
            matches!(part.kind, ExprKind::Var(_) | ExprKind::Spent | ExprKind::Query(_) | ExprKind::Trail(_))
        };
        if let Some(otherwise) = otherwise.filter(|otherwise| otherwise.any(&of_the_script)) {
            return Err(self.decline("the `else` value needs no state and no search", otherwise.span));
        }
        let ExprKind::Query(query) = &asked.kind else { return Err(decline(Some(asked.span))) };
        let plain = query.ask == Ask::MinCost
            && [&query.ending, &query.within, &query.modulus, &query.board, &query.distinct, &query.estimate]
                .iter()
                .all(|clause| clause.is_none())
            && query.from.is_empty()
            && query.moves.len() == self.model.moves.len();
        let until = query.until.as_ref().filter(|_| plain).ok_or_else(|| decline(Some(asked.span)))?;
        Ok(LeastCost { query: asked.span, until, otherwise })
    }
}

impl<'a> Walker<'a> {
    pub(super) fn start(&self, evaluator: &mut Evaluator<'a>) -> Result<Point> {
        Ok(evaluator.outer_value(self.find)?.point())
    }
}

impl<'a> LeastCost<'a> {
    /// The answer when `walk` is the shortest, and if the moves are wanted, its route from the variables `start`.
    pub(super) fn solved(
        &self,
        evaluator: &mut Evaluator<'a>,
        walk: Option<Walk>,
        start: Option<Vec<Value>>,
        step: impl Fn(Heading) -> Step,
    ) -> Result<Solved> {
        let Some(walk) = walk else {
            let answer = self.otherwise.map_or(Ok(Value::Infinity), |otherwise| evaluator.outer_value(otherwise))?;
            return Ok(Solved { answer, route: None });
        };
        let steps = walk.steps(step, evaluator.budget)?;
        let leg = start.map(|vars| Leg {
            span: self.query,
            vars,
            board: None,
            writes: Vec::new(),
            spent: 0,
            steps: 0..steps.len(),
        });
        Ok(Solved {
            answer: Value::Int(walk.cost as i64),
            route: walk::route(evaluator, leg.into_iter().collect(), steps),
        })
    }
}
