//! The tight loop over a row of numbers. It takes only a number followed by one space, and leaves all else to the
//! general reader, so it decides nothing about what is legal.

use crate::value::Code;

/// The bytes whose spaces are found at once.
const BLOCK: usize = 64;
const WORD: usize = 8;
const ONES: u64 = 0x0101_0101_0101_0101;

/// Fills `cells` from the start of `text` as far as it can. Returns the cells filled and the bytes taken.
pub(super) fn read_run<C: Code>(text: &[u8], cells: &mut [C]) -> (usize, usize) {
    let (mut filled, mut taken) = single_digits(text, cells);
    while let Some(block) = text[taken..].first_chunk::<{ BLOCK + WORD }>() {
        // With the ends known beforehand, no number waits for the one before it.
        let mut ends = spaces(block);
        let mut start = 0;
        while ends != 0 {
            let end = ends.trailing_zeros() as usize;
            let code = number(block, start, end).and_then(C::narrow);
            let (Some(cell), Some(code)) = (cells.get_mut(filled), code) else { return (filled, taken + start) };
            *cell = code;
            (filled, start, ends) = (filled + 1, end + 1, ends & (ends - 1));
        }
        if start == 0 {
            break;
        }
        taken += start;
    }
    (filled, taken)
}

/// Takes `1 0 0 9 ` four numbers at a time.
fn single_digits<C: Code>(text: &[u8], cells: &mut [C]) -> (usize, usize) {
    const ZEROS: u64 = u64::from_le_bytes(*b"0 0 0 0 ");
    const SPACES: u64 = 0xff00_ff00_ff00_ff00;
    let mut groups = 0;
    for (bytes, four) in text.as_chunks::<WORD>().0.iter().zip(cells.as_chunks_mut::<4>().0) {
        let digits = u64::from_le_bytes(*bytes) ^ ZEROS;
        if digits & SPACES != 0 || !are_digits(digits) {
            break;
        }
        *four = [0, 16, 32, 48].map(|shift| C::try_from((digits >> shift & 0xf) as i64).unwrap_or(C::OFF));
        groups += 1;
    }
    (4 * groups, WORD * groups)
}

/// A bit for each space in the block.
#[inline]
fn spaces(block: &[u8; BLOCK + WORD]) -> u64 {
    let flags: [u8; BLOCK] = std::array::from_fn(|place| u8::from(block[place] == b' '));
    // The multiplication gathers eight flags into the top byte.
    let gathered = flags
        .as_chunks::<WORD>()
        .0
        .iter()
        .map(|&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56);
    gathered.enumerate().fold(0, |bits, (place, eight)| bits | eight << (WORD * place))
}

/// The number of at most sixteen digits that fills `start..end`.
#[inline(always)]
fn number(block: &[u8; BLOCK + WORD], start: usize, end: usize) -> Option<i64> {
    let is_negative = block[start % BLOCK] == b'-';
    let start = start + usize::from(is_negative);
    let magnitude = match end.wrapping_sub(start) {
        length @ 1..=WORD => digits(block, start, length)?,
        length @ 9..=16 => digits(block, start, length - WORD)? * 100_000_000 + digits(block, end - WORD, WORD)?,
        _ => return None,
    };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The value of one to eight digits: pairs, then fours, then all, are each joined by one multiplication.
#[inline(always)]
fn digits(block: &[u8; BLOCK + WORD], start: usize, length: usize) -> Option<i64> {
    let bytes = u64::from_le_bytes(*block[start % BLOCK..].first_chunk()?);
    let digits = (bytes ^ (ONES * u64::from(b'0'))) << (8 * (WORD - length));
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    are_digits(digits).then_some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

/// Whether every byte is below ten.
#[inline(always)]
fn are_digits(word: u64) -> bool {
    (word | word.wrapping_add(ONES * (0x80 - 10))) & (ONES * 0x80) == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_only_what_the_standard_parser_reads_alike() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut total = 0;
        for _ in 0..3000 {
            let longest = random.choice([1, 1, 3, 9, 18]).unwrap();
            let mut text = Vec::new();
            for _ in 0..60 {
                text.extend((longest > 1 && random.u8(..4) == 0).then_some(b'-'));
                text.extend((0..random.usize(1..=longest)).map(|_| random.u8(b'0'..=b'9')));
                text.push(b' ');
            }
            let slip = random.usize(..text.len());
            text[slip] = random.choice(*b" -\n/:.\xb0\x000").unwrap();
            let mut cells = vec![0i64; random.usize(..70)];
            let (filled, taken) = read_run(&text, &mut cells);
            let words = str::from_utf8(&text[..taken]).unwrap().split_terminator(' ');
            assert_eq!(words.map(|word| word.parse().unwrap()).collect::<Vec<i64>>(), cells[..filled]);
            assert!(taken == 0 || text[taken - 1] == b' ');
            total += filled;
        }
        assert!(total > 30_000, "the loop took only {total} numbers");
    }
}
