//! A small language of grid puzzles, solved exactly.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod api;
mod budget;
mod check;
mod diagnostic;
mod engine;
mod eval;
#[cfg(feature = "cli")]
mod generate;
mod input;
mod model;
#[cfg(feature = "cli")]
mod solution;
mod syntax;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod tooling;
mod value;

pub use api::{Case, Engine, Example, Options, Solution, Spec};
pub use diagnostic::{Cause, Diagnostic, Label, Origin, Severity};
