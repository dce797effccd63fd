//! The colours of the text drawings.

use anstyle::AnsiColor::{Blue, BrightBlack, Cyan, Green, Magenta, Red, Yellow};
use anstyle::{Ansi256Color, Style};

use crate::model::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solution) enum Ink {
    Faint,
    Wall,
    Route,
    Here,
    /// By the piece's place in the cast.
    Piece(usize),
    /// By the symbol's place in the spec.
    Mark(usize),
    /// From the spec's `looks`. It goes behind the text, so that it shows on a light screen and on a dark one.
    Given(Colour),
    Heading,
    Fault,
}

impl Ink {
    pub(in crate::solution) fn paint(self, text: &str, colour: bool) -> String {
        let style = match self {
            Ink::Faint => Style::new().dimmed(),
            Ink::Wall => BrightBlack.on_default(),
            Ink::Route => Green.on_default().bold(),
            Ink::Here => Green.on_default().bold().invert(),
            Ink::Piece(place) => [Yellow, Magenta, Cyan, Red][place % 4].on_default().bold(),
            Ink::Mark(place) => [Cyan, Red, Magenta, Blue, Yellow][place % 5].on_default(),
            Ink::Given(colour) => in_cube(colour.contrast()).on(in_cube(colour)),
            Ink::Heading => Style::new().bold(),
            Ink::Fault => Red.on_default().bold(),
        };
        let shows = !text.trim().is_empty() || matches!(self, Ink::Given(_));
        if colour && shows { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

/// The nearest in the 6 × 6 × 6 cube of a 256-colour terminal. Not every terminal takes a colour as it is.
fn in_cube(Colour(channels): Colour) -> Ansi256Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let level = |channel: u8| (0..6).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(channel)).unwrap_or(0);
    Ansi256Color(16 + channels.into_iter().fold(0, |place, channel| 6 * place + level(channel)))
}
