//! Hand-written solutions of the three shipped puzzles, as a program of its own: `solutions PUZZLE [FAULT]`.

use std::collections::{HashSet, VecDeque};

type Cell = (usize, usize);

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let cells = |line: &str| line.bytes().filter(|byte| *byte != b' ').collect();
    let grid: Vec<Vec<u8>> = text.lines().skip(1).map(cells).collect();
    let fault = arguments.get(2).map_or("", String::as_str);
    let answer = match arguments[1].as_str() {
        "baby-shark" => shark(grid, fault),
        "snaky-walk" => walk(&grid, fault),
        _ => snake(&grid, fault),
    };
    println!("{answer}");
}

fn find(grid: &[Vec<u8>], tile: u8) -> Cell {
    grid.iter().enumerate().find_map(|(row, line)| Some((row, line.iter().position(|at| *at == tile)?))).unwrap()
}

/// Up, left, right, down.
fn neighbours(grid: &[Vec<u8>], (row, col): Cell) -> Vec<Cell> {
    let around = [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)];
    around.into_iter().filter(|(row, col)| *row < grid.len() && *col < grid[0].len()).collect()
}

fn shark(mut grid: Vec<Vec<u8>>, fault: &str) -> i64 {
    let (mut here, mut size, mut eaten, mut seconds) = (find(&grid, b'9'), b'2', 0, 0);
    loop {
        grid[here.0][here.1] = b'0';
        let (mut queue, mut seen, mut meals) = (VecDeque::from([(0, here)]), HashSet::from([here]), Vec::new());
        while let Some((distance, cell)) = queue.pop_front() {
            let fish = grid[cell.0][cell.1];
            if fish != b'0' && (fish < size || fault == "eats-its-equal") {
                meals.push((distance, cell));
            }
            let next = neighbours(&grid, cell).into_iter().filter(|to| grid[to.0][to.1] <= size && seen.insert(*to));
            queue.extend(next.map(|to| (distance + 1, to)));
        }
        let meal = if fault == "ties-in-search-order" { meals.first() } else { meals.iter().min() };
        let Some(&(distance, cell)) = meal else { return seconds };
        (here, seconds, eaten) = (cell, seconds + distance, eaten + 1);
        if eaten == i64::from(size - b'0') {
            (size, eaten) = (size + 1, 0);
        }
    }
}

fn walk(grid: &[Vec<u8>], fault: &str) -> i64 {
    let start = find(grid, b'S');
    let firsts = if fault == "one-first-direction" { vec![true] } else { vec![true, false] };
    let mut queue: VecDeque<_> = firsts.into_iter().map(|vertical| (0, start, vertical)).collect();
    let mut seen = HashSet::new();
    while let Some((moves, cell, vertical)) = queue.pop_front() {
        if grid[cell.0][cell.1] == b'G' {
            return moves;
        }
        for to in neighbours(grid, cell).into_iter().filter(|to| (to.1 == cell.1) == vertical) {
            if grid[to.0][to.1] != b'#' && seen.insert((to, vertical && fault != "visited-forgets-axis")) {
                queue.push_back((moves + 1, to, !vertical));
            }
        }
    }
    -1
}

fn snake(grid: &[Vec<u8>], fault: &str) -> i64 {
    let apples = |line: &Vec<u8>| (0..line.len()).filter(|col| line[*col] == b'J').collect();
    let rows: Vec<Vec<usize>> = grid.iter().rev().map(apples).collect();
    let last = rows.iter().rposition(|apples| !apples.is_empty()).unwrap_or(0);
    let top = if fault == "climbs-past-the-last-apple" { rows.len() - 1 } else { last };
    let (mut presses, mut col) = (top, 0);
    for height in 0..=top {
        let wanted = rows.iter().skip(height).take(2).flatten().copied();
        let to = wanted.fold(col, if height % 2 == 0 { usize::max } else { usize::min });
        (presses, col) = (presses + to.abs_diff(col), to);
    }
    presses as i64
}
