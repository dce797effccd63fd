//! The hunt once every fish is prey: nothing is in the way, so distance is rows plus columns.

use super::hunt::Sea;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::fast::cell_bits::CellBits;
use crate::engine::fast::walk::Heading;
use crate::value::Shape;

/// The cells one and two steps away, as rows and columns, in the order of the tie-break. The margin covers them.
const NEXT_TO: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const TWO_AWAY: [(isize, isize); 8] = [(-2, 0), (-1, -1), (-1, 1), (0, -2), (0, 2), (1, -1), (1, 1), (2, 0)];

/// Eats every fish that is left.
pub(super) fn clear(sea: &mut Sea, with_moves: bool, budget: &Budget) -> Result<()> {
    let Sea { shape, ref mut fish, mut here, ref mut walk, ref mut meals } = *sea;
    let offset = |(rows, cols): (isize, isize)| rows * shape.stride() as isize + cols;
    let (next_to, two_away) = (NEXT_TO.map(offset), TWO_AWAY.map(offset));
    let mut cost = walk.cost;
    for _ in 0..fish.count() {
        let (distance, meal) = if let Some(meal) = first_of(fish, here, &next_to) {
            (1, meal)
        } else if let Some(meal) = first_of(fish, here, &two_away) {
            (2, meal)
        } else {
            far(fish, shape, here)
        };
        budget.visit(distance as u64)?;
        cost += distance as u64;
        if with_moves {
            let (from, to) = (shape.point(here), shape.point(meal));
            let vertical = if to.row < from.row { Heading::Up } else { Heading::Down };
            let horizontal = if to.col < from.col { Heading::Left } else { Heading::Right };
            walk.extend(vertical, to.row.abs_diff(from.row) as usize, true);
            walk.extend(horizontal, to.col.abs_diff(from.col) as usize, true);
            meals.push(walk.headings.len());
        }
        fish.flip(meal);
        here = meal;
    }
    walk.cost = cost;
    Ok(())
}

/// The first fish at one of `offsets`. They are all read at once, because which one it is cannot be predicted.
#[inline(always)]
fn first_of<const N: usize>(fish: &CellBits, here: usize, offsets: &[isize; N]) -> Option<usize> {
    let found = |place: usize| u32::from(fish.has(here.wrapping_add_signed(offsets[place]))) << place;
    let found = (0..N).map(found).fold(0, |all, one| all | one);
    (found != 0).then(|| here.wrapping_add_signed(offsets[found.trailing_zeros() as usize]))
}

/// The distance and index of the nearest fish, of which there is one. Rows are read a word at a time, outwards.
fn far(fish: &CellBits, shape: Shape, here: usize) -> (usize, usize) {
    let cell = shape.point(here);
    let (row, col) = (cell.row as usize, cell.col as usize);
    // A bounded look keeps the work in proportion to the distance, however long the rows are.
    let mut radius = 63;
    loop {
        let mut best = (radius, usize::MAX);
        for rise in 0..=row.max(shape.rows - 1 - row) {
            if rise > best.0 {
                break;
            }
            let reach = best.0 - rise;
            for other in [row.wrapping_sub(rise), row + rise].into_iter().filter(|other| *other < shape.rows) {
                let middle = shape.row_start(0, other) + col;
                let left = fish.last(middle - reach.min(col)..middle);
                let right = fish.first(middle..middle + (reach + 1).min(shape.cols - col));
                for index in left.into_iter().chain(right) {
                    best = best.min((rise + index.abs_diff(middle), index));
                }
            }
        }
        if best.1 != usize::MAX {
            return best;
        }
        radius *= 4;
    }
}
