//! Makes a scope agree with the steps that read it: every value in its range, every grid and list of its size, every
//! cell on the board, one cell for each `once`. What the scope holds is kept as far as it can be, and the rest is drawn.
//! So fitting nothing generates, and fitting after an edit repairs or shrinks.

mod grid;
mod lists;

pub(super) use grid::{resized, sides};

use std::collections::BTreeSet;
use std::sync::Arc;

use super::draft::{HOLE, Scope, parts};
use super::numbers::Numbers;
use super::plan::{Block, Size};
use super::wishes::{LEAST, MOST};
use super::workshop::Workshop;
use super::{Scale, failure};
use crate::budget::as_size;
use crate::diagnostic::{Result, Span};
use crate::eval::Evaluator;
use crate::model::{Binary, Expr, ExprKind, GlobalId, InputKind, ReadForm, ReadItem, ReadRange};
use crate::value::{Point, Value};

/// Stands for a cell that is drawn once the board is known.
const UNPLACED: Point = Point::new(-1, 0, 0);

/// Where to take from grids and lists that have to become shorter.
#[derive(Clone, Copy, Default)]
pub(super) struct Cut {
    /// The first layer, row and column to go.
    pub(super) lines: [usize; 3],
    /// The first item or case to go.
    pub(super) item: usize,
    /// The rows and columns to add to each grid whose size comes from its text.
    pub(super) growth: [i64; 2],
}

/// For each axis of a grid, the first line that went and how many did.
pub(super) type Removed = [(usize, usize); 3];

struct Fitter<'f, 'w, 'e> {
    workshop: &'f mut Workshop<'w>,
    block: &'f Block<'w>,
    evaluator: Evaluator<'e>,
    cut: Cut,
    /// The globals whose values the evaluator holds, old or new.
    known: BTreeSet<GlobalId>,
    /// `None` until there is a board.
    removed: Option<Removed>,
    /// The characters that would end a word, as the start of the `apart` of a list that it is in.
    separators: Numbers,
    /// The size of the lists and grids so far, in cells. An item of a list counts for several.
    cells: usize,
    scope: Scope,
}

impl<'w> Workshop<'w> {
    pub(super) fn fit(&mut self, block: &Block<'w>, outer: &Scope, old: &Scope, cut: Cut) -> Result<Scope> {
        let budget = self.plan.options.budget();
        budget.consult()?;
        let evaluator = self.evaluator(&budget, [outer, old]);
        let known = outer.values.keys().chain(old.values.keys()).copied().collect();
        let removed = outer.board.as_ref().map(|_| cut.lines.map(|line| (line, 0)));
        let mut fitter = Fitter {
            workshop: self,
            block,
            evaluator,
            cut,
            known,
            removed,
            separators: Numbers::default(),
            cells: 0,
            scope: Scope::default(),
        };
        for step in block.steps {
            match &step.kind {
                InputKind::Read(items) => {
                    for (item, (global, form)) in items.iter().filter_map(|item| Some((item, item.value()?))) {
                        let value = fitter.item(form, global, item.span, old.values.get(&global))?;
                        fitter.scope.values.insert(global, value);
                    }
                }
                InputKind::Grid(id, form) => fitter.grid_step(*id, form, step.span, old.grid(*id))?,
                _ => {}
            }
        }
        if fitter.removed.is_none() {
            fitter.place_cells();
        }
        let scope = fitter.scope;
        self.effort += 100 + scope.bulk() as u64;
        Ok(scope)
    }
}

impl<'w: 'e, 'e> Fitter<'_, 'w, 'e> {
    /// Fits a value or a field, and lets what follows it see the result.
    fn item(&mut self, form: &'w ReadForm, global: GlobalId, span: Span, old: Option<&Value>) -> Result<Value> {
        let value = self.form(form, global, span, old)?;
        self.evaluator.globals[global] = value.clone();
        self.known.insert(global);
        Ok(value)
    }

    /// `form` reads `global`, or an item of it.
    fn form(&mut self, form: &'w ReadForm, global: GlobalId, span: Span, old: Option<&Value>) -> Result<Value> {
        let set = self.workshop.plan.settings.values.get(&global);
        let old = old.filter(|old| **old != HOLE);
        Ok(match form {
            ReadForm::List(list) => self.list(list, global, span, old)?,
            ReadForm::Record(record, fields) => self.record(*record, fields, old)?,
            ReadForm::Grid(grid, span) => {
                let old = if let Some(Value::Grid(old)) = old { Some(old) } else { None };
                Value::Grid(self.grid(Some(global), grid, *span, old, None)?.0)
            }
            ReadForm::Int(range) => Value::Int(self.integer(global, range.as_ref(), span, old)?),
            ReadForm::Tile(range) => {
                let allowed = self.allowed_tiles(range.as_ref(), global, span)?;
                self.tile(allowed.as_ref(), set.or(old))
            }
            ReadForm::Word(range) => self.word(range.as_ref(), global, span, set.or(old))?,
            ReadForm::Cell(_) | ReadForm::Choice(_) if let Some(set) = set => set.clone(),
            ReadForm::Cell(_) => {
                let cell = old.map_or(UNPLACED, Value::point);
                Value::Cell(if self.removed.is_some() { self.place(cell) } else { cell })
            }
            ReadForm::Choice(texts) => match old {
                Some(Value::Text(old)) if texts.contains(old) => Value::Text(old.clone()),
                _ => Value::Text(texts[self.workshop.dice.below(texts.len())].clone()),
            },
        })
    }

    fn record(&mut self, record: u32, fields: &'w [ReadItem], old: Option<&Value>) -> Result<Value> {
        let fields = fields.iter().filter_map(|field| Some((field.span, field.value()?)));
        let mut old = old.map_or(&[][..], parts).iter();
        let values = fields.map(|(span, (global, form))| self.item(form, global, span, old.next()));
        Ok(Value::Record(record, Arc::new(values.collect::<Result<_>>()?)))
    }

    /// Counts `cells` more toward what one input may hold.
    fn grow(&mut self, cells: usize) -> Result<()> {
        self.check_room(cells)?;
        self.cells += cells;
        Ok(())
    }

    /// Fails unless there is room for `cells` more. What was drawn until then counts as effort, or the generator would
    /// start afresh thousands of times.
    fn check_room(&mut self, cells: usize) -> Result<()> {
        failure::check_cells(self.cells.saturating_add(cells))
            .inspect_err(|_| self.workshop.effort += self.cells as u64)
    }

    fn integer(
        &mut self,
        global: GlobalId,
        range: Option<&'w ReadRange>,
        span: Span,
        old: Option<&Value>,
    ) -> Result<i64> {
        let plan = self.workshop.plan;
        if !self.block.ranged {
            return Ok(if let Some(Value::Int(old)) = old { *old } else { 0 });
        }
        let (range, setting) = (range.map(|range| &range.values), plan.settings.integers.get(&global));
        let allowed = self.allowed(range, setting, &plan.model.globals[global].name, span)?;
        if let Some(Value::Int(old)) = old {
            return Ok(allowed.nearest(*old).unwrap_or(*old));
        }
        let (wishes, size) = (&self.workshop.wishes, plan.sizes.get(&global).copied());
        let wish = wishes.integers.get(&global).copied().or(match size {
            Some(Size::Side) => wishes.sides.map(|sides| sides[usize::from(plan.columns.contains(&global))]),
            Some(Size::Cases) => wishes.cases,
            _ => None,
        });
        let is_square = wishes.sides == Some([MOST; 2]);
        let drawn = match (size, wish, bounds(&allowed)) {
            (Some(Size::Items), Some(MOST), _) if let Scale::UpTo(side) = self.workshop.scale => {
                self.workshop.has_missed_end = true;
                self.size(Size::Items, Some(side as i64), &allowed)
            }
            (Some(Size::Side), Some(MOST), _) if is_square => {
                let most = self.size(Size::Side, wish, &allowed);
                self.balanced(global, most, &allowed)
            }
            (Some(size), ..) => self.size(size, wish, &allowed),
            (None, Some(MOST), (_, Some(end))) | (None, Some(LEAST), (Some(end), _)) => end,
            (None, Some(end @ (MOST | LEAST)), _) => match self.foresee(global, end / 8, &allowed) {
                // An `expect` gives the range the end that it lacks.
                found if found != end / 8 => found,
                _ => {
                    self.workshop.has_missed_end = true;
                    self.quantity(&allowed)
                }
            },
            (None, ..) => self.quantity(&allowed),
        };
        Ok(self.foresee(global, drawn, &allowed))
    }

    /// The values that both a range and the user's setting allow; never none.
    fn allowed(
        &mut self,
        range: Option<&'w Expr>,
        setting: Option<&Numbers>,
        name: &str,
        span: Span,
    ) -> Result<Numbers> {
        let declared =
            range.map_or(Ok(Numbers::range(i64::MIN, i64::MAX)), |range| numbers(&mut self.evaluator, range))?;
        if declared.is_empty() {
            return Err(failure::empty_range(name, span));
        }
        let allowed = setting.map_or(declared.clone(), |setting| setting.and(&declared));
        if allowed.is_empty() { Err(failure::setting_refused(name, span, &declared)) } else { Ok(allowed) }
    }

    fn size(&mut self, size: Size, wish: Option<i64>, allowed: &Numbers) -> i64 {
        let (least, most) = bounds(allowed);
        let least = least.unwrap_or(1).max(0).min(most.unwrap_or(i64::MAX));
        let drawn = self.workshop.wished_size(size, wish, least, most);
        allowed.nearest(drawn).unwrap_or(drawn)
    }

    /// An integer that is no size. Small ones matter most on a small board, and the ends of the range find other faults.
    fn quantity(&mut self, allowed: &Numbers) -> i64 {
        let side = match self.workshop.scale {
            Scale::UpTo(side) => side as i64,
            Scale::Largest => 1_000,
        };
        let dice = &mut self.workshop.dice;
        let (least, most) = bounds(allowed);
        let base = allowed.nearest(0).unwrap_or(0);
        let usual = allowed.and(&Numbers::range(least.unwrap_or(base), most.unwrap_or(base.saturating_add(4 * side))));
        let usual = if usual.is_empty() { Numbers::one(base) } else { usual };
        let near = |reach: i64| usual.and(&Numbers::range(base.saturating_sub(reach), base.saturating_add(reach)));
        let drawn = match dice.below(12) {
            _ if usual.len() <= 6 => usual.draw(dice),
            0..=3 => near(2).draw(dice),
            4..=7 => near(2 * side).draw(dice),
            8 => Some(usual.nth(dice.any_magnitude(usual.len() - 1))),
            9 => Some(usual.nth(dice.among([0, u64::MAX, u64::MAX]))),
            _ => usual.draw(dice),
        };
        drawn.unwrap_or(base)
    }

    /// The longest side, up to `most`, that leaves the sides still to come as long as itself. Under `H * W <= N` the
    /// first side would otherwise take all, and every large grid would be one column.
    fn balanced(&mut self, global: GlobalId, most: i64, allowed: &Numbers) -> i64 {
        let plan = self.workshop.plan;
        let is_to_come = |own: &GlobalId| *own != global && !self.known.contains(own);
        let later: Vec<GlobalId> =
            plan.sizes.iter().filter(|(own, size)| **size == Size::Side && is_to_come(own)).map(|own| *own.0).collect();
        let is_decided = |integers: &Vec<GlobalId>| {
            integers.iter().any(|own| later.contains(own))
                && integers.iter().all(|own| !is_to_come(own) || later.contains(own))
        };
        let goals: Vec<_> =
            self.block.goals.iter().filter(|goal| goal.integers.as_ref().is_some_and(is_decided)).collect();
        let mut suits = |side: i64| {
            self.evaluator.globals[global] = Value::Int(side);
            for other in &later {
                let range = if let Some(ReadForm::Int(Some(range))) = plan.forms.get(other) {
                    Some(&range.values)
                } else {
                    None
                };
                let own = range.and_then(|range| numbers(&mut self.evaluator, range).ok()?.nearest(side));
                self.evaluator.globals[*other] = Value::Int(own.unwrap_or(side));
            }
            goals.iter().all(|goal| self.evaluator.outer_value(goal.condition) == Ok(Value::Bool(goal.wanted)))
        };
        let least = allowed.nearest(1).unwrap_or(most);
        if goals.is_empty() || suits(most) || !suits(least) { most } else { last_suiting(least, most, suits) }
    }

    /// Moves a drawn integer to meet the conditions that it is the last to decide, such as `H * W <= 200_000`, before
    /// a grid of that size is made.
    fn foresee(&mut self, global: GlobalId, drawn: i64, allowed: &Numbers) -> i64 {
        let decided = |integers: &Vec<GlobalId>| {
            integers.contains(&global) && integers.iter().all(|other| *other == global || self.known.contains(other))
        };
        let goals: Vec<_> =
            self.block.goals.iter().filter(|goal| goal.integers.as_ref().is_some_and(decided)).collect();
        let mut suits = |number: i64| {
            self.evaluator.globals[global] = Value::Int(number);
            allowed.contains(number)
                && goals.iter().all(|goal| self.evaluator.outer_value(goal.condition) == Ok(Value::Bool(goal.wanted)))
        };
        let mut near = (0..=8).flat_map(|step| [drawn.saturating_sub(step), drawn.saturating_add(step)]);
        if let Some(number) = near.find(|number| suits(*number)) {
            return number;
        }
        let good = allowed.nearest(1).unwrap_or(drawn);
        if suits(good) { last_suiting(good, drawn, suits) } else { drawn }
    }
}

/// Bisects between a number that suits and one that does not.
pub(super) fn last_suiting(mut good: i64, mut bad: i64, mut suits: impl FnMut(i64) -> bool) -> i64 {
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        *(if suits(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}

/// The least and the greatest, where the range has such an end.
fn bounds(allowed: &Numbers) -> (Option<i64>, Option<i64>) {
    let (least, most) = allowed.ends().unzip();
    (least.filter(|least| *least > -i64::MAX), most.filter(|most| *most < i64::MAX - 1))
}

/// The integers of a list or a set, or the codes of its tiles. A range is never spelt out.
pub(super) fn numbers<'e>(evaluator: &mut Evaluator<'e>, range: &'e Expr) -> Result<Numbers> {
    let ExprKind::Binary(op @ (Binary::Range | Binary::RangeInclusive), first, end) = &range.kind else {
        let items = evaluator.outer_value(range)?;
        return Ok(Numbers::of_ranges(items.items().map(|item| (saturated(&item), saturated(&item)))));
    };
    let (first, end) = (saturated(&evaluator.outer_value(first)?), saturated(&evaluator.outer_value(end)?));
    Ok(Numbers::range(first, end.saturating_sub(i64::from(*op == Binary::Range))))
}

/// An int, with the infinities at the ends of 64 bits, or the code of a tile.
pub(super) fn saturated(value: &Value) -> i64 {
    match value {
        Value::Int(number) => *number,
        Value::Tile(tile) => tile.code(),
        Value::Infinity => i64::MAX,
        _ => i64::MIN,
    }
}

/// A side of a grid, or a count of items or cases.
pub(super) fn amount<'e>(evaluator: &mut Evaluator<'e>, expr: &'e Expr) -> Result<usize> {
    match evaluator.outer_value(expr)? {
        Value::Int(amount) => u64::try_from(amount).map(as_size).map_err(|_| failure::bad_size(expr.span)),
        _ => Err(failure::bad_size(expr.span)),
    }
}

/// At most `count` items: those in excess are dropped, from the place `cut` on.
pub(super) fn shortened<T>(items: &[T], count: usize, cut: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    let cut = cut.min(count);
    items[..cut].iter().chain(&items[cut + items.len() - count..])
}
