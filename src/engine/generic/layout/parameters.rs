//! Chooses the forms of a kernel's parameters, so that the first run is specialised and later runs share one kernel.

use super::{FINITE, Form, Geometry};
use crate::engine::generic::kernel::Interval;
use crate::value::Value;

/// An int that has passed this is taken to have no bound.
const MAX_BOUND: i64 = 1 << 16;

/// The form for a value, given the form that its place had in the last kernel.
///
/// A value is a constant until it has been seen to change. Then an int gets the next range of a power of two, which may
/// still bound a counter, and a list or a set is read from the heap.
pub(crate) fn parameter_form(earlier: Option<&Form>, value: &Value, geometry: &Geometry) -> Form {
    let is_atom = super::is_atom(value);
    // A constant cell is compiled to its index, which holds for one shape only.
    let depends_on_shape = geometry.is_dynamic && has_cell(value);
    let old = match earlier {
        None if !depends_on_shape => return Form::Known(value.clone()),
        Some(Form::Known(old)) if old == value && !depends_on_shape => return Form::Known(value.clone()),
        None => Form::word_of(value, geometry),
        Some(Form::Known(old)) if is_atom && !depends_on_shape => Form::lift(old, geometry),
        Some(Form::Known(old)) if !depends_on_shape => Form::word_of(old, geometry),
        Some(Form::Known(_)) => Form::word_of(value, geometry),
        Some(old) => old.clone(),
    };
    let new = if is_atom { Form::Known(value.clone()) } else { Form::word_of(value, geometry) };
    match old.widened(old.join(&new, geometry), &mut rounded) {
        // A table of another shape, or an int beyond a register, need not box the values that come after it.
        Form::Boxed => Form::word_of(value, geometry),
        form => form,
    }
}

/// A `stretch` that takes both ends of a range to powers of two.
pub(crate) fn rounded(_old: Interval, new: Interval) -> Interval {
    let round =
        |end: i64| if end >= MAX_BOUND { FINITE.high } else { (end.max(1) as u64 + 1).next_power_of_two() as i64 - 1 };
    Interval::new(if new.low >= 0 { new.low.min(1) } else { -round(new.low.saturating_neg()) }, round(new.high))
}

fn has_cell(value: &Value) -> bool {
    match value {
        Value::Cell(_) | Value::Costs(_) | Value::Grid(_) => true,
        Value::List(_) | Value::Set(_) => value.items().take(16).any(|item| has_cell(&item)),
        Value::Record(_, fields) => fields.iter().any(has_cell),
        _ => false,
    }
}
