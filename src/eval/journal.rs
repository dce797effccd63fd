//! What a move has changed, so that `play` can try it on the only copy of the state and take it back.

use std::sync::Arc;

use smallvec::SmallVec;

use super::collections::{as_set, place_in_set};
use super::operators::tile;
use super::{Site, State};
use crate::diagnostic::Result;
use crate::model::{Binary, VarId};
use crate::value::{Board, Tile, Value};

#[derive(Default)]
pub(super) struct Journal {
    /// A closed journal records nothing.
    open: bool,
    /// The first old value of each variable that was replaced whole. Its later changes need no record.
    replaced: Vec<(VarId, Value)>,
    edits: Vec<(VarId, Edit)>,
    writes: Vec<Write>,
}

/// A change of one cell.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    pub(crate) index: usize,
    pub(crate) old: Tile,
    pub(crate) new: Tile,
}

/// A change made in place.
enum Edit {
    Added(Value),
    Removed(Value),
    /// With its place, for an item that is not a scalar: finding that again could take any time.
    AddedAt(usize),
    RemovedAt(usize, Value),
    /// With the list's old length.
    Lengthened(usize),
    /// With the places from the outside in, and the old item.
    Item(SmallVec<[usize; 2]>, Value),
}

impl Journal {
    pub(super) fn open(&mut self) {
        self.open = true;
    }

    #[inline]
    fn follows(&self, var: VarId) -> bool {
        self.open && self.replaced.iter().all(|(replaced, _)| *replaced != var)
    }

    #[inline]
    pub(super) fn replaced(&mut self, var: VarId, old: Value) {
        if self.follows(var) {
            self.replaced.push((var, old));
        }
    }

    pub(super) fn item_replaced(&mut self, var: VarId, places: SmallVec<[usize; 2]>, old: Value) {
        if self.follows(var) {
            self.edits.push((var, Edit::Item(places, old)));
        }
    }

    /// Records that the last of `places`, an index on a table of tiles, is about to be written.
    pub(super) fn tile_replaced(&mut self, var: VarId, places: SmallVec<[usize; 2]>, table: &Board) {
        let old = table.at(places[places.len() - 1]).expect("the index is that of a cell");
        self.item_replaced(var, places, Value::Tile(old));
    }

    /// Records what `op` is about to do to the list or set `old`.
    pub(super) fn before_growth(
        &mut self,
        var: VarId,
        old: &Value,
        op: Binary,
        operand: &Value,
        site: &Site,
    ) -> Result<()> {
        match op {
            _ if !self.follows(var) => {}
            Binary::Concat => self.edits.push((var, Edit::Lengthened(old.count()))),
            Binary::Insert | Binary::Remove => {
                self.before_items(var, old, op == Binary::Insert, [operand.clone()], site)?
            }
            Binary::Union | Binary::Difference if operand.count() <= 64 => {
                self.before_items(var, old, op == Binary::Union, operand.items(), site)?;
            }
            _ => self.replaced.push((var, old.clone())),
        }
        Ok(())
    }

    /// Records that ascending `items` are about to be added to the set `old`, or else removed from it.
    fn before_items(
        &mut self,
        var: VarId,
        old: &Value,
        adds: bool,
        items: impl IntoIterator<Item = Value>,
        site: &Site,
    ) -> Result<()> {
        let first = self.edits.len();
        for item in items {
            // Each edit before this one has shifted the later items by a place.
            let shift = self.edits.len() - first;
            let edit = match item.is_scalar() {
                true if as_set(old).contains(&item) == adds => continue,
                true if adds => Edit::Added(item),
                true => Edit::Removed(item),
                false => match (place_in_set(old, &item, site)?, adds) {
                    (Err(place), true) => Edit::AddedAt(place + shift),
                    (Ok(place), false) => Edit::RemovedAt(place - shift, item),
                    (Ok(_), true) | (Err(_), false) => continue,
                },
            };
            self.edits.push((var, edit));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn written(&mut self, write: Write) {
        if self.open {
            self.writes.push(write);
        }
    }

    pub(super) fn writes(&self) -> &[Write] {
        &self.writes
    }

    /// Lets the changes stand, and closes the journal.
    pub(super) fn keep(&mut self) {
        self.open = false;
        self.replaced.clear();
        self.edits.clear();
        self.writes.clear();
    }

    /// Takes the changes back, and closes the journal.
    pub(super) fn undo(&mut self, state: &mut State) {
        self.open = false;
        for (var, old) in self.replaced.drain(..) {
            state.vars[var] = old;
        }
        while let Some((var, edit)) = self.edits.pop() {
            edit.undo(&mut state.vars[var]);
        }
        while let Some(write) = self.writes.pop() {
            Arc::make_mut(&mut state.board).set(write.index, write.old);
        }
    }
}

impl Edit {
    fn undo(self, value: &mut Value) {
        match (self, value) {
            (Edit::Added(item), Value::Set(set)) => Arc::make_mut(set).remove(&item),
            (Edit::Removed(item), Value::Set(set)) => Arc::make_mut(set).insert(item),
            (Edit::AddedAt(place), Value::Set(set)) => _ = Arc::make_mut(set).listed_mut().remove(place),
            (Edit::RemovedAt(place, item), Value::Set(set)) => Arc::make_mut(set).listed_mut().insert(place, item),
            (Edit::Lengthened(length), Value::List(items)) => Arc::make_mut(items).truncate(length),
            (Edit::Item(places, old), mut part) => {
                for place in places {
                    part = match part {
                        Value::List(items) | Value::Record(_, items) => &mut Arc::make_mut(items)[place],
                        Value::Grid(table) => return Arc::make_mut(table).set(place, tile(&old)),
                        other => unreachable!("it had parts when it was changed: {other:?}"),
                    };
                }
                *part = old;
            }
            (_, other) => unreachable!("a variable keeps its type: {other:?}"),
        }
    }
}
