//! The visited set of a best-first search. An entry of 0 means that the state has not been reached.

use super::TABLE;
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{Codegen, Flow};
use crate::engine::generic::kernel::{Alu, Interval, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Visited {
    Bits,
    /// The lowest `bits` of a state's number are a counter, and the states that differ only there share an entry: one
    /// more than the best rank of the counter so far. The rank is the counter with the bits of `flip` inverted. With no
    /// bits this is a byte for each state.
    Ranks {
        bits: u32,
        flip: i64,
    },
    /// `top` less the least cost so far.
    Costs {
        is_wide: bool,
    },
}

/// With a counter, a state's number may be too large for a `usize` although its entry's index is not.
#[inline]
fn index_of(state: i64, shift: u32) -> usize {
    (state as u64 >> shift) as usize
}

impl Visited {
    /// The bytes in an entry.
    #[inline]
    pub(super) fn width(self) -> usize {
        match self {
            Visited::Ranks { bits: ..7, .. } => 1,
            Visited::Ranks { .. } | Visited::Costs { is_wide: false } => 4,
            Visited::Bits | Visited::Costs { is_wide: true } => 8,
        }
    }

    /// A state's number, shifted right by this, is the index of its entry.
    #[inline]
    pub(super) fn shift(self) -> u32 {
        match self {
            Visited::Bits => 6,
            Visited::Ranks { bits, .. } => bits,
            Visited::Costs { .. } => 0,
        }
    }

    /// An entry that nothing can improve on. Bits have none.
    #[inline]
    pub(super) fn top(self) -> i64 {
        match self {
            Visited::Ranks { bits, .. } => 1 << bits,
            Visited::Costs { is_wide: false } => i32::MAX.into(),
            Visited::Bits | Visited::Costs { is_wide: true } => i64::MAX,
        }
    }

    #[inline]
    pub(super) fn get(self, table: &[i64], state: i64) -> i64 {
        let index = index_of(state, self.shift());
        match self.width() {
            1 => bytemuck::cast_slice::<i64, i8>(table)[index].into(),
            4 => bytemuck::cast_slice::<i64, i32>(table)[index].into(),
            _ => table[index],
        }
    }

    /// Records that a state is reached at no cost.
    #[inline]
    pub(super) fn add_start(self, table: &mut [i64], state: i64) {
        let (old, index) = (self.get(table, state), index_of(state, self.shift()));
        let new = match self {
            Visited::Bits => old | 1 << (state % 64),
            Visited::Ranks { bits, flip } => old.max((state & Interval::of_bits(bits).high ^ flip) + 1),
            Visited::Costs { .. } => self.top(),
        };
        match self.width() {
            1 => bytemuck::cast_slice_mut(table)[index] = new as i8,
            4 => bytemuck::cast_slice_mut(table)[index] = new as i32,
            _ => table[index] = new,
        }
    }

    /// For `Costs`: drops the states that have since been reached at less than `cost`.
    pub(super) fn retain_at_cost(self, table: &[i64], states: &mut Vec<i64>, cost: i64) {
        let (entry, narrow, mut kept) = (self.top() - cost, bytemuck::cast_slice::<i64, i32>(table), 0);
        // Which they are follows no pattern, so nothing here branches on it.
        for index in 0..states.len() {
            let state = states[index];
            states[kept] = state;
            kept += usize::from(
                entry == if self.width() == 4 { narrow[state as usize].into() } else { table[state as usize] },
            );
        }
        states.truncate(kept);
    }

    /// Sets the entries of these states to 0.
    #[inline]
    pub(super) fn remove(self, table: &mut [i64], states: &[i64]) {
        fn clear<E: bytemuck::Pod>(table: &mut [i64], states: &[i64], shift: u32) {
            let entries: &mut [E] = bytemuck::cast_slice_mut(table);
            states.iter().for_each(|state| entries[index_of(*state, shift)] = E::zeroed());
        }
        match self.width() {
            1 => clear::<i8>(table, states, self.shift()),
            4 => clear::<i32>(table, states, self.shift()),
            _ => clear::<i64>(table, states, self.shift()),
        }
    }

    /// The index of a state's entry, and the entry.
    pub(super) fn load(self, cg: &mut Codegen, state: Reg) -> (Reg, Reg) {
        let (table, index) = (cg.array(TABLE), cg.code.with(Alu::Shr, state, self.shift().into()));
        (index, cg.code.load(table, self.width(), index, Interval::ANY))
    }

    pub(super) fn store(self, cg: &mut Codegen, index: Reg, entry: Reg) {
        let table = cg.array(TABLE);
        cg.code.store(table, self.width(), index, entry);
    }

    /// The entry of `Costs` for a cost.
    pub(super) fn of_cost(self, cg: &mut Codegen, cost: Reg) -> Reg {
        let top = cg.code.constant(self.top());
        cg.code.compute(Alu::Sub, top, cost)
    }

    /// Goes on if reaching the state at this cost improves its entry, and gives the index and the new entry.
    pub(super) fn improve(self, cg: &mut Codegen, state: Reg, cost: Reg, otherwise: Label) -> Flow<(Reg, Reg)> {
        let (index, old) = self.load(cg, state);
        let new = match self {
            Visited::Bits => {
                let one = cg.code.constant(1);
                let bit = cg.code.compute(Alu::Shl, one, state);
                let seen = cg.code.compute(Alu::And, old, bit);
                flow::guard(cg, seen, false, otherwise)?;
                return Ok((index, cg.code.compute(Alu::Or, old, bit)));
            }
            Visited::Ranks { bits, flip } => {
                let counter = cg.code.with(Alu::And, state, Interval::of_bits(bits).high);
                let rank = cg.code.with(Alu::Xor, counter, flip);
                flow::guard_that(cg, Alu::LessOrEqual, old, rank, otherwise)?;
                return Ok((index, cg.code.with(Alu::Add, rank, 1)));
            }
            Visited::Costs { .. } => self.of_cost(cg, cost),
        };
        flow::guard_that(cg, Alu::Less, old, new, otherwise).map(|()| (index, new))
    }
}
