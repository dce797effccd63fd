//! Each query and `seek`, as a search with some aim and a reading of what it finds.

use std::sync::Arc;

use smallvec::SmallVec;

use super::job::{Bench, Job};
use super::layout::Form;
use super::note::Technique;
use super::search::{Count, Graph, Longest, Node, history, settle, sweep, topological};
use super::space::{Aim, Attempt, Interrupt, Order, Space};
use super::specialise::{Halt, Logged, Record, Tally};
use crate::eval::{Arrival, Evaluator, Finding, Path, Search, Starts, State, Wanted};
use crate::model::{Expr, ExprKind, Seek, Type};
use crate::value::{CostTable, Set, Value};

/// The least cost, with a path if one was wanted.
pub(super) type Cheapest = Option<(i64, Option<Path>)>;

impl Aim {
    /// The same, keeping the way to each state if a path is wanted.
    pub(super) fn tracing(self, wanted: Wanted) -> Aim {
        let record = if self.record == Record::Nothing { Record::Improving } else { self.record };
        if wanted == Wanted::Nothing { self } else { Aim { record, names_steps: true, ..self } }
    }

    /// The whole graph, or with `Record::Tight` the least-cost paths up to the nearest ends.
    pub(super) fn graph(record: Record, search: &Search) -> Aim {
        match (record, search.bound()) {
            (Record::Tight, _) => Aim { record, ..Aim::new(Order::Cheapest, Halt::AfterBestEnds) },
            (_, Some(_)) => Aim { record, ..Aim::new(Order::Cheapest, Halt::Never) },
            _ => Aim { record, ..Aim::new(Order::Any, Halt::Never) },
        }
    }
}

pub(super) fn logged_path(space: &Space, search: &Search, (start, edges): (i64, Vec<Logged>)) -> Path {
    Path {
        start: space.state(start, &search.starts.board),
        steps: edges.into_iter().map(|edge| space.step(edge.step)).collect(),
    }
}

fn graph_path(space: &Space, search: &Search, graph: &Graph, (start, edges): (Node, Vec<usize>)) -> Path {
    let steps = edges.into_iter().map(|edge| space.step(graph.steps[edge])).collect();
    Path { start: space.state(graph.states[start as usize], &search.starts.board), steps }
}

/// A search from other starts that asks only what can be reached.
pub(super) fn side_search(search: &Search, starts: Starts) -> Search {
    Search { span: search.span, starts, within: None, modulus: None, spent: 0, wanted: Wanted::Nothing }
}

/// `Fault` if asking is an error.
pub(super) fn starts_at_goal(evaluator: &mut Evaluator<'_>, goal: &Expr, search: &Search) -> Attempt<bool> {
    for start in search.starts.iter() {
        evaluator.budget.tick(1)?;
        if evaluator.holds(goal, &start).map_err(|_| Interrupt::Fault)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first end that a search comes to, and its cost.
pub(super) fn first_end(
    space: &mut Space,
    evaluator: &mut Evaluator<'_>,
    search: &Search,
) -> Attempt<Option<[i64; 2]>> {
    let mut first = None;
    settle(space, evaluator, search, &mut |space, _| {
        first = first.or(space.ends().first().copied());
        Ok(())
    })?;
    Ok(first)
}

impl<'a> Job<'_, 'a> {
    /// Gives up with `Crowded` after `patience` states.
    pub(super) fn cheapest(&mut self, bench: &mut Bench, search: &Search, patience: u64) -> Attempt<Cheapest> {
        let aim = Aim::new(Order::Cheapest, Halt::AtFirstEnd).tracing(search.wanted);
        self.run(bench, aim, search, &mut |space, evaluator| {
            space.patience = patience;
            let end = first_end(space, evaluator, search)?;
            let path = |end: i64, cost: i64| logged_path(space, search, history(space.log(), end, Some(cost)));
            Ok(end.map(|[end, cost]| (cost, aim.names_steps.then(|| path(end, cost)))))
        })
    }

    pub(super) fn cost_per_cell(&mut self, bench: &mut Bench, search: &Search) -> Attempt<Value> {
        let (board, here) =
            (&search.starts.board, self.evaluator.model.here.expect("`per cell` is checked to have a `here`"));
        self.run(bench, Aim::new(Order::Cheapest, Halt::Never), search, &mut |space, evaluator| {
            evaluator.budget.reserve(4 * board.shape().slots())?;
            let mut table = CostTable::new(board.shape());
            settle(space, evaluator, search, &mut |space, _| {
                // Where a state is just a cell, its number is the index, and it comes only once.
                if space.layout.fields == [(here, Form::ON_GRID)]
                    && space.layout.overlay.is_none()
                    && space.packing.mode_words == 0
                {
                    table.fill(space.ends());
                } else {
                    let cell = space.cell_reader(here, board);
                    space.ends().iter().for_each(|&[state, cost]| table.offer(cell(state), cost));
                }
                Ok(())
            })?;
            Ok(Value::Costs(Arc::new(table)))
        })
    }

    pub(super) fn reachable(&mut self, bench: &mut Bench, search: &Search, asked: &Expr) -> Attempt<Value> {
        let order = if search.bound().is_some() || bench.rules.has_deadline() { Order::Cheapest } else { Order::Any };
        self.run(bench, Aim::new(order, Halt::Never), search, &mut |space, evaluator| {
            let mut values = Values::new(asked);
            settle(space, evaluator, search, &mut |space, evaluator| {
                values.add(space, evaluator, search, space.ends().iter().map(|[state, _]| *state))
            })?;
            Ok(values.into_set(search))
        })
    }

    /// `count best paths`, or with `asked`, `reachable … on best paths`.
    pub(super) fn best_paths(&mut self, bench: &mut Bench, search: &Search, asked: Option<&Expr>) -> Attempt<Finding> {
        let aim = Aim::graph(Record::Tight, search).tracing(search.wanted);
        self.run(bench, aim, search, &mut |space, evaluator| {
            let graph = Graph::explore(space, evaluator, search)?;
            let value = match asked {
                None => counted(graph.count_paths(None, search.modulus, evaluator.budget)?, evaluator, search)?,
                Some(asked) => {
                    let (mut values, leads) = (Values::new(asked), graph.leads_to_end(evaluator.budget)?);
                    values.add(
                        space,
                        evaluator,
                        search,
                        graph.states.iter().zip(leads).filter(|(_, leads)| *leads).map(|(state, _)| *state),
                    )?;
                    values.into_set(search)
                }
            };
            let end = graph.ends.first().filter(|_| aim.names_steps);
            Ok(Finding {
                value,
                path: end.map(|(end, _)| graph_path(space, search, &graph, graph.first_path(*end, |_| true))),
            })
        })
    }

    pub(super) fn count_paths(&mut self, bench: &mut Bench, search: &Search) -> Attempt<Value> {
        let tally = search.modulus.map_or(Tally::Count, Tally::Modulo);
        let count = match self
            .tally(bench, search, tally, Count::NONE, |total, end| total.plus(Count(end as u64), search.modulus))?
        {
            Some(count) => count,
            None => self.run(bench, Aim::graph(Record::All, search), search, &mut |space, evaluator| {
                Ok(Graph::explore(space, evaluator, search)?.count_paths(
                    search.bound(),
                    search.modulus,
                    evaluator.budget,
                )?)
            })?,
        };
        counted(count, self.evaluator, search)
    }

    pub(super) fn max_cost(&mut self, bench: &mut Bench, search: &Search) -> Attempt<Finding> {
        if search.wanted == Wanted::Nothing
            && let Some(tally) = self.tally(bench, search, Tally::Longest, 0, i64::max)?
        {
            return Ok(Finding {
                value: if tally == 0 { Value::NegativeInfinity } else { Value::Int(tally - Tally::BIAS) },
                path: None,
            });
        }
        let mut aim = Aim {
            allows_negative_costs: search.within.is_none(),
            ..Aim::graph(Record::All, search).tracing(search.wanted)
        };
        loop {
            let finding = self.run(bench, aim, search, &mut |space, evaluator| {
                let mut graph = Graph::explore(space, evaluator, search)?;
                let (value, path) = match graph.longest(search.bound(), aim.names_steps, evaluator.budget)? {
                    Longest::Undefined => return Ok(None),
                    Longest::NoPath => (Value::NegativeInfinity, None),
                    Longest::Unbounded => (Value::Infinity, None),
                    Longest::Path(cost, path) => (
                        Value::Int(
                            i64::try_from(cost).map_err(|_| evaluator.overflow(search.span, "the cost of a path"))?,
                        ),
                        path,
                    ),
                };
                Ok(Some(Finding { value, path: path.map(|path| graph_path(space, search, &graph, path)) }))
            })?;
            match finding {
                Some(finding) => return Ok(finding),
                // There is a cycle, so the negative cost is an error: search again to meet it as one.
                None => aim.allows_negative_costs = false,
            }
        }
    }

    /// Folds the tallies of the ends, without a graph. `None` if that cannot be done.
    fn tally<T: Copy>(
        &mut self,
        bench: &mut Bench,
        search: &Search,
        tally: Tally,
        none: T,
        add: impl Fn(T, i64) -> T,
    ) -> Attempt<Option<T>> {
        if search.bound().is_some() {
            return Ok(None);
        }
        let allows_negative_costs = tally == Tally::Longest && search.within.is_none();
        let ways = [(Order::Sweep(tally), Technique::Sweep), (Order::Topological(tally), Technique::Acyclic)];
        while let Some(&(order, technique)) = ways.get(bench.failed_tallies) {
            let aim = Aim { allows_negative_costs, ..Aim::new(order, Halt::Never) };
            let found = self.run(bench, aim, search, &mut |space, evaluator| {
                let (mut total, pass) = (none, if technique == Technique::Sweep { sweep } else { topological });
                pass(space, evaluator, search, &mut |end| total = add(total, end))?;
                Ok(total)
            });
            if !matches!(found, Err(Interrupt::Unsuited)) {
                return found.inspect(|_| _ = self.used.insert(technique)).map(Some);
            }
            bench.failed_tallies += 1;
        }
        Ok(None)
    }

    pub(super) fn nearest(&mut self, bench: &mut Bench, search: &Search, seek: &Seek) -> Attempt<Option<Arrival>> {
        // With equal costs the first way found to a state is the one that `trail` follows.
        let needs_graph = search.wanted == Wanted::Trail && bench.rules.has_costs();
        let aim = if needs_graph {
            Aim::graph(Record::Tight, search)
        } else {
            Aim::new(Order::Cheapest, Halt::AfterBestEnds)
        };
        let aim = aim.tracing(search.wanted);
        self.run(bench, aim, search, &mut |space, evaluator| {
            let mut ends: SmallVec<[[i64; 2]; 8]> = SmallVec::new();
            let graph = needs_graph.then(|| Graph::explore(space, evaluator, search)).transpose()?;
            match &graph {
                Some(graph) => ends.extend(graph.ends.iter().map(|(end, cost)| [graph.states[*end as usize], *cost])),
                None => settle(space, evaluator, search, &mut |space, _| {
                    ends.extend_from_slice(space.ends());
                    Ok(())
                })?,
            }
            let mut states: SmallVec<[State; 4]> =
                ends.iter().map(|[end, _]| space.state(*end, &search.starts.board)).collect();
            let winner = match states.len() {
                0 => return Ok(None),
                1 => 0,
                _ => evaluator.break_tie(seek, search.span, &states)?,
            };
            let [end, cost] = ends[winner];
            let path = aim.names_steps.then(|| match &graph {
                Some(graph) => graph_path(space, search, graph, graph.first_path(graph.ends[winner].0, |_| true)),
                None => logged_path(space, search, history(space.log(), end, Some(cost))),
            });
            Ok(Some(Arrival { state: states.swap_remove(winner), cost, path }))
        })
    }
}

fn counted(count: Count, evaluator: &Evaluator<'_>, search: &Search) -> Attempt<Value> {
    match (count, i64::try_from(count.0)) {
        (Count::INFINITE, _) => Ok(Value::Infinity),
        (_, Ok(count)) => Ok(Value::Int(search.modulus.map_or(count, |modulus| count % modulus))),
        _ => Err(evaluator.too_many_paths(search.span).into()),
    }
}

/// The values of an expression in some states. Those of a cell variable are read straight from the states' numbers.
struct Values<'e> {
    asked: &'e Expr,
    cells: Vec<usize>,
    others: rustc_hash::FxHashSet<Value>,
}

impl Values<'_> {
    fn new(asked: &Expr) -> Values<'_> {
        Values { asked, cells: Vec::new(), others: Default::default() }
    }

    fn add(
        &mut self,
        space: &Space,
        evaluator: &mut Evaluator<'_>,
        search: &Search,
        states: impl Iterator<Item = i64>,
    ) -> Attempt<()> {
        if let (ExprKind::Var(var), Type::Cell) = (&self.asked.kind, &self.asked.ty) {
            self.cells.extend(states.map(space.cell_reader(*var, &search.starts.board)));
            if self.cells.len() > 2 * search.starts.board.shape().slots() {
                self.cells.sort_unstable();
                self.cells.dedup();
            }
            return Ok(());
        }
        for state in states.map(|state| space.state(state, &search.starts.board)) {
            evaluator.budget.tick(1)?;
            self.others
                .insert(evaluator.value(self.asked, &state).map_err(|error| evaluator.locate(error, &state, None))?);
        }
        Ok(())
    }

    fn into_set(self, search: &Search) -> Value {
        let shape = search.starts.board.shape();
        if self.cells.len() > shape.slots() / 256 {
            return Value::Set(Set::from_indices(shape, self.cells).into());
        }
        let cells = self.cells.into_iter().map(|index| Value::Cell(shape.point(index)));
        Value::Set(cells.chain(self.others).collect::<Set>().compacted(shape).into())
    }
}
