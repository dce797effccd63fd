//! Serves a kernel's calls.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::modes::{self, Modes};
use super::{Attempt, Interrupt, marks};
use crate::budget::Budget;
use crate::diagnostic::Cause;
use crate::engine::generic::kernel::{Buffer, Host, Memory};
use crate::engine::generic::layout::{Form, Layout, Packing};
use crate::engine::generic::rules::Rules;
use crate::engine::generic::specialise::{
    self, CURSORS, Cursor, Method, Operation, SCRATCH, Site, Slot, Tactic, Workshop,
};
use crate::eval::{Evaluator, State, Successor, stray_cell};
use crate::value::{Board, Value};

/// Remembered results are dropped beyond this many, since what is recomputed is mostly what was met lately.
const MAX_REMEMBERED: usize = 1 << 20;
/// Marks may grow to this many words however few of them are used.
const MAX_SPARSE_WORDS: usize = 4 << 20;

type Codes = SmallVec<[i64; 4]>;

#[derive(Default)]
pub(super) struct Services {
    pub(super) workshop: Workshop,
    pub(super) sites: Vec<Site>,
    pub(super) modes: Modes,
    /// `None` for a kernel that is no search.
    pub(super) search: Option<(Tactic, Packing)>,
    /// The fuel for one run.
    pub(super) fuel: usize,
    /// Runs start short, so that a hot kernel leaves the interpreter soon, and grow to this.
    pub(super) most_fuel: usize,
    /// The words that one unit of fuel can append to the queue, the log and the ends.
    pub(super) queued: usize,
    pub(super) logged: usize,
    pub(super) ended: usize,
    pub(super) variables: usize,
    /// The states met in this search.
    pub(super) states: u64,
    /// Why the last call failed, if it was more than a fault.
    pub(super) interrupt: Option<Interrupt>,
    /// Keyed by the site, then the arguments.
    pub(super) remembered: FxHashMap<Codes, Codes>,
    pub(super) claims: FxHashMap<Codes, u8>,
    pub(super) successors: Vec<Successor>,
}

pub(super) struct Visit<'v, 'a> {
    pub(super) services: &'v mut Services,
    pub(super) evaluator: &'v mut Evaluator<'a>,
    pub(super) board: &'v Arc<Board>,
    pub(super) layout: &'v Layout,
    pub(super) rules: &'v Rules,
}

pub(super) fn new_memory(workshop: &Workshop) -> Memory {
    let mut memory = Memory::new(workshop.tables.all());
    (memory[Buffer::Cursors], memory[Buffer::Scratch]) = (vec![0; CURSORS], vec![0; SCRATCH]);
    memory
}

impl Services {
    pub(super) fn reset(&mut self, memory: &mut Memory) {
        self.modes.clear(&mut memory[Buffer::Modes]);
        self.states = 0;
        if !self.claims.is_empty() {
            self.claims = FxHashMap::default();
        }
    }

    /// Makes room for all that a load of fuel can append. The machine code relies on this: it tests no bounds.
    #[inline]
    pub(super) fn refuel(&self, memory: &mut Memory, budget: &Budget) -> Attempt<i64> {
        // One stretch of code runs before the first unit is burnt, and one after the last.
        let stretches = self.fuel + 2;
        let needs = [
            (Buffer::Queue, Cursor::Tail, self.queued),
            (Buffer::Log, Cursor::Log, self.logged),
            (Buffer::Ends, Cursor::Ends, self.ended),
        ];
        for (buffer, used, words) in needs {
            let size = memory[Buffer::Cursors][used as usize] as usize + stretches * words;
            if memory[buffer].len() < size {
                grow(&mut memory[buffer], size + size / 8, budget)?;
            }
        }
        Ok(self.fuel as i64)
    }

    /// The number of the mode in the scratch buffer. The marks grow to cover its states.
    #[inline]
    pub(super) fn intern(&mut self, memory: &mut Memory, budget: &Budget) -> Attempt<i64> {
        let width = self.search.as_ref().expect("only a search has modes").1.mode_words;
        let ([scratch, all], known) = (memory.pair(Buffer::Scratch, Buffer::Modes), self.modes.len());
        self.modes.make_room(1, budget)?;
        let mode = self.modes.number(modes::hash(&scratch[..width]), &scratch[..width], all);
        if mode == known {
            self.cover_modes(memory, budget)?;
        }
        Ok(mode as i64)
    }

    /// Grows the marks, and any counts of entries, to cover the states of every mode so far.
    #[inline]
    pub(super) fn cover_modes(&self, memory: &mut Memory, budget: &Budget) -> Attempt<()> {
        let (tactic, packing) = self.search.as_ref().expect("only a search has modes");
        let words = marks::words_for(*tactic, self.modes.size(packing));
        if words > memory[Buffer::Marks].len() {
            // With hashing, a state costs about four words; here it has come to cost twice that.
            let is_sparse = words > MAX_SPARSE_WORDS && words as u64 > 8 * (self.states + self.modes.len() as u64);
            if packing.dense_bits > 0 && (is_sparse || self.modes.size(packing) >= 1 << 61) {
                return Err(Interrupt::Hashed);
            }
            grow(&mut memory[Buffer::Marks], words + 512, budget)?;
        }
        if matches!(tactic.method, Method::Topological { .. }) && words.div_ceil(4) > memory[Buffer::Claims].len() {
            grow(&mut memory[Buffer::Claims], words.div_ceil(4) + 512, budget)?;
        }
        Ok(())
    }
}

#[cold]
pub(super) fn grow(buffer: &mut Vec<i64>, size: usize, budget: &Budget) -> Attempt<()> {
    budget.reserve(8 * (size - buffer.len()))?;
    if buffer.is_empty() {
        *buffer = vec![0; size];
    }
    buffer.resize(size, 0);
    Ok(())
}

impl Host for Visit<'_, '_> {
    fn call(&mut self, site: u32, memory: &mut Memory) -> i64 {
        let result = match self.services.sites[site as usize] {
            Site::Intern => self.services.intern(memory, self.evaluator.budget),
            _ => self.serve(site as usize, memory),
        };
        result.unwrap_or_else(|interrupt| {
            // The evaluator's own errors are found again, and placed, by whoever looks into the fault.
            let is_spec_error = matches!(&interrupt, Interrupt::Error(error) if error.cause() != Cause::Limit);
            self.services.interrupt = (!is_spec_error).then_some(interrupt);
            -1
        })
    }
}

impl Visit<'_, '_> {
    #[inline(never)]
    fn serve(&mut self, site: usize, memory: &mut Memory) -> Attempt<i64> {
        let scratch = &mut memory[Buffer::Scratch];
        let key = |count: usize| [site as i64].into_iter().chain(scratch[..count].iter().copied()).collect::<Codes>();
        let opened = |services: &Services| self.layout.opened(services.workshop.boxes.value(scratch[0]), self.board);
        match &self.services.sites[site] {
            Site::Intern => unreachable!("served by the caller"),
            Site::Refuel => {
                self.evaluator.budget.tick(self.services.fuel as u64)?;
                self.services.refuel(memory, self.evaluator.budget)
            }
            &Site::Claim { arguments, times } => {
                let claims = self.services.claims.entry(key(arguments)).or_default();
                *claims = claims.saturating_add(1);
                Ok((*claims <= times).into())
            }
            Site::Pure { inputs, .. } => {
                let key = key(inputs.iter().map(Form::len).sum());
                if let Some(results) = self.services.remembered.get(&key) {
                    scratch[..results.len()].copy_from_slice(results);
                    return Ok(0);
                }
                let results = self.compute(site, &key[1..])?;
                scratch[..results.len()].copy_from_slice(&results);
                if self.services.remembered.len() >= MAX_REMEMBERED {
                    self.services.remembered.clear();
                }
                self.services.remembered.insert(key, results.into());
                Ok(0)
            }
            Site::Holds(condition) => Ok(self.evaluator.holds(condition, &opened(self.services))?.into()),
            Site::Expand => {
                let moves: Vec<usize> = self.rules.moves.iter().map(|rule| rule.mv).collect();
                let spent = if scratch[1] < 0 { i64::MAX } else { scratch[1] };
                self.services.successors = self.evaluator.successors(&moves, &opened(self.services), spent)?;
                Ok(self.services.successors.len() as i64)
            }
            Site::Successor => {
                let Successor { step, state, cost } = &self.services.successors[scratch[0] as usize];
                let boxes = &mut self.services.workshop.boxes;
                let is_named = self.services.search.as_ref().is_some_and(|(tactic, _)| tactic.names_steps);
                let step = is_named
                    .then(|| Value::list([Value::Int(step.mv as i64)].into_iter().chain(step.arguments.clone())));
                let whole = self.layout.whole(state.clone());
                self.evaluator.budget.tick(weight(&whole))?;
                scratch[..3].copy_from_slice(&[
                    boxes.number(&whole),
                    *cost,
                    step.map_or(0, |step| boxes.number(&step)),
                ]);
                Ok(0)
            }
        }
    }

    fn compute(&mut self, site: usize, arguments: &[i64]) -> Attempt<Vec<i64>> {
        let Site::Pure { operation, inputs, output } = &self.services.sites[site] else {
            unreachable!("the caller matched")
        };
        let (shape, boxes, mut codes) =
            (self.board.shape(), &mut self.services.workshop.boxes, arguments.iter().copied());
        let mut operands: Vec<Value> = Vec::new();
        let mut state = State { vars: Vec::new(), board: Arc::clone(self.board) };
        for (place, form) in inputs.iter().enumerate() {
            match (operation, &self.layout.overlay) {
                (Operation::Evaluate(_, slots), Some(overlay)) if slots[place] == Slot::Board => {
                    self.evaluator.budget.tick(shape.cells() as u64 / 64)?;
                    state.board = overlay.board(&codes.by_ref().take(form.len()).collect::<Vec<i64>>(), self.board);
                }
                _ => operands.push(form.decode(&mut codes, shape, boxes)),
            }
        }
        let result = match (operation, &operands[..]) {
            (Operation::Evaluate(expr, slots), _) => {
                for (slot, value) in slots.iter().zip(operands) {
                    let Slot::Place(place) = slot else { unreachable!("the board comes last") };
                    specialise::bind(*place, value, &mut state, &mut self.evaluator.locals);
                }
                self.evaluator.value(expr, &state)?
            }
            (Operation::IsOnGrid, [value]) => Value::Bool(stray_cell(value, shape).is_none()),
            (Operation::Distinct, [list]) => list.distinct(),
            (Operation::Count, [list]) => Value::Int(list.count() as i64),
            (Operation::Item, [Value::List(items), Value::Int(place)]) => items[*place as usize].clone(),
            (Operation::Item, [Value::Set(set), Value::Int(place)]) => {
                set.get(*place as usize).ok_or(Interrupt::Fault)?
            }
            _ => operands.swap_remove(0),
        };
        self.evaluator.budget.tick(weight(&result))?;
        let mut codes = Vec::new();
        if output.encode(&result, shape, boxes, &mut codes) { Ok(codes) } else { Err(Interrupt::Fault) }
    }
}

/// Roughly the work of hashing a value.
fn weight(value: &Value) -> u64 {
    match value {
        Value::List(items) => 1 + items.iter().map(weight).sum::<u64>(),
        Value::Set(set) => set.len() as u64,
        Value::Grid(board) => board.shape().cells() as u64 / 8,
        _ => 1,
    }
}
