//! **Collect-all on an acyclic graph.** To eat everything where no cell can be come back to, keep one label for each
//! state of the walker: the most eaten, then the least cost.
//!
//! Suppose that each move ends by eating what it stands on, that nothing else writes the board, that no rule can tell
//! an eaten cell from an uneaten one, and that the goal is to leave none. Then the walker moves as on a board that never
//! changes. If its moves, seen as moves between cells, have no cycle, a path enters no cell twice, so the number eaten
//! is a sum over its moves. Two paths to one state can be continued in the same ways, and can eat only cells that
//! neither has seen; so one that has eaten fewer can never catch up, and of two that have eaten as many the cheaper wins.
//! Moves that stay on their cell eat nothing new, and are followed within the cell.
//!
//! The first four conditions are proved from the rules. The lack of cycles is tested on each input.

use std::rc::Rc;

use super::eating::{tells_apart, tile_left, tiles_under};
use super::{Question, Verdict, no_deadline, refuse, sole_goal};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Rule, Rules};
use crate::engine::generic::search::{enqueue, history};
use crate::engine::generic::space::{Attempt, Interrupt, Space, zeroed};
use crate::engine::generic::specialise::{Cursor, Logged};
use crate::engine::generic::usage;
use crate::eval::{Evaluator, Search};
use crate::model::{Binary, Expr, ExprKind, Node, Place, Scan, Stmt, StmtKind, VarId};
use crate::value::{Tile, TileSet, Value};

pub(crate) struct CollectAll {
    /// The moves without their eating, and the rest of the goal.
    pub(crate) walker: Rc<Rules>,
    pub(crate) food: TileSet,
    pub(crate) leftover: Tile,
    here: VarId,
}

pub(super) fn analyse(rules: &Rules, question: Question<'_>) -> Verdict<(CollectAll, String)> {
    let here = question.model.here.filter(|_| rules.writes_board())?;
    let food = rules.conditions().flat_map(usage::conjuncts).find_map(none_left)?;
    let proved =
        "nothing depends on what has been eaten, so if no cell can be come back to, the board is left out of the state";
    Some(check(rules, question, food, here).map(|found| (found, proved.to_owned())))
}

/// The tiles of `count(S) == 0`, however it is put.
fn none_left(condition: &Expr) -> Option<&TileSet> {
    let ExprKind::Binary(op, a, b) = &condition.kind else { return None };
    let (scanned, bound) = if *op == Binary::Equal && matches!(b.kind, ExprKind::Scan(..)) { (b, a) } else { (a, b) };
    let ExprKind::Scan(scan, pattern) = &scanned.kind else { return None };
    let is_none = match (scan, op, &bound.kind) {
        (Scan::Count, Binary::Equal | Binary::LessOrEqual, ExprKind::Const(Value::Int(0))) => true,
        (Scan::Count, Binary::Less, ExprKind::Const(Value::Int(1))) => true,
        (Scan::Cells, Binary::Equal, ExprKind::Set(items)) => items.is_empty(),
        _ => false,
    };
    (is_none && pattern.computed.is_empty()).then_some(&pattern.fixed)
}

fn check(rules: &Rules, question: Question<'_>, food: &TileSet, here: VarId) -> Result<CollectAll, Obstacle> {
    let goal = sole_goal(rules, question)?;
    no_deadline(rules)?;
    let rest = usage::conjuncts(goal).into_iter().filter(|part| none_left(part) != Some(food)).cloned();
    let ending = rest.reduce(|a, b| super::made(ExprKind::And(a.into(), b.into()), goal.ty.clone(), goal.span));
    let mut walker = Rules { until: None, ending, ..rules.clone() };
    let mut leftovers = Vec::new();
    for rule in &mut walker.moves {
        leftovers.push(take_meal(rule, food, here).ok_or_else(|| {
            Obstacle::at(
                question.model.moves[rule.mv].span,
                "this move does not always end by eating what it stands on",
            )
        })?);
    }
    refuse(walker.find(usage::is_write), "this writes the board too")?;
    let symbols = &question.model.symbols;
    let changing = leftovers.iter().fold(food.clone(), |tiles, tile| tiles.union(&TileSet::one(*tile)));
    let mut seeing = walker.find(|node| tells_apart(node, &changing, symbols));
    walker.ending.iter().for_each(|ending| {
        ending.walk(&mut |expr| {
            seeing = seeing.or(Some(Node::Expr(expr)).filter(|node| tells_apart(*node, &changing, symbols)))
        });
    });
    refuse(seeing, "this can tell an eaten cell from an uneaten one")?;
    match leftovers.iter().all(|tile| symbols.covers(*tile) && tile.kind() == leftovers[0].kind()) {
        true => Ok(CollectAll { walker: Rc::new(walker), food: food.clone(), leftover: leftovers[0], here }),
        false => Err(Obstacle::at(goal.span, "eating leaves a tile that cannot be written")),
    }
}

/// Removes `if here is food { grid[here] = T }` from where `here` moves no more, and gives T.
fn take_meal(rule: &mut Rule, food: &TileSet, here: VarId) -> Option<Tile> {
    let meal = |stmt: &Stmt| match &stmt.kind {
        StmtKind::If(condition, yes, no)
            if tiles_under(condition, here) == Some(food) && yes.len() == 1 && no.is_empty() =>
        {
            tile_left(&yes[0], here).filter(|tile| !food.contains(*tile))
        }
        _ => None,
    };
    let place = rule.body.iter().rposition(|stmt| meal(stmt).is_some())?;
    let moves_on =
        usage::find(&rule.body[place..], |node| usage::assigns(node, Place::Var(here), Some(here))).is_some();
    meal(&rule.body.remove(place)).filter(|_| !moves_on)
}

/// The number eaten above the cost's complement, so that the greater label is the better; 0 for a state not reached.
type Label = u64;
const COST_BITS: u32 = 36;
const FREE: Label = (1 << COST_BITS) - 1;

/// The least cost, and if steps were asked for, the start and the edges of a path.
type Best = Option<(i64, (i64, Vec<Logged>))>;

impl CollectAll {
    /// Solves in a space of the walker made with `Order::Given`. `Unsuited` if its cells have a cycle.
    pub(crate) fn solve(&self, space: &mut Space, evaluator: &mut Evaluator<'_>, search: &Search) -> Attempt<Best> {
        let board = &search.starts.board;
        let part = space.layout.parts_of(self.here).map(|parts| space.packing.parts[parts.start]);
        let shift = part
            .filter(|part| part.shift <= 8 && part.shift + part.bits() == space.packing.dense_bits)
            .ok_or(Interrupt::Unsuited)?
            .shift;
        let cell = |state: i64| state as usize >> shift;
        let food = board.cells(&self.food);
        let food_bits = food.cell_bits(board.shape()).expect("a scan gives bits");
        let is_food = |cell: usize| food_bits[cell / 64] >> (cell % 64) & 1;
        if space.starts.iter().any(|start| is_food(cell(*start)) == 1) {
            return Err(Interrupt::Unsuited);
        }
        evaluator.budget.reserve(12 * space.size() as usize)?;
        let (reached, entries) = count_entries(space, evaluator, search, shift)?;
        let mut labelling = Labelling {
            labels: zeroed(space.size() as usize, true),
            ready: space.starts.iter().map(|start| cell(*start)).filter(|cell| entries[*cell] == 0).collect(),
            entries,
            shift,
            food: food_bits,
            again: Vec::new(),
            best: (0, 0),
            improvements: space.tactic.names_steps.then(Vec::new),
        };
        space.starts.iter().for_each(|start| labelling.labels[*start as usize] = FREE);
        labelling.ready.sort_unstable();
        labelling.ready.dedup();
        let mut batch = Vec::new();
        while !labelling.ready.is_empty() {
            while let Some(cell) = labelling.ready.pop() {
                for state in cell << shift..(cell + 1) << shift {
                    if reached[state / 64] >> (state % 64) & 1 == 1 {
                        batch.push(state as i64);
                    }
                }
            }
            let mut is_first = true;
            while !batch.is_empty() {
                expand(space, evaluator, search, &batch, |space| labelling.absorb(space, is_first))?;
                batch.clear();
                if !labelling.again.is_empty() {
                    batch.append(&mut labelling.again);
                }
                is_first = false;
            }
        }
        if labelling.entries.iter().any(|entries| *entries != 0) {
            return Err(Interrupt::Unsuited);
        }
        let (label, end) = labelling.best;
        let cost = (FREE - (label & FREE)) as i64;
        let is_solution =
            label != 0 && label >> COST_BITS == food.len() as Label && cost <= search.within.unwrap_or(i64::MAX);
        Ok(is_solution.then(|| (cost, history(labelling.improvements.into_iter().flatten(), end, None))))
    }
}

/// The pass over the cells in topological order.
struct Labelling<'l> {
    labels: Vec<Label>,
    /// For each cell, the moves into it that are still to be followed.
    entries: Vec<u32>,
    /// The cells that have none left, and have not been expanded.
    ready: Vec<usize>,
    /// A state's cell is its number shifted down by this.
    shift: u32,
    food: &'l [u64],
    /// States that a move within their cell has improved.
    again: Vec<i64>,
    /// The best label of an end, and the first end to have it: a path must not go on past its goal.
    best: (Label, i64),
    improvements: Option<Vec<Logged>>,
}

impl Labelling<'_> {
    /// Takes in the ends and the edges that the kernel has found. `is_first` if these edges have not been seen before.
    #[inline]
    fn absorb(&mut self, space: &Space, is_first: bool) -> Attempt<()> {
        for &[end, _] in space.ends() {
            if self.labels[end as usize] > self.best.0 {
                self.best = (self.labels[end as usize], end);
            }
        }
        for Logged { source, target, cost, step, .. } in space.log() {
            let (label, to) = (self.labels[source as usize], target as usize >> self.shift);
            let is_onward = to != source as usize >> self.shift;
            if is_onward && is_first {
                self.entries[to] -= 1;
                if self.entries[to] == 0 {
                    self.ready.push(to);
                }
            }
            if label == 0 {
                continue;
            }
            if cost as Label >= label & FREE {
                return Err(Interrupt::Unsuited);
            }
            let eaten = self.food[to / 64] >> (to % 64) & Label::from(is_onward);
            let label = label - cost as Label + (eaten << COST_BITS);
            if !is_onward && label > self.labels[target as usize] {
                self.again.push(target);
            }
            if let Some(improvements) = self.improvements.as_mut().filter(|_| label > self.labels[target as usize]) {
                improvements.push(Logged { source, target, reached: 0, cost, step });
            }
            self.labels[target as usize] = label.max(self.labels[target as usize]);
        }
        Ok(())
    }
}

/// A bit for each state that the walker can reach, and for each cell the number of moves that enter it from another.
fn count_entries(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    shift: u32,
) -> Attempt<(Vec<u64>, Vec<u32>)> {
    let mut reached = vec![0u64; (space.size() as usize).div_ceil(64)];
    let mut entries: Vec<u32> = zeroed(space.size() as usize >> shift, true);
    let mut reach = |state: i64| {
        let (word, bit) = (&mut reached[state as usize / 64], 1 << (state % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    let mut waiting: Vec<i64> = space.starts.iter().copied().filter(|start| reach(*start)).collect();
    let mut batch = Vec::new();
    while !waiting.is_empty() {
        // The newest few, so that the walk stays among cells that are in the cache.
        batch.clear();
        batch.extend(waiting.drain(waiting.len().saturating_sub(64)..));
        expand(space, evaluator, search, &batch, |space| {
            for Logged { source, target, .. } in space.log() {
                entries[target as usize >> shift] += u32::from(target >> shift != source >> shift);
                if reach(target) {
                    waiting.push(target);
                }
            }
            Ok(())
        })?;
        space.count(evaluator, batch.len() as i64)?;
    }
    Ok((reached, entries))
}

/// Expands the states, showing `visit` the log and the ends as they fill.
#[inline]
fn expand(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    states: &[i64],
    mut visit: impl FnMut(&Space) -> Attempt<()>,
) -> Attempt<()> {
    evaluator.budget.tick(states.len() as u64)?;
    enqueue(space, states);
    loop {
        let is_done = space.advance(evaluator, &search.starts.board)?;
        visit(space)?;
        [Cursor::Log, Cursor::Ends].into_iter().for_each(|cursor| space.set_cursor(cursor, 0));
        if is_done {
            return Ok(());
        }
    }
}
