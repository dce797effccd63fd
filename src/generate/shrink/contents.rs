//! Plainer tiles, at the same size.

use super::{Shrinker, halves, wide_halves};
use crate::generate::draft::GridId;
use crate::generate::palette::{Palette, code_at};
use crate::value::{Board, TileKind};

impl Shrinker<'_, '_> {
    /// Returns whether anything became simpler.
    pub(super) fn simplify(&mut self) -> bool {
        let before = self.weight;
        for case in self.best.places() {
            let block = self.workshop.plan.block(case);
            let grids: Vec<GridId> = self.best.scope(case).grids().map(|(id, _)| id).collect();
            for id in grids.into_iter().filter(|id| id.is_some() || block.has_board) {
                self.clear_cells(case, id);
                self.lower_tiles(case, id);
            }
            block.globals.iter().for_each(|global| self.lower_value(case, *global, &mut Vec::new()));
        }
        self.weight < before
    }

    fn grid(&self, case: Option<usize>, id: GridId) -> Option<&Board> {
        self.best.scope(case).grid(id).map(|grid| &**grid)
    }

    /// The cells that could be plainer, in reading order.
    fn marked(&self, case: Option<usize>, id: GridId) -> Vec<usize> {
        let Some(grid) = self.grid(case, id) else { return Vec::new() };
        let palette = self.workshop.plan.palette(grid.kind());
        let is_marked = |code: i64| code != palette.plain && !(id.is_none() && palette.is_single(code));
        grid.shape().indices().filter(|&index| is_marked(code_at(grid, index))).collect()
    }

    /// Tries other tiles in some cells. A repair may have changed the grid's size since they were listed.
    fn repaint(&mut self, case: Option<usize>, id: GridId, cells: &[usize], code: impl Fn(&Palette) -> i64) -> bool {
        if self.trial.is_over() {
            return false;
        }
        let mut change = self.unchanged(case);
        let Some(grid) = change.scope.grid_mut(id) else { return false };
        let (palette, shape) = (self.workshop.plan.palette(grid.kind()), grid.shape());
        let cells = cells.iter().filter(|index| shape.contains(shape.point(**index)));
        cells.for_each(|&index| grid.set(index, palette.tile(code(palette))));
        self.attempt(&change)
    }

    fn clear_cells(&mut self, case: Option<usize>, id: GridId) {
        for length in halves(self.marked(case, id).len()) {
            for cells in self.marked(case, id).chunks(length) {
                self.repaint(case, id, cells, |palette| palette.plain);
            }
        }
    }

    /// First all the cells of one tile together, since the fault may need them equal, then each alone.
    fn lower_tiles(&mut self, case: Option<usize>, id: GridId) {
        let Some(grid) = self.grid(case, id).cloned() else { return };
        let palette = self.workshop.plan.palette(grid.kind());
        let mut marked = self.marked(case, id);
        marked.sort_by_key(|&index| palette.oddity(code_at(&grid, index)));
        let alike = marked.chunk_by(|a, b| code_at(&grid, *a) == code_at(&grid, *b));
        for cells in alike.filter(|cells| cells.len() > 1).chain(marked.chunks(1)) {
            for code in plainer(palette, code_at(&grid, cells[0])) {
                if self.repaint(case, id, cells, |_| code) {
                    break;
                }
            }
        }
    }
}

/// `goal`, then numbers ever nearer to `number`.
pub(super) fn toward(number: i64, goal: i64) -> impl Iterator<Item = i64> {
    let steps = wide_halves(number.abs_diff(goal).min(i64::MAX as u64)).map(|step| step as i64);
    steps.map(move |step| if number > goal { number - step } else { number + step })
}

/// Plainer tiles than `code`, the plainest first.
pub(super) fn plainer(palette: &Palette, code: i64) -> Vec<i64> {
    let (group, _) = palette.oddity(code);
    let earlier = palette.groups[..group].iter().filter_map(|group| group.nearest(0));
    let own = palette.groups.get(group);
    // A spec with no `symbols` takes numbers that no group holds.
    let goal = own.map_or((palette.kind == TileKind::Number).then_some(0), |own| own.nearest(0));
    let lower = toward(code, goal.unwrap_or(code)).filter(|lower| own.is_none_or(|own| own.contains(*lower)));
    earlier.chain(lower).collect()
}
