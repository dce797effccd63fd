//! The table that `min cost per cell` gives.

use super::{Code, Point, Shape, Store, Value, with_store};

#[derive(Clone, Debug)]
pub(crate) struct CostTable {
    shape: Shape,
    /// The margin's mark stands for `infinity`.
    costs: Store,
}

impl CostTable {
    /// A table in which every cell is at `infinity`.
    pub(crate) fn new(shape: Shape) -> CostTable {
        CostTable { shape, costs: Store::I16(vec![i16::MIN; shape.slots()]) }
    }

    /// Records `cost` at a cell's index, unless a cost is there already: searches offer the least one first.
    #[inline]
    pub(crate) fn offer(&mut self, index: usize, cost: i64) {
        if self.costs.get(index).is_none() {
            self.costs.set(index, cost);
        }
    }

    /// Records pairs of an index that has no cost yet and its cost, in ascending order of cost.
    pub(crate) fn fill(&mut self, entries: &[[i64; 2]]) {
        fn write<C: Code>(costs: &mut [C], entries: &[[i64; 2]]) {
            entries.iter().for_each(|&[index, cost]| costs[index as usize] = C::narrow(cost).unwrap_or(C::OFF));
        }
        // The greatest cost widens the store for all.
        entries.last().into_iter().for_each(|&[index, cost]| self.costs.set(index as usize, cost));
        with_store!(&mut self.costs, costs => write(costs, entries));
    }

    pub(crate) fn get(&self, cell: Point) -> Value {
        self.shape.index(cell).and_then(|index| self.costs.get(index)).map_or(Value::Infinity, Value::Int)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// Stores each cost in at least so many bytes.
    pub(crate) fn widen(&mut self, width: usize) {
        self.costs.widen_to(width);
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
        let is_comparable = self.costs.width() == other.costs.width();
        if is_comparable { self.costs.bytes() == other.costs.bytes() } else { self.cmp(other).is_eq() }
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
