//! What a kernel knows of the board's size.

use crate::engine::generic::kernel::Interval;
use crate::value::{MARGIN, Point, Shape};

/// How far off the grid a cell may be, by layer, row and column. It never exceeds the board's margin.
pub(crate) type Overhang = [u64; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    /// The shape of the board at hand.
    pub(crate) shape: Shape,
    /// The greatest of each size, and the most indices, of any board that the kernel serves.
    pub(crate) bound: Shape,
    pub(crate) slots: usize,
    /// Whether the kernel reads the sizes as it runs. Otherwise they are constants, and it serves one shape.
    pub(crate) is_dynamic: bool,
}

impl Geometry {
    pub(crate) fn fixed(shape: Shape) -> Geometry {
        Geometry { shape, bound: shape, slots: shape.slots(), is_dynamic: false }
    }

    /// One that serves `shape` as well, and with room to spare, since the next case may be larger still.
    pub(crate) fn widened(self, shape: Shape) -> Geometry {
        if self.serves(shape) {
            return Geometry { shape, ..self };
        }
        if shape.cells() == 0 || shape.layer_margin() != self.shape.layer_margin() {
            return Geometry::fixed(shape);
        }
        let roomy = |a: usize, b: usize| a.max(b).max(32).next_power_of_two();
        let layers = if shape.layers > 1 { roomy(shape.layers, self.bound.layers) } else { 1 };
        let bound = Shape::new(layers, roomy(shape.rows, self.bound.rows), roomy(shape.cols, self.bound.cols));
        Geometry { shape, bound, slots: roomy(shape.slots().max(2048), self.slots), is_dynamic: true }
    }

    #[inline]
    pub(crate) fn serves(&self, shape: Shape) -> bool {
        let fits = || {
            let sizes_fit =
                shape.layers <= self.bound.layers && shape.rows <= self.bound.rows && shape.cols <= self.bound.cols;
            sizes_fit
                && shape.cells() > 0
                && shape.slots() <= self.slots
                && shape.layer_margin() == self.shape.layer_margin()
        };
        shape == self.shape || (self.is_dynamic && fits())
    }

    pub(crate) fn indices(&self) -> Interval {
        Interval::below(self.slots)
    }

    /// The most overhang that a cell's index can bear.
    pub(crate) fn margin(&self) -> Overhang {
        margin(self.shape)
    }

    /// The coordinates that a cell with this overhang can have.
    pub(crate) fn coordinates(&self, overhang: Overhang) -> [Interval; 3] {
        let sizes = [self.bound.layers, self.bound.rows, self.bound.cols];
        [0, 1, 2]
            .map(|axis| Interval::new(-(overhang[axis] as i64), sizes[axis].max(1) as i64 - 1 + overhang[axis] as i64))
    }
}

fn margin(shape: Shape) -> Overhang {
    [shape.layer_margin() as u64, MARGIN as u64, MARGIN as u64]
}

/// The index and the overhang of a cell that is on the grid or in its margin.
#[inline]
pub(crate) fn locate(shape: Shape, cell: Point) -> Option<(i64, Overhang)> {
    if let Some(index) = shape.index(cell) {
        return Some((index as i64, [0; 3]));
    }
    let sizes = [shape.layers, shape.rows, shape.cols];
    let overhang =
        [0, 1, 2].map(|axis| cell.parts()[axis].abs_diff(cell.parts()[axis].clamp(0, sizes[axis].max(1) as i64 - 1)));
    let is_near = shape.cells() > 0 && overhang.iter().zip(margin(shape)).all(|(own, most)| *own <= most);
    let offset = || cell.layer * shape.layer_stride() as i64 + cell.row * shape.stride() as i64 + cell.col;
    is_near.then(|| (shape.row_start(0, 0) as i64 + offset(), overhang))
}
