//! Finds a layout that covers every state that the moves can make, and builds the kernel.
//!
//! The layout starts as narrow as the start states allow. Each attempt at a kernel reports the forms that moves give to
//! the variables, and the layout widens until an attempt reports nothing new. That attempt is the proof that it is wide
//! enough.

use std::rc::Rc;

use super::host::{Services, new_memory};
use super::plan::plan;
use super::starts::first_layout;
use super::{Aim, Attempt, Concessions, Order, Premises, Space};
use crate::engine::generic::kernel::{Buffer, CodeCache, Interval};
use crate::engine::generic::layout::{FINITE, Form, Layout};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::Rules;
use crate::engine::generic::search::Buckets;
use crate::engine::generic::specialise::{DEFERRED_WORDS, Draft, END_WORDS, Logged, Method, Observed, Record, SCRATCH};
use crate::engine::generic::specialise::{Stop, Workshop, search_kernel};
use crate::eval::{Evaluator, Starts};
use crate::model::{ExprKind, Node};
use crate::value::{Board, Shape, TileKind};

/// After this many attempts a growing range is taken to be unbounded, and after twice as many a form is boxed.
const PATIENCE: usize = 16;

impl Space {
    /// Whether the kernel is still right for this board and these globals.
    #[inline]
    pub(crate) fn suits(&mut self, evaluator: &Evaluator<'_>, board: &Board) -> bool {
        self.suits_board(board) && self.has_same_globals(evaluator)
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
        self.premises.board == build_of(board)
    }

    #[inline]
    pub(crate) fn is_same_case(&self, evaluator: &Evaluator<'_>, board: &Board) -> bool {
        self.premises.board == build_of(board) && self.has_same_globals(evaluator)
    }

    #[inline]
    fn has_same_globals(&self, evaluator: &Evaluator<'_>) -> bool {
        self.premises.globals.iter().all(|(global, value)| evaluator.globals[*global] == *value)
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

/// What every kernel bakes in of a board, whatever its tiles.
#[inline]
fn build_of(board: &Board) -> (Shape, TileKind, usize) {
    (board.shape(), board.kind(), board.store().width())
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
    Premises { board: build_of(board), stamp: board.stamp(), globals }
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
