//! Reads fluents out of the words in which a kernel packs a state.
//!
//! The states that a search asks about in turn differ in few bits. So the reader keeps the last, and reads again only
//! the fluents whose bits have changed.

use std::ops::Range;

use smallvec::SmallVec;

use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ground::{Fluent, Fluents, Parts, Variable};
use crate::engine::generic::ir::Place;
use crate::engine::generic::layout::{BoardForm, Form, Packing};
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::expansion::{Expander, number_in};
use crate::value::{Ones, Tile, Value};

/// The most bits of a fluent whose every value is listed.
const MAX_BITS: u32 = 16;
/// In `Reader::owners`: no fluent that is read has this bit; or those that need the whole state do.
const UNREAD: u32 = u32::MAX;
const OPAQUE: u32 = u32::MAX - 1;

pub(super) struct Reader {
    fields: Vec<Field>,
    /// For each bit of the words, its place in `fields` and its weight in that field's number.
    owners: Vec<(u32, u32)>,
    /// The number that each field's bits make in the last state, and a bit for each field whose number has changed.
    numbers: Vec<u32>,
    changed: Vec<u64>,
    /// The fluents of variables that are kept in the heap, or in many bits.
    opaque: Vec<Fluent>,
    last: Vec<i64>,
    /// The value of each fluent in the last state.
    values: Vec<u16>,
}

/// A fluent that has bits of its own.
struct Field {
    fluent: Fluent,
    /// Counted through all the words, the lowest first.
    bits: SmallVec<[u32; 8]>,
    /// For each number that the bits can make.
    values: Vec<Option<u16>>,
}

impl Reader {
    /// It reads the `wanted` fluents, and begins at a start, whose words and values these are.
    pub(super) fn new(
        expander: &mut Expander<'_, '_, '_>,
        (fluents, wanted): (&Fluents, &[bool]),
        (words, values): (&[i64], &[u16]),
    ) -> Attempt<Reader> {
        let mut reader = Reader {
            fields: Vec::new(),
            owners: vec![(UNREAD, 0); 64 * words.len()],
            numbers: Vec::new(),
            changed: Vec::new(),
            opaque: Vec::new(),
            last: words.to_vec(),
            values: values.to_vec(),
        };
        for variable in fluents.variables.iter().filter(|own| wanted[own.fluents()].contains(&true)) {
            let layout = &expander.run.space.compiled.layout;
            let parts = match variable.place {
                Place::Var(var) => layout.parts_of(var).expect("a variable that differs between states is a field"),
                _ => layout.board_parts(),
            };
            match fields(expander, variable, parts.clone(), values)? {
                Some(fields) => fields.into_iter().filter(|own| wanted[own.fluent]).for_each(|field| {
                    for (place, bit) in field.bits.iter().enumerate() {
                        reader.owners[*bit as usize] = (reader.fields.len() as u32, 1 << place);
                    }
                    reader.numbers.push(number_in(words, &field.bits) as u32);
                    reader.fields.push(field);
                }),
                None => {
                    expander.run.space.packing.bits(parts).for_each(|bit| reader.owners[bit as usize].0 = OPAQUE);
                    reader.opaque.extend(variable.fluents().filter(|own| wanted[*own]));
                }
            }
        }
        reader.changed = vec![0; reader.fields.len().div_ceil(64)];
        Ok(reader)
    }

    /// Goes on to another state, and lists each fluent that differs with its old and its new value.
    #[inline]
    pub(super) fn read(
        &mut self,
        expander: &mut Expander<'_, '_, '_>,
        fluents: &Fluents,
        words: &[i64],
        changes: &mut Vec<(Fluent, u16, u16)>,
    ) -> Attempt<()> {
        let (mut has_opaque_change, mut is_foreseen) = (false, true);
        let mut set = |fluent: Fluent, value: Option<u16>| {
            let Some(new) = value else { return is_foreseen = false };
            let old = std::mem::replace(&mut self.values[fluent], new);
            changes.extend((old != new).then_some((fluent, old, new)));
        };
        for (index, (last, word)) in self.last.iter_mut().zip(words).enumerate() {
            let mut bits = (std::mem::replace(last, *word) ^ word) as u64;
            while bits != 0 {
                match self.owners[64 * index + bits.trailing_zeros() as usize] {
                    (field @ ..OPAQUE, weight) => {
                        self.numbers[field as usize] ^= weight;
                        self.changed[field as usize / 64] |= 1 << (field % 64);
                    }
                    (owner, _) => has_opaque_change |= owner == OPAQUE,
                }
                bits &= bits - 1;
            }
        }
        for index in Ones::new(&self.changed) {
            set(self.fields[index].fluent, self.fields[index].values[self.numbers[index] as usize]);
        }
        self.changed.iter_mut().for_each(|word| *word = 0);
        if has_opaque_change {
            expander.effort.spend(30 + 3 * self.opaque.len())?;
            let state = expander.state(words)?;
            self.opaque.iter().for_each(|fluent| set(*fluent, fluents.value_in(*fluent, &state)));
        }
        foreseen(is_foreseen)
    }
}

/// Faults unless a state is one that the operators can lead to, so that a search without the bound takes over.
pub(super) fn foreseen(is_foreseen: bool) -> Attempt<()> {
    debug_assert!(is_foreseen, "a move has no operator");
    if is_foreseen { Ok(()) } else { Err(Interrupt::Fault) }
}

/// The fields of those of a variable's fluents that the layout lets change. `None` if they have no bits of their own.
fn fields(
    expander: &mut Expander<'_, '_, '_>,
    variable: &Variable,
    parts: Range<usize>,
    start: &[u16],
) -> Attempt<Option<Vec<Field>>> {
    let space = &*expander.run.space;
    let (layout, packing) = (&space.compiled.layout, &space.packing);
    let form = if let Place::Var(var) = variable.place { layout.field(var) } else { None };
    let forms = match (variable.parts, form, &layout.board) {
        (Parts::Tiles, None, BoardForm::Overlay(overlay)) => {
            let kind = expander.run.search.starts.board.kind();
            let written = overlay.tiles.iter().map(|code| variable.place_of(&Value::Tile(Tile::new(kind, *code))));
            let field = |(place, cell): (usize, &Value)| {
                let fluent = variable.fluent(cell)?;
                let values = [Some(start[fluent])].into_iter().chain(written.clone()).collect();
                Some(Field { fluent, bits: expander.bits_of_cell(overlay, place), values })
            };
            return Ok(Some(overlay.cells.iter().enumerate().filter_map(field).collect()));
        }
        (Parts::Members, Some(Form::Bits(domain)), _) => {
            let field = |(place, item): (usize, &Value)| {
                Some(Field {
                    fluent: variable.fluent(item)?,
                    bits: [packing.bit(parts.start, place)][..].into(),
                    values: vec![Some(0), Some(1)],
                })
            };
            return Ok(Some(domain.iter().enumerate().filter_map(field).collect()));
        }
        (Parts::Whole, Some(form), _) => vec![form.clone()],
        (Parts::Items | Parts::Fields(_), Some(Form::Tuple(forms) | Form::Fields(_, forms)), _) => forms.clone(),
        _ => return Ok(None),
    };
    let (packing, mut first, mut fields) = (packing.clone(), parts.start, Vec::new());
    for (fluent, form) in variable.fluents().zip(&forms) {
        let own = first..first + form.len();
        first = own.end;
        let bits: SmallVec<[u32; 8]> = packing.bits(own.clone()).collect();
        if form.is_object() || bits.len() > MAX_BITS as usize {
            return Ok(None);
        }
        expander.effort.spend(4 << bits.len())?;
        let converter = expander.run.space.compiled.machine.converter(expander.effort.budget);
        let value = |number: i64| match codes(&packing, own.clone(), number) {
            Some(codes) => Ok(variable.place_of(&converter.decode(form, &mut &codes[..])?)),
            None => Ok(None),
        };
        fields.push(Field { fluent, values: (0..1 << bits.len()).map(value).collect::<Attempt<_>>()?, bits });
    }
    Ok(Some(fields))
}

/// The integers of some parts whose bits, put side by side, make this number. `None` if one is out of its range.
fn codes(packing: &Packing, parts: Range<usize>, mut number: i64) -> Option<Vec<i64>> {
    let mut codes = Vec::new();
    for part in &packing.parts[parts] {
        codes.push(Some((number & part.mask()).wrapping_add(part.bias())).filter(|code| part.range.has(*code))?);
        number >>= part.bits();
    }
    Some(codes)
}
