//! The constant tables of a kernel.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Specialiser;
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg, Table};
use crate::model::{Measure, Scan};
use crate::value::{Set, Shape, Store, TileSet, Value};

#[derive(Default)]
pub(crate) struct Tables {
    all: Vec<Rc<dyn Table>>,
    made: FxHashMap<Key, Made>,
    /// Sets computed from the board, so that each use finds the same one, and the same table.
    pub(super) scans: Vec<(Derived, Value)>,
}

#[derive(PartialEq)]
pub(super) enum Derived {
    Measure(Measure),
    Scan(Scan, TileSet),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Items(Vec<i64>),
    /// The place of each cell among these.
    Places(Rc<[Value]>),
    /// Something made from the value at this address, which the table keeps alive.
    Shared(usize),
    /// The cells with tile codes in this range, ordered by code, and where each code starts among them.
    CellsByTile(Interval),
    TileStarts(Interval),
    /// By this divisor, of so many numbers from 0 on.
    Remainders(i64, i64),
}

#[derive(Clone, Copy)]
pub(super) struct Made {
    pub(super) array: Array,
    pub(super) width: usize,
}

impl Tables {
    pub(crate) fn all(&self) -> Vec<Rc<dyn Table>> {
        self.all.clone()
    }

    pub(super) fn get(&self, key: &Key) -> Option<Made> {
        self.made.get(key).copied()
    }

    /// `make` gives the table and the width of its items.
    pub(super) fn make<T: Table + 'static>(&mut self, key: Key, make: impl FnOnce() -> (T, usize)) -> Made {
        *self.made.entry(key).or_insert_with(|| {
            let (table, width) = make();
            self.all.push(Rc::new(table));
            Made { array: Array::Table(self.all.len() as u32 - 1), width }
        })
    }
}

impl<T: bytemuck::Pod> Table for Vec<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

/// A further grid or a table of costs, read where it lies.
struct Stored(Value);

impl Table for Stored {
    fn bytes(&self) -> &[u8] {
        store_of(&self.0).bytes()
    }
}

pub(super) fn store_of(table: &Value) -> &Store {
    match table {
        Value::Grid(board) => board.store(),
        Value::Costs(costs) => costs.store(),
        other => unreachable!("checked to be a table: {other:?}"),
    }
}

/// One bit for each index of the board. It holds the value that it was made from, whose address is its key.
struct CellBits(Set, Shape, #[expect(dead_code)] Value);

impl Table for CellBits {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.cell_bits(self.1).expect("made as bits"))
    }
}

fn address(value: &Value) -> usize {
    match value {
        Value::List(items) => Arc::as_ptr(items).addr(),
        Value::Set(set) => Arc::as_ptr(set).addr(),
        Value::Grid(board) => Arc::as_ptr(board).addr(),
        Value::Costs(costs) => Arc::as_ptr(costs).addr(),
        other => unreachable!("not a shared value: {other:?}"),
    }
}

impl Specialiser<'_, '_> {
    /// `items[index - first]`, for an index that is known to be one of those.
    pub(super) fn lookup(&mut self, items: &[i64], first: i64, index: Reg) -> Reg {
        let span = Interval::new(first, first + (items.len() as i64 - 1));
        let used = self.code.range(index).meet(span).unwrap_or(Interval::one(first));
        let index = self.code.narrow(index, span);
        let live = &items[(used.low - first) as usize..=(used.high - first) as usize];
        let range = Interval::around(live.iter().copied()).expect("an interval is never empty");
        let slope = live.get(1).map_or(0, |second| second.wrapping_sub(live[0]));
        let result = if live.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == slope) {
            let scaled = self.code.with(Alu::Mul, index, slope);
            self.code.with(Alu::Add, scaled, live[0].wrapping_sub(used.low.wrapping_mul(slope)))
        } else if Interval::FLAG.covers(range) && live.len() <= 64 {
            let mask = live.iter().rev().fold(0, |mask: i64, flag| mask << 1 | flag);
            // A shift takes its count modulo 64, so a rotated mask needs no subtraction.
            let mask = self.code.constant(mask.rotate_left(used.low.rem_euclid(64) as u32));
            self.bit(mask, index)
        } else {
            let table = self.workshop.tables.make(Key::Items(items.to_vec()), || (items.to_vec(), 8));
            let place = self.code.with(Alu::Sub, index, first);
            self.code.load(table.array, 8, place, range)
        };
        self.code.narrow(result, range)
    }

    /// The bit of a word at a place, modulo 64.
    pub(super) fn bit(&mut self, word: Reg, place: Reg) -> Reg {
        let shifted = self.code.compute(Alu::Shr, word, place);
        self.code.with(Alu::And, shifted, 1)
    }

    /// The codes of a further grid or a table of costs.
    pub(super) fn stored(&mut self, table: &Value) -> Made {
        self.workshop.tables.make(Key::Shared(address(table)), || (Stored(table.clone()), store_of(table).width()))
    }

    /// A bit for each index of the board: whether its cell is in the list or set.
    pub(super) fn cell_bits(&mut self, cells: &Value) -> Array {
        let shape = self.shape;
        let make = || {
            let bits = match cells {
                Value::Set(set) if set.cell_bits(shape).is_some() => Set::clone(set),
                _ => Set::from_indices(shape, cells.items().filter_map(|cell| shape.index(cell.point()))),
            };
            (CellBits(bits, shape, cells.clone()), 8)
        };
        self.workshop.tables.make(Key::Shared(address(cells)), make).array
    }

    /// The place among `cells` of the cell at an index, or their number if it is not one of them.
    pub(super) fn place_among(&mut self, cells: &Rc<[Value]>, index: Reg) -> Reg {
        let shape = self.shape;
        if let Some(index) = self.code.value(index) {
            let place = cells.binary_search(&Value::Cell(shape.point(index as usize))).unwrap_or(cells.len());
            return self.code.constant(place as i64);
        }
        let table = self.workshop.tables.make(Key::Places(Rc::clone(cells)), || {
            let mut places = vec![cells.len() as i16; shape.slots()];
            let indices = cells.iter().filter_map(|cell| shape.index(cell.point()));
            indices.enumerate().for_each(|(place, index)| places[index] = place as i16);
            (places, 2)
        });
        self.code.load(table.array, table.width, index, Interval::below(cells.len() + 1))
    }
}
