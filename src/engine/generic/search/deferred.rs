//! Edges into states whose keys are still to be numbered.
//!
//! Numbering one key waits for a cache miss or two. So a kernel lists such edges and goes on. At its next pause the
//! host numbers all their keys, whose misses then overlap, and the kernel relaxes the edges when it resumes. An edge is
//! listed as the target's dense bits, some words of the algorithm's own, and the target's key.

use crate::budget::Budget;
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Edge, Flow, Source};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg};
use crate::engine::generic::layout::Packing;
use crate::engine::generic::runtime::{Status, algorithm_array};
use crate::engine::generic::space::{Cursors, Space};

const EDGES: Array = algorithm_array(5);

/// The cursors: the length of `EDGES` that the kernel has filled, and the length that the host has numbered.
const WAITING: usize = 14;
const NUMBERED: usize = 15;

/// The kernel's side.
#[derive(Clone, Copy)]
pub(super) struct Deferred {
    waiting: Reg,
    /// How many of the algorithm's words are kept with an edge.
    words: usize,
}

impl Deferred {
    pub(super) fn new(cg: &mut Codegen, cursors: &mut Cursors, words: usize) -> Deferred {
        Deferred { waiting: cursors.keep(cg, WAITING), words }
    }

    /// Runs `relax` on the target and the words of each edge that the host has numbered. A word that was not kept is 0.
    pub(super) fn relax_numbered<const N: usize>(
        self,
        cg: &mut Codegen,
        packing: &Packing,
        relax: impl FnOnce(&mut Codegen, Reg, [Reg; N], Label) -> Flow<()>,
    ) -> Flow<()> {
        let (edges, zero) = (cg.array(EDGES), cg.code.constant(0));
        let (cursor, end) = (cg.code.variable(zero), Cursors::load(cg, NUMBERED, Interval::ANY));
        flow::block(cg, |cg, finished| {
            let top = cg.code.begin_loop();
            flow::guard_that(cg, Alu::Less, cursor, end, finished)?;
            let mut load = |offset: usize| {
                let index = cg.code.with(Alu::Add, cursor, offset as i64);
                cg.code.load(edges, 8, index, Interval::ANY)
            };
            let (target, words) =
                (load(0), std::array::from_fn(|word| if word < self.words { load(1 + word) } else { zero }));
            cg.code.increase(cursor, (1 + self.words + packing.key_words) as i64);
            flow::block(cg, |cg, done| relax(cg, target, words, done))?;
            cg.code.jump(top);
            Err(codegen::Stop::Unreachable)
        })
    }

    /// Must come before the moves of each state.
    pub(super) fn make_room(self, cg: &mut Codegen) -> Flow<()> {
        let edges = cg.array(EDGES);
        codegen::make_room(cg, edges, self.waiting)
    }

    /// Gives the target's number if it has the source's key. Otherwise lists the edge and jumps to `done`.
    pub(super) fn number_or_defer<const N: usize>(
        self,
        cg: &mut Codegen,
        source: &Source<'_>,
        edge: &Edge<'_>,
        words: impl FnOnce(&mut Codegen) -> Flow<[Reg; N]>,
        done: Label,
    ) -> Flow<Reg> {
        source.if_other_key(cg, &edge.target, |cg, dense, key| {
            let (edges, words) = (cg.array(EDGES), words(cg)?);
            codegen::append(cg, edges, self.waiting, &[&[dense], &words[..self.words], key].concat())?;
            flow::jump(cg, done)
        })?;
        Ok(edge.target.number)
    }

    /// Pauses unless every edge so far has been relaxed.
    pub(super) fn complete(self, cg: &mut Codegen) -> Flow<()> {
        let is_complete = cg.code.with(Alu::Equal, self.waiting, 0);
        flow::exit_unless(cg, is_complete, Status::Paused)
    }
}

/// Numbers the targets of the edges that a kernel has listed since it last resumed.
pub(super) fn number_targets(space: &mut Space, words: usize, budget: &Budget) -> Attempt<()> {
    let (used, machine) = (space.cursor(WAITING), &mut space.compiled.machine);
    machine.runtime.keys.intern_all(&mut machine.memory, EDGES, used as usize, 1 + words, budget)?;
    space.set_cursor(NUMBERED, used);
    space.set_cursor(WAITING, 0);
    Ok(())
}
