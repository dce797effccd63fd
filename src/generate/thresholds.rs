//! The values of an integer at which the answer changes, such as a budget that just suffices. A value drawn from the
//! whole range is nearly always so large that it does not matter.

use super::draft::Draft;
use super::fit::last_suiting;
use super::workshop::{Sample, Workshop};
use crate::Engine;
use crate::input::{self, Strictness};
use crate::model::GlobalId;
use crate::value::Value;

/// The most values that are tried for one integer.
const MOST_PROBES: usize = 14;
/// What they may take together.
const WORK: u64 = 1_000_000;
/// How far a range with no end is followed.
const REACH: i64 = 1 << 20;

/// An integer that stands alone and is no size, with the case that reads it.
pub(super) type Quantity = (Option<usize>, GlobalId);

/// Two inputs that differ by one in a quantity, and whose answers differ.
pub(super) struct Threshold {
    pub(super) below: Sample,
    pub(super) at: Sample,
}

pub(super) fn quantities(workshop: &Workshop, draft: &Draft) -> Vec<Quantity> {
    let plan = workshop.plan;
    let values = draft.places().flat_map(|case| draft.scope(case).values.iter().map(move |own| (case, own)));
    let is_free = |global: &GlobalId| !plan.sizes.contains_key(global) && !plan.settings.fixes(*global);
    values
        .filter(|(_, (global, value))| matches!(value, Value::Int(_)) && is_free(global))
        .map(|(case, own)| (case, *own.0))
        .collect()
}

#[derive(Clone)]
struct Probe {
    value: i64,
    sample: Sample,
    answer: String,
}

/// Finds them by bisection, the lowest first. The inputs have not been validated.
pub(super) fn find(workshop: &mut Workshop, draft: &Draft, quantity: Quantity) -> Vec<Threshold> {
    // One evaluator serves all the probes, so that they share a kernel as the cases of an input do.
    let budget = workshop.plan.options.clone().ration(WORK).budget();
    let mut evaluator = workshop.plan.spec.evaluator(&budget, Engine::Generic);
    let (case, global) = quantity;
    let Some(&Value::Int(drawn)) = draft.scope(case).values.get(&global) else { return Vec::new() };
    let with = |workshop: &mut Workshop, value: i64| {
        let mut scope = draft.scope(case).clone();
        scope.values.insert(global, Value::Int(value));
        workshop.mended(draft, case, &scope, Default::default(), Some(0))
    };
    // Fitting moves a value into its range, but an end that only an `expect` gives has to be searched for.
    let ends = [drawn.saturating_sub(REACH), drawn.saturating_add(REACH)].map(|end| {
        let mut suits = |value: i64| with(workshop, value).is_some();
        if suits(end) { end } else { last_suiting(drawn, end, suits) }
    });
    let mut probe = |value: i64| -> Option<Probe> {
        let changed = with(workshop, value)?;
        let &Value::Int(value) = changed.scope(case).values.get(&global)? else { return None };
        let (text, mut answer) = (workshop.text(&changed), String::new());
        let read = input::read(&text, Strictness::Tolerant, &mut evaluator, &mut Vec::new(), &mut |evaluator| {
            evaluator.answer(false, |_| Ok(None)).map(|own| answer += &own.output)
        });
        read.ok()?;
        Some(Probe { value, sample: Sample { draft: changed, text }, answer })
    };
    let mut ends = ends.map(|end| probe(end).or_else(|| probe(drawn)));
    let (mut waiting, mut found) = (Vec::from_iter(ends[0].take().zip(ends[1].take())), Vec::new());
    let mut probes = 0;
    while let Some((low, high)) = waiting.pop() {
        let width = high.value.abs_diff(low.value);
        if low.answer == high.answer || low.value >= high.value {
            continue;
        } else if width == 1 {
            found.push(Threshold { below: low.sample, at: high.sample });
            continue;
        }
        // Small values matter most, so the first cut is near the low end.
        let middle = if probes == 0 { low.value + width.isqrt() as i64 } else { low.value.midpoint(high.value) };
        probes += 1;
        let is_between = |own: &Probe| low.value < own.value && own.value < high.value;
        if let Some(middle) = (probes <= MOST_PROBES).then(|| probe(middle)).flatten().filter(is_between) {
            waiting.extend([(middle.clone(), high), (low, middle)]);
        }
    }
    workshop.effort += budget.whole_work();
    found
}
