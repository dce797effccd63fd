//! The algorithms. Each writes its own kernel loop round `codegen::Moves`, and sees only numbered states; those in
//! `informed` share the loop of `expansion`.

pub(super) mod best_first;
pub(super) mod bit_parallel;
mod buckets;
mod components;
mod deferred;
pub(super) mod expansion;
mod graph;
mod groups;
pub(super) mod informed;
mod paths;
mod radix_heap;
mod semiring;
mod simple_paths;
pub(super) mod sweep;
pub(super) mod topological;
mod trace;
mod visited;
pub(super) mod whole_graph;

pub(super) use graph::{Graph, Node};
pub(super) use paths::{Count, Longest};
pub(super) use semiring::{Fold, Semiring, Total};
pub(super) use simple_paths::{Next, SimplePaths};

use super::kernel::{Array, Interval};
use super::layout::Packing;
use super::runtime::algorithm_array;

/// One entry for each state: the visited set, or a value of the semiring.
const TABLE: Array = algorithm_array(1);
const QUEUE: Array = algorithm_array(2);
/// The edges that `trace` records.
const LOG: Array = algorithm_array(3);

/// The range of the states' numbers.
fn numbers(packing: &Packing) -> Interval {
    if packing.key_words == 0 { Interval::new(0, packing.dense_size as i64 - 1) } else { Interval::of_bits(62) }
}

/// Zeros, written now if most will be used: a fresh page that is read before it is written is faulted in twice.
fn zeroed<T: Clone + Default>(count: usize, will_be_used: bool) -> Vec<T> {
    let mut zeros = vec![T::default(); count];
    if will_be_used {
        zeros.iter_mut().step_by(4096 / size_of::<T>()).for_each(|zero| *zero = std::hint::black_box(T::default()));
    }
    zeros
}
