//! Runs the statements of moves and scripts.

use super::blame::Loop;
use super::cycle::CycleWatch;
use super::outline::is_loop;
use super::{Evaluator, Ran, State, print};
use crate::diagnostic::{Result, Span};
use crate::model::{Expr, ExprKind, Stmt, StmtKind, Unary};
use crate::value::Value;

/// What cuts a block short.
pub(super) enum Exit {
    /// The span of a `require`, a `go` or a `stop`.
    Refused(Span),
    Break,
    Continue,
    Return(Option<Value>),
}

impl Exit {
    /// How a loop ends after a turn that ended so. `None` if it goes on.
    pub(super) fn of_loop(turn: Option<Exit>) -> Option<Option<Exit>> {
        match turn? {
            Exit::Continue => None,
            Exit::Break => Some(None),
            outer => Some(Some(outer)),
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn run(&mut self, block: &[Stmt], state: &mut State) -> Result<Option<Exit>> {
        for stmt in block {
            if let Some(cut) = self.statement(stmt, state)? {
                return Ok(Some(cut));
            }
        }
        Ok(None)
    }

    #[inline]
    fn statement(&mut self, stmt: &Stmt, state: &mut State) -> Result<Option<Exit>> {
        if is_loop(stmt)
            && self.motion.is_none()
            && let Some(ran) = self.offer_loop(stmt, state)?
        {
            return Ok((ran == Ran::Stopped).then_some(Exit::Refused(stmt.span)));
        }
        match &stmt.kind {
            StmtKind::Require(condition) => {
                let holds = self.holds(condition, state)?;
                return Ok((!self.branch(stmt, holds)).then_some(Exit::Refused(stmt.span)));
            }
            StmtKind::StopIf(condition) => {
                return Ok(self.holds(condition, state)?.then_some(Exit::Refused(stmt.span)));
            }
            StmtKind::Go(dir) => {
                let is_open = self.go(dir, stmt.span, state)?;
                return Ok((!self.branch(stmt, is_open)).then_some(Exit::Refused(stmt.span)));
            }
            StmtKind::Cost(cost) => self.pay(cost, stmt.span, state)?,
            StmtKind::Assign(place, value) => self.assign(*place, value, stmt.span, state)?,
            StmtKind::AssignItem(place, path, value) => {
                let (places, value) = self.located(Some(*place), path, value, stmt.span, state)?;
                self.store(Some(*place), &places, value, stmt.span, state)?
            }
            StmtKind::Write(cell, tile) => {
                let (places, value) = self.located(None, std::slice::from_ref(cell), tile, stmt.span, state)?;
                self.store(None, &places, value, tile.span, state)?
            }
            StmtKind::ReplaceBoard(table) => {
                let (places, value) = self.located(None, &[], table, stmt.span, state)?;
                self.store(None, &places, value, table.span, state)?
            }
            StmtKind::Defer(deferred) => self.defer(deferred, stmt.span, state)?,
            StmtKind::WaitUntil(time) => self.wait_until(time, stmt.span, state)?,
            StmtKind::Each(local, items, body) => return self.each(*local, items, body, state),
            StmtKind::Settle(outer, body) => {
                let keyword = Span::new(stmt.span.start, stmt.span.start + "settle".len());
                return self.looping(Loop::While, keyword, |this| this.settle(outer, body, keyword, state));
            }
            StmtKind::Suppose(body) => return self.suppose(body, state),
            StmtKind::Break => return Ok(Some(Exit::Break)),
            StmtKind::Continue => return Ok(Some(Exit::Continue)),
            StmtKind::Return(value) => {
                return Ok(Some(Exit::Return(value.as_ref().map(|value| self.value(value, state)).transpose()?)));
            }
            StmtKind::Procedure(body) => {
                return Ok(self.run(body, state)?.filter(|exit| !matches!(exit, Exit::Return(_))));
            }
            StmtKind::If(condition, then, otherwise) => {
                let holds = self.condition(condition, state)?;
                let chosen = if self.branch(stmt, holds) { then } else { otherwise };
                return self.run(chosen, state);
            }
            StmtKind::While(seek @ Expr { kind: ExprKind::Seek(_), .. }, body) => {
                return self.looping(Loop::While, seek.span, |this| this.while_seek(stmt, seek, body, state));
            }
            StmtKind::While(condition, body) => {
                return self.looping(Loop::While, condition.span, |this| this.repeat(condition, body, state));
            }
            StmtKind::For(local, items, body) => {
                let sequence = self.sequence(items, state)?;
                let exit = self.looping(Loop::For, items.span, |this| {
                    sequence.until(|item| {
                        this.bind(*local, item, items)?;
                        this.run(body, state).map(Exit::of_loop)
                    })
                });
                return exit.map(Option::flatten);
            }
            StmtKind::Read(_) => self.read_output(stmt, state)?,
            StmtKind::Expect(condition, why) => self.expect(condition, why, state)?,
            StmtKind::Print(items) => self.print(items, state)?,
            StmtKind::Attempt(attempt) => _ = self.condition(attempt, state)?,
            StmtKind::Play(play) => self.looping(Loop::Play, stmt.span, |this| this.play(play, stmt.span, state))?,
        }
        Ok(None)
    }

    /// Counts the way that a statement goes, if that is wanted, and gives it back.
    #[inline]
    fn branch(&mut self, stmt: &Stmt, way: bool) -> bool {
        if let Some(branches) = &mut self.branches {
            *branches.entry((stmt.span.start, way)).or_default() += 1;
        }
        way
    }

    /// The compiler needs a single state, so after a first turn from several starts the loop is offered again.
    fn while_seek(&mut self, stmt: &Stmt, seek: &Expr, body: &[Stmt], state: &mut State) -> Result<Option<Exit>> {
        let mut is_offered = self.is_settled(state);
        while self.seek(seek, state)? {
            self.tick(seek.span)?;
            if let Some(exit) = Exit::of_loop(self.run(body, state)?) {
                return Ok(exit);
            }
            if !std::mem::replace(&mut is_offered, true)
                && let Some(ran) = self.offer_loop(stmt, state)?
            {
                return Ok((ran == Ran::Stopped).then_some(Exit::Refused(stmt.span)));
            }
        }
        Ok(None)
    }

    /// A `while` whose condition is not a `seek`.
    fn repeat(&mut self, condition: &Expr, body: &[Stmt], state: &mut State) -> Result<Option<Exit>> {
        let mut watch = self.motion.is_some().then(CycleWatch::default);
        while self.condition(condition, state)? {
            self.tick(condition.span)?;
            if let Some(watch) = &mut watch {
                self.watch_turn(watch, condition.span, state)?;
            }
            if let Some(exit) = Exit::of_loop(self.run(body, state)?) {
                return Ok(exit);
            }
        }
        Ok(None)
    }

    /// The condition of an `if` or a `while`, which may be a `seek` or a `take`.
    #[inline]
    pub(super) fn condition(&mut self, condition: &Expr, state: &mut State) -> Result<bool> {
        match &condition.kind {
            ExprKind::Seek(_) => self.seek(condition, state),
            ExprKind::Take(id, arguments) => self.take(*id, arguments, condition.span, state),
            ExprKind::Unary(Unary::Not, inner) => self.condition(inner, state).map(|holds| !holds),
            _ => self.holds(condition, state),
        }
    }

    /// Runs a block, and then puts back all that it did but to the locals and the output.
    fn suppose(&mut self, body: &[Stmt], state: &mut State) -> Result<Option<Exit>> {
        let before = (state.clone(), self.spent, self.script.trail.clone(), self.script.keeps_route);
        self.script.keeps_route = false;
        let exit = self.run(body, state)?;
        (*state, self.spent, self.script.trail, self.script.keeps_route) = before;
        Ok(exit)
    }

    fn print(&mut self, items: &[Expr], state: &State) -> Result<()> {
        for (place, item) in items.iter().enumerate() {
            let (value, site) = (self.value(item, state)?, self.site(item, &state.board));
            self.script.output.push_str(if place == 0 { "" } else { " " });
            print::append(&mut self.script.output, &value, &site)?;
        }
        self.script.output.push('\n');
        Ok(())
    }
}
