//! Baby Shark, with searches only while the shark is small.
//!
//! The shark has no choices, so the script is a simulation. Indices follow reading order, which is the tie-break, and
//! an eaten fish is just a cleared bit. While some fish is too large to eat, each meal takes a breadth-first search that
//! stops at the first distance with prey. With fish up to 6 that is at most 20 meals. After that nothing is in the way
//! and the size no longer matters: the nearest fish is the nearest by rows plus columns, which is read off the bits.
//!
//! This holds for a grid of any size, and for fish of any sizes that rise with their tiles' codes.

mod hunt;
mod open_sea;

use super::rules::{Rules, Walker};
use super::walk::Heading;
use super::{Declined, Solved, form, walk};
use crate::diagnostic::{Result, Span};
use crate::eval::{Evaluator, Leg};
use crate::model::{Binary, Expr, ExprKind, Model, Node, Seek, Stmt, StmtKind, Type, Unary, VarId};
use crate::value::{Tile, TileKind, TileSet, Value};

use hunt::{FIRST_SIZE, Fish, Sea};

const MEAL: &str = "a meal clears the cell, and the shark grows by one after as many meals as its size";

pub(super) struct BabyShark<'a> {
    shark: Walker<'a>,
    size: VarId,
    eaten: VarId,
    fish: Fish,
    water: Tile,
    seek: Span,
}

/// The script seeks again and again.
pub(super) fn resembles(model: &Model) -> bool {
    let mut found = false;
    for stmt in &model.answer {
        stmt.walk(&mut |node| found |= matches!(node, Node::Stmt(stmt) if seeking_loop(stmt).is_some()));
    }
    found
}

/// `while seek … { … }`: the `seek`, its span and the body.
fn seeking_loop(stmt: &Stmt) -> Option<(&Seek, Span, &[Stmt])> {
    let StmtKind::While(Expr { kind: ExprKind::Seek(seek), span, .. }, body) = &stmt.kind else { return None };
    Some((seek, *span, body))
}

impl<'a> BabyShark<'a> {
    pub(super) fn recognise(model: &'a Model) -> Result<BabyShark<'a>, Declined> {
        let rules = Rules { model, puzzle: "Baby Shark" };
        let (shark, [a, b]) =
            rules.state([Type::Int, Type::Int], "the state is `here`, a size and a count of meals")?;
        let (size, eaten) = if *model.state[a].start.expr() == form::int(0) { (b, a) } else { (a, b) };
        rules.starts_as(size, form::int(FIRST_SIZE), "the shark starts at size 2")?;
        rules.starts_as(eaten, form::int(0), "the shark starts with no meal eaten")?;
        rules.no_symbol(|symbol| symbol.blocks, "nothing blocks but large fish")?;
        rules.no_symbol(|symbol| symbol.value.is_some(), "no symbol has a `value`")?;

        let rule = "the script is one `while seek` and then `print spent`";
        let first = model.answer.first().ok_or_else(|| rules.decline(rule, None))?;
        let (seek, span, meal) = seeking_loop(first).ok_or_else(|| rules.decline(rule, first.span))?;
        let print = form::stmt(StmtKind::Print(vec![form::expr(ExprKind::Spent)]));
        rules.block(&model.answer[1..], &[&[print]], first.span, rule)?;

        let tiles = form::tiles_in(&seek.goal);
        rules.ensure(!tiles.overlaps(&shark.tiles), "the shark does not start on a fish", shark.find.span)?;
        let zero = zero_of(&tiles).ok_or_else(|| rules.decline("fish sizes rise with their tiles", seek.goal.span))?;
        let first = meal.first().map_or(span, |stmt| stmt.span);
        let water = rules.cleared(meal, &tiles).ok_or_else(|| rules.decline(MEAL, first))?;
        let puzzle = BabyShark { shark, size, eaten, fish: Fish { tiles, zero }, water, seek: span };
        puzzle.check_swim(rules)?;
        puzzle.check_seek(rules, seek)?;
        puzzle.check_meal(rules, meal)?;
        Ok(puzzle)
    }

    pub(super) fn solve(&self, evaluator: &mut Evaluator<'a>, with_moves: bool) -> Result<Solved> {
        let cell = self.shark.start(evaluator)?;
        let start = evaluator.board.shape().index(cell).expect("`find` gives a cell on the grid");
        let sea = hunt::hunt(&evaluator.board, &self.fish, start, with_moves, evaluator.budget)?;
        let room = sea.meals.len() * (size_of::<Leg>() + 4 * size_of::<Value>());
        evaluator.budget.reserve(room)?;
        let steps = sea.walk.steps(Heading::step, evaluator.budget)?;
        let route = walk::route(evaluator, self.legs(&sea, start), steps);
        Ok(Solved { answer: Value::Int(sea.walk.cost as i64), route })
    }

    /// A leg for each meal that was recorded.
    fn legs(&self, sea: &Sea, mut here: usize) -> Vec<Leg> {
        let (mut size, mut eaten, mut spent) = (FIRST_SIZE, 0, 0);
        let leg = |&end: &usize| {
            let cell = (self.shark.here, Value::Cell(sea.shape.point(here)));
            let vars = walk::vars([cell, (self.size, Value::Int(size)), (self.eaten, Value::Int(eaten))]);
            let writes = if spent == 0 { Vec::new() } else { vec![(here, self.water)] };
            let headings = &sea.walk.headings[spent..end];
            let leg = Leg { span: self.seek, vars, board: None, writes, spent: spent as i64, steps: spent..end };
            here = here.wrapping_add_signed(headings.iter().map(|heading| heading.offset(sea.shape)).sum());
            (size, eaten) = if eaten + 1 == size { (size + 1, 0) } else { (size, eaten + 1) };
            spent = end;
            leg
        };
        sea.meals.iter().map(leg).collect()
    }

    /// `here is fish`, and `here.value OP size`.
    fn fish_tests(&self, op: Binary) -> (Expr, Box<Expr>) {
        let here = || form::var(self.shark.here);
        let value = form::unary(Unary::Value, form::unary(Unary::TileAt, here()));
        (form::is(here(), &self.fish.tiles), Box::new(form::binary(value, op, form::var(self.size))))
    }

    fn check_swim(&self, rules: Rules<'_>) -> Result<(), Declined> {
        let (swim, dir) = rules.orthogonal_move()?;
        let (on_fish, no_larger) = self.fish_tests(Binary::LessOrEqual);
        let passable = form::expr(ExprKind::Or(Box::new(form::unary(Unary::Not, on_fish)), no_larger));
        let body = [form::go(dir), form::stmt(StmtKind::Require(passable))];
        rules.block(&swim.body, &[&body], swim.span, "a move goes one cell, and only a larger fish forbids it")
    }

    fn check_seek(&self, rules: Rules<'_>, seek: &Seek) -> Result<(), Declined> {
        let (on_fish, smaller) = self.fish_tests(Binary::Less);
        let prey = form::expr(ExprKind::And(Box::new(on_fish), smaller));
        rules.ensure(form::same(&seek.goal, &prey), "the shark seeks a smaller fish", seek.goal.span)?;
        rules.ensure(seek.within.is_none() && seek.moves == [0], "the shark swims any distance", self.seek)?;
        let here = form::var(self.shark.here);
        // Cells order by row and then column, so `ties by here` says the same.
        let by_parts = [Unary::Row, Unary::Col].map(|part| form::unary(part, here.clone()));
        let keys = seek.ties.iter().map(|key| key.span).reduce(Span::to).unwrap_or(self.seek);
        rules.ensure(seek.ties == by_parts || seek.ties == [here], "ties go by row and then by column", keys)
    }

    fn check_meal(&self, rules: Rules<'_>, meal: &[Stmt]) -> Result<(), Declined> {
        let eat = form::write(self.shark.here, self.water);
        let add_one = |id| form::assign(id, form::binary(form::var(id), Binary::Add, form::int(1)));
        let full = form::binary(form::var(self.eaten), Binary::Equal, form::var(self.size));
        let body = |growth: [Stmt; 2]| {
            [eat.clone(), add_one(self.eaten), form::stmt(StmtKind::If(full.clone(), growth.into(), Vec::new()))]
        };
        let (grow, reset) = (|| add_one(self.size), || form::assign(self.eaten, form::int(0)));
        rules.block(meal, &[&body([grow(), reset()]), &body([reset(), grow()])], self.seek, MEAL)
    }
}

/// What to take from the code of any of `tiles` to get its value, if one number serves them all.
fn zero_of(tiles: &TileSet) -> Option<i64> {
    let codes = tiles.ranges(TileKind::Char).flat_map(|(first, last)| first..=last);
    let mut zeros = codes.map(|code| code - Tile::new(TileKind::Char, code).natural_value());
    let Some(zero) = zeros.next() else { return Some(0) };
    (zeros.all(|other| other == zero) && tiles.ranges(TileKind::Number).next().is_none()).then_some(zero)
}
