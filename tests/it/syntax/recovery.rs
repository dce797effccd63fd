//! Several mistakes give one error each, and one mistake gives no more.

use super::{with_items, with_move};
use crate::support::{codes, spec_snapshots};

spec_snapshots! {
    a_mistake_in_every_item: "unexpected-token unclosed-quote unexpected-end unclosed-bracket foreign-syntax unknown-keyword unknown-name" => r##"puzzle "Walk"
input {
  read H W
  grid H by W
}
symbols {
  wall '# blocks
  goal 'G' once
}
state {
  here =
  steps = 0
}
move step(d in orthogonal) {
  require open(here + d
  if steps < 3 && here is not wall { go d }
}
answer min cost untl here is gaol"##;
    mistakes_under_a_broken_header: "unexpected-token foreign-syntax" =>
        with_items("move step(d in orthogonal, 3) {\n  go d\n  n++\n}\nanswer min cost using step");
    two_habits_on_a_line: "foreign-syntax foreign-syntax" => with_move("require n < 3 && !open(here)");
}

#[test]
fn a_broken_declaration_keeps_its_name() {
    for declaration in ["let x = 1 +* 2", "let x 5", "let x = (", "symbols { x }", "enum E { y x }", "let = 5"] {
        let codes = codes(&with_items(&format!("{declaration}\nanswer [x, x]")));
        assert_eq!(codes.split(' ').count(), 1, "{declaration}: {codes}");
    }
}

#[test]
fn a_syntax_error_hides_no_type_error_elsewhere() {
    assert_eq!(codes(&with_move("go d d\ncost true")), "unexpected-token type-mismatch");
}

#[test]
fn an_input_in_the_place_of_a_spec_is_one_mistake() {
    assert_eq!(codes("3 4\nS.#G\n.##.\n#...\n"), "unexpected-token");
    assert_eq!(codes(&"1 2 3\n".repeat(500)), "unexpected-token");
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    for mistake in ["n = * 1\n", "require 1 < 2 < 3\n"] {
        let codes = codes(&with_move(&mistake.repeat(300)));
        assert!((50..=100).contains(&codes.split(' ').count()), "{codes}");
    }
}
