//! From the cases of a move to operators, and from those of the query's conditions to goals.

use rustc_hash::FxHashSet;

use super::cases::force;
use super::collections;
use super::expr::expr;
use super::stmt::{self, Case};
use super::term::{self, Scope, Term};
use super::{Condition, Effect, Flow, Fluent, Grounder, Operator, Parts, Values};
use crate::engine::generic::ir::{Place, Problem};
use crate::value::Value;

const MAX_OPERATORS: usize = 1 << 17;

pub(super) fn of_moves(cx: &mut Grounder<'_, '_>, problem: &Problem) -> Flow<Vec<Operator>> {
    let (mut operators, mut seen) = (Vec::new(), FxHashSet::default());
    for own in &problem.moves {
        for case in stmt::run(cx, &own.body, vec![Case::default()])? {
            cx.span = own.span;
            let found = stmt::in_each_case(cx, case, |cx, case| operator(cx, case))?;
            let changing = found.into_iter().filter_map(|(_, own)| own).filter(|own| !own.effects.is_empty());
            operators.extend(changing.filter(|own| seen.insert(own.clone())));
            if operators.len() > MAX_OPERATORS {
                return Err(stmt::too_many(cx));
            }
        }
    }
    Ok(operators)
}

pub(super) fn goals(cx: &mut Grounder<'_, '_>, problem: &Problem) -> Flow<Vec<Condition>> {
    let mut found = vec![Case::default()];
    for goal in problem.conditions() {
        cx.span = goal.span;
        for case in std::mem::take(&mut found) {
            for (case, test) in stmt::in_each_case(cx, case, |cx, case| expr(cx, goal, &mut case.scope))? {
                found.extend(stmt::assuming(cx, case, &test, true)?);
            }
        }
    }
    Ok(found.into_iter().map(|case| case.scope.condition).collect())
}

/// `None` if the move ends in an error in this case.
fn operator(cx: &mut Grounder<'_, '_>, case: &Case) -> Flow<Option<Operator>> {
    let (scope, fluents) = (&case.scope, cx.fluents);
    let mut writes: Vec<(Fluent, Term)> = scope.tiles.clone();
    for (place, term) in &scope.places {
        let Some(index) = fluents.index_of(*place) else { continue };
        match parts(cx, index, term, scope)? {
            Some(parts) => writes.extend(parts),
            None if matches!(force(cx, term, scope)?, Term::Failed) => return Ok(None),
            None => cx.lost.push(*place),
        }
    }
    cx.effort.spend(30 + 8 * (writes.len() + scope.condition.len()))?;
    let mut operator = Operator { condition: scope.condition.clone(), effects: Vec::new(), cost: 0 };
    for (fluent, term) in writes {
        let term = match term::narrow(cx, &term, scope)? {
            simple @ Term::Of(..) => simple,
            other => force(cx, &other, scope)?,
        };
        if !add_effect(cx, &mut operator, fluent, &term) {
            return Ok(None);
        }
    }
    operator.effects.sort_unstable_by_key(|(fluent, _)| *fluent);
    // One `cost` may be negative but their sum may not, so a sum with an unknown part is at least 0.
    let mut sum = Some(i64::from(case.costs.is_empty()));
    for cost in &case.costs {
        sum = match force(cx, cost, scope)? {
            Term::Known(Value::Int(int)) => sum.and_then(|sum| sum.checked_add(int)),
            Term::Unknown => None,
            _ => return Ok(None),
        };
    }
    operator.cost = sum.unwrap_or(0);
    Ok(Some(operator).filter(|own| own.cost >= 0))
}

/// The fluents of a variable that may have changed, with their terms. `None` if they cannot hold the value.
fn parts(cx: &mut Grounder<'_, '_>, index: usize, term: &Term, scope: &Scope) -> Flow<Option<Vec<(Fluent, Term)>>> {
    let variable = &cx.fluents.variables[index];
    if let Term::Members(own, changes) = term
        && *own == index
    {
        let mut parts = Vec::new();
        changes.iter().for_each(|(fluent, truth)| term::put(&mut parts, *fluent, Term::Known(Value::Bool(*truth))));
        return Ok(Some(parts));
    }
    let term = term::narrow(cx, term, scope)?;
    let terms = match variable.parts {
        Parts::Whole => Some(vec![term]),
        Parts::Items | Parts::Fields(_) | Parts::Tiles => collections::parts(cx, &term),
        Parts::Members => collections::items(cx, &term, scope)?.map(|items| {
            let mut guards = vec![Term::FALSE; variable.keys.len()];
            for (guard, item) in items.iter() {
                let item = item.value().expect("the items of a set's term are known");
                match variable.keys.binary_search(item) {
                    Ok(place) => guards[place] = guard.clone(),
                    Err(_) if is_storable(cx, variable.place, item) => cx.new_values.push((index, item.clone())),
                    Err(_) => {}
                }
            }
            guards
        }),
    };
    Ok(terms.filter(|terms| terms.len() == variable.keys.len()).map(|terms| variable.fluents().zip(terms).collect()))
}

/// False if the write is always an error. Where it only may be, the condition is narrowed.
fn add_effect(cx: &mut Grounder<'_, '_>, operator: &mut Operator, fluent: Fluent, term: &Term) -> bool {
    let (fluents, variable) = (cx.fluents, cx.fluents.owner(fluent));
    let place_of = |cx: &mut Grounder<'_, '_>, value: &Value| {
        let place = variable.place_of(value);
        if place.is_none() && is_storable(cx, variable.place, value) {
            cx.new_values.push((fluents.index_of(variable.place).expect("it is a variable"), value.clone()));
            // Another pass will follow, and this one must go on to find the move's other new values.
            return Some(0);
        }
        place
    };
    let effect = match term {
        Term::Known(value) => {
            let Some(place) = place_of(cx, value) else { return false };
            let is_old = term::allowed(cx, &operator.condition, fluent).single() == Some(place);
            (!is_old).then_some(Effect::Constant(place))
        }
        Term::Of(source, table) => {
            let allowed = term::allowed(cx, &operator.condition, *source).clone();
            let pair = |old: u16| Some((old, place_of(cx, table[usize::from(old)].as_ref()?)?));
            let pairs: Vec<(u16, u16)> = allowed.iter().filter_map(pair).collect();
            if pairs.len() < allowed.len() {
                operator.condition.set(*source, pairs.iter().map(|(old, _)| *old).collect::<Values>());
            }
            match variable.fluents().contains(source) && pairs.iter().all(|(old, new)| old == new) {
                _ if pairs.is_empty() => return false,
                true => (*source != fluent).then_some(Effect::Copy(*source)),
                false => Some(Effect::Map(*source, pairs)),
            }
        }
        Term::Failed => return false,
        _ => {
            cx.lost.push(variable.place);
            None
        }
    };
    operator.effects.extend(effect.map(|effect| (fluent, effect)));
    true
}

/// Whether a move may end with this value in a place without an error.
fn is_storable(cx: &Grounder<'_, '_>, place: Place, value: &Value) -> bool {
    match value {
        Value::Cell(cell) => cx.fluents.shape.contains(*cell),
        Value::Tile(tile) if place == Place::Board => cx.evaluator.model.symbols.covers(*tile),
        _ => true,
    }
}
