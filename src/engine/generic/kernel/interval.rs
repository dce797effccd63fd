//! What is known of a register's value. It removes overflow and bounds tests, and sizes the fields of a state.

use super::Alu;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Interval {
    pub(crate) const ANY: Interval = Interval::new(i64::MIN, i64::MAX);
    pub(crate) const FLAG: Interval = Interval::new(0, 1);

    pub(crate) const fn new(low: i64, high: i64) -> Interval {
        Interval { low, high }
    }

    pub(crate) const fn one(value: i64) -> Interval {
        Interval::new(value, value)
    }

    /// `0..count`, which must not be empty.
    pub(crate) fn below(count: usize) -> Interval {
        Interval::new(0, count as i64 - 1)
    }

    /// The values of an unsigned field of this many bits.
    pub(crate) fn of_bits(bits: u32) -> Interval {
        if bits >= 64 { Interval::ANY } else { Interval::new(0, ((1u64 << bits) - 1) as i64) }
    }

    /// The least interval around some values.
    pub(crate) fn around(values: impl IntoIterator<Item = i64>) -> Option<Interval> {
        values.into_iter().map(Interval::one).reduce(Interval::hull)
    }

    pub(crate) fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn has(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn covers(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub(crate) fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn meet(self, other: Interval) -> Option<Interval> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Interval::new(low, high))
    }

    /// One less than the number of values.
    pub(crate) fn width(self) -> u64 {
        self.high.abs_diff(self.low)
    }

    /// The bits needed to tell its values apart.
    pub(crate) fn bits(self) -> u32 {
        64 - self.width().leading_zeros()
    }

    /// The results of `op` on the four corners, which bound it if it is monotone in each operand.
    fn corners(self, other: Interval, op: fn(i128, i128) -> i128) -> Interval {
        let pairs = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let results = pairs.map(|(a, b)| i64::try_from(op(a.into(), b.into())).map_or(Interval::ANY, Interval::one));
        results.into_iter().fold(results[0], Interval::hull)
    }

    pub(crate) fn apply(alu: Alu, a: Interval, b: Interval) -> Interval {
        if let (Some(a), Some(b)) = (a.single(), b.single())
            && (alu != Alu::Div || a.checked_div(b).is_some())
        {
            return Interval::one(alu.apply(a, b));
        }
        let natural = a.low >= 0 && b.low >= 0;
        let shift = Interval::new(0, 63).covers(b);
        let decide = |always: bool, never: bool| Interval::new(always.into(), (!never).into());
        match alu {
            Alu::Add => a.corners(b, |a, b| a + b),
            Alu::Sub => a.corners(b, |a, b| a - b),
            Alu::Mul => a.corners(b, |a, b| a * b),
            Alu::Div if !b.has(0) => a.corners(b, |a, b| a / b),
            Alu::And if natural => Interval::new(0, a.high.min(b.high)),
            Alu::And if a.low >= 0 => Interval::new(0, a.high),
            Alu::And if b.low >= 0 => Interval::new(0, b.high),
            Alu::Or | Alu::Xor if natural => Interval::of_bits(Interval::new(0, a.high.max(b.high)).bits()),
            Alu::Shl if shift => a.corners(b, |a, b| a << b),
            Alu::Shr if a.low >= 0 && shift => a.corners(b, |a, b| a >> b),
            Alu::Shr if a.low >= 0 => Interval::new(0, a.high),
            Alu::Shr if shift => Interval::of_bits(64 - b.low as u32),
            Alu::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Alu::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Alu::TrailingZeros | Alu::CountOnes => Interval::new(0, 64),
            Alu::Equal => decide(false, a.meet(b).is_none()),
            Alu::NotEqual => decide(a.meet(b).is_none(), false),
            Alu::Below | Alu::BelowOrEqual if !natural => Interval::FLAG,
            Alu::Less | Alu::Below => decide(a.high < b.low, a.low >= b.high),
            Alu::LessOrEqual | Alu::BelowOrEqual => decide(a.high <= b.low, a.low > b.high),
            _ => Interval::ANY,
        }
    }

    /// What a comparison that holds says of its operands.
    pub(super) fn given(alu: Alu, a: Interval, b: Interval) -> (Interval, Interval) {
        let without = |range: Interval, other: Interval| match other.single() {
            Some(value) if value == range.low => Interval::new(value.saturating_add(1), range.high),
            Some(value) if value == range.high => Interval::new(range.low, value.saturating_sub(1)),
            _ => range,
        };
        let gap = i64::from(matches!(alu, Alu::Less | Alu::Below));
        match alu {
            Alu::Equal => (b, a),
            Alu::NotEqual => (without(a, b), without(b, a)),
            Alu::Less | Alu::LessOrEqual => {
                (Interval::new(a.low, b.high.saturating_sub(gap)), Interval::new(a.low.saturating_add(gap), b.high))
            }
            Alu::Below | Alu::BelowOrEqual if b.low >= 0 => (Interval::new(0, b.high - gap), b),
            _ => (a, b),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Alu::*;
    use super::*;

    #[test]
    fn every_result_lies_in_its_interval() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut operand = || {
            let mut end =
                || [random.i64(-3..70), random.i64(..), i64::MIN, i64::MAX][random.usize(0..8).saturating_sub(4)];
            let range = Interval::one(end()).hull(Interval::one(end()));
            (range, [range.low, range.high, random.i64(range.low..=range.high)][random.usize(0..3)])
        };
        let all = [Add, Sub, Mul, MulHigh, Div, And, Or, Xor, Shl, Shr, Min, Max, TrailingZeros, CountOnes];
        let comparisons = [Equal, NotEqual, Less, LessOrEqual, Below, BelowOrEqual];
        for _ in 0..20_000 {
            let ((a, x), (b, y)) = (operand(), operand());
            for alu in all.into_iter().chain(comparisons).filter(|alu| *alu != Div || x.checked_div(y).is_some()) {
                assert!(Interval::apply(alu, a, b).has(alu.apply(x, y)), "{alu:?} of {x} in {a:?} and {y} in {b:?}");
            }
            for alu in comparisons.into_iter().filter(|alu| alu.apply(x, y) == 1) {
                let (left, right) = Interval::given(alu, a, b);
                assert!(left.has(x) && right.has(y), "{alu:?} holds of {x} in {a:?} and {y} in {b:?}");
            }
        }
    }
}
