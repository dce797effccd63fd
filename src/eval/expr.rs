//! Walks an expression.

use std::sync::Arc;

use super::collections::Range;
use super::operators::accepts;
use super::scan::tile_of;
use super::{Evaluator, State, VACANT, binary, print, set_of, unary};
use crate::diagnostic::Result;
use crate::model::{Binary, Expr, ExprKind, Scan, Type, Unary};
use crate::value::{Point, Value};

impl Evaluator<'_> {
    /// Evaluates an expression. Unless it holds a query, it need not be part of the model.
    #[inline]
    pub(crate) fn value(&mut self, expr: &Expr, state: &State) -> Result<Value> {
        match self.stored(expr, state) {
            Some(value) => Ok(value.clone()),
            None => self.compound(expr, state),
        }
    }

    /// The value of a constant or a name, where it lies. Copying values is most of what a walk costs.
    #[inline]
    pub(super) fn stored<'v>(&'v self, expr: &'v Expr, state: &'v State) -> Option<&'v Value> {
        match &expr.kind {
            ExprKind::Const(value) => Some(value),
            ExprKind::Global(global) => Some(&self.globals[*global]),
            ExprKind::Local(local) => Some(&self.locals[*local]),
            ExprKind::Var(var) => state.vars.get(*var),
            _ => None,
        }
    }

    /// Evaluates `expr` and reads something off its value, which is not copied if it is stored.
    #[inline(always)]
    pub(super) fn read<T>(&mut self, expr: &Expr, state: &State, read: impl Fn(&Value) -> T) -> Result<T> {
        match self.stored(expr, state) {
            Some(value) => Ok(read(value)),
            None => self.compound(expr, state).map(|value| read(&value)),
        }
    }

    /// The operands of `expr`, if it is an operator between two stored finite ints.
    #[inline]
    pub(super) fn stored_ints(&self, expr: &Expr, state: &State) -> Option<(Binary, i64, i64)> {
        let ExprKind::Binary(op, a, b) = &expr.kind else { return None };
        match (self.stored(a, state)?, self.stored(b, state)?) {
            (Value::Int(a), Value::Int(b)) => Some((*op, *a, *b)),
            _ => None,
        }
    }

    pub(crate) fn holds(&mut self, condition: &Expr, state: &State) -> Result<bool> {
        Ok(match &condition.kind {
            ExprKind::And(a, b) => self.holds(a, state)? && self.holds(b, state)?,
            ExprKind::Or(a, b) => self.holds(a, state)? || self.holds(b, state)?,
            ExprKind::Unary(Unary::Not, a) => !self.holds(a, state)?,
            ExprKind::Is(subject, pattern) => {
                let found = self.read(subject, state, |subject| tile_of(subject, &state.board))?;
                self.is(found, pattern, state)?
            }
            _ => match self.stored_ints(condition, state) {
                Some((op, a, b)) => accepts(op, a.cmp(&b)),
                None => self.read(condition, state, |value| matches!(value, Value::Bool(true)))?,
            },
        })
    }

    fn compound(&mut self, expr: &Expr, state: &State) -> Result<Value> {
        match &expr.kind {
            ExprKind::Unary(op, a) => unary(*op, self.value(a, state)?, &self.site(expr, &state.board)),
            ExprKind::Binary(op, a, b) => {
                let a = self.value(a, state)?;
                if *op == Binary::In
                    && let Some(found) = self.among_unlisted(&a, b, state)?
                {
                    return Ok(Value::Bool(found));
                }
                binary(*op, a, self.value(b, state)?, &self.site(expr, &state.board))
            }
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Is(..) => self.holds(expr, state).map(Value::Bool),
            ExprKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition, state)? { then } else { otherwise };
                self.value(chosen, state)
            }
            ExprKind::Call(arguments, body) => {
                for (local, argument) in arguments {
                    self.locals[*local] = self.value(argument, state)?;
                }
                let value = self.value(body, state)?;
                // A set left behind here would be shared, and so copied by the next `+=`.
                for (local, _) in arguments.iter().filter(|(_, argument)| argument.ty.item().is_some()) {
                    self.locals[*local] = VACANT;
                }
                Ok(value)
            }
            _ => self.rare(expr, state),
        }
    }

    /// Kept apart so that the common operators recurse through a small stack frame.
    #[inline(never)]
    fn rare(&mut self, expr: &Expr, state: &State) -> Result<Value> {
        let site = self.site(expr, &state.board);
        Ok(match &expr.kind {
            ExprKind::Var(var) => self.sole_start(expr.span, "this variable has no single value")?.swap_remove(*var),
            ExprKind::Spent => Value::Int(self.spent),
            ExprKind::Measure(measure) => self.measure(*measure, &site)?,
            ExprKind::Else(first, fallback) => match self.value(first, state)? {
                value if value.is_infinite() => self.value(fallback, state)?,
                value => value,
            },
            ExprKind::Scan(scan, pattern) => self.scan(*scan, pattern, &site, state)?,
            ExprKind::Point(parts) => {
                let mut coordinates = [0; 3];
                for (coordinate, part) in coordinates.iter_mut().zip(&**parts) {
                    let value = self.value(part, state)?;
                    *coordinate = self.site(part, &state.board).finite(&value, "be a coordinate")?;
                }
                let point = Point::from(coordinates);
                if expr.ty == Type::Cell { Value::Cell(point) } else { Value::Dir(point) }
            }
            ExprKind::List(items) => Value::List(Arc::new(self.values(items, state)?)),
            ExprKind::Set(items) => {
                let items = self.values(items, state)?;
                Value::Set(Arc::new(site.charged(|budget| set_of(items, budget))?))
            }
            ExprKind::Text(parts) => {
                let mut text = String::new();
                for part in parts {
                    print::append(&mut text, &self.value(part, state)?, &site)?;
                }
                Value::Text(Arc::from(text))
            }
            ExprKind::Field(record, field) => match self.value(record, state)? {
                Value::Record(_, fields) => fields[*field].clone(),
                other => unreachable!("checked to be a record: {other:?}"),
            },
            ExprKind::Fold(fold, clauses, item) => self.fold(expr, *fold, clauses, item, state)?,
            ExprKind::Query(_) => self.query(expr, state)?,
            ExprKind::Trail(asked) => self.trail(asked, &site, state)?,
            ExprKind::Seek(_) => unreachable!("a `seek` is run by its statement"),
            ExprKind::Const(_) | ExprKind::Global(_) | ExprKind::Local(_) => unreachable!("its value is stored"),
            ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Is(..)
            | ExprKind::If(..)
            | ExprKind::Call(..) => unreachable!("`compound` evaluates it"),
        })
    }

    fn values(&mut self, items: &[Expr], state: &State) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(self.value(item, state)?);
        }
        Ok(values)
    }

    /// The range that `expr` writes out, or `None` if it is another kind of expression.
    #[inline]
    pub(super) fn range(&mut self, expr: &Expr, state: &State) -> Result<Option<Range>> {
        let ExprKind::Binary(op @ (Binary::Range | Binary::RangeInclusive), first, end) = &expr.kind else {
            return Ok(None);
        };
        let (first, end) = (self.value(first, state)?, self.value(end, state)?);
        Range::new(*op, &first, &end, &self.site(expr, &state.board)).map(Some)
    }

    /// `item in items`, where that can be told without making `items`.
    fn among_unlisted(&mut self, item: &Value, items: &Expr, state: &State) -> Result<Option<bool>> {
        match &items.kind {
            ExprKind::Scan(Scan::Cells, pattern) => self.is(tile_of(item, &state.board), pattern, state).map(Some),
            _ => Ok(self.range(items, state)?.map(|range| range.contains(item))),
        }
    }
}
