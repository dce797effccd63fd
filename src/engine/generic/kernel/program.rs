//! The instructions of a kernel.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Reg(pub(super) u32);

/// While building, a name; in a finished program, the index of an instruction.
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
            Alu::Div => a / b,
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

/// The register written, if any, comes first. An array is named by a register that holds its number in `Memory`.
/// Widths are in bytes; loads extend the sign, and indices count items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Compute(Reg, Alu, Reg, Reg),
    Select(Reg, Reg, Reg, Reg),
    Copy(Reg, Reg),
    Load(Reg, Reg, u8, Reg),
    Store(Reg, u8, Reg, Reg),
    Capacity(Reg, Reg),
    Call(Reg, Call, Reg, Reg),
    /// The first register lies between the others. Only the interpreter tests it.
    Assert(Reg, Reg, Reg),
    /// Only while building.
    Mark(Label),
    /// Stands before a `Loop`, so that it runs once each time that the loop is entered.
    Enter,
    /// The header of a loop, where the interpreter may hand over to machine code.
    Loop,
    Jump(Label),
    Branch(Alu, Reg, Reg, Label),
    Exit(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub(super) site: u32,
    pub(super) is_rare: bool,
}

impl Op {
    pub(super) fn for_each_read(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Op::Copy(_, a) | Op::Capacity(_, a) => visit(a),
            Op::Compute(_, _, a, b) | Op::Load(_, a, _, b) | Op::Call(_, _, a, b) | Op::Branch(_, a, b, _) => {
                [a, b].into_iter().for_each(visit);
            }
            Op::Select(_, a, b, c) | Op::Store(a, _, b, c) | Op::Assert(a, b, c) => {
                [a, b, c].into_iter().for_each(visit)
            }
            Op::Mark(_) | Op::Enter | Op::Loop | Op::Jump(_) | Op::Exit(_) => {}
        }
    }

    pub(super) fn written(&mut self) -> Option<&mut Reg> {
        match self {
            Op::Compute(to, ..)
            | Op::Select(to, ..)
            | Op::Copy(to, _)
            | Op::Load(to, ..)
            | Op::Capacity(to, _)
            | Op::Call(to, ..) => Some(to),
            Op::Store(..)
            | Op::Assert(..)
            | Op::Mark(_)
            | Op::Enter
            | Op::Loop
            | Op::Jump(_)
            | Op::Branch(..)
            | Op::Exit(_) => None,
        }
    }

    pub(super) fn target(&mut self) -> Option<&mut Label> {
        if let Op::Jump(label) | Op::Branch(.., label) = self { Some(label) } else { None }
    }
}

/// The first registers hold the constants. Programs that differ only in those can share machine code.
#[derive(Debug)]
pub(crate) struct Program {
    pub(super) ops: Vec<Op>,
    pub(super) constants: Vec<i64>,
    pub(super) registers: usize,
}

impl Program {
    pub(crate) fn len(&self) -> usize {
        self.ops.len()
    }

    /// The listing that `explain --dump` prints, with `describe` naming each call's site.
    pub(crate) fn listing(&self, describe: &dyn Fn(u32) -> String) -> Vec<String> {
        let name = |reg: Reg| self.constants.get(reg.0 as usize).map_or(format!("r{}", reg.0), i64::to_string);
        let item =
            |array: Reg, width: u8, index: Reg| format!("array({}).i{}[{}]", name(array), 8 * width, name(index));
        let line = |op: &Op| match *op {
            Op::Compute(to, alu, a, b) => format!("{} = {alu:?} {}, {}", name(to), name(a), name(b)),
            Op::Select(to, flag, yes, no) => format!("{} = {} ? {} : {}", name(to), name(flag), name(yes), name(no)),
            Op::Copy(to, from) => format!("{} = {}", name(to), name(from)),
            Op::Load(to, array, width, index) => format!("{} = {}", name(to), item(array, width, index)),
            Op::Store(array, width, index, value) => format!("{} = {}", item(array, width, index), name(value)),
            Op::Capacity(to, array) => format!("{} = capacity of array({})", name(to), name(array)),
            Op::Call(to, call, a, b) => {
                format!("{} = call {}({}, {})", name(to), describe(call.site), name(a), name(b))
            }
            Op::Assert(reg, low, high) => format!("assert {} in {}..={}", name(reg), name(low), name(high)),
            Op::Mark(label) => format!("label {}", label.0),
            Op::Enter => "enter".to_owned(),
            Op::Loop => "loop".to_owned(),
            Op::Jump(target) => format!("jump {}", target.0),
            Op::Branch(alu, a, b, target) => format!("if {alu:?} {}, {} jump {}", name(a), name(b), target.0),
            Op::Exit(status) => format!("exit {status}"),
        };
        self.ops.iter().enumerate().map(|(index, op)| format!("{index:4}  {}", line(op))).collect()
    }
}
