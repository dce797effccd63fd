//! Walks a solved case's route again on the reference evaluator, to see the states along it.

use crate::api::{Case, Engine, Spec};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Evaluator, Route, State, Step};

pub(super) struct Retrace<'a> {
    pub(super) evaluator: Evaluator<'a>,
    route: &'a Route,
    /// The leg, and how many of its steps have been taken.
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
}

impl<'a> Retrace<'a> {
    /// `None` if the case has no route.
    pub(super) fn new(spec: &'a Spec, case: &'a Case, budget: &'a Budget) -> Option<Retrace<'a>> {
        let route = case.route.as_ref()?;
        let mut evaluator = spec.evaluator(budget, Engine::Reference);
        evaluator.globals.clone_from(&case.globals);
        evaluator.board = route.start.board.clone();
        let (state, cost) = (route.start.clone(), 0);
        Some(Retrace { evaluator, route, place: (0, 0), state, moves: 0, cost })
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
            self.cost = self.cost.saturating_add(take(&mut self.evaluator, step, &mut self.state, spent)?);
            self.moves += 1;
            self.place.1 += 1;
            return Ok(Some(Event::Move));
        }
        let Some(next) = self.route.legs.get(leg + 1) else { return Ok(None) };
        next.enter(&mut self.state);
        self.place = (leg + 1, 0);
        Ok(Some(Event::Script))
    }
}

/// Takes a step that an engine has given, and returns its cost.
pub(super) fn take(evaluator: &mut Evaluator<'_>, step: &Step, state: &mut State, spent: i64) -> Result<i64> {
    evaluator.advance(step, state, spent)?.map_err(|span| {
        Diagnostic::spec("engine-fault", "the engine's own solution has an illegal move")
            .at(span, "this fails")
            .with_help("this is a bug in gridspec; `--engine reference` avoids it")
    })
}
