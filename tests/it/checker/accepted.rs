//! Corners of the language that must pass the checker, each with its answer.

use gridspec::{Options, Spec};

use super::puzzle;

#[track_caller]
fn gives(items: &str, input: &str, output: &str) {
    let spec = Spec::compile(&puzzle(items)).unwrap_or_else(|errors| panic!("{errors:#?}"));
    assert_eq!(spec.solve(input, &Options::new()).unwrap().output().trim_end(), output);
}

#[track_caller]
fn script(statements: &str, output: &str) {
    gives(&format!("answer {{ {statements} }}"), "", output);
}

#[test]
fn an_empty_literal_takes_its_type_from_a_later_use() {
    script("let xs = []; for x in xs { print x.left }; xs += [up]; print xs", "[up]");
    script("let a = {}; let b = a; let c = [b]; c[0] += 'x'; print c", "[{'x'}]");
    script("let xs = []; let s = {}; for x in xs { s += x + up }; xs += [cell(1, 1)]; print s + xs[0]", "{cell(1, 1)}");
    script("let xs = []; print if count(xs) > 0 { xs[0] } else { \"none\" }; xs += [up]", "none");
    script("let xs = [[], [up]]; xs[0] = xs[1]; print xs", "[[up], [up]]");
    gives("fn none() = {}\nanswer { print none() + 1, none() + up }", "", "{1} {up}");
}

#[test]
fn an_empty_literal_that_is_never_filled_suits_its_uses() {
    script("print [], {}, min([]), sum({}), [] == []", "[] {} infinity 0 true");
    script("print [c.row for c in []], [d.axis for d in {}], [y for x in [] for y in x]", "[] [] []");
    script("print any(x for x in []), [-x + 1 for x in []], [count(x) for x in []]", "false [] []");
}

#[test]
fn a_set_on_the_right_is_a_set_unless_it_must_be_an_item() {
    script("print {} + {1}, {{1}} + {}, {{1}} - {}", "{1} {{1}} {{1}}");
    script("print {{1}} + {2}, {} + [1]", "{{1}, {2}} {[1]}");
    script("let seen = {}; seen += {1}; print {1} in seen", "true");
}

#[test]
fn an_int_stands_for_its_tile_on_a_grid_of_numbers() {
    let numbers = |answer: &str, output| {
        gives(&format!("input {{ grid 1 by 3 of numbers }}\nanswer {{ {answer} }}"), "7 2 7", output);
    };
    numbers("print count(7), count(1..=6), count(1..=6 | 7), find(1 + 1)", "2 6 3 cell(0, 1)");
    numbers("let n = 2; print cells(n..n + 1), 7 == grid[top_left], grid[top_left] != n", "{cell(0, 1)} true true");
    numbers("print grid[top_left] in 1..=7, grid[top_left] in {1, 2}, 2 in tiles(0..9)", "true false true");
    numbers("print [grid[c] for c in cells()] == [7, 2, 7]", "true");
    numbers("grid[top_left] = if rows > 1 { grid[top_right] } else { 5 }; print top_left.value", "5");
    numbers("let seen = {}; print 7 in seen; seen += grid[top_left]; print 7 in seen", "false\ntrue");
    gives("input { read n; grid 2 by 2 filled n }\nanswer count(4)", "4", "4");
}

#[test]
fn a_range_of_characters_is_a_pattern_in_count() {
    gives("input { grid }\nanswer { print count('a'..='z'), count([t for t in 'a'..='z']) }", "ab.", "2 26");
}

#[test]
fn printed_choices_may_differ_at_any_depth() {
    script("print if 1 > 0 { infinity else \"far\" } else if 2 > 0 { up } else { 'x' }", "far");
    script("print infinity else infinity else \"far\", (3 else \"no\")", "far 3");
    gives("fn shown(n) = n else \"none\"\nanswer shown(infinity)", "", "none");
}

#[test]
fn operands_may_come_in_either_order() {
    script("print 2 * right, up + cell(1, 1), -up, [3] + {2, 1}", "dir(0, 2) cell(0, 1) down [3, 1, 2]");
}

#[test]
fn folds_take_lists_and_generators_alike() {
    script("print min(3, 1, 2), max('a', 'b'), any([false, true]), all([false])", "1 b true false");
    script("print sort(-x for x in 1..=2), join(x for x in 1..=3), join([\"a\", \"b\"])", "[-2, -1] 123 ab");
}

#[test]
fn own_names_hide_built_in_ones() {
    gives(
        "let rows = 5\nenum Side { left, right }\nfn abs(n) = n\nanswer { print rows, left, abs(-1) }",
        "",
        "5 left -1",
    );
    gives("let up = 1\nanswer { print orthogonal[0], down.back }", "", "up up");
    gives("let grid = [4, 5]\nlet spent = 1\nanswer grid[spent]", "", "5");
    gives("let count = 2\nanswer count([count])", "", "1");
}

#[test]
fn a_function_sees_outer_names_not_its_callers() {
    gives("let n = 1\nfn outer() = n\nanswer { let n = 2; let n = n + 1; print outer(), n }", "", "1 3");
}

#[test]
fn the_layout_of_the_input_may_use_lets() {
    let spec = "input { read n in allowed; grid side by side }\nlet allowed = 1..=most\nlet most = 9\nlet side = n + 1";
    gives(&format!("{spec}\nanswer rows"), "1\n..\n..\n", "2");
}

#[test]
fn the_input_may_go_on_after_its_cases() {
    gives(
        "input { read t; cases t { read n }; read \"end\", last; expect last == t, \"\" }\nanswer n",
        "2 5 6 end 2",
        "5\n6",
    );
}

#[test]
fn a_field_is_visible_to_later_fields_only() {
    gives("input { read n; read xs = n of (n, ys = n of (row in 0..=n)) }\nanswer xs[0].ys[1].row + n", "1 2 0 2", "3");
}

#[test]
fn items_are_updated_in_place() {
    script("let xs = [[1, 2], [3, 4]]; xs[min(i for i in 1..3)][0] += 5; print xs", "[[1, 2], [8, 4]]");
    script("for i in 1..=2 { i += 10; print i }", "11\n12");
}

#[test]
fn the_condition_of_play_may_use_spent_and_queries() {
    let counter = "state { n = 0 }\nmove add { require n < 9; n += 1 }\n";
    gives(&format!("{counter}answer {{ play until spent >= 3; print n }}"), "", "3");
    gives(&format!("{counter}answer {{ play until (max cost) == 2; print n }}"), "", "7");
}

#[test]
fn an_empty_literal_inside_another_value_takes_its_type_from_a_later_use() {
    script(
        "let r = (seen = {}, n = 0); for d in r.seen { print d.left }; r.seen += up; print r",
        "(seen = {up}, n = 0)",
    );
    script("let t = ([], {}); let (a, b) = t; a += ['x']; b += up; print t == (a, b), (a, b)", "false (['x'], {up})");
    script("let xs = []; for (a, (b, _)) in xs { print a.left, b }; xs += [(up, (1, 2))]; print count(xs)", "1");
    script("let t = table([] for c in [cell(0, 0)]); t[cell(0, 0)] += [up]; print t[cell(0, 0)][0].left", "left");
    script("print [t.rows for t in []], [a + b for (a, b) in []], [mirror(t) for t in []]", "[] [] []");
}

#[test]
fn a_recursive_function_takes_its_type_from_the_ways_that_do_not_recurse() {
    let function = |function: &str, output| gives(&format!("{function}\nanswer f(2)"), "", output);
    function("fn f(n) = if n > 0 { f(n - 1) + up } else { still }", "dir(-2, 0)");
    function("fn f(n) = if n == 0 { [] } else { f(n - 1) + [n] }", "[1, 2]");
    function("fn f(n) = {k for m in 0..n for k in f(m)} + n", "{0, 1, 2}");
    function("fn f(n) = (n, sum(a + b for m in 0..n for (a, b) in [f(m)]))", "(2, 1)");
    function("fn f(n) = n == 0 or g(n - 1)\nfn g(n) = n != 0 and f(n - 1)", "true");
    function("fn f(n) = if n == 0 { picture(\"ab\") } else { f(n - 1).left }", "ba");
    function("fn f(n) {\nif n == 0 { return (0, {}) }\nlet (k, s) = f(n - 1)\nreturn (k + 1, s + k)\n}", "(2, {0, 1})");
    function("fn last(r, n) = if n == 0 { r } else { (k = last(r, n - 1).k) }\nfn f(n) = n", "2");
}
