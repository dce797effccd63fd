//! The checker: what it accepts, and how it words what it refuses.

mod accepted;
mod limits;
mod names;
mod rules;
mod types;
mod warnings;

const MAZE: &str = r#"puzzle "Maze"
input {
  read H, W
  grid H by W
}
symbols {
  floor '.'
  wall  '#' blocks
  key   'a'..='f'
  start 'S' once
  goal  'G' once
}
state { here = find(start) }
move step(d in orthogonal) {
  go d
}
answer min cost until here is goal
"#;

/// A correct spec with one edit.
fn maze(from: &str, to: &str) -> String {
    assert_eq!(MAZE.matches(from).count(), 1, "{from}");
    MAZE.replace(from, to)
}

/// The maze with more statements in its move.
fn step(statements: &str) -> String {
    maze("go d\n", &format!("go d\n  {statements}\n"))
}

/// The maze with other items in place of its answer.
fn ending(items: &str) -> String {
    maze("answer min cost until here is goal", items)
}

fn puzzle(items: &str) -> String {
    format!("puzzle \"Test\"\n{items}\n")
}
