//! Legal specs with a slip.

use super::{ending, maze, puzzle, step};
use crate::support::{codes, spec_snapshots};

spec_snapshots! {
    unused_let: "unused-variable" => puzzle("let limit = 3\nanswer 1");
    unused_local: "unused-variable" => step("let next = here + d");
    unused_parameter: "unused-variable" => maze("go d", "go right");
    variable_only_written: "unused-variable" => maze("find(start) }\nmove step(d in orthogonal) {", "find(start); last = up }\nmove step(d in orthogonal) {\n  last = d");
    unused_function: "unused-function" => puzzle("fn twice(n) = n * 2\nanswer 1");
    unused_move: "unused-move" => ending("move leap { go down * 2 }\nanswer min cost until here is goal using step");
    literal_condition: "constant-condition" => step("require true");
    constant_comparison: "constant-condition" => step("if 1 > 2 { cost 5 }");
    same_on_both_sides: "constant-condition" => step("require d.axis == d.axis");
    tile_without_symbol: "tile-without-symbol" => maze("is goal", "is 'E'");
    writing_a_tile_without_symbol: "tile-without-symbol" => step("grid[here] = 'x'");
    quoted_number: "tile-without-symbol" => puzzle("input { grid 2 by 2 of numbers }\nsymbols { height 0..=9 }\nanswer count('1')");
    symbols_of_the_other_kind: "symbol-kind" => puzzle("input { grid 2 by 2 }\nsymbols {\n  floor 0\n  wall  1 blocks\n}\nanswer count(wall)");
    reversed_symbol: "empty-range" => puzzle("symbols { key 'z'..='a' }\nanswer 1");
    move_that_is_never_distinct: "never-distinct" => ending("move rest { cost 2 }\nanswer max cost distinct here until here is goal");
}

#[test]
fn idioms_are_not_slips() {
    assert_eq!(codes(&step("if here is key { require false }")), "");
    assert_eq!(codes(&step("for turn in 1..=2 { cost 1 }")), "");
    assert_eq!(codes(&step("require d.letter is 'U' or picture(\"x\")[here] == 'x'")), "");
    assert_eq!(codes(&puzzle("answer { while true { stop if true } }")), "");
    assert_eq!(codes(&puzzle("input { read unused, n }\nlet _spare = 1\nanswer n")), "");
    assert_eq!(codes(&puzzle("fn positive(n) = if n > 0 { n } else { 0 }\nanswer positive(3)")), "");
}

#[test]
fn an_error_hides_the_warnings() {
    assert_eq!(codes(&puzzle("let limit = 3\nanswer limmit")), "unknown-name");
}

#[test]
fn a_let_sees_no_board_that_the_script_makes() {
    let spec = "let goal = bottom_right\nanswer { grid = picture(\"..\"); print goal }";
    assert_eq!(codes(&puzzle(spec)), "no-board");
    assert_eq!(codes(&puzzle("answer { grid = picture(\"..\"); print bottom_right }")), "");
}
