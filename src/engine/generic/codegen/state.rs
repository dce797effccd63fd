//! Between a state's number and the variables in the environment.

use super::{Codegen, Flow, Name, Term, cells, flow, host, objects, term};
use crate::engine::generic::ir::Place;
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, Form, Packing, Scalar};
use crate::engine::generic::runtime::{KEYS, Site, Status};

/// The state being expanded.
pub(crate) struct Source<'p> {
    packing: &'p Packing,
    pub(crate) number: Reg,
    /// Its integers, and the words of its key.
    codes: Vec<Reg>,
    key: Vec<Reg>,
    /// The term of each of the layout's fields.
    fields: Vec<Term>,
}

/// A state before its key is numbered.
pub(crate) struct Packed {
    /// Its number, if its key is the source's.
    pub(crate) number: Reg,
    pub(crate) key: Vec<Reg>,
}

impl<'p> Source<'p> {
    /// Binds the variables, and the board, of the state with this number.
    pub(crate) fn unpack(cg: &mut Codegen, packing: &'p Packing, number: Reg) -> Flow<Source<'p>> {
        let (keys, key_number) = (cg.array(KEYS), cg.code.with(Alu::Shr, number, packing.dense_bits.into()));
        let first = cg.code.with(Alu::Mul, key_number, packing.key_words as i64);
        let mut load = |word: usize| {
            let index = cg.code.with(Alu::Add, first, word as i64);
            cg.code.load(keys, 8, index, Interval::ANY)
        };
        let (key, mut codes): (Vec<Reg>, _) = ((0..packing.key_words).map(&mut load).collect(), Vec::new());
        for part in &packing.parts {
            let lowered = cg.code.with(Alu::Shr, part.word.map_or(number, |word| key[word]), part.shift.into());
            let field = cg.code.with(Alu::And, lowered, part.mask());
            let code = cg.code.with(Alu::Add, field, part.bias());
            codes.push(cg.code.assume_range(code, part.range));
        }
        let mut rest = codes.iter().copied();
        let fields: Vec<Term> = cg.layout.fields.iter().map(|(_, form)| Term::assemble(form, &mut rest)).collect();
        for ((var, _), field) in cg.layout.fields.iter().zip(&fields) {
            cg.interned.extend(if let Term::Object(_, object) = field { Some(*object) } else { None });
            cg.bind(Place::Var(*var), field.clone());
        }
        match cg.layout.board {
            BoardForm::Constant => {}
            BoardForm::Overlay(_) => {
                cg.bind(Place::Board, Term::Tuple(rest.map(|word| Term::Scalar(Scalar::Word, word)).collect()))
            }
            BoardForm::Mutable => {
                host::call(cg, Site::EnterBoard, &rest.collect::<Vec<Reg>>())?;
                cg.board_version += 1;
            }
        }
        Ok(Source { packing, number, codes, key, fields })
    }

    /// Whether the variables other than `moved` are as they were unpacked.
    pub(super) fn is_unchanged_but(&self, cg: &Codegen, moved: Place) -> bool {
        cg.layout
            .fields
            .iter()
            .zip(&self.fields)
            .all(|((var, _), own)| Place::Var(*var) == moved || cg.get(Place::Var(*var)) == *own)
    }

    /// The state in the environment. It faults if a variable has a cell off the grid. `None`, with a note for the next
    /// attempt, if the layout is too narrow for it.
    pub(crate) fn pack(&self, cg: &mut Codegen) -> Flow<Option<Packed>> {
        let (mut codes, mut is_covered) = (Vec::new(), true);
        for ((var, form), unchanged) in cg.layout.fields.iter().zip(&self.fields) {
            let own = cg.get(Place::Var(*var));
            if own == *unchanged {
                codes.extend_from_slice(&self.codes[cg.layout.parts_of(*var).expect("it is a field")]);
                continue;
            }
            let own = of_same_length(cg, own, form)?;
            let own = cells::on_grid(cg, own)?;
            if form.covers(&term::form(cg, &own), &cg.geometry) {
                codes.extend(term::identity(cg, &own, form)?);
            } else {
                cg.observed.forms.push((*var, term::form(cg, &own)));
                is_covered = false;
            }
        }
        if !is_covered {
            return Ok(None);
        }
        codes.extend(board_words(cg)?);
        let key = (0..self.packing.key_words).map(|word| self.repack(cg, &codes, Some(word), self.key[word])).collect();
        Ok(Some(Packed { number: self.repack(cg, &codes, None, self.number), key }))
    }

    /// The dense number, or one word of the key, with the parts that differ from the source's replaced.
    fn repack(&self, cg: &mut Codegen, codes: &[Reg], word: Option<usize>, source: Reg) -> Reg {
        let (mut keeps_some, mut changed, mut holder) =
            (word.is_none() && self.packing.key_words > 0, 0, cg.code.constant(0));
        for ((part, new), old) in self
            .packing
            .parts
            .iter()
            .zip(codes)
            .zip(&self.codes)
            .filter(|((part, _), _)| part.word == word && part.bits() > 0)
        {
            if new == old {
                keeps_some = true;
                continue;
            }
            changed |= part.mask() << part.shift;
            let field = cg.code.with(Alu::Sub, *new, part.bias());
            let field = cg.code.with(Alu::Shl, field, part.shift.into());
            holder = cg.code.compute(Alu::Add, field, holder);
        }
        let rest = cg.code.with(Alu::And, source, if keeps_some || changed == 0 { !changed } else { 0 });
        cg.code.compute(Alu::Add, holder, rest)
    }

    pub(super) fn has_key_of(&self, state: &Packed) -> bool {
        state.key == self.key
    }

    /// Runs `inner` on the dense bits and the key of a state, if its key is not the source's.
    pub(crate) fn if_other_key<'g, 'a>(
        &self,
        cg: &mut Codegen<'g, 'a>,
        state: &Packed,
        inner: impl FnOnce(&mut Codegen<'g, 'a>, Reg, &[Reg]) -> Flow<()>,
    ) -> Flow<()> {
        let differences: Vec<Reg> =
            state.key.iter().zip(&self.key).map(|(new, old)| cg.code.compute(Alu::Xor, *new, *old)).collect();
        let differs = super::bits::any_bit(cg, &differences);
        flow::when(cg, differs, |cg| {
            let dense = cg.code.with(Alu::And, state.number, Interval::of_bits(self.packing.dense_bits).high);
            inner(cg, dense, &state.key)
        })
    }

    /// A state's number. The host is asked for that of another key.
    pub(crate) fn number_of(&self, cg: &mut Codegen, state: &Packed) -> Flow<Reg> {
        if self.has_key_of(state) {
            return Ok(state.number);
        }
        let number = cg.code.variable(state.number);
        self.if_other_key(cg, state, |cg, dense, key| {
            host::pass_words(cg, key);
            let key = host::call(cg, Site::InternKey, &[])?;
            let high = cg.code.with(Alu::Shl, key, self.packing.dense_bits.into());
            let whole = cg.code.compute(Alu::Or, high, dense);
            cg.code.assign(number, whole);
            Ok(())
        })?;
        Ok(cg.code.snapshot(number, Interval::of_bits(62)))
    }
}

/// Guesses that a list in the state keeps its length, so that its items stay in the state's own bits.
fn of_same_length(cg: &mut Codegen, list: Term, field: &Form) -> Flow<Term> {
    let (Term::Object(Form::List(Some(item)), object), Form::Tuple(items)) = (&list, field) else { return Ok(list) };
    if cg.context.makes_no_guesses || items.is_empty() || item.is_object() {
        return Ok(list);
    }
    let len = objects::len(cg, *object);
    let is_same = cg.code.with(Alu::Equal, len, items.len() as i64);
    flow::exit_unless(cg, is_same, Status::Unforeseen)?;
    let load = |index: usize| {
        let index = cg.code.constant(index as i64);
        objects::item_at(cg, *object, index, item)
    };
    Ok(Term::Tuple((0..items.len()).map(load).collect()))
}

/// The integers that stand for the board in a state.
pub(super) fn board_words(cg: &mut Codegen) -> Flow<Vec<Reg>> {
    match cg.layout.board {
        BoardForm::Constant => Ok(Vec::new()),
        BoardForm::Overlay(_) => {
            let words = cg.named(Name::Place(Place::Board));
            term::registers(cg, &words, &term::form(cg, &words))
        }
        BoardForm::Mutable => Ok(vec![objects::call(cg, Site::InternBoard, &[])?]),
    }
}
