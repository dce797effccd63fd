//! Simpler values: smaller numbers, earlier choices, fewer items where nothing counts them, and the grids in lists.

use std::sync::Arc;

use super::contents::{plainer, toward};
use super::{Shrinker, halves};
use crate::generate::draft::{parts, parts_mut};
use crate::generate::fit::{Cut, resized, sides};
use crate::generate::palette::{Palette, code_at};
use crate::generate::plan::{Plan, is_uncounted};
use crate::model::{GlobalId, GridForm, ReadForm};
use crate::value::{Board, Point, Shape, Value};

/// The most ways in which one list or grid is changed at a time. The boldest come first.
const MOST_CANDIDATES: usize = 200;

impl Shrinker<'_, '_> {
    /// `path` leads through records and lists to the part to simplify.
    pub(super) fn lower_value(&mut self, case: Option<usize>, global: GlobalId, path: &mut Vec<usize>) {
        let plan = self.workshop.plan;
        let Some((field, form)) = plan.form_at(global, path) else { return };
        let is_size = plan.sizes.contains_key(&field) && matches!(form, ReadForm::Int(_));
        // A size that stands alone is lessened by `cut_lines`, which tries every place for the cut.
        if is_size && path.is_empty() {
            return;
        }
        let from_the_end = Cut { lines: [usize::MAX; 3], item: usize::MAX, growth: [0; 2] };
        let cuts = &[Cut::default(), from_the_end][..1 + usize::from(is_size)];
        let part = |shrinker: &Self, path: &[usize]| {
            let whole = shrinker.best.scope(case).values.get(&global)?;
            path.iter().try_fold(whole, |value, place| parts(value).get(*place)).cloned()
        };
        while let Some(value) = part(self, path).filter(|_| !self.trial.is_over()) {
            let is_lowered = simpler(plan, form, &value).take(MOST_CANDIDATES).any(|simpler| {
                let mut change = self.unchanged(case);
                let whole = change.scope.values.get_mut(&global);
                let part = whole
                    .and_then(|whole| path.iter().try_fold(whole, |value, place| parts_mut(value)?.get_mut(*place)));
                part.into_iter().for_each(|part| *part = simpler.clone());
                cuts.iter().any(|&cut| {
                    change.cut = cut;
                    self.attempt(&change)
                })
            });
            if !is_lowered {
                for place in 0..parts(&value).len() {
                    path.push(place);
                    self.lower_value(case, global, path);
                    path.pop();
                }
                return;
            }
        }
    }
}

type Candidates<'v> = Box<dyn Iterator<Item = Value> + 'v>;

/// What might stand for `value`, which `form` reads. Fitting moves a candidate into its range.
fn simpler<'v>(plan: &'v Plan, form: &'v ReadForm, value: &'v Value) -> Candidates<'v> {
    match (form, value) {
        (_, Value::Int(number)) => Box::new(toward(*number, 0).map(Value::Int)),
        (_, &Value::Cell(cell)) => {
            let higher = toward(cell.row, 0).map(move |row| Point { row, ..cell });
            Box::new(higher.chain(toward(cell.col, 0).map(move |col| Point { col, ..cell })).map(Value::Cell))
        }
        (_, Value::Tile(tile)) => {
            let palette = plan.palette(tile.kind());
            let is_ranged = matches!(form, ReadForm::Tile(Some(_)) | ReadForm::Word(Some(_)));
            let lower = toward(tile.code(), 0).filter(move |_| is_ranged);
            let codes = plainer(palette, tile.code()).into_iter().chain(lower);
            Box::new(codes.map(|code| Value::Tile(palette.tile(code))))
        }
        (ReadForm::Choice(texts), _) => Box::new(texts.iter().cloned().map(Value::Text)),
        (ReadForm::Grid(form, _), Value::Grid(grid)) if form.notation().is_some() => {
            let palette = plan.palette(grid.kind());
            let smaller = smaller(grid, palette).filter(|_| matches!(**form, GridForm::Measured { .. }));
            Box::new(smaller.chain(repainted(grid, palette)).map(|grid| Value::Grid(Arc::new(grid))))
        }
        (_, Value::List(items)) if is_uncounted(form) => Box::new(
            stretches(items.len())
                .map(|(first, length)| Value::list(items[..first].iter().chain(&items[first + length..]).cloned())),
        ),
        _ => Box::new(std::iter::empty()),
    }
}

/// The first place and the length of ever shorter stretches of `count` things, but never of all.
fn stretches(count: usize) -> impl Iterator<Item = (usize, usize)> {
    halves(count.saturating_sub(1))
        .flat_map(move |length| (0..count).step_by(length).map(move |first| (first.min(count - length), length)))
}

/// The grid without some of its rows or columns.
fn smaller(grid: &Board, palette: &Palette) -> impl Iterator<Item = Board> {
    [1, 2].into_iter().flat_map(move |axis| {
        stretches(sides(grid.shape())[axis]).map(move |stretch| {
            let (mut kept, mut removed) = (sides(grid.shape()), [(0, 0); 3]);
            kept[axis] -= stretch.1;
            removed[axis] = stretch;
            resized(grid, Shape::new(kept[0], kept[1], kept[2]), removed, palette)
        })
    })
}

/// The grid with some cells cleared, or with a plainer tile in one.
fn repainted(grid: &Board, palette: &Palette) -> impl Iterator<Item = Board> {
    let marked: Vec<usize> = grid.shape().indices().filter(|&index| code_at(grid, index) != palette.plain).collect();
    let cleared = halves(marked.len()).flat_map(|length| marked.chunks(length)).map(|cells| (cells, palette.plain));
    let lowered = marked
        .chunks(1)
        .flat_map(|cell| plainer(palette, code_at(grid, cell[0])).into_iter().map(move |code| (cell, code)));
    let changes: Vec<_> =
        cleared.chain(lowered).take(MOST_CANDIDATES).map(|(cells, code)| (cells.to_vec(), code)).collect();
    changes.into_iter().map(|(cells, code)| {
        let mut grid = grid.clone();
        cells.into_iter().for_each(|index| grid.set(index, palette.tile(code)));
        grid
    })
}
