//! Trying a move with each choice of its parameters. What becomes of a legal one is up to a search, or to `play`.

use super::flow::{self, Label};
use super::{
    Codegen, Flow, Name, Term, board, collections, condition, each, expr, host, ints, objects, state, stmt, term,
};
use crate::engine::generic::ir::{Action, Expr, Kind, Op, Place, Signature, Stmt, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, Form, Scalar};
use crate::engine::generic::runtime::{CLAIMS, Site};
use crate::model::{Binary, Type};

/// Up to this many bits, what tells one hub from another indexes an array.
const MAX_CLAIM_BITS: u32 = 12;
/// About how many nodes the end of a move comes to.
const ENDING_WEIGHT: usize = 24;

/// What is done with a move once its parameters are chosen.
pub(super) trait Ending<'g, 'a> {
    /// Those of a move's remaining statements that may have to be undone.
    fn undoable<'s>(&self, rest: &'s [Stmt]) -> &'s [Stmt];

    /// Runs the statements after the last parameter, and takes the move if it is legal.
    fn finish(&mut self, cg: &mut Codegen<'g, 'a>, signature: &Signature, rest: &[Stmt], illegal: Label) -> Flow<()>;

    /// `Action::Unreached`. Going on is always right, only slower.
    fn require_unreached(&mut self, _cg: &mut Codegen<'g, 'a>, _stop: Label) -> Flow<()> {
        Ok(())
    }
}

pub(super) fn try_move<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    signature: &Signature,
    body: &[Stmt],
    ending: &mut dyn Ending<'g, 'a>,
) -> Flow<()> {
    let was_in_move = std::mem::replace(&mut cg.is_in_move, true);
    let tried = tentatively(cg, ending.undoable(body), |cg, illegal| {
        cg.env.extend([(Name::Cost, Term::int(0)), (Name::Paid, Term::bool(false))]);
        try_rest(cg, signature, body, illegal, ending)
    });
    cg.is_in_move = was_in_move;
    tried
}

/// A block after which the variables and the board are as before, given the statements in it that may change them.
pub(super) fn tentatively<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    undoable: &[Stmt],
    inner: impl FnOnce(&mut Codegen<'g, 'a>, Label) -> Flow<()>,
) -> Flow<()> {
    let changing = Usage::of_block(undoable).writes;
    // With two references an object is copied rather than changed, and outlives an assignment to its variable.
    for place in &changing {
        if let Some(own @ Term::Object(_, object)) =
            cg.find(Name::Place(*place)).map(|index| cg.env[index].1.clone()).as_ref()
            && !cg.interned.contains(object)
        {
            [cg.slot_of(*place), cg.new_slot()].into_iter().for_each(|slot| objects::keep(cg, slot, own));
        }
    }
    let mark =
        (changing.contains(&Place::Board) && cg.layout.board == BoardForm::Mutable).then(|| board::log_length(cg));
    cg.undoable += usize::from(mark.is_some());
    let tried = flow::block(cg, inner);
    cg.undoable -= usize::from(mark.is_some());
    tried.and_then(|()| mark.map_or(Ok(()), |mark| board::undo(cg, mark)))
}

fn try_rest<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    signature: &Signature,
    body: &[Stmt],
    illegal: Label,
    ending: &mut dyn Ending<'g, 'a>,
) -> Flow<()> {
    let Some(index) = body.iter().position(|stmt| matches!(stmt.action, Action::Choose(_) | Action::Repeat(_))) else {
        return ending.finish(cg, signature, body, illegal);
    };
    body[..index].iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal))?;
    let (choice, rest) = (&body[index], &body[index + 1..]);
    let (Action::Choose(local) | Action::Repeat(local)) = choice.action else { unreachable!("it was found above") };
    let weight = Usage::of_block(&body[index..]).size + ENDING_WEIGHT;
    let mut turn = |cg: &mut Codegen<'g, 'a>, argument: Term| {
        cg.bind(Place::Local(local), argument);
        for step in choice.blocks.iter().flatten() {
            if step.action == Action::Unreached {
                ending.require_unreached(cg, illegal)?
            } else {
                stmt::run_one(cg, step, illegal)?
            }
        }
        tentatively(cg, ending.undoable(rest), |cg, illegal| try_rest(cg, signature, rest, illegal, ending))
    };
    cg.span = choice.span;
    if choice.blocks.is_empty() {
        return each_distinct(cg, &choice.args[0], weight, &mut turn);
    }
    let (one, most) = (cg.code.constant(1), expr(cg, &choice.args[0]).and_then(|most| term::reg(cg, most))?);
    let most = ints::finite(cg, most)?;
    each::each_between(cg, Scalar::Int, [one, most], weight, &mut turn)
}

/// Whether no item of a list can come twice.
fn is_distinct(items: &Expr) -> bool {
    fn passes_on(body: &Expr, item: Place) -> bool {
        body.as_filter().map_or(
            body.op() == Some(&Op::List) && matches!(&body.args[..], [only] if only.place() == Some(item)),
            |(_, inner)| passes_on(inner, item),
        )
    }
    match &items.kind {
        Kind::For(local) => is_distinct(&items.args[0]) && passes_on(&items.args[1], Place::Local(*local)),
        _ => matches!(items.ty, Type::Set(_)) || items.is_range() || items.operands(Binary::Ray).is_some(),
    }
}

/// Runs `body` on each item but those that have come before.
fn each_distinct<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    items: &Expr,
    weight: usize,
    body: each::Body<'_, 'g, 'a>,
) -> Flow<()> {
    let args = &items.args[..];
    let all = match &items.kind {
        _ if is_distinct(items) => return each::each(cg, items, weight, body),
        Kind::If if cg.flow.copies < 16 => {
            cg.flow.copies *= 2;
            let forked = flow::fork(cg, flow::Test::Holds(&args[0]), &mut |cg, truth| {
                each_distinct(cg, &args[if truth { 1 } else { 2 }], weight, body)
            });
            cg.flow.copies /= 2;
            return forked;
        }
        _ => expr(cg, items)?,
    };
    if let Term::Known(all) = &all {
        return each::each_of(cg, Term::Known(all.distinct()), weight, body);
    }
    if let Some(few) = collections::tuple(cg, &all)?.filter(|few| few.len() <= 8) {
        return few.iter().enumerate().try_for_each(|(index, item)| {
            flow::block(cg, |cg, repeated| {
                for earlier in &few[..index] {
                    let is_same = condition::equal(cg, item.clone(), earlier.clone())?;
                    flow::guard(cg, is_same, false, repeated)?;
                }
                body(cg, item.clone())
            })
        });
    }
    let (form, list) = objects::of(cg, &all, &items.ty)?;
    let Some(item) = objects::items(&form) else { return Ok(()) };
    let site = Site::Distinct(cg.new_slot(), Form::clone(&item));
    let distinct = objects::call(cg, site, &[list])?;
    each::each_of(cg, Term::Object(form, distinct), weight, body)
}

/// The cost of the move so far. It faults if that is infinite.
pub(super) fn cost(cg: &mut Codegen) -> Flow<Reg> {
    let (cost, paid, one) =
        (term::reg(cg, cg.named(Name::Cost))?, term::reg(cg, cg.named(Name::Paid))?, cg.code.constant(1));
    let cost = cg.code.select(paid, cost, one);
    ints::finite(cg, cost)
}

/// The number of the step among `Calls::steps`.
pub(super) fn step_number(cg: &mut Codegen, signature: &Signature) -> Flow<Reg> {
    let arguments: Vec<Term> = signature.parameters.iter().map(|local| cg.get(Place::Local(*local))).collect();
    if let Some(known) = arguments.iter().map(|argument| argument.value().cloned()).collect() {
        let steps = &mut cg.context.runtime.calls.steps;
        let step = crate::eval::Step { mv: signature.id, arguments: known };
        let number = steps.iter().position(|own| *own == step).unwrap_or_else(|| {
            steps.push(step);
            steps.len() - 1
        });
        return Ok(cg.code.constant(number as i64));
    }
    let (forms, mut words): (Vec<Form>, _) =
        (arguments.iter().map(|argument| term::form(cg, argument)).collect(), Vec::new());
    for (argument, form) in arguments.iter().zip(&forms) {
        words.extend(term::identity(cg, argument, form)?);
    }
    host::pass_words(cg, &words);
    host::call(cg, Site::Step(signature.id, forms), &[])
}

/// `Action::Claim`. The board counts as a key.
pub(super) fn claim(cg: &mut Codegen, keys: &[Expr], times: u8, illegal: Label) -> Flow<()> {
    let mut words = state::board_words(cg)?;
    for key in keys {
        let key = expr(cg, key)?;
        words.extend(term::identity(cg, &key, &term::form(cg, &key))?);
    }
    let ranges: Vec<Interval> = words.iter().map(|word| cg.code.range(*word)).collect();
    if ranges.iter().map(|range| range.bits()).sum::<u32>() > MAX_CLAIM_BITS {
        host::pass_words(cg, &words);
        let is_granted = host::call(cg, Site::Claim { words: words.len(), times }, &[])?;
        return flow::guard(cg, is_granted, true, illegal);
    }
    let (claims, mut index, mut size) = (cg.array(CLAIMS), cg.code.constant(cg.observed.claims as i64), 1);
    for (word, range) in words.into_iter().zip(ranges) {
        let offset = cg.code.with(Alu::Sub, word, range.low);
        let offset = cg.code.with(Alu::Mul, offset, size);
        (index, size) = (cg.code.compute(Alu::Add, offset, index), size << range.bits());
    }
    cg.observed.claims += size as usize;
    let count = cg.code.load(claims, 1, index, Interval::ANY);
    let is_granted = cg.code.with(Alu::Less, count, times.into());
    flow::guard(cg, is_granted, true, illegal)?;
    let count = cg.code.with(Alu::Add, count, 1);
    cg.code.store(claims, 1, index, count);
    Ok(())
}
