//! The whole route at a glance, on a grid scaled down to the screen. Layers are laid over each other.

use super::{Ink, Painter};
use crate::eval::State;
use crate::value::{Point, Shape};

const MAX_ROWS: usize = 30;
/// From open ground to solid wall.
const SHADES: [&str; 4] = ["·", "░", "▒", "▓"];

pub(super) struct Map<'a> {
    painter: &'a Painter<'a>,
    shape: Shape,
    /// The rows and columns of cells that one character stands for.
    scale: (usize, usize),
    /// The characters in a row.
    stride: usize,
    blocks: Vec<Block>,
    /// The blocks where the route starts and where it has got to.
    ends: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Block {
    cells: usize,
    walls: usize,
    visited: bool,
}

impl<'a> Map<'a> {
    pub(super) fn new(painter: &'a Painter<'a>, start: &State) -> Map<'a> {
        let shape = start.board.shape();
        let rows = shape.rows.div_ceil(MAX_ROWS).max(1);
        // A character is about twice as tall as it is wide.
        let cols = shape.cols.div_ceil(painter.screen.width).max((rows / 2).min(shape.cols / MAX_ROWS)).max(1);
        let stride = shape.cols.div_ceil(cols);
        let blocks = vec![Block::default(); shape.rows.div_ceil(rows) * stride];
        let mut map = Map { painter, shape, scale: (rows, cols), stride, blocks, ends: None };
        for index in shape.indices() {
            let place = map.place(shape.point(index));
            let blocks = start.board.at(index).is_some_and(|tile| painter.cast.symbols.blocking.contains(tile));
            map.blocks[place].cells += 1;
            map.blocks[place].walls += usize::from(blocks);
        }
        map.follow(start);
        map
    }

    pub(super) fn follow(&mut self, state: &State) {
        let Some(here) = self.painter.cast.here(state).filter(|here| self.shape.contains(*here)) else { return };
        let place = self.place(here);
        self.blocks[place].visited = true;
        self.ends.get_or_insert((place, place)).1 = place;
    }

    pub(super) fn draw(&self) -> String {
        let colour = self.painter.screen.colour;
        let (walker, walker_ink) = self.painter.walker();
        let look = |(place, block): (usize, &Block)| match self.ends {
            Some((_, end)) if place == end => walker_ink.paint(&walker, colour),
            Some((start, _)) if place == start => Ink::Here.paint("o", colour),
            _ if block.visited => Ink::Route.paint("*", colour),
            _ => Ink::Wall.paint(SHADES[(block.walls * 6 + block.cells) / (2 * block.cells)], colour),
        };
        let mut title = format!("the whole route, from o to {walker}");
        if self.scale != (1, 1) {
            title += &format!("; a character is {} × {} cells", self.scale.0, self.scale.1);
        }
        let looks: Vec<String> = self.blocks.iter().enumerate().map(look).collect();
        let rows = looks.chunks(self.stride).map(|row| row.concat());
        [Ink::Heading.paint(&title, colour)].into_iter().chain(rows).map(|line| line + "\n").collect()
    }

    fn place(&self, cell: Point) -> usize {
        cell.row as usize / self.scale.0 * self.stride + cell.col as usize / self.scale.1
    }
}
