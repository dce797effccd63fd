//! A small language of grid puzzles, solved exactly.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod budget;
mod check;
mod diagnostic;
mod engine;
mod eval;
mod input;
mod model;
mod syntax;
mod value;

pub use diagnostic::{Cause, Diagnostic, Label, Origin, Severity};
