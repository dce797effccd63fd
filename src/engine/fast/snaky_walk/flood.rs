//! Breadth-first search over patches of 8 × 8 cells, a word each.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::fast::cell_bits::CellBits;
use crate::engine::fast::walk::{Heading, Walk};
use crate::value::{Board, Point, TileSet};

const HORIZONTAL: usize = 0;
const VERTICAL: usize = 1;
/// Along each axis: how far a step moves a bit, and the cells on a patch's near and far edge.
const STEP: [u32; 2] = [1, 8];
const NEAR_EDGE: [u64; 2] = [0x0101_0101_0101_0101, 0xff];
const FAR_EDGE: [u64; 2] = [NEAR_EDGE[HORIZONTAL] << 7, NEAR_EDGE[VERTICAL] << 56];
/// A frontier of so few patches is a corridor, where branches are predicted and beat branchless code.
const CORRIDOR: usize = 4;

/// The shortest alternating walk between two distinct open cells; `None` if there is none.
pub(super) fn flood(
    board: &Board,
    walls: &TileSet,
    [start, goal]: [Point; 2],
    with_moves: bool,
    budget: &Budget,
) -> Result<Option<Walk>> {
    let mut flood = Flood::new(board, walls, with_moves, budget)?;
    let unseen = flood.unseen();
    let arrival = match with_moves {
        true => flood.run::<true>(start, goal, budget),
        false => flood.run::<false>(start, goal, budget),
    };
    budget.visit(unseen - flood.unseen())?;
    Ok(arrival?.map(|turns| {
        // A walk's length has the parity of the distance, which tells whether its search began a turn late.
        let late = (turns as i64 + goal.row - start.row + goal.col - start.col) & 1;
        let cost = turns - late as u64;
        Walk { cost, headings: if with_moves { flood.retrace(goal, turns, cost) } else { Vec::new() } }
    }))
}

/// A cell's bit is `8 * row + col`. Both arrays are indexed by the axis of the step that comes next.
#[derive(Clone, Copy, Default)]
struct Patch {
    unseen: [u64; 2],
    frontier: [u64; 2],
}

struct Flood {
    /// In reading order, with a ring of closed patches round them.
    patches: Vec<Patch>,
    /// The number of patches in a row.
    stride: usize,
    /// The states entered by a step right or down. Empty unless the moves are wanted.
    entered_forwards: Vec<[u64; 2]>,
}

/// The patches that hold a part of a frontier. The room beyond `len` lets a push be branchless.
#[derive(Default)]
struct Active {
    places: Vec<usize>,
    len: usize,
}

impl Flood {
    fn new(board: &Board, walls: &TileSet, with_moves: bool, budget: &Budget) -> Result<Flood> {
        let shape = board.shape();
        let stride = shape.cols.div_ceil(8) + 1;
        let count = (shape.rows.div_ceil(8) + 2) * stride;
        budget.reserve(count * (size_of::<Patch>() + usize::from(with_moves) * 16) + shape.slots() / 8)?;
        let walls = CellBits::of(board, walls);
        let mut patches = vec![Patch::default(); count];
        for top in (0..shape.rows).step_by(8) {
            let band = &mut patches[(top / 8 + 1) * stride..][..stride - 1];
            for (eight, left) in band.chunks_mut(8).zip((0..).step_by(64)) {
                let on_grid = u64::MAX >> (64 - (shape.cols - left).min(64));
                let mut lines = [[0; 8]; 8];
                for (line, row) in lines.iter_mut().zip(top..shape.rows) {
                    *line = (!walls.word_at(shape.row_start(0, row) + left) & on_grid).to_le_bytes();
                }
                for (place, patch) in eight.iter_mut().enumerate() {
                    patch.unseen = [u64::from_le_bytes(lines.map(|line| line[place])); 2];
                }
            }
        }
        Ok(Flood { patches, stride, entered_forwards: vec![[0; 2]; if with_moves { count } else { 0 }] })
    }

    fn unseen(&self) -> u64 {
        self.patches.iter().flat_map(|patch| patch.unseen).map(|bits| u64::from(bits.count_ones())).sum()
    }

    /// A cell's patch, and its bit there.
    fn locate(&self, cell: Point) -> (usize, u64) {
        let (row, col) = (cell.row as usize, cell.col as usize);
        ((row / 8 + 1) * self.stride + col / 8, 1 << (row % 8 * 8 + col % 8))
    }

    /// The number of turns after which the goal is entered. Odd turns are horizontal.
    fn run<const MOVES: bool>(&mut self, start: Point, goal: Point, budget: &Budget) -> Result<Option<u64>> {
        let ((start, start_bit), (goal, goal_bit)) = (self.locate(start), self.locate(goal));
        // The search that starts vertically sits out the first turn in the frontier that this turn fills.
        let patch = &mut self.patches[start];
        *patch = Patch { unseen: patch.unseen.map(|bits| bits & !start_bit), frontier: [start_bit; 2] };
        let [mut across, mut along] = [(); 2].map(|()| Active { places: vec![start], len: 1 });
        let mut turns = 0;
        while across.len > 0 {
            budget.tick(across.len as u64)?;
            self.turn::<HORIZONTAL, MOVES>(&mut across, &mut along);
            if self.patches[goal].frontier[VERTICAL] & goal_bit != 0 {
                return Ok(Some(turns + 1));
            }
            self.turn::<VERTICAL, MOVES>(&mut along, &mut across);
            turns += 2;
            if self.patches[goal].frontier[HORIZONTAL] & goal_bit != 0 {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }

    /// Moves the whole frontier one step both ways along `AXIS`.
    #[inline(always)]
    fn turn<const AXIS: usize, const MOVES: bool>(&mut self, from: &mut Active, to: &mut Active) {
        let room = to.len + 3 * from.len + 1;
        if to.places.len() < room {
            to.places.resize(2 * room, 0);
        }
        let places = &from.places[..std::mem::take(&mut from.len)];
        to.len = match places.len() <= CORRIDOR {
            true => self.spread::<AXIS, MOVES, true>(places, &mut to.places, to.len),
            false => self.spread::<AXIS, MOVES, false>(places, &mut to.places, to.len),
        };
    }

    /// Lists the patches entered from `to[len]` on, and returns the new length.
    #[inline(always)]
    fn spread<const AXIS: usize, const MOVES: bool, const BRANCH: bool>(
        &mut self,
        from: &[usize],
        to: &mut [usize],
        mut len: usize,
    ) -> usize {
        let neighbour = [1, self.stride][AXIS];
        let patches = &mut self.patches[..];
        for &place in from {
            let bits = std::mem::take(&mut patches[place].frontier[AXIS]);
            let mut enter = |place: usize, backwards: u64, forwards: u64| {
                if BRANCH && backwards | forwards == 0 {
                    return;
                }
                let patch = &mut patches[place];
                let fresh = (backwards | forwards) & patch.unseen[1 - AXIS];
                if BRANCH && fresh == 0 {
                    return;
                }
                to[len] = place;
                len += usize::from((patch.frontier[1 - AXIS] == 0) & (fresh != 0));
                patch.frontier[1 - AXIS] |= fresh;
                patch.unseen[1 - AXIS] ^= fresh;
                if MOVES {
                    self.entered_forwards[place][1 - AXIS] |= fresh & forwards;
                }
            };
            enter(place - neighbour, (bits & NEAR_EDGE[AXIS]) << (7 * STEP[AXIS]), 0);
            enter(place, (bits & !NEAR_EDGE[AXIS]) >> STEP[AXIS], (bits & !FAR_EDGE[AXIS]) << STEP[AXIS]);
            enter(place + neighbour, 0, (bits & FAR_EDGE[AXIS]) >> (7 * STEP[AXIS]));
        }
        len
    }

    /// The last `cost` of the steps that led to `cell` in `turns` turns.
    fn retrace(&self, mut cell: Point, turns: u64, cost: u64) -> Vec<Heading> {
        const HEADINGS: [[Heading; 2]; 2] = [[Heading::Left, Heading::Right], [Heading::Up, Heading::Down]];
        let step_back = |turn: u64| {
            let axis = (turn % 2) as usize;
            let (place, bit) = self.locate(cell);
            let heading = HEADINGS[axis][usize::from(self.entered_forwards[place][1 - axis] & bit != 0)];
            cell = Point::flat(cell.row - heading.dir().row, cell.col - heading.dir().col);
            heading
        };
        let mut headings: Vec<Heading> = (turns - cost..turns).rev().map(step_back).collect();
        headings.reverse();
        headings
    }
}
