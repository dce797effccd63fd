//! A spec with its input, in a form that can be shrunk.

use std::fmt;

/// How the tiles are written. Every spec has the same symbols, so that any rule fits any grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skin {
    Ascii,
    /// Some tiles need more than a byte.
    Unicode,
    Numbers,
}

/// Each symbol's name, its tiles as characters, and its words. In every skin a key's value and its door's end in the
/// same digit.
const SYMBOLS: [(&str, &str, &str); 11] = [
    ("floor", ".", ""),
    ("wall", "#", " blocks"),
    ("start", "S", " once"),
    ("goal", "G", ""),
    ("coin", "*", ""),
    ("cask", "$", ""),
    ("key", "abc", ""),
    ("door", "ABC", ""),
    ("digit", "0123", ""),
    ("portal", "pq", ""),
    ("arrow", "^v<>", ""),
];

#[derive(Clone)]
pub struct Puzzle {
    pub skin: Skin,
    pub layered: bool,
    /// Every case uses the first case's board.
    pub shares_board: bool,
    /// Statements of `input` that follow `read K`, each after a `;`.
    pub more_reads: String,
    /// Symbols beyond the usual ones, each after a `;`.
    pub more_symbols: &'static str,
    /// The items after `input` and `symbols`.
    pub lines: Vec<String>,
    pub cases: Vec<Case>,
}

#[derive(Clone)]
pub struct Case {
    /// The number `K`.
    pub k: i64,
    /// By layer, row and column, in the ASCII skin.
    pub tiles: Vec<Vec<Vec<char>>>,
    /// The text for `more_reads`.
    pub more: String,
}

impl Skin {
    /// A grid as the input has it.
    pub fn rows(self, tiles: &[Vec<Vec<char>>]) -> String {
        let line = |row: &Vec<char>| {
            let row: Vec<_> = row.iter().map(|&tile| self.tile(tile)).collect();
            row.join(if self == Skin::Numbers { " " } else { "" }) + "\n"
        };
        tiles.iter().flatten().map(line).collect()
    }

    /// Source text with its tiles `'a'` and `'b'` as this skin writes them.
    pub fn literals(self, text: &str) -> String {
        match self {
            Skin::Numbers => text.replace("'a'", &self.tile('a')).replace("'b'", &self.tile('b')),
            Skin::Ascii | Skin::Unicode => text.to_owned(),
        }
    }

    fn tile(self, tile: char) -> String {
        let number = |first: char, base: i64| base + tile as i64 - first as i64;
        match (self, tile) {
            (Skin::Unicode, '#') => "█".to_owned(),
            (Skin::Unicode, '*') => "🍎".to_owned(),
            (Skin::Ascii | Skin::Unicode, _) => tile.to_string(),
            (Skin::Numbers, '#') => "-1".to_owned(),
            (Skin::Numbers, '*') => "300".to_owned(),
            (Skin::Numbers, '0'..='3') => number('0', 1).to_string(),
            (Skin::Numbers, 'a'..='c') => number('a', 10).to_string(),
            (Skin::Numbers, 'A'..='C') => number('A', 20).to_string(),
            (Skin::Numbers, _) => ".    SG$pq   ^v<>".find(tile).unwrap().to_string(),
        }
    }
}

impl Puzzle {
    pub fn spec(&self) -> String {
        let size = if self.layered { "L by H by W" } else { "H by W" };
        let grid = format!("read L, H, W; grid {size}{}", if self.skin == Skin::Numbers { " of numbers" } else { "" });
        let input = if self.shares_board {
            format!("{grid}; cases {{ read K{} }}", self.more_reads)
        } else {
            format!("cases {{ {grid}; read K{} }}", self.more_reads)
        };
        let quote = if self.skin == Skin::Numbers { "" } else { "'" };
        let symbols = SYMBOLS.map(|(name, tiles, words)| {
            let tiles: Vec<_> = tiles.chars().map(|tile| format!("{quote}{}{quote}", self.skin.tile(tile))).collect();
            format!("{name} {}{words}", tiles.join(" | "))
        });
        format!(
            "puzzle \"Random\"\ninput {{ {input} }}\nsymbols {{ {}{} }}\n{}\n",
            symbols.join("; "),
            self.more_symbols,
            self.lines.join("\n")
        )
    }

    pub fn input(&self) -> String {
        let mut text = String::new();
        for (place, Case { k, tiles, more }) in self.cases.iter().enumerate() {
            if place == 0 || !self.shares_board {
                text += &format!("{} {} {}\n", tiles.len(), tiles[0].len(), tiles[0][0].len());
                text += &self.skin.rows(tiles);
            }
            text += &format!("{k}\n{more}\n");
        }
        text
    }

    /// Takes away lines, cases and tiles for as long as the puzzle stays `faulty`.
    pub fn shrunk(mut self, faulty: impl Fn(&Puzzle) -> bool) -> Puzzle {
        let mut place = 0;
        let mut fruitless = 0;
        loop {
            let mut smaller = self.smaller();
            if fruitless >= smaller.len() {
                return self;
            }
            place %= smaller.len();
            match faulty(&smaller[place]) {
                true => (self, fruitless) = (smaller.swap_remove(place), 0),
                false => (place, fruitless) = (place + 1, fruitless + 1),
            }
        }
    }

    /// Every puzzle that is one edit smaller. Many are not legal.
    fn smaller(&self) -> Vec<Puzzle> {
        let mut all = Vec::new();
        let mut edit = |change: &dyn Fn(&mut Puzzle)| {
            all.push(self.clone());
            change(all.last_mut().unwrap());
        };
        for place in (0..self.cases.len()).filter(|_| self.cases.len() > 1) {
            edit(&|puzzle| _ = puzzle.cases.remove(place));
        }
        for first in (0..self.lines.len()).rev() {
            let mut depth = 0;
            let closes = |line: &String| {
                depth += line.matches('{').count() as i64 - line.matches('}').count() as i64;
                depth <= 0
            };
            let Some(length) = self.lines[first..].iter().position(closes) else { continue };
            edit(&|puzzle| _ = puzzle.lines.drain(first..=first + length));
            if length > 0 {
                edit(&|puzzle| _ = [first + length, first].map(|line| puzzle.lines.remove(line)));
            }
        }
        if self.skin != Skin::Ascii {
            edit(&|puzzle| puzzle.skin = Skin::Ascii);
        }
        for (case, Case { tiles, .. }) in self.cases.iter().enumerate() {
            let (layers, rows, cols) = (tiles.len(), tiles[0].len(), tiles[0][0].len());
            for layer in (0..layers).filter(|_| layers > 1) {
                edit(&|puzzle| _ = puzzle.cases[case].tiles.remove(layer));
            }
            for row in (0..rows).filter(|_| rows > 1) {
                edit(&|puzzle| puzzle.cases[case].tiles.iter_mut().for_each(|layer| _ = layer.remove(row)));
            }
            for col in (0..cols).filter(|_| cols > 1) {
                edit(&|puzzle| puzzle.cases[case].tiles.iter_mut().flatten().for_each(|row| _ = row.remove(col)));
            }
            for (cell, _) in tiles.iter().flatten().flatten().enumerate().filter(|(_, tile)| !".S".contains(**tile)) {
                edit(&|puzzle| *puzzle.cases[case].tiles.iter_mut().flatten().flatten().nth(cell).unwrap() = '.');
            }
        }
        all
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--- spec\n{}--- input\n{}---", self.spec(), self.input())
    }
}
