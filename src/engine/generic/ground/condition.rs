//! Sets of a fluent's values, and conditions that give some fluents such a set.

use smallvec::SmallVec;

use super::Fluent;
use crate::value::Ones;

/// Places in a domain, as bits. The clear words at both ends are left out, so one cell of a large board is one word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Values {
    first_word: usize,
    words: SmallVec<[u64; 2]>,
}

impl Values {
    pub(crate) fn one(value: u16) -> Values {
        [value].into_iter().collect()
    }

    pub(crate) fn contains(&self, value: u16) -> bool {
        let word = self.words.get(usize::from(value / 64).wrapping_sub(self.first_word));
        word.is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    /// True if it is new.
    pub(crate) fn insert(&mut self, value: u16) -> bool {
        let word = usize::from(value / 64);
        if self.words.is_empty() {
            self.first_word = word;
        } else if word < self.first_word {
            self.words.insert_many(0, std::iter::repeat_n(0, self.first_word - word));
            self.first_word = word;
        }
        let (index, bit) = (word - self.first_word, 1 << (value % 64));
        if self.words.len() <= index {
            self.words.resize(index + 1, 0);
        }
        let is_new = self.words[index] & bit == 0;
        self.words[index] |= bit;
        is_new
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u16> + '_ {
        Ones::new(&self.words).map(|bit| (64 * self.first_word + bit) as u16)
    }

    pub(crate) fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The value, if there is exactly one.
    pub(crate) fn single(&self) -> Option<u16> {
        self.iter().next().filter(|_| self.len() == 1)
    }

    pub(crate) fn intersection(&self, other: &Values) -> Values {
        let first = self.first_word.max(other.first_word);
        let [own, more] = [self, other].map(|set| set.words.get(first - set.first_word..).unwrap_or_default());
        let words: SmallVec<[u64; 2]> = own.iter().zip(more).map(|(own, more)| own & more).collect();
        match words.iter().position(|word| *word != 0).zip(words.iter().rposition(|word| *word != 0)) {
            Some((low, high)) => Values { first_word: first + low, words: words[low..=high].into() },
            None => Values::default(),
        }
    }
}

impl FromIterator<u16> for Values {
    fn from_iter<I: IntoIterator<Item = u16>>(values: I) -> Values {
        let mut set = Values::default();
        values.into_iter().for_each(|value| _ = set.insert(value));
        set
    }
}

/// It holds where each of these fluents, which ascend, has one of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Condition(Vec<(Fluent, Values)>);

impl Condition {
    pub(crate) fn get(&self, fluent: Fluent) -> Option<&Values> {
        self.0.binary_search_by_key(&fluent, |(own, _)| *own).ok().map(|index| &self.0[index].1)
    }

    pub(crate) fn set(&mut self, fluent: Fluent, values: Values) {
        match self.0.binary_search_by_key(&fluent, |(own, _)| *own) {
            Ok(index) => self.0[index].1 = values,
            Err(index) => self.0.insert(index, (fluent, values)),
        }
    }

    pub(crate) fn with(mut self, fluent: Fluent, values: Values) -> Condition {
        self.set(fluent, values);
        self
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, (Fluent, Values)> {
        self.0.iter()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The same among states whose fluents have these values. `None` if it then never holds.
    pub(crate) fn within(&self, possible: &[Values]) -> Option<Condition> {
        let narrowed = self.iter().map(|(fluent, values)| (*fluent, values.intersection(&possible[*fluent])));
        let telling: Vec<_> = narrowed.filter(|(fluent, values)| *values != possible[*fluent]).collect();
        telling.iter().all(|(_, values)| !values.is_empty()).then_some(Condition(telling))
    }

    /// The condition that holds just where either does, if they differ only in the values of one fluent.
    pub(crate) fn union(&self, other: &Condition) -> Option<Condition> {
        let mut differences = self.iter().zip(other.iter()).filter(|(own, more)| own != more);
        let is_exact = differences.next().is_none_or(|(own, more)| own.0 == more.0) && differences.next().is_none();
        (is_exact && self.len() == other.len()).then(|| self.hull(other))
    }

    /// The narrowest condition that holds wherever either does.
    pub(crate) fn hull(&self, other: &Condition) -> Condition {
        let joined = |(fluent, own): &(Fluent, Values)| {
            other.get(*fluent).map(|more| (*fluent, own.iter().chain(more.iter()).collect()))
        };
        Condition(self.iter().filter_map(joined).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_sets_are_equal_in_any_order_of_insertion() {
        let (rising, falling): (Values, Values) =
            ([3, 200, 700].into_iter().collect(), [700, 200, 3].into_iter().collect());
        assert_eq!(rising, falling);
        assert_eq!(falling.iter().collect::<Vec<u16>>(), [3, 200, 700]);
        assert_eq!(rising.intersection(&[200, 201].into_iter().collect()), Values::one(200));
        assert!(!Values::one(200).contains(8));
    }
}
