//! Searches the valid inputs for hard ones.
//!
//! On a small board, annealing does the work (`climb`), from the best of some random and patterned inputs. On a large one
//! a change of one cell is nothing, and each input is slow to solve. So there the search looks at small boards first, and
//! tries at full size only the patterns that did best, and a small optimum scaled up (`enlarge`).

mod climb;
mod enlarge;
mod farthest;
pub(super) mod mutation;
mod objective;
mod pool;

use std::cmp::Reverse;

pub use objective::{Objective, asking, compile_asking};
pub use pool::{Found, Pool};

use super::Scale;
use super::dice::Dice;
use super::draft::Draft;
use super::outcome::{self, Method};
use super::plan::Plan;
use super::wishes::{Wishes, longest_side};
use super::workshop::{Sample, Workshop, is_fatal};
use crate::diagnostic::Result;
use crate::value::Board;
use climb::{Climber, Scored};
use enlarge::{Bands, PERIOD};

/// Up to this many cells, annealing at the size wanted is quick enough.
const SMALL_BOARD: usize = 500;
/// The side on which patterns are compared, and the least on which a level is annealed to be scaled up.
const PATTERN_SIDE: i64 = 24;
const MODEL_SIDE: i64 = 9;
/// The most inputs that are drawn to choose one to anneal.
const FIRST_DRAWS: usize = 150;
const PATTERN_DRAWS: usize = 1_500;
/// Annealing starts afresh after this many changes for each cell have gained nothing.
const PATIENCE_PER_CELL: u64 = 60;

/// What a search may spend, and where its finds go. Only this may look at a clock.
pub trait Pace {
    /// How much of the search is done after this much work, from 0 to 1. A unit is some tens of nanoseconds.
    fn done(&self, work: u64) -> f64;

    /// The most work for solving one input.
    fn most_work(&self) -> u64;

    /// Takes a valid input that may be among the hardest.
    fn offer(&self, found: &Found);
}

/// What to search for.
#[derive(Clone, Copy)]
pub struct Quest<'q> {
    /// What makes an input hard.
    pub objective: Objective,
    /// The size. Sides are as long as it says, where the spec allows that.
    pub scale: Scale,
    /// A valid input to start from. Its size is kept, and so is the number of pieces that `state` starts from.
    pub from: Option<&'q str>,
    /// The search starts afresh at least so many times, to find inputs that differ.
    pub starts: usize,
}

/// The error is that no input could be made, or else the first that the spec gave on one, which is for the caller to
/// weigh against what was found.
pub(super) fn maximize(plan: &Plan, quest: Quest<'_>, seed: u64, pace: &dyn Pace) -> Result<()> {
    let mut climber = Climber::new(Workshop::new(plan, seed, quest.scale), quest.objective, pace, true);
    let side = longest_side(quest.scale);
    let first = match quest.from {
        Some(text) => {
            let draft = Draft::read(plan, text)?;
            climber.pieces = Some(climb::piece_counts(plan.model, &draft));
            climber.workshop.written(draft)
        }
        None => first_sample(&mut climber.workshop, side)?,
    };
    let cells = first.draft.scopes().map(|scope| scope.cells()).max().unwrap_or(0);
    if quest.from.is_none() && cells > SMALL_BOARD {
        search_large(&mut climber, first, quest, side, pace);
    } else {
        search_small(&mut climber, first, quest, side, cells);
    }
    climber.error.map_or(Ok(()), Err)
}

/// Any input of the size wanted. A pattern is tried first, since it needs less repair than noise.
fn first_sample(workshop: &mut Workshop, side: i64) -> Result<Sample> {
    let wishes = Wishes::structured(workshop.plan, &mut workshop.dice).with_sides([side; 2]);
    if let Some(sample) = workshop.wished(wishes) {
        return Ok(sample);
    }
    workshop.wishes = Wishes::of_sides([side; 2]);
    workshop.any_sample().or_else(|error| {
        workshop.wishes.sides = None;
        if is_fatal(&error) { Err(error) } else { workshop.any_sample() }
    })
}

fn search_small(climber: &mut Climber, first: Sample, quest: Quest<'_>, side: i64, cells: usize) {
    let first = climber.scored(first.clone(), u64::MAX, None).unwrap_or_else(|| Scored::unsolved(first));
    let (mut best, share) = (first.clone(), 1.0 / quest.starts.max(1) as f64);
    while climber.done() < 1.0 {
        let end = (climber.done() + share).min(1.0);
        let start = match quest.from {
            // The last of the time goes to the best input, unless several are wanted.
            _ if climber.done() > 0.8 && quest.starts <= 1 => best.clone(),
            Some(_) => first.clone(),
            None => best_draw(climber, [side; 2], climber.done() + share / 10.0).unwrap_or_else(|| best.clone()),
        };
        let found = climber.anneal(start, end, PATIENCE_PER_CELL * cells.max(30) as u64);
        best = if found.score > best.score { found } else { best };
    }
}

/// The best of some random and patterned inputs. They are drawn until `end`, or until one has a score if that is later.
fn best_draw(climber: &mut Climber, sides: [i64; 2], end: f64) -> Option<Scored> {
    let mut best: Option<Scored> = None;
    for drawn in 0..10 * FIRST_DRAWS {
        let has_score = best.as_ref().is_some_and(|own| own.score.is_some());
        if climber.done() >= if has_score { end } else { end + 0.1 } || (has_score && drawn >= FIRST_DRAWS) {
            break;
        }
        let wishes = match drawn % 2 {
            0 => Wishes::of_sides(sides),
            _ => Wishes::structured(climber.workshop.plan, &mut climber.workshop.dice).with_sides(sides),
        };
        best = best.into_iter().chain(climber.draw(wishes)).max_by_key(|own| own.score);
    }
    best
}

fn search_large(climber: &mut Climber, first: Sample, quest: Quest<'_>, side: i64, pace: &dyn Pace) {
    let (plan, seed) = (climber.workshop.plan.with_any_sides(), climber.workshop.dice.up_to(u64::MAX));
    let mut model =
        Climber::new(Workshop::new(&plan, seed, Scale::UpTo(PATTERN_SIDE as u64)), quest.objective, pace, false);
    let (template, full) = (first.draft.clone(), board_sides(&first.draft).unwrap_or([side; 2]));
    let mut best = Scored::unsolved(first);
    let mut keep = |found: Option<Scored>| {
        if let Some(found) = found.filter(|own| own.score > best.score) {
            best = found;
        }
    };

    model.earlier_work = climber.workshop.effort;
    let mut patterns = Vec::new();
    while model.done() < 0.15 && patterns.len() < PATTERN_DRAWS {
        let wishes = Wishes::structured(&plan, &mut model.workshop.dice);
        let scored = model.draw(wishes.with_sides(full.map(|side| side.min(PATTERN_SIDE))));
        patterns.push((scored.and_then(|own| own.score), wishes));
    }
    climber.earlier_work = model.workshop.effort;
    // One that was not solved when small may yet be, but comes last.
    patterns.sort_by_key(|(score, _)| Reverse(*score));
    let mut patterns = varied(patterns.into_iter().map(|(_, wishes)| wishes).collect());
    for (tried, wishes) in patterns.by_ref().take(40).enumerate() {
        keep(climber.draw(if tried % 8 == 3 { Wishes::of_sides([side; 2]) } else { wishes.with_sides([side; 2]) }));
        if climber.done() >= 0.45 {
            break;
        }
    }

    model.earlier_work = climber.workshop.effort;
    let small = full.map(|side| if side > MODEL_SIDE { MODEL_SIDE + (side - MODEL_SIDE) % PERIOD } else { side });
    let optimum = best_draw(&mut model, small, climber.done() + 0.03).map(|own| model.anneal(own, 0.65, u64::MAX));
    let medium = [0, 1].map(|axis| full[axis].min(small[axis] + 4 * PERIOD));
    let bands = optimum.as_ref().map(|own| ranked_bands(&mut model, &own.sample.draft, medium)).unwrap_or_default();
    climber.earlier_work = model.workshop.effort;
    for (own, optimum) in bands.into_iter().take(6).zip(optimum.iter().cycle()) {
        let enlarged =
            (climber.done() < 0.85).then(|| own.apply(&mut climber.workshop, &optimum.sample.draft, &template));
        keep(enlarged.flatten().and_then(|sample| climber.scored(sample, u64::MAX, None)));
    }

    while best.score.is_none() && climber.done() < 1.0 {
        let wishes = patterns.next().unwrap_or_else(|| Wishes::structured(&plan, &mut climber.workshop.dice));
        best = climber.draw(wishes.with_sides([side; 2])).unwrap_or(best);
    }
    climber.anneal(best, 1.0, u64::MAX);
    climber.error = climber.error.take().or(model.error);
}

/// The ways to scale a level up, by how hard they make it at these sides.
fn ranked_bands(model: &mut Climber, small: &Draft, sides: [i64; 2]) -> Vec<Bands> {
    let Some((board, medium)) = board(small).zip(best_draw(model, sides, model.done())) else { return Vec::new() };
    let mut ranked = Vec::new();
    for _ in 0..PATTERN_DRAWS {
        if model.done() >= 0.75 {
            break;
        }
        let bands = Bands::random(board, &mut model.workshop.dice);
        let scored = bands
            .apply(&mut model.workshop, small, &medium.sample.draft)
            .and_then(|own| model.scored(own, u64::MAX, None));
        ranked.extend(scored.and_then(|own| own.score).map(|score| (Reverse(score), bands)));
    }
    ranked.sort_by_key(|(score, _)| *score);
    ranked.into_iter().map(|(_, bands)| bands).collect()
}

fn board(draft: &Draft) -> Option<&Board> {
    draft.scopes().find_map(|scope| scope.board.as_deref())
}

fn board_sides(draft: &Draft) -> Option<[i64; 2]> {
    board(draft).map(|own| [own.shape().rows as i64, own.shape().cols as i64])
}

/// The same wishes, but every other one is the best left of a layout that has not had its turn. What is hardest on a small
/// board need not be so on a large one.
fn varied(mut left: Vec<Wishes>) -> impl Iterator<Item = Wishes> {
    let (mut layouts, mut turn) = (Vec::new(), 0);
    std::iter::from_fn(move || {
        turn += 1;
        let layout = |wishes: &Wishes| wishes.pattern.map(|own| own.layout);
        let place = left.iter().position(|own| turn % 2 == 0 && !layouts.contains(&layout(own))).unwrap_or(0);
        (place < left.len()).then(|| left.remove(place)).inspect(|own| layouts.push(layout(own)))
    })
}

/// Up to `count` patterns, for the greatest answers and the greatest searches in turn, by how they do on a small board.
pub(super) fn ranked_patterns(plan: &Plan, seed: u64, work: u64, count: usize) -> Vec<Wishes> {
    let (plan, mut dice) = (plan.with_any_sides(), Dice::new(seed));
    let (mut workshop, mut drawn) = (Workshop::new(&plan, seed, Scale::UpTo(PATTERN_SIDE as u64)), Vec::new());
    for _ in 0..PATTERN_DRAWS {
        if workshop.effort > work {
            break;
        }
        let wishes = Wishes::structured(&plan, &mut dice);
        let Some(sample) = workshop.wished(wishes.with_sides([PATTERN_SIDE; 2])) else { continue };
        let solved = outcome::solve(&plan, &sample.text, Method::Quickest, work / 50, &mut workshop.effort);
        let scores = |own| [Objective::Answer, Objective::States].map(|objective| objective.score(plan.model, &own));
        drawn.extend(solved.map(|own| (scores(own), wishes)));
    }
    let [by_answer, by_states] = [0, 1].map(|objective| {
        drawn.sort_by_key(|(scores, _)| Reverse(scores[objective]));
        varied(drawn.iter().map(|(_, wishes)| wishes.clone()).collect())
    });
    by_answer.zip(by_states).flat_map(<[Wishes; 2]>::from).take(count).collect()
}
