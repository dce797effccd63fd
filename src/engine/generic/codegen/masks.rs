//! Loops over a set of bits that need no loop: a test of every member, or a write at every member, is a few masks.
//!
//! That takes code in which each cell that is looked at or written is known once the member is, such as `c + down`.
//! Where it is not, these functions stop with `Unreachable`, and their code is taken back.

use super::bits::{self, Shift, shifts};
use super::tiles::{self, Wanted};
use super::{Codegen, Flow, Stop, Term, constants, each, expr, flow, overlay};
use crate::engine::generic::ir::{Action, Expr, Kind, Op, Place, Stmt, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::Domain;
use crate::engine::generic::runtime::Status;
use crate::model::{Binary, LocalId, Type, Unary};
use crate::value::Value;

/// With more shifts than this for each word, a loop over the few members is quicker.
const MAX_SHIFTS: usize = 6;

/// A local that runs over the members of a set, and the items that it can be.
#[derive(Clone, Copy)]
struct Member<'d>(Place, &'d Domain);

/// Whether a generator over a set of bits has an item.
pub(super) fn exists(cg: &mut Codegen, list: &Expr) -> Flow<Option<Reg>> {
    let (Kind::For(local), true) = (&list.kind, cg.context.is_search) else { return Ok(None) };
    if !matches!(list.args[0].ty, Type::Set(_)) {
        return Ok(None);
    }
    flow::speculate(cg, |cg| {
        let Term::Bits(domain, members) = expr(cg, &list.args[0])? else { return Err(Stop::Unreachable) };
        let yielding = yielding(cg, Member(Place::Local(*local), &domain), &list.args[1])?;
        let hits = wordwise(cg, Alu::And, &members, &yielding);
        Ok(bits::any_bit(cg, &hits))
    })
}

/// The bits of the items for which the list is not empty; those beyond the domain may be anything.
fn yielding(cg: &mut Codegen, member: Member<'_>, list: &Expr) -> Flow<Vec<Reg>> {
    match (&list.kind, list.as_filter()) {
        (_, Some((test, items))) if items.value().is_some_and(|items| items.count() > 0) => passing(cg, member, test),
        (Kind::For(inner), _) if !list.args[0].reads(member.0) => {
            let mut all = mask(cg, member.1.len(), |_| false);
            for item in each::straight_items(cg, &list.args[0])?.ok_or(Stop::Unreachable)? {
                let own = cg.scoped(|cg| {
                    cg.bind(Place::Local(*inner), item);
                    yielding(cg, member, &list.args[1])
                })?;
                all = wordwise(cg, Alu::Or, &own, &all);
            }
            Ok(all)
        }
        _ => Err(Stop::Unreachable),
    }
}

/// The bits of the items that pass a test; those beyond the domain may be anything.
fn passing(cg: &mut Codegen, member: Member<'_>, test: &Expr) -> Flow<Vec<Reg>> {
    let is_constant = |operands: &[Expr]| !operands.iter().any(|operand| operand.reads(member.0));
    match &test.kind {
        Kind::Apply(Op::Unary(Unary::Not)) => {
            Ok(passing(cg, member, &test.args[0])?.into_iter().map(|word| cg.code.with(Alu::Xor, word, -1)).collect())
        }
        Kind::And | Kind::Or => {
            let (a, b) = (passing(cg, member, &test.args[0])?, passing(cg, member, &test.args[1])?);
            Ok(wordwise(cg, if test.kind == Kind::And { Alu::And } else { Alu::Or }, &a, &b))
        }
        Kind::Apply(Op::Binary(Binary::In))
            if is_constant(&test.args[1..])
                && let Term::Bits(own, words) = expr(cg, &test.args[1])? =>
        {
            let items = for_each_item(cg, member, &test.args[0])?;
            gather(cg, &own, &words, &items)
        }
        Kind::Apply(Op::Is(pattern)) if test.args[0].ty == Type::Cell && is_constant(&test.args[1..]) => {
            let cells = for_each_item(cg, member, &test.args[0])?;
            let operands = test.args[1..].iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
            let wanted = tiles::wanted(cg, pattern, &operands)?;
            holding(cg, &cells, &wanted)
        }
        _ => {
            let results = for_each_item(cg, member, test)?;
            Ok(mask(cg, results.len(), |position| results[position] == Value::Bool(true)))
        }
    }
}

/// A bit for each of the cells: whether its tile is wanted now.
fn holding(cg: &mut Codegen, cells: &[Value], wanted: &Wanted) -> Flow<Vec<Reg>> {
    let mut words = match cg.overlay() {
        Some(own) => overlay::matching(cg, own, wanted).and_then(|words| gather(cg, &own.cells, &words, cells))?,
        None if cg.layout.board == crate::engine::generic::layout::BoardForm::Constant => {
            mask(cg, cells.len(), |_| false)
        }
        None => return Err(Stop::Unreachable),
    };
    cg.context.bakes_board = true;
    let lasting = |cell: &Value| {
        cg.board.get(cell.point()).filter(|_| cg.overlay().is_none_or(|own| own.cells.binary_search(cell).is_err()))
    };
    let lasting: Vec<_> = cells.iter().map(lasting).collect();
    for (position, tile) in lasting.iter().enumerate() {
        if let Some(tile) = tile.filter(|_| !lasting[..position].contains(tile)) {
            let code = cg.code.constant(tile.code());
            let fits = tiles::matches(cg, code, tile.kind(), wanted, false);
            let holders = mask(cg, cells.len(), |position| lasting[position] == Some(tile));
            let hits: Vec<Reg> = holders.into_iter().map(|word| cg.code.compute(Alu::Mul, fits, word)).collect();
            words = wordwise(cg, Alu::Or, &words, &hits);
        }
    }
    Ok(words)
}

/// Does `for c in set { grid[…] = tile }` for all the members at once. False if it is not that simple.
pub(super) fn write_each(cg: &mut Codegen, local: LocalId, set: &Expr, body: &[Stmt]) -> Flow<bool> {
    let ([Stmt { action: Action::Write, args, .. }], Some(own)) = (body, cg.overlay()) else { return Ok(false) };
    let (cell, tile, local) = (&args[0], Usage::of(&args[1]), Place::Local(local));
    if !matches!(set.ty, Type::Set(_)) || tile.reads(local) || tile.reads(Place::Board) {
        return Ok(false);
    }
    let operands = flow::speculate(cg, |cg| {
        let Term::Bits(domain, members) = expr(cg, set)? else { return Err(Stop::Unreachable) };
        let cells = for_each_item(cg, Member(local, &domain), cell)?;
        let moves =
            cells.iter().enumerate().filter_map(|(from, cell)| Some((from, own.cells.binary_search(cell).ok()?)));
        let (kind, code) = expr(cg, &args[1]).and_then(|tile| tiles::tile(cg, tile))?;
        let shifts = few(shifts(moves), cells.len()).filter(|_| kind == cg.board.kind()).ok_or(Stop::Unreachable)?;
        let likely = if cells[..] == domain[..] { cells.clone() } else { overlay::cells_likely_in(cg, Interval::ANY)? };
        Ok((members, cells, shifts, code, likely))
    })?;
    let Some((members, cells, shifts, code, likely)) = operands else { return Ok(false) };
    let written_tiles = overlay::likely_tiles(cg, code);
    if written_tiles.is_empty() {
        return Ok(false);
    }
    if !overlay::demand(cg, own, likely, &written_tiles)? {
        return Ok(true);
    }
    let (shape, number) = (cg.baked_shape(), overlay::number_of(cg, own, code)?);
    let is_foreseen = cg.code.with(Alu::NotEqual, number, 0);
    flow::exit_unless(cg, is_foreseen, Status::Unforeseen)?;
    let off_grid = mask(cg, cells.len(), |position| !shape.contains(cells[position].point()));
    let unforeseen = mask(cg, cells.len(), |position| {
        shape.contains(cells[position].point()) && own.cells.binary_search(&cells[position]).is_err()
    });
    for (barred, status) in [(off_grid, Status::Fault), (unforeseen, Status::Unforeseen)] {
        let strays = wordwise(cg, Alu::And, &members, &barred);
        let has_stray = bits::any_bit(cg, &strays);
        let is_clear = cg.code.not(has_stray);
        flow::exit_unless(cg, is_clear, status)?;
    }
    let written = bits::shuffle(cg, &members, &shifts, own.cells.len());
    let originals = overlay::matching_at_start(
        cg,
        own,
        &Wanted { varying: vec![(cg.board.kind(), code, code)], ..Wanted::default() },
    )?;
    // A cell that gets its first tile back must read as never written, or equal boards would differ.
    let restored = wordwise(cg, Alu::And, &written, &originals);
    let (changed, mut words) = (wordwise(cg, Alu::Xor, &written, &restored), Vec::new());
    for (plane, old) in overlay::planes(cg).iter().enumerate() {
        let plane = cg.code.constant(plane as i64);
        let bit = constants::bit(cg, number, plane);
        let set: Vec<Reg> = changed.iter().map(|word| cg.code.compute(Alu::Mul, *word, bit)).collect();
        let stale = wordwise(cg, Alu::And, old, &written);
        let cleared = wordwise(cg, Alu::Xor, old, &stale);
        words.extend(wordwise(cg, Alu::Or, &cleared, &set));
    }
    overlay::set_planes(cg, words);
    Ok(true)
}

/// The value of an expression for each item, if each is known.
fn for_each_item(cg: &mut Codegen, Member(local, domain): Member<'_>, value: &Expr) -> Flow<Vec<Value>> {
    let mut known = |item: &Value| {
        cg.scoped(|cg| {
            cg.bind(local, Term::Known(item.clone()));
            expr(cg, value)?.value().cloned().ok_or(Stop::Unreachable)
        })
    };
    domain.iter().map(&mut known).collect()
}

/// A bit for each of the items: whether it is in the set.
fn gather(cg: &mut Codegen, domain: &Domain, words: &[Reg], items: &[Value]) -> Flow<Vec<Reg>> {
    let places = items.iter().enumerate().filter_map(|(to, item)| Some((domain.binary_search(item).ok()?, to)));
    let shifts = few(shifts(places), items.len()).ok_or(Stop::Unreachable)?;
    Ok(bits::shuffle(cg, words, &shifts, items.len()))
}

fn mask(cg: &mut Codegen, members: usize, is_set: impl Fn(usize) -> bool) -> Vec<Reg> {
    let mut words = vec![0; members / 64 + 1];
    (0..members).for_each(|position| words[position / 64] |= i64::from(is_set(position)) << (position % 64));
    words.into_iter().map(|word| cg.code.constant(word)).collect()
}

fn wordwise(cg: &mut Codegen, alu: Alu, a: &[Reg], b: &[Reg]) -> Vec<Reg> {
    a.iter().zip(b).map(|(a, b)| cg.code.compute(alu, *a, *b)).collect()
}

fn few(shifts: Vec<Shift>, members: usize) -> Option<Vec<Shift>> {
    (shifts.len() <= MAX_SHIFTS * (members / 64 + 1)).then_some(shifts)
}
