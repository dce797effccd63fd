//! Decides when a kernel has run long enough on the interpreter to be worth machine code.
//!
//! The cases of one input give kernels that differ only in their constants. They share one count of work and one piece
//! of code, which reads from memory just those constants that have been seen to differ.

#[cfg(feature = "jit")]
use std::{cell::RefCell, rc::Rc};

use super::{Host, Memory, Program, interpret};
#[cfg(feature = "jit")]
use super::{jit, program::Op};

pub(crate) struct Kernel {
    program: Program,
    registers: Vec<i64>,
    #[cfg(feature = "jit")]
    tier: Tier,
}

#[derive(Default)]
pub(crate) struct CodeCache {
    #[cfg(feature = "jit")]
    families: rustc_hash::FxHashMap<Vec<Op>, Rc<RefCell<Family>>>,
}

impl CodeCache {
    /// `expected` is a guess at how many states or items the kernel will see; `usize::MAX` asks for machine code at once.
    #[cfg_attr(not(feature = "jit"), expect(unused_variables))]
    pub(crate) fn admit(&mut self, program: Program, expected: usize) -> Kernel {
        let mut registers = program.constants.clone();
        registers.resize(program.registers, 0);
        Kernel {
            #[cfg(feature = "jit")]
            tier: self.tier(&program, expected),
            program,
            registers,
        }
    }
}

impl Kernel {
    /// Runs the kernel until it exits, and returns its status.
    #[inline]
    pub(crate) fn run(&mut self, memory: &mut Memory, board: &[u8], host: &mut dyn Host) -> i64 {
        #[cfg(feature = "jit")]
        if let Some(linked) = &mut self.tier.linked {
            return linked.run(&self.program.constants, memory, board, host);
        }
        let (status, _steps) = interpret::run(&self.program, &mut self.registers, memory, board, host);
        #[cfg(feature = "jit")]
        self.tier.warm(&self.program, _steps);
        status
    }
}

/// Compiling takes about as long as interpreting this many instructions, and so many more for each of its own.
#[cfg(feature = "jit")]
const COMPILE_COST: (u64, u64) = (60_000, 400);

#[cfg(feature = "jit")]
struct Family {
    /// `None` where the members differ.
    constants: Vec<Option<i64>>,
    /// Instructions interpreted since the family last had fitting code.
    steps: u64,
    code: Option<Rc<jit::Code>>,
}

#[cfg(feature = "jit")]
struct Tier {
    family: Rc<RefCell<Family>>,
    /// The steps after which to compile.
    patience: u64,
    linked: Option<jit::Linked>,
}

#[cfg(feature = "jit")]
impl CodeCache {
    fn tier(&mut self, program: &Program, expected: usize) -> Tier {
        // A script that keeps changing what its searches depend on must not fill memory with code.
        if self.families.len() >= 256 {
            self.families.clear();
        }
        let family = self.families.entry(program.ops.clone()).or_insert_with(|| {
            let constants = program.constants.iter().copied().map(Some).collect();
            Rc::new(RefCell::new(Family { constants, steps: 0, code: None }))
        });
        let mut members = family.borrow_mut();
        members.welcome(program);
        let size = program.ops.len() as u64;
        let cost = COMPILE_COST.0 + COMPILE_COST.1 * size;
        let patience = match (expected as u64).saturating_mul(size) {
            work if work > 256 * cost => 0,
            work if work > 16 * cost => cost / 8,
            _ => cost,
        };
        let mut tier = Tier { family: Rc::clone(family), patience, linked: None };
        drop(members);
        tier.warm(program, 0);
        tier
    }
}

#[cfg(feature = "jit")]
impl Family {
    /// Drops the code if it has baked in a constant that this member does not share.
    fn welcome(&mut self, program: &Program) {
        for (shared, own) in self.constants.iter_mut().zip(&program.constants) {
            if shared.take_if(|shared| shared != own).is_some() && self.code.take().is_some() {
                self.steps = 0;
            }
        }
    }
}

#[cfg(feature = "jit")]
impl Tier {
    fn warm(&mut self, program: &Program, steps: u64) {
        let mut family = self.family.borrow_mut();
        family.steps += steps;
        if family.code.is_none() && family.steps >= self.patience {
            family.code = jit::compile(program, &family.constants).map(Rc::new);
            // Where machine code cannot be had, the interpreter goes on for good.
            self.patience = u64::MAX;
        }
        self.linked = family.code.clone().map(jit::Linked::new);
    }
}
