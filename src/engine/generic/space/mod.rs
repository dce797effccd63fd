//! A state space: a problem compiled for one algorithm, whose states are numbers.
//!
//! `Task` keeps a problem's spaces from one search to the next, `compile` finds the layout and writes the kernel, and
//! `starts` numbers the start states.

mod compile;
mod describe;
mod starts;
mod task;

use std::sync::Arc;

use smallvec::SmallVec;

pub(super) use task::{Counter, Job, Task, outer_value};

use super::codegen::{Codegen, Flow};
use super::compiled::{Attempt, Compiled};
use super::ir::Problem;
use super::kernel::{Array, Builder, Interval, Memory, Reg};
use super::layout::{BoardForm, Form, Layout, Packing};
use super::runtime::{BoardLog, Deopt, Interrupt, KEYS, algorithm_array};
use crate::eval::{Choice, Evaluator, Search, State};
use crate::model::VarId;
use crate::value::Value;

/// The words through which an algorithm's kernel and its host side talk. Each algorithm names its own.
const CURSORS: Array = algorithm_array(0);
const MAX_CURSORS: usize = 16;

/// A way to search. It owns its loop: `write` gives the part that runs as a kernel, and methods of `Run<Self>` the
/// rest.
pub(super) trait Algorithm: Copy + PartialEq + 'static {
    /// What a caller asks of it.
    type Request: Copy + PartialEq;
    /// What its host side keeps from one search to the next.
    type Scratch: Default;

    /// The variant for a layout, and how it packs states. `None` if there is none.
    fn choose(request: Self::Request, setting: &Setting<'_>) -> Option<(Self, Packing)>;

    /// Writes the kernel, every path of which must exit.
    fn write(self, cg: &mut Codegen, problem: &Problem, packing: &Packing, cursors: &mut Cursors) -> Flow<()>;

    /// A sentence for `explain`, given the range of the moves' costs.
    fn describe(self, costs: Interval) -> String;
}

/// What an algorithm chooses its variant by.
pub(super) struct Setting<'s> {
    pub(super) problem: &'s Problem,
    pub(super) layout: &'s Layout,
    pub(super) counter: Option<Counter>,
    pub(super) costs: Interval,
    /// The guesses that have proved wrong.
    pub(super) deopts: &'s [Deopt],
}

/// The cursors that a kernel holds in registers, and stores when it is done or pauses.
#[derive(Default)]
pub(super) struct Cursors(Vec<(usize, Reg)>);

impl Cursors {
    /// A variable for the cursor. This must come before the kernel's first exit.
    pub(super) fn keep(&mut self, cg: &mut Codegen, cursor: usize) -> Reg {
        let initial = Cursors::load(cg, cursor, Interval::ANY);
        self.0.push((cursor, cg.code.variable(initial)));
        self.0[self.0.len() - 1].1
    }

    pub(super) fn load(cg: &mut Codegen, cursor: usize, range: Interval) -> Reg {
        let cursors = cg.array(CURSORS);
        cg.code.load_word(cursors, cursor, range)
    }

    pub(super) fn store(cg: &mut Codegen, cursor: usize, value: Reg) {
        let cursors = cg.array(CURSORS);
        cg.code.store_word(cursors, cursor, value);
    }

    fn save(&self, code: &mut Builder) {
        let cursors = code.constant(CURSORS.0 as i64);
        self.0.iter().for_each(|(cursor, variable)| code.store_word(cursors, *cursor, *variable));
    }
}

pub(super) struct Space {
    pub(super) compiled: Compiled,
    pub(super) packing: Packing,
    /// The range of the costs of legal moves.
    pub(super) costs: Interval,
    /// False if the ranges alone show that no path ever ends.
    pub(super) can_end: bool,
    /// The numbers of the start states, in order, each once.
    pub(super) starts: Vec<i64>,
    /// Room for the integers of one state.
    codes: Vec<i64>,
}

impl Space {
    #[inline]
    pub(super) fn memory(&self) -> &Memory {
        &self.compiled.machine.memory
    }

    #[inline]
    pub(super) fn memory_mut(&mut self) -> &mut Memory {
        &mut self.compiled.machine.memory
    }

    #[inline]
    pub(super) fn cursor(&self, cursor: usize) -> i64 {
        self.memory()[CURSORS][cursor]
    }

    #[inline]
    pub(super) fn set_cursor(&mut self, cursor: usize, value: i64) {
        self.memory_mut().words_mut(CURSORS)[cursor] = value;
    }

    #[inline]
    pub(super) fn clear_cursors(&mut self) {
        self.memory_mut().words_mut(CURSORS)[..MAX_CURSORS].fill(0);
    }

    /// One more than the greatest number that a state met so far can have.
    pub(super) fn size(&self) -> u64 {
        if self.packing.key_words == 0 {
            self.packing.dense_size
        } else {
            (self.compiled.machine.runtime.keys.len() as u64) << self.packing.dense_bits
        }
    }

    /// The units of `Effort` that the kernel takes for each state, beside the ticks of its loops and host calls.
    #[inline]
    pub(super) fn work_per_state(&self) -> u64 {
        1 + self.compiled.machine.kernel.program().len() as u64 / 128
    }

    /// One of the integers of a state.
    #[inline]
    pub(super) fn code(&self, part: usize, state: i64) -> i64 {
        self.packing.code(part, state, &self.memory()[KEYS])
    }

    /// The integer that holds a variable, if it is a cell's index.
    pub(super) fn cell_part(&self, var: VarId) -> Option<usize> {
        self.compiled.layout.part_of(var).filter(|_| matches!(self.compiled.layout.field(var), Some(Form::Cell(_))))
    }

    /// Whether a state holds only this cell variable, so that its number is the cell's index.
    pub(super) fn is_just_cell(&self, var: VarId) -> bool {
        self.cell_part(var).is_some() && self.packing.parts.len() == 1 && self.packing.key_words == 0
    }
}

/// One search under way.
pub(super) struct Run<'r, 'a, A: Algorithm> {
    pub(super) algorithm: A,
    pub(super) scratch: &'r mut A::Scratch,
    pub(super) space: &'r mut Space,
    pub(super) evaluator: &'r mut Evaluator<'a>,
    pub(super) search: &'r Search,
    /// It gives up with `StateLimit` beyond this many states.
    pub(super) most_states: u64,
    /// The kernel pauses after at most this many states.
    pub(super) most_fuel: i64,
}

impl<A: Algorithm> Run<'_, '_, A> {
    /// Runs the kernel. True if it is done, and false if it has paused.
    #[inline]
    pub(super) fn resume(&mut self) -> Attempt<bool> {
        self.space.compiled.machine.run(self.evaluator, &[])
    }

    /// Records that so many more states have been expanded.
    #[inline]
    pub(super) fn count(&mut self, states: i64) -> Attempt<()> {
        let met = &mut self.space.compiled.machine.runtime.keys.states;
        *met += states as u64;
        self.evaluator.budget.visit(states as u64)?;
        if *met > self.most_states { Err(Interrupt::StateLimit) } else { Ok(()) }
    }

    /// The states that a kernel may expand before it pauses. On the interpreter they are few, since it changes to
    /// machine code at a pause.
    #[inline]
    pub(super) fn fuel(&self) -> i64 {
        if self.evaluator.budget.is_eager() {
            2
        } else if self.space.compiled.machine.kernel.is_machine_code() {
            self.most_fuel.min(1024)
        } else {
            self.most_fuel.min(32)
        }
    }

    /// The state with a number.
    pub(super) fn state(&mut self, number: i64) -> Attempt<State> {
        let (space, starts) = (&mut *self.space, &self.search.starts);
        let codes: SmallVec<[i64; 8]> = (0..space.packing.parts.len()).map(|part| space.code(part, number)).collect();
        let (Compiled { machine, layout, .. }, mut rest) = (&mut space.compiled, &codes[..]);
        let (converter, mut fields) = (machine.converter(self.evaluator.budget), layout.fields.iter().peekable());
        let mut vars = Vec::with_capacity(starts.products[0].len());
        for (var, choice) in starts.products[0].iter().enumerate() {
            vars.push(match fields.next_if(|(field, _)| *field == var) {
                Some((_, form)) => converter.decode(form, &mut rest)?,
                None => first_value(choice),
            });
        }
        let board = match &layout.board {
            BoardForm::Constant => Arc::clone(&starts.board),
            BoardForm::Overlay(overlay) => overlay.board(rest, &starts.board),
            BoardForm::Mutable => BoardLog::board_of(&machine.memory, rest[0], &starts.board),
        };
        Ok(State { vars, board })
    }

    /// The index of the cell that a variable has in a state.
    #[inline]
    pub(super) fn cell(&mut self, var: VarId, state: i64) -> Attempt<usize> {
        match self.space.cell_part(var) {
            Some(part) => Ok(self.space.code(part, state) as usize),
            None => Ok(self
                .search
                .starts
                .board
                .shape()
                .index(self.state(state)?.vars[var].point())
                .expect("a variable's cell is on the grid")),
        }
    }
}

#[inline]
fn first_value(choice: &Choice) -> Value {
    match choice {
        Choice::One(value) => value.clone(),
        Choice::Any(items) => items.items().next().expect("no product is empty"),
    }
}
