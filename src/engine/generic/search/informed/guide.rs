//! What a search knows of the cost that remains, and when that is worth improving.

use crate::engine::generic::bound::{Bound, Lookup, TableCache};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::search::expansion::Expander;

pub(in crate::engine::generic) struct Guide<'g> {
    bound: Option<&'g mut Bound>,
    cache: &'g TableCache,
    lookup: Option<Lookup>,
}

impl<'g> Guide<'g> {
    pub(in crate::engine::generic) fn new(
        bound: Option<&'g mut Bound>,
        cache: &'g TableCache,
        expander: &mut Expander<'_, '_, '_>,
    ) -> Attempt<Guide<'g>> {
        let lookup = bound.as_deref().map(|bound| Lookup::new(bound, expander)).transpose()?.flatten();
        Ok(Guide { bound, cache, lookup })
    }

    /// At most the cost that remains from a state, and at least `known`. `i64::MAX` if there is no path from it.
    #[inline]
    pub(in crate::engine::generic) fn remaining(
        &mut self,
        expander: &mut Expander<'_, '_, '_>,
        words: &[i64],
        known: i64,
    ) -> Attempt<i64> {
        match self.lookup.as_mut().zip(self.bound.as_deref()) {
            Some((lookup, bound)) => Ok(lookup.at(bound, expander, words)?.max(known)),
            None => Ok(known),
        }
    }

    /// Builds larger tables once the search has taken as long as they would. So tables that do not help at most double
    /// its time, and an easy search never waits for a large one. True if it has built any.
    #[inline]
    pub(in crate::engine::generic) fn improve(&mut self, expander: &mut Expander<'_, '_, '_>) -> Attempt<bool> {
        let (Some(bound), effort) = (&mut self.bound, expander.effort) else { return Ok(false) };
        let earned = if effort.budget.forced().is_some() { effort.spent().max(1 << 16) } else { effort.spent() };
        if bound.next_work().is_none_or(|work| work > earned.min(effort.left())) || !bound.grow(self.cache, effort)? {
            return Ok(false);
        }
        self.lookup = Lookup::new(bound, expander)?;
        Ok(true)
    }
}
