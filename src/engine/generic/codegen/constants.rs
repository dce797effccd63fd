//! The constant tables and objects of a kernel.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Codegen, Flow, Stop};
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg};
use crate::engine::generic::layout::{Form, locate};
use crate::engine::generic::runtime::Converter;
use crate::value::Value;

#[derive(Default)]
pub(crate) struct Constants {
    tables: FxHashMap<Key, Array>,
    /// By the address of a list, a set or a record, which is kept so that the address stays its own.
    shared: FxHashMap<usize, Shared>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Items(Vec<i64>),
    /// The index of each cell among these.
    Indices(Rc<[Value]>),
    /// A bit for each cell in the list or set at this address.
    CellBits(usize),
    /// The cells with tile codes in this range, ordered by code, and where each code starts among them.
    CellsByTile(Interval),
    TileStarts(Interval),
    /// By this divisor, of so many numbers from 0 on.
    Remainders(i64, i64),
}

struct Shared {
    _value: Value,
    form: Form,
    /// The value as an object, in each form that has been asked for.
    objects: Vec<(Form, i64)>,
}

fn address(value: &Value) -> Option<usize> {
    match value {
        Value::List(items) | Value::Record(_, items) => Some(Arc::as_ptr(items).addr()),
        Value::Set(set) => Some(Arc::as_ptr(set).addr()),
        Value::Grid(board) => Some(Arc::as_ptr(board).addr()),
        Value::Costs(costs) => Some(Arc::as_ptr(costs).addr()),
        _ => None,
    }
}

fn shared<'c>(cg: &'c mut Codegen, value: &Value) -> Option<&'c mut Shared> {
    let make = || Shared { _value: value.clone(), form: Form::word_of(value, &cg.geometry), objects: Vec::new() };
    Some(cg.context.constants.shared.entry(address(value)?).or_insert_with(make))
}

/// The least word form of a value, found once however large it is.
pub(super) fn word_form(cg: &mut Codegen, value: &Value) -> Form {
    let geometry = cg.geometry;
    shared(cg, value).map_or_else(|| Form::word_of(value, &geometry), |own| own.form.clone())
}

/// Whether the integers of a form depend on the board's shape.
fn has_indices(form: &Form) -> bool {
    match form {
        Form::Cell(_) | Form::Table(_) => true,
        Form::Tuple(items) | Form::Fields(_, items) => items.iter().any(has_indices),
        Form::List(item) | Form::Set(item) => item.as_deref().is_some_and(has_indices),
        Form::Record(_, fields) => fields.iter().any(has_indices),
        Form::Known(_) | Form::Scalar(..) | Form::Choice(_) | Form::Point { .. } | Form::Bits(_) | Form::Boxed => false,
    }
}

/// The integers of a value in a form. An object among them is immortal.
pub(super) fn encode(cg: &mut Codegen, value: &Value, form: &Form) -> Flow<Vec<i64>> {
    cg.context.bakes_shape |= has_indices(form);
    if form.is_object()
        && let Some(own) = shared(cg, value)
        && let Some((_, object)) =
            own.objects.iter().find(|(made, _)| made.is_stored_like(form) && form.is_stored_like(made))
    {
        return Ok(vec![*object]);
    }
    let (context, mut words) = (&mut *cg.context, Vec::new());
    let mut converter = Converter {
        heap: &mut context.runtime.heap,
        memory: &mut context.memory,
        shape: cg.geometry.shape,
        budget: cg.evaluator.budget,
    };
    if !converter.encode(value, form, &mut words).map_err(Stop::Limit)? {
        return cg.decline("a value does not fit the machine's integers");
    }
    if form.is_object() {
        converter.heap.make_immortal(converter.memory, words[0]);
        shared(cg, value).into_iter().for_each(|own| own.objects.push((form.clone(), words[0])));
    }
    Ok(words)
}

/// The array with this key, whose items `make` gives the first time.
pub(super) fn table<T: bytemuck::Pod>(cg: &mut Codegen, key: Key, make: impl FnOnce() -> Vec<T>) -> Reg {
    let context = &mut *cg.context;
    let array = *context.constants.tables.entry(key).or_insert_with(|| {
        let items = make();
        let mut words = vec![0; size_of_val(&items[..]).div_ceil(8)];
        bytemuck::cast_slice_mut(&mut words)[..items.len()].copy_from_slice(&items);
        context.memory.add(words)
    });
    cg.array(array)
}

pub(super) fn has_table(cg: &Codegen, key: &Key) -> bool {
    cg.context.constants.tables.contains_key(key)
}

/// An item of an array that never changes.
pub(super) fn load(cg: &mut Codegen, table: Reg, width: usize, index: Reg, range: Interval) -> Reg {
    cg.code.load_shared((table, 0), width, index, range)
}

/// `items[index - first]`, for an index that is known to be one of those.
pub(super) fn lookup(cg: &mut Codegen, items: &[i64], first: i64, index: Reg) -> Reg {
    let span = Interval::new(first, first + (items.len() as i64 - 1));
    let used = cg.code.range(index).meet(span).unwrap_or(Interval::one(first));
    let index = cg.code.assume_range(index, span);
    let live = &items[(used.low - first) as usize..=(used.high - first) as usize];
    let range = Interval::around(live.iter().copied()).expect("an interval is never empty");
    let slope = live.get(1).map_or(0, |second| second.wrapping_sub(live[0]));
    let result = if live.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == slope) {
        let scaled = cg.code.with(Alu::Mul, index, slope);
        cg.code.with(Alu::Add, scaled, live[0].wrapping_sub(used.low.wrapping_mul(slope)))
    } else if Interval::FLAG.covers(range) && live.len() <= 64 {
        let mask = live.iter().rev().fold(0, |mask: i64, flag| mask << 1 | flag);
        // A shift takes its count modulo 64, so a rotated mask needs no subtraction.
        let mask = cg.code.constant(mask.rotate_left(used.low.rem_euclid(64) as u32));
        bit(cg, mask, index)
    } else {
        let (table, index) =
            (table(cg, Key::Items(items.to_vec()), || items.to_vec()), cg.code.with(Alu::Sub, index, first));
        load(cg, table, 8, index, range)
    };
    cg.code.assume_range(result, range)
}

/// The item paired with a code, or `missing`. The pairs ascend.
pub(super) fn by_code(cg: &mut Codegen, code: Reg, pairs: &[(i64, i64)], missing: i64) -> Flow<Reg> {
    const MAX_SPAN: u64 = 1 << 16;
    let range = cg.code.range(code);
    let pairs: Vec<(i64, i64)> = pairs.iter().copied().filter(|(own, _)| range.has(*own)).collect();
    let keys = Interval::around(pairs.iter().map(|(own, _)| *own));
    match keys.filter(|keys| pairs.len() > 2 && keys.low > i64::MIN && keys.high < i64::MAX && keys.width() < MAX_SPAN)
    {
        Some(keys) => {
            let span = if range.width() < MAX_SPAN / 64 { range } else { Interval::new(keys.low - 1, keys.high + 1) };
            let mut items = vec![missing; span.width() as usize + 1];
            pairs.iter().for_each(|(own, item)| items[(own - span.low) as usize] = *item);
            let raised = cg.code.with(Alu::Max, code, span.low);
            let clamped = cg.code.with(Alu::Min, raised, span.high);
            Ok(lookup(cg, &items, span.low, clamped))
        }
        None if pairs.len() > 16 => cg.decline("these values are too many and too far apart for a table"),
        None => Ok(pairs.into_iter().fold(cg.code.constant(missing), |rest, (own, item)| {
            let (is_it, item) = (cg.code.with(Alu::Equal, code, own), cg.code.constant(item));
            cg.code.select(is_it, item, rest)
        })),
    }
}

/// The bit of a word at an index, modulo 64.
pub(super) fn bit(cg: &mut Codegen, word: Reg, index: Reg) -> Reg {
    let shifted = cg.code.compute(Alu::Shr, word, index);
    cg.code.with(Alu::And, shifted, 1)
}

/// A bit for each index of the board: whether its cell is in the list or set.
pub(super) fn cell_bits(cg: &mut Codegen, cells: &Value) -> Reg {
    let shape = cg.baked_shape();
    shared(cg, cells);
    table(cg, Key::CellBits(address(cells).expect("a list or a set")), || match cells {
        Value::Set(set) if let Some(bits) = set.cell_bits(shape) => bits.to_vec(),
        _ => {
            let mut bits = vec![0u64; shape.slots().div_ceil(64)];
            cells
                .items()
                .filter_map(|cell| locate(shape, cell.point()))
                .for_each(|(index, _)| bits[index as usize / 64] |= 1 << (index % 64));
            bits
        }
    })
}

/// The index among `cells` of the cell at a board's index, or their number if it is not one of them.
pub(super) fn index_among(cg: &mut Codegen, cells: &Rc<[Value]>, index: Reg) -> Reg {
    let shape = cg.baked_shape();
    if let Some(index) = cg.code.value(index) {
        return cg
            .code
            .constant(cells.binary_search(&Value::Cell(shape.point(index as usize))).unwrap_or(cells.len()) as i64);
    }
    let table = table(cg, Key::Indices(Rc::clone(cells)), || {
        let mut indices = vec![cells.len() as i16; shape.slots()];
        cells
            .iter()
            .filter_map(|cell| shape.index(cell.point()))
            .zip(0..)
            .for_each(|(index, own)| indices[index] = own);
        indices
    });
    load(cg, table, 2, index, Interval::below(cells.len() + 1))
}
