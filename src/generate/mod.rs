//! Valid inputs from the spec alone, and smaller valid inputs from a given one.
//!
//! An input is drawn as values (`fit`, `texture`), repaired until its `expect`s hold (`repair`, `gap`, `edit`), written
//! out (`write`), and then given to the strict reader, which has the last word on what is valid. Nothing here looks at
//! the clock: a seed gives the same input everywhere.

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

use crate::diagnostic::{Cause, Diagnostic};
use crate::{Engine, Options, Spec};

use dice::Dice;
use plan::Plan;
pub use shrink::Trial;
use workshop::{Workshop, is_fatal};

/// The work in which the plain evaluator must answer an input for `Generator::typical` to choose it.
const QUICK_ANSWER: u64 = 1_500_000;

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
        Workshop::new(&self.plan, seed, scale).input().map_err(|error| match error.cause() {
            Cause::Spec if !self.plan.settings.is_empty() => {
                error.with_note("the values that were set may rule it out")
            }
            _ => error,
        })
    }

    /// A valid input of a size that a person can read. Of a few, it is the one whose answer is least like the others',
    /// and if it can be, one that is answered quickly.
    ///
    /// # Errors
    /// As for [`Generator::input`].
    pub fn typical(&self, seed: u64) -> Result<String, Diagnostic> {
        let mut dice = Dice::new(seed);
        let mut side = dice.among([3, 4, 5, 6, 6, 7, 8, 8, 9, 10, 12, 14]);
        let wanted = dice.among([1, 3, 5, 8, 8]);
        let options = self.plan.options.clone().engine(Engine::Reference).ration(QUICK_ANSWER);
        let (mut answered, mut unanswered) = (Vec::new(), Vec::new());
        while answered.len() < wanted && unanswered.len() < 8 {
            let text = match self.input(dice.up_to(u64::MAX), Scale::UpTo(side)) {
                Ok(text) => text,
                Err(error) if is_fatal(&error) || answered.len() + unanswered.len() == 0 => return Err(error),
                Err(_) => break,
            };
            // Only sizes that were set come out this large, and solving several would take longer than it is worth.
            if text.len() > 20_000 {
                return Ok(text);
            }
            match self.plan.spec.solve(&text, &options) {
                Ok(solution) => answered.push((solution, text)),
                Err(error) if is_fatal(&error) => return Err(error),
                Err(_) => {
                    side -= side / 4;
                    unanswered.push(text);
                }
            }
        }
        let alike = |answer: &str| answered.iter().filter(|other| other.0.output() == answer).count();
        let states = |solution: &crate::Solution| solution.cases().iter().map(crate::Case::states).sum::<u64>();
        let best = answered.iter().min_by_key(|(solution, _)| (alike(solution.output()), u64::MAX - states(solution)));
        Ok(best.map(|(_, text)| text.clone()).or(unanswered.pop()).expect("an input was made"))
    }

    /// The smallest valid input found that `trial` still fails on. `input` is valid, and fails.
    pub fn shrink(&self, input: &str, seed: u64, trial: &mut dyn Trial) -> String {
        shrink::shrink(&self.plan, input, seed, trial).unwrap_or_else(|| input.to_owned())
    }
}
