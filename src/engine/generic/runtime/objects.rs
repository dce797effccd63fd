//! Serves the host calls that need only the heap.

use std::mem;

use rustc_hash::FxHashSet;

use super::heap::{HEADER, array, items, reserve};
use super::{Heap, SCRATCH, Site, lists, memo, sets};
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::engine::generic::kernel::Memory;
use crate::eval::next_places;

/// `None` for any other call.
#[inline(always)]
pub(super) fn on_heap(
    site: &Site,
    [a, b]: [i64; 2],
    heap: &mut Heap,
    memory: &mut Memory,
    budget: &Budget,
) -> Result<Option<i64>, Diagnostic> {
    Ok(Some(match site {
        Site::Grow => reserve(memory, array(a), b as usize, budget).map(|()| 0)?,
        Site::Copy(slot) => heap.copy(memory, a, budget).map(|copy| heap.put(memory, *slot, copy))?,
        Site::CopyItem | Site::StoreObject => {
            let old = items(memory, a)[b as usize];
            let new = if matches!(site, Site::CopyItem) { heap.copy(memory, old, budget)? } else { memory[SCRATCH][0] };
            if matches!(site, Site::StoreObject) {
                heap.retain(memory, new);
            }
            memory.words_mut(array(a))[HEADER + b as usize] = new;
            heap.release(memory, old);
            new
        }
        Site::PushObject => {
            heap.retain(memory, b);
            heap.object(a).children = !0;
            heap.append(memory, a, &[b], budget).map(|()| 0)?
        }
        Site::Extend => heap.extend(memory, a, b, budget).map(|()| 0)?,
        Site::Compare(form) => heap.compare(memory, a, b, form, budget)? as i64 + 1,
        Site::Intern(form) => heap.intern(memory, a, form, budget)?,
        Site::Find(form) => heap.look_up(memory, a, form, false, budget)?,

        Site::Remove => sets::remove(heap, memory, a, b, budget).map(|()| 0)?,
        Site::Union | Site::Difference => {
            sets::combine(heap, memory, a, b, matches!(site, Site::Union), budget).map(|()| 0)?
        }
        &Site::Record { len, children, slot } => {
            // The old record may be all that keeps a child of the new one alive.
            let record = if children == 0 { heap.renew(memory, slot) } else { heap.allocate(memory) };
            reserve(memory, array(record), HEADER + len, budget)?;
            let [fields, words] = memory.fixed_pair(SCRATCH, array(record));
            words[HEADER..HEADER + len].copy_from_slice(&fields[..len]);
            words[super::LEN] = len as i64;
            heap.adopt_children(memory, record, children);
            if children == 0 { record } else { heap.put(memory, slot, record) }
        }
        Site::List(op, slot) => {
            lists::apply(*op, [a, b], heap, memory, budget).map(|list| heap.put(memory, *slot, list))?
        }
        Site::NextPlaces { are_subsets } => {
            let end = HEADER + items(memory, a).len();
            next_places(&mut memory.words_mut(array(a))[HEADER..end], are_subsets.then_some(b)).into()
        }
        Site::Probe(hashed) => memo::probe(&memory[array(a)], *hashed, &memory[SCRATCH][..hashed.key_words]) as i64,
        Site::Rehash(hashed) => memo::rehash(&mut memory[array(a)], *hashed, budget).map(|()| 0)?,
        Site::Sort(_) | Site::Distinct(..) | Site::Extreme(_) | Site::Items(..) | Site::Nth => {
            in_order(site, [a, b], heap, memory, budget)?
        }
        _ => return Ok(None),
    }))
}

/// Serves the calls that go through all the items of a list or a set.
#[inline(never)]
fn in_order(
    site: &Site,
    [a, b]: [i64; 2],
    heap: &mut Heap,
    memory: &mut Memory,
    budget: &Budget,
) -> Result<i64, Diagnostic> {
    match site {
        Site::Sort(item) => {
            let mut words = mem::take(&mut memory[array(a)]);
            let end = HEADER + words[super::LEN] as usize;
            let sorted = heap.sort(memory, &mut words[HEADER..end], item, budget);
            memory[array(a)] = words;
            sorted.map(|()| 0)
        }
        Site::Distinct(slot, item) => {
            let (words, mut seen) = (items(memory, a).to_vec(), FxHashSet::default());
            let mut words = words
                .into_iter()
                .map(|word| heap.intern(memory, word, item, budget))
                .collect::<Result<Vec<i64>, _>>()?;
            words.retain(|word| seen.insert(*word));
            let list = heap.list(memory, &words, budget)?;
            heap.object(list).children = if item.is_object() { !0 } else { 0 };
            Ok(heap.put(memory, *slot, list))
        }
        Site::Extreme(item) => {
            let words = items(memory, a);
            let better = |best: usize, index: usize| {
                let order = heap.compare(memory, words[index], words[best], item, budget)?;
                Ok(if order == [std::cmp::Ordering::Less, std::cmp::Ordering::Greater][b as usize] {
                    index
                } else {
                    best
                })
            };
            budget.tick(words.len() as u64 / 8)?;
            (1..words.len()).try_fold(0, better).map(|index| index as i64)
        }
        Site::Items(slot, item) => {
            let list = heap.renew(memory, *slot);
            let mut words = mem::take(&mut memory[array(list)]);
            words.truncate(HEADER);
            let listed = sets::list_keys(heap, memory, a, &mut words, budget);
            let sorted = if item.is_object() { heap.sort(memory, &mut words[HEADER..], item, budget) } else { Ok(()) };
            words[super::LEN] = (words.len() - HEADER) as i64;
            heap.object(list).children = if item.is_object() { !0 } else { 0 };
            memory[array(list)] = words;
            listed.and(sorted).map(|()| list)
        }
        _ => {
            memory.words_mut(SCRATCH)[0] = sets::nth(heap, memory, a, b as usize);
            budget.tick(1 + sets::bits(memory, a).len() as u64 / 16 + b as u64 / 16).map(|()| 0)
        }
    }
}
