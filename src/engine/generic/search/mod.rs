//! The search algorithms, each written once. They see numbered states, and nothing of the rules.

mod buckets;
mod cheapest;
mod components;
mod flood;
mod forage;
mod graph;
mod rows;
mod sweep;
mod tally;
mod topological;
mod tour;

pub(super) use buckets::Buckets;
pub(super) use cheapest::{history, settle};
pub(super) use flood::flood;
pub(super) use forage::forage;
pub(super) use graph::{Graph, Node};
pub(super) use rows::by_rows;
pub(super) use sweep::sweep;
pub(super) use tally::{Count, Longest};
pub(super) use topological::topological;
pub(super) use tour::tour;
