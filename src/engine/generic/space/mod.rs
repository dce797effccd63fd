//! A state space: rules compiled for one input, with the memory that a search of it uses.

mod alone;
mod compile;
mod deferred;
mod describe;
mod host;
mod marks;
mod modes;
mod plan;
mod sequel;
mod starts;

use std::rc::Rc;
use std::sync::Arc;

pub(super) use alone::run_alone;
pub(super) use marks::{MAX_MARKED, zeroed};
pub(super) use plan::{Aim, Concessions, Order};

use super::kernel::{Buffer, Interval, Kernel, Memory};
use super::layout::{Layout, Packing};
use super::rules::Rules;
use super::search::Buckets;
use super::specialise::{Cursor, END_WORDS, Halt, Logged, Status, Tactic};
use crate::diagnostic::Diagnostic;
use crate::eval::{Evaluator, State, Step};
use crate::model::{GlobalId, Place};
use crate::value::{Board, Shape, TileKind, Value};
use host::{Services, Visit};

pub(super) struct Space {
    pub(super) rules: Rc<Rules>,
    pub(super) layout: Layout,
    pub(super) packing: Packing,
    pub(super) tactic: Tactic,
    /// The range of the costs of legal moves.
    pub(super) costs: Interval,
    /// The numbers of the start states, distinct and in order.
    pub(super) starts: Vec<i64>,
    pub(super) memory: Memory,
    /// Kept here so that a script's next search finds them allocated.
    pub(super) buckets: Buckets,
    /// A search gives up with `Interrupt::Crowded` when it has met more states than this.
    pub(super) patience: u64,
    /// A search that has left every marked state at the front of the queue says how many there are.
    pub(super) listed: Option<usize>,
    /// False if the kernel shows that no state is an end.
    pub(super) can_end: bool,
    kernel: Kernel,
    services: Services,
    premises: Premises,
    evaluated: Vec<super::note::Obstacle>,
}

/// What the kernel has baked in, beside its layout.
struct Premises {
    board: (Shape, TileKind, usize),
    stamp: (u64, u64),
    globals: Vec<(GlobalId, Value)>,
}

/// Why a search stopped short.
pub(super) enum Interrupt {
    Error(Diagnostic),
    /// The kernel cannot go on from `Cursor::Current`: the evaluator must say why.
    Fault,
    /// These four ask for the `Concessions` of the same names.
    Cautious,
    Hashed,
    Wide,
    WholeWindow,
    /// This way of searching does not suit these rules or this input; the caller has another.
    Unsuited,
    Crowded,
}

impl From<Diagnostic> for Interrupt {
    fn from(error: Diagnostic) -> Interrupt {
        Interrupt::Error(error)
    }
}

pub(super) type Attempt<T> = Result<T, Interrupt>;

impl Space {
    #[inline]
    pub(super) fn cursor(&self, cursor: Cursor) -> i64 {
        self.memory[Buffer::Cursors][cursor as usize]
    }

    #[inline]
    pub(super) fn set_cursor(&mut self, cursor: Cursor, value: i64) {
        self.memory[Buffer::Cursors][cursor as usize] = value;
    }

    /// Runs the kernel for one load of fuel. True if it has finished what it was given.
    #[inline]
    pub(super) fn advance(&mut self, evaluator: &mut Evaluator<'_>, board: &Arc<Board>) -> Attempt<bool> {
        let fuel = self.services.refuel(&mut self.memory, evaluator.budget)?;
        self.set_cursor(Cursor::Fuel, fuel);
        let (layout, rules) = (&self.layout, &*self.rules);
        let mut host = Visit { services: &mut self.services, evaluator, board, layout, rules };
        let status = self.kernel.run(&mut self.memory, board.store().bytes(), &mut host);
        let status = Status::ALL[status as usize];
        let is_over = || self.tactic.halt == Halt::AtFirstEnd && self.cursor(Cursor::Found) != 0;
        if self.tactic.defers_modes && matches!(status, Status::Done | Status::Paused) && !is_over() {
            self.take_deferred(evaluator.budget)?;
        }
        match status {
            Status::Done => Ok(true),
            Status::Paused => {
                self.services.fuel = (self.services.fuel + self.services.fuel / 4).min(self.services.most_fuel);
                Ok(false)
            }
            Status::Fault => Err(self.services.interrupt.take().unwrap_or(Interrupt::Fault)),
            Status::Surprise => Err(Interrupt::Cautious),
            Status::Backward => Err(Interrupt::Unsuited),
            Status::Far => Err(Interrupt::WholeWindow),
        }
    }

    /// Counts states as met.
    #[inline]
    pub(super) fn count(&mut self, evaluator: &Evaluator<'_>, states: i64) -> Attempt<()> {
        self.services.states += states as u64;
        evaluator.budget.visit(states as u64)?;
        if self.services.states > self.patience { Err(Interrupt::Crowded) } else { Ok(()) }
    }

    /// The ends found since `Cursor::Ends` was last 0, each with its cost or tally.
    #[inline]
    pub(super) fn ends(&self) -> &[[i64; END_WORDS]] {
        self.memory[Buffer::Ends][..self.cursor(Cursor::Ends) as usize].as_chunks().0
    }

    #[inline]
    pub(super) fn log(&self) -> impl DoubleEndedIterator<Item = Logged> + '_ {
        Logged::all(&self.memory[Buffer::Log][..self.cursor(Cursor::Log) as usize])
    }

    /// One more than the greatest number that a state has so far.
    pub(super) fn size(&self) -> u64 {
        self.services.modes.size(&self.packing)
    }

    pub(super) fn state(&self, number: i64, board: &Arc<Board>) -> State {
        let (shape, boxes) = (board.shape(), &self.services.workshop.boxes);
        let mut codes = (0..self.packing.parts.len()).map(|place| self.code(place, number));
        if self.layout.is_opaque {
            return self.layout.opened(boxes.value(self.code(0, number)), board);
        }
        let mut inputs = self.memory[Buffer::Inputs].iter().copied();
        let mut vars: Vec<Value> = (0..self.services.variables).map(|_| Value::Bool(false)).collect();
        for (place, form) in &self.layout.inputs {
            if let (Place::Var(var), value) = (place, form.decode(&mut inputs, shape, boxes)) {
                vars[*var] = value;
            }
        }
        self.layout.fields.iter().for_each(|(var, form)| vars[*var] = form.decode(&mut codes, shape, boxes));
        let board = match &self.layout.overlay {
            Some(overlay) => overlay.board(&codes.collect::<Vec<i64>>(), board),
            None => Arc::clone(board),
        };
        State { vars, board }
    }

    #[inline]
    fn code(&self, place: usize, number: i64) -> i64 {
        self.packing.code(place, number, &self.memory[Buffer::Modes])
    }

    /// Gives the index of the cell that a variable holds in a state, without decoding the rest where it can.
    pub(super) fn cell_reader<'s>(&'s self, var: usize, board: &'s Arc<Board>) -> impl Fn(i64) -> usize + 's {
        let is_index = self.layout.fields.contains(&(var, super::layout::Form::ON_GRID));
        let place = self.layout.parts_of(var).filter(|_| is_index).map(|parts| parts.start);
        let dense = place.map(|place| self.packing.parts[place]).filter(|part| part.word.is_none());
        let (shift, mask) = dense.map_or((0, 0), |part| (part.shift, part.mask()));
        move |number| match (dense, place) {
            (Some(_), _) => (number >> shift & mask) as usize,
            (None, Some(place)) => self.code(place, number) as usize,
            _ => board
                .shape()
                .index(self.state(number, board).vars[var].point())
                .expect("a state's cells are on the grid"),
        }
    }

    /// How far down a state's number is shifted to give the index of a variable's cell, if that is all it takes, and a
    /// cell has few states.
    pub(super) fn cell_shift(&self, var: usize) -> Option<u32> {
        let part = self.packing.parts[self.layout.parts_of(var)?.start];
        (part.shift <= 8 && part.shift + part.bits() == self.packing.dense_bits).then_some(part.shift)
    }

    /// The step that a logged edge names.
    pub(super) fn step(&self, boxed: i64) -> Step {
        let mut items = self.services.workshop.boxes.value(boxed).items();
        let Some(Value::Int(mv)) = items.next() else { unreachable!("a step opens with its move") };
        Step { mv: mv as usize, arguments: items.collect() }
    }

    /// Whether keeping this for a later search would hold much memory, or hold on to a board.
    pub(super) fn is_heavy(&self) -> bool {
        self.layout.is_opaque || self.services.modes.len() > 1 << 14 || self.services.workshop.boxes.len() > 1 << 14
    }
}
