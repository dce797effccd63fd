//! Statements: one arm for each action.

#![deny(clippy::wildcard_enum_match_arm)]

use super::flow::{self, Label, Loop, Test};
use super::{
    Codegen, Flow, Name, Term, board, cells, collections, condition, each, expr, generators, host, incremental, ints,
    masks, moves, objects, parts, play, script, term,
};
use crate::engine::generic::ir::{Action, Expr, Kind, Op, Place, Stmt, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, Scalar};
use crate::engine::generic::runtime::{LoopState, Site, Status};
use crate::model::{LocalId, Scan, Type};

/// A loop is checked for a repeated state once in so many turns.
pub(super) const CHECK_INTERVAL: i64 = 256;
/// A loop body that holds an `each`, and has fewer nodes than this, weighs so little that four turns are unrolled.
const MAX_EACH_BODY: usize = 400;
const EACH_WEIGHT: usize = 100;

/// Runs statements in a scope of their own. A `require` that fails jumps to `refused`.
pub(crate) fn run(cg: &mut Codegen, block: &[Stmt], refused: Label) -> Flow<()> {
    cg.scoped(|cg| block.iter().try_for_each(|stmt| run_one(cg, stmt, refused)))
}

pub(crate) fn run_one(cg: &mut Codegen, stmt: &Stmt, refused: Label) -> Flow<()> {
    cg.span = stmt.span;
    flow::spend_effort(cg)?;
    let (args, blocks) = (&stmt.args[..], &stmt.blocks[..]);
    match &stmt.action {
        Action::Assign(place) => match collections::as_update(&args[0]) {
            Some(_) => collections::update(cg, &args[0], Some(*place)).map(|value| cg.set(*place, value)),
            None => expr(cg, &args[0]).map(|value| assign(cg, *place, value)),
        },
        Action::AssignItem(place) => parts::assign(cg, *place, args),
        Action::Write => {
            let (cell, tile) = (expr(cg, &args[0])?, expr(cg, &args[1])?);
            board::write(cg, &cell, tile)
        }
        Action::Require => condition::assume(cg, &args[0], true, refused).map(|()| cells::refine_all(cg)),
        Action::Cost => {
            let (cost, before) =
                (expr(cg, &args[0]).and_then(|cost| term::reg(cg, cost))?, term::reg(cg, cg.named(Name::Cost))?);
            ints::add(cg, before, cost).map(|sum| set_cost(cg, sum))
        }
        Action::Recost(local) => {
            let own = moves::cost(cg)?;
            let is_legal = ints::within(cg, own, Interval::new(0, i64::MAX));
            flow::exit_unless(cg, is_legal, Status::Fault)?;
            let cost = cg.scoped(|cg| {
                cg.bind(Place::Local(*local), term::of(cg, Scalar::Int, own));
                expr(cg, &args[0]).and_then(|cost| term::reg(cg, cost))
            })?;
            // It is a wait added, or what the cost adds to a peak.
            let cost = cg.code.assume_range(cost, Interval::new(0, i64::MAX));
            set_cost(cg, cost);
            Ok(())
        }
        Action::Check => {
            flow::block(cg, |cg, holds| {
                flow::block(cg, |cg, fails| {
                    condition::assume(cg, &args[0], true, fails).and_then(|()| flow::jump(cg, holds))
                })?;
                flow::exit(cg, Status::Fault)
            })?;
            cells::refine_all(cg);
            Ok(())
        }
        Action::Block(label) => flow::merging(cg, |cg, end| {
            cg.blocks.push((*label, end));
            let ran = run(cg, &blocks[0], refused);
            cg.blocks.pop();
            ran
        }),
        Action::Leave(label) => {
            let (_, end) = *cg.blocks.iter().rfind(|(own, _)| own == label).expect("its block is round it");
            flow::jump(cg, end)
        }
        Action::Mark(local) => cg.scoped(|cg| {
            let mark = board::mark(cg)?;
            cg.bind(Place::Local(*local), mark);
            cg.undoable += 1;
            let ran = run(cg, &blocks[0], refused);
            cg.undoable -= 1;
            ran
        }),
        Action::Undo => expr(cg, &args[0]).and_then(|mark| term::reg(cg, mark)).and_then(|mark| board::undo(cg, mark)),
        Action::Loop => {
            let (zero, changing) = (cg.code.constant(0), stmt.usage().writes);
            let turns = cg.code.variable(zero);
            let reads_spent = |node: &Expr| node.place() == Some(Place::Spent) || matches!(node.kind, Kind::Search(_));
            let is_timed = changing.contains(&Place::Spent) && stmt.find_expr(&reads_spent).is_some();
            flow::repeat(cg, Loop { may_not_end: true, ..Loop::default() }, &mut |cg, _| {
                run(cg, &blocks[0], refused)?;
                if is_timed { check_each_turn(cg, turns, &changing) } else { check_repeat(cg, turns, &changing, None) }
            })
        }
        &Action::Each { item, ref own_cell } => {
            let mut turn = |cg: &mut Codegen, cell: Term| {
                cg.bind(Place::Local(item), cell);
                run(cg, &blocks[0], refused)
            };
            match incremental::each_needed(cg, (item, own_cell), stmt, &mut turn)? {
                true => Ok(()),
                false => each_turn(cg, item, &args[0], &blocks[0], refused),
            }
        }
        Action::Take(signature, made) => play::take(cg, stmt, signature, *made),
        Action::If if select(cg, stmt, refused)? => Ok(()),
        Action::If => {
            flow::fork(cg, Test::Holds(&args[0]), &mut |cg, truth| run(cg, &blocks[usize::from(!truth)], refused))
        }
        Action::While => {
            let (zero, changing) = (cg.code.constant(0), stmt.usage().writes);
            let turns = cg.code.variable(zero);
            flow::repeat(cg, Loop { may_not_end: true, ..Loop::default() }, &mut |cg, done| {
                blocks[0].iter().try_for_each(|head| run_one(cg, head, refused))?;
                assume_or_leave(cg, &args[0], true, done)?;
                run(cg, &blocks[1], refused)?;
                if cg.is_in_move { check_repeat(cg, turns, &changing, None) } else { Ok(()) }
            })
        }
        Action::For(local) if masks::write_each(cg, *local, &args[0], &blocks[0])? => Ok(()),
        Action::For(local) => each_turn(cg, *local, &args[0], &blocks[0], refused),
        Action::Print => script::print(cg, &args[0]),
        Action::Seek(found) => script::seek(cg, *found, &args[0]),
        Action::Play(signatures) => play::play(cg, stmt, signatures),
        Action::Claim(times) => moves::claim(cg, args, *times, refused),
        Action::Choose(_) | Action::Repeat(_) | Action::Unreached => {
            unreachable!("`moves` takes these out of a move's outermost block")
        }
    }
}

/// `assume`, with one jump to a label that merges environments, however many tests the condition has.
pub(super) fn assume_or_leave(cg: &mut Codegen, condition: &Expr, truth: bool, otherwise: Label) -> Flow<()> {
    flow::block(cg, |cg, goes_on| {
        flow::block(cg, |cg, fails| {
            condition::assume(cg, condition, truth, fails).and_then(|()| flow::jump(cg, goes_on))
        })?;
        flow::jump(cg, otherwise)
    })
}

pub(super) fn assign(cg: &mut Codegen, place: Place, mut value: Term) {
    cells::refine(cg, &mut value);
    if matches!(value, Term::Object(..)) {
        let slot = cg.slot_of(place);
        objects::keep(cg, slot, &value);
    }
    cg.set(place, value);
}

/// Makes this the cost of the move so far.
fn set_cost(cg: &mut Codegen, cost: Reg) {
    let index = cg.find(Name::Cost).expect("a move is under way");
    (cg.env[index].1, cg.env[index + 1].1) = (term::of(cg, Scalar::Int, cost), Term::bool(true));
}

/// Does an `if` that only assigns a few scalars without a branch, where a branch would be hard to predict.
fn select(cg: &mut Codegen, stmt: &Stmt, refused: Label) -> Flow<bool> {
    let is_simple = |inner: &Stmt| {
        matches!(inner.action, Action::Assign(_) | Action::Cost)
            && matches!(inner.args[0].ty, Type::Int | Type::Bool)
            && host::is_slight(&inner.args[0])
    };
    if !expr::is_unpredictable(&stmt.args[0])
        || stmt.blocks.iter().flatten().count() > 2
        || !stmt.blocks.iter().flatten().all(is_simple)
    {
        return Ok(false);
    }
    let selected = flow::speculate(cg, |cg| {
        let (flag, before) = (condition::whole_flag(cg, &stmt.args[0])?, cg.env.clone());
        // A condition on an int would have narrowed its range in each block.
        if stmt.args[0].find(&|node| node.ty == Type::Int && node.place().is_some()).is_some() {
            return cg.decline("the branch says something");
        }
        run(cg, &stmt.blocks[0], refused)?;
        let yes = std::mem::replace(&mut cg.env, before);
        run(cg, &stmt.blocks[1], refused)?;
        for (index, (_, own)) in yes.iter().enumerate() {
            if cg.env[index].1 != *own {
                cg.env[index].1 = term::select(cg, flag, own, &cg.env[index].1.clone())?;
            }
        }
        Ok(())
    });
    Ok(selected?.is_some())
}

/// `for local in items { body }`. The items are those from before the first turn.
fn each_turn(cg: &mut Codegen, local: LocalId, items: &Expr, body: &[Stmt], refused: Label) -> Flow<()> {
    let (own, source, place) = (Usage::of_block(body), Usage::of(items), Place::Local(local));
    // A body with loops of its own gains little from being unrolled.
    let weight =
        own.size * if own.has_loop && !cg.context.is_search { 16 } else { 1 } + if own.searches { 400 } else { 0 };
    // But a stencil needs to know the directions and the tiles of its `each`.
    let has_each = body.iter().any(|stmt| stmt.find(&|own| matches!(own.action, Action::Each { .. })).is_some());
    let weight =
        if has_each && own.size < MAX_EACH_BODY && items.value().is_some() { weight.min(EACH_WEIGHT) } else { weight };
    let mut turn = |cg: &mut Codegen, item: Term| {
        cg.bind(place, item.clone());
        if own.writes(place) {
            assign(cg, place, item);
        }
        run(cg, body, refused)
    };
    let is_snapshot = items.is_range()
        || items.is_box()
        || items.is_arrangements()
        || matches!(items.op(), Some(Op::Scan(Scan::Cells, _)));
    let is_undisturbed =
        !(own.affects(&source) || source.searches || (source.may_fail && (own.may_refuse || !own.leaves.is_empty())));
    if is_snapshot || (is_undisturbed && generators::is_lazy(items)) {
        return each::each(cg, items, weight, &mut turn);
    }
    let mut all = expr(cg, items)?;
    if matches!(all, Term::Object(..)) {
        all = objects::of(cg, &all, &items.ty).map(|(form, object)| Term::Object(form, object))?;
        if !is_undisturbed {
            let slot = cg.new_slot();
            objects::keep(cg, slot, &all);
        }
    }
    cg.span = items.span;
    each::each_of(cg, all, weight, &mut turn)
}

/// Counts a turn of a loop, and now and then faults if these places, and `also`, are as they have been before. Only a
/// `play` has an `also`, and its turns count as states.
pub(super) fn check_repeat(cg: &mut Codegen, turns: Reg, changing: &[Place], also: Option<Term>) -> Flow<()> {
    cg.code.increase(turns, 1);
    let rest = cg.code.with(Alu::And, turns, CHECK_INTERVAL - 1);
    let is_due = cg.code.with(Alu::Equal, rest, 0);
    flow::when(cg, is_due, |cg| {
        let moves = if also.is_some() { CHECK_INTERVAL as u64 } else { 0 };
        let terms: Vec<Term> = changing_terms(cg, changing).into_iter().chain(also).collect();
        let state = pass_state(cg, &terms, changing)?;
        let samples = cg.code.with(Alu::Shr, turns, CHECK_INTERVAL.ilog2().into());
        let sample = cg.code.with(Alu::Sub, samples, 1);
        host::call_rarely(cg, Site::CheckRepeat { state, moves }, &[sample]).map(drop)
    })
}

/// `check_repeat` for a loop that `spent` may end soon after it repeats. The hash of every turn's state is kept, and
/// one that comes again faults, so the evaluator decides whether the state really has.
fn check_each_turn(cg: &mut Codegen, turns: Reg, changing: &[Place]) -> Flow<()> {
    let mut words = Vec::new();
    for own in changing_terms(cg, changing) {
        words.extend(term::identity(cg, &own, &term::form(cg, &own))?);
    }
    host::pass_words(cg, &words);
    host::call(cg, Site::CheckHash { words: words.len() }, &[turns])?;
    cg.code.increase(turns, 1);
    Ok(())
}

/// The values of those places that are in scope, `spent` aside.
pub(super) fn changing_terms(cg: &Codegen, changing: &[Place]) -> Vec<Term> {
    let bound = changing.iter().filter(|place| **place != Place::Spent && cg.is_bound(**place));
    bound.map(|place| cg.get(*place)).collect()
}

/// Puts the state of a loop into `SCRATCH` for the next call.
pub(super) fn pass_state(cg: &mut Codegen, terms: &[Term], changing: &[Place]) -> Flow<LoopState> {
    let forms = host::pass(cg, terms)?;
    let slots = forms.iter().filter(|form| form.is_object()).map(|_| cg.new_slot()).collect();
    Ok(LoopState { forms, slots, has_board: changing.contains(&Place::Board) && cg.layout.board == BoardForm::Mutable })
}
