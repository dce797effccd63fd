//! Shares one result of `reachable` among the starts in a strongly connected component.
//!
//! A script often asks for the region of every cell, which is quadratic as written. Suppose that a search from `r` has
//! met `s`, and a later one from `s` meets `r`. Each can then reach all that the other can, so the later search stops
//! and takes the earlier result, and `s` can stand in for `r` from then on. Starts mostly come next to earlier ones, so
//! it stops within a few states.
//!
//! Both searches must be of one graph: the board and every other value that the moves read are the same, and they do
//! not read `spent`. No `within`, `until` or `where` may hide a state, and a state must be just the cell that is asked
//! for, so that the result lists the states.

use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::search::best_first::BestFirst;
use crate::engine::generic::space::{Run, outer_value};
use crate::model::VarId;
use crate::value::Value;

/// The results that are kept may have this many cells together, for each cell of the board.
const MAX_OVERLAP: usize = 4;

#[derive(Default)]
pub(super) struct Components {
    /// What the moves read.
    inputs: Vec<Place>,
    /// The stamp of the last search's board.
    stamp: Option<(u64, u64)>,
    /// The results on that board, which are numbered from `forgotten + 1`, and their total size.
    results: Vec<Reached>,
    forgotten: usize,
    cells: usize,
    /// By the cell's index. Results that are forgotten leave their marks, so that forgetting costs nothing.
    marks: Vec<Mark>,
    pub(super) has_shared: bool,
}

struct Reached {
    inputs: Vec<Value>,
    cells: Value,
}

/// The number of a result that has the cell, and whether a search from the cell is known to give that result.
#[derive(Clone, Copy, Default)]
struct Mark {
    result: u32,
    is_start: bool,
}

impl Components {
    /// `None` if results cannot be shared.
    pub(super) fn new(problem: &Problem) -> Option<Components> {
        let usage = problem.usage();
        let can_share = problem.until.is_none() && problem.ending.is_none() && !usage.reads(Place::Spent);
        let inputs = usage.inputs().filter(|place| *place != Place::Board).collect();
        can_share.then(|| Components { inputs, ..Components::default() })
    }

    /// The cells that `var` can reach. `None`, with nothing searched, if this search is not one to share.
    pub(super) fn reachable(&mut self, run: &mut Run<'_, '_, BestFirst>, var: VarId) -> Attempt<Option<Value>> {
        let (board, budget) = (&run.search.starts.board, run.evaluator.budget);
        let (&[start], None, true) = (&run.space.starts[..], run.search.within, run.space.is_just_cell(var)) else {
            return Ok(None);
        };
        // Marks cost as much as the board, so they wait for a second search.
        let Some(last) = self.stamp.replace(board.stamp()) else { return Ok(None) };
        let slots = board.shape().slots();
        if last != board.stamp() || self.cells > MAX_OVERLAP * slots {
            self.forgotten += self.results.drain(..).count();
            self.cells = 0;
        }
        let Ok(own) = u32::try_from(self.forgotten + self.results.len() + 1) else { return Ok(None) };
        if last != board.stamp() {
            return Ok(None);
        }
        if self.marks.len() < slots {
            budget.reserve(slots.saturating_mul(size_of::<Mark>()))?;
            self.marks.resize(slots, Mark::default());
        }
        let places = self.inputs.iter().filter(|place| **place != Place::Var(var));
        let inputs: Vec<Value> = places.map(|place| outer_value(*place, run.evaluator, run.search)).collect();
        let mark = self.marks[start as usize];
        let earlier = (mark.result as usize)
            .checked_sub(self.forgotten + 1)
            .map(|index| &self.results[index])
            .filter(|earlier| earlier.inputs == inputs);
        let (mut cells, mut is_shared) = (Vec::new(), earlier.is_some() && mark.is_start);
        if !is_shared {
            run.most_fuel = if earlier.is_some() { 4 } else { i64::MAX };
            run.explore(&mut |run| {
                let known = cells.len();
                cells.extend(run.ends().iter().map(|[cell, _]| *cell as usize));
                let leads_back = |cell: &usize| self.marks[*cell].is_start && self.marks[*cell].result == mark.result;
                is_shared |= earlier.is_some() && cells[known..].iter().any(leads_back);
                run.most_fuel = run.most_fuel.saturating_mul(2);
                if is_shared {
                    run.abandon();
                }
                Ok(())
            })?;
        }
        if let Some(earlier) = earlier.filter(|_| is_shared) {
            (self.marks[start as usize].is_start, self.has_shared) = (true, true);
            return Ok(Some(earlier.cells.clone()));
        }
        for cell in &cells {
            let old = &mut self.marks[*cell];
            if !old.is_start || old.result as usize <= self.forgotten {
                *old = Mark { result: own, is_start: false };
            }
        }
        self.marks[start as usize] = Mark { result: own, is_start: true };
        self.cells += cells.len();
        let cells = super::reachable::cell_set(cells, board.shape());
        self.results.push(Reached { inputs, cells: cells.clone() });
        Ok(Some(cells))
    }
}
