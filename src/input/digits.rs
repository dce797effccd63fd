//! The tight loop over a row of numbers. It takes only a number followed by one space, and leaves all else to the
//! general reader, so it decides nothing about what is legal.

use crate::value::Code;

/// The bytes whose spaces are found at once.
const BLOCK: usize = 64;
const WORD: usize = 8;
const ONES: u64 = 0x0101_0101_0101_0101;

/// A block, with a word to spare for looking past it.
type Block = [u8; BLOCK + WORD];

/// Fills `cells` from the start of `text` as far as it can. Returns the cells filled and the bytes taken.
pub(super) fn read_run<C: Code>(text: &[u8], cells: &mut [C]) -> (usize, usize) {
    let (mut filled, mut taken) = single_digits(text, cells);
    let mut are_short = true;
    while let Some(block) = text[taken..].first_chunk() {
        let window = taken.checked_sub(WORD).filter(|_| are_short).and_then(|before| text[before..].first_chunk());
        let short = window.and_then(short_numbers);
        are_short = window.is_none() && are_short || short.is_some();
        let (numbers, bytes) = match &short {
            Some(values) => take(block, &mut cells[filled..], |_, end| Some(values[end % BLOCK].into())),
            None => take(block, &mut cells[filled..], |start, end| number(block, start, end)),
        };
        if numbers == 0 {
            break;
        }
        (filled, taken) = (filled + numbers, taken + bytes);
    }
    (filled, taken)
}

/// Fills `cells` with the `value` that lies before each space of the block, until one is no code.
#[inline(always)]
fn take<C: Code>(block: &Block, cells: &mut [C], value: impl Fn(usize, usize) -> Option<i64>) -> (usize, usize) {
    // With the ends known beforehand, no number waits for the one before it.
    let (mut ends, mut start) = (spaces(block), 0);
    for (filled, cell) in cells.iter_mut().enumerate() {
        let end = ends.trailing_zeros() as usize;
        let Some(code) = (ends != 0).then(|| value(start, end)).flatten().and_then(C::narrow) else {
            return (filled, start);
        };
        (*cell, start, ends) = (code, end + 1, ends & (ends - 1));
    }
    (cells.len(), start)
}

/// If the block that ends `window` has only numbers of up to four digits, the value that ends before each of its bytes.
/// Every byte is treated alike and without a branch, so that the compiler works on many at once.
#[inline(never)]
fn short_numbers(window: &Block) -> Option<[i16; BLOCK]> {
    let mask = |holds: bool| 0u8.wrapping_sub(holds.into());
    let [mut units, mut hundreds, mut signs, mut faults] = [[0u8; BLOCK]; 4];
    // Told that these overlap, the compiler would carry each byte to the next turn, and not vectorise the loop.
    let shifted: [&[u8; BLOCK]; 6] = std::hint::black_box(std::array::from_fn(|steps| {
        window[WORD - steps..].first_chunk().expect("the window is a word longer")
    }));
    for place in 0..BLOCK {
        let back = |steps: usize| shifted[steps][place];
        let digit = |steps| back(steps).wrapping_sub(b'0');
        let (is_digit, is_minus) = (|steps| mask(digit(steps) < 10), |steps| mask(back(steps) == b'-'));
        let is_space = |steps| mask(back(steps) == b' ');
        // Whether the last two, three and four bytes are digits.
        let two = is_digit(1) & is_digit(2);
        let three = two & is_digit(3);
        let four = three & is_digit(4);
        units[place] = digit(1).wrapping_add((digit(2) & two).wrapping_mul(10));
        hundreds[place] = (digit(3) & three).wrapping_add((digit(4) & four).wrapping_mul(10));
        signs[place] = is_minus(2) & is_digit(1) | is_minus(3) & two | is_minus(4) & three | is_minus(5) & four;
        faults[place] = !(is_digit(0) & !four | is_space(0) & is_digit(1) | is_minus(0) & is_space(1));
    }
    (faults.iter().fold(0, |any, fault| any | fault) == 0).then(|| {
        std::array::from_fn(|place| {
            let sign = i16::from(signs[place].cast_signed());
            ((i16::from(units[place]) + 100 * i16::from(hundreds[place])) ^ sign) - sign
        })
    })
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
fn spaces(block: &Block) -> u64 {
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
fn number(block: &Block, start: usize, end: usize) -> Option<i64> {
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
fn digits(block: &Block, start: usize, length: usize) -> Option<i64> {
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
        for _ in 0..6000 {
            let longest = random.choice([1, 2, 3, 4, 5, 9, 18]).unwrap();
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
        assert!(total > 60_000, "the loop took only {total} numbers");
    }
}
