//! Sets of words in the heap. Each changes between three layouts by its contents, so that no size and no order of
//! insertion is slow:
//!
//! - *bits*, while the keys are dense and not negative. `LIMIT` is their number, and a kernel tests and sets them
//!   itself;
//! - *sorted*, laid out like a list, while insertions land near the end;
//! - a *tree* beside the array, otherwise.

use super::heap::{HEADER, Heap, LEN, LIMIT, array, items, reserve};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::generic::kernel::Memory;
use crate::value::Ones;

/// A sorted set moves at most this many items to make room for one.
const MAX_MOVED: usize = 96;
/// Up to this many items, a pass over them all is quicker than a binary search.
const FEW: usize = 12;

/// Whether so many keys in `least..=greatest` take little more room as bits, and a `usize` can count those.
#[inline]
fn is_dense(len: usize, least: i64, greatest: i64) -> bool {
    least >= 0 && greatest / 64 < 8 + 4 * len as i64 && isize::try_from(greatest).is_ok()
}

#[inline]
fn header(memory: &Memory, set: i64) -> (usize, usize) {
    let words = &memory[array(set)];
    (words[LEN] as usize, words[LIMIT] as usize)
}

#[inline]
pub(super) fn bits(memory: &Memory, set: i64) -> &[u64] {
    bytemuck::cast_slice(&memory[array(set)][HEADER..HEADER + header(memory, set).1 / 64])
}

/// The words of a list's or a set's array that mean anything.
#[inline]
pub(super) fn used_words(heap: &Heap, memory: &Memory, object: i64) -> usize {
    match header(memory, object) {
        _ if heap.tree(object).is_some() => HEADER,
        (len, 0) => HEADER + len,
        (_, limit) => HEADER + limit / 64,
    }
}

/// Whether the set is laid out like a list of its keys.
#[inline]
pub(super) fn is_sorted(heap: &Heap, memory: &Memory, set: i64) -> bool {
    header(memory, set).1 == 0 && heap.tree(set).is_none()
}

/// Appends the keys, ascending.
pub(super) fn list_keys(heap: &Heap, memory: &Memory, set: i64, keys: &mut Vec<i64>, budget: &Budget) -> Result<()> {
    let (len, limit) = header(memory, set);
    budget.reserve(8 * len + limit / 8)?;
    keys.reserve(len);
    match heap.tree(set) {
        Some(tree) => keys.extend(tree.iter()),
        None if limit == 0 => keys.extend_from_slice(items(memory, set)),
        None => keys.extend(Ones::new(bits(memory, set)).take(len).map(|key| key as i64)),
    }
    Ok(())
}

/// Writes the header and the words that every set with these keys is interned as.
pub(super) fn canonical(heap: &Heap, memory: &Memory, set: i64, words: &mut Vec<i64>, budget: &Budget) -> Result<()> {
    let (len, own) = (header(memory, set).0, bits(memory, set));
    let used = own.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1);
    words.extend([len as i64, 0]);
    if used > 0 && is_dense(len, 0, 64 * used as i64 - 1) {
        words[LIMIT] = 64 * used as i64;
        words.extend_from_slice(bytemuck::cast_slice(&own[..used]));
        return Ok(());
    }
    list_keys(heap, memory, set, words, budget)?;
    if len > 0 && is_dense(len, words[HEADER], words[HEADER + len - 1]) {
        let keys = words.split_off(HEADER);
        words[LIMIT] = (keys[len - 1] / 64 + 1) * 64;
        words.resize(HEADER + words[LIMIT] as usize / 64, 0);
        keys.iter().for_each(|key| words[HEADER + *key as usize / 64] |= 1 << (key % 64));
    }
    Ok(())
}

/// Gives a set these keys, which ascend, in the layout that suits them.
pub(super) fn fill(heap: &mut Heap, memory: &mut Memory, set: i64, keys: &[i64], budget: &Budget) -> Result<()> {
    heap.object(set).tree = None;
    memory.words_mut(array(set))[..HEADER].fill(0);
    let Some((_, greatest)) =
        keys.first().zip(keys.last()).filter(|(least, greatest)| is_dense(keys.len(), **least, **greatest))
    else {
        return heap.append(memory, set, keys, budget);
    };
    cover(memory, set, *greatest as usize + 1, budget)?;
    let words = memory.words_mut(array(set));
    keys.iter().for_each(|key| words[HEADER + *key as usize / 64] |= 1 << (key % 64));
    words[LEN] = keys.len() as i64;
    Ok(())
}

/// Gives an empty set the keys whose bits are set. Unless it must stay `as_bits`, few keys are kept sorted.
pub(super) fn fill_from_bits(
    heap: &mut Heap,
    memory: &mut Memory,
    set: i64,
    (bits, as_bits): (&[u64], bool),
    budget: &Budget,
) -> Result<()> {
    let len: usize = bits.iter().map(|word| word.count_ones() as usize).sum();
    if !as_bits && !is_dense(len, 0, 64 * bits.len() as i64) {
        return fill(heap, memory, set, &Ones::new(bits).map(|key| key as i64).collect::<Vec<i64>>(), budget);
    }
    cover(memory, set, 64 * bits.len(), budget)?;
    let words = memory.words_mut(array(set));
    words[HEADER..HEADER + bits.len()].copy_from_slice(bytemuck::cast_slice(bits));
    words[LEN] = len as i64;
    budget.tick(bits.len() as u64 / 2)
}

/// `fill`, for distinct keys in any order.
pub(super) fn fill_unsorted(
    heap: &mut Heap,
    memory: &mut Memory,
    set: i64,
    keys: &mut [i64],
    budget: &Budget,
) -> Result<()> {
    let least = keys.iter().copied().min().unwrap_or(0);
    match (0..keys.len()).max_by_key(|index| keys[*index]) {
        // Bits need only the greatest key to be last.
        Some(greatest) if is_dense(keys.len(), least, keys[greatest]) => keys.swap(greatest, keys.len() - 1),
        _ => keys.sort_unstable(),
    }
    fill(heap, memory, set, keys, budget)
}

/// Lengthens the bits of a set that is kept as bits, or is empty, to at least `limit`.
pub(super) fn cover(memory: &mut Memory, set: i64, limit: usize, budget: &Budget) -> Result<()> {
    let (old, new) = (HEADER + header(memory, set).1 / 64, HEADER + limit.div_ceil(64));
    if new > old {
        reserve(memory, array(set), new, budget)?;
        let words = memory.words_mut(array(set));
        words[old..new].fill(0);
        words[LIMIT] = 64 * (new - HEADER) as i64;
    }
    Ok(())
}

#[inline]
pub(super) fn contains(heap: &Heap, memory: &Memory, set: i64, key: i64) -> bool {
    match (heap.tree(set), header(memory, set).1) {
        (Some(tree), _) => tree.contains(&key),
        (None, 0) => items(memory, set).binary_search(&key).is_ok(),
        (None, limit) => (key as u64) < limit as u64 && bits(memory, set)[key as usize / 64] >> (key % 64) & 1 == 1,
    }
}

#[inline]
pub(super) fn insert(heap: &mut Heap, memory: &mut Memory, set: i64, key: i64, budget: &Budget) -> Result<()> {
    let words = memory.words_mut(array(set));
    let (len, end) = (words[LEN] as usize, HEADER + words[LEN] as usize);
    // Most calls are for a few sparse keys, with room for another.
    if words[LIMIT] != 0 || len >= FEW || end >= words.len() || is_dense(len + 1, key, key) || heap.tree(set).is_some()
    {
        return insert_anyhow(heap, memory, set, key, budget);
    }
    if words[HEADER..end].iter().all(|own| *own != key) {
        let mut carried = key;
        for own in &mut words[HEADER..end] {
            (*own, carried) = (carried.min(*own), carried.max(*own));
        }
        words[end] = carried;
        words[LEN] += 1;
    }
    Ok(())
}

#[inline(never)]
fn insert_anyhow(heap: &mut Heap, memory: &mut Memory, set: i64, key: i64, budget: &Budget) -> Result<()> {
    let (len, limit) = header(memory, set);
    if (limit > 0 || len == 0)
        && heap.tree(set).is_none()
        && ((key as u64) < limit as u64 || is_dense(len + 1, key, key))
    {
        if key as usize >= limit {
            cover(memory, set, key as usize + key as usize / 2 + 1, budget)?;
        }
        let words = memory.words_mut(array(set));
        let (word, bit) = (HEADER + key as usize / 64, 1 << (key % 64));
        words[LEN] += i64::from(words[word] & bit == 0);
        words[word] |= bit;
        return Ok(());
    }
    if limit > 0 {
        let mut keys = Vec::new();
        list_keys(heap, memory, set, &mut keys, budget)?;
        keys.insert(if key < 0 { 0 } else { len }, key);
        return fill(heap, memory, set, &keys, budget);
    }
    if heap.tree(set).is_none() {
        let Err(index) = items(memory, set).binary_search(&key) else { return Ok(()) };
        if len - index <= MAX_MOVED {
            reserve(memory, array(set), HEADER + len + 1, budget)?;
            let words = memory.words_mut(array(set));
            words.copy_within(HEADER + index..HEADER + len, HEADER + index + 1);
            words[HEADER + index] = key;
        } else {
            make_tree(heap, memory, set, budget)?;
        }
    }
    if heap.object(set).tree.as_mut().is_some_and(|tree| !tree.insert(key)) {
        return Ok(());
    }
    memory.words_mut(array(set))[LEN] += 1;
    // Only now and then, so that a set on the edge of being dense does not change its layout at every insertion.
    if (len + 1).is_power_of_two() && is_dense(len + 1, nth(heap, memory, set, 0), nth(heap, memory, set, len)) {
        let mut keys = Vec::new();
        list_keys(heap, memory, set, &mut keys, budget)?;
        fill(heap, memory, set, &keys, budget)?;
    }
    budget.tick(1)
}

fn make_tree(heap: &mut Heap, memory: &Memory, set: i64, budget: &Budget) -> Result<()> {
    budget.reserve(16 * header(memory, set).0)?;
    heap.object(set).tree = Some(Box::new(items(memory, set).iter().copied().collect()));
    Ok(())
}

pub(super) fn remove(heap: &mut Heap, memory: &mut Memory, set: i64, key: i64, budget: &Budget) -> Result<()> {
    if !contains(heap, memory, set, key) {
        return Ok(());
    }
    let (len, limit) = header(memory, set);
    if limit > 0 {
        memory.words_mut(array(set))[HEADER + key as usize / 64] ^= 1 << (key % 64);
    } else if heap.tree(set).is_none() {
        match items(memory, set).partition_point(|own| *own < key) {
            index if len - index <= MAX_MOVED => {
                memory.words_mut(array(set)).copy_within(HEADER + index + 1..HEADER + len, HEADER + index)
            }
            _ => make_tree(heap, memory, set, budget)?,
        }
    }
    heap.object(set).tree.iter_mut().for_each(|tree| _ = tree.remove(&key));
    memory.words_mut(array(set))[LEN] -= 1;
    Ok(())
}

/// The key at an index, which must be in range.
pub(super) fn nth(heap: &Heap, memory: &Memory, set: i64, index: usize) -> i64 {
    let (len, limit) = header(memory, set);
    let found = match heap.tree(set) {
        Some(tree) if index + 1 == len => tree.last().copied(),
        Some(tree) => tree.iter().nth(index).copied(),
        None if limit == 0 => items(memory, set).get(index).copied(),
        None if index + 1 == len => bits(memory, set)
            .iter()
            .zip(0..)
            .filter(|(word, _)| **word != 0)
            .last()
            .map(|(word, at): (&u64, i64)| 64 * at + i64::from(word.ilog2())),
        None => Ones::new(bits(memory, set)).nth(index).map(|key| key as i64),
    };
    found.expect("the index is in range")
}

/// Adds the keys of `other` to `set`, or else removes them. The two are different objects.
pub(super) fn combine(
    heap: &mut Heap,
    memory: &mut Memory,
    set: i64,
    other: i64,
    adds: bool,
    budget: &Budget,
) -> Result<()> {
    let ((len, limit), (other_len, other_limit)) = (header(memory, set), header(memory, other));
    if len == 0 && !adds {
        return Ok(());
    }
    if other_limit > 0 && (limit > 0 || (len == 0 && heap.tree(set).is_none())) {
        cover(memory, set, if adds { other_limit } else { 0 }, budget)?;
        let [own, theirs] = memory.fixed_pair(array(set), array(other));
        let (end, mut changed) = (HEADER + own[LIMIT].min(theirs[LIMIT]) as usize / 64, 0);
        for (own, theirs) in own[HEADER..end].iter_mut().zip(&theirs[HEADER..end]) {
            let flipped = theirs & if adds { !*own } else { *own };
            if flipped != 0 {
                *own ^= flipped;
                changed += i64::from(flipped.count_ones());
            }
        }
        own[LEN] += if adds { changed } else { -changed };
        return budget.tick(end as u64 / 16);
    }
    let mut keys = Vec::new();
    if !adds && len < other_len {
        list_keys(heap, memory, set, &mut keys, budget)?;
        keys.retain(|key| !contains(heap, memory, other, *key));
        return fill(heap, memory, set, &keys, budget);
    }
    list_keys(heap, memory, other, &mut keys, budget)?;
    keys.into_iter().try_for_each(|key| {
        if adds { insert(heap, memory, set, key, budget) } else { remove(heap, memory, set, key, budget) }
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::budget::Limits;
    use crate::engine::generic::runtime::new_memory;

    #[test]
    fn every_layout_holds_what_a_plain_set_does() {
        let (budget, mut random) = (Budget::new(Limits::default()), fastrand::Rng::with_seed(1));
        for span in [-5..60, 0..4000, 0..200_000, -1 << 40..1 << 40] {
            let (mut heap, mut memory) = (Heap::default(), new_memory());
            let (sets, mut plain) = ([0; 2].map(|_| heap.allocate(&mut memory)), [BTreeSet::new(), BTreeSet::new()]);
            for _ in 0..3000 {
                let (side, key) = (random.usize(0..2), random.i64(span.clone()));
                let (set, other) = (sets[side], plain[1 - side].clone());
                match random.u32(0..400) {
                    0 => combine(&mut heap, &mut memory, set, sets[1 - side], true, &budget)
                        .map(|()| plain[side].extend(other)),
                    1 => combine(&mut heap, &mut memory, set, sets[1 - side], false, &budget)
                        .map(|()| plain[side].retain(|key| !other.contains(key))),
                    2..100 => {
                        let key = plain[side].range(key..).next().copied().unwrap_or(key);
                        remove(&mut heap, &mut memory, set, key, &budget).map(|()| _ = plain[side].remove(&key))
                    }
                    _ => insert(&mut heap, &mut memory, set, key, &budget).map(|()| _ = plain[side].insert(key)),
                }
                .unwrap();
                let mut keys = Vec::new();
                list_keys(&heap, &memory, set, &mut keys, &budget).unwrap();
                assert!(
                    keys.iter().eq(&plain[side]) && contains(&heap, &memory, set, key) == plain[side].contains(&key)
                );
                assert!(keys.last().is_none_or(|last| nth(&heap, &memory, set, keys.len() - 1) == *last));
            }
        }
    }
}
