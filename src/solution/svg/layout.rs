//! Where each cell goes in the picture. Layers lie side by side, and a large grid is drawn in square blocks of cells.

use crate::value::{Point, Shape};

/// The side of a block in the board's own coordinates.
pub(super) const UNIT: usize = 20;
const MAX_BLOCKS: usize = 40_000;
const MAX_SIDE: usize = 500;
/// The pixels that the board's longer side aims at, and the least and most for a block.
const BOARD_PIXELS: usize = 768;
const BLOCK_PIXELS: (usize, usize) = (2, 44);

/// A position in the board's own coordinates: across, then down.
pub(super) type Spot = (i64, i64);

pub(super) struct Layout {
    pub(super) shape: Shape,
    /// The cells along a block's side.
    pub(super) scale: usize,
    /// The layers in a row of the picture.
    abreast: usize,
    /// In blocks.
    pub(super) width: usize,
    pub(super) height: usize,
    /// For a block.
    pub(super) pixels: usize,
}

impl Layout {
    /// With room for a board of each of these shapes.
    pub(super) fn around(shapes: impl Iterator<Item = Shape>) -> Layout {
        let both = |a: Shape, b: Shape| Shape {
            layers: a.layers.max(b.layers),
            rows: a.rows.max(b.rows),
            cols: a.cols.max(b.cols),
        };
        let shape = shapes.reduce(both).expect("a route has a board");
        let abreast = (shape.layers as f64).sqrt().ceil().max(1.0) as usize;
        let mut layout = Layout { shape, scale: 0, abreast, width: 0, height: 0, pixels: 0 };
        loop {
            layout.scale += 1 + layout.scale / 16;
            let (across, down) = layout.layer_size();
            layout.width = abreast * (across + 1) - 1;
            layout.height = shape.layers.div_ceil(abreast).max(1) * (down + 1) - 1;
            let side = layout.width.max(layout.height).max(1);
            if (layout.width * layout.height <= MAX_BLOCKS && side <= MAX_SIDE) || across.max(down) <= 1 {
                return Layout { pixels: (BOARD_PIXELS / side).clamp(BLOCK_PIXELS.0, BLOCK_PIXELS.1), ..layout };
            }
        }
    }

    /// Whether a cell has room for a glyph.
    pub(super) fn detailed(&self) -> bool {
        self.scale == 1 && self.pixels >= 12
    }

    /// The blocks across and down one layer.
    pub(super) fn layer_size(&self) -> (usize, usize) {
        (self.shape.cols.div_ceil(self.scale), self.shape.rows.div_ceil(self.scale))
    }

    /// The first cell of the block that holds `cell`.
    pub(super) fn block(&self, cell: Point) -> Point {
        let scale = self.scale as i64;
        Point::new(cell.layer, cell.row / scale * scale, cell.col / scale * scale)
    }

    /// The first cell of each block, in reading order.
    pub(super) fn blocks(&self) -> impl Iterator<Item = Point> + use<> {
        let (shape, scale) = (self.shape, self.scale);
        let row = move |layer, row| (0..shape.cols as i64).step_by(scale).map(move |col| Point::new(layer, row, col));
        let layer = move |layer| (0..shape.rows as i64).step_by(scale).flat_map(move |top| row(layer, top));
        (0..shape.layers as i64).flat_map(layer)
    }

    /// The top left corner of a cell.
    pub(super) fn spot(&self, cell: Point) -> Spot {
        let (across, down) = self.layer_size();
        let (unit, scale, abreast) = (UNIT as i64, self.scale as i64, self.abreast as i64);
        let x = cell.layer % abreast * (across as i64 + 1) * unit + cell.col * unit / scale;
        (x, cell.layer / abreast * (down as i64 + 1) * unit + cell.row * unit / scale)
    }
}
