//! Specs as users write them, each inviting one reduction, with slips that break one of its conditions.

mod automata;
mod pieces;
mod routes;
mod table;

use super::puzzle::Puzzle;
use super::writer::{Move, Name, Writer};
pub use automata::any_automaton;
pub use pieces::any_piece_puzzle;
pub use routes::any_route;
use table::{FAMILIES, Family, LEAST};

pub fn any_family(mut writer: Writer) -> Puzzle {
    let weighted: Vec<&Family> = FAMILIES.iter().flat_map(|family| vec![family; family.weight]).collect();
    let family = weighted[writer.rng.usize(..weighted.len())];
    writer.is_risky = false;
    // At most one thing is amiss: a statement, the goal, the question, or a further variable.
    let amiss =
        writer.pick("; ; ; ; slip; slip; slip; statement; goal; goal; question; question; script; loop; variable");
    writer.line("state {");
    let start = match family.moves[0][0] {
        "A" => "= bottom_left; = bottom_left; = find(start)",
        _ => "= find(start); = find(start); = find(start); = top_left; in cells(start | key); in [top_left, top_right]",
    };
    writer.variable("here", "spot", start, "here = $spot");
    for [name, sort, starts, updates] in family.variables {
        writer.variable(name, sort, starts, updates);
    }
    if amiss == "variable" {
        writer.random_variable();
    }
    writer.line("}");
    let slipping = writer.rng.usize(..family.moves.len());
    for (place, [headers, bodies]) in family.moves.iter().enumerate() {
        write_move(&mut writer, family, headers, bodies, if place == slipping { amiss } else { "" });
    }
    let after = writer.pick(family.after);
    if !after.is_empty() {
        writer.line(&format!("after {{/n{after}/n}}"));
    }
    let goal = writer.pick(if amiss == "goal" { family.bad_goals } else { family.goals });
    match amiss {
        "question" => writer.questions(&[goal, goal]),
        "script" => writer.script(),
        "loop" => writer.seek_loop(),
        _ => {
            // A deadline rules out `count paths` and `max cost`.
            let has_deadline = writer.moves.iter().any(|declared| declared.has_deadline);
            let query = writer.pick(if has_deadline { LEAST } else { family.queries });
            writer.line(&format!("answer {}", query.replace('@', goal)));
        }
    }
    let palette = writer.pick(family.palettes);
    // Now and then a grid wider than a machine word, where that does not multiply the states.
    let is_walker = family.goals.starts_with("here is goal") && matches!(amiss, "" | "slip" | "goal");
    match is_walker && writer.chance(8) {
        true => writer.finish(palette, (3, 80), 2),
        false => writer.finish(palette, family.size, 6),
    }
}

fn write_move(writer: &mut Writer, family: &Family, headers: &str, bodies: &str, amiss: &str) {
    let (header, outer) = (writer.pick(headers), writer.scope.len());
    if header.contains("(d in") {
        writer.scope.push(Name { text: "d".to_owned(), sort: "dir" });
    }
    writer.line(&format!("move {header} {{"));
    let parts: Vec<&str> = writer.pick(bodies).split('~').collect();
    let gap = writer.rng.usize(1..parts.len());
    let mut has_deadline = false;
    for (place, part) in parts.iter().enumerate() {
        match amiss {
            _ if place != gap => {}
            "slip" => {
                let slip = writer.pick(family.slips);
                let slip = if header.contains("(d in") { slip.to_owned() } else { slip.replace("go d", "go right") };
                has_deadline = slip.contains("spent");
                writer.line(&slip);
            }
            "statement" => has_deadline = writer.statement(1, false),
            "variable" => (0..2).for_each(|_| writer.update(true)),
            _ => {}
        }
        writer.line(part);
    }
    writer.line("}");
    writer.scope.truncate(outer);
    writer.moves.push(Move { name: header.split('(').next().unwrap().to_owned(), has_deadline });
}
