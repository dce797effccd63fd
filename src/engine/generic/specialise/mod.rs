//! Specialises rules to one input: a partial evaluator that computes what is known now and writes a kernel for the rest.
//!
//! A kernel raises no errors. Wherever the evaluator might, or a value outgrows its form, the kernel stops with a
//! `Status`, and the caller asks the evaluator what really happens there. An expression that cannot be specialised
//! becomes a remembered call to the evaluator, so one unusual line does not slow the rest.

mod board;
mod call;
mod cells;
mod condition;
mod each;
mod expr;
mod flood;
mod flow;
mod fold;
mod frame;
mod ints;
mod masks;
mod moves;
mod pack;
mod protocol;
mod sequel;
mod sets;
mod sieve;
mod stmt;
mod tables;
mod tally;
mod term;
mod tiles;

use std::sync::Arc;

pub(super) use call::bind;
pub(super) use each::is_range;
pub(super) use fold::{Harvest, fold_kernel};
pub(super) use frame::{Draft, Observed, search_kernel};
pub(super) use protocol::*;
pub(super) use tables::Tables;

use super::kernel::{Builder, Edge, Reg};
use super::layout::{Boxes, Overlay};
use super::note::Obstacle;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Evaluator;
use crate::model::Place;
use crate::value::{Board, Shape};
use term::Term;

/// What lasts from one attempt at a kernel to the next, and then serves the kernel as it runs.
#[derive(Default)]
pub(super) struct Workshop {
    pub(super) tables: Tables,
    pub(super) boxes: Boxes,
    /// The kernel holds something computed from the board's tiles, so it fits no other board.
    pub(super) bakes_board: bool,
    /// A guess at which cells a set or a write reaches has failed, so none is left out any more.
    pub(super) is_cautious: bool,
}

/// Why no more code follows.
pub(super) enum Stop {
    /// Every path has jumped elsewhere.
    Dead,
    /// This cannot be specialised.
    Declined(Obstacle),
    Limit(Diagnostic),
}

type Flow<T> = Result<T, Stop>;

/// Turns the end of one path into `None`, for callers that have other paths to go on with.
fn alive<T>(flow: Flow<T>) -> Flow<Option<T>> {
    match flow {
        Err(Stop::Dead) => Ok(None),
        other => other.map(Some),
    }
}

/// What a term in the environment stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Place(Place),
    /// The words of the overlay.
    Board,
    /// The sum of the `cost`s that the move has run, and whether it has run one.
    Cost,
    Paid,
    /// A cursor or an accumulator, found by its place.
    Temporary,
}

type Env = Vec<(Slot, Term)>;

struct Specialiser<'s, 'a> {
    code: Builder,
    evaluator: &'s mut Evaluator<'a>,
    workshop: &'s mut Workshop,
    board: &'s Arc<Board>,
    shape: Shape,
    overlay: Option<&'s Overlay>,
    env: Env,
    /// The places that code is waiting to jump to, innermost last.
    joins: Vec<flow::Pending>,
    /// The jumps that leave the kernel, by status.
    exits: Vec<(Status, Edge)>,
    sites: Vec<Site>,
    /// The fuel, then the other counts that the host needs when it refuels.
    counts: Vec<Reg>,
    /// What deadlines see.
    spent: Option<Reg>,
    /// While a script's statements are being written: the used length of the log, which takes their writes.
    log: Option<Reg>,
    /// How many times unrolling has repeated the code being written.
    copies: usize,
    /// How often that code can run for one unit of fuel.
    free_turns: usize,
    /// The code being written tests the cells of a flood.
    is_flooding: bool,
    /// Cell indices that a test has shown to be in a constant set, while the flag is 1.
    memberships: Vec<(Reg, Reg, crate::value::Value)>,
    observed: Observed,
    /// The source of the code being written.
    span: Span,
}

impl<'s, 'a> Specialiser<'s, 'a> {
    fn new(evaluator: &'s mut Evaluator<'a>, workshop: &'s mut Workshop, board: &'s Arc<Board>) -> Self {
        Specialiser {
            code: Builder::new(),
            evaluator,
            workshop,
            board,
            shape: board.shape(),
            overlay: None,
            env: Vec::new(),
            joins: Vec::new(),
            exits: Vec::new(),
            sites: vec![Site::Refuel],
            counts: Vec::new(),
            spent: None,
            log: None,
            copies: 1,
            free_turns: 1,
            is_flooding: false,
            memberships: Vec::new(),
            observed: Observed::default(),
            span: Span::default(),
        }
    }

    fn decline<T>(&self, reason: &str) -> Flow<T> {
        Err(Stop::Declined(Obstacle::at(self.span, reason)))
    }

    fn find(&self, slot: Slot) -> Option<usize> {
        self.env.iter().rposition(|(own, _)| *own == slot)
    }

    fn get(&self, slot: Slot) -> Term {
        self.env[self.find(slot).expect("the checker resolved every name")].1.clone()
    }

    fn set(&mut self, slot: Slot, term: Term) {
        match self.find(slot) {
            Some(place) => self.env[place].1 = term,
            None => self.env.push((slot, term)),
        }
    }

    /// Runs `inner`, then forgets the locals that it bound.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let depth = self.env.len();
        let result = inner(self);
        self.env.truncate(depth);
        result
    }

    /// Adds a temporary, and returns its place in the environment.
    fn temporary(&mut self, term: Term) -> usize {
        self.env.push((Slot::Temporary, term));
        self.env.len() - 1
    }
}
