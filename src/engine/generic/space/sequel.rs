//! Running the sequel of a `seek`, and setting out again from the state that it leaves.

use std::sync::Arc;

use super::{Attempt, Interrupt, Space};
use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::specialise::{Cursor, END_WORDS};
use crate::eval::Evaluator;
use crate::model::Place;
use crate::value::{Board, Shape, Tile, TileKind};

impl Space {
    /// Whether a state's number, and the kernel, outlast a turn.
    pub(crate) fn can_take_turns(&self) -> bool {
        let writes = self.rules.sequel.as_ref().is_some_and(|sequel| sequel.writes > 0);
        self.packing.mode_words == 0 && !(writes && self.services.workshop.bakes_board)
    }

    /// Picks one of the ends and runs the loop's body there. That sets the start and the inputs, unless it fails.
    #[inline]
    pub(crate) fn run_sequel(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        board: &Arc<Board>,
        ends: &[[i64; END_WORDS]],
        spent: i64,
    ) -> Attempt<()> {
        let (writes, room) = (self.rules.sequel.as_ref().map_or(0, |sequel| sequel.writes), END_WORDS * ends.len());
        for (buffer, size) in [(Buffer::Log, 2 * writes), (Buffer::Ends, room)] {
            if self.memory[buffer].len() < size {
                self.memory[buffer].resize(size, 0);
            }
        }
        self.memory[Buffer::Ends].as_chunks_mut().0.iter_mut().zip(ends).for_each(|(own, end)| *own = *end);
        self.set_cursor(Cursor::Choices, ends.len() as i64);
        self.set_cursor(Cursor::Spent, spent);
        self.advance(evaluator, board)?;
        self.starts[0] = self.cursor(Cursor::Current);
        Ok(())
    }

    /// The writes that the sequel has asked for, in order.
    #[inline]
    pub(crate) fn written(&self, kind: TileKind) -> impl Iterator<Item = (usize, Tile)> + '_ {
        let log = self.memory[Buffer::Log][..self.cursor(Cursor::Log) as usize].as_chunks().0;
        log.iter().map(move |&[index, code]| (index as usize, Tile::new(kind, code)))
    }

    /// Forgets the last search, and keeps the start and the inputs for one on this board.
    #[inline]
    pub(crate) fn restart(&mut self, evaluator: &Evaluator<'_>, board: &Board) -> Attempt<()> {
        if self.suits_board(board) { self.reset(evaluator.budget) } else { Err(Interrupt::Unsuited) }
    }

    /// Hands the script's locals back to the evaluator.
    pub(crate) fn give_locals(&self, evaluator: &mut Evaluator<'_>, shape: Shape) {
        let mut codes = self.memory[Buffer::Inputs].iter().copied();
        for (place, form) in &self.layout.inputs {
            if let (Place::Local(local), value) = (place, form.decode(&mut codes, shape, &self.services.workshop.boxes))
            {
                evaluator.locals[*local] = value;
            }
        }
    }
}
