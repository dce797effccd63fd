//! Follows someone's moves through a course on the reference evaluator.
//!
//! A move list does not say which start it means, so all the starts run abreast and each drops out at its first illegal
//! move. A script leaves no choice of where each `seek` arrives, so its legs are those of the engine's route: only the
//! way between their ends is free.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::course::Course;
use super::refusal;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::{Evaluator, State, Step, shown};
use crate::model::{Ask, MoveId, Seek};
use crate::solution::retrace::{Mover, take};
use crate::value::Value;

/// Why moves are wrong, as opposed to an error of the spec or a limit.
pub(super) type Fault = Diagnostic;

#[derive(Clone)]
pub(super) struct Attempt<'a> {
    /// Never empty.
    pub(super) runners: Vec<Runner>,
    pub(super) moves: usize,
    pub(super) stage: Stage<'a>,
    /// The script's current leg, and the `seek`s before it.
    leg: usize,
    seeks: usize,
}

#[derive(Clone)]
pub(super) struct Runner {
    pub(super) state: State,
    /// By the course's score.
    pub(super) cost: i64,
    /// Under `distinct`: each value so far, and after how many moves it was met.
    pub(super) seen: Rc<BTreeMap<Value, usize>>,
}

#[derive(Clone)]
pub(super) enum Stage<'a> {
    /// The course's quest.
    Quest,
    /// `due` is the least cost of the whole attempt on arrival.
    Seek { seek: &'a Seek, span: Span, target: State, due: i64 },
    /// A `play` or a `take`, which leave no choice. With the places in the route of the steps still to come.
    Forced { mover: Mover<'a>, span: Span, steps: Range<usize> },
    /// The script has taken all its paths.
    Done,
}

impl<'a> Attempt<'a> {
    /// `None` if there is no start.
    pub(super) fn new(
        course: &'a Course<'a>,
        evaluator: &mut Evaluator<'_>,
        starts: impl Iterator<Item = State>,
    ) -> Result<Option<Attempt<'a>>> {
        let mut attempt = Attempt { runners: Vec::new(), moves: 0, stage: Stage::Quest, leg: 0, seeks: 0 };
        for state in starts {
            evaluator.budget.reserve(size_of_val(&state.vars[..]))?;
            let first = course.distinct().map(|distinct| evaluator.value(distinct, &state)).transpose()?;
            let seen = Rc::new(first.into_iter().map(|value| (value, 0)).collect());
            attempt.runners.push(Runner { state, cost: 0, seen });
        }
        if attempt.runners.is_empty() {
            return Ok(None);
        }
        if let (true, Ok(Some(route))) = (course.scripted, course.solved.as_ref().map(|case| &case.route)) {
            attempt.stage = attempt.stage_from(course, evaluator, route.start.clone())?;
            attempt.settle(course, evaluator)?;
        }
        Ok(Some(attempt))
    }

    /// The runner that is shown and reported on.
    pub(super) fn leader(&self) -> &Runner {
        &self.runners[0]
    }

    /// The moves that the current search or `play` may use.
    pub(super) fn usable(&self, course: &'a Course<'a>) -> &'a [MoveId] {
        match self.stage {
            Stage::Seek { seek, .. } => &seek.moves,
            _ => &course.quest.query.moves,
        }
    }

    /// Makes the move `mv` with the arguments that are written as in `written`. After a fault the attempt is spoilt.
    pub(super) fn take(
        &mut self,
        course: &'a Course<'a>,
        evaluator: &mut Evaluator<'_>,
        mv: MoveId,
        written: &str,
    ) -> Result<Result<(), Fault>> {
        let mut first_fault = None;
        for mut runner in std::mem::take(&mut self.runners) {
            let outcome = match find_step(evaluator, mv, written, &runner.state)? {
                Some(step) => self.advance(course, evaluator, &step, &mut runner)?,
                None => Err(refusal::no_such_arguments(evaluator, mv, written, &runner.state)?),
            };
            match outcome {
                Ok(()) => self.runners.push(runner),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        if let Some(fault) = first_fault.filter(|_| self.runners.is_empty()) {
            return Ok(Err(fault));
        }
        self.moves += 1;
        if let Stage::Forced { steps, .. } = &mut self.stage {
            steps.start += 1;
        }
        self.settle(course, evaluator).map(Ok)
    }

    /// Takes `step` for one runner, if the rules and the stage allow it.
    pub(super) fn advance(
        &self,
        course: &'a Course<'a>,
        evaluator: &mut Evaluator<'_>,
        step: &Step,
        runner: &mut Runner,
    ) -> Result<Result<(), Fault>> {
        let quest = &course.quest;
        let (span, until, within) = match self.stage {
            Stage::Done => return Ok(Err(refusal::script_over(course))),
            Stage::Quest => (quest.span, quest.query.until.as_ref(), quest.within),
            Stage::Seek { span, .. } | Stage::Forced { span, .. } => (span, None, None),
        };
        if let Some(until) = until
            && evaluator.holds(until, &runner.state)?
        {
            return Ok(Err(refusal::past_goal(until.span)));
        }
        if !matches!(self.stage, Stage::Forced { .. }) && !self.usable(course).contains(&step.mv) {
            return Ok(Err(refusal::unused(evaluator, step, span)));
        }
        let spent = quest.spent.saturating_add(runner.cost);
        let before = course.has_changed.then(|| runner.state.clone());
        let advanced = evaluator.advance(step, &mut runner.state, spent);
        let cost = match advanced.map_err(|error| evaluator.locate(error, &runner.state, None))? {
            Ok(cost) => cost,
            Err(failed) => {
                let changed = before.is_some_and(|before| before != runner.state);
                return refusal::illegal(evaluator, step, failed, &runner.state, (spent, changed)).map(Err);
            }
        };
        if let Stage::Forced { mover, steps, .. } = &self.stage
            && let Some(first) = steps.clone().next().map(|place| course.step(place))
            && first != step
        {
            return Ok(Err(refusal::not_first(evaluator, first, *mover, span)));
        }
        if cost < 0 && (course.scripted || quest.query.ask != Ask::MaxCost) {
            return Err(evaluator.negative_cost(step, cost));
        }
        if let Some(distinct) = course.distinct() {
            let value = evaluator.value(distinct, &runner.state)?;
            if let Some(&earlier) = runner.seen.get(&value) {
                return Ok(Err(refusal::repeated(evaluator, step, distinct.span, &value, earlier)));
            }
            Rc::make_mut(&mut runner.seen).insert(value, self.moves + 1);
        }
        let score = course.score();
        runner.cost = score.add(runner.cost, cost).ok_or_else(|| evaluator.overflow(span, "the cost of the moves"))?;
        Ok(match (within, &quest.query.within) {
            (Some(within), clause) if runner.cost > within => {
                Err(refusal::too_costly(score, runner.cost, within, clause.as_ref().map_or(span, |clause| clause.span)))
            }
            _ => Ok(()),
        })
    }

    /// The best cost among the runners that have met the goal.
    pub(super) fn result(&self, course: &Course<'_>, evaluator: &mut Evaluator<'_>) -> Result<Option<i64>> {
        let query = &course.quest.query;
        let mut costs = Vec::new();
        for Runner { state, cost, .. } in &self.runners {
            let mut met = match self.stage {
                Stage::Quest => course.quest.within.is_none_or(|within| *cost <= within),
                _ => matches!(self.stage, Stage::Done),
            };
            for goal in query.until.iter().chain(&query.ending).filter(|_| !course.scripted) {
                met = met && evaluator.holds(goal, state)?;
            }
            costs.extend(met.then_some(*cost));
        }
        let greatest = !course.scripted && query.ask == Ask::MaxCost;
        Ok(if greatest { costs.into_iter().max() } else { costs.into_iter().min() })
    }

    /// The fault of standing where the goal of the `seek` holds, but not where it arrives.
    pub(super) fn astray(&self, evaluator: &mut Evaluator<'_>) -> Result<Option<Fault>> {
        let Stage::Seek { seek, span, target, due } = &self.stage else { return Ok(None) };
        let Runner { state, cost, .. } = self.leader();
        if !evaluator.holds(&seek.goal, state)? {
            return Ok(None);
        }
        let [ours, theirs] =
            [[state, target], [target, state]].map(|[state, other]| distinction(evaluator, state, other));
        let (why, span) = match seek.ties.iter().map(|key| key.span).reduce(Span::to) {
            Some(keys) if cost == due => ("is as near and wins the tie", keys),
            _ => ("is nearer", *span),
        };
        Ok(Some(
            Diagnostic::input("wrong-arrival", format!("the moves arrive at {ours}, but `seek` goes to {theirs}"))
                .at(span, format!("{theirs} {why}")),
        ))
    }

    /// Goes on to the script's next leg for as long as the current one is complete.
    fn settle(&mut self, course: &'a Course<'a>, evaluator: &mut Evaluator<'_>) -> Result<()> {
        loop {
            let arrived = |runner: &Runner| match &self.stage {
                // An arrival that is too dear does not end the leg while the moves may mean another start.
                Stage::Seek { target, due, .. } => {
                    runner.state == *target && (runner.cost <= *due || self.runners.iter().all(|own| own.cost > *due))
                }
                Stage::Forced { steps, .. } => steps.is_empty(),
                Stage::Quest | Stage::Done => false,
            };
            let places = (0..self.runners.len()).filter(|&place| arrived(&self.runners[place]));
            let Some(place) = places.min_by_key(|&place| self.runners[place].cost) else { return Ok(()) };
            self.runners.swap(0, place);
            self.runners.truncate(1);
            // The target shares the board, and must go before the script writes to it.
            let finished = std::mem::replace(&mut self.stage, Stage::Done);
            self.seeks += usize::from(matches!(finished, Stage::Seek { .. }));
            drop(finished);
            self.leg += 1;
            let Some(leg) = course.legs().get(self.leg) else { return Ok(()) };
            leg.enter(&mut self.runners[0].state);
            self.stage = self.stage_from(course, evaluator, self.leader().state.clone())?;
        }
    }

    /// The stage for the current leg, which starts at `state`.
    fn stage_from(&self, course: &'a Course<'a>, evaluator: &mut Evaluator<'_>, mut state: State) -> Result<Stage<'a>> {
        let leg = &course.legs()[self.leg];
        let seek = match course.mover(leg, self.seeks) {
            Mover::Seek(seek) => seek,
            mover => return Ok(Stage::Forced { mover, span: leg.span, steps: leg.steps.clone() }),
        };
        let mut cost = 0;
        for place in leg.steps.clone() {
            cost += take(evaluator, course.step(place), &mut state, leg.spent + cost)?;
        }
        self.restore_locals(course, evaluator);
        Ok(Stage::Seek { seek, span: leg.span, target: state, due: self.leader().cost.saturating_add(cost) })
    }

    /// Gives `evaluator` the script's locals that the current `seek` reads.
    pub(super) fn restore_locals(&self, course: &Course<'_>, evaluator: &mut Evaluator<'_>) {
        if let Some((_, locals)) = course.seeks.get(self.seeks).filter(|(_, locals)| !locals.is_empty()) {
            evaluator.locals.clone_from(locals);
        }
    }
}

/// The variables in which `state` differs from `other`, for a message. `here` goes without its name.
pub(super) fn distinction(evaluator: &Evaluator<'_>, state: &State, other: &State) -> String {
    let model = evaluator.model;
    let differing: Vec<usize> = (0..state.vars.len()).filter(|&var| state.vars[var] != other.vars[var]).collect();
    let named = |&var: &usize| format!("{} = {}", model.state[var].name, shown(model, &state.vars[var]));
    match differing[..] {
        [] => "a state with a different board".to_owned(),
        [var] if Some(var) == model.here => shown(model, &state.vars[var]),
        _ => differing.iter().map(named).collect::<Vec<_>>().join(", "),
    }
}

/// The choice of parameters for `mv` that `--moves` prints as `written`, whatever its spacing.
fn find_step(evaluator: &mut Evaluator<'_>, mv: MoveId, written: &str, mut state: &State) -> Result<Option<Step>> {
    evaluator.each_step(&[mv], &mut state, &mut |evaluator, step, _| {
        let ours = evaluator.written_move(step)?;
        Ok((ours == written || unspaced(&ours).eq(unspaced(written))).then(|| step.clone()))
    })
}

/// Without white space, but for what stands in a tile or a text.
fn unspaced(text: &str) -> impl Iterator<Item = char> + '_ {
    let (mut quote, mut is_escaped) = (None, false);
    text.chars().filter(move |&char| {
        match quote {
            None if char == '\'' || char == '"' => quote = Some(char),
            Some(open) if char == open && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = char == '\\' && !is_escaped;
        quote.is_some() || !char.is_whitespace()
    })
}
