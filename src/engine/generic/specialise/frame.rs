//! The loop of a search kernel: take a state, unpack it, see whether paths end there, and try its moves.

use std::sync::Arc;

use super::flow::Join;
use super::{
    Cursor, END_WORDS, Env, Flow, Halt, Method, Site, Slot, Specialiser, Status, Stop, Tactic, Term, Workshop, alive,
};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Interval, Program, Reg};
use crate::engine::generic::layout::{Form, Kind, Layout, Overlay, Packing};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::Rules;
use crate::eval::Evaluator;
use crate::model::{Expr, Place, VarId};
use crate::value::Board;

/// An attempt at a kernel. It is right only if the layout already covers all that was observed.
pub(crate) struct Draft {
    pub(crate) program: Option<Program>,
    pub(crate) sites: Vec<Site>,
    pub(crate) observed: Observed,
}

#[derive(Default)]
pub(crate) struct Observed {
    /// Forms that moves give to fields, and that the layout does not cover.
    pub(crate) forms: Vec<(VarId, Form)>,
    /// A larger overlay, if one is needed.
    pub(crate) overlay: Option<Overlay>,
    /// The range of the costs of legal moves.
    pub(crate) costs: Option<Interval>,
    /// Likely ends for the ranges of ints.
    pub(crate) thresholds: Vec<i64>,
    /// The expressions left to the evaluator.
    pub(crate) evaluated: Vec<Obstacle>,
    /// At most this many successors are offered for one unit of fuel.
    pub(crate) offers: usize,
    /// The bytes used of `Buffer::Claims`.
    pub(crate) claims: usize,
    /// False if the goal was folded away.
    pub(crate) can_end: bool,
}

impl Observed {
    pub(crate) fn is_covered(&self) -> bool {
        self.forms.is_empty() && self.overlay.is_none()
    }
}

pub(super) struct Frame<'f> {
    pub(super) rules: &'f Rules,
    pub(super) layout: &'f Layout,
    pub(super) packing: &'f Packing,
    pub(super) tactic: Tactic,
    cursors: Vec<Reg>,
    /// The number of the state being expanded, its integers, and the words of its mode.
    pub(super) state: Reg,
    pub(super) codes: Vec<Reg>,
    pub(super) mode: Vec<Reg>,
    /// Its cost, or in a sweep its tally.
    pub(super) now: Reg,
    env: Env,
}

impl Frame<'_> {
    pub(super) fn cursor(&self, cursor: Cursor) -> Reg {
        self.cursors[cursor as usize]
    }

    /// Whether a state is tested for the goal when it is queued, which saves the last level of a short search. A fault
    /// is then not the current state's, so this is only for a loop's turns, which the evaluator takes again.
    pub(super) fn ends_on_arrival(&self) -> bool {
        self.rules.sequel.is_some() && matches!(self.tactic.method, Method::Breadth { .. }) && !self.layout.is_opaque
    }

    /// The range of the states' numbers.
    pub(super) fn numbers(&self) -> Interval {
        let Packing { mode_words, dense_size, .. } = *self.packing;
        if mode_words == 0 { Interval::below(dense_size as usize) } else { Interval::of_bits(62) }
    }

    /// The term that a slot had before the move.
    pub(super) fn source(&self, slot: Slot) -> Term {
        self.env.iter().find(|(own, _)| *own == slot).expect("every field is unpacked").1.clone()
    }
}

pub(crate) fn search_kernel(
    evaluator: &mut Evaluator<'_>,
    workshop: &mut Workshop,
    board: &Arc<Board>,
    (rules, layout, packing): (&Rules, &Layout, &Packing),
    tactic: Tactic,
) -> Result<Draft, Stop> {
    let mut this = Specialiser::new(evaluator, workshop, board);
    this.overlay = layout.overlay.as_ref().filter(|_| !layout.is_opaque);
    let mut cursors = this.read(Buffer::Cursors, &[Interval::ANY; Cursor::Ends as usize]);
    cursors.iter_mut().for_each(|cursor| *cursor = this.code.variable(*cursor));
    this.counts = cursors[..=Cursor::Log as usize].to_vec();
    let none = this.code.constant(0);
    let mut frame = Frame {
        rules,
        layout,
        packing,
        tactic,
        cursors,
        state: none,
        codes: Vec::new(),
        mode: Vec::new(),
        now: none,
        env: Vec::new(),
    };
    if let Some(sequel) = rules.sequel.as_ref().filter(|_| !layout.is_opaque) {
        // What is computed now goes through the evaluator's locals, and these are still in use.
        let locals = this.evaluator.locals.clone();
        let written = this.aside(|this, searches| {
            let choices = this.load_cursor(Cursor::Choices);
            this.guard(choices, true, searches)?;
            this.sequel(&mut frame, sequel)
        });
        (this.evaluator.locals, this.log) = (locals, None);
        written?;
    }
    let top = this.code.label();
    this.code.mark(top);
    if alive(this.aside(|this, next| this.expand_next(&mut frame, next)))?.is_some() {
        this.code.jump(top);
    }
    this.write_exits(|this| {
        // One that never changes would only take up a register.
        let changed: Vec<(i64, Reg)> =
            (0..).zip(frame.cursors).filter(|(_, cursor)| this.code.is_reassigned(*cursor)).collect();
        for (place, cursor) in changed {
            let place = this.code.constant(place);
            this.code.store(Array::Buffer(Buffer::Cursors), 8, place, cursor);
        }
    });
    let program = this.observed.is_covered().then(|| this.code.finish());
    Ok(Draft { program, sites: this.sites, observed: this.observed })
}

impl Specialiser<'_, '_> {
    fn expand_next(&mut self, frame: &mut Frame<'_>, next: Join) -> Flow<()> {
        self.take_state(frame, next)?;
        self.unpack(frame);
        let (rules, halt) = (frame.rules, frame.tactic.halt);
        if let Some(tick) = rules.tick.as_ref().filter(|_| !frame.layout.is_opaque) {
            return self.flood(frame, tick, next);
        }
        self.block(|this, goes_on| {
            if let Method::Rows { .. } = frame.tactic.method {
                let least = this.load_cursor(Cursor::Last);
                this.guard_that(Alu::LessOrEqual, least, frame.now, goes_on)?;
            }
            if frame.ends_on_arrival() {
                let is_start = this.code.with(Alu::Equal, frame.now, 0);
                this.guard(is_start, true, goes_on)?;
            }
            if let Some(until) = &rules.until {
                this.assume_of_state(frame, until, goes_on)?;
            }
            this.block(|this, no_end| {
                if let Some(ending) = &rules.ending {
                    this.assume_of_state(frame, ending, no_end)?;
                }
                this.report_end(frame, [frame.state, frame.now])
            })?;
            if rules.until.is_some() { this.jump(next) } else { Ok(()) }
        })?;
        if halt == Halt::AfterBestEnds && matches!(frame.tactic.method, Method::Breadth { .. }) {
            // Whatever a state of the nearest ends' level leads to costs more than they do.
            let (found, is_start) = (self.load_cursor(Cursor::Found), self.code.with(Alu::Equal, frame.now, 0));
            let is_over = if frame.ends_on_arrival() { self.code.compute(Alu::And, found, is_start) } else { found };
            self.guard(is_over, false, next)?;
        }
        if frame.layout.is_opaque {
            return self.try_opaque(frame, frame.codes[0]);
        }
        rules.moves.iter().try_for_each(|rule| self.try_rule(frame, rule))
    }

    fn assume_of_state(&mut self, frame: &Frame<'_>, condition: &Expr, otherwise: Join) -> Flow<()> {
        if !frame.layout.is_opaque {
            self.span = condition.span;
            return self.assume(condition, true, otherwise);
        }
        let site = self.site(Site::Holds(condition.clone()));
        let holds = self.call_site(site, &frame.codes)?;
        self.guard(holds, true, otherwise)
    }

    pub(super) fn load_cursor(&mut self, cursor: Cursor) -> Reg {
        let place = self.code.constant(cursor as i64);
        self.code.load(Array::Buffer(Buffer::Cursors), 8, place, Interval::new(0, i64::MAX))
    }

    pub(super) fn load_signed(&mut self, cursor: Cursor) -> Reg {
        let place = self.code.constant(cursor as i64);
        self.code.load(Array::Buffer(Buffer::Cursors), 8, place, Interval::ANY)
    }

    pub(super) fn store_cursor(&mut self, cursor: Cursor, value: Reg) {
        let place = self.code.constant(cursor as i64);
        self.code.store(Array::Buffer(Buffer::Cursors), 8, place, value);
    }

    fn take_state(&mut self, frame: &mut Frame<'_>, next: Join) -> Flow<()> {
        let [fuel, head, limit] = [Cursor::Fuel, Cursor::Head, Cursor::Limit].map(|cursor| frame.cursor(cursor));
        self.block(|this, more| {
            this.guard_that(Alu::Equal, head, limit, more)?;
            this.begin_level(frame)
        })?;
        let zero = self.code.constant(0);
        let has_fuel = self.code.compute(Alu::Less, zero, fuel);
        self.exit_unless(has_fuel, Status::Paused)?;
        let numbers = frame.numbers();
        let (method, now) = (frame.tactic.method, frame.cursor(Cursor::Now));
        let is_sweep = matches!(method, Method::Sweep { .. });
        let is_queued = !is_sweep && !matches!(method, Method::Rows { .. });
        let place = self.code.snapshot(head, if is_queued { Interval::of_bits(62) } else { numbers });
        let step = if is_queued || is_sweep { self.code.constant(1) } else { self.load_signed(Cursor::Sense) };
        let later = self.code.compute(Alu::Add, head, step);
        self.code.assign(head, later);
        if let Method::Sweep { window, .. } | Method::Rows { window } = method {
            let mark = self.code.with(Alu::And, place, window as i64 - 1);
            (frame.state, frame.now) = (place, self.code.load(Array::Buffer(Buffer::Marks), 8, mark, Interval::ANY));
            self.guard_that(Alu::NotEqual, frame.now, zero, next)?;
            if is_sweep {
                self.code.store(Array::Buffer(Buffer::Marks), 8, mark, zero);
            }
            self.advance(now, 1);
        } else {
            frame.state = self.code.load(Array::Buffer(Buffer::Queue), 8, place, numbers);
            frame.now = match method {
                Method::Topological { .. } => {
                    self.code.load(Array::Buffer(Buffer::Marks), 8, frame.state, Interval::ANY)
                }
                _ => self.code.snapshot(now, Interval::new(0, i64::MAX)),
            };
        }
        self.advance(fuel, -1);
        self.pass_if_dominated(frame, next)?;
        // Only these methods have a fault looked into where it happened.
        if matches!(method, Method::Breadth { .. } | Method::Buckets) {
            self.store_cursor(Cursor::Current, frame.state);
        }
        let earlier = self.load_cursor(Cursor::Spent);
        self.spent = Some(self.code.compute(Alu::Add, earlier, frame.now));
        Ok(())
    }

    /// Breadth first, goes on to the states that the last level added; otherwise the kernel is done.
    fn begin_level(&mut self, frame: &Frame<'_>) -> Flow<()> {
        let step = match frame.tactic.method {
            Method::Breadth { step } => step,
            Method::Topological { .. } => 0,
            _ => return self.exit(Status::Done),
        };
        let [tail, limit, now] = [Cursor::Tail, Cursor::Limit, Cursor::Now].map(|cursor| frame.cursor(cursor));
        if frame.tactic.defers_modes {
            let is_complete = self.code.with(Alu::Equal, frame.cursor(Cursor::Log), 0);
            self.exit_unless(is_complete, Status::Paused)?;
        }
        let is_more = self.code.compute(Alu::NotEqual, tail, limit);
        self.exit_unless(is_more, Status::Done)?;
        if frame.tactic.halt == Halt::AfterBestEnds {
            let found = self.load_cursor(Cursor::Found);
            let is_open = self.code.with(Alu::Equal, found, 0);
            self.exit_unless(is_open, Status::Done)?;
        }
        let (later, last) = (self.code.with(Alu::Add, now, step), self.load_cursor(Cursor::Last));
        let is_worth_it = self.code.compute(Alu::LessOrEqual, later, last);
        self.exit_unless(is_worth_it, Status::Done)?;
        self.code.assign(now, later);
        self.code.assign(limit, tail);
        Ok(())
    }

    /// Puts the variables of `frame.state` into the environment.
    pub(super) fn unpack(&mut self, frame: &mut Frame<'_>) {
        (frame.mode, frame.codes) = (Vec::new(), Vec::new());
        let Frame { layout, packing, state, .. } = *frame;
        let mode = self.code.with(Alu::Shr, state, packing.dense_bits.into());
        let first = self.code.with(Alu::Mul, mode, packing.mode_words as i64);
        for word in 0..packing.mode_words {
            let place = self.code.with(Alu::Add, first, word as i64);
            frame.mode.push(self.code.load(Array::Buffer(Buffer::Modes), 8, place, Interval::ANY));
        }
        for part in &packing.parts {
            let lowered = self.code.with(Alu::Shr, part.word.map_or(state, |word| frame.mode[word]), part.shift.into());
            let field = self.code.with(Alu::And, lowered, part.mask());
            let code = self.code.with(Alu::Add, field, part.bias());
            frame.codes.push(self.code.narrow(code, part.range));
        }
        if layout.is_opaque {
            return;
        }
        let ranges: Vec<Interval> = layout.inputs.iter().flat_map(|(_, form)| form.ranges(self.shape)).collect();
        let (mut codes, mut inputs) = (frame.codes.iter().copied(), self.read(Buffer::Inputs, &ranges).into_iter());
        self.env.extend(
            layout.fields.iter().map(|(var, form)| (Slot::Place(Place::Var(*var)), Term::assemble(form, &mut codes))),
        );
        self.env
            .extend(layout.inputs.iter().map(|(place, form)| (Slot::Place(*place), Term::assemble(form, &mut inputs))));
        if layout.overlay.is_some() {
            self.env.push((Slot::Board, Term::List(codes.map(|word| Term::Scalar(Kind::Word, word)).collect())));
        }
        frame.env.clone_from(&self.env);
    }

    pub(super) fn report_end(&mut self, frame: &Frame<'_>, end: [Reg; END_WORDS]) -> Flow<()> {
        self.observed.can_end = true;
        let used = self.load_cursor(Cursor::Ends);
        let used = self.write_at(Buffer::Ends, used, &end);
        self.store_cursor(Cursor::Ends, used);
        if frame.tactic.halt != Halt::Never {
            let one = self.code.constant(1);
            self.store_cursor(Cursor::Found, one);
        }
        if frame.tactic.halt == Halt::AtFirstEnd { self.exit(Status::Done) } else { Ok(()) }
    }

    /// Stores words from a place on, and returns the place after them.
    pub(super) fn write_at(&mut self, buffer: Buffer, start: Reg, words: &[Reg]) -> Reg {
        for (offset, word) in words.iter().enumerate() {
            let place = if offset == 0 { start } else { self.code.with(Alu::Add, start, offset as i64) };
            self.code.store(Array::Buffer(buffer), 8, place, *word);
        }
        self.code.with(Alu::Add, start, words.len() as i64)
    }
}
