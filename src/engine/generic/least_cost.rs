//! `min cost` and `any path`, with the reductions that need the input.

use std::rc::Rc;

use super::job::{Bench, Job};
use super::note::{Obstacle, Technique};
use super::queries::{Cheapest, logged_path, side_search, starts_at_goal};
use super::reduce::Prospects;
use super::reduce::clock::Clock;
use super::reduce::collect_all::CollectAll;
use super::reduce::dead_pieces::Pieces;
use super::search::{Graph, by_rows, flood, forage};
use super::space::{Aim, Attempt, Interrupt, Order};
use super::specialise::{Halt, Record};
use crate::eval::{Search, Wanted};
use crate::value::Value;

/// A mask of what has been eaten serves as well while cells times masks stay below this.
const SMALL_SPACE: usize = 1 << 20;
/// The puzzle with one piece is given up beyond this many states.
const MAX_LONE_STATES: u64 = 1 << 19;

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
}
