//! Points a limit at what used the time, and gives advice to match.
//!
//! A limit is raised by whatever happens to look at the clock, most often something small. On its way out it passes
//! each loop and search that is under way, and one of those takes the blame if its run so far is several times as long
//! as the run that has the blame. Runs are measured in `Budget::work`.

use super::Evaluator;
use super::print::counted;
use crate::diagnostic::{Blame, Cause, Diagnostic, Result, Span};
use crate::model::VarId;

/// A run is a small part of one that is more than this many times as long.
const SMALL_PART: u64 = 4;
/// With fewer values than this, the states are not what took the time.
const MANY_VALUES: u64 = 100;

#[derive(Clone, Copy)]
pub(super) enum Loop {
    While,
    /// A `for` of a statement, a generator or a move's parameters.
    For,
    Play,
}

impl Loop {
    fn label(self) -> &'static str {
        match self {
            Loop::While | Loop::For => "this loop was still running",
            Loop::Play => "this was still playing",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Loop::While => "check that the loop comes to an end, or raise the limit",
            Loop::For => "run over fewer items, do less for each, or raise the limit",
            Loop::Play => "check that `until` or `within` comes to end it, or raise the limit",
        }
    }
}

impl Evaluator<'_> {
    /// Runs the loop at `span`, which takes the blame for a limit if it used the time.
    #[inline]
    pub(super) fn looping<T>(&mut self, kind: Loop, span: Span, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let began = self.budget.work();
        run(self).map_err(|error| self.leaving_loop(error, kind, span, began))
    }

    /// Runs the query or `seek` at `span`, counted and measured so that a loop round it can take the blame for a limit.
    pub(crate) fn searching<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        *self.searches.entry(span).or_default() += 1;
        let began = self.budget.work();
        run(self).map_err(|mut error| {
            if error.0.blame == Blame::Open || error.labels().is_empty() {
                error = self.blame(error, span, &[]);
            }
            if error.0.blame != Blame::Settled {
                error.0.blame = Blame::Run { work: self.budget.work() - began, search: Some(span) };
            }
            error
        })
    }

    #[cold]
    fn leaving_loop(&self, error: Diagnostic, kind: Loop, span: Span, began: u64) -> Diagnostic {
        let error = self.blame_loop(error, kind, span, began);
        let is_retraced = self.faulted.is_some_and(|own| own.start <= span.start && span.end <= own.end);
        let note = "this loop meets an error, or a very large number, late in its run, and was being repeated slowly to \
                    find out which; a smaller input may show it";
        let is_new = error.cause() == Cause::Limit && !error.0.notes.iter().any(|own| own == note);
        if is_retraced && is_new { error.with_note(note) } else { error }
    }

    fn blame_loop(&self, error: Diagnostic, kind: Loop, span: Span, began: u64) -> Diagnostic {
        let work = self.budget.work() - began;
        let search = match error.0.blame {
            Blame::Open => None,
            Blame::Run { work: inner, search } if is_small_part(inner, work) => search,
            Blame::Run { .. } | Blame::Settled => return error,
            Blame::Unmeasured => return error.with_blame(Blame::Run { work, search: None }),
        };
        self.pointed_at_loop(error, kind, span, search, Blame::Run { work, search })
    }

    /// Words a limit that compiled code met in a loop. That code does not measure its loops, so the blame goes to the
    /// innermost `while`, which may be endless, or else to the outermost loop. A limit that one long search has
    /// explained stays as it is, and so does any other error.
    pub(crate) fn limit_in_loop(
        &self,
        limit: Diagnostic,
        outermost: Span,
        innermost_while: Option<Span>,
    ) -> Diagnostic {
        let (kind, span) = innermost_while.map_or((Loop::For, outermost), |span| (Loop::While, span));
        let search = match limit.0.blame {
            Blame::Open => None,
            Blame::Run { work, search } if is_small_part(work, self.budget.work()) => search,
            Blame::Settled if limit.cause() == Cause::Limit && limit.labels().is_empty() => {
                return limit.at(span, kind.label());
            }
            Blame::Run { .. } | Blame::Unmeasured | Blame::Settled => return limit,
        };
        let limit = self.pointed_at_loop(limit, kind, span, search, Blame::Unmeasured);
        if span == outermost { limit } else { limit.at(outermost, "inside this loop") }
    }

    /// Replaces all that `limit` says of its cause. `search` is the one in which it struck.
    fn pointed_at_loop(
        &self,
        limit: Diagnostic,
        kind: Loop,
        span: Span,
        search: Option<Span>,
        blame: Blame,
    ) -> Diagnostic {
        let limit = unworded(limit).with_blame(blame);
        let repeated = search.map(|search| (search, self.searches[&search])).filter(|(_, runs)| *runs > 1);
        match repeated {
            // `while seek`, whose turns an engine may have taken without counting them.
            Some((search, runs)) if search == span => {
                limit.at(span, format!("this search ran at least {}", counted(runs, "time"))).with_help(kind.advice())
            }
            Some((search, runs)) => {
                limit.at(span, kind.label()).at(search, format!("this search ran {}", counted(runs, "time"))).with_help(
                    "search once and keep the result in a `let`; `min cost per cell` gives a table for every cell",
                )
            }
            None => limit.at(span, kind.label()).with_help(kind.advice()),
        }
    }

    /// Adds to a limit error the search that ran into it and what made its states many: the number of distinct values
    /// that each variable took, `None` standing for the board.
    pub(crate) fn blame(&self, mut limit: Diagnostic, span: Span, variety: &[(Option<VarId>, u64)]) -> Diagnostic {
        if limit.cause() != Cause::Limit {
            return limit;
        }
        let (is_long_run, is_short_run) = match limit.0.blame {
            Blame::Run { work, .. } => {
                let is_short = is_small_part(work, self.budget.work());
                (!is_short, is_short)
            }
            Blame::Open | Blame::Unmeasured | Blame::Settled => (false, false),
        };
        if limit.0.blame != Blame::Settled {
            limit.0.blame = Blame::Unmeasured;
        }
        let mut variety: Vec<_> = variety.iter().copied().filter(|(_, values)| *values > 1).collect();
        variety.sort_by_key(|(_, values)| std::cmp::Reverse(*values));
        let has_few_states =
            variety.iter().fold(1u64, |states, (_, values)| states.saturating_mul(*values)) < MANY_VALUES;
        // A loop in a move keeps the blame if it used the time, and not because it happened to look at the clock.
        if is_long_run || (has_few_states && !is_short_run) {
            return limit.at(span, "during this search");
        }
        limit = unworded(limit).at(span, "this search did not finish");
        if has_few_states {
            return limit;
        }
        let took = |&(var, values): &(Option<VarId>, u64)| match var {
            Some(var) => format!("`{}` took {}", self.model.state[var].name, counted(values, "value")),
            None => format!("the board took {}", counted(values, "form")),
        };
        if let Some(var) = variety[0].0 {
            limit = limit.at(self.model.state[var].span, took(&variety[0]));
        }
        let help = match variety[0].0 {
            Some(var) if Some(var) == self.model.here => "raise the limit, or try a smaller input".to_owned(),
            Some(var) => format!(
                "each value of `{}` makes new states: bound it with `require`, or keep less in it",
                self.model.state[var].name
            ),
            None => "each different board is a new state: write to it only what later moves must know".to_owned(),
        };
        limit.with_note(variety.iter().map(took).collect::<Vec<_>>().join("; ")).with_help(help)
    }
}

fn is_small_part(part: u64, whole: u64) -> bool {
    part.saturating_mul(SMALL_PART) < whole
}

/// The limit without what was said of its cause.
fn unworded(mut limit: Diagnostic) -> Diagnostic {
    limit.0.labels.clear();
    limit.0.notes.clear();
    limit.0.help = None;
    limit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Budget, Limits};
    use crate::{Engine, Spec};

    const OUTER: Span = Span { start: 1, end: 2 };
    const WHILE: Span = Span { start: 3, end: 4 };
    const SEARCH: Span = Span { start: 5, end: 6 };

    /// The labels of the limit that compiled loops meet when each of their searches does this much work.
    fn labels(work: u64, innermost_while: Option<Span>) -> Vec<(Span, String)> {
        let spec = Spec::compile("puzzle \"Loops\"\nanswer 0").unwrap();
        let budget = Budget::new(Limits { ration: Some(1_000_000), ..Limits::default() });
        let mut evaluator = spec.evaluator(&budget, Engine::Reference);
        let limit = (0..100).find_map(|_| evaluator.searching(SEARCH, |this| this.budget.tick(work)).err()).unwrap();
        let limit = evaluator.limit_in_loop(limit, OUTER, innermost_while);
        limit.labels().iter().map(|label| (label.span, label.text.clone())).collect()
    }

    #[test]
    fn a_compiled_loop_takes_the_blame_from_short_searches_only() {
        let (running, ran) =
            ("this loop was still running".to_owned(), (SEARCH, "this search ran 11 times".to_owned()));
        assert_eq!(labels(100_000, None), [(OUTER, running.clone()), ran.clone()]);
        assert_eq!(labels(100_000, Some(WHILE)), [(WHILE, running), ran, (OUTER, "inside this loop".to_owned())]);
        assert_eq!(labels(900_000, Some(WHILE)), [(SEARCH, "during this search".to_owned())]);
    }
}
