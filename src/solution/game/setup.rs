//! What a game needs of its case, found once before the first move.

use rustc_hash::FxHashMap;

use super::course::{Course, courses};
use crate::api::{Options, Spec};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::State;
use crate::solution::cast::Cast;
use crate::value::Value;

/// More than a person could look through.
const MAX_STARTS: usize = 10_000;

/// One case, ready to be played.
pub struct Setup<'a> {
    pub(super) course: Course<'a>,
    pub(super) cast: Cast<'a>,
    /// Starts that look alike are played together, since the first moves will tell them apart.
    pub(super) starts: Vec<Vec<State>>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Setup<'a> {
    /// Solves the case at `place` in `input` as far as `options` allow. The inner error is the number of cases, if there
    /// is none at that place.
    ///
    /// # Errors
    /// The input is wrong, or the spec fails on it before any move.
    pub fn new(spec: &'a Spec, input: &str, place: usize, options: &Options) -> Result<Result<Setup<'a>, usize>> {
        let mut warnings = Vec::new();
        let courses = courses(spec, input, options, |other| other == place, &mut warnings)?;
        let count = courses.len();
        let Some(course) = courses.into_iter().nth(place).flatten() else { return Ok(Err(count)) };
        let (cast, starts) = cast_and_starts(&course)?;
        Ok(Ok(Setup { course, cast, starts, warnings }))
    }

    /// What was odd about the input.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn cast_and_starts<'a>(course: &Course<'a>) -> Result<(Cast<'a>, Vec<Vec<State>>)> {
    let own = course.solved.iter().filter_map(|case| Some(case.route.as_ref()?.start.clone()));
    let mut starts = own.chain(course.quest.starts.iter()).take(MAX_STARTS).peekable();
    let Some(first) = starts.peek() else {
        let error = Diagnostic::spec("not-one-start", "there is no start state to play from");
        return Err(error.at(course.quest.span, "this has nowhere to start"));
    };
    let cast = Cast::new(course.spec.model(), &first.board);
    let (mut groups, mut places) = (Vec::<Vec<State>>::new(), FxHashMap::default());
    for state in starts {
        let look: Vec<Value> = cast.pieces.iter().map(|piece| state.vars[piece.var].clone()).collect();
        let place = *places.entry(look).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(state);
    }
    Ok((cast, groups))
}
