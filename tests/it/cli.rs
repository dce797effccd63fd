//! The commands as a script meets them: streams, JSON and exit codes.

use crate::support::{Folder, Ran, gridspec};

#[test]
fn list_names_the_shipped_specs() {
    let Ran { code, stdout, .. } = gridspec(&["list"], "");
    let names: Vec<&str> = stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((code, names), (0, vec!["baby-shark", "snaky-walk", "zmija"]));
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::new().with("mine.puzzle", "my work");
    assert!(folder.run(&["new", "mine.puzzle"]).failure(2).contains("it exists already"));
    assert_eq!(folder.read("mine.puzzle"), "my work");
    assert!(folder.run(&["completions", "bash"]).answer().contains("--max-memory"));
}
