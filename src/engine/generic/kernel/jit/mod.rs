//! Runs a region of a kernel as machine code. This is the library's only `unsafe`. Large searches run 20 to 50 times as
//! fast as on the checked interpreter (measured on wall-breaker, crucible and teleporters).
//!
//! The code does what the interpreter does, less its bounds tests and assertions. It touches only the registers and
//! the arrays of the `Memory` that it is given, whose addresses it reads anew after every call, and it calls only
//! `call_host`. So it is sound exactly when no index is out of bounds, and that rests on the code generator:
//!
//! - an index into a table, a board or a visited set lies in an interval that `Builder` has derived, or that the code
//!   generator has stated through `assume_range`, and the array is at least that long;
//! - every append to a queue, a log or a list follows a test of the array's capacity, and every index into a list one
//!   of its length.
//!
//! Those statements are tested, not proved. `Backend::Checked` keeps a kernel on the interpreter, which tests every
//! access and asserts every stated range, and the language, reduction and random tests run on it and on machine code.

#![allow(unsafe_code)]

mod lower;

use std::mem::ManuallyDrop;
use std::ops::Range;

use cranelift_jit::JITModule;

use super::{Host, Memory, Program};

pub(super) struct Code {
    module: ManuallyDrop<JITModule>,
    entry: Entry,
    /// The number of registers of the program that it was made from.
    registers: usize,
}

/// Returns the instruction at which the region was left.
type Entry = unsafe extern "C" fn(*mut Frame<'_>, *mut i64) -> i64;

/// What machine code shares with `call_host`. `lower` knows the offsets of the first two fields.
#[repr(C)]
struct Frame<'r> {
    extents: *const [usize; 2],
    /// The result of the last call.
    result: i64,
    memory: &'r mut Memory,
    host: &'r mut dyn Host,
}

/// `constants` has those that may be baked in. `None` if this machine cannot run generated code.
pub(super) fn compile(program: &Program, region: Range<usize>, constants: &[Option<i64>]) -> Option<Code> {
    let (module, function) = lower::module(program, region, constants, call_host as *const u8)?;
    // SAFETY: `lower::module` gave the function this signature, in the platform's C convention.
    let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(function)) };
    Some(Code { module: ManuallyDrop::new(module), entry, registers: program.registers })
}

impl Code {
    #[inline]
    pub(super) fn run(&self, registers: &mut [i64], memory: &mut Memory, host: &mut dyn Host) -> usize {
        assert_eq!(registers.len(), self.registers);
        let mut frame = Frame { extents: memory.extents().as_ptr(), result: 0, memory, host };
        // SAFETY: the module, which holds the code, outlives the call. The code's accesses are in bounds by the
        // argument at the top of this file.
        unsafe { (self.entry)(&raw mut frame, registers.as_mut_ptr()) as usize }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: the module is taken only here. `run` borrows `self`, so its code is not running and cannot run again.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() };
    }
}

extern "C" fn call_host(frame: *mut Frame<'_>, site: i64, a: i64, b: i64) {
    // SAFETY: the code passes back the pointer that `run` gave it, and `run` does not use the frame meanwhile.
    let frame = unsafe { &mut *frame };
    frame.result = frame.host.call(site as u32, [a, b], frame.memory);
    frame.extents = frame.memory.extents().as_ptr();
}
