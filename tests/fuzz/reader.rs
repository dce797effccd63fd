//! Any text as an input is read or refused. Its first character chooses the layout.
#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use gridspec::{Options, Spec};

const LAYOUTS: [&str; 16] = [
    "input { grid }",
    "input { read H, W; grid H by W }\nsymbols { floor '.'; wall '#' blocks; start 'S' once }",
    "input { read H in 1..=9, W; grid H by W of numbers; read K }",
    "input { grid of numbers; read k }",
    "input { grid of digits }",
    "input { grid 3 by 3 of numbers }\nsymbols { piece 0..=8 }",
    "input { grid 6 by 6 }\nsymbols { empty '.'; car 'A'..='Z' }",
    "input { read L, H, W; grid L by H by W }",
    "input { ignore prose; cases { grid 1..=50 by 1..=50 ragged } }\nsymbols { floor ' '; wall '#'; thing '$' | '.' | '@' }",
    "input { read T; cases T { read N; grid N by N } }",
    "input { cases { read w, h; stop if w == 0; grid h by w } }",
    "input { read N; grid N by N filled '.'; read K; read marks = K of cell from 1 }",
    "input { read orders = many of (what as \"on\" | \"off\", a, \",\", b, \"to\", c as word) }",
    "input { read lists = many of line of int apart \",\" }",
    "input { grid; read orders = many of tile in ['<', '>'] }\nsymbols { floor '.'; wall '#' }",
    "input { read K; read shapes = K of (R, C, shape = grid R by C of numbers); read words = many of word }",
];

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let compile = |layout: &&str| Spec::compile(&format!("puzzle \"Fuzz\"\n{layout}\nanswer 0\n")).expect(layout);
    LAYOUTS.iter().map(compile).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut chars = text.chars();
    let spec = &SPECS[chars.next().map_or(0, |first| first as usize % SPECS.len())];
    let options = Options::new().timeout(Duration::from_millis(50)).max_memory(16 << 20);
    let is_valid = spec.validate(chars.as_str(), &options).is_ok();
    // What `validate` accepts, `run` reads, unless it meets a limit. But with no `symbols`, unusual white space is a
    // tile to the one and blank to the other.
    let is_plain = chars.clone().all(|char| matches!(char, ' '..='~' | '\n'));
    if let Err(error) = spec.solve(chars.as_str(), &options) {
        assert!(!is_valid || !is_plain || error.cause() == gridspec::Cause::Limit, "{error}");
    }
});
