//! Runs statements on the unknown state. One case goes in, and the cases that come of it go on.

#![deny(clippy::wildcard_enum_match_arm)]

use super::cases::{MAX_CASES, cases, force};
use super::collections::{self, listed};
use super::expr::{self, expr};
use super::term::{self, Guarded, Scope, Term, put};
use super::{Condition, Flow, Grounder, Stop};
use crate::engine::generic::ir::{Action, Expr, Label, Place, Routine, Stmt};
use crate::engine::generic::report::Missed;
use crate::model::LocalId;
use crate::value::Value;

/// A loop that may take more turns than this is not followed.
const MAX_TURNS: usize = 1 << 10;
/// A loop that adds to a local nests its term once more in each turn, and the work on terms is recursive.
const MAX_DEPTH: usize = 100;
const ENDLESS: &str = "this loop may end in too many ways";

/// One way through a move so far.
#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) scope: Scope,
    /// The terms of its `cost`s.
    pub(super) costs: Vec<Term>,
    /// The block that it is leaving, so that it passes over statements.
    leaving: Option<Label>,
}

/// Does `work` on the case, or on each narrower one that `work` asks for.
pub(super) fn in_each_case<T>(
    cx: &mut Grounder<'_, '_>,
    case: Case,
    mut work: impl FnMut(&mut Grounder<'_, '_>, &mut Case) -> Flow<T>,
) -> Flow<Vec<(Case, T)>> {
    let (mut waiting, mut done) = (vec![case], Vec::new());
    while let Some(mut case) = waiting.pop() {
        match work(cx, &mut case) {
            Ok(result) => done.push((case, result)),
            Err(Stop::Split(narrower)) if !cx.is_in_function => {
                waiting.extend(under(cx, case, narrower.into_iter().rev().collect())?)
            }
            Err(stop) => return Err(stop),
        }
        if done.len() > 8 * MAX_CASES {
            return Err(too_many(cx));
        }
    }
    Ok(done)
}

/// The case under each of these conditions.
fn under(cx: &Grounder<'_, '_>, mut case: Case, conditions: Vec<Condition>) -> Flow<Vec<Case>> {
    case.scope.condition = Condition::default();
    cx.effort.spend(conditions.len() * (12 + 2 * (case.scope.places.len() + case.scope.tiles.len())))?;
    let copies = std::iter::repeat_n(case, conditions.len());
    Ok(copies.zip(conditions).map(|(own, condition)| Case { scope: Scope { condition, ..own.scope }, ..own }).collect())
}

pub(super) fn too_many(cx: &Grounder<'_, '_>) -> Stop {
    Stop::Refused(Missed::at(cx.span, "this depends on too much of the state at once"))
}

/// The cases in which a test gives `truth`.
pub(super) fn assuming(cx: &mut Grounder<'_, '_>, case: Case, test: &Term, truth: bool) -> Flow<Vec<Case>> {
    // A function's cases are those of the statement that calls it.
    let test = if cx.is_in_function { &force(cx, test, &case.scope)? } else { test };
    match test.truth() {
        Some(own) => Ok(if own == truth { vec![case] } else { Vec::new() }),
        None => {
            let conditions = cases(cx, test, truth, case.scope.condition.clone())?;
            under(cx, case, conditions)
        }
    }
}

/// The cases in which a test holds, and those in which it does not. With `joins_failures`, the ways to fail it are one
/// wider case: a slide that any of several pieces may stop can stop anywhere, unless a table has them all.
fn branch(cx: &mut Grounder<'_, '_>, case: Case, test: &Expr, joins_failures: bool) -> Flow<[Vec<Case>; 2]> {
    let (mut yes, mut no) = (Vec::new(), Vec::new());
    for (case, test) in in_each_case(cx, case, |cx, case| expr(cx, test, &mut case.scope))? {
        yes.extend(assuming(cx, case.clone(), &test, true)?);
        let mut failures = assuming(cx, case, &test, false)?;
        while joins_failures && failures.len() > 1 {
            let last = failures.pop().expect("there are several");
            failures[0].scope.condition = failures[0].scope.condition.hull(&last.scope.condition);
        }
        no.extend(failures);
    }
    Ok([yes, no])
}

pub(super) fn run(cx: &mut Grounder<'_, '_>, block: &[Stmt], mut cases: Vec<Case>) -> Flow<Vec<Case>> {
    for stmt in block {
        let mut next = Vec::new();
        for case in cases {
            cx.span = stmt.span;
            if case.leaving.is_some() {
                next.push(case)
            } else {
                next.extend(run_one(cx, stmt, case)?)
            }
            if next.len() > 32 * MAX_CASES {
                return Err(too_many(cx));
            }
        }
        cases = next;
    }
    Ok(cases)
}

fn run_one(cx: &mut Grounder<'_, '_>, stmt: &Stmt, mut case: Case) -> Flow<Vec<Case>> {
    cx.effort.spend(8)?;
    let (args, blocks) = (&stmt.args[..], &stmt.blocks[..]);
    let refuse = |reason: &str| Err(Stop::Refused(Missed::at(stmt.span, reason)));
    let mut found = Vec::new();
    match &stmt.action {
        Action::Assign(_) | Action::AssignItem(_) | Action::Write | Action::Cost => {
            let done = in_each_case(cx, case, |cx, case| change(cx, stmt, case))?;
            found.extend(done.into_iter().filter(|(_, goes_on)| *goes_on).map(|(case, _)| case));
        }
        Action::Require => {
            for (case, test) in in_each_case(cx, case, |cx, case| expr(cx, &args[0], &mut case.scope))? {
                found.extend(assuming(cx, case, &test, true)?);
            }
        }
        Action::If => {
            let [yes, no] = branch(cx, case, &args[0], false)?;
            found = run(cx, &blocks[0], yes)?;
            found.extend(run(cx, &blocks[1], no)?);
        }
        Action::While => found = run_while(cx, stmt, case)?,
        Action::For(local) | Action::Each { item: local, .. } => {
            for (case, items) in in_each_case(cx, case, |cx, case| items(cx, &args[0], &mut case.scope))? {
                found.extend(for_each(cx, stmt, *local, &items.ok_or_else(|| too_many(cx))?, case)?);
            }
        }
        Action::Choose(local) => {
            for (case, items) in in_each_case(cx, case, |cx, case| items(cx, &args[0], &mut case.scope))? {
                for (guard, item) in items.unwrap_or_else(|| [(Term::TRUE, Term::Unknown)].into()).iter() {
                    let mut own = case.clone();
                    put(&mut own.scope.places, Place::Local(*local), item.clone());
                    cx.effort.spend(12)?;
                    found.extend(assuming(cx, own, guard, true)?);
                }
            }
        }
        Action::Repeat(local) => {
            let most = |cx: &mut Grounder<'_, '_>, case: &mut Case| {
                expr(cx, &args[0], &mut case.scope).and_then(|own| force(cx, &own, &case.scope))
            };
            for (case, most) in in_each_case(cx, case, most)? {
                let most = if let Term::Known(Value::Int(most)) = most { most } else { i64::MAX };
                found.extend(each_turn(cx, stmt, *local, most, case)?);
            }
        }
        Action::Block(label) => {
            found = run(cx, &blocks[0], vec![case])?;
            found.iter_mut().for_each(|own| _ = own.leaving.take_if(|left| left == label));
        }
        Action::Leave(label) => {
            case.leaving = Some(*label);
            found.push(case);
        }
        Action::Mark(_) => found = run(cx, &blocks[0], vec![case])?,
        // It only ever stops a move.
        Action::Check => found.push(case),
        Action::Loop => return refuse("the passes of a `settle` are not followed"),
        Action::Recost(_) => return refuse("the cost of this move depends on the time"),
        Action::Undo
        | Action::Print
        | Action::Seek(_)
        | Action::Play(_)
        | Action::Take(..)
        | Action::Claim(_)
        | Action::Unreached => unreachable!("only a script, or a reduction that comes later, has {:?}", stmt.action),
    }
    Ok(found)
}

/// Runs a statement that changes one thing. It changes nothing before it may stop to split. False if it is an error.
fn change(cx: &mut Grounder<'_, '_>, stmt: &Stmt, case: &mut Case) -> Flow<bool> {
    let scope = &mut case.scope;
    let mut operands = stmt.args.iter().map(|arg| expr(cx, arg, scope)).collect::<Flow<Vec<Term>>>()?;
    let (mut value, mut visited) = (operands.pop().expect("the last operand is the value"), 0);
    if value.is_deeper_than(MAX_DEPTH, &mut visited) {
        value = term::unknown(cx);
    }
    cx.effort.spend(visited / 4)?;
    let selectors = operands.iter().map(|own| force(cx, own, scope)).collect::<Flow<Vec<Term>>>()?;
    if selectors.iter().any(|own| matches!(own, Term::Failed)) {
        return Ok(false);
    }
    if let Action::Assign(place) | Action::AssignItem(place) = stmt.action {
        let whole = if selectors.is_empty() { Term::Unknown } else { expr::read(cx, place, scope)? };
        put(&mut scope.places, place, replaced(cx, &whole, &selectors, value));
    } else if stmt.action == Action::Cost {
        case.costs.push(value);
    } else if let Some(board) = cx.fluents.index_of(Place::Board).map(|index| &cx.fluents.variables[index]) {
        let Some(cell) = selectors[0].value() else { return Err(too_many(cx)) };
        let Some(cell) = board.fluent(cell) else { return Ok(false) };
        put(&mut scope.tiles, cell, value);
    }
    Ok(true)
}

/// A list, a record or a table with one part replaced.
fn replaced(cx: &Grounder<'_, '_>, whole: &Term, selectors: &[Term], value: Term) -> Term {
    let Some((first, rest)) = selectors.split_first() else { return value };
    let (Some(first), Some(mut parts)) = (first.value(), collections::parts(cx, whole)) else { return Term::Unknown };
    let place =
        if let Value::Int(place) = first { usize::try_from(*place).ok() } else { collections::place_of(cx, first) };
    let Some(part) = place.and_then(|place| parts.get_mut(place)) else { return Term::Failed };
    *part = replaced(cx, part, rest, value);
    if let Value::Cell(_) = first {
        Term::Tiles(parts.into())
    } else if let Term::Record(id, _) | Term::Known(Value::Record(id, _)) = whole {
        Term::record(*id, parts)
    } else {
        listed(parts)
    }
}

/// The items that a loop or a parameter takes. There are none after an error, and `None` if they are unknown.
fn items(cx: &mut Grounder<'_, '_>, source: &Expr, scope: &mut Scope) -> Flow<Option<Guarded>> {
    let all = expr(cx, source, scope)?;
    Ok(match collections::items(cx, &all, scope)? {
        Some(items) => Some(items),
        None => matches!(expr::undecided(cx, &all, scope)?, Term::Failed).then(Guarded::default),
    })
}

fn for_each(cx: &mut Grounder<'_, '_>, stmt: &Stmt, local: LocalId, items: &Guarded, case: Case) -> Flow<Vec<Case>> {
    if items.iter().filter(|(guard, _)| guard.truth().is_none()).count() > MAX_CASES.ilog2() as usize {
        return Err(too_many(cx));
    }
    let mut cases = vec![case];
    for (guard, item) in items.iter() {
        let mut next = Vec::new();
        for mut case in cases {
            if case.leaving.is_some() {
                next.push(case);
                continue;
            }
            if guard.truth() != Some(true) {
                next.extend(assuming(cx, case.clone(), guard, false)?);
            }
            put(&mut case.scope.places, Place::Local(local), item.clone());
            let entering = assuming(cx, case, guard, true)?;
            next.extend(run(cx, &stmt.blocks[0], entering)?);
        }
        if next.len() > MAX_CASES {
            cx.span = stmt.span;
            return Err(too_many(cx));
        }
        cases = next;
    }
    Ok(cases)
}

/// `Action::Repeat`: the cases after each turn.
fn each_turn(cx: &mut Grounder<'_, '_>, stmt: &Stmt, local: LocalId, most: i64, case: Case) -> Flow<Vec<Case>> {
    let (mut cases, mut found) = (vec![case], Vec::new());
    for turn in 1..=most {
        if cases.is_empty() {
            break;
        } else if turn > MAX_TURNS as i64 || found.len() > 8 * MAX_CASES {
            return Err(Stop::Refused(Missed::at(stmt.span, ENDLESS)));
        }
        cases.iter_mut().for_each(|own| put(&mut own.scope.places, Place::Local(local), Term::Known(Value::Int(turn))));
        cases = run(cx, &stmt.blocks[0], cases)?;
        found.extend(cases.iter().cloned());
    }
    Ok(found)
}

/// `Action::While`
fn run_while(cx: &mut Grounder<'_, '_>, stmt: &Stmt, case: Case) -> Flow<Vec<Case>> {
    let (mut looping, mut done) = (vec![case], Vec::new());
    for _ in 0..MAX_TURNS {
        let mut entering = Vec::new();
        for case in run(cx, &stmt.blocks[0], looping)? {
            cx.span = stmt.span;
            let [yes, no] =
                if case.leaving.is_some() { [vec![], vec![case]] } else { branch(cx, case, &stmt.args[0], true)? };
            entering.extend(yes);
            done.extend(no);
        }
        if entering.is_empty() {
            return Ok(done);
        } else if entering.len() + done.len() > 8 * MAX_CASES {
            break;
        }
        looping = run(cx, &stmt.blocks[1], entering)?;
    }
    Err(Stop::Refused(Missed::at(stmt.span, ENDLESS)))
}

/// The value of a function with statements.
pub(super) fn call(cx: &mut Grounder<'_, '_>, routine: &Routine, scope: Scope) -> Flow<Term> {
    let (was_in_function, span) = (std::mem::replace(&mut cx.is_in_function, true), cx.span);
    let value =
        run(cx, &routine.body, vec![Case { scope, ..Case::default() }]).and_then(|mut ends| match &mut ends[..] {
            [] => Ok(Term::Failed),
            [only] => expr(cx, &routine.result, &mut only.scope),
            _ => Ok(Term::Unknown),
        });
    (cx.is_in_function, cx.span) = (was_in_function, span);
    if matches!(value, Err(Stop::Refused(_))) { Ok(term::unknown(cx)) } else { value }
}
