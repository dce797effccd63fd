//! Where each of a state's integers goes in the state's number.
//!
//! The low bits of the number hold the *dense* parts as they are. Whatever does not fit there makes up the *mode*: a few
//! words that are numbered when first seen, and whose number fills the high bits. So a walker's states index a flat
//! array, and a move that changes only dense parts never hashes.

use crate::engine::generic::kernel::Interval;

#[derive(Clone, Debug)]
pub(crate) struct Packing {
    pub(crate) parts: Vec<Part>,
    pub(crate) dense_bits: u32,
    /// One more than the greatest dense number.
    pub(crate) dense_size: u64,
    pub(crate) mode_words: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) range: Interval,
    /// The word of the mode that holds it; `None` if it is dense.
    pub(crate) word: Option<usize>,
    pub(crate) shift: u32,
}

/// What a search asks of the dense bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Density {
    /// The part that most moves change. `None` makes every part a part of the mode.
    pub(crate) walker: Option<usize>,
    /// The part that must have the lowest bits; the marks are not indexed by it.
    pub(crate) counter: Option<usize>,
    /// Numbers must ascend with the walker's cell.
    pub(crate) in_reading_order: bool,
    /// The most bits for which the whole state may be dense.
    pub(crate) max_bits: u32,
}

/// Parts this narrow, such as a facing, sit below the walker's cell, so that their marks share a cache line.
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
        Packing { parts, dense_bits, dense_size, mode_words: filled.len() }
    }

    /// Returns the dense number, and writes the mode's words.
    #[inline]
    pub(crate) fn pack(&self, codes: &[i64], mode: &mut [i64]) -> i64 {
        mode.fill(0);
        let mut dense = 0;
        for (part, code) in self.parts.iter().zip(codes) {
            *part.word.map_or(&mut dense, |word| &mut mode[word]) |= code.wrapping_sub(part.bias()) << part.shift;
        }
        dense
    }

    /// The integer at `place` in the state with this number. `modes` holds the words of every mode.
    #[inline]
    pub(crate) fn code(&self, place: usize, state: i64, modes: &[i64]) -> i64 {
        let part = &self.parts[place];
        part.extract(
            part.word.map_or(state, |word| modes[(state >> self.dense_bits) as usize * self.mode_words + word]),
        )
    }
}

/// The dense parts from the lowest bits up, and the parts of the mode.
fn split(parts: &[Part], density: Density) -> (Vec<usize>, Vec<usize>) {
    let bits = |places: &[usize]| places.iter().map(|place| parts[*place].bits()).sum::<u32>();
    let is_placed = |place: &usize| [density.walker, density.counter].contains(&Some(*place));
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for place in (0..parts.len()).filter(|place| !is_placed(place)) {
        let is_narrow = parts[place].bits() <= NARROW && bits(&below) + parts[place].bits() <= NARROW + 1;
        if density.walker.is_some() && is_narrow { below.push(place) } else { above.push(place) }
    }
    let walker: Vec<usize> = density.walker.into_iter().collect();
    let fits = bits(&above) == 0 || bits(&below) + bits(&walker) + bits(&above) <= density.max_bits;
    let (whole, loose) = if fits { (above, Vec::new()) } else { (Vec::new(), above) };
    let (inner, outer) = if density.in_reading_order { (whole, walker) } else { (walker, whole) };
    (density.counter.into_iter().chain(below).chain(inner).chain(outer).collect(), loose)
}
