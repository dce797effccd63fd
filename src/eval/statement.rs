//! Runs the statements of moves and scripts.

use super::blame::Loop;
use super::cycle::CycleWatch;
use super::{Evaluator, Ran, State, print};
use crate::diagnostic::{Result, Span};
use crate::model::{Expr, ExprKind, Stmt, StmtKind};

impl Evaluator<'_> {
    /// Gives the span of the `require`, `go` or `stop` that cut the block short, if one did.
    pub(super) fn run(&mut self, block: &[Stmt], state: &mut State) -> Result<Option<Span>> {
        for stmt in block {
            if let Some(cut) = self.statement(stmt, state)? {
                return Ok(Some(cut));
            }
        }
        Ok(None)
    }

    #[inline]
    fn statement(&mut self, stmt: &Stmt, state: &mut State) -> Result<Option<Span>> {
        if matches!(stmt.kind, StmtKind::While(..) | StmtKind::For(..) | StmtKind::Play(_))
            && self.motion.is_none()
            && let Some(ran) = self.offer_loop(stmt, state)?
        {
            return Ok((ran == Ran::Stopped).then_some(stmt.span));
        }
        match &stmt.kind {
            StmtKind::Require(condition) => return Ok((!self.holds(condition, state)?).then_some(stmt.span)),
            StmtKind::StopIf(condition) => return Ok(self.holds(condition, state)?.then_some(stmt.span)),
            StmtKind::Go(dir) => return Ok((!self.go(dir, stmt.span, state)?).then_some(stmt.span)),
            StmtKind::Cost(cost) => self.pay(cost, stmt.span, state)?,
            StmtKind::Assign(place, value) => self.assign(*place, value, stmt.span, state)?,
            StmtKind::AssignItem(place, indices, item) => self.assign_item(*place, indices, item, stmt.span, state)?,
            StmtKind::Write(cell, tile) => self.write(cell, tile, stmt.span, state)?,
            StmtKind::If(condition, then, otherwise) => {
                let chosen = if self.condition(condition, state)? { then } else { otherwise };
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
                return self.looping(Loop::For, items.span, |this| {
                    sequence.until(|item| {
                        this.bind(*local, item, items)?;
                        this.run(body, state)
                    })
                });
            }
            StmtKind::Print(items) => self.print(items, state)?,
            StmtKind::Seek(seek) => _ = self.seek(seek, state)?,
            StmtKind::Play(play) => self.looping(Loop::Play, stmt.span, |this| this.play(play, stmt.span, state))?,
        }
        Ok(None)
    }

    /// The compiler needs a single state, so after a first turn from several starts the loop is offered again.
    fn while_seek(&mut self, stmt: &Stmt, seek: &Expr, body: &[Stmt], state: &mut State) -> Result<Option<Span>> {
        let mut is_offered = self.is_settled(state);
        while self.seek(seek, state)? {
            self.tick(seek.span)?;
            if let Some(cut) = self.run(body, state)? {
                return Ok(Some(cut));
            }
            if !std::mem::replace(&mut is_offered, true)
                && let Some(ran) = self.offer_loop(stmt, state)?
            {
                return Ok((ran == Ran::Stopped).then_some(stmt.span));
            }
        }
        Ok(None)
    }

    /// A `while` whose condition is not a `seek`.
    fn repeat(&mut self, condition: &Expr, body: &[Stmt], state: &mut State) -> Result<Option<Span>> {
        let mut watch = self.motion.is_some().then(CycleWatch::default);
        while self.holds(condition, state)? {
            self.tick(condition.span)?;
            if let Some(watch) = &mut watch {
                self.watch_turn(watch, condition.span, state)?;
            }
            if let Some(cut) = self.run(body, state)? {
                return Ok(Some(cut));
            }
        }
        Ok(None)
    }

    /// The condition of an `if`, which may be a `seek`.
    #[inline]
    fn condition(&mut self, condition: &Expr, state: &mut State) -> Result<bool> {
        match condition.kind {
            ExprKind::Seek(_) => self.seek(condition, state),
            _ => self.holds(condition, state),
        }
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
