//! The layout of the table in which a recursion remembers its values.
//!
//! An entry is a stamp, the value, and the key if it is hashed. The stamp is twice the generation while the call
//! is under way, and one more once its value is known. An entry of any other generation is free, so forgetting all the
//! values costs nothing.

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};

/// The words before the entries. `MASK` is one less than the number of hashed ones, and `OWNER` is the list that keeps
/// those values alive that are objects.
pub(crate) const GENERATION: usize = 0;
pub(crate) const COUNT: usize = 1;
pub(crate) const MASK: usize = 2;
pub(crate) const OWNER: usize = 3;
pub(crate) const ENTRIES: usize = 4;
pub(crate) const FIRST_MASK: i64 = 15;
/// Each word of a key is mixed into the hash by this, and the upper half of the hash is used.
pub(crate) const MULTIPLIER: i64 = 0x9E37_79B9_7F4A_7C15u64 as i64;

/// The hashed entries: the index of the first, the words of a key, and those of a whole entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hashed {
    pub(crate) first: usize,
    pub(crate) key_words: usize,
    pub(crate) stride: usize,
}

/// The index of the entry with this key, or of the free one that it would get.
pub(super) fn probe(table: &[i64], Hashed { first, key_words, stride }: Hashed, key: &[i64]) -> usize {
    let hash = key.iter().fold(0, |hash: i64, word| (hash ^ word).wrapping_mul(MULTIPLIER));
    let mut entries = ((hash as u64 >> 32) as usize..).map(|number| first + (number & table[MASK] as usize) * stride);
    let ends = |at: &usize| {
        table[*at] >> 1 != table[GENERATION] || table[at + stride - key_words..][..key_words].iter().eq(key)
    };
    entries.find(ends).expect("the table is at most half full")
}

/// Doubles the hashed entries.
pub(super) fn rehash(table: &mut Vec<i64>, hashed: Hashed, budget: &Budget) -> Result<()> {
    let Hashed { first, key_words, stride } = hashed;
    let (count, generation) = (table[MASK] as usize + 1, table[GENERATION]);
    if count >= 1 << 31 {
        return Err(Diagnostic::limit("memory-limit", "a function has more than a billion values to remember"));
    }
    budget.reserve(16 * count * stride)?;
    budget.tick(count as u64)?;
    let (old, mask) = (table.split_off(first), 2 * count - 1);
    table.reserve_exact(2 * count * stride);
    table.resize(first + 2 * count * stride, 0);
    table[MASK] = mask as i64;
    for entry in old.chunks_exact(stride).take(count).filter(|entry| entry[0] >> 1 == generation) {
        let at = probe(table, hashed, &entry[stride - key_words..]);
        table[at..][..stride].copy_from_slice(entry);
    }
    Ok(())
}
