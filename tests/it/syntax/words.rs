//! Words that are misspelt, missing or out of place.

use super::{with_items, with_move, with_symbols};
use crate::support::spec_snapshots;

spec_snapshots! {
    misspelt_item: "unknown-keyword" => with_items("mvoe step(d in orthogonal) {\n  go d\n}\nanswer min cost using step");
    misspelt_statement: "unknown-keyword" => with_move("requier n < 3");
    misspelt_clause: "unknown-keyword" => with_items("answer min cost untill n == 3");
    misspelt_query: "unknown-keyword" => with_items("answer count path until n == 3");
    misspelt_attribute: "unknown-keyword" => with_symbols("wall '#' block");
    capital_keyword: "unknown-keyword" => with_move("require n < 3 AND d != up");
    reserved_name: "reserved-word" => with_items("let from = top_left\nanswer from.row + from.col");
    missing_title: "missing-title" => "input { grid }\nanswer rows";
    empty_spec: "missing-title" => "";
    second_title: "misplaced-title" => "puzzle \"A\"\nanswer 1\npuzzle \"B\"";
    title_without_quotes: "unexpected-token" => "puzzle Snaky Walk\nanswer 1";
    missing_value: "unexpected-end" => with_move("n +=\ngo d");
    missing_operator: "unexpected-token" => with_move("require n 3");
    missing_comma: "unexpected-token" => "puzzle \"T\"\ninput { read H W }\nanswer H * W";
    missing_in: "unexpected-token" => with_items("move step(d orthogonal) { go d }\nanswer 1");
    missing_else: "missing-else" => with_move("cost if d == up { 2 }");
    else_without_if: "unexpected-token" => with_move("else { go d }");
    missing_reason: "unexpected-end" => "puzzle \"T\"\ninput {\n  read N\n  expect N > 0\n}\nanswer N";
    missing_let: "misplaced-statement" => with_items("limit = 3\nanswer limit");
    missing_answer: "misplaced-statement" => with_items("min cost until n == 3");
    two_statements_on_a_line: "unexpected-token" => with_move("go d n += 1");
    set_after_answer: "unexpected-token" => with_items("answer {1, 2}");
    query_as_operand: "needs-parentheses" => with_items("answer 1 + min cost until n == 3 else -1");
    query_before_operator: "needs-parentheses" => with_items("answer max cost + 1");
    query_before_comma: "needs-parentheses" => with_items("move a { go up }\nanswer { print min cost using a, 3 }");
    not_as_operand: "needs-parentheses" => with_items("answer true == not false");
    brace_on_its_own_line: "misplaced-line-end" => with_items("move step\n{\n  go up\n}\nanswer 1");
    operator_starts_a_line: "misplaced-line-end" => with_items("answer rows\n  + cols");
    statement_outside_a_block: "misplaced-statement" => with_items("print rows");
    item_inside_a_block: "misplaced-statement" => with_move("fn twice(x) = x * 2\ncost twice(n)");
    unknown_item: "unexpected-token" => with_items("goal {\n  here == bottom_right\n}\nanswer 1");
    unknown_character: "unknown-character" => with_move("cost $n");
    repeated_word: "repeated-word" => with_symbols("wall '#' blocks blocks");
    number_too_large: "number-too-large" => with_items("answer 9_223_372_036_854_775_808");
    each_without_in: "unexpected-token" => with_move("each c cells() if c is '#' {\n  grid[c] = '.'\n}");
    misspelt_settle: "unknown-keyword" => with_move("setle {\n  n = min(n + 1, 3)\n}");
    wait_without_until: "unexpected-token" => with_move("wait 3");
    misspelt_distinct: "unknown-keyword" => with_items("answer max cost distnct here");
    take_outside_a_block: "misplaced-statement" => with_items("move step { go up }\ntake step");
    list_of_an_unknown_kind: "unexpected-token" => "puzzle \"T\"\ninput { read xs = 3 of string, k }\nanswer xs";
    pattern_in_a_top_level_let: "misplaced-pattern" => with_items("let (a, b) = (1, 2)\nanswer a + b");
    pattern_as_a_parameter: "misplaced-pattern" => with_items("move pay((a, b) in [(1, 2)]) { cost a }\nanswer max cost");
    two_commas_in_a_call: "unexpected-token" => with_items("answer max(1,, 2)");
    tuples_after_answer: "unexpected-token" => with_items("answer {(2, 'a'), (1, 'b')}");
}
