//! Dynamic programming in a topological order, without keeping a single edge.
//!
//! This is Kahn's algorithm with the moves made twice: once to count the edges into each state, and once to pass the
//! values on. A state that the second pass never comes to lies on a cycle, or beyond one.

use super::semiring::{Fold, Folder, Total};
use super::trace::{self, Trace};
use super::{QUEUE, TABLE, numbers, zeroed};
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Edge, Flow, Moves, Source};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::Problem;
use crate::engine::generic::kernel::{Alu, Array, Interval};
use crate::engine::generic::layout::{Density, Packing};
use crate::engine::generic::runtime::{Deopt, Interrupt, Status, algorithm_array};
use crate::engine::generic::space::{Algorithm, Cursors, Run, Setting};

/// For each state, in two bytes, the edges into it that have been counted and not yet taken.
const DEGREES: Array = algorithm_array(4);

/// The cursors.
const HEAD: usize = 2;
const TAIL: usize = 3;
const PAUSE: usize = 4;
const IS_SECOND_PASS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topological(Fold);

impl Algorithm for Topological {
    type Request = Fold;
    type Scratch = Trace;

    fn choose(fold: Fold, setting: &Setting<'_>) -> Option<(Topological, Packing)> {
        let (layout, is_hashed) = (setting.layout, setting.deopts.contains(&Deopt::HashEverything));
        let position = layout.position(setting.problem.here).and_then(|var| layout.part_of(var)).filter(|_| !is_hashed);
        let density = Density {
            position,
            counter: None,
            is_position_major: false,
            narrow_bits: 3,
            max_bits: if is_hashed { 0 } else { 22 },
        };
        Some((Topological(fold), Packing::new(&layout.ranges(), density)))
    }

    fn write(self, cg: &mut Codegen, problem: &Problem, packing: &Packing, cursors: &mut Cursors) -> Flow<()> {
        let (folder, [head, tail]) =
            (Folder::new(self.0, cg, cursors), [HEAD, TAIL].map(|cursor| cursors.keep(cg, cursor)));
        let (pause, is_second) =
            (Cursors::load(cg, PAUSE, Interval::ANY), Cursors::load(cg, IS_SECOND_PASS, Interval::FLAG));
        let [queue, table, degrees] = [QUEUE, TABLE, DEGREES].map(|array| cg.array(array));
        let top = cg.code.begin_loop();
        let is_more = cg.code.compute(Alu::Less, head, tail);
        flow::exit_unless(cg, is_more, Status::Done)?;
        let has_fuel = cg.code.compute(Alu::Less, head, pause);
        flow::exit_unless(cg, has_fuel, Status::Paused)?;
        let state = cg.code.load(queue, 8, head, numbers(packing));
        cg.code.increase(head, 1);
        flow::block(cg, |cg, next| {
            let (source, value) = (Source::unpack(cg, packing, state)?, cg.code.load(table, 8, state, Interval::ANY));
            codegen::if_path_ends(cg, problem, next, |cg| {
                flow::when(cg, is_second, |cg| folder.end(cg, [state, value]))
            })?;
            codegen::make_room(cg, queue, tail)?;
            let relax = &mut |cg: &mut Codegen, edge: Edge<'_>, done: Label| {
                let target = source.number_of(cg, &edge.target)?;
                let before = cg.code.load(degrees, 2, target, Interval::ANY);
                let (up, down) = (cg.code.with(Alu::Add, before, 1), cg.code.with(Alu::Sub, before, 1));
                let fits = cg.code.with(Alu::LessOrEqual, up, i16::MAX.into());
                flow::exit_unless(cg, fits, Status::NotApplicable)?;
                let after = cg.code.select(is_second, down, up);
                cg.code.store(degrees, 2, target, after);
                flow::when(cg, is_second, |cg| folder.relax(cg, [state, value], &edge, [target, target]))?;
                // The target is queued by the first edge counted, and by the last one taken.
                flow::guard_that(cg, Alu::Equal, before, is_second, done)?;
                codegen::append(cg, queue, tail, &[target])
            };
            Moves {
                problem,
                source: &source,
                allows_negative_costs: self.0.allows_negative_costs,
                allows_unchecked: false,
                is_reached: None,
                relax,
            }
            .for_each(cg)
        })?;
        cg.code.jump(top);
        Ok(())
    }

    fn describe(self, _: Interval) -> String {
        "No state comes back, so they are taken in topological order.".to_owned()
    }
}

impl Run<'_, '_, Topological> {
    /// `NotApplicable` if there is a cycle, or a state has very many edges into it.
    pub(in crate::engine::generic) fn fold(&mut self) -> Attempt<Total> {
        let (machine, packing, budget) = (&mut self.space.compiled.machine, &self.space.packing, self.evaluator.budget);
        for (array, bytes) in [(TABLE, 8), (DEGREES, 2)] {
            machine.memory[array] = Vec::new();
            if packing.key_words > 0 {
                machine.runtime.keys.index(&mut machine.memory, array, 512 * bytes as u64, budget)?;
            } else {
                budget.reserve(packing.dense_size as usize * bytes)?;
                machine.memory[array] = zeroed((packing.dense_size as usize * bytes).div_ceil(8), false);
            }
        }
        self.scratch.clear();
        if self.pass(false)? != self.pass(true)? {
            return Err(Interrupt::NotApplicable);
        }
        self.algorithm.0.total(Fold::total_word(self.space), |end| trace::path(self, |trace| trace, end, None))
    }

    /// Gives the number of states taken.
    fn pass(&mut self, is_second: bool) -> Attempt<i64> {
        let mut queue = Vec::new();
        // Setting out counts as an edge, so that the first pass queues no start again.
        for start in self.space.starts.clone() {
            let degree =
                &mut bytemuck::cast_slice_mut::<i64, i16>(self.space.memory_mut().words_mut(DEGREES))[start as usize];
            *degree += if is_second { -1 } else { 1 };
            queue.extend((!is_second || *degree == 0).then_some(start));
            if is_second {
                self.algorithm.0.add_start(self.space, start, start as usize);
            }
        }
        self.space.set_cursor(TAIL, queue.len() as i64);
        self.space.set_cursor(IS_SECOND_PASS, is_second.into());
        self.space.set_cursor(HEAD, 0);
        self.space.memory_mut()[QUEUE] = queue;
        let (mut taken, mut is_done) = (0, false);
        while !is_done {
            let before = self.space.cursor(HEAD);
            self.space.set_cursor(PAUSE, before + self.fuel());
            is_done = self.resume()?;
            let (head, tail) = (self.space.cursor(HEAD), self.space.cursor(TAIL));
            taken += head - before;
            if is_second {
                self.evaluator.budget.tick((head - before) as u64)?
            } else {
                self.count(head - before)?
            }
            self.scratch.absorb(self.space, self.evaluator.budget)?;
            if head >= tail - head {
                self.space.memory_mut().words_mut(QUEUE).copy_within(head as usize..tail as usize, 0);
                self.space.set_cursor(HEAD, 0);
                self.space.set_cursor(TAIL, tail - head);
            }
        }
        Ok(taken)
    }
}
