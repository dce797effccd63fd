//! `gen --maximize`, `suite`, and the inputs that `stress` is given. The library's searches are paced by counted work here,
//! so that they find the same on every machine.

use std::cell::RefCell;
use std::collections::BTreeSet;

use gridspec::tooling::{self, Found, Generator, Hunter, Objective, Pace, Pool, Quest, Scale};
use gridspec::{Options, Spec};
use serde_json::Value;

use crate::support::{Folder, entries, example_spec, gridspec};

const BUDGET: &str = "puzzle \"Budget\"
input { read H in 1..=12, W in 1..=12, K; expect K >= 1 and K <= 1000, \"K\"; grid H by W }
symbols { free '.'; wall '#' }
state { here = top_left; used = 0 }
move step(d in orthogonal) { go d; if here is wall { used += 1 }; require used <= K }
answer min cost until here == bottom_right else -1
example \"1 2   1\\n..\" gives \"1\"
";

struct Counted(u64, RefCell<Pool>);

impl Pace for Counted {
    fn done(&self, work: u64) -> f64 {
        work as f64 / self.0 as f64
    }

    fn most_work(&self) -> u64 {
        self.0 / 10
    }

    fn offer(&self, found: &Found) {
        self.1.borrow_mut().offer(found);
    }
}

/// The greatest answer found, which must be that of a valid input.
fn hardest(spec: &Spec, settings: &[(&str, &str)], from: Option<&str>, work: u64) -> Found {
    let (mut generator, pace) = (Generator::new(spec, &Options::new()), Counted(work, RefCell::new(Pool::new(1))));
    settings.iter().for_each(|(name, value)| generator.set(name, value).unwrap());
    generator
        .maximize(Quest { objective: Objective::Answer, scale: Scale::Largest, from, starts: 1 }, 1, &pace)
        .unwrap();
    let found = pace.1.into_inner().into_inputs().remove(0);
    assert_eq!(tooling::validate_exactly(spec, &found.input, &Options::new()), Ok(()), "{}", found.input);
    assert_eq!(spec.solve(&found.input, &Options::new()).unwrap().output(), format!("{}\n", found.score));
    found
}

#[test]
fn a_large_board_gets_a_long_way_through_it() {
    // Noise gives about 250.
    let found = hardest(&example_spec("snaky-walk"), &[("H", "120"), ("W", "110")], None, 20_000_000);
    assert!(found.score > 120 * 110 / 2 && found.input.starts_with("120 110\n"), "{}", found.score);
}

#[test]
fn a_bound_on_the_area_and_a_large_fallback_do_not_mislead() {
    let spec = "puzzle \"T\"\ninput { read H in 1..=900, W in 1..=900; expect H * W <= 900, \"area\"; grid H by W }
        symbols { floor '.'; wall '#' blocks }\nstate { here = top_left }\nmove step(d in orthogonal) { go d }
        answer { let best = min cost until here == bottom_right; if best < infinity { print best } else { print 99999 } }";
    let found = hardest(&Spec::compile(spec).unwrap(), &[], None, 10_000_000);
    assert!(found.input.starts_with("30 30\n") && (300..900).contains(&found.score), "{found:?}");
}

#[test]
fn a_board_of_pieces_is_restarted_from_its_farthest_state() {
    let found = hardest(&example_spec("eight-puzzle"), &[], None, 30_000_000);
    assert_eq!(found.score, 31);
    assert!(hardest(&example_spec("rush-hour"), &[], None, 60_000_000).score >= 10);
}

#[test]
fn a_level_to_start_from_keeps_its_size_and_its_pieces() {
    let found = hardest(
        &example_spec("sokoban"),
        &[],
        Some("#######\n#     #\n#@$ . #\n# $ . #\n#     #\n#######\n"),
        40_000_000,
    );
    assert!(found.score >= 30, "{found:?}");
    assert_eq!((found.input.lines().count(), found.input.matches(['$', '*']).count()), (6, 2));
}

#[test]
fn gen_maximizes_an_expression_and_gives_several_inputs() {
    let flags =
        ["gen", "snaky-walk", "--set", "H=2", "--set", "W=3", "--time", "2", "--json", "--count", "3", "--maximize"];
    for (what, best) in [("count(wall)", 4), ("count(reachable here)", 6), ("-count(wall)", 0)] {
        let printed = gridspec(&[&flags[..], &[what]].concat(), "").answer();
        let found: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(found[0]["score"], best, "{what}");
        assert_eq!(found.iter().map(|own| own["input"].to_string()).collect::<BTreeSet<_>>().len(), 3);
    }
    for (what, words) in [("count(wal)", "wall"), ("open(top_left)", "only an int"), ("1 +", "error[")] {
        let told = gridspec(&["gen", "snaky-walk", "--maximize", what], "").failure(2);
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn gen_says_when_it_finds_nothing() {
    let folder =
        Folder::new().with("my.puzzle", "puzzle \"T\"\ninput { read n in 1..=2 }\nanswer n > 1").with("level", "3");
    assert!(
        folder.run(&["gen", "my.puzzle", "--maximize", "answer", "--time", "0.3"]).failure(5).contains("has a number")
    );
    assert!(
        folder.run(&["gen", "my.puzzle", "--maximize", "n", "--from", "level"]).failure(4).contains("out-of-range")
    );
    let ran = folder.run(&["gen", "my.puzzle", "--count", "3", "--seed", "1"]);
    assert!(ran.stdout.split_whitespace().count() == 2 && ran.stderr.contains("only 2 different inputs"), "{ran}");
    assert!(gridspec(&["gen", "snaky-walk", "--max", "--timeout", "0.0001"], "").failure(5).contains("time-limit"));
}

#[test]
fn a_hunt_has_budgets_that_just_suffice_and_hard_inputs() {
    let spec = Spec::compile(BUDGET).unwrap();
    let (generator, answer) = (Generator::new(&spec, &Options::new()), |input: &str| {
        spec.solve(input, &Options::new()).unwrap().output().to_owned()
    });
    let (mut hunter, mut tight) = (Hunter::new(&generator, 1), 0);
    for _ in 0..200 {
        let input = hunter.next(Scale::UpTo(8)).unwrap();
        let (header, rows) = input.split_once('\n').unwrap();
        let (sides, budget) = header.rsplit_once(' ').unwrap();
        let with_less = answer(&format!("{sides} {}\n{rows}", (budget.parse::<i64>().unwrap() - 1).max(1)));
        tight += u32::from(with_less != "-1\n" && with_less != answer(&input));
    }
    assert!(tight >= 10, "{tight}");

    let spec = example_spec("snaky-walk");
    let generator = Generator::new(&spec, &Options::new());
    let mut hunter = Hunter::new(&generator, 1);
    let answers = (0..16).map(|_| spec.solve(&hunter.next(Scale::UpTo(100)).unwrap(), &Options::new()).unwrap());
    let answers: Vec<i64> = answers.map(|own| own.output().trim().parse().unwrap()).collect();
    assert!(answers.iter().any(|answer| *answer > 3_000), "{answers:?}");
}

#[test]
fn a_suite_is_valid_named_and_never_overwrites() {
    let folder = Folder::new().with("my.puzzle", BUDGET).with("data/secret/01-least-size.in", "mine");
    let folder = folder.with("wrong.puzzle", BUDGET.replace("used <= K", "used < K"));
    let against = format!("'{}' run wrong.puzzle", env!("CARGO_BIN_EXE_gridspec"));
    let printed = folder.run(&["suite", "my.puzzle", "data", "--timeout", "60", "--against", &against]).answer();
    assert_eq!(folder.read("data/secret/01-least-size.in"), "mine");
    std::fs::remove_file(folder.path().join("data/secret/01-least-size.in")).unwrap();
    for name in [
        "least-size",
        "fewest-rows",
        "k-least",
        "k-greatest",
        "k-at-threshold",
        "no-solution",
        "density-30",
        "largest-answer",
        "gives a wrong answer on",
    ] {
        assert!(printed.contains(name), "{name}\n{printed}");
    }
    assert_eq!(folder.read("data/sample/01-example.in"), "1 2 1\n..\n");
    assert!(folder.run(&["test", "my.puzzle", "data"]).answer().ends_with(" 0 failed\n"));
    let inputs =
        entries(&folder.path().join("data/secret")).into_iter().filter(|path| path.extension().unwrap() == "in");
    let inputs: Vec<String> = inputs.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let spec = Spec::compile(BUDGET).unwrap();
    inputs.iter().for_each(|input| tooling::validate_exactly(&spec, input, &Options::new()).unwrap());
    assert_eq!(inputs.iter().collect::<BTreeSet<_>>().len(), inputs.len());
    for start in ["1 1 ", "1 12 ", "12 1 ", "12 12 1000\n"] {
        assert!(inputs.iter().any(|input| input.starts_with(start)), "{start}");
    }
}
