//! Sets. Those made from the board, which may hold a million cells, are kept as bits.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::{Shape, Value};

/// The two forms are equal, ordered and hashed by their items alone.
#[derive(Clone, Debug)]
pub(crate) struct Set(Form);

#[derive(Clone, Debug)]
enum Form {
    Sorted(Vec<Value>),
    Cells(Cells),
}

#[derive(Clone, Debug)]
struct Cells {
    shape: Shape,
    /// One bit for each index of the shape.
    bits: Vec<u64>,
    len: usize,
    /// The members' indices, listed when one is first asked for by its place.
    listed: OnceLock<Vec<usize>>,
}

impl Set {
    /// `bits` has a bit for each index of the shape, and none set in the margin.
    pub(crate) fn from_cell_bits(shape: Shape, bits: Vec<u64>) -> Set {
        let len = bits.iter().map(|word| word.count_ones() as usize).sum();
        Set(Form::Cells(Cells { shape, bits, len, listed: OnceLock::new() }))
    }

    pub(crate) fn from_indices(shape: Shape, indices: impl IntoIterator<Item = usize>) -> Set {
        let mut bits = vec![0u64; shape.slots().div_ceil(64)];
        indices.into_iter().for_each(|index| bits[index / 64] |= 1 << (index % 64));
        Set::from_cell_bits(shape, bits)
    }

    /// `items` must not repeat.
    pub(crate) fn from_ascending(items: Vec<Value>) -> Set {
        Set(Form::Sorted(items))
    }

    /// The items, unless the set is kept as bits.
    #[inline]
    pub(crate) fn listed(&self) -> Option<&[Value]> {
        match &self.0 {
            Form::Sorted(items) => Some(items),
            Form::Cells(_) => None,
        }
    }

    /// The items of a set that does not hold cells, for a change that keeps them ascending and distinct.
    pub(crate) fn listed_mut(&mut self) -> &mut Vec<Value> {
        match &mut self.0 {
            Form::Sorted(items) => items,
            Form::Cells(_) => unreachable!("checked not to be a set of cells"),
        }
    }

    /// The words that hold its bits, if it is kept that way.
    pub(crate) fn words(&self) -> usize {
        match &self.0 {
            Form::Sorted(_) => 0,
            Form::Cells(cells) => cells.bits.len(),
        }
    }

    /// The set as one bit for each index of `shape`, if it is kept that way.
    pub(crate) fn cell_bits(&self, shape: Shape) -> Option<&[u64]> {
        match &self.0 {
            Form::Cells(cells) if cells.shape == shape => Some(&cells.bits),
            _ => None,
        }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.0 {
            Form::Sorted(items) => items.len(),
            Form::Cells(cells) => cells.len,
        }
    }

    pub(crate) fn iter(&self) -> Items<'_> {
        match &self.0 {
            Form::Sorted(items) => Items::Listed(items.iter()),
            Form::Cells(cells) => Items::Cells(cells.shape, Ones::new(&cells.bits)),
        }
    }

    pub(crate) fn get(&self, place: usize) -> Option<Value> {
        match &self.0 {
            Form::Sorted(items) => items.get(place).cloned(),
            Form::Cells(cells) => {
                let listed = cells.listed.get_or_init(|| Ones::new(&cells.bits).collect());
                Some(Value::Cell(cells.shape.point(*listed.get(place)?)))
            }
        }
    }

    pub(crate) fn contains(&self, item: &Value) -> bool {
        match &self.0 {
            Form::Sorted(items) => items.binary_search(item).is_ok(),
            Form::Cells(cells) => cells.shape.index(item.point()).is_some_and(|index| cells.has(index)),
        }
    }

    pub(crate) fn insert(&mut self, item: Value) {
        match &mut self.0 {
            Form::Sorted(items) => {
                if let Err(place) = items.binary_search(&item) {
                    items.insert(place, item);
                }
            }
            Form::Cells(cells) => match cells.shape.index(item.point()) {
                Some(index) => cells.put(index, true),
                None => *self = self.iter().chain([item]).collect(),
            },
        }
    }

    pub(crate) fn remove(&mut self, item: &Value) {
        match &mut self.0 {
            Form::Sorted(items) => {
                if let Ok(place) = items.binary_search(item) {
                    items.remove(place);
                }
            }
            Form::Cells(cells) => {
                if let Some(index) = cells.shape.index(item.point()) {
                    cells.put(index, false);
                }
            }
        }
    }

    pub(crate) fn union(&self, other: &Set) -> Set {
        self.wordwise(other, |a, b| a | b).unwrap_or_else(|| self.iter().chain(other.iter()).collect())
    }

    pub(crate) fn difference(&self, other: &Set) -> Set {
        self.wordwise(other, |a, b| a & !b)
            .unwrap_or_else(|| self.iter().filter(|item| !other.contains(item)).collect())
    }

    /// `None` unless both sets are kept as bits of one shape.
    pub(crate) fn intersection_of_bits(&self, other: &Set) -> Option<Set> {
        self.wordwise(other, |a, b| a & b)
    }

    /// The same set, kept as bits if it holds only cells of `shape` and that takes less room.
    pub(crate) fn compacted(self, shape: Shape) -> Set {
        let Form::Sorted(items) = &self.0 else { return self };
        if items.len() * size_of::<Value>() < shape.slots() / 8 + size_of::<Cells>() {
            return self;
        }
        let index = |item: &Value| if let Value::Cell(cell) = item { shape.index(*cell) } else { None };
        match items.iter().map(index).collect::<Option<Vec<usize>>>() {
            Some(indices) => Set::from_indices(shape, indices),
            None => self,
        }
    }

    fn wordwise(&self, other: &Set, op: impl Fn(u64, u64) -> u64) -> Option<Set> {
        let Form::Cells(cells) = &self.0 else { return None };
        let bits = cells.bits.iter().zip(other.cell_bits(cells.shape)?).map(|(a, b)| op(*a, *b));
        Some(Set::from_cell_bits(cells.shape, bits.collect()))
    }
}

impl Cells {
    fn has(&self, index: usize) -> bool {
        self.bits[index / 64] >> (index % 64) & 1 == 1
    }

    fn put(&mut self, index: usize, member: bool) {
        if self.has(index) != member {
            self.bits[index / 64] ^= 1 << (index % 64);
            self.len = if member { self.len + 1 } else { self.len - 1 };
            self.listed.take();
        }
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Set {
        let mut items: Vec<Value> = items.into_iter().collect();
        // The stable sort merges runs, which is what a union hands it.
        items.sort();
        items.dedup();
        Set(Form::Sorted(items))
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Set) -> bool {
        self.len() == other.len() && self.cmp(other).is_eq()
    }
}

impl Eq for Set {}

impl Ord for Set {
    fn cmp(&self, other: &Set) -> Ordering {
        match (&self.0, &other.0) {
            (Form::Sorted(a), Form::Sorted(b)) => a.cmp(b),
            (Form::Cells(a), Form::Cells(b)) if a.shape == b.shape => {
                if a.bits == b.bits {
                    Ordering::Equal
                } else {
                    Ones::new(&a.bits).cmp(Ones::new(&b.bits))
                }
            }
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Set {
    fn partial_cmp(&self, other: &Set) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Set {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|item| item.hash(state));
    }
}

/// The items of a list or a set.
pub(crate) enum Items<'a> {
    Listed(std::slice::Iter<'a, Value>),
    Cells(Shape, Ones<'a>),
}

impl Iterator for Items<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Items::Listed(items) => items.next().cloned(),
            Items::Cells(shape, ones) => Some(Value::Cell(shape.point(ones.next()?))),
        }
    }
}

/// The places of the set bits, ascending.
pub(crate) struct Ones<'a> {
    words: &'a [u64],
    next_word: usize,
    rest: u64,
}

impl Ones<'_> {
    pub(crate) fn new(words: &[u64]) -> Ones<'_> {
        Ones { words, next_word: 0, rest: 0 }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            self.rest = *self.words.get(self.next_word)?;
            self.next_word += 1;
        }
        let place = (self.next_word - 1) * 64 + self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(place)
    }
}
