//! The driver: it reads an input, and answers each case with the engine asked for.

use std::sync::OnceLock;

use super::{Case, Engine, Options, Solution, Spec};
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::engine::fast::{self, FastPath};
use crate::engine::generic::Generic;
use crate::engine::reference::Reference;
use crate::eval::{self, Answer, Evaluator};
use crate::input::{self, Strictness};

impl Spec {
    /// Reads an input and answers each of its cases. It forgives how the input was saved or pasted, and only warns
    /// about values outside their ranges.
    ///
    /// # Errors
    /// The input is wrong, the spec fails on it, or a limit is reached: [`Diagnostic::cause`] tells which.
    ///
    /// # Examples
    /// ```
    /// use gridspec::{Cause, Options, Spec};
    ///
    /// let spec = Spec::compile("puzzle \"Halves\"\ninput { cases { read n in 1..=9 } }\nanswer n / 2").unwrap();
    /// let solution = spec.solve("8\n30\n", &Options::new())?;
    /// assert_eq!(solution.output(), "4\n15\n");
    /// assert_eq!(solution.cases()[1].output(), "15\n");
    /// assert_eq!(solution.warnings()[0].code(), "out-of-range");
    ///
    /// assert_eq!(spec.solve("eight", &Options::new()).unwrap_err().cause(), Cause::Input);
    /// # Ok::<(), gridspec::Diagnostic>(())
    /// ```
    pub fn solve(&self, input: &str, options: &Options) -> Result<Solution, Diagnostic> {
        let budget = options.budget();
        let mut evaluator = self.evaluator(&budget, options.engine);
        let fast = self.fast_path(options.engine);
        let (mut cases, mut warnings) = (Vec::new(), Vec::new());
        input::read(input, Strictness::Tolerant, &mut evaluator, &mut warnings, &mut |evaluator| {
            cases.push(solve_case(evaluator, fast.as_ref(), options.moves)?);
            Ok(())
        })?;
        Ok(Solution::new(cases, warnings))
    }

    /// Checks that `input` is exactly a legal input: every range and every `expect` holds, and nothing is left over.
    ///
    /// # Errors
    /// The first fault in the input; or an `expect` cannot be evaluated, or reaches a limit.
    ///
    /// # Examples
    /// ```
    /// use gridspec::{Options, Spec};
    ///
    /// let spec = Spec::compile("puzzle \"Digit\"\ninput { read n in 0..=9 }\nanswer n").unwrap();
    /// assert!(spec.validate("7\n", &Options::new()).is_ok());
    /// assert_eq!(spec.validate("12\n", &Options::new()).unwrap_err().code(), "out-of-range");
    /// ```
    pub fn validate(&self, input: &str, options: &Options) -> Result<(), Diagnostic> {
        self.validate_as(Strictness::Strict, input, options)
    }

    pub(crate) fn validate_as(&self, strictness: Strictness, input: &str, options: &Options) -> Result<(), Diagnostic> {
        let budget = options.budget();
        let mut evaluator = self.evaluator(&budget, options.engine);
        input::read(input, strictness, &mut evaluator, &mut Vec::new(), &mut |_| Ok(()))
    }

    /// An evaluator for one input.
    pub(crate) fn evaluator<'a>(&'a self, budget: &'a Budget, engine: Engine) -> Evaluator<'a> {
        Evaluator::new(self.model(), budget, self.searcher(engine))
    }

    /// The fast path that `engine` would try first.
    pub(crate) fn fast_path(&self, engine: Engine) -> Option<FastPath<'_>> {
        (engine == Engine::Auto).then(|| fast::recognise(self.model()).ok())?
    }

    /// What searches where no fast path applies.
    pub(crate) fn searcher<'a>(&self, engine: Engine) -> Box<dyn eval::Engine<'a> + 'a> {
        match engine {
            Engine::Auto | Engine::Generic => Box::new(Generic::new(Default::default(), self.tables.clone())),
            Engine::Reference => Box::new(Reference::new()),
        }
    }
}

/// Answers the case that the reader has left in `evaluator`.
pub(crate) fn solve_case<'a>(
    evaluator: &mut Evaluator<'a>,
    fast: Option<&FastPath<'a>>,
    with_moves: bool,
) -> Result<Case, Diagnostic> {
    let states_before = evaluator.budget.states();
    let mut fast_name = None;
    let Answer { output, route } = evaluator.answer(with_moves, |evaluator| {
        let Some(fast) = fast else { return Ok(None) };
        let Ok(solved) = fast.solve(evaluator, with_moves)? else { return Ok(None) };
        fast_name = Some(fast.name().to_owned());
        Ok(Some((solved.answer, solved.route)))
    })?;
    let written = route.as_ref().map_or(Ok(Vec::new()), |route| evaluator.written_moves(route))?;
    let states = evaluator.budget.states() - states_before;
    let engine = fast_name.unwrap_or_else(|| evaluator.engine_name());
    let globals = if route.is_some() { evaluator.globals.clone() } else { Vec::new() };
    Ok(Case { output, engine, states, route, written, moves: OnceLock::new(), globals })
}
