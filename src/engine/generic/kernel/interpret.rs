//! Runs a kernel one instruction at a time, with every access checked.

use super::program::Op;
use super::{Array, Host, Memory, Program, Reg};

/// Returns the exit status and the number of instructions run. `registers` starts with the program's constants.
pub(super) fn run(
    program: &Program,
    registers: &mut [i64],
    memory: &mut Memory,
    board: &[u8],
    host: &mut dyn Host,
) -> (i64, u64) {
    let (mut next, mut steps) = (0, 0);
    loop {
        let op = program.ops[next];
        next += 1;
        steps += 1;
        let read = |reg: Reg| registers[reg.0 as usize];
        let (to, value) = match op {
            Op::Compute(to, alu, a, b) => (to, alu.apply(read(a), read(b))),
            Op::Select(to, flag, yes, no) => (to, if read(flag) != 0 { read(yes) } else { read(no) }),
            Op::Copy(to, from) => (to, read(from)),
            Op::Load(to, array, width, index) => (to, load(memory.bytes(array, board), width, read(index) as usize)),
            Op::Call(to, site) => (to, host.call(site, memory)),
            Op::Store(Array::Buffer(buffer), width, index, value) => {
                store(&mut memory[buffer], width, read(index) as usize, read(value));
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
            Op::Exit(status) => return (read(status), steps),
            Op::Store(..) | Op::Mark(_) => unreachable!("a finished program has no marks, and writes only buffers"),
        };
        registers[to.0 as usize] = value;
    }
}

#[inline]
fn load(bytes: &[u8], width: u8, index: usize) -> i64 {
    match width {
        1 => (bytes[index] as i8).into(),
        2 => i16::from_ne_bytes(bytes.as_chunks().0[index]).into(),
        4 => i32::from_ne_bytes(bytes.as_chunks().0[index]).into(),
        _ => i64::from_ne_bytes(bytes.as_chunks().0[index]),
    }
}

#[inline]
fn store(words: &mut [i64], width: u8, index: usize, value: i64) {
    match width {
        1 => bytemuck::cast_slice_mut(words)[index] = value as i8,
        2 => bytemuck::cast_slice_mut(words)[index] = value as i16,
        4 => bytemuck::cast_slice_mut(words)[index] = value as i32,
        _ => words[index] = value,
    }
}
