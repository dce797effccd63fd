//! From what a search wants and how its states are laid out, to the way that it is made.

use super::{Attempt, Interrupt};
use crate::engine::generic::kernel::Interval;
use crate::engine::generic::layout::{Density, Form, Kind, Layout, Packing};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::Rules;
use crate::engine::generic::specialise::{Halt, Method, ROWS_AHEAD, Record, Sieve, Tactic, Tally};
use crate::eval::Evaluator;
use crate::value::Shape;

/// What a search wants of its kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aim {
    pub(crate) order: Order,
    pub(crate) record: Record,
    pub(crate) halt: Halt,
    pub(crate) names_steps: bool,
    pub(crate) allows_negative_costs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Cheapest,
    /// Costs do not matter.
    Any,
    /// The caller chooses the states. They are dense, and those of one cell are numbered together.
    Given,
    /// Each of the rest asks for the `Method` of its name.
    Flood,
    Rows,
    Sweep(Tally),
    Topological(Tally),
}

/// Ways in which an earlier try at a search turned out too hopeful.
#[derive(Clone, Debug, Default)]
pub(crate) struct Concessions {
    /// Make no guess at which cells are written or put in sets.
    pub(crate) cautious: bool,
    /// Modes are many and each reaches few cells, so `here` becomes part of the mode.
    pub(crate) hashed: bool,
    /// Costs outgrow 31 bits.
    pub(crate) wide: bool,
    /// A sweep's moves reach further than a few rows.
    pub(crate) whole_window: bool,
    /// A script writes the board between searches, so marks on closed cells would have to be cleared each time.
    pub(crate) changing_board: bool,
    /// The evaluator makes the moves, for this reason.
    pub(crate) opaque: Option<Obstacle>,
}

impl Aim {
    pub(crate) fn new(order: Order, halt: Halt) -> Aim {
        Aim { order, record: Record::Nothing, halt, names_steps: false, allows_negative_costs: false }
    }
}

/// Chooses the algorithm, the marks and the packing.
pub(super) fn plan(
    evaluator: &Evaluator<'_>,
    rules: &Rules,
    layout: &Layout,
    shape: Shape,
    (aim, costs): (Aim, Interval),
    concessions: &Concessions,
) -> Attempt<(Packing, Tactic)> {
    let ranges = layout.ranges(shape);
    let part = |var: usize| layout.parts_of(var).filter(|parts| parts.len() == 1).map(|parts| parts.start);
    let is_cell = |(var, form): &&(usize, Form)| {
        matches!(form, Form::Cell(_)) || (evaluator.model.here == Some(*var) && rules.landmarks.is_some())
    };
    let cells = || layout.fields.iter().filter(is_cell).map(|(var, _)| *var);
    let walker = cells().find(|var| evaluator.model.here == Some(*var)).or(cells().next()).and_then(part);
    let has_runs = rules.moves.iter().any(|rule| rule.stride.as_ref().is_some_and(|stride| stride.is_run));
    let counter = rules.counter.filter(|counter| {
        let form = layout.fields.iter().find(|(var, _)| *var == counter.var).map(|(_, form)| form);
        matches!(form, Some(Form::Scalar(Kind::Int, range)) if (1..=24).contains(&range.bits()))
            && !has_runs
            && !layout.is_opaque
    });
    let step = costs.single().filter(|step| (1..=1 << 20).contains(step) && aim.record != Record::Tight);
    let method = match (aim.order, step) {
        (Order::Given, _) => Method::Given,
        (Order::Flood, _) => Method::Flood,
        (Order::Rows, _) if layout.is_opaque => return Err(Interrupt::Unsuited),
        (Order::Rows, _) => Method::Rows { window: 0 },
        (Order::Sweep(tally), _) => Method::Sweep { tally, window: 0 },
        (Order::Topological(tally), _) => Method::Topological { tally },
        _ if has_runs => Method::Buckets,
        (Order::Any, _) => Method::Breadth { step: 0 },
        (Order::Cheapest, Some(step)) => Method::Breadth { step },
        (Order::Cheapest, None) => Method::Buckets,
    };
    let in_reading_order = matches!(method, Method::Given | Method::Rows { .. } | Method::Sweep { .. });
    let is_bits = matches!(method, Method::Breadth { .. }) && counter.is_none() && aim.record != Record::All;
    let density = Density {
        walker: walker.filter(|_| !concessions.hashed),
        counter: counter.and_then(|counter| part(counter.var)),
        in_reading_order,
        max_bits: if concessions.hashed {
            0
        } else if is_bits {
            28
        } else if matches!(method, Method::Topological { .. }) {
            22
        } else {
            24
        },
    };
    let packing = Packing::new(&ranges, density);
    if in_reading_order && (packing.mode_words > 0 || walker.is_none()) {
        return Err(Interrupt::Unsuited);
    }
    let sieve = match (method, counter, density.counter) {
        _ if !matches!(method, Method::Breadth { .. } | Method::Buckets) => Sieve::None,
        (_, Some(counter), Some(place)) => {
            let part = packing.parts[place];
            Sieve::Scores { bits: part.bits(), flip: if counter.prefers_high { 0 } else { part.mask() } }
        }
        (Method::Buckets, ..) => Sieve::Labels { is_wide: concessions.wide || costs.high > 1 << 24 },
        // A byte is quicker to test than a bit, while the bytes stay in the cache.
        _ if packing.mode_words == 0 && packing.dense_size <= 1 << 18 => Sieve::Scores { bits: 0, flip: 0 },
        _ => Sieve::Bits,
    };
    let method = match (method, walker) {
        (Method::Sweep { tally, .. }, Some(walker)) => {
            let near = (3 * if shape.layers > 1 { shape.layer_stride() } else { shape.stride() } as u64)
                << packing.parts[walker].shift;
            let window = if concessions.whole_window { packing.dense_size } else { near.min(packing.dense_size) };
            Method::Sweep { tally, window: window.next_power_of_two() }
        }
        (Method::Rows { .. }, Some(walker)) => {
            let near = ((2 + ROWS_AHEAD) * shape.stride()) << packing.parts[walker].shift;
            Method::Rows { window: near.next_power_of_two() as u64 }
        }
        _ => method,
    };
    let Aim { record, halt, names_steps, allows_negative_costs, .. } = aim;
    let marks_closed_cells =
        matches!((record, halt), (Record::Nothing | Record::Improving, Halt::AtFirstEnd | Halt::Never))
            && matches!((method, sieve), (Method::Breadth { .. }, _) | (_, Sieve::Labels { .. }))
            && !has_runs
            && !concessions.changing_board
            && layout.overlay.is_none()
            && rules.moves.iter().all(|rule| rule.last_go(evaluator.model.here).is_some());
    let defers_modes = record == Record::Nothing && sieve != Sieve::None && packing.mode_words > 0 && !layout.is_opaque;
    let tactic =
        Tactic { method, sieve, record, halt, names_steps, allows_negative_costs, marks_closed_cells, defers_modes };
    Ok((packing, tactic))
}
