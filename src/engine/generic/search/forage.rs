//! The cheapest path through all of some cells, where no cell can be come back to. `reduce::collect_all` has the argument.

use super::cheapest::{enqueue, history};
use crate::engine::generic::space::{Attempt, Interrupt, Space, zeroed};
use crate::engine::generic::specialise::{Cursor, Logged};
use crate::eval::{Evaluator, Search};
use crate::model::VarId;
use crate::value::Set;

/// The number eaten above the cost's complement, so that the greater label is the better; 0 for a state not reached.
type Label = u64;
const COST_BITS: u32 = 36;
const FREE: Label = (1 << COST_BITS) - 1;

/// Set on the last of a state's targets.
const LAST: u32 = 1 << 31;
/// Where the edges begin of a state that was reached and has none. One that was not reached has 0.
const NO_EDGES: u32 = u32::MAX;

/// The least cost, and if steps were asked for, the start and the edges of a path.
type Best = Option<(i64, (i64, Vec<Logged>))>;

/// Searches a space made with `Order::Given`. `Unsuited` if its cells have a cycle, or a start is on food.
pub(crate) fn forage(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
    here: VarId,
    food: &Set,
) -> Attempt<Best> {
    let part = space.layout.parts_of(here).map(|parts| space.packing.parts[parts.start]);
    let is_topmost = part.filter(|part| part.shift <= 8 && part.shift + part.bits() == space.packing.dense_bits);
    let shift = is_topmost.filter(|_| space.size() < u64::from(LAST)).ok_or(Interrupt::Unsuited)?.shift;
    let bits = food.cell_bits(search.starts.board.shape()).expect("a scan gives bits");
    let food_at = |cell: usize| bits[cell / 64] >> (cell % 64) & 1;
    if space.starts.iter().any(|start| food_at(*start as usize >> shift) == 1) {
        return Err(Interrupt::Unsuited);
    }
    evaluator.budget.reserve(16 * space.size() as usize)?;
    let mut walks = Walks::explore(space, evaluator, search, shift)?;
    let mut labels: Vec<Label> = zeroed(space.size() as usize, true);
    space.starts.iter().for_each(|start| labels[*start as usize] = FREE);
    let mut ready: Vec<usize> =
        space.starts.iter().map(|start| *start as usize >> shift).filter(|cell| walks.entries[*cell] == 0).collect();
    ready.sort_unstable();
    ready.dedup();
    // The best label of an end, and the first end to have it: a path must not go on past its goal.
    let (mut best, mut improvements, mut again) = ((0, 0), Vec::new(), Vec::new());
    while let Some(cell) = ready.pop() {
        evaluator.budget.tick(1)?;
        let mut states = cell << shift..(cell + 1) << shift;
        // Each state of the cell, then those that a move within the cell has improved.
        while let Some((state, is_first)) =
            states.next().map(|state| (state, true)).or_else(|| Some((again.pop()?, false)))
        {
            let label = labels[state];
            if label > best.0 && walks.ends[state / 64] >> (state % 64) & 1 == 1 {
                best = (label, state as i64);
            }
            let (mut edge, mut is_last) = (walks.first[state] as usize, matches!(walks.first[state], 0 | NO_EDGES));
            while !is_last {
                let (target, cost) = (
                    (walks.targets[edge] & !LAST) as usize,
                    walks.costs.get(edge).map_or(space.costs.low, |cost| (*cost).into()),
                );
                let (to, is_onward) = (target >> shift, target >> shift != cell);
                if is_onward && is_first {
                    walks.entries[to] -= 1;
                    if walks.entries[to] == 0 {
                        ready.push(to);
                    }
                }
                if label != 0 {
                    if cost as Label >= label & FREE {
                        return Err(Interrupt::Unsuited);
                    }
                    let offered = label - cost as Label + ((food_at(to) & Label::from(is_onward)) << COST_BITS);
                    if (!is_onward || !walks.steps.is_empty()) && offered > labels[target] {
                        again.extend((!is_onward).then_some(target));
                        let logged = |step: &i64| Logged {
                            source: state as i64,
                            target: target as i64,
                            reached: 0,
                            cost,
                            step: *step,
                        };
                        improvements.extend(walks.steps.get(edge).map(logged));
                    }
                    labels[target] = labels[target].max(offered);
                }
                (is_last, edge) = (walks.targets[edge] & LAST != 0, edge + 1);
            }
        }
    }
    if walks.entries.iter().any(|entries| *entries != 0) {
        return Err(Interrupt::Unsuited);
    }
    let ((label, end), cost) = (best, (FREE - (best.0 & FREE)) as i64);
    let is_solution =
        label != 0 && label >> COST_BITS == food.len() as Label && cost <= search.within.unwrap_or(i64::MAX);
    Ok(is_solution.then(|| (cost, history(improvements.into_iter(), end, None))))
}

/// All the walker's moves. It is indexed by state number, which takes half the room of a `Graph`.
struct Walks {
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
}

impl Walks {
    fn explore(space: &mut Space, evaluator: &mut Evaluator<'_>, search: &Search, shift: u32) -> Attempt<Walks> {
        let size = space.size() as usize;
        let mut walks = Walks {
            first: zeroed(size, true),
            targets: vec![0],
            costs: vec![0; usize::from(space.costs.single().is_none())],
            steps: vec![0; usize::from(space.tactic.names_steps)],
            ends: vec![0; size.div_ceil(64)],
            entries: zeroed(size >> shift, true),
        };
        let mut waiting = space.starts.clone();
        waiting.iter().for_each(|start| walks.first[*start as usize] = NO_EDGES);
        while !waiting.is_empty() {
            // The newest few, so that the walk stays among cells that are in the cache.
            let batch = waiting.len().saturating_sub(16);
            enqueue(space, &waiting[batch..]);
            space.count(evaluator, (waiting.len() - batch) as i64)?;
            waiting.truncate(batch);
            let mut is_done = false;
            while !is_done {
                is_done = space.advance(evaluator, &search.starts.board)?;
                walks.absorb(space, shift, &mut waiting)?;
                [Cursor::Log, Cursor::Ends].into_iter().for_each(|cursor| space.set_cursor(cursor, 0));
            }
        }
        Ok(walks)
    }

    fn absorb(&mut self, space: &Space, shift: u32, waiting: &mut Vec<i64>) -> Attempt<()> {
        space.ends().iter().for_each(|&[end, _]| self.ends[end as usize / 64] |= 1 << (end & 63));
        let mut previous = -1;
        for Logged { source, target, cost, step, .. } in space.log() {
            let edge = self.targets.len();
            if source == previous {
                self.targets[edge - 1] &= !LAST;
            } else {
                (self.first[source as usize], previous) = (edge as u32, source);
            }
            self.targets.push(target as u32 | LAST);
            if !self.costs.is_empty() {
                self.costs.push(u32::try_from(cost).map_err(|_| Interrupt::Unsuited)?);
            }
            if !self.steps.is_empty() {
                self.steps.push(step);
            }
            self.entries[target as usize >> shift] += u32::from(target >> shift != source >> shift);
            if self.first[target as usize] == 0 {
                self.first[target as usize] = NO_EDGES;
                waiting.push(target);
            }
        }
        if self.targets.len() < LAST as usize { Ok(()) } else { Err(Interrupt::Unsuited) }
    }
}
