//! Trying each move, with each choice of its parameters, on the state in the environment.

use std::rc::Rc;

use super::each::Purpose;
use super::flow::Join;
use super::frame::Frame;
use super::{Flow, Operation, Site, Slot, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Buffer, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Kind};
use crate::engine::generic::rules::{Hub, Rule, Stride};
use crate::model::{Clause, Place, Type};
use crate::value::Value;

impl Specialiser<'_, '_> {
    pub(super) fn try_rule(&mut self, frame: &Frame<'_>, rule: &Rule) -> Flow<()> {
        self.span = self.evaluator.model.moves[rule.mv].span;
        self.aside(|this, illegal| {
            this.env.extend([(Slot::Cost, Term::int(0)), (Slot::Paid, Term::Known(Value::Bool(false)))]);
            this.try_clauses(frame, rule, 0, &[Term::int(rule.mv as i64)], illegal)
        })
    }

    /// `step` is the move's number and the arguments chosen so far.
    fn try_clauses(&mut self, frame: &Frame<'_>, rule: &Rule, place: usize, step: &[Term], illegal: Join) -> Flow<()> {
        if let Some(hub) = rule.hub.filter(|hub| hub.clause == place) {
            self.claim(hub, illegal)?;
        }
        match (rule.clauses.get(place), &rule.stride, &rule.routes) {
            (Some(Clause::If(condition)), ..) => {
                self.assume(condition, true, illegal)?;
                self.try_clauses(frame, rule, place + 1, step, illegal)
            }
            (Some(Clause::For(local, list)), ..) => self.each(list, Purpose::Parameter, &mut |this, argument| {
                this.aside(|this, illegal| {
                    this.env.push((Slot::Place(Place::Local(*local)), argument.clone()));
                    this.try_clauses(frame, rule, place + 1, &[step, &[argument]].concat(), illegal)
                })
            }),
            (None, Some(stride), _) => self.try_stride(frame, rule, stride, step, illegal),
            (None, _, Some(routes)) => self.try_routes(frame, rule, routes, step),
            (None, None, None) => self.finish_move(frame, rule, step, illegal),
        }
    }

    fn try_stride(
        &mut self,
        frame: &Frame<'_>,
        rule: &Rule,
        stride: &Stride,
        step: &[Term],
        illegal: Join,
    ) -> Flow<()> {
        let (least, most) = match &stride.lengths {
            Some(lengths) => (lengths.least, self.bounds(&lengths.range)?.2),
            None => (1, self.code.constant(FINITE.high - 1)),
        };
        let (one, least) = (self.code.constant(1), self.code.constant(least));
        self.guard_that(Alu::LessOrEqual, least, most, illegal)?;
        self.each_between(Kind::Int, one, most, &mut |this, length| {
            let taken = this.reg(length.clone())?;
            this.scoped(|this| {
                if let Some((counter, first)) = stride.lengths.as_ref().map(|lengths| lengths.counter) {
                    let count = this.code.with(Alu::Add, taken, first - 1);
                    this.env.push((Slot::Place(Place::Local(counter)), this.term(Kind::Int, count)));
                }
                this.run(&stride.step, illegal)
            })?;
            if stride.is_run {
                this.stop_at_settled(frame, illegal)?;
            }
            let argument = if stride.lengths.is_some() { length } else { this.get(this.here()) };
            this.aside(|this, illegal| {
                this.guard_that(Alu::LessOrEqual, least, taken, illegal)?;
                this.env.push((Slot::Place(Place::Local(stride.parameter)), argument.clone()));
                this.finish_move(frame, rule, &[step, &[argument]].concat(), illegal)
            })
        })
    }

    /// Takes each route from the landmark that `here` is on. Its step names no arguments.
    fn try_routes(&mut self, frame: &Frame<'_>, rule: &Rule, routes: &[Vec<(usize, i64)>], step: &[Term]) -> Flow<()> {
        let landmarks = frame.rules.landmarks.as_ref().expect("routes lead between landmarks");
        let from = self.registers(&self.get(self.here()), &Form::Choice(Rc::clone(landmarks)))?[0];
        let (targets, costs): (Vec<i64>, Vec<i64>) =
            routes.iter().flatten().map(|&(to, cost)| (to as i64, cost)).unzip();
        if targets.is_empty() {
            return Ok(());
        }
        let ends: Vec<i64> =
            routes.iter().scan(0, |end, own| Some(*end + own.len() as i64).inspect(|own| *end = *own)).collect();
        let (first, end) =
            (self.lookup(&[&[0], &ends[..ends.len() - 1]].concat(), 0, from), self.lookup(&ends, 0, from));
        let last = self.code.with(Alu::Sub, end, 1);
        self.count_up(first, last, &mut |this, route| {
            this.aside(|this, illegal| {
                let (to, cost) = (this.lookup(&targets, 0, route), this.lookup(&costs, 0, route));
                this.set(this.here(), Term::Choice(to, Rc::clone(landmarks)));
                let cost = this.finite(cost)?;
                this.pay(Term::Scalar(Kind::Int, cost))?;
                this.finish_move(frame, rule, step, illegal)
            })
        })
    }

    /// Goes on only the first few times that a state with this tile under `here`, and this mode, gets here.
    fn claim(&mut self, hub: Hub, illegal: Join) -> Flow<()> {
        let (index, slack) = self.index(&self.get(self.here()))?;
        let mut arguments = vec![self.tile_at(index, slack)];
        for (slot, term) in self.env.clone() {
            if slot != self.here() && matches!(slot, Slot::Place(_) | Slot::Board) {
                arguments.extend(self.registers(&term, &self.form(&term))?);
            }
        }
        let site = self.site(Site::Claim { arguments: arguments.len(), times: hub.times });
        let is_granted = self.call_site(site, &arguments)?;
        self.guard(is_granted, true, illegal)
    }

    fn finish_move(&mut self, frame: &Frame<'_>, rule: &Rule, step: &[Term], illegal: Join) -> Flow<()> {
        self.run(&rule.body, illegal)?;
        self.span = self.evaluator.model.moves[rule.mv].span;
        for (var, _) in &frame.layout.fields {
            let slot = Slot::Place(Place::Var(*var));
            let ty = self.evaluator.model.state.get(*var).map(|variable| &variable.ty);
            if self.get(slot) != frame.source(slot) && ty.is_some_and(|ty| self.holds_cells(ty)) {
                let checked = self.on_grid(self.get(slot))?;
                self.set(slot, checked);
            }
        }
        let (cost, paid) = (self.reg(self.get(Slot::Cost))?, self.reg(self.get(Slot::Paid))?);
        let one = self.code.constant(1);
        let cost = self.code.select(paid, cost, one);
        let cost = self.finite(cost)?;
        let Some(target) = self.number(frame)? else { return self.note_cost(frame, cost) };
        self.offer(frame, target, cost, &Term::list(step.to_vec()), illegal)
    }

    fn holds_cells(&self, ty: &Type) -> bool {
        match ty {
            Type::Record(id) => {
                self.evaluator.model.records[*id as usize].fields.iter().any(|(_, ty)| self.holds_cells(ty))
            }
            _ => *ty == Type::Cell || ty.item().is_some_and(|item| self.holds_cells(item)),
        }
    }

    /// The same value, once every cell in it has been found on the grid.
    fn on_grid(&mut self, term: Term) -> Flow<Term> {
        let is_on_grid = match &term {
            Term::Cell(..) | Term::Point { is_cell: true, .. } => {
                return Ok(Term::Cell(self.index_on_grid(&term)?, [0; 3]));
            }
            Term::List(items) => {
                return Ok(Term::List(items.iter().map(|item| self.on_grid(item.clone())).collect::<Flow<_>>()?));
            }
            Term::Known(value) => self.code.constant(is_on_grid(value, self.shape).into()),
            Term::Choice(reg, values) => self.lookup(
                &values.iter().map(|value| is_on_grid(value, self.shape).into()).collect::<Vec<i64>>(),
                0,
                *reg,
            ),
            Term::Boxed(_) => {
                self.call(Operation::IsOnGrid, std::slice::from_ref(&term), self.form_of_type(&Type::Bool))?.1[0]
            }
            _ => return Ok(term),
        };
        self.exit_unless(is_on_grid, Status::Fault)?;
        Ok(term)
    }

    /// Has the evaluator make the moves of an opaque state.
    pub(super) fn try_opaque(&mut self, frame: &Frame<'_>, state: Reg) -> Flow<()> {
        let (expand, successor) = (self.site(Site::Expand), self.site(Site::Successor));
        let count = self.call_site(expand, &[state, self.spent.expect("a search has a cost")])?;
        let count = self.code.narrow(count, Interval::of_bits(40));
        let (first, last) = (self.code.constant(0), self.code.with(Alu::Sub, count, 1));
        let costs = if frame.rules.has_costs() { Interval::ANY } else { Interval::one(1) };
        let boxed = Form::Boxed.ranges(self.shape)[0];
        self.count_up(first, last, &mut |this, place| {
            this.aside(|this, done| {
                this.call_site(successor, &[place])?;
                let [state, cost, step] = this.read(Buffer::Scratch, &[boxed, costs, boxed])[..] else {
                    unreachable!("three were read")
                };
                let target = this.pack(frame, &[state])?;
                this.offer(frame, target, cost, &Term::Boxed(step), done)
            })
        })
    }
}

pub(crate) fn is_on_grid(value: &Value, shape: crate::value::Shape) -> bool {
    match value {
        Value::Cell(cell) => shape.contains(*cell),
        Value::List(_) | Value::Set(_) => value.items().all(|item| is_on_grid(&item, shape)),
        Value::Record(_, fields) => fields.iter().all(|field| is_on_grid(field, shape)),
        _ => true,
    }
}
