//! Expressions: one arm for each kind of node.

#![deny(clippy::wildcard_enum_match_arm)]

use super::flow::{self, Test};
use super::{Codegen, Flow, Term, board, calls, cells, condition, generators, host, ops, script, term};
use crate::engine::generic::ir::{Expr, Kind, Op, Place};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::Scalar;
use crate::engine::generic::runtime::STATICS;
use crate::model::LocalId;

pub(crate) fn expr(cg: &mut Codegen, own: &Expr) -> Flow<Term> {
    let outer = std::mem::replace(&mut cg.span, own.span);
    let result = whole(cg, own);
    cg.span = outer;
    result
}

/// `expr`, without noting its span.
pub(super) fn whole(cg: &mut Codegen, own: &Expr) -> Flow<Term> {
    let args = &own.args[..];
    match &own.kind {
        Kind::Const(value) => Ok(Term::Known(value.clone())),
        Kind::Read(place) => Ok(cg.get(*place)),
        Kind::Apply(op) => flow::spend_effort(cg).and_then(|()| ops::apply(cg, own, op)),
        Kind::If => match select(cg, own)? {
            Some(selected) => Ok(selected),
            None => {
                flow::choose(cg, Test::Holds(&args[0]), &mut |cg, truth| expr(cg, &args[if truth { 1 } else { 2 }]))
            }
        },
        Kind::And | Kind::Or | Kind::Exists => condition::truth(cg, own),
        Kind::Let(local) => cg.scoped(|cg| bind(cg, *local, &args[0]).and_then(|()| expr(cg, &args[1]))),
        Kind::For(_) => generators::list(cg, own),
        Kind::Generation => {
            let statics = cg.array(STATICS);
            let last = cg.code.load_word(statics, 0, Interval::of_bits(62));
            let next = cg.code.with(Alu::Add, last, 1);
            cg.code.store_word(statics, 0, next);
            Ok(Term::Scalar(Scalar::Word, next))
        }
        Kind::Changed => expr(cg, &args[0]).and_then(|mark| board::has_changed(cg, mark)),
        Kind::Call(routine) => calls::call(cg, routine, args),
        Kind::Recursive(routine) => calls::recursive(cg, routine, args),
        Kind::Recurse(_) => calls::recurse(cg, args),
        Kind::Memo => memo(cg, &args[0], &args[1]),
        Kind::Search(call) => Ok(script::search(cg, own, call, false)?.remove(0)),
    }
}

/// Binds a local until the enclosing scope ends.
pub(super) fn bind(cg: &mut Codegen, local: LocalId, value: &Expr) -> Flow<()> {
    let mut value = expr(cg, value)?;
    cells::refine(cg, &mut value);
    cg.bind(Place::Local(local), value);
    Ok(())
}

/// Whether a condition turns on tiles, which follow no pattern that a processor could learn.
pub(super) fn is_unpredictable(condition: &Expr) -> bool {
    host::is_slight(condition) && condition.find(&|node| matches!(node.op(), Some(Op::Is(_)))).is_some()
}

/// An `if` of two cheap scalars without a branch, where a branch would be hard to predict.
fn select(cg: &mut Codegen, choice: &Expr) -> Flow<Option<Term>> {
    if choice.ty.item().is_some() || !is_unpredictable(&choice.args[0]) || !choice.args[1..].iter().all(host::is_slight)
    {
        return Ok(None);
    }
    flow::speculate(cg, |cg| {
        let flag = condition::whole_flag(cg, &choice.args[0])?;
        let (yes, no) = (expr(cg, &choice.args[1])?, expr(cg, &choice.args[2])?);
        term::select(cg, flag, &yes, &no)
    })
}

/// Computes a value unless `STATICS` has it from this generation. An object stays in the slot of whatever made it.
fn memo(cg: &mut Codegen, generation: &Expr, value: &Expr) -> Flow<Term> {
    let (saved, generation) = (flow::save(cg), expr(cg, generation).and_then(|own| term::reg(cg, own))?);
    let (statics, first, mut kept) = (cg.array(STATICS), cg.context.memory[STATICS].len(), None);
    cg.context.memory[STATICS].push(0);
    let last = cg.code.load_word(statics, first, Interval::ANY);
    let is_stale = cg.code.compute(Alu::NotEqual, last, generation);
    flow::when(cg, is_stale, |cg| {
        let own = expr(cg, value)?;
        let form = term::form(cg, &own);
        let (words, start) = (term::registers(cg, &own, &form)?, cg.context.memory[STATICS].len());
        cg.context.memory[STATICS].resize(start + words.len(), 0);
        words.iter().zip(start..).for_each(|(word, index)| cg.code.store_word(statics, index, *word));
        cg.code.store_word(statics, first, generation);
        kept = Some((form, start));
        Ok(())
    })?;
    let Some((form, start)) = kept.filter(|(form, _)| form.len() > 0) else {
        flow::restore(cg, &saved);
        return expr(cg, value);
    };
    let words: Vec<Reg> = form
        .ranges(&cg.geometry)
        .into_iter()
        .zip(start..)
        .map(|(range, index)| cg.code.load_word(statics, index, range))
        .collect();
    Ok(Term::assemble(&form, &mut words.into_iter()))
}
