//! An engine that notes what the answer asked of the real one. Only running the answer tells where its searches start
//! and what the script's locals are by then.

use std::cell::RefCell;
use std::rc::Rc;

use super::course::Quest;
use crate::diagnostic::{Result, Span};
use crate::eval::{Arrival, Compiler, Engine, Evaluator, Finding, Ran, Search, Starts, State, Wanted};
use crate::model::{Expr, ExprKind, Model, Node, Query, Seek, Stmt, StmtKind};
use crate::solution::retrace::{Mover, movers, walk_answer};
use crate::value::Value;

#[derive(Default)]
pub(super) struct Log {
    /// The query whose path is the solution; else the first `seek`; else the last query.
    pub(super) quest: Option<Quest>,
    settled: bool,
    /// Whether the solution may cost more than the least.
    pub(super) is_any_path: bool,
    /// Where the first `seek` of the route could start.
    pub(super) seek_starts: Option<Starts>,
    /// For each `seek` of the route: its place among the model's `movers`, which tells apart the calls of one
    /// procedure, and the locals, unless its goal reads none.
    pub(super) seeks: Vec<(usize, Vec<Value>)>,
}

pub(super) struct Spy<'a> {
    engine: Box<dyn Engine<'a> + 'a>,
    log: Rc<RefCell<Log>>,
    movers: Vec<(Span, Mover<'a>)>,
    /// The `seek`s inside a `suppose`, which are no part of the route.
    supposed: Vec<&'a Seek>,
}

impl<'a> Spy<'a> {
    pub(super) fn new(model: &'a Model, engine: Box<dyn Engine<'a> + 'a>, log: Rc<RefCell<Log>>) -> Spy<'a> {
        let mut supposed = Vec::new();
        walk_answer(model, |node| {
            if let Node::Stmt(stmt @ Stmt { kind: StmtKind::Suppose(_), .. }) = node {
                stmt.walk(&mut |inner| {
                    if let Node::Expr(Expr { kind: ExprKind::Seek(seek), .. }) = inner {
                        supposed.push(&**seek);
                    }
                });
            }
        });
        Spy { engine, log, movers: movers(model), supposed }
    }
}

impl<'a> Engine<'a> for Spy<'a> {
    fn name(&self) -> String {
        self.engine.name()
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding> {
        let mut log = self.log.borrow_mut();
        let featured = search.wanted != Wanted::Nothing;
        if featured || !(log.settled || log.quest.as_ref().is_some_and(|quest| quest.span == search.span)) {
            (log.quest, log.settled) = (Some(Quest::new(query.clone(), search, evaluator)), featured);
        }
        let found = self.engine.query(evaluator, query, search);
        if featured {
            log.is_any_path = self.engine.has_given_any_path();
        }
        found
    }

    fn seek(&mut self, evaluator: &mut Evaluator<'a>, seek: &'a Seek, search: &Search) -> Result<Option<Arrival>> {
        if self.supposed.iter().any(|other| std::ptr::eq(*other, seek)) {
            return self.engine.seek(evaluator, seek, search);
        }
        let mut log = self.log.borrow_mut();
        if !log.settled {
            (log.quest, log.settled) = (Some(Quest::new(Quest::query_of(seek), search, evaluator)), true);
        }
        let arrival = self.engine.seek(evaluator, seek, search)?;
        if arrival.is_some() {
            let reads_locals = seek.ties.iter().chain([&seek.goal]).any(|expr| expr.any(&is_local));
            let is_this =
                |(_, mover): &(Span, Mover<'_>)| matches!(mover, Mover::Seek(own) if std::ptr::eq(*own, seek));
            let place = self.movers.iter().position(is_this).expect("a `seek` stands in the script");
            log.seeks.push((place, if reads_locals { evaluator.locals.clone() } else { Vec::new() }));
            log.seek_starts.get_or_insert_with(|| search.starts.clone());
        }
        Ok(arrival)
    }

    fn compiler(&self) -> Option<Rc<dyn Compiler<'a> + 'a>> {
        Some(Rc::new(GeneratorsOnly(self.engine.compiler()?)))
    }
}

/// A compiled loop may be taken back and run again, and then the log would have its `seek`s twice.
struct GeneratorsOnly<'a>(Rc<dyn Compiler<'a> + 'a>);

impl<'a> Compiler<'a> for GeneratorsOnly<'a> {
    fn run(&self, _: &mut Evaluator<'a>, _: &'a Stmt, _: &mut State) -> Result<Option<Ran>> {
        Ok(None)
    }

    fn value(&self, evaluator: &mut Evaluator<'a>, generator: &'a Expr, state: &State) -> Result<Option<Value>> {
        self.0.value(evaluator, generator, state)
    }
}

fn is_local(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(_))
}
