//! The ranges that a spec puts on what is read.

use super::Reader;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Binary, Expr, ExprKind};
use crate::value::Value;

impl<'a> Reader<'_, 'a> {
    /// Raises a doubt unless `range` holds `value`, which is called `name` and stands at `place`.
    pub(super) fn check_range(&mut self, name: &str, value: i64, place: Span, range: &'a Expr) -> Result<()> {
        let Some(fault) = self.breach(value, range)? else { return Ok(()) };
        let doubt = Diagnostic::input("out-of-range", format!("{name} is {value}, which is {fault}"));
        self.doubts.raise(doubt.at_input(place, fault).at(range.span, "the range"))
    }

    fn breach(&mut self, value: i64, range: &'a Expr) -> Result<Option<String>> {
        let value = Value::Int(value);
        // Only the ends are evaluated: as a list, `1..=1_000_000_000` would not fit.
        let ExprKind::Binary(operator @ (Binary::Range | Binary::RangeInclusive), first, end) = &range.kind else {
            let allowed = self.value(range)?;
            self.evaluator.budget.tick(allowed.count() as u64)?;
            return Ok((!allowed.items().any(|item| item == value)).then(|| "not among the allowed values".to_owned()));
        };
        let first = self.value(first)?;
        let last = match (operator, self.value(end)?) {
            (Binary::Range, Value::Int(end)) => end.checked_sub(1).map_or(Value::NegativeInfinity, Value::Int),
            (_, last) => last,
        };
        Ok(match (&first, &last) {
            _ if first <= value && value <= last => None,
            (Value::Int(least), _) if value < first => Some(format!("below {least}")),
            (_, Value::Int(greatest)) if value > last => Some(format!("above {greatest}")),
            _ => Some("outside an empty range".to_owned()),
        })
    }
}
