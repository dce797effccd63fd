//! Coordinates, shared by cells and directions.

/// The field order is the language's: by layer, then row, then column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Point {
    pub(crate) layer: i64,
    pub(crate) row: i64,
    pub(crate) col: i64,
}

impl Point {
    pub(crate) const STILL: Point = Point::flat(0, 0);
    pub(crate) const UP: Point = Point::flat(-1, 0);
    pub(crate) const LEFT: Point = Point::flat(0, -1);
    pub(crate) const RIGHT: Point = Point::flat(0, 1);
    pub(crate) const DOWN: Point = Point::flat(1, 0);
    pub(crate) const ABOVE: Point = Point::new(-1, 0, 0);
    pub(crate) const BELOW: Point = Point::new(1, 0, 0);
    pub(crate) const ORTHOGONAL: [Point; 4] = [Point::UP, Point::LEFT, Point::RIGHT, Point::DOWN];

    pub(crate) const fn new(layer: i64, row: i64, col: i64) -> Point {
        Point { layer, row, col }
    }

    pub(crate) const fn flat(row: i64, col: i64) -> Point {
        Point::new(0, row, col)
    }

    pub(crate) fn parts(self) -> [i64; 3] {
        [self.layer, self.row, self.col]
    }

    pub(crate) fn checked_add(self, other: Point) -> Option<Point> {
        self.zip(other, i64::checked_add)
    }

    pub(crate) fn checked_sub(self, other: Point) -> Option<Point> {
        self.zip(other, i64::checked_sub)
    }

    pub(crate) fn checked_mul(self, factor: i64) -> Option<Point> {
        self.zip(Point::new(factor, factor, factor), i64::checked_mul)
    }

    #[inline]
    fn zip(self, other: Point, op: fn(i64, i64) -> Option<i64>) -> Option<Point> {
        Some(Point::new(op(self.layer, other.layer)?, op(self.row, other.row)?, op(self.col, other.col)?))
    }
}

impl From<[i64; 3]> for Point {
    fn from([layer, row, col]: [i64; 3]) -> Point {
        Point::new(layer, row, col)
    }
}
