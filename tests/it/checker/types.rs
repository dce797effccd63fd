//! Type errors.

use super::{ending, maze, puzzle, step};
use crate::support::spec_snapshots;

spec_snapshots! {
    go_to_a_cell: "type-mismatch" => maze("go d", "let next = here + d\n  go next");
    cost_of_a_tile: "type-mismatch" => step("cost grid[here]");
    int_as_condition: "type-mismatch" => step("require H - 1");
    symbol_as_condition: "type-mismatch" => maze("here is goal", "goal");
    cell_equals_symbol: "type-mismatch" => maze("here is goal", "here == goal");
    cell_in_symbol: "type-mismatch" => maze("here is goal", "here in goal");
    tile_equals_wide_symbol: "not-one-tile" => step("require grid[here] != key");
    writing_a_wide_symbol: "not-one-tile" => step("grid[here] = key");
    union_as_value: "misplaced-pattern" => maze("here is goal", "grid[here] == goal | key");
    union_of_conditions: "misplaced-pattern" => step("require (H > 1) | (W > 1)");
    text_for_tile: "type-mismatch" => maze("is goal", "is \"G\"");
    digit_on_character_grid: "type-mismatch" => maze("is goal", "is 1");
    is_between_cells: "type-mismatch" => maze("is goal", "is bottom_right");
    is_between_directions: "type-mismatch" => step("require d is not up");
    direction_for_axis: "type-mismatch" => step("require d != vertical");
    ordering_a_tile: "type-mismatch" => puzzle("input { grid 2 by 2 of numbers }\nanswer grid[top_left] < 3");
    wrong_first_value_once: "type-mismatch" => maze("find(start) }\nmove step(d in orthogonal) {", "find(start); last = 0 }\nmove step(d in orthogonal) {\n  require d.axis != last\n  last = d.axis");
    here_is_a_symbol: "type-mismatch" => maze("find(start)", "start");
    here_is_a_set: "type-mismatch" => maze("find(start)", "cells(start)");
    from_a_set: "type-mismatch" => maze("min cost", "min cost from here = cells(key)");
    cell_plus_int: "type-mismatch" => step("require open(here + 1)");
    adding_to_a_query: "type-mismatch" => maze("is goal", "is goal + 1");
    list_plus_item: "type-mismatch" => maze("orthogonal", "orthogonal + still");
    text_plus_int: "type-mismatch" => puzzle("answer \"steps: \" + 3");
    set_of_two_types: "type-mismatch" => puzzle("answer {\n  let seen = {}\n  seen += up\n  seen += 3\n  print seen\n}");
    set_plus_list: "type-mismatch" => puzzle("answer ({1} + [2, 3])");
    wrong_item_sought: "type-mismatch" => step("require here not in tiles(key)");
    mixed_list: "type-mismatch" => puzzle("answer [up, down, 0]");
    mixed_else_in_let: "type-mismatch" => ending("let best = min cost until here is goal else \"No\"\nanswer best");
    mixed_if: "type-mismatch" => step("cost if here is key { 2 } else { up }");
    else_after_a_bool: "type-mismatch" => maze("min cost until here is goal", "any path until here is goal else -1");
    loop_over_an_int: "type-mismatch" => ending("answer { for i in H { print i } }");
    row_and_column_indices: "type-mismatch" => ending("answer grid[1][2]");
    property_of_another_type: "type-mismatch" => step("require open(here.left)");
    sum_of_cells: "type-mismatch" => ending("answer sum(cells(key))");
    range_of_cells: "type-mismatch" => ending("answer top_left..=bottom_right");
    swapped_arguments: "type-mismatch" => step("require free(d, here)\n}\nfn free(c, way) = open(c) and open(c + way.left) and inside(c)\nafter {");
    assigning_into_a_set: "type-mismatch" => puzzle("answer {\n  let xs = {1, 2}\n  xs[0] = 3\n}");
    printing_a_table: "type-mismatch" => ending("answer min cost per cell");
    comparing_texts: "not-comparable" => puzzle("answer \"a\" == \"b\"");
    text_in_state: "not-comparable" => puzzle("state { mode = \"walking\" }\nanswer mode");
    counting_bools: "count-of-bools" => ending("answer count(c is key for c in border)");
}
