//! Between the evaluator's values and a kernel's integers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heap::{HEADER, Heap, LEN, array, items};
use super::sets;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::Memory;
use crate::engine::generic::layout::{Form, Scalar, Table, is_atom, point_value};
use crate::value::{Board, Ones, Point, Set, Shape, Store, Value};

pub(crate) struct Converter<'c> {
    pub(crate) heap: &'c mut Heap,
    pub(crate) memory: &'c mut Memory,
    pub(crate) shape: Shape,
    pub(crate) budget: &'c Budget,
}

/// Whether a value has at most `most` lists, sets and records in it, counting each as often as it is shared. Converting
/// a value unshares them, and a small spec can share them exponentially often.
pub(crate) fn is_small_enough(value: &Value, most: &mut usize) -> bool {
    let mut inner = |items: &mut dyn Iterator<Item = Value>, count: usize| {
        let mut items = items.peekable();
        let is_flat = matches!(value, Value::List(_) | Value::Set(_)) && items.peek().is_none_or(is_atom);
        most.checked_sub(1 + count / 16).map(|left| *most = left).is_some()
            && (is_flat || items.all(|item| is_small_enough(&item, most)))
    };
    match value {
        Value::List(_) | Value::Set(_) => inner(&mut value.items(), value.count()),
        Value::Record(_, fields) => inner(&mut fields.iter().cloned(), fields.len()),
        _ => true,
    }
}

/// Whether converting a value, which unshares its parts, makes it not vastly larger than it is.
pub(crate) fn unshares_cheaply(value: &Value) -> bool {
    /// The size once unshared. `stored` grows by the size as it is.
    fn size(value: &Value, shared: &mut FxHashMap<*const Value, usize>, stored: &mut usize) -> usize {
        let items = if let Value::Set(set) = value { set.listed() } else { value.listed() };
        let Some(items) = items else { return 0 };
        let own = 1 + items.len() / 16;
        let is_record = matches!(value, Value::Record(..));
        if own == 1 && items.iter().all(is_atom) {
            *stored += 1;
            return 1;
        }
        if let Some(known) = shared.get(&items.as_ptr()) {
            return *known;
        }
        *stored += own;
        let nested = if is_record || !is_atom(&items[0]) { items } else { &[] };
        let whole = nested.iter().fold(own, |whole, item| whole.saturating_add(size(item, shared, stored)));
        shared.insert(items.as_ptr(), whole);
        whole
    }
    let mut stored = 0;
    size(value, &mut FxHashMap::default(), &mut stored) <= (1 << 20) + 16 * stored
}

/// Whether two values share their storage, and so are equal.
pub(super) fn is_same_object(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) | (Value::Record(_, a), Value::Record(_, b)) => Arc::ptr_eq(a, b),
        (Value::Set(a), Value::Set(b)) => Arc::ptr_eq(a, b),
        (Value::Grid(a), Value::Grid(b)) => Arc::ptr_eq(a, b),
        (Value::Costs(a), Value::Costs(b)) => Arc::ptr_eq(a, b),
        _ => false,
    }
}

impl Converter<'_> {
    /// Appends the value's integers. False, with some perhaps appended, if it does not have this form. The caller owns
    /// a reference to an object.
    #[inline]
    pub(crate) fn encode(&mut self, value: &Value, form: &Form, out: &mut Vec<i64>) -> Result<bool> {
        let mut push = |code: Option<i64>| code.map(|code| out.push(code)).is_some();
        Ok(match (form, value) {
            (Form::Scalar(..) | Form::Cell(_), _) => push(form.code(value, self.shape)),
            (Form::Known(known), _) => is_same_object(known, value) || known == value,
            (Form::Choice(values), _) => push(values.iter().position(|own| own == value).map(|index| index as i64)),
            (Form::Point { ranges, .. }, Value::Cell(point) | Value::Dir(point)) => {
                ranges.iter().zip(point.parts()).all(|(range, part)| push(range.has(part).then_some(part)))
            }
            (Form::Tuple(forms), Value::List(items)) | (Form::Fields(_, forms), Value::Record(_, items))
                if forms.len() == items.len() =>
            {
                forms
                    .iter()
                    .zip(items.iter())
                    .try_fold(true, |fits, (form, item)| if fits { self.encode(item, form, out) } else { Ok(false) })?
            }
            (Form::Bits(domain), Value::Set(set)) => {
                let start = out.len();
                out.resize(start + form.len(), 0);
                set.iter()
                    .all(|item| domain.binary_search(&item).map(|bit| out[start + bit / 64] |= 1 << (bit % 64)).is_ok())
            }
            _ => form.is_object() && push(self.word(value, form)?),
        })
    }

    /// The value in a word form, if it has that form.
    fn word(&mut self, value: &Value, form: &Form) -> Result<Option<i64>> {
        Ok(Some(match (form, value) {
            (Form::List(item), Value::List(values)) => {
                let Some(words) = self.words(values.iter(), item.as_deref())? else { return Ok(None) };
                let list = self.heap.allocate(self.memory);
                self.memory[array(list)] = words;
                self.heap.object(list).children =
                    if item.as_ref().is_some_and(|item| item.is_object()) { !0 } else { 0 };
                list
            }
            (Form::Set(item), Value::Set(set)) => return self.set(set, item.as_deref()),
            (Form::Record(_, forms), Value::Record(_, fields)) => {
                let words = fields
                    .iter()
                    .zip(forms.iter())
                    .map(|(field, form)| self.word(field, form))
                    .collect::<Result<Option<Vec<i64>>>>()?;
                let Some(words) = words else { return Ok(None) };
                let record = self.heap.list(self.memory, &words, self.budget)?;
                self.heap.object(record).children =
                    forms.iter().rev().fold(0, |mask, form| mask << 1 | u64::from(form.is_object()));
                record
            }
            (Form::Record(Form::TILE_TABLE, _), Value::Grid(grid)) => {
                self.budget.reserve(grid.shape().cells().saturating_mul(size_of::<Value>()))?;
                let tiles = grid.shape().indices().filter_map(|index| grid.at(index)).map(Value::Tile);
                return self.word(&Value::table(grid.shape(), tiles.collect()), form);
            }
            (Form::Table(table), _) => match self.table(value, table)? {
                Some(value) => self.heap.boxed(self.memory, value),
                None => return Ok(None),
            },
            (Form::Boxed, _) => self.heap.boxed(self.memory, value.clone()),
            _ => return Ok(form.code(value, self.shape)),
        }))
    }

    /// The array of a list of these values: its header, and their words.
    fn words<V: std::borrow::Borrow<Value>>(
        &mut self,
        values: impl Iterator<Item = V>,
        item: Option<&Form>,
    ) -> Result<Option<Vec<i64>>> {
        self.budget.reserve(16 * values.size_hint().0)?;
        let mut words = Vec::with_capacity(HEADER + values.size_hint().0);
        words.resize(HEADER, 0);
        for value in values {
            let word = match item {
                Some(item) if item.is_object() => self.word(value.borrow(), item)?,
                _ => item.and_then(|item| item.code(value.borrow(), self.shape)),
            };
            let Some(word) = word else { return Ok(None) };
            words.push(word);
        }
        words[LEN] = (words.len() - HEADER) as i64;
        self.budget.tick(1 + words.len() as u64 / 4)?;
        Ok(Some(words))
    }

    /// A set that the evaluator keeps as bits stays so, which a loop over `cells(S)` relies on.
    fn set(&mut self, set: &Set, item: Option<&Form>) -> Result<Option<i64>> {
        let object = self.heap.allocate(self.memory);
        if let (Some(bits), Some(Form::Cell(_))) = (set.cell_bits(self.shape), item) {
            sets::fill_from_bits(self.heap, self.memory, object, (bits, true), self.budget)?;
            return Ok(Some(object));
        }
        let Some(mut words) = self.words(set.iter(), item)? else { return Ok(None) };
        let keys = &mut words[HEADER..];
        if let Some(item) = item.filter(|item| item.is_object()) {
            for key in &mut *keys {
                let own = std::mem::replace(key, self.heap.intern(self.memory, *key, item, self.budget)?);
                self.heap.release(self.memory, own);
            }
            keys.sort_unstable();
        }
        sets::fill(self.heap, self.memory, object, keys, self.budget)?;
        Ok(Some(object))
    }

    /// The table with codes of the form's width.
    fn table(&self, value: &Value, table: &Table) -> Result<Option<Value>> {
        let (tiles, shape, store) = match value {
            Value::Grid(grid) => (Some(grid.kind()), grid.shape(), grid.store()),
            Value::Costs(costs) => (None, costs.shape(), costs.store()),
            _ => return Ok(None),
        };
        if (tiles, shape) != (table.tiles, table.shape.unwrap_or(self.shape)) || store.width() >= table.width {
            return Ok(((tiles, shape, store.width())
                == (table.tiles, table.shape.unwrap_or(self.shape), table.width))
                .then(|| value.clone()));
        }
        self.budget.reserve(shape.slots().saturating_mul(2 * table.width))?;
        let mut wider = value.clone();
        match &mut wider {
            Value::Grid(grid) => Arc::make_mut(grid).widen(table.width),
            Value::Costs(costs) => Arc::make_mut(costs).widen(table.width),
            _ => {}
        }
        Ok(Some(wider))
    }

    /// Takes `form.len()` integers.
    #[inline]
    pub(crate) fn decode(&self, form: &Form, codes: &mut &[i64]) -> Result<Value> {
        let mut next = || *codes.split_off_first().expect("a code for each of the form's integers");
        Ok(match form {
            Form::Scalar(..) | Form::Cell(_) => form.value(next(), self.shape),
            Form::Known(value) => value.clone(),
            Form::Choice(values) => values[next() as usize].clone(),
            Form::Point { is_cell, .. } => point_value(*is_cell, Point::new(next(), next(), next())),
            Form::Tuple(items) => {
                Value::List(Arc::new(items.iter().map(|item| self.decode(item, codes)).collect::<Result<_>>()?))
            }
            Form::Fields(id, fields) => {
                Value::Record(*id, Arc::new(fields.iter().map(|own| self.decode(own, codes)).collect::<Result<_>>()?))
            }
            Form::Bits(domain) => {
                let words: Vec<u64> = (0..form.len()).map(|_| next() as u64).collect();
                Value::set(Ones::new(&words).map(|bit| domain[bit].clone()))
            }
            Form::List(_) | Form::Set(_) | Form::Record(..) | Form::Table(_) | Form::Boxed => {
                self.value(form, next())?
            }
        })
    }

    fn value(&self, form: &Form, word: i64) -> Result<Value> {
        let values = |words: &[i64], item: Option<&Form>| {
            self.budget.reserve(size_of::<Value>() * words.len())?;
            let mut values = Vec::with_capacity(words.len());
            match item {
                Some(item) if item.is_object() => {
                    words.iter().try_for_each(|word| self.value(item, *word).map(|value| values.push(value)))?
                }
                Some(item) => values.extend(words.iter().map(|word| item.value(*word, self.shape))),
                None => {}
            }
            self.budget.tick(1).map(|()| values)
        };
        Ok(match form {
            Form::List(item) => Value::List(Arc::new(values(items(self.memory, word), item.as_deref())?)),
            Form::Set(item)
                if item.as_deref() == Some(&Form::ON_GRID)
                    && 64 * sets::bits(self.memory, word).len() > self.shape.slots() / 8 =>
            {
                let mut bits = sets::bits(self.memory, word).to_vec();
                bits.resize(self.shape.slots().div_ceil(64), 0);
                Value::Set(Set::from_cell_bits(self.shape, bits).into())
            }
            Form::Set(item) => {
                let ordered = self.heap.ordered(self.memory, word, item.as_deref(), self.budget)?;
                Value::Set(Set::from_ascending(values(&ordered, item.as_deref())?).compacted(self.shape).into())
            }
            Form::Record(Form::TILE_TABLE, forms) => {
                let (&[layers, rows, cols, list], Form::List(Some(tile))) = (items(self.memory, word), &forms[3])
                else {
                    unreachable!("a table has three sizes and its tiles")
                };
                let Form::Scalar(Scalar::Tile(kind), _) = **tile else { unreachable!("its tiles are of one kind") };
                let shape = Shape::new(layers as usize, rows as usize, cols as usize);
                self.budget.reserve(shape.slots())?;
                let mut store = Store::blank(shape.slots());
                shape.indices().zip(items(self.memory, list)).for_each(|(index, code)| store.set(index, *code));
                self.budget.tick(shape.cells() as u64 / 4)?;
                Value::Grid(Arc::new(Board::new(shape, kind, store)))
            }
            Form::Record(id, forms) => {
                let fields = forms.iter().zip(items(self.memory, word)).map(|(form, word)| self.value(form, *word));
                Value::Record(*id, Arc::new(fields.collect::<Result<_>>()?))
            }
            Form::Table(_) | Form::Boxed => self.memory.value(array(word)).clone(),
            _ => form.value(word, self.shape),
        })
    }

    /// `encode` for a part of a state, where equal values must have equal integers.
    #[inline]
    pub(crate) fn encode_interned(&mut self, value: &Value, form: &Form, out: &mut Vec<i64>) -> Result<bool> {
        let fits = self.encode(value, form, out)?;
        if let Some(word) = out.last_mut().filter(|_| fits && form.is_object()) {
            let own = std::mem::replace(word, self.heap.intern(self.memory, *word, form, self.budget)?);
            self.heap.release(self.memory, own);
        }
        Ok(fits)
    }
}
