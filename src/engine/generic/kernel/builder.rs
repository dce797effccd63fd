//! Writes a kernel, folding constants, sharing repeated work and learning from each branch as it goes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::program::{Call, Op};
use super::scope::{Scope, Scopes};
use super::{Alu, Interval, Label, Program, Reg, finish};

pub(crate) struct Builder {
    ops: Vec<Op>,
    regs: Vec<Register>,
    constants: FxHashMap<i64, Reg>,
    /// Where each pure instruction has been computed, by the instruction without its result and the version of the
    /// array that it reads.
    computed: FxHashMap<(Op, u32), Results>,
    scopes: Scopes,
    labels: u32,
    /// Whether each assumed range is written into the kernel, for the interpreter to assert.
    is_checked: bool,
}

/// The registers that hold one result, each in its scope.
type Results = SmallVec<[(Scope, Reg); 2]>;

struct Register {
    range: Interval,

    /// Narrower ranges, each holding in one scope; a later one that is active is never wider than an earlier one.
    facts: SmallVec<[(Scope, Interval); 1]>,
    definition: Option<(Alu, Reg, Reg)>,
    /// For a flag: a register, and its ranges when the flag is 0 and when it is 1.
    implies: Vec<(Scope, Reg, [Interval; 2])>,
    /// Assigned anywhere, so that nothing learnt about it lasts.
    is_variable: bool,
}

/// A forward jump whose label is still to be bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    label: Label,
    scope: Scope,
    at: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    scope: Scope,
    at: usize,
}

impl Checkpoint {
    pub(crate) fn precedes(self, edge: &Edge) -> bool {
        self.at <= edge.at
    }
}

const BLANK: Reg = Reg(u32::MAX);

/// Values.
impl Builder {
    pub(crate) fn new(is_checked: bool) -> Builder {
        // Room for a usual kernel, since an input of many small cases writes hundreds.
        const USUAL: usize = 256;
        Builder {
            ops: Vec::with_capacity(2 * USUAL),
            regs: Vec::with_capacity(USUAL),
            constants: FxHashMap::with_capacity_and_hasher(USUAL / 4, Default::default()),
            computed: FxHashMap::with_capacity_and_hasher(USUAL / 2, Default::default()),
            scopes: Scopes::new(),
            labels: 0,
            is_checked,
        }
    }

    pub(crate) fn finish(self) -> Program {
        finish::finish(self.ops, self.constants.into_iter(), self.regs.len(), self.labels as usize)
    }

    /// A measure of all that was written, whether it was kept or not.
    pub(crate) fn effort(&self) -> usize {
        self.regs.len() + self.labels as usize
    }

    /// A phi register: it is assigned on each edge into one label, and nowhere else.
    pub(crate) fn fresh(&mut self, range: Interval) -> Reg {
        self.regs.push(Register {
            range,
            facts: SmallVec::new(),
            definition: None,
            implies: Vec::new(),
            is_variable: false,
        });
        Reg(self.regs.len() as u32 - 1)
    }

    /// A register that may be assigned anywhere.
    pub(crate) fn variable(&mut self, initial: Reg) -> Reg {
        let reg = self.fresh(Interval::ANY);
        self.regs[reg.0 as usize].is_variable = true;
        self.assign(reg, initial);
        reg
    }

    pub(crate) fn assign(&mut self, to: Reg, from: Reg) {
        self.ops.push(Op::Copy(to, from));
        self.assert_range(to, self.regs[to.0 as usize].range);
    }

    pub(crate) fn increase(&mut self, variable: Reg, by: i64) {
        let sum = self.with(Alu::Add, variable, by);
        self.assign(variable, sum);
    }

    /// The scope of the code being written, for a fact that may rest on the branches taken so far.
    pub(crate) fn scope(&self) -> Scope {
        self.scopes.current()
    }

    /// Whether every path to the code being written goes through the scope.
    pub(crate) fn is_within(&self, scope: Scope) -> bool {
        self.scopes.is_active(scope)
    }

    /// The value that a register has now, which the caller knows to lie in `range`.
    pub(crate) fn snapshot(&mut self, reg: Reg, range: Interval) -> Reg {
        let copy = self.fresh(range);
        self.assign(copy, reg);
        copy
    }

    pub(crate) fn constant(&mut self, value: i64) -> Reg {
        if let Some(reg) = self.constants.get(&value) {
            return *reg;
        }
        let reg = self.fresh(Interval::one(value));
        self.constants.insert(value, reg);
        reg
    }

    pub(crate) fn range(&self, reg: Reg) -> Interval {
        let register = &self.regs[reg.0 as usize];
        let fact = register.facts.iter().rev().find(|(scope, _)| self.scopes.is_active(*scope));
        fact.map_or(register.range, |(_, range)| *range)
    }

    pub(crate) fn value(&self, reg: Reg) -> Option<i64> {
        self.range(reg).single()
    }

    /// Assumes that from here on the register lies in `range`. Machine code does not test this, and may index an array
    /// by it, so the caller must have proved it. The checked interpreter asserts it.
    pub(crate) fn assume_range(&mut self, reg: Reg, range: Interval) -> Reg {
        if !range.covers(self.range(reg)) {
            self.assert_range(reg, range);
        }
        self.narrow(reg, range)
    }

    fn assert_range(&mut self, reg: Reg, range: Interval) {
        if self.is_checked && range != Interval::ANY {
            let (low, high) = (self.constant(range.low), self.constant(range.high));
            self.ops.push(Op::Assert(reg, low, high));
        }
    }

    /// Records a range that the builder itself has derived.
    fn narrow(&mut self, reg: Reg, range: Interval) -> Reg {
        let known = self.range(reg);
        let register = &mut self.regs[reg.0 as usize];
        // With no value left this code never runs, and any range will do.
        if let Some(range) = known.meet(range).filter(|range| *range != known && !register.is_variable) {
            register.facts.push((self.scopes.current(), range));
        }
        reg
    }

    /// Records the ranges of `subject` when the flag is 0 and when it is 1, for a branch on the flag to learn.
    pub(crate) fn implies(&mut self, flag: Reg, subject: Reg, ranges: [Interval; 2]) {
        if self.value(flag).is_none() {
            self.regs[flag.0 as usize].implies.push((self.scopes.current(), subject, ranges));
        }
    }

    pub(crate) fn compute(&mut self, alu: Alu, a: Reg, b: Reg) -> Reg {
        let range = Interval::apply(alu, self.range(a), self.range(b));
        if let Some(value) = range.single() {
            return self.constant(value);
        }
        let (a, b) = if alu.commutes() && self.value(a).is_some() { (b, a) } else { (a, b) };
        let (a, b) = (self.folded(a), self.folded(b));
        let reg = self.simplified(alu, a, b).unwrap_or_else(|| {
            let reg = self.pure(Op::Compute(BLANK, alu, a, b), 0, Interval::apply(alu, self.range(a), self.range(b)));
            self.regs[reg.0 as usize].definition = Some((alu, a, b));
            reg
        });
        self.narrow(reg, range)
    }

    /// `compute` with a constant on the right.
    pub(crate) fn with(&mut self, alu: Alu, a: Reg, b: i64) -> Reg {
        let b = self.constant(b);
        self.compute(alu, a, b)
    }

    pub(crate) fn not(&mut self, flag: Reg) -> Reg {
        self.with(Alu::Xor, flag, 1)
    }

    pub(crate) fn select(&mut self, flag: Reg, yes: Reg, no: Reg) -> Reg {
        let (yes, no) = (self.folded(yes), self.folded(no));
        match self.value(flag) {
            Some(0) => no,
            None if let (Some(bit @ 1..), Some(0)) = (self.value(yes), self.value(no))
                && bit.count_ones() == 1
                && self.range(flag) == Interval::FLAG
                && !self.regs[flag.0 as usize].is_variable =>
            {
                self.with(Alu::Shl, flag, bit.ilog2().into())
            }
            None if yes != no => self.pure(Op::Select(BLANK, flag, yes, no), 0, self.range(yes).hull(self.range(no))),
            _ => yes,
        }
    }

    /// An item of an array that may change. The caller knows the index to be in bounds, and the item to lie in `range`.
    pub(crate) fn load(&mut self, array: Reg, width: usize, index: Reg, range: Interval) -> Reg {
        let op = Op::Load(BLANK, array, width as u8, self.folded(index));
        let item = self.emit(op, Interval::ANY);
        self.assume_range(item, range)
    }

    /// `load`, reusing an earlier one of the same `version`. The caller changes that whenever the array may have
    /// changed.
    pub(crate) fn load_shared(
        &mut self,
        (array, version): (Reg, u32),
        width: usize,
        index: Reg,
        range: Interval,
    ) -> Reg {
        let op = Op::Load(BLANK, array, width as u8, self.folded(index));
        let item = self.pure(op, version, Interval::ANY);
        self.assume_range(item, range)
    }

    /// `load` of the word at a fixed index.
    pub(crate) fn load_word(&mut self, array: Reg, index: usize, range: Interval) -> Reg {
        let index = self.constant(index as i64);
        self.load(array, 8, index, range)
    }

    pub(crate) fn store(&mut self, array: Reg, width: usize, index: Reg, value: Reg) {
        self.ops.push(Op::Store(array, width as u8, index, value));
    }

    pub(crate) fn store_word(&mut self, array: Reg, index: usize, value: Reg) {
        let index = self.constant(index as i64);
        self.store(array, 8, index, value);
    }

    /// The number of words that an array has room for.
    pub(crate) fn capacity(&mut self, array: Reg) -> Reg {
        self.emit(Op::Capacity(BLANK, array), Interval::of_bits(60))
    }

    /// Calls the host. The code round a call that `is_rare` is laid out and allocated as if it were never made.
    pub(crate) fn call(&mut self, site: u32, arguments: [Reg; 2], is_rare: bool) -> Reg {
        self.emit(Op::Call(BLANK, Call { site, is_rare }, arguments[0], arguments[1]), Interval::ANY)
    }

    /// The constant, for a register that can have only one value here.
    fn folded(&mut self, reg: Reg) -> Reg {
        self.value(reg).map_or(reg, |value| self.constant(value))
    }

    fn simplified(&mut self, alu: Alu, a: Reg, b: Reg) -> Option<Reg> {
        let register = &self.regs[a.0 as usize];
        if register.is_variable {
            return None;
        }
        let (definition, range) = (register.definition, self.range(a));
        match (alu, self.value(b)) {
            (Alu::Add | Alu::Or | Alu::Xor | Alu::Shl | Alu::Shr, Some(0)) | (Alu::Mul | Alu::Div, Some(1)) => Some(a),
            (Alu::And, Some(-1)) => Some(a),
            (Alu::And, Some(mask)) if mask & mask.wrapping_add(1) == 0 && Interval::new(0, mask).covers(range) => {
                Some(a)
            }
            (Alu::Shr, Some(bits)) => self.fields(a, bits).map(|(upper, _)| upper),
            (Alu::And, Some(mask)) if mask & mask.wrapping_add(1) == 0 => {
                self.fields(a, mask.count_ones().into()).map(|(_, lower)| lower)
            }
            (Alu::And, Some(mask @ ..0)) if range.low >= 0 => {
                Some(self.with(Alu::And, a, mask & Interval::of_bits(64 - range.high.leading_zeros()).high))
            }
            (Alu::Sub, Some(value)) => Some(self.with(Alu::Add, a, value.wrapping_neg())),
            (Alu::Add, Some(value)) => match definition {
                Some((Alu::Add, base, offset)) if !self.regs[base.0 as usize].is_variable => {
                    Some(self.with(Alu::Add, base, self.value(offset)?.wrapping_add(value)))
                }
                _ => None,
            },
            (Alu::Sub, None) if a != b => self.offset(a, b),
            (Alu::Min | Alu::Max, None) if let Some(gap) = self.gap(a, b) => {
                Some(if (gap < 0) == (alu == Alu::Min) { a } else { b })
            }
            (Alu::Min, _) if range.high <= self.range(b).low => Some(a),
            (Alu::Max, _) if range.low >= self.range(b).high => Some(a),
            (Alu::Equal | Alu::LessOrEqual, _) if a == b => Some(self.constant(1)),
            (Alu::NotEqual | Alu::Less | Alu::Xor | Alu::Sub, _) if a == b => Some(self.constant(0)),
            (Alu::Equal | Alu::NotEqual, None) => {
                self.offset(a, b).or(self.offset(b, a)).map(|offset| self.with(alu, offset, 0))
            }
            // A flag that implies a range is kept, for a branch on its negation to learn from.
            (Alu::Xor, Some(1)) if register.implies.is_empty() => {
                let (compared, left, right) = definition?;
                let is_settled = [left, right].iter().all(|reg| !self.regs[reg.0 as usize].is_variable);
                compared.opposite().filter(|_| is_settled).map(|opposite| self.compute(opposite, right, left))
            }
            _ => None,
        }
    }

    /// `a - b`, if both are one register plus a constant, and too small to have wrapped.
    pub(crate) fn gap(&self, a: Reg, b: Reg) -> Option<i64> {
        let split = |reg: Reg| match self.regs[reg.0 as usize].definition {
            Some((Alu::Add, base, offset)) if let Some(offset) = self.value(offset) => (base, offset),
            _ => (reg, 0),
        };
        let ((base, own), (same, other)) = (split(a), split(b));
        let small = Interval::new(-1 << 61, 1 << 61);
        let is_exact = small.has(own) && small.has(other) && small.covers(self.range(a));
        (base == same && is_exact && !self.regs[base.0 as usize].is_variable).then(|| own - other)
    }

    /// What was added to `base` to make `sum`, if that is how it was made.
    fn offset(&self, sum: Reg, base: Reg) -> Option<Reg> {
        let (Alu::Add, own, offset) = self.regs[sum.0 as usize].definition? else { return None };
        (own == base && [base, offset].iter().all(|reg| !self.regs[reg.0 as usize].is_variable)).then_some(offset)
    }

    /// The two fields of a register that was made as `(upper << bits) + lower`.
    fn fields(&self, reg: Reg, bits: i64) -> Option<(Reg, Reg)> {
        let definition = |reg: Reg| self.regs[reg.0 as usize].definition;
        let (Alu::Add, a, b) = definition(reg)? else { return None };
        let (shifted, lower) = if matches!(definition(a), Some((Alu::Shl, ..))) { (a, b) } else { (b, a) };
        let (Alu::Shl, upper, count) = definition(shifted)? else { return None };
        let fits = |reg: Reg, bits: i64| Interval::of_bits(bits as u32).covers(self.range(reg));
        (self.value(count) == Some(bits) && (1..63).contains(&bits) && fits(lower, bits) && fits(upper, 63 - bits))
            .then_some((upper, lower))
    }

    fn pure(&mut self, mut op: Op, version: u32, range: Interval) -> Reg {
        let mut shareable = true;
        op.for_each_read(|reg| shareable &= !self.regs[reg.0 as usize].is_variable);
        let mut earlier = self.computed.get(&(op, version)).into_iter().flatten().rev();
        if let Some((_, reg)) = earlier.find(|(scope, _)| self.scopes.is_active(*scope)) {
            return *reg;
        }
        let reg = self.emit(op, range);
        if shareable {
            self.computed.entry((op, version)).or_default().push((self.scopes.current(), reg));
        }
        reg
    }

    fn emit(&mut self, mut op: Op, range: Interval) -> Reg {
        let reg = self.fresh(range);
        if let Some(written) = op.written() {
            *written = reg;
        }
        self.ops.push(op);
        reg
    }
}

/// Control flow. After `jump`, `leave` or `exit`, no code may be written until a `bind`.
impl Builder {
    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// Begins a loop, whose turns end with a `jump` to the label.
    pub(crate) fn begin_loop(&mut self) -> Label {
        let label = self.label();
        self.ops.extend([Op::Enter, Op::Mark(label), Op::Loop]);
        self.scopes.enter_below(self.scopes.current());
        label
    }

    pub(crate) fn jump(&mut self, label: Label) {
        self.ops.push(Op::Jump(label));
    }

    pub(crate) fn exit(&mut self, status: u8) {
        self.ops.push(Op::Exit(status));
    }

    pub(crate) fn leave(&mut self) -> Edge {
        let edge = Edge { label: self.label(), scope: self.scopes.current(), at: self.ops.len() };
        self.jump(edge.label);
        edge
    }

    /// Goes on where the flag is `wanted`; the edge is taken where it is not.
    pub(crate) fn branch(&mut self, flag: Reg, wanted: bool) -> Edge {
        let label = self.label();
        let (at, scope) = (self.ops.len(), self.scopes.current());
        let (alu, a, b) = self.comparison(flag, !wanted);
        self.ops.push(Op::Branch(alu, a, b, label));
        self.scopes.enter_below(scope);
        self.learn(flag, !wanted);
        let edge = Edge { label, scope: self.scopes.current(), at };
        self.scopes.enter_below(scope);
        self.learn(flag, wanted);
        edge
    }

    /// Goes on from wherever one of the edges was taken, knowing what holds on all of them. There must be one.
    pub(crate) fn bind(&mut self, edges: &[Edge]) {
        self.ops.extend(edges.iter().map(|edge| Op::Mark(edge.label)));
        let scope = edges.iter().map(|edge| edge.scope).reduce(|a, b| self.scopes.common(a, b));
        self.scopes.enter_below(scope.expect("a label is jumped to"));
    }

    /// Lets `range` be asked as it stands on an edge. Nothing may be written until the next `bind`.
    pub(crate) fn look_along(&mut self, edge: &Edge) {
        self.scopes.enter_below(edge.scope);
    }

    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        let checkpoint = Checkpoint { scope: self.scopes.current(), at: self.ops.len() };
        self.scopes.enter_below(checkpoint.scope);
        checkpoint
    }

    /// Takes back all that was written since the checkpoint.
    pub(crate) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.ops.truncate(checkpoint.at);
        self.scopes.enter_below(checkpoint.scope);
    }

    /// A comparison that holds exactly when the flag is `truth`.
    fn comparison(&mut self, flag: Reg, truth: bool) -> (Alu, Reg, Reg) {
        match self.regs[flag.0 as usize].definition {
            Some((Alu::Xor, inner, one)) if self.is_negation(inner, one) => self.comparison(inner, !truth),
            Some((alu, a, b)) if truth && alu.opposite().is_some() => (alu, a, b),
            Some((alu, a, b)) if let Some(opposite) = alu.opposite() => (opposite, b, a),
            _ => (if truth { Alu::NotEqual } else { Alu::Equal }, flag, self.constant(0)),
        }
    }

    fn is_negation(&self, inner: Reg, one: Reg) -> bool {
        self.value(one) == Some(1) && Interval::FLAG.covers(self.range(inner))
    }

    fn learn(&mut self, flag: Reg, truth: bool) {
        let register = &self.regs[flag.0 as usize];
        let definition = register.definition;
        let implies = register.implies.iter().rev().find(|(scope, ..)| self.scopes.is_active(*scope)).copied();
        let (alu, a, b) = self.comparison(flag, truth);
        let (left, right) = Interval::given(alu, self.range(a), self.range(b));
        let both_flags = |a, b| Interval::FLAG.covers(self.range(a).hull(self.range(b)));
        match definition {
            Some((Alu::Xor, inner, one)) if self.is_negation(inner, one) => self.learn(inner, !truth),
            Some((Alu::And, a, b)) if truth && both_flags(a, b) => [a, b].into_iter().for_each(|x| self.learn(x, true)),
            Some((Alu::Or, a, b)) if !truth && both_flags(a, b) => {
                [a, b].into_iter().for_each(|x| self.learn(x, false))
            }
            _ => {}
        }
        self.narrow(a, left);
        self.narrow(b, right);
        self.narrow(flag, Interval::one(truth.into()));
        if let Some((_, subject, ranges)) = implies {
            self.narrow(subject, ranges[usize::from(truth)]);
        }
    }
}
