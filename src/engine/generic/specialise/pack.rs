//! Packing the state in the environment into its number.

use super::flow::Join;
use super::frame::Frame;
use super::{Cursor, Flow, Site, Slot, Specialiser, Term};
use crate::engine::generic::kernel::{Alu, Buffer, Interval, Reg};
use crate::model::Place;

/// A state before its mode is numbered.
pub(super) struct Packed {
    /// Its number, were it in the mode of the state being expanded.
    pub(super) dense: Reg,
    pub(super) mode: Vec<Reg>,
}

impl Specialiser<'_, '_> {
    /// The state in the environment. `None`, with a note for the next attempt, if the layout is too narrow.
    pub(super) fn packed(&mut self, frame: &Frame<'_>) -> Flow<Option<Packed>> {
        let mut codes = Vec::new();
        let mut is_covered = true;
        for (var, form) in &frame.layout.fields {
            let slot = Slot::Place(Place::Var(*var));
            let term = self.get(slot);
            if term == frame.source(slot) {
                codes.extend_from_slice(&frame.codes[frame.layout.parts_of(*var).expect("it is a field")]);
            } else if form.join(&self.form(&term), self.shape) == *form {
                codes.extend(self.registers(&term, form)?);
            } else {
                self.observed.forms.push((*var, self.form(&term)));
                is_covered = false;
            }
        }
        if let Some(Term::List(words)) = self.find(Slot::Board).map(|_| self.get(Slot::Board)) {
            codes.extend(words.into_iter().map(|word| self.reg(word)).collect::<Flow<Vec<Reg>>>()?);
        }
        Ok(is_covered.then(|| self.pack(frame, &codes)))
    }

    /// The state with these integers: the source, with the parts that differ replaced.
    pub(super) fn pack(&mut self, frame: &Frame<'_>, codes: &[Reg]) -> Packed {
        let dense = self.repack(frame, codes, None, frame.state);
        let words = 0..frame.packing.mode_words;
        Packed { dense, mode: words.map(|word| self.repack(frame, codes, Some(word), frame.mode[word])).collect() }
    }

    /// The state's number. The host is asked for that of another mode.
    pub(super) fn number(&mut self, frame: &Frame<'_>, state: &Packed) -> Flow<Reg> {
        if state.mode == frame.mode {
            return Ok(state.dense);
        }
        let number = self.code.variable(state.dense);
        self.in_other_mode(frame, state, |this, low| {
            let site = this.site(Site::Intern);
            let mode = this.call_site(site, &state.mode)?;
            let high = this.code.with(Alu::Shl, mode, frame.packing.dense_bits.into());
            let whole = this.code.compute(Alu::Or, high, low);
            this.code.assign(number, whole);
            Ok(())
        })?;
        Ok(self.code.snapshot(number, Interval::of_bits(62)))
    }

    /// The number of a successor, unless the search defers it: then it goes into the log, and the code jumps.
    pub(super) fn number_or_defer(&mut self, frame: &Frame<'_>, state: &Packed, cost: Reg, done: Join) -> Flow<Reg> {
        if state.mode == frame.mode || !frame.tactic.defers_modes {
            return self.number(frame, state);
        }
        self.note_cost(frame, cost)?;
        self.in_other_mode(frame, state, |this, low| {
            this.observed.offers += this.free_turns;
            let total = this.code.compute(Alu::Add, frame.now, cost);
            this.append(Buffer::Log, frame.cursor(Cursor::Log), &[&[low, total], &state.mode[..]].concat());
            this.jump(done)
        })?;
        Ok(state.dense)
    }

    /// Runs `inner`, on the dense bits of the state, if its mode is not the source's.
    fn in_other_mode(
        &mut self,
        frame: &Frame<'_>,
        state: &Packed,
        inner: impl FnOnce(&mut Self, Reg) -> Flow<()>,
    ) -> Flow<()> {
        self.block(|this, same_mode| {
            let differences: Vec<Reg> =
                state.mode.iter().zip(&frame.mode).map(|(new, old)| this.code.compute(Alu::Xor, *new, *old)).collect();
            let differs = this.any_bit(&differences);
            this.guard(differs, true, same_mode)?;
            let low = this.code.with(Alu::And, state.dense, Interval::of_bits(frame.packing.dense_bits).high);
            inner(this, low)
        })
    }

    /// The dense number, or one word of the mode, with the parts that differ from the source's replaced.
    fn repack(&mut self, frame: &Frame<'_>, codes: &[Reg], word: Option<usize>, source: Reg) -> Reg {
        let (mut kept, mut changed, mut holder) = (false, 0, self.code.constant(0));
        for ((part, new), old) in frame.packing.parts.iter().zip(codes).zip(&frame.codes) {
            if part.word != word || part.bits() == 0 {
                continue;
            }
            if new == old {
                kept = true;
                continue;
            }
            changed |= part.mask() << part.shift;
            let field = self.code.with(Alu::Sub, *new, part.bias());
            let field = self.code.with(Alu::Shl, field, part.shift.into());
            holder = self.code.compute(Alu::Add, field, holder);
        }
        let has_mode_above = word.is_none() && frame.packing.mode_words > 0;
        let rest = self.code.with(Alu::And, source, if kept || has_mode_above || changed == 0 { !changed } else { 0 });
        self.code.compute(Alu::Add, holder, rest)
    }
}
