//! Automata whose rule reads only nearby cells, with slips that make it read or write more.
//!
//! In a template `;` separates alternatives, and `/n` ends a line.

use crate::random::puzzle::{Puzzle, Skin};
use crate::random::writer::Writer;

/// The cells that a rule runs over, its condition, what it writes, and whether it comes to rest. `@` is a
/// neighbourhood.
const RULES: [(&str, &str, &str, bool); 9] = [
    ("cells(floor)", "any(c + d is coin for d in @)", "grid[c] = coin", true),
    ("cells(coin)", "count(d for d in @ if c + d is not coin) > K", "grid[c] = floor", true),
    ("cells(digit)", "count(d for d in @ if c + d is floor) > c.value % 4", "grid[c] = floor", true),
    ("cells(coin)", "c + down is floor", "grid[c] = floor/ngrid[c + down] = coin", true),
    ("cells()", "c is floor and c + left is coin | digit", "grid[c] = grid[c + left]", true),
    (
        "cells(floor | coin)",
        "c + up is wall or c + up * 2 is goal",
        "for d in @ { if c + d is floor { grid[c + d] = goal } }",
        true,
    ),
    (
        "cells(floor | coin)",
        "true",
        "let near = count(d for d in @ if c + d is coin)/ngrid[c] = if near == 3 or near == 2 and c is coin { coin } \
         else { floor }",
        false,
    ),
    ("cells(coin)", "wrap(c + right) is floor", "grid[c] = floor/ngrid[wrap(c + right)] = coin", false),
    (
        "cells(floor | coin | goal)",
        "crowd(c) % 2 == 1 or c is goal",
        "grid[c] = if c is floor { coin } else if c is coin { goal } else { floor }",
        false,
    ),
];
const NEIGHBOURHOODS: &str =
    "orthogonal; orthogonal; compass; compass; knight; [left, right * 3]; (orthogonal + [above, below])";
/// Further conditions. `clock` is a state variable and `phase` a local, both changed between passes.
const FAR_READS: &str =
    "top_left is not coin; grid[bottom_right] != grid[c]; wrap(c + up) is not coin; count(coin) % 3 != K;
    (c.row + clock) % 2 == 0; clock >= c.col % 3; (c.col + phase) % 2 == 0; phase > 0; c + right * clock is not wall;
    cell(c.col, c.row) is not coin; all(x is not goal for x in ray(c, up)); c.row != K; c not in border;
    count(region(c, floor | coin)) > 2; c + down * K is not wall; c not in cells(goal); grid.back[c] != wall; far(c)";
const MORE_WRITES: &str = "tally += 1; tally += c.row; if c + up is key { grid[c + up] = goal };
    if bottom_left is start { grid[bottom_left] = wall }; if wrap(c + left) is key { grid[wrap(c + left)] = goal }";
/// Statements between one pass and the next.
const BETWEEN: &str = "if count(coin) == 4 { grid[top_left] = coin }; if clock == 2 { grid[bottom_right] = coin };
    for c in cells(key) { if c + up is coin { grid[c] = floor } };
    if clock == 1 and count(goal) == 0 { grid = mirror(grid) }";
const BOUNDS: &str = "1; 3; K; 10; 25";
const LARGE_BOUNDS: &str = "1_000_000_000; 1_000_000_007 + K; 999_000_999_999";

pub fn any_automaton(mut writer: Writer) -> Puzzle {
    let (is_played, is_wide) = (writer.chance(55), writer.chance(20));
    writer.line("state {/nclock = 0/ntally = 0/n}");
    writer.line(
        "fn crowd(x) = count(d for d in orthogonal if x + d is coin)/nfn far(x) = wrap(x + x.row * down) is not coin",
    );
    let mut rests = true;
    let mut pass = String::new();
    for _ in 0..[1, 1, 1, 2][writer.rng.usize(..4)] {
        let (rule, comes_to_rest) = rule(&mut writer);
        rests &= comes_to_rest && pass.is_empty();
        pass += &rule;
    }
    if writer.chance(15) {
        pass += &format!("{}/n", writer.pick(BETWEEN));
        rests = false;
    }
    if pass.contains("clock") || writer.chance(10) {
        pass += "clock = min(clock + 1, 4)/n";
    }
    if writer.chance(25) {
        writer.line(&format!("fn advance(phase) {{/n{pass}}}"));
        pass = format!("advance({})/n", if pass.contains("phase") { "phase" } else { "0" });
    }
    if is_played {
        let end = writer.pick("require changed; require changed; require changed/ncost 2; ; cost 1 + count(coin) % 2");
        writer.line(&format!("move wave {{/nlet phase = count(floor) % 2/n{pass}{end}/n}}/nanswer {{"));
        // A board that does not come to rest must be small to repeat soon, and a tally never repeats.
        let repeats = rests || !is_wide && !pass.contains("tally") && !pass.contains("advance");
        let play = match writer.rng.u32(..10) {
            0..4 if rests && end.contains("changed") => "play".to_owned(),
            0..7 if repeats => format!("play within {}", writer.pick(LARGE_BOUNDS)),
            _ => format!("play {} within {}", writer.pick("; ; until count(coin) < 2"), writer.pick(BOUNDS)),
        };
        let script = writer.pick(
            "@; @; @; @/nprint grid/ngrid[top_left] = coin/n@; suppose {/n@/nprint grid/n}/ntake wave;
             for _turn in 0..3 {/ngrid[wrap(cell(_turn, K))] = coin/n@/n}; take wave/ngrid = grid.right/n@",
        );
        writer.line(&script.replace('@', &play));
    } else {
        let step = if pass.contains("phase") { "phase = min(phase + 1, 3)/n" } else { "" };
        let script = match rests {
            true => writer.pick(
                "settle {/n@}; settle {/n@}; settle {/n@print count(coin)/n};
                 for _turn in 0..2 {/nsettle {/n@}/ngrid[top_right] = coin/n};
                 suppose {/nsettle {/n@}/nprint grid/n}/n@",
            ),
            false => writer.pick(
                "for _turn in 0..9 {/n@};
                let turns = 0/nsettle {/n@turns += 1/nif turns > 8 { break }/n}",
            ),
        };
        writer.line(&format!("answer {{/nlet phase = 0/n{}", script.replace('@', &format!("{pass}{step}"))));
    }
    writer.line("print spent, clock, tally/nprint grid/n}");
    let palette = writer.pick("....**#; ......#+**G; ..**0123a; .****+a");
    let palette = if writer.skin == Skin::Numbers && writer.chance(50) { "..0123" } else { palette };
    let size = match (is_wide, rests) {
        (true, _) => [(4, 140), (12, 12), (70, 3)][writer.rng.usize(..3)],
        (false, true) => (7, 8),
        (false, false) => (3, 4),
    };
    writer.finish(palette, size, 3)
}

/// An `each`, and whether it comes to rest.
fn rule(writer: &mut Writer) -> (String, bool) {
    if writer.chance(30) {
        return (stencil_rule(writer), false);
    }
    let (cells, condition, writes, rests) = RULES[writer.rng.usize(..RULES.len())];
    let (mut condition, mut writes) = (format!("({condition})"), writes.to_owned());
    match writer.rng.u32(..10) {
        0..4 => condition += &format!(" and {}", writer.pick(FAR_READS)),
        4..6 => writes += &format!("/n{}", writer.pick(MORE_WRITES)),
        _ => {}
    }
    let text = match writer.chance(70) {
        true => format!("each c in {cells} if {condition} {{/n{writes}/n}}/n"),
        false => format!("each c in {cells} {{/nif {condition} {{/n{writes}/n}}/n}}/n"),
    };
    // One rule's condition stays true after its last write, so that a tally would rise for ever.
    let rests = rests && !(writes.contains("tally") && writes.starts_with("for"));
    (text.replace('@', writer.pick(NEIGHBOURHOODS)), rests)
}

/// An `each` whose tests are put together at random, mostly of what a stencil can express.
fn stencil_rule(writer: &mut Writer) -> String {
    let cells = writer.pick("cells(); cells(coin); cells(floor | coin); cells(floor | digit | goal)");
    let mut block =
        format!("let near = count(d for d in {} if {})/n", writer.pick(NEIGHBOURHOODS), test_of_tile(writer, "d"));
    for _ in 0..writer.rng.u32(1..3) {
        let statement = writer.pick(
            "if ? { grid[c] = coin }; if ? { grid[c] = floor }; grid[c] = if ? { coin } else { grid[c] };
             grid[c] = if ? { coin } else if ? { floor } else { goal }; if ? { if ? { grid[c] = coin } } else if ? { grid[c] = floor };
             if ? and inside(c + right) { grid[c + right] = coin }; if ? { grid[c] = grid[wrap(c + up)] }",
        );
        for part in statement.split_inclusive('?') {
            block += &if part.ends_with('?') { part.replace('?', &test(writer, 2)) } else { part.to_owned() };
        }
        block += "/n";
    }
    format!("each c in {cells} {{/n{block}}}/n")
}

fn test_of_tile(writer: &mut Writer, step: &str) -> String {
    let cell = writer.pick("c + @; c + @; c - @; wrap(c + @); c + @ + left").replace('@', step);
    let test = "@ is coin; @ is coin; @ is not floor; @ is digit | wall; open(@); not open(@); @ is coin or @ is goal";
    writer.pick(test).replace('@', &cell)
}

fn test(writer: &mut Writer, depth: u32) -> String {
    match writer.rng.u32(..if depth == 0 { 7 } else { 12 }) {
        0..2 => {
            let step = writer.pick("still; up; right; down * 2; dir(1, -1); left * 3");
            test_of_tile(writer, step)
        }
        2..4 => writer
            .pick("near == 2; near > K; near != 0; near in [1, 3]; near % 2 == 0; 2 <= near; near < c.col")
            .to_owned(),
        4..6 => format!(
            "{}({} for e in {})",
            writer.pick("any; all"),
            test_of_tile(writer, "e"),
            writer.pick(NEIGHBOURHOODS)
        ),
        6 => {
            writer.pick("K > 1; c.row > 0; c.col % 2 == 0; clock == 1; 6 / (near + K - 2) > 1; c.value > 1").to_owned()
        }
        7 => format!("not ({})", test(writer, depth - 1)),
        _ => format!("({}) {} ({})", test(writer, depth - 1), writer.pick("and; or"), test(writer, depth - 1)),
    }
}
