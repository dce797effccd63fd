//! Reading, writing and scanning the board, in whichever form the kernel holds it.

use super::constants::{self, Key};
use super::tiles::{self, Wanted};
use super::{Codegen, Flow, Stop, Term, cells, collections, condition, each, flow, host, ints, objects, overlay, term};
use crate::engine::generic::ir::{Expr, Pattern, Place};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, Form, Overhang, Scalar};
use crate::engine::generic::runtime::{BOARD, LOG_WORDS, Matcher, Site, Status, WRITES};
use crate::model::{Scan, Type};
use crate::value::{Code, with_store};

/// The code that the board's array has at an index. Under an overlay that is the tile at the start of the search.
pub(super) fn stored(cg: &mut Codegen, index: Reg, overhang: Overhang) -> Reg {
    let (board, width) = (cg.array(BOARD), cg.board.store().width());
    let range = tiles::stored_range(cg, cg.board.kind(), width);
    let range = if overhang == [0; 3] { range } else { range.hull(Interval::one(tiles::off(cg))) };
    cg.code.load_shared((board, cg.board_version), width, index, range)
}

/// The code at an index now.
pub(super) fn tile_at(cg: &mut Codegen, index: Reg, overhang: Overhang) -> Reg {
    let stored = stored(cg, index, overhang);
    let code = cg.overlay().map_or(stored, |own| overlay::tile_at(cg, own, index, stored));
    if overhang != [0; 3] {
        cg.tiles_read.push((cg.code.scope(), index, code));
    }
    code
}

/// `grid[cell] = tile`
pub(super) fn write(cg: &mut Codegen, cell: &Term, tile: Term) -> Flow<()> {
    let ((kind, code), index) = (tiles::tile(cg, tile)?, cells::index_on_grid(cg, cell)?);
    if kind != cg.board.kind() {
        return flow::exit(cg, Status::Fault);
    }
    if let Some(own) = cg.overlay() {
        return overlay::write(cg, own, cell, index, code);
    }
    if let Some(covered) = &cg.evaluator.model.symbols.covered {
        let is_covered = tiles::test(cg, code, kind, covered, true, false);
        flow::exit_unless(cg, is_covered, Status::Fault)?;
    }
    let width = cg.board.store().width();
    let fits = ints::within(cg, code, tiles::storable(width));
    flow::exit_unless(cg, fits, Status::Narrow)?;
    let (old, log, board) = (stored(cg, index, [0; 3]), cg.array(WRITES), cg.array(BOARD));
    let (used, capacity) = (log_length(cg), cg.code.capacity(log));
    let needed = cg.code.with(Alu::Add, used, 3);
    let is_full = cg.code.compute(Alu::Less, capacity, needed);
    flow::when(cg, is_full, |cg| {
        host::call_rarely(cg, Site::FlushWrites { may_forget: cg.undoable == 0 }, &[]).map(drop)
    })?;
    let used = log_length(cg);
    for (offset, word) in (0..).zip([index, old, code]) {
        let at = cg.code.with(Alu::Add, used, offset);
        cg.code.store(log, 8, at, word);
    }
    let is_logged =
        if cg.context.logs_rewrites { cg.code.constant(1) } else { cg.code.compute(Alu::NotEqual, old, code) };
    let words = cg.code.with(Alu::Mul, is_logged, 3);
    let used = cg.code.compute(Alu::Add, used, words);
    cg.code.store_word(log, 0, used);
    cg.code.store(board, width, index, code);
    cg.board_version += 1;
    Ok(())
}

/// The used length of `WRITES`.
pub(super) fn log_length(cg: &mut Codegen) -> Reg {
    let log = cg.array(WRITES);
    cg.code.load_word(log, 0, Interval::of_bits(60))
}

/// The length of a log that is about to be kept. If nothing needs what is in it, a long one is emptied first.
pub(super) fn keep_log(cg: &mut Codegen) -> Flow<Reg> {
    if cg.undoable == 0 {
        let length = log_length(cg);
        let is_long = cg.code.with(Alu::Less, length, LOG_WORDS as i64 / 2);
        let is_long = cg.code.not(is_long);
        flow::when(cg, is_long, |cg| host::call_rarely(cg, Site::FlushWrites { may_forget: true }, &[]).map(drop))?;
    }
    Ok(log_length(cg))
}

/// What stands for the board as it is now: the words of an overlay, or the length of the log, which must then be kept.
pub(super) fn mark(cg: &mut Codegen) -> Flow<Term> {
    if cg.overlay().is_some() {
        Ok(cg.get(Place::Board))
    } else {
        keep_log(cg).map(|length| Term::Scalar(Scalar::Word, length))
    }
}

/// Whether the board differs from what it was at a mark.
pub(super) fn has_changed(cg: &mut Codegen, mark: Term) -> Flow<Term> {
    if cg.overlay().is_some() {
        let is_same = condition::equal(cg, mark, cg.get(Place::Board))?;
        let differs = cg.code.not(is_same);
        return Ok(term::of(cg, Scalar::Bool, differs));
    }
    let length = term::reg(cg, mark)?;
    let (now, log) = (log_length(cg), cg.array(WRITES));
    let has_written = cg.code.compute(Alu::NotEqual, now, length);
    let differs = cg.code.variable(has_written);
    flow::when(cg, has_written, |cg| {
        // The first write nearly always shows it, so the host is seldom asked.
        let (index, second) = (cg.code.load(log, 8, length, cg.geometry.indices()), cg.code.with(Alu::Add, length, 1));
        let (old, code) = (cg.code.load(log, 8, second, Interval::ANY), stored(cg, index, [0; 3]));
        let is_as_before = cg.code.compute(Alu::Equal, old, code);
        flow::when(cg, is_as_before, |cg| {
            let any_differs = host::call_safely(cg, Site::HasChanged, &[length]);
            cg.code.assign(differs, any_differs);
            Ok(())
        })
    })?;
    Ok(Term::Scalar(Scalar::Bool, cg.code.snapshot(differs, Interval::FLAG)))
}

/// Takes back the writes made since the log had this length.
pub(super) fn undo(cg: &mut Codegen, length: Reg) -> Flow<()> {
    let now = log_length(cg);
    let has_written = cg.code.compute(Alu::NotEqual, now, length);
    cg.board_version += 1;
    flow::when(cg, has_written, |cg| host::call(cg, Site::Undo, &[length]).map(drop))
}

/// `count`, `find`, `cells` or `tiles` of a pattern.
pub(super) fn scan(cg: &mut Codegen, expr: &Expr, scan: Scan, pattern: &Pattern, operands: &[Term]) -> Flow<Term> {
    if let Some(own) = cg.overlay() {
        let wanted = tiles::wanted(cg, pattern, operands)?;
        return overlay::scan(cg, own, scan, &wanted);
    }
    if matches!(scan, Scan::Cells | Scan::Find)
        && let Some(set) = watched_cells(cg, pattern, operands, false)?
    {
        let (cells, zero) = (Term::Object(Form::Set(Some(Form::ON_GRID.into())), set), cg.code.constant(0));
        if scan == Scan::Cells {
            return Ok(cells);
        }
        let count = objects::len(cg, set);
        flow::check(cg, Alu::Equal, count, 1)?;
        return collections::item_at(cg, &cells, &Type::Set(Type::Cell.into()), zero);
    }
    let result = match scan {
        Scan::Count => Form::Scalar(Scalar::Int, Interval::below(cg.geometry.slots)),
        Scan::Find | Scan::Cells | Scan::Tiles => host::form_of_type(cg, &expr.ty, true),
    };
    host::apply(cg, expr, operands, result)
}

/// `cells(S)` in a loop of a script that writes the board: the host keeps the set, and changes it where the board has
/// been written. `None` elsewhere, or if the pattern varies.
pub(super) fn watched_cells(
    cg: &mut Codegen,
    pattern: &Pattern,
    operands: &[Term],
    as_bits: bool,
) -> Flow<Option<Reg>> {
    let is_repeated = !cg.context.is_search && !cg.flow.is_outside_loops() && cg.layout.board == BoardForm::Mutable;
    let wanted = if is_repeated { flow::attempt(cg, |cg| tiles::wanted(cg, pattern, operands))? } else { None };
    let Some(wanted) = wanted.filter(|wanted| wanted.varying.is_empty()) else { return Ok(None) };
    let site = Site::Cells { tiles: Matcher::new(wanted.fixed, cg.board.kind()), as_bits, slot: cg.new_slot() };
    objects::call(cg, site, &[]).map(Some)
}

/// Runs `body` on each cell that holds one tile, if the board never changes: the cells are sorted by tile beforehand.
/// False if the pattern is not of that kind.
pub(super) fn each_holding<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    wanted: &Wanted,
    body: each::Body<'_, 'g, 'a>,
) -> Flow<bool> {
    let [(kind, code, last)] = wanted.varying[..] else { return Ok(false) };
    let (range, board) = (cg.code.range(code), cg.board);
    let is_fixed = cg.context.is_search && cg.layout.board == BoardForm::Constant;
    if !is_fixed || !wanted.fixed.is_empty() || (kind, code) != (board.kind(), last) || range.width() >= 1 << 20 {
        return Ok(false);
    }
    cg.context.bakes_board = true;
    let (mut starts, mut sorted, count) = (Vec::new(), Vec::new(), board.shape().cells());
    if !constants::has_table(cg, &Key::TileStarts(range)) {
        cg.evaluator.budget.reserve(8 * count).map_err(Stop::Limit)?;
        (starts, sorted) = with_store!(board.store(), codes => sort_by_tile(codes, range));
    }
    let (starts, sorted) = (
        constants::table(cg, Key::TileStarts(range), || starts),
        constants::table(cg, Key::CellsByTile(range), || sorted),
    );
    let index = cg.code.with(Alu::Sub, code, range.low);
    let [first, end] = [index, cg.code.with(Alu::Add, index, 1)]
        .map(|index| constants::load(cg, starts, 4, index, Interval::below(count + 1)));
    let last = cg.code.with(Alu::Sub, end, 1);
    each::count_up(cg, first, last, None, &mut |cg, index| {
        let cell = constants::load(cg, sorted, 4, index, cg.geometry.indices());
        body(cg, Term::Cell(cell, [0; 3]))
    })
    .map(|()| true)
}

/// Where each code of the range starts among the cells, with one more for the end; and the cells' indices.
fn sort_by_tile<C: Code>(codes: &[C], range: Interval) -> (Vec<u32>, Vec<u32>) {
    let bucket = |code: &C| code.code().filter(|code| range.has(*code)).map(|code| (code - range.low) as usize);
    let mut starts = vec![0u32; range.width() as usize + 2];
    codes.iter().filter_map(bucket).for_each(|bucket| starts[bucket + 1] += 1);
    (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
    let (mut next, mut cells) = (starts.clone(), vec![0; starts[starts.len() - 1] as usize]);
    for (index, bucket) in codes.iter().enumerate().filter_map(|(index, code)| Some((index, bucket(code)?))) {
        cells[next[bucket] as usize] = index as u32;
        next[bucket] += 1;
    }
    (starts, cells)
}
