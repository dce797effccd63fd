//! Derived bounds and the searches that use them, where each technique applies and where one of its conditions is broken.
//!
//! A broken case is built so that the technique, if it were used as in the case before, would change the answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use gridspec::tooling::{self, Forced};
use gridspec::{Diagnostic, Engine, Options, Spec};

use crate::support::{Folder, SETTINGS, repository};

const PRELUDE: &str = "puzzle \"Test\"
input { grid }
symbols { floor '.'; wall '#' blocks; start 'S'; goal 'G'; coin '*'; box '$'; tile 'a'..='z'; digit '1'..='9' }
";
const SLIDE: &str = "state { here = find(floor) }
    move slide(d in orthogonal) { go d; grid[here - d] = grid[here]; grid[here] = floor; MORE }";
const BLOCKS: &str = "move slide(t in tiles(tile), d in orthogonal) {
      let body = cells(t)
      require all(c + d is floor | t for c in body)
      for c in body { grid[c] = floor }
      for c in body { grid[c + d] = t }
      MORE
    }";
const SEARCHES: [Forced; 6] =
    [Forced::AStar, Forced::Audit, Forced::IdaStar, Forced::DepthFirst, Forced::FewestFirst, Forced::Beam];

fn compile(rules: &str) -> Spec {
    Spec::compile(&format!("{PRELUDE}{rules}")).unwrap()
}

fn forced(search: Forced) -> Options {
    tooling::forced(SETTINGS[1].apply(Options::new().engine(Engine::Generic)), search)
}

/// The reference and each informed search must give `answer`, with moves that replay. Gives the words in their names.
#[track_caller]
fn check_answer(rules: &str, grid: &str, answer: &str) -> Vec<String> {
    let (spec, input, reference) = (compile(rules), grid.replace('/', "\n"), Options::new().engine(Engine::Reference));
    assert_eq!(spec.solve(&input, &reference).unwrap().output().trim_end(), answer, "the reference");
    let mut words = Vec::new();
    for search in SEARCHES {
        let solution = spec.solve(&input, &forced(search).moves(true)).unwrap();
        let case = &solution.cases()[0];
        assert_eq!(case.output().trim_end(), answer, "{}", case.engine());
        if let Some(moves) = case.moves() {
            let list = format!("{}{}\n", case.output(), moves.join("\n"));
            let verdicts = tooling::replay(&spec, &input, &list, &reference, &mut Vec::new()).unwrap();
            assert!(verdicts[0].fault.is_none(), "{}\n{list}", case.engine());
        }
        words.extend(case.engine().split('+').map(String::from));
    }
    words
}

#[track_caller]
fn check(technique: &str, applies: bool, rules: &str, grid: &str, answer: &str) {
    let words = check_answer(rules, grid, answer);
    assert_eq!(words.iter().any(|word| word == technique), applies, "{words:?}");
}

fn slide(more: &str, goal: &str) -> String {
    format!("{}\nlet solved = picture(\"abc\\nde.\")\nanswer min cost until {goal}", SLIDE.replace("MORE", more))
}

#[test]
fn a_bound_is_derived_however_the_goal_is_worded() {
    for goal in [
        "grid == solved",
        "all(grid[c] == solved[c] for c in cells())",
        "not any(grid[c] != solved[c] for c in cells())",
        "count(c for c in cells() if grid[c] != solved[c]) == 0",
        "sum(if grid[c] == solved[c] { 1 } else { 0 } for c in cells()) == 6",
        "[grid[c] for c in cells()] == ['a', 'b', 'c', 'd', 'e', '.']",
        "[grid[c] for c in cells(tile)] == ['a', 'b', 'c', 'd', 'e'] and here == bottom_right",
        "all(grid[c] == solved[c] for c in cells(tile))",
        "all(find(t) == cell(t.value / 3, t.value % 3) for t in tiles(tile))",
        "all(find(solved[c]) == c for c in cells())",
        "[[grid[c] for c in row(r)] for r in 0..2] == [['a', 'b', 'c'], ['d', 'e', '.']]",
    ] {
        check("abstraction", true, &slide("", goal), "de./abc", "21");
    }
}

#[test]
fn tables_add_only_a_share_of_each_cost() {
    let goal = "grid == solved";
    // One move carries two tiles, so counting it for each would be too much.
    let twice = "if open(here + d) { go d; grid[here - d] = grid[here]; grid[here] = floor }";
    check("abstraction", true, &slide(twice, goal), ".bc/ade", "2");
    check("abstraction", true, &slide(twice, goal), "abc/.de", "1");
    // Some moves are free, and some cost what a tile that is merged away decides.
    check("abstraction", true, &slide("if d == right { cost 0 }", goal), "de./abc", "15");
    check("abstraction", true, &slide("cost if top_left is 'd' { 0 } else { 5 }", goal), "de./abc", "55");
}

#[test]
fn tiles_that_are_made_or_renamed_are_not_pieces() {
    let renames = "if grid[here - d] == 'z' { grid[here - d] = 'e' }";
    check_answer(&slide(renames, "grid == solved"), "abc/d.z", "1");
    check_answer(&slide("", "grid == solved"), "abc/d.z", "infinity");
}

#[test]
fn other_pieces_are_unknown_and_not_absent() {
    // Alone, `a` could never stop in the middle.
    let rules = "move slide(c in cells(tile), d in orthogonal if c + d is floor) {
          let p = c
          while p + d is floor { p += d }
          grid[p] = grid[c]
          grid[c] = floor
        }
        answer min cost until cell(0, 2) is 'a'";
    check("abstraction", true, rules, "a.../...b", "2");
}

#[test]
fn a_long_sum_over_the_board_is_left_unknown() {
    let rules = "state { here = top_left }
        move step { go right; grid[here] = '2'; let sum = 0; for c in cells() { sum += c.value }; require sum > 0 }
        answer min cost until here.col == 2";
    let input = format!("{}\n", "1".repeat(90)).repeat(90);
    assert_eq!(compile(rules).solve(&input, &forced(Forced::AStar)).unwrap().output(), "2\n");
}

#[test]
fn a_wrong_parity_needs_no_search() {
    let spec = Spec::compile(&fifteen_puzzle());
    let swapped = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 15 14 0";
    assert_eq!(spec.unwrap().solve(swapped, &Options::new()).unwrap().output(), "-1\n");
    check_answer(&slide("", "grid == solved"), "bac/de.", "infinity");
    // A move that is odd and leaves the gap where it is.
    let swap = "move swap { (grid[top_left], grid[top_left + right]) = (grid[top_left + right], grid[top_left]); require here.row == 1 }";
    check_answer(&format!("{swap}\n{}", slide("", "grid == solved")), "bac/de.", "1");
    // Two tiles are alike, or the goal leaves two open.
    check_answer(&slide("", "grid == picture(\"abb\\nde.\")"), "bab/de.", "14");
    check_answer(&slide("", "all(grid[c] == solved[c] for c in row(0)) and here == bottom_right"), "bac/de.", "14");
}

#[test]
fn interchangeable_tiles() {
    let rules = |more: &str, ask: &str| format!("{}\nanswer {ask}", BLOCKS.replace("MORE", more));
    let (corner, grid) = ("min cost until bottom_right is 'a'", "abc/de.");
    check("interchangeable", true, &rules("", corner), grid, "9");
    // The goal names each tile, or holds the board against a picture.
    let pictured = "min cost until all(grid[c] == picture(\"abc\\nde.\")[c] for c in cells())";
    check("interchangeable", false, &rules("", pictured), "de./abc", "21");
    // A cost reads a name, or the order of two.
    check("interchangeable", false, &rules("cost t.value % 7", corner), grid, "13");
    check("interchangeable", false, &rules("cost if t < grid[top_right] { 5 } else { 1 }", corner), grid, "15");
    // States are counted.
    check("interchangeable", false, &rules("", "count(reachable [grid[c] for c in cells()])"), grid, "360");
}

#[test]
fn a_set_that_only_forbids_is_dominated_by_its_subsets() {
    let rules = |more: &str, goal: &str| {
        format!(
            "state {{ here = find(start); used = {{top_left}} - top_left }}
            move step(d in orthogonal) {{ go d; if here is coin {{ require here not in used; used += here }}; {more} }}
            answer min cost until here is goal {goal}"
        )
    };
    check("subsets", true, &rules("", ""), "*S.*G", "3");
    // The goal, or a move, needs an item.
    check("subsets", false, &rules("", "and top_left in used"), "*S.*G", "5");
    check("subsets", false, &rules("require here is not goal or count(used) == 2", ""), "*S.*G", "5");
    // The set decides a cost.
    check("subsets", false, &rules("cost if top_left in used { 1 } else { 9 }", ""), "*S.*G", "5");
}

#[test]
fn dominance_compares_costs_in_any_order() {
    // The way round breaks no wall but is too long, and the bound favours neither.
    let rules = |ask: &str| {
        format!(
            "state {{ here = find(start); broken = 0 }}
            move step(d in [down, right, up, left]) {{ go d; if here is coin {{ broken += 1 }}; require broken <= 1 }}
            answer {ask}"
        )
    };
    check_answer(&rules("min cost until here is goal"), "S*..G/.#.##/...##", "4");
    check_answer(&rules("any path within 4 until here is goal"), "S*..G/.#.##/...##", "true");
    check_answer(&rules("min cost until here is goal"), "S*.*G/.#.##/...##", "8");
}

#[test]
fn only_an_exhausted_search_says_false() {
    let tour = "state { here = find(start); seen = {here} }
        move jump(d in knight) { go d; require here not in seen; seen += here }
        answer any path until count(seen) == rows * cols";
    // The first beam keeps one state of each level.
    for technique in ["beam", "depth-first"] {
        check(technique, true, tour, "S.../..../....", "true");
        check(technique, true, tour, "S.../..../..../....", "false");
    }
}

#[test]
fn a_path_that_may_not_be_the_cheapest_is_not_called_the_best() {
    let spec = compile(
        "state { here = find(start) }\nmove step(d in orthogonal) { go d }\nanswer any path until here is goal",
    );
    let best = |options: Options| {
        let verdicts = tooling::replay(&spec, "..\nSG", "step(right)", &options, &mut Vec::new()).unwrap();
        assert!(verdicts[0].fault.is_none());
        verdicts[0].best
    };
    assert_eq!((best(Options::new()), best(forced(Forced::DepthFirst))), (Some(1), None));
}

fn with_estimate(estimate: &str) -> String {
    format!(
        "state {{ here = find(start) }}
        move step(d in orthogonal) {{ go d }}
        answer min cost until here is goal estimate {estimate}"
    )
}

#[test]
fn an_estimate_guides_the_search() {
    check("estimate", true, &with_estimate("distance(here, find(goal))"), "S#G/...", "4");
    check(
        "estimate",
        true,
        &with_estimate("if here is coin { infinity } else { -3 }").replace("orthogonal", "[right, down]"),
        "S.G/*#.",
        "2",
    );
    let (spec, open) = (compile(&with_estimate("distance(here, bottom_right)")), ".".repeat(299));
    let input = format!("S{open}\n{}{open}G", format!(".{open}\n").repeat(298));
    let solution = spec.solve(&input, &Options::new()).unwrap();
    assert_eq!(solution.output(), "598\n");
    assert!(solution.cases()[0].states() < 300 * 300 / 3);
}

#[test]
fn a_broken_estimate_is_an_error() {
    for (estimate, words) in [
        ("2 * distance(here, find(goal))", "the move step(right) costs 1, but lowers `estimate` by more"),
        ("1", "`estimate` is above 0 where a path ends"),
        ("if here is floor { infinity } else { 0 }", "lowers `estimate` by more"),
    ] {
        let spec = compile(&with_estimate(estimate));
        let error = spec.solve("S..G", &Options::new()).unwrap_err();
        assert_eq!(error.code(), "broken-estimate");
        assert!(error.message().contains(words), "{error}");
        assert_eq!(spec.solve("S..G", &Options::new().engine(Engine::Reference)).unwrap().output(), "3\n");
    }
    let error = compile(&with_estimate("1 / (2 - here.col) - 9")).solve("S..G", &Options::new()).unwrap_err();
    assert_eq!(error.code(), "division-by-zero");
}

#[test]
fn tables_are_kept_only_for_the_same_rules_and_goal() {
    let spec = Spec::compile(&format!(
        "puzzle \"Test\"
        input {{ read price; grid 2 by 3; read solved = grid 2 by 3 }}
        symbols {{ floor '.'; wall '#' blocks; tile 'a'..='z' }}
        {}
        answer min cost until grid == solved",
        SLIDE.replace("MORE", "cost price")
    ))
    .unwrap();
    let inputs =
        ["3/de./abc/abc/de.", "3/abc/.de/abc/de.", "1/de./abc/abc/de.", "1/de./abc/d.e/abc", "1/de./ab#/d.e/ab#"];
    for input in inputs.map(|input| input.replace('/', "\n")) {
        let solve = |options: Options| spec.solve(&input, &options).unwrap().output().to_owned();
        assert_eq!(solve(forced(Forced::Audit)), solve(Options::new().engine(Engine::Reference)), "{input}");
    }
}

fn fifteen_puzzle() -> String {
    std::fs::read_to_string(repository("examples/fifteen-puzzle/fifteen-puzzle.puzzle")).unwrap()
}

/// It takes 38 moves, which no blind search could reach.
const SCRAMBLED: &str = "2 3 8 7\n1 4 9 12\n10 5 13 14\n6 15 11 0";

#[test]
fn a_hard_input_gets_a_bound_and_an_easy_one_does_not() {
    let spec = Spec::compile(&fifteen_puzzle()).unwrap();
    let solve = |input: &str| spec.solve(input, &Options::new()).unwrap().cases()[0].clone();
    assert_eq!(solve("1 2 3 4\n5 6 7 8\n9 10 11 12\n0 13 14 15").engine(), "generic");
    let hard = solve(SCRAMBLED);
    assert_eq!((hard.output(), hard.engine()), ("38\n", "generic+a-star+abstraction"));
}

#[test]
fn a_limit_reports_the_bound_reached() {
    let (spec, shown) = (Spec::compile(&fifteen_puzzle()).unwrap(), Arc::new(AtomicI64::new(0)));
    let watched = Arc::clone(&shown);
    let options = tooling::with_watcher(Options::new(), move |progress| {
        watched.store(progress.least_cost, Ordering::Relaxed);
        progress.least_cost < 30
    });
    let error: Diagnostic = spec.solve(SCRAMBLED, &options).unwrap_err();
    let shown = shown.load(Ordering::Relaxed);
    assert!((30..=38).contains(&shown));
    assert!(error.notes().contains(&format!("it was proved that no solution costs less than {shown}")), "{error:?}");
}

#[test]
fn explain_gives_the_bound_or_the_line_in_its_way() {
    let explain = |spec: String, input: &str| {
        Folder::new().with("my.puzzle", spec).with("in", input).run(&["explain", "my.puzzle", "in"]).stdout
    };
    let told = explain(fifteen_puzzle(), SCRAMBLED);
    assert!(told.contains("Used (abstraction): a smaller puzzle keeps"), "{told}");
    let as_text = fifteen_puzzle()
        .replace("answer min cost until", "answer min cost until join([c.value for c in cells()]) == \"0\" or");
    let told = explain(as_text, "1 2 3 4\n5 6 7 8\n9 10 11 12\n0 13 14 15");
    let (_, rest) = told.split_once("Not used (abstraction): this depends on too much of the state").expect(&told);
    assert!(rest.lines().nth(1).unwrap().contains("join("), "{told}");
}
