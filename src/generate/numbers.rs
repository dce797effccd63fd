//! Sets of integers: the values that a `read` allows, or the codes of some tiles.

use super::dice::Dice;
use crate::value::{TileKind, TileSet};

/// Inclusive ranges, ascending and apart. `i64::MIN` is never a member, so the length fits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Numbers(Vec<(i64, i64)>);

impl Numbers {
    pub(super) fn range(first: i64, last: i64) -> Numbers {
        Numbers::of_ranges([(first, last)])
    }

    pub(super) fn one(number: i64) -> Numbers {
        Numbers::range(number, number)
    }

    pub(super) fn of_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> Numbers {
        let ranges = ranges.into_iter().map(|(first, last)| (first.max(-i64::MAX), last));
        let mut ranges: Vec<_> = ranges.filter(|(first, last)| first <= last).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            kept.1 = if overlaps { kept.1.max(next.1) } else { kept.1 };
            overlaps
        });
        Numbers(ranges)
    }

    pub(super) fn of_tiles(tiles: &TileSet, kind: TileKind) -> Numbers {
        Numbers::of_ranges(tiles.ranges(kind))
    }

    pub(super) fn len(&self) -> u64 {
        self.0.iter().map(|(first, last)| last.abs_diff(*first) + 1).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least and the greatest member.
    pub(super) fn ends(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub(super) fn contains(&self, number: i64) -> bool {
        self.0.iter().any(|&(first, last)| (first..=last).contains(&number))
    }

    /// The member that has `place` members below it, or the greatest. The set is not empty.
    pub(super) fn nth(&self, mut place: u64) -> i64 {
        for &(first, last) in &self.0 {
            match place.checked_sub(last.abs_diff(first) + 1) {
                Some(rest) => place = rest,
                None => return first.wrapping_add_unsigned(place),
            }
        }
        self.0[self.0.len() - 1].1
    }

    pub(super) fn nearest(&self, number: i64) -> Option<i64> {
        self.0.iter().map(|&(first, last)| number.clamp(first, last)).min_by_key(|near| near.abs_diff(number))
    }

    pub(super) fn draw(&self, dice: &mut Dice) -> Option<i64> {
        Some(self.nth(dice.up_to(self.len().checked_sub(1)?)))
    }

    pub(super) fn and(&self, other: &Numbers) -> Numbers {
        let overlaps = |a: (i64, i64)| other.0.iter().map(move |b| (a.0.max(b.0), a.1.min(b.1)));
        Numbers::of_ranges(self.0.iter().copied().flat_map(overlaps))
    }

    pub(super) fn or(&self, other: &Numbers) -> Numbers {
        Numbers::of_ranges(self.0.iter().chain(&other.0).copied())
    }

    pub(super) fn without(&self, other: &Numbers) -> Numbers {
        let starts = [Some(i64::MIN)].into_iter().chain(other.0.iter().map(|range| range.1.checked_add(1)));
        let ends = other.0.iter().map(|range| range.0 - 1).chain([i64::MAX]);
        self.and(&Numbers::of_ranges(starts.zip(ends).filter_map(|(first, last)| Some((first?, last)))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_skip_the_gaps() {
        let numbers = Numbers::range(-3, 9).without(&Numbers::of_ranges([(0, 4), (9, 20)]));
        let members: Vec<i64> = (0..numbers.len()).map(|place| numbers.nth(place)).collect();
        assert_eq!(members, [-3, -2, -1, 5, 6, 7, 8]);
        assert_eq!((numbers.nearest(3), numbers.nearest(1)), (Some(5), Some(-1)));
    }

    #[test]
    fn every_integer_fits() {
        let all = Numbers::range(i64::MIN, i64::MAX);
        assert_eq!((all.len(), all.nth(u64::MAX - 1)), (u64::MAX, i64::MAX));
        assert!(all.without(&all).is_empty());
    }
}
