//! Whether an output is right: by the spec's `judge`, or else by comparing it with the answer.

mod compare;

pub use compare::Comparison;

use crate::diagnostic::{Diagnostic, Origin, Result};
use crate::eval::Evaluator;
use crate::input::{self, Output, Strictness};
use crate::model::Model;
use crate::value::Tile;
use crate::{Options, Spec};

/// Holds outputs against one spec.
pub struct Judge<'a> {
    spec: &'a Spec,
    /// The spec's model with its `judge` as the script.
    model: Option<Model>,
}

/// Why an output is wrong.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// Its labels of `Origin::Input` point into `output`.
    pub reason: Diagnostic,
    /// The output, without the white space that never counts.
    pub output: String,
}

impl<'a> Judge<'a> {
    /// A judge for any number of outputs.
    pub fn new(spec: &'a Spec) -> Judge<'a> {
        Judge { spec, model: spec.model().judging() }
    }

    /// Whether the spec has a `judge`, so that texts are not compared.
    pub fn has_item(&self) -> bool {
        self.model.is_some()
    }

    /// `None` if `output` is right for `input`. Without a `judge`, it is compared with `answer`.
    ///
    /// # Errors
    /// The input is wrong, the spec fails on it, or a limit is reached.
    pub fn check(
        &self,
        input: &str,
        output: &str,
        (answer, comparison): (&str, Comparison),
        options: &Options,
    ) -> Result<Option<Rejection>> {
        match self.has_item() {
            true => self.run(input, output, options),
            false => {
                Ok(comparison.reason(answer, output).map(|reason| Rejection { reason, output: output.to_owned() }))
            }
        }
    }

    /// A `judge` that refuses the spec's own answer would blame right programs.
    ///
    /// # Errors
    /// It does; or as for [`Judge::check`].
    pub fn check_own(&self, input: &str, answer: &str, options: &Options) -> Result<()> {
        let Some(Rejection { reason, .. }) = self.run(input, answer, options)? else { return Ok(()) };
        let mut error = Diagnostic::spec("judge-refuses-answer", format!("the spec's own answer is refused: {reason}"));
        error.0.labels.extend(reason.labels().iter().filter(|label| label.origin == Origin::Spec).cloned());
        error.0.notes.clone_from(&reason.0.notes);
        let error = error.with_note(format!("the answer is {}", compare::quoted(answer.trim_end())));
        Err(error.with_help("mend the `answer` or the `judge`, so that they agree"))
    }

    /// The verdict of the `judge` item. With none, every output passes.
    ///
    /// # Errors
    /// As for [`Judge::check`].
    pub fn run(&self, input: &str, output: &str, options: &Options) -> Result<Option<Rejection>> {
        let Some(model) = &self.model else { return Ok(None) };
        let (tidy, budget, mut reason) = (tidied(model, output), options.budget(), None);
        {
            let (output, mut cases) = (Output::new(&tidy), 0);
            let mut evaluator = Evaluator::new(model, &budget, self.spec.searcher(options.engine));
            let read = input::read(input, Strictness::Tolerant, &mut evaluator, &mut Vec::new(), &mut |evaluator| {
                cases += 1;
                let Err(wrong) = evaluator.judge(Box::new(output.clone()))? else { return Ok(()) };
                let wrong = placed(wrong, &output);
                reason = Some(if model.has_cases() { wrong.with_note(format!("in case {cases}")) } else { wrong });
                // Any error ends the reading.
                Err(Diagnostic::limit("interrupted", "the verdict is known"))
            });
            if reason.is_none() {
                read?;
                reason = output.finish().err();
            }
        }
        Ok(reason.map(|reason| Rejection { reason, output: tidy }))
    }
}

/// The reason, pointing first at the output.
fn placed(mut reason: Diagnostic, output: &Output) -> Diagnostic {
    if reason.labels().iter().all(|label| label.origin == Origin::Spec)
        && let Some(span) = output.last_read()
    {
        reason = reason.at_input(span, "the last thing read");
        reason.0.labels.rotate_right(1);
    }
    reason
}

/// The output with Unix line ends, and with no spaces at their ends unless those may be tiles.
fn tidied(model: &Model, output: &str) -> String {
    let keeps_spaces = model.symbols.covered.as_ref().is_some_and(|tiles| tiles.contains(Tile::Char(' ')));
    let unwanted: &[char] = if keeps_spaces { &['\r'] } else { &['\r', ' ', '\t'] };
    output.lines().flat_map(|line| [line.trim_end_matches(unwanted), "\n"]).collect()
}
