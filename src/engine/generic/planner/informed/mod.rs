//! The informed searches of one query: what they are given, which one runs, and what `explain` says of it.

mod audit;
mod optimal;
mod orders;

use super::least_cost::Cheapest;
use super::race::within_allowance;
use super::{if_applicable, wants_path};
use crate::engine::generic::bound::{self, Bound, TableCache};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ground::ground;
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::reduce::{Unordered, dead_pieces};
use crate::engine::generic::report::{Missed, Technique};
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::expansion::{Expander, Expansion, Wants};
use crate::engine::generic::search::informed::Merging;
use crate::engine::generic::space::{Job, Run, Task};
use crate::eval::Search;
use crate::model::{Query, Type};
use crate::value::{Tile, Value};
use optimal::Standing;
use orders::Widths;

/// The work after which a search that needs no more memory, and so might never end, may be given up.
const LAST_ALLOWANCE: u64 = 1 << 31;
/// With an `estimate`, a bound is derived too once the search has done this much work.
const ESTIMATE_ALONE: u64 = 1 << 24;
const FIRST_WIDTH: usize = 16;

/// What is kept from one search of a query to the next.
pub(super) struct Informed {
    proved: Unordered,
    task: Option<Task>,
    /// Whether a set's cells are moved about.
    pub(super) has_pieces: bool,
}

impl Informed {
    pub(super) fn new(proved: Unordered) -> Informed {
        Informed { has_pieces: dead_pieces::is_invited(&proved.problem), proved, task: None }
    }
}

/// What is kept from one turn to the next.
pub(super) struct Contender<'c> {
    informed: &'c mut Informed,
    pub(super) query: &'c Query,
    pub(super) search: &'c Search,
    /// `None` until deriving it has been within an allowance.
    bound: Option<Result<Box<Bound>, Missed>>,
    classes: Option<Vec<Vec<Tile>>>,
    widths: Widths,
    pub(super) standing: Standing,
}

/// What a search is given for one turn.
struct Turn<'t, 'e, 'r, 'a> {
    expander: &'t mut Expander<'e, 'r, 'a>,
    merging: &'t mut Merging,
    bound: Option<&'t mut Bound>,
    cache: &'t TableCache,
    used: &'t mut Used,
}

/// What a turn has used, for the engine's name and for `explain`.
#[derive(Default)]
struct Used {
    remarks: Vec<(Technique, String)>,
    /// Whether the search looked at the bound, if there is one.
    is_guided: bool,
}

impl Used {
    fn add(&mut self, technique: Technique, words: &str) {
        self.remarks.push((technique, words.to_owned()));
    }
}

impl<'c> Contender<'c> {
    pub(super) fn new(informed: &'c mut Informed, query: &'c Query, search: &'c Search) -> Contender<'c> {
        let (widths, standing) = (Widths::all(FIRST_WIDTH), Standing::default());
        Contender { informed, query, search, bound: None, classes: None, widths, standing }
    }

    pub(super) fn problem(&self) -> &Problem {
        &self.informed.proved.problem
    }

    pub(super) fn bound(&self) -> Option<&Bound> {
        self.bound.as_ref()?.as_deref().ok()
    }

    /// Derives the bound, unless that is done or takes more than the allowance. It builds no tables.
    pub(super) fn derive(&mut self, job: &mut Job<'_, '_>, effort: &Effort<'_>) -> Attempt<()> {
        if self.bound.is_some() {
            return Ok(());
        }
        let goal = self.problem().conditions().next().map_or(self.search.span, |goal| goal.span);
        let derived = ground(job.evaluator, self.problem(), self.search, effort).and_then(|ground| match ground {
            Ok(ground) => Ok(Bound::new(ground, goal, job.tables, effort)?.map(Box::new)),
            Err(missed) => Ok(Err(missed)),
        });
        self.bound = within_allowance(derived)?;
        if let Some(Err(missed)) = &self.bound {
            job.remark_on(self.search, "abstraction", Err(missed.clone()));
        } else if let Some(missed) = self.bound().and_then(Bound::unknown) {
            job.remark_on(self.search, "a tighter bound", Err(missed.clone()));
        }
        Ok(())
    }

    /// Whether the bound shows that there is no path, with no search.
    pub(super) fn is_impossible(&self, job: &mut Job<'_, '_>) -> bool {
        let infinite = self.bound().filter(|bound| bound.is_infinite());
        infinite
            .inspect(|bound| job.remark(self.search, "abstraction", Ok(&bound::describe(bound, job.evaluator.model))))
            .is_some()
    }

    /// Whether some states may stand in for others.
    pub(super) fn can_merge(&mut self, job: &mut Job<'_, '_>) -> Attempt<bool> {
        let Unordered { problem, counters, interchangeable } = &self.informed.proved;
        if let (None, Some(proved)) = (&self.classes, interchangeable) {
            let values = proved.fixed.iter().map(|(expr, _)| job.evaluate(expr, self.search));
            let values: Option<Vec<Value>> = if_applicable(values.collect())?;
            self.classes = Some(values.map(|own| proved.classes(&self.search.starts.board, &own)).unwrap_or_default());
        }
        let has_sets = counters.iter().any(|counter| problem.variables[counter.var] != Type::Int);
        Ok(has_sets || self.classes.as_ref().is_some_and(|classes| !classes.is_empty()))
    }

    /// Whether A* could meet fewer states than the blind search.
    pub(super) fn may_gain(&mut self, job: &mut Job<'_, '_>) -> Attempt<bool> {
        let is_forced = job.evaluator.budget.forced().is_some();
        Ok(self.can_merge(job)? || self.bound().is_some() || self.query.estimate.is_some() || is_forced)
    }

    /// A*, and IDA* if that fills the memory. `allowance` gives the work that may go into reaching a cost.
    pub(super) fn least_cost(&mut self, job: &mut Job<'_, '_>, allowance: &dyn Fn(i64) -> u64) -> Attempt<Cheapest> {
        let budget = job.evaluator.budget;
        if self.bound.is_none() && self.query.estimate.is_some() {
            let first = self.run_a_star(job, &Effort::new(budget, ESTIMATE_ALONE), &|_| 0);
            if let Some(found) = within_allowance(first)? {
                return Ok(found);
            }
            self.derive(job, &Effort::new(budget, ESTIMATE_ALONE))?;
            if self.is_impossible(job) {
                return Ok(None);
            }
        }
        let effort = Effort::new(budget, allowance(self.standing.reached));
        // Without its first tables the search would be a slow blind one.
        let lacks_tables = self.bound().is_some_and(|own| !own.has_tables() && own.next_work() > Some(effort.left()));
        if lacks_tables && self.query.estimate.is_none() && !self.can_merge(job)? {
            return Err(Interrupt::StateLimit);
        }
        self.run_a_star(job, &effort, allowance)
    }

    fn run_a_star(
        &mut self,
        job: &mut Job<'_, '_>,
        effort: &Effort<'_>,
        allowance: &dyn Fn(i64) -> u64,
    ) -> Attempt<Cheapest> {
        let mut standing = Standing { has_given_up: false, ..self.standing };
        let found = self.turn(job, effort, |turn| optimal::search(turn, &mut standing, allowance));
        self.standing = standing;
        found
    }

    /// Depth-first and beam searches. `StateLimit` if none comes to an end within the allowance.
    pub(super) fn any_path(&mut self, job: &mut Job<'_, '_>, allowance: u64) -> Attempt<Cheapest> {
        let compares_costs = self.search.bound().is_some() || self.problem().usage().reads(Place::Spent);
        let (effort, mut widths) = (Effort::new(job.evaluator.budget, allowance / 8), self.widths);
        self.can_merge(job)?;
        let found = self.turn(job, &effort, |turn| orders::search(turn, &mut widths, compares_costs, allowance));
        self.widths = widths;
        job.report.borrow_mut().has_given_any_path = found.is_ok();
        found
    }

    /// `any_path` with ever larger allowances, and `StateLimit` beyond the last.
    pub(super) fn any_path_alone(&mut self, job: &mut Job<'_, '_>) -> Attempt<Cheapest> {
        if job.evaluator.budget.forced().is_some() {
            self.widths = Widths::all(1);
        }
        for allowance in (24..=LAST_ALLOWANCE.ilog2()).map(|bits| 1 << bits) {
            if let Some(found) = within_allowance(self.any_path(job, allowance))? {
                return Ok(found);
            }
        }
        Err(Interrupt::StateLimit)
    }

    /// Runs a search on the successor kernel. What it has used is reported unless it gives way to the blind search.
    fn turn<'a>(
        &mut self,
        job: &mut Job<'_, 'a>,
        effort: &Effort<'_>,
        mut work: impl FnMut(Turn<'_, '_, '_, 'a>) -> Attempt<Cheapest>,
    ) -> Attempt<Cheapest> {
        let (Informed { proved, task, .. }, search, mut used) = (&mut *self.informed, self.search, Used::default());
        let (cache, wants) = (job.tables, if wants_path(search) { Wants::Path } else { Wants::Cost });
        let task = task.get_or_insert_with(|| Task::new(proved.problem.clone(), None));
        let blind = job.report.borrow_mut().profile(search.span, false).cloned();
        let found = job.run(task, wants, search, |run: &mut Run<'_, 'a, Expansion>| {
            let mut expander = Expander::new(run, self.query, effort)?;
            let mut merging = Merging::new(&expander, self.classes.as_deref().unwrap_or_default(), &proved.counters);
            used = Used::default();
            if merging.renames() {
                used.add("interchangeable", "states that differ only so are one");
            }
            if merging.compares_sets() {
                used.add("subsets", "each state is held against those that differ only in the set");
            }
            let bound = self.bound.as_mut().and_then(|own| own.as_deref_mut().ok());
            work(Turn { expander: &mut expander, merging: &mut merging, bound, cache, used: &mut used })
        });
        if matches!(found, Ok(_) | Err(Interrupt::Error(_))) {
            if let Some(bound) = self.bound().filter(|own| used.is_guided && own.has_tables()) {
                job.remark(search, "abstraction", Ok(&bound::describe(bound, job.evaluator.model)));
            }
            used.remarks.iter().for_each(|(technique, words)| job.remark(search, technique, Ok(words)));
        } else if let Some((profile, blind)) = job.report.borrow_mut().profile(search.span, false).zip(blind) {
            *profile = blind;
        }
        found
    }

    /// Says what the bound would be, where the blind search has ended first.
    pub(super) fn explain_unused(&mut self, job: &mut Job<'_, '_>, effort: &Effort<'_>) -> Attempt<()> {
        self.derive(job, effort)?;
        let words = match &mut self.bound {
            None => "the moves have too many cases to derive a bound quickly".to_owned(),
            Some(Err(_)) => return Ok(()),
            Some(Ok(bound)) => {
                bound.begin(job.tables, effort)?;
                match bound.has_tables() || bound.is_infinite() {
                    true => format!(
                        "the blind search kept ahead of this bound: {}",
                        bound::describe(bound, job.evaluator.model)
                    ),
                    false => "the blind search ended before the first tables would pay".to_owned(),
                }
            }
        };
        job.remark(self.search, "abstraction", Err(&words));
        Ok(())
    }
}
