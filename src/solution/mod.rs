//! Solutions: drawn as text or as an animated picture, checked move by move, or played. Nothing here knows a puzzle.

mod cast;
mod figure;
mod game;
mod playback;
mod retrace;
mod scene;
mod score;
mod svg;
mod text;

pub use figure::{Figure, Form};
pub use game::{Command, DeadEnds, Game, Known, Level, Position, Setup, Verdict, analyze, findings, replay};
pub use playback::{Frame, Playback};
pub(crate) use scene::Drawer;
pub use scene::{Actor, Scene, Terrain};
pub use svg::svg;
pub use text::{Screen, show};

/// `1 move`, `2 moves`.
fn count_moves(count: usize) -> String {
    crate::eval::counted(count as u64, "move")
}

/// `text`, cut short at `limit` characters.
fn clip(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// A user's text with nothing in it that a terminal or a picture would act on.
fn printable(text: &str) -> String {
    let acts = |char: char| {
        char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(acts, "\u{fffd}")
}
