//! Walks an expression.

use std::sync::Arc;

use super::collections::Range;
use super::operators::accepts;
use super::scan::tile_of;
use super::statement::Exit;
use super::{Evaluator, Site, State, VACANT, binary, boxes, print, regions, set_of, ternary, unary};
use crate::diagnostic::Result;
use crate::model::{Binary, Expr, ExprKind, Pattern, Scan, Ternary, Type, Unary};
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
                Some((op, a, b)) if op != Binary::Bit => accepts(op, a.cmp(&b)),
                _ => self.read(condition, state, |value| matches!(value, Value::Bool(true)))?,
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
                if matches!(body.kind, ExprKind::Block(_))
                    && let Some(value) = self.offer_call(expr, state)?
                {
                    return Ok(value);
                }
                for (local, argument) in arguments {
                    self.locals[*local] = self.value(argument, state)?;
                }
                let value = self.value(body, state)?;
                // A set left behind here would be shared, and so copied by the next `+=`.
                for (local, _) in arguments.iter().filter(|(_, argument)| !argument.ty.is_scalar()) {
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
            ExprKind::Changed => Value::Bool(self.has_changed(state)?),
            ExprKind::Board => Value::Grid(Arc::clone(&state.board)),
            ExprKind::Ternary(Ternary::Region, operands)
                if let ExprKind::Scan(Scan::Cells, pattern) = &operands[1].kind =>
            {
                self.region(&operands[0], pattern, &operands[2], &site, state)?
            }
            ExprKind::Ternary(op, operands) => {
                let [a, b, c] = &**operands;
                ternary(*op, [self.value(a, state)?, self.value(b, state)?, self.value(c, state)?], &site)?
            }
            ExprKind::Record(fields) => {
                let Type::Record(id, _) = expr.ty else { unreachable!("checked to be a record: {:?}", expr.ty) };
                Value::Record(id, Arc::new(self.values(fields, state)?))
            }
            // A function changes no state, so a copy serves.
            ExprKind::Block(block) => match self.run(block, &mut state.clone())? {
                Some(Exit::Return(Some(value))) => value,
                _ => unreachable!("checked to return a value"),
            },
            ExprKind::Recursive(function, arguments) => {
                if self.recursions.may_offer(function)
                    && let Some(value) = self.offer_call(expr, state)?
                {
                    return Ok(value);
                }
                let arguments = self.values(arguments, state)?;
                self.call_recursive(function, arguments, expr.span, state)?
            }
            ExprKind::Recurse(copy, arguments) => {
                let arguments = self.values(arguments, state)?;
                self.recurse(*copy, arguments, expr.span, state)?
            }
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
            ExprKind::Seek(_) | ExprKind::Take(..) => unreachable!("it is run by its statement"),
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

    /// `region(cell, pattern, links)`, without looking at the rest of the board.
    fn region(&mut self, cell: &Expr, pattern: &Pattern, links: &Expr, site: &Site, state: &State) -> Result<Value> {
        let (cell, tiles, links) =
            (self.read(cell, state, Value::point)?, self.tiles(pattern, state)?, self.value(links, state)?);
        if regions::has_no_pairs(&links) {
            return regions::flood(
                cell,
                |cell| state.board.get(cell).is_some_and(|tile| tiles.contains(tile)),
                &links,
                site,
            );
        }
        regions::region(cell, &Value::Set(Arc::new(state.board.cells(&tiles))), &links, site)
    }

    pub(super) fn values(&mut self, items: &[Expr], state: &State) -> Result<Vec<Value>> {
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
    pub(super) fn among_unlisted(&mut self, item: &Value, items: &Expr, state: &State) -> Result<Option<bool>> {
        match &items.kind {
            ExprKind::Scan(Scan::Cells, pattern) => self.is(tile_of(item, &state.board), pattern, state).map(Some),
            ExprKind::Binary(Binary::Box, a, b) => {
                let [least, greatest] =
                    boxes::between(self.read(a, state, Value::point)?, self.read(b, state, Value::point)?);
                let cell = item.point();
                Ok(Some(boxes::between(least, cell)[0] == least && boxes::between(greatest, cell)[1] == greatest))
            }
            _ => Ok(self.range(items, state)?.map(|range| range.contains(item))),
        }
    }
}
