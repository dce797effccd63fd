//! Assignments. They change a list, a set or the board in place when nothing else shares it.

use std::mem;
use std::sync::Arc;

use smallvec::SmallVec;

use super::collections::{own_list, place};
use super::journal::Write;
use super::operators::tile;
use super::{Evaluator, Site, State, VACANT, binary, shown, tables};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Binary, Expr, ExprKind, Place};
use crate::value::{Board, Shape, Tile, TileKind, Value};

/// The way to a part of a value, from the outside in: places in lists and records, and indices on boards.
pub(super) type Places = SmallVec<[usize; 2]>;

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
        self.store(Some(target), &[], value, span, state)
    }

    /// Evaluates the way to a part of a place, or with `None` of the board, and the value that is to go there.
    pub(super) fn located(
        &mut self,
        target: Option<Place>,
        path: &[Expr],
        value: &Expr,
        span: Span,
        state: &State,
    ) -> Result<(Places, Value)> {
        match target {
            Some(target) => self.check_settled(target, span, state)?,
            None if self.is_settled(state) => {}
            None => _ = self.sole_start(span, "there is no single board to write")?,
        }
        let selectors: Result<SmallVec<[Value; 2]>> = path.iter().map(|selector| self.value(selector, state)).collect();
        let (selectors, value, mut places) = (selectors?, self.value(value, state)?, Places::new());
        let Some(target) = target else {
            for (cell, written) in selectors.iter().map(Value::point).zip(path) {
                let shape = state.board.shape();
                places.push(shape.index(cell).ok_or_else(|| self.site(written, &state.board).off_grid(cell, shape))?);
            }
            return Ok((places, value));
        };
        let mut whole = self.held(target, state);
        for (selector, written) in selectors.iter().zip(path) {
            let site = self.site(written, &state.board);
            let Some(parts) = whole.listed() else {
                places.push(tables::place(whole, selector.point(), &site)?);
                break;
            };
            let (place, parts) = match selector {
                Value::Cell(cell) => {
                    places.push(Value::TABLE_VALUES);
                    (tables::place(whole, *cell, &site)?, whole.table_values())
                }
                index => (place(index, parts.len(), &site)?, parts),
            };
            places.push(place);
            whole = &parts[place];
        }
        Ok((places, value))
    }

    fn held<'v>(&'v self, place: Place, state: &'v State) -> &'v Value {
        match place {
            Place::Local(local) => &self.locals[local],
            Place::Var(var) => &state.vars[var],
        }
    }

    /// The part that `located` has found.
    pub(super) fn part(&self, target: Option<Place>, places: &[usize], state: &State) -> Value {
        let whole =
            target.map_or_else(|| Value::Grid(Arc::clone(&state.board)), |place| self.held(place, state).clone());
        places.iter().fold(whole, |whole, place| match &whole {
            Value::Grid(grid) => Value::Tile(grid.at(*place).expect("the index is that of a cell")),
            _ => whole.listed().expect("it has parts")[*place].clone(),
        })
    }

    /// Gives a value to the part that `located` has found.
    pub(super) fn store(
        &mut self,
        target: Option<Place>,
        places: &[usize],
        value: Value,
        span: Span,
        state: &mut State,
    ) -> Result<()> {
        let Some(target) = target else {
            return match places {
                [index] => self.write(*index, tile(&value), span, state),
                _ => self.replace_board(value, span, state),
            };
        };
        if let Place::Var(var) = target {
            self.watch_cells(var, &value, span, state)?;
        }
        let (site, mut slot) = (self.untyped_site(span, &state.board), slot(target, &mut self.locals, &mut state.vars));
        for (depth, place) in places.iter().enumerate() {
            if let Value::Grid(grid) = slot {
                if let Place::Var(var) = target {
                    self.journal.tile_replaced(var, places[..=depth].into(), grid);
                }
                return set_tile(grid, *place, tile(&value), &site);
            }
            slot = &mut own_list(slot, &site)?[*place];
        }
        match (target, mem::replace(slot, value)) {
            (Place::Var(var), old) if places.is_empty() => self.journal.replaced(var, old),
            (Place::Var(var), old) => self.journal.item_replaced(var, places.into(), old),
            (Place::Local(_), _) => {}
        }
        Ok(())
    }

    /// A table that is to become the board. It must have only tiles that the board can.
    pub(super) fn as_board(&self, table: Value, span: Span) -> Result<Arc<Board>> {
        let Value::Grid(board) = table else { unreachable!("checked to be a table of tiles: {table:?}") };
        let kind = if self.board.shape().cells() == 0 { board.kind() } else { self.board.kind() };
        self.untyped_site(span, &board).work(board.shape().cells() / 8)?;
        let is_foreign = |(tile, _): &(Tile, usize)| tile.kind() != kind || !self.model.symbols.covers(*tile);
        let foreign = board.census().find(is_foreign);
        foreign.map_or(Ok(board), |(tile, _)| Err(self.unwritable(tile, kind, span)))
    }

    /// `grid = T`
    fn replace_board(&mut self, table: Value, span: Span, state: &mut State) -> Result<()> {
        let (new, old) = (self.as_board(table, span)?, &state.board);
        if self.motion.is_none() {
            self.script.replaced_board(old, &new);
            state.board = new;
            return Ok(());
        }
        if new.shape() != old.shape() {
            let [new, old] = [&new, old].map(|board| match board.shape() {
                Shape { layers: 1, rows, cols } => format!("{rows} by {cols}"),
                Shape { layers, rows, cols } => format!("{layers} by {rows} by {cols}"),
            });
            return Err(Diagnostic::spec("board-size", "a move cannot change the size of the board")
                .at(span, format!("this table is {new}, and the board is {old}"))
                .with_help("only a script, or a query's `from grid = T`, can give the board another size"));
        }
        new.shape().indices().try_for_each(|index| self.write(index, new.at(index).expect("it is a cell"), span, state))
    }

    /// `grid[c] = T`
    fn write(&mut self, index: usize, new: Tile, span: Span, state: &mut State) -> Result<()> {
        let old = state.board.at(index).expect("the index is that of a cell");
        if new.kind() != old.kind() || !self.model.symbols.covers(new) {
            return Err(self.unwritable(new, old.kind(), span));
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

/// `t[c] = tile`, on a table that is not the board.
fn set_tile(table: &mut Arc<Board>, index: usize, tile: Tile, site: &Site) -> Result<()> {
    if tile.kind() != table.kind() {
        return Err(Diagnostic::spec("tile-kind", "a table cannot hold both characters and numbers")
            .at(site.span, format!("{} is unlike its other tiles", site.shown(&Value::Tile(tile)))));
    }
    if Arc::strong_count(table) > 1 {
        site.reserve(table.store().bytes().len())?;
    }
    Arc::make_mut(table).set(index, tile);
    Ok(())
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
