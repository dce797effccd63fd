//! The driver: it reads an input, and answers each case with the engine asked for.

use super::{Case, Engine, Options, Solution, Spec};
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::engine::reference::Reference;
use crate::eval::{self, Answer, Evaluator};
use crate::input::{self, Strictness};

impl Spec {
    /// Reads an input and answers each of its cases. It forgives how the input was saved or pasted, and only warns
    /// about values outside their ranges.
    ///
    /// # Errors
    /// The input is wrong, the spec fails on it, or a limit is reached: [`Diagnostic::cause`] tells which.
    pub fn solve(&self, input: &str, options: &Options) -> Result<Solution, Diagnostic> {
        let budget = options.budget();
        let mut evaluator = self.evaluator(&budget, options.engine);
        let (mut cases, mut warnings) = (Vec::new(), Vec::new());
        input::read(input, Strictness::Tolerant, &mut evaluator, &mut warnings, &mut |evaluator| {
            cases.push(solve_case(evaluator, options)?);
            Ok(())
        })?;
        Ok(Solution::new(cases, warnings))
    }

    /// Checks that `input` is exactly a legal input: every range and every `expect` holds, and nothing is left over.
    ///
    /// # Errors
    /// The first fault in the input; or an `expect` cannot be evaluated, or reaches a limit.
    pub fn validate(&self, input: &str, options: &Options) -> Result<(), Diagnostic> {
        let budget = options.budget();
        let mut evaluator = self.evaluator(&budget, options.engine);
        input::read(input, Strictness::Strict, &mut evaluator, &mut Vec::new(), &mut |_| Ok(()))
    }

    /// An evaluator for one input.
    pub(crate) fn evaluator<'a>(&'a self, budget: &'a Budget, engine: Engine) -> Evaluator<'a> {
        let engine: Box<dyn eval::Engine<'a> + 'a> = match engine {
            Engine::Auto | Engine::Generic | Engine::Reference => Box::new(Reference::new()),
        };
        Evaluator::new(self.model(), budget, engine)
    }
}

/// Answers the case that the reader has left in `evaluator`.
fn solve_case(evaluator: &mut Evaluator<'_>, options: &Options) -> Result<Case, Diagnostic> {
    let states_before = evaluator.budget.states();
    let Answer { output, route } = evaluator.answer(options.moves)?;
    let moves = route.as_ref().map(|route| evaluator.written_moves(route)).transpose()?;
    let states = evaluator.budget.states() - states_before;
    Ok(Case { output, engine: evaluator.engine_name(), states, moves, route })
}
