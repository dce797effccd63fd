//! Expressions.

use super::each::is_range;
use super::flow::{Saved, Test};
use super::tables::Derived;
use super::{Flow, Slot, Specialiser, Status, Stop, Term};
use crate::engine::generic::kernel::{Alu, Interval};
use crate::engine::generic::layout::Kind;
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::usage;
use crate::model::{Binary, Expr, ExprKind, Fold, Place, Type, Unary};
use crate::value::{TileKind, Value};

impl Specialiser<'_, '_> {
    /// Specialises an expression, or else leaves it to the evaluator as the kernel runs.
    pub(super) fn expr(&mut self, expr: &Expr) -> Flow<Term> {
        match &expr.kind {
            ExprKind::Const(value) => return Ok(Term::Known(value.clone())),
            ExprKind::Global(global) => return Ok(Term::Known(self.evaluator.globals[*global].clone())),
            ExprKind::Local(local) => return Ok(self.get(Slot::Place(Place::Local(*local)))),
            ExprKind::Var(var) => return Ok(self.get(Slot::Place(Place::Var(*var)))),
            _ => self.spend_effort()?,
        }
        let (saved, outer) = (self.save(), std::mem::replace(&mut self.span, expr.span));
        let result = match self.compound(expr) {
            Err(Stop::Declined(obstacle)) => self.instead(&saved, obstacle, expr),
            done => done,
        };
        self.span = outer;
        result
    }

    /// Takes back a failed attempt at an expression, and has the evaluator compute it.
    pub(super) fn instead(&mut self, saved: &Saved, obstacle: Obstacle, expr: &Expr) -> Flow<Term> {
        self.restore(saved);
        self.spend_effort()?;
        if let Some(known) = self.closed(expr)? {
            return Ok(known);
        }
        self.observed.evaluated.push(obstacle);
        self.call_evaluator(expr)
    }

    fn compound(&mut self, expr: &Expr) -> Flow<Term> {
        match &expr.kind {
            ExprKind::Spent => {
                let spent = self.spent.expect("only a deadline reads `spent`");
                Ok(Term::Scalar(Kind::Int, self.finite(spent)?))
            }
            ExprKind::Measure(measure) => self.derived(Derived::Measure(*measure), expr),
            ExprKind::Unary(op @ (Unary::Sum | Unary::Min | Unary::Max), list) => match self.closed(expr)? {
                Some(known) => Ok(known),
                None => self.reduce_list(*op, list),
            },
            ExprKind::Binary(Binary::In, item, items) if is_range(items) || matches!(items.kind, ExprKind::If(..)) => {
                self.expr(item).and_then(|item| self.among(&item, items))
            }
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Field(..) | ExprKind::Point(_) => {
                self.operator(expr)
            }
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Fold(Fold::Any | Fold::All, ..) => self.truth(expr),
            ExprKind::If(condition, yes, no) => {
                self.choose(Test::Holds(condition), &mut |this, truth| this.expr(if truth { yes } else { no }))
            }
            ExprKind::Else(first, second) => self.or_else(first, second),
            ExprKind::Is(subject, pattern) => {
                let flag = self.is(subject, pattern)?;
                Ok(self.term(Kind::Bool, flag))
            }
            ExprKind::Scan(scan, pattern) => self.scan(expr, *scan, pattern),
            ExprKind::List(items) => Ok(Term::list(items.iter().map(|item| self.expr(item)).collect::<Flow<_>>()?)),
            ExprKind::Set(_) | ExprKind::Fold(..) if let Some(known) = self.closed(expr)? => Ok(known),
            ExprKind::Set(items) => items.iter().try_fold(Term::Known(Value::set([])), |set, item| {
                let item = self.expr(item)?;
                self.insert(set, &item)
            }),
            ExprKind::Fold(fold, clauses, item) => self.fold(*fold, clauses, item),
            ExprKind::Call(arguments, body) => self.scoped(|this| {
                this.bind_arguments(arguments)?;
                this.expr(body)
            }),
            _ => self.decline("text is built by the evaluator"),
        }
    }

    /// `item in items`, without making a range into a list, or two lists into one term.
    fn among(&mut self, item: &Term, items: &Expr) -> Flow<Term> {
        let flag = match &items.kind {
            ExprKind::If(condition, yes, no) => {
                return self
                    .choose(Test::Holds(condition), &mut |this, truth| this.among(item, if truth { yes } else { no }));
            }
            _ if is_range(items) => self.in_range(item.clone(), items)?,
            _ => self.expr(items).and_then(|items| self.contains(items, item))?,
        };
        Ok(self.term(Kind::Bool, flag))
    }

    fn or_else(&mut self, first: &Expr, second: &Expr) -> Flow<Term> {
        let first = self.expr(first)?;
        let int = self.reg(first)?;
        let is_infinite = self.is_infinite(int);
        self.choose(Test::Flag(is_infinite), &mut |this, truth| {
            if truth { this.expr(second) } else { Ok(this.term(Kind::Int, int)) }
        })
    }

    fn operator(&mut self, expr: &Expr) -> Flow<Term> {
        let children = expr.children();
        let mut operands = children.iter().map(|child| self.expr(child)).collect::<Flow<Vec<Term>>>()?;
        // Cells and tiles stay in registers, where tests on them narrow their ranges.
        let is_tabulated = |(operand, child): (&Term, &&Expr)| {
            matches!(operand, Term::Known(_)) || !matches!(child.ty, Type::Cell | Type::Tile)
        };
        if !usage::looks_at_board(expr)
            && operands.iter().zip(&children).all(is_tabulated)
            && let Some(term) = self.tabulate(expr, &operands)?
        {
            return Ok(term);
        }
        let last = operands.pop().expect("an operator has an operand");
        match (&expr.kind, operands.pop()) {
            (ExprKind::Unary(op, _), _) => self.unary(expr, *op, last),
            (ExprKind::Binary(op, ..), Some(first)) => self.binary(*op, first, last, &expr.ty),
            (ExprKind::Point(_), Some(row)) => {
                let mut part = |part: Term| self.reg(part).and_then(|part| self.finite(part));
                Ok(Term::Point {
                    is_cell: expr.ty == Type::Cell,
                    parts: [part(operands.remove(0))?, part(row)?, part(last)?],
                })
            }
            _ => self.decline("which record this is varies"),
        }
    }

    fn unary(&mut self, expr: &Expr, op: Unary, operand: Term) -> Flow<Term> {
        let (kind, result) = match op {
            Unary::Layer
            | Unary::Row
            | Unary::Col
            | Unary::Left
            | Unary::Right
            | Unary::Back
            | Unary::Axis
            | Unary::Wrap => {
                return self.point_unary(op, &operand);
            }
            Unary::Inside => (Kind::Bool, self.inside(&operand)?),
            Unary::Open => (Kind::Bool, self.is_open(&operand)?),
            Unary::TileAt => {
                let index = self.index_on_grid(&operand)?;
                let code = self.tile_at(index, [0; 3]);
                (Kind::Tile(self.board.kind()), self.finite(code)?)
            }
            Unary::Count => match self.spread(operand)? {
                Term::Bits(universe, words) => {
                    let count = self.count_bits(&words);
                    (Kind::Int, self.code.narrow(count, Interval::below(universe.len() + 1)))
                }
                list => return Ok(Term::int(self.items(list)?.len() as i64)),
            },
            Unary::Sort | Unary::Join | Unary::Sum | Unary::Min | Unary::Max => {
                return self.decline("lists are sorted and joined by the evaluator");
            }
            _ => match (op, self.scalar(operand)?) {
                (Unary::Not, (kind, flag)) => (kind, self.code.not(flag)),
                (Unary::Negate, (kind, int)) => (kind, self.negate(int)),
                (Unary::Abs, (kind, int)) => (kind, self.abs(int)),
                (Unary::Value, (Kind::Tile(kind), code)) => (Kind::Int, self.tile_value(kind, code)?),
                (Unary::Dir, (Kind::Tile(kind), code)) => {
                    let tiles = self.enumerated(kind, code)?;
                    return Ok(self.tabulate(expr, &[tiles])?.expect("the tiles are few"));
                }
                (_, (_, int)) => (Kind::Tile(TileKind::Number), self.finite(int)?),
            },
        };
        Ok(self.term(kind, result))
    }

    pub(super) fn binary(&mut self, op: Binary, a: Term, b: Term, ty: &Type) -> Flow<Term> {
        let flag = match op {
            Binary::Shift => return self.shift(a, &b, 1, *ty == Type::Cell),
            Binary::Unshift => return self.shift(a, &b, -1, *ty == Type::Cell),
            Binary::Scale => return self.reg(b).and_then(|factor| self.scale(&a, factor)),
            Binary::Index => return self.item_at(a, b),
            Binary::Lookup => return self.table_at(&a, &b),
            Binary::Concat => return Ok(Term::list([self.items(a)?, self.items(b)?].concat())),
            Binary::Insert => return self.insert(a, &b),
            Binary::Remove => return self.remove(a, &b),
            Binary::Union | Binary::Difference => return self.combine(a, b, op == Binary::Union),
            Binary::Range | Binary::RangeInclusive | Binary::Ray => {
                return self.decline("the length of this list varies");
            }
            Binary::Min | Binary::Max if *ty != Type::Int => {
                let is_less = self.compare(Binary::Less, a.clone(), b.clone())?;
                return if op == Binary::Min { self.select(is_less, &a, &b) } else { self.select(is_less, &b, &a) };
            }
            Binary::In => self.contains(b, &a)?,
            Binary::Equal => self.equal(a, b)?,
            Binary::NotEqual => self.equal(a, b).map(|same| self.code.not(same))?,
            Binary::Less | Binary::LessOrEqual | Binary::Greater | Binary::GreaterOrEqual => self.compare(op, a, b)?,
            _ => return self.arithmetic(op, a, b),
        };
        Ok(self.term(Kind::Bool, flag))
    }

    fn arithmetic(&mut self, op: Binary, a: Term, b: Term) -> Flow<Term> {
        let (a, b) = (self.reg(a)?, self.reg(b)?);
        let result = match op {
            Binary::Add => self.add(a, b)?,
            Binary::Subtract => self.subtract(a, b)?,
            Binary::Multiply => self.multiply(a, b)?,
            Binary::Divide => self.divide(a, b)?.0,
            Binary::Remainder => {
                self.observed.thresholds.extend(self.code.value(b).map(|divisor| divisor.saturating_sub(1)));
                self.divide(a, b)?.1
            }
            _ => {
                self.note_thresholds([a, b]);
                self.code.compute(if op == Binary::Min { Alu::Min } else { Alu::Max }, a, b)
            }
        };
        Ok(self.term(Kind::Int, result))
    }

    /// `collection[place]`
    fn item_at(&mut self, collection: Term, place: Term) -> Flow<Term> {
        let place = self.reg(place)?;
        if let Term::Known(all) = &collection {
            self.check(Alu::Below, place, all.count() as i64)?;
            return if all.count() == 0 {
                self.exit(Status::Fault)
            } else {
                Ok(self.choice(place, all.items().collect()))
            };
        }
        match (self.spread(collection)?, self.code.value(place)) {
            (Term::Bits(universe, mut words), Some(place @ 0..=8)) => {
                (0..place).for_each(|_| words = self.without_least(&words));
                let is_there = self.any_bit(&words);
                self.exit_unless(is_there, Status::Fault)?;
                self.least_member(&universe, &words)
            }
            (list, _) => {
                let mut items = self.items(list)?;
                self.check(Alu::Below, place, items.len() as i64)?;
                let Some(last) = items.pop() else { return self.exit(Status::Fault) };
                items.iter().enumerate().try_fold(last, |rest, (own, item)| {
                    let is_it = self.code.with(Alu::Equal, place, own as i64);
                    self.select(is_it, item, &rest)
                })
            }
        }
    }
}
