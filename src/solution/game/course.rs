//! What one case asks of whoever makes its moves, and what the engine made of it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::spy::{Log, Spy};
use crate::api::{Case, Engine, Options, Spec, solve_case};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::{Evaluator, Leg, Route, Search, Starts, Step, Wanted};
use crate::input::{self, Strictness};
use crate::model::{Ask, Expr, ExprKind, Model, Node, Query, Seek};
use crate::solution::retrace::{Mover, Retrace, movers, walk_answer};
use crate::solution::score::Score;
use crate::value::{Board, Value};

pub(super) struct Course<'a> {
    pub(super) spec: &'a Spec,
    /// The engine's solution, or the limit that stopped it.
    pub(super) solved: Result<Case>,
    /// The cost of that solution.
    pub(super) cost: Option<i64>,
    /// The same, unless a cheaper solution may exist.
    pub(super) best: Option<i64>,
    /// What the moves must do, unless they follow a script. Its starts serve both.
    pub(super) quest: Quest,
    /// The starts of that query or `seek` itself, and what had been spent by then. A script may have moved before it.
    pub(super) origin: (Starts, i64),
    /// The route's legs come from `seek`, `play` and `take`.
    pub(super) scripted: bool,
    /// As in the spy's log; empty if a fast path answered.
    pub(super) seeks: Vec<(usize, Vec<Value>)>,
    movers: Vec<(Span, Mover<'a>)>,
    /// A move or `after` reads `changed`.
    pub(super) has_changed: bool,
    pub(super) globals: Vec<Value>,
    board: Arc<Board>,
}

/// A query, with all that was evaluated outside its search.
pub(super) struct Quest {
    pub(super) span: Span,
    pub(super) query: Query,
    pub(super) starts: Starts,
    pub(super) within: Option<i64>,
    pub(super) spent: i64,
    locals: Vec<Value>,
}

/// Reads `input`, and solves each case whose place `wanted` accepts.
pub(super) fn courses<'a>(
    spec: &'a Spec,
    input: &str,
    options: &Options,
    wanted: impl Fn(usize) -> bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Option<Course<'a>>>> {
    let (budget, log) = (options.budget(), Rc::new(RefCell::new(Log::default())));
    let spy = Spy::new(spec.model(), spec.searcher(options.engine), log.clone());
    let mut evaluator = Evaluator::new(spec.model(), &budget, Box::new(spy));
    let (fast, mut courses) = (spec.fast_path(options.engine), Vec::new());
    let read = input::read(input, Strictness::Tolerant, &mut evaluator, warnings, &mut |evaluator| {
        if !wanted(courses.len()) {
            courses.push(None);
            return Ok(());
        }
        let solved = solve_case(evaluator, fast.as_ref(), true);
        let failure = solved.as_ref().err().cloned();
        let log = log.take();
        // A level that is too hard to solve, or whose rules fail somewhere, can still be played.
        if let Some(error) = failure.as_ref().filter(|_| log.quest.is_none()) {
            return Err(error.clone());
        }
        courses.push(Some(Course::new(spec, evaluator, solved, log)?));
        failure.map_or(Ok(()), Err)
    });
    let last_failed = matches!(courses.last(), Some(Some(Course { solved: Err(_), .. })));
    read.or_else(|error| if last_failed { Ok(()) } else { Err(error) }).map(|()| courses)
}

impl<'a> Course<'a> {
    fn new(spec: &'a Spec, evaluator: &mut Evaluator<'_>, solved: Result<Case>, log: Log) -> Result<Course<'a>> {
        let route = solved.as_ref().ok().and_then(|case| case.route.as_ref());
        let mut quest = log.quest.map_or_else(|| Quest::unobserved(evaluator), Ok)?;
        let origin = (quest.starts.clone(), quest.spent);
        let (model, movers) = (spec.model(), movers(spec.model()));
        let first = route.and_then(|route| mover(&movers, &route.legs[0]));
        if let (Some(mover), Some(route)) = (first, route) {
            let alternatives = log.seek_starts.filter(|_| matches!(mover, Mover::Seek(_)));
            quest.starts = alternatives.unwrap_or(Starts { products: Vec::new(), ..quest.starts });
            quest.spent = route.legs[0].spent;
        }
        let mut cost = None;
        if let Some(mut retrace) = solved.as_ref().ok().and_then(|case| Retrace::new(spec, case, evaluator.budget)) {
            while retrace.next()?.is_some() {}
            cost = Some(retrace.cost);
        }
        let has_changed = crate::eval::has_changed(model);
        let (globals, board) = (evaluator.globals.clone(), evaluator.board.clone());
        Ok(Course {
            spec,
            solved,
            cost,
            best: cost.filter(|_| first.is_some() || !log.is_any_path),
            quest,
            origin,
            scripted: first.is_some(),
            seeks: log.seeks,
            movers,
            has_changed,
            globals,
            board,
        })
    }

    /// An evaluator that holds this case.
    pub(super) fn evaluator<'e>(&'e self, budget: &'e Budget) -> Evaluator<'e> {
        self.evaluator_of(self.spec.model(), budget)
    }

    /// The same for a copy of the spec's model with other rules.
    pub(super) fn evaluator_of<'e>(&self, model: &'e Model, budget: &'e Budget) -> Evaluator<'e> {
        let mut evaluator = Evaluator::new(model, budget, self.spec.searcher(Engine::Reference));
        evaluator.globals.clone_from(&self.globals);
        evaluator.locals.clone_from(&self.quest.locals);
        evaluator.board = self.board.clone();
        evaluator
    }

    /// The step at a place that one of `legs` names.
    pub(super) fn step(&self, place: usize) -> &Step {
        self.route().expect("a leg is part of a route").step(place)
    }

    fn route(&self) -> Option<&Route> {
        self.solved.as_ref().ok()?.route.as_ref()
    }

    /// The legs of the engine's route.
    pub(super) fn legs(&self) -> &[Leg] {
        self.route().map_or(&[], |route| &route.legs)
    }

    /// The statement that took a `leg` of the script, which comes after so many `seeks`.
    pub(super) fn mover(&self, leg: &Leg, seeks: usize) -> Mover<'a> {
        match (mover(&self.movers, leg).expect("the script took the leg"), self.seeks.get(seeks)) {
            (Mover::Seek(_), Some((place, _))) => self.movers[*place].1,
            (mover, _) => mover,
        }
    }

    pub(super) fn score(&self) -> Score {
        if self.scripted { Score::Cost } else { Score::of(&self.quest.query.ask) }
    }

    /// What must not have the same value twice on the way.
    pub(super) fn distinct(&self) -> Option<&Expr> {
        self.quest.query.distinct.as_ref().filter(|_| !self.scripted)
    }

    /// The engine's moves, as written.
    pub(super) fn moves(&self) -> &[String] {
        self.solved.iter().find_map(Case::moves).unwrap_or_default()
    }

    /// Whether a path that meets the goal at another cost than the best is thereby wrong.
    pub(super) fn cost_matters(&self) -> bool {
        self.best.is_some() && (self.scripted || self.quest.query.ask != Ask::AnyPath)
    }
}

impl Quest {
    pub(super) fn new(query: Query, search: &Search, evaluator: &Evaluator<'_>) -> Quest {
        let (starts, locals) = (search.starts.clone(), evaluator.locals.clone());
        Quest { span: search.span, query, starts, within: search.bound(), spent: search.spent, locals }
    }

    /// `seek C` is `min cost where C`.
    pub(super) fn query_of(seek: &Seek) -> Query {
        Query { ending: Some(seek.goal.clone()), ..roaming(seek.moves.clone()) }
    }

    /// For an answer that asked nothing of the engine. A fast path's search has no clauses that need evaluating; any
    /// other such answer leaves the player free to roam.
    fn unobserved(evaluator: &mut Evaluator<'_>) -> Result<Quest> {
        let model = evaluator.model;
        let mut asked = None;
        if crate::engine::fast::recognise(model).is_ok() {
            walk_answer(model, |node| match node {
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Query(query) => asked = Some((expr.span, (**query).clone())),
                    ExprKind::Seek(seek) => asked = Some((expr.span, Quest::query_of(seek))),
                    _ => {}
                },
                Node::Stmt(_) => {}
            });
        }
        let answer = model.answer.first().map(|stmt| stmt.span).unwrap_or_default();
        let (span, query) = asked.unwrap_or_else(|| (answer, roaming((0..model.moves.len()).collect())));
        let starts = evaluator.starts()?;
        let search = Search { span, starts, within: None, modulus: None, spent: 0, wanted: Wanted::Nothing };
        Ok(Quest::new(query, &search, evaluator))
    }

    pub(super) fn has_goal(&self) -> bool {
        self.query.until.is_some() || self.query.ending.is_some()
    }
}

/// The `seek`, `play` or `take` with the span of `leg`; `None` for a query.
fn mover<'a>(movers: &[(Span, Mover<'a>)], leg: &Leg) -> Option<Mover<'a>> {
    movers.iter().find(|(span, _)| *span == leg.span).map(|(_, mover)| *mover)
}

/// Any path of `moves`.
fn roaming(moves: Vec<usize>) -> Query {
    Query {
        ask: Ask::MinCost,
        until: None,
        ending: None,
        within: None,
        from: Vec::new(),
        board: None,
        moves,
        modulus: None,
        distinct: None,
        estimate: None,
    }
}
