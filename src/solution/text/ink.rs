//! The colours of the text drawings.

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
        let code = match self {
            Ink::Faint => "2",
            Ink::Wall => "90",
            Ink::Route => "1;32",
            Ink::Here => "1;7;32",
            Ink::Piece(place) => ["1;33", "1;35", "1;36", "1;31"][place % 4],
            Ink::Mark(place) => ["36", "31", "35", "34", "33"][place % 5],
            Ink::Heading => "1",
            Ink::Fault => "1;31",
        };
        if colour && !text.trim().is_empty() { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}
