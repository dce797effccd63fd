//! Random well-typed specs and small inputs, on which the generic engine must agree with the reference.
//!
//! `GRIDSPEC_SPECS` sets how many specs each test tries, and `GRIDSPEC_SEED` the first seed. With `--nocapture` the
//! tests print how often each reduction was applied.

mod expr;
mod families;
mod puzzle;
mod script;
mod writer;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use gridspec::{Case, Cause, Diagnostic, Engine, Options, Solution, Spec, tooling};

use puzzle::Puzzle;
use writer::Writer;

/// A spec whose reference search passes this many states is set aside.
const MOST_STATES: u64 = 10_000;
/// Errors that are the meaning of a script, rather than mishaps in a state that an engine may skip.
const UNAVOIDABLE: [&str; 5] = ["unresolved-tie", "repeated-state", "not-one-start", "no-trail", "bad-modulus"];

#[test]
fn generic_equals_reference_on_free_form_specs() {
    run(200, Writer::free_form);
}

#[test]
fn generic_equals_reference_on_specs_that_invite_reductions() {
    run(200, families::any_family);
}

enum Verdict {
    /// With the generic engine's name for each case.
    Same(Vec<String>),
    /// The reference met an error.
    Failed,
    TooLarge,
    /// The test itself wrote a spec or an input that is not legal.
    Malformed(String),
    Different(String),
}

fn run(specs: u64, write: fn(Writer) -> Puzzle) {
    let setting = |name: &str| std::env::var(name).ok().map(|value| value.parse::<u64>().expect("a number"));
    let (first, specs) = (setting("GRIDSPEC_SEED").unwrap_or(0), setting("GRIDSPEC_SPECS").unwrap_or(specs));
    let mut tally = BTreeMap::<String, u64>::new();
    let mut faults = 0;
    for seed in first..first + specs {
        let puzzle = write(Writer::new(seed));
        let mut words = match judge(&puzzle) {
            Verdict::Same(names) => {
                names.iter().flat_map(|name| name.split('+')).chain(["(answered)"]).map(String::from).collect()
            }
            Verdict::Failed => vec!["(run-time error)".to_owned()],
            Verdict::TooLarge => vec!["(too large)".to_owned()],
            Verdict::Malformed(why) => panic!("seed {seed} is malformed: {why}\n{puzzle}"),
            Verdict::Different(_) => {
                let least = puzzle.shrunk(|smaller| matches!(judge(smaller), Verdict::Different(_)));
                let Verdict::Different(how) = judge(&least) else {
                    panic!("seed {seed} differs only at times\n{least}")
                };
                eprintln!("=== seed {seed}: {how}\n{least}");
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
}

fn judge(puzzle: &Puzzle) -> Verdict {
    let spec = match Spec::compile(&puzzle.spec()) {
        Ok(spec) => spec,
        Err(diagnostics) => return Verdict::Malformed(format!("{diagnostics:?}")),
    };
    let input = puzzle.input();
    let bounded = Options::new().timeout(Duration::from_secs(2)).watch(|states| states <= MOST_STATES);
    let expected = spec.solve(&input, &bounded.engine(Engine::Reference).moves(true));
    match &expected {
        Err(error) if error.cause() == Cause::Limit => return Verdict::TooLarge,
        Err(error) if error.cause() == Cause::Input => return Verdict::Malformed(error.to_string()),
        _ => {}
    }
    // Past an error that it skips, the generic engine may find a graph of any size.
    let patience = if expected.is_ok() { Duration::from_secs(10) } else { Duration::from_millis(200) };
    let mut names = Vec::new();
    // An eager engine treats a small input as it would a large one: with machine code, and every reduction it has.
    for (moves, eager) in [(false, false), (true, false), (false, true), (true, true)] {
        let setting = format!("with moves {moves} and eager {eager}");
        let options = Options::new().engine(Engine::Generic).moves(moves).timeout(patience);
        let options = if eager { tooling::eager(options) } else { options };
        let Ok(found) = panic::catch_unwind(AssertUnwindSafe(|| spec.solve(&input, &options))) else {
            return Verdict::Different(format!("{setting}, generic panics"));
        };
        if let Some(how) = difference(&expected, &found, moves) {
            return Verdict::Different(format!("{setting}, {how}"));
        }
        if let (true, Ok(found)) = (moves, &found)
            && expected.is_ok()
            && let Some(fault) = replay_fault(&spec, &input, found)
        {
            return Verdict::Different(format!("{setting}, the moves do not replay: {fault}"));
        }
        names.extend(found.iter().flat_map(Solution::cases).map(|case| case.engine().to_owned()));
    }
    if expected.is_ok() { Verdict::Same(names) } else { Verdict::Failed }
}

/// Equally good paths may differ, so the moves are held against the reference evaluator instead.
fn replay_fault(spec: &Spec, input: &str, found: &Solution) -> Option<String> {
    let listed = |case: &Case| format!("{}{}\n", case.output(), case.moves().unwrap_or_default().join("\n"));
    // Each case's output heads its moves in the list, so a case that prints nothing cannot be told from the next.
    if found.cases().iter().all(|case| case.moves().is_none())
        || found.cases().iter().any(|case| case.output().is_empty())
    {
        return None;
    }
    let list: String = found.cases().iter().map(listed).collect();
    let options = Options::new().engine(Engine::Reference).timeout(Duration::from_secs(2));
    let fault = match tooling::replay(spec, input, &list, &options, &mut Vec::new()) {
        Ok(verdicts) => verdicts.into_iter().find_map(|verdict| verdict.fault)?,
        Err(error) => Some(error).filter(|error| error.cause() != Cause::Limit)?,
    };
    Some(format!("{} ({fault})\n{list}", fault.code()))
}

type Solved = Result<Solution, Diagnostic>;

fn difference(expected: &Solved, found: &Solved, moves: bool) -> Option<String> {
    let told = |solved: &Solved| match solved {
        Ok(solution) => format!(
            "{:?}",
            solution.cases().iter().map(|case| (case.engine(), case.output(), case.moves())).collect::<Vec<_>>()
        ),
        Err(error) => format!("{} ({error})", error.code()),
    };
    let has_moves =
        |solution: &Solution| solution.cases().iter().map(|case| case.moves().is_some()).collect::<Vec<_>>();
    let same = match (expected, found) {
        (Ok(expected), Ok(found)) => {
            expected.output() == found.output() && (!moves || has_moves(expected) == has_moves(found))
        }
        (Ok(_), Err(_)) => false,
        (Err(error), _) if !UNAVOIDABLE.contains(&error.code()) => true,
        (Err(expected), Err(found)) => expected.code() == found.code() || found.cause() == Cause::Limit,
        (Err(_), Ok(_)) => false,
    };
    (!same).then(|| format!("expected {}\nbut found {}", told(expected), told(found)))
}
