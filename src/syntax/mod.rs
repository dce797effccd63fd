//! Text to syntax tree. Only this module sees pest.

pub(crate) mod ast;
