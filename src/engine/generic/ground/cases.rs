//! Splitting a condition into the cases that decide a term.

use rustc_hash::FxHashMap;

use super::term::{self, Scope, Term};
use super::{Condition, Flow, Fluent, Grounder, Stop, Values};
use crate::value::Value;

/// A term of several fluents is `Unknown` if they have more combinations than this, and so is a test with more cases.
pub(super) const MAX_CASES: usize = 1 << 12;

/// Gives `Known`, `Failed` or `Unknown`, or else stops to split.
pub(super) fn force(cx: &mut Grounder<'_, '_>, term: &Term, scope: &Scope) -> Flow<Term> {
    let term = term::narrow(cx, term, scope)?;
    if matches!(term, Term::Known(_) | Term::Failed | Term::Unknown) {
        return Ok(term);
    }
    let (mut first, mut sizes, mut has_unknown) =
        (None::<(usize, Fluent, _)>, FxHashMap::<Fluent, usize>::default(), false);
    term.walk(&mut |part| {
        has_unknown |= matches!(part, Term::Unknown);
        if let Term::Of(fluent, table) = part {
            let is_test = matches!(table.iter().flatten().next(), Some(Value::Bool(_)));
            let size = if is_test { 2 } else { term::allowed(cx, &scope.condition, *fluent).len() };
            // The fewest cases come first, since each may make tests of the other fluents.
            if first.is_none_or(|(least, ..)| size < least) {
                first = Some((size, *fluent, table));
            }
            sizes.entry(*fluent).and_modify(|most| *most = size.max(*most)).or_insert(size);
        }
    });
    let is_large = sizes.len() > 1 && sizes.values().fold(1, |all: usize, own| all.saturating_mul(*own)) > MAX_CASES;
    let Some((_, fluent, table)) = first.filter(|_| !is_large && !has_unknown) else { return Ok(term::unknown(cx)) };
    // The values that raise an error make a case too, since this may be the side of an `if` that is not evaluated.
    let mut classes = std::collections::BTreeMap::<&Option<Value>, Values>::new();
    for place in term::allowed(cx, &scope.condition, fluent).iter() {
        classes.entry(&table[usize::from(place)]).or_default().insert(place);
    }
    cx.effort.spend(table.len() + classes.len() * (8 + scope.condition.len()))?;
    Err(Stop::Split(classes.into_values().map(|values| scope.condition.clone().with(fluent, values)).collect()))
}

/// Conditions, perhaps overlapping, that cover each state in which `condition` holds and the test gives `truth`.
pub(super) fn cases(cx: &mut Grounder<'_, '_>, test: &Term, truth: bool, condition: Condition) -> Flow<Vec<Condition>> {
    cx.effort.spend(4)?;
    Ok(match test {
        Term::Known(value) if *value == Value::Bool(truth) => vec![condition],
        Term::Known(_) | Term::Failed => Vec::new(),
        Term::Unknown => vec![condition],
        Term::Of(fluent, table) => {
            let old = term::allowed(cx, &condition, *fluent);
            let new: Values = old.iter().filter(|own| table[usize::from(*own)] == Some(Value::Bool(truth))).collect();
            cx.effort.spend(old.len() / 4)?;
            match new {
                _ if new.is_empty() => Vec::new(),
                _ if new == *old => vec![condition],
                _ => vec![condition.with(*fluent, new)],
            }
        }
        Term::Not(inner) => cases(cx, inner, !truth, condition)?,
        Term::All(parts) if truth => all_hold(cx, parts, condition)?,
        Term::All(parts) => {
            let mut found = Vec::<Condition>::new();
            for part in parts.iter() {
                cx.effort.spend(condition.len())?;
                let own = cases(cx, part, false, condition.clone())?;
                if own.contains(&condition) {
                    return Ok(vec![condition]);
                }
                for own in own {
                    match found.last().and_then(|last| own.union(last)) {
                        Some(both) => *found.last_mut().expect("there is one") = both,
                        None => found.push(own),
                    }
                }
                if found.len() > MAX_CASES {
                    term::unknown(cx);
                    return Ok(vec![condition]);
                }
            }
            found
        }
        _ => {
            let scope = Scope { condition, ..Scope::default() };
            let split = term::narrow(cx, test, &scope).and_then(|simple| match simple {
                Term::If(_) | Term::Apply(..) => force(cx, &simple, &scope),
                _ => Ok(simple),
            });
            match split {
                Ok(simple) => cases(cx, &simple, truth, scope.condition)?,
                Err(Stop::Split(narrower)) => {
                    let found: Flow<Vec<_>> = narrower.into_iter().map(|own| cases(cx, test, truth, own)).collect();
                    found?.concat()
                }
                Err(stop) => return Err(stop),
            }
        }
    })
}

/// A part that would make too many cases is passed over, which only widens the result.
fn all_hold(cx: &mut Grounder<'_, '_>, parts: &[Term], condition: Condition) -> Flow<Vec<Condition>> {
    let mut found = vec![condition];
    for part in parts {
        let mut narrower = Vec::new();
        for own in &found {
            cx.effort.spend(own.len())?;
            narrower.extend(cases(cx, part, true, own.clone())?);
            if narrower.len() > MAX_CASES {
                break;
            }
        }
        if narrower.len() > MAX_CASES {
            term::unknown(cx);
        } else {
            found = narrower;
        }
    }
    Ok(found)
}
