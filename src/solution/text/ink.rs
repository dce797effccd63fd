//! The colours of the text drawings.

use anstyle::AnsiColor::{Blue, BrightBlack, Cyan, Green, Magenta, Red, Yellow};
use anstyle::Style;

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
            Ink::Heading => Style::new().bold(),
            Ink::Fault => Red.on_default().bold(),
        };
        if colour && !text.trim().is_empty() { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}
