//! The public interface: compile a spec, solve an input, read the answer.

mod explain;
mod options;
mod solution;
mod solve;
mod spec;

pub use options::{Engine, Options};
pub use solution::{Case, Solution};
pub(crate) use solve::solve_case;
pub use spec::{Example, Spec};
