//! Runs one search to its end: compiles its space or reuses the last one, and tries again when a guess proves wrong.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::kernel::CodeCache;
use super::note::{Account, Note, Obstacle, Technique};
use super::rules::Rules;
use super::search::{history, settle};
use super::space::{Aim, Attempt, Concessions, Interrupt, Order, Space};
use super::specialise::{Cursor, Method, Record};
use crate::diagnostic::{Cause, Diagnostic};
use crate::eval::{Evaluator, Search, State, Step};

/// Rules, with what earlier searches of them have left.
pub(super) struct Bench {
    pub(super) rules: Rc<Rules>,
    /// Whether these are the model's own moves, so that the evaluator can stand in for the kernel.
    is_literal: bool,
    concessions: Concessions,
    spaces: Vec<(Aim, Box<Space>)>,
    /// How many of the ways to tally without a graph have failed, so that later searches do not try them.
    pub(super) failed_tallies: usize,
    /// The search for routes between landmarks, which the next case may be able to use too.
    pub(super) routing: Option<Box<Bench>>,
}

impl Bench {
    pub(super) fn new(rules: Rc<Rules>, is_literal: bool) -> Bench {
        Bench {
            rules,
            is_literal,
            concessions: Concessions::default(),
            spaces: Vec::new(),
            failed_tallies: 0,
            routing: None,
        }
    }

    pub(super) fn keep(&mut self, aim: Aim, space: Box<Space>) {
        if !space.is_heavy() {
            self.spaces.push((aim, space));
        }
    }
}

/// One query or `seek` at work.
pub(super) struct Job<'j, 'a> {
    pub(super) evaluator: &'j mut Evaluator<'a>,
    pub(super) code: &'j mut CodeCache,
    pub(super) used: &'j mut BTreeSet<Technique>,
    /// Present when the run is to be explained.
    pub(super) account: Option<&'j mut Account>,
}

pub(super) type Work<'w, 'a, T> = &'w mut dyn FnMut(&mut Space, &mut Evaluator<'a>) -> Attempt<T>;

impl<'a> Job<'_, 'a> {
    /// Runs `work` on the loaded space. There must be a start. A `Fault` comes back only from rules that are not literal.
    pub(super) fn run<T>(&mut self, bench: &mut Bench, aim: Aim, search: &Search, work: Work<'_, 'a, T>) -> Attempt<T> {
        loop {
            let mut space = self.space(bench, aim, search)?;
            let concessions = &mut bench.concessions;
            match work(&mut space, self.evaluator) {
                Ok(result) => {
                    bench.keep(aim, space);
                    return Ok(result);
                }
                Err(Interrupt::Cautious) if !concessions.cautious => concessions.cautious = true,
                Err(Interrupt::Hashed) if !concessions.hashed => concessions.hashed = true,
                Err(Interrupt::Wide) if !concessions.wide => concessions.wide = true,
                Err(Interrupt::WholeWindow) if !concessions.whole_window => concessions.whole_window = true,
                Err(Interrupt::Error(error)) if error.cause() == Cause::Limit => {
                    return Err(self.blame(error, &space, search).into());
                }
                Err(interrupt @ (Interrupt::Error(_) | Interrupt::Unsuited | Interrupt::Crowded)) => {
                    return Err(interrupt);
                }
                Err(_) if matches!(aim.order, Order::Sweep(_) | Order::Topological(_)) => {
                    return Err(Interrupt::Unsuited);
                }
                Err(_) if !bench.is_literal => return Err(Interrupt::Fault),
                Err(_) => self.look_into_fault(bench, aim, search, *space)?,
            }
        }
    }

    /// The limit, with what made the space large.
    pub(super) fn blame(&mut self, limit: Diagnostic, space: &Space, search: &Search) -> Diagnostic {
        let variety = space.variety(self.evaluator.model, search.starts.board.shape());
        self.evaluator.blame(limit, search.span, &variety)
    }

    /// The last space for this aim if it still fits, else a new one; with the starts loaded.
    pub(super) fn space(&mut self, bench: &mut Bench, aim: Aim, search: &Search) -> Attempt<Box<Space>> {
        let (starts, mut earlier) = (&search.starts, None);
        if let Some(place) = bench.spaces.iter().position(|(own, _)| *own == aim) {
            let mut space = bench.spaces.swap_remove(place).1;
            if space.has_stale_marks(&starts.board) {
                bench.concessions.changing_board = true;
            } else if space.suits(self.evaluator, &starts.board)
                && matches!(space.load(self.evaluator, starts), Ok(true))
            {
                return Ok(space);
            }
            earlier = space.is_same_case(self.evaluator, &starts.board).then_some(space.layout);
        }
        loop {
            let mut space = Space::compile(
                self.evaluator,
                self.code,
                (&bench.rules, aim),
                starts,
                &mut bench.concessions,
                earlier.as_ref(),
            )?;
            if space.layout.is_opaque && !bench.is_literal {
                return Err(Interrupt::Fault);
            }
            match space.load(self.evaluator, starts) {
                Ok(true) => {
                    self.describe(&space, &bench.concessions);
                    return Ok(Box::new(space));
                }
                Ok(false) => {
                    bench.concessions.opaque =
                        Some(Obstacle::at(search.span, "a start has a value that cannot be packed"))
                }
                Err(Interrupt::Hashed) if !bench.concessions.hashed => bench.concessions.hashed = true,
                Err(interrupt) => return Err(interrupt),
            }
        }
    }

    fn describe(&mut self, space: &Space, concessions: &Concessions) {
        let found = [
            (Technique::Dominance, space.uses_dominance()),
            (Technique::Consumables, space.uses_consumables()),
            (Technique::Evaluated, space.layout.is_opaque),
        ];
        self.used.extend(found.into_iter().filter(|(_, is_used)| *is_used).map(|(technique, _)| technique));
        if let Some(account) = &mut self.account {
            account.choices = space.describe(self.evaluator.model);
            account.evaluated = space.evaluated().iter().chain(&concessions.opaque).cloned().collect();
        }
    }

    /// Records what the input decided about a reduction.
    pub(super) fn note(&mut self, technique: Technique, verdict: Result<String, Obstacle>) {
        self.used.extend(verdict.is_ok().then_some(technique));
        if let Some(account) = &mut self.account {
            account.notes.retain(|note| note.technique != technique);
            account.notes.push(Note { technique, verdict });
        }
    }

    /// Fails with the evaluator's error in the state where the kernel stopped. If it has none, a value was too large for
    /// the kernel, and from now on the evaluator makes the moves.
    fn look_into_fault(&mut self, bench: &mut Bench, aim: Aim, search: &Search, space: Space) -> Attempt<()> {
        let (number, now) = (space.cursor(Cursor::Current), space.cursor(Cursor::Now));
        let state = space.state(number, &search.starts.board);
        let Some(error) = self.error_in(&bench.rules, aim, &state, search.spent.saturating_add(now)) else {
            assert!(!space.layout.is_opaque, "the evaluator gave an error once and not again");
            bench.concessions.opaque = Some(Obstacle::at(search.span, "a value grew too large for compiled code"));
            return Ok(());
        };
        let tracing = Aim { record: Record::Improving, names_steps: true, ..aim };
        if aim != tracing {
            // The way there was not kept, so go there again.
            drop(space);
            let again = self.run(bench, tracing, search, &mut |space, evaluator| {
                settle(space, evaluator, search, &mut |_, _| Ok(()))
            });
            if let Err(Interrupt::Error(placed)) = again
                && placed.cause() != Cause::Limit
            {
                return Err(placed.into());
            }
            return Err(self.evaluator.locate(error, &state, None).into());
        }
        let cost = Some(now).filter(|_| space.tactic.method != Method::Breadth { step: 0 });
        let steps: Vec<Step> =
            history(space.log(), number, cost).1.into_iter().map(|edge| space.step(edge.step)).collect();
        Err(self.evaluator.locate(error, &state, Some(&steps)).into())
    }

    /// The error that the reference engine would meet on expanding a state.
    fn error_in(&mut self, rules: &Rules, aim: Aim, state: &State, spent: i64) -> Option<Diagnostic> {
        let mut expand = || {
            let stops = rules.until.as_ref().map(|until| self.evaluator.holds(until, state)).transpose()?;
            if let Some(ending) = rules.ending.as_ref().filter(|_| stops != Some(false)) {
                self.evaluator.holds(ending, state)?;
            }
            let moves: Vec<usize> = rules.moves.iter().map(|rule| rule.mv).filter(|_| stops != Some(true)).collect();
            let successors = self.evaluator.successors(&moves, state, spent)?;
            let gain = successors.iter().find(|successor| successor.cost < 0 && !aim.allows_negative_costs);
            gain.map_or(Ok(()), |gain| Err(self.evaluator.negative_cost(&gain.step, gain.cost)))
        };
        expand().err()
    }
}
