//! Tries moves.

use std::borrow::Borrow;
use std::mem;

use smallvec::SmallVec;

use super::generator::Duplicates;
use super::operators::add;
use super::statement::Exit;
use super::{Evaluator, State, Step, shown, stray_cell_within};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::model::{Clause, Expr, LocalId, Move, MoveId, Node, StmtKind, VarId};
use crate::value::Value;

pub(crate) struct Successor {
    pub(crate) step: Step,
    pub(crate) state: State,
    /// Finite, but may be negative.
    pub(crate) cost: i64,
}

/// What the move under way has done, beside changing the state.
#[derive(Default)]
pub(super) struct Motion {
    /// The sum of its costs, and the `cost` that brought it there.
    cost: Option<(Value, Span)>,
    /// The assignments that last put a cell off the grid into each variable.
    strayed: Vec<(VarId, Span)>,
    /// The latest time that it waits until, and the statement that said so.
    wait: Option<(Value, Span)>,
    /// The state in which it began, if the spec has a `changed`.
    start: Option<State>,
}

impl Evaluator<'_> {
    /// Tries one step in place, `after` included, and gives its cost, which is finite but may be negative. `spent` is
    /// what deadlines see, and the arguments are taken on trust. The inner error is the span of the `require` or `go`
    /// that failed, and `state` and the locals are then as that statement saw them.
    pub(crate) fn advance(&mut self, step: &Step, state: &mut State, spent: i64) -> Result<Result<i64, Span>> {
        self.bind_arguments(step);
        let outer_spent = mem::replace(&mut self.spent, spent);
        self.motion = Some(Motion { start: self.outline.has_changed.then(|| state.clone()), ..Motion::default() });
        let outcome = self.perform(&self.model.moves[step.mv], state);
        (self.spent, self.motion) = (outer_spent, None);
        outcome.map_err(|error| match error.cause() {
            Cause::Limit => error,
            _ => error.with_note(format!("while trying the move {}", self.shown_move(step))),
        })
    }

    /// Every legal step of `moves`, in the order written, with repeated arguments collapsed.
    pub(crate) fn successors(&mut self, moves: &[MoveId], mut state: &State, spent: i64) -> Result<Vec<Successor>> {
        let mut found = Vec::new();
        self.each_step(moves, &mut state, &mut |this, step, state| {
            let mut state = State::clone(state);
            if let Ok(cost) = this.advance(step, &mut state, spent)? {
                if found.len() == found.capacity() {
                    this.budget.reserve(found.len() * size_of::<Successor>())?;
                }
                found.push(Successor { step: step.clone(), state, cost });
            }
            Ok(None::<()>)
        })?;
        Ok(found)
    }

    /// Visits each step that the parameters of `moves` allow, legal or not, until `visit` gives something.
    pub(crate) fn each_step<S: Borrow<State>, T>(
        &mut self,
        moves: &[MoveId],
        state: &mut S,
        visit: &mut impl FnMut(&mut Self, &Step, &mut S) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for &mv in moves {
            let declared = &self.model.moves[mv];
            let found = self.choose(&declared.parameters, Duplicates::Collapsed, state, &mut |this, state| {
                let mut step = Step { mv, arguments: SmallVec::new() };
                parameters(declared).for_each(|local| step.arguments.push(this.locals[local].clone()));
                let found = visit(this, &step, state)?;
                // The body may have assigned a parameter that the next choice still needs.
                this.bind_arguments(&step);
                Ok(found)
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    #[inline]
    fn bind_arguments(&mut self, step: &Step) {
        for (local, argument) in parameters(&self.model.moves[step.mv]).zip(&step.arguments) {
            self.locals[local].clone_from(argument);
        }
    }

    fn perform(&mut self, declared: &Move, state: &mut State) -> Result<Result<i64, Span>> {
        for block in [&declared.body, &self.model.after] {
            if let Some(Exit::Refused(refusal)) = self.run(block, state)? {
                return Ok(Err(refusal));
            }
        }
        let Motion { cost, strayed, wait, .. } = self.motion.as_ref().expect("a move is under way");
        for &(var, span) in strayed {
            if let Some(cell) = stray_cell_within(&state.vars[var], state.board.shape(), self.budget)? {
                let (name, cell) = (&self.model.state[var].name, shown(self.model, &Value::Cell(cell)));
                return Err(Diagnostic::spec("state-off-grid", format!("the move leaves `{name}` off the grid"))
                    .at(span, format!("this gives it {cell}"))
                    .with_help("to make such a move illegal, use `go`, or add `require inside(…)`"));
            }
        }
        let own = match cost {
            None => 1,
            Some((Value::Int(cost), _)) => *cost,
            Some((cost, span)) => {
                return Err(Diagnostic::spec(
                    "infinite-cost",
                    format!("a move cannot cost {}", shown(self.model, cost)),
                )
                .at(*span, "this cost is infinite")
                .with_help("to make such a move illegal, `require` that the cost is below `infinity`"));
            }
        };
        // Waiting does not make up for a negative cost, which is an error.
        match wait.as_ref().filter(|(time, _)| *time > Value::Int(self.spent) && own >= 0) {
            None => Ok(Ok(own)),
            Some((Value::Int(time), span)) => (time - self.spent)
                .checked_add(own)
                .map(Ok)
                .ok_or_else(|| self.overflow(*span, "the cost of this move")),
            Some((_, span)) => Err(Diagnostic::spec("infinite-cost", "a move cannot wait for ever")
                .at(*span, "this time is infinite")
                .with_help("to make such a move illegal, `require` that the time is below `infinity`")),
        }
    }

    pub(super) fn wait_until(&mut self, time: &Expr, span: Span, state: &State) -> Result<()> {
        let time = Some((self.value(time, state)?, span));
        let wait = &mut self.motion.as_mut().expect("`wait until` is checked to be in a move").wait;
        *wait = wait.take().max(time);
        Ok(())
    }

    /// `changed`. It is false in a move's parameters, which come before the move.
    pub(super) fn has_changed(&self, state: &State) -> Result<bool> {
        let Some(start) = self.motion.as_ref().and_then(|motion| motion.start.as_ref()) else { return Ok(false) };
        self.is_same_state(start, state).map(|is_same| !is_same)
    }

    /// Whether the move could go.
    #[inline]
    pub(super) fn go(&mut self, dir: &Expr, span: Span, state: &mut State) -> Result<bool> {
        let here = self.model.here.expect("`go` is checked to have a `here`");
        let (dir, from) = (self.read(dir, state, Value::point)?, &state.vars[here]);
        let site = self.untyped_site(span, &state.board);
        let target = from.point().checked_add(dir).ok_or_else(|| site.overflow_of(from, "+", &Value::Dir(dir)))?;
        let open = site.is_open(target);
        if open {
            self.journal.replaced(here, mem::replace(&mut state.vars[here], Value::Cell(target)));
        }
        Ok(open)
    }

    pub(super) fn pay(&mut self, cost: &Expr, span: Span, state: &State) -> Result<()> {
        let (cost, site) = (self.value(cost, state)?, self.untyped_site(span, &state.board));
        let paid = &mut self.motion.as_mut().expect("`cost` is checked to be in a move").cost;
        *paid = Some(match paid.take() {
            Some((sum, first)) => (add(&sum, &cost, &site)?, if sum.is_infinite() { first } else { span }),
            None => (cost, span),
        });
        Ok(())
    }

    /// Notes a cell off the grid on its way into a variable, so that only that variable is searched when the move ends.
    #[inline]
    pub(super) fn watch_cells(&mut self, var: VarId, value: &Value, span: Span, state: &State) -> Result<()> {
        if let Some(motion) = &mut self.motion
            && self.outline.holds_cells[var]
            && stray_cell_within(value, state.board.shape(), self.budget)?.is_some()
        {
            motion.strayed.retain(|(other, _)| *other != var);
            motion.strayed.push((var, span));
        }
        Ok(())
    }

    /// The error for a legal step whose cost is negative where that is not allowed.
    pub(crate) fn negative_cost(&self, step: &Step, cost: i64) -> Diagnostic {
        let declared = &self.model.moves[step.mv];
        let mut error = Diagnostic::spec("negative-cost", format!("the move {} costs {cost}", self.shown_move(step)));
        let mut costs = Vec::new();
        for stmt in declared.body.iter().chain(&self.model.after) {
            stmt.walk(&mut |node| match node {
                Node::Stmt(stmt) if matches!(stmt.kind, StmtKind::Cost(_)) => costs.push(stmt.span),
                _ => {}
            });
        }
        for &span in &costs {
            error = error.at(span, if costs.len() == 1 { "this is negative" } else { "this may add to it" });
        }
        error.with_help("only `max cost` allows a negative cost, without `within` and where no state can recur")
    }
}

fn parameters(declared: &Move) -> impl Iterator<Item = LocalId> + '_ {
    declared.parameters.iter().filter_map(|clause| match clause {
        Clause::For(local, _) => Some(*local),
        Clause::If(_) => None,
    })
}
