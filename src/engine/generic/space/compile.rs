//! Finds a layout that covers every state that the moves can make, picks the algorithm, and builds the kernel.
//!
//! The layout starts as narrow as the start states allow. Each attempt at a kernel reports the forms that moves give to
//! the variables, and the layout widens until an attempt reports nothing new. That attempt is the proof that it is wide
//! enough.

use std::rc::Rc;

use super::host::{Services, new_memory};
use super::starts::first_layout;
use super::{Attempt, Interrupt, Premises, Space};
use crate::engine::generic::kernel::{Buffer, CodeCache, Interval};
use crate::engine::generic::layout::{Density, FINITE, Form, Kind, Layout, Packing};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::Rules;
use crate::engine::generic::search::Buckets;
use crate::engine::generic::specialise::{DEFERRED_WORDS, END_WORDS, Logged, ROWS_AHEAD, Workshop, search_kernel};
use crate::engine::generic::specialise::{Draft, Halt, Method, Observed, Record, SCRATCH, Sieve, Stop, Tactic, Tally};
use crate::eval::{Evaluator, Starts};
use crate::model::{ExprKind, Node};
use crate::value::{Board, Shape};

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

/// After this many attempts a growing range is taken to be unbounded, and after twice as many a form is boxed.
const PATIENCE: usize = 16;

impl Aim {
    pub(crate) fn new(order: Order, halt: Halt) -> Aim {
        Aim { order, record: Record::Nothing, halt, names_steps: false, allows_negative_costs: false }
    }
}

impl Space {
    /// Whether the kernel is still right for this board and these globals.
    #[inline]
    pub(crate) fn suits(&mut self, evaluator: &Evaluator<'_>, board: &Board) -> bool {
        self.suits_board(board) && self.is_same_case(evaluator, board)
    }

    /// Whether it marks closed cells, and this is its board after a write.
    pub(crate) fn has_stale_marks(&self, board: &Board) -> bool {
        let (old, new) = (self.premises.stamp, board.stamp());
        self.tactic.marks_closed_cells && old.0 == new.0 && old.1 != new.1
    }

    #[inline]
    pub(super) fn suits_board(&mut self, board: &Board) -> bool {
        if self.premises.stamp != board.stamp() {
            if self.services.workshop.bakes_board {
                return false;
            }
            self.premises.stamp = board.stamp();
            self.listed = self.listed.filter(|_| !self.tactic.marks_closed_cells);
            if !self.services.remembered.is_empty() {
                self.services.remembered.clear();
            }
        }
        self.premises.board == (board.shape(), board.kind(), board.store().width())
    }

    #[inline]
    pub(crate) fn is_same_case(&self, evaluator: &Evaluator<'_>, board: &Board) -> bool {
        self.premises.board == (board.shape(), board.kind(), board.store().width())
            && self.premises.globals.iter().all(|(global, value)| evaluator.globals[*global] == *value)
    }

    /// There must be a start. `earlier` is the layout of this search's last run in this case.
    pub(crate) fn compile(
        evaluator: &mut Evaluator<'_>,
        code: &mut CodeCache,
        (rules, aim): (&Rc<Rules>, Aim),
        starts: &Starts,
        concessions: &mut Concessions,
        earlier: Option<&Layout>,
    ) -> Attempt<Space> {
        let (board, shape) = (&starts.board, starts.board.shape());
        let mut layout = first_layout(evaluator, rules, starts, earlier);
        layout.is_opaque = concessions.opaque.is_some();
        let mut workshop = Workshop { is_cautious: concessions.cautious, ..Workshop::default() };
        let mut costs = if rules.has_costs() { Interval::new(0, 1) } else { Interval::one(1) };
        let mut growths = vec![0; layout.fields.len()];
        let (packing, tactic, draft) = loop {
            let (packing, tactic) = plan(evaluator, rules, &layout, shape, (aim, costs), concessions)?;
            let inputs: usize = layout.inputs.iter().map(|(_, form)| form.len()).sum();
            let attempt = match packing.mode_words + inputs < SCRATCH || layout.is_opaque {
                true => search_kernel(evaluator, &mut workshop, board, (rules, &layout, &packing), tactic),
                false => {
                    Err(Stop::Declined(Obstacle::at(evaluator.model.state[0].span, "the state has too many parts")))
                }
            };
            match attempt {
                Ok(draft) if draft.observed.is_covered() => {
                    costs = draft.observed.costs.unwrap_or(Interval::one(1));
                    if plan(evaluator, rules, &layout, shape, (aim, costs), concessions)?.1 == tactic {
                        break (packing, tactic, draft);
                    }
                }
                Ok(Draft { observed, .. }) => widen(&mut layout, observed, &mut growths, shape),
                Err(Stop::Limit(limit)) => return Err(limit.into()),
                Err(Stop::Declined(obstacle)) if !layout.is_opaque => {
                    (layout.is_opaque, concessions.opaque) = (true, Some(obstacle));
                }
                Err(_) => unreachable!("an opaque kernel is always written, and every kernel has an exit"),
            }
        };
        let Draft { program, sites, observed } = draft;
        let is_eager = evaluator.budget.is_eager();
        let expected = match shape.cells() << (packing.dense_bits.min(24) / 8) {
            _ if is_eager => usize::MAX,
            // A sweep that does not suit mostly shows it at once.
            many if matches!(aim.order, Order::Rows | Order::Sweep(_)) => many.min(1 << 16),
            many => many,
        };
        let kernel = code.admit(program.expect("the layout covers the moves"), expected);
        let mut services = Services { workshop, sites, ..Services::default() };
        let record = match tactic.record {
            _ if tactic.defers_modes => DEFERRED_WORDS + packing.mode_words,
            Record::Nothing => 0,
            _ => Logged::WORDS,
        };
        services.queued = observed.offers * if tactic.method == Method::Buckets { 2 } else { 1 };
        services.logged = observed.offers * record;
        services.ended = END_WORDS * if rules.sequel.is_some() { 1 + observed.offers } else { 1 };
        services.most_fuel = if is_eager { 2 } else { (8192 / (observed.offers + 1)).clamp(16, 1024) };
        services.fuel = if aim.order == Order::Flood { services.most_fuel } else { services.most_fuel.min(32) };
        (services.search, services.variables) = (Some((tactic, packing.clone())), starts.products[0].len());
        let mut memory = new_memory(&services.workshop);
        memory[Buffer::Claims] = vec![0; observed.claims.div_ceil(8)];
        Ok(Space {
            memory,
            buckets: Buckets::new(if tactic.method == Method::Buckets { costs.high } else { 0 }),
            premises: premises(evaluator, rules, board),
            rules: Rc::clone(rules),
            starts: Vec::new(),
            patience: u64::MAX,
            listed: None,
            can_end: observed.can_end,
            evaluated: observed.evaluated,
            layout,
            packing,
            tactic,
            costs,
            kernel,
            services,
        })
    }
}

fn premises(evaluator: &Evaluator<'_>, rules: &Rules, board: &Board) -> Premises {
    let mut read = Vec::new();
    let mut note = |node: Node<'_>| {
        if let Node::Expr(crate::model::Expr { kind: ExprKind::Global(global), .. }) = node {
            read.push(*global);
        }
    };
    rules.walk(&mut note);
    read.sort_unstable();
    read.dedup();
    let globals = read.into_iter().map(|global| (global, evaluator.globals[global].clone())).collect();
    Premises { board: (board.shape(), board.kind(), board.store().width()), stamp: board.stamp(), globals }
}

fn widen(layout: &mut Layout, observed: Observed, growths: &mut [usize], shape: Shape) {
    for ((var, form), growths) in layout.fields.iter_mut().zip(growths) {
        let given = observed.forms.iter().filter(|(own, _)| own == var);
        let joined = given.fold(form.clone(), |joined, (_, given)| joined.join(given, shape));
        if joined == *form {
            continue;
        }
        *growths += 1;
        // A range that grows again is most likely a count up to some constant that it is compared with.
        let mut stretch = |old: Interval, new: Interval| {
            let thresholds = observed.thresholds.iter().copied().filter(|end| *growths > 1 && FINITE.has(*end));
            let (below, above) = (
                thresholds.clone().filter(|end| *end <= new.low).max(),
                thresholds.filter(|end| *end >= new.high).min(),
            );
            let is_near = |end: i64| observed.thresholds.iter().any(|threshold| threshold.abs_diff(end) <= 4);
            let far = Form::unbounded(old, new);
            let settle = |old: i64, new: i64, threshold: Option<i64>, far: i64| match threshold {
                _ if old == new || *growths >= PATIENCE => far,
                Some(threshold) => threshold,
                None if *growths <= 3 || is_near(new) => new,
                None => far,
            };
            Interval::new(settle(old.low, new.low, below, far.low), settle(old.high, new.high, above, far.high))
        };
        // Only a choice is sure to stop growing by itself before long.
        let is_endless = *growths >= 2 * PATIENCE && !matches!(joined, Form::Choice(_));
        *form = if is_endless { Form::Boxed } else { form.widened(joined, &mut stretch) };
    }
    if observed.overlay.is_some() {
        layout.overlay = observed.overlay;
    }
}

/// Chooses the algorithm, the marks and the packing.
fn plan(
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
