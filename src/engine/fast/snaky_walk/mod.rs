//! Snaky Walk, 64 cells at a time.
//!
//! A state is a cell and the axis of the next step, and there are two searches, one for each first axis. All of one
//! search's frontier moves along the same axis. Begin the vertical search a turn late, and both do: a turn is then two
//! shifts of a bitboard. They never meet in a state, because a step changes both the axis and the cell's colour on a
//! chessboard. Whichever enters the goal first is shortest: all walks to a cell have the same parity, so a better one
//! would be two steps shorter, which outweighs the late start.
//!
//! The bitboard is cut into patches of 8 × 8 cells, and only those that hold a part of the frontier are touched, so a
//! corridor one cell wide costs no more than it would in a queue. This holds for a grid of any size with one goal cell.

mod flood;

use super::cell_bits::CellBits;
use super::rules::{LeastCost, Rules, Walker};
use super::walk::{self, Heading};
use super::{Declined, Solved, form};
use crate::diagnostic::Result;
use crate::eval::Evaluator;
use crate::model::{Binary, Model, Start, StmtKind, Type, Unary, VarId};
use crate::value::{TileSet, Value};

const AXIS: Type = Type::Enum(0);

pub(super) struct SnakyWalk<'a> {
    rules: Rules<'a>,
    walker: Walker<'a>,
    last: VarId,
    goal: TileSet,
    answer: LeastCost<'a>,
}

/// The state remembers an axis.
pub(super) fn resembles(model: &Model) -> bool {
    model.state.iter().any(|variable| variable.ty == AXIS)
}

impl<'a> SnakyWalk<'a> {
    pub(super) fn recognise(model: &'a Model) -> Result<SnakyWalk<'a>, Declined> {
        let rules = Rules { model, puzzle: "Snaky Walk" };
        let (walker, [last]) = rules.state([AXIS], "the state is `here` and the last axis")?;
        let first = &model.state[last].start;
        let either = matches!(first, Start::Any(axes) if form::lists(axes, [Value::HORIZONTAL, Value::VERTICAL]));
        rules.ensure(either, "the first step may take either axis", first.expr().span)?;

        let (step, dir) = rules.orthogonal_move()?;
        let axis = || form::unary(Unary::Axis, dir.clone());
        let require = || form::stmt(StmtKind::Require(form::binary(axis(), Binary::NotEqual, form::var(last))));
        let (go, remember) = (|| form::go(dir.clone()), || form::assign(last, axis()));
        let orders =
            [&[require(), go(), remember()][..], &[go(), require(), remember()], &[require(), remember(), go()]];
        rules.block(&step.body, &orders, step.span, "a step only changes axis and goes one cell")?;

        let answer = rules.least_cost()?;
        let goal = form::tiles_in(answer.until);
        let on_goal = form::same(answer.until, &form::is(form::var(walker.here), &goal));
        rules.ensure(on_goal, "the goal is to stand on a symbol", answer.until.span)?;
        let walls = &model.symbols.blocking;
        rules.ensure(!walls.is_empty(), "there are walls", None)?;
        rules.ensure(!walls.overlaps(&walker.tiles), "the start is not a wall", walker.find.span)?;
        let apart = !goal.overlaps(walls) && !goal.overlaps(&walker.tiles);
        rules.ensure(apart, "the goal is neither a wall nor the start", answer.until.span)?;
        Ok(SnakyWalk { rules, walker, last, goal, answer })
    }

    pub(super) fn solve(&self, evaluator: &mut Evaluator<'a>, with_moves: bool) -> Result<Result<Solved, Declined>> {
        let start = self.walker.start(evaluator)?;
        let board = &evaluator.board;
        let Some(goal) = CellBits::of(board, &self.goal).only().map(|index| board.shape().point(index)) else {
            return Ok(Err(self.rules.decline("the grid has exactly one goal", self.answer.until.span)));
        };
        let walls = &self.rules.model.symbols.blocking;
        let walk = flood::flood(board, walls, [start, goal], with_moves, evaluator.budget)?;
        let first = walk.as_ref().and_then(|walk| walk.headings.first());
        let last =
            if matches!(first, Some(Heading::Left | Heading::Right)) { Value::VERTICAL } else { Value::HORIZONTAL };
        let start = [(self.walker.here, Value::Cell(start)), (self.last, last)];
        self.answer.solved(evaluator, walk, with_moves.then(|| walk::vars(start)), Heading::step).map(Ok)
    }
}
