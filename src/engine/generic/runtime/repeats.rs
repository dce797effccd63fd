//! Finds out that a loop has come back to a state, by Brent's method: the state is compared with one earlier state,
//! which is renewed at doubling intervals.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::board::{board, charge_copy};
use super::{Converter, SCRATCH, Slot};
use crate::diagnostic::Result;
use crate::engine::generic::layout::Form;
use crate::value::Board;

/// The state of a loop, whose values are in `SCRATCH`.
#[derive(Clone, Debug)]
pub(crate) struct LoopState {
    pub(crate) forms: Vec<Form>,
    /// One for each object, to keep the earlier one alive.
    pub(crate) slots: Vec<Slot>,
    pub(crate) has_board: bool,
}

#[derive(Default)]
pub(super) struct Checkpoint {
    words: Vec<i64>,
    board: Option<Arc<Board>>,
    /// A byte in which the board differed last time, and so most likely still does.
    difference: usize,
    pub(super) spent: i64,
    /// Those of all earlier states, for `Site::CheckHash`.
    pub(super) hashes: FxHashSet<u64>,
}

impl LoopState {
    pub(super) fn len(&self) -> usize {
        self.forms.iter().map(Form::len).sum()
    }

    fn forms_by_word(&self) -> impl Iterator<Item = &Form> {
        self.forms.iter().flat_map(|form| std::iter::repeat_n(form, form.len()))
    }
}

impl Checkpoint {
    pub(super) fn is_back(&mut self, state: &LoopState, converter: &Converter<'_>) -> Result<bool> {
        let pairs = || converter.memory[SCRATCH].iter().zip(&self.words).zip(state.forms_by_word());
        let mut is_same = pairs().all(|((a, b), form)| form.is_object() || a == b);
        for ((a, b), form) in pairs().filter(|(_, form)| form.is_object()) {
            is_same = is_same && converter.heap.compare(converter.memory, *a, *b, form, converter.budget)?.is_eq();
        }
        let Some(earlier) = self.board.as_ref().filter(|_| is_same) else { return Ok(is_same) };
        let (then, now) = (earlier.store().bytes(), board(converter.memory).store().bytes());
        if then.get(self.difference) != now.get(self.difference) {
            return Ok(false);
        }
        converter.budget.tick(now.len() as u64 / 64)?;
        let difference = then.iter().zip(now).position(|(a, b)| a != b);
        self.difference = difference.unwrap_or(0);
        Ok(difference.is_none())
    }

    pub(super) fn renew(&mut self, state: &LoopState, converter: &mut Converter<'_>) -> Result<()> {
        self.words = converter.memory[SCRATCH][..state.len()].to_vec();
        let objects = self.words.iter().zip(state.forms_by_word()).filter(|(_, form)| form.is_object());
        for ((word, _), slot) in objects.zip(&state.slots) {
            converter.heap.keep(converter.memory, *slot, *word);
        }
        if state.has_board {
            charge_copy(converter.memory, converter.budget)?;
            self.board = Some(Arc::new(Board::clone(board(converter.memory))));
        }
        Ok(())
    }
}
