//! Translates a kernel for Cranelift.

use std::sync::OnceLock;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Type, Value};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::super::program::Op;
use super::super::{Alu, Array, Buffer, Program, Reg};
use super::{CONSTANTS_SLOT, slot};

/// Detected once. Other processors need their instruction caches flushed for new code, so they keep to the interpreter.
fn target() -> Option<&'static OwnedTargetIsa> {
    static TARGET: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        // The builder has already folded and shared what it could, and start-up counts.
        flags.set("opt_level", "none").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("unwind_info", "false").ok()?;
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
    };
    TARGET.get_or_init(|| cfg!(target_arch = "x86_64").then(detect).flatten()).as_ref()
}

pub(super) fn machine_code(program: &Program, constants: &[Option<i64>]) -> Option<Vec<u8>> {
    let target = target()?;
    let signature = |parameters: &[Type]| Signature {
        params: parameters.iter().copied().map(AbiParam::new).collect(),
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv(),
    };
    let mut context = Context::new();
    context.func.signature = signature(&[I64; 3]);
    let mut scratch = FunctionBuilderContext::new();
    let mut function = FunctionBuilder::new(&mut context.func, &mut scratch);
    let callback = function.import_signature(signature(&[I64, I32]));
    let mut lowering = Lowering::new(function, program, constants, callback);
    lowering.body(program);
    lowering.function.seal_all_blocks();
    lowering.function.finalize(target.frontend_config());
    let compiled = context.compile(&**target, &mut ControlPlane::default());
    debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
    let compiled = compiled.ok()?;
    compiled.buffer.relocs().is_empty().then(|| compiled.code_buffer().to_vec())
}

struct Lowering<'f> {
    function: FunctionBuilder<'f>,
    constants: &'f [Option<i64>],
    homes: Vec<Home>,
    /// The table of addresses, the context and the callback.
    arguments: [Value; 3],
    callback: SigRef,
    /// The addresses that are kept at hand, by slot. A call may move a buffer, so they are read again after each.
    bases: Vec<(usize, Variable)>,
}

#[derive(Clone, Copy)]
enum Home {
    Unwritten,
    /// Written once, before all its uses.
    Value(Value),
    Variable(Variable),
}

impl<'f> Lowering<'f> {
    fn new(
        mut function: FunctionBuilder<'f>,
        program: &Program,
        constants: &'f [Option<i64>],
        callback: SigRef,
    ) -> Self {
        let entry = function.create_block();
        function.append_block_params_for_function_params(entry);
        function.switch_to_block(entry);
        let arguments = [0, 1, 2].map(|place| function.block_params(entry)[place]);
        let mut homes = vec![Home::Unwritten; program.registers];
        let mut written = vec![false; program.registers];
        for reg in program.ops.clone().iter_mut().filter_map(Op::written).map(|reg| reg.0 as usize) {
            if std::mem::replace(&mut written[reg], true) && matches!(homes[reg], Home::Unwritten) {
                homes[reg] = Home::Variable(function.declare_var(I64));
            }
        }
        let kept =
            [Array::Board, Array::Buffer(Buffer::Marks), Array::Buffer(Buffer::Queue), Array::Buffer(Buffer::Cursors)];
        let bases = kept.into_iter().map(|array| (slot(array), function.declare_var(I64))).collect();
        let mut lowering = Lowering { function, constants, homes, arguments, callback, bases };
        lowering.read_bases();
        lowering
    }

    fn read_bases(&mut self) {
        for (slot, variable) in self.bases.clone() {
            let base = self.read_base(slot);
            self.function.def_var(variable, base);
        }
    }

    fn body(&mut self, program: &Program) {
        let mut blocks: Vec<Option<Block>> = vec![None; program.ops.len() + 1];
        for (place, mut op) in program.ops.iter().copied().enumerate() {
            let ends_block = op.target().is_some() || matches!(op, Op::Exit(_));
            let next = (ends_block && place + 1 < program.ops.len()).then_some(place + 1);
            for start in op.target().map(|target| target.0 as usize).into_iter().chain(next) {
                blocks[start].get_or_insert_with(|| self.function.create_block());
            }
        }
        let block = |place: usize| blocks[place].expect("made above");
        let mut is_open = true;
        for (place, op) in program.ops.iter().copied().enumerate() {
            if let Some(block) = blocks[place] {
                if is_open {
                    self.function.ins().jump(block, &[]);
                }
                self.function.switch_to_block(block);
            }
            is_open = !matches!(op, Op::Jump(_) | Op::Branch(..) | Op::Exit(_));
            match op {
                Op::Jump(target) => _ = self.function.ins().jump(block(target.0 as usize), &[]),
                Op::Branch(alu, a, b, target) => {
                    let holds = self.compare(alu, a, b);
                    self.function.ins().brif(holds, block(target.0 as usize), &[], block(place + 1), &[]);
                }
                _ => self.straight(op),
            }
        }
    }

    fn straight(&mut self, op: Op) {
        let flags = MemFlagsData::new().with_notrap();
        let (to, value) = match op {
            Op::Compute(to, alu, a, b) => (to, self.compute(alu, a, b)),
            Op::Select(to, flag, yes, no) => {
                let [flag, yes, no] = [flag, yes, no].map(|reg| self.read(reg));
                (to, self.function.ins().select(flag, yes, no))
            }
            Op::Copy(to, from) => (to, self.read(from)),
            Op::Load(to, array, width, index) => {
                let address = self.address(slot(array), width, index);
                let ins = self.function.ins();
                let item = match width {
                    1 => ins.sload8(I64, flags, address, 0),
                    2 => ins.sload16(I64, flags, address, 0),
                    4 => ins.sload32(flags, address, 0),
                    _ => ins.load(I64, flags, address, 0),
                };
                (to, item)
            }
            Op::Call(to, site) => {
                let [_, context, callee] = self.arguments;
                let site = self.function.ins().iconst(I32, i64::from(site));
                let call = self.function.ins().call_indirect(self.callback, callee, &[context, site]);
                self.read_bases();
                (to, self.function.inst_results(call)[0])
            }
            Op::Store(array, width, index, value) => {
                let (address, value) = (self.address(slot(array), width, index), self.read(value));
                let item = if width == 8 { value } else { self.function.ins().ireduce(integer(width), value) };
                self.function.ins().store(flags, item, address, 0);
                return;
            }
            Op::Exit(status) => {
                let status = self.read(status);
                self.function.ins().return_(&[status]);
                return;
            }
            Op::Mark(_) | Op::Jump(_) | Op::Branch(..) => unreachable!("not straight-line code"),
        };
        match self.homes[to.0 as usize] {
            Home::Variable(variable) => self.function.def_var(variable, value),
            _ => self.homes[to.0 as usize] = Home::Value(value),
        }
    }

    /// A constant is made anew at each use, which keeps it out of a register.
    fn read(&mut self, reg: Reg) -> Value {
        match (self.constants.get(reg.0 as usize), self.homes[reg.0 as usize]) {
            (Some(Some(value)), _) => self.function.ins().iconst(I64, *value),
            (Some(None), _) => {
                let pool = self.base(CONSTANTS_SLOT);
                self.function.ins().load(I64, MemFlagsData::trusted(), pool, 8 * reg.0 as i32)
            }
            (None, Home::Value(value)) => value,
            (None, Home::Variable(variable)) => self.function.use_var(variable),
            // Only code that nothing reaches reads a register that nothing wrote.
            (None, Home::Unwritten) => self.function.ins().iconst(I64, 0),
        }
    }

    fn base(&mut self, slot: usize) -> Value {
        match self.bases.iter().find(|(own, _)| *own == slot) {
            Some(&(_, variable)) => self.function.use_var(variable),
            None => self.read_base(slot),
        }
    }

    fn read_base(&mut self, slot: usize) -> Value {
        self.function.ins().load(I64, MemFlagsData::trusted(), self.arguments[0], 8 * slot as i32)
    }

    fn address(&mut self, slot: usize, width: u8, index: Reg) -> Value {
        let base = self.base(slot);
        let offset = match self.constants.get(index.0 as usize) {
            Some(Some(index)) => self.function.ins().iconst(I64, index.wrapping_mul(width.into())),
            _ if width == 1 => self.read(index),
            _ => {
                let (index, shift) = (self.read(index), self.function.ins().iconst(I64, i64::from(width.ilog2())));
                self.function.ins().ishl(index, shift)
            }
        };
        self.function.ins().iadd(base, offset)
    }

    fn compare(&mut self, alu: Alu, a: Reg, b: Reg) -> Value {
        let condition = match alu {
            Alu::Equal => IntCC::Equal,
            Alu::NotEqual => IntCC::NotEqual,
            Alu::Less => IntCC::SignedLessThan,
            Alu::LessOrEqual => IntCC::SignedLessThanOrEqual,
            Alu::Below => IntCC::UnsignedLessThan,
            Alu::BelowOrEqual => IntCC::UnsignedLessThanOrEqual,
            _ => unreachable!("not a comparison"),
        };
        let (a, b) = (self.read(a), self.read(b));
        self.function.ins().icmp(condition, a, b)
    }

    fn compute(&mut self, alu: Alu, a: Reg, b: Reg) -> Value {
        if alu.opposite().is_some() {
            let holds = self.compare(alu, a, b);
            return self.function.ins().uextend(I64, holds);
        }
        let (a, b) = (self.read(a), self.read(b));
        let ins = self.function.ins();
        match alu {
            Alu::Add => ins.iadd(a, b),
            Alu::Sub => ins.isub(a, b),
            Alu::Mul => ins.imul(a, b),
            Alu::MulHigh => ins.smulhi(a, b),
            Alu::Div => ins.sdiv(a, b),
            Alu::And => ins.band(a, b),
            Alu::Or => ins.bor(a, b),
            Alu::Xor => ins.bxor(a, b),
            Alu::Shl => ins.ishl(a, b),
            Alu::Shr => ins.ushr(a, b),
            Alu::Min => ins.smin(a, b),
            Alu::Max => ins.smax(a, b),
            Alu::TrailingZeros => ins.ctz(a),
            Alu::CountOnes => ins.popcnt(a),
            _ => unreachable!("a comparison"),
        }
    }
}

fn integer(width: u8) -> Type {
    [I8, I16, I32, I64][width.ilog2() as usize]
}
