//! Simulated annealing over valid inputs of one size.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::farthest::{self, start_tiles};
use super::mutation::mutated;
use super::{Found, Objective, Pace};
use crate::diagnostic::{Cause, Diagnostic};
use crate::generate::draft::Draft;
use crate::generate::outcome;
use crate::generate::wishes::Wishes;
use crate::generate::workshop::{Sample, Workshop};
use crate::model::{Model, Stmt};

/// A change that loses this part of the best score is accepted about once in three times.
const TEMPERATURE: f64 = 0.02;
const LEAST_TEMPERATURE: f64 = 0.4;
/// A change may take this many times the work of the input that it comes from, or the least ration.
const RATION_FACTOR: u64 = 12;
const LEAST_RATION: u64 = 200_000;
/// The work for each cell that an input of a full size may take, whatever the pace allows.
const RATION_PER_CELL: u64 = 60;
/// After this many failures at first, restarting from the farthest state is taken not to apply.
const HOPELESS_RESTARTS: u32 = 30;
/// What one change costs, even if it is never solved.
const CHANGE_WORK: u64 = 1_000;

#[derive(Clone)]
pub(super) struct Scored {
    pub(super) sample: Sample,
    /// `None` if it has no answer that counts.
    pub(super) score: Option<i64>,
    work: u64,
}

impl Scored {
    pub(super) fn unsolved(sample: Sample) -> Scored {
        Scored { sample, score: None, work: u64::MAX / RATION_FACTOR }
    }
}

pub(super) struct Climber<'c, 'w> {
    pub(super) workshop: Workshop<'w>,
    objective: Objective,
    pace: &'c dyn Pace,
    /// Whether the inputs are of the size wanted, so that `pace` is told of them.
    is_reported: bool,
    /// The work of the other climbers of this search.
    pub(super) earlier_work: u64,
    /// The number of pieces that each of the state's sets must start with.
    pub(super) pieces: Option<Vec<usize>>,
    /// The first error of the spec on a valid input.
    pub(super) error: Option<Diagnostic>,
    tried: FxHashSet<u64>,
    /// The work that restarts have taken, and how many have failed before any came off.
    restart_work: u64,
    failed_restarts: Option<u32>,
}

impl<'c, 'w> Climber<'c, 'w> {
    pub(super) fn new(mut workshop: Workshop<'w>, objective: Objective, pace: &'c dyn Pace, is_reported: bool) -> Self {
        workshop.has_one_floor = true;
        let (pieces, error, tried) = Default::default();
        Climber {
            workshop,
            objective,
            pace,
            is_reported,
            earlier_work: 0,
            pieces,
            error,
            tried,
            restart_work: 0,
            failed_restarts: Some(0),
        }
    }

    /// How much of the whole search is done, from 0 to 1.
    pub(super) fn done(&self) -> f64 {
        self.pace.done(self.earlier_work + self.workshop.effort)
    }

    /// Makes an input as wished, and scores it.
    pub(super) fn draw(&mut self, wishes: Wishes) -> Option<Scored> {
        self.workshop.effort += CHANGE_WORK;
        let sample = self.workshop.wished(wishes)?;
        self.scored(sample, u64::MAX, None)
    }

    /// `None` if it is not solved within the ration, or has been tried, or is above `rival` and turns out not to be valid.
    pub(super) fn scored(&mut self, sample: Sample, ration: u64, rival: Option<i64>) -> Option<Scored> {
        let (plan, before) = (self.workshop.plan, self.workshop.effort);
        let has_pieces = self.pieces.as_ref().is_none_or(|own| *own == piece_counts(plan.model, &sample.draft));
        if !has_pieces || !self.tried.insert(FxBuildHasher.hash_one(&sample.text)) {
            return None;
        }
        let ration = ration.min(self.most_work(&sample.draft));
        let solved = outcome::solve(plan, &sample.text, self.objective.method(), ration, &mut self.workshop.effort);
        let is_valid = |this: &Self| this.workshop.validate(&sample.draft, &sample.text).is_ok();
        let score = match solved {
            Ok(outcome) => self.objective.score(plan.model, &outcome),
            Err(error) => {
                if error.cause() == Cause::Spec && self.error.is_none() && is_valid(self) {
                    self.error = Some(error);
                }
                return None;
            }
        };
        if let Some(score) = score.filter(|_| score >= rival) {
            is_valid(self).then_some(())?;
            if self.is_reported {
                self.pace.offer(&Found { score, input: sample.text.clone() });
            }
        }
        Some(Scored { sample, score, work: self.workshop.effort - before })
    }

    fn most_work(&self, draft: &Draft) -> u64 {
        let cells: usize = draft.scopes().map(|scope| scope.bulk()).sum();
        self.pace.most_work().max(RATION_PER_CELL * cells as u64)
    }

    /// Changes the input until so much of the search is done, or for `patience` changes after the last gain.
    pub(super) fn anneal(&mut self, first: Scored, end: f64, patience: u64) -> Scored {
        let (mut best, mut current, mut idle) = (first.clone(), first, 0);
        // The score is the least cost, so a restart tells it with no further search.
        let mut is_cost = false;
        while self.done() < end && idle < patience {
            let temperature = (best.score.unwrap_or(0).unsigned_abs() as f64 * TEMPERATURE).max(LEAST_TEMPERATURE);
            let chance = (1 + self.workshop.dice.below(1 << 20)) as f64 / f64::from(1 << 20);
            let least = current.score.map(|score| score.saturating_add((temperature * chance.ln()) as i64));
            let ration = (RATION_FACTOR * current.work).max(LEAST_RATION);
            (idle, self.workshop.effort) = (idle + 1, self.workshop.effort + CHANGE_WORK);
            let Some(mut sample) = mutated(&mut self.workshop, &current.sample.draft) else { continue };
            let mut cost = None;
            if self.is_restart_due() && !self.tried.contains(&FxBuildHasher.hash_one(&sample.text)) {
                match self.restarted(&sample, ration) {
                    Some((_, own)) if is_cost && Some(own) < least => continue,
                    Some((farthest, own)) => (sample, cost) = (farthest, Some(own)),
                    None if is_cost && is_board_the_state(self.workshop.plan.model) => continue,
                    None => {}
                }
            }
            let Some(next) = self.scored(sample, ration, best.score) else { continue };
            is_cost = cost.map_or(is_cost, |cost| Some(cost) == next.score);
            if next.score > best.score {
                (best, idle) = (next.clone(), 0);
            }
            if next.score >= least {
                current = next;
            }
        }
        best
    }

    /// Where the state is the board, a restart can change all of it, and is always worth its search. Elsewhere restarts get
    /// a quarter of the work.
    fn is_restart_due(&self) -> bool {
        self.objective == Objective::Answer
            && self.failed_restarts.is_none_or(|failures| failures < HOPELESS_RESTARTS)
            && (is_board_the_state(self.workshop.plan.model) || 4 * self.restart_work <= self.workshop.effort)
    }

    fn restarted(&mut self, sample: &Sample, ration: u64) -> Option<(Sample, i64)> {
        let (before, ration) = (self.workshop.effort, ration.min(self.most_work(&sample.draft)).saturating_mul(4));
        let restarted = farthest::restarted(&mut self.workshop, sample, ration);
        self.restart_work += self.workshop.effort - before;
        self.failed_restarts = self.failed_restarts.filter(|_| restarted.is_none()).map(|failures| failures + 1);
        restarted
    }
}

/// Whether moves write the board, and the variables only point into it.
fn is_board_the_state(model: &Model) -> bool {
    let mut writes = false;
    let mut visit = |stmt: &Stmt| writes |= stmt.target() == Some(None);
    model.moves.iter().flat_map(|own| &own.body).chain(&model.after).for_each(|stmt| stmt.for_each_stmt(&mut visit));
    writes && model.state.iter().all(|variable| start_tiles(&variable.start).is_some())
}

/// For each board, and each variable that starts as the cells of some tiles, how many those are.
pub(super) fn piece_counts(model: &Model, draft: &Draft) -> Vec<usize> {
    let kinds = || model.state.iter().filter_map(|variable| start_tiles(&variable.start));
    draft.scopes().flat_map(|scope| &scope.board).flat_map(|board| kinds().map(|tiles| board.count(tiles))).collect()
}
