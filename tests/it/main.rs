//! The integration tests, as one binary because each binary costs a link. A file for each feature.

mod checker;
mod cli;
mod compiled;
mod diagnostics;
mod docs;
mod error_codes;
mod examples;
mod fast;
mod fmt;
mod generate;
mod informed;
mod input_forms;
mod input_lists;
mod language;
mod limits;
mod lsp;
mod random;
mod reductions;
mod run_time;
mod solutions;
mod stress;
mod support;
mod syntax;
mod test_folders;
