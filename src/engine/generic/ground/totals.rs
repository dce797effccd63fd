//! Counts, sums and sorts of many fluents, in the ways that goals use them.

use super::term::{self, Guarded, Scope, Term};
use super::{Flow, Grounder};
use crate::engine::generic::ir::{Expr, Op};
use crate::model::{Binary, Unary};
use crate::value::Value;

/// The value of an operation that ignores order, on one function of each fluent of a variable that is only ever
/// permuted. It is what it was at the start. That is how `count(boxes)` and `sort(stack)` are known.
pub(super) fn of_permuted(
    cx: &mut Grounder<'_, '_>,
    node: &Expr,
    items: &Guarded,
    scope: &Scope,
) -> Flow<Option<Term>> {
    let Some(&Op::Unary(op @ (Unary::Count | Unary::Sum | Unary::Min | Unary::Max | Unary::Sort))) = node.op() else {
        return Ok(None);
    };
    let Some((first_guard, first_item)) = items.first() else { return Ok(None) };
    let at_start = |term: &Term, first: &Term, fluent: usize| match (term, first) {
        (Term::Known(value), Term::Known(same)) if value == same => Some(value.clone()),
        (Term::Of(own, table), Term::Of(_, same)) if *own == fluent && table == same => {
            table[usize::from(cx.fluents.value_in(fluent, cx.start)?)].clone()
        }
        _ => None,
    };
    let listed = |variable: &usize| {
        let (fluents, mut values) = (cx.fluents.variables[*variable].fluents(), Vec::new());
        for (fluent, (guard, item)) in Some(fluents).filter(|own| own.len() == items.len())?.zip(items.iter()) {
            let value = if op == Unary::Count { Value::Int(0) } else { at_start(item, first_item, fluent)? };
            values.extend((at_start(guard, first_guard, fluent)? == Value::Bool(true)).then_some(value));
        }
        Some(Term::Known(Value::list(values)))
    };
    cx.permuted.iter().find_map(listed).map(|list| term::pointwise(cx, node, vec![list], &scope.condition)).transpose()
}

/// A comparison of a count or a sum with an int, if it asks only whether each term is at its least, or each at its most.
pub(super) fn compared(
    cx: &mut Grounder<'_, '_>,
    op: Binary,
    operands: [&Term; 2],
    scope: &Scope,
) -> Flow<Option<Term>> {
    let (node, list, other, is_first) = match operands {
        [Term::Apply(node, list), &Term::Known(Value::Int(other))] => (node, list, other, true),
        [&Term::Known(Value::Int(other)), Term::Apply(node, list)] => (node, list, other, false),
        _ => return Ok(None),
    };
    let (Some(&Op::Unary(total @ (Unary::Count | Unary::Sum))), [Term::List(items) | Term::Set(items)]) =
        (node.op(), &list[..])
    else {
        return Ok(None);
    };
    let one = Term::Known(Value::Int(1));
    let terms = || items.iter().map(|(guard, item)| (guard, if total == Unary::Count { &one } else { item }));
    let Some(ranges) = terms().map(|(guard, item)| range(guard, item)).collect::<Option<Vec<[i64; 2]>>>() else {
        return Ok(None);
    };
    let [least, most] = [0, 1].map(|end| ranges.iter().map(|own| i128::from(own[end])).sum::<i128>());
    let accepts = |total: i128| {
        let order = if is_first { total.cmp(&other.into()) } else { i128::from(other).cmp(&total) };
        match op {
            Binary::Equal => Some(order.is_eq()),
            Binary::NotEqual => Some(order.is_ne()),
            Binary::Less => Some(order.is_lt()),
            Binary::LessOrEqual => Some(order.is_le()),
            _ => None,
        }
    };
    // The result throughout a range of totals, if there is just one. It can change only at `other`.
    let throughout = |low: i128, high: i128| {
        accepts(low)
            .filter(|own| [high, i128::from(other).clamp(low, high)].iter().all(|more| accepts(*more) == Some(*own)))
    };
    let (end, elsewhere) = match throughout(least, most) {
        Some(truth) => return Ok(Some(Term::Known(Value::Bool(truth)))),
        None if accepts(least).is_none() => return Ok(None),
        None if let Some(truth) = throughout(least + 1, most) => (0, truth),
        None if let Some(truth) = throughout(least, most - 1) => (1, truth),
        None => return Ok(None),
    };
    let (equal, mut at_end) = (term::test(cx, Op::Binary(Binary::Equal)), Vec::new());
    for ((guard, item), range) in terms().zip(ranges) {
        let is_there =
            term::pointwise(cx, &equal, vec![item.clone(), Term::Known(Value::Int(range[end]))], &scope.condition)?;
        let is_absent = if range[end] == 0 { guard.clone().not() } else { Term::FALSE };
        at_end.push(Term::any([is_absent, Term::all([guard.clone(), is_there])]));
    }
    Ok(Some(if elsewhere { Term::all(at_end).not() } else { Term::all(at_end) }))
}

/// The least and the most that an item may add to a sum.
fn range(guard: &Term, item: &Term) -> Option<[i64; 2]> {
    let values: Vec<&Value> = match item {
        Term::Known(value) => vec![value],
        Term::Of(_, table) => table.iter().flatten().collect(),
        _ => return None,
    };
    let ints = values.into_iter().map(|own| if let Value::Int(int) = own { Some(*int) } else { None });
    let ints: Vec<i64> = ints.chain((guard.truth() != Some(true)).then_some(Some(0))).collect::<Option<_>>()?;
    Some([*ints.iter().min()?, *ints.iter().max()?])
}
