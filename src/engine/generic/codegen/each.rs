//! Running code for each item of a list or a set, without building it where it is a generator, a range or a ray. Few
//! known items are unrolled; any others get a loop.

use std::rc::Rc;

use super::flow::{self, Loop, Test};
use super::{
    Codegen, Flow, Term, bits, board, boxes, cells, condition, constants, expr, host, ints, lists, objects, term, tiles,
};
use crate::budget::as_size;
use crate::engine::generic::ir::{Expr, Kind, Op, Place};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{Form, MAX_TUPLE, Scalar};
use crate::engine::generic::runtime::{HEADER, LIMIT};
use crate::model::{Binary, Measure, Scan};
use crate::value::{Point, TileKind, Value};

/// Unrolling repeats no code more often than this, and makes no more nodes than this in a search.
const MAX_COPIES: usize = 64;
const MAX_UNROLLED: usize = 2400;
/// Elsewhere it makes this many for each loop round the code, which is a guess at how often that runs.
const MAX_UNROLLED_PER_LOOP: usize = 200;
/// A weight that keeps a loop from being unrolled.
pub(super) const ROLLED: usize = usize::MAX >> 8;

pub(super) type Body<'b, 'g, 'a> = &'b mut dyn FnMut(&mut Codegen<'g, 'a>, Term) -> Flow<()>;

/// One item of a list.
pub(super) enum Item<'e> {
    Term(Term),
    /// It has not been evaluated.
    Expr(&'e Expr),
    /// It is an item only if the flag is set.
    Flagged(Term, Reg),
}

/// What takes the items of a list.
pub(super) struct Sink<'s, 'g, 'a> {
    /// The nodes of code that it writes for each.
    pub(super) weight: usize,
    /// Whether it would rather have a flag than a branch round an item.
    pub(super) takes_flags: bool,
    pub(super) take: &'s mut dyn FnMut(&mut Codegen<'g, 'a>, Item<'_>) -> Flow<()>,
}

impl Item<'_> {
    pub(super) fn evaluate(self, cg: &mut Codegen) -> Flow<(Term, Option<Reg>)> {
        match self {
            Item::Term(own) => Ok((own, None)),
            Item::Expr(own) => Ok((expr(cg, own)?, None)),
            Item::Flagged(own, flag) => Ok((own, Some(flag))),
        }
    }
}

/// Runs `body`, of about `weight` nodes, on each item. The body must not change what the list reads.
pub(super) fn each<'g, 'a>(cg: &mut Codegen<'g, 'a>, list: &Expr, weight: usize, body: Body<'_, 'g, 'a>) -> Flow<()> {
    stream(
        cg,
        list,
        &mut Sink {
            weight,
            takes_flags: false,
            take: &mut |cg, item| item.evaluate(cg).and_then(|(own, _)| body(cg, own)),
        },
    )
}

pub(super) fn stream<'g, 'a>(cg: &mut Codegen<'g, 'a>, list: &Expr, sink: &mut Sink<'_, 'g, 'a>) -> Flow<()> {
    flow::spend_effort(cg)?;
    let (args, weight) = (&list.args[..], sink.weight);
    match &list.kind {
        Kind::For(local) => {
            let mut turn = |cg: &mut Codegen<'g, 'a>, item: Term| {
                cg.bind(Place::Local(*local), item);
                stream(cg, &args[1], sink)
            };
            match super::join::each_match(cg, *local, [&args[0], &args[1]], &mut turn)? {
                true => Ok(()),
                false => {
                    let size = match args[1].as_filter() {
                        Some((test, items)) => 2 + unrolled_size(&condition::pruned(cg, test)?) + unrolled_size(items),
                        None => unrolled_size(&args[1]),
                    };
                    each(cg, &args[0], weight + size, &mut turn)
                }
            }
        }
        Kind::Let(local) => cg.scoped(|cg| expr::bind(cg, *local, &args[0]).and_then(|()| stream(cg, &args[1], sink))),
        Kind::If
            if sink.takes_flags
                && let Some((item, flag)) = flagged(cg, list)? =>
        {
            (sink.take)(cg, Item::Flagged(item, flag))
        }
        Kind::If if args[2].is_empty() || unrolls(cg, 2, weight) => {
            copied(cg, 2 - usize::from(args[2].is_empty()), |cg| {
                flow::fork(cg, Test::Holds(&args[0]), &mut |cg, truth| {
                    stream(cg, &args[if truth { 1 } else { 2 }], sink)
                })
            })
        }
        Kind::Apply(Op::Binary(Binary::Concat)) if unrolls(cg, 2, weight) => {
            copied(cg, 2, |cg| args.iter().try_for_each(|part| stream(cg, part, sink)))
        }
        Kind::Apply(Op::List) if unrolls(cg, args.len() as u64, weight) => copied(cg, args.len(), |cg| {
            args.iter().try_for_each(|item| cg.scoped(|cg| (sink.take)(cg, Item::Expr(item))))
        }),
        _ => {
            let outer = std::mem::replace(&mut cg.span, list.span);
            let result = source(cg, list, weight, &mut |cg, item| (sink.take)(cg, Item::Term(item)));
            cg.span = outer;
            result
        }
    }
}

/// The one item of a filtered list and the filter's flag, if both are so cheap that no branch is worth it.
fn flagged(cg: &mut Codegen, list: &Expr) -> Flow<Option<(Term, Reg)>> {
    let Some((condition, items)) = list.as_filter().filter(|(_, items)| host::is_slight(items)) else {
        return Ok(None);
    };
    // The value of a call is at hand anyway, so only the item is computed in vain.
    if matches!(condition.kind, Kind::Recurse(_) | Kind::Recursive(_))
        && let Some([item]) = flow::speculate(cg, |cg| straight_items(cg, items))?.flatten().as_deref()
    {
        return Ok(Some((item.clone(), expr(cg, condition).and_then(|flag| term::reg(cg, flag))?)));
    }
    let condition = &condition::pruned(cg, condition)?;
    if !host::is_slight(condition) {
        return Ok(None);
    }
    flow::speculate(cg, |cg| {
        let (flag, items) = (condition::whole_flag(cg, condition)?, straight_items(cg, items)?);
        match items.as_deref() {
            Some([item]) if cg.code.value(flag).is_none() => Ok((item.clone(), flag)),
            _ => cg.decline("this needs no flag"),
        }
    })
}

/// The items of a list, if there are few and no branch or loop decides which they are.
pub(super) fn straight_items(cg: &mut Codegen, list: &Expr) -> Flow<Option<Vec<Term>>> {
    let (nesting, copies) = (cg.flow.nesting, std::mem::replace(&mut cg.flow.copies, 1));
    let items = flow::attempt(cg, |cg| {
        let mut items = Vec::new();
        let mut take = |cg: &mut Codegen, item: Item<'_>| match cg.flow.nesting == nesting && items.len() < MAX_TUPLE {
            true => item.evaluate(cg).map(|(own, _)| items.push(own)),
            false => cg.decline("the length of this list varies"),
        };
        stream(cg, list, &mut Sink { weight: 0, takes_flags: false, take: &mut take }).map(|()| items)
    });
    cg.flow.copies = copies;
    items
}

/// The lists that generators start from.
fn source<'g, 'a>(cg: &mut Codegen<'g, 'a>, list: &Expr, weight: usize, body: Body<'_, 'g, 'a>) -> Flow<()> {
    match list.op() {
        Some(Op::Binary(Binary::Range | Binary::RangeInclusive)) => {
            let (kind, first, last) = bounds(cg, list)?;
            // A few codes are not characters, and are left out of a range.
            if kind == Scalar::Tile(TileKind::Char) {
                flow::check(cg, Alu::Less, last, 0xD800)?;
            }
            each_between(cg, kind, [first, last], weight, body)
        }
        Some(Op::Binary(Binary::Ray)) => each_on_ray(cg, &list.args[0], &list.args[1], body),
        Some(Op::Measure(Measure::Cells)) => each_cell(cg, body),
        Some(Op::Scan(Scan::Cells, pattern)) if cg.overlay().is_none() => {
            let operands = list.args.iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
            if let Some(wanted) = flow::attempt(cg, |cg| tiles::wanted(cg, pattern, &operands))?
                && board::each_holding(cg, &wanted, body)?
            {
                return Ok(());
            }
            let set = match board::watched_cells(cg, pattern, &operands, true)? {
                Some(set) => set,
                None => match board::scan(cg, list, Scan::Cells, pattern, &operands)? {
                    Term::Object(_, set) => set,
                    _ => unreachable!("a scan gives an object"),
                },
            };
            let limit = cg.code.load_word(set, LIMIT, Interval::of_bits(40));
            let words = cg.code.with(Alu::Shr, limit, 6);
            each_cell_in(cg, (set, HEADER), words, body)
        }
        _ if list.is_arrangements() => lists::each_arrangement(cg, list, body),
        _ if boxes::is_described(list, false) => boxes::describe(cg, list, false)?.each(cg, weight, body),
        _ => {
            let items = match expr::whole(cg, list)? {
                boxed @ Term::Object(Form::Boxed, _) => {
                    objects::of(cg, &boxed, &list.ty).map(|(form, object)| Term::Object(form, object))?
                }
                items => items,
            };
            cg.span = list.span;
            each_of(cg, items, weight, body)
        }
    }
}

/// Runs `body` on each item of a list or a set that is at hand.
pub(super) fn each_of<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    items: Term,
    weight: usize,
    body: Body<'_, 'g, 'a>,
) -> Flow<()> {
    let zero = cg.code.constant(0);
    match if matches!(items, Term::Choice(..)) { term::generalise(cg, items)? } else { items } {
        Term::Known(all) if unrolls(cg, all.count() as u64, weight) => {
            unroll(cg, all.items().map(Term::Known).collect(), body)
        }
        // The two parts of a puzzle often differ in a flag or a size that is worth knowing.
        Term::Known(all)
            if all.count() == 2 && !cg.context.is_search && cg.flow.is_outside_loops() && !cg.flow.is_doubled =>
        {
            cg.flow.is_doubled = true;
            let both = all.items().try_for_each(|item| cg.scoped(|cg| body(cg, Term::Known(item))));
            cg.flow.is_doubled = false;
            both
        }
        Term::Known(all)
            if all.count() <= 256
                && (cg.context.is_search || all.items().all(|item| crate::engine::generic::layout::is_atom(&item))) =>
        {
            let (values, last): (Rc<[Value]>, _) = (all.items().collect(), cg.code.constant(all.count() as i64 - 1));
            count_up(cg, zero, last, None, &mut |cg, index| body(cg, Term::Choice(index, Rc::clone(&values))))
        }
        Term::Known(ref all @ Value::Set(ref set))
            if set.cell_bits(cg.geometry.shape).is_some() && set.len() >= cg.geometry.slots / 64 =>
        {
            let (table, words) =
                (constants::cell_bits(cg, all), cg.code.constant(cg.geometry.shape.slots().div_ceil(64) as i64));
            each_cell_in(cg, (table, 0), words, body)
        }
        Term::Tuple(items) if weight <= 10 || unrolls(cg, items.len() as u64, weight) => unroll(cg, items, body),
        Term::Bits(domain, words) => each_bit(cg, &words, domain.len(), &mut |cg, words| {
            bits::least_member(cg, &domain, words).and_then(|item| body(cg, item))
        }),
        other => {
            let other = if let Term::Known(set @ Value::Set(_)) = &other {
                Term::Known(Value::list(set.items()))
            } else {
                other
            };
            let form = term::word_form(cg, &other);
            let object = term::registers(cg, &other, &form)?[0];
            let Some(item) = objects::items(&form) else {
                return if form == Form::Boxed {
                    cg.decline("only the evaluator can hold these items")
                } else {
                    Ok(())
                };
            };
            let list = objects::listed(cg, &form, object)?;
            let len =
                other.value().map(|all| cg.code.constant(all.count() as i64)).unwrap_or_else(|| objects::len(cg, list));
            let last = cg.code.with(Alu::Sub, len, 1);
            count_up(cg, zero, last, None, &mut |cg, index| {
                let own = objects::item_at(cg, list, index, &item);
                body(cg, own)
            })
        }
    }
}

/// The kind of a range's items, and the codes of its first and last.
pub(super) fn bounds(cg: &mut Codegen, range: &Expr) -> Flow<(Scalar, Reg, Reg)> {
    let (first, last) = (expr(cg, &range.args[0])?, expr(cg, &range.args[1])?);
    let ((kind, first), (same, last)) = (term::scalar(cg, first)?, term::scalar(cg, last)?);
    if kind != same {
        return cg.decline("this range mixes characters and numbers");
    }
    let (first, last) = (ints::finite(cg, first)?, ints::finite(cg, last)?);
    Ok((kind, first, cg.code.with(Alu::Sub, last, range.operands(Binary::Range).is_some().into())))
}

/// The nodes of an expression once its loops over a few constants are unrolled. Counting them so keeps an outer loop
/// rolled in favour of the inner one, which runs more often.
fn unrolled_size(own: &Expr) -> usize {
    let turns = match own.kind {
        Kind::For(_) => own.args[0].value().map(Value::count).filter(|count| *count <= 9).unwrap_or(1),
        _ => 1,
    };
    // A recursion brings its stack and its table with it.
    let size = if matches!(own.kind, Kind::Recursive(_)) { 200 } else { 1 };
    own.args.iter().map(unrolled_size).fold(size, usize::saturating_add).saturating_mul(turns.max(1)).min(1 << 20)
}

fn unrolls(cg: &Codegen, count: u64, weight: usize) -> bool {
    let copies = count.saturating_mul(cg.flow.copies as u64);
    let most = if cg.context.is_search { MAX_UNROLLED } else { MAX_UNROLLED_PER_LOOP * cg.flow.depth().clamp(2, 4) };
    count <= 1 || (copies <= MAX_COPIES as u64 && copies * weight as u64 <= most as u64)
}

fn copied<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    count: usize,
    inner: impl FnOnce(&mut Codegen<'g, 'a>) -> Flow<()>,
) -> Flow<()> {
    let outer = cg.flow.copies;
    cg.flow.copies = outer.saturating_mul(count.max(1));
    let result = inner(cg);
    cg.flow.copies = outer;
    result
}

fn unroll<'g, 'a>(cg: &mut Codegen<'g, 'a>, items: Vec<Term>, body: Body<'_, 'g, 'a>) -> Flow<()> {
    copied(cg, items.len(), |cg| items.into_iter().try_for_each(|item| cg.scoped(|cg| body(cg, item))))
}

pub(super) fn each_between<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    kind: Scalar,
    [first, last]: [Reg; 2],
    weight: usize,
    body: Body<'_, 'g, 'a>,
) -> Flow<()> {
    match (cg.code.value(first), cg.code.value(last)) {
        (Some(first), Some(last)) if last < first || unrolls(cg, last.abs_diff(first) + 1, weight) => {
            unroll(cg, (first..=last).map(|code| Term::Known(kind.value(code))).collect(), body)
        }
        _ => {
            let most = cg.code.gap(last, first).map(|gap| as_size(gap.max(0) as u64 + 1));
            count_up(cg, first, last, most, &mut |cg, code| body(cg, Term::Scalar(kind, code)))
        }
    }
}

/// `each_between` for ints, which also unrolls a few whose first is not known. That pays where each becomes a constant
/// offset from one index, as along a row of a box.
pub(super) fn each_in_row<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    [first, last]: [Reg; 2],
    weight: usize,
    body: Body<'_, 'g, 'a>,
) -> Flow<()> {
    match cg.code.gap(last, first) {
        Some(gap @ 0..) if unrolls(cg, gap as u64 + 1, weight) => {
            let ints =
                (0..=gap).map(|offset| Term::Scalar(Scalar::Int, cg.code.with(Alu::Add, first, offset))).collect();
            unroll(cg, ints, body)
        }
        _ => each_between(cg, Scalar::Int, [first, last], weight, body),
    }
}

/// Runs `body` on each number from `first` to `last`, of which the caller may know that there are at most so many.
pub(crate) fn count_up<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    first: Reg,
    last: Reg,
    most: Option<usize>,
    body: &mut dyn FnMut(&mut Codegen<'g, 'a>, Reg) -> Flow<()>,
) -> Flow<()> {
    let (firsts, lasts) = (cg.code.range(first), cg.code.range(last));
    if lasts.high < firsts.low {
        return Ok(());
    }
    let range = Interval::new(firsts.low, lasts.high);
    let most_turns = most.or(usize::try_from(range.width()).ok().map(|width| width.saturating_add(1)));
    cg.scoped(|cg| {
        let cursor = cg.temporary(Term::Scalar(Scalar::Int, first));
        let counts = Form::Scalar(Scalar::Int, firsts.hull(Interval::one(range.high.saturating_add(1))));
        flow::repeat(cg, Loop { most_turns, carried: vec![(cursor, counts)], ..Loop::default() }, &mut |cg, done| {
            let current = term::reg(cg, cg.env[cursor].1.clone())?;
            flow::guard_that(cg, Alu::LessOrEqual, current, last, done)?;
            let current = cg.code.assume_range(current, range);
            cg.scoped(|cg| body(cg, current))?;
            cg.env[cursor].1 = Term::Scalar(Scalar::Int, cg.code.with(Alu::Add, current, 1));
            Ok(())
        })
    })
}

fn each_on_ray<'g, 'a>(cg: &mut Codegen<'g, 'a>, from: &Expr, dir: &Expr, body: Body<'_, 'g, 'a>) -> Flow<()> {
    let (from, dir) = (expr(cg, from)?, expr(cg, dir)?);
    let is_still = condition::equal(cg, dir.clone(), Term::Known(Value::Dir(Point::STILL)))?;
    flow::check(cg, Alu::Equal, is_still, 0)?;
    cg.scoped(|cg| {
        let cursor = cg.temporary(from);
        let most_turns = Some(cg.geometry.bound.rows.max(cg.geometry.bound.cols).max(cg.geometry.bound.layers));
        flow::repeat(cg, Loop { most_turns, ..Loop::default() }, &mut |cg, done| {
            cg.env[cursor].1 = cells::step(cg, cg.env[cursor].1.clone(), &dir, done)?;
            body(cg, cg.env[cursor].1.clone())
        })
    })
}

/// Every cell of the board, with its coordinates at hand.
fn each_cell<'g, 'a>(cg: &mut Codegen<'g, 'a>, body: Body<'_, 'g, 'a>) -> Flow<()> {
    let (zero, [layer, row, col]) =
        (cg.code.constant(0), [0, 1, 2].map(|axis| cg.code.with(Alu::Sub, cg.sizes[axis], 1)));
    each_between(cg, Scalar::Int, [zero, layer], ROLLED, &mut |cg, layer| {
        let layer = term::reg(cg, layer)?;
        count_up(cg, zero, row, None, &mut |cg, row| {
            count_up(cg, zero, col, None, &mut |cg, col| {
                let cell = cells::cell_at(cg, [layer, row, col]);
                body(cg, cell)
            })
        })
    })
}

/// Each cell whose bit is set in so many words of an array, from an index on.
fn each_cell_in<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    (array, start): (Reg, usize),
    words: Reg,
    body: Body<'_, 'g, 'a>,
) -> Flow<()> {
    let (first, last) = (cg.code.constant(0), cg.code.with(Alu::Sub, words, 1));
    count_up(cg, first, last, None, &mut |cg, index| {
        let at = cg.code.with(Alu::Add, index, start as i64);
        let (word, base) = (cg.code.load(array, 8, at, Interval::ANY), cg.code.with(Alu::Shl, index, 6));
        each_bit(cg, &[word], 64, &mut |cg, words| {
            let bit = cg.code.compute(Alu::TrailingZeros, words[0], words[0]);
            let cell = cg.code.compute(Alu::Add, base, bit);
            let cell = cg.code.assume_range(cell, cg.geometry.indices());
            body(cg, Term::Cell(cell, [0; 3]))
        })
    })
}

/// Runs `body` on the words, then on them without their lowest bit, and so on until none of at most `count` is left.
pub(crate) fn each_bit<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    words: &[Reg],
    count: usize,
    body: &mut dyn FnMut(&mut Codegen<'g, 'a>, &[Reg]) -> Flow<()>,
) -> Flow<()> {
    let as_term = |words: &[Reg]| Term::Tuple(words.iter().map(|word| Term::Scalar(Scalar::Word, *word)).collect());
    cg.scoped(|cg| {
        let (cursor, any) =
            (cg.temporary(as_term(words)), Form::Tuple(vec![Form::Scalar(Scalar::Word, Interval::ANY); words.len()]));
        flow::repeat(
            cg,
            Loop { most_turns: Some(count), carried: vec![(cursor, any.clone())], ..Loop::default() },
            &mut |cg, done| {
                let words = term::registers(cg, &cg.env[cursor].1.clone(), &any)?;
                let is_left = bits::any_bit(cg, &words);
                flow::guard(cg, is_left, true, done)?;
                cg.env[cursor].1 = as_term(&bits::without_least(cg, &words));
                body(cg, &words)
            },
        )
    })
}
