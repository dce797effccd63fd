//! The integration tests, as one binary because each binary costs a link. A file for each feature.

mod checker;
mod cli;
mod docs;
mod examples;
mod language;
mod random;
mod input_forms;
mod limits;
mod support;
