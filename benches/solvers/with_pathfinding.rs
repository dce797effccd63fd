//! Snaky Walk as a user of the `pathfinding` crate would model it.

use pathfinding::NodeRefs;
use pathfinding::prelude::bfs;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Walker {
    row: u32,
    col: u32,
    steps_vertically: bool,
}

pub fn snaky_walk(input: &str) -> i64 {
    let grid: Vec<&[u8]> = input.lines().skip(1).map(str::as_bytes).collect();
    let tile = |walker: &Walker| grid.get(walker.row as usize)?.get(walker.col as usize).copied();
    let start = (0..).zip(&grid).find_map(|(row, line)| Some((row, memchr::memchr(b'S', line)? as u32)));
    let (row, col) = start.expect("there is a start");
    let starts = [false, true].map(|steps_vertically| Walker { row, col, steps_vertically });
    let successors = |&Walker { row, col, steps_vertically }: &Walker| {
        let stepped = [-1, 1].map(|step| match steps_vertically {
            true => Walker { row: row.wrapping_add_signed(step), col, steps_vertically: false },
            false => Walker { row, col: col.wrapping_add_signed(step), steps_vertically: true },
        });
        stepped.into_iter().filter(|next| tile(next).is_some_and(|tile| tile != b'#'))
    };
    let path = bfs(NodeRefs::from_iter(&starts), successors, |walker| tile(walker) == Some(b'G'));
    path.map_or(-1, |path| path.len() as i64 - 1)
}
