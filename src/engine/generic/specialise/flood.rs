//! One tick of a flood: the next clock, then a test of each cell of the level.

use super::flow::Join;
use super::frame::Frame;
use super::sieve::MARKS;
use super::{Cursor, Flow, Specialiser, Stop, Term, row_words};
use crate::engine::generic::kernel::{Alu, Buffer, Interval, Reg};
use crate::engine::generic::rules::Tick;
use crate::model::{Expr, StmtKind};

impl Specialiser<'_, '_> {
    /// The host sizes the marks for every row, and sets only the bits of cells.
    pub(super) fn flood(&mut self, frame: &Frame<'_>, tick: &Tick, stopped: Join) -> Flow<()> {
        let goal = frame.rules.until.as_ref().expect("a flood has a goal");
        self.aside(|this, _| {
            this.run(&tick.clockwork, stopped)?;
            this.check_cells(frame)?;
            let Some(clock) = this.packed(frame)? else { return Err(Stop::Dead) };
            let clock = this.number(frame, &clock)?;
            this.observed.offers += 1;
            this.append(Buffer::Queue, frame.cursor(Cursor::Tail), &[clock]);
            Ok(())
        })?;
        let (rows, cols) = (Interval::below(self.shape.rows), Interval::below(self.shape.cols));
        let [top, bottom] = [Cursor::TopRow, Cursor::BottomRow].map(|cursor| self.load_cursor(cursor));
        let (top, bottom) = (self.code.narrow(top, rows), self.code.narrow(bottom, rows));
        let width = row_words(self.shape) as i64;
        let (zero, last) = (self.code.constant(0), self.code.constant(width - 1));
        self.is_flooding = true;
        // The outer loops take the fuel, so that the innermost needs none.
        self.count_few(top, bottom, usize::MAX, &mut |this, row| {
            // A trial on no column in particular: the loops below reuse what it computes from the row and the clock.
            let any = this.code.snapshot(zero, cols);
            this.speculate(|this| {
                this.aside(|this, illegal| this.test_cell(tick, goal, [row, any], illegal).map(drop))
            })?;
            let first = this.code.with(Alu::Mul, row, width);
            this.count_few(zero, last, usize::MAX, &mut |this, word| {
                let (place, base) = (this.code.compute(Alu::Add, first, word), this.code.with(Alu::Shl, word, 6));
                let (cells, kept) = (this.code.load(MARKS, 8, place, Interval::ANY), this.code.variable(zero));
                this.each_bit(&[cells], 64, &mut |this, cells| {
                    let bit = this.code.compute(Alu::TrailingZeros, cells[0], cells[0]);
                    let col = this.code.compute(Alu::Add, base, bit);
                    let col = this.code.narrow(col, cols);
                    this.aside(|this, done| this.keep_if_legal(tick, goal, [row, col], (kept, bit), done))
                })?;
                this.code.store(MARKS, 8, place, kept);
                Ok(())
            })
        })
    }

    fn keep_if_legal(
        &mut self,
        tick: &Tick,
        goal: &Expr,
        cell: [Reg; 2],
        (kept, bit): (Reg, Reg),
        done: Join,
    ) -> Flow<()> {
        let (is_legal, is_goal) = self.test_cell(tick, goal, cell, done)?;
        let own = self.code.compute(Alu::Shl, is_legal, bit);
        let more = self.code.compute(Alu::Or, kept, own);
        self.code.assign(kept, more);
        // The goal first, because it is nearly always false.
        self.guard(is_goal, true, done)?;
        self.guard(is_legal, true, done)?;
        let one = self.code.constant(1);
        self.store_cursor(Cursor::Found, one);
        Ok(())
    }

    /// Whether the tick is legal on a cell, and whether the goal then holds. Legality follows no pattern that a branch
    /// could learn, so this jumps only before code that an illegal move must not run.
    fn test_cell(&mut self, tick: &Tick, goal: &Expr, [row, col]: [Reg; 2], illegal: Join) -> Flow<(Reg, Reg)> {
        let (zero, mut is_legal) = (self.code.constant(0), self.code.constant(1));
        self.set(self.here(), Term::Point { is_cell: true, parts: [zero, row, col] });
        for stmt in &tick.whole {
            if let StmtKind::Require(condition) = &stmt.kind
                && let Some(holds) = self.flag(condition)?
            {
                is_legal = self.code.compute(Alu::And, holds, is_legal);
            } else if self.speculate(|this| this.stmt(stmt, illegal))?.is_none() {
                self.guard(is_legal, true, illegal)?;
                self.stmt(stmt, illegal)?;
            }
        }
        if let Some(is_goal) = self.flag(goal)? {
            return Ok((is_legal, is_goal));
        }
        self.guard(is_legal, true, illegal)?;
        let is_goal = self.truth(goal)?;
        Ok((is_legal, self.reg(is_goal)?))
    }
}
