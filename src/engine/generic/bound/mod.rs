//! Lower bounds on the cost that remains, by abstraction.
//!
//! `factors` sees the ground puzzle as pieces and fluents that the operators move. An *abstraction* keeps a few of
//! those, and takes the rest as unknown, not as absent: whatever they might allow is allowed. So every real move has an
//! image in it, and every real solution is one of the abstraction. That is small enough to solve backward from the
//! goal, for all its states at once, into a *table* (a pattern database).
//!
//! Tables add up under a partition of the cost. Each piece is in one table, and an operator's cost is shared among the
//! pieces that it may displace. So what all the tables charge for a move is at most its cost, and their sum is at most
//! the cost of any solution. Pieces of one kind that are too many for a table get one each, and the cheapest matching of
//! pieces to targets. Where the goal can be met in several ways, the bound is the least over those.
//!
//! A state from which some table reaches no goal has no solution. Dead pieces are that case, for a table of one piece.

mod factors;
mod groups;
mod lookup;
mod matching;
mod parity;
mod reader;
mod table;
mod tables;
mod words;

use std::sync::{Arc, Mutex, PoisonError};

pub(super) use lookup::Lookup;
pub(super) use words::describe;

use super::compiled::Attempt;
use super::effort::Effort;
use super::ground::{Ground, Parts};
use super::ir::Place;
use super::report::Missed;
use crate::budget::as_size;
use crate::diagnostic::Span;
use crate::model::VarId;
use crate::value::Value;
use factors::{Factored, Role, Subject};
use groups::Group;
use tables::Tables;

/// The entries that one table may have at first, the factor between sizes, and the last size.
const FIRST_CAPACITY: u64 = 1 << 8;
const GROWTH: u64 = 16;
const LAST_CAPACITY: u64 = 1 << 28;

/// The largest tables of the last puzzle that needed any. A spec keeps them for its next case or input, which can use
/// them if it has the same operators and goals.
#[derive(Default)]
pub(crate) struct TableCache(Mutex<Option<Arc<Tables>>>);

pub(super) struct Bound {
    ground: Ground,
    factored: Arc<Factored>,
    tables: Option<Arc<Tables>>,
    /// The tables to build next, with their capacity and the work that they take.
    next: Option<(Vec<Group>, u64, u64)>,
    /// Whether the parity of the pieces' order rules out every goal.
    has_wrong_parity: bool,
}

impl Bound {
    /// The inner error says why no table could tell one state from another.
    pub(super) fn new(
        ground: Ground,
        goal: Span,
        cache: &TableCache,
        effort: &Effort<'_>,
    ) -> Attempt<Result<Bound, Missed>> {
        let mut factored = Arc::new(factors::factor(&ground, effort)?);
        if factored.goals > 0 && !factored.factors.iter().any(|factor| factor.is_wanted) {
            let reason = "the goal asks nothing of any one cell or variable";
            return Ok(Err(ground.unknown.unwrap_or(Missed::at(goal, reason))));
        }
        let mut kept = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|tables| tables.factored != factored);
        kept.iter().for_each(|tables| factored = Arc::clone(&tables.factored));
        effort.spend(ground.operators.len() * ground.pieces.len())?;
        let has_wrong_parity = parity::is_wrong(&ground, &factored);
        let mut bound = Bound { ground, factored, tables: kept.clone(), next: None, has_wrong_parity };
        bound.plan(effort)?;
        Ok(Ok(bound))
    }

    /// Whether it is proved that no path reaches the goal.
    pub(super) fn is_infinite(&self) -> bool {
        self.factored.goals == 0 || self.has_wrong_parity
    }

    /// The source that grounding could not follow, and of which the bound therefore knows nothing.
    pub(super) fn unknown(&self) -> Option<&Missed> {
        self.ground.unknown.as_ref()
    }

    pub(super) fn has_tables(&self) -> bool {
        self.tables.is_some()
    }

    /// Whether the bound follows pieces, and does not only count the cells that are still wrong.
    pub(super) fn has_pieces(&self) -> bool {
        self.factored.factors.iter().any(|own| own.is_wanted && matches!(own.subject, Subject::Pieces { .. }))
    }

    /// Finds the next capacity at which the tables would differ.
    fn plan(&mut self, effort: &Effort<'_>) -> Attempt<()> {
        let mut capacity = self.tables.as_ref().map_or(FIRST_CAPACITY, |tables| tables.capacity * GROWTH);
        self.next = None;
        while capacity <= LAST_CAPACITY && !self.is_infinite() {
            let groups = groups::partition(&self.ground, &self.factored, capacity, effort)?;
            if self.tables.as_ref().is_none_or(|tables| tables.groups != groups) {
                let work = tables::work(&self.factored, &groups);
                self.next = Some((groups, capacity, work));
                break;
            }
            capacity *= GROWTH;
        }
        Ok(())
    }

    /// The work that larger tables would take, if there are any.
    pub(super) fn next_work(&self) -> Option<u64> {
        self.next.as_ref().map(|(.., work)| *work)
    }

    /// Builds the first tables, if there are none and they are within the allowance.
    pub(super) fn begin(&mut self, cache: &TableCache, effort: &Effort<'_>) -> Attempt<()> {
        if !self.has_tables() && self.next_work() <= Some(effort.left()) {
            self.grow(cache, effort)?;
        }
        Ok(())
    }

    /// Builds the next tables. False if they would take too much of the memory, and then none are tried again.
    pub(super) fn grow(&mut self, cache: &TableCache, effort: &Effort<'_>) -> Attempt<bool> {
        let Some((groups, capacity, work)) = self.next.take() else { return Ok(false) };
        // Building takes up to twice their size, and the search needs the rest.
        if !effort.budget.has_room(tables::bytes(&self.factored, &groups).saturating_mul(3)) {
            return Ok(false);
        }
        let tables = Arc::new(Tables::build(&self.factored, groups, capacity, effort.budget)?);
        *cache.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(&tables));
        self.tables = Some(tables);
        self.plan(&Effort::new(effort.budget, u64::MAX))?;
        effort.spend(as_size(work)).map(|()| true)
    }

    /// Each set of pieces that has dead cells, with those cells.
    pub(super) fn dead_cells(&self, effort: &Effort<'_>) -> Attempt<Vec<(VarId, Value)>> {
        let mut found = Vec::new();
        for (index, factor) in self.factored.factors.iter().enumerate().filter(|(_, own)| own.role == Role::Paying) {
            let Subject::Pieces { variable, .. } = factor.subject else { continue };
            let variable = &self.ground.fluents.variables[variable];
            let (Place::Var(var), Parts::Members) = (variable.place, variable.parts) else { continue };
            let dead = tables::dead_positions(&self.factored, index, effort)?;
            if !dead.is_empty() {
                found.push((var, Value::set(dead.into_iter().map(|own| variable.key(factor.positions[own]).clone()))));
            }
        }
        Ok(found)
    }
}
