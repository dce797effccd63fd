//! Compiles and runs the loops of scripts, and generators, as the evaluator offers them.

use std::cell::RefCell;
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compiled::Attempt;
use super::function::Function;
use super::ir::{Action, Expr, Lowering, Place, Printer, Stmt, Usage, memoise};
use super::kernel::CodeCache;
use super::report::{Missed, Report};
use super::runtime::{Deopt, Interrupt};
use crate::diagnostic::{Result, Span};
use crate::eval::{Compiler, Evaluator, Ran, State};
use crate::model::{self, Type};
use crate::value::Value;

#[derive(Default)]
pub(super) struct Scripts<'a> {
    pub(super) code: CodeCache,
    pub(super) report: Rc<RefCell<Report>>,
    /// A unit is taken out while it runs, because a search in it may offer a generator in turn.
    units: RefCell<FxHashMap<Key, Option<Box<Unit<'a>>>>>,
}

/// The statement or the generator, whether there is one current state, and whether the
/// steps of a `play` are recorded.
type Key = (Origin, bool, bool);

/// An address in the model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Loop(usize),
    Generator(usize),
}

struct Unit<'a> {
    function: Function,
    searches: Vec<&'a model::Expr>,
    /// The bytes that the board's codes need for the tiles written.
    width: usize,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(report: Rc<RefCell<Report>>) -> Scripts<'a> {
        Scripts { report, ..Scripts::default() }
    }

    /// Runs `work` on the unit of an origin, which `lower` makes the first time. `None` leaves it to the evaluator.
    fn with_unit<T>(
        &self,
        evaluator: &mut Evaluator<'a>,
        (origin, span): (Origin, Span),
        is_settled: bool,
        lower: impl FnOnce(&mut Lowering<'a>) -> std::result::Result<Function, Missed>,
        work: impl FnOnce(&mut Unit<'a>, &mut Evaluator<'a>) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let key = (origin, is_settled, evaluator.records_play());
        let known = self.units.borrow_mut().insert(key, None);
        let unit = known.unwrap_or_else(|| {
            let mut lowering = Lowering::new(evaluator.model, is_settled);
            let function = lower(&mut lowering).map_err(|missed| self.note_missed(span, missed)).ok()?;
            Some(Box::new(Unit { function, searches: lowering.searches, width: 0 }))
        });
        let Some(mut unit) = unit else { return Ok(None) };
        let result = work(&mut unit, evaluator);
        self.describe(evaluator, span, &unit.function);
        // Whatever stopped it would most likely stop it again, and each try may waste a whole run.
        if result.is_ok() {
            self.units.borrow_mut().insert(key, Some(unit));
        }
        match result {
            Ok(result) => Ok(Some(result)),
            Err(Interrupt::Error(limit)) => Err(limit),
            Err(Interrupt::NotApplicable) => Ok(None),
            Err(Interrupt::Fault | Interrupt::Deopt(_) | Interrupt::StateLimit) => {
                self.note_missed(
                    span,
                    Missed::at(span, "compiled code met a value or a board size that it cannot hold"),
                );
                evaluator.faulted = Some(span);
                Ok(None)
            }
        }
    }

    fn note_missed(&self, span: Span, missed: Missed) {
        self.report
            .borrow_mut()
            .profile(span, true)
            .into_iter()
            .for_each(|profile| profile.evaluated.push(missed.clone()));
    }

    fn describe(&self, evaluator: &Evaluator<'a>, span: Span, function: &Function) {
        let mut report = self.report.borrow_mut();
        let Some(profile) = report.profile(span, true) else { return };
        profile.runs += 1;
        if profile.runs.is_power_of_two() {
            let printer = Printer { model: evaluator.model };
            profile.evaluated.clone_from(&function.evaluated);
            profile.dump = printer.block(&function.body);
            profile.dump.extend(function.results.iter().map(|result| format!("give {}", printer.expr(result))));
            profile.dump.extend(function.compiled.iter().flat_map(|compiled| compiled.listing()));
        }
    }
}

impl<'a> Compiler<'a> for Scripts<'a> {
    fn run(&self, evaluator: &mut Evaluator<'a>, stmt: &'a model::Stmt, state: &mut State) -> Result<Option<Ran>> {
        let (model, is_settled) = (evaluator.model, evaluator.is_settled(state));
        let lower = |lowering: &mut Lowering<'a>| {
            let mut body = lowering.script(stmt)?;
            let usage = Usage::of_block(&body);
            let travels = body
                .iter()
                .any(|own| own.find(&|own| matches!(own.action, Action::Seek(_) | Action::Play(_))).is_some());
            let is_of_state = |place: &Place| matches!(place, Place::Var(_));
            if !is_settled
                && (travels || usage.writes(Place::Board) || usage.reads.iter().chain(&usage.writes).any(is_of_state))
            {
                return Err(Missed::at(stmt.span, "this begins with several start states"));
            }
            let vars = (0..model.state.len()).map(Place::Var).filter(|var| travels || usage.touches(*var));
            let locals = lowering.outer_locals(stmt).into_iter().map(Place::Local);
            let globals = usage.reads.iter().copied().filter(|place| matches!(place, Place::Global(_)));
            let parameters: Vec<Place> = [Place::Spent].into_iter().chain(vars).chain(locals).chain(globals).collect();
            let changed = parameters.iter().filter(|place| **place == Place::Spent || usage.writes(**place));
            // Only the place of a result is used, and not its type.
            let results = changed.map(|place| Expr::read(*place, Type::Int, stmt.span)).collect();
            memoise(&mut body, &lowering.locals);
            Ok(Function::new(body, results, parameters))
        };
        self.with_unit(
            evaluator,
            (Origin::Loop(ptr::from_ref(stmt).addr()), stmt.span),
            is_settled,
            lower,
            |unit, evaluator| {
                let (arguments, checkpoint) =
                    (arguments(&unit.function, evaluator, state), evaluator.checkpoint(state));
                let results = loop {
                    if state.board.store().width() < unit.width {
                        Arc::make_mut(&mut state.board).widen(unit.width);
                    }
                    let width = state.board.store().width();
                    match unit.function.call(evaluator, &self.code, &unit.searches, &arguments, &mut state.board) {
                        Ok(results) => break results,
                        Err(Interrupt::Deopt(Deopt::WiderBoard)) if width < 8 => {
                            evaluator.roll_back(&checkpoint, state);
                            unit.width = 2 * width;
                        }
                        Err(limit @ Interrupt::Error(_)) => return Err(limit),
                        Err(interrupt) => {
                            evaluator.roll_back(&checkpoint, state);
                            return Err(interrupt);
                        }
                    }
                };
                self.report.borrow_mut().used.insert("script");
                let ran = if results.is_empty() { Ran::Stopped } else { Ran::Finished };
                for (result, value) in unit.function.results.iter().zip(results) {
                    match (result.place(), value) {
                        (Some(Place::Var(var)), value) => state.vars[var] = value,
                        (Some(Place::Local(local)), value) => evaluator.locals[local] = value,
                        (Some(Place::Spent), Value::Int(spent)) => evaluator.spent = spent,
                        _ => unreachable!("a script assigns only variables, locals and `spent`"),
                    }
                }
                Ok(ran)
            },
        )
    }

    fn value(&self, evaluator: &mut Evaluator<'a>, generator: &'a model::Expr, state: &State) -> Result<Option<Value>> {
        let lower = |lowering: &mut Lowering<'a>| {
            let mut block = vec![Stmt::require(lowering.value(generator)?)];
            memoise(&mut block, &lowering.locals);
            let mut function = Function::of_value(block.swap_remove(0).args.swap_remove(0));
            function.parameters.extend(
                (!function.parameters.contains(&Place::Spent) && !lowering.searches.is_empty()).then_some(Place::Spent),
            );
            Ok(function)
        };
        let (origin, is_settled) =
            ((Origin::Generator(ptr::from_ref(generator).addr()), generator.span), evaluator.is_settled(state));
        self.with_unit(evaluator, origin, is_settled, lower, |unit, evaluator| {
            let arguments = arguments(&unit.function, evaluator, state);
            Ok(unit
                .function
                .call(evaluator, &self.code, &unit.searches, &arguments, &mut Arc::clone(&state.board))?
                .swap_remove(0))
        })
    }
}

fn arguments(function: &Function, evaluator: &Evaluator<'_>, state: &State) -> Vec<Value> {
    let value = |place: &Place| match *place {
        Place::Global(global) => evaluator.globals[global].clone(),
        Place::Var(var) => state.vars[var].clone(),
        Place::Local(local) => evaluator.locals[local].clone(),
        Place::Spent => Value::Int(evaluator.spent),
        Place::Board => unreachable!("the board is no parameter"),
    };
    function.parameters.iter().map(value).collect()
}
