//! A game.

use gridspec::tooling::{self, Command, Position, Setup};
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::convert::{self, Reply, js, with_field};
use crate::host::options;
use crate::puzzle::Puzzle;

#[wasm_bindgen]
pub struct Game {
    game: tooling::Game<'static>,
    last: Option<Position>,
}

#[wasm_bindgen]
impl Game {
    /// Looks for the best solution for `solving` seconds. Each later command, such as a hint, may take `seconds`.
    ///
    /// A game borrows its spec and its setup. Each game has a worker to itself, and ending that frees them.
    pub fn start(puzzle: &Puzzle, solving: f64, seconds: f64) -> Reply<Option<Game>> {
        let spec = Box::leak(Box::new(puzzle.spec.clone()));
        let setup = Setup::new(spec, &puzzle.input, puzzle.case, &options(solving));
        let Ok(setup) = setup.map_err(|error| puzzle.failure(error))? else { return Ok(None) };
        let game = tooling::Game::new(Box::leak(Box::new(setup)), &options(seconds));
        Ok(Some(Game { game: game.map_err(|error| puzzle.failure(error))?, last: None }))
    }

    /// The names and the numbers are those of `Command` in `types.ts`.
    pub fn obey(&mut self, name: &str, first: i32, second: i32) {
        self.game.obey(match name {
            "steer" => Command::Steer(first as i8, second as i8),
            "drag" => Command::Drag(first as usize, second as usize),
            "pick" => Command::Pick(first as usize),
            "undo" => Command::Undo,
            "restart" => Command::Restart,
            "nextStart" => Command::NextStart,
            "hint" => Command::Hint,
            other => unreachable!("there is no command {other}"),
        });
    }

    pub fn position(&mut self) -> JsValue {
        let now = Position::of(&self.game, self.last.as_ref());
        let told = json!({
            "score": now.score,
            "moves": now.moves,
            "legal": now.legal,
            "selected": now.selected,
            "message": now.message,
            "isHint": now.is_hint,
            "isRefused": now.is_refused,
            "isSolved": now.is_solved,
            "steers": now.steers,
            "starts": now.starts,
        });
        with_field(js(&told), "scene", &convert::scene(&self.last.insert(now).scene))
    }
}
