//! Holds the generic engine against the reference on one puzzle.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use gridspec::tooling::Forced;
use gridspec::{Case, Cause, Diagnostic, Engine, Options, Solution, Spec, tooling};

use super::puzzle::Puzzle;
use crate::support::{SETTINGS, Setting};

/// A spec whose reference searches pass this many states is set aside.
const MOST_STATES: u64 = 10_000;
/// Past an error that it skips, the generic engine may find a graph of any size. It gets this many times the states.
const HEADROOM: u64 = 10;
/// Errors that are the meaning of a script, rather than mishaps in a state that an engine may skip.
const UNAVOIDABLE: [&str; 5] = ["unresolved-tie", "repeated-state", "not-one-start", "no-trail", "bad-modulus"];
/// Every query and `seek` has one of these.
const SEARCHES: [&str; 8] =
    ["any path", "min cost", "min peak", "max cost", "count paths", "count best", "reachable", "seek"];

pub enum Verdict {
    /// With what both print, and the generic engine's name for each case.
    Same {
        output: String,
        engines: Vec<String>,
    },
    /// The reference met the error with this code.
    Failed(String),
    TooLarge,
    /// The test itself wrote a spec or an input that is not legal, or that does not end.
    Malformed(String),
    Different(String),
}

/// How long a run may take. Time is only a safety net: a spec is set aside by its states, alike on every machine.
#[derive(Clone, Copy)]
pub enum Patience {
    Full,
    /// For shrinking, where a line taken away may leave a loop that never ends.
    Brief,
}

impl Patience {
    fn options(self, most_states: u64) -> Options {
        let seconds = match self {
            Patience::Full => 60,
            Patience::Brief => 1,
        };
        let options = Options::new().timeout(Duration::from_secs(seconds)).max_memory(1 << 28);
        options.watch(move |states| states <= most_states)
    }
}

type Solved = Result<Solution, Diagnostic>;

pub fn judge(puzzle: &Puzzle, patience: Patience) -> Verdict {
    let spec = match Spec::compile(&puzzle.spec()) {
        Ok(spec) => spec,
        Err(diagnostics) => return Verdict::Malformed(format!("{diagnostics:?}")),
    };
    let input = puzzle.input();
    // A `play` skips whole cycles only if its moves are not listed.
    let lists_moves = !puzzle.lines.iter().any(|line| line.starts_with("play") && line.contains("_000"));
    let expected = spec.solve(&input, &patience.options(MOST_STATES).engine(Engine::Reference).moves(lists_moves));
    match &expected {
        // The watcher is asked only now and then, so a fast machine may finish what a slow one is stopped in.
        Ok(solution) if solution.cases().iter().map(Case::states).sum::<u64>() > MOST_STATES => {
            return Verdict::TooLarge;
        }
        Err(error) if error.code() == "interrupted" => return Verdict::TooLarge,
        Err(error) if error.cause() != Cause::Spec => return Verdict::Malformed(error.to_string()),
        _ => {}
    }
    if let Some(case) = expected.iter().flat_map(Solution::cases).next() {
        let (screen, options) = (tooling::Screen { width: 40, colour: false }, patience.options(u64::MAX));
        let draw = || tooling::show(&spec, case, screen, &options).and_then(|_| tooling::svg(&spec, case, &options));
        if !panic::catch_unwind(AssertUnwindSafe(draw)).is_ok_and(|drawn| drawn.is_ok()) {
            return Verdict::Different("the reference's solution cannot be drawn".to_owned());
        }
    }
    let searches = puzzle.lines.iter().any(|line| SEARCHES.iter().any(|words| line.contains(words)));
    let most_states = if expected.is_ok() { u64::MAX } else { MOST_STATES * HEADROOM };
    let mut engines = Vec::new();
    // The checked interpreter comes before machine code, so that a wrong range is a panic and not a crash.
    let is_even = puzzle.lines.len().is_multiple_of(2);
    let blind = [(false, 1), (true, 1), (false, 0), (true, 3), (is_even, 2)].map(|(moves, index)| (moves, index, None));
    let informed = informed_searches(puzzle).into_iter().map(|own| (own != Forced::Audit || is_even, 1, Some(own)));
    for (moves, index, forced) in blind.into_iter().chain(informed) {
        let moves = moves && lists_moves;
        let setting = format!("with moves {moves}, {:?} and {forced:?}", SETTINGS[index]);
        let options = forced.into_iter().fold(patience.options(most_states).moves(moves), tooling::forced);
        let Some(found) = solve_generic(&spec, &input, options, SETTINGS[index]) else {
            return Verdict::Different(format!("{setting}, generic panics"));
        };
        if !agree(&expected, &found, moves, searches) {
            return Verdict::Different(format!("{setting}, expected {}\nbut found {}", told(&expected), told(&found)));
        }
        if let (true, Ok(found)) = (moves, &found)
            && expected.is_ok()
            && let Some(fault) = replay_fault(&spec, &input, found, patience)
        {
            return Verdict::Different(format!("{setting}, the moves do not replay: {fault}"));
        }
        engines.extend(found.iter().flat_map(Solution::cases).map(|case| case.engine().to_owned()));
    }
    if expected.is_ok()
        && lists_moves
        && let Some(difference) = analysis_difference(&spec, puzzle, patience)
    {
        return Verdict::Different(difference);
    }
    match expected {
        Ok(solution) => Verdict::Same { output: solution.output().to_owned(), engines },
        Err(error) => Verdict::Failed(error.code().to_owned()),
    }
}

/// Holds the first case's graph of states, as a kernel gives it, against the evaluator's.
fn analysis_difference(spec: &Spec, puzzle: &Puzzle, patience: Patience) -> Option<String> {
    let [expected, found] = [Engine::Reference, Engine::Generic].map(|engine| {
        let (mut facts, options) = (None, SETTINGS[1].apply(patience.options(MOST_STATES / 10).engine(engine)));
        let mut keep = |_, _, level: tooling::Level| {
            let dead_ends = level.dead_ends.map(|own| (own.count, own.nearest.map(|(cost, _)| cost)));
            let needed = level.needed_moves.map(BTreeSet::from_iter);
            let all = (level.best, level.best_solutions, level.states, dead_ends, level.unused_moves, needed);
            facts = (!level.is_cut_short).then(|| format!("{all:?}"));
        };
        _ = tooling::analyze(spec, &puzzle.input(), &options, Some(0), &mut Vec::new(), &mut keep);
        facts
    });
    let (expected, found) = expected.zip(found).filter(|(expected, found)| expected != found)?;
    Some(format!("the analysis should be {expected}\nbut is {found}"))
}

/// The searches that only a hard input would get.
fn informed_searches(puzzle: &Puzzle) -> Vec<Forced> {
    let asks = |words: &str| puzzle.lines.iter().any(|line| line.contains(words));
    let mut searches = Vec::new();
    if asks("min cost") || asks("any path") {
        searches.extend([Forced::Audit, Forced::AStar, Forced::IdaStar]);
    }
    if asks("any path") {
        searches.extend([Forced::DepthFirst, Forced::FewestFirst, Forced::Beam]);
    }
    searches
}

/// Holds the generic engine on a reworded puzzle against the reference's `output` on the original.
pub fn judge_reworded(puzzle: &Puzzle, output: &str, eager: bool) -> Verdict {
    let solve = |spec: Spec| {
        solve_generic(&spec, &puzzle.input(), Patience::Full.options(u64::MAX), SETTINGS[usize::from(eager)])
    };
    if let Some(Ok(found)) = Spec::compile(&puzzle.spec()).ok().and_then(solve)
        && found.output() == output
    {
        let engines = found.cases().iter().map(|case| case.engine().to_owned()).collect();
        return Verdict::Same { output: output.to_owned(), engines };
    }
    // The reference on the new words tells whether the engine is to blame.
    match judge(puzzle, Patience::Full) {
        Verdict::Same { output: own, .. } if own == output => {
            Verdict::Different("generic differs only at times".into())
        }
        Verdict::Same { output: own, .. } => Verdict::Malformed(format!("reworded, it gives {own:?}, not {output:?}")),
        Verdict::TooLarge => Verdict::Malformed("reworded, it has more states".to_owned()),
        verdict => verdict,
    }
}

/// `None` if the engine panics.
fn solve_generic(spec: &Spec, input: &str, options: Options, setting: Setting) -> Option<Solved> {
    let options = setting.apply(options).engine(Engine::Generic);
    panic::catch_unwind(AssertUnwindSafe(|| spec.solve(input, &options))).ok()
}

fn agree(expected: &Solved, found: &Solved, moves: bool, searches: bool) -> bool {
    let has_moves =
        |solution: &Solution| solution.cases().iter().map(|case| case.moves().is_some()).collect::<Vec<_>>();
    match (expected, found) {
        (Ok(expected), Ok(found)) => {
            expected.output() == found.output() && (!moves || has_moves(expected) == has_moves(found))
        }
        (Ok(_), Err(_)) => false,
        (Err(expected), Err(found)) if expected.code() == found.code() => true,
        // Only a search may skip an error.
        (Err(_), _) if !searches => false,
        (Err(_), Err(found)) if found.code() == "interrupted" => true,
        // A `settle` may stand in a move, where its circle is a mishap like any other.
        (Err(expected), _) if UNAVOIDABLE.contains(&expected.code()) && !expected.message().contains("`settle`") => {
            false
        }
        (Err(_), Ok(_)) => true,
        (Err(_), Err(found)) => {
            found.cause() != Cause::Input && !["engine-fault", "time-limit"].contains(&found.code())
        }
    }
}

fn told(solved: &Solved) -> String {
    match solved {
        Ok(solution) => format!(
            "{:?}",
            solution.cases().iter().map(|case| (case.engine(), case.output(), case.moves())).collect::<Vec<_>>()
        ),
        Err(error) => format!("{} ({error})", error.code()),
    }
}

/// Equally good paths may differ, so the moves are held against the reference evaluator instead.
fn replay_fault(spec: &Spec, input: &str, found: &Solution, patience: Patience) -> Option<String> {
    let listed = |case: &Case| format!("{}{}\n", case.output(), case.moves().unwrap_or_default().join("\n"));
    // Each case's output heads its moves in the list, so a case that prints nothing cannot be told from the next.
    if found.cases().iter().all(|case| case.moves().is_none())
        || found.cases().iter().any(|case| case.output().is_empty())
    {
        return None;
    }
    let list: String = found.cases().iter().map(listed).collect();
    let options = patience.options(MOST_STATES * HEADROOM).engine(Engine::Reference);
    let fault = match tooling::replay(spec, input, &list, &options, &mut Vec::new()) {
        Ok(verdicts) => verdicts.into_iter().find_map(|verdict| verdict.fault)?,
        Err(error) => Some(error).filter(|error| error.cause() != Cause::Limit)?,
    };
    Some(format!("{} ({fault})\n{list}", fault.code()))
}
