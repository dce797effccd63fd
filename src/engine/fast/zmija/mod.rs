//! Zmija, with no search at all.
//!
//! The snake never goes down, and in each row it can only go one way. So it must pass the row's last apple before it
//! climbs, and must climb at or beyond the apple that it will meet first in the next row. Going further than those two
//! demand costs a press for each cell and saves at most one later, so the least such walk in each row is best. It stops
//! in the highest row that has an apple. All that matters of a row is its first and last apple, found by `memchr`.
//!
//! This holds for a grid of any size and a start anywhere; an apple below or behind the start is out of reach.

mod sweep;

use super::rules::{LeastCost, Rules, Walker};
use super::walk::{self, Heading};
use super::{Declined, Solved, form};
use crate::diagnostic::Result;
use crate::eval::{Evaluator, Step};
use crate::model::{Binary, ExprKind, Model, Move, MoveId, Scan, StmtKind, Type, Unary, VarId};
use crate::value::{Point, TileSet, Value};

pub(super) struct Zmija<'a> {
    snake: Walker<'a>,
    facing: VarId,
    forward: MoveId,
    climb: MoveId,
    apples: TileSet,
    answer: LeastCost<'a>,
}

/// Something faces a direction, and something happens after each move.
pub(super) fn resembles(model: &Model) -> bool {
    model.state.iter().any(|variable| variable.ty == Type::Dir) && !model.after.is_empty()
}

impl<'a> Zmija<'a> {
    pub(super) fn recognise(model: &'a Model) -> Result<Zmija<'a>, Declined> {
        let rules = Rules { model, puzzle: "Zmija" };
        let (snake, [facing]) = rules.state([Type::Dir], "the state is `here` and one direction")?;
        rules.starts_as(facing, form::dir(Point::RIGHT), "the snake starts facing right")?;
        rules.no_symbol(|symbol| symbol.blocks, "nothing blocks")?;
        let (forward, climb) = buttons(rules, facing)?;

        let answer = rules.least_cost()?;
        let apples = form::tiles_in(answer.until);
        let count = form::expr(ExprKind::Scan(Scan::Count, form::pattern(&apples)));
        let none_left = form::same(answer.until, &form::binary(count, Binary::Equal, form::int(0)));
        rules.ensure(none_left, "the goal is that no apple is left", answer.until.span)?;
        rules.ensure(!apples.overlaps(&snake.tiles), "the snake does not start on an apple", snake.find.span)?;

        let rule = "`after` only clears the apple under the snake";
        let first = model.after.first().ok_or_else(|| rules.decline(rule, None))?;
        let [then, _] = first.children().1;
        let empty = rules.cleared(then, &apples).ok_or_else(|| rules.decline(rule, first.span))?;
        let eat = form::write(snake.here, empty);
        let after = form::stmt(StmtKind::If(form::is(form::var(snake.here), &apples), vec![eat], Vec::new()));
        rules.block(&model.after, &[&[after]], first.span, rule)?;
        Ok(Zmija { snake, facing, forward, climb, apples, answer })
    }

    pub(super) fn solve(&self, evaluator: &mut Evaluator<'a>, with_moves: bool) -> Result<Solved> {
        let start = self.snake.start(evaluator)?;
        let walk = sweep::sweep(&evaluator.board, &self.apples, start, with_moves, evaluator.budget)?;
        let press = |heading| {
            let mv = if heading == Heading::Up { self.climb } else { self.forward };
            Step { mv, arguments: Default::default() }
        };
        let start = [(self.snake.here, Value::Cell(start)), (self.facing, Value::Dir(Point::RIGHT))];
        self.answer.solved(evaluator, walk, with_moves.then(|| walk::vars(start)), press)
    }
}

/// The move that goes forward, and the one that climbs.
fn buttons(rules: Rules<'_>, facing: VarId) -> Result<(MoveId, MoveId), Declined> {
    let moves: &[Move; 2] = rules.moves("there are two moves")?;
    for button in moves {
        rules.ensure(button.parameters.is_empty(), "a move has no parameters", button.span)?;
    }
    let advance = form::go(form::var(facing));
    let rise = form::go(form::dir(Point::UP));
    let turn = form::assign(facing, form::unary(Unary::Back, form::var(facing)));
    let (forward, climb) =
        if moves[1].body.contains(&advance) || moves[0].body.contains(&rise) { (1, 0) } else { (0, 1) };
    rules.block(&moves[forward].body, &[&[advance]], moves[forward].span, "one move only goes forward")?;
    let orders = [&[rise.clone(), turn.clone()][..], &[turn, rise]];
    rules.block(&moves[climb].body, &orders, moves[climb].span, "one move only goes up and turns round")?;
    Ok((forward, climb))
}
