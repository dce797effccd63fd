//! The arrays that a kernel reads and writes.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::value::Value;

/// The number of an array. A kernel holds it in a register like any other integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Array(pub(crate) usize);

enum Storage {
    Words(Vec<i64>),
    /// A grid or a table of costs, whose codes are read where they lie; or any other value, which has no bytes.
    Value(Value),
}

#[derive(Default)]
pub(crate) struct Memory {
    arrays: Vec<Storage>,
    /// The array that holds a board which the kernel writes.
    writable: Option<Array>,
    /// The address of each array and its capacity in words, for machine code.
    extents: Vec<[usize; 2]>,
    /// The arrays that may have moved since their extents were taken.
    stale: Vec<Array>,
}

/// Does for a kernel what it cannot do itself.
pub(crate) trait Host {
    fn call(&mut self, site: u32, arguments: [i64; 2], memory: &mut Memory) -> i64;
}

impl Memory {
    pub(crate) fn add(&mut self, words: Vec<i64>) -> Array {
        let array = Array(self.arrays.len());
        self.arrays.push(Storage::Words(words));
        self.extents.push([0; 2]);
        self.stale.push(array);
        array
    }

    pub(crate) fn len(&self) -> usize {
        self.arrays.len()
    }

    /// Lets the kernel write the board in this array. A board that is shared is copied first.
    pub(crate) fn allow_writes(&mut self, board: Array) {
        self.writable = Some(board);
    }

    #[inline]
    pub(crate) fn put_value(&mut self, array: Array, value: Value) {
        *self.storage_mut(array) = Storage::Value(value);
    }

    /// Leaves an empty array of words in its place.
    #[inline]
    pub(crate) fn take_value(&mut self, array: Array) -> Option<Value> {
        match std::mem::replace(self.storage_mut(array), Storage::Words(Vec::new())) {
            Storage::Value(value) => Some(value),
            Storage::Words(_) => None,
        }
    }

    #[inline]
    pub(crate) fn value(&self, array: Array) -> &Value {
        let Storage::Value(value) = &self.arrays[array.0] else { unreachable!("{array:?} holds words") };
        value
    }

    #[inline]
    pub(crate) fn value_mut(&mut self, array: Array) -> &mut Value {
        let Storage::Value(value) = self.storage_mut(array) else { unreachable!("{array:?} holds words") };
        value
    }

    /// Two different arrays of words at once.
    #[inline]
    pub(crate) fn pair(&mut self, a: Array, b: Array) -> [&mut Vec<i64>; 2] {
        self.stale.extend([a, b]);
        self.arrays.get_disjoint_mut([a.0, b.0]).expect("two different arrays").map(Storage::words_mut)
    }

    /// `pair`, for arrays that stay where they are.
    #[inline]
    pub(crate) fn fixed_pair(&mut self, a: Array, b: Array) -> [&mut [i64]; 2] {
        self.arrays
            .get_disjoint_mut([a.0, b.0])
            .expect("two different arrays")
            .map(|storage| &mut storage.words_mut()[..])
    }

    /// The words of an array, which cannot move through this reference.
    #[inline]
    pub(crate) fn words_mut(&mut self, array: Array) -> &mut [i64] {
        self.arrays[array.0].words_mut()
    }

    #[inline]
    fn storage_mut(&mut self, array: Array) -> &mut Storage {
        if self.stale.last() != Some(&array) {
            self.stale.push(array);
        }
        &mut self.arrays[array.0]
    }

    #[inline]
    pub(super) fn bytes(&self, array: Array) -> &[u8] {
        match &self.arrays[array.0] {
            Storage::Words(words) => bytemuck::cast_slice(words),
            Storage::Value(Value::Grid(board)) => board.store().bytes(),
            Storage::Value(Value::Costs(costs)) => costs.store().bytes(),
            Storage::Value(_) => &[],
        }
    }

    #[inline]
    pub(super) fn bytes_mut(&mut self, array: Array) -> &mut [u8] {
        match &mut self.arrays[array.0] {
            Storage::Words(words) => bytemuck::cast_slice_mut(words),
            Storage::Value(Value::Grid(board)) if self.writable == Some(array) => Arc::make_mut(board).bytes_mut(),
            Storage::Value(_) => unreachable!("{array:?} is read-only"),
        }
    }

    /// Brings the extents up to date, and gives them.
    #[inline]
    pub(super) fn extents(&mut self) -> &[[usize; 2]] {
        if !self.stale.is_empty() {
            self.refresh();
        }
        &self.extents
    }

    #[inline(never)]
    fn refresh(&mut self) {
        while let Some(array) = self.stale.pop() {
            let is_writable = self.writable == Some(array);
            let (address, len) = match &mut self.arrays[array.0] {
                Storage::Words(words) => (words.as_mut_ptr().expose_provenance(), words.len()),
                Storage::Value(Value::Grid(board)) if is_writable => {
                    let bytes = Arc::make_mut(board).bytes_mut();
                    (bytes.as_mut_ptr().expose_provenance(), bytes.len() / 8)
                }
                Storage::Value(_) => (self.bytes(array).as_ptr().expose_provenance(), self.bytes(array).len() / 8),
            };
            self.extents[array.0] = [address, len];
        }
    }
}

impl Storage {
    #[inline]
    fn words_mut(&mut self) -> &mut Vec<i64> {
        let Storage::Words(words) = self else { unreachable!("the array holds a value") };
        words
    }
}

impl Index<Array> for Memory {
    type Output = Vec<i64>;

    #[inline]
    fn index(&self, array: Array) -> &Vec<i64> {
        let Storage::Words(words) = &self.arrays[array.0] else { unreachable!("{array:?} holds a value") };
        words
    }
}

impl IndexMut<Array> for Memory {
    #[inline]
    fn index_mut(&mut self, array: Array) -> &mut Vec<i64> {
        self.storage_mut(array).words_mut()
    }
}
