//! **Time-expanded graphs.** Where all that changes beside the position is the same on every path, move a whole level
//! at once.
//!
//! Suppose that every move costs 1, steps by a fixed direction or waits, and then runs the same *tick*; and that the
//! tick sets the other variables, the *clock*, without regard to `here` or to the direction. From one start clock, all
//! states at one distance then share their clock, and a level of the search is just a set of cells. The next level is
//! that set shifted by each direction, less the closed cells, those that fail the tick's `require`s, and those met
//! before with the same clock. The shifts work on 64 cells at a time, and each cell is tested once, however many moves
//! end on it.

use super::{Question, Verdict, find_read, find_write, is_same_code, no_deadline, refuse, sole_goal};
use crate::engine::generic::ir::{Action, Expr, Move, Place, Problem, Stmt, Usage};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, MoveId, Type, Unary, VarId};

pub(crate) struct TimeExpanded {
    /// As `search::bit_parallel` takes it.
    pub(in crate::engine::generic) ticks: Problem,
    pub(in crate::engine::generic) moves: Vec<(MoveId, Stepping)>,
}

/// How a move changes `here`. Its expression reads no variable.
pub(in crate::engine::generic) enum Stepping {
    Waits,
    By(Expr),
    /// The move's one parameter is a direction from this list or set.
    ByAny(Expr),
}

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<TimeExpanded> {
    let here = problem.here.filter(|_| !problem.moves.is_empty())?;
    let is_always_set = |var: &VarId| {
        problem.moves.iter().all(|own| own.body.iter().any(|stmt| stmt.action == Action::Assign(Place::Var(*var))))
    };
    let clock = (0..problem.variables.len())
        .filter(|var| *var != here && problem.variables[*var] == Type::Int)
        .find(is_always_set)?;
    let proved = format!(
        "`{}` runs alike on every path, so all the cells at one distance are moved at once",
        question.model.state[clock].name
    );
    Some(check(problem, question, here).map(|found| (found, proved)))
}

fn check(problem: &Problem, question: Question<'_>, here: VarId) -> Result<TimeExpanded, Missed> {
    let goal = sole_goal(problem, question)?;
    no_deadline(problem.statements())?;
    refuse(
        problem.find(|stmt| stmt.action == Action::Cost).map(|stmt| stmt.span),
        "moves that cost differently do not keep in step",
    )?;
    refuse(find_write(problem.statements(), Place::Board), "the board changes too")?;
    let (mut moves, mut tick) = (Vec::new(), None::<Vec<Stmt>>);
    for own in &problem.moves {
        let (stepping, rest) =
            split(own, Place::Var(here)).ok_or(Missed::at(own.span, "this move is more than a step and a tick"))?;
        refuse(
            (!is_same_code(tick.get_or_insert_with(|| rest.clone()), &rest)).then_some(own.span),
            "this move does not end as the others do",
        )?;
        moves.push((own.signature.id, stepping));
    }
    let tick = tick.expect("there is a move");
    let bodies = [clockwork(&tick, here)?, tick].map(|body| Move { body, ..problem.moves[0].clone() });
    Ok(TimeExpanded {
        ticks: Problem { moves: bodies.into(), until: Some(goal.clone()), ending: None, ..problem.clone() },
        moves,
    })
}

/// A move's step, and its other statements.
fn split(own: &Move, here: Place) -> Option<(Stepping, Vec<Stmt>)> {
    let mut tick = own.body.clone();
    let is_choice = |stmt: &Stmt| matches!(stmt.action, Action::Choose(_) | Action::Repeat(_));
    let choice = tick.iter().position(is_choice).map(|index| tick.remove(index));
    let mut dir = None;
    if let Some(index) = tick.iter().position(|stmt| stmt.action == Action::Assign(here)) {
        let step = tick.remove(index);
        dir = Some(step.args[0].operands(Binary::Shift).filter(|(from, _)| from.place() == Some(here))?.1.clone());
        let is_landing = |stmt: &Stmt| {
            stmt.required().and_then(|test| test.operand(Unary::Open)).is_some_and(|cell| cell.place() == Some(here))
        };
        tick.remove(index + tick[index..].iter().position(is_landing)?);
        // What comes before the step may as well come after it, if it cannot tell.
        find_read(&tick[..index], here).is_none().then_some(())?;
    }
    let is_fixed =
        |expr: &Expr| Usage::of(expr).reads.iter().all(|place| matches!(place, Place::Global(_) | Place::Board));
    let stepping = match (dir, choice) {
        (None, None) => Stepping::Waits,
        (Some(dir), None) if is_fixed(&dir) => Stepping::By(dir),
        (Some(dir), Some(Stmt { action: Action::Choose(local), mut args, .. }))
            if dir.place() == Some(Place::Local(local)) && is_fixed(&args[0]) =>
        {
            (!Usage::of_block(&tick).touches(Place::Local(local))).then(|| Stepping::ByAny(args.remove(0)))?
        }
        _ => return None,
    };
    (!tick.iter().any(is_choice) && find_write(&tick, here).is_none()).then_some((stepping, tick))
}

/// The statements of the tick that do not depend on `here`. Only they may set variables.
fn clockwork(tick: &[Stmt], here: VarId) -> Result<Vec<Stmt>, Missed> {
    let (mut positional, mut clockwork) = (vec![Place::Var(here)], Vec::new());
    for stmt in tick {
        let usage = stmt.usage();
        if !positional.iter().any(|place| usage.touches(*place)) {
            clockwork.push(stmt.clone());
            continue;
        }
        refuse(
            usage.writes.iter().any(|place| matches!(place, Place::Var(_))).then_some(stmt.span),
            "this sets a variable by where the walker is",
        )?;
        positional.extend(usage.writes);
    }
    Ok(clockwork)
}
