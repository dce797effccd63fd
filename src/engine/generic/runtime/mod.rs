//! What a kernel runs on: its memory, the heap of lists and sets, and the host calls that it makes.

mod board;
mod convert;
mod heap;
mod host;
mod keys;
mod lists;
mod matcher;
pub(super) mod memo;
mod objects;
mod regions;
mod repeats;
mod sets;
mod site;
mod stencil;
mod watch;

use std::sync::Arc;

pub(super) use board::{LOG_WORDS, Log as BoardLog};
pub(super) use convert::{Converter, is_small_enough, unshares_cheaply};
pub(super) use heap::{HEADER, Heap, LEN, LIMIT};
pub(super) use host::{Calls, Deopt, Interrupt};
pub(super) use keys::Keys;
pub(super) use lists::ListOp;
pub(super) use matcher::Matcher;
pub(super) use repeats::LoopState;
pub(super) use site::{Site, Slot};
pub(super) use stencil::Stencil;
pub(super) use watch::Neighbourhood;

use super::kernel::{Array, Kernel, Memory};
use super::layout::Layout;
use crate::budget::Budget;
use crate::eval::Evaluator;
use crate::model;
use crate::value::{Board, Shape, Value};

/// The arrays that every kernel has.
pub(super) const BOARD: Array = Array(0);
/// The arguments and results of host calls.
pub(super) const SCRATCH: Array = Array(1);
/// The board's sizes, and then the integers of the layout's parameters.
pub(super) const PARAMETERS: Array = Array(2);
/// Words that keep their values between runs: memoised values, and the last generation.
pub(super) const STATICS: Array = Array(3);
/// The reference count of each array.
pub(super) const COUNTS: Array = Array(4);
/// The used length, and then the index, the old code and the new code of each write to the board.
pub(super) const WRITES: Array = Array(5);
/// The words of each key of a state.
pub(super) const KEYS: Array = Array(6);
/// How often each hub has been claimed in this search, a byte for each.
pub(super) const CLAIMS: Array = Array(7);
const SHARED_ARRAYS: usize = 8;
const ALGORITHM_ARRAYS: usize = 6;
/// Layers, rows, columns, and the strides of a row and of a layer.
pub(super) const SIZES: usize = 5;

/// One of the arrays that are left to the algorithm.
pub(super) const fn algorithm_array(number: usize) -> Array {
    assert!(number < ALGORITHM_ARRAYS);
    Array(SHARED_ARRAYS + number)
}

/// Why a kernel exited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Done,
    /// The algorithm has something for the host to do, after which the kernel can go on.
    Paused,
    /// The evaluator must take over: there is an error, or a value too large for the kernel, or a host call failed.
    Fault,
    /// A cell was written, or put in a set, that was guessed never to be; or a list changed its length.
    Unforeseen,
    /// A tile is too large for the board's codes.
    Narrow,
    /// The algorithm's conditions do not hold on this input.
    NotApplicable,
}

impl Status {
    pub(super) const ALL: [Status; 6] =
        [Status::Done, Status::Paused, Status::Fault, Status::Unforeseen, Status::Narrow, Status::NotApplicable];
}

/// All that a kernel's host calls use beside its memory.
#[derive(Default)]
pub(super) struct Runtime {
    pub(super) sites: Vec<Site>,
    pub(super) heap: Heap,
    pub(super) keys: Keys,
    pub(super) calls: Calls,
    pub(super) board: board::Log,
    pub(super) shape: Shape,
}

/// A kernel with all that it runs on.
pub(super) struct Machine {
    pub(super) kernel: Kernel,
    pub(super) memory: Memory,
    pub(super) runtime: Runtime,
    /// The object last loaded for each parameter, so that the next run need not convert it again.
    loaded: Vec<Option<(Value, i64)>>,
}

pub(super) fn new_memory() -> Memory {
    let mut memory = Memory::default();
    (0..SHARED_ARRAYS + ALGORITHM_ARRAYS).for_each(|_| _ = memory.add(Vec::new()));
    (memory[SCRATCH], memory[STATICS], memory[WRITES]) = (vec![0; 8], vec![0], vec![1; 4]);
    memory
}

impl Machine {
    pub(super) fn new(kernel: Kernel, memory: Memory, runtime: Runtime) -> Machine {
        Machine { kernel, memory, runtime, loaded: Vec::new() }
    }

    #[inline]
    pub(super) fn converter<'c>(&'c mut self, budget: &'c Budget) -> Converter<'c> {
        Converter { heap: &mut self.runtime.heap, memory: &mut self.memory, shape: self.runtime.shape, budget }
    }

    /// Sets the board's sizes and the parameters. False if a value does not have its parameter's form.
    pub(super) fn load(
        &mut self,
        layout: &Layout,
        values: &[Value],
        shape: Shape,
        budget: &Budget,
    ) -> Result<bool, Interrupt> {
        let mut words = std::mem::take(&mut self.memory[PARAMETERS]);
        if self.runtime.shape != shape || words.is_empty() {
            // The index of a cell depends on the shape, so what was converted for another is no use.
            self.loaded
                .drain(..)
                .flatten()
                .for_each(|(_, object)| self.runtime.heap.release_twice(&mut self.memory, object));
            self.loaded.resize(values.len(), None);
            self.runtime.calls.forget_values();
            self.runtime.shape = shape;
            words = [shape.layers, shape.rows, shape.cols, shape.stride(), shape.layer_stride()]
                .map(|size| size as i64)
                .into();
        }
        words.truncate(SIZES);
        let mut converter = Converter { heap: &mut self.runtime.heap, memory: &mut self.memory, shape, budget };
        let mut fits = true;
        for (((_, form), value), loaded) in layout.parameters.iter().zip(values).zip(&mut self.loaded) {
            match loaded {
                Some((own, object)) if convert::is_same_object(own, value) => words.push(*object),
                _ if !converter.encode(value, form, &mut words)? => {
                    fits = false;
                    break;
                }
                // The second reference keeps a kernel from changing the object in place.
                _ if form.is_object() => {
                    let object = words[words.len() - 1];
                    converter.heap.retain(converter.memory, object);
                    loaded
                        .replace((value.clone(), object))
                        .into_iter()
                        .for_each(|(_, old)| converter.heap.release_twice(converter.memory, old));
                }
                _ => {}
            }
        }
        self.memory[PARAMETERS] = words;
        Ok(fits)
    }

    #[inline]
    pub(super) fn put_board(&mut self, board: Arc<Board>) {
        self.runtime.board.begin(&mut self.memory, board);
    }

    /// Gives the board back, so that whoever writes it next need not copy it.
    #[inline]
    pub(super) fn take_board(&mut self) -> Arc<Board> {
        self.runtime.board.end(&mut self.memory)
    }

    /// Runs the kernel. True if it is done, and false if it has paused. `searches` are those of a script.
    #[inline]
    pub(super) fn run<'a>(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        searches: &[&'a model::Expr],
    ) -> Result<bool, Interrupt> {
        let mut host = host::Visit { runtime: &mut self.runtime, evaluator, searches, interrupt: None };
        match Status::ALL[usize::from(self.kernel.run(&mut self.memory, &mut host))] {
            Status::Done => Ok(true),
            Status::Paused => Ok(false),
            Status::Fault => Err(host.interrupt.unwrap_or(Interrupt::Fault)),
            Status::Unforeseen => Err(Interrupt::Deopt(Deopt::NoGuesses)),
            Status::Narrow => Err(Interrupt::Deopt(Deopt::WiderBoard)),
            Status::NotApplicable => Err(Interrupt::NotApplicable),
        }
    }
}
