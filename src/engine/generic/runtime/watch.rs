//! Follows the writes to the board, so that a repeated `each` or `cells(S)` looks again only where they were.
//! `codegen::incremental` has the argument for `each`.

use super::heap::Heap;
use super::{Matcher, Slot, Stencil, sets};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::Memory;
use crate::value::{Board, Code, Ones, Point, Store, with_store};

/// Listing and visiting one item takes about as long as one pass of a stencil over this many cells.
const CELLS_PER_VISIT: usize = 128;

/// What the host knows of one `each`.
#[derive(Clone, Debug)]
pub(crate) struct Neighbourhood {
    /// The tiles of its items.
    pub(crate) tiles: Matcher,
    /// From an item to each cell that it may read or write, if the `each` is repeated and those are few.
    pub(crate) steps: Option<Vec<Point>>,
    /// One stencil for the items, and one that holds at each that must be visited. They serve a board of bytes.
    pub(crate) stencils: Option<[Stencil; 2]>,
    /// Each item writes only its own cell, so a write that changed nothing need not be made again.
    pub(crate) is_own_cell: bool,
    /// The number of words in `SCRATCH`, which are all else that the `each` reads.
    pub(crate) inputs: usize,
}

#[derive(Default)]
pub(super) struct Watches {
    all: Vec<Watch>,
    /// Between calls no cell is listed.
    is_listed: Vec<bool>,
    items: Vec<i64>,
}

struct Watch {
    site: usize,
    offsets: Vec<i64>,
    ignores_rewrites: bool,
    /// As at the last look.
    inputs: Vec<i64>,
    /// The cells written since the last look, unless `is_lost`: there was none, or they were more than `most`.
    written: Vec<i64>,
    most: usize,
    is_lost: bool,
}

impl Watch {
    /// The watch of a site. A new one has the offsets, and the most written cells worth keeping, that `make` gives.
    fn of(all: &mut Vec<Watch>, site: usize, make: impl FnOnce() -> (Vec<i64>, usize, bool)) -> &mut Watch {
        let index = all.iter().position(|watch| watch.site == site).unwrap_or_else(|| {
            let ((offsets, most, ignores_rewrites), [inputs, written]) = (make(), [Vec::new(), Vec::new()]);
            all.push(Watch { site, offsets, ignores_rewrites, inputs, written, most, is_lost: true });
            all.len() - 1
        });
        &mut all[index]
    }

    /// Lists each item near a written cell once. Which cells are items follows no pattern, so nothing branches on it.
    fn list_items<C: Code>(&self, (codes, tiles): (&[C], &Matcher), is_listed: &mut [bool], out: &mut Vec<i64>) {
        out.resize(self.written.len() * self.offsets.len() + 1, 0);
        let mut len = 0;
        for written in &self.written {
            for item in self.offsets.iter().map(|offset| (written - offset) as usize) {
                if let (Some(code), Some(is_listed)) = (codes.get(item), is_listed.get_mut(item)) {
                    let is_item = tiles.matches(*code);
                    out[len] = item as i64;
                    len += usize::from(is_item & !*is_listed);
                    *is_listed |= is_item;
                }
            }
        }
        out.truncate(len);
        out.iter().for_each(|item| is_listed[*item as usize] = false);
    }
}

impl Watches {
    /// The board may have changed in any way.
    pub(super) fn forget(&mut self) {
        self.all.clear();
    }

    /// Notes writes that were made or undone, each an index, an old code and a new one.
    #[inline]
    pub(super) fn note(&mut self, writes: &[[i64; 3]]) {
        for watch in self.all.iter_mut().filter(|watch| !watch.is_lost) {
            for &[index, old, new] in writes {
                if !watch.ignores_rewrites || old != new {
                    watch.written.push(index);
                }
                if watch.written.len() > watch.most {
                    watch.is_lost = true;
                    break;
                }
            }
        }
    }

    /// The items that the next pass of an `each` must visit.
    pub(super) fn items(
        &mut self,
        (site, own): (usize, &Neighbourhood),
        inputs: &[i64],
        board: &Board,
        budget: &Budget,
    ) -> Result<&[i64]> {
        let shape = board.shape();
        let watch = own.steps.as_ref().map(|steps| {
            Watch::of(&mut self.all, site, || {
                self.is_listed.resize(shape.slots(), false);
                let visits = own
                    .stencils
                    .as_ref()
                    .map_or(2 * shape.slots(), |[_, own]| shape.slots() * own.size() / CELLS_PER_VISIT);
                (super::regions::offsets(steps, shape), visits / steps.len(), own.is_own_cell)
            })
        });
        match watch {
            Some(watch) if !watch.is_lost && watch.inputs.iter().eq(inputs) => {
                let (is_listed, items) = (&mut self.is_listed, &mut self.items);
                with_store!(board.store(), codes => watch.list_items((codes, &own.tiles), is_listed, items));
                watch.written.clear();
                return Ok(&self.items);
            }
            Some(watch) => {
                watch.written.clear();
                inputs.clone_into(&mut watch.inputs);
                watch.is_lost = false;
            }
            None => {}
        }
        self.items.clear();
        budget.tick((shape.slots() * own.stencils.as_ref().map_or(8, |[_, own]| 8 + own.size()) / 256) as u64)?;
        match (&own.stencils, board.store()) {
            (Some([items, needed]), Store::I8(codes)) => needed.list_cells(items, codes, shape, &mut self.items),
            _ => self.items.extend(Ones::new(&board.cell_bits(&own.tiles.tiles)).map(|index| index as i64)),
        }
        Ok(&self.items)
    }

    /// `cells(S)`. The slot has the set from the last look, which is brought up to date.
    pub(super) fn cells(
        &mut self,
        (site, tiles, as_bits): (usize, &Matcher, bool),
        slot: Slot,
        heap: &mut Heap,
        memory: &mut Memory,
        budget: &Budget,
    ) -> Result<i64> {
        let slots = super::board::board(memory).shape().slots();
        let watch = Watch::of(&mut self.all, site, || (Vec::new(), slots / 64 + 4, true));
        let set = if std::mem::replace(&mut watch.is_lost, false) {
            let (bits, set) = (super::board::board(memory).cell_bits(&tiles.tiles), heap.renew(memory, slot));
            sets::fill_from_bits(heap, memory, set, (&bits, as_bits), budget).map(|()| set)?
        } else {
            let mut set = heap.held(slot);
            for &cell in &watch.written {
                let store = super::board::board(memory).store();
                let is_member = with_store!(store, codes => tiles.matches(codes[cell as usize]));
                if is_member != sets::contains(heap, memory, set, cell) {
                    set = heap.unshared(memory, slot, budget)?;
                    (if is_member { sets::insert } else { sets::remove })(heap, memory, set, cell, budget)?;
                }
            }
            set
        };
        watch.written.clear();
        Ok(set)
    }
}
