//! Which states stand in for each other, in any order of search.
//!
//! States that differ only in the names of interchangeable tiles have the same future, so they share a key. So do states
//! that differ only in counters and sets for which `reduce::dominance` holds. Of those, one that is as good in each, and
//! was reached at no more cost, can copy every path of the other. That compares the costs themselves, and so needs no
//! order.
//!
//! A search keeps real states and only looks them up by key, so its paths have the real tiles.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::layout::{BoardForm, Form, Part, Scalar};
use crate::engine::generic::search::expansion::{Expander, number_in};
use crate::engine::generic::space::Counter;
use crate::value::{Tile, Value};

#[derive(Default)]
pub(in crate::engine::generic) struct Merging {
    renaming: Option<Renaming>,
    resources: Vec<Resource>,
    /// The sets in the heap that have been compared, by their numbers.
    sets: FxHashMap<i64, Value>,
}

/// One integer of a counter or a set.
struct Resource {
    part: Part,
    word: usize,
    /// `None` for bits of a set.
    form: Option<Form>,
    prefers_high: bool,
}

/// Names the tiles of each class in the order in which they first appear on the board.
struct Renaming {
    /// The bits of each of the overlay's cells, and the number of the tile that it started with if that is in a class.
    cells: Vec<(SmallVec<[u32; 8]>, usize)>,
    /// The overlay's numbers for the tiles of each class, and the class of each number.
    classes: Vec<Vec<usize>>,
    class_of: Vec<Option<usize>>,
}

impl Merging {
    /// It uses what it can of these in the expander's layout.
    pub(in crate::engine::generic) fn new(
        expander: &Expander<'_, '_, '_>,
        classes: &[Vec<Tile>],
        counters: &[Counter],
    ) -> Merging {
        let (layout, packing, mut resources) =
            (&expander.run.space.compiled.layout, &expander.run.space.packing, Vec::new());
        for &Counter { var, prefers_high } in counters {
            let form = match layout.field(var) {
                Some(Form::Bits(_)) => None,
                Some(form @ (Form::Scalar(Scalar::Int, _) | Form::Set(_))) => Some(form),
                _ => continue,
            };
            let resource =
                |part: &Part| Some(Resource { part: *part, word: part.word?, form: form.cloned(), prefers_high });
            resources.extend(packing.parts[layout.parts_of(var).expect("it is a field")].iter().filter_map(resource));
        }
        Merging { renaming: Renaming::new(expander, classes), resources, sets: FxHashMap::default() }
    }

    pub(in crate::engine::generic) fn renames(&self) -> bool {
        self.renaming.is_some()
    }

    pub(in crate::engine::generic) fn compares_sets(&self) -> bool {
        self.resources.iter().any(|own| !matches!(own.form, Some(Form::Scalar(..))))
    }

    pub(super) fn only_renames(&self) -> bool {
        self.renaming.is_some() && self.resources.is_empty()
    }

    /// Whether each state is its own key.
    pub(super) fn is_none(&self) -> bool {
        self.renaming.is_none() && self.resources.is_empty()
    }

    /// Turns a state's words into its key, and gives the work that it took.
    #[inline]
    pub(super) fn make_key(&self, words: &mut [i64]) -> usize {
        self.resources.iter().for_each(|own| words[own.word] &= !(own.part.mask() << own.part.shift));
        self.renaming.as_ref().map_or(0, |renaming| renaming.apply(words))
    }

    /// Of two states with one key: whether the first is at least as good as the second in every resource.
    #[inline]
    pub(super) fn covers(
        &mut self,
        expander: &mut Expander<'_, '_, '_>,
        first: &[i64],
        second: &[i64],
    ) -> Attempt<bool> {
        for Resource { part, word, form, prefers_high } in &self.resources {
            let [low, high] =
                if *prefers_high { [second, first] } else { [first, second] }.map(|own| part.extract(own[*word]));
            let is_ordered = match form {
                _ if low == high => true,
                None => low & !high == 0,
                Some(Form::Scalar(..)) => low < high,
                Some(form) => {
                    for object in [low, high] {
                        if let Entry::Vacant(entry) = self.sets.entry(object) {
                            let converter = expander.run.space.compiled.machine.converter(expander.effort.budget);
                            entry.insert(converter.decode(form, &mut &[object][..])?);
                        }
                    }
                    let (low, Value::Set(high)) = (&self.sets[&low], &self.sets[&high]) else {
                        unreachable!("it is a set")
                    };
                    expander.effort.spend(4 + low.count())?;
                    low.count() < high.len() && low.items().all(|item| high.contains(&item))
                }
            };
            if !is_ordered {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Renaming {
    fn new(expander: &Expander<'_, '_, '_>, classes: &[Vec<Tile>]) -> Option<Renaming> {
        let BoardForm::Overlay(overlay) = &expander.run.space.compiled.layout.board else { return None };
        let board = &expander.run.search.starts.board;
        let first: Vec<Option<Tile>> = overlay.cells.iter().map(|cell| board.get(cell.point())).collect();
        // A tile on a cell that no move writes keeps its name, since the key has no bits for that cell.
        let number = |tile: &Tile| {
            let count = first.iter().filter(|own| **own == Some(*tile)).count();
            let place = overlay.tiles.binary_search(&tile.code()).ok()?;
            board.census().any(|own| own == (*tile, count)).then_some(place + 1)
        };
        let numbers = classes.iter().map(|class| class.iter().filter_map(number).collect::<Vec<usize>>());
        let classes: Vec<Vec<usize>> = numbers.filter(|class| class.len() > 1).collect();
        let class_of =
            (0..=overlay.tiles.len()).map(|own| classes.iter().position(|class| class.contains(&own))).collect();
        let cell = |(place, tile): (usize, &Option<Tile>)| {
            (expander.bits_of_cell(overlay, place), tile.as_ref().and_then(number).unwrap_or(0))
        };
        (!classes.is_empty()).then(|| Renaming {
            cells: first.iter().enumerate().map(cell).collect(),
            classes,
            class_of,
        })
    }

    fn apply(&self, words: &mut [i64]) -> usize {
        let mut names: SmallVec<[usize; 64]> = smallvec::smallvec![0; self.class_of.len()];
        let mut used: SmallVec<[usize; 8]> = smallvec::smallvec![0; self.classes.len()];
        for (bits, first) in &self.cells {
            let old = number_in(words, bits);
            let tile = if old == 0 { *first } else { old };
            let Some(class) = self.class_of[tile] else { continue };
            if names[tile] == 0 {
                names[tile] = self.classes[class][used[class]];
                used[class] += 1;
            }
            for (plane, bit) in bits.iter().enumerate() {
                words[*bit as usize / 64] ^= (((old ^ names[tile]) >> plane & 1) as i64) << (bit % 64);
            }
        }
        self.cells.len()
    }
}
