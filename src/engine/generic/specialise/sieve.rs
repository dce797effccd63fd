//! What a kernel does with a successor: sift it through the marks, and pass it on.

use super::flow::Join;
use super::frame::Frame;
use super::{Cursor, Flow, Method, Record, Sieve, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Interval, Reg};
use crate::engine::generic::layout::Form;
use crate::model::Stmt;

pub(super) const MARKS: Array = Array::Buffer(Buffer::Marks);

/// One successor of the state being expanded.
pub(super) struct Offer<'t> {
    pub(super) target: Reg,
    pub(super) cost: Reg,
    pub(super) step: &'t Term,
    pub(super) unchecked: Option<Unchecked<'t>>,
}

/// What a move must still pass once the mark has let it through.
pub(super) struct Unchecked<'t> {
    /// It must be open.
    pub(super) cell: Term,
    pub(super) guards: &'t [Stmt],
}

impl Specialiser<'_, '_> {
    pub(super) fn note_cost(&mut self, frame: &Frame<'_>, cost: Reg) -> Flow<()> {
        if !frame.tactic.allows_negative_costs {
            let is_legal = self.within(cost, Interval::new(0, i64::MAX));
            self.exit_unless(is_legal, Status::Fault)?;
        }
        let range = self.code.range(cost);
        self.observed.costs = Some(self.observed.costs.map_or(range, |costs| costs.hull(range)));
        Ok(())
    }

    pub(super) fn offer(&mut self, frame: &Frame<'_>, offer: Offer<'_>, done: Join) -> Flow<()> {
        let (target, cost, tactic) = (offer.target, offer.cost, frame.tactic);
        self.note_cost(frame, cost)?;
        self.observed.offers += self.free_turns;
        self.log(frame, Record::All, &offer)?;
        let total = self.code.compute(Alu::Add, frame.now, cost);
        match (tactic.method, tactic.sieve) {
            (Method::Given | Method::Flood, _) => return Ok(()),
            (Method::Sweep { tally, window }, _) => return self.pass_ahead(frame, &offer, tally, window),
            (Method::Rows { window }, _) => return self.pass_label(frame, &offer, window),
            (Method::Topological { tally }, _) => return self.pass_in_order(frame, &offer, tally, done),
            (_, sieve @ Sieve::Labels { .. }) => {
                let (old, new) = (self.mark(sieve, target).1, self.label(sieve, total));
                if tactic.record == Record::Tight {
                    self.guard_that(Alu::BelowOrEqual, old, new, done)?;
                    self.log(frame, Record::Tight, &offer)?;
                }
                self.guard_that(Alu::Below, old, new, done)?;
                let best = self.code.constant(sieve.top());
                self.mark_if_legal(sieve, (target, new, best), &offer, done)?;
            }
            // With unequal costs, a state is marked only when it is taken: a cheaper way to it may yet be found.
            (Method::Buckets, sieve) => _ = self.pass_if_marked(sieve, target, done)?,
            (_, sieve) => {
                let (place, new) = self.pass_if_marked(sieve, target, done)?;
                let best = if let Sieve::Scores { bits, .. } = sieve { self.code.constant(1 << bits) } else { new };
                self.mark_if_legal(sieve, (place, new, best), &offer, done)?;
            }
        }
        let entry = if tactic.method == Method::Buckets { &[target, total][..] } else { &[target] };
        self.append(Buffer::Queue, frame.cursor(Cursor::Tail), entry);
        self.log(frame, Record::Improving, &offer)?;
        if let Some(goal) = frame.rules.ending.as_ref().filter(|_| frame.ends_on_arrival()) {
            self.assume(goal, true, done)?;
            let last = self.load_cursor(Cursor::Last);
            self.guard_that(Alu::LessOrEqual, total, last, done)?;
            self.report_end(frame, [target, total])?;
        }
        Ok(())
    }

    /// Sets the mark at a place: to `new`, or on a closed cell to `best`, which nothing will improve on.
    fn mark_if_legal(
        &mut self,
        sieve: Sieve,
        (place, new, best): (Reg, Reg, Reg),
        offer: &Offer<'_>,
        illegal: Join,
    ) -> Flow<()> {
        if let Some(Unchecked { cell, guards }) = &offer.unchecked {
            self.block(|this, open| {
                let is_open = this.is_open(cell)?;
                this.guard(is_open, false, open)?;
                this.code.store(MARKS, sieve.width(), place, best);
                this.jump(illegal)
            })?;
            self.run(guards, illegal)?;
        }
        self.code.store(MARKS, sieve.width(), place, new);
        Ok(())
    }

    /// Skips a state just taken from a bucket if one at least as good has been taken before.
    pub(super) fn pass_if_dominated(&mut self, frame: &Frame<'_>, next: Join) -> Flow<()> {
        if let (Method::Buckets, sieve @ Sieve::Scores { .. }) = (frame.tactic.method, frame.tactic.sieve) {
            let (place, new) = self.pass_if_marked(sieve, frame.state, next)?;
            self.code.store(MARKS, sieve.width(), place, new);
        }
        Ok(())
    }

    /// Ends a run at a state that costs no more than the one being expanded.
    pub(super) fn stop_at_settled(&mut self, frame: &Frame<'_>, stop: Join) -> Flow<()> {
        let sieve @ Sieve::Labels { .. } = frame.tactic.sieve else { return Ok(()) };
        let Some(state) = self.packed(frame)? else { return Ok(()) };
        let state = self.number(frame, &state)?;
        let (own, current) = (self.mark(sieve, state).1, self.label(sieve, frame.now));
        self.guard_that(Alu::Below, own, current, stop)
    }

    /// The place of a state's mark, and the mark.
    fn mark(&mut self, sieve: Sieve, state: Reg) -> (Reg, Reg) {
        let place = self.code.with(Alu::Shr, state, sieve.shift().into());
        (place, self.code.load(MARKS, sieve.width(), place, Interval::ANY))
    }

    fn label(&mut self, sieve: Sieve, cost: Reg) -> Reg {
        let top = self.code.constant(sieve.top());
        self.code.compute(Alu::Sub, top, cost)
    }

    /// For a state that the marks do not yet cover: the place of its mark, and what that must become.
    fn pass_if_marked(&mut self, sieve: Sieve, state: Reg, pass: Join) -> Flow<(Reg, Reg)> {
        let (place, old) = self.mark(sieve, state);
        let new = if let Sieve::Scores { bits, flip } = sieve {
            let counter = self.code.with(Alu::And, state, Interval::of_bits(bits).high);
            let rank = self.code.with(Alu::Xor, counter, flip);
            self.guard_that(Alu::LessOrEqual, old, rank, pass)?;
            self.code.with(Alu::Add, rank, 1)
        } else {
            let one = self.code.constant(1);
            let bit = self.code.compute(Alu::Shl, one, state);
            let seen = self.code.compute(Alu::And, old, bit);
            self.guard(seen, false, pass)?;
            self.code.compute(Alu::Or, old, bit)
        };
        Ok((place, new))
    }

    /// Logs the edge if the search records those of this sort.
    fn log(&mut self, frame: &Frame<'_>, record: Record, offer: &Offer<'_>) -> Flow<()> {
        if frame.tactic.record == record {
            let step = if frame.tactic.names_steps {
                self.registers(offer.step, &Form::Boxed)?[0]
            } else {
                self.code.constant(0)
            };
            self.append(
                Buffer::Log,
                frame.cursor(Cursor::Log),
                &[frame.state, offer.target, frame.now, offer.cost, step],
            );
        }
        Ok(())
    }

    pub(super) fn append(&mut self, buffer: Buffer, used: Reg, words: &[Reg]) {
        let after = self.write_at(buffer, used, words);
        self.code.assign(used, after);
    }
}
