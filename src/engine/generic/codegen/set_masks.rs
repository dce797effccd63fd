//! A test of the tiles in a box, on a board in registers, as one mask: "is the way from `a` to `b` clear?"
//!
//! A set that does not read the board is the same whenever the values that it reads are. Where those are few, a table
//! has an entry for each combination, which the kernel fills when it first needs it. An entry has the set's bits among
//! the overlay's cells, and says whether some other cell of the set passes the test. No move writes those other cells,
//! and the pattern is constant, so that stays true.

use super::flow::{self, Test};
use super::{Codegen, Flow, Term, bits, boxes, cells, condition, constants, overlay, term, tiles};
use crate::engine::generic::ir::{Expr, Kind, Op, Place, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::Overlay;
use crate::model::Unary;

const MAX_TABLE_WORDS: u64 = 1 << 17;

/// The first word of an entry, once it is filled: no other cell passes, or one does.
const CLEAR: i64 = 1;
const HIT: i64 = 2;

/// Whether `for c in SET if c is PATTERN` has an item. `None`, with no code written, if the conditions do not hold.
pub(super) fn exists(cg: &mut Codegen, list: &Expr) -> Flow<Option<Reg>> {
    let (&Kind::For(local), Some(own)) = (&list.kind, cg.overlay()) else { return Ok(None) };
    let (set, local) = (&list.args[0], Place::Local(local));
    let Some((test, _)) = list.args[1].as_filter().filter(|(_, items)| items.value().is_some() && !items.is_empty())
    else {
        return Ok(None);
    };
    let (is, usage) = (test.operand(Unary::Not).unwrap_or(test), Usage::of(set));
    let (Some(Op::Is(pattern)), [subject]) = (is.op(), &is.args[..]) else { return Ok(None) };
    let is_cell = subject.place() == Some(local) && subject.ty == crate::model::Type::Cell;
    if !is_cell || !boxes::is_described(set, true) || usage.reads(Place::Board) || own.tiles.is_empty() {
        return Ok(None);
    }
    flow::attempt(cg, |cg| {
        let (table, entry) = entry(cg, &usage, 1 + own.words_per_plane())?;
        let state = cg.code.load(table, 8, entry, Interval::ANY);
        let is_unfilled = cg.code.with(Alu::Equal, state, 0);
        flow::when(cg, is_unfilled, |cg| fill(cg, own, (table, entry), (local, set, test)))?;

        let state = cg.code.load(table, 8, entry, Interval::ANY);
        let (mut hits, wanted) = (vec![cg.code.with(Alu::And, state, HIT)], tiles::wanted(cg, pattern, &[])?);
        for (matching, offset) in overlay::matching(cg, own, &wanted)?.into_iter().zip(1..) {
            let passing = cg.code.with(Alu::Xor, matching, if std::ptr::eq(is, test) { 0 } else { -1 });
            let at = cg.code.with(Alu::Add, entry, offset);
            let members = cg.code.load(table, 8, at, Interval::ANY);
            hits.push(cg.code.compute(Alu::And, members, passing));
        }
        Ok(bits::any_bit(cg, &hits))
    })
}

/// A new table, and the index of its entry for the values that the set reads now.
fn entry(cg: &mut Codegen, usage: &Usage, stride: usize) -> Flow<(Reg, Reg)> {
    let (mut index, mut size) = (cg.code.constant(0), stride as u64);
    for place in &usage.reads {
        let own = cg.get(*place);
        let form = term::form(cg, &own);
        for (word, range) in term::registers(cg, &own, &form)?.into_iter().zip(form.ranges(&cg.geometry)) {
            let offset = cg.code.with(Alu::Sub, word, range.low);
            let scaled = cg.code.with(Alu::Mul, offset, size as i64);
            index = cg.code.compute(Alu::Add, scaled, index);
            size = size.saturating_mul(range.width().saturating_add(1));
            if size > MAX_TABLE_WORDS {
                return cg.decline("this set depends on too many values");
            }
        }
    }
    cg.context.bakes_board = true;
    let table = cg.context.memory.add(vec![0; size as usize]);
    Ok((cg.array(table), cg.code.assume_range(index, Interval::below(size as usize))))
}

fn fill(cg: &mut Codegen, own: &Overlay, (table, entry): (Reg, Reg), test: (Place, &Expr, &Expr)) -> Flow<()> {
    let ((local, set, test), [clear, hit, one]) = (test, [CLEAR, HIT, 1].map(|int| cg.code.constant(int)));
    cg.flow.effects += 1;
    flow::block(cg, |cg, filled| {
        boxes::describe(cg, set, true)?.each(cg, super::each::ROLLED, &mut |cg, cell: Term| {
            let index = cells::index(cg, &cell)?.0;
            let position = constants::index_among(cg, &own.cells, index);
            let is_writable = cg.code.with(Alu::Less, position, own.cells.len() as i64);
            cg.bind(local, cell);
            flow::fork(cg, Test::Flag(is_writable), &mut |cg, is_writable| {
                if !is_writable {
                    let passes = condition::whole_flag(cg, test)?;
                    return flow::when(cg, passes, |cg| {
                        cg.code.store(table, 8, entry, hit);
                        flow::jump(cg, filled)
                    });
                }
                let (word, first) = (cg.code.with(Alu::Shr, position, 6), cg.code.with(Alu::Add, entry, 1));
                let (at, bit) = (cg.code.compute(Alu::Add, first, word), cg.code.compute(Alu::Shl, one, position));
                let members = cg.code.load(table, 8, at, Interval::ANY);
                let members = cg.code.compute(Alu::Or, members, bit);
                cg.code.store(table, 8, at, members);
                Ok(())
            })
        })?;
        cg.code.store(table, 8, entry, clear);
        Ok(())
    })
}
