//! Turns what the builder wrote into a program: dead-code elimination, jump threading and dense numbering.

use super::program::Op;
use super::{Label, Program, Reg};

pub(super) fn finish(
    mut ops: Vec<Op>,
    constants: impl Iterator<Item = (i64, Reg)>,
    registers: usize,
    labels: usize,
) -> Program {
    drop_unused(&mut ops, registers);
    thread_jumps(&mut ops, labels);
    place_labels(&mut ops, labels);
    let mut values = vec![None; registers];
    constants.for_each(|(value, reg)| values[reg.0 as usize] = Some(value));
    renumber(ops, &values)
}

fn drop_unused(ops: &mut Vec<Op>, registers: usize) {
    let mut used = vec![false; registers];
    let is_needed = |mut op: Op, used: &[bool]| {
        // An assertion about an unused result is dropped with it: nothing relies on that range.
        if let Op::Assert(reg, ..) = op {
            return used[reg.0 as usize];
        }
        matches!(op, Op::Call(..)) || op.written().is_none_or(|written| used[written.0 as usize])
    };
    // One backward pass finds every use except those that a loop carries round, so passes repeat until none is new.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for op in ops.iter_mut().rev() {
            if is_needed(*op, &used) {
                op.for_each_read(|reg| changed |= !std::mem::replace(&mut used[reg.0 as usize], true));
            }
        }
    }
    ops.retain(|op| is_needed(*op, &used));
}

/// For each label, the place of the first instruction after its mark, counting marks or not.
fn places(ops: &[Op], labels: usize, counting_marks: bool) -> Vec<usize> {
    let mut places = vec![0; labels];
    let mut next = if counting_marks { ops.len() } else { ops.iter().filter(|op| !matches!(op, Op::Mark(_))).count() };
    for (place, op) in ops.iter().enumerate().rev() {
        match op {
            Op::Mark(label) => places[label.0 as usize] = next,
            _ => next = if counting_marks { place } else { next - 1 },
        }
    }
    places
}

fn thread_jumps(ops: &mut Vec<Op>, labels: usize) {
    let places = places(ops, labels, true);
    let mut reached = vec![false; labels];
    for place in 0..ops.len() {
        let mut op = ops[place];
        let Some(target) = op.target() else { continue };
        // Every loop has a header that is no jump, so a chain of jumps ends.
        while let Some(Op::Jump(further)) = ops.get(places[target.0 as usize]) {
            *target = *further;
        }
        reached[target.0 as usize] = true;
        ops[place] = op;
    }
    let mut kept: Vec<Op> = Vec::with_capacity(ops.len());
    for &op in ops.iter() {
        match (op, kept.last()) {
            (Op::Mark(label), _) if !reached[label.0 as usize] => continue,
            (Op::Mark(label), Some(Op::Jump(target))) if places[label.0 as usize] == places[target.0 as usize] => {
                kept.pop();
            }
            (Op::Mark(_), _) => {}
            (_, Some(Op::Jump(_) | Op::Exit(_))) => continue,
            _ => {}
        }
        kept.push(op);
    }
    *ops = kept;
}

fn place_labels(ops: &mut Vec<Op>, labels: usize) {
    let places = places(ops, labels, false);
    ops.retain(|op| !matches!(op, Op::Mark(_)));
    ops.iter_mut().filter_map(Op::target).for_each(|target| *target = Label(places[target.0 as usize] as u32));
}

/// Numbers the constants first, then the other registers, each in order of appearance.
fn renumber(mut ops: Vec<Op>, values: &[Option<i64>]) -> Program {
    let mut numbers = vec![None; values.len()];
    let mut constants = Vec::new();
    for op in &mut ops {
        op.for_each_read(|reg| {
            if let (Some(value), number @ None) = (values[reg.0 as usize], &mut numbers[reg.0 as usize]) {
                *number = Some(constants.len() as u32);
                constants.push(value);
            }
        });
    }
    let mut registers = constants.len();
    let mut rename = |reg: &mut Reg| {
        reg.0 = *numbers[reg.0 as usize].get_or_insert_with(|| {
            registers += 1;
            registers as u32 - 1
        });
    };
    for op in &mut ops {
        op.for_each_read(&mut rename);
        op.written().into_iter().for_each(&mut rename);
    }
    Program { ops, constants, registers }
}
