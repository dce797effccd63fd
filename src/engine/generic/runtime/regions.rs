//! `regions` and `region`, by flooding, for cells that are on the board and links that stay within its margin.

use super::board::board;
use super::heap::Heap;
use super::{Matcher, sets};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::Memory;
use crate::value::{Point, Shape, with_store};

/// Room to flood in. Between calls no cell is marked.
#[derive(Default)]
pub(super) struct Flood {
    is_marked: Vec<bool>,
    found: Vec<i64>,
}

/// The change of index that each step makes.
pub(super) fn offsets(steps: &[Point], shape: Shape) -> Vec<i64> {
    let strides = [shape.layer_stride() as i64, shape.stride() as i64, 1];
    steps.iter().map(|step| step.parts().into_iter().zip(strides).map(|(part, stride)| part * stride).sum()).collect()
}

impl Flood {
    /// Leaves in `found` the cells joined to `start`. `claim` says whether a cell is a member, once only.
    #[inline]
    fn fill(found: &mut Vec<i64>, start: i64, offsets: &[i64], mut claim: impl FnMut(usize) -> bool) {
        found.resize(offsets.len() + 1, 0);
        found[0] = start;
        let (mut next, mut len) = (0, usize::from(claim(start as usize)));
        while next < len {
            if found.len() < len + offsets.len() {
                found.resize(2 * (len + offsets.len()), 0);
            }
            // Which neighbours are members follows no pattern, so nothing branches on it.
            let cell = found[next];
            for near in offsets.iter().map(|offset| cell + offset) {
                found[len] = near;
                len += usize::from(claim(near as usize));
            }
            next += 1;
        }
        found.truncate(len);
    }

    fn found_set(&mut self, heap: &mut Heap, memory: &mut Memory, budget: &Budget) -> Result<i64> {
        let set = heap.allocate(memory);
        budget.tick(1 + self.found.len() as u64 / 2)?;
        sets::fill_unsorted(heap, memory, set, &mut self.found, budget).map(|()| set)
    }

    /// The list of the regions of a set, which the caller owns.
    pub(super) fn regions(
        &mut self,
        set: i64,
        (links, shape): (&[Point], Shape),
        heap: &mut Heap,
        memory: &mut Memory,
        budget: &Budget,
    ) -> Result<i64> {
        let (offsets, mut cells, mut regions) = (offsets(links, shape), Vec::new(), Vec::new());
        sets::list_keys(heap, memory, set, &mut cells, budget)?;
        self.is_marked.resize(shape.slots(), false);
        cells.iter().for_each(|cell| self.is_marked[*cell as usize] = true);
        for cell in cells {
            if self.is_marked[cell as usize] {
                Flood::fill(&mut self.found, cell, &offsets, |near| std::mem::take(&mut self.is_marked[near]));
                regions.push(self.found_set(heap, memory, budget)?);
            }
        }
        let list = heap.list(memory, &regions, budget)?;
        heap.object(list).children = !0;
        Ok(list)
    }

    /// The region of the cell `start`, among those that hold one of the tiles, or else are in the set. The caller owns
    /// it.
    pub(super) fn region(
        &mut self,
        [start, set]: [i64; 2],
        (tiles, links, shape): (Option<&Matcher>, &[Point], Shape),
        heap: &mut Heap,
        memory: &mut Memory,
        budget: &Budget,
    ) -> Result<i64> {
        let (offsets, board, is_marked) = (offsets(links, shape), board(memory), &mut self.is_marked);
        is_marked.resize(shape.slots(), false);
        let mut claim = |near: usize, is_member: bool| {
            let was_marked = is_marked[near];
            is_marked[near] |= is_member;
            is_member & !was_marked
        };
        let found = &mut self.found;
        match tiles {
            Some(tiles) => with_store!(board.store(), codes => {
                Flood::fill(found, start, &offsets, |near| claim(near, tiles.matches(codes[near])))
            }),
            None => {
                Flood::fill(found, start, &offsets, |near| claim(near, sets::contains(heap, memory, set, near as i64)))
            }
        }
        self.found.iter().for_each(|cell| is_marked[*cell as usize] = false);
        self.found_set(heap, memory, budget)
    }
}
