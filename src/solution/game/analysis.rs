//! What a level is like: its best solutions, its states and dead ends, and the moves that it does and does not need.

use std::collections::BTreeSet;

use super::course::{Course, courses};
use crate::api::{Options, Spec};
use crate::budget::Budget;
use crate::diagnostic::lines::Line;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::engine::state_graph::{Count, Node, StateGraph};
use crate::eval::{Evaluator, Search, Wanted};
use crate::model::{self, Ask, ExprKind, StmtKind};
use crate::solution::score::Score;

/// The most cases that are solved before the first of them is analysed.
const MOST_AT_ONCE: usize = 512;

/// A finding, or why it is unknown.
pub type Known<T> = Result<T, String>;

/// What was found of one case.
#[derive(Debug)]
pub struct Level {
    /// The line of the query or `seek` that all this is about.
    pub line: usize,
    /// What `best` is: `cost`, or `peak` if only the dearest move counts.
    pub score: &'static str,
    /// `None` if there is no solution.
    pub best: Known<Option<i64>>,
    /// How many solutions have it.
    pub best_solutions: Known<Count>,
    /// How many states can be reached.
    pub states: Known<usize>,
    /// How many were met, which is all of them unless a limit was reached.
    pub states_met: usize,
    /// The states from which there is no solution.
    pub dead_ends: Known<DeadEnds>,
    /// The moves that are legal in no state.
    pub unused_moves: Known<Vec<String>>,
    /// The moves that no solution can do without; with their arguments, where the same ones are always needed.
    pub needed_moves: Known<Vec<String>>,
    /// Whether a limit has left any of these unknown.
    pub is_cut_short: bool,
}

/// The states from which there is no solution.
#[derive(Debug)]
pub struct DeadEnds {
    /// How many there are.
    pub count: usize,
    /// The cost and the moves of a cheapest way into one.
    pub nearest: Option<(i64, Vec<String>)>,
}

/// Analyses the case of `input` at the place `wanted`, or every one. `deliver` gets each with its place and the number of
/// cases, which is also returned. The limits of `options` hold anew for a case's answer, for its graph, and for its needed moves.
///
/// # Errors
/// The input is wrong, or the spec fails on it.
pub fn analyze(
    spec: &Spec,
    input: &str,
    options: &Options,
    wanted: Option<usize>,
    warnings: &mut Vec<Diagnostic>,
    deliver: &mut dyn FnMut(usize, usize, Level),
) -> Result<usize> {
    let count = courses(spec, input, options, |_| false, warnings)?.len();
    let (mut next, end) = wanted.map_or((0, count), |place| (place, count.min(place + 1)));
    // Each batch reads the input again, and ends at a case that reaches a limit.
    while next < end {
        let batch = next..end.min(next + next.clamp(1, MOST_AT_ONCE));
        for course in courses(spec, input, options, |place| batch.contains(&place), &mut Vec::new())?.iter().flatten() {
            if let Some(error) = course.solved.as_ref().err().filter(|error| error.cause() != Cause::Limit) {
                return Err(error.clone());
            }
            deliver(next, count, level(course, options)?);
            next += 1;
        }
    }
    Ok(count)
}

fn level(course: &Course<'_>, options: &Options) -> Result<Level> {
    let (quest, budget) = (&course.quest, options.budget());
    let line = Line::at(course.spec.text(), quest.span.start).number;
    let (ask, score) = (&quest.query.ask, course.score().noun());
    let is_least = !matches!(ask, Ask::MaxCost | Ask::MinPeak | Ask::MinPeakPerCell);
    let solved_best = match (&course.solved, course.best.filter(|_| !course.scripted)) {
        (_, Some(best)) => Ok(Some(best)),
        (Err(limit), _) => Err(reason(limit)),
        (Ok(_), None) if course.cost.is_none() && matches!(ask, Ask::MinCost | Ask::MinPeak | Ask::AnyPath) => Ok(None),
        (Ok(_), None) if *ask == Ask::MaxCost => Err("no path is the dearest".to_owned()),
        (Ok(_), None) => Err("the answer has no best path".to_owned()),
    };
    if quest.query.distinct.is_some() {
        let why = || "under `distinct`, what is legal depends on the whole path".to_owned();
        return Ok(Level {
            line,
            score,
            best: solved_best,
            best_solutions: Err(why()),
            states: Err(why()),
            states_met: 0,
            dead_ends: Err(why()),
            unused_moves: Err(why()),
            needed_moves: Err(why()),
            is_cut_short: course.solved.is_err(),
        });
    }
    let mut evaluator = course.evaluator(&budget);
    let (span, (starts, spent), within) = (quest.span, course.origin.clone(), quest.within);
    let search = Search { span, starts, within, modulus: None, spent, wanted: Wanted::Nothing };
    let graph = StateGraph::new(&mut evaluator, &quest.query, &search, options.engine)?;
    // The graph may have used up the limits.
    let unlimited = Options::new().budget();
    let study = Study { course, graph: &graph, evaluator: course.evaluator(&unlimited) };
    let least = study.nearest_end().map(|end| graph.nodes[end as usize].cost);
    let best = study.has_goal().and_then(|()| match least {
        Some(least) if is_least => Ok(Some(least)),
        None if graph.limit.is_none() => Ok(None),
        _ => solved_best,
    });
    let for_needed_moves = options.budget();
    let needed_moves = study.needed_moves(&for_needed_moves);
    Ok(Level {
        is_cut_short: graph.limit.is_some()
            || (best.is_err() && course.solved.is_err())
            || (needed_moves.is_err() && for_needed_moves.check().is_err()),
        line,
        score,
        best_solutions: best.clone().and_then(|best| study.best_solutions(best)),
        best,
        states: study.is_whole().map(|()| graph.nodes.len()),
        states_met: graph.nodes.len(),
        dead_ends: study.dead_ends(),
        unused_moves: study.unused_moves(),
        needed_moves,
    })
}

/// A limit in words, with what was proved by then.
fn reason(limit: &Diagnostic) -> String {
    let kind = limit.code().replace('-', " ");
    let proved = limit.notes().iter().find(|note| note.starts_with("it was proved"));
    format!("the {kind} was reached{}", proved.map(|note| format!("; {note}")).unwrap_or_default())
}

struct Study<'s, 'a> {
    course: &'s Course<'a>,
    graph: &'s StateGraph,
    evaluator: Evaluator<'s>,
}

impl Study<'_, '_> {
    fn is_whole(&self) -> Known<()> {
        self.graph.limit.as_ref().map_or(Ok(()), |(limit, _)| Err(reason(limit)))
    }

    fn has_goal(&self) -> Known<()> {
        if self.course.quest.has_goal() {
            Ok(())
        } else {
            Err("no query or `seek` outside a `suppose` has a goal".to_owned())
        }
    }

    /// The graph has each state's moves at its earliest arrival, which is not all there is to know if the time matters.
    fn is_free_of(&self, what: &str, test: impl Fn(model::Node) -> bool) -> Known<()> {
        let (model, mut is_found) = (self.evaluator.model, false);
        self.course.quest.query.moves.iter().for_each(|id| model.moves[*id].walk(&mut |node| is_found |= test(node)));
        model.after.iter().for_each(|stmt| stmt.walk(&mut |node| is_found |= test(node)));
        if is_found { Err(format!("with {what}, it depends on when a state is reached")) } else { Ok(()) }
    }

    fn has_no_deadline(&self) -> Known<()> {
        self.is_free_of("a deadline", |node| matches!(node, model::Node::Expr(expr) if expr.kind == ExprKind::Spent))
    }

    fn has_no_wait(&self) -> Known<()> {
        let waits =
            |node: model::Node| matches!(node, model::Node::Stmt(own) if matches!(own.kind, StmtKind::WaitUntil(_)));
        self.is_free_of("`wait until`", waits)
    }

    /// Whether the graph's paths to its ends are just the solutions.
    fn has_all_solutions(&self) -> Known<()> {
        self.has_goal()?;
        self.has_no_deadline()?;
        self.graph.bound.map_or(Ok(()), |_| self.has_no_wait())?;
        self.is_whole()
    }

    fn nearest_end(&self) -> Option<Node> {
        self.graph.ends().min_by_key(|end| self.graph.nodes[*end as usize].cost)
    }

    fn written(&self, step: u32) -> String {
        let step = &self.graph.steps[&step];
        self.evaluator.written_move(step).unwrap_or_else(|_| self.evaluator.shown_move(step))
    }

    fn best_solutions(&self, best: Option<i64>) -> Known<Count> {
        let Some(best) = best else { return Ok(Count::Exactly(0)) };
        self.has_no_wait()?;
        match self.course.quest.query.ask {
            _ if self.course.score() == Score::Peak => Err("they are not counted for `min peak`".to_owned()),
            Ask::MaxCost => {
                self.is_whole()?;
                let count = self.graph.count_dearest(best).filter(|_| self.graph.bound.is_none());
                count.ok_or_else(|| "they are not counted for a `max cost` with cycles or `within`".to_owned())
            }
            _ if let Some((limit, explored)) = &self.graph.limit
                && best >= *explored =>
            {
                Err(reason(limit))
            }
            _ => Ok(self.graph.count_cheapest(best)),
        }
    }

    fn dead_ends(&self) -> Known<DeadEnds> {
        self.has_all_solutions()?;
        let (graph, mut count) = (self.graph, 0);
        let is_dead = |cost: i64, remaining: Option<i64>| {
            remaining.is_none_or(|remaining| graph.bound.is_some_and(|bound| cost.saturating_add(remaining) > bound))
        };
        let dead = (0..).zip(&graph.nodes).zip(graph.remaining()).filter(|((_, own), rest)| is_dead(own.cost, *rest));
        let nearest = dead.inspect(|_| count += 1).map(|((node, own), _)| (own.cost, node)).min();
        let way = |node: Node| graph.path_to(node).1.into_iter().map(|step| self.written(step)).collect();
        Ok(DeadEnds { count, nearest: nearest.map(|(cost, node)| (cost, way(node))) })
    }

    fn unused_moves(&self) -> Known<Vec<String>> {
        let used: BTreeSet<usize> = self.graph.steps.values().map(|step| step.mv).collect();
        let unused = self.course.quest.query.moves.iter().filter(|id| !used.contains(id));
        let names: Vec<String> = unused.map(|id| self.evaluator.model.moves[*id].name.clone()).collect();
        if names.is_empty() { Ok(names) } else { self.is_whole().map(|()| names) }
    }

    /// Only the moves of one solution need be tried: each is left out, to see whether another solution remains.
    fn needed_moves(&self, budget: &Budget) -> Known<Vec<String>> {
        self.has_all_solutions()?;
        let (graph, mut needed) = (self.graph, Vec::new());
        let Some(end) = self.nearest_end() else { return Ok(needed) };
        let is_needed = |is_banned: &dyn Fn(u32) -> bool| -> Known<bool> {
            budget.check().map_err(|limit| reason(&limit))?;
            let mut is_allowed = vec![true; graph.steps.last_key_value().map_or(0, |(last, _)| *last as usize + 1)];
            graph.steps.keys().for_each(|step| is_allowed[*step as usize] = !is_banned(*step));
            Ok(!graph.is_solvable_by(|step| is_allowed[step as usize]))
        };
        let (mut seen, mut steps) = (BTreeSet::new(), graph.path_to(end).1);
        steps.retain(|step| seen.insert(*step));
        for id in steps.iter().map(|step| graph.steps[step].mv).collect::<BTreeSet<usize>>() {
            if !is_needed(&|step| graph.steps[&step].mv == id)? {
                continue;
            }
            let before = needed.len();
            for step in steps.iter().filter(|step| graph.steps[step].mv == id) {
                needed.extend(is_needed(&|own| graph.steps[&own] == graph.steps[step])?.then(|| self.written(*step)));
            }
            needed.extend((needed.len() == before).then(|| self.evaluator.model.moves[id].name.clone()));
        }
        Ok(needed)
    }
}
