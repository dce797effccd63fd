//! Leaving work to the evaluator: now, when all is known, or as the kernel runs, when it cannot be specialised.

use std::sync::Arc;

use super::{Flow, Operation, SCRATCH, Site, Slot, Specialiser, Status, Stop, Term};
use crate::diagnostic::{Cause, Result};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Kind};
use crate::engine::generic::usage;
use crate::eval::State;
use crate::model::{Expr, ExprKind, Place, Type};
use crate::value::{TileKind, Value};

/// The most combinations of operands for which an operator is tabulated.
const MAX_TABULATED: usize = 4096;

impl Specialiser<'_, '_> {
    pub(super) fn site(&mut self, site: Site) -> u32 {
        self.sites.push(site);
        self.sites.len() as u32 - 1
    }

    /// Returns what the host returned, which is not negative.
    pub(super) fn call_site(&mut self, site: u32, arguments: &[Reg]) -> Flow<Reg> {
        if arguments.len() > SCRATCH {
            return self.decline("this needs too many values at once");
        }
        for (place, argument) in arguments.iter().enumerate() {
            let place = self.code.constant(place as i64);
            self.code.store(Array::Buffer(Buffer::Scratch), 8, place, *argument);
        }
        let result = self.code.call(site);
        self.check(Alu::BelowOrEqual, result, i64::MAX)?;
        Ok(result)
    }

    /// Reads the first words of a buffer.
    pub(super) fn read(&mut self, buffer: Buffer, ranges: &[Interval]) -> Vec<Reg> {
        let mut load = |(place, range): (usize, &Interval)| {
            let place = self.code.constant(place as i64);
            self.code.load(Array::Buffer(buffer), 8, place, *range)
        };
        ranges.iter().enumerate().map(&mut load).collect()
    }

    /// The result of an operation, as a term and as its registers.
    pub(super) fn call(&mut self, operation: Operation, operands: &[Term], output: Form) -> Flow<(Term, Vec<Reg>)> {
        let inputs: Vec<Form> = operands.iter().map(|operand| self.form(operand)).collect();
        let mut arguments = Vec::new();
        for (operand, form) in operands.iter().zip(&inputs) {
            arguments.extend(self.registers(operand, form)?);
        }
        let site = self.site(Site::Pure { operation, inputs, output: output.clone() });
        self.call_site(site, &arguments)?;
        let results = self.read(Buffer::Scratch, &output.ranges(self.shape));
        Ok((Term::assemble(&output, &mut results.iter().copied()), results))
    }

    /// A form for whatever value of this type is likely; the kernel faults on any other.
    pub(super) fn form_of_type(&self, ty: &Type) -> Form {
        match ty {
            Type::Int => Form::Scalar(Kind::Int, Interval::ANY),
            Type::Bool => Form::Scalar(Kind::Bool, Interval::FLAG),
            Type::Enum(id) => Form::Scalar(
                Kind::Enum(*id),
                Interval::below(self.evaluator.model.enums[*id as usize].variants.len().max(1)),
            ),
            Type::Tile => Form::Scalar(
                Kind::Tile(self.board.kind()),
                match self.board.kind() {
                    TileKind::Char => Interval::new(0, char::MAX as i64),
                    TileKind::Number => FINITE,
                },
            ),
            Type::Cell | Type::Dir => Form::Point { is_cell: *ty == Type::Cell, ranges: [FINITE; 3] },
            _ => Form::Boxed,
        }
    }

    /// Has the evaluator compute an expression as the kernel runs.
    pub(super) fn call_evaluator(&mut self, expr: &Expr) -> Flow<Term> {
        if expr.any(&|expr| expr.kind == ExprKind::Spent) {
            return self.decline("this deadline cannot be compiled");
        }
        let mut slots: Vec<Slot> = usage::free_places(expr).into_iter().map(Slot::Place).collect();
        if self.overlay.is_some() && expr.any(&usage::looks_at_board) {
            slots.push(Slot::Board);
        }
        let operands: Vec<Term> = slots.iter().map(|slot| self.get(*slot)).collect();
        Ok(self.call(Operation::Evaluate(expr.clone(), slots), &operands, self.form_of_type(&expr.ty))?.0)
    }

    /// The value of an expression that reads only what is known now.
    pub(super) fn closed(&mut self, expr: &Expr) -> Flow<Option<Term>> {
        let Some(state) = self.known_state(expr) else { return Ok(None) };
        let value = self.evaluator.value(expr, &state);
        self.known(value).map(Some)
    }

    /// A state in which the evaluator can compute an expression now, if all that it reads is known.
    pub(super) fn known_state(&mut self, expr: &Expr) -> Option<State> {
        let looks_at_board = expr.any(&usage::looks_at_board);
        if (looks_at_board && self.overlay.is_some()) || expr.any(&|expr| expr.kind == ExprKind::Spent) {
            return None;
        }
        let mut state = State { vars: Vec::new(), board: Arc::clone(self.board) };
        for place in usage::free_places(expr) {
            let Term::Known(value) = self.get(Slot::Place(place)) else { return None };
            bind(place, value, &mut state, &mut self.evaluator.locals);
        }
        self.workshop.bakes_board |= looks_at_board;
        Some(state)
    }

    /// An error found now is a fault for any state that gets this far.
    pub(super) fn known(&mut self, value: Result<Value>) -> Flow<Term> {
        match value {
            Ok(value) => Ok(Term::Known(value)),
            Err(error) if error.cause() == Cause::Limit => Err(Stop::Limit(error)),
            Err(_) => self.exit(Status::Fault),
        }
    }

    /// The value of the operator at the top of `expr` on these operands.
    pub(super) fn operate(&mut self, expr: &Expr, operands: &[&Value]) -> Result<Value> {
        let children = expr.children();
        let constant = |place: usize| {
            let Expr { ty, span, .. } = children[place];
            Expr { kind: ExprKind::Const(operands[place].clone()), ty: ty.clone(), span: *span }
        };
        let kind = match &expr.kind {
            ExprKind::Unary(op, _) => ExprKind::Unary(*op, constant(0).into()),
            ExprKind::Binary(op, ..) => ExprKind::Binary(*op, constant(0).into(), constant(1).into()),
            ExprKind::Field(_, field) => ExprKind::Field(constant(0).into(), *field),
            ExprKind::Point(_) => ExprKind::Point([0, 1, 2].map(constant).into()),
            other => unreachable!("not an operator: {other:?}"),
        };
        let state = State { vars: Vec::new(), board: Arc::clone(self.board) };
        self.evaluator.value(&Expr { kind, ty: expr.ty.clone(), span: expr.span }, &state)
    }

    /// Applies an operator now to each value that its operands can have, if they are few.
    pub(super) fn tabulate(&mut self, expr: &Expr, operands: &[Term]) -> Flow<Option<Term>> {
        let mut selectors: Vec<(Reg, usize)> = Vec::new();
        for operand in operands {
            match operand {
                Term::Known(_) => {}
                Term::Choice(reg, values) if selectors.contains(&(*reg, values.len())) => {}
                Term::Choice(reg, values) => selectors.push((*reg, values.len())),
                _ => return Ok(None),
            }
        }
        let size = selectors.iter().fold(1, |size: usize, (_, count)| size.saturating_mul(*count));
        if size > MAX_TABULATED && !matches!(expr.kind, ExprKind::Field(..)) {
            return Ok(None);
        }
        let mut results = Vec::with_capacity(size);
        for combination in 0..size {
            let values: Vec<&Value> = operands.iter().map(|operand| pick(operand, &selectors, combination)).collect();
            match self.operate(expr, &values) {
                Err(error) if error.cause() == Cause::Limit => return Err(Stop::Limit(error)),
                result => results.push(result.ok()),
            }
        }
        let Some(filler) = results.iter().flatten().next().cloned() else { return self.exit(Status::Fault) };
        let mut index = self.code.constant(0);
        for (reg, count) in selectors.into_iter().rev() {
            let scaled = self.code.with(Alu::Mul, index, count as i64);
            index = self.code.compute(Alu::Add, reg, scaled);
        }
        let is_defined =
            self.lookup(&results.iter().map(|result| result.is_some().into()).collect::<Vec<i64>>(), 0, index);
        self.exit_unless(is_defined, Status::Fault)?;
        Ok(Some(
            self.choice(index, results.into_iter().map(|result| result.unwrap_or_else(|| filler.clone())).collect()),
        ))
    }
}

/// An operand's value in one combination of the selectors, of which the first varies fastest.
fn pick<'t>(operand: &'t Term, selectors: &[(Reg, usize)], combination: usize) -> &'t Value {
    match operand {
        Term::Choice(reg, values) => {
            let faster = selectors.iter().take_while(|selector| **selector != (*reg, values.len()));
            &values[combination / faster.map(|(_, count)| count).product::<usize>() % values.len()]
        }
        Term::Known(value) => value,
        _ => unreachable!("only known values and choices are tabulated"),
    }
}

/// Puts a value where the evaluator will look for it. Variables that are not bound are never read.
pub(crate) fn bind(place: Place, value: Value, state: &mut State, locals: &mut [Value]) {
    match place {
        Place::Local(local) => locals[local] = value,
        Place::Var(var) => {
            state.vars.resize(state.vars.len().max(var + 1), Value::Bool(false));
            state.vars[var] = value;
        }
    }
}
