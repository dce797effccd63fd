//! A script's `while seek … { … }`, with the ties and the body compiled beside the moves.
//!
//! Each search of such a loop is often a few states, so that the evaluator's part would be most of the time. A turn is
//! all or nothing: if the kernel meets anything unusual, such as a tie, an error or a `print`, it has changed nothing, and
//! the evaluator takes that turn.

use std::rc::Rc;
use std::sync::Arc;

use super::job::{Bench, Job};
use super::note::Technique;
use super::rules::{Rules, Sequel};
use super::search::settle;
use super::space::{Aim, Attempt, Interrupt, Order, Space};
use super::specialise::Halt;
use super::usage;
use crate::diagnostic::{Cause, Result};
use crate::eval::{Choice, Evaluator, Search, Turns};
use crate::model::{ExprKind, Model, Node, Place, Seek, Stmt, StmtKind};

/// The bench for a loop over these rules. `None` if a kernel cannot run it.
pub(super) fn bench(model: &Model, rules: &Rules, seek: &Seek, body: &[Stmt]) -> Option<Bench> {
    let searches = |node: Node<'_>| matches!(node, Node::Expr(expr) if matches!(expr.kind, ExprKind::Query(_) | ExprKind::Seek(_)));
    if rules.writes_board() || usage::find(body, searches).is_some() {
        return None;
    }
    let mut places: Vec<Place> = seek.ties.iter().flat_map(usage::free_places).chain(usage::assigned(body)).collect();
    let mut note = |node: Node<'_>| {
        if let Node::Stmt(stmt) = node {
            places.extend(stmt.children().0.into_iter().flat_map(usage::free_places));
        }
    };
    body.iter().for_each(|stmt| stmt.walk(&mut note));
    let outer = |place: Place| match place {
        Place::Local(local) if bindings(&model.answer, place) > bindings(body, place) => Some(local),
        _ => None,
    };
    let locals = places.into_iter().filter_map(outer).collect();
    let sequel = Sequel { ties: seek.ties.clone(), body: body.to_vec(), locals, writes: writes(body, 0)? };
    Some(Bench::new(Rc::new(Rules { sequel: Some(sequel.into()), ..rules.clone() }), false))
}

/// How many statements give the local a value.
fn bindings(block: &[Stmt], local: Place) -> usize {
    let mut count = 0;
    let mut note = |node: Node<'_>| {
        let is_loop =
            matches!(node, Node::Stmt(Stmt { kind: StmtKind::For(own, ..), .. }) if Place::Local(*own) == local);
        count += usize::from(is_loop || usage::assigns(node, local, None));
    };
    block.iter().for_each(|stmt| stmt.walk(&mut note));
    count
}

/// The most writes made by the end of a block. They land when the turn is over, so `None` if the board may be read after
/// one, or if one is in a loop.
fn writes(block: &[Stmt], before: usize) -> Option<usize> {
    block.iter().try_fold(before, |before, stmt| {
        let (exprs, [first, second]) = stmt.children();
        if before > 0 && exprs.iter().any(|expr| expr.any(&usage::looks_at_board)) {
            return None;
        }
        let after = writes(first, before)?.max(writes(second, before)?);
        match stmt.kind {
            StmtKind::Write(..) => Some(before + 1),
            StmtKind::While(..) | StmtKind::For(..) if after > before => None,
            _ => Some(after),
        }
    })
}

impl Job<'_, '_> {
    /// Takes turns from the one start of `search`, and leaves that as the last turn did. Also says whether to try again later.
    pub(super) fn take_turns(&mut self, bench: &mut Bench, search: &mut Search) -> Result<(Turns, bool)> {
        let aim = Aim::new(Order::Cheapest, Halt::AfterBestEnds);
        let mut space = match self.space(bench, aim, search) {
            Ok(space) if space.can_take_turns() => space,
            Err(Interrupt::Error(limit)) if limit.cause() == Cause::Limit => return Err(limit),
            _ => return Ok((Turns::default(), false)),
        };
        let mut turns = Turns::default();
        let stop = take_all(&mut space, self.evaluator, search, &mut turns);
        let state = space.state(space.starts[0], &search.starts.board);
        search.starts.products = vec![state.vars.into_iter().map(Choice::One).collect()];
        space.give_locals(self.evaluator, search.starts.board.shape());
        if let Some(account) = &mut self.account {
            account.runs += turns.count + u64::from(turns.is_over);
        }
        if turns.count > 0 {
            self.note(Technique::Turns, Ok("the loop round this `seek` is compiled with the moves".to_owned()));
        }
        match stop {
            Err(Interrupt::Error(limit)) if limit.cause() == Cause::Limit => Err(self.blame(limit, &space, search)),
            Err(Interrupt::Wide) => Ok((turns, false)),
            _ => {
                bench.keep(aim, space);
                Ok((turns, true))
            }
        }
    }
}

fn take_all(space: &mut Space, evaluator: &mut Evaluator<'_>, search: &mut Search, turns: &mut Turns) -> Attempt<()> {
    let mut ends = Vec::new();
    loop {
        ends.clear();
        settle(space, evaluator, search, &mut |space, _| {
            space.ends().iter().for_each(|end| ends.push(*end));
            Ok(())
        })?;
        let Some(&[_, cost]) = ends.first() else {
            turns.is_over = true;
            return Ok(());
        };
        let spent = search.spent.checked_add(cost).ok_or(Interrupt::Fault)?;
        space.run_sequel(evaluator, &search.starts.board, &ends, spent)?;
        for (index, tile) in space.written(search.starts.board.kind()) {
            if search.starts.board.at(index) != Some(tile) {
                Arc::make_mut(&mut search.starts.board).set(index, tile);
            }
        }
        (search.spent, turns.count) = (spent, turns.count + 1);
        space.restart(evaluator, &search.starts.board)?;
    }
}
