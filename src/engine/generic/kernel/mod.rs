//! Kernels: small register programs over 64-bit integers, and the two ways to run them. Nothing here knows the language.

mod builder;
mod interpret;
mod interval;
#[cfg(feature = "jit")]
mod jit;
mod memory;
mod program;
mod scope;
mod tidy;
mod tiers;

pub(super) use builder::{Builder, Checkpoint, Edge};
pub(super) use interval::Interval;
pub(super) use memory::{Array, Buffer, Host, Memory, Table};
pub(super) use program::{Alu, Label, Program, Reg};
pub(super) use tiers::{CodeCache, Kernel};
