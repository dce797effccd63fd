//! The least cost between landmarks, by a table: one mode after another, with all its landmarks at once.
//!
//! What happens on coming to a landmark depends only on the mode, so it is found once and not for each route that leads
//! there. If no mode is improved after its turn, as when things are only ever picked up, no queue by cost is needed. That
//! is tested as the table fills.

use super::cheapest::enqueue;
use crate::engine::generic::space::{Attempt, Interrupt, Space};
use crate::engine::generic::specialise::Cursor;
use crate::eval::{Evaluator, Search};
use crate::model::VarId;

/// The table takes every mode that can be reached, where a search by cost stops at the goal, so it must be small.
const MAX_STATES: u64 = 1 << 22;
/// Two costs below this add without overflow.
const FAR: i32 = 1 << 29;
/// The modes that go to the kernel in one run.
const BATCH: usize = 16;

/// Searches a space made from `Landmarks::arrivals` with `Order::Given`. No start may be a goal. For each landmark,
/// `routes` has the place of each that it leads to, and the cost.
pub(crate) fn tour(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    here: VarId,
    routes: &[Vec<(usize, i64)>],
) -> Attempt<Option<i64>> {
    // Rows of a fixed length become vectors.
    match routes.len() {
        2..=12 => fill::<12>(space, evaluator, search, here, routes),
        13..=24 => fill::<24>(space, evaluator, search, here, routes),
        _ => Err(Interrupt::Unsuited),
    }
}

fn fill<const STOPS: usize>(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    here: VarId,
    routes: &[Vec<(usize, i64)>],
) -> Attempt<Option<i64>> {
    let mut table = Table::<STOPS>::new(space, here, routes).ok_or(Interrupt::Unsuited)?;
    // With a landmark out of reach, the ranges alone may show that the goal never holds.
    if space.costs.low > 0 {
        return Ok(None);
    }
    for &start in &space.starts {
        let (stop, mode) = table.split(start);
        let number = table.number(mode);
        table.labels[number][stop] = 0;
    }
    let (mut done, mut queue) = (0, Vec::new());
    while done < table.modes.len() {
        let batch = done..table.modes.len().min(done + BATCH);
        queue.clear();
        for &mode in &table.modes[batch.clone()] {
            queue.extend((0..routes.len()).map(|stop| (stop << table.shift | mode) as i64));
        }
        enqueue(space, &queue);
        while !space.advance(evaluator, &search.starts.board)? {}
        let mut arrivals = [[BARRED; STOPS]; BATCH];
        for edge in space.log() {
            let (stop, mode) = table.split(edge.source);
            let outcome = if edge.cost == 0 { GOAL } else { table.split(edge.target).1 as i32 };
            arrivals[table.numbers[mode] as usize - 1 - done][stop] = outcome;
        }
        space.set_cursor(Cursor::Log, 0);
        space.count(evaluator, queue.len() as i64)?;
        batch.clone().zip(&arrivals).try_for_each(|(number, arrivals)| table.leave(number, arrivals))?;
        done = batch.end;
    }
    Ok(Some(table.best.into()).filter(|best| *best < FAR.into() && *best <= search.within.unwrap_or(i64::MAX)))
}

/// Coming to a landmark leads to a mode, or is one of these.
const BARRED: i32 = -1;
const GOAL: i32 = -2;

struct Table<const STOPS: usize> {
    /// A state's number is its landmark, shifted by this, and its mode.
    shift: u32,
    routes: [[i32; STOPS]; STOPS],
    /// A bit for each landmark through which some two routes are cheaper than the one that goes straight.
    shortcuts: u32,
    /// A route from a label below this costs less than `FAR`.
    near: i32,
    /// In the order met, with the least cost so far of each of their states.
    modes: Vec<usize>,
    labels: Vec<[i32; STOPS]>,
    /// For each mode, one more than its place among those.
    numbers: Vec<u32>,
    best: i32,
}

impl<const STOPS: usize> Table<STOPS> {
    fn new(space: &Space, here: VarId, given: &[Vec<(usize, i64)>]) -> Option<Self> {
        let shift = space.packing.parts[space.layout.parts_of(here)?.start].shift;
        let dearest = given.iter().flatten().map(|(_, cost)| *cost).max().unwrap_or(0);
        let near = (space.size() <= MAX_STATES && dearest < FAR.into()).then(|| FAR - dearest as i32)?;
        let mut routes = [[FAR; STOPS]; STOPS];
        for (row, own) in routes.iter_mut().zip(given) {
            own.iter().for_each(|&(to, cost)| row[to] = cost as i32);
        }
        let is_shortcut =
            |via: usize| routes.iter().any(|from| (0..STOPS).any(|to| from[via] + routes[via][to] < from[to]));
        Some(Table {
            shortcuts: bits::<STOPS>(is_shortcut),
            shift,
            routes,
            near,
            modes: Vec::new(),
            labels: Vec::new(),
            numbers: vec![0; 1 << shift],
            best: FAR,
        })
    }

    /// A state's landmark and mode.
    #[inline]
    fn split(&self, state: i64) -> (usize, usize) {
        (state as usize >> self.shift, state as usize & ((1 << self.shift) - 1))
    }

    /// The place of a mode, which is given one if it is new.
    #[inline(always)]
    fn number(&mut self, mode: usize) -> usize {
        if self.numbers[mode] == 0 {
            self.modes.push(mode);
            self.labels.push([FAR; STOPS]);
            self.numbers[mode] = self.modes.len() as u32;
        }
        self.numbers[mode] as usize - 1
    }

    /// Takes every route from the states of one mode, going on through the landmarks where nothing changes.
    fn leave(&mut self, number: usize, arrivals: &[i32; STOPS]) -> Attempt<()> {
        let (mode, mut labels, mut costs) = (self.modes[number] as i32, self.labels[number], [FAR; STOPS]);
        let idle = bits::<STOPS>(|stop| arrivals[stop] == mode);
        let mut waiting = bits::<STOPS>(|stop| labels[stop] < self.best);
        while waiting != 0 {
            for stop in ones(waiting) {
                let label = Some(labels[stop]).filter(|label| *label < self.near).ok_or(Interrupt::Unsuited)?;
                costs = std::array::from_fn(|to| costs[to].min(label + self.routes[stop][to]));
            }
            waiting = 0;
            for stop in ones(idle & self.shortcuts) {
                waiting |= u32::from(costs[stop] < labels[stop]) << stop;
                labels[stop] = labels[stop].min(costs[stop]);
            }
        }
        for stop in ones(!idle & ((1 << STOPS) - 1)) {
            match arrivals[stop] {
                _ if costs[stop] >= self.best => {}
                BARRED => {}
                GOAL => self.best = self.best.min(costs[stop]),
                mode => {
                    let other = self.number(mode as usize);
                    let label = &mut self.labels[other][stop];
                    if other < number && costs[stop] < *label {
                        return Err(Interrupt::Unsuited);
                    }
                    *label = costs[stop].min(*label);
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn bits<const STOPS: usize>(is_set: impl Fn(usize) -> bool) -> u32 {
    (0..STOPS).fold(0, |word, stop| word | if is_set(stop) { 1 << stop } else { 0 })
}

#[inline(always)]
fn ones(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
