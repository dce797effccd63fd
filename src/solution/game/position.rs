//! A game as plain data, for a host that does its own drawing.

use std::sync::Arc;

use super::play::Game;
use crate::solution::scene::{Drawer, Scene};
use crate::value::Board;

/// How a game stands.
#[derive(Clone, Debug)]
pub struct Position {
    /// What to draw.
    pub scene: Scene,
    /// The moves so far, their cost, and the best.
    pub score: String,
    /// The moves that can be undone.
    pub moves: usize,
    /// Each legal move as written, and the cell that it takes `here` to.
    pub legal: Vec<(String, Option<usize>)>,
    /// The place in `legal` of the move that `Command::Confirm` makes.
    pub selected: usize,
    /// What the last command has to say, or else how the game has ended. It may be empty.
    pub message: String,
    /// Whether it is a hint to make the selected move.
    pub is_hint: bool,
    /// Whether the message is a refusal.
    pub is_refused: bool,
    /// Whether the goal is met.
    pub is_solved: bool,
    /// Whether arrows make moves.
    pub steers: bool,
    /// How many starts look different.
    pub starts: usize,
    board: Arc<Board>,
}

impl Position {
    /// The scene has a terrain unless the board is that of the `last` position.
    pub fn of(game: &Game<'_>, last: Option<&Position>) -> Position {
        let (now, course) = (game.now(), game.course);
        let states: Vec<_> = now.attempt.runners.iter().map(|runner| &runner.state).collect();
        let board = &states[0].board;
        let is_drawn = last.is_some_and(|last| Arc::ptr_eq(&last.board, board));
        let drawer = Drawer::new(course.spec.model(), &game.starts[0][0].board, &course.globals);
        let (message, is_refused) = game.message.clone().unwrap_or_else(|| (game.standing(), false));
        let legal =
            now.legal.iter().map(|own| (own.written.clone(), own.target.and_then(|at| board.shape().place(at))));
        Position {
            scene: drawer.states(&states, !is_drawn),
            score: game.score(),
            moves: now.attempt.moves,
            legal: legal.collect(),
            selected: game.selected,
            message,
            is_hint: game.is_hinted,
            is_refused,
            is_solved: now.result.is_some() && game.has_goal(),
            steers: game.steers(),
            starts: game.starts.len(),
            board: board.clone(),
        }
    }
}
