//! Walks in a maze that may not repeat a value, that count only their dearest move, or that wait.
//!
//! In a template `;` separates alternatives, `/n` ends a line, and `@` is the goal and any further clauses.

use crate::random::puzzle::{Case, Puzzle};
use crate::random::writer::Writer;

const GOALS: &str = "until here is goal; until here is goal; until here == bottom_right; where here is goal; where here is coin | digit;
    until here is goal | key where here.row >= K; until here is goal and carried == 0";
const COSTS: &str =
    "; ; cost here.value % 4; cost 2; cost 0; cost abs(here.value - (here - d).value); if d == down { cost 3 }";
/// Each makes the state, a corridor's cost or its direction matter.
const SLIPS: &str =
    "if here is coin { carried = 1 - carried }; require here is not digit or d != left; require d != up;
    if here is key { here = top_left }; if here is coin { grid[here] = floor }; if here is coin { go d };
    carried = (carried + 1) % 2; require here is not key or carried == 0; if here is digit { cost carried }";
const EVERY_QUERY: &str = "max cost @; max cost @; max cost @; count paths @; count paths @; count paths @ mod 7; min cost @; any path @;
    count best paths @; reachable here @; reachable here on best paths @; reachable carried @; min peak @; min cost per cell @";
const DISTINCT: &str =
    "here; here; here; here; here; here; (here, carried); here.row * 2 + here.col; grid[here]; [here]";
const WAITS: &str = "wait until here.value % 9; wait until here.value % 9; wait until here.row * 3; if here is coin { wait until 7 + K };
    wait until here.col * 2/nwait until 5 - here.row; wait until carried * 6; wait until -3; wait until here.row * 5_000_000_000;
    wait until here.value % 9/nrequire spent < 6 + K; for i in 0..K { wait until i * here.col }";
const WAITING_QUERIES: &str = "min cost @; min cost @; min cost @; any path @; min cost per cell @; reachable here @";

pub fn any_route(mut writer: Writer) -> Puzzle {
    let kind = writer.pick("distinct; distinct; distinct; peak; wait");
    let start = writer.pick("= find(start); = find(start); = top_left; in cells(start | key)");
    writer.line(&format!("state {{/nhere {start}/ncarried = 0/n}}"));
    let directions = writer.pick("orthogonal; orthogonal; orthogonal; [right, down, up]");
    writer.line(&format!("move step(d in {directions}) {{/ngo d"));
    let cost = writer.pick(COSTS);
    writer.line(cost);
    if writer.chance(40) {
        writer.write(SLIPS);
    }
    if kind == "wait" {
        let close = writer.pick("; ; }/nafter {");
        writer.line(close);
        writer.write(WAITS);
    }
    writer.line("}");
    if writer.chance(15) {
        writer.write(
            "move flip {/nrequire here is coin | digit/ncarried = 1 - carried/n}; move leap {/ngo down * 2/ncost 5/n}",
        );
    }
    writer.line("answer {");
    for _ in 0..writer.rng.u32(1..=2) {
        let (query, distinct) = match kind {
            "distinct" => (writer.pick(EVERY_QUERY), format!("distinct {}", writer.pick(DISTINCT))),
            "peak" => (writer.pick("min peak @; min peak @; min peak per cell @"), String::new()),
            _ => (writer.pick(WAITING_QUERIES), writer.pick("; ; ; ; distinct here").to_owned()),
        };
        let clauses = format!("{distinct} {} {}", writer.pick(GOALS), writer.pick("; ; ; ; within 2 + K; within 9"));
        let (name, query) = (writer.fresh_name("found"), query.replace('@', &clauses));
        let shown = if query.contains("per cell") { "[@[c] for c in cells()]" } else { "@" };
        writer.line(&format!("let {name} = {query}/nprint {}", shown.replace('@', &name)));
    }
    if kind == "wait" && start.starts_with('=') {
        writer.write(
            "; play within 12; for e in compass { take step(e) }; take step(down)/nprint min cost until here is goal",
        );
        writer.line("print here, spent");
    }
    writer.line("}");
    if kind != "distinct" {
        return writer.finish("..#0123*+Ga", (6, 7), 4);
    }
    let cases = (0..writer.rng.usize(1..=3)).map(|_| maze(&mut writer)).collect();
    writer.into_puzzle(cases)
}

/// Junctions on a lattice, with corridors between them of which some are shut.
fn maze(writer: &mut Writer) -> Case {
    let pitch = writer.rng.usize(1..=4);
    let size = [1, writer.rng.usize(1..=2) * pitch + 1, writer.rng.usize(1..=2) * pitch + 1 + writer.rng.usize(..2)];
    let palette = writer.pick("..........#+G; ......12*+Ga; ............#*3+GG");
    let mut case = writer.board(palette, size);
    for (row, tiles) in case.tiles[0].iter_mut().enumerate() {
        for (col, tile) in tiles.iter_mut().enumerate() {
            if row % pitch != 0 && col % pitch != 0 && !"SG".contains(*tile) {
                *tile = '#';
            }
        }
    }
    case
}
