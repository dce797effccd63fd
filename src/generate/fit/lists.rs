//! Fits lists, words and the tiles in them.

use super::{Fitter, amount, shortened};
use crate::budget::as_size;
use crate::diagnostic::{Result, Span};
use crate::generate::draft::parts;
use crate::generate::failure;
use crate::generate::numbers::Numbers;
use crate::generate::palette::visible;
use crate::generate::plan::Size;
use crate::model::{GlobalId, ListCount, ListForm, ReadRange};
use crate::value::{Tile, TileKind, Value};

/// The cells that take as much memory as an item of a list.
const CELLS_PER_ITEM: usize = 16;

impl<'w: 'e, 'e> Fitter<'_, 'w, 'e> {
    pub(super) fn list(
        &mut self,
        list: &'w ListForm,
        global: GlobalId,
        span: Span,
        old: Option<&Value>,
    ) -> Result<Value> {
        let count = match (&list.count, old) {
            (ListCount::Stated(count), _) => amount(&mut self.evaluator, count)?,
            (ListCount::Many, Some(old)) => parts(old).len(),
            (ListCount::Line, Some(old)) => parts(old).len().max(1),
            (_, None) => as_size(self.workshop.size(Size::Items, 1, None) as u64),
        };
        self.grow(count.saturating_mul(CELLS_PER_ITEM))?;
        let start = list.apart.iter().filter_map(|apart| apart.chars().next()).map(|char| (char as i64, char as i64));
        let separators = self.separators.or(&Numbers::of_ranges(start));
        let outer = std::mem::replace(&mut self.separators, separators);
        let (mut old, before) = (shortened(old.map_or(&[], parts), count, self.cut.item), self.cells);
        let mut items = Vec::new();
        while items.len() < count {
            items.push(self.form(&list.item, global, span, old.next())?);
            // Gives up at once on a list whose items are too large, rather than when memory is full of them.
            self.check_room(((self.cells - before) / items.len()).saturating_mul(count - items.len()))?;
        }
        self.separators = outer;
        Ok(Value::list(items))
    }

    pub(super) fn word(
        &mut self,
        range: Option<&'w ReadRange>,
        global: GlobalId,
        span: Span,
        old: Option<&Value>,
    ) -> Result<Value> {
        let mut allowed = self.allowed_tiles(range, global, span)?;
        if !self.separators.is_empty() {
            let all = allowed.take().unwrap_or_else(|| visible(&self.workshop.plan.palette(TileKind::Char).all));
            allowed = Some(all.without(&self.separators)).filter(|rest| !rest.is_empty()).or(Some(all));
        }
        let old = old.map_or(&[][..], parts);
        let length = if old.is_empty() { as_size(self.workshop.size(Size::Items, 1, None) as u64) } else { old.len() };
        self.grow(length.saturating_mul(CELLS_PER_ITEM))?;
        Ok(Value::list((0..length).map(|place| self.tile(allowed.as_ref(), old.get(place)))))
    }

    /// The codes that `tile in` or `word in` allows; `None` if any tile of a symbol will do.
    pub(super) fn allowed_tiles(
        &mut self,
        range: Option<&'w ReadRange>,
        global: GlobalId,
        span: Span,
    ) -> Result<Option<Numbers>> {
        let Some(range) = range else { return Ok(None) };
        let plan = self.workshop.plan;
        let name = &plan.model.globals[global].name;
        let allowed = visible(&self.allowed(Some(&range.values), None, name, span)?);
        let set = plan.settings.values.get(&global).map(|set| set.listed().unwrap_or(std::slice::from_ref(set)));
        if set.into_iter().flatten().any(|tile| !allowed.contains(super::saturated(tile))) {
            return Err(failure::setting_refused(name, span, &Numbers::default()));
        }
        // Ranges do not hold in the pass that ends the cases.
        match allowed.is_empty() {
            true => Err(failure::empty_range(name, span)),
            false => Ok(Some(allowed).filter(|_| self.block.ranged)),
        }
    }

    /// A tile to read alone or in a word.
    pub(super) fn tile(&mut self, allowed: Option<&Numbers>, old: Option<&Value>) -> Value {
        let (palette, dice) = (self.workshop.plan.palette(TileKind::Char), &mut self.workshop.dice);
        let code = match (allowed, old) {
            (None, Some(Value::Tile(old))) => Some(old.code()),
            (Some(allowed), Some(Value::Tile(old))) => allowed.nearest(old.code()),
            (Some(allowed), _) => allowed.draw(dice),
            (None, _) => {
                let code = if dice.one_in(4) { palette.all.draw(dice) } else { Some(palette.draw(dice)) };
                let visible = palette.all.without(&Numbers::one(' ' as i64));
                code.filter(|code| visible.contains(*code)).or_else(|| visible.draw(dice))
            }
        };
        Value::Tile(Tile::new(TileKind::Char, code.unwrap_or(palette.plain)))
    }
}
