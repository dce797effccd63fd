//! `Spec::explain`: how a spec will be solved, in plain words.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::{Engine, Options, Spec};
use crate::diagnostic::{Cause, Diagnostic};
use crate::engine::generic::{Generic, Report};
use crate::eval::Evaluator;
use crate::explain::{self, Trial};
use crate::input::{self, Strictness};

/// Every choice is made as a search begins, so there is no need to wait for a long one to end.
const TRIAL_TIME: Duration = Duration::from_secs(3);

impl Spec {
    /// Says in plain words what the state is, which engine solves the spec, what was proved about each search, and
    /// which line rules out a faster route. The wording is for people, and may change.
    ///
    /// With an input it also runs the searches, for three seconds at most unless a timeout is set, and adds the
    /// representation and the algorithm that each one got.
    ///
    /// # Errors
    /// The input is wrong, or the spec fails on it.
    ///
    /// # Examples
    /// ```
    /// use gridspec::{Options, Spec};
    ///
    /// let spec = Spec::compile("puzzle \"Row\"\ninput { grid }\nstate { here = top_left }\nmove on { go right }\nanswer max cost");
    /// let words = spec.unwrap().explain(Some("...."), &Options::new())?;
    /// assert!(words.contains("one sweep"));
    /// # Ok::<(), gridspec::Diagnostic>(())
    /// ```
    pub fn explain(&self, input: Option<&str>, options: &Options) -> Result<String, Diagnostic> {
        self.explain_with(input, options, false)
    }

    pub(crate) fn explain_with(
        &self,
        input: Option<&str>,
        options: &Options,
        dumps: bool,
    ) -> Result<String, Diagnostic> {
        let trial = input.map(|input| self.try_out(input, options)).transpose()?;
        Ok(explain::explain(self.model(), self.text(), options.engine == Engine::Auto, trial.as_ref(), dumps))
    }

    /// Runs the generic engine, and asks the fast path whether it would have taken each case.
    fn try_out(&self, input: &str, options: &Options) -> Result<Trial, Diagnostic> {
        let budget = options.clone().timeout(options.limits.timeout.unwrap_or(TRIAL_TIME)).budget();
        let (report, fast) = (Rc::new(RefCell::new(Report::explaining())), self.fast_path(options.engine));
        let mut evaluator =
            Evaluator::new(self.model(), &budget, Box::new(Generic::new(Rc::clone(&report), Default::default())));
        let mut declined = None;
        let read = input::read(input, Strictness::Tolerant, &mut evaluator, &mut Vec::new(), &mut |evaluator| {
            evaluator.answer(false, |evaluator| {
                if let Some(Err(reason)) = fast.as_ref().map(|fast| fast.solve(evaluator, false)).transpose()? {
                    declined = Some(reason);
                }
                Ok(None)
            })?;
            Ok(())
        });
        match read.err() {
            Some(error) if error.cause() != Cause::Limit => Err(error),
            limit => Ok(Trial { profiles: report.take().profiles.unwrap_or_default(), declined, limit }),
        }
    }
}
