//! The edges out of a state: all that an algorithm needs of the moves.

use super::flow::{self, Label};
use super::moves::{self, Ending};
use super::{Codegen, Flow, Packed, Source, Stop, Term, ints, stmt};
use crate::engine::generic::ir::{Place, Problem, Signature, Stmt, Usage};
use crate::engine::generic::kernel::{Interval, Reg};
use crate::engine::generic::runtime::Status;
use crate::model::Unary;

/// A legal move from the state being expanded.
pub(crate) struct Edge<'e> {
    pub(crate) target: Packed,
    pub(crate) cost: Reg,
    /// Present only if the algorithm has allowed it.
    pub(crate) unchecked: Option<Unchecked<'e>>,
    signature: &'e Signature,
}

/// What a move must still pass. Testing whether its target is new first saves most of these tests.
pub(crate) struct Unchecked<'e> {
    /// It must be open. It may be in the margin, and then so is the target's.
    pub(crate) cell: Term,
    /// `require`s that come after that.
    pub(crate) guards: &'e [Stmt],
}

impl Edge<'_> {
    /// The number of the move and its arguments among `Calls::steps`.
    pub(crate) fn step(&self, cg: &mut Codegen) -> Flow<Reg> {
        moves::step_number(cg, self.signature)
    }
}

type Relax<'m, 'g, 'a> = &'m mut dyn FnMut(&mut Codegen<'g, 'a>, Edge<'_>, Label) -> Flow<()>;
type IsReached<'m, 'g, 'a> = &'m dyn Fn(&mut Codegen<'g, 'a>, Reg) -> Reg;

/// What an algorithm asks of the moves.
pub(crate) struct Moves<'m, 'g, 'a> {
    pub(crate) problem: &'m Problem,
    pub(crate) source: &'m Source<'m>,
    pub(crate) allows_negative_costs: bool,
    pub(crate) allows_unchecked: bool,
    /// Whether the state with a number has been reached at no more cost than the source, if the algorithm can tell.
    pub(crate) is_reached: Option<IsReached<'m, 'g, 'a>>,
    /// Called for each edge. It may jump to the label when it is done with it.
    pub(crate) relax: Relax<'m, 'g, 'a>,
}

impl<'m, 'g, 'a> Moves<'m, 'g, 'a> {
    /// For an algorithm that wants every edge, fully tested.
    pub(crate) fn plain(
        problem: &'m Problem,
        source: &'m Source<'m>,
        allows_negative_costs: bool,
        relax: Relax<'m, 'g, 'a>,
    ) -> Moves<'m, 'g, 'a> {
        Moves { problem, source, allows_negative_costs, allows_unchecked: false, is_reached: None, relax }
    }

    /// Writes the code that finds every edge, in the order that the moves are written.
    pub(crate) fn for_each(mut self, cg: &mut Codegen<'g, 'a>) -> Flow<()> {
        self.problem.moves.iter().try_for_each(|own| {
            cg.span = own.span;
            moves::try_move(cg, &own.signature, &own.body, &mut self)
        })
    }

    /// The successor as if the last step of `here` could not be blocked, unless the statements after it could tell. If
    /// those are all `require`s, they wait too.
    fn unchecked<'s>(
        &self,
        cg: &mut Codegen<'g, 'a>,
        here: Place,
        rest: &'s [Stmt],
        illegal: Label,
    ) -> Flow<Option<(Option<Packed>, Reg, Unchecked<'s>)>> {
        let cell @ Term::Cell(index, _) = cg.get(here) else { return Ok(None) };
        // A `require` may be what keeps a changed variable within its range.
        let waits = self.source.is_unchanged_but(cg, here) && rest.iter().all(|stmt| stmt.required().is_some());
        let (rest, guards) = rest.split_at(if waits { 0 } else { rest.len() });
        if Usage::of_block(rest).reads(here) {
            return Ok(None);
        }
        flow::speculate(cg, |cg| {
            cg.set(here, Term::Cell(index, [0; 3]));
            rest.iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal))?;
            let (cost, target) = (moves::cost(cg)?, self.source.pack(cg)?);
            match cg.code.range(cost).low >= 0 && target.as_ref().is_none_or(|target| self.source.has_key_of(target)) {
                true => Ok((target, cost, Unchecked { cell, guards })),
                false => Err(Stop::Unreachable),
            }
        })
    }
}

/// Runs `end` if a path may end at the state in the environment, and jumps to `stopped` if none may go on from it.
pub(crate) fn if_path_ends<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    problem: &Problem,
    stopped: Label,
    end: impl FnOnce(&mut Codegen<'g, 'a>) -> Flow<()>,
) -> Flow<()> {
    flow::block(cg, |cg, goes_on| {
        problem.until.iter().try_for_each(|until| super::assume(cg, until, true, goes_on))?;
        flow::block(cg, |cg, no_end| {
            problem.ending.iter().try_for_each(|ending| super::assume(cg, ending, true, no_end)).and_then(|()| {
                cg.observed.can_end = true;
                end(cg)
            })
        })?;
        if problem.until.is_some() { flow::jump(cg, stopped) } else { Ok(()) }
    })
}

impl Problem {
    /// Whether every move ends on a cell that it has found open, so that no move ends on a closed one.
    pub(crate) fn lands_on_open_cells(&self) -> bool {
        self.here.is_some_and(|here| self.moves.iter().all(|own| landing(&own.body, Place::Var(here)).is_some()))
    }
}

/// The index of the `require open(here)` after which `here` changes no more.
fn landing(body: &[Stmt], here: Place) -> Option<usize> {
    let is_test = |stmt: &Stmt| {
        stmt.required().and_then(|test| test.operand(Unary::Open)).is_some_and(|cell| cell.place() == Some(here))
    };
    let settled = body.iter().rposition(|stmt| stmt.usage().writes(here)).map_or(0, |last| last + 1);
    body[settled..].iter().position(is_test).map(|index| settled + index)
}

impl<'g, 'a> Ending<'g, 'a> for Moves<'_, 'g, 'a> {
    fn undoable<'s>(&self, rest: &'s [Stmt]) -> &'s [Stmt] {
        rest
    }

    fn finish(&mut self, cg: &mut Codegen<'g, 'a>, signature: &Signature, rest: &[Stmt], illegal: Label) -> Flow<()> {
        let here = self.problem.here.map(Place::Var).filter(|_| self.allows_unchecked);
        let landing = here.and_then(|here| Some((here, landing(rest, here)?)));
        let (before, rest) = rest.split_at(landing.map_or(0, |(_, index)| index));
        before.iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal))?;
        let (target, cost, unchecked) =
            match landing.map(|(here, _)| self.unchecked(cg, here, &rest[1..], illegal)).transpose()?.flatten() {
                Some((target, cost, unchecked)) => (target, cost, Some(unchecked)),
                None => {
                    rest.iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal))?;
                    let cost = moves::cost(cg)?;
                    (self.source.pack(cg)?, cost, None)
                }
            };
        if !self.allows_negative_costs {
            let is_legal = ints::within(cg, cost, Interval::new(0, i64::MAX));
            flow::exit_unless(cg, is_legal, Status::Fault)?;
        }
        let range = cg.code.range(cost);
        cg.observed.costs = Some(cg.observed.costs.map_or(range, |costs| costs.hull(range)));
        target.map_or(Ok(()), |target| (self.relax)(cg, Edge { target, cost, unchecked, signature }, illegal))
    }

    fn require_unreached(&mut self, cg: &mut Codegen<'g, 'a>, stop: Label) -> Flow<()> {
        let Some((is_reached, state)) = self.is_reached.zip(self.source.pack(cg)?) else { return Ok(()) };
        let number = self.source.number_of(cg, &state)?;
        let is_reached = is_reached(cg, number);
        flow::guard(cg, is_reached, false, stop)
    }
}
