//! Moves that are written a letter each, as solutions are published: `rRdd`, `UDLR`, `NESW`, `^v<>`.

use crate::eval::shown;
use crate::model::{Clause, Model, Move, MoveId, Type};
use crate::value::{Point, Value};

/// The directions, as each row of `ALPHABETS` spells them.
const DIRECTIONS: [Point; 4] = [Point::UP, Point::DOWN, Point::LEFT, Point::RIGHT];
/// A line keeps to one, so that `wasd` is never half read as a compass.
const ALPHABETS: [&str; 3] = ["udlr", "nswe", "^v<>"];

/// A move as `run --moves` writes it.
pub(super) type Written = (MoveId, String);

/// A line in which every letter names a move.
pub(super) struct Letters<'t> {
    line: &'t str,
    alphabet: &'static str,
}

impl<'t> Letters<'t> {
    /// Fails with the first letter that names no move, in the alphabet that reads the most.
    pub(super) fn new(model: &Model, line: &'t str) -> Result<Letters<'t>, &'t str> {
        let mut furthest = &line[..0];
        for alphabet in ALPHABETS {
            let letters = Letters { line, alphabet };
            match letters.each().find(|letter| letters.moves(model, letter).is_empty()) {
                None if letters.each().next().is_some() => return Ok(letters),
                Some(unknown) if unknown.as_ptr() >= furthest.as_ptr() => furthest = unknown,
                _ => {}
            }
        }
        Err(furthest)
    }

    /// Spaces and commas may stand between the letters, and quotation marks round them.
    pub(super) fn each(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.line.matches(|char: char| !char.is_whitespace() && !matches!(char, ',' | '"'))
    }

    /// The moves that `letter` may stand for. A move of that name comes first, then one that takes the letter's
    /// direction, and last one whose name starts with the letter.
    pub(super) fn moves(&self, model: &Model, letter: &str) -> Vec<Written> {
        let lower = letter.to_lowercase();
        let bare = |test: &dyn Fn(&str) -> bool| -> Vec<Written> {
            let moves = model.moves.iter().enumerate().filter(|(_, mv)| mv.parameters.is_empty() && test(&mv.name));
            moves.map(|(id, mv)| (id, mv.name.clone())).collect()
        };
        let directed = || -> Vec<Written> {
            let Some(place) = self.alphabet.find(&lower) else { return Vec::new() };
            let direction = shown(model, &Value::Dir(DIRECTIONS[place]));
            let moves = model.moves.iter().enumerate().filter(|(_, mv)| takes_direction(mv));
            moves.map(|(id, mv)| (id, format!("{}({direction})", mv.name))).collect()
        };
        let readings: [&dyn Fn() -> Vec<Written>; 4] =
            [&|| bare(&|name| name == letter), &|| bare(&|name| name.to_lowercase() == lower), &directed, &|| {
                bare(&|name| name.to_lowercase().starts_with(&lower))
            }];
        readings.iter().map(|reading| reading()).find(|moves| !moves.is_empty()).unwrap_or_default()
    }
}

/// Whether a direction is the move's only parameter.
fn takes_direction(mv: &Move) -> bool {
    let mut ranges = mv.parameters.iter().filter_map(|clause| match clause {
        Clause::For(_, range) => Some(&range.ty),
        Clause::If(_) => None,
    });
    matches!((ranges.next(), ranges.next()), (Some(Type::List(item) | Type::Set(item)), None) if **item == Type::Dir)
}
