//! Fills a new board. Each board draws its own densities and patterns, because a fault that hides in sparse noise may
//! show at once in a dense grid or a maze.

use super::dice::Dice;
use super::numbers::Numbers;
use super::palette::{Palette, code_at, random_index};
use crate::model::Symbols;
use crate::value::{Board, Point, Shape};

/// A board with no singles, but for those that a slope gives a place.
pub(super) fn fill(shape: Shape, palette: &Palette, symbols: &Symbols, dice: &mut Dice) -> Board {
    let board = Board::filled(shape, palette.tile(palette.plain));
    if shape.cells() == 0 {
        return board;
    }
    let mut painter = Painter { board, shape, palette, window: Window::new(dice), dice };
    let ground = &palette.groups[0];
    // Values on `once` symbols are likely to be the two ends of a climb.
    let has_ends = symbols.all.iter().any(|symbol| symbol.once && symbol.value.is_some());
    let sloped = ground.len() > 2 && painter.dice.percent(if has_ends { 80 } else { 33 });
    if sloped {
        painter.slope(ground);
    } else if ground.len() > 1 {
        painter.scatter(ground, 100);
    }
    let (walls, things): (Vec<_>, Vec<_>) =
        palette.groups[1..].iter().partition(|group| group.without(&palette.blocking).is_empty());
    let count = things.len();
    let is_sparse = count > 1 && painter.dice.one_in(4);
    for group in painter.dice.sample(things, count) {
        if is_sparse { painter.strokes(group, 1, 1) } else { painter.things(group, count) }
    }
    walls.iter().for_each(|group| painter.walls(group, walls.len()));
    if sloped {
        painter.place_by_value(symbols);
    }
    painter.board
}

/// The part of each group that one board uses. A narrow one brings ties and repeats; all groups share it, so that tiles
/// which pair up across two ranges meet.
#[derive(Clone, Copy)]
struct Window {
    width: u64,
    /// Where it lies, in hundredths of the room that it has.
    position: u64,
}

impl Window {
    fn new(dice: &mut Dice) -> Window {
        let (anywhere, wide) = (dice.up_to(100), 4 + dice.up_to(12));
        let width = dice.among([1, 2, 2, 3, 3, 4, wide, wide, u64::MAX, u64::MAX, u64::MAX]);
        Window { width, position: dice.among([0, 0, 0, 0, anywhere, 100]) }
    }

    fn draw(self, group: &Numbers, dice: &mut Dice) -> i64 {
        let room = group.len().saturating_sub(self.width);
        let first = (u128::from(room) * u128::from(self.position) / 100) as u64;
        group.nth(first + dice.up_to(group.len() - room - 1))
    }
}

struct Painter<'p> {
    board: Board,
    shape: Shape,
    palette: &'p Palette,
    window: Window,
    dice: &'p mut Dice,
}

impl Painter<'_> {
    fn put(&mut self, index: usize, group: &Numbers) {
        self.board.set(index, self.palette.tile(self.window.draw(group, self.dice)));
    }

    fn scatter(&mut self, group: &Numbers, percent: usize) {
        for index in self.shape.indices() {
            if self.dice.percent(percent) {
                self.put(index, group);
            }
        }
    }

    /// One of `rivals` groups that do not block.
    fn things(&mut self, group: &Numbers, rivals: usize) {
        let most = self.some_strokes();
        match self.dice.below(12) {
            0 => {}
            1..=4 => self.strokes(group, most, 1),
            5 => self.strokes(group, most, 4),
            _ => {
                let percent = self.dice.among([6, 12, 20, 30, 45, 60, 80, 95]);
                let shared = if rivals > 1 && !self.dice.one_in(4) { rivals } else { 1 };
                self.scatter(group, percent / shared);
            }
        }
    }

    fn walls(&mut self, group: &Numbers, rivals: usize) {
        let most = self.some_strokes();
        match self.dice.below(12) {
            0 => {}
            1 | 2 => self.strokes(group, most, self.shape.rows.max(self.shape.cols)),
            3 => self.maze(group),
            _ => {
                let percent = self.dice.among([4, 8, 12, 16, 20, 25, 30, 40, 55, 75]);
                self.scatter(group, percent / rivals);
            }
        }
    }

    fn some_strokes(&mut self) -> usize {
        self.dice.among([2, 4, self.shape.rows + self.shape.cols])
    }

    /// Up to `most` straight runs of one tile each, of up to `longest` cells.
    fn strokes(&mut self, group: &Numbers, most: usize, longest: usize) {
        for _ in 0..=self.dice.below(most) {
            let tile = self.palette.tile(self.window.draw(group, self.dice));
            let start = self.shape.point(random_index(&self.board, self.dice));
            let way = self.dice.among(Point::ORTHOGONAL);
            let run = std::iter::successors(Some(start), |cell| cell.checked_add(way));
            for index in run.take(1 + self.dice.below(longest)).map_while(|cell| self.shape.index(cell)) {
                self.board.set(index, tile);
            }
        }
    }

    /// Walls everywhere but along a winding tree of corridors, with a few holes.
    fn maze(&mut self, group: &Numbers) {
        let (mut open, corner) = (vec![false; self.shape.slots()], self.dice.between(0, 1));
        for layer in 0..self.shape.layers as i64 {
            wander(self.shape, Point::new(layer, corner, corner), 2, self.dice, |from, to, _| {
                open[to] = true;
                open[from.midpoint(to)] = true;
            });
        }
        let holes = self.dice.among([0, 10, 25]);
        for index in self.shape.indices() {
            if !open[index] && !self.dice.percent(holes) {
                self.put(index, group);
            }
        }
    }

    /// Tiles that rise or fall steadily, away from one cell or along a winding route, with some noise.
    fn slope(&mut self, group: &Numbers) {
        let anywhere = self.shape.point(random_index(&self.board, self.dice));
        let origin = self.dice.among([Point::STILL, anywhere]);
        let mut heights = vec![0; self.shape.slots()];
        if self.dice.one_in(2) {
            wander(self.shape, origin, 1, self.dice, |_, to, depth| heights[to] = depth);
        } else {
            self.shape.indices().for_each(|index| heights[index] = steps_between(self.shape.point(index), origin));
        }
        let top = heights.iter().copied().max().unwrap_or(0).max(1);
        let falls = self.dice.one_in(2);
        for index in self.shape.indices() {
            let height = if falls { top - heights[index] } else { heights[index] };
            let place = u128::from(height) * u128::from(group.len() - 1) / u128::from(top);
            self.board.set(index, self.palette.tile(group.nth(place as u64)));
        }
        let noise = self.dice.among([0, 3, 10, 25]);
        self.scatter(group, noise);
    }

    /// Puts each `once` symbol that declares a value where the slope comes nearest to that value.
    fn place_by_value(&mut self, symbols: &Symbols) {
        for symbol in symbols.all.iter().filter(|symbol| symbol.once) {
            let code = Numbers::of_tiles(&symbol.tiles, self.palette.kind).draw(self.dice);
            let (Some(value), Some(code)) = (symbol.value, code) else { continue };
            let miss = |index: usize| symbols.value(self.palette.tile(code_at(&self.board, index))).abs_diff(value);
            let least = self.shape.indices().map(miss).min();
            let nearest: Vec<usize> = self.shape.indices().filter(|&index| Some(miss(index)) == least).collect();
            if let Some(&index) = self.dice.pick(&nearest) {
                self.board.set(index, self.palette.tile(code));
            }
        }
    }
}

pub(super) fn steps_between(a: Point, b: Point) -> u64 {
    a.layer.abs_diff(b.layer) + a.row.abs_diff(b.row) + a.col.abs_diff(b.col)
}

/// A random depth-first walk of one layer, `stride` cells a step. `visit` gets both ends of each step, and its depth.
pub(super) fn wander(
    shape: Shape,
    start: Point,
    stride: i64,
    dice: &mut Dice,
    mut visit: impl FnMut(usize, usize, u64),
) {
    let Some(start) = shape.index(start) else { return };
    let mut seen = vec![false; shape.slots()];
    let mut route = vec![start];
    seen[start] = true;
    visit(start, start, 0);
    while let Some(&from) = route.last() {
        let cell = shape.point(from);
        let next = Point::ORTHOGONAL.map(|way| shape.index(cell.checked_add(way.checked_mul(stride)?)?));
        let fresh: smallvec::SmallVec<[usize; 4]> = next.into_iter().flatten().filter(|&to| !seen[to]).collect();
        match dice.pick(&fresh) {
            Some(&to) => {
                seen[to] = true;
                visit(from, to, route.len() as u64);
                route.push(to);
            }
            None => drop(route.pop()),
        }
    }
}
