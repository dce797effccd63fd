//! The terms of the operations that look at a board which moves write.

use super::cases::{cases, force};
use super::term::{self, Scope, Term};
use super::{Flow, Fluent, Grounder, Stop, Variable};
use crate::engine::generic::ir::{Expr, Op, Pattern, Place};
use crate::model::{Binary, Scan, Type, Unary};
use crate::value::{Point, Value};

/// `None` if the operation does not look at tiles, or the board is constant.
pub(super) fn apply(cx: &mut Grounder<'_, '_>, node: &Expr, operands: &[Term], scope: &Scope) -> Flow<Option<Term>> {
    let op = node.op().expect("the node is an operation");
    let reads_board = match op {
        // A node that was made here has no operands, and tests a tile.
        Op::Is(_) => node.args.first().is_some_and(|subject| subject.ty == Type::Cell),
        Op::Point => false,
        _ => op.effects(&node.args).reads_board,
    };
    let fluents = cx.fluents;
    let board = match fluents.index_of(Place::Board) {
        Some(index) if reads_board => &fluents.variables[index],
        _ => return Ok((reads_board && fluents.is_left_out(Place::Board)).then_some(Term::Unknown)),
    };
    let known = match op {
        Op::Unary(Unary::TileAt | Unary::Open) | Op::Is(_) => 1,
        Op::Binary(Binary::Ray) => 2,
        _ => 0,
    };
    let mut points = Vec::new();
    for operand in &operands[..known] {
        match force(cx, operand, scope)? {
            Term::Known(point) => points.push(point.point()),
            other => return Ok(Some(other)),
        }
    }
    let at = |cell: Point| board.fluent(&Value::Cell(cell));
    Ok(Some(match op {
        Op::Unary(Unary::TileAt) => at(points[0]).map_or(Ok(Term::Failed), |cell| tile(cx, cell, scope))?,
        Op::Unary(Unary::Open) => at(points[0]).map_or(Ok(Term::FALSE), |cell| is_open(cx, cell, scope))?,
        Op::Is(pattern) => {
            at(points[0]).map_or(Ok(Term::FALSE), |cell| is(cx, cell, pattern, &operands[1..], scope))?
        }
        Op::Binary(Binary::Ray) if points[1] == Point::STILL => Term::Failed,
        Op::Binary(Binary::Ray) => {
            let (mut items, mut open, mut cell) = (Vec::new(), Vec::new(), points[0]);
            while let Some(next) = cell.checked_add(points[1]).and_then(at) {
                cell = board.key(next).point();
                open.push(is_open(cx, next, scope)?);
                cx.effort.spend(open.len())?;
                items.push((Term::all(open.clone()), Term::Known(Value::Cell(cell))));
            }
            Term::list(items)
        }
        Op::Board => Term::Tiles(board.fluents().map(|cell| tile(cx, cell, scope)).collect::<Flow<_>>()?),
        Op::Scan(own, pattern) => scan(cx, board, (*own, pattern), operands, scope)?,
        _ => term::unknown(cx),
    }))
}

/// The tile that a cell now holds.
fn tile(cx: &mut Grounder<'_, '_>, cell: Fluent, scope: &Scope) -> Flow<Term> {
    cx.effort.spend(2 + scope.tiles.len() / 8)?;
    match scope.tiles.iter().find(|(own, _)| *own == cell) {
        Some((_, written)) => term::narrow(cx, written, scope),
        None => Ok(term::read(cx, cell, &scope.condition)),
    }
}

fn is_open(cx: &mut Grounder<'_, '_>, cell: Fluent, scope: &Scope) -> Flow<Term> {
    let blocking = Pattern { fixed: cx.evaluator.model.symbols.blocking.clone(), parts: Vec::new() };
    is(cx, cell, &blocking, &[], scope).map(Term::not)
}

fn is(cx: &mut Grounder<'_, '_>, cell: Fluent, pattern: &Pattern, parts: &[Term], scope: &Scope) -> Flow<Term> {
    let tile = tile(cx, cell, scope)?;
    fits(cx, tile, pattern, parts, scope)
}

fn fits(cx: &mut Grounder<'_, '_>, tile: Term, pattern: &Pattern, parts: &[Term], scope: &Scope) -> Flow<Term> {
    let node = term::test(cx, Op::Is(pattern.clone()));
    term::pointwise(cx, &node, [&[tile], parts].concat(), &scope.condition)
}

fn scan(
    cx: &mut Grounder<'_, '_>,
    board: &Variable,
    (scan, pattern): (Scan, &Pattern),
    parts: &[Term],
    scope: &Scope,
) -> Flow<Term> {
    if scan == Scan::Tiles {
        return tiles(cx, board, pattern, parts, scope);
    }
    let mut cells = Vec::new();
    for cell in board.fluents() {
        cells.push((is(cx, cell, pattern, parts, scope)?, Term::Known(board.key(cell).clone())));
    }
    match scan {
        Scan::Find => find(cx, &cells, scope),
        Scan::Count => {
            let node = Expr { ty: Type::Int, ..term::test(cx, Op::Unary(Unary::Count)) };
            term::apply(cx, &node, vec![Term::set(cells)], scope)
        }
        _ => Ok(Term::set(cells)),
    }
}

/// `tiles(S)`. A tile that this move has written may not be in the domain yet, so that is not followed.
fn tiles(cx: &mut Grounder<'_, '_>, board: &Variable, pattern: &Pattern, parts: &[Term], scope: &Scope) -> Flow<Term> {
    if !scope.tiles.is_empty() {
        return Ok(term::unknown(cx));
    }
    let (mut found, equal) = (Vec::new(), term::test(cx, Op::Binary(Binary::Equal)));
    let is_permuted = cx.fluents.index_of(Place::Board).is_some_and(|own| cx.permuted.contains(&own));
    for own in board.domain.iter().cloned().map(Term::Known) {
        let is_wanted = fits(cx, own.clone(), pattern, parts, scope)?;
        if is_permuted {
            let is_there = cx.start.board.census().any(|(tile, _)| own.value() == Some(&Value::Tile(tile)));
            found.extend(is_there.then_some((is_wanted, own)));
            continue;
        }
        let mut holders = Vec::new();
        for cell in board.fluents().filter(|_| is_wanted.truth() != Some(false)) {
            let held = tile(cx, cell, scope)?;
            holders.push(term::pointwise(cx, &equal, vec![held, own.clone()], &scope.condition)?);
        }
        found.push((Term::all([is_wanted, Term::any(holders)]), own));
    }
    Ok(Term::set(found))
}

/// `find(S)` raises an error unless exactly one cell fits. So any cell that surely fits will do, and the cases need not
/// say that the others do not.
fn find(cx: &mut Grounder<'_, '_>, cells: &[(Term, Term)], scope: &Scope) -> Flow<Term> {
    if let Some((_, cell)) = cells.iter().find(|(fits, _)| fits.truth() == Some(true)) {
        return Ok(cell.clone());
    }
    let open: Vec<Term> = cells.iter().map(|(fits, _)| fits.clone()).filter(|fits| fits.truth().is_none()).collect();
    // Only for a function of one fluent that never fails do the cases below cover every state, and decide it.
    let is_plain = |fits: &Term| match fits {
        Term::Of(fluent, table) => {
            term::allowed(cx, &scope.condition, *fluent).iter().all(|own| table[usize::from(own)].is_some())
        }
        _ => false,
    };
    if open.is_empty() {
        return Ok(Term::Failed);
    } else if !open.iter().all(is_plain) {
        return Ok(term::unknown(cx));
    }
    let mut narrower = cases(cx, &Term::any(open.clone()), false, scope.condition.clone())?;
    for fits in &open {
        narrower.extend(cases(cx, fits, true, scope.condition.clone())?);
    }
    Err(Stop::Split(narrower))
}
