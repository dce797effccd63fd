//! The table that `min cost per cell` gives.

use super::{Point, Shape, Store, Value};

#[derive(Clone, Debug)]
pub(crate) struct CostTable {
    shape: Shape,
    /// The margin's mark stands for `infinity`.
    costs: Store,
}

impl CostTable {
    /// A table in which every cell is at `infinity`.
    pub(crate) fn new(shape: Shape) -> CostTable {
        CostTable { shape, costs: Store::I32(vec![i32::MIN; shape.slots()]) }
    }

    /// Records `cost` at a cell's index, unless a cost is there already: searches offer the least one first.
    #[inline]
    pub(crate) fn offer(&mut self, index: usize, cost: i64) {
        if self.costs.get(index).is_none() {
            self.costs.set(index, cost);
        }
    }

    /// `offer` for each index and cost.
    #[inline]
    pub(crate) fn offer_all(&mut self, mut offers: impl Iterator<Item = (usize, i64)>) {
        let mut large = None;
        if let Store::I32(costs) = &mut self.costs {
            large = offers.find(|&(index, cost)| match i32::try_from(cost) {
                Ok(cost) => {
                    costs[index] = if costs[index] == i32::MIN { cost } else { costs[index] };
                    false
                }
                Err(_) => true,
            });
        }
        large.into_iter().chain(offers).for_each(|(index, cost)| self.offer(index, cost));
    }

    pub(crate) fn get(&self, cell: Point) -> Value {
        self.shape.index(cell).and_then(|index| self.costs.get(index)).map_or(Value::Infinity, Value::Int)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.costs
    }

    fn entries(&self) -> impl Iterator<Item = Option<i64>> + '_ {
        self.shape.indices().map(|index| self.costs.get(index))
    }
}

// The language cannot compare tables, but a state that holds one is still compared and hashed.
impl PartialEq for CostTable {
    fn eq(&self, other: &CostTable) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for CostTable {}

impl Ord for CostTable {
    fn cmp(&self, other: &CostTable) -> std::cmp::Ordering {
        self.entries().cmp(other.entries())
    }
}

impl PartialOrd for CostTable {
    fn partial_cmp(&self, other: &CostTable) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl std::hash::Hash for CostTable {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.shape.hash(state);
    }
}
