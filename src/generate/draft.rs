//! An input as values rather than text.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::plan::{Block, Plan};
use crate::Engine;
use crate::diagnostic::Result;
use crate::eval::Evaluator;
use crate::input::{self, Strictness};
use crate::model::{GlobalId, InputKind, Model};
use crate::value::{Board, Value};

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub(super) shared: Scope,
    pub(super) cases: Vec<Scope>,
}

/// What one block reads. Whatever is missing is still to be drawn, and so is a `HOLE` in a list.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) values: BTreeMap<GlobalId, Value>,
    pub(super) board: Option<Arc<Board>>,
}

/// Names the board, or with a global, a further grid.
pub(super) type GridId = Option<GlobalId>;

impl Draft {
    /// Takes a valid input apart.
    pub(super) fn read(plan: &Plan, text: &str) -> Result<Draft> {
        let budget = plan.options.budget();
        let mut evaluator = plan.spec.evaluator(&budget, Engine::Reference);
        let mut draft = Draft::default();
        input::read(text, Strictness::Tolerant, &mut evaluator, &mut Vec::new(), &mut |evaluator| {
            draft.cases.extend(plan.cases.iter().map(|cases| Scope::taken(&cases.block, evaluator)));
            Ok(())
        })?;
        draft.shared = Scope::taken(&plan.shared, &evaluator);
        Ok(draft)
    }

    /// The shared scope for `None`.
    pub(super) fn scope(&self, case: Option<usize>) -> &Scope {
        case.map_or(&self.shared, |case| &self.cases[case])
    }

    pub(super) fn scope_mut(&mut self, case: Option<usize>) -> &mut Scope {
        case.map_or(&mut self.shared, |case| &mut self.cases[case])
    }

    /// `None` for the shared scope, then each case.
    pub(super) fn places(&self) -> impl Iterator<Item = Option<usize>> + use<> {
        [None].into_iter().chain((0..self.cases.len()).map(Some))
    }

    /// The first of `places` that has a board.
    pub(super) fn place_of_board(&self) -> Option<Option<usize>> {
        self.places().find(|case| self.scope(*case).board.is_some())
    }

    pub(super) fn scopes(&self) -> impl Iterator<Item = &Scope> {
        [&self.shared].into_iter().chain(&self.cases)
    }
}

impl Scope {
    pub(super) fn taken(block: &Block, evaluator: &Evaluator) -> Scope {
        let values = block.globals.iter().map(|&global| (global, evaluator.globals[global].clone()));
        // A filled board too: fitting makes one, so without it every candidate would weigh more than the original.
        let makes_board = block.steps.iter().any(|step| matches!(step.kind, InputKind::Grid(None, _)));
        Scope { values: values.collect(), board: makes_board.then(|| evaluator.board.clone()) }
    }

    /// The shared scope as the case that follows the first `done` sees it.
    pub(super) fn before_case(&self, model: &Model, done: usize) -> Scope {
        let mut scope = self.clone();
        scope.values.extend(model.case.map(|case| (case, Value::Int(done as i64 + 1))));
        scope
    }

    /// Makes these the values that `evaluator` sees.
    pub(super) fn load(&self, evaluator: &mut Evaluator) {
        self.values.iter().for_each(|(global, value)| evaluator.globals[*global] = value.clone());
        if let Some(board) = &self.board {
            evaluator.board = board.clone();
        }
    }

    pub(super) fn grid(&self, id: GridId) -> Option<&Arc<Board>> {
        match id.map(|global| self.values.get(&global)) {
            None => self.board.as_ref(),
            Some(Some(Value::Grid(grid))) => Some(grid),
            Some(_) => None,
        }
    }

    pub(super) fn grid_mut(&mut self, id: GridId) -> Option<&mut Board> {
        match id.map(|global| self.values.get_mut(&global)) {
            None => self.board.as_mut().map(Arc::make_mut),
            Some(Some(Value::Grid(grid))) => Some(Arc::make_mut(grid)),
            Some(_) => None,
        }
    }

    pub(super) fn put_grid(&mut self, id: GridId, grid: Arc<Board>) {
        match id {
            Some(global) => drop(self.values.insert(global, Value::Grid(grid))),
            None => self.board = Some(grid),
        }
    }

    pub(super) fn grids(&self) -> impl Iterator<Item = (GridId, &Arc<Board>)> {
        let ids = [None].into_iter().chain(self.values.keys().copied().map(Some));
        ids.filter_map(|id| Some((id, self.grid(id)?)))
    }

    pub(super) fn cells(&self) -> usize {
        self.grids().map(|(_, grid)| grid.shape().cells()).sum()
    }

    /// The cells, and the items of lists: what it costs to look the scope over.
    pub(super) fn bulk(&self) -> usize {
        self.board.as_ref().map_or(0, |board| board.shape().cells()) + self.values.values().map(bulk).sum::<usize>()
    }
}

fn bulk(value: &Value) -> usize {
    match value {
        Value::Grid(grid) => grid.shape().cells(),
        Value::List(items) => items.len() + items.iter().map(bulk).sum::<usize>(),
        Value::Record(_, fields) => fields.iter().map(bulk).sum(),
        _ => 0,
    }
}

/// Stands for an item of a list that is still to be drawn. No form reads a bool.
pub(super) const HOLE: Value = Value::Bool(false);

/// The items of a list or the fields of a record.
pub(super) fn parts(value: &Value) -> &[Value] {
    match value {
        Value::List(parts) | Value::Record(_, parts) => parts,
        _ => &[],
    }
}

pub(super) fn parts_mut(value: &mut Value) -> Option<&mut Vec<Value>> {
    match value {
        Value::List(parts) | Value::Record(_, parts) => Some(Arc::make_mut(parts)),
        _ => None,
    }
}
