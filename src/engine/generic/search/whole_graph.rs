//! The successor kernel as the source of a `StateGraph`.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::expansion::{Batch, Expander, Expansion, Wants};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ir::Lowering;
use crate::engine::generic::runtime::Interrupt;
use crate::engine::generic::space::{Job, Run, Task};
use crate::engine::state_graph::{StateGraph, Successors};
use crate::eval::{Evaluator, Search, State, Step};
use crate::model::Query;

/// `None` if the moves cannot be compiled, or meet a fault. No reduction is made.
pub(in crate::engine) fn state_graph(
    evaluator: &mut Evaluator<'_>,
    query: &Query,
    search: &Search,
) -> Result<Option<StateGraph>> {
    let (query, budget) = (Query { estimate: None, ..query.clone() }, evaluator.budget);
    let lowered =
        Lowering::new(evaluator.model, true).problem(&query.moves, query.until.as_ref(), query.ending.as_ref());
    let Ok(problem) = lowered else { return Ok(None) };
    let (code, report, tables) = (&Default::default(), &RefCell::default(), &Default::default());
    let (mut job, effort) = (Job { evaluator, code, report, tables }, Effort::new(budget, u64::MAX));
    let graph = job.run(&mut Task::new(problem, None), Wants::Graph, search, |run: &mut Run<'_, '_, Expansion>| {
        let expander = Expander::new(run, &query, &effort)?;
        StateGraph::explore(&mut Compiled { batch: expander.batch(), expander }, &query, search, budget)
    });
    match graph {
        Err(Interrupt::Error(error)) => Err(error),
        graph => Ok(graph.ok()),
    }
}

struct Compiled<'e, 'r, 'a> {
    expander: Expander<'e, 'r, 'a>,
    batch: Batch,
}

type Words = SmallVec<[i64; 2]>;

impl Successors for Compiled<'_, '_, '_> {
    type Key = Words;
    type Error = Interrupt;

    fn starts(&mut self) -> Vec<Words> {
        (0..self.expander.run.space.starts.len()).map(|index| self.expander.start(index).into()).collect()
    }

    fn expand(&mut self, words: &Words, cost: i64, out: &mut Vec<(Words, u32, i64)>) -> Attempt<bool> {
        self.batch.clear();
        self.batch.push(words, cost);
        self.expander.expand(&mut self.batch)?;
        out.extend(self.batch.edges(0).map(|edge| (edge.target.into(), edge.step, edge.cost - cost)));
        Ok(self.batch.end().is_some())
    }

    fn state(&mut self, words: &Words) -> Attempt<State> {
        self.expander.state(words)
    }

    fn step(&self, number: u32) -> Step {
        self.expander.run.space.compiled.machine.runtime.calls.steps[number as usize].clone()
    }

    fn limit(error: Interrupt) -> Attempt<Diagnostic> {
        match error {
            Interrupt::Error(limit) if limit.cause() == Cause::Limit => Ok(limit),
            other => Err(other),
        }
    }
}
