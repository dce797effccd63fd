//! Breadth-first search of a time-expanded graph, with each level as a bit set of cells. `reduce::time_expanded` has
//! the argument, and makes the problem: its first move advances the clock, and its second is the whole tick.
//!
//! A set has a whole number of words for each row. The spare bits at a row's end are never open, so a step over the
//! edge is lost like one into a wall.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{TABLE, numbers};
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Flow, Source, Stop};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Density, Packing};
use crate::engine::generic::runtime::{Interrupt, Status};
use crate::engine::generic::space::{Algorithm, Cursors, Run, Setting};
use crate::eval::{Step, Steps};
use crate::value::{Board, Ones, Point, Shape, TileSet};

/// The cursors: the clock's number, which the kernel replaces by the next one's or by -1; the rows to test; and the bit
/// of a cell where the goal holds, or -1.
const CLOCK: usize = 0;
const TOP_ROW: usize = 1;
const BOTTOM_ROW: usize = 2;
const GOAL: usize = 3;

/// The longest step along a row or a column.
const MAX_STEP: u64 = 8;
/// A queue is quicker once this many words have been passed over for each state, beyond an allowance for the first
/// levels.
const MAX_WORDS_PER_STATE: u64 = 4;
const FREE_WORDS: u64 = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitParallel;

/// A move with its arguments, and its direction. One with no direction waits, even on a closed cell.
pub(crate) type Shift = (Step, Option<Point>);

/// The first cell of a path, and its steps.
type Way = (Point, Steps);

fn row_words(shape: Shape) -> usize {
    (shape.cols + MAX_STEP as usize).div_ceil(64)
}

impl Algorithm for BitParallel {
    type Request = ();
    type Scratch = ();

    fn choose((): (), setting: &Setting<'_>) -> Option<(BitParallel, Packing)> {
        let density = Density { position: None, counter: None, is_position_major: false, narrow_bits: 0, max_bits: 0 };
        Some((BitParallel, Packing::new(&setting.layout.ranges(), density)))
    }

    /// One tick: the next clock, and then a test of each cell in the level. The host sets only the bits of cells.
    fn write(self, cg: &mut Codegen, problem: &Problem, packing: &Packing, _: &mut Cursors) -> Flow<()> {
        let (clock, none, shape) = (Cursors::load(cg, CLOCK, numbers(packing)), cg.code.constant(-1), cg.baked_shape());
        let source = Source::unpack(cg, packing, clock)?;
        Cursors::store(cg, CLOCK, none);
        flow::block(cg, |cg, goes_on| {
            flow::block(cg, |cg, stopped| {
                codegen::run(cg, &problem.moves[0].body, stopped)?;
                let next = source.pack(cg)?.ok_or(Stop::Unreachable)?;
                let next = source.number_of(cg, &next)?;
                Cursors::store(cg, CLOCK, next);
                flow::jump(cg, goes_on)
            })?;
            flow::exit(cg, Status::Done)
        })?;
        let (columns, width) = (Interval::below(shape.cols), row_words(shape) as i64);
        let [top, bottom] = [TOP_ROW, BOTTOM_ROW].map(|cursor| Cursors::load(cg, cursor, Interval::below(shape.rows)));
        let (table, zero, last) = (cg.array(TABLE), cg.code.constant(0), cg.code.constant(width - 1));
        cg.tabulates_remainders = true;
        codegen::count_up(cg, top, bottom, Some(usize::MAX), &mut |cg, row| {
            // A trial on no column in particular: the loops below reuse what it computes from the row and the clock.
            let any = cg.code.snapshot(zero, columns);
            flow::speculate(cg, |cg| {
                flow::block(cg, |cg, illegal| test_cell(cg, problem, [row, any], illegal).map(drop))
            })?;
            let first = cg.code.with(Alu::Mul, row, width);
            codegen::count_up(cg, zero, last, Some(usize::MAX), &mut |cg, word| {
                let (index, base) = (cg.code.compute(Alu::Add, first, word), cg.code.with(Alu::Shl, word, 6));
                let (cells, kept) = (cg.code.load(table, 8, index, Interval::ANY), cg.code.variable(zero));
                codegen::each_bit(cg, &[cells], 64, &mut |cg, cells| {
                    let bit = cg.code.compute(Alu::TrailingZeros, cells[0], cells[0]);
                    let col = cg.code.compute(Alu::Add, base, bit);
                    let col = cg.code.assume_range(col, columns);
                    flow::block(cg, |cg, done| {
                        let (is_legal, is_goal) = test_cell(cg, problem, [row, col], done)?;
                        let own = cg.code.compute(Alu::Shl, is_legal, bit);
                        let more = cg.code.compute(Alu::Or, kept, own);
                        cg.code.assign(kept, more);
                        // The goal first, because it is nearly always false.
                        flow::guard(cg, is_goal, true, done)?;
                        flow::guard(cg, is_legal, true, done)?;
                        let bits_before = cg.code.with(Alu::Shl, index, 6);
                        let goal = cg.code.compute(Alu::Add, bits_before, bit);
                        Cursors::store(cg, GOAL, goal);
                        Ok(())
                    })
                })?;
                cg.code.store(table, 8, index, kept);
                Ok(())
            })
        })?;
        flow::exit(cg, Status::Done)
    }

    fn describe(self, _: Interval) -> String {
        "The search is breadth first, with each level as one bit for each cell.".to_owned()
    }
}

/// Whether the tick is legal on a cell, and whether the goal then holds. Legality follows no pattern that a branch
/// could learn, so this jumps only before code that an illegal move must not run.
fn test_cell(cg: &mut Codegen, problem: &Problem, [row, col]: [Reg; 2], illegal: Label) -> Flow<(Reg, Reg)> {
    let (zero, mut is_legal) = (cg.code.constant(0), cg.code.constant(1));
    let here = codegen::cell_at(cg, [zero, row, col]);
    cg.set(Place::Var(problem.here.expect("the cells are those of `here`")), here);
    for stmt in &problem.moves[1].body {
        if let Some(holds) = stmt.required().map(|condition| codegen::flag(cg, condition)).transpose()?.flatten() {
            is_legal = cg.code.compute(Alu::And, holds, is_legal);
        } else if flow::speculate(cg, |cg| codegen::run_one(cg, stmt, illegal))?.is_none() {
            flow::guard(cg, is_legal, true, illegal)?;
            codegen::run_one(cg, stmt, illegal)?;
        }
    }
    let goal = problem.until.as_ref().expect("there is a goal");
    if let Some(is_goal) = codegen::flag(cg, goal)? {
        return Ok((is_legal, is_goal));
    }
    flow::guard(cg, is_legal, true, illegal)?;
    let is_goal = codegen::expr(cg, goal)?;
    Ok((is_legal, codegen::reg(cg, is_goal)?))
}

impl Run<'_, '_, BitParallel> {
    /// The least cost from the cells, none of which may be a goal, with the first cell and the steps of a path if that
    /// is wanted. The space's one start gives the clock.
    pub(in crate::engine::generic) fn least_cost(
        &mut self,
        cells: &[Point],
        shifts: &[Shift],
        wants_path: bool,
    ) -> Attempt<Option<(i64, Option<Way>)>> {
        let (board, budget) = (&self.search.starts.board, self.evaluator.budget);
        let (shape, directions) = (board.shape(), || shifts.iter().filter_map(|(_, dir)| *dir));
        if shape.layers != 1
            || directions().any(|dir| dir.layer != 0 || dir.row.unsigned_abs().max(dir.col.unsigned_abs()) > MAX_STEP)
        {
            return Err(Interrupt::NotApplicable);
        }
        let width = row_words(shape);
        let open = open_cells(board, &self.evaluator.model.symbols.blocking, width);
        let mut level = vec![0; open.len()];
        cells.iter().for_each(|cell| level[cell.row as usize * width + cell.col as usize / 64] |= 1 << (cell.col % 64));
        let reach = directions().map(|dir| dir.row.unsigned_abs() as usize).max().unwrap_or(0);
        let stay = if directions().count() < shifts.len() { !0 } else { 0 };
        let (mut visited, mut levels) = (FxHashMap::<i64, Band>::default(), Vec::new());
        let (mut clock, mut rows, mut passed, mut states) = (self.space.starts[0], 0..shape.rows, 0, 0);
        self.space.memory_mut()[TABLE] = vec![0; open.len()];
        for cost in 1..=self.search.within.unwrap_or(i64::MAX) {
            let words = rows.start * width..rows.end * width;
            let (count, held) = visited.entry(clock).or_default().keep_new(&mut level[words.clone()], words.start);
            self.count(count as i64)?;
            budget.reserve(8 * held)?;
            (passed, states) = (passed + held as u64, states + count);
            if passed > FREE_WORDS + MAX_WORDS_PER_STATE * states && !budget.is_eager() {
                return Err(Interrupt::NotApplicable);
            }
            let is_filled = |row: &usize| level[row * width..][..width].iter().any(|word| *word != 0);
            let Some((top, bottom)) = rows.clone().find(is_filled).zip(rows.rfind(is_filled)) else { break };
            levels.extend(
                wants_path
                    .then(|| Band { first: top * width, words: level[top * width..(bottom + 1) * width].to_vec() }),
            );
            rows = top.saturating_sub(reach)..(bottom + reach + 1).min(shape.rows);
            let words = rows.start * width..rows.end * width;
            let next: &mut [u64] =
                bytemuck::cast_slice_mut(&mut self.space.memory_mut().words_mut(TABLE)[words.clone()]);
            next.fill(0);
            directions()
                .for_each(|dir| add_shifted(next, &level[words.clone()], dir.row * 64 * width as i64 + dir.col));
            for ((next, open), old) in next.iter_mut().zip(&open[words.clone()]).zip(&level[words.clone()]) {
                *next = *next & open | old & stay;
            }
            clock = self.tick(clock, &rows)?;
            if let goal @ 0.. = self.space.cursor(GOAL) {
                let end = Point::new(0, goal / (64 * width as i64), goal % (64 * width as i64));
                return Ok(Some((cost, wants_path.then(|| retrace(end, &levels, shifts, (&open, shape))))));
            }
            if clock < 0 {
                break;
            }
            level[words.clone()].copy_from_slice(bytemuck::cast_slice(&self.space.memory()[TABLE][words]));
        }
        Ok(None)
    }

    /// Has the kernel drop from these rows each cell that fails the tick. Gives the next clock, or -1.
    fn tick(&mut self, clock: i64, rows: &Range<usize>) -> Attempt<i64> {
        [(CLOCK, clock), (TOP_ROW, rows.start as i64), (BOTTOM_ROW, rows.end as i64 - 1), (GOAL, -1)]
            .into_iter()
            .for_each(|(cursor, value)| self.space.set_cursor(cursor, value));
        self.resume().map(|_| self.space.cursor(CLOCK))
    }
}

/// The first cell and the steps of a path that has one cell in each level, and then the last.
fn retrace(mut cell: Point, levels: &[Band], shifts: &[Shift], (open, shape): (&[u64], Shape)) -> Way {
    let has = |words: &[u64], first: usize, cell: Point| {
        let word = || {
            (cell.row as usize * row_words(shape) + cell.col as usize / 64)
                .checked_sub(first)
                .and_then(|index| words.get(index))
        };
        shape.contains(cell) && word().is_some_and(|word| word >> (cell.col % 64) & 1 == 1)
    };
    let mut steps = Vec::new();
    for level in levels.iter().rev() {
        let before = |dir: Option<Point>| dir.map_or(cell, |dir| Point::new(0, cell.row - dir.row, cell.col - dir.col));
        let leads_here =
            |(_, dir): &&Shift| has(&level.words, level.first, before(*dir)) && (dir.is_none() || has(open, 0, cell));
        let (step, dir) = shifts.iter().find(leads_here).expect("a cell is in a level because a move leads there");
        cell = before(*dir);
        steps.push(step);
    }
    (cell, steps.into_iter().rev().cloned().collect())
}

fn open_cells(board: &Board, blocking: &TileSet, width: usize) -> Vec<u64> {
    let shape = board.shape();
    let row = (0..width).map(|word| ((1u128 << shape.cols.saturating_sub(64 * word).min(64)) - 1) as u64);
    let mut open = row.collect::<Vec<u64>>().repeat(shape.rows);
    for Point { row, col, .. } in Ones::new(&board.cell_bits(blocking)).map(|index| shape.point(index)) {
        open[row as usize * width + col as usize / 64] ^= 1 << (col % 64);
    }
    open
}

/// Sets in `to` each bit of `from`, moved up by so many bits.
fn add_shifted(to: &mut [u64], from: &[u64], places: i64) {
    let (words, bits) = (places.div_euclid(64), places.rem_euclid(64) as u32);
    let mut add = |words: i64, part: &dyn Fn(&mut [u64], &[u64])| {
        let skipped = (words.unsigned_abs() as usize).min(to.len());
        if words < 0 { part(to, &from[skipped..]) } else { part(&mut to[skipped..], from) }
    };
    add(words, &|to, from| to.iter_mut().zip(from).for_each(|(to, from)| *to |= from << bits));
    if bits > 0 {
        add(words + 1, &|to, from| to.iter_mut().zip(from).for_each(|(to, from)| *to |= from >> (64 - bits)));
    }
}

/// Just the words of a set of cells that can hold any.
#[derive(Default)]
struct Band {
    first: usize,
    words: Vec<u64>,
}

impl Band {
    /// Adds some words of a level, from word `first` on, and leaves in them only what is new. Gives the number of new
    /// cells, and of words gone over.
    fn keep_new(&mut self, level: &mut [u64], first: usize) -> (u64, usize) {
        if self.words.is_empty() {
            self.first = first;
        }
        let (before, held) = (self.first.saturating_sub(first), self.words.len());
        self.words.splice(..0, std::iter::repeat_n(0, before));
        self.first -= before;
        self.words.resize(self.words.len().max(first + level.len() - self.first), 0);
        let mut count = 0;
        for (met, word) in self.words[first - self.first..].iter_mut().zip(level.iter_mut()) {
            *word &= !*met;
            *met |= *word;
            count += u64::from(word.count_ones());
        }
        (count, level.len().max(self.words.len() - held))
    }
}
