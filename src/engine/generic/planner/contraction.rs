//! The least cost by way of terminals: first the routes between them, then a search of those.

use super::least_cost::{Cheapest, Watch, cheapest};
use super::{Plan, if_applicable, side_search, wants_path};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::kernel::Interval;
use crate::engine::generic::layout::{Form, Scalar};
use crate::engine::generic::reduce::contraction::{Contraction, Route};
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::search::best_first::{BestFirst, Halt, Request};
use crate::engine::generic::space::{Job, Run, Task};
use crate::eval::{Choice, Path, Search, Starts, Steps};
use crate::model::Type;
use crate::value::Value;

/// With more than this, the routes cost more to find and to take than they save.
const MAX_TERMINALS: usize = 200;
/// Walks over this many cells cost less than compiling the plain search.
const CHEAP_WALKS: u64 = 1 << 14;

pub(super) struct Contracted {
    proved: Contraction,
    walk: Task,
    /// Whether the last search went by routes, so that the next case need not try without.
    has_paid: bool,
}

impl Contracted {
    pub(super) fn new(proved: Contraction) -> Contracted {
        Contracted { walk: Task::new(proved.walk(), None), proved, has_paid: false }
    }

    /// Finding the routes costs a walk from each terminal, so this first sees whether the plain search is shorter.
    pub(super) fn solve(
        &mut self,
        job: &mut Job<'_, '_>,
        plain: &mut Plan,
        search: &Search,
        watch: Watch<'_>,
    ) -> Attempt<Cheapest> {
        let Some(terminals) = if_applicable(self.terminals(job, search))? else {
            job.remark(search, "contraction", Err("this input has too many such cells"));
            return cheapest(job, plain, search, u64::MAX, watch);
        };
        let walks = terminals.len() as u64 * search.starts.board.shape().cells() as u64;
        if !(job.evaluator.budget.is_eager() || (self.has_paid && walks < CHEAP_WALKS)) {
            match cheapest(job, plain, search, walks / 4, watch) {
                Err(Interrupt::StateLimit) => self.has_paid = true,
                found => {
                    job.remark(search, "contraction", Err("the plain search ended before routes would pay"));
                    return found;
                }
            }
        }
        let (terminals, routes) = self.routes(job, search, &terminals)?;
        job.remark(search, "contraction", Ok(&format!("the search goes between {} cells", terminals.len())));
        let (here, mut starts) = (self.proved.here, search.starts.clone());
        let index = |cell: &Value| Value::Int(terminals.binary_search(cell).expect("a start is a terminal") as i64);
        for product in &mut starts.products {
            product[here] = Choice::Any(Value::list(product[here].values().map(|cell| index(&cell))));
        }
        let mut contracted = Plan::of_task(Task::new(self.proved.contracted(&terminals, &routes), None));
        contracted.task.known_form = Some((here, Form::Scalar(Scalar::Int, Interval::below(terminals.len()))));
        let between = Search { within: search.within, wanted: search.wanted, ..side_search(search, starts) };
        let Some((cost, path)) = cheapest(job, &mut contracted, &between, u64::MAX, watch)? else { return Ok(None) };
        let Some(Path { mut start, steps: taken }) = path.filter(|_| wants_path(search)) else {
            return Ok(Some((cost, None)));
        };
        let as_index = |value: &Value| {
            if let Value::Int(index) = value { *index as usize } else { unreachable!("it is an index") }
        };
        start.vars[here] = terminals[as_index(&start.vars[here])].clone();
        let mut steps = Steps::default();
        for Route { from, to, .. } in taken.iter().map(|step| routes[as_index(&step.arguments[0])]) {
            steps.append(self.steps(job, search, [&terminals[from], &terminals[to]])?);
        }
        Ok(Some((cost, Some(Path { start, steps }))))
    }

    /// The terminals of this input, the starts among them, ascending. `NotApplicable` if they are too many.
    fn terminals(&self, job: &mut Job<'_, '_>, search: &Search) -> Attempt<Vec<Value>> {
        let (board, triggers) = (&search.starts.board, &self.proved.triggers);
        let mut found = vec![Value::Set(board.cells(&triggers.tiles).into())];
        for cells in &triggers.cells {
            let value = job.evaluate(cells, search)?;
            found.push(if cells.ty == Type::Cell { Value::list([value]) } else { value });
        }
        let starts = search.starts.products.iter().flat_map(|product| product[self.proved.here].values());
        let all: Vec<Value> = found.iter().flat_map(Value::items).chain(starts).take(MAX_TERMINALS + 1).collect();
        if all.len() > MAX_TERMINALS {
            return Err(Interrupt::NotApplicable);
        }
        Ok(Value::set(all.into_iter().filter(|cell| board.shape().contains(cell.point()))).items().collect())
    }

    /// The search of the walk alone from a cell.
    fn from(&self, search: &Search, cell: &Value) -> Search {
        let mut vars = search.starts.iter().next().expect("there is a start").vars;
        vars[self.proved.here] = cell.clone();
        let products = vec![vars.into_iter().chain([Value::Bool(false)]).map(Choice::One).collect()];
        side_search(search, Starts { board: search.starts.board.clone(), products })
    }

    /// The terminals that routes lead to from the starts, and the routes between those, in the order of their first
    /// terminals.
    fn routes(
        &mut self,
        job: &mut Job<'_, '_>,
        search: &Search,
        terminals: &[Value],
    ) -> Attempt<(Vec<Value>, Vec<Route>)> {
        let (here, shape) = (self.proved.here, search.starts.board.shape());
        let index = |cell: &Value| terminals.binary_search(cell).expect("a route ends on a terminal");
        let mut waiting: Vec<usize> =
            search.starts.products.iter().flat_map(|product| product[here].values()).map(|cell| index(&cell)).collect();
        let (mut is_reached, mut routes) = (vec![false; terminals.len()], Vec::new());
        while let Some(from) = waiting.pop() {
            if std::mem::replace(&mut is_reached[from], true) {
                continue;
            }
            let walk = self.from(search, &terminals[from]);
            let own =
                job.run(&mut self.walk, Request::by_cost(Halt::Never), &walk, |run: &mut Run<'_, '_, BestFirst>| {
                    let ends = ends(run)?;
                    let route = |[end, cost]: [i64; 2]| {
                        Ok(Route { from, to: index(&Value::Cell(shape.point(run.cell(here, end)?))), cost })
                    };
                    ends.into_iter().map(route).collect::<Attempt<Vec<Route>>>()
                })?;
            waiting.extend(own.iter().map(|route| route.to));
            routes.extend(own);
        }
        routes.sort_by_key(|route| route.from);
        let kept: Vec<usize> = (0..terminals.len()).filter(|index| is_reached[*index]).collect();
        let renumbered = |index: usize| kept.partition_point(|own| *own < index);
        routes.iter_mut().for_each(|route| (route.from, route.to) = (renumbered(route.from), renumbered(route.to)));
        Ok((kept.iter().map(|index| terminals[*index].clone()).collect(), routes))
    }

    /// The steps of the route between two terminals.
    fn steps(&mut self, job: &mut Job<'_, '_>, search: &Search, [from, to]: [&Value; 2]) -> Attempt<Steps> {
        let (walk, here, to) =
            (self.from(search, from), self.proved.here, search.starts.board.shape().index(to.point()));
        job.run(
            &mut self.walk,
            Request::by_cost(Halt::Never).tracing(true),
            &walk,
            |run: &mut Run<'_, '_, BestFirst>| {
                for end in ends(run)? {
                    if Some(run.cell(here, end[0])?) == to {
                        return Ok(run.path_to(end)?.expect("the search is traced").steps);
                    }
                }
                unreachable!("the route was found before")
            },
        )
    }
}

fn ends(run: &mut Run<'_, '_, BestFirst>) -> Attempt<Vec<[i64; 2]>> {
    let mut ends = Vec::new();
    run.explore(&mut |run| {
        ends.extend_from_slice(run.ends());
        Ok(())
    })?;
    Ok(ends)
}
