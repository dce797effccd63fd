//! Runs a kernel one instruction at a time, with every access checked, until a loop is worth machine code.

use super::program::Op;
#[cfg(feature = "jit")]
pub(crate) use super::tiers::CodeCache;
#[cfg(feature = "jit")]
use super::tiers::Tiers;
use super::{Array, Host, Memory, Program, Reg};
use crate::budget::Backend;

pub(crate) struct Kernel {
    program: Program,
    /// The program's constants come first.
    registers: Vec<i64>,
    #[cfg(feature = "jit")]
    tiers: Tiers,
}

/// Without machine code there is nothing to share between kernels.
#[cfg(not(feature = "jit"))]
#[derive(Default)]
pub(crate) struct CodeCache {}

impl Kernel {
    /// `expected` is a guess at how many turns the kernel's main loop will take.
    #[cfg_attr(not(feature = "jit"), expect(unused_variables))]
    pub(crate) fn new(program: Program, cache: &CodeCache, backend: Backend, expected: u64) -> Kernel {
        let mut registers = program.constants.clone();
        registers.resize(program.registers, 0);
        Kernel {
            #[cfg(feature = "jit")]
            tiers: Tiers::new(&program, cache, backend, expected),
            program,
            registers,
        }
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    #[inline]
    pub(crate) fn is_machine_code(&self) -> bool {
        #[cfg(feature = "jit")]
        return self.tiers.is_whole();
        #[cfg(not(feature = "jit"))]
        false
    }

    /// Runs the kernel until it exits, and returns its status.
    #[inline]
    pub(crate) fn run(&mut self, memory: &mut Memory, host: &mut dyn Host) -> u8 {
        memory.extents();
        #[cfg(feature = "jit")]
        if let Some(exit) = self.tiers.run_whole(&self.program, &mut self.registers, memory, host) {
            let Op::Exit(status) = self.program.ops[exit] else { unreachable!("the whole kernel ends at an exit") };
            return status;
        }
        self.interpret(memory, host)
    }

    #[cfg_attr(not(feature = "jit"), expect(unused_variables, unused_assignments))]
    fn interpret(&mut self, memory: &mut Memory, host: &mut dyn Host) -> u8 {
        let (ops, registers) = (&self.program.ops[..], &mut self.registers[..]);
        let (mut next, mut steps) = (0, 0u64);
        loop {
            let op = &ops[next];
            next += 1;
            steps += 1;
            let read = |reg: Reg| registers[reg.0 as usize];
            let array = |reg: Reg| Array(read(reg) as usize);
            let (to, value) = match *op {
                Op::Compute(to, alu, a, b) => (to, alu.apply(read(a), read(b))),
                Op::Select(to, flag, yes, no) => (to, if read(flag) != 0 { read(yes) } else { read(no) }),
                Op::Copy(to, from) => (to, read(from)),
                Op::Load(to, from, width, index) => (to, load(memory.bytes(array(from)), width, read(index))),
                Op::Capacity(to, of) => (to, memory.bytes(array(of)).len() as i64 / 8),
                Op::Call(to, call, a, b) => {
                    let result = host.call(call.site, [read(a), read(b)], memory);
                    memory.extents();
                    (to, result)
                }
                Op::Store(to, width, index, value) => {
                    store(memory.bytes_mut(array(to)), width, read(index), read(value));
                    continue;
                }
                Op::Assert(reg, low, high) => {
                    let (value, range) = (read(reg), read(low)..=read(high));
                    assert!(range.contains(&value), "instruction {}: {value} is not in {range:?}", next - 1);
                    continue;
                }
                Op::Jump(target) => {
                    next = target.0 as usize;
                    continue;
                }
                Op::Branch(alu, a, b, target) => {
                    if alu.apply(read(a), read(b)) != 0 {
                        next = target.0 as usize;
                    }
                    continue;
                }
                Op::Enter => {
                    #[cfg(feature = "jit")]
                    self.tiers.enter(next, steps);
                    continue;
                }
                Op::Loop => {
                    #[cfg(feature = "jit")]
                    if self.tiers.is_hot(next - 1, steps) {
                        next = self
                            .tiers
                            .run_loop(&self.program, next - 1, &mut steps, registers, memory, host)
                            .unwrap_or(next);
                    }
                    continue;
                }
                Op::Exit(status) => {
                    #[cfg(feature = "jit")]
                    self.tiers.finish_run(steps);
                    return status;
                }
                Op::Mark(_) => unreachable!("a finished program has no marks"),
            };
            registers[to.0 as usize] = value;
        }
    }
}

#[inline]
fn load(bytes: &[u8], width: u8, index: i64) -> i64 {
    let index = usize::try_from(index).unwrap_or(usize::MAX);
    match width {
        1 => (bytes[index] as i8).into(),
        2 => i16::from_ne_bytes(bytes.as_chunks().0[index]).into(),
        4 => i32::from_ne_bytes(bytes.as_chunks().0[index]).into(),
        _ => i64::from_ne_bytes(bytes.as_chunks().0[index]),
    }
}

#[inline]
fn store(bytes: &mut [u8], width: u8, index: i64, value: i64) {
    let index = usize::try_from(index).unwrap_or(usize::MAX);
    match width {
        1 => bytes[index] = value as u8,
        2 => bytes.as_chunks_mut().0[index] = (value as i16).to_ne_bytes(),
        4 => bytes.as_chunks_mut().0[index] = (value as i32).to_ne_bytes(),
        _ => bytes.as_chunks_mut().0[index] = value.to_ne_bytes(),
    }
}
