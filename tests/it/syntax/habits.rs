//! What is right in another language.

use super::{with_items, with_move, with_symbols};
use crate::support::spec_snapshots;

spec_snapshots! {
    ampersands: "foreign-syntax" => with_move("require n < 3 && d != up");
    bars: "foreign-syntax" => with_move("require n < 3 || d != up");
    exclamation_mark: "foreign-syntax" => with_move("require !open(here + d)");
    equals_in_condition: "foreign-syntax" => with_move("if n = 3 { go d }");
    comparison_as_assignment: "foreign-syntax" => with_move("n == n + 1");
    hash_comments: "foreign-syntax" => with_items("# The walker's goal\n# is the far corner.\nanswer 1");
    hash_comment_after_code: "foreign-syntax" => with_move("go d # it's one step");
    block_comment: "foreign-syntax" => with_items("/* The goal\n * is far. */\nanswer 1");
    three_dots: "foreign-syntax" => with_move("for i in 1...3 { go d }");
    elif: "foreign-syntax" => with_move("if n == 0 {\n  go d\n} elif n == 1 {\n  go up\n}");
    chained_comparison: "chained-comparison" => with_move("require 0 < n + 1 <= 3");
    chained_range: "chained-range" => with_items("answer 1..2..10");
    increment: "foreign-syntax" => with_move("n++");
    python_block: "foreign-syntax" => with_move("if n == 0:\n  go d\nelse:\n  go up");
    python_choice: "foreign-syntax" => with_move("cost 1 if d == up else 2");
    ternary: "foreign-syntax" => with_move("cost d == up ? 1 : 2");
    two_indices: "foreign-syntax" => with_items("answer grid[0, 1]");
    method_call: "foreign-syntax" => with_items("answer border.len()");
    power: "foreign-syntax" => with_items("answer count paths mod 10**9 + 7");
    fraction: "bad-number" => with_move("cost 1.5");
    remainder_word: "foreign-syntax" => with_move("n = (n + 1) mod 4");
    type_annotation: "foreign-syntax" => with_items("let limit: int = 3\nanswer limit");
    for_in_parentheses: "foreign-syntax" => with_move("for (i in 1..=3) { go d }");
    for_with_a_counter: "foreign-syntax" => with_move("for i = 0; i < 3; i++ { go d }");
    query_in_other_words: "foreign-syntax" => with_items("answer shortest path until n == 3");
    not_is: "foreign-syntax" => with_move("require here not is '#'");
    mathematical_sign: "foreign-syntax" => with_move("require n ≤ 3");
    symbol_with_equals: "foreign-syntax" => with_symbols("wall = '#' blocks");
    symbols_with_commas: "foreign-syntax" => with_symbols("floor '.', wall '#'");
    range_with_dash: "foreign-syntax" => with_symbols("wall 'a'-'z'");
    one_ampersand: "foreign-syntax" => with_move("require n < 3 & d != up");
    ampersand_assign: "foreign-syntax" => with_move("let seen = {here}\nseen &= border");
    shift: "foreign-syntax" => with_items("answer 1 << 3");
    python_slice: "foreign-syntax" => with_items("answer orthogonal[1:3]");
    tuple_of_one: "short-tuple" => with_items("answer (1,)");
    swap_without_parentheses: "foreign-syntax" => with_move("let k = 1\nn, k = k, n");
    pattern_without_parentheses: "foreign-syntax" => with_move("for a, b in [(1, 2)] { n += a * b }");
    numbered_item: "foreign-syntax" => with_items("let pair = (1, 2)\nanswer pair.0");
    record_with_colons: "foreign-syntax" => with_items("answer (at: top_left, facing = up)");
    named_arguments: "foreign-syntax" => with_move("require here != cell(row = 1, col = 2)");
    last_bare_value: "missing-return" => with_items("fn twice(x) {\n  let y = x\n  y * 2\n}\nanswer twice(2)");
    filter_of_a_for: "unexpected-token" => with_move("for c in cells() if c == here { n += 1 }");
    second_clause_of_an_each: "unexpected-token" => with_move("each c in cells(), d in orthogonal { n += 1 }");
    generator_in_parentheses: "unexpected-token" => with_items("answer max((k for k in 1..3))");
    take_in_an_expression: "misplaced-statement" => with_items("move rest { cost 1 }\nanswer { if rows > 1 and take rest { print 1 } }");
    call_without_parentheses: "unexpected-token" => with_items("fn greet() { print 1 }\nanswer { greet }");
    equals_before_a_block: "foreign-syntax" => with_items("fn twice(x) = {\n  return x * 2\n}\nanswer twice(2)");
}
