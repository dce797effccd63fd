//! The loop of a best-first kernel: take a state, see whether paths end there, and relax its edges.

use super::{BestFirst, CURRENT, ENDED, ENDS, FOUND, FUEL, HEAD, Halt, LAST, LIMIT, NOW, Record, SPENT, TAIL};
use crate::engine::generic::codegen::flow::{self, Label};
use crate::engine::generic::codegen::{self, Codegen, Edge, Flow, Moves, Source, Term, Unchecked};
use crate::engine::generic::ir::{Place, Problem};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Packing, Scalar};
use crate::engine::generic::runtime::Status;
use crate::engine::generic::search::deferred::Deferred;
use crate::engine::generic::search::visited::Visited;
use crate::engine::generic::search::{LOG, QUEUE, numbers, trace};
use crate::engine::generic::space::Cursors;

/// The host stops a search before the cost of a level leaves this.
const COSTS: Interval = Interval::new(0, FINITE.high);

struct Frame<'f> {
    algorithm: BestFirst,
    problem: &'f Problem,
    packing: &'f Packing,
    /// Variables for the cursors of these names. The last is used only by variants that log.
    head: Reg,
    limit: Reg,
    tail: Reg,
    logged: Reg,
    deferred: Option<Deferred>,
}

/// An edge whose target has a number.
struct Arrival {
    source: Reg,
    target: Reg,
    /// The cost of the source, and of the target by this edge.
    now: Reg,
    total: Reg,
}

type Step<'s> = &'s mut dyn FnMut(&mut Codegen) -> Flow<Reg>;

pub(super) fn write(
    algorithm: BestFirst,
    cg: &mut Codegen,
    problem: &Problem,
    packing: &Packing,
    cursors: &mut Cursors,
) -> Flow<()> {
    let [head, limit, tail] = [HEAD, LIMIT, TAIL].map(|cursor| cursors.keep(cg, cursor));
    let logged = if algorithm.request.record == Record::Nothing { head } else { cursors.keep(cg, trace::LOGGED) };
    let deferred = algorithm.defers_keys.then(|| Deferred::new(cg, cursors, algorithm.deferred_words()));
    let frame = Frame { algorithm, problem, packing, head, limit, tail, logged, deferred };
    if let Some(deferred) = deferred {
        let now = Cursors::load(cg, NOW, COSTS);
        deferred.relax_numbered(cg, packing, |cg, target, [total, source, step], done| {
            frame.relax(cg, &Arrival { source, target, now, total }, None, &mut |_| Ok(step), done)
        })?;
    }
    let fuel = Cursors::load(cg, FUEL, Interval::ANY);
    let pause = cg.code.compute(Alu::Add, head, fuel);
    let top = cg.code.begin_loop();
    flow::block(cg, |cg, next| frame.expand_next(cg, pause, next))?;
    cg.code.jump(top);
    Ok(())
}

impl Frame<'_> {
    fn expand_next(&self, cg: &mut Codegen, pause: Reg, next: Label) -> Flow<()> {
        let (algorithm, visited) = (self.algorithm, self.algorithm.visited);
        let is_level_done = cg.code.compute(Alu::Equal, self.head, self.limit);
        flow::when(cg, is_level_done, |cg| self.begin_level(cg))?;
        let has_fuel = cg.code.compute(Alu::Less, self.head, pause);
        flow::exit_unless(cg, has_fuel, Status::Paused)?;
        let queue = cg.array(QUEUE);
        let (state, now) = (cg.code.load(queue, 8, self.head, numbers(self.packing)), Cursors::load(cg, NOW, COSTS));
        cg.code.increase(self.head, 1);
        if algorithm.marks_late() {
            let (index, entry) = visited.improve(cg, state, now, next)?;
            visited.store(cg, index, entry);
        }
        Cursors::store(cg, CURRENT, state);
        let source = Source::unpack(cg, self.packing, state)?;
        if self.problem.usage().reads(Place::Spent) {
            let earlier = Cursors::load(cg, SPENT, COSTS);
            let spent = cg.code.compute(Alu::Add, earlier, now);
            flow::check(cg, Alu::LessOrEqual, spent, FINITE.high)?;
            cg.bind(Place::Spent, Term::Scalar(Scalar::Int, spent));
        }
        let is_tested = if algorithm.tests_on_arrival { cg.code.with(Alu::Equal, now, 0) } else { cg.code.constant(1) };
        flow::when(cg, is_tested, |cg| {
            codegen::if_path_ends(cg, self.problem, next, |cg| {
                self.report_end(cg, state, now)?;
                if algorithm.tests_on_arrival { flow::jump(cg, next) } else { Ok(()) }
            })?;
            if algorithm.request.halt == Halt::AfterNearestEnds
                && algorithm.step.is_some()
                && !algorithm.tests_on_arrival
            {
                // Whatever a state of the nearest ends' level leads to costs more than they do.
                let found = Cursors::load(cg, FOUND, Interval::FLAG);
                flow::guard(cg, found, false, next)?;
            }
            Ok(())
        })?;
        codegen::make_room(cg, queue, self.tail)?;
        if algorithm.request.record != Record::Nothing {
            let log = cg.array(LOG);
            codegen::make_room(cg, log, self.logged)?;
        }
        self.deferred.iter().try_for_each(|deferred| deferred.make_room(cg))?;
        let is_reached = |cg: &mut Codegen, other: Reg| {
            let (own, current) = (visited.load(cg, other).1, visited.of_cost(cg, now));
            cg.code.compute(Alu::LessOrEqual, current, own)
        };
        let moves = Moves {
            problem: self.problem,
            source: &source,
            allows_negative_costs: algorithm.request.allows_negative_costs,
            allows_unchecked: algorithm.visits_closed_cells,
            is_reached: if matches!(visited, Visited::Costs { .. }) { Some(&is_reached) } else { None },
            relax: &mut |cg, edge, done| self.take_edge(cg, &source, now, &edge, done),
        };
        moves.for_each(cg)
    }

    /// Breadth first, goes on to the states that the last level added; otherwise the kernel is done.
    fn begin_level(&self, cg: &mut Codegen) -> Flow<()> {
        self.deferred.iter().try_for_each(|deferred| deferred.complete(cg))?;
        let Some(step) = self.algorithm.step else { return flow::exit(cg, Status::Done) };
        let is_more = cg.code.compute(Alu::NotEqual, self.tail, self.limit);
        flow::exit_unless(cg, is_more, Status::Done)?;
        if self.algorithm.request.halt == Halt::AfterNearestEnds {
            let found = Cursors::load(cg, FOUND, Interval::FLAG);
            let is_open = cg.code.not(found);
            flow::exit_unless(cg, is_open, Status::Done)?;
        }
        let (now, last) = (Cursors::load(cg, NOW, COSTS), Cursors::load(cg, LAST, COSTS));
        let later = cg.code.with(Alu::Add, now, step);
        let is_wanted = cg.code.compute(Alu::LessOrEqual, later, last);
        flow::exit_unless(cg, is_wanted, Status::Done)?;
        Cursors::store(cg, NOW, later);
        cg.code.assign(self.limit, self.tail);
        Ok(())
    }

    fn report_end(&self, cg: &mut Codegen, state: Reg, cost: Reg) -> Flow<()> {
        let (ends, used) = (cg.array(ENDS), Cursors::load(cg, ENDED, Interval::ANY));
        let used = cg.code.variable(used);
        codegen::append(cg, ends, used, &[state, cost])?;
        Cursors::store(cg, ENDED, used);
        if self.algorithm.request.halt != Halt::Never {
            let one = cg.code.constant(1);
            Cursors::store(cg, FOUND, one);
        }
        if self.algorithm.request.halt == Halt::AtFirstEnd { flow::exit(cg, Status::Done) } else { Ok(()) }
    }

    fn take_edge(&self, cg: &mut Codegen, source: &Source<'_>, now: Reg, edge: &Edge<'_>, done: Label) -> Flow<()> {
        let (algorithm, total) = (self.algorithm, cg.code.compute(Alu::Add, now, edge.cost));
        let mut step =
            |cg: &mut Codegen| if algorithm.request.names_steps { edge.step(cg) } else { Ok(cg.code.constant(0)) };
        let target = match self.deferred {
            None => source.number_of(cg, &edge.target)?,
            Some(own) => own.number_or_defer(cg, source, edge, |cg| Ok([total, source.number, step(cg)?]), done)?,
        };
        let arrival = Arrival { source: source.number, target, now, total };
        if algorithm.request.record == Record::All {
            self.log(cg, &arrival, &mut step)?;
        }
        self.relax(cg, &arrival, edge.unchecked.as_ref(), &mut step, done)?;
        if algorithm.tests_on_arrival {
            codegen::if_path_ends(cg, self.problem, done, |cg| {
                let last = Cursors::load(cg, LAST, COSTS);
                flow::guard_that(cg, Alu::LessOrEqual, total, last, done)?;
                self.report_end(cg, target, total)
            })?;
        }
        Ok(())
    }

    /// Queues the target and goes on if the edge improves it.
    fn relax(
        &self,
        cg: &mut Codegen,
        arrival: &Arrival,
        unchecked: Option<&Unchecked<'_>>,
        step: Step<'_>,
        done: Label,
    ) -> Flow<()> {
        let (algorithm, visited, &Arrival { target, total, .. }) = (self.algorithm, self.algorithm.visited, arrival);
        if algorithm.request.record == Record::Tight {
            let (old, new) = (visited.load(cg, target).1, visited.of_cost(cg, total));
            flow::guard_that(cg, Alu::LessOrEqual, old, new, done)?;
            self.log(cg, arrival, step)?;
        }
        let (index, entry) = visited.improve(cg, target, total, done)?;
        if let Some(Unchecked { cell, guards }) = unchecked {
            let is_open = codegen::is_open(cg, cell)?;
            let is_closed = cg.code.not(is_open);
            flow::when(cg, is_closed, |cg| {
                let best = if visited == Visited::Bits { entry } else { cg.code.constant(visited.top()) };
                visited.store(cg, index, best);
                flow::jump(cg, done)
            })?;
            codegen::run(cg, guards, done)?;
        }
        if !algorithm.marks_late() {
            visited.store(cg, index, entry);
        }
        let queue = cg.array(QUEUE);
        codegen::append(cg, queue, self.tail, &[target, total][..if algorithm.step.is_some() { 1 } else { 2 }])?;
        if algorithm.request.is_traced() { self.log(cg, arrival, step) } else { Ok(()) }
    }

    fn log(&self, cg: &mut Codegen, arrival: &Arrival, step: Step<'_>) -> Flow<()> {
        let has_costs = self.algorithm.marks_late() || !self.algorithm.request.is_traced();
        let [now, cost] = if has_costs {
            [arrival.now, cg.code.compute(Alu::Sub, arrival.total, arrival.now)]
        } else {
            [cg.code.constant(0); 2]
        };
        let step = step(cg)?;
        trace::log(cg, self.logged, [arrival.source, arrival.target, step, now, cost])
    }
}
