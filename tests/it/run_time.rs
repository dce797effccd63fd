//! Run-time errors and limits as a user sees them: each snapshot holds the spec, the input and what was printed.

use crate::support::{Folder, Ran};

const MAZE: &str =
    "input { grid }\nsymbols { floor '.'; wall '#' blocks; start 'S' once; goal 'G'; digit '0'..='9' }\n";
const MAZE_INPUT: &str = "S..#\n.#0.\nG..G\n";

fn run(spec: &str, input: &str, flags: &[&str]) -> Ran {
    let folder = Folder::new().with("my.puzzle", format!("puzzle \"Mine\"\n{spec}\n"));
    folder.run_with(&[&["run", "my.puzzle", "--engine", "reference"], flags].concat(), input)
}

fn snapshot(name: &str, spec: &str, input: &str) {
    let stderr = run(spec, input, &[]).failure(3);
    let input = if input.len() < 200 { input } else { "(large)\n" };
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(name, format!("{spec}\n--- input\n{input}--- standard error\n{stderr}")) });
}

/// A spec that walks the maze from `S`, with `rules` after its `state`.
fn in_maze(name: &str, variables: &str, rules: &str) {
    snapshot(name, &format!("{MAZE}state {{ here = find(start){variables} }}\n{rules}"), MAZE_INPUT);
}

#[test]
fn mishaps_in_expressions() {
    for (name, answer) in [
        ("overflow", "let big = 4_000_000_000\nanswer big * big"),
        ("opposite_infinities", "let far = infinity\nanswer far - far"),
        ("infinite_factor", "let best = min(x for x in 1..=0)\nanswer best * 2"),
        ("no_item", "let xs = [4, 5, 6]\nanswer xs[count(xs)]"),
        ("no_values", "answer max(d for d in diagonal if d.row == 0)"),
        ("no_axis", "answer [d.axis for d in compass]"),
        ("bad_modulus", "let m = 0\nanswer count paths mod m"),
    ] {
        snapshot(name, answer, "");
    }
    for (name, answer) in [
        ("find_many", "answer find(goal)"),
        ("find_none", "answer find('7')"),
        ("no_direction", "answer top_right.dir"),
        ("still_ray", "answer [ray(top_left, d) for d in [right, still]]"),
        ("uncovered_write", "answer { for t in ['.', 'x'] { grid[top_left] = t } }"),
    ] {
        snapshot(name, &format!("{MAZE}{answer}"), MAZE_INPUT);
    }
}

#[test]
fn mishaps_in_a_search_show_the_state_the_cell_and_the_moves() {
    let step =
        |body: &str, answer: &str| format!("move step(d in orthogonal) {{\n  go d\n  {body}\n}}\nanswer {answer}");
    let far = "min cost until here == bottom_right";
    in_maze("off_grid", "", &step("require (here + down).value == 0", far));
    in_maze("division", "", &step("if here is digit { cost 12 / here.value }", far));
    in_maze("negative_cost", "", &step("cost 1 - here.col", far));
    in_maze("infinite_cost", "", &step("cost min(c.col for c in ray(here, d))", far));
    in_maze("left_off_grid", "; shadow = top_right", &step("shadow += d", far));
    in_maze("starts_off_grid", "", &step("", "min cost from here = cell(rows, cols)"));
    in_maze("in_a_goal", "", &step("", "min cost until grid[here + right * 2] == 'G'"));
    snapshot(
        "too_many_paths",
        "state { n = 0 }\nmove a(k in 1..=9) { n += 1; require k > 0 }\nanswer count paths until n == 20",
        "",
    );
}

#[test]
fn mishaps_in_a_script() {
    let script = |body: &str| format!("move step(d in orthogonal) {{ go d }}\nanswer {{\n  {body}\n}}");
    in_maze("tie", "", &script("seek here.row + here.col == 1"));
    in_maze("tie_with_keys", "", &script("seek here.col == 1\n  seek here.col != 1 ties by here.row"));
    in_maze("after_seeks", "", &script("seek here is goal\n  seek here is digit\n  print 6 / here.value"));
    in_maze("endless_play", "", &script("play until here is goal"));
    in_maze("several_starts", "; facing in orthogonal", &script("print facing\n  seek here is goal"));
    in_maze("no_trail", "", &script("seek here is wall\n  print trail here"));
}

#[test]
fn a_large_grid_is_a_window_and_a_long_path_is_cut_short() {
    let spec = "input { read H, W; grid H by W filled '.' }\nstate { here = top_left; seen = {} }\n\
        move slide { go down + right * 30; seen += here; cost 1 + (here + down).value }\nanswer { play }";
    snapshot("window", spec, "40 2000\n");
    let spec = "input { grid 2 by 2 by 3 of numbers }\nstate { here = top_left }\n\
        move sink(d in [below, right]) { go d; cost 100 / here.value }\nanswer max cost";
    snapshot("layers", spec, "1 20 300\n4 5 6\n\n7 0 9\n-1 2 3\n");
}

/// The figures in a limit's message depend on the machine.
fn limit(name: &str, spec: &str, flags: &[&str]) {
    let stderr = run(spec, "", flags).failure(5);
    let took = |line: &str| {
        let words = line.split(' ').collect::<Vec<_>>();
        let figure = |place: usize| place > 0 && words[place - 1] == "took";
        (0..words.len()).map(|place| if figure(place) { "N" } else { words[place] }).collect::<Vec<_>>().join(" ")
    };
    let stderr: Vec<String> = stderr.lines().map(took).collect();
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(name, format!("{spec}\n--- {}\n{}", flags.join(" "), stderr.join("\n"))) });
}

#[test]
fn a_loop_in_a_move_that_repeats_is_an_error() {
    snapshot("endless_while", "state { n = 0 }\nmove spin { while n < 2 { n = 1 - n } }\nanswer count paths", "");
}

#[test]
fn a_limit_names_its_cause() {
    let (time, memory) = (["--timeout", "0.2"], ["--max-memory", "48M"]);
    let wander = "input { grid 7 by 7 filled '.' }\nstate { here = top_left; seen = {} }\n\
        move step(d in orthogonal) { go d; seen += here }\nanswer min cost until count(seen) == 50";
    limit("growing_set", wander, &memory);
    let paint = "input { grid 7 by 7 filled '.' }\nstate { here = top_left }\n\
        move step(d in orthogonal) { go d; grid[here] = 'x' }\nanswer min cost until count('x') == 50";
    limit("written_board", paint, &memory);
    limit("loop_in_a_move", "state { n = 0 }\nmove spin { while n >= 0 { n += 1 } }\nanswer count paths", &time);
    limit("loop_in_a_script", "answer { let n = 0; while n < 2 { n = 1 - n } }", &time);
    limit("huge_list", "answer sort(0..1_000_000_000)[0]", &memory);
}

#[test]
fn every_kind_of_endless_work_meets_its_limit() {
    for (spec, flag) in [
        ("answer sum(a - b for a in 0..1_000_000_000 for b in [a] for c in 0..1_000_000)", "--timeout=0.1"),
        ("state { n = 0 }\nmove on { n += 1 }\nanswer { play }", "--timeout=0.1"),
        ("state { n = 0 }\nmove on { n += 1 }\nanswer { while seek n % 2 == 1 { n += 1 } }", "--timeout=0.1"),
        ("state { n = 0 }\nmove on(k in 0..1_000_000_000_000) { require k < 0 }\nanswer count paths", "--timeout=0.1"),
        ("state { n = 0 }\nmove on { n = 1 - n }\nanswer count paths within 1_000_000_000_000", "--timeout=0.1"),
        ("let xs = sort(0..20_000)\nanswer [xs for x in xs]", "--max-memory=48M"),
        ("state { a in 0..100_000; b in 0..100_000; c = a + b }\nanswer count paths", "--max-memory=48M"),
        ("answer { let xs = [1]; while count(xs) > 0 { xs += xs } }", "--max-memory=48M"),
        ("answer { let t = \"ab\"; for n in 0..99 { t = \"{t}{t}\" } }", "--max-memory=48M"),
        ("answer { for n in 0..1_000_000_000_000 { print n, n, n, n } }", "--max-memory=48M"),
        ("answer count({n for n in 0..1_000_000_000_000})", "--max-memory=48M"),
    ] {
        let stderr = run(spec, "", &[flag]).failure(5);
        let code = if flag.starts_with("--timeout") { "time-limit" } else { "memory-limit" };
        assert!(stderr.contains(code) && stderr.contains("my.puzzle:"), "{spec}\n{stderr}");
    }
}
