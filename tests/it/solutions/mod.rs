//! Solutions replayed, drawn and played.

mod pictures;
#[cfg(target_os = "linux")]
mod play;
mod replay;
mod rules;
mod scenes;

use crate::support::{Folder, repository};

const SNAKY_WALK: &str = "2 3\nS.G\n..#\n";
const BABY_SHARK: &str = "3\n3 1 0\n1 9 1\n1 0 0\n";
const SOKOBAN: &str = "######\n#@ $.#\n# $  #\n# .  #\n######\n";

/// A folder with `input`, and with `spec.puzzle` from the examples.
fn example(name: &str, input: &str) -> Folder {
    let text = std::fs::read(repository(&format!("examples/{name}/{name}.puzzle"))).unwrap();
    Folder::new().with("spec.puzzle", text).with("input", input)
}

/// A folder with `input`, and with a `spec.puzzle` whose walker has `rest` for its state, moves and answer.
fn walker(rest: &str, input: &str) -> Folder {
    let text = format!("puzzle \"Walker\"\ninput {{ cases {{ grid }} }}\n{rest}\n");
    Folder::new().with("spec.puzzle", text).with("input", input)
}
