//! Valid inputs from the spec alone, and smaller valid inputs from a given one.
//!
//! An input is drawn as values (`fit`, `texture`), repaired until its `expect`s hold (`repair`, `gap`, `edit`), written
//! out (`write`), and then given to the strict reader, which has the last word on what is valid. Nothing here looks at
//! the clock: a seed gives the same input everywhere.

mod choose;
mod dice;
mod draft;
mod edit;
mod failure;
mod fit;
mod gap;
mod numbers;
mod palette;
mod plan;
mod repair;
mod setting;
mod shrink;
mod texture;
mod workshop;
mod write;

use crate::diagnostic::Diagnostic;
use crate::{Options, Spec};

use plan::Plan;
pub use shrink::Trial;
use workshop::Workshop;

/// Makes inputs for one spec.
pub struct Generator<'a> {
    plan: Plan<'a>,
}

/// How large an input should be. Its ranges and `expect`s come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Sides and lists of up to about this length.
    UpTo(u64),
    /// The largest sizes that the spec allows.
    Largest,
}

impl<'a> Generator<'a> {
    /// Of `options`, only the memory limit and the watcher should be set.
    pub fn new(spec: &'a Spec, options: &Options) -> Generator<'a> {
        Generator { plan: Plan::new(spec, options) }
    }

    /// Fixes a value that is read, or narrows an integer to a range.
    ///
    /// # Errors
    /// Says what is wrong with the name or the value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.plan.settings.set(self.plan.model, name, value)
    }

    /// Any valid input.
    ///
    /// # Errors
    /// None was found. The cause is the input if a value that was set is outside its range.
    pub fn input(&self, seed: u64, scale: Scale) -> Result<String, Diagnostic> {
        Workshop::new(&self.plan, seed, scale).input()
    }

    /// A valid input of a size that a person can read, chosen from several for having an answer worth checking.
    ///
    /// # Errors
    /// As for [`Generator::input`].
    pub fn typical(&self, seed: u64) -> Result<String, Diagnostic> {
        choose::typical(&self.plan, seed)
    }

    /// The smallest valid input found that `trial` still fails on. `input` is valid, and fails.
    pub fn shrink(&self, input: &str, seed: u64, trial: &mut dyn Trial) -> String {
        shrink::shrink(&self.plan, input, seed, trial).unwrap_or_else(|| input.to_owned())
    }
}
