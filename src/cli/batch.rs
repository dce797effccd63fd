//! One job on each of several input files, with what goes wrong reported in their order.

use std::path::Path;

use gridspec::{Diagnostic, Origin};

use crate::exit::Outcome;
use crate::limits::Solving;
use crate::parallel;
use crate::report::{Problem, Reporter};
use crate::source::{Loaded, Puzzle, STANDARD_INPUT, Source};

/// A file, and what came of the job on it unless it was no text.
pub(crate) struct Attempt<T>(Result<(Loaded, Option<Result<T, Diagnostic>>), Problem>);

impl<T> Attempt<T> {
    /// `file` is as `Loaded::read` gives it.
    pub(crate) fn new(file: Result<Loaded, Problem>, job: impl FnOnce(&Loaded) -> Result<T, Diagnostic>) -> Attempt<T> {
        Attempt(file.map(|loaded| {
            let result = loaded.is_text().then(|| job(&loaded));
            (loaded, result)
        }))
    }

    pub(crate) fn lacked_memory(&self) -> bool {
        matches!(&self.0, Ok((_, Some(Err(error)))) if error.code() == "memory-limit")
    }

    /// Reports whatever went wrong.
    pub(crate) fn reported(self, reporter: Reporter, puzzle: &Puzzle) -> Outcome<(Source, T)> {
        let (loaded, result) = self.0.map_err(|problem| reporter.fail(&problem))?;
        let input = loaded.reported(reporter)?;
        match result.expect("the job is done on every text") {
            Ok(value) => Ok((input, value)),
            Err(error) => Err(puzzle.fail(reporter, &error, &input)),
        }
    }
}

/// Does `job` on each input, in parallel, and gives the results to `deliver` in order. An input that fails does not
/// stop the others; the first failure is the outcome.
pub(crate) fn for_each_input<T: Send>(
    reporter: Reporter,
    puzzle: &Puzzle,
    paths: &[&Path],
    solving: &Solving,
    job: impl Fn(&Loaded) -> Result<T, Diagnostic> + Sync,
    mut deliver: impl FnMut(&Source, T) -> Outcome,
) -> Outcome {
    parallel::in_order(
        paths,
        |path| Attempt::new(Loaded::read(path, Origin::Input, solving.max_memory), &job),
        // Only a plain file can be read a second time.
        |path, attempt| attempt.lacked_memory() && *path != Path::new(STANDARD_INPUT) && path.is_file(),
        |_, attempt| attempt.reported(reporter, puzzle).and_then(|(input, value)| deliver(&input, value)),
    )
}
