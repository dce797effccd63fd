//! Assignments. They change a list, a set or the board in place when nothing else shares it.

use std::mem;
use std::sync::Arc;

use smallvec::SmallVec;

use super::collections::{own_list, place};
use super::journal::Write;
use super::operators::tile;
use super::{Evaluator, Site, State, VACANT, binary, shown};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Binary, Expr, ExprKind, Place};
use crate::value::{Tile, TileKind, Value};

impl Evaluator<'_> {
    pub(super) fn assign(&mut self, target: Place, expr: &Expr, span: Span, state: &mut State) -> Result<()> {
        self.check_settled(target, span, state)?;
        // Counting is the commonest assignment by far.
        if let Some((Binary::Add, a, b)) = self.stored_ints(expr, state)
            && let (Some(sum), Value::Int(old)) = (a.checked_add(b), slot(target, &mut self.locals, &mut state.vars))
        {
            if let Place::Var(var) = target {
                self.journal.replaced(var, Value::Int(*old));
            }
            *old = sum;
            return Ok(());
        }
        if let Some((op, operand)) = growth(target, expr) {
            let operand = self.value(operand, state)?;
            if let Place::Var(var) = target {
                self.watch_cells(var, &operand, span, state)?;
                let site = self.site(expr, &state.board);
                self.journal.before_growth(var, &state.vars[var], op, &operand, &site)?;
            }
            let site = self.site(expr, &state.board);
            let slot = slot(target, &mut self.locals, &mut state.vars);
            *slot = binary(op, mem::replace(slot, VACANT), operand, &site)?;
            return Ok(());
        }
        let value = self.value(expr, state)?;
        match target {
            Place::Local(local) => self.locals[local] = value,
            Place::Var(var) => {
                self.watch_cells(var, &value, span, state)?;
                self.journal.replaced(var, mem::replace(&mut state.vars[var], value));
            }
        }
        Ok(())
    }

    pub(super) fn assign_item(
        &mut self,
        target: Place,
        indices: &[Expr],
        item: &Expr,
        span: Span,
        state: &mut State,
    ) -> Result<()> {
        self.check_settled(target, span, state)?;
        let numbers: Result<SmallVec<[Value; 2]>> = indices.iter().map(|index| self.value(index, state)).collect();
        let (numbers, item) = (numbers?, self.value(item, state)?);
        if let Place::Var(var) = target {
            self.watch_cells(var, &item, span, state)?;
        }
        let whole = self.untyped_site(span, &state.board);
        let mut places = SmallVec::new();
        let mut slot = slot(target, &mut self.locals, &mut state.vars);
        for (number, index) in numbers.iter().zip(indices) {
            let place = place(number, slot.count(), &Site { span: index.span, ..whole })?;
            slot = &mut own_list(slot, &whole)?[place];
            places.push(place);
        }
        let old = mem::replace(slot, item);
        if let Place::Var(var) = target {
            self.journal.item_replaced(var, places, old);
        }
        Ok(())
    }

    /// `grid[c] = T`
    pub(super) fn write(&mut self, cell: &Expr, new: &Expr, span: Span, state: &mut State) -> Result<()> {
        if !self.is_settled(state) {
            self.sole_start(span, "there is no single board to write")?;
        }
        let point = self.read(cell, state, Value::point)?;
        let (new, new_span) = (self.read(new, state, tile)?, new.span);
        let shape = state.board.shape();
        let Some((index, old)) = shape.index(point).and_then(|index| Some((index, state.board.at(index)?))) else {
            return Err(self.site(cell, &state.board).off_grid(point, shape));
        };
        if new.kind() != old.kind() || !self.model.symbols.covers(new) {
            return Err(self.unwritable(new, old.kind(), new_span));
        }
        if new == old {
            return Ok(());
        }
        if Arc::strong_count(&state.board) > 1 {
            self.untyped_site(span, &state.board).reserve(state.board.store().bytes().len())?;
        }
        Arc::make_mut(&mut state.board).set(index, new);
        let write = Write { index, old, new };
        match self.motion {
            Some(_) => self.journal.written(write),
            None => self.script.written(&[write], &state.board),
        }
        Ok(())
    }

    #[inline]
    fn check_settled(&mut self, target: Place, span: Span, state: &State) -> Result<()> {
        if matches!(target, Place::Var(_)) && !self.is_settled(state) {
            self.sole_start(span, "there is no single state to change")?;
        }
        Ok(())
    }

    #[cold]
    fn unwritable(&self, tile: Tile, board: TileKind, span: Span) -> Diagnostic {
        let written = shown(self.model, &Value::Tile(tile));
        if tile.kind() == board {
            return Diagnostic::spec("unknown-tile", format!("no symbol covers the tile {written}"))
                .at(span, "written to the board here")
                .with_help(format!("add a symbol for it, such as `marked {written}`"));
        }
        let (holds, given) = match board {
            TileKind::Char => ("characters", "a number"),
            TileKind::Number => ("numbers", "a character"),
        };
        Diagnostic::spec("tile-kind", format!("a grid of {holds} cannot hold {written}"))
            .at(span, format!("this is {given}"))
    }
}

#[inline]
fn slot<'v>(target: Place, locals: &'v mut [Value], vars: &'v mut [Value]) -> &'v mut Value {
    match target {
        Place::Local(local) => &mut locals[local],
        Place::Var(var) => &mut vars[var],
    }
}

/// The operator and the right side of `xs += E` or `xs -= E` on a list or a set.
#[inline]
fn growth(target: Place, expr: &Expr) -> Option<(Binary, &Expr)> {
    use Binary::{Concat, Difference, Insert, Remove, Union};
    let ExprKind::Binary(op @ (Concat | Insert | Remove | Union | Difference), old, operand) = &expr.kind else {
        return None;
    };
    let read = match old.kind {
        ExprKind::Var(var) => Place::Var(var),
        ExprKind::Local(local) => Place::Local(local),
        _ => return None,
    };
    (read == target).then_some((*op, operand))
}
