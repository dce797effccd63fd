//! `play`: the first legal move, again and again, made in place.
//!
//! A move is run in two parts. Up to its last statement that can refuse it, its changes can be undone. After that it is
//! sure to be taken, so its lists and sets are changed in place and its writes need no record.

use super::flow::{self, Label, Loop};
use super::moves::{self, Ending};
use super::{Codegen, Env, Flow, Name, Term, board, cells, expr, host, ints, stmt, term};
use crate::engine::generic::ir::{Place, Signature, Stmt, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{BoardForm, Scalar};
use crate::engine::generic::runtime::{Site, Status};
use crate::value::Value;

pub(super) fn play(cg: &mut Codegen, play: &Stmt, signatures: &[Signature]) -> Flow<()> {
    let (until, usage) = (&play.args[0], play.usage());
    let vars: Vec<Place> = (0..cg.evaluator.model.state.len()).map(Place::Var).collect();
    check_variables(cg, &usage)?;
    let within = expr(cg, &play.args[1]).and_then(|within| term::reg(cg, within))?;
    let is_bounded = cg.code.with(Alu::Less, within, i64::MAX);
    // Where what happens next depends on `spent`, a state may come back once and not for ever, and that is an error
    // too.
    if Usage::of(until).reads(Place::Spent) || Usage::of_block(play.blocks.iter().flatten()).reads(Place::Spent) {
        if cg.code.value(is_bounded) == Some(0) {
            return cg.decline("a `play` that reads `spent` and has no `within` must remember every state");
        }
        flow::exit_unless(cg, is_bounded, Status::Fault)?;
    }
    let (before, zero) = (term::reg(cg, cg.get(Place::Spent))?, cg.code.constant(0));
    let forms = host::pass(
        cg,
        &vars.iter().map(|var| cg.get(*var)).filter(|_| cg.evaluator.records_play()).collect::<Vec<Term>>(),
    )?;
    host::call(cg, Site::BeginPlay(forms), &[before])?;
    let turns = cg.code.variable(zero);
    cg.span = play.span;
    flow::repeat(cg, Loop { may_not_end: true, ..Loop::default() }, &mut |cg, done| {
        stmt::assume_or_leave(cg, until, false, done)?;

        flow::merging(cg, |cg, taken| {
            let is_unbounded = play.args[1].value() == Some(&Value::Infinity);
            let mut turn = Turn {
                taken,
                done,
                env: cg.env.clone(),
                mark: None,
                bound: (!is_unbounded).then_some((before, within)),
                changing: &usage.writes,
            };
            signatures.iter().zip(&play.blocks).try_for_each(|(signature, body)| {
                // A move that was refused may have emptied the log.
                turn.mark = (cg.layout.board == BoardForm::Mutable).then(|| board::log_length(cg));
                moves::try_move(cg, signature, body, &mut turn)
            })?;
            flow::jump(cg, done)
        })?;
        // Under a bound, a state may come back if cost was paid in between.
        let spent = term::reg(cg, cg.get(Place::Spent))?;
        let paid = cg.code.select(is_bounded, spent, zero);
        let changing: Vec<Place> =
            usage.writes.iter().copied().filter(|place| !matches!(place, Place::Local(_))).collect();
        stmt::check_repeat(cg, turns, &changing, Some(Term::Scalar(Scalar::Word, paid)))
    })?;
    let uncounted = cg.code.with(Alu::And, turns, stmt::CHECK_INTERVAL - 1);
    host::call(cg, Site::EndPlay(play.span), &[uncounted]).map(drop)
}

/// Faults if a variable has a cell off the grid. That may convert an object, and the copy replaces the original only in
/// a variable that the statement writes: a loop round it counts on any other to keep its object alive.
fn check_variables(cg: &mut Codegen, usage: &Usage) -> Flow<()> {
    (0..cg.evaluator.model.state.len()).map(Place::Var).try_for_each(|var| {
        let checked = cells::on_grid(cg, cg.get(var))?;
        if usage.writes(var) || !matches!(checked, Term::Object(..)) {
            stmt::assign(cg, var, checked);
        }
        Ok(())
    })
}

/// One turn of a `play`.
struct Turn<'t> {
    taken: Label,
    done: Label,
    /// The environment before the turn, and the length of the board's log before the move.
    env: Env,
    mark: Option<Reg>,
    /// What had been spent before the `play`, and its `within`.
    bound: Option<(Reg, Reg)>,
    changing: &'t [Place],
}

impl<'g, 'a> Ending<'g, 'a> for Turn<'_> {
    fn undoable<'s>(&self, rest: &'s [Stmt]) -> &'s [Stmt] {
        let decides = |stmt: &Stmt| {
            let is_choice = matches!(
                stmt.action,
                crate::engine::generic::ir::Action::Choose(_) | crate::engine::generic::ir::Action::Repeat(_)
            );
            is_choice || stmt.usage().may_refuse || (stmt.usage().has_cost && self.bound.is_some())
        };
        &rest[..rest.iter().rposition(decides).map_or(0, |last| last + 1)]
    }

    fn finish(&mut self, cg: &mut Codegen<'g, 'a>, signature: &Signature, rest: &[Stmt], illegal: Label) -> Flow<()> {
        let (deciding, sure) = rest.split_at(self.undoable(rest).len());
        deciding.iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal))?;
        let spent = term::reg(cg, cg.get(Place::Spent))?;
        if let Some((before, within)) = self.bound {
            let (cost, paid) = (moves::cost(cg)?, cg.code.compute(Alu::Sub, spent, before));
            flow::check(cg, Alu::BelowOrEqual, cost, i64::MAX)?;
            let total = cg.code.compute(Alu::Add, paid, cost);
            let is_too_dear = cg.code.compute(Alu::Less, within, total);
            flow::when(cg, is_too_dear, |cg| {
                self.mark.filter(|_| cg.undoable > 0).map_or(Ok(()), |mark| board::undo(cg, mark))?;
                cg.env[..self.env.len()].clone_from_slice(&self.env);
                flow::jump(cg, self.done)
            })?;
        }
        if cg.evaluator.records_play() {
            let step = moves::step_number(cg, signature)?;
            host::call(cg, Site::Played, &[step])?;
        }
        let undoable = std::mem::take(&mut cg.undoable);
        let ran = sure.iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal));
        cg.undoable = undoable;
        ran?;
        for place in self.changing.iter().filter(|place| matches!(place, Place::Var(_))) {
            let index = cg.find(Name::Place(*place)).expect("every variable is bound");
            if cg.env[index].1 != self.env[index].1 {
                let checked = cells::on_grid(cg, cg.get(*place))?;
                if checked != cg.env[index].1 {
                    stmt::assign(cg, *place, checked);
                }
            }
        }
        let cost = moves::cost(cg)?;
        let is_legal = ints::within(cg, cost, Interval::new(0, i64::MAX));
        flow::exit_unless(cg, is_legal, Status::Fault)?;
        let spent = ints::add(cg, spent, cost)?;
        cg.set(Place::Spent, Term::Scalar(Scalar::Int, spent));
        flow::jump(cg, self.taken)
    }
}
