//! The bound of one state after another. Only the groups whose pieces have moved are looked up again.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::factors::Subject;
use super::reader::{self, Reader};
use super::table::INFINITE;
use super::tables::{Table, Tables};
use super::{Bound, matching};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::ground::Fluent;
use crate::engine::generic::search::expansion::Expander;

/// It stands for `INFINITE` in a matching, whose finite entries add up to less.
const UNMATCHED: i32 = 1 << 23;
/// The entries of recent matchings that each group remembers.
const REMEMBERED: usize = 1 << 19;
const NONE: u32 = u32::MAX;

pub(crate) struct Lookup {
    tables: Arc<Tables>,
    reader: Reader,
    /// For each fluent, its place in `meanings`; and there, for each of its values, the factor and its position.
    firsts: Vec<usize>,
    meanings: Vec<SmallVec<[(u32, u16); 1]>>,
    /// The position of each token in the last state, and the tokens and the groups of each factor.
    positions: Vec<u16>,
    tokens: Vec<Range<usize>>,
    groups: Vec<Vec<usize>>,
    /// For each group, its entry for each goal, and whether that is out of date.
    rows: Vec<u16>,
    is_stale: Vec<bool>,
    recent: Vec<Recent>,
    changes: Vec<(Fluent, u16, u16)>,
    sums: Vec<u32>,
}

/// A direct-mapped cache of a matching's rows, by the positions of its pieces.
#[derive(Default)]
struct Recent {
    keys: Vec<u128>,
    rows: Vec<u16>,
}

impl Lookup {
    /// `None` if the bound has no tables yet.
    pub(in crate::engine::generic) fn new(
        bound: &Bound,
        expander: &mut Expander<'_, '_, '_>,
    ) -> Attempt<Option<Lookup>> {
        let Some(tables) = bound.tables.clone() else { return Ok(None) };
        let (fluents, factors, words) = (&bound.ground.fluents, &tables.factored.factors, expander.start(0).to_vec());
        let state = expander.state(&words)?;
        let start: Vec<u16> = (0..fluents.len()).filter_map(|own| fluents.value_in(own, &state)).collect();
        let mut groups = vec![Vec::new(); factors.len()];
        for (index, group) in tables.groups.iter().enumerate() {
            group.factors.iter().for_each(|factor| groups[*factor].push(index));
        }
        let mut firsts = vec![0];
        (0..fluents.len()).for_each(|own| firsts.push(firsts[own] + fluents.owner(own).domain.len()));
        expander.effort.spend(firsts[fluents.len()] + 8 * fluents.len())?;
        let (mut meanings, mut wanted) = (vec![SmallVec::new(); firsts[fluents.len()]], vec![false; fluents.len()]);
        let (mut positions, mut tokens) = (Vec::new(), Vec::new());
        for (index, factor) in factors.iter().enumerate() {
            let first = positions.len();
            for (position, subject) in (0..).zip(&factor.positions).filter(|_| !groups[index].is_empty()) {
                let (fluent, value) = match factor.subject {
                    Subject::Fluent(fluent) => (fluent, *subject),
                    Subject::Pieces { value, .. } => (*subject, value.into()),
                };
                meanings[firsts[fluent] + value].push((index as u32, position));
                wanted[fluent] = true;
                positions.extend((usize::from(start[fluent]) == value).then_some(position));
            }
            tokens.push(first..positions.len());
        }
        let (count, goals) = (tables.groups.len(), tables.factored.goals);
        Ok(Some(Lookup {
            reader: Reader::new(expander, (fluents, &wanted), (&words, &start))?,
            tables,
            firsts,
            meanings,
            positions,
            tokens,
            groups,
            rows: vec![0; count * goals],
            is_stale: vec![true; count],
            recent: (0..count).map(|_| Recent::default()).collect(),
            changes: Vec::new(),
            sums: vec![0; goals],
        }))
    }

    /// At most the least cost from the state with these words to the goal. `i64::MAX` if there is no way.
    pub(in crate::engine::generic) fn at(
        &mut self,
        bound: &Bound,
        expander: &mut Expander<'_, '_, '_>,
        words: &[i64],
    ) -> Attempt<i64> {
        self.changes.clear();
        self.reader.read(expander, &bound.ground.fluents, words, &mut self.changes)?;
        reader::foreseen(self.move_tokens())?;
        let (goals, mut work) = (self.sums.len(), 4 + self.changes.len() + self.rows.len() / 16);
        for group in 0..self.is_stale.len() {
            if std::mem::take(&mut self.is_stale[group]) {
                work += self.look_up(group);
            }
        }
        let add = |sum: u32, entry: &u16| sum.saturating_add(if *entry == INFINITE { NONE } else { (*entry).into() });
        let least = if goals == 1 {
            self.rows.iter().fold(0, add)
        } else {
            self.sums.fill(0);
            for row in self.rows.chunks_exact(goals) {
                self.sums.iter_mut().zip(row).for_each(|(sum, entry)| *sum = add(*sum, entry));
            }
            self.sums.iter().fold(NONE, |least, sum| least.min(*sum))
        };
        expander.effort.spend(work)?;
        let factored = &self.tables.factored;
        Ok(match least {
            NONE => i64::MAX,
            sum if factored.scale == 1 && factored.unit == 1 => sum.into(),
            // A real cost is whole, so the sum may be rounded up. Its terms may not.
            sum => (u64::from(sum).saturating_mul(factored.unit).div_ceil(factored.scale)).min(1 << 61) as i64,
        })
    }

    /// Lifts each token whose fluent has changed, and then puts them down. The tokens of a factor stay in order.
    /// False if a piece has been made or lost.
    #[inline]
    fn move_tokens(&mut self) -> bool {
        const LIFTED: u16 = u16::MAX;
        let mut lifted = 0;
        for &(fluent, old, _) in &self.changes {
            for &(factor, position) in &self.meanings[self.firsts[fluent] + usize::from(old)] {
                let own = &mut self.positions[self.tokens[factor as usize].clone()];
                // Later tokens move up, and the last place is left free.
                for index in 1..own.len() {
                    own[index - 1] = if own[index - 1] < position { own[index - 1] } else { own[index] };
                }
                own[own.len() - 1] = LIFTED;
                lifted += 1;
            }
        }
        for &(fluent, _, new) in &self.changes {
            for &(factor, position) in &self.meanings[self.firsts[fluent] + usize::from(new)] {
                let own = &mut self.positions[self.tokens[factor as usize].clone()];
                if own[own.len() - 1] != LIFTED {
                    return false;
                }
                lifted -= 1;
                let mut carried = position;
                own.iter_mut().for_each(|own| (*own, carried) = (carried.min(*own), carried.max(*own)));
                self.groups[factor as usize].iter().for_each(|group| self.is_stale[*group] = true);
            }
        }
        lifted == 0
    }

    /// Brings a group's row up to date, and gives the work that it took.
    #[inline]
    fn look_up(&mut self, index: usize) -> usize {
        let (tables, goals) = (&*self.tables, self.sums.len());
        let (group, table, row) =
            (&tables.groups[index], &tables.tables[index], &mut self.rows[index * goals..][..goals]);
        let (mut state, mut stride) = (0, 1);
        for factor in &group.factors[..group.factors.len() - usize::from(group.is_matching)] {
            for position in &self.positions[self.tokens[*factor].clone()] {
                state += usize::from(*position) * stride;
                stride *= tables.factored.factors[*factor].positions.len();
            }
        }
        if !group.is_matching {
            match row {
                // It spares a call, which would keep the cache misses of several tables from overlapping.
                [only] => *only = table.entries[state],
                _ => row.copy_from_slice(&table.entries[state * goals..][..goals]),
            }
            return if table.entries.len() < 1 << 20 { 1 } else { 4 };
        }
        let factor = group.factors[group.factors.len() - 1];
        let (pieces, radix) =
            (&self.positions[self.tokens[factor].clone()], tables.factored.factors[factor].positions.len());
        let digit = |key: u128, own: &u16| key.checked_mul(radix as u128)?.checked_add((*own).into());
        let compute =
            |row: &mut [u16]| match_pieces(table, pieces.iter().map(|own| state + usize::from(*own) * stride), row);
        match pieces.iter().try_fold(state as u128 + 1, digit) {
            Some(key) => self.recent[index].recall(key, row, compute),
            None => compute(row),
        }
    }
}

/// Fills in the cheapest matching for each goal, given each piece's abstract state. Gives the work that it took.
fn match_pieces(table: &Table, states: impl Iterator<Item = usize>, row: &mut [u16]) -> usize {
    let rows: SmallVec<[&[u16]; 16]> = states.map(|own| &table.entries[own * table.width..][..table.width]).collect();
    for (entry, columns) in row.iter_mut().zip(table.columns.chunks(rows.len())) {
        let cost = |piece: usize, target: usize| match rows[piece][columns[target]] {
            INFINITE => UNMATCHED,
            cost => cost.into(),
        };
        *entry = match matching::cheapest(rows.len(), cost) {
            UNMATCHED.. => INFINITE,
            sum => sum.min(i32::from(INFINITE - 1)) as u16,
        };
    }
    row.len() * rows.len() * rows.len()
}

impl Recent {
    /// The key is not 0.
    #[inline]
    fn recall(&mut self, key: u128, row: &mut [u16], compute: impl FnOnce(&mut [u16]) -> usize) -> usize {
        if self.keys.is_empty() {
            self.keys = vec![0; (REMEMBERED / row.len().max(8)).next_power_of_two()];
            self.rows = vec![0; self.keys.len() * row.len()];
        }
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (hash >> 32) as usize & (self.keys.len() - 1);
        let kept = &mut self.rows[slot * row.len()..][..row.len()];
        let work = if std::mem::replace(&mut self.keys[slot], key) == key { 0 } else { compute(kept) };
        row.copy_from_slice(kept);
        work + 2
    }
}
