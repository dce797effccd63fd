//! What may stand where.

use super::{ending, maze, puzzle, step};
use crate::support::spec_snapshots;

spec_snapshots! {
    no_answer: "no-answer" => puzzle("let n = 1");
    no_board: "no-board" => puzzle("answer rows * cols");
    no_here: "no-here" => puzzle("input { grid }\nstate { me = top_left }\nmove step { go right }\nanswer min cost until here == top_right");
    misspelt_here: "no-here" => maze("{ here", "{ hree");
    query_in_a_move: "misplaced-query" => step("require any path until here is goal");
    query_through_a_function: "misplaced-query" => ending("fn left_to_go() = min cost until here is goal\nanswer any path until left_to_go() < 3");
    query_in_state: "misplaced-query" => maze("find(start)", "find(start); best = min cost");
    spent_in_a_move: "misplaced-spent" => step("require spent % 2 == 0");
    spent_in_a_goal: "misplaced-spent" => maze("is goal", "is goal and spent < 9");
    spent_in_a_let: "misplaced-spent" => puzzle("let time = spent\nanswer time");
    deadline_under_a_count: "deadline-in-query" => maze("}\nanswer min cost", "  require spent < 9\n}\nanswer count paths");
    trail_in_a_let: "misplaced-trail" => ending("let route = trail here\nanswer route");
    variable_in_a_let: "no-state-here" => ending("let done = here is goal\nanswer min cost until done");
    variable_in_an_expect: "no-state-here" => maze("grid H by W", "grid H by W\n  expect here == top_left, \"the start is a corner\"");
    later_variable: "variable-order" => puzzle("state {\n  a = b + 1\n  b = 0\n}\nanswer a");
    print_in_a_move: "misplaced-statement" => step("print here");
    go_in_a_script: "misplaced-statement" => ending("answer { go up }");
    let_in_input: "misplaced-statement" => maze("grid H by W", "let side = H + W\n  grid side by side");
    stop_outside_cases: "misplaced-statement" => maze("read H, W", "read H, W\n  stop if H == 0");
    nested_cases: "misplaced-statement" => puzzle("input {\n  cases 2 {\n    cases 3 { read n }\n  }\n}\nanswer n");
    read_after_cases: "misplaced-statement" => puzzle("input {\n  cases 2 { read n }\n  read k\n}\nanswer n + k");
    case_value_after_cases: "not-read-yet" => puzzle("input {\n  cases 2 { read n }\n  expect n > 0, \"n is positive\"\n}\nanswer n");
    mod_without_a_count: "misplaced-clause" => maze("is goal", "is goal mod 7");
    ties_on_a_query: "misplaced-clause" => maze("is goal", "is goal ties by here.row");
    where_on_play: "misplaced-clause" => ending("answer { play where here is goal }");
    assigning_what_was_read: "cannot-assign" => step("H -= 1");
    assigning_spent: "cannot-assign" => step("spent += 1");
    size_before_it_is_read: "not-read-yet" => maze("read H, W\n  grid H by W", "grid H by W\n  read H, W");
    expect_before_the_board: "not-read-yet" => puzzle("input {\n  expect area > 1, \"two cells\"\n  grid\n}\nlet area = rows * cols\nanswer area");
    conflicting_values: "conflicting-values" => puzzle("symbols {\n  land 'a'..='z' value 1\n  bog  'b' value 5\n}\nanswer 1");
    mixed_range: "mixed-range" => puzzle("symbols { digit '0'..=9 }\nanswer 1");
    cells_from_two: "cell-origin" => puzzle("input { read p as cell from 2 }\nanswer p");
    blank_ignore: "blank-text" => puzzle("input { ignore \"\" }\nanswer 1");
    one_range_size: "grid-form" => maze("H by W", "H by 1..=50");
    filled_without_a_size: "grid-form" => puzzle("input { grid filled 0 }\nanswer rows");
    ragged_with_a_size: "grid-form" => maze("H by W", "H by W ragged");
    spent_as_an_opening_time: "misplaced-spent" => step("require spent >= 3");
    waiting_under_a_count: "wait-in-query" => maze("}\nanswer min cost", "  wait until 3\n}\nanswer count paths");
    estimate_of_a_count: "misplaced-clause" => maze("min cost", "count paths estimate 0");
    changed_in_a_script: "misplaced-changed" => ending("answer { play; print changed }");
    break_without_a_loop: "misplaced-statement" => step("if here is key { break }");
    break_in_a_procedure: "misplaced-statement" => puzzle("fn leave() { break }\nanswer { while true { leave() } }");
    return_in_a_move: "misplaced-statement" => step("if here is key { return }");
    go_in_an_each: "misplaced-statement" => step("each way in diagonal { go way }");
    multiplying_in_an_each: "cannot-assign" => puzzle("answer {\n  let n = 1\n  each k in 1..=3 { n *= k }\n  print n\n}");
    function_that_writes: "cannot-assign" => ending("fn clear(c) {\n  grid[c] = floor\n  return c\n}\nanswer clear(here)");
    assigning_a_row: "cannot-assign" => step("here.row += 1");
    assigning_a_slice: "cannot-assign" => puzzle("answer { let xs = [1, 2]; xs[..1] = [3] }");
    adding_to_a_character: "cannot-assign" => step("grid[here] += 1");
    way_without_return: "missing-return" => puzzle("fn half(n) {\n  if n % 2 == 0 { return n / 2 }\n}\nanswer half(4)");
}
