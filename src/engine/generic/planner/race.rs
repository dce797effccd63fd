//! When a blind search gives way to an informed one.
//!
//! The blind search runs first. Each time that its work has doubled it pauses, and the informed searches get a turn with
//! an allowance that is a small part of that work. So an easy input never pays for them, and a hard one on which they do
//! not help pays little. Only dead pieces are looked for sooner, and only they make the blind search start again.
//!
//! For the least cost the two can be compared, since each proves that no path is below some cost. The blind search's work
//! so far shows how it grows with that cost, and so what it would need to catch up. A* may go on while it has used less
//! than a small part of that. Where the bound is good, this allowance soon outruns it, and it never has to stop.

use std::cell::RefCell;

use super::informed::{Contender, Informed};
use super::least_cost::Cheapest;
use crate::budget::Forced;
use crate::diagnostic::Diagnostic;
use crate::engine::generic::bound::TableCache;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ir::Problem;
use crate::engine::generic::kernel::CodeCache;
use crate::engine::generic::report::Report;
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::best_first::BestFirst;
use crate::engine::generic::space::{Job, Run};
use crate::eval::{Search, Wanted};
use crate::model::{Ask, Query, VarId};
use crate::value::Value;

/// The blind work, in the units of `Effort`, before the first turn.
const FIRST_TURN: u64 = 1 << 22;
/// The same before the first look for dead pieces, and the least allowance for that.
const FIRST_LOOK: u64 = 1 << 17;
const LOOK: u64 = 1 << 21;
/// Where moves are listed, `any path` stays blind for this long, so that a quick search gives a cheapest path.
const FIRST_TURN_WITH_MOVES: u64 = 1 << 26;
/// A smaller allowance is not worth compiling a kernel for.
const LEAST_TURN: u64 = 1 << 19;
/// A* may go on while the blind search would need this many times its work to catch up with it.
const LEAD: f64 = 16.0;
/// What deriving the bound may take when nothing else is left to try, or for `explain`.
const LAST_RESORT: u64 = 1 << 27;
const TO_EXPLAIN: u64 = 1 << 25;

pub(super) struct Race<'r> {
    contender: Contender<'r>,
    /// The parts of the `Job`, whose evaluator the blind search holds.
    job: (&'r CodeCache, &'r RefCell<Report>, &'r TableCache),
    /// The cost of some levels of the blind search, each with its work when it came to that level.
    levels: Vec<(i64, u64)>,
    work: u64,
    ticks: u64,
    last_work: u64,
    next_turn: u64,
    seeks_dead_pieces: bool,
    is_hashed: bool,
    /// Whether A* was behind after its last turn.
    is_behind: bool,
    /// Why `watch` has stopped the blind search.
    pub(super) outcome: Option<Outcome>,
}

pub(super) enum Outcome {
    Solved(Cheapest),
    /// The blind search should start again, with each of these sets kept off its cells.
    DeadCells(Vec<(VarId, Value)>),
    /// IDA* has given up too.
    OutOfMemory(Diagnostic),
}

impl<'r> Race<'r> {
    pub(super) fn new<'j: 'r>(
        job: &Job<'j, '_>,
        informed: &'r mut Informed,
        query: &'r Query,
        search: &'r Search,
    ) -> Race<'r> {
        let seeks_dead_pieces = informed.has_pieces;
        let mut race = Race {
            contender: Contender::new(informed, query, search),
            job: (job.code, job.report, job.tables),
            levels: Vec::new(),
            work: 0,
            ticks: 0,
            last_work: job.evaluator.budget.work(),
            next_turn: 0,
            seeks_dead_pieces,
            is_hashed: false,
            is_behind: false,
            outcome: None,
        };
        race.next_turn = match seeks_dead_pieces {
            true if job.evaluator.budget.is_eager() => 0,
            true => FIRST_LOOK,
            false => race.first_turn(),
        };
        race
    }

    pub(super) fn problem(&self) -> &Problem {
        self.contender.problem()
    }

    fn first_turn(&self) -> u64 {
        let Contender { query, search, .. } = self.contender;
        if query.ask == Ask::AnyPath && search.wanted != Wanted::Nothing { FIRST_TURN_WITH_MOVES } else { FIRST_TURN }
    }

    /// Called at each pause of the blind search. It stops that with `NotApplicable` once there is an `outcome`.
    #[inline]
    pub(super) fn watch(&mut self, run: &mut Run<'_, '_, BestFirst>) -> Attempt<()> {
        let (keys, words) = (&run.space.compiled.machine.runtime.keys, run.space.packing.key_words as u64);
        let budget = run.evaluator.budget;
        // The kernel's ticks since the last pause, which are one for each state and more for loops and host calls.
        self.ticks += budget.work() - std::mem::replace(&mut self.last_work, budget.work());
        self.work = self.ticks + run.space.work_per_state() * keys.states + (12 + 3 * words) * keys.len() as u64;
        self.is_hashed = words > 0;
        let now = run.current().map_or(0, |[_, cost]| cost);
        if self.contender.query.ask == Ask::MinCost {
            budget.raise_least_cost(now);
        }
        if self.work >= 1 << 12
            && self.levels.last().is_none_or(|&(cost, work)| now > cost && self.work > work + work / 8)
        {
            self.levels.push((now, self.work));
        }
        if self.work < self.next_turn {
            return Ok(());
        }
        let (code, report, tables) = self.job;
        self.outcome = self.turn(&mut Job { evaluator: run.evaluator, code, report, tables }, now)?;
        self.last_work = budget.work();
        if self.outcome.is_some() { Err(Interrupt::NotApplicable) } else { Ok(()) }
    }

    /// The power of the cost as which the blind search's work has lately grown. It is about 2 for a walk on a plane, and 10
    /// or more where the states multiply with each move.
    fn growth(&self) -> f64 {
        let Some(&(cost, work)) = self.levels.last() else { return 1.0 };
        let earlier = self.levels.iter().rfind(|(own, less)| *own > 0 && *less <= work / 4);
        let power = |(own, less): &(i64, u64)| (work as f64 / *less as f64).ln() / (cost as f64 / *own as f64).ln();
        earlier.map_or(8.0, power).clamp(1.0, 16.0)
    }

    #[cold]
    fn turn(&mut self, job: &mut Job<'_, '_>, now: i64) -> Attempt<Option<Outcome>> {
        let (budget, work, growth) = (job.evaluator.budget, self.work, self.growth());
        // The faster the blind search grows, the less likely it is to end, and the more is worth trying.
        let share = (work as f64 * (growth * growth / 512.0).clamp(1.0 / 64.0, 1.0 / 4.0)) as u64;
        self.next_turn = (2 * work).max(self.first_turn());
        self.contender
            .derive(job, &Effort::new(budget, if self.seeks_dead_pieces { share.max(LOOK) } else { share }))?;
        if self.contender.is_impossible(job) {
            return Ok(Some(Outcome::Solved(None)));
        }
        if let Some(bound) = self.contender.bound().filter(|_| self.seeks_dead_pieces) {
            self.seeks_dead_pieces = false;
            let dead = within_allowance(bound.dead_cells(&Effort::new(budget, share.max(LOOK))))?;
            if let Some(dead) = dead.filter(|dead| !dead.is_empty()) {
                (self.levels, self.ticks) = (Vec::new(), 0);
                return Ok(Some(Outcome::DeadCells(dead)));
            }
        }
        if work < self.first_turn() {
            return Ok(None);
        }
        let found = if self.contender.query.ask == Ask::AnyPath {
            // Nothing shows which search is ahead, so theirs is a fixed part.
            self.contender.any_path(job, if work < 16 * FIRST_TURN { work / 4 } else { work / 2 })
        } else {
            let share = if self.contender.can_merge(job)? { share.max(work / 16) } else { share };
            if share < LEAST_TURN || !self.contender.may_gain(job)? {
                return Ok(None);
            }
            let allowance =
                |cost: i64| share.max((work as f64 * (cost as f64 / (now + 1) as f64).powf(growth) / LEAD) as u64);
            let found = self.contender.least_cost(job, &allowance);
            self.is_behind = self.contender.standing.reached <= now;
            found
        };
        match found {
            Ok(found) => Ok(Some(Outcome::Solved(found))),
            Err(Interrupt::Error(limit)) if is_out_of_memory(&limit) => {
                Ok(self.contender.standing.has_given_up.then_some(Outcome::OutOfMemory(limit)))
            }
            Err(error @ Interrupt::Error(_)) => Err(error),
            Err(Interrupt::StateLimit) => Ok(None),
            // A fault may lie beyond the states that the answer needs, so the blind search has the last word.
            Err(_) => {
                (self.next_turn, self.is_behind) = (u64::MAX, true);
                Ok(None)
            }
        }
    }

    /// The informed searches with no allowance. `None` if they have nothing to offer, or fault.
    pub(super) fn without_blind_search(&mut self, job: &mut Job<'_, '_>) -> Attempt<Option<Cheapest>> {
        let (budget, contender) = (job.evaluator.budget, &mut self.contender);
        // A spec's own estimate is wanted at once, so then a bound is derived only as the search goes on.
        if contender.query.estimate.is_none() || budget.forced().is_some() {
            contender.derive(job, &Effort::new(budget, LAST_RESORT))?;
        }
        let may_gain = !self.is_behind && contender.may_gain(job)?;
        let found = match contender.query.ask {
            _ if contender.is_impossible(job) => Ok(None),
            Ask::AnyPath if budget.forced().is_none_or(Forced::is_for_any_path) => contender.any_path_alone(job),
            _ if may_gain => contender.least_cost(job, &|_| u64::MAX),
            _ => Err(Interrupt::NotApplicable),
        };
        super::if_applicable(found)
    }

    /// Tells `explain` of the bound that a longer search would have had.
    pub(super) fn explain(&mut self, job: &mut Job<'_, '_>) -> Attempt<()> {
        let is_first =
            job.report.borrow_mut().profile(self.contender.search.span, false).is_some_and(|own| own.runs == 0);
        if is_first && self.is_hashed {
            self.contender.explain_unused(job, &Effort::new(job.evaluator.budget, TO_EXPLAIN))?;
        }
        Ok(())
    }
}

pub(super) fn is_out_of_memory(error: &Diagnostic) -> bool {
    error.code() == "memory-limit"
}

/// `None` if the work was given up at its allowance.
pub(super) fn within_allowance<T>(attempt: Attempt<T>) -> Attempt<Option<T>> {
    if matches!(attempt, Err(Interrupt::StateLimit)) { Ok(None) } else { attempt.map(Some) }
}
