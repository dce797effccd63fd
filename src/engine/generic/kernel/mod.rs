//! Kernels: small register programs over 64-bit integers, and the two ways to run them. Nothing here knows the
//! language's operations, or what a search is.

mod builder;
mod finish;
mod interpret;
mod interval;
#[cfg(feature = "jit")]
mod jit;
mod memory;
mod program;
mod scope;
#[cfg(feature = "jit")]
mod tiers;

pub(super) use builder::{Builder, Checkpoint, Edge};
pub(super) use interpret::{CodeCache, Kernel};
pub(super) use interval::Interval;
pub(super) use memory::{Array, Host, Memory};
pub(super) use program::{Alu, Label, Program, Reg};
pub(super) use scope::Scope;
