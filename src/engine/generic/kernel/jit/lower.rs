//! Translates a region of a kernel for Cranelift.
//!
//! The interpreter's array of registers is how values pass in and out. A register that only code outside the region
//! writes is loaded from there at each use, and one that both sides touch is stored there at each write. So leaving the
//! region takes no code beyond returning the index of the next instruction.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::OnceLock;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, FuncRef, InstBuilder, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use rustc_hash::FxHashMap;

use super::super::program::Op;
use super::super::{Alu, Program, Reg};
use super::Frame;

/// The addresses of this many arrays are kept in variables. More would only be spilled.
const KEPT_ADDRESSES: usize = 3;

/// Detected once. `None` on a processor that the code has not been written for.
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
    TARGET.get_or_init(|| cfg!(any(target_arch = "x86_64", target_arch = "aarch64")).then(detect).flatten()).as_ref()
}

/// A module with the region as a function of a `Frame` and the registers. `call_host` is the address of that function.
pub(super) fn module(
    program: &Program,
    region: Range<usize>,
    constants: &[Option<i64>],
    call_host: *const u8,
) -> Option<(JITModule, FuncId)> {
    let mut module = JITModule::new(JITBuilder::with_isa(target()?.clone(), default_libcall_names()));
    let (native, call_host) = (module.isa().default_call_conv(), call_host.expose_provenance() as i64);
    let call = |function: &mut FunctionBuilder<'_>, arguments: &[Value]| {
        let callee = function.ins().iconst(I64, call_host);
        let signature = function.import_signature(signature(4, 0, native));
        function.ins().call_indirect(signature, callee, arguments);
    };
    // A rare call goes through a function that saves every register, so the loop round it need not spill any.
    let has_rare_call =
        program.ops[region.clone()].iter().any(|op| matches!(op, Op::Call(_, call, ..) if call.is_rare));
    let saving = match has_rare_call {
        true => Some(define(&mut module, signature(4, 0, CallConv::PreserveAll), |_, function, arguments| {
            call(function, arguments);
            function.ins().return_(&[]);
        })?),
        false => None,
    };
    let entry = define(&mut module, signature(2, 1, native), |module, function, arguments| {
        let saving = saving.map(|saving| module.declare_func_in_func(saving, function.func));
        Lowering::new(function, program, region.clone(), constants, [arguments[0], arguments[1]], (&call, saving))
            .body(program, region);
    })?;
    module.finalize_definitions().ok()?;
    Some((module, entry))
}

fn signature(parameters: usize, results: usize, call_conv: CallConv) -> Signature {
    Signature { params: vec![AbiParam::new(I64); parameters], returns: vec![AbiParam::new(I64); results], call_conv }
}

fn define(
    module: &mut JITModule,
    signature: Signature,
    body: impl FnOnce(&mut JITModule, &mut FunctionBuilder<'_>, &[Value]),
) -> Option<FuncId> {
    let id = module.declare_anonymous_function(&signature).ok()?;
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    context.func.signature = signature;
    let mut function = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = function.create_block();
    function.append_block_params_for_function_params(entry);
    function.switch_to_block(entry);
    let arguments = function.block_params(entry).to_vec();
    body(module, &mut function, &arguments);
    function.seal_all_blocks();
    function.finalize(module.target_config());
    let defined = module.define_function(id, &mut context);
    debug_assert!(defined.is_ok(), "{defined:?}");
    defined.ok().map(|()| id)
}

/// Writes an ordinary call of the host; and the function for rare calls.
type Calls<'f> = (&'f dyn Fn(&mut FunctionBuilder<'_>, &[Value]), Option<FuncRef>);

struct Lowering<'f, 'b> {
    function: &'f mut FunctionBuilder<'b>,
    constants: &'f [Option<i64>],
    homes: Vec<Home>,
    /// For each register, whether code outside the region touches it.
    is_shared: Vec<bool>,
    frame: Value,
    registers: Value,
    calls: Calls<'f>,
    /// A call may move an array, so these are read again after each.
    addresses: Vec<(Reg, Variable)>,
}

#[derive(Clone, Copy)]
enum Home {
    /// In the interpreter's array.
    Outside,
    /// Written once, before all its uses.
    Value(Value),
    Variable(Variable),
}

impl<'f, 'b> Lowering<'f, 'b> {
    fn new(
        function: &'f mut FunctionBuilder<'b>,
        program: &Program,
        region: Range<usize>,
        constants: &'f [Option<i64>],
        [frame, registers]: [Value; 2],
        calls: Calls<'f>,
    ) -> Self {
        let mut is_shared = vec![false; program.registers];
        // For each register, its writes outside the region and inside.
        let mut writes = vec![[0u32; 2]; program.registers];
        let mut accesses = FxHashMap::<Reg, usize>::default();
        for (index, mut op) in program.ops.iter().copied().enumerate() {
            let is_inside = region.contains(&index);
            op.for_each_read(|reg| is_shared[reg.0 as usize] |= !is_inside);
            if let Some(reg) = op.written() {
                is_shared[reg.0 as usize] |= !is_inside;
                writes[reg.0 as usize][usize::from(is_inside)] += 1;
            }
            if let (Op::Load(_, array, ..) | Op::Store(array, ..), true) = (op, is_inside) {
                *accesses.entry(array).or_default() += 1;
            }
        }
        let mut arrays: Vec<(Reg, usize)> =
            accesses.into_iter().filter(|(array, _)| writes[array.0 as usize][1] == 0).collect();
        arrays.sort_unstable_by_key(|&(array, accesses)| (std::cmp::Reverse(accesses), array));
        let addresses =
            arrays.iter().take(KEPT_ADDRESSES).map(|(array, _)| (*array, function.declare_var(I64))).collect();
        let homes = vec![Home::Outside; program.registers];
        let mut lowering = Lowering { function, constants, homes, is_shared, frame, registers, calls, addresses };
        for (reg, [outside, inside]) in (0..).map(Reg).zip(writes) {
            if inside > 0 && outside + inside > 1 {
                let variable = lowering.function.declare_var(I64);
                if outside > 0 {
                    let initial = lowering.read(reg);
                    lowering.function.def_var(variable, initial);
                }
                lowering.homes[reg.0 as usize] = Home::Variable(variable);
            }
        }
        lowering.read_addresses();
        lowering
    }

    fn body(&mut self, program: &Program, region: Range<usize>) {
        let mut blocks = FxHashMap::<usize, Block>::default();
        for (index, mut op) in region.clone().zip(program.ops[region.clone()].iter().copied()) {
            let next = matches!(op, Op::Branch(..)).then_some(index + 1);
            for start in op.target().map(|target| target.0 as usize).into_iter().chain(next) {
                blocks.entry(start).or_insert_with(|| self.function.create_block());
            }
        }
        let mut is_open = true;
        for (index, op) in region.clone().zip(program.ops[region.clone()].iter().copied()) {
            match blocks.get(&index) {
                Some(&block) => {
                    if is_open {
                        self.function.ins().jump(block, &[]);
                    }
                    self.function.switch_to_block(block);
                }
                None if !is_open => continue,
                None => {}
            }
            is_open = !matches!(op, Op::Jump(_) | Op::Branch(..) | Op::Exit(_));
            self.instruction(op, index, &blocks);
        }
        let mut exits: Vec<(usize, Block)> = blocks.into_iter().filter(|(start, _)| !region.contains(start)).collect();
        exits.sort_unstable();
        for (next, block) in exits {
            self.function.switch_to_block(block);
            self.leave(next);
        }
    }

    fn leave(&mut self, next: usize) {
        let next = self.function.ins().iconst(I64, next as i64);
        self.function.ins().return_(&[next]);
    }

    fn instruction(&mut self, op: Op, index: usize, blocks: &FxHashMap<usize, Block>) {
        let flags = MemFlagsData::new().with_notrap();
        let (to, value) = match op {
            Op::Compute(to, alu, a, b) => (to, self.compute(alu, a, b)),
            Op::Select(to, flag, yes, no) => {
                let [flag, yes, no] = [flag, yes, no].map(|reg| self.read(reg));
                (to, self.function.ins().select(flag, yes, no))
            }
            Op::Copy(to, from) => (to, self.read(from)),
            Op::Load(to, array, width, index) => {
                let address = self.address(array, width, index);
                let ins = self.function.ins();
                let item = match width {
                    1 => ins.sload8(I64, flags, address, 0),
                    2 => ins.sload16(I64, flags, address, 0),
                    4 => ins.sload32(flags, address, 0),
                    _ => ins.load(I64, flags, address, 0),
                };
                (to, item)
            }
            Op::Capacity(to, array) => (to, self.extent(array, 1)),
            Op::Call(to, call, a, b) => {
                let arguments =
                    [self.frame, self.function.ins().iconst(I64, i64::from(call.site)), self.read(a), self.read(b)];
                match self.calls.1.filter(|_| call.is_rare) {
                    Some(saving) => {
                        self.function.set_cold_block(self.function.current_block().expect("a block is open"));
                        self.function.ins().call(saving, &arguments);
                    }
                    None => self.calls.0(self.function, &arguments),
                }
                self.read_addresses();
                (
                    to,
                    self.function.ins().load(
                        I64,
                        MemFlagsData::trusted(),
                        self.frame,
                        offset_of!(Frame<'_>, result) as i32,
                    ),
                )
            }
            Op::Store(array, width, index, value) => {
                let (address, value) = (self.address(array, width, index), self.read(value));
                let item = if width == 8 {
                    value
                } else {
                    self.function.ins().ireduce([I8, I16, I32][width.ilog2() as usize], value)
                };
                self.function.ins().store(flags, item, address, 0);
                return;
            }
            Op::Jump(target) => {
                self.function.ins().jump(blocks[&(target.0 as usize)], &[]);
                return;
            }
            Op::Branch(alu, a, b, target) => {
                let holds = self.compare(alu, a, b);
                self.function.ins().brif(holds, blocks[&(target.0 as usize)], &[], blocks[&(index + 1)], &[]);
                return;
            }
            Op::Exit(_) => return self.leave(index),
            Op::Assert(..) | Op::Mark(_) | Op::Enter | Op::Loop => return,
        };
        if self.is_shared[to.0 as usize] {
            self.function.ins().store(MemFlagsData::trusted(), value, self.registers, 8 * to.0 as i32);
        }
        match self.homes[to.0 as usize] {
            Home::Variable(variable) => self.function.def_var(variable, value),
            Home::Outside | Home::Value(_) => self.homes[to.0 as usize] = Home::Value(value),
        }
    }

    fn constant(&self, reg: Reg) -> Option<i64> {
        self.constants.get(reg.0 as usize).copied().flatten()
    }

    /// A constant is made anew at each use, which keeps it out of a machine register.
    fn read(&mut self, reg: Reg) -> Value {
        match (self.constant(reg), self.homes[reg.0 as usize]) {
            (Some(value), _) => self.function.ins().iconst(I64, value),
            (None, Home::Outside) => {
                self.function.ins().load(I64, MemFlagsData::trusted(), self.registers, 8 * reg.0 as i32)
            }
            (None, Home::Value(value)) => value,
            (None, Home::Variable(variable)) => self.function.use_var(variable),
        }
    }

    fn read_addresses(&mut self) {
        for (array, variable) in self.addresses.clone() {
            let address = self.extent(array, 0);
            self.function.def_var(variable, address);
        }
    }

    /// An array's address, or with `part` 1 its capacity.
    fn extent(&mut self, array: Reg, part: i32) -> Value {
        let extents =
            self.function.ins().load(I64, MemFlagsData::trusted(), self.frame, offset_of!(Frame<'_>, extents) as i32);
        let extent = self.offset(extents, 16, array);
        self.function.ins().load(I64, MemFlagsData::trusted(), extent, 8 * part)
    }

    fn address(&mut self, array: Reg, width: u8, index: Reg) -> Value {
        let base = match self.addresses.iter().find(|(own, _)| *own == array) {
            Some(&(_, variable)) => self.function.use_var(variable),
            None => self.extent(array, 0),
        };
        self.offset(base, width, index)
    }

    fn offset(&mut self, base: Value, width: u8, index: Reg) -> Value {
        let offset = match self.constant(index) {
            Some(index) => self.function.ins().iconst(I64, index.wrapping_mul(width.into())),
            None if width == 1 => self.read(index),
            None => {
                let (index, shift) = (self.read(index), self.function.ins().iconst(I64, i64::from(width.ilog2())));
                self.function.ins().ishl(index, shift)
            }
        };
        self.function.ins().iadd(base, offset)
    }

    fn compare(&mut self, alu: Alu, a: Reg, b: Reg) -> Value {
        let (a, b) = (self.read(a), self.read(b));
        self.function.ins().icmp(condition(alu).expect("a branch compares"), a, b)
    }

    fn compute(&mut self, alu: Alu, a: Reg, b: Reg) -> Value {
        if condition(alu).is_some() {
            let holds = self.compare(alu, a, b);
            return self.function.ins().uextend(I64, holds);
        }
        if let (Alu::Mul, Some(factor @ 1..)) = (alu, self.constant(b))
            && factor.count_ones() == 1
        {
            let (a, count) = (self.read(a), self.function.ins().iconst(I64, i64::from(factor.ilog2())));
            return self.function.ins().ishl(a, count);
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
            Alu::Equal | Alu::NotEqual | Alu::Less | Alu::LessOrEqual | Alu::Below | Alu::BelowOrEqual => {
                unreachable!("a comparison")
            }
        }
    }
}

fn condition(alu: Alu) -> Option<IntCC> {
    let conditions = [
        (Alu::Equal, IntCC::Equal),
        (Alu::NotEqual, IntCC::NotEqual),
        (Alu::Less, IntCC::SignedLessThan),
        (Alu::LessOrEqual, IntCC::SignedLessThanOrEqual),
        (Alu::Below, IntCC::UnsignedLessThan),
        (Alu::BelowOrEqual, IntCC::UnsignedLessThanOrEqual),
    ];
    conditions.into_iter().find_map(|(own, condition)| (own == alu).then_some(condition))
}
