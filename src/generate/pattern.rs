//! Boards with a structure that works at any size. Noise almost never has a long way through it; a serpentine does.

use std::collections::VecDeque;

use super::dice::Dice;
use super::numbers::Numbers;
use super::palette::Palette;
use super::texture::wander;
use crate::value::{Board, Point, Shape};

/// Nothing in it depends on a size, so one that is hard on a small board can be tried on a large one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    pub(super) layout: Layout,
    /// Of a corridor, and of the opening from one to the next.
    width: usize,
    gap: usize,
    has_border: bool,
    is_transposed: bool,
    /// Whether the rows, and the columns, are taken from the far end.
    pub(super) flips: [bool; 2],
    pub(super) ends: Ends,
    /// Which tiles of their groups the corridors and the walls get.
    pub(super) shades: [Shade; 2],
    /// Whether the corridors hold the plainest tiles, and the walls the ones that block.
    is_usual: bool,
    /// It chooses the other tiles and their places.
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    Serpentine,
    DiagonalSerpentine,
    Spiral,
    Comb,
    Maze,
    Checkerboard,
    /// So many cells in a hundred are walls.
    Noise(usize),
}

/// Where the tiles that stand once go, and the cells that are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ends {
    /// As far apart along the corridors as can be.
    Farthest,
    Corners,
    /// As `Farthest`, with walls round the second.
    WalledOff,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shade {
    Least,
    Greatest,
    Any,
    /// With the distance from the first end.
    Rising,
    Falling,
}

impl Pattern {
    pub(super) fn random(dice: &mut Dice) -> Pattern {
        use {Layout::*, Shade::*};
        let percent = dice.among([0, 0, 0, 5, 15, 30, 100]);
        let layouts = [Serpentine, Serpentine, Serpentine, DiagonalSerpentine, Spiral, Comb, Maze, Checkerboard];
        Pattern {
            layout: if dice.one_in(5) { Noise(percent) } else { dice.among(layouts) },
            width: dice.among([1, 1, 1, 2, 2, 3, 4]),
            gap: dice.among([1, 1, 2, 2, 3]),
            has_border: dice.one_in(4),
            is_transposed: dice.one_in(2),
            flips: [dice.one_in(4), dice.one_in(4)],
            ends: dice.among([
                Ends::Farthest,
                Ends::Farthest,
                Ends::Farthest,
                Ends::Farthest,
                Ends::Corners,
                Ends::WalledOff,
            ]),
            shades: [
                dice.among([Least, Least, Greatest, Any, Rising, Falling]),
                dice.among([Least, Greatest, Greatest, Any]),
            ],
            is_usual: !dice.one_in(4),
            seed: dice.up_to(u64::MAX),
        }
    }

    /// Walls at random, between two opposite corners.
    pub(super) fn noise(percent: usize, dice: &mut Dice) -> Pattern {
        let (layout, ends, shades) = (Layout::Noise(percent), Ends::Corners, [Shade::Any; 2]);
        Pattern { layout, ends, shades, has_border: false, flips: [false; 2], is_usual: true, ..Pattern::random(dice) }
    }

    /// The board, and those of its two ends that no tile has taken, for the cells that are read.
    pub(super) fn paint(&self, shape: Shape, palette: &Palette) -> (Board, Vec<Point>) {
        let (mut board, dice) = (Board::filled(shape, palette.tile(palette.plain)), &mut Dice::new(self.seed));
        if shape.cells() == 0 {
            return (board, Vec::new());
        }
        // All that must be alike at every size is drawn before anything that depends on the size.
        let tiles = Tiles::new(palette, self.is_usual, dice);
        let mut is_open = self.corridors(shape, dice);
        let corners = [0, 1].map(|end| self.corner(shape, end));
        if self.ends == Ends::Corners {
            corners.iter().for_each(|corner| is_open[*corner] = true);
        }
        let nearest = |index: &usize| super::texture::steps_between(shape.point(*index), shape.point(corners[0]));
        let first = shape.indices().filter(|index| is_open[*index]).min_by_key(nearest).unwrap_or(corners[0]);
        let (depths, farthest) = depths(shape, &is_open, first);
        let mut ends = [first, if self.ends == Ends::Corners || farthest == first { corners[1] } else { farthest }];
        if self.ends == Ends::WalledOff {
            let around = (-2..=2).flat_map(|row| (-2..=2).map(move |col| Point::flat(row, col)));
            let cells = around.filter_map(|step| shape.index(shape.point(ends[1]).checked_add(step)?));
            cells.filter(|index| !ends.contains(index)).for_each(|index| is_open[index] = false);
        }
        // Walls of the corridors' own tiles must still differ from them.
        let wall_shade = if tiles.wall == tiles.corridor && self.shades == [Shade::Any; 2] {
            Shade::Greatest
        } else {
            self.shades[1]
        };
        for index in shape.indices() {
            let (group, shade) =
                if is_open[index] { (tiles.corridor, self.shades[0]) } else { (tiles.wall, wall_shade) };
            board.set(index, palette.tile(shade.pick(group, (depths[index], depths[farthest]), dice)));
        }
        let room: Vec<usize> = shape.indices().filter(|index| is_open[*index] && !ends.contains(index)).collect();
        for (group, amount) in &tiles.things {
            let count = if *amount > 0 { *amount as usize } else { room.len() / amount.unsigned_abs() as usize };
            for place in 0..count.min(room.len()) {
                board.set(room[dice.below(room.len())], palette.tile(group.nth(place as u64 % group.len())));
            }
        }
        if tiles.is_reversed {
            ends.reverse();
        }
        for (single, index) in tiles.singles.iter().zip(ends) {
            board.set(index, palette.tile(single.nth(u64::MAX)));
        }
        (board, ends[tiles.singles.len()..].iter().map(|index| shape.point(*index)).collect())
    }

    /// The first corner inside the border, or the one opposite.
    fn corner(&self, shape: Shape, end: usize) -> usize {
        let [row, col] = [(shape.rows, self.flips[0]), (shape.cols, self.flips[1])].map(|(side, is_flipped)| {
            let border = usize::from(self.has_border && side > 2);
            if is_flipped == (end == 0) { side - 1 - border } else { border }
        });
        shape.row_start(end * (shape.layers - 1), row) + col
    }

    /// For each index, whether its cell is no wall.
    fn corridors(&self, shape: Shape, dice: &mut Dice) -> Vec<bool> {
        let borders = [shape.rows, shape.cols].map(|side| usize::from(self.has_border && side > 2));
        let inner = [shape.rows - 2 * borders[0], shape.cols - 2 * borders[1]];
        let [rows, cols] = if self.is_transposed { [inner[1], inner[0]] } else { inner };
        let (plain, mut is_open) = (self.plain_corridors(rows, cols, dice), vec![false; shape.slots()]);
        for (layer, row) in (0..shape.layers).flat_map(|layer| (0..inner[0]).map(move |row| (layer, row))) {
            let start = shape.row_start(layer, row + borders[0]) + borders[1];
            for col in 0..inner[1] {
                let [row, own] = [0, 1]
                    .map(|axis| if self.flips[axis] { inner[axis] - 1 - [row, col][axis] } else { [row, col][axis] });
                is_open[start + col] = plain[if self.is_transposed { own * cols + row } else { row * cols + own }];
            }
        }
        is_open
    }

    /// The same in reading order, with no border, and neither turned nor flipped.
    fn plain_corridors(&self, rows: usize, cols: usize, dice: &mut Dice) -> Vec<bool> {
        let (width, gap, pitch) = (self.width, self.gap, self.width + 1);
        let mut is_open = |row: usize, col: usize| match self.layout {
            Layout::Serpentine => {
                row % pitch != width || (if (row / pitch).is_multiple_of(2) { cols - 1 - col } else { col }) < gap
            }
            Layout::DiagonalSerpentine => {
                let (line, across) = ((row + col) / (pitch + 1), (row + col) % (pitch + 1));
                across != pitch || (if line % 2 == 0 { row.min(cols - 1 - col) } else { col.min(rows - 1 - row) }) < gap
            }
            Layout::Comb => row % pitch != width || col < gap,
            Layout::Checkerboard => (row / width + col / width).is_multiple_of(2),
            Layout::Noise(percent) => !dice.percent(percent),
            Layout::Spiral => true,
            Layout::Maze => row % pitch != width && col % pitch != width,
        };
        let mut cells: Vec<bool> = (0..rows * cols).map(|cell| is_open(cell / cols, cell % cols)).collect();
        if self.layout == Layout::Spiral {
            spiral(&mut cells, [rows, cols], width);
        } else if self.layout == Layout::Maze {
            let rooms = Shape::new(1, rows.div_ceil(pitch), cols.div_ceil(pitch));
            wander(rooms, Point::STILL, 1, dice, |from, to, _| {
                let [first, last] =
                    [from.min(to), from.max(to)].map(|own| rooms.point(own).parts().map(|at| at as usize * pitch));
                for row in first[1]..rows.min(last[1] + width) {
                    cells[row * cols..][first[2]..cols.min(last[2] + width)].fill(true);
                }
            });
        }
        cells
    }
}

/// Draws the wall that winds inward, clockwise from the left edge.
fn spiral(is_open: &mut [bool], [rows, cols]: [usize; 2], width: usize) {
    let (mut at, width, pitch) = ([width as i64, 0], width as i64, width as i64 + 1);
    for turn in 0.. {
        let inset = width + turn / 4 * pitch;
        let (axis, end, step) = match turn % 4 {
            0 => (1, cols as i64 - 1 - inset, 1),
            1 => (0, rows as i64 - 1 - inset, 1),
            2 => (1, inset, -1),
            _ => (0, inset + pitch, -1),
        };
        if (end - at[axis]) * step <= 0 || at[0] >= rows as i64 {
            return;
        }
        while at[axis] != end + step {
            is_open[at[0] as usize * cols + at[1] as usize] = false;
            at[axis] += step;
        }
        at[axis] = end;
    }
}

/// For each index, the steps from `first` through open cells, or 0; and the farthest index.
fn depths(shape: Shape, is_open: &[bool], first: usize) -> (Vec<u32>, usize) {
    let (mut depths, mut waiting, mut farthest) = (vec![0; shape.slots()], VecDeque::from([first]), first);
    let steps = [1, shape.stride()].into_iter().chain((shape.layers > 1).then(|| shape.layer_stride()));
    let steps: Vec<usize> = steps.flat_map(|step| [step, step.wrapping_neg()]).collect();
    while let Some(index) = waiting.pop_front() {
        farthest = index;
        for next in steps.iter().map(|step| index.wrapping_add(*step)) {
            if is_open.get(next) == Some(&true) && depths[next] == 0 && next != first {
                depths[next] = depths[index] + 1;
                waiting.push_back(next);
            }
        }
    }
    (depths, farthest)
}

/// The groups of a palette in the parts that they play.
struct Tiles<'p> {
    corridor: &'p Numbers,
    wall: &'p Numbers,
    /// Each with the number of its cells, or if that is negative, with the share: -10 is a tenth.
    things: Vec<(&'p Numbers, i64)>,
    singles: Vec<&'p Numbers>,
    is_reversed: bool,
}

impl<'p> Tiles<'p> {
    fn new(palette: &'p Palette, is_usual: bool, dice: &mut Dice) -> Tiles<'p> {
        let groups = &palette.groups;
        let passable: Vec<&Numbers> = groups.iter().filter(|own| !own.without(&palette.blocking).is_empty()).collect();
        let corridor = dice.pick(&passable).copied().filter(|_| !is_usual).unwrap_or(&groups[0]);
        // The groups that block come last. Without one, the first after the plainest is most likely an obstacle.
        let usual = if passable.len() < groups.len() { groups.len() - 1 } else { 1.min(groups.len() - 1) };
        let wall = &groups[if is_usual || dice.one_in(2) { usual } else { dice.below(groups.len()) }];
        let amounts = [1, 1, 1, 2, 2, 3, 4, 6, -50, -5];
        let (common, is_alike) = (dice.among(amounts), dice.one_in(2));
        let mut things = Vec::new();
        for group in groups[1..].iter().filter(|own| ![corridor, wall].contains(own)) {
            things.extend((!dice.one_in(3)).then(|| (group, if is_alike { common } else { dice.among(amounts) })));
        }
        let singles = dice.sample(palette.singles.iter().collect(), 2);
        Tiles { corridor, wall, things, singles, is_reversed: dice.one_in(2) }
    }
}

impl Shade {
    fn pick(self, group: &Numbers, (depth, deepest): (u32, u32), dice: &mut Dice) -> i64 {
        let along = |depth: u32| (u128::from(depth) * u128::from(group.len() - 1) / u128::from(deepest.max(1))) as u64;
        group.nth(match self {
            Shade::Least => 0,
            Shade::Greatest => u64::MAX,
            _ if group.len() == 1 => 0,
            Shade::Any => dice.up_to(group.len() - 1),
            Shade::Rising => along(depth),
            Shade::Falling => along(deepest - depth),
        })
    }
}
