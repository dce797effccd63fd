//! A small language of grid puzzles, solved exactly.
//!
//! A spec says what the input looks like, what the moves are and what is asked. [`Spec::compile`] checks one, and
//! [`Spec::solve`] answers an input with it. The library does no I/O: it takes text, and gives text or a [`Diagnostic`].
//!
//! ```
//! use gridspec::{Options, Spec};
//!
//! let spec = Spec::compile(
//!     "puzzle \"Maze\"
//!      input { grid }
//!      symbols { floor '.'; wall '#' blocks; start 'S' once; goal 'G' once }
//!      state { here = find(start) }
//!      move step(d in orthogonal) { go d }
//!      answer min cost until here is goal else -1",
//! )
//! .expect("the spec is right");
//!
//! let solution = spec.solve("S#\n.G\n", &Options::new().moves(true))?;
//! assert_eq!(solution.output(), "2\n");
//! assert_eq!(solution.cases()[0].moves().unwrap(), ["step(down)", "step(right)"]);
//! # Ok::<(), gridspec::Diagnostic>(())
//! ```
//!
//! # Features
//! Both are on by default. `cli` builds the `gridspec` binary, with its terminal and editor dependencies. `jit` compiles
//! long searches to machine code; without it the answers are the same, and come more slowly.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod api;
mod budget;
mod check;
mod diagnostic;
mod engine;
mod eval;
mod explain;
mod generate;
mod ide;
mod input;
mod judge;
mod model;
mod solution;
mod syntax;
#[doc(hidden)]
pub mod tooling;
mod value;

pub use api::{Case, Engine, Example, Options, Solution, Spec};
pub use diagnostic::{Cause, Diagnostic, Label, Origin, Severity};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
