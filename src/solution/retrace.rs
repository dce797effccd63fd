//! Walks a solved case's route again on the reference evaluator, to see the states along it.

use super::score::Score;
use crate::api::{Case, Engine, Spec};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::{Evaluator, Leg, Route, State, Step};
use crate::model::{ExprKind, Model, Node, Seek, StmtKind};
use crate::value::Board;

pub(super) struct Retrace<'a> {
    pub(super) evaluator: Evaluator<'a>,
    route: &'a Route,
    /// The leg, and how many of its steps have been taken.
    place: (usize, usize),
    pub(super) state: State,
    pub(super) moves: usize,
    pub(super) score: Score,
    /// By that score.
    pub(super) cost: i64,
    /// Where the script has a `take`.
    takes: Vec<Span>,
}

/// How far a `Retrace` has got, to go on from later.
#[derive(Clone)]
pub(super) struct Checkpoint {
    place: (usize, usize),
    pub(super) state: State,
    pub(super) moves: usize,
    pub(super) cost: i64,
}

/// What brought the next state about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Move,
    /// The script, between two of its paths.
    Script,
    /// Nothing: one `take` follows another, and both are told as one path.
    Nothing,
}

/// The statement that took one leg of a script's route.
#[derive(Clone, Copy)]
pub(super) enum Mover<'a> {
    Seek(&'a Seek),
    Play,
    Take,
}

impl<'a> Retrace<'a> {
    /// `None` if the case has no route.
    pub(super) fn new(spec: &'a Spec, case: &'a Case, budget: &'a Budget) -> Option<Retrace<'a>> {
        let route = case.route.as_ref()?;
        let mut evaluator = spec.evaluator(budget, Engine::Reference);
        evaluator.globals.clone_from(&case.globals);
        evaluator.board = route.start.board.clone();
        let (state, score) = (route.start.clone(), score_of(spec.model(), &route.legs[0]));
        let takes = movers(spec.model()).into_iter().filter(|(_, mover)| matches!(mover, Mover::Take));
        let takes = takes.map(|(span, _)| span).collect();
        Some(Retrace { evaluator, route, place: (0, 0), state, moves: 0, score, cost: 0, takes })
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { place: self.place, state: self.state.clone(), moves: self.moves, cost: self.cost }
    }

    pub(super) fn restore(&mut self, checkpoint: Checkpoint) {
        Checkpoint { place: self.place, state: self.state, moves: self.moves, cost: self.cost } = checkpoint;
    }

    /// The first board, and each that the script puts in its place.
    pub(super) fn boards(&self) -> impl Iterator<Item = &'a Board> + Clone + use<'a> {
        let later = self.route.legs.iter().filter_map(|leg| leg.board.as_deref());
        std::iter::once(&*self.route.start.board).chain(later)
    }

    /// Whether the script is done with this state, so that a move or the end comes next.
    pub(super) fn settled(&self) -> bool {
        let (leg, taken) = self.place;
        taken < self.route.legs[leg].steps.len() || leg + 1 == self.route.legs.len()
    }

    /// Goes on to the next state; `None` at the end.
    pub(super) fn next(&mut self) -> Result<Option<Event>> {
        let (leg, taken) = self.place;
        if let Some(step) = self.route.legs[leg].steps.clone().nth(taken).map(|place| self.route.step(place)) {
            let spent = self.route.legs[0].spent.saturating_add(self.cost);
            let cost = take(&mut self.evaluator, step, &mut self.state, spent)?;
            self.cost = self.score.add(self.cost, cost).unwrap_or(i64::MAX);
            self.moves += 1;
            self.place.1 += 1;
            return Ok(Some(Event::Move));
        }
        let Some(next) = self.route.legs.get(leg + 1) else { return Ok(None) };
        let are_takes = [&self.route.legs[leg], next].iter().all(|leg| self.takes.contains(&leg.span));
        let is_same = next.vars == self.state.vars && next.board.is_none() && next.writes.is_empty();
        next.enter(&mut self.state);
        self.place = (leg + 1, 0);
        Ok(Some(if are_takes && is_same { Event::Nothing } else { Event::Script }))
    }
}

/// Every `seek`, `play` and `take` of the script. Those of a procedure are there once for each call, with one span.
pub(super) fn movers(model: &Model) -> Vec<(Span, Mover<'_>)> {
    let mut found = Vec::new();
    walk_answer(model, |node| match node {
        Node::Stmt(stmt) if matches!(stmt.kind, StmtKind::Play(_)) => found.push((stmt.span, Mover::Play)),
        Node::Stmt(_) => {}
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Seek(seek) => found.push((expr.span, Mover::Seek(seek))),
            ExprKind::Take(..) => found.push((expr.span, Mover::Take)),
            _ => {}
        },
    });
    found
}

pub(super) fn walk_answer<'a>(model: &'a Model, mut visit: impl FnMut(Node<'a>)) {
    model.answer.iter().for_each(|stmt| stmt.walk(&mut visit));
}

fn score_of(model: &Model, leg: &Leg) -> Score {
    let mut score = Score::Cost;
    let mut visit = |node: Node<'_>| {
        if let Node::Expr(expr) = node
            && let ExprKind::Query(query) = &expr.kind
            && expr.span == leg.span
        {
            score = Score::of(&query.ask);
        }
    };
    model.lets.iter().for_each(|binding| binding.value.walk(&mut |expr| visit(Node::Expr(expr))));
    walk_answer(model, visit);
    score
}

/// Takes a step that an engine has given, and returns its cost.
pub(super) fn take(evaluator: &mut Evaluator<'_>, step: &Step, state: &mut State, spent: i64) -> Result<i64> {
    evaluator.advance(step, state, spent)?.map_err(|span| {
        Diagnostic::spec("engine-fault", "the engine's own solution has an illegal move")
            .at(span, "this fails")
            .with_help("this is a bug in gridspec; `--engine reference` avoids it")
    })
}
