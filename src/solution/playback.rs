//! A solution that can be looked at after any of its moves, in any order.

use std::sync::Arc;

use super::cast::Cast;
use super::retrace::{Checkpoint, Retrace};
use super::scene::{Drawer, Scene};
use crate::api::{Case, Options, Spec};
use crate::diagnostic::Result;
use crate::value::Board;

/// Each checkpoint may hold a board of its own, so a large board gets few.
const CHECKPOINT_CELLS: usize = 1 << 26;
const MAX_CHECKPOINTS: usize = 1024;

/// The route of one case.
pub struct Playback {
    spec: Spec,
    case: Case,
    /// Ascending, from the start.
    checkpoints: Vec<Checkpoint>,
    /// That of the last frame, since the next is most often just after it.
    last: Option<Checkpoint>,
    track: Vec<Option<usize>>,
    moves: usize,
}

/// The state after so many moves.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What to draw.
    pub scene: Scene,
    /// The last of the moves, as written.
    pub last_move: Option<String>,
    /// What they come to, as in `cost 7`.
    pub score: String,
}

impl Playback {
    /// `None` unless the case was solved with moves and has some path.
    ///
    /// # Errors
    /// The route cannot be retraced, which is a fault of the engine, or that passes a limit of `options`.
    pub fn new(spec: &Spec, case: &Case, options: &Options) -> Result<Option<Playback>> {
        let budget = options.budget();
        let Some(mut retrace) = Retrace::new(spec, case, &budget) else { return Ok(None) };
        let (cast, shape) = (Cast::new(spec.model(), &retrace.state.board), retrace.state.board.shape());
        let moves = case.each_move().map_or(0, |moves| moves.len());
        let spacing = (moves / (CHECKPOINT_CELLS / shape.cells().max(1)).clamp(1, MAX_CHECKPOINTS)).max(1);
        let (mut checkpoints, mut track) = (Vec::new(), Vec::new());
        loop {
            if retrace.settled() {
                checkpoints.extend(retrace.moves.is_multiple_of(spacing).then(|| retrace.checkpoint()));
                track.extend(cast.here(&retrace.state).map(|here| retrace.state.board.shape().place(here)));
            }
            if retrace.next()?.is_none() {
                break;
            }
        }
        if retrace.boards().any(|board| board.shape() != shape) {
            track.clear();
        }
        Ok(Some(Playback { spec: spec.clone(), case: case.clone(), checkpoints, last: None, track, moves }))
    }

    /// How many moves there are.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// The cell of `here` at the start and after each move, where that is on the board. It is empty without `here`, or if
    /// the script changes the board's size.
    pub fn track(&self) -> &[Option<usize>] {
        &self.track
    }

    /// The state after `moves` moves, or after the last.
    ///
    /// # Errors
    /// Getting there passes a limit of `options`.
    pub fn frame(&mut self, moves: usize, options: &Options) -> Result<Frame> {
        let (moves, budget) = (moves.min(self.moves), options.budget());
        let mut retrace = Retrace::new(&self.spec, &self.case, &budget).expect("the case has a route");
        let drawer = Drawer::new(self.spec.model(), &retrace.state.board, &self.case.globals);
        let drawn: Option<Arc<Board>> = self.last.as_ref().map(|last| last.state.board.clone());
        let earlier = self.checkpoints.iter().chain(&self.last).filter(|own| own.moves <= moves);
        retrace.restore(earlier.max_by_key(|own| own.moves).expect("the start is a checkpoint").clone());
        while (retrace.moves < moves || !retrace.settled()) && retrace.next()?.is_some() {}
        let is_drawn = drawn.is_some_and(|drawn| Arc::ptr_eq(&drawn, &retrace.state.board));
        self.last = Some(retrace.checkpoint());
        Ok(Frame {
            scene: drawer.states(&[&retrace.state], !is_drawn),
            last_move: moves.checked_sub(1).and_then(|last| Some(self.case.each_move()?.nth(last)?.to_owned())),
            score: format!("{} {}", retrace.score.noun(), retrace.cost),
        })
    }
}
