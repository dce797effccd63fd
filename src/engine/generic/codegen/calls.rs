//! Calls of functions that have statements, and of functions that call themselves.
//!
//! A kernel has no call instruction. A recursion is a loop over a stack of calls, with a table of the values found so
//! far. Each turn evaluates the body for the top call. If that meets a call whose value is not in the table, it pushes
//! that call and the turn ends there; the body has no effects, so it is simply evaluated again when its call is back on
//! top. A call that is met while it is on the stack needs its own value, and the kernel faults.
//!
//! A body that loops over very many new calls would start again for each. So the look-ups in loops are counted, and
//! once those of turns that were cut short far outnumber the rest, the kernel faults and the evaluator takes over.
//!
//! The forms of the arguments and of the value are found as those of a loop are: the code is written again with wider
//! forms until they cover every call in it.

use super::flow::{self, Label, Loop};
use super::memo::Memo;
use super::{Codegen, Flow, Stop, Term, cells, each, expr, host, if_reachable, stmt, term};
use crate::engine::generic::ir::{Expr, Place, Routine};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Form, Scalar};
use crate::engine::generic::runtime::Status;

/// After so many attempts a range that still grows has no bound.
const PATIENCE: usize = 6;

/// So many tail calls are followed before any is remembered.
const MAX_TAIL_CALLS: i64 = 24;
/// So many look-ups may be wasted at first, and so many more for each that is not.
const WASTE: (i64, i64) = (1 << 21, 32);
/// A whole search would go to the evaluator with the call, so there far more may be wasted at first.
const WASTE_IN_SEARCH: i64 = 1 << 28;

/// What a call does in the body that is being written.
pub(super) enum Recursing {
    /// It puts its arguments into these temporaries, and ends the turn.
    Loop(Vec<usize>, Label),
    Table(Box<Recursion>),
}

#[derive(Clone)]
pub(super) struct Recursion {
    parameters: Vec<Form>,
    /// `None` until some way through the body has given a value.
    result: Option<Form>,
    memo: Memo,
    /// Word 0 is the index of the last word in use.
    stack: Reg,
    turn: Option<Turn>,
    /// Forms that cover the arguments of every call so far.
    wanted: Vec<Form>,
}

/// The turn that is being written.
#[derive(Clone)]
struct Turn {
    /// Where a call that is not in the table goes, with its integers in the variables `key`.
    missed: Label,
    key: Vec<Reg>,
    /// The loops round the body, and a variable for the look-ups in its own loops.
    depth: usize,
    lookups: Reg,
    has_loop: bool,
}

fn operands(cg: &mut Codegen, args: &[Expr]) -> Flow<Vec<Term>> {
    let mut terms = args.iter().map(|arg| expr(cg, arg)).collect::<Flow<Vec<Term>>>()?;
    terms.iter_mut().for_each(|own| cells::refine(cg, own));
    Ok(terms)
}

/// `Kind::Call`. Each copy of the body gets slots of its own, since the value of an earlier copy may still be in use.
pub(super) fn call(cg: &mut Codegen, routine: &Routine, args: &[Expr]) -> Flow<Term> {
    let (captured, slots) = (operands(cg, args)?, std::mem::take(&mut cg.slots));
    let result = cg.scoped(|cg| {
        for (place, own) in routine.captured.iter().zip(captured) {
            cg.bind(*place, own.clone());
            if routine.usage.writes(*place) {
                stmt::assign(cg, *place, own);
            }
        }
        let result = cg.temporary(Term::int(0));
        flow::merging(cg, |cg, end| {
            routine.body.iter().try_for_each(|own| stmt::run_one(cg, own, end))?;
            expr(cg, &routine.result).map(|own| cg.env[result].1 = own)
        })?;
        Ok(cg.env[result].1.clone())
    });
    cg.slots = slots;
    result
}

/// `Kind::Recursive`
pub(super) fn recursive(cg: &mut Codegen, routine: &Routine, args: &[Expr]) -> Flow<Term> {
    let terms = operands(cg, args)?;
    let (generation, (arguments, captured)) =
        (term::reg(cg, terms[0].clone())?, terms[1..].split_at(routine.parameters.len()));
    cg.scoped(|cg| {
        cg.bind(Place::Local(routine.generation), Term::Scalar(Scalar::Word, generation));
        routine.captured.iter().zip(captured).for_each(|(place, own)| cg.bind(*place, own.clone()));

        if routine.has_only_tail_calls()
            && let Some(value) =
                flow::attempt(cg, |cg| cg.scoped(|cg| follow_tail_calls(cg, routine, generation, arguments)))?
        {
            return Ok(value);
        }
        remembered(cg, routine, generation, (arguments, arguments))
    })
}

/// Follows the first few tail calls in a plain loop, which is far cheaper than remembering their values. Only the rest
/// of a longer chain is remembered. It declines on an argument that is no atom, since no slot would own that.
fn follow_tail_calls(cg: &mut Codegen, routine: &Routine, generation: Reg, first: &[Term]) -> Flow<Term> {
    let result = cg.temporary(Term::int(0));
    let cursors: Vec<usize> = first.iter().map(|own| cg.temporary(own.clone())).collect();
    let arguments = |cg: &Codegen| cursors.iter().map(|index| cg.env[*index].1.clone()).collect::<Vec<Term>>();
    let [one, most] = [1, MAX_TAIL_CALLS].map(|int| cg.code.constant(int));
    flow::merging(cg, |cg, end| {
        each::count_up(cg, one, most, None, &mut |cg, _| {
            flow::merging(cg, |cg, next| {
                if !arguments(cg).iter().all(Term::is_atom) {
                    return cg.decline("an argument is no atom");
                }
                routine
                    .parameters
                    .iter()
                    .zip(arguments(cg))
                    .for_each(|(local, own)| cg.bind(Place::Local(*local), own));
                cg.recursions.push(Recursing::Loop(cursors.clone(), next));
                let value = expr(cg, &routine.result);
                cg.recursions.pop();
                cg.env[result].1 = value?;
                flow::jump(cg, end)
            })
        })?;
        remembered(cg, routine, generation, (&arguments(cg), first)).map(|value| cg.env[result].1 = value)
    })?;
    Ok(cg.env[result].1.clone())
}

/// The value of a call, through the table. `first` are the arguments from which the array's ranges are guessed.
fn remembered(
    cg: &mut Codegen,
    routine: &Routine,
    generation: Reg,
    (arguments, first): (&[Term], &[Term]),
) -> Flow<Term> {
    cg.scoped(|cg| {
        let [table, stack] = [(); 2].map(|()| cg.context.memory.add(vec![0; 8])).map(|array| cg.array(array));
        let (saved, mut parameters, mut result) =
            (flow::save(cg), arguments.iter().map(|own| term::form(cg, own)).collect::<Vec<Form>>(), None::<Form>);
        for attempt in 0.. {
            let memo = Memo::new(cg, (table, generation), (&parameters, first), result.as_ref());
            let (wanted, mut given) = (parameters.clone(), result.clone());
            let (parameters_now, result_now) = (parameters.clone(), result.clone());
            let own = Recursion { parameters: parameters_now, result: result_now, memo, stack, turn: None, wanted };
            cg.recursions.push(Recursing::Table(own.into()));
            let value = if_reachable(evaluate(cg, routine, arguments, &mut given));
            let wanted = std::mem::take(&mut innermost(cg).wanted);
            cg.recursions.pop();
            let value = value?;
            let thresholds = if attempt < PATIENCE { cg.observed.thresholds.clone() } else { Vec::new() };
            let mut stretch = |old: Interval, new: Interval| {
                let (far, above) = (Form::unbounded(old, new), thresholds.iter().filter(|end| **end >= new.high).min());
                let high = above.filter(|end| new.high > old.high && FINITE.has(**end)).map_or(far.high, |end| *end);
                Interval::new(if new.low < old.low && new.low >= 0 { 0 } else { far.low }, high)
            };
            if (&wanted, &given) == (&parameters, &result) {
                return value.ok_or(Stop::Unreachable);
            }
            parameters = parameters.iter().zip(wanted).map(|(old, new)| old.widened(new, &mut stretch)).collect();
            result = given.map(|new| result.as_ref().map_or(new.clone(), |old| old.widened(new, &mut Form::unbounded)));
            flow::restore(cg, &saved);
            flow::spend_effort(cg)?;
        }
        unreachable!("the attempts do not run out")
    })
}

fn innermost<'c>(cg: &'c mut Codegen) -> &'c mut Recursion {
    let Some(Recursing::Table(own)) = cg.recursions.last_mut() else { unreachable!("a recursion is being written") };
    own
}

/// The integers that tell calls apart.
fn key(cg: &mut Codegen, arguments: &[Term], forms: &[Form]) -> Flow<Vec<Reg>> {
    Ok(arguments.iter().zip(forms).map(|(own, form)| term::identity(cg, own, form)).collect::<Flow<Vec<_>>>()?.concat())
}

/// Puts a call that is not in the table on the stack. A call of no integers takes a word all the same.
fn push(cg: &mut Codegen, own: &Recursion, key: &[Reg], entry: Reg) -> Flow<()> {
    own.memo.begin(cg, entry, key)?;
    let top = cg.code.load_word(own.stack, 0, Interval::of_bits(40));
    let [last, size] = [0, 1].map(|more| cg.code.with(Alu::Add, top, key.len().max(1) as i64 + more));
    host::reserve(cg, own.stack, size)?;
    for (word, offset) in key.iter().zip(1..) {
        let at = cg.code.with(Alu::Add, top, offset);
        cg.code.store(own.stack, 8, at, *word);
    }
    cg.code.store_word(own.stack, 0, last);
    Ok(())
}

/// The value of the outermost call. `given` grows to cover the values of the body.
fn evaluate(cg: &mut Codegen, routine: &Routine, arguments: &[Term], given: &mut Option<Form>) -> Flow<Term> {
    let own = innermost(cg).clone();
    own.memo.prepare(cg)?;
    let first = key(cg, arguments, &own.parameters)?;
    let entry = own.memo.find(cg, &first)?;
    let (found, is_known) = (cg.code.variable(entry), own.memo.is_known(cg, entry));
    let is_new = cg.code.not(is_known);
    flow::when(cg, is_new, |cg| {
        // A run that faulted may have left calls there.
        let empty = cg.code.constant(0);
        cg.code.store_word(own.stack, 0, empty);
        push(cg, &own, &first, entry)?;
        let allowance = cg.code.constant(if cg.context.is_search { WASTE_IN_SEARCH } else { WASTE.0 });
        let allowance = cg.code.variable(allowance);
        flow::repeat(cg, Loop::default(), &mut |cg, done| {
            let top = cg.code.load_word(own.stack, 0, Interval::of_bits(40));
            let has_calls = cg.code.with(Alu::NotEqual, top, 0);
            flow::guard(cg, has_calls, true, done)?;
            flow::block(cg, |cg, next| turn(cg, (&own, routine), [top, allowance], given, next))
        })?;
        own.memo.find(cg, &first).map(|entry| cg.code.assign(found, entry))
    })?;
    let Some(result) = &own.result else { return flow::exit(cg, Status::Fault) };
    let entry = cg.code.snapshot(found, Interval::of_bits(40));
    Ok(own.memo.value(cg, entry, result))
}

/// Finishes the call on top of the stack, or else pushes the first call that it lacks.
fn turn(
    cg: &mut Codegen,
    (own, routine): (&Recursion, &Routine),
    [top, allowance]: [Reg; 2],
    given: &mut Option<Form>,
    next: Label,
) -> Flow<()> {
    let ranges: Vec<Interval> = own.parameters.iter().flat_map(|form| form.ranges(&cg.geometry)).collect();
    let zero = cg.code.constant(0);
    let (key, lookups): (Vec<Reg>, _) =
        (ranges.iter().map(|_| cg.code.variable(zero)).collect(), cg.code.variable(zero));
    let has_loop = |cg: &mut Codegen| innermost(cg).turn.as_ref().is_some_and(|turn| turn.has_loop);
    flow::block(cg, |cg, missed| {
        let depth = cg.flow.depth();
        innermost(cg).turn = Some(Turn { missed, key: key.clone(), depth, lookups, has_loop: false });
        finish(cg, own, routine, top, given)?;
        if has_loop(cg) {
            let used = cg.code.with(Alu::Add, lookups, 1);
            let earned = cg.code.with(Alu::Mul, used, WASTE.1);
            let more = cg.code.compute(Alu::Add, allowance, earned);
            cg.code.assign(allowance, more);
        }
        flow::jump(cg, next)
    })?;
    if has_loop(cg) {
        let left = cg.code.compute(Alu::Sub, allowance, lookups);
        flow::check(cg, Alu::BelowOrEqual, left, i64::MAX)?;
        cg.code.assign(allowance, left);
    }
    let key: Vec<Reg> = key.into_iter().zip(ranges).map(|(word, range)| cg.code.snapshot(word, range)).collect();
    own.memo.find(cg, &key).and_then(|entry| push(cg, own, &key, entry))
}

/// Evaluates the body for the call on top of the stack, and takes that off.
fn finish(cg: &mut Codegen, own: &Recursion, routine: &Routine, top: Reg, given: &mut Option<Form>) -> Flow<()> {
    let ranges: Vec<Interval> = own.parameters.iter().flat_map(|form| form.ranges(&cg.geometry)).collect();
    let below = cg.code.with(Alu::Sub, top, ranges.len().max(1) as i64);
    let load = |(range, offset): (Interval, i64)| {
        let at = cg.code.with(Alu::Add, below, offset);
        cg.code.load(own.stack, 8, at, range)
    };
    let key: Vec<Reg> = ranges.into_iter().zip(1..).map(load).collect();
    let mut words = key.iter().copied();
    for (local, form) in routine.parameters.iter().zip(&own.parameters) {
        cg.bind(Place::Local(*local), Term::assemble(form, &mut words));
    }
    let mut value = expr(cg, &routine.result)?;
    cells::refine(cg, &mut value);
    let form = term::form(cg, &value);
    *given = Some(given.as_ref().map_or(form.clone(), |old| old.join(&form, &cg.geometry)));
    if let Some(result) = own.result.as_ref().filter(|result| result.covers(&form, &cg.geometry)) {
        own.memo.finish(cg, &key, &value, result)?;
    }
    cg.code.store_word(own.stack, 0, below);
    Ok(())
}

/// `Kind::Recurse`
pub(super) fn recurse(cg: &mut Codegen, args: &[Expr]) -> Flow<Term> {
    let arguments = operands(cg, args)?;
    if let Some(Recursing::Loop(cursors, next)) = cg.recursions.last() {
        let next = *next;
        cursors.iter().zip(arguments).for_each(|(index, own)| cg.env[*index].1 = own);
        return flow::jump(cg, next);
    }
    let own = innermost(cg).clone();
    let (forms, geometry): (Vec<Form>, _) = (arguments.iter().map(|own| term::form(cg, own)).collect(), cg.geometry);
    let wanted = &mut innermost(cg).wanted;
    wanted.iter_mut().zip(&forms).for_each(|(wanted, form)| *wanted = wanted.join(form, &geometry));
    cg.flow.effects += 1;
    let turn = own.turn.as_ref().expect("a call is in a turn");
    // Either this code will be taken back, or no call ever has a value.
    let Some(result) = &own.result else { return flow::exit(cg, Status::Fault) };
    if !own.parameters.iter().zip(&forms).all(|(held, form)| held.covers(form, &geometry)) {
        // This code will be taken back, and only goes on to find the other calls.
        let words: Vec<Reg> = result.ranges(&geometry).into_iter().map(|range| cg.code.fresh(range)).collect();
        return Ok(Term::assemble(result, &mut words.into_iter()));
    }
    if cg.flow.depth() > turn.depth {
        cg.code.increase(turn.lookups, 1);
        innermost(cg).turn.iter_mut().for_each(|turn| turn.has_loop = true);
    }
    let key = key(cg, &arguments, &own.parameters)?;
    let entry = own.memo.find(cg, &key)?;
    let is_known = own.memo.is_known(cg, entry);
    let is_new = cg.code.not(is_known);
    flow::when(cg, is_new, |cg| {
        turn.key.iter().zip(key).for_each(|(variable, word)| cg.code.assign(*variable, word));
        flow::jump(cg, turn.missed)
    })?;
    Ok(own.memo.value(cg, entry, result))
}
