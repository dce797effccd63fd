//! The least cost by way of landmarks: first the routes between them, then a search of those.

use std::rc::Rc;

use super::job::{Bench, Job};
use super::note::{Obstacle, Technique};
use super::queries::{Cheapest, first_end, logged_path, side_search, starts_at_goal};
use super::reduce::landmarks::{Landmarks, Routes};
use super::search::{history, settle, tour};
use super::space::{Aim, Attempt, Interrupt, Order};
use super::specialise::{Halt, Record};
use crate::eval::{Path, Search, Steps, Wanted};
use crate::value::Value;

/// Walks over this many cells cost less than compiling the plain search.
const CHEAP_WALKS: u64 = 1 << 14;

impl Job<'_, '_> {
    /// Finding the routes costs a walk from each landmark, so this first sees whether the plain search is shorter.
    pub(super) fn with_landmarks(
        &mut self,
        bench: &mut Bench,
        landmarks: &Landmarks,
        search: &Search,
    ) -> Attempt<Cheapest> {
        let Some(cells) = landmarks.cells(self.evaluator, &search.starts)? else {
            self.note(Technique::Landmarks, Err(Obstacle::at(search.span, "this input has too many such cells")));
            return self.cheapest(bench, search, u64::MAX);
        };
        let walks = (cells.len() * search.starts.board.shape().cells()) as u64;
        if !(self.evaluator.budget.is_eager() || (landmarks.has_paid.get() && walks < CHEAP_WALKS)) {
            match self.cheapest(bench, search, walks / 4) {
                Err(Interrupt::Crowded) => landmarks.has_paid.set(true),
                found => {
                    self.note(
                        Technique::Landmarks,
                        Err(Obstacle::at(search.span, "the plain search ended before routes would pay")),
                    );
                    return found;
                }
            }
        }
        let rules = || Rc::new(landmarks.route_rules(self.evaluator.model.state.len()));
        let walks = bench.routing.get_or_insert_with(|| Bench::new(rules(), false).into());
        self.by_landmarks(walks, landmarks, cells, search)
    }

    fn by_landmarks(
        &mut self,
        walks: &mut Bench,
        landmarks: &Landmarks,
        cells: Rc<[Value]>,
        search: &Search,
    ) -> Attempt<Cheapest> {
        let (board, here) = (&search.starts.board, landmarks.here);
        let mut routes = Vec::new();
        for cell in cells.iter() {
            let from = side_search(search, landmarks.route_start(&search.starts, cell));
            routes.push(self.run(walks, Aim::new(Order::Cheapest, Halt::Never), &from, &mut |space, evaluator| {
                let mut ends = Vec::new();
                settle(space, evaluator, &from, &mut |space, _| {
                    let place = |end: i64| {
                        cells.binary_search(&space.state(end, board).vars[here]).expect("a route ends on a landmark")
                    };
                    ends.extend(space.ends().iter().map(|&[end, cost]| (place(end), cost)));
                    Ok(())
                })?;
                Ok(ends)
            })?);
        }
        let (cells, routes) = landmarks.reachable(&cells, &routes, &search.starts);
        self.note(Technique::Landmarks, Ok(format!("the search goes between {} cells", cells.len())));
        if search.wanted == Wanted::Nothing {
            match self.by_table(landmarks, &cells, &routes, search) {
                Err(Interrupt::Unsuited | Interrupt::Fault) => {}
                found => return found.map(|cost| cost.map(|cost| (cost, None))),
            }
        }
        let aim = Aim::new(Order::Cheapest, Halt::AtFirstEnd).tracing(search.wanted);
        let found = self.run(
            &mut Bench::new(Rc::new(landmarks.rules(cells, routes)), false),
            aim,
            search,
            &mut |space, evaluator| {
                // With a landmark out of reach, the ranges alone may show that the goal never holds.
                let end = if space.can_end { first_end(space, evaluator, search)? } else { None };
                Ok(end.map(|[end, cost]| {
                    let (start, edges) = history(space.log(), end, Some(cost));
                    (
                        cost,
                        space.state(start, board),
                        edges
                            .iter()
                            .map(|edge| space.state(edge.target, board).vars.swap_remove(here))
                            .collect::<Vec<Value>>(),
                    )
                }))
            },
        )?;
        let Some((cost, start, stops)) = found else { return Ok(None) };
        let mut steps = Steps::default();
        for (from, to) in [&start.vars[here]].into_iter().chain(&stops).zip(&stops) {
            let route =
                self.route(walks, &side_search(search, landmarks.route_start(&search.starts, from)), (here, to))?;
            route.iter().for_each(|step| steps.push(step.clone()));
        }
        Ok(Some((cost, aim.names_steps.then_some(Path { start, steps }))))
    }

    fn by_table(
        &mut self,
        landmarks: &Landmarks,
        cells: &Rc<[Value]>,
        routes: &[Routes],
        search: &Search,
    ) -> Attempt<Option<i64>> {
        if starts_at_goal(self.evaluator, landmarks.goal(), search)? {
            return Ok(Some(0));
        }
        let mut bench = Bench::new(Rc::new(landmarks.arrivals(Rc::clone(cells))), false);
        let aim = Aim { record: Record::All, ..Aim::new(Order::Given, Halt::Never) };
        let cost = self.run(&mut bench, aim, search, &mut |space, evaluator| {
            tour(space, evaluator, search, landmarks.here, routes)
        })?;
        self.note(Technique::Tour, Ok("no mode comes back, so each is taken once, with all its landmarks".to_owned()));
        Ok(cost)
    }

    /// The steps of the cheapest route on which the variable comes to a landmark.
    fn route(&mut self, walks: &mut Bench, from: &Search, (here, to): (usize, &Value)) -> Attempt<Steps> {
        self.run(
            walks,
            Aim::new(Order::Cheapest, Halt::Never).tracing(Wanted::BestPath),
            from,
            &mut |space, evaluator| {
                let mut arrival = None;
                settle(space, evaluator, from, &mut |space, _| {
                    arrival = arrival.or(space
                        .ends()
                        .iter()
                        .copied()
                        .find(|[end, _]| space.state(*end, &from.starts.board).vars[here] == *to));
                    Ok(())
                })?;
                let [end, cost] = arrival.expect("the route was found before");
                Ok(logged_path(space, from, history(space.log(), end, Some(cost))).steps)
            },
        )
    }
}
