//! Lists, sets and records as arrays of words, shared by reference counts and copied on write.
//!
//! A kernel's registers only borrow objects. Each is owned by a *slot*: one for every variable, and one for every place
//! in the code that makes an object. Putting an object into a slot releases the one that was there, so a jump out of a
//! move or a loop has nothing to clean up, and what is left over is bounded by the size of the kernel. An object whose
//! count is 1 is changed in place.
//!
//! An *interned* object is immortal and unique for its contents, so its number can stand in a state or a set.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::slice::from_ref;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{COUNTS, Slot, sets};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::{Array, Memory};
use crate::engine::generic::layout::Form;
use crate::value::Value;

/// The words before an object's items: their number, and for a set that is kept as bits the number of bits.
pub(crate) const LEN: usize = 0;
pub(crate) const LIMIT: usize = 1;
pub(crate) const HEADER: usize = 2;
/// A count that releases never bring to 1.
const IMMORTAL: i64 = 1 << 60;

#[derive(Default)]
pub(crate) struct Heap {
    /// By the number of the array.
    objects: Vec<Object>,
    free: Vec<Array>,
    /// 0 for none, which is the number of no object.
    slots: Vec<i64>,
    /// Open addressing, with the upper half of a hash above an object's number.
    interned: Vec<u64>,
    interned_count: usize,
    interned_values: FxHashMap<Value, i64>,
    /// Room for the words of the object being interned.
    spare: Vec<i64>,
}

#[derive(Default)]
pub(super) struct Object {
    /// A bit for each of a record's fields that is an object; all bits for a list of objects.
    pub(super) children: u64,
    /// The items of a large sparse set.
    #[expect(clippy::box_collection, reason = "nearly every object has none, and there may be millions")]
    pub(super) tree: Option<Box<BTreeSet<i64>>>,
    is_interned: bool,
    is_boxed: bool,
}

#[inline]
pub(super) fn array(object: i64) -> Array {
    Array(object as usize)
}

/// The items of a list, or of a set that is kept sorted.
#[inline]
pub(super) fn items(memory: &Memory, object: i64) -> &[i64] {
    let words = &memory[array(object)];
    &words[HEADER..HEADER + words[LEN] as usize]
}

/// Makes an array at least `size` words long.
#[inline]
pub(super) fn reserve(memory: &mut Memory, array: Array, size: usize, budget: &Budget) -> Result<()> {
    if memory[array].len() < size { grow(memory, array, size, budget) } else { Ok(()) }
}

#[inline(never)]
fn grow(memory: &mut Memory, array: Array, size: usize, budget: &Budget) -> Result<()> {
    let held = memory[array].len();
    let size = size.max(held + if held < 1 << 16 { held } else { held / 4 }).max(8);
    budget.reserve((size - held).saturating_mul(8))?;
    if size > 64 * held.max(1 << 10) {
        // Fresh zeros cost nothing until their pages are touched.
        let old = std::mem::replace(&mut memory[array], vec![0; size]);
        memory[array][..held].copy_from_slice(&old);
    }
    memory[array].resize(size, 0);
    Ok(())
}

impl Heap {
    pub(crate) fn new_slot(&mut self) -> Slot {
        self.slots.push(0);
        Slot(self.slots.len() - 1)
    }

    #[inline]
    pub(super) fn object(&mut self, object: i64) -> &mut Object {
        &mut self.objects[object as usize]
    }

    #[inline]
    pub(super) fn tree(&self, set: i64) -> Option<&BTreeSet<i64>> {
        self.objects[set as usize].tree.as_deref()
    }

    /// An empty list or set, whose one reference the caller owns.
    #[inline]
    pub(super) fn allocate(&mut self, memory: &mut Memory) -> i64 {
        let array = self.free.pop().unwrap_or_else(|| self.add(memory, vec![0; 8]));
        memory.words_mut(array)[..HEADER].fill(0);
        memory.words_mut(COUNTS)[array.0] = 1;
        array.0 as i64
    }

    /// Gives the slot an empty list or set: its last one again, if nothing else refers to that.
    #[inline]
    pub(super) fn renew(&mut self, memory: &mut Memory, slot: Slot) -> i64 {
        let old = self.slots[slot.0];
        if old != 0
            && memory[COUNTS][old as usize] == 1
            && matches!(self.object(old), Object { children: 0, tree: None, is_boxed: false, .. })
        {
            memory.words_mut(array(old))[..HEADER].fill(0);
            return old;
        }
        let new = self.allocate(memory);
        self.put(memory, slot, new)
    }

    /// The object in a slot that has one.
    #[inline]
    pub(super) fn held(&self, slot: Slot) -> i64 {
        self.slots[slot.0]
    }

    /// The slot's object, which is first replaced by a copy if anything else refers to it.
    pub(super) fn unshared(&mut self, memory: &mut Memory, slot: Slot, budget: &Budget) -> Result<i64> {
        match self.held(slot) {
            own if memory[COUNTS][own as usize] == 1 => Ok(own),
            shared => self.copy(memory, shared, budget).map(|copy| self.put(memory, slot, copy)),
        }
    }

    #[cold]
    fn add(&mut self, memory: &mut Memory, words: Vec<i64>) -> Array {
        let array = memory.add(words);
        self.objects.resize_with(array.0 + 1, Object::default);
        if memory[COUNTS].len() <= array.0 {
            memory[COUNTS].resize(2 * array.0, 0);
        }
        array
    }

    /// A list of these words.
    pub(super) fn list(&mut self, memory: &mut Memory, words: &[i64], budget: &Budget) -> Result<i64> {
        let list = self.allocate(memory);
        self.append(memory, list, words, budget)?;
        Ok(list)
    }

    /// Appends words without counting any reference.
    #[inline]
    pub(super) fn append(&mut self, memory: &mut Memory, list: i64, more: &[i64], budget: &Budget) -> Result<()> {
        let end = HEADER + memory[array(list)][LEN] as usize;
        reserve(memory, array(list), end + more.len(), budget)?;
        let words = memory.words_mut(array(list));
        words[end..end + more.len()].copy_from_slice(more);
        words[LEN] += more.len() as i64;
        budget.tick(more.len() as u64 / 16)
    }

    pub(super) fn boxed(&mut self, memory: &mut Memory, value: Value) -> i64 {
        let object = self.allocate(memory);
        memory.put_value(array(object), value);
        self.object(object).is_boxed = true;
        object
    }

    #[inline]
    pub(super) fn retain(&mut self, memory: &mut Memory, object: i64) {
        memory.words_mut(COUNTS)[object as usize] += 1;
    }

    /// Keeps an object for good.
    pub(crate) fn make_immortal(&mut self, memory: &mut Memory, object: i64) {
        memory.words_mut(COUNTS)[object as usize] = IMMORTAL;
    }

    #[inline]
    pub(super) fn release(&mut self, memory: &mut Memory, object: i64) {
        let count = &mut memory.words_mut(COUNTS)[object as usize];
        *count -= 1;
        if *count == 0 {
            self.destroy(memory, object);
        }
    }

    pub(super) fn release_twice(&mut self, memory: &mut Memory, object: i64) {
        (0..2).for_each(|_| self.release(memory, object));
    }

    fn destroy(&mut self, memory: &mut Memory, object: i64) {
        let Object { children, is_boxed, .. } = std::mem::take(self.object(object));
        if is_boxed {
            memory.take_value(array(object));
            memory[array(object)].resize(8, 0);
        }
        self.for_each_child(memory, object, children, Heap::release);
        self.free.push(array(object));
        // Tests then fail on any use of an object that has been freed and not yet reused.
        if cfg!(debug_assertions) {
            memory.words_mut(array(object)).fill(i64::MIN / 3);
        }
    }

    #[inline]
    fn for_each_child(
        &mut self,
        memory: &mut Memory,
        object: i64,
        children: u64,
        visit: impl Fn(&mut Heap, &mut Memory, i64),
    ) {
        if children != 0 {
            for index in (0..items(memory, object).len()).filter(|index| children >> (*index).min(63) & 1 == 1) {
                visit(self, memory, items(memory, object)[index]);
            }
        }
    }

    /// Counts a reference to each of these children of a new object.
    pub(super) fn adopt_children(&mut self, memory: &mut Memory, object: i64, children: u64) {
        self.object(object).children = children;
        self.for_each_child(memory, object, children, Heap::retain);
    }

    /// Hands the caller's reference to the slot.
    #[inline]
    pub(super) fn put(&mut self, memory: &mut Memory, slot: Slot, object: i64) -> i64 {
        match std::mem::replace(&mut self.slots[slot.0], object) {
            0 => {}
            old => self.release(memory, old),
        }
        object
    }

    #[inline]
    pub(super) fn keep(&mut self, memory: &mut Memory, slot: Slot, object: i64) -> i64 {
        self.retain(memory, object);
        self.put(memory, slot, object)
    }

    /// A list or a set with the same items, which the caller owns.
    pub(super) fn copy(&mut self, memory: &mut Memory, object: i64, budget: &Budget) -> Result<i64> {
        let (copy, size) = (self.allocate(memory), sets::used_words(self, memory, object));
        reserve(memory, array(copy), size, budget)?;
        let [from, to] = memory.fixed_pair(array(object), array(copy));
        to[..size].copy_from_slice(&from[..size]);
        let Object { children, tree, .. } = self.object(object);
        let (children, tree) = (*children, tree.clone());
        budget.tick(size as u64 / 16 + tree.as_ref().map_or(0, |tree| tree.len() as u64))?;
        *self.object(copy) = Object { children, tree, ..Object::default() };
        self.for_each_child(memory, copy, children, Heap::retain);
        Ok(copy)
    }

    /// Appends the items of `more`, which may be the list itself.
    pub(super) fn extend(&mut self, memory: &mut Memory, list: i64, more: i64, budget: &Budget) -> Result<()> {
        let mut words = std::mem::take(&mut self.spare);
        words.clear();
        words.extend_from_slice(items(memory, more));
        let children = self.object(more).children;
        self.for_each_child(memory, more, children, Heap::retain);
        self.object(list).children |= children;
        self.append(memory, list, &words, budget)?;
        self.spare = words;
        Ok(())
    }

    /// The order of two words of this form, as the language has it.
    pub(super) fn compare(&self, memory: &Memory, a: i64, b: i64, form: &Form, budget: &Budget) -> Result<Ordering> {
        if a == b || !form.is_object() {
            return Ok(a.cmp(&b));
        }
        // The last form stands for all further items.
        let in_turn = |a: &[i64], b: &[i64], forms: &[Form]| {
            budget.tick(1 + a.len().min(b.len()) as u64 / 8)?;
            for (index, (a, b)) in a.iter().zip(b).enumerate().filter(|(_, (a, b))| a != b) {
                let form = &forms[index.min(forms.len() - 1)];
                match if form.is_object() { self.compare(memory, *a, *b, form, budget)? } else { a.cmp(b) } {
                    Ordering::Equal => {}
                    order => return Ok(order),
                }
            }
            Ok(a.len().cmp(&b.len()))
        };
        match form {
            Form::List(item) => in_turn(items(memory, a), items(memory, b), item.as_deref().map_or(&[], from_ref)),
            Form::Record(_, fields) => in_turn(items(memory, a), items(memory, b), fields),
            Form::Set(item) => {
                let [a, b] = [a, b].map(|set| self.ordered(memory, set, item.as_deref(), budget));
                in_turn(&a?, &b?, item.as_deref().map_or(&[], from_ref))
            }
            _ => Ok(memory.value(array(a)).cmp(memory.value(array(b)))),
        }
    }

    pub(super) fn sort(&self, memory: &Memory, words: &mut [i64], item: &Form, budget: &Budget) -> Result<()> {
        budget.tick(words.len() as u64)?;
        if !item.is_object() {
            words.sort_unstable();
            return Ok(());
        }
        // A merge sort that a limit can stop: the library's may panic if its comparisons stop making sense.
        if words.len() > 1 {
            let (left, right) = words.split_at_mut(words.len() / 2);
            self.sort(memory, left, item, budget)?;
            self.sort(memory, right, item, budget)?;
            let (mut left, mut right, mut merged) = (&*left, &*right, Vec::new());
            while let ([a, ..], [b, ..]) = (left, right) {
                let side = if self.compare(memory, *a, *b, item, budget)?.is_le() { &mut left } else { &mut right };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
            words.copy_from_slice(&merged);
        }
        Ok(())
    }

    /// The items of a set in the language's order.
    pub(super) fn ordered(&self, memory: &Memory, set: i64, item: Option<&Form>, budget: &Budget) -> Result<Vec<i64>> {
        let mut words = Vec::new();
        sets::list_keys(self, memory, set, &mut words, budget)?;
        if let Some(item) = item.filter(|item| item.is_object()) {
            self.sort(memory, &mut words, item, budget)?;
        }
        Ok(words)
    }

    /// The interned object with the same contents. A word that is no object is its own.
    pub(crate) fn intern(&mut self, memory: &mut Memory, object: i64, form: &Form, budget: &Budget) -> Result<i64> {
        self.look_up(memory, object, form, true, budget)
    }

    /// `intern`. Unless it `may_add`, it gives 0, which is no object, where none is equal.
    pub(super) fn look_up(
        &mut self,
        memory: &mut Memory,
        object: i64,
        form: &Form,
        may_add: bool,
        budget: &Budget,
    ) -> Result<i64> {
        if !form.is_object() || self.object(object).is_interned {
            return Ok(object);
        }
        let mut words = std::mem::take(&mut self.spare);
        words.clear();
        let mut children = 0;
        match form {
            Form::Set(_) => sets::canonical(self, memory, object, &mut words, budget)?,
            Form::List(item) => {
                words.extend_from_slice(&memory[array(object)][..HEADER + items(memory, object).len()]);
                if let Some(item) = item.as_deref().filter(|item| item.is_object() && words.len() > HEADER) {
                    children = !0;
                    words[HEADER..].iter_mut().try_for_each(|word| {
                        self.look_up(memory, *word, item, may_add, budget).map(|own| *word = own)
                    })?;
                }
            }
            Form::Record(_, fields) => {
                words.extend_from_slice(&memory[array(object)][..HEADER + fields.len()]);
                children = self.object(object).children;
                words[HEADER..].iter_mut().zip(fields.iter()).try_for_each(|(word, field)| {
                    self.look_up(memory, *word, field, may_add, budget).map(|own| *word = own)
                })?;
            }
            _ if may_add => return Ok(self.intern_value(memory, object)),
            _ => return Ok(self.interned_values.get(memory.value(array(object))).copied().unwrap_or(0)),
        }
        let interned = match may_add {
            true => self.intern_words(memory, &words, children, budget),
            false if self.interned.is_empty() => Ok(0),
            false => Ok(self.probe(memory, &words, children).unwrap_or(0)),
        };
        self.spare = words;
        interned
    }

    fn intern_value(&mut self, memory: &mut Memory, object: i64) -> i64 {
        let interned = *self.interned_values.entry(memory.value(array(object)).clone()).or_insert(object);
        self.object(interned).is_interned = true;
        self.make_immortal(memory, interned);
        interned
    }

    /// The interned object with these words; or else the free place for it in `interned`, and its hash.
    #[inline]
    fn probe(&self, memory: &Memory, words: &[i64], children: u64) -> std::result::Result<i64, (usize, u64)> {
        let (hash, mask) =
            (FxBuildHasher.hash_one(words).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32, self.interned.len() - 1);
        let mut index = hash as usize & mask;
        while self.interned[index] != 0 {
            let (own, object) = (self.interned[index] >> 32, self.interned[index] as u32 as i64);
            if own == hash && memory[array(object)] == words && self.objects[object as usize].children == children {
                return Ok(object);
            }
            index = (index + 1) & mask;
        }
        Err((index, hash))
    }

    /// The interned object with this header and these items.
    pub(super) fn intern_words(
        &mut self,
        memory: &mut Memory,
        words: &[i64],
        children: u64,
        budget: &Budget,
    ) -> Result<i64> {
        budget.tick(1 + words.len() as u64 / 16)?;
        if 2 * self.interned_count >= self.interned.len() {
            let size = (4 * self.interned.len()).max(64);
            budget.reserve(8 * size)?;
            for entry in std::mem::replace(&mut self.interned, vec![0; size]).into_iter().filter(|entry| *entry != 0) {
                let free =
                    ((entry >> 32) as usize..).map(|index| index & (size - 1)).find(|index| self.interned[*index] == 0);
                self.interned[free.expect("the table has room")] = entry;
            }
        }
        let (index, hash) = match self.probe(memory, words, children) {
            Ok(object) => return Ok(object),
            Err(free) => free,
        };
        if self.objects.len() == self.objects.capacity() {
            budget.reserve(32 * self.objects.len())?;
        }
        let object = self.add(memory, words.to_vec()).0 as i64;
        *self.object(object) = Object { children, is_interned: true, ..Object::default() };
        self.make_immortal(memory, object);
        (self.interned[index], self.interned_count) = (hash << 32 | object as u64, self.interned_count + 1);
        Ok(object)
    }
}
