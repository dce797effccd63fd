//! Why a move cannot be made, with the part of the spec that says so.

use super::attempt::Fault;
use super::course::Course;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::eval::{Evaluator, State, Step, shown};
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, MoveId, Node, StmtKind, Unary};
use crate::solution::count_moves;
use crate::solution::retrace::Mover;
use crate::solution::score::Score;
use crate::value::Value;

const CHOICES_LISTED: usize = 8;

/// The `require` or `go` at `failed` has just refused `step`, leaving `state` and the locals as it saw them.
/// It also saw `spent` and `changed`.
pub(super) fn illegal(
    evaluator: &mut Evaluator<'_>,
    step: &Step,
    failed: Span,
    state: &State,
    (spent, changed): (i64, bool),
) -> Result<Fault> {
    let model = evaluator.model;
    let mut copies = Vec::new();
    for stmt in model.moves[step.mv].body.iter().chain(&model.after) {
        stmt.walk(&mut |node| match node {
            Node::Stmt(stmt) if stmt.span == failed => copies.push(&stmt.kind),
            _ => {}
        });
    }
    // Each call of a procedure has its own locals, and the span does not tell which call it was.
    let statement = copies.first().copied().filter(|first| copies.iter().all(|other| other == first));
    let fault = Diagnostic::input("illegal-move", format!("{} is illegal", evaluator.shown_move(step)));
    let mut witness = Witness { evaluator, state, spent, changed, values: Vec::new() };
    let fault = match (statement, model.here) {
        (Some(StmtKind::Go(dir)), Some(here)) => {
            let dir = witness.evaluator.value(dir, state)?.point();
            let cell = state.vars[here].point().checked_add(dir).unwrap_or_default();
            let blocks = if state.board.get(cell).is_some() { " and blocks" } else { "" };
            fault.at(failed, format!("leads to {}{blocks}", witness.on_board(&Value::Cell(cell))))
        }
        (Some(StmtKind::Require(condition)), _) => {
            witness.explain(condition, false)?;
            // The keyword alone, so that the labels on the values stand clear of it.
            fault.at(Span::new(failed.start, failed.start + "require".len()), "fails")
        }
        _ => fault.at(failed, "fails"),
    };
    let fault = witness.values.into_iter().fold(fault, |fault, (span, text)| fault.at(span, text));
    Ok(evaluator.locate(fault, state, None))
}

/// Finds the values that made a condition come out as it did.
struct Witness<'w, 'a> {
    evaluator: &'w mut Evaluator<'a>,
    state: &'w State,
    spent: i64,
    changed: bool,
    values: Vec<(Span, String)>,
}

impl Witness<'_, '_> {
    /// Evaluates only what the condition itself evaluated, so it meets no new error.
    fn explain(&mut self, condition: &Expr, was: bool) -> Result<()> {
        match &condition.kind {
            ExprKind::Unary(Unary::Not, inner) => self.explain(inner, !was),
            // Either both sides were needed, or the first that had the final say.
            ExprKind::And(a, b) | ExprKind::Or(a, b) if matches!(condition.kind, ExprKind::And(..)) == was => {
                [a, b].into_iter().try_for_each(|side| self.explain(side, was))
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                self.holds(a)?.map_or(Ok(()), |first| self.explain(if first == was { a } else { b }, was))
            }
            ExprKind::Changed => {
                let why = if was { "has changed something" } else { "leaves the board and the state as they were" };
                self.note(condition.span, format!("{was}: the move {why}"));
                Ok(())
            }
            _ if reads_changed(condition) => Ok(()),
            // Which of a block's statements decided is not known, so the call and its arguments must do.
            ExprKind::Call(arguments, body) if matches!(body.kind, ExprKind::Block(_)) => {
                arguments.iter().try_for_each(|(_, argument)| self.operand(argument))?;
                self.operand(condition)
            }
            ExprKind::Recursive(_, arguments) => {
                arguments.iter().chain([condition]).try_for_each(|part| self.operand(part))
            }
            ExprKind::Call(arguments, body) => {
                for (local, argument) in arguments {
                    self.evaluator.locals[*local] = self.evaluator.value(argument, self.state)?;
                }
                self.explain(body, was)
            }
            // A short circuit leaves the generator's variables on the item that decided it.
            ExprKind::Fold(fold, _, item) if *fold == if was { Fold::Any } else { Fold::All } => {
                self.evaluator.holds(condition, self.state)?;
                self.explain(item, was)
            }
            ExprKind::Binary(op, a, b) if !matches!(op, Binary::Index) => {
                [a, b].into_iter().try_for_each(|side| self.operand(side))
            }
            ExprKind::Is(subject, _) | ExprKind::Unary(Unary::Open | Unary::Inside, subject) => {
                let value = self.evaluator.value(subject, self.state)?;
                self.note(subject.span, self.on_board(&value));
                Ok(())
            }
            _ => self.operand(condition),
        }
    }

    /// The evaluator knows `changed` only while a move is under way. `None` if it stands too deep to be put in here.
    fn holds(&mut self, condition: &Expr) -> Result<Option<bool>> {
        Ok(match &condition.kind {
            _ if !reads_changed(condition) => Some(self.evaluator.holds(condition, self.state)?),
            ExprKind::Changed => Some(self.changed),
            ExprKind::Unary(Unary::Not, inner) => self.holds(inner)?.map(|holds| !holds),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => match self.holds(a)? {
                Some(first) if first == matches!(condition.kind, ExprKind::And(..)) => self.holds(b)?,
                first => first,
            },
            _ => None,
        })
    }

    fn operand(&mut self, operand: &Expr) -> Result<()> {
        let value = match &operand.kind {
            ExprKind::Const(_) => return Ok(()),
            ExprKind::Spent => Value::Int(self.spent),
            _ if operand.any(&|part| matches!(part.kind, ExprKind::Spent)) => {
                return operand.children().into_iter().try_for_each(|term| self.operand(term));
            }
            _ => self.evaluator.value(operand, self.state)?,
        };
        self.note(operand.span, shown(self.evaluator.model, &value));
        Ok(())
    }

    fn note(&mut self, span: Span, value: String) {
        let entry = (span, format!("is {value}"));
        if !self.values.contains(&entry) {
            self.values.push(entry);
        }
    }

    /// A value, and for a cell what is there.
    fn on_board(&self, value: &Value) -> String {
        let show = |value: &Value| shown(self.evaluator.model, value);
        let Value::Cell(cell) = value else { return show(value) };
        match self.state.board.get(*cell) {
            Some(tile) => format!("{}, which holds {}", show(value), show(&Value::Tile(tile))),
            None => format!("{}, which is off the grid", show(value)),
        }
    }
}

fn reads_changed(expr: &Expr) -> bool {
    expr.any(&|part| part.kind == ExprKind::Changed)
}

pub(super) fn no_such_arguments(
    evaluator: &mut Evaluator<'_>,
    mv: MoveId,
    written: &str,
    mut state: &State,
) -> Result<Fault> {
    let mut choices = Vec::new();
    let more = evaluator.each_step(&[mv], &mut state, &mut |evaluator, step, _| {
        choices.push(if choices.len() < CHOICES_LISTED { evaluator.shown_move(step) } else { "…".to_owned() });
        Ok((choices.len() > CHOICES_LISTED).then_some(()))
    })?;
    let declared = &evaluator.model.moves[mv];
    let span = declared.parameters.iter().map(|clause| Clause::expr(clause).span).fold(declared.span, Span::to);
    let help = match (&choices[..], more) {
        ([], _) => "in this state its parameters allow nothing".to_owned(),
        ([only], None) => format!("in this state it can only be {only}"),
        _ => format!("in this state it can be {}", choices.join(", ")),
    };
    let message = format!("`{}` has no such arguments as in {}", declared.name, super::replay::excerpt(written));
    let fault = Diagnostic::input("illegal-move", message).at(span, "does not allow them").with_help(help);
    Ok(evaluator.locate(fault, state, None))
}

pub(super) fn past_goal(until: Span) -> Fault {
    Diagnostic::input("surplus-move", "the path has already ended")
        .at(until, "holds, and a path ends where it first does")
}

pub(super) fn script_over(course: &Course<'_>) -> Fault {
    let span = course.legs().last().map_or(course.quest.span, |leg| leg.span);
    Diagnostic::input("surplus-move", "the script makes no more moves").at(span, "took the last of them")
}

pub(super) fn unused(evaluator: &Evaluator<'_>, step: &Step, search: Span) -> Fault {
    let name = &evaluator.model.moves[step.mv].name;
    Diagnostic::input("illegal-move", format!("{} is not among the moves in use", evaluator.shown_move(step)))
        .at(search, format!("leaves out `{name}`"))
}

pub(super) fn not_first(evaluator: &Evaluator<'_>, first: &Step, mover: Mover<'_>, span: Span) -> Fault {
    let label = match mover {
        Mover::Take => "makes that move next",
        _ => "takes the first legal move that it uses, in the order written",
    };
    Diagnostic::input("illegal-move", format!("the move here is {}", evaluator.shown_move(first))).at(span, label)
}

/// The `distinct` at `span` had this value after `earlier` moves too.
pub(super) fn repeated(evaluator: &Evaluator<'_>, step: &Step, span: Span, value: &Value, earlier: usize) -> Fault {
    let when = if earlier == 0 { "at the start".to_owned() } else { format!("after {}", count_moves(earlier)) };
    Diagnostic::input("illegal-move", format!("{} repeats a value that must be distinct", evaluator.shown_move(step)))
        .at(span, format!("is {}, as it was {when}", shown(evaluator.model, value)))
}

pub(super) fn too_costly(score: Score, cost: i64, within: i64, span: Span) -> Fault {
    Diagnostic::input("illegal-move", format!("the move brings the {} to {cost}", score.noun()))
        .at(span, format!("allows at most {within}"))
}
