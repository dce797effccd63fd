//! What solving an input gives.

use std::fmt;

use crate::diagnostic::Diagnostic;
use crate::eval::Route;
use crate::value::Value;

/// The answer to one input.
#[derive(Clone, Debug)]
pub struct Solution {
    output: String,
    cases: Vec<Case>,
    warnings: Vec<Diagnostic>,
}

/// The answer to one case. An input without `cases` is one case.
#[derive(Clone)]
pub struct Case {
    pub(crate) output: String,
    pub(crate) engine: String,
    pub(crate) states: u64,
    pub(crate) moves: Option<Vec<String>>,
    /// The same moves as data, for replaying and drawing.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) route: Option<Route>,
    /// What the route's moves may read beside the state. Empty without a route.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) globals: Vec<Value>,
}

impl Solution {
    pub(super) fn new(cases: Vec<Case>, warnings: Vec<Diagnostic>) -> Solution {
        Solution { output: cases.iter().map(Case::output).collect(), cases, warnings }
    }

    /// All that the spec printed. Every line ends in `\n`.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The cases, in the order read.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// What was odd about the input, such as a value outside its range.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Case {
    /// What the spec printed for this case. Every line ends in `\n`.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The engine that answered: `reference`, or a name that starts with `generic` or `fast:`.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    /// How many states the searches met. It depends on the engine.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The moves of the solution, such as `B` or `step(left)`: those that `seek` and `play` took, or else a best path
    /// of the answer's first query that has best paths.
    ///
    /// `None` unless [`Options::moves`](crate::Options::moves) asked for them and there is such a path.
    pub fn moves(&self) -> Option<&[String]> {
        self.moves.as_deref()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case")
            .field("output", &self.output)
            .field("engine", &self.engine)
            .field("states", &self.states)
            .field("moves", &self.moves)
            .finish_non_exhaustive()
    }
}
