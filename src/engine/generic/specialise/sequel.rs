//! What follows a `seek` in a script's loop: breaking the tie, then the loop's body.

use super::frame::Frame;
use super::{Cursor, END_WORDS, Flow, Slot, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Kind};
use crate::engine::generic::rules::Sequel;
use crate::model::{Expr, Type};

impl Specialiser<'_, '_> {
    /// Chooses among the first `Cursor::Choices` ends. Only once nothing can fault does it replace the inputs, and
    /// leave the next start in `Cursor::Current`. The log then holds the index and the code of each write.
    pub(super) fn sequel(&mut self, frame: &mut Frame<'_>, sequel: &Sequel) -> Flow<()> {
        self.spent = Some(self.load_cursor(Cursor::Spent));
        frame.state = self.nearest(frame, &sequel.ties)?;
        self.unpack(frame);
        self.log = Some(frame.cursor(Cursor::Log));
        self.block(|this, never| this.run(&sequel.body, never))?;
        self.check_cells(frame)?;
        let mut inputs = Vec::new();
        for (place, form) in &frame.layout.inputs {
            inputs.extend(self.fitted(Slot::Place(*place), form, frame)?);
        }
        if let Some(start) = self.packed(frame)? {
            let first = self.code.constant(0);
            self.write_at(Buffer::Inputs, first, &inputs);
            self.store_cursor(Cursor::Current, start.dense);
        }
        self.exit(Status::Done)
    }

    /// The end with the least keys. It faults if a tie remains.
    fn nearest(&mut self, frame: &mut Frame<'_>, ties: &[Expr]) -> Flow<Reg> {
        let (numbers, ends) = (frame.numbers(), Array::Buffer(Buffer::Ends));
        let (zero, one, most) = (self.code.constant(0), self.code.constant(1), self.code.constant(i64::MAX));
        let (choices, first) = (self.load_cursor(Cursor::Choices), self.code.load(ends, 8, zero, numbers));
        let choices = self.code.narrow(choices, Interval::of_bits(40));
        let winner = self.code.variable(first);
        self.block(|this, alone| {
            this.guard_that(Alu::Less, one, choices, alone)?;
            // How many ends have the least keys so far.
            let rivals = this.code.variable(zero);
            let least: Vec<Reg> = ties.iter().map(|_| this.code.variable(most)).collect();
            let last = this.code.with(Alu::Sub, choices, 1);
            this.count_up(zero, last, &mut |this, place| {
                let place = this.code.with(Alu::Mul, place, END_WORDS as i64);
                frame.state = this.code.load(ends, 8, place, numbers);
                this.unpack(frame);
                let keys = ties.iter().map(|key| this.key(key)).collect::<Flow<Vec<Reg>>>()?;
                let (mut is_less, mut is_same) = (zero, one);
                for (key, least) in keys.iter().zip(&least) {
                    let [less, same] = [Alu::Less, Alu::Equal].map(|alu| this.code.compute(alu, *key, *least));
                    let decides = this.code.compute(Alu::And, less, is_same);
                    is_less = this.code.compute(Alu::Or, decides, is_less);
                    is_same = this.code.compute(Alu::And, same, is_same);
                }
                let more = this.code.compute(Alu::Add, rivals, is_same);
                let updates = [(rivals, one, more), (winner, frame.state, winner)].into_iter();
                for (home, new, old) in updates.chain(least.iter().zip(keys).map(|(least, key)| (*least, key, *least)))
                {
                    let chosen = this.code.select(is_less, new, old);
                    this.code.assign(home, chosen);
                }
                Ok(())
            })?;
            this.check(Alu::Equal, rivals, 1)
        })?;
        Ok(self.code.snapshot(winner, numbers))
    }

    /// An int in the order of the key's values.
    fn key(&mut self, key: &Expr) -> Flow<Reg> {
        let value = self.expr(key)?;
        match self.spread(value)? {
            Term::Cell(index, _) => Ok(index),
            Term::Scalar(kind, code) if key.ty != Type::Tile || kind == Kind::Tile(self.board.kind()) => Ok(code),
            _ => self.exit(Status::Fault),
        }
    }

    /// The registers of an input, in the form that the next search expects. It faults if the value has another.
    fn fitted(&mut self, slot: Slot, form: &Form, frame: &Frame<'_>) -> Flow<Vec<Reg>> {
        let term = match (self.get(slot), form) {
            (term, _) if term == frame.source(slot) => return self.registers(&term, form),
            (term, Form::Scalar(Kind::Int, range)) if range.covers(FINITE) => {
                let int = self.reg(term)?;
                return Ok(vec![if *range == FINITE { self.finite(int)? } else { int }]);
            }
            (term, Form::Cell(_)) => self.on_grid(term)?,
            (term, _) => term,
        };
        let fits = form.join(&self.form(&term), self.shape) == *form && *form != Form::Boxed;
        if fits { self.registers(&term, form) } else { self.exit(Status::Fault) }
    }

    /// `grid[cell] = tile` in a script. The host makes the write.
    pub(super) fn log_write(&mut self, log: Reg, cell: &Expr, tile: &Expr) -> Flow<()> {
        let (cell, (kind, code)) = (self.expr(cell)?, self.tile(tile)?);
        let index = self.index_on_grid(&cell)?;
        if kind != self.board.kind() {
            return self.exit(Status::Fault);
        }
        if let Some(covered) = &self.evaluator.model.symbols.covered {
            let is_covered = self.test(code, kind, covered, true, false);
            self.exit_unless(is_covered, Status::Fault)?;
        }
        self.append(Buffer::Log, log, &[index, code]);
        Ok(())
    }
}
