//! Reading, writing and scanning the board, through its overlay when moves change it.

use std::rc::Rc;

use super::tables::Derived;
use super::tiles::{MAX_TILE_TABLE, Wanted};
use super::{Flow, Slot, Specialiser, Status, Term};
use crate::engine::generic::kernel::{Alu, Array, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Kind, MAX_MEMBERS, Overlay, Slack};
use crate::model::{Expr, Pattern, Scan};
use crate::value::{Tile, TileSet, Value};

/// The most different tiles that moves may write.
const MAX_WRITTEN_TILES: usize = 63;

impl<'s> Specialiser<'s, '_> {
    /// The code that the board had at an index when the search began.
    fn original(&mut self, index: Reg, slack: Slack) -> Reg {
        let width = self.board.store().width();
        let stored = self.stored_range(self.board.kind(), width);
        let range = if slack == [0; 3] { stored } else { stored.hull(Interval::one(self.off())) };
        self.code.load(Array::Board, width, index, range)
    }

    /// The code at an index now.
    pub(super) fn tile_at(&mut self, index: Reg, slack: Slack) -> Reg {
        let original = self.original(index, slack);
        let Some(overlay) = self.overlay.filter(|overlay| !overlay.tiles.is_empty()) else { return original };
        let place = self.place_among(&overlay.cells, index);
        let mut number = self.code.constant(0);
        for (plane, words) in self.planes().iter().enumerate() {
            let bit = self.has_bit(words, place);
            let bit = self.code.with(Alu::Shl, bit, plane as i64);
            number = self.code.compute(Alu::Or, bit, number);
        }
        let written = self.lookup(&[&overlay.tiles[..1], &overlay.tiles].concat(), 0, number);
        let code = self.code.select(number, written, original);
        // The same register may have been made before the cell was known to be on the grid.
        self.code.narrow(code, self.code.range(written).hull(self.code.range(original)))
    }

    pub(super) fn planes(&self) -> Vec<Vec<Reg>> {
        let (Term::List(words), Some(overlay)) = (self.get(Slot::Board), self.overlay) else { return Vec::new() };
        let word =
            |word: &Term| if let Term::Scalar(_, reg) = word { *reg } else { unreachable!("a word is a scalar") };
        words.chunks(overlay.words_per_plane()).map(|plane| plane.iter().map(word).collect()).collect()
    }

    /// The cells that an index can stand for here, as a guess: those whose tile fits what has been tested.
    pub(super) fn likely_cells(&mut self, index: Reg) -> Flow<Vec<Value>> {
        if let Some(index) = self.code.value(index) {
            return Ok(Some(self.shape.point(index as usize))
                .filter(|cell| self.shape.contains(*cell))
                .map(Value::Cell)
                .into_iter()
                .collect());
        }
        let is_member = |(flag, own, _): &&(Reg, Reg, Value)| *own == index && self.code.value(*flag) == Some(1);
        if let Some((.., cells)) =
            self.memberships.iter().find(is_member).filter(|(.., cells)| cells.count() <= MAX_MEMBERS)
        {
            return Ok(cells.items().filter(|cell| self.shape.contains(cell.point())).collect());
        }
        let tile = self.tile_at(index, [0; 3]);
        self.cells_likely_in(self.code.range(tile))
    }

    /// The cells worth foreseeing for one whose tile has a code in this range.
    pub(super) fn cells_likely_in(&mut self, range: Interval) -> Flow<Vec<Value>> {
        let blocking = &self.evaluator.model.symbols.blocking;
        let mut tiles: Vec<Tile> = self.board.census().map(|(tile, _)| tile).collect();
        if !self.workshop.is_cautious {
            tiles.retain(|tile| range.has(tile.code()));
            if !tiles.iter().all(|tile| blocking.contains(*tile)) {
                tiles.retain(|tile| !blocking.contains(*tile));
            }
        }
        self.cells_holding(&tiles)
    }

    fn cells_holding(&mut self, tiles: &[Tile]) -> Flow<Vec<Value>> {
        let tiles = tiles
            .iter()
            .take(MAX_MEMBERS + 1)
            .fold(TileSet::default(), |tiles, tile| tiles.union(&TileSet::one(*tile)));
        if self.board.count(&tiles) > MAX_MEMBERS {
            return self.decline(&format!("this can touch more than {MAX_MEMBERS} different cells"));
        }
        Ok(self.board.cells(&tiles).iter().collect())
    }

    /// Asks for the next attempt's overlay to have these cells and tiles too. True if this one has them.
    pub(super) fn demand(&mut self, overlay: &Overlay, cells: Vec<Value>, tiles: &[i64]) -> Flow<bool> {
        self.workshop.bakes_board = true;
        let has_all = cells.iter().all(|cell| overlay.cells.binary_search(cell).is_ok())
            && tiles.iter().all(|tile| overlay.tiles.contains(tile));
        if !has_all {
            let wanted = self.observed.overlay.as_ref().unwrap_or(overlay);
            let mut tiles = [&wanted.tiles, tiles].concat();
            tiles.sort_unstable();
            tiles.dedup();
            match Form::bits(wanted.cells.iter().cloned().chain(cells), self.shape) {
                Form::Bits(cells) if tiles.len() <= MAX_WRITTEN_TILES => {
                    self.observed.overlay = Some(Overlay { cells, tiles })
                }
                _ => return self.decline("moves can change too much of the board for it to be kept as bits"),
            }
        }
        Ok(has_all)
    }

    /// `grid[cell] = tile`
    pub(super) fn write(&mut self, cell: &Expr, tile: &Expr) -> Flow<()> {
        let overlay = self.overlay.expect("rules that write have an overlay");
        let (cell, (kind, code)) = (self.expr(cell)?, self.tile(tile)?);
        let index = self.index_on_grid(&cell)?;
        if kind != self.board.kind() {
            return self.exit(Status::Fault);
        }
        let (mut cells, tiles) = (self.likely_cells(index)?, self.likely_tiles(code));
        if let Term::Choice(_, choices) = &cell {
            cells.retain(|cell| choices.contains(cell));
        }
        if tiles.is_empty() {
            return self.exit(Status::Fault);
        }
        if !self.demand(overlay, cells, &tiles)? {
            return Ok(());
        }
        let number = self.number_of(overlay, code)?;
        self.check(Alu::NotEqual, number, 0)?;
        let place = self.place_among(&overlay.cells, index);
        let is_foreseen = self.code.with(Alu::Less, place, overlay.cells.len() as i64);
        self.exit_unless(is_foreseen, Status::Surprise)?;
        // A cell that gets its first tile back must read as never written, or equal boards would differ.
        let (original, zero) = (self.original(index, [0; 3]), self.code.constant(0));
        let is_changed = self.code.compute(Alu::NotEqual, code, original);
        let number = self.code.select(is_changed, number, zero);
        let mut words = Vec::new();
        for (plane, old) in self.planes().iter().enumerate() {
            let plane = self.code.constant(plane as i64);
            let bit = self.bit(number, plane);
            words.extend(self.with_bit(old, place, bit, overlay.cells.len()));
        }
        self.set_planes(words);
        Ok(())
    }

    pub(super) fn set_planes(&mut self, words: Vec<Reg>) {
        self.set(Slot::Board, Term::List(words.into_iter().map(|word| Term::Scalar(Kind::Word, word)).collect()));
    }

    /// The codes worth foreseeing for a written tile: all that it can be if they are few, else those on the board.
    pub(super) fn likely_tiles(&self, code: Reg) -> Vec<i64> {
        let (kind, range) = (self.board.kind(), self.code.range(code));
        let covered: Vec<Interval> =
            self.covered(kind, self.board.store().width()).into_iter().filter_map(|own| own.meet(range)).collect();
        if covered.iter().map(|own| own.width().min(1 << 32) + 1).sum::<u64>() <= 15 {
            return covered.into_iter().flat_map(|own| own.low..=own.high).collect();
        }
        let present = self.board.census().map(|(tile, _)| tile.code());
        present.filter(|code| range.has(*code)).take(MAX_WRITTEN_TILES + 1).collect()
    }

    /// The overlay's number for a tile, or 0 if it has none.
    pub(super) fn number_of(&mut self, overlay: &Overlay, code: Reg) -> Flow<Reg> {
        let numbers: Vec<(i64, i64)> = overlay.tiles.iter().copied().zip(1..).collect();
        self.by_code(code, &numbers, 0)
    }

    /// The item paired with a code, or `missing`. The pairs ascend.
    pub(super) fn by_code(&mut self, code: Reg, pairs: &[(i64, i64)], missing: i64) -> Flow<Reg> {
        let range = self.code.range(code);
        let pairs: Vec<(i64, i64)> = pairs.iter().copied().filter(|(own, _)| range.has(*own)).collect();
        let keys = Interval::around(pairs.iter().map(|(own, _)| *own));
        match keys.filter(|keys| pairs.len() > 2 && FINITE.covers(*keys) && keys.width() < 64 * MAX_TILE_TABLE) {
            Some(keys) => {
                let span =
                    if range.width() < MAX_TILE_TABLE { range } else { Interval::new(keys.low - 1, keys.high + 1) };
                let mut items = vec![missing; span.width() as usize + 1];
                pairs.iter().for_each(|(own, item)| items[(own - span.low) as usize] = *item);
                let raised = self.code.with(Alu::Max, code, span.low);
                let clamped = self.code.with(Alu::Min, raised, span.high);
                Ok(self.lookup(&items, span.low, clamped))
            }
            None if pairs.len() > 64 => self.decline("these values are too many and too far apart for a table"),
            None => Ok(pairs.into_iter().fold(self.code.constant(missing), |rest, (own, item)| {
                let (is_it, item) = (self.code.with(Alu::Equal, code, own), self.code.constant(item));
                self.code.select(is_it, item, rest)
            })),
        }
    }

    /// `count`, `find`, `cells` or `tiles` of a pattern.
    pub(super) fn scan(&mut self, expr: &Expr, scan: Scan, pattern: &Pattern) -> Flow<Term> {
        let wanted = self.wanted(pattern)?;
        self.workshop.bakes_board = true;
        let Some(overlay) = self.overlay else {
            if !wanted.varying.is_empty() {
                return self.decline("which tiles this looks for varies");
            }
            let fixed = Pattern { fixed: wanted.fixed.clone(), computed: Vec::new() };
            let expr = Expr { kind: crate::model::ExprKind::Scan(scan, fixed), ty: expr.ty.clone(), span: expr.span };
            return self.derived(Derived::Scan(scan, wanted.fixed), &expr);
        };
        let kind = self.board.kind();
        let may_match = |tile: &Tile| {
            let may_be = |&(own, first, last): &(_, Reg, Reg)| {
                own == kind && self.code.range(first).hull(self.code.range(last)).has(tile.code())
            };
            wanted.fixed.contains(*tile) || wanted.varying.iter().any(may_be)
        };
        let mut tiles: Vec<Tile> = self.board.census().map(|(tile, _)| tile).filter(may_match).collect();
        let written: Vec<Tile> = overlay.tiles.iter().map(|code| Tile::new(kind, *code)).filter(may_match).collect();
        if scan == Scan::Count && wanted.varying.is_empty() {
            let was = |cell: &&Value| self.board.get(cell.point()).is_some_and(|tile| wanted.fixed.contains(tile));
            let elsewhere = self.board.count(&wanted.fixed) - overlay.cells.iter().filter(was).count();
            let words = self.matching(overlay, &wanted)?;
            let count = self.count_bits(&words);
            let count = self.code.with(Alu::Add, count, elsewhere as i64);
            return Ok(self.term(Kind::Int, count));
        }
        let cells = self.cells_holding(&tiles)?;
        self.demand(overlay, cells, &[])?;
        if scan == Scan::Tiles {
            tiles.extend(written);
            return self.present_tiles(overlay, &tiles, &wanted);
        }
        let words = self.matching(overlay, &wanted)?;
        let count = self.count_bits(&words);
        match scan {
            Scan::Cells => Ok(Term::Bits(Rc::clone(&overlay.cells), words)),
            // Until the overlay has its cells there is nothing to find, and what follows is looked at in a later attempt.
            Scan::Find => {
                self.check(Alu::Equal, count, 1)?;
                self.least_member(&overlay.cells, &words)
            }
            _ => Ok(self.term(Kind::Int, count)),
        }
    }

    fn present_tiles(&mut self, overlay: &Overlay, tiles: &[Tile], wanted: &Wanted) -> Flow<Term> {
        let form @ Form::Bits(_) = Form::bits(tiles.iter().copied().map(Value::Tile), self.shape) else {
            return self.decline("there are too many different tiles");
        };
        let Term::Bits(universe, mut words) = self.convert(&Term::Known(Value::set([])), &form)? else {
            unreachable!("the form is bits")
        };
        for (place, tile) in universe.iter().enumerate() {
            let Value::Tile(tile) = *tile else { unreachable!("the items are tiles") };
            let holders = self.matching(overlay, &Wanted { fixed: TileSet::one(tile), varying: Vec::new() })?;
            let (any, code) = (self.any_bit(&holders), self.code.constant(tile.code()));
            let is_wanted = self.matches(code, tile.kind(), wanted, false);
            let (is_present, place) = (self.code.compute(Alu::And, any, is_wanted), self.code.constant(place as i64));
            words = self.with_bit(&words, place, is_present, universe.len());
        }
        Ok(Term::Bits(universe, words))
    }

    /// The bits of the overlay's cells whose tile is wanted.
    pub(super) fn matching(&mut self, overlay: &Overlay, wanted: &Wanted) -> Flow<Vec<Reg>> {
        let (kind, planes, zero) = (self.board.kind(), self.planes(), self.code.constant(0));
        let mut words = self.matching_at_start(overlay, wanted)?;
        let mut numbers: Vec<Reg> = (overlay.tiles.iter().zip(1..))
            .filter(|(code, _)| wanted.fixed.contains(Tile::new(kind, **code)))
            .map(|(_, number)| self.code.constant(number))
            .collect();
        for &(_, code, _) in wanted.varying.iter().filter(|range| range.0 == kind) {
            numbers.push(self.number_of(overlay, code)?);
        }
        for (word, hits) in words.iter_mut().enumerate() {
            let planes: Vec<Reg> = planes.iter().map(|plane| plane[word]).collect();
            let unwritten = self.numbered(&planes, zero);
            *hits = self.code.compute(Alu::And, unwritten, *hits);
            for &number in &numbers {
                let holders = self.numbered(&planes, number);
                let holders = self.code.select(number, holders, zero);
                *hits = self.code.compute(Alu::Or, holders, *hits);
            }
            self.code.narrow(*hits, Interval::of_bits((overlay.cells.len() - 64 * word).min(64) as u32));
        }
        Ok(words)
    }

    /// The bits of the overlay's cells whose tile was wanted when the search began.
    pub(super) fn matching_at_start(&mut self, overlay: &Overlay, wanted: &Wanted) -> Flow<Vec<Reg>> {
        let kind = self.board.kind();
        let originals: Vec<Tile> = overlay.cells.iter().filter_map(|cell| self.board.get(cell.point())).collect();
        let mut words = Vec::new();
        for word in 0..overlay.words_per_plane() {
            let cells = || originals.iter().skip(64 * word).take(64).enumerate();
            let mask =
                |keep: &dyn Fn(Tile) -> bool| cells().fold(0, |mask, (bit, tile)| mask | i64::from(keep(*tile)) << bit);
            let mut hits = self.code.constant(mask(&|tile| wanted.fixed.contains(tile)));
            for &(_, code, last) in wanted.varying.iter().filter(|range| range.0 == kind) {
                if code != last {
                    return self.decline("this range of tiles varies");
                }
                let mut masks: Vec<(i64, i64)> =
                    cells().map(|(_, tile)| (tile.code(), mask(&|own| own == *tile))).collect();
                masks.sort_unstable();
                masks.dedup();
                let own = self.by_code(code, &masks, 0)?;
                hits = self.code.compute(Alu::Or, own, hits);
            }
            words.push(hits);
        }
        Ok(words)
    }

    /// The bits at which the planes spell this number.
    fn numbered(&mut self, planes: &[Reg], number: Reg) -> Reg {
        let mut all = self.code.constant(-1);
        for (plane, word) in planes.iter().enumerate() {
            let plane = self.code.constant(plane as i64);
            let bit = self.bit(number, plane);
            let flip = self.code.with(Alu::Sub, bit, 1);
            let agrees = self.code.compute(Alu::Xor, *word, flip);
            all = self.code.compute(Alu::And, agrees, all);
        }
        all
    }

    /// The value of an expression with no operands, computed once.
    pub(super) fn derived(&mut self, key: Derived, expr: &Expr) -> Flow<Term> {
        if let Some((_, value)) = self.workshop.tables.scans.iter().find(|(own, _)| *own == key) {
            return Ok(Term::Known(value.clone()));
        }
        let value = self.evaluator.value(expr, &crate::eval::State { vars: Vec::new(), board: self.board.clone() });
        self.workshop.tables.scans.extend(value.as_ref().ok().map(|value| (key, value.clone())));
        self.known(value)
    }
}
