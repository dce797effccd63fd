//! What the tests of several features share.

mod binary;

pub use binary::{Folder, Ran, gridspec};
