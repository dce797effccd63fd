//! Tells a repeated `each` which cells it must look at again. `codegen::incremental` has the argument.

use crate::value::{Board, Code, Ones, Point, TileSet, with_store};

/// What the host knows of one `each`.
#[derive(Clone, Debug)]
pub(crate) struct Neighbourhood {
    /// The tiles of its items.
    pub(crate) tiles: TileSet,
    /// From an item to each cell that it may read or write.
    pub(crate) steps: Vec<Point>,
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
}

struct Watch {
    site: usize,
    offsets: Vec<i64>,
    /// The codes of its items.
    ranges: Vec<(i64, i64)>,
    is_own_cell: bool,
    /// As at the last pass.
    inputs: Vec<i64>,
    /// The cells written since the last pass, unless `is_lost`: there was none, or they were too many to be worth it.
    written: Vec<i64>,
    is_lost: bool,
}

impl Watch {
    /// Appends each item near a written cell that is not listed yet.
    fn list_items<C: Code>(&self, codes: &[C], is_listed: &mut [bool], out: &mut Vec<i64>) {
        let is_item = |code: i64| self.ranges.iter().any(|(first, last)| (*first <= code) & (code <= *last));
        for written in &self.written {
            for item in self.offsets.iter().map(|offset| (written - offset) as usize) {
                if codes.get(item).and_then(|code| code.code()).is_some_and(is_item) && !is_listed[item] {
                    is_listed[item] = true;
                    out.push(item as i64);
                }
            }
        }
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
            let changes = writes.iter().filter(|[_, old, new]| !watch.is_own_cell || old != new);
            watch.written.extend(changes.map(|[index, ..]| index));
            watch.is_lost = watch.written.len() * watch.offsets.len() > 2 * self.is_listed.len();
        }
    }

    /// Appends the items that the next pass must visit.
    pub(super) fn items(
        &mut self,
        (site, own): (usize, &Neighbourhood),
        inputs: &[i64],
        board: &Board,
        out: &mut Vec<i64>,
    ) {
        self.is_listed.resize(board.shape().slots(), false);
        let index = self.all.iter().position(|watch| watch.site == site).unwrap_or_else(|| {
            let (offsets, is_own_cell) = (super::regions::offsets(&own.steps, board.shape()), own.is_own_cell);
            let (ranges, inputs, written) = (own.tiles.ranges(board.kind()).collect(), Vec::new(), Vec::new());
            self.all.push(Watch { site, offsets, ranges, is_own_cell, inputs, written, is_lost: true });
            self.all.len() - 1
        });
        let (watch, first) = (&mut self.all[index], out.len());
        if watch.is_lost || !watch.inputs.iter().eq(inputs) {
            out.extend(Ones::new(&board.cell_bits(&own.tiles)).map(|index| index as i64));
            (watch.inputs, watch.is_lost) = (inputs.to_vec(), false);
        } else {
            with_store!(board.store(), codes => watch.list_items(codes, &mut self.is_listed, out));
            out[first..].iter().for_each(|item| self.is_listed[*item as usize] = false);
        }
        watch.written.clear();
    }
}
