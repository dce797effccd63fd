//! The generic engine: it serves every spec, and knows no puzzle.
//!
//! For each search it takes the `rules`, lets `reduce` prove what it can, finds a `layout` for the states, has
//! `specialise` write a `kernel` for them, and runs an algorithm of `search` over the resulting `space`.

mod job;
mod kernel;
mod layout;
mod least_cost;
mod note;
mod queries;
mod reduce;
mod routes;
mod rules;
mod search;
mod space;
mod specialise;
mod turns;
mod usage;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use note::{Account, Note, Obstacle, Technique};

use crate::diagnostic::{Result, Span};
use crate::eval::{Arrival, Engine, Evaluator, Finding, Search, State, Turns, Wanted};
use crate::model::{Ask, Clause, Expr, ExprKind, Model, Query, Seek, Stmt};
use crate::value::{CostTable, Value};
use job::{Bench, Job};
use kernel::CodeCache;
use reduce::{Need, Prospects, Question};
use rules::Rules;
use space::{Attempt, Interrupt};
use specialise::{Stop, Workshop};

#[derive(Default)]
pub(crate) struct Generic {
    code: CodeCache,
    /// By the address of the query or `seek` in the model.
    plans: FxHashMap<usize, Plan>,
    /// By the address of the `seek`. `None` for a loop that no kernel can run.
    loops: FxHashMap<usize, Option<Bench>>,
    used: BTreeSet<Technique>,
    accounts: Option<Rc<RefCell<Vec<Account>>>>,
}

/// What is known of one search before any input is read, and what its runs have left.
struct Plan {
    literal: Bench,
    /// `None` if no reduction applies, or a search under them has met a fault.
    reduced: Option<(Bench, Prospects)>,
    notes: Vec<Note>,
}

impl Plan {
    fn new(literal: Rules, question: Question<'_>) -> Plan {
        let mut reduced = literal.clone();
        let (prospects, notes) = reduce::reduce(&mut reduced, question);
        let is_reduced = notes.iter().any(|note| note.verdict.is_ok());
        let reduced = is_reduced.then(|| (Bench::new(Rc::new(reduced), false), prospects));
        Plan { literal: Bench::new(Rc::new(literal), true), reduced, notes }
    }

    fn of_query(model: &Model, query: &Query, span: Span) -> Plan {
        let need = match &query.ask {
            Ask::AnyPath | Ask::MinCost => Need::BestCost,
            Ask::MinCostPerCell => Need::CostPerCell,
            Ask::Reachable(asked) => Need::Values(asked),
            _ => Need::Paths,
        };
        let is_one_query = matches!(&model.answer[..], [only] if matches!(only.kind, crate::model::StmtKind::Print(_)));
        let question = Question { model, need, span, has_declared_starts: query.from.is_empty() && is_one_query };
        Plan::new(Rules::new(model, &query.moves, query.until.as_ref(), query.ending.as_ref()), question)
    }

    fn of_seek(model: &Model, seek: &Seek, span: Span, has_trail: bool) -> Plan {
        let need = if has_trail { Need::Paths } else { Need::NearestStates };
        Plan::new(
            Rules::new(model, &seek.moves, None, Some(&seek.goal)),
            Question { model, need, span, has_declared_starts: false },
        )
    }
}

/// What can be proved of a query or a `seek` without any input.
pub(crate) fn notes(model: &Model, search: &Expr, has_trail: bool) -> Vec<Note> {
    match &search.kind {
        ExprKind::Query(query) => Plan::of_query(model, query, search.span).notes,
        ExprKind::Seek(seek) => Plan::of_seek(model, seek, search.span, has_trail).notes,
        _ => Vec::new(),
    }
}

impl Generic {
    pub(crate) fn new() -> Generic {
        Generic::default()
    }

    /// An engine that also gives an account of each search.
    pub(crate) fn explaining(accounts: Rc<RefCell<Vec<Account>>>) -> Generic {
        Generic { accounts: Some(accounts), ..Generic::default() }
    }

    /// Runs `work` under the plan's reductions, and again without them if that meets a fault.
    #[inline]
    fn perform<'a, T>(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        (key, span): (usize, Span),
        plan: impl FnOnce() -> Plan,
        work: impl Fn(&mut Job<'_, 'a>, &mut Bench, &Prospects) -> Attempt<T>,
    ) -> Result<T> {
        let plan = self.plans.entry(key).or_insert_with(plan);
        let mut accounts = self.accounts.as_ref().map(|accounts| accounts.borrow_mut());
        let account = accounts.as_mut().map(|accounts| account_of(accounts, span));
        let states = evaluator.budget.states();
        let mut job = Job { evaluator, code: &mut self.code, used: &mut self.used, account };
        let result = match plan.reduced.as_mut().map(|(bench, prospects)| work(&mut job, bench, prospects)) {
            Some(result @ (Ok(_) | Err(Interrupt::Error(_)))) => {
                let is_static =
                    |note: &&Note| matches!(note.technique, Technique::Unread | Technique::Hubs | Technique::Runs);
                job.used.extend(
                    plan.notes.iter().filter(is_static).filter(|note| note.verdict.is_ok()).map(|note| note.technique),
                );
                result
            }
            _ => {
                plan.reduced = None;
                work(&mut job, &mut plan.literal, &Prospects::default())
            }
        };
        if let Some(account) = job.account {
            account.runs += 1;
            account.states += job.evaluator.budget.states() - states;
        }
        result.map_err(|interrupt| match interrupt {
            Interrupt::Error(error) => error,
            _ => unreachable!("a search of the literal rules ends with an answer or an error"),
        })
    }
}

fn account_of(accounts: &mut Vec<Account>, span: Span) -> &mut Account {
    let place = accounts.iter().position(|account| account.span == span).unwrap_or_else(|| {
        accounts.push(Account { span, ..Account::default() });
        accounts.len() - 1
    });
    &mut accounts[place]
}

impl<'a> Engine<'a> for Generic {
    fn name(&self) -> String {
        ["generic"]
            .into_iter()
            .chain(self.used.iter().map(|technique| technique.word()))
            .collect::<Vec<&str>>()
            .join("+")
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding> {
        let bare = |value: Value| Finding { value, path: None };
        if search.starts.products.is_empty() || search.within.is_some_and(|within| within < 0) {
            return Ok(bare(without_paths(&query.ask, search)));
        }
        let (model, key) = (evaluator.model, (std::ptr::from_ref(query).addr(), search.span));
        self.perform(
            evaluator,
            key,
            || Plan::of_query(model, query, search.span),
            |job, bench, prospects| match &query.ask {
                Ask::AnyPath | Ask::MinCost => Ok(match job.least_cost(bench, prospects, search)? {
                    Some((_, path)) if query.ask == Ask::AnyPath => Finding { value: Value::Bool(true), path },
                    Some((cost, path)) => Finding { value: Value::Int(cost), path },
                    None => bare(without_paths(&query.ask, search)),
                }),
                Ask::MaxCost => job.max_cost(bench, search),
                Ask::CountPaths => job.count_paths(bench, search).map(bare),
                Ask::CountBestPaths => job.best_paths(bench, search, None),
                Ask::MinCostPerCell => job.cost_per_cell(bench, search).map(bare),
                Ask::Reachable(asked) => job.reachable(bench, search, asked).map(bare),
                Ask::ReachableOnBestPaths(asked) => job.best_paths(bench, search, Some(asked)),
            },
        )
    }

    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>> {
        if search.starts.products.is_empty() {
            return Ok(None);
        }
        let (model, key) = (evaluator.model, (std::ptr::from_ref(seek).addr(), search.span));
        let plan = || Plan::of_seek(model, seek, search.span, search.wanted == Wanted::Trail);
        self.perform(evaluator, key, plan, |job, bench, _| job.nearest(bench, search, seek))
    }

    fn take_turns(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        (seek, body): (&'a Seek, &[Stmt]),
        search: &mut Search,
    ) -> Result<Turns> {
        let (model, states) = (evaluator.model, evaluator.budget.states());
        let slot = self.loops.entry(std::ptr::from_ref(seek).addr()).or_insert_with(|| {
            let Plan { literal, reduced, .. } = Plan::of_seek(model, seek, search.span, false);
            turns::bench(model, &reduced.map_or(literal, |(bench, _)| bench).rules, seek, body)
        });
        let Some(bench) = slot else { return Ok(Turns::default()) };
        let mut accounts = self.accounts.as_ref().map(|accounts| accounts.borrow_mut());
        let account = accounts.as_mut().map(|accounts| account_of(accounts, search.span));
        let mut job = Job { evaluator, code: &mut self.code, used: &mut self.used, account };
        let (turns, is_usable) = job.take_turns(bench, search)?;
        if let Some(account) = job.account {
            account.states += job.evaluator.budget.states() - states;
        }
        slot.take_if(|_| !is_usable);
        Ok(turns)
    }

    fn fold(&mut self, evaluator: &mut Evaluator<'a>, fold: &'a Expr, state: &State) -> Result<Option<Value>> {
        let needs_engine = |expr: &Expr| matches!(expr.kind, ExprKind::Query(_) | ExprKind::Trail(_) | ExprKind::Spent);
        let ExprKind::Fold(_, clauses, _) = &fold.kind else { return Ok(None) };
        if fold.any(&needs_engine) {
            return Ok(None);
        }
        let mut workshop = Workshop::default();
        let (program, sites, result) = match specialise::fold_kernel(evaluator, &mut workshop, fold, state) {
            Ok(compiled) => compiled,
            Err(Stop::Limit(limit)) => return Err(limit),
            Err(_) => return Ok(None),
        };
        // It runs in one go, so it cannot change to machine code half way.
        let nests = |part: &Expr| !std::ptr::eq(part, fold) && matches!(part.kind, ExprKind::Fold(..));
        let is_long = clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).count() > 1
            || fold.any(&nests)
            || state.board.shape().cells() > 1 << 15
            || specialise::is_range(clauses[0].expr());
        let kernel = self.code.admit(program, if is_long || evaluator.budget.is_eager() { usize::MAX } else { 0 });
        space::run_alone(evaluator, &state.board, kernel, (workshop, sites, result))
    }
}

/// The value of a query that has no paths.
fn without_paths(ask: &Ask, search: &Search) -> Value {
    match ask {
        Ask::AnyPath => Value::Bool(false),
        Ask::MinCost => Value::Infinity,
        Ask::MaxCost => Value::NegativeInfinity,
        Ask::CountPaths | Ask::CountBestPaths => Value::Int(0),
        Ask::MinCostPerCell => Value::Costs(Arc::new(CostTable::new(search.starts.board.shape()))),
        Ask::Reachable(_) | Ask::ReachableOnBestPaths(_) => Value::set([]),
    }
}
