//! The inputs of a stress test. Beside fresh ones, it gives inputs with a number at a threshold, changes of those that
//! made the spec do something new, and hard ones.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::dice::Dice;
use super::draft::Draft;
use super::hard::{mutation, ranked_patterns};
use super::outcome::{self, Method};
use super::pattern::Pattern;
use super::plan::Plan;
use super::wishes::{Wishes, longest_side};
use super::workshop::{Sample, Workshop};
use super::{Generator, Scale, seed_at, thresholds};
use crate::diagnostic::Result;

/// Most faults show on the first few fresh inputs.
const FRESH_ROUNDS: u64 = 100;
/// Inputs with longer sides are neither kept nor searched for thresholds.
const SMALL_SIDE: u64 = 12;
const NOISY_SIDE: i64 = 14;
/// The inputs that are searched for thresholds, before a fresh one is given in their place.
const SEARCHES: usize = 6;
const OBSERVED_WORK: u64 = 30_000;
/// The changes that are tried for a new behaviour, before one is given that has none.
const CHANGES: usize = 3;
/// The work that goes into choosing hard patterns, and how many are kept.
const RANKING_WORK: u64 = 10_000_000;
const HARD_PATTERNS: usize = 12;
const MOST_KEPT: usize = 200;

/// Makes the inputs of one hunt. The same seed and scales give the same inputs.
pub struct Hunter<'g> {
    plan: &'g Plan<'g>,
    seed: u64,
    dice: Dice,
    round: u64,
    behaviours: FxHashSet<u64>,
    /// The inputs that have shown a new behaviour.
    pub(super) novel: Vec<Sample>,
    /// Those with several thresholds: there a quantity trades against the answer.
    sensitive: Vec<Draft>,
    waiting: VecDeque<Sample>,
    /// `None` until a hard input is first due.
    patterns: Option<Vec<Wishes>>,
    hard_rounds: usize,
    /// What making and observing the inputs has taken.
    pub(super) work: u64,
}

impl<'g> Hunter<'g> {
    /// A hunt that has made no input yet.
    pub fn new(generator: &'g Generator<'g>, seed: u64) -> Hunter<'g> {
        Hunter::of_plan(&generator.plan, seed)
    }

    pub(super) fn of_plan(plan: &'g Plan<'g>, seed: u64) -> Hunter<'g> {
        let (behaviours, novel, sensitive, waiting) = Default::default();
        Hunter {
            plan,
            seed,
            dice: Dice::new(seed),
            round: 0,
            behaviours,
            novel,
            sensitive,
            waiting,
            patterns: None,
            hard_rounds: 0,
            work: 0,
        }
    }

    /// A valid input of about this scale.
    ///
    /// # Errors
    /// As for [`Generator::input`].
    pub fn next(&mut self, scale: Scale) -> Result<String> {
        self.round += 1;
        let mut workshop = Workshop::new(self.plan, seed_at(self.seed, self.round), scale);
        let input = self.input(&mut workshop);
        self.work += workshop.effort;
        input
    }

    fn input(&mut self, workshop: &mut Workshop<'g>) -> Result<String> {
        let is_small = matches!(workshop.scale, Scale::UpTo(..=SMALL_SIDE));
        let is_guided = self.round > FRESH_ROUNDS;
        let is_hard = if is_small { is_guided && self.dice.one_in(24) } else { self.round > 1 && self.dice.one_in(2) };
        if is_hard && let Some(sample) = self.hard(workshop) {
            return Ok(sample.text);
        }
        if is_small && is_guided && !self.round.is_multiple_of(4) {
            if self.waiting.is_empty() {
                self.explore(workshop);
            }
            if let Some(sample) =
                self.waiting.pop_front().filter(|own| workshop.validate(&own.draft, &own.text).is_ok())
            {
                return Ok(sample.text);
            }
        }
        let sample = workshop.any_sample()?;
        if is_small {
            self.observe(&sample);
        }
        Ok(sample.text)
    }

    /// The patterns with the greatest answers and searches on a small board, in turn.
    fn hard(&mut self, workshop: &mut Workshop<'g>) -> Option<Sample> {
        let patterns =
            self.patterns.get_or_insert_with(|| ranked_patterns(self.plan, self.seed, RANKING_WORK, HARD_PATTERNS));
        self.hard_rounds += 1;
        let side = longest_side(workshop.scale);
        let known = patterns.get((self.hard_rounds - 1) % (2 * HARD_PATTERNS)).cloned();
        let wishes = known.unwrap_or_else(|| Wishes::structured(self.plan, &mut self.dice));
        workshop.wished(wishes.with_sides([side; 2]))
    }

    /// Keeps the input if the spec does something on it that it has not done before.
    fn observe(&mut self, sample: &Sample) -> bool {
        let solved = outcome::solve(self.plan, &sample.text, Method::Observed, OBSERVED_WORK, &mut self.work);
        let known = self.behaviours.len();
        self.behaviours.extend(solved.into_iter().flat_map(|own| own.behaviours));
        let is_new = self.behaviours.len() > known;
        if is_new {
            let place = if self.novel.len() < MOST_KEPT { self.novel.len() } else { self.dice.below(MOST_KEPT) };
            self.novel.splice(place..self.novel.len().min(place + 1), [sample.clone()]);
        }
        is_new
    }

    /// Puts some inputs in waiting, unless none can be made.
    fn explore(&mut self, workshop: &mut Workshop<'g>) {
        for _ in 0..SEARCHES {
            let Some(sample) = self.changed(workshop).or_else(|| self.noisy(workshop)) else { return };
            self.queue_thresholds(workshop, sample);
            if !self.waiting.is_empty() {
                return;
            }
        }
    }

    /// Noise of any density and of sides that may differ much. A quantity seldom matters on a board that is nearly empty.
    fn noisy(&mut self, workshop: &mut Workshop<'g>) -> Option<Sample> {
        let sides = [(); 2].map(|()| self.dice.between(2, NOISY_SIDE));
        let pattern = (!self.dice.one_in(4)).then(|| Pattern::noise(20 + self.dice.below(50), &mut self.dice));
        workshop.wished(Wishes { pattern, ..Wishes::of_sides(sides) })
    }

    fn queue_thresholds(&mut self, workshop: &mut Workshop<'g>, sample: Sample) {
        let quantities = thresholds::quantities(workshop, &sample.draft);
        let found =
            self.dice.pick(&quantities).map(|own| thresholds::find(workshop, &sample.draft, *own)).unwrap_or_default();
        // One threshold is most often only where a solution begins to exist, and those are plenty.
        if found.len() < 2 && !quantities.is_empty() && !self.dice.one_in(3) {
            return;
        } else if found.is_empty() {
            return self.waiting.push_back(sample);
        }
        let place = if self.sensitive.len() < MOST_KEPT { self.sensitive.len() } else { self.dice.below(MOST_KEPT) };
        if found.len() > 1 {
            self.sensitive.splice(place..self.sensitive.len().min(place + 1), [sample.draft]);
        }
        for threshold in found {
            let is_known = self.waiting.back().is_some_and(|last| last.text == threshold.below.text);
            self.waiting.extend([threshold.below, threshold.at].into_iter().skip(is_known.into()));
        }
    }

    /// A change of a kept input; if it can be, one with a new behaviour. `None` if a fresh one is due.
    fn changed(&mut self, workshop: &mut Workshop<'g>) -> Option<Sample> {
        match self.dice.below(4) {
            0 if let Some(draft) = self.dice.pick(&self.sensitive) => return mutation::mutated(workshop, draft),
            0 | 1 => {}
            2 if self.plan.integers().all(|own| self.plan.sizes.contains_key(&own)) => {}
            _ => return None,
        }
        let mut last = None;
        for _ in 0..CHANGES {
            last = mutation::mutated(workshop, &self.dice.pick(&self.novel)?.draft).or(last);
            if last.as_ref().is_some_and(|sample| self.observe(sample)) {
                break;
            }
        }
        last
    }
}
