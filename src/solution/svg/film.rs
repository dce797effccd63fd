//! The route, sampled: where `here` is at each tick, and all else at each frame.

use std::collections::BTreeMap;

use super::layout::Layout;
use super::scenery::{Patch, Scenery};
use crate::diagnostic::Result;
use crate::eval::shown;
use crate::model::Type;
use crate::solution::cast::Cast;
use crate::solution::clip;
use crate::solution::retrace::Retrace;
use crate::value::Point;

const MAX_TICKS: usize = 8000;
const MAX_FRAMES: usize = 400;
/// With more of a set's cells changing at once, none is taken to have moved.
const MAX_PAIRED: usize = 64;
const MAX_CAPTION: usize = 80;

#[derive(Default)]
pub(super) struct Film {
    /// The last tick; the start is tick 0.
    pub(super) ticks: usize,
    /// Empty without `here`.
    pub(super) track: Vec<Point>,
    pub(super) frames: Vec<Frame>,
    pub(super) tokens: Vec<Token>,
}

pub(super) struct Frame {
    pub(super) tick: usize,
    pub(super) caption: String,
    /// What looks different from the frame before.
    pub(super) changes: Vec<Patch>,
}

/// One cell of a piece other than `here`, followed from frame to frame.
pub(super) struct Token {
    /// A place in the cast.
    pub(super) piece: usize,
    /// Where it is at some ticks, from the one at which it appears. It glides between them.
    pub(super) keys: Vec<(usize, Point)>,
    pub(super) gone: Option<usize>,
}

impl Film {
    pub(super) fn shoot(
        mut retrace: Retrace<'_>,
        moves: usize,
        cast: &Cast<'_>,
        layout: &Layout,
        scenery: &mut Scenery<'_>,
    ) -> Result<Film> {
        let moves_per_tick = moves.div_ceil(MAX_TICKS).max(1);
        let mut film = Film { ticks: moves.div_ceil(moves_per_tick), ..Film::default() };
        let ticks_per_frame = film.ticks.div_ceil(MAX_FRAMES).max(1);
        // For each piece, the token on each of its cells.
        let mut standing = vec![BTreeMap::new(); cast.pieces.len()];
        loop {
            if retrace.settled() && (retrace.moves.is_multiple_of(moves_per_tick) || retrace.moves == moves) {
                let tick = retrace.moves.div_ceil(moves_per_tick);
                film.track.extend(cast.here(&retrace.state));
                if tick.is_multiple_of(ticks_per_frame) || tick == film.ticks {
                    for (place, piece) in cast.pieces.iter().enumerate().filter(|(_, p)| Some(p.var) != cast.here) {
                        let cells = piece.cells(&retrace.state).into_iter().filter(|cell| layout.shape.contains(*cell));
                        film.follow(place, cells.map(|cell| layout.block(cell)).collect(), tick, &mut standing[place]);
                    }
                    let changes = scenery.changes(&retrace.state.board);
                    film.frames.push(Frame { tick, caption: caption(&retrace, moves), changes });
                }
            }
            if retrace.next()?.is_none() {
                return Ok(film);
            }
        }
    }

    /// Brings a piece's tokens to `cells`. A set has no identities, so a new cell takes the nearest token that has left.
    fn follow(&mut self, piece: usize, mut cells: Vec<Point>, tick: usize, standing: &mut BTreeMap<Point, usize>) {
        cells.sort_unstable();
        cells.dedup();
        let mut left: Vec<_> = standing.extract_if(.., |cell, _| cells.binary_search(cell).is_err()).collect();
        cells.retain(|cell| !standing.contains_key(cell));
        let before = self.frames.last().map_or(0, |frame| frame.tick);
        let pairing = left.len() <= MAX_PAIRED;
        for cell in cells {
            let distance = |from: Point| from.parts().iter().zip(cell.parts()).map(|(a, b)| a.abs_diff(b)).sum::<u64>();
            let nearest = (0..if pairing { left.len() } else { 0 }).min_by_key(|&place| distance(left[place].0));
            let token = match nearest.map(|place| left.swap_remove(place)) {
                Some((from, token)) => {
                    let keys = &mut self.tokens[token].keys;
                    keys.extend([(before, from), (tick, cell)]);
                    keys.dedup();
                    token
                }
                None => {
                    self.tokens.push(Token { piece, keys: vec![(tick, cell)], gone: None });
                    self.tokens.len() - 1
                }
            };
            standing.insert(cell, token);
        }
        left.into_iter().for_each(|(_, token)| self.tokens[token].gone = Some(tick));
    }
}

/// The count of moves, the cost, and the variables that are not drawn and are quick to read.
fn caption(retrace: &Retrace<'_>, moves: usize) -> String {
    let mut parts =
        vec![format!("move {} of {moves}", retrace.moves), format!("{} {}", retrace.score.noun(), retrace.cost)];
    for (variable, value) in retrace.evaluator.model.state.iter().zip(&retrace.state.vars) {
        if variable.ty != Type::Cell && is_short(&variable.ty) {
            parts.push(format!("{} = {}", variable.name, shown(retrace.evaluator.model, value)));
        }
    }
    clip(&parts.join(" · "), MAX_CAPTION)
}

fn is_short(ty: &Type) -> bool {
    if let Type::Record(_, fields) = ty { fields.iter().all(is_short) } else { ty.is_scalar() }
}
