//! The engines that answer queries. They give the same answers, at different speeds.

pub(crate) mod fast;
pub(crate) mod generic;
pub(crate) mod reference;
pub(crate) mod state_graph;
