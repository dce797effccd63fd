//! What an input should be like, as far as the spec allows. Unlike a setting, a wish gives way to a range.

use std::collections::BTreeMap;

use super::Scale;
use super::dice::Dice;
use super::pattern::Pattern;
use super::plan::{Plan, Size};
use crate::model::GlobalId;

/// As a wish, the end of the range.
pub(super) const MOST: i64 = i64::MAX;
pub(super) const LEAST: i64 = i64::MIN;

/// The side to wish for, to have the largest grids of a scale.
pub(super) fn longest_side(scale: Scale) -> i64 {
    if let Scale::UpTo(side) = scale { side as i64 } else { MOST }
}

#[derive(Clone, Default)]
pub(super) struct Wishes {
    /// The rows and the columns of every grid.
    pub(super) sides: Option<[i64; 2]>,
    pub(super) cases: Option<i64>,
    pub(super) integers: BTreeMap<GlobalId, i64>,
    pub(super) pattern: Option<Pattern>,
}

impl Wishes {
    /// One case of this size.
    pub(super) fn of_sides(sides: [i64; 2]) -> Wishes {
        Wishes { sides: Some(sides), cases: Some(1), ..Wishes::default() }
    }

    /// A pattern, with some integers at the ends of their ranges.
    pub(super) fn structured(plan: &Plan, dice: &mut Dice) -> Wishes {
        let mut integers = BTreeMap::new();
        for global in plan.integers().filter(|own| plan.sizes.get(own).is_none_or(|size| *size == Size::Items)) {
            integers.extend(dice.among([Some(MOST), Some(LEAST), None, None]).map(|end| (global, end)));
        }
        Wishes { integers, pattern: Some(Pattern::random(dice)), ..Wishes::default() }
    }

    pub(super) fn with_sides(&self, sides: [i64; 2]) -> Wishes {
        Wishes { sides: Some(sides), cases: self.cases.or(Some(1)), ..self.clone() }
    }
}
