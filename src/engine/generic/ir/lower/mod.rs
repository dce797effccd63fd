//! From the checked model to the IR. This changes only the notation; `simplify` then chooses among equal forms.

#![deny(clippy::wildcard_enum_match_arm)]

mod expressions;
mod functions;
mod moves;
mod statements;

use std::cell::Cell;
use std::rc::Rc;

use super::gather::Gathering;
use super::scope::outer_locals;
use super::{Expr, Label, Locals, Place, Problem, Stmt, control, rewrite, schedule, simplify, simplify_block};
use crate::diagnostic::Span;
use crate::engine::generic::report::Missed;
use crate::model::{self, LocalId, Model, MoveId, Type};

/// Beyond this many nodes, or nodes inside one another, compiling takes longer than the evaluator or outgrows the
/// stack.
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 80;

pub(crate) struct Lowering<'a> {
    model: &'a Model,
    /// Whether there is one current state. Otherwise a search sets out from all the starts.
    is_settled: bool,
    pub(in crate::engine::generic) locals: Locals,
    /// The queries, `seek`s and `trail`s met, by `SearchCall::id`.
    pub(crate) searches: Vec<&'a model::Expr>,
    /// Whether the steps and the writes of the script are kept, for its solution or for `trail`.
    pub(crate) is_recorded: bool,
    nodes: usize,
    depth: usize,
    surroundings: Surroundings,
}

/// What the statement being lowered stands in. Each list has the innermost last.
#[derive(Default)]
struct Surroundings {
    /// The blocks that `break` and `continue` leave.
    loops: Vec<[Label; 2]>,
    /// The block that `return` leaves, and the local for its value.
    returns: Vec<(Label, LocalId)>,
    gatherings: Vec<Gathering>,
    /// The parameters of the functions, and the ids of those that call themselves.
    parameters: Vec<LocalId>,
    recursions: Vec<usize>,
    /// In a move: the locals for `changed`, and for the time that it waits until.
    motion: Option<[LocalId; 2]>,
}

type Lowered<T> = Result<T, Missed>;

impl<'a> Lowering<'a> {
    pub(crate) fn new(model: &'a Model, is_settled: bool) -> Lowering<'a> {
        let locals = Locals(Rc::new(Cell::new(model.locals.len())));
        let surroundings = Surroundings::default();
        Lowering {
            model,
            is_settled,
            locals,
            searches: Vec::new(),
            is_recorded: false,
            nodes: 0,
            depth: 0,
            surroundings,
        }
    }

    pub(in crate::engine::generic) fn problem(
        &mut self,
        moves: &[MoveId],
        until: Option<&'a model::Expr>,
        ending: Option<&'a model::Expr>,
    ) -> Lowered<Problem> {
        let mut condition = |condition: Option<&'a model::Expr>| {
            let mut lowered = condition.map(|condition| self.value(condition)).transpose()?;
            lowered.iter_mut().for_each(|own| rewrite(own, &mut |node| control::compared_by_cells(node, &self.locals)));
            lowered.iter_mut().for_each(schedule::assume_variables_on_grid);
            Ok(lowered)
        };
        let (until, ending) = (condition(until)?, condition(ending)?);
        let moves = moves.iter().map(|id| moves::declared_move(self, *id)).collect::<Lowered<_>>()?;
        let variables = self.model.state.iter().map(|variable| variable.ty.clone()).collect();
        Ok(Problem {
            moves,
            until,
            ending,
            estimate: None,
            here: self.model.here,
            variables,
            locals: self.locals.clone(),
        })
    }

    /// An expression, simplified.
    pub(in crate::engine::generic) fn value(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        self.expr(expr).map(simplify)
    }

    /// A statement of a script, simplified.
    pub(in crate::engine::generic) fn script(&mut self, stmt: &'a model::Stmt) -> Lowered<Vec<Stmt>> {
        let outer = outer_locals(self.model, stmt);
        Ok(simplify_block(self.block(std::slice::from_ref(stmt))?, &outer))
    }

    fn type_of(&self, place: Place) -> Type {
        match place {
            Place::Global(global) => self.model.globals[global].ty.clone(),
            Place::Var(var) => self.model.state[var].ty.clone(),
            Place::Local(local) => self.model.locals.get(local).map_or(Type::Int, |own| own.ty.clone()),
            Place::Spent => Type::Int,
            Place::Board => Type::Grid,
        }
    }

    fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        (self.nodes, self.depth) = (self.nodes + 1, self.depth + 1);
        if self.nodes > MAX_NODES || self.depth > MAX_DEPTH {
            return Err(Missed::at(span, "this is too large to compile"));
        }
        let lowered = inner(self);
        self.depth -= 1;
        lowered
    }

    fn block(&mut self, block: &'a [model::Stmt]) -> Lowered<Vec<Stmt>> {
        let mut lowered = Vec::new();
        block.iter().try_for_each(|stmt| {
            self.nested(stmt.span, |this| statements::stmt(this, stmt).map(|own| lowered.extend(own)))
        })?;
        Ok(lowered)
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a model::Expr>) -> Lowered<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        self.nested(expr.span, |this| expressions::node(this, expr))
    }
}
