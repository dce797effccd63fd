//! Random well-typed specs and small inputs, on which the generic engine must agree with the reference.
//!
//! `GRIDSPEC_SPECS` sets how many specs each test tries, and `GRIDSPEC_SEED` the first seed. With `--nocapture` the
//! tests print how often each reduction was applied.

mod expr;
mod families;
mod judge;
mod programs;
mod puzzle;
mod reword;
mod script;
mod writer;

use std::collections::BTreeMap;

use judge::{Patience, Verdict, judge, judge_reworded};
use puzzle::Puzzle;
use writer::Writer;

/// The words after `generic+` in an engine's name that the families must bring about.
const REDUCTIONS: [&str; 12] = [
    "unread",
    "dominance",
    "hubs",
    "runs",
    "consumables",
    "contraction",
    "collect-all",
    "dead-pieces",
    "small-sets",
    "bit-parallel",
    "sweep",
    "acyclic",
];
const INFORMED: [&str; 9] = [
    "abstraction",
    "a-star",
    "ida-star",
    "estimate",
    "interchangeable",
    "subsets",
    "dead-pieces",
    "depth-first",
    "beam",
];
const FAMILY_SPECS: u64 = 200;

#[test]
fn generic_equals_reference_on_free_form_specs() {
    run(160, Writer::free_form);
}

#[test]
fn generic_equals_reference_on_specs_that_invite_reductions() {
    let tally = run(FAMILY_SPECS, families::any_family);
    let unused: Vec<&str> = REDUCTIONS.into_iter().filter(|word| !tally.contains_key(*word)).collect();
    let is_short = setting("GRIDSPEC_SPECS").is_some_and(|specs| specs < FAMILY_SPECS);
    assert!(is_short || unused.is_empty(), "no spec was solved with {unused:?}");
}

#[test]
fn generic_equals_reference_on_scripts() {
    run(100, programs::any_program);
}

#[test]
fn generic_equals_reference_on_automata() {
    run(60, families::any_automaton);
}

#[test]
fn generic_equals_reference_on_simple_paths_peaks_and_waits() {
    let tally = run(60, families::any_route);
    assert!(setting("GRIDSPEC_SPECS").is_some() || tally.contains_key("depth-first"), "{tally:?}");
}

/// `Forced::Audit` holds each derived bound against the true remaining cost in every reachable state.
#[test]
fn generic_equals_reference_on_puzzles_of_pieces() {
    let tally = run(150, families::any_piece_puzzle);
    let unused: Vec<&str> = INFORMED.into_iter().filter(|word| !tally.contains_key(*word)).collect();
    assert!(setting("GRIDSPEC_SPECS").is_some() || unused.is_empty(), "no spec was solved with {unused:?}");
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a number"))
}

/// Gives the number of specs for each outcome, and for each word in the engines' names.
fn run(specs: u64, write: fn(Writer) -> Puzzle) -> BTreeMap<String, u64> {
    let (first, specs) = (setting("GRIDSPEC_SEED").unwrap_or(0), setting("GRIDSPEC_SPECS").unwrap_or(specs));
    let mut tally = BTreeMap::<String, u64>::new();
    let mut faults = 0;
    for seed in first..first + specs {
        let (puzzle, verdict) = judge_in_all_words(write(Writer::new(seed)), seed);
        let mut words = match verdict {
            Verdict::Same { engines, .. } => {
                engines.iter().flat_map(|name| name.split('+')).chain(["(answered)"]).map(String::from).collect()
            }
            Verdict::Failed(code) => vec![format!("({code})")],
            Verdict::TooLarge => vec!["(too large)".to_owned()],
            Verdict::Malformed(why) => panic!("seed {seed} is malformed: {why}\n{puzzle}"),
            Verdict::Different(how) => {
                report(seed, puzzle, &how);
                faults += 1;
                assert!(faults < 10, "gave up at seed {seed}");
                continue;
            }
        };
        words.sort();
        words.dedup();
        words.into_iter().for_each(|word| *tally.entry(word).or_default() += 1);
    }
    println!("of {specs} specs: {tally:?}");
    assert_eq!(faults, 0, "the engines differ on the specs above");
    let answered = tally.get("(answered)").copied().unwrap_or_default();
    assert!(specs < 100 || answered * 4 >= specs * 3, "too few specs had an answer to compare: {tally:?}");
    tally
}

/// Judges the puzzle and two rewordings of it. Gives the first that is amiss, or else the puzzle itself.
fn judge_in_all_words(puzzle: Puzzle, seed: u64) -> (Puzzle, Verdict) {
    let verdict = judge(&puzzle, Patience::Full);
    if let Verdict::Same { output, .. } = &verdict {
        for eager in [false, true] {
            let reworded = reword::reworded(&puzzle, seed.wrapping_mul(2) + u64::from(eager));
            match judge_reworded(&reworded, output, eager) {
                // A rewording may evaluate more, and so fail.
                Verdict::Same { .. } | Verdict::Failed(_) => {}
                amiss => return (reworded, amiss),
            }
        }
    }
    (puzzle, verdict)
}

/// Shows the least puzzle on which the engines still differ.
fn report(seed: u64, puzzle: Puzzle, how: &str) {
    let least = puzzle.clone().shrunk(|smaller| matches!(judge(smaller, Patience::Brief), Verdict::Different(_)));
    match judge(&least, Patience::Full) {
        Verdict::Different(how) => eprintln!("=== seed {seed}: {how}\n{least}"),
        _ => eprintln!("=== seed {seed}, which differs only at times: {how}\n{puzzle}"),
    }
}
