//! What the `gridspec` binary needs beyond the public interface. It is not API, and may change in any release.

pub use crate::generate::{Generator, Scale, Trial};
pub use crate::input::{Decoded, decode};
