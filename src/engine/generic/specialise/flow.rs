//! Branches and loops, and the environment that flows through them.

use super::{Env, Flow, Specialiser, Status, Stop, Term, alive};
use crate::engine::generic::kernel::{Alu, Array, Buffer, Checkpoint, Edge, Interval, Reg};
use crate::engine::generic::layout::Form;
use crate::model::Expr;

/// Beyond this much code, written or taken back, the evaluator is the quicker way.
const MAX_EFFORT: usize = 400_000;
/// Loops that are known to take no more turns than this, those around them included, need no fuel.
const MAX_FREE_TURNS: usize = 256;

/// The jumps to a place that is still ahead.
pub(super) struct Pending(Vec<Edge>);

/// A place ahead. Whoever jumps to it leaves the environment as its owner expects.
#[derive(Clone, Copy)]
pub(super) struct Join(usize);

/// What a fork decides by.
#[derive(Clone, Copy)]
pub(super) enum Test<'e> {
    Holds(&'e Expr),
    Flag(Reg),
}

pub(super) struct Saved {
    code: Checkpoint,
    env: Env,
    joins: usize,
    called: usize,
    offers: usize,
}

impl Specialiser<'_, '_> {
    /// Runs `inner`, and goes on from its end and from every jump to its join, without the locals that it bound.
    pub(super) fn block(&mut self, inner: impl FnOnce(&mut Self, Join) -> Flow<()>) -> Flow<()> {
        let join = Join(self.joins.len());
        self.joins.push(Pending(Vec::new()));
        let is_live = alive(self.scoped(|this| inner(this, join)))?.is_some();
        let Pending(mut edges) = self.joins.pop().expect("pushed above");
        match (edges.is_empty(), is_live) {
            (true, true) => return Ok(()),
            (true, false) => return Err(Stop::Dead),
            (false, true) => edges.push(self.code.leave()),
            (false, false) => {}
        }
        self.code.land(&edges);
        Ok(())
    }

    /// A block that leaves the whole environment as it found it.
    pub(super) fn aside(&mut self, inner: impl FnOnce(&mut Self, Join) -> Flow<()>) -> Flow<()> {
        let env = self.env.clone();
        let result = self.block(inner);
        self.env = env;
        result
    }

    pub(super) fn jump<T>(&mut self, join: Join) -> Flow<T> {
        let edge = self.code.leave();
        self.joins[join.0].0.push(edge);
        Err(Stop::Dead)
    }

    /// Goes on where the flag is `wanted`, and jumps elsewhere.
    pub(super) fn guard(&mut self, flag: Reg, wanted: bool, otherwise: Join) -> Flow<()> {
        match self.code.value(flag) {
            Some(truth) if (truth != 0) == wanted => {}
            Some(_) => return self.jump(otherwise),
            None => {
                let edge = self.code.branch(flag, wanted);
                self.joins[otherwise.0].0.push(edge);
            }
        }
        Ok(())
    }

    /// Goes on where the comparison holds.
    pub(super) fn guard_that(&mut self, alu: Alu, a: Reg, b: Reg, otherwise: Join) -> Flow<()> {
        let flag = self.code.compute(alu, a, b);
        self.guard(flag, true, otherwise)
    }

    pub(super) fn exit<T>(&mut self, status: Status) -> Flow<T> {
        let edge = self.code.leave();
        self.exits.push((status, edge));
        Err(Stop::Dead)
    }

    pub(super) fn exit_unless(&mut self, flag: Reg, status: Status) -> Flow<()> {
        match self.code.value(flag) {
            Some(0) => return self.exit(status),
            Some(_) => {}
            None => {
                let edge = self.code.branch(flag, true);
                self.exits.push((status, edge));
            }
        }
        Ok(())
    }

    /// Faults unless the comparison with a constant holds.
    pub(super) fn check(&mut self, alu: Alu, a: Reg, b: i64) -> Flow<()> {
        let flag = self.code.with(alu, a, b);
        self.exit_unless(flag, Status::Fault)
    }

    /// Writes the code that the exits lead to. `save` runs on the way out.
    pub(super) fn write_exits(&mut self, save: impl FnOnce(&mut Self)) {
        let status = self.code.fresh(Interval::ANY);
        let mut ways_out = Vec::new();
        for wanted in Status::ALL {
            let edges: Vec<Edge> = self.exits.iter().filter(|(own, _)| *own == wanted).map(|(_, edge)| *edge).collect();
            if !edges.is_empty() {
                self.code.land(&edges);
                let number = self.code.constant(wanted as i64);
                self.code.assign(status, number);
                ways_out.push(self.code.leave());
            }
        }
        self.code.land(&ways_out);
        save(self);
        self.code.exit(status);
    }

    pub(super) fn save(&mut self) -> Saved {
        let (called, offers) = (self.observed.evaluated.len(), self.observed.offers);
        Saved { code: self.code.checkpoint(), env: self.env.clone(), joins: self.joins.len(), called, offers }
    }

    /// Takes back all that was written since `saved`.
    pub(super) fn restore(&mut self, saved: &Saved) {
        self.code.roll_back(saved.code);
        self.env.clone_from(&saved.env);
        self.joins.truncate(saved.joins);
        self.joins.iter_mut().for_each(|Pending(edges)| edges.retain(|edge| !saved.code.precedes(edge)));
        self.exits.retain(|(_, edge)| !saved.code.precedes(edge));
        self.observed.evaluated.truncate(saved.called);
        self.observed.offers = saved.offers;
    }

    /// Runs `inner` if its code is harmless where it is not wanted: it neither jumps away, exits nor calls the host.
    /// Otherwise that code is taken back.
    pub(super) fn speculate<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let effects = |this: &Self| {
            (this.exits.len(), this.sites.len(), this.joins.iter().map(|join| join.0.len()).sum::<usize>())
        };
        let (saved, before) = (self.save(), effects(self));
        let result = alive(inner(self))?.filter(|_| effects(self) == before);
        if result.is_none() {
            self.restore(&saved);
        }
        Ok(result)
    }

    /// `speculate`, where what cannot be specialised is one more reason to take the code back.
    pub(super) fn attempt<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        self.speculate(|this| match inner(this) {
            Err(Stop::Declined(_)) => Err(Stop::Dead),
            result => result,
        })
    }

    pub(super) fn spend_effort(&mut self) -> Flow<()> {
        self.evaluator.budget.tick(1).map_err(Stop::Limit)?;
        if self.code.effort() > MAX_EFFORT { self.decline("the moves unfold into too much code") } else { Ok(()) }
    }

    /// Runs `arm` with `true` where the test passes and with `false` where it does not, and merges what they leave.
    pub(super) fn fork(&mut self, test: Test<'_>, arm: &mut dyn FnMut(&mut Self, bool) -> Flow<()>) -> Flow<()> {
        let before = self.env.clone();
        let mut arrivals = Vec::new();
        let mut finish = |this: &mut Self, truth: bool| {
            this.scoped(|this| arm(this, truth))?;
            this.settle_cells();
            arrivals.push((this.code.leave(), std::mem::replace(&mut this.env, before.clone())));
            Err::<(), Stop>(Stop::Dead)
        };
        let otherwise = self.aside(|this, otherwise| {
            match test {
                Test::Holds(condition) => this.assume(condition, true, otherwise)?,
                Test::Flag(flag) => this.guard(flag, true, otherwise)?,
            }
            finish(this, true)
        });
        if alive(otherwise)?.is_some() {
            alive(finish(self, false))?;
        }
        self.merge(arrivals)
    }

    fn merge(&mut self, mut arrivals: Vec<(Edge, Env)>) -> Flow<()> {
        let Some((_, first)) = arrivals.first() else { return Err(Stop::Dead) };
        let differs = |place: &usize| arrivals.iter().any(|(_, env)| env[*place].1 != first[*place].1);
        let places: Vec<usize> = (0..first.len()).filter(differs).collect();
        let mut forms: Vec<Form> = Vec::new();
        for (edge, env) in &arrivals {
            self.code.look_along(edge);
            for (number, place) in places.iter().enumerate() {
                let form = self.form(&env[*place].1);
                match forms.get_mut(number) {
                    Some(joined) => *joined = joined.join(&form, self.shape),
                    None => forms.push(form),
                }
            }
        }
        let carried: Vec<(usize, Form)> = places.into_iter().zip(forms).collect();
        let homes = self.homes(&carried);
        for (edge, env) in arrivals.iter_mut().filter(|_| !carried.is_empty()) {
            self.code.land(&[*edge]);
            self.env.clone_from(env);
            self.carry(&carried, &homes)?;
            *edge = self.code.leave();
        }
        self.code.land(&arrivals.iter().map(|(edge, _)| *edge).collect::<Vec<Edge>>());
        self.env = arrivals.swap_remove(0).1;
        self.adopt(&carried, &homes);
        Ok(())
    }

    /// Repeats `step` until it jumps to its join, which it must do before it changes the environment, or else not care
    /// what the environment is afterwards. The forms that the loop carries are found by trying until they settle.
    pub(super) fn repeat(&mut self, step: &mut dyn FnMut(&mut Self, Join) -> Flow<()>) -> Flow<()> {
        self.repeat_at_most(usize::MAX, Vec::new(), step)
    }

    /// `repeat`, where the caller knows how many turns can get past the jump. The room in the buffers relies on that.
    /// The first try carries what `carried` says, by place in the environment, which saves tries.
    pub(super) fn repeat_at_most(
        &mut self,
        turns: usize,
        carried: Vec<(usize, Form)>,
        step: &mut dyn FnMut(&mut Self, Join) -> Flow<()>,
    ) -> Flow<()> {
        let (outer, all) = (self.free_turns, self.free_turns.saturating_mul(turns.max(1)));
        self.free_turns = if all <= MAX_FREE_TURNS { all } else { 1 };
        let result = self.write_loop(all > MAX_FREE_TURNS, carried, step);
        self.free_turns = outer;
        result
    }

    fn write_loop(
        &mut self,
        burns_fuel: bool,
        mut carried: Vec<(usize, Form)>,
        step: &mut dyn FnMut(&mut Self, Join) -> Flow<()>,
    ) -> Flow<()> {
        self.settle_cells();
        let entry: Vec<Form> = self.env.iter().map(|(_, term)| self.form(term)).collect();
        let saved = self.save();
        loop {
            self.spend_effort()?;
            let homes = self.homes(&carried);
            self.carry(&carried, &homes)?;
            let top = self.code.label();
            self.code.mark(top);
            self.adopt(&carried, &homes);
            if burns_fuel {
                self.burn_fuel()?;
            }
            let header = self.env.clone();
            let mut is_settled = true;
            let result = self.aside(|this, done| {
                this.scoped(|this| step(this, done))?;
                this.settle_cells();
                is_settled = this.widen(&mut carried, &header, &entry);
                if is_settled {
                    this.carry(&carried, &homes)?;
                    this.code.jump(top);
                }
                Err(Stop::Dead)
            });
            if is_settled {
                return result;
            }
            alive(result)?;
            self.restore(&saved);
        }
    }

    /// Makes the carried forms cover the environment at the end of a turn. True if they already did.
    fn widen(&self, carried: &mut Vec<(usize, Form)>, header: &Env, entry: &[Form]) -> bool {
        let mut is_settled = true;
        for place in (0..header.len()).filter(|place| self.env[*place].1 != header[*place].1) {
            let number = carried.iter().position(|(own, _)| *own == place).unwrap_or_else(|| {
                is_settled = false;
                carried.push((
                    place,
                    match &entry[place] {
                        Form::Known(value) => Form::lift(value, self.shape),
                        form => form.clone(),
                    },
                ));
                carried.len() - 1
            });
            let old = &mut carried[number].1;
            let new = old.widened(old.join(&self.form(&self.env[place].1), self.shape), &mut Form::unbounded);
            is_settled &= *old == new;
            *old = new;
        }
        is_settled
    }

    fn homes(&mut self, carried: &[(usize, Form)]) -> Vec<Reg> {
        let shape = self.shape;
        carried.iter().flat_map(|(_, form)| form.ranges(shape)).map(|range| self.code.fresh(range)).collect()
    }

    /// Copies the carried terms into their homes, all at once.
    fn carry(&mut self, carried: &[(usize, Form)], homes: &[Reg]) -> Flow<()> {
        let mut sources = Vec::new();
        for (place, form) in carried {
            sources.extend(self.registers(&self.env[*place].1.clone(), form)?);
        }
        for (source, home) in sources.iter_mut().zip(homes) {
            if source != home && homes.contains(source) {
                *source = self.code.snapshot(*source, Interval::ANY);
            }
        }
        let moves = homes.iter().zip(sources).filter(|(home, source)| *home != source);
        moves.for_each(|(home, source)| self.code.assign(*home, source));
        Ok(())
    }

    fn adopt(&mut self, carried: &[(usize, Form)], homes: &[Reg]) {
        let mut homes = homes.iter().copied();
        carried.iter().for_each(|(place, form)| self.env[*place].1 = Term::assemble(form, &mut homes));
    }

    /// Each turn of a loop uses one unit, so the host regains control of a loop that never ends.
    fn burn_fuel(&mut self) -> Flow<()> {
        let fuel = self.counts[0];
        self.block(|this, enough| {
            let is_empty = this.code.with(Alu::LessOrEqual, fuel, 0);
            this.guard(is_empty, true, enough)?;
            for (place, count) in this.counts.clone().into_iter().enumerate() {
                let place = this.code.constant(place as i64);
                this.code.store(Array::Buffer(Buffer::Cursors), 8, place, count);
            }
            let more = this.call_site(0, &[])?;
            this.code.assign(fuel, more);
            Ok(())
        })?;
        self.advance(fuel, -1);
        Ok(())
    }

    pub(super) fn advance(&mut self, variable: Reg, by: i64) {
        let sum = self.code.with(Alu::Add, variable, by);
        self.code.assign(variable, sum);
    }
}
