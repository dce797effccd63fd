//! The generic engine: it serves every spec, and knows no puzzle.
//!
//! `ir` lowers and simplifies the model. For a search, `reduce` proves what it can, the `planner` chooses an algorithm
//! of `search`, and `space` finds a `layout` for the states. `codegen` writes the `kernel`, which runs on the
//! `runtime`. `scripts` does the same for loops and generators. `docs/architecture.md` follows one spec through all
//! this.

mod bound;
mod codegen;
mod compiled;
mod effort;
mod function;
mod ground;
mod ir;
mod kernel;
mod layout;
mod planner;
mod reduce;
mod report;
mod runtime;
mod scripts;
mod search;
mod space;

use std::cell::RefCell;
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use bound::TableCache;
pub(crate) use report::{Missed, Profile, Remark, Report};
pub(super) use search::whole_graph::state_graph;

use super::reference::Reference;
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::eval::{Arrival, Compiler, Engine, Evaluator, Finding, Search, Step, Wanted};
use crate::model::{Ask, Expr, ExprKind, Model, MoveId, Query, Seek, StmtKind};
use compiled::Attempt;
use ir::{Lowering, Printer, Problem};
use planner::{Fault, Plan};
use reduce::{Need, Question, Reduced};
use report::Technique;
use runtime::Interrupt;
use scripts::Scripts;
use space::Job;

pub(crate) struct Generic<'a> {
    scripts: Rc<Scripts<'a>>,
    /// By the address of the query or `seek` in the model.
    searches: FxHashMap<usize, Plans>,
    tables: Arc<TableCache>,
}

/// The ways to make one search, from the quickest to the surest. Each is dropped once it has met a fault that is no
/// error of the spec, and after both the reference engine takes over.
#[derive(Default)]
struct Plans {
    reduced: Option<Plan>,
    /// The reductions that `reduced` has had, until they have been reported.
    applied: Vec<Technique>,
    problem: Option<Problem>,
    /// Made from `problem` when it is first needed.
    literal: Option<Plan>,
}

/// A query or a `seek`, as the model has it.
#[derive(Clone, Copy)]
struct Source<'a> {
    moves: &'a [MoveId],
    until: Option<&'a Expr>,
    ending: Option<&'a Expr>,
    query: Option<&'a Query>,
    has_trail: bool,
    span: Span,
}

impl<'a> Source<'a> {
    fn of_query(query: &'a Query, span: Span) -> Source<'a> {
        Source {
            moves: &query.moves,
            until: query.until.as_ref(),
            ending: query.ending.as_ref(),
            query: Some(query),
            has_trail: false,
            span,
        }
    }

    fn of_seek(seek: &'a Seek, span: Span, has_trail: bool) -> Source<'a> {
        Source { moves: &seek.moves, until: None, ending: Some(&seek.goal), query: None, has_trail, span }
    }

    fn has_distinct(self, problem: &Problem) -> bool {
        self.query.is_some_and(|query| !planner::is_distinct_anyway(query, &problem.usage()))
    }

    /// The problem as written, and as reduced.
    fn lower(self, model: &'a Model) -> std::result::Result<(Problem, Reduced), Missed> {
        let mut lowering = Lowering::new(model, true);
        let mut problem = lowering.problem(self.moves, self.until, self.ending)?;
        if self.query.is_some_and(|query| matches!(query.ask, Ask::MinPeak | Ask::MinPeakPerCell)) {
            problem.cost_what_raises_peak();
        }
        let asked = self.query.and_then(|query| query.ask.gathered()).map(|asked| lowering.value(asked)).transpose()?;
        let need = match (self.query.map(|query| &query.ask), &asked) {
            _ if self.has_distinct(&problem) => Need::Paths,
            (Some(Ask::AnyPath | Ask::MinCost), _) => Need::BestCost,
            (Some(Ask::MinCostPerCell), _) => Need::CostPerCell,
            (Some(Ask::Reachable(_)), Some(asked)) => Need::Values(asked),
            (None, _) if !self.has_trail => Need::NearestStates,
            _ => Need::Paths,
        };
        let is_one_query = matches!(&model.answer[..], [only] if matches!(only.kind, StmtKind::Print(_)));
        let has_declared_starts = is_one_query && self.query.is_some_and(|query| query.from.is_empty());
        let literal = problem.clone();
        let estimate = self.query.and_then(|query| query.estimate.as_ref());
        problem.estimate = estimate.map(|estimate| lowering.value(estimate)).transpose()?;
        Ok((literal, reduce::reduce(problem, Question { model, need, span: self.span, has_declared_starts })))
    }

    /// The error that the reference engine would meet on expanding the state of a fault.
    fn error_at(self, evaluator: &mut Evaluator<'_>, fault: &Fault, search: &Search) -> Option<Diagnostic> {
        let mut expand = || {
            let stops = self.until.map(|until| evaluator.holds(until, &fault.state)).transpose()?;
            if let Some(ending) = self.ending.filter(|_| stops != Some(false)) {
                evaluator.holds(ending, &fault.state)?;
            }
            let successors = evaluator.successors(
                if stops == Some(true) { &[] } else { self.moves },
                &fault.state,
                search.spent.saturating_add(fault.cost),
            )?;
            let gain = successors.iter().find(|successor| successor.cost < 0 && !fault.request.allows_negative_costs);
            gain.map_or(Ok(()), |gain| Err(evaluator.negative_cost(&gain.step, gain.cost)))
        };
        let error = expand().err()?;
        let steps: Option<Vec<Step>> = fault.path.as_ref().map(|path| path.steps.iter().cloned().collect());
        Some(evaluator.locate(error, &fault.state, steps.as_deref()))
    }
}

/// What can be said of a query or a `seek` without any input: the remarks, and the lines of its IR.
pub(crate) fn analyse(model: &Model, search: &Expr, has_trail: bool) -> (Vec<Remark>, Vec<String>) {
    let source = match &search.kind {
        ExprKind::Query(query) => Source::of_query(query, search.span),
        ExprKind::Seek(seek) => Source::of_seek(seek, search.span, has_trail),
        _ => return Default::default(),
    };
    source
        .lower(model)
        .map(|(_, reduced)| (reduced.remarks, Printer { model }.problem(&reduced.problem)))
        .unwrap_or_default()
}

impl<'a> Generic<'a> {
    pub(crate) fn new(report: Rc<RefCell<Report>>, tables: Arc<TableCache>) -> Generic<'a> {
        Generic { scripts: Rc::new(Scripts::new(report)), searches: FxHashMap::default(), tables }
    }

    /// Runs `work` on each plan in turn until one gives an answer. `None` leaves the search to the reference engine.
    #[inline]
    fn perform<T>(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        (key, source): (usize, Source<'a>),
        search: &Search,
        work: impl Fn(&mut Job<'_, 'a>, &mut Plan) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let (model, states) = (evaluator.model, evaluator.budget.states());
        let mut job = Job { evaluator, code: &self.scripts.code, report: &self.scripts.report, tables: &self.tables };
        let plans = self.searches.entry(key).or_insert_with(|| match source.lower(model) {
            Ok((problem, mut reduced)) => Plans {
                applied: std::mem::take(&mut reduced.applied),
                reduced: Some(Plan::reduced(reduced)),
                // A fault may lie where no path with `distinct` goes.
                problem: Some(problem).filter(|_| source.query.is_none_or(|query| query.distinct.is_none())),
                literal: None,
            },
            Err(missed) => {
                job.note_evaluated(search, missed);
                Plans::default()
            }
        });
        let result = match plans.reduced.as_mut().map(|plan| work(&mut job, plan)) {
            Some(Ok(found)) => Ok(Some(found)),
            Some(Err(Interrupt::Error(error))) => Err(error),
            _ => plans.literally(&mut job, source, search, work),
        };
        let mut report = job.report.borrow_mut();
        report.used.extend(plans.applied.drain(..));
        if let Some(profile) = report.profile(search.span, false) {
            profile.runs += 1;
            profile.states += job.evaluator.budget.states() - states;
        }
        result
    }
}

impl Plans {
    /// Searches without any reduction. A fault is then the spec's error, or else a value too large for a kernel.
    #[cold]
    fn literally<'a, T>(
        &mut self,
        job: &mut Job<'_, 'a>,
        source: Source<'a>,
        search: &Search,
        work: impl Fn(&mut Job<'_, 'a>, &mut Plan) -> Attempt<T>,
    ) -> Result<Option<T>> {
        (self.reduced, self.applied) = (None, Vec::new());
        self.literal = self.literal.take().or(self.problem.take().map(Plan::literal));
        if let Some(plan) = &mut self.literal {
            match work(job, plan) {
                Ok(found) => return Ok(Some(found)),
                Err(Interrupt::Error(error)) => return Err(error),
                Err(_) => {}
            }
            if let Some(fault) = plan.fault.take()
                && let Some(error) = source.error_at(job.evaluator, &fault, search)
            {
                if fault.path.is_none() {
                    plan.retrace_fault(job, search, fault.request);
                }
                return Err(plan
                    .fault
                    .take()
                    .and_then(|traced| source.error_at(job.evaluator, &traced, search))
                    .unwrap_or(error));
            }
            job.note_evaluated(search, Missed::at(search.span, "compiled code could not finish this search"));
        } else if source.query.is_some_and(|query| query.distinct.is_some()) {
            job.note_evaluated(search, Missed::at(search.span, "compiled code could not search this with `distinct`"));
        }
        self.literal = None;
        job.report.borrow_mut().used.insert("evaluated");
        Ok(None)
    }
}

impl<'a> Engine<'a> for Generic<'a> {
    fn name(&self) -> String {
        ["generic"]
            .into_iter()
            .chain(self.scripts.report.borrow().used.iter().copied())
            .collect::<Vec<&str>>()
            .join("+")
    }

    fn has_given_any_path(&self) -> bool {
        self.scripts.report.borrow().has_given_any_path
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding> {
        self.scripts.report.borrow_mut().has_given_any_path = false;
        if search.starts.products.is_empty() || search.within.is_some_and(|within| within < 0) {
            return Ok(Finding { value: planner::without_paths(&query.ask, search), path: None });
        }
        let source = (ptr::from_ref(query).addr(), Source::of_query(query, search.span));
        let found = self.perform(evaluator, source, search, |job, plan| plan.query(job, query, search));
        let found = match (found, evaluator.budget.take_least_cost()) {
            (Err(limit), least @ 1..) if limit.cause() == Cause::Limit => {
                Err(limit.with_note(format!("it was proved that no solution costs less than {least}")))
            }
            (found, _) => found,
        }?;
        found.map_or_else(|| Reference::new().query(evaluator, query, search), Ok)
    }

    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>> {
        if search.starts.products.is_empty() {
            return Ok(None);
        }
        let source = (ptr::from_ref(seek).addr(), Source::of_seek(seek, search.span, search.wanted == Wanted::Trail));
        let found = self.perform(evaluator, source, search, |job, plan| planner::nearest(job, plan, search, seek))?;
        found.map_or_else(|| Reference::new().seek(evaluator, seek, search), Ok)
    }

    fn compiler(&self) -> Option<Rc<dyn Compiler<'a> + 'a>> {
        Some(self.scripts.clone())
    }
}
