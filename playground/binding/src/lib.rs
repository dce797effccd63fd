//! The library for JavaScript. It converts values and offsets, and decides nothing about the language.
//!
//! Each result has its type in `playground/src/engine/types.ts`. What is thrown is a list of problems.

mod convert;
mod editor;
mod host;
mod play;
mod puzzle;
mod search;
