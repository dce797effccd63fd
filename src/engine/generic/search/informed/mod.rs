//! Searches that do not take states in order of cost: A*, IDA*, depth-first search and beam search.
//!
//! None of them may use a reduction whose proof needs that order. They get the problem as it was before `runs` and
//! `hubs`, and `merging` proves dominance again for any order.

mod a_star;
mod any_path;
mod guide;
mod ida_star;
mod merging;
mod nodes;

pub(in crate::engine::generic) use a_star::a_star;
pub(in crate::engine::generic) use any_path::{Beam, beam, depth_first};
pub(in crate::engine::generic) use guide::Guide;
pub(in crate::engine::generic) use ida_star::ida_star;
pub(in crate::engine::generic) use merging::Merging;
pub(in crate::engine::generic) use nodes::reachable;

use crate::eval::Path;

/// The cost of a path, with the path if one was wanted. `None` if there is none.
pub(in crate::engine::generic) type Found = Option<(i64, Option<Path>)>;

/// States are expanded this many at a time, so that the cache misses of their targets overlap.
const BATCH: usize = 32;
