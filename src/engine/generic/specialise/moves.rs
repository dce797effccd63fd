//! Trying each move, with each choice of its parameters, on the state in the environment.

use std::rc::Rc;

use super::each::Purpose;
use super::flow::Join;
use super::frame::Frame;
use super::pack::Packed;
use super::sieve::{Offer, Unchecked};
use super::{Flow, Operation, Site, Slot, Specialiser, Status, Stop, Term};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Kind};
use crate::engine::generic::rules::{Hub, Route, Rule, Stride};
use crate::engine::generic::usage;
use crate::eval::stray_cell;
use crate::model::{Clause, Expr, Place, Stmt, StmtKind, Type};
use crate::value::Value;

/// Up to this many bits, what tells one hub from another indexes an array.
const MAX_CLAIM_BITS: u32 = 12;

/// A successor, if the layout covers it, and its cost.
type Successor = (Option<Packed>, Reg);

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
    fn try_routes(&mut self, frame: &Frame<'_>, rule: &Rule, routes: &[Vec<Route>], step: &[Term]) -> Flow<()> {
        let landmarks = frame.rules.landmarks.as_ref().expect("routes lead between landmarks");
        let from = self.registers(&self.get(self.here()), &Form::Choice(Rc::clone(landmarks)))?[0];
        let column = |item: fn(&Route) -> i64| routes.iter().flatten().map(item).collect::<Vec<i64>>();
        let (targets, costs, detours) =
            (column(|route| route.to as i64), column(|route| route.cost), column(|route| route.is_detour.into()));
        if targets.is_empty() {
            return Ok(());
        }
        let mut bounds = vec![0];
        routes.iter().for_each(|own| bounds.push(bounds[bounds.len() - 1] + own.len() as i64));
        let (first, end) = (self.lookup(&bounds[..routes.len()], 0, from), self.lookup(&bounds[1..], 0, from));
        let last = self.code.with(Alu::Sub, end, 1);
        self.count_few(first, last, routes.iter().map(Vec::len).max().unwrap_or(0), &mut |this, route| {
            this.aside(|this, useless| {
                let (to, cost) = (this.lookup(&targets, 0, route), this.lookup(&costs, 0, route));
                let cost = this.finite(cost)?;
                this.pay(Term::Scalar(Kind::Int, cost))?;
                let before = this.env.clone();
                this.set(this.here(), Term::Choice(to, Rc::clone(landmarks)));
                this.run(&rule.body, useless)?;
                let mut is_idle = this.lookup(&detours, 0, route);
                for ((slot, old), (_, new)) in before.into_iter().zip(this.env.clone()) {
                    if slot != this.here() && old != new {
                        let is_same = this.equal(old, new)?;
                        is_idle = this.code.compute(Alu::And, is_same, is_idle);
                    }
                }
                this.guard(is_idle, false, useless)?;
                this.finish_move(frame, &Rule { body: Vec::new(), ..rule.clone() }, step, useless)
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
        let ranges: Vec<Interval> = arguments.iter().map(|argument| self.code.range(*argument)).collect();
        if ranges.iter().map(|range| range.bits()).sum::<u32>() > MAX_CLAIM_BITS {
            let site = self.site(Site::Claim { arguments: arguments.len(), times: hub.times });
            let is_granted = self.call_site(site, &arguments)?;
            return self.guard(is_granted, true, illegal);
        }
        let (mut place, mut size) = (self.code.constant(self.observed.claims as i64), 1);
        for (argument, range) in arguments.into_iter().zip(ranges) {
            let offset = self.code.with(Alu::Sub, argument, range.low);
            let offset = self.code.with(Alu::Mul, offset, size);
            (place, size) = (self.code.compute(Alu::Add, offset, place), size << range.bits());
        }
        self.observed.claims += size as usize;
        let claims = self.code.load(Array::Buffer(Buffer::Claims), 1, place, Interval::ANY);
        let is_granted = self.code.with(Alu::Less, claims, hub.times.into());
        self.guard(is_granted, true, illegal)?;
        let claims = self.code.with(Alu::Add, claims, 1);
        self.code.store(Array::Buffer(Buffer::Claims), 1, place, claims);
        Ok(())
    }

    fn finish_move(&mut self, frame: &Frame<'_>, rule: &Rule, step: &[Term], illegal: Join) -> Flow<()> {
        let here = self.evaluator.model.here;
        let last_go = rule.last_go(here).filter(|_| frame.tactic.marks_closed_cells);
        let (before, rest) = rule.body.split_at(last_go.unwrap_or(0));
        self.scoped(|this| {
            before.iter().try_for_each(|stmt| this.stmt(stmt, illegal))?;
            let early = match last_go.map(|_| &rest[0].kind) {
                Some(StmtKind::Go(dir)) => this.go_unchecked(frame, dir, &rest[1..], illegal)?,
                _ => None,
            };
            let ((target, cost), unchecked) = match early {
                Some((successor, unchecked)) => (successor, Some(unchecked)),
                None => {
                    this.run(rest, illegal)?;
                    this.span = this.evaluator.model.moves[rule.mv].span;
                    (this.successor(frame)?, None)
                }
            };
            let Some(target) = target else { return this.note_cost(frame, cost) };
            let target = this.number_or_defer(frame, &target, cost, illegal)?;
            this.offer(frame, Offer { target, cost, step: &Term::list(step.to_vec()), unchecked }, illegal)
        })
    }

    /// The successor as if a `go` could not be blocked, with what is still to be tested; unless the statements after the
    /// `go` could tell. If they are all `require`s, they wait too.
    fn go_unchecked<'r>(
        &mut self,
        frame: &Frame<'_>,
        dir: &Expr,
        rest: &'r [Stmt],
        illegal: Join,
    ) -> Flow<Option<(Successor, Unchecked<'r>)>> {
        let Slot::Place(here) = self.here() else { unreachable!("`here` is a variable") };
        let is_guard = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Require(_));
        let keeps_mode = frame.layout.fields.iter().all(|(var, _)| {
            let slot = Slot::Place(Place::Var(*var));
            slot == self.here() || self.get(slot) == frame.source(slot)
        });
        // A `require` may be what keeps a changed variable within its range.
        let (rest, guards) = rest.split_at(if keeps_mode && rest.iter().all(is_guard) { 0 } else { rest.len() });
        if usage::find(rest, |node| usage::is_read(node, here)).is_some() {
            return Ok(None);
        }
        self.speculate(|this| {
            let dir = this.expr(dir)?;
            let cell = this.shift(this.get(this.here()), &dir, 1, true)?;
            let Term::Cell(index, _) = cell else { return Err(Stop::Dead) };
            this.set(this.here(), Term::Cell(index, [0; 3]));
            this.run(rest, illegal)?;
            let (target, cost) = this.successor(frame)?;
            if this.code.range(cost).low >= 0 && target.as_ref().is_none_or(|target| target.mode == frame.mode) {
                Ok(((target, cost), Unchecked { cell, guards }))
            } else {
                Err(Stop::Dead)
            }
        })
    }

    /// The state that a move has made, if the layout covers it, and the move's cost.
    fn successor(&mut self, frame: &Frame<'_>) -> Flow<Successor> {
        self.check_cells(frame)?;
        let (cost, paid) = (self.reg(self.get(Slot::Cost))?, self.reg(self.get(Slot::Paid))?);
        let one = self.code.constant(1);
        let cost = self.code.select(paid, cost, one);
        let cost = self.finite(cost)?;
        Ok((self.packed(frame)?, cost))
    }

    /// Faults if a field has been given a cell off the grid.
    pub(super) fn check_cells(&mut self, frame: &Frame<'_>) -> Flow<()> {
        for (var, _) in &frame.layout.fields {
            let slot = Slot::Place(Place::Var(*var));
            if self.get(slot) != frame.source(slot) && self.evaluator.can_hold_cell(*var) {
                let checked = self.on_grid(self.get(slot))?;
                self.set(slot, checked);
            }
        }
        Ok(())
    }

    /// The same value, once every cell in it has been found on the grid.
    pub(super) fn on_grid(&mut self, term: Term) -> Flow<Term> {
        let is_on_grid = match &term {
            Term::Cell(_, [0, 0, 0]) => return Ok(term),
            Term::Cell(..) | Term::Point { is_cell: true, .. } => {
                return Ok(Term::Cell(self.index_on_grid(&term)?, [0; 3]));
            }
            Term::List(items) => {
                return Ok(Term::List(items.iter().map(|item| self.on_grid(item.clone())).collect::<Flow<_>>()?));
            }
            Term::Known(value) => self.code.constant(stray_cell(value, self.shape).is_none().into()),
            Term::Choice(reg, values) => self.lookup(
                &values.iter().map(|value| stray_cell(value, self.shape).is_none().into()).collect::<Vec<i64>>(),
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
                let target = this.pack(frame, &[state]);
                let target = this.number(frame, &target)?;
                this.offer(frame, Offer { target, cost, step: &Term::Boxed(step), unchecked: None }, done)
            })
        })
    }
}
