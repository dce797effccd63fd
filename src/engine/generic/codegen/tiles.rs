//! Tiles: testing them against patterns, and their values.

use super::{Codegen, Flow, Term, board, cells, constants, flow, ints, term};
use crate::engine::generic::ir::{Pattern, PatternPart};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Scalar};
use crate::engine::generic::runtime::Status;
use crate::value::{Tile, TileKind, TileSet, Value};

/// The widest range of codes that is looked up in a table.
const MAX_TILE_TABLE: u64 = 1024;

/// A pattern with its operands evaluated.
#[derive(Default)]
pub(super) struct Wanted {
    pub(super) fixed: TileSet,
    /// Inclusive ranges that are not known until the kernel runs.
    pub(super) varying: Vec<(TileKind, Reg, Reg)>,
}

/// The code that marks the margin in a store of this width.
fn off_code(width: usize) -> i64 {
    i64::MIN >> (64 - 8 * width)
}

pub(super) fn off(cg: &Codegen) -> i64 {
    off_code(cg.board.store().width())
}

/// The codes that a cell of a grid can hold, ascending. The reader and every write check that a symbol covers a tile.
pub(super) fn covered(cg: &Codegen, kind: TileKind) -> Vec<Interval> {
    let storable =
        if kind == TileKind::Char { Interval::new(0, char::MAX as i64) } else { Interval::new(i64::MIN + 1, i64::MAX) };
    match &cg.evaluator.model.symbols.covered {
        Some(tiles) => tiles.ranges(kind).filter_map(|(low, high)| Interval::new(low, high).meet(storable)).collect(),
        None => vec![storable],
    }
}

/// The codes that a store of this width has room for at a cell.
pub(super) fn storable(width: usize) -> Interval {
    Interval::new(off_code(width) + 1, !off_code(width))
}

/// The range of the codes that a store of this width holds at a cell.
pub(super) fn stored_range(cg: &Codegen, kind: TileKind, width: usize) -> Interval {
    covered(cg, kind)
        .into_iter()
        .filter_map(|range| range.meet(storable(width)))
        .reduce(Interval::hull)
        .unwrap_or(storable(width))
}

pub(super) fn wanted(cg: &mut Codegen, pattern: &Pattern, operands: &[Term]) -> Flow<Wanted> {
    let (mut wanted, mut operands) =
        (Wanted { fixed: pattern.fixed.clone(), varying: Vec::new() }, operands.iter().cloned());
    for part in &pattern.parts {
        let mut next = |cg: &mut Codegen| tile(cg, operands.next().expect("an operand for each part"));
        let (kind, first) = next(cg)?;
        let (same, last) = match part {
            PatternPart::Tile => (kind, first),
            PatternPart::Range { is_inclusive } => {
                next(cg).map(|(kind, last)| (kind, cg.code.with(Alu::Sub, last, (!is_inclusive).into())))?
            }
        };
        match (cg.code.value(first), cg.code.value(last)) {
            _ if kind != same => return cg.decline("this range mixes characters and numbers"),
            (Some(low), Some(high)) => wanted.fixed = wanted.fixed.union(&TileSet::range(kind, low, high)),
            _ => wanted.varying.push((kind, first, last)),
        }
    }
    Ok(wanted)
}

pub(super) fn tile(cg: &mut Codegen, tile: Term) -> Flow<(TileKind, Reg)> {
    match term::scalar(cg, tile)? {
        (Scalar::Tile(kind), code) => Ok((kind, code)),
        _ => cg.decline("this is not a single tile"),
    }
}

/// `subject is pattern`
pub(super) fn is(cg: &mut Codegen, subject: &Term, is_cell: bool, wanted: &Wanted) -> Flow<Reg> {
    let (kind, code) = match is_cell {
        true => {
            cells::index(cg, subject).map(|(index, overhang)| (cg.board.kind(), board::tile_at(cg, index, overhang)))?
        }
        false => tile(cg, subject.clone())?,
    };
    Ok(matches(cg, code, kind, wanted, is_cell))
}

pub(super) fn matches(cg: &mut Codegen, code: Reg, kind: TileKind, wanted: &Wanted, is_cell: bool) -> Reg {
    let mut matches = test(cg, code, kind, &wanted.fixed, true, is_cell);
    for &(_, first, last) in wanted.varying.iter().filter(|range| range.0 == kind) {
        let mut hit = if first == last {
            cg.code.compute(Alu::Equal, code, first)
        } else {
            let (above, below) =
                (cg.code.compute(Alu::LessOrEqual, first, code), cg.code.compute(Alu::LessOrEqual, code, last));
            cg.code.compute(Alu::And, above, below)
        };
        if is_cell && cg.code.range(first).low <= off(cg) {
            let inside = cg.code.with(Alu::NotEqual, code, off(cg));
            hit = cg.code.compute(Alu::And, hit, inside);
        }
        matches = cg.code.compute(Alu::Or, hit, matches);
    }
    matches
}

pub(crate) fn is_open(cg: &mut Codegen, cell: &Term) -> Flow<Reg> {
    let (index, overhang) = cells::index(cg, cell)?;
    let code = board::tile_at(cg, index, overhang);
    Ok(test(cg, code, cg.board.kind(), &cg.evaluator.model.symbols.blocking, false, true))
}

/// Whether a code's being in `tiles` is `inclusion`. For a cell's code the margin never passes, and codes that no cell
/// can hold may go either way, which often leaves one comparison.
pub(super) fn test(
    cg: &mut Codegen,
    code: Reg,
    kind: TileKind,
    tiles: &TileSet,
    inclusion: bool,
    is_cell: bool,
) -> Reg {
    let known = cg.code.range(code);
    let on_grid = Interval::new(off(cg) + 1, i64::MAX);
    let possible = if is_cell {
        covered(cg, kind).into_iter().filter_map(|range| range.meet(on_grid)).collect()
    } else {
        vec![known]
    };
    let margin = (is_cell && known.has(off(cg))).then(|| (Interval::one(off(cg)), false));
    let pieces = possible.into_iter().filter_map(|range| range.meet(known)).flat_map(|range| cut(range, kind, tiles));
    let mut runs: Vec<(Interval, bool)> =
        margin.into_iter().chain(pieces.map(|(range, is_in)| (range, is_in == inclusion))).collect();
    runs.dedup_by(|next, kept| {
        kept.0.high = if next.1 == kept.1 { next.0.high } else { kept.0.high };
        next.1 == kept.1
    });
    let hull = |truth: bool| runs.iter().filter(|run| run.1 == truth).map(|run| run.0).reduce(Interval::hull);
    let (Some(failing), Some(passing)) = (hull(false), hull(true)) else {
        return cg.code.constant(hull(true).is_some().into());
    };
    let span = failing.hull(passing);
    cg.code.assume_range(code, span);
    let flag = if runs.len() > 3 && span.width() < MAX_TILE_TABLE {
        let passes = |code: i64| runs.iter().any(|(range, truth)| *truth && range.has(code));
        constants::lookup(
            cg,
            &(span.low..=span.high).map(|code| passes(code).into()).collect::<Vec<i64>>(),
            span.low,
            code,
        )
    } else {
        // The runs alternate, so those at odd indices are never the more numerous.
        let mut flag = cg.code.constant(0);
        for (range, _) in runs.iter().skip(1).step_by(2) {
            let hit = ints::within(cg, code, *range);
            flag = cg.code.compute(Alu::Or, hit, flag);
        }
        if runs[1].1 { flag } else { cg.code.not(flag) }
    };
    cg.code.implies(flag, code, [failing, passing]);
    flag
}

pub(super) fn value(cg: &mut Codegen, kind: TileKind, code: Reg) -> Flow<Reg> {
    let (symbols, range) = (&cg.evaluator.model.symbols, cg.code.range(code));
    let overrides = || symbols.all.iter().filter_map(|symbol| Some((&symbol.tiles, symbol.value?)));
    if overrides().any(|(_, value)| !FINITE.has(value)) {
        return cg.decline("a symbol's value is too large");
    }
    if range.width() < MAX_TILE_TABLE && (kind == TileKind::Char || overrides().next().is_some()) {
        let values: Vec<i64> = (range.low..=range.high).map(|code| symbols.value(Tile::new(kind, code))).collect();
        let value = constants::lookup(cg, &values, range.low, code);
        return ints::finite(cg, value);
    }
    let mut value = code;
    if kind == TileKind::Char {
        let ascii: Vec<i64> = (0..128).map(|code| Tile::new(kind, code).natural_value()).collect();
        let clamped = cg.code.with(Alu::Min, code, 127);
        value = constants::lookup(cg, &ascii, 0, clamped);
    }
    for (tiles, declared) in overrides() {
        let (applies, declared) = (test(cg, code, kind, tiles, true, false), cg.code.constant(declared));
        value = cg.code.select(applies, declared, value);
    }
    ints::finite(cg, value)
}

/// A tile as a choice among the few that it can be. It faults on a character beyond ASCII.
pub(super) fn enumerated(cg: &mut Codegen, kind: TileKind, code: Reg) -> Flow<Term> {
    let is_ascii = ints::within(cg, code, Interval::below(128));
    flow::exit_unless(cg, is_ascii, Status::Fault)?;
    let range = cg.code.range(code).meet(Interval::below(128)).unwrap_or(Interval::one(0));
    let index = cg.code.with(Alu::Sub, code, range.low);
    Ok(term::choice(cg, index, (range.low..=range.high).map(|code| Value::Tile(Tile::new(kind, code))).collect()))
}

/// `table[cell]`, for a further grid or a table of costs.
pub(super) fn table_at(cg: &mut Codegen, table: &Term, cell: &Term) -> Flow<Term> {
    let form = term::word_form(cg, table);
    let Form::Table(own) = form else { return cg.decline("which table this is varies") };
    let (array, off) = (term::registers(cg, table, &form)?[0], off_code(own.width));
    let index = match own.shape {
        None => cells::index(cg, cell)?.0,
        Some(shape) => cells::index_in(cg, cell, shape)?,
    };
    let code = constants::load(cg, array, own.width, index, Interval::new(off, !off));
    let is_present = cg.code.with(Alu::NotEqual, code, off);
    if let Some(kind) = own.tiles {
        flow::exit_unless(cg, is_present, Status::Fault)?;
        let code = cg.code.assume_range(code, stored_range(cg, kind, own.width));
        return ints::finite(cg, code).map(|code| term::of(cg, Scalar::Tile(kind), code));
    }
    flow::check(cg, Alu::LessOrEqual, code, FINITE.high)?;
    let infinity = cg.code.constant(i64::MAX);
    let cost = cg.code.select(is_present, code, infinity);
    Ok(Term::Scalar(Scalar::Int, cg.code.assume_range(cost, Interval::new(0, i64::MAX))))
}

/// Cuts a range where `tiles` begin and end, and says of each piece whether it is in them.
fn cut(range: Interval, kind: TileKind, tiles: &TileSet) -> Vec<(Interval, bool)> {
    let mut pieces = Vec::new();
    let mut next = Some(range.low);
    for hit in tiles.ranges(kind).filter_map(|(low, high)| Interval::new(low, high).meet(range)) {
        pieces.extend(next.filter(|next| *next < hit.low).map(|next| (Interval::new(next, hit.low - 1), false)));
        pieces.push((hit, true));
        next = hit.high.checked_add(1);
    }
    pieces.extend(next.filter(|next| *next <= range.high).map(|next| (Interval::new(next, range.high), false)));
    pieces
}
