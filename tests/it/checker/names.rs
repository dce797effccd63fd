//! Unknown, repeated and circular names.

use super::{ending, maze, puzzle, step};
use crate::support::spec_snapshots;

spec_snapshots! {
    misspelt_symbol: "unknown-name" => maze("is goal", "is gaol");
    misspelt_builtin: "unknown-name" => maze("orthogonal", "orthagonal");
    misspelt_function: "unknown-name" => maze("find(", "fnd(");
    wrong_case: "unknown-name" => maze("H by W", "h by W");
    python_bool: "unknown-name" => puzzle("answer True");
    other_languages_function: "unknown-name" => puzzle("answer len([1, 2])");
    compass_point: "unknown-name" => maze("go d", "go north");
    python_range: "unknown-name" => puzzle("answer sum(i for i in range(5))");
    nothing_near: "unknown-name" => ending("answer min cost until here is treasure");
    one_error_for_all_uses: "unknown-name" => puzzle("let lmit = 3\nanswer {\n  print limit\n  print limit + 1\n}");
    assignment_without_let: "unknown-name" => puzzle("answer {\n  total = 0\n  print total\n}");
    local_out_of_scope: "unknown-name" => puzzle("answer {\n  for i in 0..3 { print i }\n  print i\n}");
    function_sees_no_caller: "unknown-name" => maze("  go d\n}", "  require clear()\n  go d\n}\nfn clear() = open(here + d)");
    name_in_uncalled_function: "unknown-name" => puzzle("fn twice(number) = nubmer * 2\nanswer 1");
    move_as_value: "unknown-name" => ending("answer step");
    field_without_record: "unknown-name" => puzzle("input { read trips = 2 of (fuel) }\nanswer fuel");
    enum_as_list: "unknown-name" => puzzle("enum Pose { standing, lying }\nanswer count(Pose)");
    qualified_variant: "not-a-value" => puzzle("enum Pose { standing, lying }\nanswer Pose.lying");
    misspelt_move: "unknown-move" => maze("min cost", "min cost using stpe");
    unknown_move: "unknown-move" => maze("min cost", "min cost using jump");
    from_a_non_variable: "unknown-name" => maze("min cost", "min cost from H = 2");
    misspelt_property: "unknown-property" => step("cost here.vlaue");
    x_and_y: "unknown-property" => step("require here.x > 0");
    length_property: "unknown-property" => puzzle("let xs = [1, 2]\nanswer xs.len");
    unknown_field: "unknown-property" => puzzle("input { read trips = 2 of (p as cell, fuel) }\nanswer trips[0].price");
    function_without_call: "not-a-value" => puzzle("fn twice(n) = n * 2\nanswer twice");
    calling_a_value: "not-a-function" => ending("answer rows()");
    calling_a_symbol: "not-a-function" => maze("here is goal", "goal(here)");
    too_few_arguments: "argument-count" => puzzle("fn add(a, b) = a + b\nanswer add(1)");
    builtin_arguments: "argument-count" => puzzle("answer cell(1)");
    duplicate_symbol: "duplicate-name" => maze("floor '.'", "floor '.'\n  floor ' '");
    duplicate_across_kinds: "duplicate-name" => maze("read H, W", "read H, W\n  read start as cell");
    duplicate_move: "duplicate-name" => maze("answer", "move step { go up }\nanswer");
    duplicate_parameter: "duplicate-name" => puzzle("fn area(a, a) = a * a\nanswer area(1, 2)");
    duplicate_state: "duplicate-item" => maze("move step", "state { steps = 0 }\nmove step");
    duplicate_answer: "duplicate-item" => puzzle("answer 1\nanswer 2");
    duplicate_clause: "duplicate-clause" => maze("is goal", "is goal until here is key");
    duplicate_board: "duplicate-board" => maze("grid H by W", "grid H by W\n  grid H by W");
    let_cycle: "cycle" => puzzle("let a = b + 1\nlet b = c + 1\nlet c = a + 1\nanswer a");
    let_cycle_through_function: "cycle" => puzzle("let size = next()\nfn next() = size + 1\nanswer size");
    cycle_through_a_move: "cycle" => maze("  go d\n}", "  go d\n  require near[here] < 9\n}\nlet near = min cost per cell");
    cycle_through_state: "cycle" => maze("state { here = find(start) }", "let far = max(reachable here)\nstate { here = far }");
    independent_mistakes: "unknown-name type-mismatch unknown-property" => step("require hree is not key\n  cost here\n  require d.axsi == vertical");
    recursive_procedure: "recursion" => ending("fn fill(c) {\n  grid[c] = wall\n  if open(c + right) { fill(c + right) }\n}\nanswer { fill(here) }");
    procedure_as_a_value: "not-a-value" => puzzle("fn size(n) { abs(n) }\nanswer size(1) + size(2)");
    function_as_a_statement: "unused-value" => puzzle("answer {\n  let xs = [2, 1]\n  sort(xs)\n  print xs\n}");
    last_bare_call: "unused-value" => puzzle("fn size(n) {\n  if n == 0 { return 1 }\n  abs(n)\n}\nanswer size(1)");
    move_as_a_procedure: "unused-value" => ending("answer { step(up) }");
    unknown_procedure: "unknown-name" => step("walk(d)");
    taking_an_unknown_move: "unknown-move" => ending("answer { take stpe(up) }");
    taking_without_arguments: "argument-count" => ending("answer { take step }");
}
