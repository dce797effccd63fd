//! Passing a count of paths, a greatest cost or a label from the state being expanded to a successor.

use super::flow::{Join, Test};
use super::frame::Frame;
use super::sieve::{MARKS, Offer};
use super::{Cursor, Flow, MEAL, Specialiser, Status, Tally};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Interval, Reg};
use crate::value::MARGIN;

impl Specialiser<'_, '_> {
    pub(super) fn pass_ahead(&mut self, frame: &Frame<'_>, offer: &Offer<'_>, tally: Tally, window: u64) -> Flow<()> {
        let ahead = self.code.compute(Alu::Sub, offer.target, frame.state);
        let is_forward = self.within(ahead, Interval::new(1, i64::MAX));
        self.exit_unless(is_forward, Status::Backward)?;
        let is_near = self.code.with(Alu::Less, ahead, window as i64);
        self.exit_unless(is_near, Status::Far)?;
        let place = self.code.with(Alu::And, offer.target, window as i64 - 1);
        self.add_tally(frame, offer, tally, place)
    }

    /// As `Method::Rows` describes. The host has seen that no label can overflow.
    pub(super) fn pass_label(&mut self, frame: &Frame<'_>, offer: &Offer<'_>, window: u64) -> Flow<()> {
        let (from, to) = (self.index(&frame.source(self.here()))?.0, self.index(&self.get(self.here()))?.0);
        let lies_in = |this: &mut Self, [first, size]: [Cursor; 2]| {
            let (first, size) = (this.load_signed(first), this.load_cursor(size));
            let offset = this.code.compute(Alu::Sub, offer.target, first);
            this.code.compute(Alu::Below, offset, size)
        };
        // The margins part two rows by more than a short step, and a row is shorter than a long one.
        let (step, cols, gap) = (self.code.compute(Alu::Sub, to, from), self.shape.cols as i64, 2 * MARGIN as i64);
        let is_along = match self.code.range(step) {
            steps if Interval::new(-gap, gap).covers(steps) => self.code.constant(1),
            steps if steps.low >= cols || steps.high <= -cols => self.code.constant(0),
            _ => lies_in(self, [Cursor::Row, Cursor::RowSize]),
        };
        self.fork(Test::Flag(is_along), &mut |this, is_along| {
            if !is_along {
                let is_ahead = lies_in(this, [Cursor::Ahead, Cursor::AheadSize]);
                return this.exit_unless(is_ahead, Status::Far);
            }
            let sense = this.load_signed(Cursor::Sense);
            let progress = this.code.compute(Alu::Mul, step, sense);
            let is_forward = this.within(progress, Interval::new(1, i64::MAX));
            this.exit_unless(is_forward, Status::Backward)
        })?;
        let (tile, food) = (self.tile_at(to, [0; 3]), frame.rules.food.as_ref().expect("rows are swept for food"));
        let is_food = self.test(tile, self.board.kind(), food, true, true);
        let (meal, left) = (
            self.code.with(Alu::Shl, is_food, MEAL.ilog2().into()),
            self.code.compute(Alu::Sub, frame.now, offer.cost),
        );
        let (label, place) =
            (self.code.compute(Alu::Add, left, meal), self.code.with(Alu::And, offer.target, window as i64 - 1));
        let old = self.code.load(MARKS, 8, place, Interval::ANY);
        let new = self.code.compute(Alu::Max, old, label);
        self.code.store(MARKS, 8, place, new);
        Ok(())
    }

    /// As `Method::Topological` describes.
    pub(super) fn pass_in_order(&mut self, frame: &Frame<'_>, offer: &Offer<'_>, tally: Tally, done: Join) -> Flow<()> {
        let (entries, is_second) = (Array::Buffer(Buffer::Claims), frame.cursor(Cursor::Now));
        let before = self.code.load(entries, 2, offer.target, Interval::ANY);
        let (up, down) = (self.code.with(Alu::Add, before, 1), self.code.with(Alu::Sub, before, 1));
        let fits = self.code.with(Alu::LessOrEqual, up, i16::MAX.into());
        self.exit_unless(fits, Status::Backward)?;
        let after = self.code.select(is_second, down, up);
        self.code.store(entries, 2, offer.target, after);
        self.block(|this, first| {
            this.guard(is_second, true, first).and_then(|()| this.add_tally(frame, offer, tally, offer.target))
        })?;
        // That is, there were none in the first pass, or there was one in the second.
        self.guard_that(Alu::Equal, before, is_second, done)?;
        self.append(Buffer::Queue, frame.cursor(Cursor::Tail), &[offer.target]);
        Ok(())
    }

    fn add_tally(&mut self, frame: &Frame<'_>, offer: &Offer<'_>, tally: Tally, place: Reg) -> Flow<()> {
        let old = self.code.load(MARKS, 8, place, Interval::ANY);
        let sum = self.code.compute(Alu::Add, frame.now, if tally == Tally::Longest { offer.cost } else { old });
        let new = match tally {
            Tally::Longest => {
                let fits = self.within(sum, Interval::new(1, i64::MAX));
                self.exit_unless(fits, Status::Backward)?;
                self.code.compute(Alu::Max, old, sum)
            }
            Tally::Modulo(modulus) => {
                let (fits, reduced) =
                    (self.code.with(Alu::BelowOrEqual, sum, modulus), self.code.with(Alu::Sub, sum, modulus));
                self.code.select(fits, sum, reduced)
            }
            // A count is at most 2^63 and the one added is at least 1, so a sum that is not positive is too large.
            Tally::Count => {
                let (fits, too_many) =
                    (self.within(sum, Interval::new(1, i64::MAX)), self.code.constant(Tally::TOO_MANY));
                self.code.select(fits, sum, too_many)
            }
        };
        self.code.store(MARKS, 8, place, new);
        Ok(())
    }
}
