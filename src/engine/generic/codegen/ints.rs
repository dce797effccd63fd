//! Integer arithmetic. A result outside `FINITE` is a fault, and the two ends of `i64` are the infinities.

use super::constants::{self, Key};
use super::{Codegen, Flow, flow};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::FINITE;
use crate::engine::generic::runtime::Status;

/// The longest table of remainders.
const MAX_REMAINDERS: i64 = 1 << 20;

/// Faults unless the register holds a finite int.
pub(super) fn finite(cg: &mut Codegen, int: Reg) -> Flow<Reg> {
    if !FINITE.covers(cg.code.range(int)) {
        let inside = within(cg, int, FINITE);
        flow::exit_unless(cg, inside, Status::Fault)?;
    }
    Ok(cg.code.assume_range(int, FINITE))
}

/// Whether the register lies in a range, by one comparison.
pub(crate) fn within(cg: &mut Codegen, reg: Reg, range: Interval) -> Reg {
    let known = cg.code.range(reg);
    if range.covers(known) {
        return cg.code.constant(1);
    }
    if known.meet(range).is_none() {
        return cg.code.constant(0);
    }
    if known.low >= range.low {
        return cg.code.with(Alu::LessOrEqual, reg, range.high);
    }
    if known.high <= range.high {
        let low = cg.code.constant(range.low);
        return cg.code.compute(Alu::LessOrEqual, low, reg);
    }
    if let Some(only) = range.single() {
        return cg.code.with(Alu::Equal, reg, only);
    }
    let offset = cg.code.with(Alu::Sub, reg, range.low);
    let inside = cg.code.with(Alu::BelowOrEqual, offset, range.width() as i64);
    cg.code.implies(inside, reg, [known, range]);
    inside
}

pub(super) fn is_infinite(cg: &mut Codegen, int: Reg) -> Reg {
    let range = cg.code.range(int);
    if !range.has(i64::MIN) && !range.has(i64::MAX) {
        cg.code.assume_range(int, FINITE);
    }
    let is_finite = within(cg, int, FINITE);
    cg.code.not(is_finite)
}

/// Whether the int is infinite, and the int with 0 in place of an infinity.
fn split(cg: &mut Codegen, int: Reg) -> (Reg, Reg) {
    let (is_infinite, zero) = (is_infinite(cg, int), cg.code.constant(0));
    let finite = cg.code.select(is_infinite, zero, int);
    (is_infinite, cg.code.assume_range(finite, FINITE))
}

pub(super) fn add(cg: &mut Codegen, a: Reg, b: Reg) -> Flow<Reg> {
    let ((a_is_infinite, finite_a), (b_is_infinite, finite_b)) = (split(cg, a), split(cg, b));
    let (both, differ) =
        (cg.code.compute(Alu::And, a_is_infinite, b_is_infinite), cg.code.compute(Alu::NotEqual, a, b));
    let opposite = cg.code.compute(Alu::And, both, differ);
    flow::check(cg, Alu::Equal, opposite, 0)?;
    let sum = cg.code.compute(Alu::Add, finite_a, finite_b);
    let sum = finite(cg, sum)?;
    let sum = cg.code.select(b_is_infinite, b, sum);
    Ok(cg.code.select(a_is_infinite, a, sum))
}

pub(super) fn negate(cg: &mut Codegen, int: Reg) -> Reg {
    let ((is_infinite, finite), zero) = (split(cg, int), cg.code.constant(0));
    let (opposite, negated) = (cg.code.with(Alu::Xor, int, -1), cg.code.compute(Alu::Sub, zero, finite));
    cg.code.select(is_infinite, opposite, negated)
}

pub(super) fn subtract(cg: &mut Codegen, a: Reg, b: Reg) -> Flow<Reg> {
    if FINITE.covers(cg.code.range(a).hull(cg.code.range(b))) {
        let difference = cg.code.compute(Alu::Sub, a, b);
        return finite(cg, difference);
    }
    let negated = negate(cg, b);
    add(cg, a, negated)
}

pub(super) fn abs(cg: &mut Codegen, int: Reg) -> Reg {
    let negated = negate(cg, int);
    let abs = cg.code.compute(Alu::Max, int, negated);
    cg.code.assume_range(abs, Interval::new(0, i64::MAX))
}

pub(super) fn multiply(cg: &mut Codegen, a: Reg, b: Reg) -> Flow<Reg> {
    let (a, b) = (finite(cg, a)?, finite(cg, b)?);
    let product = cg.code.compute(Alu::Mul, a, b);
    if Interval::apply(Alu::Mul, cg.code.range(a), cg.code.range(b)) == Interval::ANY {
        // Nothing was lost exactly when the upper half is the sign of the lower.
        let (upper, sign) = (cg.code.compute(Alu::MulHigh, a, b), cg.code.with(Alu::Shr, product, 63));
        let lost = cg.code.compute(Alu::Add, upper, sign);
        flow::check(cg, Alu::Equal, lost, 0)?;
    }
    finite(cg, product)
}

/// `None`, with no code written, unless the exponent is a small constant or the base is a constant beyond 1.
pub(super) fn power(cg: &mut Codegen, base: Reg, exponent: Reg) -> Flow<Option<Reg>> {
    match (cg.code.value(base), cg.code.value(exponent)) {
        (_, Some(count @ 0..=8)) => {
            let (base, one) = (finite(cg, base)?, cg.code.constant(1));
            (0..count).try_fold(one, |power, _| multiply(cg, power, base)).map(Some)
        }
        (Some(base @ (..=-2 | 2..)), _) if FINITE.has(base) => {
            let next = |power: &i64| power.checked_mul(base).filter(|next| FINITE.has(*next));
            let powers: Vec<i64> = std::iter::successors(Some(1), next).collect();
            flow::check(cg, Alu::Below, exponent, powers.len() as i64)?;
            Ok(Some(super::constants::lookup(cg, &powers, 0, exponent)))
        }
        _ => Ok(None),
    }
}

/// The floored quotient and the remainder.
pub(super) fn divide(cg: &mut Codegen, a: Reg, b: Reg) -> Flow<(Reg, Reg)> {
    let (a, b) = (finite(cg, a)?, finite(cg, b)?);
    flow::check(cg, Alu::NotEqual, b, 0)?;
    if let Some(results) = cg.code.value(b).and_then(|divisor| divide_small(cg, a, divisor)) {
        return Ok(results);
    }
    let divisors = cg.code.range(b);
    let mut quotient = match cg.code.value(b).filter(|divisor| *divisor > 0 && cg.code.range(a).low >= 0) {
        Some(divisor) => divide_large(cg, a, divisor),
        None => cg.code.compute(Alu::Div, a, b),
    };
    let whole = cg.code.compute(Alu::Mul, quotient, b);
    let mut remainder = cg.code.compute(Alu::Sub, a, whole);
    if cg.code.range(a).low < 0 || divisors.low < 0 {
        let (signs, inexact) = (cg.code.compute(Alu::Xor, remainder, b), cg.code.with(Alu::NotEqual, remainder, 0));
        let unlike = cg.code.with(Alu::Less, signs, 0);
        let rounded_up = cg.code.compute(Alu::And, unlike, inexact);
        let raised = cg.code.compute(Alu::Add, remainder, b);
        quotient = cg.code.compute(Alu::Sub, quotient, rounded_up);
        remainder = cg.code.select(rounded_up, raised, remainder);
    }
    let remainders = Interval::new((divisors.low + 1).min(0), (divisors.high - 1).max(0));
    Ok((cg.code.assume_range(quotient, FINITE), cg.code.assume_range(remainder, remainders)))
}

/// Divides by a positive constant without a division, if the dividend spans at most 31 bits.
fn divide_small(cg: &mut Codegen, a: Reg, divisor: i64) -> Option<(Reg, Reg)> {
    let range = cg.code.range(a);
    let (least, most) = (range.low.div_euclid(divisor), range.high.div_euclid(divisor));
    let base = least.min(0).checked_mul(divisor)?;
    if !(1..1 << 31).contains(&divisor) || range.high.checked_sub(base)? >= 1 << 31 {
        return None;
    }
    let natural = cg.code.with(Alu::Sub, a, base);
    let quotient = if (divisor as u64).is_power_of_two() {
        cg.code.with(Alu::Shr, natural, divisor.ilog2().into())
    } else {
        // Granlund and Montgomery: rounding the reciprocal up is exact for dividends below 2^31.
        let shift = 32 + divisor.ilog2();
        let scaled = cg.code.with(Alu::Mul, natural, ((1u64 << shift) / divisor as u64 + 1) as i64);
        cg.code.with(Alu::Shr, scaled, shift.into())
    };
    let quotient = cg.code.assume_range(quotient, Interval::new(least - least.min(0), most - least.min(0)));
    let (whole, count) = (cg.code.with(Alu::Mul, quotient, divisor), range.high - base + 1);
    let remainder = if cg.tabulates_remainders && count <= MAX_REMAINDERS && divisor <= i64::from(i16::MAX) {
        // A loop along a row reads such a table in order, which is quicker than the arithmetic.
        let cycle = || (0..divisor as i16).cycle().take(count as usize).collect::<Vec<i16>>();
        let table = constants::table(cg, Key::Remainders(divisor, count), cycle);
        constants::load(cg, table, 2, natural, Interval::new(0, divisor - 1))
    } else {
        cg.code.compute(Alu::Sub, natural, whole)
    };
    Some((
        cg.code.with(Alu::Add, quotient, least.min(0)),
        cg.code.assume_range(remainder, Interval::new(0, divisor - 1)),
    ))
}

/// The quotient of a finite int that is not negative and a positive constant, without a division.
fn divide_large(cg: &mut Codegen, a: Reg, divisor: i64) -> Reg {
    let most = cg.code.range(a).high / divisor;
    let quotient = if (divisor as u64).is_power_of_two() {
        cg.code.with(Alu::Shr, a, divisor.ilog2().into())
    } else {
        // Granlund and Montgomery again, for dividends below 2^62: the reciprocal has 63 bits, so it is positive.
        let shift = 63 + divisor.ilog2();
        let upper = cg.code.with(Alu::MulHigh, a, ((1u128 << shift) / divisor as u128 + 1) as i64);
        cg.code.with(Alu::Shr, upper, (shift - 64).into())
    };
    cg.code.assume_range(quotient, Interval::new(0, most))
}
