//! Takes states in order of cost: breadth first when every move costs the same, and else through `Buckets`, which is
//! 0-1 search, Dial's or Dijkstra's by the costs. `kernel` writes the loop over one level or one bucket, and `host`
//! keeps the queue between runs of it.

mod host;
mod kernel;

use super::buckets::Buckets;
use super::trace::Trace;
use super::visited::Visited;
use crate::engine::generic::codegen::{Codegen, Flow};
use crate::engine::generic::ir::{Action, Problem};
use crate::engine::generic::kernel::{Array, Interval};
use crate::engine::generic::layout::{BoardForm, Density, Form, Packing, Scalar};
use crate::engine::generic::runtime::{Deopt, algorithm_array};
use crate::engine::generic::space::{Algorithm, Cursors, Setting};

/// Each state where a path may end, and its cost.
const ENDS: Array = algorithm_array(4);

/// The cursors. The queue holds the level being expanded up to `LIMIT`, and what that has added up to `TAIL`.
const HEAD: usize = 1;
const LIMIT: usize = 2;
const TAIL: usize = 3;
/// The cost of the level, and the greatest that is wanted.
const NOW: usize = 4;
const LAST: usize = 5;
/// The state being expanded, for a fault to be looked into.
const CURRENT: usize = 6;
/// Whether an end has been found, and the used length of `ENDS`.
const FOUND: usize = 7;
const ENDED: usize = 8;
/// What the script had spent before the search.
const SPENT: usize = 9;
const FUEL: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    /// Otherwise any order will do.
    pub(crate) is_by_cost: bool,
    pub(crate) halt: Halt,
    pub(crate) record: Record,
    pub(crate) names_steps: bool,
    pub(crate) allows_negative_costs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Never,
    AtFirstEnd,
    AfterNearestEnds,
}

/// Which edges are logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    Nothing,
    /// Those that improve a state, into a `Trace`.
    Path,
    /// The same, with each level in the order of the starts and the moves, which gives the path that `trail` follows.
    FirstPath,
    /// Those that reach a state at no more than its least cost so far.
    Tight,
    All,
}

impl Request {
    pub(crate) fn by_cost(halt: Halt) -> Request {
        Request { is_by_cost: true, halt, record: Record::Nothing, names_steps: false, allows_negative_costs: false }
    }

    /// The same, keeping the way to each state if a path is wanted.
    pub(crate) fn tracing(self, wants_path: bool) -> Request {
        let record = if self.record == Record::Nothing && wants_path { Record::Path } else { self.record };
        Request { record, names_steps: wants_path, ..self }
    }

    fn is_traced(self) -> bool {
        matches!(self.record, Record::Path | Record::FirstPath)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BestFirst {
    pub(crate) request: Request,
    /// What each level costs more than the last, if the search is breadth first.
    step: Option<i64>,
    visited: Visited,
    /// Whether a closed cell's entry is filled when a move first fails on it, so that later moves need not test the
    /// cell.
    visits_closed_cells: bool,
    defers_keys: bool,
    /// Whether the goal is tested when a state is queued, which saves the last and largest level of a short search.
    tests_on_arrival: bool,
}

impl BestFirst {
    pub(crate) fn uses_dominance(self) -> bool {
        matches!(self.visited, Visited::Ranks { bits: 1.., .. })
    }

    /// Whether a state is marked when it is taken and not when it is queued, so that it may be queued at several costs.
    fn marks_late(self) -> bool {
        self.step.is_none() && self.uses_dominance()
    }

    /// A deferred edge keeps its target's cost, and for a path its source and its step.
    fn deferred_words(self) -> usize {
        if self.request.is_traced() { 3 } else { 1 }
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    buckets: Buckets,
    trace: Trace,
    /// If the queue lists every state that the last search visited: their number.
    listed: Option<usize>,
    /// The stamp of the last search's board.
    stamp: Option<(u64, u64)>,
}

impl Algorithm for BestFirst {
    type Request = Request;
    type Scratch = Scratch;

    fn choose(request: Request, setting: &Setting<'_>) -> Option<(BestFirst, Packing)> {
        let Setting { problem, layout, costs, deopts, .. } = *setting;
        let has_runs = problem.find(|stmt| stmt.action == Action::Unreached).is_some();
        let is_small = |var| matches!(layout.field(var), Some(Form::Scalar(Scalar::Int, range)) if (1..=24).contains(&range.bits()));
        let counter = setting.counter.filter(|counter| is_small(counter.var) && !has_runs);
        let step = match request.is_by_cost {
            _ if has_runs => None,
            true => costs.single().filter(|step| (1..=1 << 20).contains(step) && request.record != Record::Tight),
            false => Some(0),
        };
        let is_hashed = deopts.contains(&Deopt::HashEverything);
        let counted = counter.and_then(|counter| layout.part_of(counter.var));
        let position = layout
            .position(problem.here)
            .and_then(|var| layout.part_of(var))
            .filter(|part| !is_hashed && Some(*part) != counted);
        let is_bits = step.is_some() && counter.is_none() && request.record != Record::All;
        let max_bits = if is_hashed {
            0
        } else if is_bits {
            28
        } else {
            24
        };
        let packing = Packing::new(
            &layout.ranges(),
            Density { position, counter: counted, is_position_major: false, narrow_bits: 3, max_bits },
        );
        let visited = match counter.zip(counted.map(|part| packing.parts[part])) {
            Some((counter, part)) => {
                Visited::Ranks { bits: part.bits(), flip: if counter.prefers_high { 0 } else { part.mask() } }
            }
            None if step.is_none() => {
                Visited::Costs { is_wide: deopts.contains(&Deopt::WideCosts) || costs.high > 1 << 24 }
            }
            // A byte is quicker to test than a bit, while the bytes stay in the cache.
            None if packing.key_words == 0 && packing.dense_size <= 1 << 21 => Visited::Ranks { bits: 0, flip: 0 },
            None => Visited::Bits,
        };
        let is_sifted = request.record == Record::Nothing || request.is_traced();
        let visits_closed_cells = is_sifted
            && request.halt != Halt::AfterNearestEnds
            && (step.is_some() || counter.is_none())
            && !has_runs
            && !deopts.contains(&Deopt::ChangingBoard)
            && layout.board == BoardForm::Constant
            && problem.lands_on_open_cells();
        let defers_keys = matches!(request.record, Record::Nothing | Record::Path) && packing.key_words > 0;
        let tests_on_arrival = request.halt == Halt::AfterNearestEnds
            && step.is_some()
            && packing.key_words == 0
            && problem.until.is_none()
            && layout.board == BoardForm::Constant;
        Some((BestFirst { request, step, visited, visits_closed_cells, defers_keys, tests_on_arrival }, packing))
    }

    fn write(self, cg: &mut Codegen, problem: &Problem, packing: &Packing, cursors: &mut Cursors) -> Flow<()> {
        kernel::write(self, cg, problem, packing, cursors)
    }

    fn describe(self, costs: Interval) -> String {
        match (self.step, costs.high) {
            (Some(0), _) => "Costs do not matter here, so the search is breadth first.".to_owned(),
            (Some(step), _) => format!("Every move costs {step}, so the search is breadth first."),
            (None, ..=1) => "Moves cost 0 or 1, so the search is a 0-1 breadth-first search.".to_owned(),
            (None, high @ ..1024) => format!("Moves cost at most {high}, so the search uses a bucket queue."),
            (None, _) => "Costs vary widely, so the search is Dijkstra's.".to_owned(),
        }
    }
}
