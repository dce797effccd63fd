//! The instructions of a kernel.

use super::Array;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Reg(pub(super) u32);

/// While building, a name; in a finished program, the place of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub(super) u32);

/// Arithmetic wraps, shifts take their count modulo 64, and comparisons give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Alu {
    Add,
    Sub,
    Mul,
    /// The upper half of the signed product.
    MulHigh,
    /// Rounds toward zero. The divisor is not 0, and the dividend is not `i64::MIN`.
    Div,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    /// Of the first operand, like `CountOnes`.
    TrailingZeros,
    CountOnes,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    /// Unsigned.
    Below,
    BelowOrEqual,
}

impl Alu {
    #[inline(always)]
    pub(super) fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Alu::Add => a.wrapping_add(b),
            Alu::Sub => a.wrapping_sub(b),
            Alu::Mul => a.wrapping_mul(b),
            Alu::MulHigh => ((i128::from(a) * i128::from(b)) >> 64) as i64,
            Alu::Div => a.checked_div(b).unwrap_or(0),
            Alu::And => a & b,
            Alu::Or => a | b,
            Alu::Xor => a ^ b,
            Alu::Shl => a.wrapping_shl(b as u32),
            Alu::Shr => (a as u64).wrapping_shr(b as u32) as i64,
            Alu::Min => a.min(b),
            Alu::Max => a.max(b),
            Alu::TrailingZeros => a.trailing_zeros().into(),
            Alu::CountOnes => a.count_ones().into(),
            Alu::Equal => (a == b).into(),
            Alu::NotEqual => (a != b).into(),
            Alu::Less => (a < b).into(),
            Alu::LessOrEqual => (a <= b).into(),
            Alu::Below => ((a as u64) < b as u64).into(),
            Alu::BelowOrEqual => (a as u64 <= b as u64).into(),
        }
    }

    /// For a comparison, the one that holds of the swapped operands exactly when this one fails.
    pub(super) fn opposite(self) -> Option<Alu> {
        match self {
            Alu::Equal => Some(Alu::NotEqual),
            Alu::NotEqual => Some(Alu::Equal),
            Alu::Less => Some(Alu::LessOrEqual),
            Alu::LessOrEqual => Some(Alu::Less),
            Alu::Below => Some(Alu::BelowOrEqual),
            Alu::BelowOrEqual => Some(Alu::Below),
            _ => None,
        }
    }

    pub(super) fn commutes(self) -> bool {
        use Alu::*;
        matches!(self, Add | Mul | And | Or | Xor | Min | Max | Equal | NotEqual)
    }
}

/// The register written, if any, comes first. Widths are in bytes; loads extend the sign, and indices count items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Compute(Reg, Alu, Reg, Reg),
    Select(Reg, Reg, Reg, Reg),
    Copy(Reg, Reg),
    Load(Reg, Array, u8, Reg),
    Store(Array, u8, Reg, Reg),
    Call(Reg, u32),
    /// Only while building.
    Mark(Label),
    Jump(Label),
    Branch(Alu, Reg, Reg, Label),
    Exit(Reg),
}

impl Op {
    pub(super) fn for_each_read(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Op::Copy(_, a) | Op::Load(_, _, _, a) | Op::Exit(a) => visit(a),
            Op::Compute(_, _, a, b) | Op::Store(_, _, a, b) | Op::Branch(_, a, b, _) => {
                [a, b].into_iter().for_each(visit)
            }
            Op::Select(_, a, b, c) => [a, b, c].into_iter().for_each(visit),
            Op::Call(..) | Op::Mark(_) | Op::Jump(_) => {}
        }
    }

    pub(super) fn written(&mut self) -> Option<&mut Reg> {
        match self {
            Op::Compute(to, ..) | Op::Select(to, ..) | Op::Copy(to, _) | Op::Load(to, ..) | Op::Call(to, _) => Some(to),
            _ => None,
        }
    }

    pub(super) fn target(&mut self) -> Option<&mut Label> {
        match self {
            Op::Jump(label) | Op::Branch(.., label) => Some(label),
            _ => None,
        }
    }
}

/// The first registers hold the constants. Programs that differ only in those can share machine code.
#[derive(Debug)]
pub(crate) struct Program {
    pub(super) ops: Vec<Op>,
    pub(super) constants: Vec<i64>,
    pub(super) registers: usize,
}
