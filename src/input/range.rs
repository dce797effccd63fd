//! The ranges that a spec puts on what is read.

use std::rc::Rc;

use super::{Reader, wording};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Binary, Expr, ExprKind, ReadRange};
use crate::value::Value;

/// The ints or tiles that a range holds.
pub(super) enum Allowed {
    /// Both ends are included. Only they are evaluated: as a list, `1..=1_000_000_000` would not fit.
    Between(Value, Value),
    /// Ascending.
    Among(Vec<Value>),
}

/// The ranges that have been evaluated for the list under way, and are the same for all its items.
pub(super) type KnownRanges<'a> = Vec<(&'a ReadRange, Rc<Allowed>)>;

impl Allowed {
    pub(super) fn contains(&self, value: &Value) -> bool {
        match self {
            Allowed::Between(first, last) => first <= value && value <= last,
            Allowed::Among(values) => values.binary_search(value).is_ok(),
        }
    }

    /// How `value` misses the range.
    fn fault(&self, value: &Value) -> String {
        match self {
            Allowed::Between(Value::Int(least), _) if *value < Value::Int(*least) => format!("below {least}"),
            Allowed::Between(_, Value::Int(most)) if *value > Value::Int(*most) => format!("above {most}"),
            Allowed::Between(..) => "outside an empty range".to_owned(),
            Allowed::Among(_) => "not among the allowed values".to_owned(),
        }
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn allowed(&mut self, range: &'a ReadRange) -> Result<Rc<Allowed>> {
        if let Some((_, allowed)) = self.ranges.iter().find(|(known, _)| std::ptr::eq(*known, range)) {
            return Ok(Rc::clone(allowed));
        }
        let allowed = Rc::new(self.evaluate_range(&range.values)?);
        if !range.uses_fields {
            self.ranges.push((range, Rc::clone(&allowed)));
        }
        Ok(allowed)
    }

    /// Raises a doubt unless `range` holds `value`, which stands at `place`. `name` says what the value is.
    pub(super) fn check_range(
        &mut self,
        name: impl std::fmt::Display,
        value: &Value,
        place: Span,
        range: &'a ReadRange,
    ) -> Result<()> {
        let allowed = self.allowed(range)?;
        if allowed.contains(value) || self.doubts.has("out-of-range", range.values.span) {
            return Ok(());
        }
        self.doubts.raise(out_of_range(name, value, place, &allowed, range.values.span))
    }

    /// Checks the size of a grid that was measured, given its last row and its widest.
    pub(super) fn check_limits(&mut self, limits: Option<&'a [Expr; 2]>, sides: [(usize, Span); 2]) -> Result<()> {
        let names = ["the number of rows", "the number of columns"];
        for ((range, (side, place)), name) in limits.into_iter().flatten().zip(sides).zip(names) {
            let (allowed, side) = (self.evaluate_range(range)?, Value::Int(side as i64));
            if !allowed.contains(&side) {
                self.doubts.raise(out_of_range(name, &side, place, &allowed, range.span))?;
            }
        }
        Ok(())
    }

    fn evaluate_range(&mut self, range: &'a Expr) -> Result<Allowed> {
        if let ExprKind::Binary(operator @ (Binary::Range | Binary::RangeInclusive), first, end) = &range.kind
            && let first @ (Value::Int(_) | Value::Infinity | Value::NegativeInfinity) = self.value(first)?
        {
            let last = match (operator, self.value(end)?) {
                (Binary::Range, Value::Int(end)) => end.checked_sub(1).map_or(Value::NegativeInfinity, Value::Int),
                (_, last) => last,
            };
            return Ok(Allowed::Between(first, last));
        }
        let mut values: Vec<Value> = self.value(range)?.items().collect();
        self.evaluator.budget.tick(values.len() as u64)?;
        values.sort_unstable();
        Ok(Allowed::Among(values))
    }
}

fn out_of_range(
    name: impl std::fmt::Display,
    value: &Value,
    place: Span,
    allowed: &Allowed,
    range: Span,
) -> Diagnostic {
    let shown = match value {
        Value::Tile(tile) => wording::tile(*tile),
        Value::Int(number) => number.to_string(),
        other => unreachable!("only ints and tiles have ranges: {other:?}"),
    };
    let fault = allowed.fault(value);
    Diagnostic::input("out-of-range", format!("{name} is {shown}, which is {fault}"))
        .at_input(place, fault)
        .at(range, "the range")
}
