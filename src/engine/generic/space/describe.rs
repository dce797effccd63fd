//! A space in words, and what made it large.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Space;
use crate::engine::generic::kernel::Buffer;
use crate::engine::generic::layout::{FINITE, Form, Kind};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::specialise::{Method, Sieve};
use crate::model::{Model, VarId};
use crate::value::Shape;

impl Space {
    pub(crate) fn uses_dominance(&self) -> bool {
        matches!(self.tactic.sieve, Sieve::Scores { bits: 1.., .. })
    }

    pub(crate) fn uses_consumables(&self) -> bool {
        !self.layout.is_opaque && self.layout.overlay.as_ref().is_some_and(|overlay| overlay.tiles.len() == 1)
    }

    pub(crate) fn evaluated(&self) -> &[Obstacle] {
        &self.evaluated
    }

    /// Sentences on the representation and the algorithm.
    pub(crate) fn describe(&self, model: &Model) -> Vec<String> {
        let mut lines = Vec::new();
        if self.layout.is_opaque {
            lines.push("Each state is kept whole and hashed, and the evaluator makes its moves.".to_owned());
        } else {
            let named = self.layout.fields.iter().filter_map(|(var, form)| Some((&model.state.get(*var)?.name, form)));
            let mut parts: Vec<String> = named.map(|(name, form)| format!("`{name}` as {}", held_as(form))).collect();
            parts.extend(self.layout.overlay.iter().map(|overlay| match overlay.planes() {
                0 | 1 => format!("the board as one bit for each of {} cells", overlay.cells.len()),
                planes => format!("the board as {planes} bits for each of {} cells", overlay.cells.len()),
            }));
            lines.extend((!parts.is_empty()).then(|| format!("A state holds {}.", parts.join("; "))));
            lines.push(match (self.packing.mode_words, self.packing.dense_bits) {
                (0, bits) => format!("It packs into {bits} bits, which index a flat array: nothing is hashed."),
                (words, 0) => format!("It packs into {} bytes, which are hashed.", 8 * words),
                (words, bits) => format!(
                    "Of it, {bits} bits index a flat array; the other {} bytes are hashed when they change.",
                    8 * words
                ),
            });
        }
        lines.push(match (self.tactic.method, self.costs.high) {
            (Method::Breadth { step: 0 }, _) => "Costs do not matter here, so the search is breadth first.".to_owned(),
            (Method::Breadth { step }, _) => format!("Every move costs {step}, so the search is breadth first."),
            (Method::Buckets, ..=1) => "Moves cost 0 or 1, so the search is a 0-1 breadth-first search.".to_owned(),
            (Method::Buckets, high @ ..1024) => {
                format!("Moves cost at most {high}, so the search uses a bucket queue.")
            }
            (Method::Buckets, _) => "Costs vary widely, so the search is Dijkstra's.".to_owned(),
            (Method::Flood, _) => "The search is breadth first, with each level as one bit for each cell.".to_owned(),
            (Method::Given, _) if self.rules.landmarks.is_some() => "The modes are taken in the order met.".to_owned(),
            (Method::Rows { .. }, _) => {
                "The walker never returns to a row or turns round in one, so the rows are swept.".to_owned()
            }
            (Method::Given, _) => "The cells are taken in topological order.".to_owned(),
            (Method::Topological { .. }, _) => {
                "No state comes back, so they are taken in topological order.".to_owned()
            }
            (Method::Sweep { .. }, _) => {
                "Every move advances in reading order, so one sweep gives the answer.".to_owned()
            }
        });
        lines
    }

    /// How many values each variable has taken, `None` standing for the board. Large figures are estimates.
    pub(crate) fn variety(&self, model: &Model, shape: Shape) -> Vec<(Option<VarId>, u64)> {
        let boxes = &self.services.workshop.boxes;
        if self.layout.is_opaque {
            let wholes = || self.memory[Buffer::Modes].iter().map(|number| boxes.value(*number));
            let sampled = |place: usize| {
                let hashes = wholes()
                    .take(1 << 14)
                    .filter_map(|whole| whole.items().nth(place))
                    .map(|item| FxBuildHasher.hash_one(item));
                scaled(distinct(hashes, 1 << 14), self.services.modes.len().min(1 << 14), self.services.modes.len())
            };
            return (0..=model.state.len())
                .map(|place| ((place < model.state.len()).then_some(place), sampled(place)))
                .collect();
        }
        let of_parts = |parts: std::ops::Range<usize>| {
            let (loose, dense): (Vec<usize>, Vec<usize>) =
                parts.partition(|place| self.packing.parts[*place].word.is_some());
            let hash = |mode: usize| {
                let codes = loose.iter().map(|place| self.code(*place, (mode as i64) << self.packing.dense_bits));
                codes.fold(0, |hash, code| FxBuildHasher.hash_one((hash, code)))
            };
            let modes = if loose.is_empty() { 0 } else { self.services.modes.len() };
            let sizes = dense.into_iter().map(|place| self.packing.parts[place].range.width() + 1);
            sizes
                .fold(distinct((0..modes).map(hash), modes).max(1), u64::saturating_mul)
                .min(self.services.states.max(modes as u64))
        };
        let mut variety = Vec::new();
        let mut next = 0;
        for (var, form) in &self.layout.fields {
            let values = of_parts(next..next + form.len());
            next += form.len();
            let values = if matches!(form, Form::Cell(_)) { values.min(shape.cells() as u64) } else { values };
            variety.extend((*var < model.state.len()).then_some((Some(*var), values)));
        }
        variety.push((None, of_parts(next..self.packing.parts.len())));
        variety
    }
}

/// Extends a count of distinct values in a sample to the whole, if they were still mostly new.
fn scaled(distinct: u64, sample: usize, whole: usize) -> u64 {
    if 4 * distinct > sample as u64 { distinct * whole as u64 / sample.max(1) as u64 } else { distinct }
}

/// Linear counting: the share of bits left clear tells how many different hashes fell on them. Memory may be short
/// just now, and this needs half a byte for each item.
fn distinct(hashes: impl Iterator<Item = u64>, most: usize) -> u64 {
    let size = (4 * most).max(1 << 16).next_power_of_two();
    let mut bits = vec![0u64; size / 64];
    for hash in hashes {
        let place = ((hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - size.ilog2())) as usize;
        bits[place / 64] |= 1 << (place % 64);
    }
    let clear: u64 = bits.iter().map(|word| u64::from(word.count_zeros())).sum();
    ((size as f64 * (size as f64 / clear as f64).ln()).round() as u64).min(most as u64)
}

fn held_as(form: &Form) -> String {
    match form {
        Form::Known(_) => "a constant".to_owned(),
        Form::Scalar(Kind::Int, range) if range.low > FINITE.low && range.high < FINITE.high => {
            format!("an int in {}..={}", range.low, range.high)
        }
        Form::Scalar(Kind::Int, _) => "an int with no known bound".to_owned(),
        Form::Scalar(_, range) => format!("one of {} values", range.width().saturating_add(1)),
        Form::Choice(values) => format!("one of {} values", values.len()),
        Form::Cell(_) => "a cell's index".to_owned(),
        Form::Point { .. } => "coordinates".to_owned(),
        Form::List(items) => format!("a list of {} items", items.len()),
        Form::Bits(universe) => format!("one bit for each of {} possible items", universe.len()),
        Form::Boxed => "a whole value that the evaluator handles".to_owned(),
    }
}
