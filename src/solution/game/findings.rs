//! The analysis of a level, in words.

use super::analysis::Level;
use crate::engine::state_graph::Count;
use crate::eval::grouped;

/// The most moves that the words list.
const MOVES_SHOWN: usize = 24;

/// Each finding under its title.
pub fn findings(level: &Level) -> Vec<(String, String)> {
    let list = |moves: &Vec<String>| if moves.is_empty() { "none".to_owned() } else { shortened(moves, ", ") };
    let dead_ends = level.dead_ends.as_ref().map(|dead| match &dead.nearest {
        None => "none".to_owned(),
        Some((cost, moves)) => {
            let share =
                format!("{} ({:.1}%)", grouped(dead.count as u64), 100.0 * dead.count as f64 / level.states_met as f64);
            match moves.is_empty() {
                true => format!("{share}; a start is one"),
                false => format!("{share}; the nearest is at cost {cost}: {}", shortened(moves, " ")),
            }
        }
    });
    let rows: [(String, Result<String, &String>); 6] = [
        (
            format!("best {}", level.score),
            level.best.as_ref().map(|best| best.map_or("no solution".to_owned(), |own| own.to_string())),
        ),
        (
            "best solutions".to_owned(),
            level.best_solutions.as_ref().map(|count| match count {
                Count::Exactly(count) => grouped(*count),
                Count::Vast => "more than 10^19".to_owned(),
                Count::Infinite => "infinitely many, since some moves cost nothing".to_owned(),
            }),
        ),
        ("states".to_owned(), level.states.as_ref().map(|states| grouped(*states as u64))),
        ("dead ends".to_owned(), dead_ends),
        ("moves never legal".to_owned(), level.unused_moves.as_ref().map(list)),
        ("moves always needed".to_owned(), level.needed_moves.as_ref().map(list)),
    ];
    let told = rows.into_iter().map(|(title, value)| {
        let met = (title == "states" && level.states_met > 0)
            .then(|| format!(", but at least {}", grouped(level.states_met as u64)));
        (title, value.unwrap_or_else(|why| format!("unknown{}: {why}", met.unwrap_or_default())))
    });
    [("search".to_owned(), format!("line {}", level.line))].into_iter().chain(told).collect()
}

fn shortened(moves: &[String], between: &str) -> String {
    match moves.len().saturating_sub(MOVES_SHOWN) {
        0 => moves.join(between),
        more => format!("{}{between}and {} more", moves[..MOVES_SHOWN].join(between), grouped(more as u64)),
    }
}
