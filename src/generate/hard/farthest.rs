//! Starts a level again from the state that is farthest from its goal. One search of its states so does the work of
//! very many small changes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::mutation::toggled;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::state_graph::{Node, StateGraph};
use crate::eval::{self, Arrival, Evaluator, Finding, Search, State, Wanted};
use crate::generate::draft::Scope;
use crate::generate::palette::code_at;
use crate::generate::plan::Plan;
use crate::generate::workshop::{Sample, Workshop};
use crate::input::{self, Strictness};
use crate::model::{Ask, ExprKind, Query, Scan, Seek, Start};
use crate::value::{TileSet, Value};

/// The new level, and the least cost from that state. `None` unless the input has one case, whose answer comes from a
/// least cost, and whose states can all be searched within the ration. The level has not been validated.
pub(super) fn restarted(workshop: &mut Workshop, sample: &Sample, ration: u64) -> Option<(Sample, i64)> {
    let (plan, found) = (workshop.plan, Rc::new(RefCell::new(None)));
    let case = sample.draft.place_of_board()?;
    let budget = plan.options.clone().ration(ration).budget();
    let engine = Interceptor { engine: plan.spec.searcher(crate::Engine::Generic), found: Rc::clone(&found) };
    let mut evaluator = Evaluator::new(plan.model, &budget, Box::new(engine));
    // It ends in an error in any case, and what matters is whether the state was found.
    _ = input::read(&sample.text, Strictness::Tolerant, &mut evaluator, &mut Vec::new(), &mut |evaluator| {
        evaluator.answer(true, |_| Ok(None)).map(drop)
    });
    workshop.effort += budget.whole_work();
    let (state, cost) = found.take().filter(|_| sample.draft.cases.len() <= 1)?;
    let scope = as_input(plan, sample.draft.scope(case), &state)?;
    let draft = workshop.mended(&sample.draft, case, &scope, Default::default(), Some(0))?;
    Some((workshop.written(draft), cost))
}

/// The tiles whose cells a variable starts from, as in `here = find(start)` and `boxes = cells(box)`.
pub(super) fn start_tiles(start: &Start) -> Option<&TileSet> {
    match start {
        Start::One(expr) if let ExprKind::Scan(Scan::Find | Scan::Cells, pattern) = &expr.kind => {
            pattern.computed.is_empty().then_some(&pattern.fixed)
        }
        _ => None,
    }
}

/// The scope of an input that starts in this state, as far as an input can say it.
fn as_input(plan: &Plan, old: &Scope, state: &State) -> Option<Scope> {
    let mut scope = Scope { board: Some(Arc::clone(&state.board)), ..old.clone() };
    let mut marks = Vec::new();
    for (variable, value) in plan.model.state.iter().zip(&state.vars) {
        if let Some(tiles) = start_tiles(&variable.start) {
            marks.push((tiles, if let Value::Cell(_) = value { vec![value.clone()] } else { value.items().collect() }));
        } else if let Start::One(expr) = &variable.start
            && let ExprKind::Global(global) = expr.kind
        {
            scope.values.entry(global).and_modify(|own| *own = value.clone());
        }
    }
    let (symbols, palette, shape) = (&plan.model.symbols, plan.palette(state.board.kind()), state.board.shape());
    let board = scope.grid_mut(None).filter(|_| old.board.as_ref().is_some_and(|old| old.shape() == shape))?;
    // All are lifted before any is put down, since one may go where another was.
    let lifted =
        marks.iter().map(|(tiles, _)| (*tiles, Value::Set(state.board.cells(tiles).into()).items().collect(), false));
    let changes: Vec<(&TileSet, Vec<Value>, bool)> =
        lifted.chain(marks.iter().map(|own| (own.0, own.1.clone(), true))).collect();
    for (tiles, cells, is_wanted) in changes {
        for cell in cells {
            let index = shape.index(cell.point())?;
            board.set(index, palette.tile(toggled(symbols, palette, code_at(board, index), tiles, is_wanted)?));
        }
    }
    Some(scope)
}

/// Lets the answer run up to the query whose path is its solution, and searches that query's states instead.
struct Interceptor<'a> {
    engine: Box<dyn eval::Engine<'a> + 'a>,
    found: Rc<RefCell<Option<(State, i64)>>>,
}

impl<'a> eval::Engine<'a> for Interceptor<'a> {
    fn name(&self) -> String {
        self.engine.name()
    }

    fn query(&mut self, evaluator: &mut Evaluator<'a>, query: &'a Query, search: &Search) -> Result<Finding> {
        if search.wanted == Wanted::Nothing {
            return self.engine.query(evaluator, query, search);
        }
        if query.ask == Ask::MinCost && query.distinct.is_none() {
            *self.found.borrow_mut() = farthest(evaluator, query, search)?;
        }
        Err(enough())
    }

    fn seek(&mut self, _: &mut Evaluator<'a>, _: &'a Seek, _: &Search) -> Result<Option<Arrival>> {
        Err(enough())
    }
}

fn enough() -> Diagnostic {
    Diagnostic::limit("interrupted", "the rest of the answer is not needed")
}

fn farthest(evaluator: &mut Evaluator<'_>, query: &Query, search: &Search) -> Result<Option<(State, i64)>> {
    // The states beyond a goal count too, so that a level which is solved already can be made hard.
    let mut query = query.clone();
    query.ending = query.ending.take().or_else(|| query.until.take());
    let whole = Search { starts: search.starts.clone(), within: None, ..*search };
    let graph = StateGraph::new(evaluator, &query, &whole, crate::Engine::Generic)?;
    if graph.limit.is_some() {
        return Ok(None);
    }
    let costs = graph.remaining().into_iter().zip(0..).filter_map(|(cost, node): (_, Node)| Some((cost?, node)));
    let Some((cost, node)) = costs.filter(|(cost, _)| search.bound().is_none_or(|most| *cost <= most)).max() else {
        return Ok(None);
    };
    let (start, steps) = graph.path_to(node);
    let Some(mut state) = graph.starts.get(start as usize).cloned() else { return Ok(None) };
    let mut spent = search.spent;
    for step in steps {
        let Ok(cost) = evaluator.advance(&graph.steps[&step], &mut state, spent)? else { return Ok(None) };
        spent = spent.saturating_add(cost);
    }
    Ok(Some((state, cost)))
}
