//! A grid's size, and the index that each cell has in its flat storage.

use super::Point;

/// Off-grid cells kept on each side of a layer, so that a step or a knight's jump needs no bounds test.
pub(crate) const MARGIN: usize = 2;

/// Indices follow reading order and include the margin. A grid of several layers also has one spare layer at each end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub(crate) layers: usize,
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl Shape {
    pub(crate) fn new(layers: usize, rows: usize, cols: usize) -> Shape {
        Shape { layers, rows, cols }
    }

    /// The number of cells on the grid.
    pub(crate) fn cells(self) -> usize {
        self.layers * self.rows * self.cols
    }

    /// The number of indices, margin included.
    pub(crate) fn slots(self) -> usize {
        (self.layers.max(1) + 2 * self.layer_margin()) * self.layer_stride()
    }

    pub(crate) fn layer_margin(self) -> usize {
        usize::from(self.layers > 1)
    }

    /// The distance in indices between a cell and the one below it.
    #[inline]
    pub(crate) fn stride(self) -> usize {
        self.cols + 2 * MARGIN
    }

    #[inline]
    pub(crate) fn layer_stride(self) -> usize {
        (self.rows + 2 * MARGIN) * self.stride()
    }

    #[inline]
    pub(crate) fn contains(self, cell: Point) -> bool {
        (cell.layer as u64) < self.layers as u64
            && (cell.row as u64) < self.rows as u64
            && (cell.col as u64) < self.cols as u64
    }

    /// How many cells come before `cell` in reading order, if it is on the grid.
    pub(crate) fn place(self, cell: Point) -> Option<usize> {
        let [layer, row, col] = cell.parts().map(|part| part as usize);
        self.contains(cell).then(|| (layer * self.rows + row) * self.cols + col)
    }

    /// The cell that so many come before in reading order.
    pub(crate) fn cell(self, place: usize) -> Option<Point> {
        let parts = || [place / self.cols / self.rows, place / self.cols % self.rows, place % self.cols];
        (place < self.cells()).then(|| Point::from(parts().map(|part| part as i64)))
    }

    /// `None` off the grid.
    #[inline]
    pub(crate) fn index(self, cell: Point) -> Option<usize> {
        self.contains(cell).then(|| self.row_start(cell.layer as usize, cell.row as usize) + cell.col as usize)
    }

    /// The index of a row's first cell.
    #[inline]
    pub(crate) fn row_start(self, layer: usize, row: usize) -> usize {
        (layer + self.layer_margin()) * self.layer_stride() + (row + MARGIN) * self.stride() + MARGIN
    }

    #[inline]
    pub(crate) fn point(self, index: usize) -> Point {
        let (layer, rest) = match self.layer_margin() {
            0 => (0, index),
            _ => ((index / self.layer_stride()) as i64 - 1, index % self.layer_stride()),
        };
        let (row, col) = (rest / self.stride(), rest % self.stride());
        Point::new(layer, row as i64 - MARGIN as i64, col as i64 - MARGIN as i64)
    }

    /// Each row's indices, in reading order.
    pub(crate) fn row_ranges(self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let rows = move |layer| (0..self.rows).map(move |row| self.row_start(layer, row));
        (0..self.layers).flat_map(rows).map(move |start| start..start + self.cols)
    }

    /// Each cell's index, in reading order.
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        self.row_ranges().flatten()
    }

    /// The change of index that a step makes, if from every cell it leads to a cell or into the margin.
    #[inline]
    pub(crate) fn offset(self, Point { layer, row, col }: Point) -> Option<isize> {
        let is_near = layer.unsigned_abs() <= self.layer_margin() as u64
            && row.unsigned_abs().max(col.unsigned_abs()) <= MARGIN as u64;
        is_near.then(|| (layer * self.layer_stride() as i64 + row * self.stride() as i64 + col) as isize)
    }
}
