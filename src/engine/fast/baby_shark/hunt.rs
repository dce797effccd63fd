//! The hunt while some fish may still be in the way: one breadth-first search a meal.

use super::open_sea;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::fast::cell_bits::CellBits;
use crate::engine::fast::walk::{Heading, Walk};
use crate::value::{Board, Code, Shape, TileSet, with_store};

pub(super) const FIRST_SIZE: i64 = 2;

/// The tiles that are fish.
#[derive(Clone, Debug)]
pub(super) struct Fish {
    pub(super) tiles: TileSet,
    /// A fish's code less this is its value.
    pub(super) zero: i64,
}

/// The sea after the shark's whole walk from the index `start`, which holds no fish.
pub(super) fn hunt(board: &Board, fish: &Fish, start: usize, with_moves: bool, budget: &Budget) -> Result<Sea> {
    let shape = board.shape();
    budget.reserve(shape.slots() / 4)?;
    let mut sea =
        Sea { shape, fish: CellBits::of(board, &fish.tiles), here: start, walk: Walk::default(), meals: Vec::new() };
    let largest = fish.tiles.ranges(board.kind()).last().map_or(i64::MIN, |(_, last)| last);
    let equal = fish.zero + FIRST_SIZE;
    if with_store!(board.store(), codes => grow(&mut sea, codes, equal, largest, with_moves, budget))? {
        open_sea::clear(&mut sea, with_moves, budget)?;
    }
    Ok(sea)
}

pub(super) struct Sea {
    pub(super) shape: Shape,
    /// The fish not yet eaten.
    pub(super) fish: CellBits,
    pub(super) here: usize,
    pub(super) walk: Walk,
    /// How many steps had been taken at each meal. Empty unless the moves are wanted.
    pub(super) meals: Vec<usize>,
}

/// Eats until the shark can eat any fish, and then returns true, or until it finds none.
/// `equal` is the code of a fish as large as the shark, and no fish has a code above `largest`.
fn grow<C: Code>(
    sea: &mut Sea,
    codes: &[C],
    mut equal: i64,
    largest: i64,
    with_moves: bool,
    budget: &Budget,
) -> Result<bool> {
    let largest = largest.min(codes.iter().copied().fold(C::OFF, C::max).into());
    let mut search = Search { seen: CellBits::empty(sea.shape), queue: Vec::new(), levels: Vec::new() };
    for size in FIRST_SIZE.. {
        if equal > largest {
            break;
        }
        for _ in 0..size {
            let Some(meal) = search.nearest(sea, codes, equal, budget)? else { return Ok(false) };
            sea.walk.cost += search.levels.len() as u64;
            if with_moves {
                search.retrace(meal, sea.shape, &mut sea.walk.headings);
                sea.meals.push(sea.walk.headings.len());
            }
            sea.fish.flip(meal);
            sea.here = meal;
        }
        equal += 1;
    }
    Ok(true)
}

/// Kept from meal to meal, so that a search costs only as much as it sees.
struct Search {
    seen: CellBits,
    /// The cells seen, in order of distance.
    queue: Vec<usize>,
    /// Where each distance short of the meal's ends in `queue`.
    levels: Vec<usize>,
}

impl Search {
    /// The first, in reading order, of the nearest fish with a code below `equal`.
    fn nearest<C: Code>(&mut self, sea: &Sea, codes: &[C], equal: i64, budget: &Budget) -> Result<Option<usize>> {
        self.queue.drain(..).for_each(|index| self.seen.flip(index));
        self.levels.clear();
        self.queue.push(sea.here);
        self.seen.flip(sea.here);
        let offsets = Heading::ALL.map(|heading| heading.offset(sea.shape));
        let (mut start, mut meal) = (0, usize::MAX);
        while meal == usize::MAX && start < self.queue.len() {
            let end = self.queue.len();
            budget.visit((end - start) as u64)?;
            for place in start..end {
                for next in offsets.map(|offset| self.queue[place].wrapping_add_signed(offset)) {
                    if self.seen.has(next) {
                        continue;
                    }
                    let Some(code) = codes[next].code() else { continue };
                    let is_fish = sea.fish.has(next);
                    if !(is_fish & (code > equal)) {
                        self.seen.flip(next);
                        self.queue.push(next);
                        meal = meal.min(if is_fish & (code < equal) { next } else { usize::MAX });
                    }
                }
            }
            self.levels.push(end);
            start = end;
        }
        Ok((meal != usize::MAX).then_some(meal))
    }

    /// Appends the steps to the meal just found: each cell has a neighbour in the level before its own.
    fn retrace(&self, meal: usize, shape: Shape, headings: &mut Vec<Heading>) {
        let (first, mut cell) = (headings.len(), meal);
        for &end in self.levels.iter().rev() {
            let step_from = |&from: &usize| {
                let leads_here = |heading: &Heading| from.wrapping_add_signed(heading.offset(shape)) == cell;
                Some((from, Heading::ALL.into_iter().find(leads_here)?))
            };
            let (from, heading) = self.queue[..end].iter().rev().find_map(step_from).expect("a cell has a parent");
            headings.push(heading);
            cell = from;
        }
        headings[first..].reverse();
    }
}
