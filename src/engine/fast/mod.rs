//! Hand-tuned solvers for the three shipped puzzles.
//!
//! Each is chosen from the structure of the checked model, never from a name or the text. Other names, tiles, limits and
//! `else` values keep it; any other rule loses it. Each then checks its own conditions on every case of the input.

mod baby_shark;
mod cell_bits;
mod form;
mod rules;
mod snaky_walk;
mod walk;
mod zmija;

use crate::diagnostic::{Result, Span};
use crate::eval::{Evaluator, Route};
use crate::model::Model;
use crate::value::Value;

use baby_shark::BabyShark;
use snaky_walk::SnakyWalk;
use zmija::Zmija;

/// A fast path whose rules are exactly those of a model.
pub(crate) struct FastPath<'a>(Puzzle<'a>);

enum Puzzle<'a> {
    Zmija(Zmija<'a>),
    SnakyWalk(SnakyWalk<'a>),
    BabyShark(BabyShark<'a>),
}

/// Why no fast path applies.
#[derive(Clone, Debug)]
pub(crate) struct Declined {
    /// In plain words, to follow "No fast path: ".
    pub(crate) reason: String,
    /// The part of the spec that is responsible.
    pub(crate) span: Option<Span>,
}

/// One case, solved.
pub(crate) struct Solved {
    /// What the spec prints, on a line of its own.
    pub(crate) answer: Value,
    /// Present when it was wanted and there is one.
    pub(crate) route: Option<Route>,
}

/// The fast path for `model`, or why the one that it most resembles does not apply.
pub(crate) fn recognise(model: &Model) -> Result<FastPath<'_>, Declined> {
    let puzzle = if baby_shark::resembles(model) {
        Puzzle::BabyShark(BabyShark::recognise(model)?)
    } else if snaky_walk::resembles(model) {
        Puzzle::SnakyWalk(SnakyWalk::recognise(model)?)
    } else if zmija::resembles(model) {
        Puzzle::Zmija(Zmija::recognise(model)?)
    } else {
        let reason = "the rules are not those of Zmija, Snaky Walk or Baby Shark".to_owned();
        return Err(Declined { reason, span: None });
    };
    Ok(FastPath(puzzle))
}

impl<'a> FastPath<'a> {
    /// The name that `--json` and `--stats` give.
    pub(crate) fn name(&self) -> &'static str {
        match self.0 {
            Puzzle::Zmija(_) => "fast:zmija",
            Puzzle::SnakyWalk(_) => "fast:snaky-walk",
            Puzzle::BabyShark(_) => "fast:baby-shark",
        }
    }

    /// Solves the case that `evaluator` holds, unless it breaks one of the fast path's conditions on the input.
    pub(crate) fn solve(&self, evaluator: &mut Evaluator<'a>, with_moves: bool) -> Result<Result<Solved, Declined>> {
        if evaluator.board.shape().layers != 1 {
            return Ok(Err(Declined { reason: "the fast paths need a grid of one layer".to_owned(), span: None }));
        }
        match &self.0 {
            Puzzle::Zmija(puzzle) => puzzle.solve(evaluator, with_moves).map(Ok),
            Puzzle::SnakyWalk(puzzle) => puzzle.solve(evaluator, with_moves),
            Puzzle::BabyShark(puzzle) => puzzle.solve(evaluator, with_moves).map(Ok),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Spec;

    const ZMIJA: &str = include_str!("../../../specs/zmija.puzzle");
    const SNAKY_WALK: &str = include_str!("../../../specs/snaky-walk.puzzle");
    const BABY_SHARK: &str = include_str!("../../../specs/baby-shark.puzzle");

    #[test]
    fn declining_names_the_rule_and_points_at_what_differs() {
        for (spec, old, new, rule, culprit) in [
            (ZMIJA, "go up", "go up; cost 3", "only goes up and turns round", "cost 3"),
            (ZMIJA, "'J'", "'J' blocks", "nothing blocks", "apple 'J' blocks"),
            (ZMIJA, "== 0", "<= 1", "no apple is left", "count(apple) <= 1"),
            (SNAKY_WALK, "orthogonal", "[up, left]", "four orthogonal directions", "[up, left]"),
            (SNAKY_WALK, "answer", "move rest { last = vertical }\nanswer", "there is one move", "rest"),
            (BABY_SHARK, "size += 1", "size += 2", "grows by one", "size += 2"),
            (BABY_SHARK, "here.row, here.col", "here.col, here.row", "by row and then", "here.col, here.row"),
        ] {
            let text = spec.replace(old, new);
            let declined = super::recognise(Spec::compile(&text).unwrap().model()).err().unwrap();
            assert!(declined.reason.contains(rule), "{}", declined.reason);
            assert_eq!(&text[declined.span.unwrap().range()], culprit);
        }
    }
}
