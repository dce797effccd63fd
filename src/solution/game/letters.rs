//! Moves that are written a letter each, as solutions are published: `rRdd`, `UDLR`, `NESW`, `^v<>`.

use crate::eval::shown;
use crate::model::{Clause, Model, Move, MoveId, Type};
use crate::value::{Point, Value};

/// The directions, as each row of `ALPHABETS` spells them.
const DIRECTIONS: [Point; 4] = [Point::UP, Point::DOWN, Point::LEFT, Point::RIGHT];
/// A list keeps to one, so that `wasd` is never half read as a compass.
const ALPHABETS: [&str; 3] = ["udlr", "nswe", "^v<>"];

/// A move as `run --moves` writes it.
pub(super) type Written = (MoveId, String);

/// How a whole list writes its letters.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    alphabet: &'static str,
    /// No word has more than one letter, or two that may be a diagonal: `NW, W`.
    pub(super) has_move_per_word: bool,
}

impl Spelling {
    /// Takes the alphabet that reads the most of `lines`, and then the most letters as directions. So `W` is west in
    /// `NWW`, and `wait` in `RWW`. The lines that are also `answers` only settle a tie.
    pub(super) fn of(model: &Model, lines: &[&str], answers: &[&str]) -> Spelling {
        let spelling = |alphabet| Spelling { alphabet, has_move_per_word: false };
        let fit = |alphabet: &'static str, lines: &[&str]| {
            let is_read = |line: &&&str| Letters::new(model, line, spelling(alphabet)).is_ok();
            let directions =
                |line: &&str| line.matches(|char: char| alphabet.contains(char.to_ascii_lowercase())).count();
            let read: Vec<usize> = lines.iter().filter(is_read).map(directions).collect();
            (read.len(), read.iter().sum::<usize>(), lines.iter().map(directions).sum::<usize>())
        };
        let best = ALPHABETS.into_iter().rev().max_by_key(|alphabet| (fit(alphabet, lines), fit(alphabet, answers)));
        let best = spelling(best.unwrap_or(ALPHABETS[0]));
        let has_move_per_word = lines
            .iter()
            .filter_map(|line| Letters::new(model, line, best).ok())
            .all(|letters| letters.words().all(|word| word.chars().count() == 1 || letters.diagonal(word).is_some()));
        Spelling { has_move_per_word, ..best }
    }
}

/// A line in which every letter names a move.
pub(super) struct Letters<'t> {
    line: &'t str,
    alphabet: &'static str,
}

/// Whether some alphabet reads `line`.
pub(super) fn are_letters(model: &Model, line: &str) -> bool {
    ALPHABETS.iter().any(|alphabet| Letters::new(model, line, Spelling { alphabet, has_move_per_word: false }).is_ok())
}

/// Whether `line` is letters with counts among them: `2r3(uL)`.
pub(super) fn is_run_length(model: &Model, line: &str) -> bool {
    let is_count = |char: char| char.is_ascii_digit();
    line.contains(is_count) && are_letters(model, &line.replace(|char| is_count(char) || "()".contains(char), ""))
}

impl<'t> Letters<'t> {
    /// Fails with the first letter that names no move.
    pub(super) fn new(model: &Model, line: &'t str, spelling: Spelling) -> Result<Letters<'t>, &'t str> {
        let letters = Letters { line, alphabet: spelling.alphabet };
        let unknown = letters.words().flat_map(each).find(|letter| letters.moves(model, letter).is_empty());
        match unknown {
            Some(unknown) => Err(unknown),
            // A list over several lines has its brackets on lines of their own.
            None if letters.words().next().is_none() && !matches!(line, "[" | "]") => Err(&line[..0]),
            None => Ok(letters),
        }
    }

    /// Spaces and commas may stand between the letters, and quotation marks and square brackets round them.
    pub(super) fn words(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.line.split(|char: char| char.is_whitespace() || ",\"'[]".contains(char)).filter(|word| !word.is_empty())
    }

    /// The moves that `word` would be as one step on a diagonal.
    pub(super) fn diagonal_moves(&self, model: &Model, word: &str) -> Vec<Written> {
        self.diagonal(word).map_or_else(Vec::new, |direction| towards(model, direction))
    }

    fn diagonal(&self, word: &str) -> Option<Point> {
        let direction = |letter: u8| Some(DIRECTIONS[self.alphabet.find(char::from(letter.to_ascii_lowercase()))?]);
        let &[first, second] = word.as_bytes() else { return None };
        let (first, second) = (direction(first)?, direction(second)?);
        let sum = Point::new(0, first.row + second.row, first.col + second.col);
        (sum.row != 0 && sum.col != 0).then_some(sum)
    }

    /// The moves that `letter` may stand for. A move of that name comes first, then one that takes the letter's
    /// direction, and last one whose name starts with the letter.
    pub(super) fn moves(&self, model: &Model, letter: &str) -> Vec<Written> {
        let lower = letter.to_lowercase();
        let bare = |test: &dyn Fn(&str) -> bool| -> Vec<Written> {
            let moves = model.moves.iter().enumerate().filter(|(_, mv)| mv.parameters.is_empty() && test(&mv.name));
            moves.map(|(id, mv)| (id, mv.name.clone())).collect()
        };
        let directed = || self.alphabet.find(&lower).map_or_else(Vec::new, |place| towards(model, DIRECTIONS[place]));
        let readings: [&dyn Fn() -> Vec<Written>; 4] =
            [&|| bare(&|name| name == letter), &|| bare(&|name| name.to_lowercase() == lower), &directed, &|| {
                bare(&|name| name.to_lowercase().starts_with(&lower))
            }];
        readings.iter().map(|reading| reading()).find(|moves| !moves.is_empty()).unwrap_or_default()
    }
}

pub(super) fn each(word: &str) -> impl Iterator<Item = &str> {
    word.matches(|_: char| true)
}

fn towards(model: &Model, direction: Point) -> Vec<Written> {
    let direction = shown(model, &Value::Dir(direction));
    let moves = model.moves.iter().enumerate().filter(|(_, mv)| takes_direction(mv));
    moves.map(|(id, mv)| (id, format!("{}({direction})", mv.name))).collect()
}

/// Whether a direction is the move's only parameter.
fn takes_direction(mv: &Move) -> bool {
    let mut ranges = mv.parameters.iter().filter_map(|clause| match clause {
        Clause::For(_, range) => Some(&range.ty),
        Clause::If(_) => None,
    });
    matches!((ranges.next(), ranges.next()), (Some(Type::List(item) | Type::Set(item)), None) if **item == Type::Dir)
}
