//! Fewer cases, layers, rows, columns and items.

use super::{Change, Shrinker, halves};
use crate::budget::as_size;
use crate::generate::draft::{Draft, parts};
use crate::generate::fit::sides;
use crate::generate::plan::Size;
use crate::model::{GridForm, InputKind};
use crate::value::Value;

/// The places tried for one cut. A square grid has as many as it has cells.
const MOST_PLACES: usize = 100;
/// The most candidates in one shake.
const MOST_SHAKES: usize = 2_000;
/// Where each candidate needs searches to repair it, far fewer are worth their time.
const SHAKING_EFFORT: u64 = 3_000_000;

impl Shrinker<'_, '_> {
    /// For cases that nothing counts. Counted ones go when their count is cut.
    pub(super) fn drop_cases(&mut self) -> bool {
        let count = self.best.cases.len();
        let is_counted = self.workshop.plan.cases.as_ref().is_none_or(|cases| cases.count.is_some());
        !is_counted
            && halves(count.saturating_sub(1)).any(|length| {
                (0..count).step_by(length).any(|first| {
                    let mut draft = self.best.clone();
                    draft.cases.drain(first.min(count - length)..(first + length).min(count));
                    self.offer(draft)
                })
            })
    }

    pub(super) fn cut_lines(&mut self) -> bool {
        self.reductions(usize::MAX).iter().any(|change| self.placings(change).iter().any(|change| self.attempt(change)))
    }

    /// When no plain cut keeps the fault, tries cuts with a few random changes besides, or with new contents altogether:
    /// the smallest failing input is often not a part of the one that was found.
    pub(super) fn shake(&mut self) -> bool {
        let cuts: Vec<Change> = self.reductions(2).iter().flat_map(|change| self.placings(change)).collect();
        let last_effort = self.workshop.effort + SHAKING_EFFORT;
        // An input that can already be followed by hand is not worth many more runs: 256 at 16 cells, 1,500 at 25.
        for _ in 0..(self.weight.bulk.saturating_pow(4) / 256).clamp(30, MOST_SHAKES) {
            let has_time = self.workshop.effort < last_effort && !self.trial.is_over();
            let Some(mut change) = self.workshop.dice.pick(&cuts).filter(|_| has_time).cloned() else {
                break;
            };
            if self.workshop.dice.one_in(3) {
                self.renew(&mut change);
            } else {
                self.mutate(&mut change);
            }
            if self.attempt(&change) {
                return true;
            }
        }
        false
    }

    /// Keeps only the sizes.
    fn renew(&mut self, change: &mut Change) {
        let cut = self.changed(change, false);
        let board = cut.as_ref().and_then(|cut| cut.scope(change.case).board.as_deref());
        change.scope.board = board.map(|board| self.workshop.refilled(board).into());
        change.scope.values.retain(|global, _| self.workshop.plan.sizes.contains_key(global));
        change.cut.growth = [0; 2];
    }

    fn mutate(&mut self, change: &mut Change) {
        let (block, count) = (self.workshop.plan.block(change.case), 1 + self.workshop.dice.below(4));
        let edits: Vec<_> = (0..count).filter_map(|_| self.workshop.mutation(block, &mut change.scope)).collect();
        self.workshop.apply(block, &self.best.shared, &mut change.scope, &edits);
    }

    /// Each way to lessen one size by at most `most`, the boldest first.
    fn reductions(&self, most: usize) -> Vec<Change> {
        let mut changes: Vec<(usize, Change)> = Vec::new();
        for case in self.best.places() {
            let scope = self.best.scope(case);
            for (global, kind) in &self.workshop.plan.sizes {
                let Some(&Value::Int(size @ 1..)) = scope.values.get(global) else { continue };
                // An empty grid is legal by oversight more often than by design, and fails for reasons of its own.
                let spare = as_size(size as u64) - usize::from(*kind != Size::Items);
                for (rank, less) in halves(spare.min(most)).enumerate() {
                    let mut change = self.unchanged(case);
                    change.scope.values.insert(*global, Value::Int(size - less as i64));
                    changes.push((rank, change));
                }
            }
            let measured = self.workshop.plan.block(case).steps.iter().find_map(|step| match step.kind {
                InputKind::Grid(id, GridForm::Measured { .. }) => scope.grid(id),
                _ => None,
            });
            let Some([_, rows, cols]) = measured.map(|grid| sides(grid.shape())) else { continue };
            for (axes, side) in [([1, 0], rows), ([0, 1], cols), ([1, 1], rows.min(cols).min(2))] {
                for (rank, less) in halves(side.saturating_sub(1).min(most)).enumerate() {
                    let mut change = self.unchanged(case);
                    change.cut.growth = axes.map(|axis| -axis * less as i64);
                    changes.push((if axes == [1, 1] { usize::MAX } else { rank }, change));
                }
            }
        }
        changes.sort_by_key(|(rank, change)| (change.case.is_some(), *rank));
        changes.into_iter().map(|(_, change)| change).collect()
    }

    /// The change once for each place where it could cut what it shortens.
    fn placings(&mut self, change: &Change) -> Vec<Change> {
        let Some(cut) = (!self.trial.is_over()).then(|| self.changed(change, false)).flatten() else {
            return Vec::new();
        };
        let (before, after) = (lengths(&self.best), lengths(&cut));
        let shortened: Vec<_> = before.iter().zip(&after).filter(|(before, after)| after.1 < before.1).collect();
        // With fewer cases, the other lengths no longer pair up.
        let shortened = &shortened[..if after[0] == before[0] { shortened.len() } else { shortened.len().min(1) }];
        let mut cuts = vec![change.cut; shortened.len().min(1)];
        for axis in 0..4 {
            let Some((before, after)) = shortened.iter().find(|(before, _)| before.0 == axis) else { continue };
            let places: Vec<usize> = [after.1].into_iter().chain((0..after.1).step_by(before.1 - after.1)).collect();
            let placed = cuts.iter().flat_map(|&cut| {
                places.iter().map(move |&place| {
                    let mut cut = cut;
                    *cut.lines.get_mut(axis).unwrap_or(&mut cut.item) = place;
                    cut
                })
            });
            cuts = placed.collect();
            if cuts.len() > MOST_PLACES {
                cuts = self.workshop.dice.sample(cuts, MOST_PLACES);
            }
        }
        cuts.into_iter().map(|cut| Change { cut, ..change.clone() }).collect()
    }
}

/// The length of everything that can be cut, the cases first, each with its axis: 0 to 2 for grids, 3 for lists.
fn lengths(draft: &Draft) -> Vec<(usize, usize)> {
    let mut lengths = vec![(3, draft.cases.len())];
    for scope in draft.scopes() {
        lengths.extend(scope.grids().flat_map(|(_, grid)| sides(grid.shape()).into_iter().enumerate()));
        lengths.extend(scope.values.values().map(|value| (3, parts(value).len())));
    }
    lengths
}
