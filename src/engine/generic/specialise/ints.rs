//! Integer arithmetic. A result outside `FINITE` is a fault, and the two ends of `i64` are the infinities.

use super::tables::Key;
use super::{Flow, Specialiser};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::FINITE;

/// The longest table of remainders.
const MAX_REMAINDERS: i64 = 1 << 20;

impl Specialiser<'_, '_> {
    /// Faults unless the register holds a finite int.
    pub(super) fn finite(&mut self, int: Reg) -> Flow<Reg> {
        if !FINITE.covers(self.code.range(int)) {
            let inside = self.within(int, FINITE);
            self.exit_unless(inside, super::Status::Fault)?;
        }
        Ok(self.code.narrow(int, FINITE))
    }

    /// Whether the register lies in a range, by one comparison.
    pub(super) fn within(&mut self, reg: Reg, range: Interval) -> Reg {
        let known = self.code.range(reg);
        if known.meet(range).is_none() {
            return self.code.constant(0);
        }
        if known.low >= range.low {
            return self.code.with(Alu::LessOrEqual, reg, range.high);
        }
        if known.high <= range.high {
            let low = self.code.constant(range.low);
            return self.code.compute(Alu::LessOrEqual, low, reg);
        }
        if let Some(only) = range.single() {
            return self.code.with(Alu::Equal, reg, only);
        }
        let offset = self.code.with(Alu::Sub, reg, range.low);
        let inside = self.code.with(Alu::BelowOrEqual, offset, range.width() as i64);
        self.code.implies(inside, reg, [known, range]);
        inside
    }

    pub(super) fn is_infinite(&mut self, int: Reg) -> Reg {
        let range = self.code.range(int);
        if !range.has(i64::MIN) && !range.has(i64::MAX) {
            self.code.narrow(int, FINITE);
        }
        let is_finite = self.within(int, FINITE);
        self.code.not(is_finite)
    }

    /// Whether the int is infinite, and the int with 0 in place of an infinity.
    fn split(&mut self, int: Reg) -> (Reg, Reg) {
        let (is_infinite, zero) = (self.is_infinite(int), self.code.constant(0));
        let finite = self.code.select(is_infinite, zero, int);
        (is_infinite, self.code.narrow(finite, FINITE))
    }

    pub(super) fn add(&mut self, a: Reg, b: Reg) -> Flow<Reg> {
        let ((a_is_infinite, finite_a), (b_is_infinite, finite_b)) = (self.split(a), self.split(b));
        let (both, differ) =
            (self.code.compute(Alu::And, a_is_infinite, b_is_infinite), self.code.compute(Alu::NotEqual, a, b));
        let opposite = self.code.compute(Alu::And, both, differ);
        self.check(Alu::Equal, opposite, 0)?;
        let sum = self.code.compute(Alu::Add, finite_a, finite_b);
        let sum = self.finite(sum)?;
        let sum = self.code.select(b_is_infinite, b, sum);
        Ok(self.code.select(a_is_infinite, a, sum))
    }

    pub(super) fn negate(&mut self, int: Reg) -> Reg {
        let ((is_infinite, finite), zero) = (self.split(int), self.code.constant(0));
        let (opposite, negated) = (self.code.with(Alu::Xor, int, -1), self.code.compute(Alu::Sub, zero, finite));
        self.code.select(is_infinite, opposite, negated)
    }

    pub(super) fn subtract(&mut self, a: Reg, b: Reg) -> Flow<Reg> {
        if FINITE.covers(self.code.range(a).hull(self.code.range(b))) {
            let difference = self.code.compute(Alu::Sub, a, b);
            return self.finite(difference);
        }
        let negated = self.negate(b);
        self.add(a, negated)
    }

    pub(super) fn abs(&mut self, int: Reg) -> Reg {
        let negated = self.negate(int);
        let abs = self.code.compute(Alu::Max, int, negated);
        self.code.narrow(abs, Interval::new(0, i64::MAX))
    }

    pub(super) fn multiply(&mut self, a: Reg, b: Reg) -> Flow<Reg> {
        let (a, b) = (self.finite(a)?, self.finite(b)?);
        let product = self.code.compute(Alu::Mul, a, b);
        if Interval::apply(Alu::Mul, self.code.range(a), self.code.range(b)) == Interval::ANY {
            // Nothing was lost exactly when the upper half is the sign of the lower.
            let (upper, sign) = (self.code.compute(Alu::MulHigh, a, b), self.code.with(Alu::Shr, product, 63));
            let lost = self.code.compute(Alu::Add, upper, sign);
            self.check(Alu::Equal, lost, 0)?;
        }
        self.finite(product)
    }

    /// The floored quotient and the remainder.
    pub(super) fn divide(&mut self, a: Reg, b: Reg) -> Flow<(Reg, Reg)> {
        let (a, b) = (self.finite(a)?, self.finite(b)?);
        self.check(Alu::NotEqual, b, 0)?;
        if let Some(results) = self.code.value(b).and_then(|divisor| self.divide_small(a, divisor)) {
            return Ok(results);
        }
        let divisors = self.code.range(b);
        let mut quotient = self.code.compute(Alu::Div, a, b);
        let whole = self.code.compute(Alu::Mul, quotient, b);
        let mut remainder = self.code.compute(Alu::Sub, a, whole);
        if self.code.range(a).low < 0 || divisors.low < 0 {
            let (signs, inexact) =
                (self.code.compute(Alu::Xor, remainder, b), self.code.with(Alu::NotEqual, remainder, 0));
            let unlike = self.code.with(Alu::Less, signs, 0);
            let rounded_up = self.code.compute(Alu::And, unlike, inexact);
            let raised = self.code.compute(Alu::Add, remainder, b);
            quotient = self.code.compute(Alu::Sub, quotient, rounded_up);
            remainder = self.code.select(rounded_up, raised, remainder);
        }
        let remainders = Interval::new((divisors.low + 1).min(0), (divisors.high - 1).max(0));
        Ok((self.code.narrow(quotient, FINITE), self.code.narrow(remainder, remainders)))
    }

    /// Divides by a positive constant without a division, if the dividend spans at most 31 bits.
    fn divide_small(&mut self, a: Reg, divisor: i64) -> Option<(Reg, Reg)> {
        let range = self.code.range(a);
        let (least, most) = (range.low.div_euclid(divisor), range.high.div_euclid(divisor));
        let base = least.min(0).checked_mul(divisor)?;
        if !(1..1 << 31).contains(&divisor) || range.high.checked_sub(base)? >= 1 << 31 {
            return None;
        }
        let natural = self.code.with(Alu::Sub, a, base);
        let quotient = if (divisor as u64).is_power_of_two() {
            self.code.with(Alu::Shr, natural, divisor.ilog2().into())
        } else {
            // Granlund and Montgomery: rounding the reciprocal up is exact for dividends below 2^31.
            let shift = 32 + divisor.ilog2();
            let scaled = self.code.with(Alu::Mul, natural, ((1u64 << shift) / divisor as u64 + 1) as i64);
            self.code.with(Alu::Shr, scaled, shift.into())
        };
        let quotient = self.code.narrow(quotient, Interval::new(least - least.min(0), most - least.min(0)));
        let (whole, count) = (self.code.with(Alu::Mul, quotient, divisor), range.high - base + 1);
        let remainder = if self.is_flooding && count <= MAX_REMAINDERS && divisor <= i16::MAX.into() {
            // A flood goes along rows, so it reads such a table in order, which is quicker than the arithmetic.
            let cycle = || ((0..divisor as i16).cycle().take(count as usize).collect::<Vec<i16>>(), 2);
            let table = self.workshop.tables.make(Key::Remainders(divisor, count), cycle);
            self.code.load(table.array, 2, natural, Interval::new(0, divisor - 1))
        } else {
            self.code.compute(Alu::Sub, natural, whole)
        };
        Some((
            self.code.with(Alu::Add, quotient, least.min(0)),
            self.code.narrow(remainder, Interval::new(0, divisor - 1)),
        ))
    }
}
