//! Races the fast path, the generic engine and a plain hand-written solver on the three shipped specs, and the
//! `pathfinding` crate on Snaky Walk. Each is timed from the input's text to the answer, and all must agree.
//!
//! `cargo bench` prints a Markdown table; `cargo bench -- WORD` keeps the rows whose name has WORD.
//! `cargo test --benches` only compares the answers, on small inputs.

mod by_hand;
mod inputs;
mod with_pathfinding;

use std::hint::black_box;
use std::time::{Duration, Instant};

use gridspec::{Engine, Options, Spec};

const LEAST_RUNS: usize = 3;
const MOST_RUNS: usize = 31;
/// Runs beyond the least are made only within this time.
const TIME_PER_CELL: Duration = Duration::from_secs(1);

type Solver = fn(&str) -> i64;
/// A name, the side of the square grid, and what makes an input of a given side.
type Shape = (&'static str, usize, fn(usize) -> String);

struct Puzzle {
    spec: &'static str,
    by_hand: Solver,
    with_pathfinding: Option<Solver>,
    shapes: &'static [Shape],
}

const PUZZLES: [Puzzle; 3] = [
    Puzzle {
        spec: include_str!("../../specs/snaky-walk.puzzle"),
        by_hand: by_hand::snaky_walk,
        with_pathfinding: Some(with_pathfinding::snaky_walk),
        shapes: &[
            ("open", 1000, |side| inputs::scattered_walls(side, 0.0)),
            ("random walls", 1000, |side| inputs::scattered_walls(side, 0.1)),
            ("serpentine", 1000, inputs::serpentine),
        ],
    },
    Puzzle {
        spec: include_str!("../../specs/zmija.puzzle"),
        by_hand: by_hand::zmija,
        with_pathfinding: None,
        shapes: &[
            ("dense", 1000, |side| inputs::apples(side, 0.5)),
            ("sparse", 1000, |side| inputs::apples(side, 0.002)),
        ],
    },
    Puzzle {
        spec: include_str!("../../specs/baby-shark.puzzle"),
        by_hand: by_hand::baby_shark,
        with_pathfinding: None,
        shapes: &[("full", 20, |side| inputs::fish(side, 1.0)), ("half full", 300, |side| inputs::fish(side, 0.5))],
    },
];

fn main() {
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default().to_lowercase();
    if is_timed {
        println!("| input | by hand | fast path | generic engine | `pathfinding` |\n|---|--:|--:|--:|--:|");
    }
    for puzzle in &PUZZLES {
        let spec = Spec::compile(puzzle.spec).expect("a shipped spec compiles");
        for &(shape, side, generate) in puzzle.shapes {
            let name = format!("{}, {shape}, {side} × {side}", spec.title());
            if name.to_lowercase().contains(&word) {
                let cells = race(puzzle, &spec, &generate(if is_timed { side } else { side.min(9) }), &name);
                if is_timed {
                    println!("| {name} | {} |", cells.join(" | "));
                }
            }
        }
    }
}

/// The cells of one row: each solver's time, and its ratio to the hand-written one.
fn race(puzzle: &Puzzle, spec: &Spec, input: &str, name: &str) -> [String; 4] {
    let expected = (puzzle.by_hand)(input);
    let time = |solver: &str, solve: &dyn Fn(&str) -> i64| {
        median_ms(|| assert_eq!(solve(black_box(input)), expected, "{solver} disagrees on {name}"))
    };
    let by_hand = time("the hand-written solver", &puzzle.by_hand);
    let against = |ms: f64| format!("{} ({:.2}×)", shown(ms), ms / by_hand);
    let with_engine = |engine: Engine, engine_name: &str| {
        against(time(engine_name, &|input| {
            let solution = spec.solve(input, &Options::new().engine(engine)).expect("the input is solved");
            let taken = solution.cases()[0].engine();
            assert!(taken.starts_with(engine_name), "{name} ran on {taken}, not on {engine_name}");
            solution.output().trim().parse().expect("the answer is a number")
        }))
    };
    [
        shown(by_hand),
        with_engine(Engine::Auto, "fast"),
        with_engine(Engine::Generic, "generic"),
        puzzle.with_pathfinding.map(|solve| against(time("pathfinding", &solve))).unwrap_or_default(),
    ]
}

fn median_ms(run: impl Fn()) -> f64 {
    let mut times: Vec<Duration> = Vec::new();
    while times.len() < LEAST_RUNS || times.len() < MOST_RUNS && times.iter().sum::<Duration>() < TIME_PER_CELL {
        let started = Instant::now();
        run();
        times.push(started.elapsed());
    }
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn shown(ms: f64) -> String {
    let decimals = if ms < 1.0 { 3 } else { 1 };
    format!("{ms:.decimals$} ms")
}
