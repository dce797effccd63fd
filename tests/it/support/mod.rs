//! What the tests of several features share.

mod binary;
mod examples;
mod snapshot;
#[cfg(target_os = "linux")]
mod terminal;

pub use binary::{Folder, Ran, gridspec};
pub use examples::{entries, examples, repository};
pub(crate) use snapshot::{checked, codes, spec_snapshots};
#[cfg(target_os = "linux")]
pub use terminal::pseudo_terminal;
