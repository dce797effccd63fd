//! The host calls that make a new object from the words of another.

use super::heap::{HEADER, Heap, LEN, array, items};
use super::{SCRATCH, sets};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::Memory;
use crate::model::Unary;

/// Each takes the list `a`, and gives a list unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ListOp {
    /// The first place and the end are in `SCRATCH`, and are cut to fit.
    Slice,
    /// `b` times, which is not negative.
    Repeat,
    Reverse,
    /// The values of a table, turned or mirrored. Its rows and its columns are in `SCRATCH`.
    Rearrange(Unary),
    /// The items at the places in list `b`.
    Pick {
        as_set: bool,
    },
}

/// The caller owns the result.
pub(super) fn apply(
    op: ListOp,
    [a, b]: [i64; 2],
    heap: &mut Heap,
    memory: &mut Memory,
    budget: &Budget,
) -> Result<i64> {
    let (result, mut words) = (heap.allocate(memory), Vec::new());
    if !matches!(op, ListOp::Pick { as_set: true }) {
        words = std::mem::take(&mut memory[array(result)]);
        words.truncate(HEADER);
    }
    let (source, [first, second]) = (items(memory, a), [0, 1].map(|index| memory[SCRATCH][index]));
    let times = if let ListOp::Repeat = op { usize::try_from(b).unwrap_or(usize::MAX) } else { 1 };
    budget.reserve(source.len().saturating_mul(times).saturating_mul(8))?;
    match op {
        ListOp::Slice => {
            let [first, end] = [first, second].map(|bound| bound.clamp(0, source.len() as i64) as usize);
            words.extend_from_slice(&source[first.min(end)..end]);
        }
        ListOp::Repeat => words.extend(source.iter().cycle().take(source.len() * times)),
        ListOp::Reverse => words.extend(source.iter().rev()),
        ListOp::Rearrange(op) => rearrange(op, source, [first as usize, second as usize], &mut words),
        ListOp::Pick { as_set } => {
            words.extend(items(memory, b).iter().map(|place| source[*place as usize]));
            if as_set {
                return sets::fill_unsorted(heap, memory, result, &mut words, budget).map(|()| result);
            }
        }
    }
    let len = words.len() - HEADER;
    words[LEN] = len as i64;
    memory[array(result)] = words;
    let children = heap.object(a).children;
    heap.adopt_children(memory, result, children);
    budget.tick(1 + len as u64 / 8).map(|()| result)
}

fn rearrange(op: Unary, values: &[i64], [rows, cols]: [usize; 2], out: &mut Vec<i64>) {
    out.reserve(values.len());
    for layer in values.chunks_exact((rows * cols).max(1)) {
        match op {
            Unary::TurnRight => {
                (0..cols).for_each(|col| out.extend((0..rows).rev().map(|row| layer[row * cols + col])))
            }
            Unary::TurnLeft => (0..cols).rev().for_each(|col| out.extend((0..rows).map(|row| layer[row * cols + col]))),
            Unary::TurnBack => out.extend(layer.iter().rev()),
            _ => layer.chunks_exact(cols).for_each(|row| out.extend(row.iter().rev())),
        }
    }
}
