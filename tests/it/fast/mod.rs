//! The fast paths: they agree with the other engines, and are taken for exactly the rules that they solve.

mod choice;
mod grids;

use gridspec::{Engine, Options, Spec, tooling};

use crate::support::repository;

fn shipped(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("specs/{name}.puzzle"))).unwrap()
}

#[track_caller]
fn compile(text: &str) -> Spec {
    Spec::compile(text).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"))
}

/// Solves `input` on every engine, replays the moves of the chosen one, and gives its name and the answer.
#[track_caller]
fn agreed(spec: &Spec, input: &str) -> (String, String) {
    let solve = |options: Options| spec.solve(input, &options).unwrap_or_else(|error| panic!("{error}\n{input}"));
    let (chosen, with_moves) = (solve(Options::new()), solve(Options::new().moves(true)));
    let reference = solve(Options::new().engine(Engine::Reference).moves(true));
    for other in [&with_moves, &reference, &solve(Options::new().engine(Engine::Generic))] {
        assert_eq!(chosen.output(), other.output(), "on {}\n{input}", other.cases()[0].engine());
    }
    let moves = with_moves.cases()[0].moves();
    assert_eq!(moves.is_some(), reference.cases()[0].moves().is_some(), "{input}");
    // A script's legs must be those that searching finds, and also those that the chosen engine gave.
    let scripted = spec.title() == "Baby Shark";
    for engine in [Engine::Auto].into_iter().chain(scripted.then_some(Engine::Generic)) {
        let list = moves.unwrap_or_default().join("\n");
        let verdicts = tooling::replay(spec, input, &list, &Options::new().engine(engine), &mut Vec::new()).unwrap();
        assert_eq!(verdicts[0].fault, None, "{input}\n{list}");
        if chosen.cases()[0].engine().starts_with("fast") && moves.is_some() {
            assert_eq!(verdicts[0].cost.map(|cost| format!("{cost}\n")).as_deref(), Some(chosen.output()), "{input}");
        }
    }
    (chosen.cases()[0].engine().to_owned(), chosen.output().trim_end().to_owned())
}

/// Runs `count` seeded grids, all of which must take the fast path, and gives their answers.
fn answers(name: &str, text: &str, count: u64, grid: impl Fn(&mut fastrand::Rng) -> String) -> Vec<String> {
    let spec = compile(text);
    let answer = |seed| {
        let input = grid(&mut fastrand::Rng::with_seed(seed));
        let (engine, answer) = agreed(&spec, &input);
        assert_eq!(engine, format!("fast:{name}"), "{input}");
        answer
    };
    (0..count).map(answer).collect()
}

#[test]
fn zmija_agrees_on_small_grids() {
    let answers = answers("zmija", &shipped("zmija"), 1000, |rng| {
        let shape = grids::shape(rng);
        grids::zmija(rng, shape)
    });
    assert!(answers.iter().filter(|answer| *answer == "0").count() > 50, "grids with no apples");
}

#[test]
fn zmija_agrees_when_the_snake_starts_anywhere() {
    let text = shipped("zmija").replace("expect find", "// expect find");
    let answers = answers("zmija", &text, 200, |rng| {
        let shape = grids::shape(rng);
        grids::scattered(rng, shape, "JJZ", ('.', 0))
    });
    let unsolvable = answers.iter().filter(|answer| *answer == "infinity").count();
    assert!((25..190).contains(&unsolvable), "{unsolvable}");
}

#[test]
fn snaky_walk_agrees_on_small_grids() {
    let answers = answers("snaky-walk", &shipped("snaky-walk"), 1000, |rng| {
        let shape = grids::shape(rng);
        grids::snaky_walk(rng, shape)
    });
    let unsolvable = answers.iter().filter(|answer| *answer == "-1").count();
    assert!((100..700).contains(&unsolvable), "{unsolvable}");
}

#[test]
fn snaky_walk_agrees_where_the_frontier_spans_many_patches() {
    answers("snaky-walk", &shipped("snaky-walk"), 10, |rng| {
        let shape = (rng.usize(38..=42), rng.usize(62..=67));
        grids::snaky_walk(rng, shape)
    });
}

#[test]
fn baby_shark_agrees_on_small_grids() {
    answers("baby-shark", &shipped("baby-shark"), 1000, |rng| {
        let side = rng.usize(1..=7);
        grids::baby_shark(rng, (side, side), 6)
    });
}

/// Growing to 10 takes 44 meals, and the `9` that marked the start must be neither prey nor in the way.
#[test]
fn baby_shark_agrees_past_size_nine() {
    let text = shipped("baby-shark").replace("1..=6", "1..=8 | 10..=12");
    let sizes = compile(&text.replace("print spent", "print size"));
    let grid = |rng: &mut fastrand::Rng| grids::baby_shark(rng, (11, 11), 12);
    answers("baby-shark", &text, 60, grid);
    let size = |seed| sizes.solve(&grid(&mut fastrand::Rng::with_seed(seed)), &Options::new()).unwrap();
    assert!((0..60).filter(|&seed| size(seed).output().trim().parse::<i64>().unwrap() > 10).count() >= 5);
}

#[test]
fn baby_shark_agrees_on_long_rows_and_columns() {
    let text = shipped("baby-shark").replace("read N in 2..=20", "read N, M").replace("N by N", "N by M");
    let text = text[..text.find("example").unwrap()].replace("1..=6", "1..=2");
    answers("baby-shark", &text, 150, |rng| {
        let (rows, cols) = if rng.bool() { grids::shape(rng) } else { (rng.usize(1..=3), rng.usize(100..300)) };
        let (rows, cols) = if rng.u8(..4) == 0 { (cols, rows) } else { (rows, cols) };
        let fish = "11111112".chars().cycle().take(rng.usize(..12)).collect::<String>() + "9";
        let grid = grids::scattered(rng, (rows, cols), &fish, ('.', 0)).replace('.', "0");
        let (header, cells) = grid.split_once('\n').unwrap();
        format!("{header}\n{}", cells.chars().flat_map(|char| [char, ' ']).collect::<String>())
    });
}

#[test]
fn a_fast_path_obeys_its_limits() {
    let open = grids::scattered(&mut fastrand::Rng::with_seed(1), (1000, 1000), "SG", ('#', 10));
    let sea = grids::baby_shark(&mut fastrand::Rng::with_seed(3), (400, 400), 1);
    for (name, input) in [("snaky-walk", open), ("baby-shark", sea)] {
        let spec = compile(&shipped(name));
        assert!(spec.solve(&input, &Options::new()).unwrap().cases()[0].states() > 10_000, "{name}");
        let stopped = spec.solve(&input, &Options::new().timeout(std::time::Duration::ZERO));
        assert_eq!(stopped.unwrap_err().code(), "time-limit");
    }
}
