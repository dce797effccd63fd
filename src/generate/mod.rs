//! Valid inputs from the spec alone, and smaller valid inputs from a given one.
//!
//! An input is drawn as values (`fit`, `texture`), repaired until its `expect`s hold (`repair`, `gap`, `edit`), written
//! out (`write`), and then given to the strict reader, which has the last word on what is valid. Nothing here looks at
//! the clock: a seed gives the same input everywhere.
//!
//! On that stand the search for hard inputs (`hard`), the inputs of a stress test (`hunter`) and test sets (`suite`).

mod choose;
mod dice;
mod draft;
mod edit;
mod failure;
mod fit;
mod gap;
mod hard;
mod hunter;
mod numbers;
mod outcome;
mod palette;
mod pattern;
mod plan;
mod repair;
mod setting;
mod shrink;
mod sketch;
mod suite;
mod texture;
mod thresholds;
mod wishes;
mod workshop;
mod write;

use crate::diagnostic::Diagnostic;
use crate::{Options, Spec};

pub use hard::{Found, Objective, Pace, Pool, Quest, asking, compile_asking};
pub use hunter::Hunter;
use plan::Plan;
pub use shrink::Trial;
pub use sketch::{Brush, Edited, Sketch};
pub use suite::{Part, TestCase};
use workshop::Workshop;

/// The seed of the input at `place` in the series that `seed` starts. Neighbouring seeds share no inputs.
pub fn seed_at(seed: u64, place: u64) -> u64 {
    seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(place)
}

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
        Workshop::new(&self.plan, seed, scale).any_sample().map(|sample| sample.text)
    }

    /// A valid input of a size that a person can read, chosen from several for having an answer worth checking.
    ///
    /// # Errors
    /// As for [`Generator::input`].
    pub fn typical(&self, seed: u64) -> Result<String, Diagnostic> {
        choose::typical(&self.plan, seed)
    }

    /// An input as `input` would write it.
    ///
    /// # Errors
    /// It cannot be read.
    pub fn rewritten(&self, input: &str) -> Result<String, Diagnostic> {
        let draft = draft::Draft::read(&self.plan, input)?;
        Ok(Workshop::new(&self.plan, 0, Scale::Largest).text(&draft))
    }

    /// Checks that a valid input has the values that were set.
    ///
    /// # Errors
    /// Names the first that it has not.
    pub fn admit(&self, input: &str) -> Result<(), Diagnostic> {
        if self.plan.settings.is_empty() {
            return Ok(());
        }
        self.plan.settings.admit(&self.plan, &draft::Draft::read(&self.plan, input)?)
    }

    /// Offers `pace` ever harder inputs, until that says that the search is done.
    ///
    /// # Errors
    /// No input could be made; or the spec failed on one, though others may have been offered.
    pub fn maximize(&self, quest: Quest<'_>, seed: u64, pace: &dyn Pace) -> Result<(), Diagnostic> {
        hard::maximize(&self.plan, quest, seed, pace)
    }

    /// The parts of a test set, from small inputs to large.
    pub fn parts(&self) -> Vec<Part> {
        suite::parts(&self.plan)
    }

    /// The cases of one part. There are none if the spec has no such input, or takes too long over it.
    ///
    /// # Errors
    /// The spec fails on a valid input, which is given too.
    pub fn cases(&self, part: Part, seed: u64) -> Result<Vec<TestCase>, (Diagnostic, String)> {
        suite::make(&self.plan, part, seed)
    }

    /// The smallest valid input found that `trial` still fails on. `input` is valid, and fails.
    pub fn shrink(&self, input: &str, seed: u64, trial: &mut dyn Trial) -> String {
        shrink::shrink(&self.plan, input, seed, trial).unwrap_or_else(|| input.to_owned())
    }
}
