//! IR that runs once from top to bottom: a loop of a script, a generator, or an invariant of a search.

use std::sync::Arc;

use super::codegen::{self, Codegen, Context, Flow, Stop, Term, flow};
use super::compiled::{Attempt, Compiled, first_layout};
use super::ir::{Action, Expr, Place, Stmt, Usage};
use super::kernel::CodeCache;
use super::layout::{BoardForm, Layout};
use super::report::Missed;
use super::runtime::Interrupt;
use crate::eval::Evaluator;
use crate::model;
use crate::value::{Board, Value};

pub(super) struct Function {
    pub(super) body: Vec<Stmt>,
    /// They are evaluated after the body. There is at least one.
    pub(super) results: Vec<Expr>,
    pub(super) parameters: Vec<Place>,
    /// What the last kernel left to the evaluator, or why none could be written.
    pub(super) evaluated: Vec<Missed>,
    pub(super) compiled: Option<Compiled>,
    writes_board: bool,
}

impl Function {
    pub(super) fn new(body: Vec<Stmt>, results: Vec<Expr>, parameters: Vec<Place>) -> Function {
        let writes_board = Usage::of_block(&body).writes(Place::Board);
        Function { body, results, parameters, evaluated: Vec::new(), compiled: None, writes_board }
    }

    /// The function that gives the value of an expression.
    pub(super) fn of_value(value: Expr) -> Function {
        let parameters = Usage::of(&value).inputs().filter(|place| *place != Place::Board).collect();
        Function::new(Vec::new(), vec![value], parameters)
    }

    /// Gives the results, or none if a `stop` cut the body short. `NotApplicable` if no kernel can be written, and then
    /// nothing has run. After any other interrupt the board may have been written.
    pub(super) fn call<'a>(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        code: &CodeCache,
        searches: &[&'a model::Expr],
        arguments: &[Value],
        board: &mut Arc<Board>,
    ) -> Attempt<Vec<Value>> {
        let budget = evaluator.budget;
        if !self.compiled.as_mut().map_or(Ok(false), |compiled| compiled.load(arguments, board, budget))? {
            let earlier = self.compiled.take().and_then(|compiled| compiled.into_precedent(board));
            let mut layout = first_layout(&self.parameters, arguments, board, earlier.as_ref())?;
            layout.board = if self.writes_board { BoardForm::Mutable } else { BoardForm::Constant };
            let mut compiled = self.compile(evaluator, code, layout, board)?;
            if !compiled.load(arguments, board, budget)? {
                return Err(Interrupt::Fault);
            }
            self.compiled = Some(compiled);
        }
        let machine = &mut self.compiled.as_mut().expect("it was compiled above").machine;
        // The machine gets the caller's own reference, so that its first write need not copy a board that is unshared.
        machine.put_board(std::mem::replace(board, Arc::clone(&evaluator.board)));
        let ran = machine.run(evaluator, searches);
        *board = machine.take_board();
        let results = std::mem::take(&mut machine.runtime.calls.results);
        if ran.is_err() {
            self.compiled = None;
        }
        ran.map(|_| results)
    }

    fn compile(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        code: &CodeCache,
        layout: Layout,
        board: &Arc<Board>,
    ) -> Attempt<Compiled> {
        let (budget, mut context) = (evaluator.budget, Context::new(false, board));
        context.makes_no_guesses = true;
        let writes_beside = |stmt: &Stmt| matches!(&stmt.action, Action::Each { own_cell, .. } if own_cell.is_empty());
        context.logs_rewrites = self.body.iter().any(|stmt| stmt.find(&writes_beside).is_some());
        let mut cg = Codegen::new(evaluator, &mut context, &layout, board);
        match self.write(&mut cg) {
            Ok(()) | Err(Stop::Unreachable) => {}
            Err(Stop::Limit(limit)) => return Err(limit.into()),
            Err(Stop::Declined(missed)) => {
                self.evaluated = vec![missed];
                return Err(Interrupt::NotApplicable);
            }
        }
        let (program, observed) = cg.finish(|_| {});
        self.evaluated = observed.evaluated;
        Ok(Compiled::new(program, context, layout, board, (code, budget), 1))
    }

    fn write(&self, cg: &mut Codegen) -> Flow<()> {
        flow::block(cg, |cg, stopped| {
            self.body.iter().try_for_each(|stmt| codegen::run_one(cg, stmt, stopped))?;
            let results = self.results.iter().map(|result| codegen::expr(cg, result)).collect::<Flow<Vec<Term>>>()?;
            codegen::finish_with(cg, &results)
        })?;
        codegen::finish_with(cg, &[])
    }
}
