//! Seeded square inputs in the judges' formats.

use fastrand::Rng;

const SEED: u64 = 1;

/// Snaky Walk from corner to corner, with a `share` of the cells walls, but none near the start.
pub fn scattered_walls(side: usize, share: f64) -> String {
    let mut random = Rng::with_seed(SEED);
    characters(side, |row, col| match (row, col) {
        (0, 0) => 'S',
        _ if (row, col) == (side - 1, side - 1) => 'G',
        _ if row + col > 8 && random.f64() < share => '#',
        _ => '.',
    })
}

/// Snaky Walk along one corridor, three cells wide, that winds through the whole grid.
pub fn serpentine(side: usize) -> String {
    characters(side, |row, col| {
        let from_gap = if row % 8 == 3 { side - 1 - col } else { col };
        match (row, col) {
            (0, 0) => 'S',
            _ if (row, col) == (side - 2, side / 2) => 'G',
            _ if row % 4 == 3 && from_gap >= 3 => '#',
            _ => '.',
        }
    })
}

/// Zmija with a `share` of the cells apples.
pub fn apples(side: usize, share: f64) -> String {
    let mut random = Rng::with_seed(SEED);
    characters(side, |row, col| match () {
        () if (row, col) == (side - 1, 0) => 'Z',
        () if random.f64() < share => 'J',
        () => '.',
    })
}

/// Baby Shark with a `share` of the cells fish. Those near the shark are small, so that it grows to eat them all.
pub fn fish(side: usize, share: f64) -> String {
    let mut random = Rng::with_seed(SEED);
    let mut text = format!("{side}\n");
    for (row, col) in (0..side).flat_map(|row| (0..side).map(move |col| (row, col))) {
        let cell = match row.abs_diff(side / 2) + col.abs_diff(side / 2) {
            0 => 9,
            1..=3 => 1,
            _ if random.f64() < share => random.u8(1..=6),
            _ => 0,
        };
        text.extend([char::from(b'0' + cell), if col + 1 < side { ' ' } else { '\n' }]);
    }
    text
}

fn characters(side: usize, mut cell: impl FnMut(usize, usize) -> char) -> String {
    let mut text = format!("{side} {side}\n");
    for row in 0..side {
        text.extend((0..side).map(|col| cell(row, col)));
        text.push('\n');
    }
    text
}
