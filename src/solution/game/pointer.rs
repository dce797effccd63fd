//! Which move a tap or a drag means. It goes by what the moves do and by their arguments, never by their names.

use super::play::{Game, Offer};
use crate::diagnostic::Result;
use crate::eval::State;
use crate::value::{Point, TileSet, Value};

/// The legal moves that fit equally well; or else one illegal move that fits, so that the player is told why it is.
pub(super) fn meant(game: &Game<'_>, from: usize, to: usize) -> Result<Vec<Offer>> {
    let (now, state) = (game.now(), &game.now().attempt.leader().state);
    let shape = state.board.shape();
    let Some((from, to)) = shape.cell(from).zip(shape.cell(to)) else { return Ok(Vec::new()) };
    let (here, shift) = (game.cast.here(state), difference(to, from));
    let fitting = |fits: &dyn Fn(&Offer) -> bool| {
        let legal: Vec<Offer> = now.legal.iter().filter(|own| fits(own)).cloned().collect();
        if legal.is_empty() { now.barred.iter().filter(|own| fits(own)).take(1).cloned().collect() } else { legal }
    };
    let way = heading(if from == to { here.map_or(Point::STILL, |here| difference(to, here)) } else { shift });
    let steered = || fitting(&|offer| offer.arrow == Some(way));
    let tries: [&dyn Fn() -> Vec<Offer>; 3] = if from == to {
        [&|| fitting(&|offer| offer.target == Some(to)), &|| fitting(&|offer| concerns(offer, state, to)), &steered]
    } else {
        let goes = |offer: &Offer| has_direction(offer, way) || has_direction(offer, shift) || names(offer, to);
        [
            &|| fitting(&|offer| here == Some(from) && offer.target == Some(to)),
            &move || fitting(&|offer| concerns(offer, state, from) && goes(offer)),
            &steered,
        ]
    };
    let offers = tries.iter().map(|fit| fit()).find(|offers| !offers.is_empty()).unwrap_or_default();
    if from == to || offers.len() < 2 { Ok(offers) } else { nearest(game, offers, from, shift) }
}

/// Of moves that slide the block at `from` by different distances, those that come nearest to `shift`.
fn nearest(game: &Game<'_>, offers: Vec<Offer>, from: Point, shift: Point) -> Result<Vec<Offer>> {
    let (attempt, budget) = (&game.now().attempt, game.options.budget());
    let evaluator = &mut game.course.evaluator(&budget);
    attempt.restore_locals(game.course, evaluator);
    let block = attempt.leader().state.board.get(from).map(TileSet::one).unwrap_or_default();
    let corner = |state: &State| Value::Set(state.board.cells(&block).into()).items().next().map(|cell| cell.point());
    let mut misses = Vec::new();
    for offer in &offers {
        let mut runner = attempt.leader().clone();
        let is_made = attempt.advance(game.course, evaluator, &offer.step, &mut runner)?.is_ok();
        let moved = corner(&runner.state).zip(corner(&attempt.leader().state)).filter(|_| is_made);
        let miss = moved.map(|(after, before)| difference(difference(after, before), shift));
        misses.push(miss.map_or(u64::MAX, |miss| miss.row.unsigned_abs() + miss.col.unsigned_abs()));
    }
    let least = misses.iter().min().copied();
    Ok(offers.into_iter().zip(misses).filter(|(_, miss)| Some(*miss) == least).map(|(offer, _)| offer).collect())
}

/// Whether an argument of the move is the cell, or the tile on it.
fn concerns(offer: &Offer, state: &State, cell: Point) -> bool {
    names(offer, cell) || state.board.get(cell).is_some_and(|tile| offer.step.arguments.contains(&Value::Tile(tile)))
}

fn names(offer: &Offer, cell: Point) -> bool {
    offer.step.arguments.contains(&Value::Cell(cell))
}

fn has_direction(offer: &Offer, way: Point) -> bool {
    offer.step.arguments.contains(&Value::Dir(way))
}

/// `here` may be far off the board, so this saturates.
fn difference(to: Point, from: Point) -> Point {
    Point::from([0, 1, 2].map(|axis| to.parts()[axis].saturating_sub(from.parts()[axis])))
}

/// The arrow that is nearest to a shift.
fn heading(shift: Point) -> Point {
    match shift.row.unsigned_abs() > shift.col.unsigned_abs() {
        true => Point::flat(shift.row.signum(), 0),
        false => Point::flat(0, shift.col.signum()),
    }
}
