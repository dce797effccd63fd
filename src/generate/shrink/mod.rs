//! Shrinks a failing input. Each candidate is an edit of the best so far, fitted, repaired and validated, so the trial
//! only ever sees valid inputs.

mod contents;
mod sizes;
mod values;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Scale;
use super::draft::{Draft, Scope, parts};
use super::fit::Cut;
use super::palette::code_at;
use super::plan::Plan;
use super::workshop::Workshop;
use crate::value::{Board, Tile, Value};

/// A candidate that needs more repair than this is no longer much like the input that failed.
const REPAIR_STEPS: usize = 8;

/// What an input is shrunk for.
pub trait Trial {
    /// Whether this valid input shows the fault too.
    fn fails(&mut self, input: &str) -> bool;

    /// Whether to settle for the best so far.
    fn is_over(&self) -> bool;
}

/// What shrinking lessens, the weightiest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    cases: usize,
    bulk: usize,
    /// The cells that are not empty.
    marks: usize,
    /// How far tiles and numbers are from the plainest.
    oddity: u128,
}

struct Shrinker<'s, 'w> {
    workshop: Workshop<'w>,
    trial: &'s mut dyn Trial,
    best: Draft,
    weight: Weight,
    /// `None` while the best is the input given.
    text: Option<String>,
    tried: FxHashSet<u64>,
}

/// A new version of one scope of the best draft: of a case, or of the shared scope.
#[derive(Clone)]
struct Change {
    case: Option<usize>,
    scope: Scope,
    cut: Cut,
}

/// `None` if nothing smaller fails.
pub(super) fn shrink(plan: &Plan, input: &str, seed: u64, trial: &mut dyn Trial) -> Option<String> {
    let best = Draft::read(plan, input).ok()?;
    let workshop = Workshop::new(plan, seed, Scale::UpTo(3));
    let mut shrinker =
        Shrinker { workshop, trial, weight: weigh(plan, &best), best, text: None, tried: FxHashSet::default() };
    while !shrinker.trial.is_over() {
        while shrinker.drop_cases() || shrinker.cut_lines() {}
        if !(shrinker.simplify() || shrinker.shake()) {
            break;
        }
    }
    shrinker.text
}

impl<'w> Shrinker<'_, 'w> {
    fn unchanged(&self, case: Option<usize>) -> Change {
        Change { case, scope: self.best.scope(case).clone(), cut: Cut::default() }
    }

    /// Makes the changed draft the best, if it is smaller and still fails.
    fn attempt(&mut self, change: &Change) -> bool {
        !self.trial.is_over() && self.changed(change, true).is_some_and(|draft| self.offer(draft))
    }

    fn changed(&mut self, change: &Change, repaired: bool) -> Option<Draft> {
        self.workshop.mended(&self.best, change.case, &change.scope, change.cut, repaired.then_some(REPAIR_STEPS))
    }

    fn offer(&mut self, draft: Draft) -> bool {
        let weight = weigh(self.workshop.plan, &draft);
        if weight >= self.weight || self.trial.is_over() {
            return false;
        }
        let text = self.workshop.text(&draft);
        let is_new = self.tried.insert(FxBuildHasher.hash_one(&text));
        let is_better = is_new && self.workshop.validate(&draft, &text).is_ok() && self.trial.fails(&text);
        if is_better {
            (self.best, self.weight, self.text) = (draft, weight, Some(text));
        }
        is_better
    }
}

fn weigh(plan: &Plan, draft: &Draft) -> Weight {
    let mut weight = Weight { cases: draft.cases.len(), ..Weight::default() };
    for scope in draft.scopes() {
        weight.bulk += scope.bulk();
        scope.values.values().for_each(|value| weight.add(plan, value));
        scope.board.iter().for_each(|board| weight.add_grid(plan, board));
    }
    weight
}

impl Weight {
    fn add(&mut self, plan: &Plan, value: &Value) {
        self.oddity += match value {
            Value::Int(number) => number.unsigned_abs().into(),
            Value::Cell(cell) => u128::from(cell.row.unsigned_abs()) + u128::from(cell.col.unsigned_abs()),
            Value::Tile(tile) => oddity(plan, *tile),
            Value::Text(text) => plan.choices.iter().take_while(|choice| **choice != text).count() as u128,
            Value::Grid(grid) => return self.add_grid(plan, grid),
            _ => return parts(value).iter().for_each(|part| self.add(plan, part)),
        };
    }

    fn add_grid(&mut self, plan: &Plan, grid: &Board) {
        let plain = plan.palette(grid.kind()).plain;
        self.marks += grid.shape().indices().filter(|&index| code_at(grid, index) != plain).count();
        self.oddity += grid.census().map(|(tile, count)| oddity(plan, tile) * count as u128).sum::<u128>();
    }
}

fn oddity(plan: &Plan, tile: Tile) -> u128 {
    let (group, distance) = plan.palette(tile.kind()).oddity(tile.code());
    ((group as u128) << 64) + u128::from(distance)
}

/// `whole`, half of it, a quarter and so on down to 1, with 2 among them because sizes often must keep their parity.
fn halves(whole: usize) -> impl Iterator<Item = usize> {
    wide_halves(whole as u64).map(|part| part as usize)
}

fn wide_halves(whole: u64) -> impl Iterator<Item = u64> {
    std::iter::successors((whole > 0).then_some(whole), |part| {
        (*part > 1).then_some(if *part == 3 { 2 } else { part / 2 })
    })
}
