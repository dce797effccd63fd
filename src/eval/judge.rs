//! The statements that only a `judge` has: `read` and `expect`.

use super::{Evaluator, State, shown};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::model::{Expr, ExprKind, ReadItem, Stmt};

/// The most values that the reason for a failed `expect` gives.
const MOST_VALUES: usize = 6;

/// The output under test.
pub(crate) trait Output<'a> {
    /// Reads on, into the items' globals. Their ranges and counts are evaluated in `state`.
    fn read(&mut self, evaluator: &mut Evaluator<'a>, items: &'a [ReadItem], state: &State) -> Result<()>;
}

impl<'a> Evaluator<'a> {
    /// Runs the script of `Model::judging` for the case that has been read. The inner error says why the output is wrong.
    pub(crate) fn judge(&mut self, output: Box<dyn Output<'a> + 'a>) -> Result<Result<()>> {
        let mut has_begun = false;
        self.output = Some(output);
        // The script is run as the shortcut, because one that fails there is not run again.
        let ran = self.answer(false, |this| {
            let mut state = this.stateless();
            state.vars = this.kept_starts()?.sole(this.budget)?.unwrap_or_default();
            has_begun = true;
            match this.run(&this.model.answer, &mut state) {
                Ok(_) => Ok(Some((super::VACANT, None))),
                Err(error) if this.script.has_moved && this.is_settled(&state) => {
                    let error = error.with_note(format!("the moves up to there cost {}", this.spent));
                    Err(this.locate(error, &state, None))
                }
                Err(error) => Err(error),
            }
        });
        self.output = None;
        match ran {
            Err(error) if !has_begun || error.cause() == Cause::Limit => Err(error),
            ran => Ok(ran.map(drop)),
        }
    }

    pub(super) fn read_output(&mut self, stmt: &Stmt, state: &State) -> Result<()> {
        let mut output = self.output.take().expect("only a judge reads");
        let read = output.read(self, self.outline.items_of(stmt), state);
        self.output = Some(output);
        read
    }

    pub(super) fn expect(&mut self, condition: &Expr, why: &str, state: &State) -> Result<()> {
        if let ExprKind::And(first, second) = &condition.kind {
            return self.expect(first, why, state).and_then(|()| self.expect(second, why, state));
        }
        if self.holds(condition, state)? {
            return Ok(());
        }
        let error = Diagnostic::input("wrong-output", format!("an `expect` of the judge does not hold: {why}"));
        let mut values = Vec::new();
        self.name_values(condition, state, &mut values);
        values.truncate(MOST_VALUES);
        Err(values.into_iter().fold(error.at(condition.span, "this is false"), Diagnostic::with_note))
    }

    /// Says what the names in a condition stand for. Those inside a generator or a call have no one value.
    fn name_values(&mut self, expr: &Expr, state: &State, values: &mut Vec<String>) {
        let model = self.model;
        let name = match expr.kind {
            ExprKind::Local(local) => &model.locals[local].name,
            ExprKind::Global(global) => &model.globals[global].name,
            ExprKind::Var(var) => &model.state[var].name,
            ExprKind::Spent => "spent",
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Or(..) | ExprKind::And(..) | ExprKind::Is(..) => {
                return expr.children().into_iter().for_each(|own| self.name_values(own, state, values));
            }
            _ => return,
        };
        let told = self.value(expr, state).map(|value| format!("`{name}` is {}", shown(model, &value)));
        values.extend(told.ok().filter(|told| !values.contains(told)));
    }
}
