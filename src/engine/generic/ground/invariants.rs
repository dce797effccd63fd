//! What holds in every reachable state, proved by induction over the operators and then written into their conditions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Condition, Effect, Fluent, Ground, Operator, Parts, Values};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;

/// A variable that always names a fluent with one value, as `here` names the cell with the gap in a sliding puzzle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    pub(crate) fluent: Fluent,
    /// The index of the variable that it points into, and the value there.
    pub(crate) target: usize,
    pub(crate) value: u16,
}

pub(super) fn tighten(ground: &mut Ground, effort: &Effort<'_>) -> Attempt<()> {
    keep_reachable(ground, effort)?;
    for pointer in candidates(ground) {
        effort.spend(8 * ground.operators.len())?;
        if ground.operators.iter().all(|operator| keeps(ground, operator, pointer)) {
            let operators = std::mem::take(&mut ground.operators).into_iter();
            let narrowed = |own: Operator| Some(Operator { condition: given(ground, &own.condition, pointer)?, ..own });
            ground.operators = operators.filter_map(narrowed).collect();
            ground.pointers.push(pointer);
        }
    }
    let mut operators = std::mem::take(&mut ground.operators);
    operators.iter_mut().for_each(|operator| simplify(ground, operator));
    ground.operators = operators.into_iter().filter(|operator| !operator.effects.is_empty()).collect();
    Ok(())
}

/// The goals as narrow as the invariants make them, each once, without those that can never be met.
pub(super) fn narrowed(ground: &Ground, goals: Vec<Condition>) -> Vec<Condition> {
    let narrow = |goal: Condition| {
        ground.pointers.iter().try_fold(goal.within(&ground.reachable)?, |goal, own| given(ground, &goal, *own))
    };
    let mut seen = FxHashSet::default();
    goals.into_iter().filter_map(narrow).filter(|goal| seen.insert(goal.clone())).collect()
}

/// Finds the values that each fluent may come to have, as if it kept all that it has had. That is how a wall is seen to
/// stay one. Operators that need other values are dropped.
fn keep_reachable(ground: &mut Ground, effort: &Effort<'_>) -> Attempt<()> {
    let first = |fluent: Fluent| ground.starts.iter().map(|start| start[fluent]).collect::<Values>();
    ground.reachable = (0..ground.fluents.len()).map(first).collect();
    // An operator waits for the first fluent that has none of the values that it needs. Once it applies, it is looked at
    // again whenever a fluent that it copies gains a value.
    let mut blocked = FxHashMap::<(Fluent, Option<u16>), Vec<usize>>::default();
    let (mut copiers, mut has_applied) = (vec![Vec::new(); ground.fluents.len()], vec![false; ground.operators.len()]);
    let mut is_waiting = vec![true; ground.operators.len()];
    let mut waiting: std::collections::VecDeque<usize> = (0..is_waiting.len()).collect();
    while let Some(index) = waiting.pop_front() {
        is_waiting[index] = false;
        let operator = &ground.operators[index];
        effort.spend(4 + 4 * operator.condition.len())?;
        let is_missing =
            |(fluent, values): &&(Fluent, Values)| values.intersection(&ground.reachable[*fluent]).is_empty();
        if let Some((fluent, values)) = operator.condition.iter().find(is_missing) {
            blocked.entry((*fluent, values.single())).or_default().push(index);
            continue;
        }
        if !std::mem::replace(&mut has_applied[index], true) {
            operator.effects.iter().filter_map(|(_, own)| own.source()).for_each(|own| copiers[own].push(index));
        }
        let condition = operator.condition.within(&ground.reachable).expect("no fluent is missing its values");
        for (fluent, effect) in &operator.effects {
            for value in ground.written(&condition, effect).iter() {
                if ground.reachable[*fluent].insert(value) {
                    effort.spend(copiers[*fluent].len() / 2)?;
                    let freed = [Some(value), None].map(|own| blocked.remove(&(*fluent, own)).unwrap_or_default());
                    let woken = freed.into_iter().flatten().chain(copiers[*fluent].iter().copied());
                    waiting.extend(woken.filter(|own| !std::mem::replace(&mut is_waiting[*own], true)));
                }
            }
        }
    }
    let narrowed = |own: Operator| Some(Operator { condition: own.condition.within(&ground.reachable)?, ..own });
    ground.operators = std::mem::take(&mut ground.operators).into_iter().filter_map(narrowed).collect();
    Ok(())
}

/// The pointers that hold in every start.
fn candidates(ground: &Ground) -> Vec<Pointer> {
    let (variables, mut found) = (&ground.fluents.variables, Vec::new());
    for fluent in variables.iter().filter(|own| own.parts == Parts::Whole).map(|own| own.fluents().start) {
        for target in (0..variables.len()).filter(|own| variables[*own].parts != Parts::Whole) {
            let pointer = Pointer { fluent, target, value: 0 };
            let values: Option<Values> =
                ground.starts.iter().map(|start| named(ground, pointer, start[fluent]).map(|own| start[own])).collect();
            found.extend(values.and_then(|values| values.single()).map(|value| Pointer { value, ..pointer }));
        }
    }
    found
}

/// The fluent that a pointer names when it has this value.
fn named(ground: &Ground, pointer: Pointer, value: u16) -> Option<Fluent> {
    ground.fluents.variables[pointer.target].fluent(&ground.fluents.owner(pointer.fluent).domain[usize::from(value)])
}

/// The condition with what the pointer adds to it. `None` if they contradict each other.
fn given(ground: &Ground, condition: &Condition, pointer: Pointer) -> Option<Condition> {
    match ground.allowed(condition, pointer.fluent).single() {
        None => Some(condition.clone()),
        Some(own) => {
            let named =
                named(ground, pointer, own).filter(|own| ground.allowed(condition, *own).contains(pointer.value));
            Some(condition.clone().with(named?, Values::one(pointer.value)))
        }
    }
}

/// Whether the pointer holds after the operator, if it held before.
fn keeps(ground: &Ground, operator: &Operator, pointer: Pointer) -> bool {
    let Some(condition) = given(ground, &operator.condition, pointer) else { return true };
    let after = |fluent: Fluent| match operator.effect_on(fluent) {
        Some(effect) => ground.written(&condition, effect),
        None => ground.allowed(&condition, fluent).clone(),
    };
    let has_value = |fluent: Fluent| after(fluent).single() == Some(pointer.value);
    let is_moved = operator.effect_on(pointer.fluent).is_some();
    after(pointer.fluent).iter().all(|own| match named(ground, pointer, own) {
        Some(fluent) => has_value(fluent) || (!is_moved && operator.effect_on(fluent).is_none()),
        None => false,
    })
}

/// Makes a constant of each effect that can write only one value, and drops it if the fluent has that value already.
fn simplify(ground: &Ground, operator: &mut Operator) {
    let Operator { condition, effects, .. } = operator;
    effects.retain_mut(|(fluent, effect)| match ground.written(condition, effect).single() {
        Some(value) => {
            *effect = Effect::Constant(value);
            ground.allowed(condition, *fluent).single() != Some(value)
        }
        None => true,
    });
}
