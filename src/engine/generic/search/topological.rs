//! Dynamic programming in a topological order, without keeping a single edge.
//!
//! The first pass goes breadth first, and passes each value on as if that order were topological. It is, unless an edge
//! comes late, to a state that has been expanded. None does where all paths to a state have as many moves.
//!
//! That pass also counts the edges into each state. If one came late, a second pass starts afresh and is Kahn's
//! algorithm: it takes a state once all its edges have come. A state that it never takes lies on a cycle, or beyond
//! one.

use super::deferred::{self, Deferred};
use super::semiring::{Fold, Folder, Step, Total};
use super::trace::{self, Trace};
use super::{QUEUE, TABLE, numbers, zeroed};
use crate::budget::as_size;
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Edge, Flow, Moves, Source};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ir::Problem;
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg};
use crate::engine::generic::layout::{Density, Packing};
use crate::engine::generic::runtime::{Deopt, Interrupt, Status, algorithm_array};
use crate::engine::generic::space::{Algorithm, Cursors, Run, Setting};

/// For each state, in two bytes, the number of edges into it, negated when the first pass expands it. The second pass
/// counts back up to 0.
const DEGREES: Array = algorithm_array(4);

/// The cursors. The queue holds the level being expanded up to `LIMIT`, and what that has added up to `TAIL`.
const HEAD: usize = 2;
const LIMIT: usize = 3;
const TAIL: usize = 4;
const PAUSE: usize = 5;
const IS_SECOND_PASS: usize = 6;
const HAS_LATE_EDGE: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topological(Fold);

impl Topological {
    /// A deferred edge keeps the value that it brings, and for a path its source and its step.
    fn deferred_words(self) -> usize {
        if self.0.wants_path { 3 } else { 1 }
    }
}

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
        let folder = Folder::new(self.0, cg, cursors);
        let [head, limit, tail, has_late] = [HEAD, LIMIT, TAIL, HAS_LATE_EDGE].map(|cursor| cursors.keep(cg, cursor));
        let deferred = (packing.key_words > 0).then(|| Deferred::new(cg, cursors, self.deferred_words()));
        let (pause, is_second) =
            (Cursors::load(cg, PAUSE, Interval::ANY), Cursors::load(cg, IS_SECOND_PASS, Interval::FLAG));
        let [queue, table, degrees] = [QUEUE, TABLE, DEGREES].map(|array| cg.array(array));
        let arrive = |cg: &mut Codegen, [source, product, target]: [Reg; 3], step: Step<'_>, done: Label| {
            folder.relax(cg, [source, product], step, [target, target])?;
            count_edge(cg, target, [is_second, has_late], done)?;
            codegen::append(cg, queue, tail, &[target])
        };
        deferred.iter().try_for_each(|deferred| {
            deferred.relax_numbered(cg, packing, |cg, target, [product, source, step], done| {
                arrive(cg, [source, product, target], &|_| Ok(step), done)
            })
        })?;
        let top = cg.code.begin_loop();
        let is_level_done = cg.code.compute(Alu::Equal, head, limit);
        flow::when(cg, is_level_done, |cg| {
            deferred.iter().try_for_each(|deferred| deferred.complete(cg))?;
            let is_more = cg.code.compute(Alu::Less, head, tail);
            flow::exit_unless(cg, is_more, Status::Done)?;
            cg.code.assign(limit, tail);
            Ok(())
        })?;
        let has_fuel = cg.code.compute(Alu::Less, head, pause);
        flow::exit_unless(cg, has_fuel, Status::Paused)?;
        let (state, zero) = (cg.code.load(queue, 8, head, numbers(packing)), cg.code.constant(0));
        cg.code.increase(head, 1);
        let degree = cg.code.load(degrees, 2, state, Interval::ANY);
        let negated = cg.code.compute(Alu::Sub, zero, degree);
        cg.code.store(degrees, 2, state, negated);
        flow::block(cg, |cg, next| {
            let (source, value) = (Source::unpack(cg, packing, state)?, cg.code.load(table, 8, state, Interval::ANY));
            codegen::if_path_ends(cg, problem, next, |cg| folder.end(cg, [state, value]))?;
            codegen::make_room(cg, queue, tail)?;
            deferred.iter().try_for_each(|deferred| deferred.make_room(cg))?;
            let relax = &mut |cg: &mut Codegen, edge: Edge<'_>, done: Label| {
                let product = folder.product(cg, value, &edge)?;
                let step = |cg: &mut Codegen| if self.0.wants_path { edge.step(cg) } else { Ok(zero) };
                let target = deferred.map_or(Ok(edge.target.number), |deferred| {
                    deferred.number_or_defer(cg, &source, &edge, |cg| Ok([product, state, step(cg)?]), done)
                })?;
                arrive(cg, [state, product, target], &step, done)
            };
            Moves::plain(problem, &source, self.0.allows_negative_costs, relax).for_each(cg)
        })?;
        cg.code.jump(top);
        Ok(())
    }

    fn describe(self, _: Interval) -> String {
        "No state comes back, so they are taken in topological order.".to_owned()
    }
}

/// Counts an edge into `target`, and goes on if that is now to be queued: by its first edge in the first pass, and by
/// its last in the second.
fn count_edge(cg: &mut Codegen, target: Reg, [is_second, has_late]: [Reg; 2], done: Label) -> Flow<()> {
    let (degrees, zero) = (cg.array(DEGREES), cg.code.constant(0));
    let before = cg.code.load(degrees, 2, target, Interval::new(i16::MIN.into(), i16::MAX.into()));
    let (is_expanded, is_first) = (cg.code.compute(Alu::Less, before, zero), cg.code.not(is_second));
    let is_late = cg.code.compute(Alu::And, is_expanded, is_first);
    let (up, down) = (cg.code.with(Alu::Add, before, 1), cg.code.with(Alu::Sub, before, 1));
    let (after, any_late) = (cg.code.select(is_late, down, up), cg.code.compute(Alu::Or, has_late, is_late));
    let fits = codegen::within(cg, after, Interval::new((-i16::MAX).into(), i16::MAX.into()));
    flow::exit_unless(cg, fits, Status::NotApplicable)?;
    cg.code.store(degrees, 2, target, after);
    cg.code.assign(has_late, any_late);
    flow::guard_that(cg, Alu::Equal, after, is_first, done)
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
                let size = as_size(packing.dense_size * bytes as u64);
                budget.reserve(size)?;
                machine.memory[array] = zeroed(size.div_ceil(8), false);
            }
        }
        let states = self.pass(false)?;
        if self.space.cursor(HAS_LATE_EDGE) != 0 {
            // The sum so far is of only some of the paths. Untouched pages are left so.
            self.space.memory_mut().words_mut(TABLE).iter_mut().filter(|word| **word != 0).for_each(|word| *word = 0);
            if self.pass(true)? != states {
                return Err(Interrupt::NotApplicable);
            }
        }
        self.algorithm.0.total(Fold::total_word(self.space), |end| trace::path(self, |trace| trace, end, None))
    }

    /// Gives the number of states taken.
    fn pass(&mut self, is_second: bool) -> Attempt<i64> {
        self.scratch.clear();
        self.space.clear_cursors();
        let mut queue = Vec::new();
        // Setting out counts as an edge, so that the first pass queues no start again.
        for start in self.space.starts.clone() {
            let degree =
                &mut bytemuck::cast_slice_mut::<i64, i16>(self.space.memory_mut().words_mut(DEGREES))[start as usize];
            *degree += 1;
            queue.extend((!is_second || *degree == 0).then_some(start));
            self.algorithm.0.add_start(self.space, start, start as usize);
        }
        self.space.set_cursor(TAIL, queue.len() as i64);
        self.space.set_cursor(IS_SECOND_PASS, is_second.into());
        self.space.memory_mut()[QUEUE] = queue;
        let (mut taken, mut is_done, budget) = (0, false, self.evaluator.budget);
        while !is_done {
            let before = self.space.cursor(HEAD);
            self.space.set_cursor(PAUSE, before + self.fuel());
            is_done = self.resume()?;
            let (head, tail) = (self.space.cursor(HEAD), self.space.cursor(TAIL));
            taken += head - before;
            if is_second {
                budget.tick((head - before) as u64)?
            } else {
                self.count(head - before)?
            }
            self.scratch.absorb(self.space, budget)?;
            deferred::number_targets(self.space, self.algorithm.deferred_words(), budget)?;
            if head >= tail - head {
                self.space.memory_mut().words_mut(QUEUE).copy_within(head as usize..tail as usize, 0);
                [HEAD, LIMIT, TAIL]
                    .into_iter()
                    .for_each(|cursor| self.space.set_cursor(cursor, self.space.cursor(cursor) - head));
            }
        }
        Ok(taken)
    }
}
