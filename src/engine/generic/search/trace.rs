//! How a search keeps a path: a log of the edges that improved a state, which is read backward from the end.
//!
//! Each edge is logged after the one that led to its source, so one backward pass finds a whole path. A search may log
//! hundreds of millions of edges, but on a grid few of them differ once each is taken relative to the one before. So
//! full chunks of the log are compressed, mostly to one byte for an edge.

use super::LOG;
use crate::budget::Budget;
use crate::engine::generic::codegen::{self, Codegen, Flow};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::kernel::Reg;
use crate::engine::generic::space::{Algorithm, Run, Space};
use crate::eval::{Path, Steps};

/// The cursor that holds the used length of `LOG`, in every algorithm that logs.
pub(super) const LOGGED: usize = 0;

/// The source, the target, the step's number, the source's cost and the step's cost. The costs are 0 unless the
/// algorithm needs them to tell the best edge into a state from others.
pub(super) type Logged = [i64; 5];
const WORDS: usize = 5;

/// As a source: the target is a start. As a target: a path may end at the source.
pub(super) const OUTSIDE: i64 = -1;

/// The edges in a full chunk, at least.
const CHUNK: usize = 1 << 12;
/// The first byte of an edge is its slot in a table of recent edges, or else this, followed by the edge itself.
const LITERAL: usize = 255;

pub(super) fn log(cg: &mut Codegen, used: Reg, edge: [Reg; WORDS]) -> Flow<()> {
    let log = cg.array(LOG);
    codegen::append(cg, log, used, &edge)
}

/// The edges that the kernel has logged since the host last emptied the log.
#[inline]
pub(super) fn logged(space: &Space) -> &[Logged] {
    space.memory()[LOG][..space.cursor(LOGGED) as usize].as_chunks().0
}

#[derive(Default)]
pub(crate) struct Trace {
    chunks: Vec<Box<[u8]>>,
    buffer: Vec<u8>,
}

impl Trace {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.chunks.clear();
    }

    /// Logs that a path may set out from a state.
    pub(super) fn log_start(space: &mut Space, start: i64) {
        let used = space.cursor(LOGGED) as usize;
        let log = &mut space.memory_mut()[LOG];
        log.resize(log.len().max(used + WORDS), 0);
        log[used..used + WORDS].copy_from_slice(&[OUTSIDE, start, 0, 0, 0]);
        space.set_cursor(LOGGED, (used + WORDS) as i64);
    }

    /// Empties the kernel's log into a chunk, if it is full.
    #[inline]
    pub(super) fn absorb(&mut self, space: &mut Space, budget: &Budget) -> Attempt<()> {
        let edges = logged(space);
        if edges.len() >= if budget.is_eager() { 2 } else { CHUNK } {
            compress(edges, &mut self.buffer);
            budget.tick(edges.len() as u64 / 4)?;
            self.chunks.push(self.buffer[..].into());
            space.set_cursor(LOGGED, 0);
        }
        Ok(())
    }

    /// The start, and the numbers of the steps from last to first, of the way by which a state was reached.
    fn follow(
        &self,
        space: &Space,
        mut state: i64,
        mut cost: Option<i64>,
        budget: &Budget,
    ) -> Attempt<(i64, Vec<u32>)> {
        let (mut steps, mut chunks, mut expanded) = (Vec::new(), self.chunks.iter().rev(), Vec::new());
        let mut edges = logged(space);
        loop {
            if steps.capacity() - steps.len() < edges.len() {
                budget.reserve(4 * (steps.len() + edges.len()))?;
            }
            for &[source, target, step, reached, paid] in edges.iter().rev() {
                if target == state && cost.is_none_or(|cost| reached + paid == cost) {
                    if source == OUTSIDE {
                        return Ok((state, steps));
                    }
                    steps.extend((target != OUTSIDE).then_some(step as u32));
                    (state, cost) = (source, cost.map(|_| reached));
                }
            }
            let Some(chunk) = chunks.next() else { return Ok((state, steps)) };
            expand(chunk, &mut expanded);
            budget.tick(expanded.len() as u64 / 4)?;
            edges = &expanded;
        }
    }
}

/// The path to a state. `cost` is its cost, if the log has costs.
pub(super) fn path<A: Algorithm>(
    run: &mut Run<'_, '_, A>,
    trace: fn(&A::Scratch) -> &Trace,
    end: i64,
    cost: Option<i64>,
) -> Attempt<Path> {
    let (start, numbers) = trace(run.scratch).follow(run.space, end, cost, run.evaluator.budget)?;
    run.path(start, numbers.into_iter().rev())
}

impl<A: Algorithm> Run<'_, '_, A> {
    /// The path from a start by the steps with these numbers.
    pub(in crate::engine::generic) fn path(
        &mut self,
        start: i64,
        numbers: impl ExactSizeIterator<Item = u32>,
    ) -> Attempt<Path> {
        self.evaluator.budget.reserve(4 * numbers.len())?;
        let known = &self.space.compiled.machine.runtime.calls.steps;
        let (mut steps, mut renumbered) = (Steps::with_capacity(numbers.len()), rustc_hash::FxHashMap::default());
        for number in numbers {
            let own = *renumbered.entry(number).or_insert_with(|| steps.number(known[number as usize].clone()));
            steps.push_number(own);
        }
        Ok(Path { start: self.state(start)?, steps })
    }
}

/// The bits that each word of a relative edge has in the table of recent edges. An edge that needs more is never there.
const BITS: [u32; WORDS] = [18, 27, 9, 4, 6];

#[inline(always)]
fn packed(relative: Logged) -> Option<u64> {
    let (mut packed, mut excess) = (0, 0);
    for index in (0..WORDS).rev() {
        let raised = relative[index].wrapping_add(1 << (BITS[index] - 1)) as u64;
        (packed, excess) = (packed << BITS[index] | raised, excess | raised >> BITS[index]);
    }
    (excess == 0).then_some(packed)
}

#[inline(always)]
fn unpacked(mut packed: u64) -> Logged {
    let mut next = |bits: u32| {
        let raised = packed & ((1 << bits) - 1);
        packed >>= bits;
        raised as i64 - (1 << (bits - 1))
    };
    [next(BITS[0]), next(BITS[1]), next(BITS[2]), next(BITS[3]), next(BITS[4])]
}

#[inline(always)]
fn slot(packed: u64) -> usize {
    ((packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize).min(LITERAL - 1)
}

fn compress(edges: &[Logged], bytes: &mut Vec<u8>) {
    let (mut recent, mut last_source, mut last_reached) = ([0; LITERAL], 0, 0);
    bytes.clear();
    for &[source, target, step, reached, paid] in edges {
        let relative = [source - last_source, target - source, step, reached - last_reached, paid];
        (last_source, last_reached) = (source, reached);
        match packed(relative) {
            Some(own) if std::mem::replace(&mut recent[slot(own)], own) == own => bytes.push(slot(own) as u8),
            _ => write_literal(relative, bytes),
        }
    }
}

/// Each word in zigzag and then base 128, so that a small number of either sign is short.
#[inline(never)]
fn write_literal(relative: Logged, bytes: &mut Vec<u8>) {
    bytes.push(LITERAL as u8);
    for word in relative {
        let mut rest = (word << 1 ^ word >> 63) as u64;
        while rest >= 128 {
            bytes.push(rest as u8 | 128);
            rest >>= 7;
        }
        bytes.push(rest as u8);
    }
}

#[inline(never)]
fn read_literal(bytes: &mut std::slice::Iter<'_, u8>) -> Logged {
    std::array::from_fn(|_| {
        let (mut zigzag, mut shift) = (0u64, 0);
        for byte in bytes.by_ref() {
            (zigzag, shift) = (zigzag | u64::from(byte & 127) << shift, shift + 7);
            if *byte < 128 {
                break;
            }
        }
        (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
    })
}

fn expand(bytes: &[u8], edges: &mut Vec<Logged>) {
    let (mut recent, mut source, mut reached, mut bytes) = ([0; LITERAL], 0, 0, bytes.iter());
    edges.clear();
    let mut push = |[to_source, to_target, step, later, paid]: Logged| {
        (source, reached) = (source + to_source, reached + later);
        edges.push([source, source + to_target, step, reached, paid]);
    };
    while let Some(&first) = bytes.next() {
        if let Some(&own) = recent.get(usize::from(first)) {
            push(unpacked(own));
            continue;
        }
        let relative = read_literal(&mut bytes);
        packed(relative).into_iter().for_each(|own| recent[slot(own)] = own);
        push(relative);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_expands_to_its_edges_and_regular_ones_take_a_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        let scattered: Vec<Logged> =
            (0..5000).map(|_| std::array::from_fn(|_| random.i64(-1..1 << 61) >> random.u32(0..62))).collect();
        let regular: Vec<Logged> =
            (0..5000).map(|state| [state, state + 1 + 999 * (state % 2), state % 2, 0, 0]).collect();
        let (mut bytes, mut expanded) = (Vec::new(), Vec::new());
        for edges in [scattered, regular] {
            compress(&edges, &mut bytes);
            expand(&bytes, &mut expanded);
            assert_eq!(expanded, edges);
        }
        assert!(bytes.len() < 5100, "{} bytes", bytes.len());
    }
}
