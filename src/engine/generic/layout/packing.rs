//! Where each of a state's integers goes in the state's number.
//!
//! The low bits of the number hold the *dense* parts as they are. Whatever does not fit there makes up the *key*: a few
//! words that are numbered when first seen, and whose number fills the high bits. So the states of a cell and a little
//! more index a flat array, and a move that changes only dense parts never hashes.

use crate::engine::generic::kernel::Interval;

#[derive(Clone, Debug)]
pub(crate) struct Packing {
    pub(crate) parts: Vec<Part>,
    pub(crate) dense_bits: u32,
    /// One more than the greatest dense number.
    pub(crate) dense_size: u64,
    pub(crate) key_words: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) range: Interval,
    /// The word of the key that holds it; `None` if it is dense.
    pub(crate) word: Option<usize>,
    pub(crate) shift: u32,
}

/// What a search asks of the dense bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Density {
    /// The part that most moves change. `None` makes every part a part of the key.
    pub(crate) position: Option<usize>,
    /// The part that must have the lowest bits; the visited set is not indexed by it.
    pub(crate) counter: Option<usize>,
    /// Whether the position has the highest bits, so that numbers ascend with it. Otherwise it has the lowest.
    pub(crate) is_position_major: bool,
    /// The most bits of narrow parts that go below the position.
    pub(crate) narrow_bits: u32,
    /// The most bits for which the whole state may be dense.
    pub(crate) max_bits: u32,
}

/// Parts this narrow, such as a facing, sit below the position's cell, so that their entries share a cache line.
const NARROW: u32 = 2;

impl Part {
    pub(crate) fn bits(&self) -> u32 {
        self.range.bits()
    }

    /// What is taken off a value before it is packed.
    pub(crate) fn bias(&self) -> i64 {
        if self.bits() == 64 { 0 } else { self.range.low }
    }

    pub(crate) fn mask(&self) -> i64 {
        if self.bits() == 64 { -1 } else { Interval::of_bits(self.bits()).high }
    }

    /// The value, from the number or the word that holds it.
    #[inline]
    pub(crate) fn extract(&self, holder: i64) -> i64 {
        ((holder as u64 >> self.shift) as i64 & self.mask()).wrapping_add(self.bias())
    }
}

impl Packing {
    pub(crate) fn new(ranges: &[Interval], density: Density) -> Packing {
        let mut parts: Vec<Part> = ranges.iter().map(|&range| Part { range, word: None, shift: 0 }).collect();
        let (dense, loose) = split(&parts, density);
        let (mut dense_bits, mut dense_size) = (0, 1);
        for place in dense.into_iter().filter(|place| ranges[*place].bits() > 0) {
            parts[place].shift = dense_bits;
            dense_size = (parts[place].range.width() + 1) << dense_bits;
            dense_bits += parts[place].bits();
        }
        let mut filled: Vec<u32> = Vec::new();
        for part in loose.into_iter().filter(|place| ranges[*place].bits() > 0) {
            let part = &mut parts[part];
            let word = filled.iter().position(|filled| filled + part.bits() <= 64).unwrap_or_else(|| {
                filled.push(0);
                filled.len() - 1
            });
            (part.word, part.shift) = (Some(word), filled[word]);
            filled[word] += part.bits();
        }
        Packing { parts, dense_bits, dense_size, key_words: filled.len() }
    }

    /// Where the key holds some parts: the places of their bits, counted through all the key's words.
    pub(crate) fn bits(&self, parts: std::ops::Range<usize>) -> impl Iterator<Item = u32> + '_ {
        let of_part = |part: &Part| {
            let first = part.word.map(|word| 64 * word as u32 + part.shift);
            first.map_or(0..0, |first| first..first + part.bits())
        };
        self.parts[parts].iter().flat_map(of_part)
    }

    /// Where the key holds one bit of a bit set, whose 64-bit words are the parts from `first` on.
    pub(crate) fn bit(&self, first: usize, bit: usize) -> u32 {
        self.bits(first + bit / 64..first + bit / 64 + 1).nth(bit % 64).expect("the part has the bit")
    }

    /// Returns the dense number, and writes the key's words.
    #[inline]
    pub(crate) fn pack(&self, codes: &[i64], key: &mut [i64]) -> i64 {
        key.fill(0);
        let mut dense = 0;
        for (part, code) in self.parts.iter().zip(codes) {
            *part.word.map_or(&mut dense, |word| &mut key[word]) |= code.wrapping_sub(part.bias()) << part.shift;
        }
        dense
    }

    /// The integer at `place` in the state with this number. `keys` holds the words of every key.
    #[inline]
    pub(crate) fn code(&self, place: usize, state: i64, keys: &[i64]) -> i64 {
        let part = &self.parts[place];
        part.extract(part.word.map_or(state, |word| keys[(state >> self.dense_bits) as usize * self.key_words + word]))
    }
}

/// The dense parts from the lowest bits up, and the parts of the key.
fn split(parts: &[Part], density: Density) -> (Vec<usize>, Vec<usize>) {
    let bits = |places: &[usize]| places.iter().map(|place| parts[*place].bits()).sum::<u32>();
    let is_placed = |place: &usize| [density.position, density.counter].contains(&Some(*place));
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for place in (0..parts.len()).filter(|place| !is_placed(place)) {
        let is_narrow = parts[place].bits() <= NARROW && bits(&below) + parts[place].bits() <= density.narrow_bits;
        if density.position.is_some() && is_narrow { below.push(place) } else { above.push(place) }
    }
    let position: Vec<usize> = density.position.into_iter().collect();
    let fits = bits(&above) == 0 || bits(&below) + bits(&position) + bits(&above) <= density.max_bits;
    let (whole, loose) = if fits { (above, Vec::new()) } else { (Vec::new(), above) };
    let (inner, outer) = if density.is_position_major { (whole, position) } else { (position, whole) };
    (density.counter.into_iter().chain(below).chain(inner).chain(outer).collect(), loose)
}
