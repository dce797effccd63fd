//! The cheapest path through all of some cells, where no cell can be come back to. `reduce::collect_all` has the argument.

use super::Buckets;
use super::cheapest::{enqueue, history};
use crate::budget::Budget;
use crate::engine::generic::space::{Attempt, Interrupt, Space, zeroed};
use crate::engine::generic::specialise::{Cursor, Logged, MEAL};
use crate::eval::{Evaluator, Search};
use crate::model::VarId;
use crate::value::Set;

/// The number eaten above the cost's complement, so that the greater label is the better; 0 for a state not reached.
type Label = u64;
const COST_BITS: u32 = MEAL.ilog2();
const FREE: Label = (1 << COST_BITS) - 1;

/// Set on the last of a state's targets.
const LAST: u32 = 1 << 31;
/// Where the edges begin of a state that was reached and has none. One that was not reached has 0.
const NO_EDGES: u32 = u32::MAX;
/// States whose numbers differ only in so many bits are explored together.
const BLOCK_BITS: u32 = 12;

/// The least cost, and if steps were asked for, the start and the edges of a path.
type Best = Option<(i64, (i64, Vec<Logged>))>;

/// Searches a space made with `Order::Given`. No start may be on food. `Unsuited` if its cells have a cycle.
pub(crate) fn forage(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    here: VarId,
    food: &Set,
) -> Attempt<Best> {
    let shift = space.cell_shift(here).filter(|_| space.size() < u64::from(LAST)).ok_or(Interrupt::Unsuited)?;
    let bits = food.cell_bits(search.starts.board.shape()).expect("a scan gives bits");
    evaluator.budget.reserve(16 * space.size() as usize)?;
    let mut walks = Walks::explore(space, evaluator, search, shift)?;
    let is_plain = walks.costs.is_empty() && walks.steps.is_empty() && !walks.has_stays;
    let (mut improvements, label) = (Vec::new(), if is_plain { label_all::<true> } else { label_all::<false> });
    let (label, end) = label(&mut walks, space, bits, &mut improvements, evaluator.budget)?;
    let cost = (FREE - (label & FREE)) as i64;
    let is_solution =
        label != 0 && label >> COST_BITS == food.len() as Label && cost <= search.within.unwrap_or(i64::MAX);
    Ok(is_solution.then(|| (cost, history(improvements.into_iter(), end, None))))
}

#[inline]
fn bit(words: &[u64], place: usize) -> u64 {
    words[place / 64] >> (place % 64) & 1
}

/// Labels the states, cell by cell in topological order. Gives the best label of an end, and the first end to have it: a
/// path must not go on past its goal. With `IS_PLAIN` all moves cost the same and leave their cell, and none is named.
fn label_all<const IS_PLAIN: bool>(
    walks: &mut Walks,
    space: &Space,
    food: &[u64],
    improvements: &mut Vec<Logged>,
    budget: &Budget,
) -> Attempt<(Label, i64)> {
    let (first, targets, ends, entries) =
        (&walks.first[..], &walks.targets[..], &walks.ends[..], &mut walks.entries[..]);
    let (shift, usual_cost, mut labels) = (walks.shift, space.costs.low, zeroed::<Label>(first.len(), true));
    space.starts.iter().for_each(|start| labels[*start as usize] = FREE);
    let mut ready: Vec<usize> =
        space.starts.iter().map(|start| *start as usize >> shift).filter(|cell| entries[*cell] == 0).collect();
    ready.sort_unstable();
    ready.dedup();
    let (mut best, mut again) = ((0, 0), Vec::new());
    while let Some(cell) = ready.pop() {
        let mut states = cell << shift..(cell + 1) << shift;
        // Each state of the cell, then those that a move within the cell has improved.
        while let Some((state, is_first)) =
            states.next().map(|state| (state, true)).or_else(|| Some((again.pop().filter(|_| !IS_PLAIN)?, false)))
        {
            let (label, mut edge) = (labels[state], first[state]);
            if edge == 0 {
                continue;
            }
            if !is_first {
                budget.tick(1)?;
            }
            if label > best.0 && bit(ends, state) == 1 {
                best = (label, state as i64);
            }
            while edge != NO_EDGES {
                let (place, target) = (edge as usize, (targets[edge as usize] & !LAST) as usize);
                edge = if targets[place] & LAST == 0 { edge + 1 } else { NO_EDGES };
                let cost = if IS_PLAIN {
                    usual_cost
                } else {
                    walks.costs.get(place).map_or(usual_cost, |cost| (*cost).into())
                };
                let (to, is_onward) = (target >> shift, IS_PLAIN || target >> shift != cell);
                if is_onward && is_first {
                    entries[to] -= 1;
                    if entries[to] == 0 {
                        ready.push(to);
                    }
                }
                if label == 0 {
                    continue;
                }
                if cost as Label >= label & FREE {
                    return Err(Interrupt::Unsuited);
                }
                let offered = label - cost as Label + ((bit(food, to) & Label::from(is_onward)) << COST_BITS);
                if !IS_PLAIN && offered > labels[target] {
                    again.extend((!is_onward).then_some(target));
                    let (source, target) = (state as i64, target as i64);
                    improvements.extend(walks.steps.get(place).map(|&step| Logged {
                        source,
                        target,
                        reached: 0,
                        cost,
                        step,
                    }));
                }
                labels[target] = labels[target].max(offered);
            }
        }
    }
    if entries.iter().any(|entries| *entries != 0) { Err(Interrupt::Unsuited) } else { Ok(best) }
}

/// All the walker's moves. It is indexed by state number, which takes half the room of a `Graph`.
struct Walks {
    /// A state's cell is its number shifted down by this.
    shift: u32,
    /// For each state, where its edges begin. Edge 0 is not used.
    first: Vec<u32>,
    targets: Vec<u32>,
    /// Empty if all are the same.
    costs: Vec<u32>,
    /// Empty unless steps were asked for.
    steps: Vec<i64>,
    /// A bit for each state where a path may end.
    ends: Vec<u64>,
    /// For each cell, the number of moves that enter it from another.
    entries: Vec<u32>,
    /// Some move stays on its cell.
    has_stays: bool,
}

impl Walks {
    fn explore(space: &mut Space, evaluator: &mut Evaluator<'_>, search: &Search, shift: u32) -> Attempt<Walks> {
        let size = space.size() as usize;
        let mut walks = Walks {
            shift,
            first: zeroed(size, true),
            targets: Vec::with_capacity(size + 1),
            costs: vec![0; usize::from(space.costs.single().is_none())],
            steps: vec![0; usize::from(space.tactic.names_steps)],
            ends: vec![0; size.div_ceil(64)],
            entries: zeroed(size >> shift, true),
            has_stays: false,
        };
        walks.targets.push(0);
        // States are taken by how far their numbers are from a start's, so that edges lie near those of their neighbours.
        let (origin, mut waiting, mut batch) = (space.starts[0], Buckets::new(i64::MAX), Vec::new());
        for &start in &space.starts {
            walks.first[start as usize] = NO_EDGES;
            waiting.push(0, start);
        }
        while let Some(now) = waiting.pop(&mut batch) {
            enqueue(space, &batch);
            space.count(evaluator, batch.len() as i64)?;
            batch.clear();
            let mut is_done = false;
            while !is_done {
                is_done = space.advance(evaluator, &search.starts.board)?;
                walks.absorb(space, &mut batch)?;
                [Cursor::Log, Cursor::Ends].into_iter().for_each(|cursor| space.set_cursor(cursor, 0));
            }
            batch.drain(..).for_each(|state| waiting.push((state.abs_diff(origin) >> BLOCK_BITS).max(now), state));
        }
        Ok(walks)
    }

    /// Keeps the edges in the log, and adds to `met` the states that they are the first to lead to.
    fn absorb(&mut self, space: &Space, met: &mut Vec<i64>) -> Attempt<()> {
        space.ends().iter().for_each(|&[end, _]| self.ends[end as usize / 64] |= 1 << (end & 63));
        let known = self.targets.len();
        let next_sources = space.log().skip(1).map(|edge| edge.source).chain([-1]);
        let marked = |(edge, next): (Logged, i64)| edge.target as u32 | if edge.source == next { 0 } else { LAST };
        self.targets.extend(space.log().zip(next_sources).map(marked));
        if !self.costs.is_empty() {
            for edge in space.log() {
                self.costs.push(u32::try_from(edge.cost).map_err(|_| Interrupt::Unsuited)?);
            }
        }
        if !self.steps.is_empty() {
            self.steps.extend(space.log().map(|edge| edge.step));
        }
        if self.targets.len() >= LAST as usize {
            return Err(Interrupt::Unsuited);
        }
        let (first, entries, shift, mut has_stays) = (&mut self.first[..], &mut self.entries[..], self.shift, false);
        for (Logged { source, target, .. }, edge) in space.log().zip(known as u32..) {
            first[source as usize] = first[source as usize].min(edge);
            let stays = target >> shift == source >> shift;
            entries[target as usize >> shift] += u32::from(!stays);
            has_stays |= stays;
            if first[target as usize] == 0 {
                first[target as usize] = NO_EDGES;
                met.push(target);
            }
        }
        self.has_stays |= has_stays;
        Ok(())
    }
}
