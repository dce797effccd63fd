//! What solving an input gives.

use std::fmt;
use std::sync::OnceLock;

use crate::diagnostic::Diagnostic;
use crate::eval::Route;
use crate::value::Value;

/// The answer to one input.
#[derive(Clone)]
pub struct Solution {
    /// The outputs of several cases, joined only if a caller asks for them so.
    output: OnceLock<String>,
    cases: Vec<Case>,
    warnings: Vec<Diagnostic>,
}

/// The answer to one case. An input without `cases` is one case.
#[derive(Clone)]
pub struct Case {
    pub(crate) output: String,
    pub(crate) engine: String,
    pub(crate) states: u64,
    pub(crate) route: Option<Route>,
    /// The text of each distinct step of the route.
    pub(super) written: Vec<String>,
    /// A string for each step, made only if a caller asks for them so.
    pub(super) moves: OnceLock<Vec<String>>,
    /// What the route's moves may read beside the state. Empty without a route.
    pub(crate) globals: Vec<Value>,
}

impl Solution {
    pub(super) fn new(cases: Vec<Case>, warnings: Vec<Diagnostic>) -> Solution {
        Solution { output: OnceLock::new(), cases, warnings }
    }

    /// All that the spec printed. Every line ends in `\n`.
    pub fn output(&self) -> &str {
        match &self.cases[..] {
            [only] => only.output(),
            cases => self.output.get_or_init(|| cases.iter().map(Case::output).collect()),
        }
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
        let moves = self.each_move()?;
        Some(self.moves.get_or_init(|| moves.map(str::to_owned).collect()))
    }

    /// Like `moves`, without a string for each step.
    pub(crate) fn each_move(&self) -> Option<impl ExactSizeIterator<Item = &str>> {
        Some(self.route.as_ref()?.moves(&self.written))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("output", &self.output())
            .field("cases", &self.cases)
            .field("warnings", &self.warnings)
            .finish()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case")
            .field("output", &self.output)
            .field("engine", &self.engine)
            .field("states", &self.states)
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}
