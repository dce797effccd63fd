//! Finds a layout that covers every state that the moves can make, and writes the kernel.
//!
//! This is abstract interpretation with widening. The layout starts as narrow as the start states allow. Each attempt
//! at a kernel reports the forms that moves give to the variables, and the layout widens until an attempt reports
//! nothing new. That last attempt is the proof that the layout is wide enough.

use std::sync::Arc;

use super::{Algorithm, CURSORS, Cursors, Job, MAX_CURSORS, Setting, Space, Task};
use crate::engine::generic::codegen::{Codegen, Context, Observed, Stop};
use crate::engine::generic::compiled::Compiled;
use crate::engine::generic::ir::Place;
use crate::engine::generic::kernel::Interval;
use crate::engine::generic::layout::{BoardForm, FINITE, Form, Layout, Overlay};
use crate::engine::generic::report::Missed;
use crate::engine::generic::runtime::{CLAIMS, Deopt, Interrupt, SCRATCH};
use crate::value::Board;

/// After this many attempts a growing range is taken to be unbounded, and after twice as many a form goes to the heap.
const PATIENCE: usize = 16;

/// Why there is no space, with any source to blame.
type Failure = (Interrupt, Option<Missed>);

/// Gives the space with what it leaves to the evaluator.
pub(super) fn compile<A: Algorithm>(
    job: &mut Job<'_, '_>,
    task: &Task,
    request: A::Request,
    mut layout: Layout,
    board: &Arc<Board>,
) -> Result<(A, Space, Vec<Missed>), Failure> {
    if task.usage.writes(Place::Board) {
        layout.board = if task.deopts.contains(&Deopt::NoOverlay) {
            BoardForm::Mutable
        } else {
            BoardForm::Overlay(Overlay::default())
        };
    }
    let (budget, mut context) = (job.evaluator.budget, Context::new(true, board));
    context.makes_no_guesses = task.deopts.contains(&Deopt::NoGuesses);
    let mut costs = if task.usage.has_cost { Interval::new(0, 1) } else { Interval::one(1) };
    let (mut growths, mut is_corrected) = (vec![0; layout.fields.len()], false);
    loop {
        let choose = |costs| {
            A::choose(
                request,
                &Setting {
                    problem: &task.problem,
                    layout: &layout,
                    counter: task.counter,
                    costs,
                    deopts: &task.deopts,
                },
            )
        };
        let (algorithm, packing) = choose(costs).ok_or((Interrupt::NotApplicable, None))?;
        let (mut cg, mut cursors) = (Codegen::new(job.evaluator, &mut context, &layout, board), Cursors::default());
        match algorithm.write(&mut cg, &task.problem, &packing, &mut cursors) {
            Ok(()) | Err(Stop::Unreachable) => {}
            Err(Stop::Limit(limit)) => return Err((limit.into(), None)),
            Err(Stop::Declined(_)) if matches!(layout.board, BoardForm::Overlay(_)) => {
                return Err((Interrupt::Deopt(Deopt::NoOverlay), None));
            }
            Err(Stop::Declined(missed)) => return Err((Interrupt::Fault, Some(missed))),
        }
        if !cg.observed.is_covered() {
            let observed = cg.observed;
            widen(&mut layout, observed, &mut growths);
            continue;
        }
        // The variant was chosen by a guess at the costs, and the costs that are found depend a little on the variant.
        // So after one correction the guess only widens.
        let found = cg.observed.costs.unwrap_or(Interval::one(1));
        if choose(found).is_none_or(|(own, _)| own != algorithm) && !(is_corrected && costs.covers(found)) {
            costs = if std::mem::replace(&mut is_corrected, true) { costs.hull(found) } else { found };
            continue;
        }
        let (program, observed) = cg.finish(|code| cursors.save(code));
        (context.memory[CURSORS], context.memory[CLAIMS]) =
            (vec![0; MAX_CURSORS], vec![0; observed.claims.div_ceil(8)]);
        let scratch = &mut context.memory[SCRATCH];
        scratch.resize(scratch.len().max(packing.key_words), 0);
        let expected = (board.shape().cells() as u64) << (packing.dense_bits.min(24) / 8);
        budget.note_kernel(program.len());
        let compiled = Compiled::new(program, context, layout, board, (job.code, budget), expected);
        return Ok((
            algorithm,
            Space { compiled, packing, costs: found, can_end: observed.can_end, starts: Vec::new(), codes: Vec::new() },
            observed.evaluated,
        ));
    }
}

fn widen(layout: &mut Layout, observed: Observed, growths: &mut [usize]) {
    let geometry = layout.geometry;
    for ((var, form), growths) in layout.fields.iter_mut().zip(growths) {
        let given = observed.forms.iter().filter(|(own, _)| own == var);
        let joined = given.fold(form.clone(), |joined, (_, given)| joined.join(given, &geometry));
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
        *form = match form.widened(joined, &mut stretch) {
            // A choice is sure to stop growing by itself before long.
            choice @ Form::Choice(_) => choice,
            _ if *growths >= 4 * PATIENCE => Form::Boxed,
            endless if *growths >= 2 * PATIENCE => endless.word(&geometry),
            wider => wider,
        };
    }
    if let Some(overlay) = observed.overlay {
        layout.board = BoardForm::Overlay(overlay);
    }
}
