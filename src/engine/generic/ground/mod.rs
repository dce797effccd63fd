//! Grounding: the moves and the goal of one search, as operators and conditions on fluents.
//!
//! A *fluent* is a part of the state with a few possible values: a cell's tile, a variable, an item of a list, or
//! whether a set holds some item. An *operator* is one case of a move. It says which values some fluents must have, and
//! gives each fluent that it writes a constant or a function of one fluent. This is the form in which classical
//! planners reason, and it is the same however the spec was worded.
//!
//! The operators come from running the IR on a state that is not known. Where the run must know more, it splits into
//! cases. What it cannot follow is `Unknown`, and an unknown condition takes both branches. So the result may allow more
//! than the spec does, and never less:
//!
//! - Each legal move from a reachable state is matched by an operator that applies there, gives the same values to the
//!   fluents, and costs no more.
//! - Each reachable state where a path may end meets one of the goals.
//!
//! A move that raises an error needs no operator, since a search may skip errors that cannot change its answer.

mod board;
mod cases;
mod collections;
mod condition;
mod expr;
mod fluents;
mod invariants;
mod operators;
mod pieces;
mod stmt;
mod term;
mod totals;

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use condition::{Condition, Values};
pub(super) use fluents::{Fluent, Fluents, Parts, Variable};
pub(super) use pieces::Pieces;

use super::compiled::Attempt;
use super::effort::Effort;
use super::ir::{Place, Problem};
use super::report::Missed;
use super::runtime::Interrupt;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Evaluator, Search, State};
use crate::value::Value;

const MAX_STARTS: usize = 1 << 10;
/// A variable that still takes new values after this many passes is left out.
const MAX_PASSES: usize = 12;

pub(super) struct Ground {
    pub(super) fluents: Fluents,
    pub(super) operators: Vec<Operator>,
    pub(super) goals: Vec<Condition>,
    /// The value of each fluent in each start.
    pub(super) starts: Vec<Vec<u16>>,
    /// The values that each fluent may come to have.
    pub(super) reachable: Vec<Values>,
    pub(super) pointers: Vec<invariants::Pointer>,
    pub(super) pieces: Vec<Pieces>,
    /// The indices of the variables that hold nothing but pieces.
    pub(super) permuted: Vec<usize>,
    /// The source that has made a variable or a condition unknown.
    pub(super) unknown: Option<Missed>,
}

/// Values are given by their places in the variable's domain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operator {
    pub(super) condition: Condition,
    /// By ascending fluent. All read the state before the move.
    pub(super) effects: Vec<(Fluent, Effect)>,
    pub(super) cost: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Constant(u16),
    /// The value of another fluent of the same variable.
    Copy(Fluent),
    /// A fluent, and the new value for each of those that the condition allows it, ascending.
    Map(Fluent, Vec<(u16, u16)>),
}

/// Why a run on the unknown state has stopped.
enum Stop {
    /// It must be made again under each of these conditions, which are narrower and together cover its own.
    Split(Vec<Condition>),
    Refused(Missed),
    Interrupt(Interrupt),
}

type Flow<T> = Result<T, Stop>;

impl From<Interrupt> for Stop {
    fn from(interrupt: Interrupt) -> Stop {
        Stop::Interrupt(interrupt)
    }
}

impl From<Diagnostic> for Stop {
    fn from(limit: Diagnostic) -> Stop {
        Stop::Interrupt(limit.into())
    }
}

/// What every step of grounding works with.
struct Grounder<'g, 'a> {
    evaluator: &'g mut Evaluator<'a>,
    effort: &'g Effort<'g>,
    /// It has the board and the variables that no move writes.
    start: &'g State,
    fluents: &'g Fluents,
    /// The locals round the query that it reads.
    outer_locals: Vec<Place>,
    /// `Ground::permuted`, once that is known.
    permuted: &'g [usize],
    /// The table of the test for each place in a domain of each size.
    equalities: FxHashMap<(usize, u16), Rc<[Option<Value>]>>,
    /// Whether a function's statements are being run. They give one value, so they cannot go on in several cases.
    is_in_function: bool,
    /// The source being run, and the first that gave `Unknown`.
    span: Span,
    unknown: Option<Missed>,
    /// The values that moves write and the domains lack, by the variable's place in `Fluents`.
    new_values: Vec<(usize, Value)>,
    /// The variables that are given a value which their fluents cannot hold.
    lost: Vec<Place>,
}

/// The inner error is the source that stands in the way.
pub(super) fn ground(
    evaluator: &mut Evaluator<'_>,
    problem: &Problem,
    search: &Search,
    effort: &Effort<'_>,
) -> Attempt<Result<Ground, Missed>> {
    match passes(evaluator, problem, search, effort) {
        Ok(ground) => Ok(Ok(ground)),
        Err(Stop::Refused(missed)) => Ok(Err(missed)),
        Err(Stop::Interrupt(interrupt)) => Err(interrupt),
        Err(Stop::Split(_)) => unreachable!("`stmt::in_each_case` takes up every split"),
    }
}

/// Each pass finds the operators for the domains so far. The pass that writes no new value proves them wide enough.
fn passes(evaluator: &mut Evaluator<'_>, problem: &Problem, search: &Search, effort: &Effort<'_>) -> Flow<Ground> {
    let starts: Vec<State> = search.starts.iter().take(MAX_STARTS + 1).collect();
    if starts.len() > MAX_STARTS {
        return Err(Stop::Refused(Missed::at(search.span, "the search has too many starts")));
    }
    let (mut fluents, mut unknown, mut passes) = (Fluents::new(problem, &starts, search.span, effort)?, None, 0);
    let operators = loop {
        let mut grounder = Grounder::new(evaluator, effort, problem, &starts[0], &fluents);
        let operators = operators::of_moves(&mut grounder, problem)?;
        let Grounder { new_values, lost, unknown: first, .. } = grounder;
        if new_values.is_empty() && lost.is_empty() {
            unknown = unknown.or(first);
            break operators;
        }
        passes += 1;
        for place in
            lost.into_iter().chain(fluents.widen(new_values, passes <= MAX_PASSES)).collect::<BTreeSet<Place>>()
        {
            let write = problem.find(|stmt| stmt.blocks.is_empty() && stmt.usage().writes(place));
            let span = write.map_or(search.span, |stmt| stmt.span);
            unknown.get_or_insert(Missed::at(span, "what this writes may have too many values to follow"));
            fluents.leave_out(place);
        }
    };
    effort.spend(4 * starts.len() * fluents.len())?;
    let values = |start: &State| (0..fluents.len()).map(|own| fluents.value_in(own, start)).collect();
    let values = starts.iter().map(values).collect::<Option<_>>().expect("the domains cover the starts");
    let (goals, reachable, pointers, pieces, permuted) = Default::default();
    let mut ground =
        Ground { fluents, operators, goals, starts: values, reachable, pointers, pieces, permuted, unknown: None };
    invariants::tighten(&mut ground, effort)?;
    pieces::find(&mut ground, effort)?;
    let mut grounder = Grounder::new(evaluator, effort, problem, &starts[0], &ground.fluents);
    grounder.permuted = &ground.permuted;
    let goals = operators::goals(&mut grounder, problem)?;
    let unknown = grounder.unknown.or(unknown);
    Ok(Ground { goals: invariants::narrowed(&ground, goals), unknown, ..ground })
}

impl<'g, 'a> Grounder<'g, 'a> {
    fn new(
        evaluator: &'g mut Evaluator<'a>,
        effort: &'g Effort<'g>,
        problem: &Problem,
        start: &'g State,
        fluents: &'g Fluents,
    ) -> Self {
        Grounder {
            evaluator,
            effort,
            start,
            fluents,
            outer_locals: problem.usage().inputs().collect(),
            permuted: &[],
            equalities: FxHashMap::default(),
            is_in_function: false,
            span: Span::default(),
            unknown: None,
            new_values: Vec::new(),
            lost: Vec::new(),
        }
    }
}

impl Ground {
    /// The values that a fluent may have where a condition holds.
    pub(super) fn allowed<'g>(&'g self, condition: &'g Condition, fluent: Fluent) -> &'g Values {
        condition.get(fluent).unwrap_or(&self.reachable[fluent])
    }

    /// The values that an effect may write where a condition holds.
    pub(super) fn written(&self, condition: &Condition, effect: &Effect) -> Values {
        match effect {
            Effect::Constant(value) => Values::one(*value),
            Effect::Copy(source) => self.allowed(condition, *source).clone(),
            Effect::Map(source, pairs) => {
                let allowed = self.allowed(condition, *source);
                pairs.iter().filter(|(old, _)| allowed.contains(*old)).map(|(_, new)| *new).collect()
            }
        }
    }
}

impl Operator {
    /// Each fluent that it tests or writes, once.
    pub(super) fn fluents(&self) -> impl Iterator<Item = Fluent> + '_ {
        let unwritten = self.condition.iter().map(|own| own.0).filter(|own| self.effect_on(*own).is_none());
        unwritten.chain(self.effects.iter().map(|own| own.0))
    }

    pub(super) fn effect_on(&self, fluent: Fluent) -> Option<&Effect> {
        self.effects.binary_search_by_key(&fluent, |(own, _)| *own).ok().map(|index| &self.effects[index].1)
    }
}

impl Effect {
    /// The fluent that it reads.
    pub(super) fn source(&self) -> Option<Fluent> {
        if let Effect::Copy(source) | Effect::Map(source, _) = self { Some(*source) } else { None }
    }
}
