//! Answers one case: the `let`s, then the script.

use std::mem;
use std::sync::Arc;

use super::journal::Write;
use super::outline::{Role, has_best_paths};
use super::trail::Trail;
use super::{Choice, Evaluator, Leg, Path, Route, State, Steps, Wanted, print};
use crate::diagnostic::{Cause, Result, Span};
use crate::model::Ask;
use crate::value::{Board, Tile, Value};

/// A script that fails is run again to learn its moves, unless it met more states than this.
const MOST_STATES_RETRACED: u64 = 2_000_000;

/// What one case printed, and its solution if that was wanted and there is one.
pub(crate) struct Answer {
    pub(crate) output: String,
    pub(crate) route: Option<Route>,
}

/// What the script has done so far, beside changing the state.
#[derive(Clone, Default)]
pub(super) struct Script {
    pub(super) output: String,
    /// A `seek` or a `take` has succeeded, or a `play` has begun.
    pub(super) has_moved: bool,
    /// The paths of `seek`, `play` and `take` go into the route.
    pub(super) keeps_route: bool,
    /// The path of the next query with best paths is the route.
    awaits_query: bool,
    pub(super) route: Option<Route>,
    /// A `play` has skipped whole cycles, so its moves are too many to list.
    pub(super) has_skipped: bool,
    /// The board that the script last put in place since the route's last leg, and its writes after that.
    board: Option<Arc<Board>>,
    writes: Vec<(usize, Tile)>,
    pub(super) trail: Option<Trail>,
    /// Room for the start of the next `seek`.
    pub(super) spare_products: Vec<Vec<Choice>>,
}

impl Evaluator<'_> {
    /// Computes the `let`s and runs the script, for the case that has been read.
    /// If `shortcut` gives the one value that the script would print, and its route, the script is not run.
    pub(crate) fn answer(
        &mut self,
        route_wanted: bool,
        shortcut: impl FnOnce(&mut Self) -> Result<Option<(Value, Option<Route>)>>,
    ) -> Result<Answer> {
        self.recursions.forget();
        let answered = self.compute_lets(route_wanted).and_then(|()| match shortcut(self)? {
            None => self.run_script(route_wanted),
            Some((value, route)) => {
                let mut output = String::new();
                print::append(&mut output, &value, &self.untyped_site(Span::default(), &self.board))?;
                self.script = Script { output: output + "\n", route, ..Script::default() };
                Ok(())
            }
        });
        let Script { output, route, .. } = mem::take(&mut self.script);
        self.computed.fill(false);
        (self.declared, self.spent) = (None, 0);
        answered.map(|()| Answer { output, route })
    }

    fn compute_lets(&mut self, route_wanted: bool) -> Result<()> {
        let mut awaits_query = route_wanted && !self.outline.travels && !self.outline.has_best_paths;
        for (place, binding) in self.model.lets.iter().enumerate() {
            let role = self.outline.lets[place];
            if role == Role::Validating || self.computed[place] {
                continue;
            }
            let may_feature = awaits_query && role == Role::Answering;
            self.script.awaits_query = may_feature;
            self.globals[binding.global] = self.top_level_value(&binding.value)?;
            awaits_query &= !may_feature || self.script.awaits_query;
        }
        Ok(())
    }

    fn run_script(&mut self, route_wanted: bool) -> Result<()> {
        self.script.keeps_route = route_wanted && self.outline.travels;
        self.script.awaits_query = route_wanted && !self.outline.travels && self.outline.has_best_paths;
        let states_before = self.budget.states();
        let Err(error) = self.run_from_start() else { return Ok(()) };
        let moves_unknown = self.script.has_moved && !self.script.keeps_route && !self.script.has_skipped;
        if error.cause() == Cause::Limit
            || !moves_unknown
            || self.budget.states() - states_before > MOST_STATES_RETRACED
        {
            return Err(error);
        }
        self.script = Script { keeps_route: true, ..Script::default() };
        self.spent = 0;
        Err(self.run_from_start().err().filter(|again| again.code() == error.code()).unwrap_or(error))
    }

    fn run_from_start(&mut self) -> Result<()> {
        let mut state = self.stateless();
        state.vars = self.kept_starts()?.sole(self.budget)?.unwrap_or_default();
        match self.run(&self.model.answer, &mut state) {
            Ok(_) => Ok(()),
            Err(error) if self.outline.changes_state && self.is_settled(&state) => {
                Err(self.locate(error, &state, Some(&[])))
            }
            Err(error) => Err(error),
        }
    }

    /// Records the path by which a `seek` or a `play` came to `state`.
    pub(super) fn took(&mut self, span: Span, path: Path, spent: i64, board: &Arc<Board>) {
        let Path { start, mut steps } = path;
        if self.script.keeps_route {
            let steps = if self.outline.trails { steps.clone() } else { mem::take(&mut steps) };
            self.script.add_leg(span, &start, spent, steps);
        }
        if self.outline.trails {
            self.script.trail = Some(Trail::new(start, steps, spent, board));
        }
    }
}

impl Script {
    /// Which path a query that is about to run should give.
    pub(super) fn feature(&mut self, ask: &Ask) -> Wanted {
        if has_best_paths(ask) && mem::take(&mut self.awaits_query) { Wanted::BestPath } else { Wanted::Nothing }
    }

    pub(super) fn add_leg(&mut self, span: Span, start: &State, spent: i64, steps: Steps) {
        let route =
            self.route.get_or_insert_with(|| Route { start: start.clone(), legs: Vec::new(), steps: Steps::default() });
        let first = route.steps.len();
        route.steps.append(steps);
        let steps = first..route.steps.len();
        route.legs.push(Leg {
            span,
            vars: start.vars.clone(),
            board: self.board.take(),
            writes: mem::take(&mut self.writes),
            spent,
            steps,
        });
    }

    /// Notes a `grid = T` of the script itself.
    pub(super) fn replaced_board(&mut self, old: &Arc<Board>, new: &Arc<Board>) {
        if self.keeps_route && self.route.is_some() {
            (self.board, self.writes) = (Some(Arc::clone(new)), Vec::new());
        }
        if let Some(trail) = &mut self.trail {
            trail.keep_board(old);
        }
    }

    /// Notes writes by the script itself, after which the board is `board`.
    #[inline]
    pub(super) fn written(&mut self, writes: &[Write], board: &Arc<Board>) {
        if self.keeps_route && self.route.is_some() {
            self.writes.extend(writes.iter().map(|write| (write.index, write.new)));
        }
        if let Some(trail) = &mut self.trail {
            trail.written(writes, board);
        }
    }
}
