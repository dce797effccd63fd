//! A test of the tiles round a cell, as a circuit of threshold gates that runs over many cells at once. Each gate is a
//! loop over bytes with no branch, which the compiler turns into vector instructions.

use crate::value::{Point, Shape, pack_flags};

/// So many cells are tested together.
const CHUNK: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stencil {
    /// The cell at this step, which stays within the margin, has a code in one of these ranges. They do not overlap.
    Tile(Point, Vec<(i8, i8)>),
    /// At least so many of these hold. There are fewer than 256.
    AtLeast(usize, Vec<Stencil>),
}

impl Stencil {
    pub(crate) const ALWAYS: Stencil = Stencil::AtLeast(0, Vec::new());
    pub(crate) const NEVER: Stencil = Stencil::AtLeast(1, Vec::new());

    pub(crate) fn tile(step: Point, passes: impl Fn(i8) -> bool) -> Stencil {
        let mut ranges: Vec<(i8, i8)> = Vec::new();
        for code in (i8::MIN..=i8::MAX).filter(|code| passes(*code)) {
            match ranges.last_mut() {
                Some((_, last)) if *last + 1 == code => *last = code,
                _ => ranges.push((code, code)),
            }
        }
        // A range may run past the greatest code to the least.
        if let [(i8::MIN, last), .., (_, i8::MAX)] = ranges[..] {
            let (first, _) = ranges.pop().expect("there are two");
            ranges[0] = (first, last);
        }
        Stencil::Tile(step, ranges)
    }

    /// The gate, with the parts that are constant folded in.
    pub(crate) fn at_least(count: usize, mut parts: Vec<Stencil>) -> Stencil {
        let count = count.saturating_sub(parts.extract_if(.., |part| *part == Stencil::ALWAYS).count());
        parts.retain(|part| *part != Stencil::NEVER);
        match (count, parts.len()) {
            (0, _) => Stencil::ALWAYS,
            (1, 1) => parts.remove(0),
            (count, len) if count > len => Stencil::NEVER,
            _ => Stencil::AtLeast(count, parts),
        }
    }

    pub(crate) fn and(self, other: Stencil) -> Stencil {
        Stencil::at_least(2, vec![self, other])
    }

    pub(crate) fn or(self, other: Stencil) -> Stencil {
        Stencil::at_least(1, vec![self, other])
    }

    /// The passes over the bytes that it takes.
    pub(crate) fn size(&self) -> usize {
        match self {
            Stencil::Tile(_, ranges) => ranges.len(),
            Stencil::AtLeast(_, parts) => 2 + parts.iter().map(Stencil::size).sum::<usize>(),
        }
    }

    /// Appends the index of each cell that passes `items`, which fails in the margin, less many that fail this.
    pub(super) fn list_cells(&self, items: &Stencil, codes: &[i8], shape: Shape, out: &mut Vec<i64>) {
        if shape.cells() == 0 {
            return;
        }
        let size = self.size();
        let end = shape.row_start(shape.layers - 1, shape.rows - 1) + shape.cols;
        for first in (shape.row_start(0, 0)..end).step_by(CHUNK) {
            let (mut flags, len) = ([0; CHUNK], CHUNK.min(end - first));
            items.add_to(&mut flags[..len], (codes, first), shape);
            // A pass over the bytes takes about as long as the kernel's visit to one item.
            if usize::from(flags.iter().map(|flag| u16::from(*flag)).sum::<u16>()) > size {
                self.add_to(&mut flags[..len], (codes, first), shape);
                flags.iter_mut().for_each(|flag| *flag = u8::from(*flag == 2));
            }
            for (sixty_four, base) in flags.as_chunks::<64>().0.iter().zip((first..).step_by(64)) {
                let mut bits = pack_flags(sixty_four);
                while bits != 0 {
                    out.push((base + bits.trailing_zeros() as usize) as i64);
                    bits &= bits - 1;
                }
            }
        }
    }

    /// Adds 1 to the sum of each index, from `first` on, at which the gate holds.
    fn add_to(&self, sums: &mut [u8], (codes, first): (&[i8], usize), shape: Shape) {
        match self {
            Stencil::Tile(step, ranges) => {
                let offset = shape.offset(*step).expect("the step stays within the margin");
                let codes = &codes[first.wrapping_add_signed(offset)..][..sums.len()];
                for &(low, high) in ranges {
                    let passes = |code: i8| code.wrapping_sub(low) as u8 <= high.wrapping_sub(low) as u8;
                    sums.iter_mut().zip(codes).for_each(|(sum, code)| *sum += u8::from(passes(*code)));
                }
            }
            Stencil::AtLeast(count, parts) => {
                let (mut own, count) = ([0; CHUNK], *count as u8);
                parts.iter().for_each(|part| part.add_to(&mut own[..sums.len()], (codes, first), shape));
                sums.iter_mut().zip(&own).for_each(|(sum, own)| *sum += u8::from(*own >= count));
            }
        }
    }
}
