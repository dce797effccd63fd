//! A space in words, and what made it large.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Space;
use crate::engine::generic::layout::{BoardForm, FINITE, Form, Scalar};
use crate::model::{Model, VarId};

impl Space {
    /// Sentences on the representation.
    pub(super) fn describe(&self, model: &Model) -> Vec<String> {
        let layout = &self.compiled.layout;
        let named = layout.fields.iter().filter_map(|(var, form)| Some((&model.state.get(*var)?.name, form)));
        let mut parts: Vec<String> = named.map(|(name, form)| format!("`{name}` as {}", held_as(form))).collect();
        parts.extend(match &layout.board {
            BoardForm::Constant => None,
            BoardForm::Overlay(overlay) if overlay.planes() <= 1 => {
                Some(format!("the board as one bit for each of {} cells", overlay.cells.len()))
            }
            BoardForm::Overlay(overlay) => {
                Some(format!("the board as {} bits for each of {} cells", overlay.planes(), overlay.cells.len()))
            }
            BoardForm::Mutable => Some("the board as a list of the cells that have changed".to_owned()),
        });
        let packed = match (self.packing.key_words, self.packing.dense_bits) {
            (0, bits) => format!("It packs into {bits} bits, which index a flat array: nothing is hashed."),
            (words, 0) => format!("It packs into {} bytes, which are hashed.", 8 * words),
            (words, bits) => format!(
                "Of it, {bits} bits index a flat array; the other {} bytes are hashed when they change.",
                8 * words
            ),
        };
        (!parts.is_empty())
            .then(|| format!("A state holds {}.", parts.join("; ")))
            .into_iter()
            .chain([packed])
            .collect()
    }

    /// How many values each variable has taken, `None` standing for the board. Large figures are estimates.
    pub(super) fn variety(&self, model: &Model) -> Vec<(Option<VarId>, u64)> {
        let (layout, keys) = (&self.compiled.layout, &self.compiled.machine.runtime.keys);
        let of_parts = |parts: std::ops::Range<usize>| {
            let (hashed, dense): (Vec<usize>, Vec<usize>) =
                parts.partition(|part| self.packing.parts[*part].word.is_some());
            let hash = |key: usize| {
                let codes = hashed.iter().map(|part| self.code(*part, (key as i64) << self.packing.dense_bits));
                codes.fold(0, |hash, code| FxBuildHasher.hash_one((hash, code)))
            };
            let count = if hashed.is_empty() { 0 } else { keys.len() };
            let sizes = dense.into_iter().map(|part| self.packing.parts[part].range.width() + 1);
            sizes
                .fold(distinct((0..count).map(hash), count).max(1), u64::saturating_mul)
                .min(keys.states.max(count as u64))
        };
        let (mut variety, mut next) = (Vec::new(), 0);
        for (var, form) in &layout.fields {
            let values = of_parts(next..next + form.len());
            next += form.len();
            let values =
                if matches!(form, Form::Cell(_)) { values.min(layout.geometry.shape.cells() as u64) } else { values };
            variety.extend((*var < model.state.len()).then_some((Some(*var), values)));
        }
        variety.push((None, of_parts(next..self.packing.parts.len())));
        variety
    }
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
        Form::Scalar(Scalar::Int, range) if range.low > FINITE.low && range.high < FINITE.high => {
            format!("an int in {}..={}", range.low, range.high)
        }
        Form::Scalar(Scalar::Int, _) => "an int with no known bound".to_owned(),
        Form::Scalar(_, range) => format!("one of {} values", range.width().saturating_add(1)),
        Form::Choice(values) => format!("one of {} values", values.len()),
        Form::Cell(_) => "a cell's index".to_owned(),
        Form::Point { .. } => "coordinates".to_owned(),
        Form::Tuple(items) => format!("a list of {} items", items.len()),
        Form::Fields(_, fields) => format!("({})", fields.iter().map(held_as).collect::<Vec<String>>().join(", ")),
        Form::Bits(domain) => format!("one bit for each of {} possible items", domain.len()),
        Form::List(_) | Form::Set(_) | Form::Record(..) | Form::Table(_) => {
            "the number of a value that is stored once".to_owned()
        }
        Form::Boxed => "a whole value that the evaluator handles".to_owned(),
    }
}
