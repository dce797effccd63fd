//! Runs a kernel as machine code. This is the library's only `unsafe`; `docs/performance.md` has the measured gain.
//!
//! The code does just what the interpreter does, less its bounds tests. It is sound to leave them out because the
//! specialiser never writes an access that can miss: a cell's index stays within the board's margin, a table is as long
//! as the interval of its index, a state's number is below the size of the marks, and the buffers that are appended to
//! always have room for the fuel that is left. The tests run the same kernels on the interpreter, which checks each
//! access. A kernel has no other effect: it touches only these arrays, and calls only `call_host`.

#![allow(unsafe_code)]

mod lower;

use std::rc::Rc;

use memmap2::{Mmap, MmapMut};

use super::{Array, Host, Memory, Program};

pub(super) struct Code(Mmap);

/// Code, with the table of addresses through which it finds its arrays.
pub(super) struct Linked {
    code: Rc<Code>,
    addresses: Vec<usize>,
}

type Callback = extern "C" fn(*mut Context<'_>, u32) -> i64;
type Entry = unsafe extern "C" fn(*const usize, *mut Context<'_>, Callback) -> i64;

struct Context<'r> {
    memory: &'r mut Memory,
    host: &'r mut dyn Host,
    addresses: *mut usize,
}

const CONSTANTS_SLOT: usize = 0;
const BOARD_SLOT: usize = 1;
const FIRST_BUFFER_SLOT: usize = 2;
const FIRST_TABLE_SLOT: usize = FIRST_BUFFER_SLOT + super::memory::BUFFERS;

fn slot(array: Array) -> usize {
    match array {
        Array::Board => BOARD_SLOT,
        Array::Buffer(buffer) => FIRST_BUFFER_SLOT + buffer as usize,
        Array::Table(table) => FIRST_TABLE_SLOT + table as usize,
    }
}

/// `constants` has those that may be baked in. `None` if this machine cannot run generated code.
pub(super) fn compile(program: &Program, constants: &[Option<i64>]) -> Option<Code> {
    let bytes = lower::machine_code(program, constants)?;
    let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
    pages.copy_from_slice(&bytes);
    pages.make_exec().ok().map(Code)
}

impl Linked {
    pub(super) fn new(code: Rc<Code>) -> Linked {
        Linked { code, addresses: Vec::new() }
    }

    #[inline]
    pub(super) fn run(&mut self, constants: &[i64], memory: &mut Memory, board: &[u8], host: &mut dyn Host) -> i64 {
        if self.addresses.is_empty() {
            // A kernel always runs on one memory, whose tables neither move nor change.
            self.addresses.resize(FIRST_TABLE_SLOT, 0);
            self.addresses.extend(memory.tables.iter().map(|table| table.bytes().as_ptr().expose_provenance()));
        }
        self.addresses[CONSTANTS_SLOT] = constants.as_ptr().expose_provenance();
        self.addresses[BOARD_SLOT] = board.as_ptr().expose_provenance();
        let mut context = Context { memory, host, addresses: self.addresses.as_mut_ptr() };
        context.locate_buffers();
        // SAFETY: the pages hold one function of this signature, in the platform's C convention and with no relocations,
        // and they outlive the call. Its accesses are in bounds by the argument at the top of this file.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code.0.as_ptr());
            entry(context.addresses, &raw mut context, call_host)
        }
    }
}

impl Context<'_> {
    #[inline]
    fn locate_buffers(&mut self) {
        for (place, buffer) in self.memory.buffers.iter_mut().enumerate() {
            // SAFETY: the table has a slot for each buffer, and nothing else refers to it during a run.
            unsafe { self.addresses.add(FIRST_BUFFER_SLOT + place).write(buffer.as_mut_ptr().expose_provenance()) };
        }
    }
}

extern "C" fn call_host(context: *mut Context<'_>, site: u32) -> i64 {
    // SAFETY: the kernel passes back the pointer that `run` gave it, and `run` does not use the context meanwhile.
    let context = unsafe { &mut *context };
    let result = context.host.call(site, context.memory);
    // The host may have moved a buffer; the code reads their addresses anew after a call.
    context.locate_buffers();
    result
}
