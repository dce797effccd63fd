//! Dynamic programming in the order of the states' numbers, for moves that keep to an order of rows.
//!
//! The position has the highest bits of a number, so each row of the board is one *block* of numbers. Blocks are taken
//! downward, or else upward, and only the values of the next few need room, in a ring. A pass over a block takes each
//! value out and passes it along the state's edges. What a pass leaves behind it is taken by another in the other
//! direction; the semiring is distributive, so passing a value on in parts gives the same sums. Nothing is proved
//! beforehand: the search gives up at an edge into an earlier block, or when a few passes do not empty a block.

use super::semiring::{Fold, Folder, Total};
use super::trace::{self, Trace};
use super::{TABLE, numbers};
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Flow, Moves, Source, Term};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Density, Form, Packing};
use crate::engine::generic::runtime::{Deopt, Interrupt, Status};
use crate::engine::generic::space::{Algorithm, Cursors, Run, Setting};
use crate::model::VarId;
use crate::value::MARGIN;

/// The cursors. A pass goes from `NEXT` by `SENSE`, which is 1 or -1, until it comes to `END`.
const NEXT: usize = 2;
const END: usize = 3;
const SENSE: usize = 4;
/// The least number that the ring holds now, and the target of an edge that has left the ring.
const LEAST: usize = 5;
const STRAY: usize = 6;
/// The states expanded in this pass.
const EXPANDED: usize = 7;
/// A move within a row sets bit 0 if it goes to the left, bit 1 if it stays, and bit 2 if it goes to the right.
const TURNS: usize = 8;
/// The least number of the block, and its size.
const BLOCK: usize = 9;
const BLOCK_SIZE: usize = 10;

const MAX_PASSES: usize = 6;
/// The most values in the ring.
const MAX_RING: u64 = 1 << 24;
/// The numbers in a block, where states have no position.
const PLAIN_BLOCK: i64 = 1 << 10;
/// A topological order is quicker once more numbers than this have been passed over for each state, beyond an
/// allowance.
const MAX_SPARSENESS: u64 = 128;
const FREE_NUMBERS: u64 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub(crate) fold: Fold,
    /// Whether to give up unless no path can come back to a cell that `here` has left.
    pub(crate) forbids_returns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sweep {
    request: Request,
    position: Option<VarId>,
    /// A power of two.
    ring: u64,
}

impl Algorithm for Sweep {
    type Request = Request;
    type Scratch = Trace;

    fn choose(request: Request, setting: &Setting<'_>) -> Option<(Sweep, Packing)> {
        let layout = setting.layout;
        let position =
            layout.position(setting.problem.here).filter(|var| matches!(layout.field(*var), Some(Form::Cell(_))));
        let part = position.and_then(|var| layout.part_of(var));
        let packing = Packing::new(
            &layout.ranges(),
            Density { position: part, counter: None, is_position_major: true, narrow_bits: 0, max_bits: 44 },
        );
        let bound = layout.geometry.bound;
        let near = part.filter(|_| !setting.deopts.contains(&Deopt::WholeWindow)).map(|part| {
            (3 * if bound.layers > 1 { bound.layer_stride() } else { bound.stride() } as u64)
                << packing.parts[part].shift
        });
        let ring = near.unwrap_or(u64::MAX).min(packing.dense_size + PLAIN_BLOCK as u64).next_power_of_two();
        let is_possible = packing.key_words == 0
            && ring <= MAX_RING
            && (!request.forbids_returns || position.is_some() && position == setting.problem.here);
        is_possible.then_some((Sweep { request, position, ring }, packing))
    }

    fn write(self, cg: &mut Codegen, problem: &Problem, packing: &Packing, cursors: &mut Cursors) -> Flow<()> {
        let (folder, expanded) = (Folder::new(self.request.fold, cg, cursors), cursors.keep(cg, EXPANDED));
        let turns = self.request.forbids_returns.then(|| cursors.keep(cg, TURNS));
        let [first, end, sense, least] =
            [NEXT, END, SENSE, LEAST].map(|cursor| Cursors::load(cg, cursor, Interval::ANY));
        let (next, table, zero) = (cg.code.variable(first), cg.array(TABLE), cg.code.constant(0));
        let top = cg.code.begin_loop();
        let is_more = cg.code.compute(Alu::NotEqual, next, end);
        flow::exit_unless(cg, is_more, Status::Done)?;
        let (state, later) = (cg.code.snapshot(next, numbers(packing)), cg.code.compute(Alu::Add, next, sense));
        cg.code.assign(next, later);
        flow::block(cg, |cg, skip| {
            let index = cg.code.with(Alu::And, state, self.ring as i64 - 1);
            let value = cg.code.load(table, 8, index, Interval::ANY);
            flow::guard_that(cg, Alu::NotEqual, value, zero, skip)?;
            cg.code.store(table, 8, index, zero);
            cg.code.increase(expanded, 1);
            let source = Source::unpack(cg, packing, state)?;
            let from = self.position.map(|var| cg.get(Place::Var(var)));
            codegen::if_path_ends(cg, problem, skip, |cg| folder.end(cg, [state, value]))?;
            let relax = &mut |cg: &mut Codegen, edge: codegen::Edge<'_>, _: Label| {
                let target = edge.target.number;
                let offset = cg.code.compute(Alu::Sub, target, least);
                let ring = cg.code.constant(self.ring as i64);
                let strays = cg.code.compute(Alu::BelowOrEqual, ring, offset);
                flow::when(cg, strays, |cg| {
                    Cursors::store(cg, STRAY, target);
                    flow::exit(cg, Status::NotApplicable)
                })?;
                if let Some((turns, (var, from))) = turns.zip(self.position.zip(from.clone())) {
                    note_turn(cg, turns, [from, cg.get(Place::Var(var))], target)?;
                }
                let index = cg.code.with(Alu::And, target, self.ring as i64 - 1);
                let product = folder.product(cg, value, &edge)?;
                folder.relax(cg, [state, product], &|cg| edge.step(cg), [target, index])
            };
            Moves::plain(problem, &source, self.request.fold.allows_negative_costs, relax).for_each(cg)
        })?;
        cg.code.jump(top);
        Ok(())
    }

    fn describe(self, _: Interval) -> String {
        "No move goes back to an earlier row, so one sweep gives the answer.".to_owned()
    }
}

/// Records in `turns` the direction of a move from one cell to another, if it stays in its row.
fn note_turn(cg: &mut Codegen, turns: Reg, [from, to]: [Term; 2], target: Reg) -> Flow<()> {
    let (from, to, zero) = (codegen::index_on_grid(cg, &from)?, codegen::index_on_grid(cg, &to)?, cg.code.constant(0));
    let (step, geometry) = (cg.code.compute(Alu::Sub, to, from), cg.layout.geometry);
    // The margins part two rows by more than a short step, and a row is shorter than a long one.
    let is_along = match cg.code.range(step) {
        steps if Interval::new(-2 * MARGIN as i64, 2 * MARGIN as i64).covers(steps) => cg.code.constant(1),
        steps if steps.low >= geometry.bound.cols as i64 || steps.high <= -(geometry.bound.cols as i64) => zero,
        _ => {
            let [block, size] = [BLOCK, BLOCK_SIZE].map(|cursor| Cursors::load(cg, cursor, Interval::ANY));
            let offset = cg.code.compute(Alu::Sub, target, block);
            cg.code.compute(Alu::Below, offset, size)
        }
    };
    let (at_most, one) = (cg.code.with(Alu::Min, step, 1), cg.code.constant(1));
    let sign = cg.code.with(Alu::Max, at_most, -1);
    let position = cg.code.with(Alu::Add, sign, 1);
    let bit = cg.code.compute(Alu::Shl, one, position);
    let own = cg.code.select(is_along, bit, zero);
    if cg.code.value(own) != Some(0) {
        let all = cg.code.compute(Alu::Or, turns, own);
        cg.code.assign(turns, all);
    }
    Ok(())
}

impl Run<'_, '_, Sweep> {
    /// `NotApplicable` if the moves keep to no order of rows on this input.
    pub(in crate::engine::generic) fn fold(&mut self) -> Attempt<Total> {
        self.evaluator.budget.reserve(8 * self.algorithm.ring as usize)?;
        self.space.starts.sort_unstable();
        for is_upward in [false, true] {
            if self.sweep(is_upward)? {
                return self
                    .algorithm
                    .request
                    .fold
                    .total(Fold::total_word(self.space), |end| trace::path(self, |trace| trace, end, None));
            }
        }
        Err(Interrupt::NotApplicable)
    }

    /// False if a move leads to a block that has been passed.
    fn sweep(&mut self, is_upward: bool) -> Attempt<bool> {
        let (ring, size) = (self.algorithm.ring as i64, self.space.packing.dense_size as i64);
        let row = |var| {
            (self.search.starts.board.shape().stride() as i64)
                << self.space.packing.parts[self.space.cell_part(var).expect("it is a cell")].shift
        };
        let width = self.algorithm.position.map_or(PLAIN_BLOCK, row);
        // A sweep that ends leaves the ring empty, and the space of one that gives up is not kept.
        if is_upward || self.space.memory()[TABLE].is_empty() {
            self.space.memory_mut()[TABLE] = vec![0; ring as usize];
        }
        self.space.clear_cursors();
        self.scratch.clear();
        let mut starts = self.space.starts.clone();
        if !is_upward {
            starts.reverse();
        }
        // The direction that emptied each of the last two blocks, since rows often alternate.
        let (mut senses, mut idle, mut passed, mut expanded) = ([if is_upward { -1 } else { 1 }; 2], i64::MAX, 0, 0);
        let mut block = 0;
        loop {
            block = match starts.last() {
                _ if idle < ring => block + if is_upward { -width } else { width },
                Some(start) => start - start % width,
                None => return Ok(true),
            };
            if !(0..size).contains(&block) {
                return Ok(true);
            }
            let numbers = block..size.min(block + width);
            while let Some(start) = starts.pop_if(|start| numbers.contains(start)) {
                self.algorithm.request.fold.add_start(self.space, start, (start & (ring - 1)) as usize);
            }
            let least = if is_upward { numbers.end - ring } else { block };
            [(LEAST, least), (TURNS, 0), (BLOCK, block), (BLOCK_SIZE, width)]
                .into_iter()
                .for_each(|(cursor, value)| self.space.set_cursor(cursor, value));
            let before = expanded;
            senses.swap(0, 1);
            match self.empty_block(&numbers, &mut senses[0], &mut expanded) {
                Err(Interrupt::NotApplicable) if self.space.cursor(STRAY) >= 0 => {
                    let is_far = (self.space.cursor(STRAY) < least) == is_upward;
                    return if is_far { Err(Interrupt::Deopt(Deopt::WholeWindow)) } else { Ok(false) };
                }
                other => other?,
            }
            idle = if expanded == before { idle + width } else { 0 };
            passed += width as u64;
            self.evaluator.budget.tick(width as u64 / 16)?;
            if passed > FREE_NUMBERS + MAX_SPARSENESS * expanded || self.space.cursor(TURNS) & 0b101 == 0b101 {
                return Err(Interrupt::NotApplicable);
            }
        }
    }

    /// Passes over a block until it holds no value, and leaves in `sense` the direction of the last pass.
    fn empty_block(&mut self, numbers: &std::ops::Range<i64>, sense: &mut i64, expanded: &mut u64) -> Attempt<()> {
        let mask = self.algorithm.ring as usize - 1;
        self.space.set_cursor(STRAY, -1);
        for pass in 0..=MAX_PASSES {
            let (table, first, count) =
                (&self.space.memory()[TABLE], numbers.start as usize & mask, (numbers.end - numbers.start) as usize);
            let (straight, wrapped) =
                (&table[first..table.len().min(first + count)], &table[..(first + count).saturating_sub(table.len())]);
            if [straight, wrapped]
                .into_iter()
                .flat_map(|part| part.chunks(64))
                .all(|chunk| chunk.iter().fold(0, |any, value| any | value) == 0)
            {
                return Ok(());
            }
            *sense *= if pass == 0 { 1 } else { -1 };
            // In pieces, so that the limits are looked at and the log stays short.
            let (mut next, end) =
                if *sense > 0 { (numbers.start, numbers.end) } else { (numbers.end - 1, numbers.start - 1) };
            while next != end {
                let stop = next + *sense * (end - next).abs().min(8 * self.fuel());
                [(NEXT, next), (END, stop), (SENSE, *sense), (EXPANDED, 0)]
                    .into_iter()
                    .for_each(|(cursor, value)| self.space.set_cursor(cursor, value));
                self.resume()?;
                *expanded += self.space.cursor(EXPANDED) as u64;
                self.count(self.space.cursor(EXPANDED))?;
                self.scratch.absorb(self.space, self.evaluator.budget)?;
                next = stop;
            }
        }
        Err(Interrupt::NotApplicable)
    }
}
