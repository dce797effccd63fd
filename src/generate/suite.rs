//! A test set for a spec: the inputs that a careful setter would write, each named for what it tests.
//!
//! Work is counted and not timed, so a seed gives the same set on any machine that has the time to finish.

use std::cell::RefCell;

use super::draft::Draft;
use super::hard::{self, Found, Objective, Pace, Pool, Quest};
use super::hunter::Hunter;
use super::outcome::{self, Method, Outcome};
use super::pattern::{Ends, Pattern, Shade};
use super::plan::{Plan, Size};
use super::wishes::{LEAST, MOST, Wishes};
use super::workshop::{Sample, Workshop};
use super::{Scale, choose, thresholds};
use crate::diagnostic::{Cause, Result};
use crate::model::GlobalId;

/// The walls in a hundred cells of the random grids.
const DENSITIES: [usize; 6] = [10, 20, 30, 40, 60, 85];
/// The side of a small input, which a person can follow.
const SMALL: i64 = 9;
/// The sides that are tried in turn, where inputs of full size cannot be made or solved.
const LADDER: [i64; 4] = [MOST, 25, SMALL, 6];
/// The work that solving one input may take, and that more for each byte of it.
const RATION: u64 = 1_500_000;
const RATION_PER_BYTE: u64 = 60;
/// The work after which a part settles for what it has.
const PART_WORK: u64 = 12_000_000;
/// The work of a search for a hard input, at full size and on a small board.
const LARGE_SEARCH: u64 = 250_000_000;
const SMALL_SEARCH: u64 = 40_000_000;

/// One case of a test set.
#[derive(Clone, Debug)]
pub struct TestCase {
    /// What it tests, in lower case with hyphens.
    pub name: String,
    /// Whether it is one for the statement.
    pub is_sample: bool,
    /// A valid input.
    pub input: String,
    /// What the spec prints for it.
    pub answer: String,
}

/// A part of a test set, which can be made apart from the others.
#[derive(Clone, Copy, Debug)]
pub struct Part(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Samples,
    Least,
    Behaviours,
    Thresholds,
    Unsolvable,
    /// With the axis that is short.
    Thin(usize),
    End(GlobalId, i64),
    ManyCases,
    /// A program must forget one large case before the next.
    LargeCases,
    /// With the side.
    Noise(usize, i64),
    Corners([bool; 2]),
    Uniform(Shade),
    Hardest(Objective, Scale),
}

pub(super) fn parts(plan: &Plan) -> Vec<Part> {
    use Kind::*;
    let mut kinds =
        vec![Samples, Least, Behaviours, Thresholds, Unsolvable, Hardest(Objective::Answer, Scale::UpTo(SMALL as u64))];
    let has_board = plan.shared.has_board || plan.cases.as_ref().is_some_and(|cases| cases.block.has_board);
    let densities = DENSITIES.iter().filter(|_| has_board);
    kinds.extend(densities.clone().map(|percent| Noise(*percent, SMALL)));
    let can_grow = plan.has_free_sides();
    kinds.extend([Thin(0), Thin(1)].into_iter().filter(|_| can_grow));
    for global in plan.integers().filter(|own| !matches!(plan.sizes.get(own), Some(Size::Side | Size::Cases))) {
        kinds.extend([End(global, LEAST), End(global, MOST)]);
    }
    kinds.extend(plan.cases.iter().flat_map(|_| [ManyCases, LargeCases]));
    let whole_board = [Corners([false; 2]), Corners([false, true]), Uniform(Shade::Least), Uniform(Shade::Greatest)];
    kinds.extend(whole_board.into_iter().filter(|_| has_board));
    kinds.extend(densities.filter(|_| can_grow).map(|percent| Noise(*percent, MOST)));
    kinds.extend(
        [Objective::StatesInVain, Objective::States, Objective::Answer].map(|own| Hardest(own, Scale::Largest)),
    );
    kinds.into_iter().map(Part).collect()
}

/// A part may have no case: not every spec has an input with no solution. An error is the spec's, with its input.
pub(super) fn make(plan: &Plan, Part(kind): Part, seed: u64) -> Result<Vec<TestCase>, (crate::Diagnostic, String)> {
    let mut maker =
        Maker { workshop: Workshop::new(plan, seed, Scale::UpTo(SMALL as u64)), cases: Vec::new(), error: None };
    maker.make(kind);
    maker.error.map_or(Ok(maker.cases), Err)
}

struct Maker<'w> {
    workshop: Workshop<'w>,
    cases: Vec<TestCase>,
    error: Option<(crate::Diagnostic, String)>,
}

type Answered = (String, Outcome);

impl Maker<'_> {
    fn make(&mut self, kind: Kind) {
        let plan = self.workshop.plan;
        match kind {
            Kind::Samples => self.samples(),
            Kind::Least => self.least(),
            Kind::Behaviours => self.behaviours(),
            Kind::Thresholds => self.thresholds(),
            Kind::Unsolvable => self.unsolvable(),
            Kind::Thin(axis) => self.thin(axis),
            Kind::End(global, end) => {
                let name =
                    format!("{}-{}", plan.model.globals[global].name, if end == MOST { "greatest" } else { "least" });
                self.largest(&name, &LADDER[if end == MOST { 0 } else { 1 }..], |workshop| Wishes {
                    integers: [(global, end)].into(),
                    ..any_wishes(workshop)
                });
                self.cases.retain(|_| !self.workshop.has_missed_end);
            }
            Kind::ManyCases => {
                self.largest("most-cases", &LADDER[2..], |_| Wishes { cases: Some(MOST), ..Wishes::default() })
            }
            Kind::LargeCases => {
                self.largest("several-large-cases", &LADDER[..2], |_| Wishes { cases: Some(3), ..Wishes::default() })
            }
            Kind::Noise(percent, side) => {
                let (size, sides) = if side == MOST { ("large", &LADDER[..2]) } else { ("small", &LADDER[2..]) };
                self.largest(&format!("random-{size}-density-{percent}"), sides, |workshop| {
                    let mut pattern = Pattern::noise(percent, &mut workshop.dice);
                    pattern.ends = workshop.dice.among([Ends::Corners, Ends::Farthest]);
                    of_pattern(pattern)
                });
            }
            Kind::Corners(flips) => {
                let name = if flips[1] { "open-from-other-corners" } else { "open-from-corner-to-corner" };
                self.largest(name, &LADDER[..2], |workshop| {
                    let mut pattern = Pattern::noise(0, &mut workshop.dice);
                    pattern.flips = flips;
                    of_pattern(pattern)
                });
            }
            Kind::Uniform(shade) if plan.has_many_plain_tiles() => {
                let name = if shade == Shade::Least { "all-tiles-least" } else { "all-tiles-greatest" };
                self.largest(name, &LADDER[..2], |workshop| {
                    let mut pattern = Pattern::noise(0, &mut workshop.dice);
                    pattern.shades = [shade; 2];
                    of_pattern(pattern)
                });
            }
            Kind::Uniform(_) => {}
            Kind::Hardest(objective, scale) => self.hardest(objective, scale),
        }
    }

    /// `None` if a valid input takes too long, or the spec fails on it.
    fn answered(&mut self, input: String, ration: u64) -> Option<Answered> {
        let ration = ration.saturating_add(RATION_PER_BYTE * input.len() as u64);
        match outcome::solve(self.workshop.plan, &input, Method::WithMoves, ration, &mut self.workshop.effort) {
            Ok(outcome) => Some((input, outcome)),
            Err(error) => {
                self.error = self.error.take().or((error.cause() == Cause::Spec).then_some((error, input)));
                None
            }
        }
    }

    fn checked(&mut self, sample: Sample) -> Option<Answered> {
        self.workshop.validate(&sample.draft, &sample.text).ok()?;
        self.answered(sample.text, RATION)
    }

    fn add(&mut self, name: &str, (input, outcome): Answered) {
        let name = name.to_lowercase().replace(|char: char| !char.is_ascii_alphanumeric(), "-");
        self.cases.push(TestCase { name, is_sample: false, input, answer: outcome.output });
    }

    /// Up to `count` inputs that are answered, within the work of a part.
    fn draws(&mut self, count: usize, mut wish: impl FnMut(&mut Workshop) -> Wishes) -> Vec<Answered> {
        let (end, mut found) = (self.workshop.effort + PART_WORK / 2, Vec::new());
        for tried in 0..4 * count {
            if found.len() == count || (self.workshop.effort > end && tried >= 2) {
                break;
            }
            let wishes = wish(&mut self.workshop);
            let is_full = wishes.sides.is_some_and(|sides| sides.contains(&MOST));
            self.workshop.scale = if is_full {
                Scale::Largest
            } else {
                Scale::UpTo(wishes.sides.map_or(1, |own| own[0].max(own[1])) as u64)
            };
            found.extend(self.workshop.wished(wishes).and_then(|sample| self.answered(sample.text, RATION)));
        }
        found
    }

    /// Adds the most telling of a few inputs, at the first of these sides at which any is answered.
    fn largest(&mut self, name: &str, sides: &[i64], wish: impl Fn(&mut Workshop) -> Wishes) {
        let mut best = None;
        for side in sides {
            // An input that is solved before any move, or at a glance, says too little for its size to matter.
            if best
                .as_ref()
                .is_none_or(|(_, outcome): &Answered| outcome.integers().max() == Some(0) && outcome.states <= 1)
            {
                best = most_telling(self.draws(6, |own| wish(own).with_sides([*side; 2]))).or(best);
            }
        }
        best.into_iter().for_each(|found| self.add(name, found));
    }

    /// The spec's examples that are valid, in the layout that a judge's validator wants; or else one typical input.
    fn samples(&mut self) {
        let plan = self.workshop.plan;
        for example in &plan.model.examples {
            let Ok(draft) =
                Draft::read(plan, &example.input).and_then(|own| plan.settings.admit(plan, &own).map(|()| own))
            else {
                continue;
            };
            let sample = self.workshop.written(draft);
            self.checked(sample).into_iter().for_each(|found| self.add("example", found));
        }
        if self.cases.is_empty() {
            let typical = choose::typical(plan, self.workshop.dice.up_to(u64::MAX)).ok();
            typical
                .and_then(|input| self.answered(input, RATION))
                .into_iter()
                .for_each(|found| self.add("typical", found));
        }
        self.cases.iter_mut().for_each(|case| case.is_sample = true);
    }

    /// The least sizes that have an input, with as many different answers as a few draws give.
    fn least(&mut self) {
        let mut sizes: Vec<[i64; 2]> = (1..=SMALL).flat_map(|rows| (1..=SMALL).map(move |cols| [rows, cols])).collect();
        sizes.retain(|[rows, cols]| rows.abs_diff(*cols) <= 2);
        sizes.sort_by_key(|[rows, cols]| rows * cols);
        let (plan, mut least) = (self.workshop.plan, None);
        for sides in sizes {
            if least.is_some_and(|cells| sides[0] * sides[1] > cells) || self.workshop.effort > PART_WORK {
                break;
            }
            let integers = plan.sizes.iter().filter(|(_, size)| **size != Size::Side).map(|(global, _)| (*global, 1));
            let wishes = Wishes { integers: integers.collect(), ..Wishes::of_sides(sides) };
            let mut found = self.draws(8, |_| wishes.clone());
            found.sort_by(|a, b| a.1.output.cmp(&b.1.output));
            found.dedup_by(|a, b| a.1.output == b.1.output);
            least = least.or((!found.is_empty()).then_some(sides[0] * sides[1]));
            found.into_iter().take(2).for_each(|found| self.add("least-size", found));
        }
    }

    /// The two least widths that have an input, at full length.
    fn thin(&mut self, axis: usize) {
        for width in 1..=5 {
            let sides = if axis == 0 { [width, MOST] } else { [MOST, width] };
            let Some(found) = most_telling(self.draws(12, |own| any_wishes(own).with_sides(sides))) else { continue };
            self.add(["fewest-rows", "fewest-columns"][axis], found);
            if self.cases.len() == 2 {
                break;
            }
        }
    }

    /// Small inputs, on each of which the spec does something that it does on no earlier one.
    fn behaviours(&mut self) {
        let mut hunter = Hunter::of_plan(self.workshop.plan, self.workshop.dice.up_to(u64::MAX));
        for round in 0..300 {
            if hunter.next(Scale::UpTo(3 + round % 6)).is_err() || hunter.work > PART_WORK {
                break;
            }
        }
        // The later ones do what is rare.
        for sample in hunter.novel.into_iter().rev().step_by(2).take(8) {
            self.checked(sample).into_iter().for_each(|found| self.add("rare-behaviour", found));
        }
    }

    /// For each quantity, an input on which one less gives another answer, and that other input.
    fn thresholds(&mut self) {
        let mut best = std::collections::BTreeMap::<GlobalId, Vec<thresholds::Threshold>>::new();
        for _ in 0..300 {
            let wishes = any_wishes(&mut self.workshop).with_sides([SMALL; 2]);
            let Some(sample) = self.workshop.wished(wishes) else { continue };
            let quantities = thresholds::quantities(&self.workshop, &sample.draft);
            if quantities.is_empty() || self.workshop.effort > PART_WORK {
                break;
            }
            for quantity in quantities {
                let (found, kept) = (
                    thresholds::find(&mut self.workshop, &sample.draft, quantity),
                    best.entry(quantity.1).or_default(),
                );
                *kept = if found.len() > kept.len() { found } else { std::mem::take(kept) };
            }
        }
        for (global, mut found) in best {
            let name = &self.workshop.plan.model.globals[global].name;
            // The lowest and the highest say the most.
            if found.len() > 2 {
                found.drain(1..found.len() - 1);
            }
            for (side, sample) in found.into_iter().flat_map(|own| [("below", own.below), ("at", own.at)]) {
                self.checked(sample).into_iter().for_each(|found| self.add(&format!("{name}-{side}-threshold"), found));
            }
        }
    }

    fn unsolvable(&mut self) {
        let found = self.draws(40, |own| any_wishes(own).with_sides([SMALL; 2]));
        if found.iter().any(|(_, outcome)| outcome.has_solution) {
            let in_vain = found.into_iter().filter(|(_, outcome)| !outcome.has_solution);
            in_vain
                .max_by_key(|(_, outcome)| outcome.states)
                .into_iter()
                .for_each(|found| self.add("no-solution", found));
        }
    }

    fn hardest(&mut self, objective: Objective, scale: Scale) {
        let (name, count, work) = match (objective, scale) {
            (Objective::StatesInVain, _) => ("no-solution-large", 1, LARGE_SEARCH / 4),
            (Objective::States, _) => ("largest-search", 2, LARGE_SEARCH / 2),
            (Objective::Answer, Scale::Largest) => ("largest-answer", 3, LARGE_SEARCH),
            (Objective::Answer, _) => ("largest-answer-small", 1, SMALL_SEARCH),
        };
        if objective == Objective::StatesInVain {
            self.unsolvable();
            if self.cases.pop().is_none() {
                return;
            }
        }
        let (plan, seed) = (self.workshop.plan, self.workshop.dice.up_to(u64::MAX));
        let pace = Counted { plan, work, pool: RefCell::new(Pool::new(count)) };
        // An error of the spec is for the other parts to show, since they know the input.
        _ = hard::maximize(plan, Quest { objective, scale, from: None, starts: 1 }, seed, &pace);
        let pool = pace.pool.into_inner();
        let least = pool.best().map(|best| best - best.saturating_abs() / 2);
        for found in pool.into_inputs().into_iter().filter(|own| Some(own.score) >= least) {
            self.answered(found.input, work).into_iter().for_each(|found| self.add(name, found));
        }
    }
}

/// A solution tells more than none, and a long one more than a short one.
fn most_telling(found: Vec<Answered>) -> Option<Answered> {
    found.into_iter().max_by_key(|(_, outcome)| (outcome.has_solution, outcome.integers().max(), outcome.states))
}

fn any_wishes(workshop: &mut Workshop) -> Wishes {
    if workshop.dice.one_in(2) { Wishes::default() } else { Wishes::structured(workshop.plan, &mut workshop.dice) }
}

fn of_pattern(pattern: Pattern) -> Wishes {
    Wishes { pattern: Some(pattern), ..Wishes::default() }
}

struct Counted<'c> {
    plan: &'c Plan<'c>,
    work: u64,
    pool: RefCell<Pool>,
}

impl Pace for Counted<'_> {
    fn done(&self, work: u64) -> f64 {
        if self.plan.options.budget().consult().is_ok() { work as f64 / self.work as f64 } else { 1.0 }
    }

    fn most_work(&self) -> u64 {
        self.work / 25
    }

    fn offer(&self, found: &Found) {
        self.pool.borrow_mut().offer(found);
    }
}
