//! The arrays that a kernel reads and writes.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Array {
    Buffer(Buffer),
    /// The tile codes of the board that the search starts from.
    Board,
    /// An index into `Memory::tables`.
    Table(u32),
}

/// The arrays that can change while a kernel runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Buffer {
    /// Where the search stands between runs.
    Cursors,
    /// Values that are fixed during one search and may differ in the next.
    Inputs,
    /// The arguments and results of calls to the host.
    Scratch,
    Queue,
    /// The states found where paths may end.
    Ends,
    /// The edges that the search asked to have recorded.
    Log,
    /// What the search knows of each state.
    Marks,
    /// How often each hub has been expanded, or each state entered.
    Claims,
    /// The words of each mode.
    Modes,
}

pub(super) const BUFFERS: usize = Buffer::Modes as usize + 1;

/// A read-only array. Its bytes are aligned for the width at which it is read.
pub(crate) trait Table {
    fn bytes(&self) -> &[u8];
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(super) buffers: [Vec<i64>; BUFFERS],
    pub(super) tables: Vec<Rc<dyn Table>>,
}

impl Memory {
    pub(crate) fn new(tables: Vec<Rc<dyn Table>>) -> Memory {
        Memory { tables, ..Memory::default() }
    }

    #[inline]
    pub(super) fn bytes<'m>(&'m self, array: Array, board: &'m [u8]) -> &'m [u8] {
        match array {
            Array::Buffer(buffer) => bytemuck::cast_slice(&self[buffer]),
            Array::Board => board,
            Array::Table(table) => self.tables[table as usize].bytes(),
        }
    }

    /// Two different buffers at once.
    pub(crate) fn pair(&mut self, a: Buffer, b: Buffer) -> [&mut Vec<i64>; 2] {
        self.buffers.get_disjoint_mut([a as usize, b as usize]).expect("two different buffers")
    }
}

impl Index<Buffer> for Memory {
    type Output = Vec<i64>;

    #[inline]
    fn index(&self, buffer: Buffer) -> &Vec<i64> {
        &self.buffers[buffer as usize]
    }
}

impl IndexMut<Buffer> for Memory {
    #[inline]
    fn index_mut(&mut self, buffer: Buffer) -> &mut Vec<i64> {
        &mut self.buffers[buffer as usize]
    }
}

/// Does for a kernel what it cannot do itself. It may grow the buffers.
pub(crate) trait Host {
    fn call(&mut self, site: u32, memory: &mut Memory) -> i64;
}
