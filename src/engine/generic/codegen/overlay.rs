//! A board in registers: reading, writing and scanning through its `Overlay`. Whatever declines here makes the search
//! keep the board in memory instead.

use std::rc::Rc;

use super::tiles::{self, Wanted};
use super::{Codegen, Flow, Term, bits, board, constants, flow, term};
use crate::engine::generic::ir::Place;
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, MAX_DOMAIN, Overlay, Scalar};
use crate::engine::generic::runtime::Status;
use crate::model::Scan;
use crate::value::{Tile, TileSet, Value};

/// The most different tiles that moves may write.
const MAX_WRITTEN_TILES: usize = 63;

/// The code at an index now, given the one that the board had there at the start.
pub(super) fn tile_at(cg: &mut Codegen, overlay: &Overlay, index: Reg, original: Reg) -> Reg {
    if overlay.tiles.is_empty() {
        return original;
    }
    let (position, mut number) = (constants::index_among(cg, &overlay.cells, index), cg.code.constant(0));
    for (plane, words) in planes(cg).iter().enumerate() {
        let bit = bits::has_bit(cg, words, position);
        let bit = cg.code.with(Alu::Shl, bit, plane as i64);
        number = cg.code.compute(Alu::Or, bit, number);
    }
    let written = constants::lookup(cg, &[&overlay.tiles[..1], &overlay.tiles].concat(), 0, number);
    let code = cg.code.select(number, written, original);
    // The same register may have been made before the cell was known to be on the grid.
    cg.code.assume_range(code, cg.code.range(written).hull(cg.code.range(original)))
}

/// Writes a code at the index of a cell.
pub(super) fn write(cg: &mut Codegen, overlay: &Overlay, cell: &Term, index: Reg, code: Reg) -> Flow<()> {
    let (mut cells, tiles) = (likely_cells(cg, index)?, likely_tiles(cg, code));
    if let Term::Choice(_, choices) = cell {
        cells.retain(|cell| choices.contains(cell));
    }
    if tiles.is_empty() {
        return flow::exit(cg, Status::Unforeseen);
    }
    if !demand(cg, overlay, cells, &tiles)? {
        return Ok(());
    }
    let (number, position) = (number_of(cg, overlay, code)?, constants::index_among(cg, &overlay.cells, index));
    for is_foreseen in
        [cg.code.with(Alu::NotEqual, number, 0), cg.code.with(Alu::Less, position, overlay.cells.len() as i64)]
    {
        flow::exit_unless(cg, is_foreseen, Status::Unforeseen)?;
    }
    // A cell that gets its first tile back must read as never written, or equal boards would differ.
    let (original, zero) = (board::stored(cg, index, [0; 3]), cg.code.constant(0));
    let is_changed = cg.code.compute(Alu::NotEqual, code, original);
    let (number, mut words) = (cg.code.select(is_changed, number, zero), Vec::new());
    for (plane, old) in planes(cg).iter().enumerate() {
        let plane = cg.code.constant(plane as i64);
        let bit = constants::bit(cg, number, plane);
        words.extend(bits::with_bit(cg, old, position, bit, overlay.cells.len()));
    }
    set_planes(cg, words);
    Ok(())
}

/// `count`, `find`, `cells` or `tiles` of a pattern.
pub(super) fn scan(cg: &mut Codegen, overlay: &Overlay, scan: Scan, wanted: &Wanted) -> Flow<Term> {
    cg.context.bakes_board = true;
    let kind = cg.board.kind();
    if scan == Scan::Count && wanted.varying.is_empty() {
        let was = |cell: &&Value| cg.board.get(cell.point()).is_some_and(|tile| wanted.fixed.contains(tile));
        let elsewhere = cg.board.count(&wanted.fixed) - overlay.cells.iter().filter(was).count();
        let words = matching(cg, overlay, wanted)?;
        let count = bits::count_bits(cg, &words);
        let count = cg.code.with(Alu::Add, count, elsewhere as i64);
        return Ok(term::of(cg, Scalar::Int, count));
    }
    let may_match = |tile: &Tile| {
        let may_be = |&(own, first, last): &(_, Reg, Reg)| {
            own == kind && cg.code.range(first).hull(cg.code.range(last)).has(tile.code())
        };
        wanted.fixed.contains(*tile) || wanted.varying.iter().any(may_be)
    };
    let mut tiles: Vec<Tile> = cg.board.census().map(|(tile, _)| tile).filter(may_match).collect();
    let written: Vec<Tile> = overlay.tiles.iter().map(|code| Tile::new(kind, *code)).filter(may_match).collect();
    let cells = cells_holding(cg, &tiles)?;
    demand(cg, overlay, cells, &[])?;
    let words = matching(cg, overlay, wanted)?;
    let count = bits::count_bits(cg, &words);
    match scan {
        Scan::Count => Ok(term::of(cg, Scalar::Int, count)),
        Scan::Cells => Ok(Term::Bits(Rc::clone(&overlay.cells), words)),
        // Until the overlay has its cells there is nothing to find, and what follows is looked at in a later attempt.
        Scan::Find => {
            flow::check(cg, Alu::Equal, count, 1).and_then(|()| bits::least_member(cg, &overlay.cells, &words))
        }
        Scan::Tiles => {
            tiles.extend(written);
            present_tiles(cg, overlay, &tiles, wanted)
        }
    }
}

pub(super) fn planes(cg: &Codegen) -> Vec<Vec<Reg>> {
    let (Term::Tuple(words), Some(overlay)) = (cg.get(Place::Board), cg.overlay()) else {
        unreachable!("the board is in registers")
    };
    let word = |word: &Term| if let Term::Scalar(_, reg) = word { *reg } else { unreachable!("a word is a scalar") };
    words.chunks(overlay.words_per_plane()).map(|plane| plane.iter().map(word).collect()).collect()
}

/// The cells that an index can stand for here, as a guess: those whose tile fits what has been tested.
pub(super) fn likely_cells(cg: &mut Codegen, index: Reg) -> Flow<Vec<Value>> {
    cg.context.bakes_board = true;
    if let Some(index) = cg.code.value(index) {
        return Ok(Some(cg.baked_shape().point(index as usize))
            .filter(|cell| cg.geometry.shape.contains(*cell))
            .map(Value::Cell)
            .into_iter()
            .collect());
    }
    let is_member = |(flag, own, _): &&(Reg, Reg, Value)| *own == index && cg.code.value(*flag) == Some(1);
    if let Some((.., cells)) = cg.memberships.iter().find(is_member).filter(|(.., cells)| cells.count() <= MAX_DOMAIN) {
        return Ok(cells.items().filter(|cell| cg.geometry.shape.contains(cell.point())).collect());
    }
    // The cell may be in the margin: one that goes into a set need not be on the grid.
    let tile = board::tile_at(cg, index, cg.geometry.margin());
    cells_likely_in(cg, cg.code.range(tile))
}

/// The cells worth foreseeing for one whose tile has a code in this range.
pub(super) fn cells_likely_in(cg: &mut Codegen, range: Interval) -> Flow<Vec<Value>> {
    let blocking = &cg.evaluator.model.symbols.blocking;
    let mut tiles: Vec<Tile> = cg.board.census().map(|(tile, _)| tile).collect();
    if !cg.context.makes_no_guesses {
        tiles.retain(|tile| range.has(tile.code()));
        if !tiles.iter().all(|tile| blocking.contains(*tile)) {
            tiles.retain(|tile| !blocking.contains(*tile));
        }
    }
    cells_holding(cg, &tiles)
}

fn cells_holding(cg: &mut Codegen, tiles: &[Tile]) -> Flow<Vec<Value>> {
    let tiles =
        tiles.iter().take(MAX_DOMAIN + 1).fold(TileSet::default(), |tiles, tile| tiles.union(&TileSet::one(*tile)));
    if cg.board.count(&tiles) > MAX_DOMAIN {
        return cg.decline(&format!("this can touch more than {MAX_DOMAIN} different cells"));
    }
    Ok(cg.board.cells(&tiles).iter().collect())
}

/// Asks for the next attempt's overlay to have these cells and tiles too. True if this one has them.
pub(super) fn demand(cg: &mut Codegen, overlay: &Overlay, cells: Vec<Value>, tiles: &[i64]) -> Flow<bool> {
    cg.context.bakes_board = true;
    if tiles.iter().any(|tile| *tile <= super::tiles::off(cg)) {
        return cg.decline("a tile that moves write could not be told from the margin");
    }
    let has_all = cells.iter().all(|cell| overlay.cells.binary_search(cell).is_ok())
        && tiles.iter().all(|tile| overlay.tiles.contains(tile));
    if !has_all {
        let wanted = cg.observed.overlay.as_ref().unwrap_or(overlay);
        let mut tiles = [&wanted.tiles, tiles].concat();
        tiles.sort_unstable();
        tiles.dedup();
        match Form::bits(wanted.cells.iter().cloned().chain(cells), &cg.geometry) {
            Form::Bits(cells) if tiles.len() <= MAX_WRITTEN_TILES => {
                cg.observed.overlay = Some(Overlay { cells, tiles })
            }
            _ => return cg.decline("moves can change too much of the board for it to be kept as bits"),
        }
    }
    Ok(has_all)
}

pub(super) fn set_planes(cg: &mut Codegen, words: Vec<Reg>) {
    cg.set(Place::Board, Term::Tuple(words.into_iter().map(|word| Term::Scalar(Scalar::Word, word)).collect()));
}

/// The codes worth foreseeing for a written tile: all that it can be if they are few, else those on the board.
pub(super) fn likely_tiles(cg: &Codegen, code: Reg) -> Vec<i64> {
    let (kind, range) = (cg.board.kind(), cg.code.range(code));
    let covered: Vec<Interval> = tiles::covered(cg, kind).into_iter().filter_map(|own| own.meet(range)).collect();
    let few = if cg.context.makes_no_guesses { MAX_WRITTEN_TILES as u64 } else { 15 };
    if covered.iter().map(|own| own.width().min(1 << 32) + 1).sum::<u64>() <= few {
        return covered.into_iter().flat_map(|own| own.low..=own.high).collect();
    }
    let present = cg.board.census().map(|(tile, _)| tile.code());
    present.filter(|code| range.has(*code)).take(MAX_WRITTEN_TILES + 1).collect()
}

/// The overlay's number for a tile, or 0 if it has none.
pub(super) fn number_of(cg: &mut Codegen, overlay: &Overlay, code: Reg) -> Flow<Reg> {
    let numbers: Vec<(i64, i64)> = overlay.tiles.iter().copied().zip(1..).collect();
    constants::by_code(cg, code, &numbers, 0)
}

fn present_tiles(cg: &mut Codegen, overlay: &Overlay, tiles: &[Tile], wanted: &Wanted) -> Flow<Term> {
    let form @ Form::Bits(_) = Form::bits(tiles.iter().copied().map(Value::Tile), &cg.geometry) else {
        return cg.decline("there are too many different tiles");
    };
    let Term::Bits(domain, mut words) = term::convert(cg, &Term::Known(Value::set([])), &form)? else {
        unreachable!("the form is bits")
    };
    for (position, tile) in domain.iter().enumerate() {
        let Value::Tile(tile) = *tile else { unreachable!("the items are tiles") };
        let holders = matching(cg, overlay, &Wanted { fixed: TileSet::one(tile), varying: Vec::new() })?;
        let (any, code) = (bits::any_bit(cg, &holders), cg.code.constant(tile.code()));
        let is_wanted = tiles::matches(cg, code, tile.kind(), wanted, false);
        let (is_present, position) = (cg.code.compute(Alu::And, any, is_wanted), cg.code.constant(position as i64));
        words = bits::with_bit(cg, &words, position, is_present, domain.len());
    }
    Ok(Term::Bits(domain, words))
}

/// The bits of the overlay's cells whose tile is wanted.
pub(super) fn matching(cg: &mut Codegen, overlay: &Overlay, wanted: &Wanted) -> Flow<Vec<Reg>> {
    let (kind, planes, zero) = (cg.board.kind(), planes(cg), cg.code.constant(0));
    let mut words = matching_at_start(cg, overlay, wanted)?;
    let mut numbers: Vec<Reg> = (overlay.tiles.iter().zip(1..))
        .filter(|(code, _)| wanted.fixed.contains(Tile::new(kind, **code)))
        .map(|(_, number)| cg.code.constant(number))
        .collect();
    for &(_, code, _) in wanted.varying.iter().filter(|range| range.0 == kind) {
        numbers.push(number_of(cg, overlay, code)?);
    }
    for (word, hits) in words.iter_mut().enumerate() {
        let planes: Vec<Reg> = planes.iter().map(|plane| plane[word]).collect();
        let unwritten = numbered(cg, &planes, zero);
        *hits = cg.code.compute(Alu::And, unwritten, *hits);
        for &number in &numbers {
            let holders = numbered(cg, &planes, number);
            let holders = cg.code.select(number, holders, zero);
            *hits = cg.code.compute(Alu::Or, holders, *hits);
        }
        cg.code.assume_range(*hits, Interval::of_bits((overlay.cells.len() - 64 * word).min(64) as u32));
    }
    Ok(words)
}

/// The bits of the overlay's cells whose tile was wanted when the search began.
pub(super) fn matching_at_start(cg: &mut Codegen, overlay: &Overlay, wanted: &Wanted) -> Flow<Vec<Reg>> {
    let kind = cg.board.kind();
    let originals: Vec<Tile> = overlay.cells.iter().filter_map(|cell| cg.board.get(cell.point())).collect();
    let mut words = Vec::new();
    for word in 0..overlay.words_per_plane() {
        let cells = || originals.iter().skip(64 * word).take(64).enumerate();
        let mask =
            |keep: &dyn Fn(Tile) -> bool| cells().fold(0, |mask, (bit, tile)| mask | i64::from(keep(*tile)) << bit);
        let mut hits = cg.code.constant(mask(&|tile| wanted.fixed.contains(tile)));
        for &(_, code, last) in wanted.varying.iter().filter(|range| range.0 == kind) {
            if code != last {
                return cg.decline("this range of tiles varies");
            }
            let mut masks: Vec<(i64, i64)> =
                cells().map(|(_, tile)| (tile.code(), mask(&|own| own == *tile))).collect();
            masks.sort_unstable();
            masks.dedup();
            let own = constants::by_code(cg, code, &masks, 0)?;
            hits = cg.code.compute(Alu::Or, own, hits);
        }
        words.push(hits);
    }
    Ok(words)
}

/// The bits at which the planes spell this number.
fn numbered(cg: &mut Codegen, planes: &[Reg], number: Reg) -> Reg {
    let mut all = cg.code.constant(-1);
    for (plane, word) in planes.iter().enumerate() {
        let plane = cg.code.constant(plane as i64);
        let bit = constants::bit(cg, number, plane);
        let flip = cg.code.with(Alu::Sub, bit, 1);
        let agrees = cg.code.compute(Alu::Xor, *word, flip);
        all = cg.code.compute(Alu::And, agrees, all);
    }
    all
}
