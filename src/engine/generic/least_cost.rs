//! `min cost` and `any path`, with the reductions that need the input.

use std::rc::Rc;

use super::job::{Bench, Job};
use super::note::{Obstacle, Technique};
use super::queries::{Cheapest, first_end, logged_path};
use super::reduce::Prospects;
use super::reduce::clock::Clock;
use super::reduce::collect_all::CollectAll;
use super::reduce::dead_pieces::Pieces;
use super::reduce::landmarks::{Landmarks, Routes};
use super::search::{Graph, by_rows, flood, forage, history, settle, tour};
use super::space::{Aim, Attempt, Interrupt, Order};
use super::specialise::{Halt, Record};
use crate::eval::{Evaluator, Path, Search, Starts, Step, Wanted};
use crate::model::Expr;
use crate::value::Value;

/// A mask of what has been eaten serves as well while cells times masks stay below this.
const SMALL_SPACE: usize = 1 << 20;
/// Walks over this many cells cost less than compiling the plain search.
const CHEAP_WALKS: u64 = 1 << 14;
/// The puzzle with one piece is given up beyond this many states.
const MAX_LONE_STATES: u64 = 1 << 19;

/// A search from other starts that asks only what can be reached.
fn side_search(search: &Search, starts: Starts) -> Search {
    Search { span: search.span, starts, within: None, modulus: None, spent: 0, wanted: Wanted::Nothing }
}

/// `Fault` if asking is an error.
fn starts_at_goal(evaluator: &mut Evaluator<'_>, goal: &Expr, search: &Search) -> Attempt<bool> {
    for start in search.starts.iter() {
        evaluator.budget.tick(1)?;
        if evaluator.holds(goal, &start).map_err(|_| Interrupt::Fault)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Job<'_, '_> {
    pub(super) fn least_cost(
        &mut self,
        bench: &mut Bench,
        prospects: &Prospects,
        search: &Search,
    ) -> Attempt<Cheapest> {
        if let Some(clock) = &prospects.clock
            && let Some(found) = self.by_clock(clock, search)?
        {
            return Ok(found);
        }
        if let Some(collect_all) = &prospects.collect_all
            && let Some(found) = self.collect_all(collect_all, search)?
        {
            return Ok(found);
        }
        if let Some(pieces) = &prospects.dead_pieces
            && let Some(live) = self.live_cells(pieces, search)?
        {
            let can_win = search
                .starts
                .iter()
                .any(|start| start.vars[pieces.var].items().all(|piece| live.items().any(|cell| cell == piece)));
            let mut confined = Bench::new(Rc::new(pieces.confine(&bench.rules, &live)), false);
            return if can_win { self.cheapest(&mut confined, search, u64::MAX) } else { Ok(None) };
        }
        match &prospects.landmarks {
            Some(landmarks) => self.with_landmarks(bench, landmarks, search),
            None => self.cheapest(bench, search, u64::MAX),
        }
    }

    /// Finding the routes costs a walk from each landmark, so this first sees whether the plain search is shorter.
    fn with_landmarks(&mut self, bench: &mut Bench, landmarks: &Landmarks, search: &Search) -> Attempt<Cheapest> {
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
        self.by_landmarks(landmarks, cells, search)
    }

    /// `None` if the reduction does not hold on this input, or does not pay.
    fn by_clock(&mut self, clock: &Clock, search: &Search) -> Attempt<Option<Cheapest>> {
        let start = clock.first_start(&search.starts).map(|start| side_search(search, start));
        let (found, obstacle) = match (start, clock.directions(self.evaluator, &search.starts)) {
            _ if search.wanted != Wanted::Nothing => (Err(Interrupt::Unsuited), "a set of cells keeps no path"),
            (Some(start), Some(directions)) => {
                let (mut bench, walk) = (Bench::new(Rc::clone(&clock.rules), false), (&directions[..], clock.waits));
                let found =
                    self.run(&mut bench, Aim::new(Order::Flood, Halt::Never), &start, &mut |space, evaluator| {
                        match starts_at_goal(evaluator, clock.goal(), search)? {
                            true => Ok(Some(0)),
                            false => flood(space, evaluator, search, clock.here, walk),
                        }
                    });
                (found, "on this input the cells at one distance are few and far apart")
            }
            _ => (Err(Interrupt::Unsuited), "the starts differ in more than the position"),
        };
        if let Err(Interrupt::Unsuited | Interrupt::Fault) = found {
            self.note(Technique::Clock, Err(Obstacle::at(search.span, obstacle)));
            return Ok(None);
        }
        self.note(Technique::Clock, Ok("each level of the search is a set of cells".to_owned()));
        found.map(|cost| Some(cost.map(|cost| (cost, None))))
    }

    /// `None` if the reduction does not hold on this input, or would not pay.
    fn collect_all(&mut self, collect_all: &CollectAll, search: &Search) -> Attempt<Option<Cheapest>> {
        let board = &search.starts.board;
        let cells = board.shape().cells();
        let is_small = cells <= SMALL_SPACE >> 4 && cells << board.count(&collect_all.food).min(32) <= SMALL_SPACE;
        if (is_small && !self.evaluator.budget.is_eager()) || collect_all.leftover.kind() != board.kind() {
            self.note(
                Technique::CollectAll,
                Err(Obstacle::at(search.span, "there is so little to eat that a bit for each serves as well")),
            );
            return Ok(None);
        }
        let (mut bench, here) = (Bench::new(Rc::clone(&collect_all.walker), false), collect_all.here);
        let is_food = |cell: &Value| board.get(cell.point()).is_some_and(|tile| collect_all.food.contains(tile));
        if search.starts.iter().any(|start| is_food(&start.vars[here])) {
            self.note(Technique::CollectAll, Err(Obstacle::at(search.span, "the walker starts on food")));
            return Ok(None);
        }
        let food = board.cells(&collect_all.food);
        let mut found = Err(Interrupt::Unsuited);
        if search.wanted == Wanted::Nothing {
            found = self.run(&mut bench, Aim::new(Order::Rows, Halt::Never), search, &mut |space, evaluator| {
                Ok(by_rows(space, evaluator, search, here, food.len())?.map(|cost| (cost, None)))
            });
        }
        if let Err(Interrupt::Unsuited) = found {
            let aim = Aim { record: Record::All, ..Aim::new(Order::Given, Halt::Never) }.tracing(search.wanted);
            found = self.run(&mut bench, aim, search, &mut |space, evaluator| {
                let best = forage(space, evaluator, search, here, &food)?;
                Ok(best.map(|(cost, way)| (cost, aim.names_steps.then(|| logged_path(space, search, way)))))
            });
        }
        if let Err(Interrupt::Unsuited | Interrupt::Fault) = found {
            self.note(
                Technique::CollectAll,
                Err(Obstacle::at(
                    search.span,
                    "on this input the walker can come back to a cell, or has too many states",
                )),
            );
            return Ok(None);
        }
        self.note(Technique::CollectAll, Ok("on this input no cell can be come back to".to_owned()));
        found.map(Some)
    }

    /// The cells on which a piece can stand in a solution. `None` if they cannot be found cheaply.
    fn live_cells(&mut self, pieces: &Pieces, search: &Search) -> Attempt<Option<Value>> {
        let Some(starts) = pieces.lone_starts(&search.starts) else { return Ok(None) };
        let alone = side_search(search, starts);
        let live = self.run(
            &mut Bench::new(Rc::clone(&pieces.alone), false),
            Aim::graph(Record::All, &alone),
            &alone,
            &mut |space, evaluator| {
                space.patience = MAX_LONE_STATES;
                let graph = Graph::explore(space, evaluator, &alone)?;
                let useful = graph.states.iter().zip(graph.leads_to_end(evaluator.budget)?).filter(|(_, leads)| *leads);
                let sets: rustc_hash::FxHashSet<Value> = useful
                    .map(|(state, _)| space.state(*state, &alone.starts.board).vars.swap_remove(pieces.var))
                    .collect();
                Ok(Value::set(sets.iter().flat_map(Value::items)))
            },
        );
        match live {
            Err(Interrupt::Crowded | Interrupt::Fault) => {
                self.note(
                    Technique::DeadPieces,
                    Err(Obstacle::at(search.span, "even one piece alone is too much to search")),
                );
                Ok(None)
            }
            live => {
                let live = live?;
                self.note(Technique::DeadPieces, Ok(format!("{} cells are not dead", live.count())));
                Ok(Some(live))
            }
        }
    }

    fn by_landmarks(&mut self, landmarks: &Landmarks, cells: Rc<[Value]>, search: &Search) -> Attempt<Cheapest> {
        let (board, here) = (&search.starts.board, landmarks.here);
        let mut walks = Bench::new(Rc::new(landmarks.route_rules(&cells, self.evaluator.model.state.len())), false);
        let mut routes = Vec::new();
        for cell in cells.iter() {
            let from = side_search(search, landmarks.route_start(&search.starts, cell));
            routes.push(self.run(
                &mut walks,
                Aim::new(Order::Cheapest, Halt::Never),
                &from,
                &mut |space, evaluator| {
                    let mut ends = Vec::new();
                    settle(space, evaluator, &from, &mut |space, _| {
                        let place = |end: i64| {
                            cells
                                .binary_search(&space.state(end, board).vars[here])
                                .expect("a route ends on a landmark")
                        };
                        ends.extend(space.ends().iter().map(|&[end, cost]| (place(end), cost)));
                        Ok(())
                    })?;
                    Ok(ends)
                },
            )?);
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
        let mut steps = Vec::new();
        for (from, to) in [&start.vars[here]].into_iter().chain(&stops).zip(&stops) {
            steps.extend(self.route(
                &mut walks,
                &side_search(search, landmarks.route_start(&search.starts, from)),
                (here, to),
            )?);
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
    fn route(&mut self, walks: &mut Bench, from: &Search, (here, to): (usize, &Value)) -> Attempt<Vec<Step>> {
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
