//! `play` and `take`: moves that are made in place.
//!
//! A move is run in two parts. Up to its last statement that can refuse it, its changes can be undone. After that it is
//! sure to be taken, so its lists and sets are changed in place and its writes need no record.

use super::flow::{self, Label, Loop};
use super::moves::{self, Ending};
use super::{Codegen, Env, Flow, Name, Term, board, cells, expr, host, ints, stmt, term};
use crate::engine::generic::ir::{Action, Place, Signature, Stmt, Usage};
use crate::engine::generic::kernel::{Alu, Interval, Reg};
use crate::engine::generic::layout::{FINITE, Scalar};
use crate::engine::generic::runtime::{Site, Status};
use crate::model::LocalId;
use crate::value::Value;

/// Cycles are looked for from this many moves on, and only where `within` may be beyond that many.
const FIRST_LOOK: i64 = 64;
const MAX_UNSKIPPED: i64 = 1 << 10;

pub(super) fn play(cg: &mut Codegen, play: &Stmt, signatures: &[Signature]) -> Flow<()> {
    let (until, usage) = (&play.args[0], play.usage());
    let vars: Vec<Place> = (0..cg.evaluator.model.state.len()).map(Place::Var).collect();
    check_variables(cg, &usage)?;
    let within = expr(cg, &play.args[1]).and_then(|within| term::reg(cg, within))?;
    let is_bounded = cg.code.with(Alu::Less, within, i64::MAX);
    // Where what happens next depends on `spent`, a state may come back once and not for ever, and that is an error
    // too.
    let is_timed =
        Usage::of(until).reads(Place::Spent) || Usage::of_block(play.blocks.iter().flatten()).reads(Place::Spent);
    if is_timed {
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
    let (undoable, may_forget) = (cg.undoable, cg.undoable == 0);
    host::call(cg, Site::BeginPlay { forms, may_forget }, &[before])?;
    let [turns, hash] = [(); 2].map(|()| cg.code.variable(zero));
    let may_skip = !is_timed
        && !cg.evaluator.records_play()
        && cg.code.value(is_bounded) != Some(0)
        && cg.code.range(within).high > MAX_UNSKIPPED;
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
                undoable,
            };
            signatures.iter().zip(&play.blocks).try_for_each(|(signature, body)| {
                // A move that was refused may have emptied the log.
                let may_undo = Usage::of_block(turn.undoable(body)).writes(Place::Board);
                turn.mark = may_undo.then(|| board::keep_log(cg)).transpose()?;
                moves::try_move(cg, signature, body, &mut turn)
            })?;
            flow::jump(cg, done)
        })?;
        // Under a bound, a state may come back if cost was paid in between.
        let spent = term::reg(cg, cg.get(Place::Spent))?;
        let paid = cg.code.select(is_bounded, spent, zero);
        let changing: Vec<Place> =
            usage.writes.iter().copied().filter(|place| !matches!(place, Place::Local(_))).collect();
        stmt::check_repeat(cg, turns, &changing, Some(Term::Scalar(Scalar::Word, paid)))?;
        if may_skip { skip_cycles(cg, [turns, hash], [before, within, is_bounded], &changing) } else { Ok(()) }
    })?;
    let uncounted = cg.code.with(Alu::And, turns, stmt::CHECK_INTERVAL - 1);
    host::call(cg, Site::EndPlay { span: play.span, may_forget }, &[uncounted]).map(drop)
}

/// Pays at once for the whole cycles that still fit, if the state is as it was at the last power of two of `turns`. The
/// variable `earlier` has a hash of that state's integers, which spares most turns the call.
fn skip_cycles(
    cg: &mut Codegen,
    [turns, earlier]: [Reg; 2],
    [before, within, is_bounded]: [Reg; 3],
    changing: &[Place],
) -> Flow<()> {
    let (terms, zero) = (stmt::changing_terms(cg, changing), cg.code.constant(0));
    let mut hash = zero;
    for own in terms.iter().filter(|own| !matches!(own, Term::Object(..))) {
        for word in term::registers(cg, own, &term::form(cg, own))? {
            let scaled = cg.code.with(Alu::Mul, hash, 1_000_003);
            hash = cg.code.compute(Alu::Add, word, scaled);
        }
    }
    let [moves, last] = [turns, earlier].map(|variable| cg.code.snapshot(variable, Interval::ANY));
    let fewer = cg.code.with(Alu::Sub, moves, 1);
    let other_bits = cg.code.compute(Alu::And, moves, fewer);
    let (is_renewal, is_alike) = (cg.code.with(Alu::Equal, other_bits, 0), cg.code.compute(Alu::Equal, hash, last));
    let (is_due, spent) = (cg.code.compute(Alu::Or, is_renewal, is_alike), term::reg(cg, cg.get(Place::Spent))?);
    let skipped = cg.code.variable(zero);
    flow::block(cg, |cg, later| {
        let is_early = cg.code.with(Alu::Less, moves, FIRST_LOOK);
        [(is_due, true), (is_early, false), (is_bounded, true)]
            .into_iter()
            .try_for_each(|(flag, wanted)| flow::guard(cg, flag, wanted, later))?;
        cg.code.assign(earlier, hash);
        let paid = cg.code.compute(Alu::Sub, spent, before);
        let room = Term::Scalar(Scalar::Word, cg.code.compute(Alu::Sub, within, paid));
        let mut state = stmt::pass_state(cg, &[&terms[..], &[room]].concat(), changing)?;
        state.forms.pop();
        let site = Site::SkipCycles { state, first: FIRST_LOOK };
        host::call_rarely(cg, site, &[moves, spent]).map(|cost| cg.code.assign(skipped, cost))
    })?;
    let skipped = cg.code.snapshot(skipped, Interval::new(0, FINITE.high));
    ints::add(cg, spent, skipped).map(|spent| cg.set(Place::Spent, Term::Scalar(Scalar::Int, spent)))
}

/// `Action::Take`
pub(super) fn take(cg: &mut Codegen, take: &Stmt, signature: &Signature, made: LocalId) -> Flow<()> {
    let usage = take.usage();
    check_variables(cg, &usage)?;
    cg.set(Place::Local(made), Term::bool(false));
    flow::merging(cg, |cg, end| {
        flow::block(cg, |cg, done| {
            flow::merging(cg, |cg, taken| {
                let (env, changing, undoable) = (cg.env.clone(), &usage.writes[..], cg.undoable);
                let mut turn = Turn { taken, done, env, mark: None, bound: None, changing, undoable };
                if Usage::of_block(turn.undoable(&take.blocks[0])).writes(Place::Board) {
                    board::keep_log(cg)?;
                }
                moves::try_move(cg, signature, &take.blocks[0], &mut turn).and_then(|()| flow::jump(cg, done))
            })?;
            cg.set(Place::Local(made), Term::bool(true));
            flow::jump(cg, end)
        })
    })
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

/// One turn of a `play`, or a `take`.
struct Turn<'t> {
    taken: Label,
    done: Label,
    /// The environment before the turn, and the length of the board's log before the move.
    env: Env,
    mark: Option<Reg>,
    /// What had been spent before the `play`, and its `within`.
    bound: Option<(Reg, Reg)>,
    changing: &'t [Place],
    /// `Codegen::undoable` outside the move.
    undoable: usize,
}

impl Turn<'_> {
    /// The variables that the move has given other terms.
    fn assigned(&self, cg: &Codegen) -> Vec<Place> {
        let differs = |place: &Place| {
            let index = cg.find(Name::Place(*place)).expect("every variable is bound");
            cg.env[index].1 != self.env[index].1
        };
        self.changing.iter().copied().filter(|place| matches!(place, Place::Var(_))).filter(differs).collect()
    }
}

impl<'g, 'a> Ending<'g, 'a> for Turn<'_> {
    fn undoable<'s>(&self, rest: &'s [Stmt]) -> &'s [Stmt] {
        let decides = |stmt: &Stmt| {
            let is_choice = matches!(stmt.action, Action::Choose(_) | Action::Repeat(_));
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
                // The evaluator runs the whole move before it looks at the cost, and so meets any error in it.
                moves::tentatively(cg, sure, |cg, end| {
                    stmt::run(cg, sure, end)?;
                    self.assigned(cg).into_iter().try_for_each(|var| cells::on_grid(cg, cg.get(var)).map(drop))
                })?;
                self.mark.map_or(Ok(()), |mark| board::undo(cg, mark))?;
                cg.env[..self.env.len()].clone_from_slice(&self.env);
                flow::jump(cg, self.done)
            })?;
        }
        if cg.evaluator.records_play() {
            let step = moves::step_number(cg, signature)?;
            host::call(cg, Site::Played, &[step])?;
        }
        let undoable = std::mem::replace(&mut cg.undoable, self.undoable);
        let ran = sure.iter().try_for_each(|stmt| stmt::run_one(cg, stmt, illegal));
        cg.undoable = undoable;
        ran?;
        for var in self.assigned(cg) {
            let checked = cells::on_grid(cg, cg.get(var))?;
            if checked != cg.get(var) {
                stmt::assign(cg, var, checked);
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
