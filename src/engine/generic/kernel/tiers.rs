//! Decides which parts of a kernel are worth machine code.
//!
//! The unit is a *region*: one loop, or the whole kernel. A loop is compiled once a single run of it has taken as long
//! on the interpreter as compiling it would, and machine code takes over at its header. A short inner loop never gets
//! that far, so it is compiled as part of the first loop round it that does. The whole kernel is compiled once all its
//! runs together have taken that long.
//!
//! The cases of one input often give kernels that differ only in their constants. They share one cache entry, whose
//! code reads from the registers just those constants that have been seen to differ.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::jit::{self, Code};
use super::program::Op;
use super::{Host, Memory, Program};
use crate::budget::Backend;

/// Compiling takes about as long as interpreting this many instructions, and so many more for each of its own.
const COMPILE_STEPS: (u64, u64) = (30_000, 300);
/// Entering and leaving machine code takes about as long as interpreting this many instructions.
const ENTRY_STEPS: u64 = 20;
/// A script that keeps changing what its kernels depend on must not fill memory with code.
const MAX_ENTRIES: usize = 256;
/// Compiling cannot be interrupted, so a region with more instructions than this stays on the interpreter.
const MAX_REGION: usize = 16_000;

#[derive(Default)]
pub(crate) struct CodeCache(RefCell<FxHashMap<Vec<Op>, Rc<RefCell<Entry>>>>);

/// What the kernels with the same instructions share.
struct Entry {
    /// `None` where the kernels differ.
    constants: Vec<Option<i64>>,
    /// The instructions that all of them have interpreted.
    steps: u64,
    /// By the region's first instruction. `None` where machine code cannot be had.
    code: FxHashMap<usize, Option<Rc<Code>>>,
}

pub(super) struct Tiers {
    entry: Rc<RefCell<Entry>>,
    whole: Option<Rc<Code>>,
    /// The entry's count of steps at which to compile the whole kernel.
    threshold: u64,
    /// One for each instruction; only those of loop headers are used.
    loops: Vec<Loop>,
}

#[derive(Clone, Copy, Default)]
struct Loop {
    /// One past the last jump to the header, or to that of a loop inside.
    end: usize,
    /// The steps that one run of the loop must take before it is compiled.
    threshold: u64,
    /// The count of steps at which its current run passes that.
    due: u64,
}

impl Tiers {
    pub(super) fn new(program: &Program, cache: &CodeCache, backend: Backend, expected: u64) -> Tiers {
        let cost = |size: usize| COMPILE_STEPS.0 + COMPILE_STEPS.1 * size as u64;
        let mut loops = vec![Loop { threshold: u64::MAX, ..Loop::default() }; program.ops.len()];
        for (index, mut op) in program.ops.iter().copied().enumerate() {
            if let Some(header) = op.target().map(|target| target.0 as usize).filter(|header| *header <= index) {
                let threshold = match backend {
                    // A kernel with a main loop pauses often, and is then compiled whole.
                    Backend::Tiered if expected > 1 => 4 * cost(program.ops.len()),
                    Backend::Tiered => cost(index - header),
                    Backend::Loops => 8,
                    Backend::Checked | Backend::MachineCode => u64::MAX,
                };
                loops[header] = Loop { end: index + 1, threshold, due: 0 };
            }
        }
        // Jump threading may leave a loop's last jump in the middle of an inner loop. The region must hold all of that
        // one: machine code keeps the region's own registers to itself, so the interpreter must never come back into it
        // half way.
        for header in (0..loops.len()).rev() {
            let mut inner = header + 1;
            while inner < loops[header].end {
                loops[header].end = loops[header].end.max(loops[inner].end);
                inner += 1;
            }
        }
        let whole = cost(program.ops.len());
        let threshold = match (backend, expected.saturating_mul(program.ops.len() as u64)) {
            (Backend::Checked | Backend::Loops, _) => u64::MAX,
            (Backend::MachineCode, _) => 0,
            (Backend::Tiered, steps) if steps > 64 * whole => 0,
            (Backend::Tiered, steps) if steps > 4 * whole => whole / 8,
            (Backend::Tiered, _) => whole,
        };
        Tiers { entry: cache.insert(program), whole: None, threshold, loops }
    }

    #[inline]
    pub(super) fn is_whole(&self) -> bool {
        self.whole.is_some()
    }

    /// Runs the whole kernel as machine code, if it is worth that, and gives the exit that it came to.
    #[inline]
    pub(super) fn run_whole(
        &mut self,
        program: &Program,
        registers: &mut [i64],
        memory: &mut Memory,
        host: &mut dyn Host,
    ) -> Option<usize> {
        if self.whole.is_none() && self.entry.borrow().steps >= self.threshold {
            self.whole = self.code(program, 0..program.ops.len());
            self.threshold = u64::MAX;
        }
        Some(self.whole.as_ref()?.run(registers, memory, host))
    }

    #[inline]
    pub(super) fn enter(&mut self, header: usize, steps: u64) {
        let own = &mut self.loops[header];
        own.due = steps.saturating_add(own.threshold);
    }

    #[inline]
    pub(super) fn is_hot(&self, header: usize, steps: u64) -> bool {
        steps >= self.loops[header].due
    }

    /// Runs a loop as machine code, and gives the instruction at which the interpreter goes on.
    #[inline(never)]
    pub(super) fn run_loop(
        &mut self,
        program: &Program,
        header: usize,
        steps: &mut u64,
        registers: &mut [i64],
        memory: &mut Memory,
        host: &mut dyn Host,
    ) -> Option<usize> {
        let code = self.code(program, header..self.loops[header].end);
        let own = &mut self.loops[header];
        (own.threshold, own.due) = if code.is_some() { (0, 0) } else { (u64::MAX, u64::MAX) };
        *steps += ENTRY_STEPS;
        Some(code?.run(registers, memory, host))
    }

    #[inline]
    pub(super) fn finish_run(&mut self, steps: u64) {
        self.entry.borrow_mut().steps += steps;
    }

    fn code(&self, program: &Program, region: Range<usize>) -> Option<Rc<Code>> {
        if region.len() > MAX_REGION {
            return None;
        }
        let Entry { constants, code, .. } = &mut *self.entry.borrow_mut();
        code.entry(region.start).or_insert_with(|| jit::compile(program, region, constants).map(Rc::new)).clone()
    }
}

impl CodeCache {
    /// The entry for a program. Its code is dropped if that has baked in a constant which this program does not share.
    fn insert(&self, program: &Program) -> Rc<RefCell<Entry>> {
        let mut entries = self.0.borrow_mut();
        if entries.len() >= MAX_ENTRIES {
            entries.clear();
        }
        let shared = entries.entry(program.ops.clone()).or_insert_with(|| {
            let constants = program.constants.iter().copied().map(Some).collect();
            Rc::new(RefCell::new(Entry { constants, steps: 0, code: FxHashMap::default() }))
        });
        let Entry { constants, steps, code } = &mut *shared.borrow_mut();
        for (common, own) in constants.iter_mut().zip(&program.constants) {
            if common.take_if(|common| common != own).is_some() && !code.is_empty() {
                code.clear();
                *steps = 0;
            }
        }
        Rc::clone(shared)
    }
}
