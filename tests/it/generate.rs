//! Generating inputs, and shrinking them.

use std::cell::Cell;
use std::collections::BTreeSet;

use gridspec::tooling::{Generator, Scale, Trial, validate_exactly};
use gridspec::{Options, Spec};

use crate::support::{Folder, examples, gridspec};

const WALLS: &str = "symbols { floor '.'; wall '#' blocks }";
const WALKER: &str = "symbols { floor '.'; wall '#' blocks; start 'S' once; goal 'G' once }
    state { here = find(start) }
    move step(d in orthogonal) { go d }";

fn compile(input: &str, rest: &str) -> Spec {
    Spec::compile(&format!("puzzle \"Test\"\ninput {{ {input} }}\n{rest}\nanswer 0\n")).unwrap()
}

fn generate(spec: &Spec, seed: u64, scale: Scale) -> String {
    let input = Generator::new(spec, &Options::new()).input(seed, scale).unwrap();
    validate_exactly(spec, &input, &Options::new()).unwrap_or_else(|error| panic!("{error}:\n{input}"));
    input
}

/// Shrinks for `fails`, and checks that every input tried is valid.
fn shrink(spec: &Spec, input: &str, fails: impl Fn(&str) -> bool) -> String {
    shrink_within(usize::MAX, spec, input, fails)
}

/// Gives up when it has been asked `patience` times whether to.
fn shrink_within(patience: usize, spec: &Spec, input: &str, fails: impl Fn(&str) -> bool) -> String {
    struct Checked<'a, F>(&'a Spec, F, Cell<usize>);
    impl<F: Fn(&str) -> bool> Trial for Checked<'_, F> {
        fn fails(&mut self, input: &str) -> bool {
            self.0.validate(input, &Options::new()).unwrap_or_else(|error| panic!("{error}:\n{input}"));
            self.1(input)
        }

        fn is_over(&self) -> bool {
            self.2.replace(self.2.get().saturating_sub(1)) == 0
        }
    }
    let mut trial = Checked(spec, fails, Cell::new(patience));
    assert!(trial.fails(input));
    Generator::new(spec, &Options::new()).shrink(input, 1, &mut trial)
}

#[test]
fn every_example_gets_valid_inputs_that_differ_and_shrink() {
    for example in examples() {
        let spec = Spec::compile(&example.text).unwrap();
        let inputs: BTreeSet<String> = (0..4).map(|seed| generate(&spec, seed, Scale::UpTo(7))).collect();
        assert!(inputs.len() >= 3, "{}", spec.title());
        let longest = inputs.iter().max_by_key(|input| input.len()).unwrap();
        let shrunk = shrink_within(100, &spec, longest, |_| true);
        // Every position of a numbered sliding puzzle is as simple as any other.
        assert!(shrunk != *longest || example.name.ends_with("-puzzle"), "{}", spec.title());
    }
}

#[test]
fn every_input_form_and_kind_of_expect_is_met() {
    let sized = |rest: &str| format!("read H in 1..=40, W in 1..=40; grid H by W\n{rest}");
    for (input, rest) in [
        ("read H, W; grid H by W; read target = grid H by W
          expect count(wall) == count(c for c in cells() if target[c] is wall), \"as many\"".to_owned(), WALLS),
        ("read H in 1..=9, W in 1..=9; grid 2 * H + 1 by W + 1".to_owned(), WALLS),
        ("read H in 1..=99, W in 1..=99, K in 0..H * W; grid H by W filled '.'; read rocks = K of (at as cell from 1)
          expect count({rock.at for rock in rocks}) == K, \"distinct\"".to_owned(), ""),
        ("read \"size\", N in 1..=9; grid N by N; read t as tile, s as word; read x in 0..N, \",\", y in x..N".to_owned(), ""),
        ("cases { read N in 1..=9; stop if N == -1; grid N by N by N }; read \"END\"".to_owned(), WALKER),
        ("ignore \"#.\"; cases { grid ragged }".to_owned(), "symbols { floor ' '; dot '.'; wall '#'; apple '🍎' once }"),
        ("grid; expect rows == cols and rows % 2 == 1 and rows >= 15, \"an odd square\"
          expect all(grid[c] == grid[cell(c.col, c.row)] for c in cells()), \"symmetric\"".to_owned(), WALLS),
        ("read N in 4..=20; grid N by N of numbers; expect count(tiles(p)) == N * N, \"distinct\"".to_owned(), "symbols { p 1..=400 }"),
        (sized("expect all(count(t) == 2 for t in tiles(portal)) and count(portal) > 0, \"pairs\""), "symbols { floor '.'; portal 'a'..='z' }"),
        (sized("expect sum(c.value for c in cells()) == 40, \"a sum\""), "symbols { digit '0'..='9' }"),
        (sized("expect count(wall) > 9 and not (any path until here is goal), \"cut off\""), WALKER),
        (sized("expect (min cost until here is goal) in 9..=99, \"far\""), WALKER),
        (sized("read Q in 1..=9; cases Q { read from_here as cell; expect from_here is wall, \"on a wall\" }"), WALLS),
    ] {
        let spec = compile(&input, rest);
        let inputs: BTreeSet<String> = (0..10).map(|seed| generate(&spec, seed, Scale::UpTo(8))).collect();
        assert!(inputs.len() >= 8, "{input}");
    }
}

#[test]
fn items_are_laid_out_as_a_judge_would() {
    let spec = compile(
        "read \"map\", N in 2..=2; read x in 3..=3, \",\", y in 4..=4; read pairs = N of (a in 5..=5, b in 6..=6)
         cases { read M in 1..=1; stop if M == 0; grid M by 3 of numbers }",
        "symbols { seven 7 }",
    );
    let input = generate(&spec, 1, Scale::UpTo(3));
    assert!(input.starts_with("map 2\n3,4\n5 6\n5 6\n1\n7 7 7\n") && input.ends_with("7\n0\n"), "{input}");
}

#[test]
fn the_largest_sizes_are_repaired_rather_than_given_up() {
    let border = "expect all(c is wall for c in border) and count(wall) >= H, \"walled\"";
    let path = "expect (any path until here is goal), \"reachable\"";
    let spec = compile(&format!("read H in 3..=60, W in 3..=70; grid H by W; {border}; {path}"), WALKER);
    (0..8).for_each(|seed| assert!(generate(&spec, seed, Scale::Largest).starts_with("60 70\n")));
    let area = "read H in 1..=1000, W in 1..=1_000_000_000; grid H by W; expect H * W <= 7500, \"area\"";
    assert!(generate(&compile(area, WALLS), 1, Scale::Largest).starts_with("1000 7\n"));
}

#[test]
fn shrinking_keeps_sizes_cells_and_expects_consistent() {
    let maze = compile(
        "read H in 1..=9, W in 1..=9, goal as cell from 1; grid H by W; expect all(c is wall for c in border), \"walled\"
         expect goal is floor, \"free\"",
        WALLS,
    );
    assert_eq!(
        shrink(&maze, "5 6 4 5\n######\n#..#.#\n#.##.#\n#....#\n######\n", |_| true),
        "3 3 2 2\n###\n#.#\n###\n"
    );

    let cases = compile("read T in 1..=9; cases T { read N in 1..=9; grid N by N of numbers }", "");
    let has_large = |input: &str| input.split_whitespace().any(|number| number.parse::<i64>().unwrap() >= 10);
    assert_eq!(shrink(&cases, "3\n1\n5\n3\n1 2 3\n4 5 600\n7 8 9\n2\n1 1\n1 1\n", has_large), "1\n1\n10\n");

    let layers = compile("cases { read L, R, C; stop if L == 0; grid L by R by C }", WALLS);
    let shrunk = shrink(&layers, "1 1 2\n..\n2 2 2\n..\n..\n\n.#\n..\n0 0 0\n", |input| input.contains('#'));
    assert_eq!(shrunk, "1 1 1\n#\n0 0 0\n");

    let records =
        compile("read M in 0..=9; read trips = M of (fuel in 1..=99, name as word)", "symbols { letter 'a'..='z' }");
    assert_eq!(shrink(&records, "3\n5 abc\n70 lazy\n9 x\n", |input| input.contains('z')), "1\n1 z\n");

    let closed = compile(
        "read T in 1..=9; cases T { read name as word }; read last as word, end in 0..=99; expect end == 42, \"42\"",
        "symbols { letter 'a'..='z' }",
    );
    assert_eq!(shrink(&closed, "2\nab\ncd\nef 42\n", |_| true), "1\na\na 42\n");
    assert!(generate(&closed, 1, Scale::UpTo(3)).ends_with(" 42\n"));

    let measured = compile("grid", WALKER);
    assert_eq!(shrink(&measured, "..#.\nS.#G\n....\n", |input| input.contains('#')).len(), 4);
}

#[test]
fn lists_are_laid_out_as_a_judge_would() {
    for (input, text) in [
        ("read xs = 3 of int in 7..=7, ts = 3 of tile in ['<']", "7 7 7 <<<\n"),
        ("read m = 2 of 2 of int in 7..=7 apart \",\"; read ws = 2 of \"up\" apart \"->\"", "7,7\n7,7\nup -> up\n"),
        ("read rs = 1 of (what as \"row y=\", a in 1..=1, link as \"x\", b in 2..=2)", "row y=1x2\n"),
        ("read gs = 2 of (n in 2..=2, g = grid 1 by n of digits)", "2\n77\n2\n77\n"),
        ("read gs = 2 of grid 1..=1 by 2..=2 of numbers", "7 7\n\n7 7\n"),
        ("cases 3 { read xs = case of int in case..=case }", "1\n2 2\n3 3 3\n"),
    ] {
        assert_eq!(generate(&compile(input, "symbols { seven 7 }"), 1, Scale::UpTo(3)), text);
    }
}

#[test]
fn sizes_and_expects_may_use_the_whole_language() {
    const FUNCTIONS: &str = "fn fib(n) = if n < 2 { n } else { fib(n - 1) + fib(n - 2) }
        fn rises(xs) {
          let last = -1
          for i in 0..count(xs) { if xs[i] <= last { return false }; last = xs[i] }
          return true
        }
        fn deep(xs, i) = if i >= count(xs) { 0 } else { xs[i] + deep(xs, i + 1) }";
    for (input, rest) in [
        ("read xs = many of int in 0..=9; expect count(xs) == 17, \"long\"", ""),
        ("read xs = line of int in 0..=99; expect count(xs) > 2 and rises(xs), \"rising\"", FUNCTIONS),
        ("read N in 2..=6, xs = fib(N) of int in 0..=9; expect deep(xs, 0) % 3 == 1, \"a sum\"", FUNCTIONS),
        (
            "read ps = many of (a in 0..=9, b in 0..=9)
             expect all(x < y for (x, y) in [(p.a, p.b) for p in ps]), \"less\"",
            "",
        ),
        ("read sizes = 2 of int in 1..=9; grid sizes[0] by sizes[1]; expect grid == mirror(grid), \"even\"", WALLS),
        ("grid 2..=4 by 2..=4; expect count(regions(floor)) == 2 and cell(2, 2) in grid, \"two rooms\"", WALLS),
        ("read gs = many of grid 2 by 2; expect all(g != g.right for g in gs), \"turnable\"", WALLS),
        ("read t as tile in 'a'..='z', way as \"n\" | \"s\", n; expect t == 'q' and way == \"s\", \"these\"", WALLS),
        ("grid 3..=5 by 3..=5; expect (any path from grid = mirror(grid) until here is goal), \"a way\"", WALKER),
        ("cases { read n in 0..=99; stop if n == 0; expect n % 5 == case % 5, \"in turn\" }", ""),
        ("grid 2 by 2 of numbers; read g = grid of digits", "symbols { any_number 5..=500 }"),
    ] {
        let spec = compile(input, rest);
        let inputs: BTreeSet<String> = (0..6).map(|seed| generate(&spec, seed, Scale::UpTo(5))).collect();
        assert!(inputs.len() >= 4, "{input}");
        assert!(inputs.iter().any(|input| shrink_within(300, &spec, input, |_| true) != *input), "{input}");
    }
}

#[test]
fn lists_choices_and_the_grids_in_them_shrink() {
    for (input, text, fault, shrunk) in [
        ("read xs = many of int in 1..=99", "5 80 7 13\n", "7", "7\n"),
        ("read K, xs = K of int apart \",\"", "3 5,7,9\n", "7", "1 7\n"),
        ("read m = many of line of int", "1 2\n3 7 4\n5\n", "7", "7\n"),
        ("read ways = many of \"n\" | \"ne\" | \"sw\"", "sw ne sw\n", " ", "n n\n"),
        ("read rs = many of (n, xs = n of int)", "1 4\n3 5 7 6\n", "7", "1 7\n"),
        ("read rs = many of (t as tile in ['L', 'R'], w as word in 'a'..='z')", "R xqy\nL b\n", "q", "L q\n"),
        ("read gs = many of grid of digits", "12\n34\n\n156\n279\n", "7", "7\n"),
        (
            "read K, gs = K of (R in 1..=3, C in 1..=3, g = grid R by C of numbers)",
            "2\n1 1\n5\n2 3\n1 2 3\n4 7 6\n",
            "7",
            "1\n1 1\n7\n",
        ),
        ("read xs = many of int; grid 6 by 9 filled '.'", "5 7 3\n", "7", "7\n"),
        ("grid of numbers", "1 2 3\n4 7 6\n", "7", "7\n"),
        ("cases { read xs = case of int }", "3\n4 7\n1 2 5\n", "7", "0\n0 7\n"),
    ] {
        assert_eq!(shrink(&compile(input, ""), text, |input| input.contains(fault)), shrunk, "{input}");
    }
}

#[test]
fn a_value_that_is_set_for_a_list_holds_for_each_item() {
    let spec = compile("read xs = 2 of int, rs = 2 of (way as \"n\" | \"s\", t as tile in 'a'..='c')", WALLS);
    let mut generator = Generator::new(&spec, &Options::new());
    [("xs", "4"), ("way", "s"), ("t", "b")].iter().for_each(|(name, value)| generator.set(name, value).unwrap());
    assert_eq!(generator.input(1, Scale::UpTo(3)).unwrap(), "4 4\ns b\ns b\n");
    assert_eq!(generator.set("way", "e").unwrap_err(), "the value must be one of `n`, `s`");
    generator.set("t", "z").unwrap();
    assert_eq!(generator.input(1, Scale::UpTo(3)).unwrap_err().code(), "setting-out-of-range");
}

/// The text is what this seed gave when the test was written: it must not depend on the run or the machine.
#[test]
fn a_seed_repeats_its_input() {
    let pinned = generate(&compile("read H in 3..=3, W in 8..=8; grid H by W", WALKER), 3, Scale::UpTo(8));
    assert_eq!(pinned, "3 8\n#####G##\n...S....\n#.##.###\n");
    let unseeded = gridspec(&["gen", "baby-shark"], "");
    let seed = unseeded.stderr.strip_prefix("seed ").unwrap().trim();
    assert_eq!(gridspec(&["gen", "baby-shark", "--seed", seed], "").answer(), unseeded.stdout);
}

#[test]
fn answers_vary() {
    for name in ["zmija", "snaky-walk", "baby-shark"] {
        let example = examples().into_iter().find(|example| example.name == name).unwrap();
        let spec = Spec::compile(&example.text).unwrap();
        let generator = Generator::new(&spec, &Options::new());
        let answer = |seed| spec.solve(&generator.typical(seed).unwrap(), &Options::new()).unwrap().output().to_owned();
        assert!((0..20).map(answer).collect::<BTreeSet<_>>().len() >= 8, "{name}");
    }
}

#[test]
fn values_can_be_set() {
    let spec =
        "puzzle \"Set\"\ninput { read K in 1..=9, p as cell from 1, t as tile; grid 1..=9 by 1..=9 }\nanswer K\n";
    let folder = Folder::new().with("set.puzzle", spec);
    let generate = |settings: &[&str]| {
        let settings = settings.iter().flat_map(|setting| ["--set", setting]);
        folder.run(&["gen", "set.puzzle", "--seed", "1"].into_iter().chain(settings).collect::<Vec<_>>())
    };
    let input = generate(&["K=7", "p=2,8", "t=x", "rows=2", "cols=8..=8"]).answer();
    assert_eq!(input.lines().map(str::len).collect::<Vec<_>>(), [7, 8, 8]);
    assert!(input.starts_with("7 2 8 x\n"));
    assert!(generate(&["K=10"]).failure(2).contains("allows 1..=9"));
    assert!(generate(&["H=1"]).failure(2).contains("you can set `rows`, `cols`, `K`, `p`, `t`"));
    assert!(generate(&["K=many"]).failure(2).contains("must be an integer"));
}

#[test]
fn what_cannot_be_met_is_named() {
    let failure =
        |input: &str, scale| Generator::new(&compile(input, WALLS), &Options::new()).input(1, scale).unwrap_err();
    let easy = "expect top_left is wall, \"easy\"";
    let unmet = failure(&format!("grid 2 by 2; {easy}; expect count(wall) > 4, \"five walls\""), Scale::UpTo(3));
    assert_eq!(unmet.message(), "found no input that meets this `expect`: five walls");
    assert_eq!(
        failure("read A in 1..=3, B in A + 1..=1; grid A by B", Scale::UpTo(3)).message(),
        "found no value for `B`"
    );
    assert_eq!(failure("read N in 1..=99_999, m = N of N of int", Scale::Largest).code(), "too-large-to-generate");
    assert_eq!(failure("read N in 1..=1_000_000; grid N by N", Scale::Largest).code(), "too-large-to-generate");
}
