//! Brackets and quotes without a partner, and the literals between quotes.

use super::{with_items, with_move, with_symbols};
use crate::support::spec_snapshots;

spec_snapshots! {
    unclosed_parenthesis: "unclosed-bracket" => with_move("require open(here + d\ngo d");
    unclosed_list: "unclosed-bracket" => with_items("move step(d in [up, down) { go d }\nanswer 1");
    unclosed_parameters: "unclosed-bracket" => with_items("move step(d in orthogonal {\n  go d\n}\nanswer 1");
    unclosed_move: "unclosed-bracket" => with_items("move step {\n  go up\n\nlet limit = 3\n\nanswer limit");
    unclosed_inner_block: "unclosed-bracket" => with_move("if n == 0 {\n  n += 1\ngo d");
    unclosed_at_the_end: "unclosed-bracket" => with_items("answer {\n  print 1");
    unopened_block: "unmatched-bracket" => with_move("if n == 0\n  n += 1\n}\ngo d");
    extra_brace: "unmatched-bracket" => with_move("if n == 0 { n += 1 } }\ngo d");
    extra_parenthesis: "unmatched-bracket" => with_move("require open(here + d))");
    mismatched_brackets: "unmatched-bracket" => with_items("answer sum([1, 2), 3)");
    unclosed_text: "unclosed-quote" => with_items("answer min cost until n == 3 else \"IMPOSSIBLE");
    unclosed_first_text: "unclosed-quote" => with_items("answer if rows > 1 { \"yes } else { \"no\" }");
    unclosed_tile: "unclosed-quote" => with_symbols("wall '# blocks\nfloor '.'");
    curly_text: "curly-quote" => "puzzle “Maze”\nanswer 1";
    curly_tile: "curly-quote" => with_symbols("wall ‘#’ blocks");
    text_for_tile: "bad-tile" => with_symbols("wall \"#\" blocks");
    bare_tile: "bad-tile" => with_symbols("wall # blocks");
    tile_for_text: "bad-tile" => with_items("answer min cost until n == 3 else 'IMPOSSIBLE'");
    long_tile: "bad-tile" => with_symbols("wall '#X'");
    backslash_tile: "bad-tile" => with_symbols("wall '/' | '\\'");
    unknown_escape: "unknown-escape" => with_items("answer \"a\\tb\"");
    unclosed_interpolation: "bad-interpolation" => with_items("answer \"{rows rows\"");
    empty_interpolation: "bad-interpolation" => with_items("answer \"Case {}: 1\"");
    text_in_interpolation: "bad-interpolation" => with_items("answer \"{if rows > 1 { \"a\" } else { \"b\" }}\"");
    unclosed_long_text: "unclosed-quote" => with_items("answer 1\nexample \"\"\"\n  ..#\n  gives \"1\"");
    long_text_closed_in_a_line: "bad-long-text" => with_items("answer 1\nexample \"\"\"\n  ..#\"\"\" gives \"1\"");
    long_text_indentation: "bad-indentation" => with_items("answer 1\nexample \"\"\"\n..#\n  \"\"\" gives \"1\"");
}
