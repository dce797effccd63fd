//! Hashes values within a budget, and tells those that have been met before.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::order::{CHUNK, equal, leaf_work};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::Value;

/// Numbers distinct values in the order met.
#[derive(Clone, Default)]
pub(crate) struct Numbering {
    scalars: FxHashMap<Value, usize>,
    /// By hash, so that the table never hashes or compares them itself. A taken hash passes to the next free one.
    nested: FxHashMap<u64, (Value, usize)>,
}

impl Numbering {
    pub(crate) fn len(&self) -> usize {
        self.scalars.len() + self.nested.len()
    }

    /// A value met before is swapped for that one, so that they share storage.
    pub(crate) fn number(&mut self, value: &mut Value, budget: &Budget) -> Result<usize> {
        let next = self.len();
        budget.tick(1)?;
        if value.is_scalar() {
            if self.scalars.len() == self.scalars.capacity() {
                budget.reserve(2 * next * size_of::<(Value, usize)>())?;
            }
            return Ok(*self.scalars.entry(value.clone()).or_insert(next));
        }
        if self.nested.len() == self.nested.capacity() {
            budget.reserve(2 * next * size_of::<(u64, Value, usize)>())?;
        }
        let mut hash = hash(std::slice::from_ref(value), budget)?;
        loop {
            match self.nested.entry(hash) {
                Entry::Vacant(free) => return Ok(free.insert((value.clone(), next)).1),
                Entry::Occupied(taken) if equal(&taken.get().0, value, budget)? => {
                    value.clone_from(&taken.get().0);
                    return Ok(taken.get().1);
                }
                Entry::Occupied(_) => hash = hash.wrapping_add(1),
            }
        }
    }
}

pub(super) fn hash(values: &[Value], budget: &Budget) -> Result<u64> {
    let mut hasher = FxHasher::default();
    feed(values, &mut hasher, budget).map(|()| hasher.finish())
}

fn feed(values: &[Value], hasher: &mut FxHasher, budget: &Budget) -> Result<()> {
    values.len().hash(hasher);
    for chunk in values.chunks(CHUNK) {
        budget.tick(chunk.len().div_ceil(4) as u64)?;
        for value in chunk {
            match value.listed() {
                // A set of cells hashes its length and its items too, so both forms of a set agree.
                Some(items) => feed(items, hasher, budget)?,
                None if value.is_scalar() => value.hash(hasher),
                None => {
                    budget.tick(leaf_work(value))?;
                    match value {
                        Value::Set(cells) => cells.hash(hasher),
                        other => other.hash(hasher),
                    }
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::budget::Limits;
    use crate::value::{Set, Shape};

    #[test]
    fn both_forms_of_a_set_of_cells_get_one_number() {
        let (budget, shape) = (Budget::new(Limits::default()), Shape { layers: 1, rows: 2, cols: 3 });
        let bits = Value::Set(Arc::new(Set::from_indices(shape, shape.indices())));
        let (listed, fewer) = (Value::set(bits.items()), Value::set(bits.items().skip(1)));
        let mut numbering = Numbering::default();
        assert_eq!([bits, fewer, listed].map(|mut set| numbering.number(&mut set, &budget).unwrap()), [0, 1, 0]);
    }
}
