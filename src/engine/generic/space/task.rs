//! Runs one search to its end: it reuses the last space or compiles one, and starts again when a guess proves wrong.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::compile::compile;
use super::{Algorithm, Run, Space, first_value, starts};
use crate::diagnostic::Cause;
use crate::engine::generic::bound::TableCache;
use crate::engine::generic::compiled::{Attempt, first_layout};
use crate::engine::generic::function::Function;
use crate::engine::generic::ir::{Expr, Kind, Place, Printer, Problem, Usage, hoist_invariants, memoise};
use crate::engine::generic::kernel::CodeCache;
use crate::engine::generic::layout::{BoardForm, Form};
use crate::engine::generic::report::{Missed, Remark, Report, Technique};
use crate::engine::generic::runtime::{Deopt, Interrupt};
use crate::eval::{Evaluator, Search};
use crate::model::{LocalId, VarId};
use crate::value::{Board, Value};

/// The most spaces that a task keeps.
const MAX_SPACES: usize = 6;
/// A space with more objects or states than this is freed after its search, which took far longer than compiling.
const MAX_KEPT: u64 = 1 << 21;

/// Generations start high, so that the second search gets a kernel that serves all the rest.
const FIRST_GENERATION: i64 = 1 << 20;

/// A variable whose better values can do all that its worse ones can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub(crate) var: VarId,
    pub(crate) prefers_high: bool,
}

/// A problem, with what earlier searches of it have left.
pub(crate) struct Task {
    pub(in crate::engine::generic) problem: Problem,
    pub(crate) usage: Usage,
    pub(in crate::engine::generic) counter: Option<Counter>,
    pub(super) deopts: Vec<Deopt>,
    /// A variable with a form that is known to cover all its values, so that the layout need not find one.
    pub(in crate::engine::generic) known_form: Option<(VarId, Form)>,
    invariants: Vec<Invariant>,
    /// Each is a `Kept` of some algorithm.
    spaces: Vec<Box<dyn Any>>,
    /// The bytes that the board's codes need for the tiles written.
    width: usize,
}

struct Invariant {
    local: LocalId,
    function: Function,
    /// Its last value, with the arguments and the stamp of the board that gave it.
    last: Option<(Value, Vec<Value>, (u64, u64))>,
}

struct Kept<A: Algorithm> {
    request: A::Request,
    algorithm: A,
    scratch: A::Scratch,
    space: Space,
}

impl Task {
    /// The problem as it stands: every error in it is met where the evaluator would meet it.
    pub(in crate::engine::generic) fn literal(mut problem: Problem) -> Task {
        problem.moves.iter_mut().for_each(|own| memoise(&mut own.body, &problem.locals));
        Task {
            usage: problem.usage(),
            problem,
            counter: None,
            deopts: Vec::new(),
            known_form: None,
            invariants: Vec::new(),
            spaces: Vec::new(),
            width: 0,
        }
    }

    /// The problem with its invariants computed before each search.
    pub(in crate::engine::generic) fn new(mut problem: Problem, counter: Option<Counter>) -> Task {
        let hoisted = hoist_invariants(&mut problem).into_iter();
        let invariants = hoisted
            .map(|own| Invariant { local: own.local, function: Function::of_value(own.value), last: None })
            .collect();
        Task { counter, invariants, ..Task::literal(problem) }
    }

    fn value(&self, place: Place, evaluator: &Evaluator<'_>, search: &Search) -> Value {
        match place {
            Place::Local(local) if let Some(own) = self.invariants.iter().find(|own| own.local == local) => {
                own.last.as_ref().expect("it is up to date").0.clone()
            }
            _ => outer_value(place, evaluator, search),
        }
    }
}

/// The value of a place that the search does not change.
#[inline]
pub(crate) fn outer_value(place: Place, evaluator: &Evaluator<'_>, search: &Search) -> Value {
    match place {
        Place::Global(global) => evaluator.globals[global].clone(),
        Place::Local(local) => evaluator.locals[local].clone(),
        Place::Var(var) => first_value(&search.starts.products[0][var]),
        Place::Spent | Place::Board => unreachable!("{place:?} is no parameter of a search"),
    }
}

/// What every search of one query or `seek` works with.
pub(crate) struct Job<'j, 'a> {
    pub(crate) evaluator: &'j mut Evaluator<'a>,
    pub(in crate::engine::generic) code: &'j CodeCache,
    pub(crate) report: &'j RefCell<Report>,
    pub(crate) tables: &'j TableCache,
}

impl<'a> Job<'_, 'a> {
    /// Runs `work` on the task's space, with the starts loaded. There must be a start.
    #[inline]
    pub(in crate::engine::generic) fn run<A: Algorithm, T>(
        &mut self,
        task: &mut Task,
        request: A::Request,
        search: &Search,
        mut work: impl FnMut(&mut Run<'_, 'a, A>) -> Attempt<T>,
    ) -> Attempt<T> {
        self.update_invariants(task, search)?;
        loop {
            let mut board = Arc::clone(&search.starts.board);
            if board.store().width() < task.width {
                Arc::make_mut(&mut board).widen(task.width);
            }
            let width = board.store().width();
            let result = self.load::<A>(task, request, search, &board).and_then(|mut kept| {
                let Kept { algorithm, scratch, space, .. } = &mut *kept;
                if space.compiled.layout.board == BoardForm::Mutable {
                    space.compiled.machine.runtime.board.search_from(Arc::clone(&board));
                }
                space.compiled.machine.put_board(board);
                let result = work(&mut Run {
                    algorithm: *algorithm,
                    scratch,
                    space,
                    evaluator: self.evaluator,
                    search,
                    most_states: u64::MAX,
                    most_fuel: i64::MAX,
                });
                space.compiled.machine.take_board();
                match result {
                    Err(Interrupt::Error(limit)) if limit.cause() == Cause::Limit => {
                        Err(self.evaluator.blame(limit, search.span, &space.variety(self.evaluator.model)).into())
                    }
                    Ok(result)
                        if space.compiled.machine.runtime.keys.states.max(16 * space.memory().len() as u64)
                            <= MAX_KEPT =>
                    {
                        task.spaces.push(kept);
                        Ok(result)
                    }
                    result => result,
                }
            });
            match result {
                Err(Interrupt::Deopt(Deopt::WiderBoard)) if width < 8 => task.width = 2 * width,
                Err(Interrupt::Deopt(deopt)) if deopt != Deopt::WiderBoard && !task.deopts.contains(&deopt) => {
                    task.deopts.push(deopt)
                }
                // Even without guesses, an overlay cannot foresee each of very many tiles.
                Err(Interrupt::Deopt(Deopt::NoGuesses)) if !task.deopts.contains(&Deopt::NoOverlay) => {
                    task.deopts.push(Deopt::NoOverlay)
                }
                Err(Interrupt::Deopt(_)) => return Err(Interrupt::Fault),
                result => return result,
            }
        }
    }

    /// The last space for this request if it still fits, else a new one; with the starts loaded.
    #[inline]
    fn load<A: Algorithm>(
        &mut self,
        task: &mut Task,
        request: A::Request,
        search: &Search,
        board: &Arc<Board>,
    ) -> Attempt<Box<Kept<A>>> {
        let index = task
            .spaces
            .iter()
            .position(|kept| kept.downcast_ref::<Kept<A>>().is_some_and(|kept| kept.request == request));
        let Some(mut kept) = index.and_then(|index| task.spaces.swap_remove(index).downcast::<Kept<A>>().ok()) else {
            return self.compile(task, request, search, board, None);
        };
        match self.fill(task, &mut kept.space, search, board)? {
            true => Ok(kept),
            false => self.compile(task, request, search, board, Some(kept.space)),
        }
    }

    /// Loads the parameters and the starts. False if they do not fit the space.
    #[inline]
    fn fill(&self, task: &Task, space: &mut Space, search: &Search, board: &Board) -> Attempt<bool> {
        let mut values = SmallVec::<[Value; 8]>::new();
        space
            .compiled
            .layout
            .parameters
            .iter()
            .for_each(|(place, _)| values.push(task.value(*place, self.evaluator, search)));
        Ok(space.compiled.load(&values, board, self.evaluator.budget)?
            && starts::load(space, &search.starts, self.evaluator.budget)?)
    }

    #[inline(never)]
    fn compile<A: Algorithm>(
        &mut self,
        task: &mut Task,
        request: A::Request,
        search: &Search,
        board: &Arc<Board>,
        earlier: Option<Space>,
    ) -> Attempt<Box<Kept<A>>> {
        task.spaces.truncate(MAX_SPACES - 1);
        let earlier = earlier.and_then(|space| space.compiled.into_precedent(board));
        let was_field = |var: VarId| earlier.as_ref().is_some_and(|earlier| earlier.field(var).is_some());
        let is_field =
            |var: VarId| task.usage.writes(Place::Var(var)) || was_field(var) || !starts::is_fixed(&search.starts, var);
        let is_parameter = |place: &Place| {
            !matches!(place, Place::Spent | Place::Board) && !matches!(place, Place::Var(var) if is_field(*var))
        };
        let places: Vec<Place> = task.usage.inputs().filter(is_parameter).collect();
        let values: Vec<Value> = places.iter().map(|place| task.value(*place, self.evaluator, search)).collect();
        let mut layout = first_layout(&places, &values, board, earlier.as_ref())?;
        for var in (0..task.problem.variables.len()).filter(|var| is_field(*var)) {
            let known = task.known_form.as_ref().filter(|(own, _)| *own == var).map(|(_, form)| form);
            let old = known.or(earlier.as_ref().and_then(|earlier| earlier.field(var)));
            layout.fields.push((var, starts::form(&search.starts, var, old, &layout.geometry)?));
        }
        let (algorithm, mut space, evaluated) =
            compile::<A>(self, task, request, layout, board).map_err(|(interrupt, missed)| {
                missed.into_iter().for_each(|missed| self.note_evaluated(search, missed));
                interrupt
            })?;
        if !self.fill(task, &mut space, search, board)? {
            return Err(Interrupt::Fault);
        }
        let mut report = self.report.borrow_mut();
        report.used.extend(
            matches!(&space.compiled.layout.board, BoardForm::Overlay(overlay) if overlay.tiles.len() == 1)
                .then_some("consumables"),
        );
        if let Some(profile) = report.profile(search.span, false) {
            let printer = Printer { model: self.evaluator.model };
            profile.choices = space.describe(self.evaluator.model);
            profile.choices.push(algorithm.describe(space.costs));
            profile.evaluated = evaluated;
            let invariant = |own: &Invariant| {
                format!(
                    "invariant {} = {}",
                    printer.place(Place::Local(own.local)),
                    printer.expr(&own.function.results[0])
                )
            };
            profile.dump = task
                .invariants
                .iter()
                .map(invariant)
                .chain(printer.problem(&task.problem))
                .chain(space.compiled.listing())
                .collect();
        }
        Ok(Box::new(Kept { request, algorithm, scratch: A::Scratch::default(), space }))
    }

    #[inline]
    fn update_invariants(&mut self, task: &mut Task, search: &Search) -> Attempt<()> {
        for Invariant { function, last, .. } in &mut task.invariants {
            if function.results[0].kind == Kind::Generation {
                let earlier = if let Some((Value::Int(earlier), ..)) = last { *earlier } else { FIRST_GENERATION };
                *last = Some((Value::Int(earlier + 1), Vec::new(), (0, 0)));
                continue;
            }
            let arguments: Vec<Value> =
                function.parameters.iter().map(|place| outer_value(*place, self.evaluator, search)).collect();
            let stamp = search.starts.board.stamp();
            if !last.as_ref().is_some_and(|(_, old, own)| *own == stamp && *old == arguments) {
                *last = Some((self.call(function, &arguments, search)?, arguments, stamp));
            }
        }
        Ok(())
    }

    fn call(&mut self, function: &mut Function, arguments: &[Value], search: &Search) -> Attempt<Value> {
        match function.call(self.evaluator, self.code, &[], arguments, &mut Arc::clone(&search.starts.board)) {
            Ok(mut results) => Ok(results.swap_remove(0)),
            Err(limit @ Interrupt::Error(_)) => Err(limit),
            Err(_) => Err(Interrupt::Fault),
        }
    }

    /// The value, at the first start, of an expression that does not read `spent`.
    pub(in crate::engine::generic) fn evaluate(&mut self, expr: &Expr, search: &Search) -> Attempt<Value> {
        if let Some(value) = expr.value() {
            return Ok(value.clone());
        }
        let mut function = Function::of_value(expr.clone());
        let arguments: Vec<Value> =
            function.parameters.iter().map(|place| outer_value(*place, self.evaluator, search)).collect();
        self.call(&mut function, &arguments, search)
    }

    /// Records what the input decided about a reduction or an algorithm.
    pub(crate) fn remark(&mut self, search: &Search, technique: Technique, verdict: Result<&str, &str>) {
        self.remark_on(search, technique, verdict.map_err(|reason| Missed::at(search.span, reason)));
    }

    /// The same, where some other source is to blame.
    pub(crate) fn remark_on(&mut self, search: &Search, technique: Technique, verdict: Result<&str, Missed>) {
        let mut report = self.report.borrow_mut();
        report.used.extend(verdict.is_ok().then_some(technique));
        if let Some(profile) = report.profile(search.span, false) {
            profile.remarks.retain(|remark| remark.technique != technique);
            profile.remarks.push(Remark { technique, verdict: verdict.map(str::to_owned) });
        }
    }

    pub(crate) fn note_evaluated(&mut self, search: &Search, missed: Missed) {
        if let Some(profile) =
            self.report.borrow_mut().profile(search.span, false).filter(|profile| !profile.evaluated.contains(&missed))
        {
            profile.evaluated.push(missed);
        }
    }
}
