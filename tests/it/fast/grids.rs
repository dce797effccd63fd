//! Seeded inputs for the shipped specs.

use fastrand::Rng;

/// Rows and columns: single rows and columns, small squares, and sides round a byte and a word of cells.
pub fn shape(rng: &mut Rng) -> (usize, usize) {
    let (short, long) = match rng.u8(..10) {
        0 => (1, rng.usize(2..=10)),
        1 => (rng.usize(1..=4), rng.usize(62..=66)),
        2 | 3 => (rng.usize(2..=9), rng.usize(7..=9)),
        4 => (rng.usize(2..=9), rng.usize(15..=17)),
        _ => (rng.usize(2..=6), rng.usize(2..=6)),
    };
    if rng.bool() { (short, long) } else { (long, short) }
}

/// Floor with `percent` of `filler`, and each of `marks` on a cell of its own; the last ones where cells are few.
pub fn scattered(rng: &mut Rng, (rows, cols): (usize, usize), marks: &str, (filler, percent): (char, u8)) -> String {
    let mut cells: Vec<char> = (0..rows * cols).map(|_| if rng.u8(..100) < percent { filler } else { '.' }).collect();
    cells.iter_mut().zip(marks.chars().rev()).for_each(|(cell, mark)| *cell = mark);
    rng.shuffle(&mut cells);
    let lines = cells.chunks(cols).map(|row| row.iter().chain(&['\n']).collect::<String>());
    format!("{rows} {cols}\n{}", lines.collect::<String>())
}

/// Few apples, because the reference engine keeps a board for each subset eaten.
pub fn zmija(rng: &mut Rng, shape: (usize, usize)) -> String {
    let apples = "J".repeat(rng.usize(..=if shape.0 * shape.1 > 60 { 3 } else { 6 }));
    let mut grid = scattered(rng, shape, &apples, ('.', 0));
    let corner = grid.len() - shape.1 - 1;
    grid.replace_range(corner..=corner, "Z");
    grid
}

pub fn snaky_walk(rng: &mut Rng, shape: (usize, usize)) -> String {
    let percent = rng.choice([0, 5, 10, 20, 30]).unwrap();
    scattered(rng, shape, "SG", ('#', percent))
}

/// A square sea, in which small fish are the commoner.
pub fn baby_shark(rng: &mut Rng, (rows, cols): (usize, usize), largest: u8) -> String {
    let (percent, shark) = (rng.choice([20, 50, 80, 100]).unwrap(), rng.usize(..rows * cols));
    let cell = |place: usize| {
        let fish =
            Some(rng.u8(1..=largest).min(rng.u8(1..=largest))).filter(|&size| size != 9 && rng.u8(..100) < percent);
        format!(
            "{}{}",
            if place == shark { 9 } else { fish.unwrap_or(0) },
            if (place + 1).is_multiple_of(cols) { '\n' } else { ' ' }
        )
    };
    format!("{rows}\n{}", (0..rows * cols).map(cell).collect::<String>())
}
